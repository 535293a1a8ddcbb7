//! What `run` and `batch` say of a run.

use super::json_line::JsonLine;
use super::output;
use crate::lab::measure::energy::Loss;
use crate::lab::measure::warnings::{self, Warning, WarningKind};
use crate::sim::math::brief;
use crate::sim::model::Scene;
use crate::sim::rules::{self, Verdict};
use crate::sim::run::{Event, Run};
use crate::text::counted;

pub struct Summary<'a> {
    scene: &'a Scene,
    run: &'a Run,
    warnings: Vec<Warning>,
    verdict: Option<Verdict>,
}

impl<'a> Summary<'a> {
    pub fn of(scene: &'a Scene, run: &'a Run) -> Self {
        Self { scene, run, warnings: warnings::of(scene, run), verdict: rules::judge(scene, run) }
    }

    /// The share of the supplied energy that no law accounts for.
    fn energy_imbalance(&self) -> f64 {
        self.run.final_energy().relative_imbalance()
    }

    fn ids_in(&self, event: &Event) -> impl Iterator<Item = &str> {
        event.balls().map(|ball| self.scene.balls[ball].id.as_str())
    }

    /// It is left open for more members.
    pub fn to_json(&self) -> JsonLine {
        const BYTES_A_ROW: usize = 128;
        let Self { scene, run, .. } = *self;
        let mut line = JsonLine::with_capacity(BYTES_A_ROW * (run.events.len() + scene.balls.len()));
        line.member("ending", &run.ending);
        line.member("duration", &run.duration);
        line.member("digest", &run.digest().to_string());
        line.member("alarms", &run.alarms);
        line.member("warnings", &self.warnings);
        line.member("energy_imbalance", &self.energy_imbalance());
        if let Some(verdict) = &self.verdict {
            line.member("verdict", verdict);
        }
        line.rows("events", &run.events, |row, event| {
            row.member("t", &event.t);
            row.member("kind", &event.kind);
            row.list("balls", self.ids_in(event));
            row.member("normal_impulse", &event.normal_impulse);
            row.member("tangential_impulse", &event.tangential_impulse);
        });
        line.rows("balls", scene.ball_ids().enumerate(), |row, (ball, id)| {
            let (end, state) = run.final_state(ball);
            row.member("id", &id);
            row.member("position", &end.position);
            row.member("state", &state);
        });
        line
    }

    pub fn lines(&self) -> Vec<String> {
        const MOST_LISTED: usize = 40;
        let Self { scene, run, .. } = *self;
        let title = [scene.name.as_str(), &scene.preset.name, scene.params.cushion.model.title()];
        let mut lines =
            vec![title.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "), String::new()];
        let notable: Vec<_> = run.events.iter().filter(|event| !event.kind.is_transition()).collect();
        let events = notable.iter().take(MOST_LISTED).map(|event| {
            let [normal, tangential] =
                [event.normal_impulse, event.tangential_impulse].map(|impulse| format!("{impulse:.4}"));
            [
                format!("{:8.4}", event.t),
                event.kind.to_string(),
                self.ids_in(event).collect::<Vec<_>>().join(", "),
                normal,
                tangential,
            ]
        });
        lines.extend(output::headed_table(["    t, s", "event", "balls", "normal, N s", "tangential"], events));
        if notable.len() > MOST_LISTED {
            lines.push(format!("and {} more; --json lists them all", notable.len() - MOST_LISTED));
        }
        lines.push(String::new());
        let balls = scene.ball_ids().enumerate().map(|(ball, id)| {
            let (end, state) = run.final_state(ball);
            [id.into(), state.to_string(), format!("{:8.4} {:8.4}", end.position.x, end.position.y)]
        });
        lines.extend(output::headed_table(["ball", "ends", "    x, m     y, m"], balls));
        lines.extend(self.verdict.iter().map(|verdict| format!("\n{verdict}")));
        for &kind in WarningKind::ALL {
            let mut alike = self.warnings.iter().filter(|warning| warning.kind == kind);
            lines.extend(alike.next().map(|first| match 1 + alike.count() {
                1 => format!("\nWarning: {}.", first.message),
                count => format!("\nWarning: {}. --json lists all {count}.", first.message),
            }));
        }
        let energy = run.final_energy();
        let loss = |(cause, joules): (Loss, f64)| format!("{cause} {} %", brief(100.0 * joules / energy.supplied, 2));
        let losses: Vec<String> = energy.losses().filter(|&(_, joules)| joules > 0.0).map(loss).collect();
        if !losses.is_empty() {
            lines.push(format!("\nWhere the {} J went: {}.", brief(energy.supplied, 3), losses.join(", ")));
        }
        let events = counted(run.events.len(), "event");
        let imbalance = brief(self.energy_imbalance(), 1);
        lines.push(format!(
            "\n{} after {:.3} s · {events} · energy balanced to {imbalance} · digest {}",
            run.ending,
            run.duration,
            run.digest()
        ));
        lines
    }
}
