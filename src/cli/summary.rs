//! What `run` and `batch` say of a run.

use glam::DVec3;
use serde::{Serialize, Serializer};

use super::output;
use crate::lab::measure::energy::Loss;
use crate::lab::measure::warnings::{self, Warning, WarningKind};
use crate::lab::measure::words;
use crate::sim::math::brief;
use crate::sim::model::{MotionState, Scene};
use crate::sim::rules::{self, Verdict};
use crate::sim::run::{Alarm, Ending, Event, EventKind, Run};
use crate::text::counted;

pub struct RunSummary<'a> {
    scene: &'a Scene,
    run: &'a Run,
    warnings: Vec<Warning>,
    verdict: Option<Verdict>,
}

/// A summary as `--json` prints it.
#[derive(Serialize)]
pub struct RunSummaryJson<'a> {
    ending: Ending,
    duration: f64,
    digest: String,
    alarms: &'a [Alarm],
    warnings: &'a [Warning],
    energy_imbalance: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<&'a Verdict>,
    events: Vec<EventJson<'a>>,
    balls: Vec<BallJson<'a>>,
}

#[derive(Serialize)]
struct EventJson<'a> {
    t: f64,
    kind: EventKind,
    balls: BallIds<'a>,
    normal_impulse: f64,
    tangential_impulse: f64,
}

#[derive(Serialize)]
struct BallJson<'a> {
    id: &'a str,
    position: DVec3,
    state: MotionState,
}

/// The ids of the balls in an event.
struct BallIds<'a> {
    scene: &'a Scene,
    event: &'a Event,
}

impl<'a> BallIds<'a> {
    fn iter(&self) -> impl Iterator<Item = &'a str> {
        self.event.balls().map(|ball| self.scene.balls[ball].id.as_str())
    }
}

impl Serialize for BallIds<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'a> RunSummary<'a> {
    pub fn of(scene: &'a Scene, run: &'a Run) -> Self {
        Self { scene, run, warnings: warnings::of(scene, run), verdict: rules::judge(scene, run) }
    }

    /// The share of the supplied energy that no law accounts for.
    fn energy_imbalance(&self) -> f64 {
        self.run.final_energy().relative_imbalance()
    }

    pub fn report(&self) -> RunSummaryJson<'_> {
        let Self { scene, run, .. } = *self;
        let event = |event: &'a Event| EventJson {
            t: event.t,
            kind: event.kind,
            balls: BallIds { scene, event },
            normal_impulse: event.normal_impulse,
            tangential_impulse: event.tangential_impulse,
        };
        let ball = |(ball, id)| {
            let (end, state) = run.final_state(ball);
            BallJson { id, position: end.position, state }
        };
        RunSummaryJson {
            ending: run.ending,
            duration: run.duration,
            digest: run.digest().to_string(),
            alarms: &run.alarms,
            warnings: &self.warnings,
            energy_imbalance: self.energy_imbalance(),
            verdict: self.verdict.as_ref(),
            events: run.events.iter().map(event).collect(),
            balls: scene.ball_ids().enumerate().map(ball).collect(),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        /// How many events the text lists. The JSON has them all.
        const MAX_LISTED_EVENTS: usize = 40;
        let Self { scene, run, .. } = *self;
        let title = [scene.name.as_str(), &scene.preset.name, scene.params.cushion.model.title()];
        let mut lines =
            vec![title.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · "), String::new()];
        let notable: Vec<_> = run.events.iter().filter(|event| !event.kind.is_transition()).collect();
        let events = notable.iter().take(MAX_LISTED_EVENTS).map(|event| {
            let [normal, tangential] =
                [event.normal_impulse, event.tangential_impulse].map(|impulse| format!("{impulse:.4}"));
            [
                format!("{:8.4}", event.t),
                event.kind.to_string(),
                BallIds { scene, event }.iter().collect::<Vec<_>>().join(", "),
                normal,
                tangential,
                words::place(scene, run, event).unwrap_or_default(),
            ]
        });
        lines
            .extend(output::headed_table(["    t, s", "event", "balls", "normal, N s", "tangential", "where"], events));
        if notable.len() > MAX_LISTED_EVENTS {
            lines.push(format!("and {} more; --json lists them all", notable.len() - MAX_LISTED_EVENTS));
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
