//! One or two inputs against a measure; every constant ranked by its effect; and the fan of a player's error.

use std::sync::Arc;

use egui::Ui;

use crate::error::Result;
use crate::lab::experiments::search;
use crate::lab::experiments::sensitivity::{self, Influence};
use crate::lab::experiments::sweep::{Axis, DIAMOND_KEYS};
use crate::lab::measure::{Aspect, Measure, words};
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::palette;
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::{Figure, Series, Style};
use crate::progress::{Cancelled, Progress};
use crate::sim::engine::try_simulate;
use crate::sim::math::random::Random;
use crate::sim::math::{brief, spaced};
use crate::sim::model::Scene;
use crate::workbench::jobs::Follower;
use crate::workbench::panes::table::Overlay;
use crate::workbench::panes::{figure, heat_map, measure_choice, theme, widgets};
use crate::workbench::state::{Action, Experiment, State, wording};

const DEFAULT_STEPS: usize = 200;

/// A scene, what to rank its constants by, and whether to draw its fan.
type Question = (Scene, Measure, bool);

pub struct SweepPage {
    /// The scene that the ranges were chosen for.
    subject: Vec<String>,
    axes: [Axis; 2],
    two_axes: bool,
    measure: Measure,
    fan: bool,
    ranking: Follower<Question, (Vec<Influence>, Vec<Stretch>)>,
    hovering: Follower<Scene, Vec<Stretch>>,
}

impl Default for SweepPage {
    fn default() -> Self {
        let axis = |key: &str| Axis::new(key, 0.0, 0.0, DEFAULT_STEPS);
        Self {
            subject: Vec::new(),
            axes: [axis("strike.aim_deg"), axis("strike.speed")],
            two_axes: true,
            measure: Measure::new(Aspect::Verdict, "", 1),
            fan: false,
            ranking: Follower::new(rank),
            hovering: Follower::new(paths_of),
        }
    }
}

fn paths_of(scene: Scene, progress: &Progress) -> Result<Vec<Stretch>, Cancelled> {
    Ok(paths::stretches(&try_simulate(&scene, progress)?))
}

fn rank((scene, measure, fan): Question, progress: &Progress) -> Result<(Vec<Influence>, Vec<Stretch>), Cancelled> {
    const STROKES: u64 = 30;
    let played = |trial: u64| {
        let strike = scene.strike.map(|strike| {
            search::with_player_error(&strike, scene.params.cue.miscue_limit, &mut Random::new(1, trial))
        });
        paths_of(Scene { strike, ..scene.clone() }, progress)
    };
    let paths: Vec<_> = (0..if fan { STROKES } else { 0 }).map(played).collect::<Result<_, _>>()?;
    Ok((sensitivity::sensitivity(&scene, &measure, progress)?, paths.into_iter().flatten().collect()))
}

/// What tells another scene from an edit of this one.
fn subject(scene: &Scene) -> Vec<String> {
    [scene.name.as_str()].into_iter().chain(scene.ball_ids()).map(str::to_owned).collect()
}

/// A range about an input's present value.
fn around(scene: &Scene, key: &str) -> [f64; 2] {
    if let Some((_, rail)) = DIAMOND_KEYS.into_iter().find(|(own, _)| *own == key) {
        return [0.0, rail.diamonds()];
    }
    if key == "rack.seed" {
        return [1.0, DEFAULT_STEPS as f64];
    }
    let value = scene.get(key).and_then(|value| value.to_number().ok());
    let Some(((range, _), value)) = scene.range_of(key).zip(value) else {
        return [0.0, 1.0];
    };
    let half = if key == "strike.aim_deg" { 1.0 } else { 0.15 * range.typical.width() };
    [value - half, value + half].map(|end| range.clamp(brief(end, 4).parse().unwrap_or(end)))
}

impl SweepPage {
    fn measure(&self, state: &State) -> Measure {
        let ghost = || state.runs.preview.b.as_ref().map(|b| Arc::new(b.shot.sampled()));
        let is_a_distance = self.measure.aspect == Aspect::Distance;
        let reference = is_a_distance.then(|| state.editor.draft.track.clone().or_else(ghost)).flatten();
        Measure { reference, ..self.measure.clone() }
    }

    /// The controls and the result. Returns the paths of the run under the pointer.
    pub fn show_sweep(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Overlay> {
        // The first look waits for the run, whose size says how many more there is time for.
        let is_new = self.subject != subject(state.scene()) && !state.runs.is_solving();
        if is_new {
            self.subject = subject(state.scene());
            let keys = sensitivity::variable_keys(state.scene());
            for (axis, other) in self.axes.iter_mut().zip(&keys) {
                axis.key = if keys.contains(&axis.key.as_str()) { axis.key.clone() } else { (*other).into() };
                [axis.from, axis.to] = [0.0; 2];
            }
        }
        self.controls(ui, state, actions);
        if is_new {
            /// A first look is over in a moment, since its runs have about so many segments in all.
            const SEGMENTS: usize = 150_000;
            let runs = SEGMENTS / state.a().shot.run.segments.len().max(1);
            actions.push(self.start(state, Some(runs.isqrt().clamp(5, 80))));
        }
        ui.separator();
        let Some(result) = &state.experiments.sweep else {
            ui.weak("Start a sweep. Hovering over the result previews that run on the table, and clicking loads it.");
            return None;
        };
        let map = &result.map;
        let sweep = &result.sweep;
        let is_current = sweep.is_of(state.scene());
        if !is_current {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The shot or the table has changed since this sweep. Start it again.",
            );
        }
        if result.is_a_first_look {
            ui.weak("A coarse first look; Start fills in every step. Hover to preview a run, and click to load it.");
        }
        let (point, clicked) =
            if sweep.axes.len() == 2 { heat_map::show(ui, map, actions)? } else { curve(ui, map, actions)? };
        let mut scene = sweep.scene.clone();
        if !is_current || sweep.apply(&point, &mut scene).is_err() {
            return None;
        }
        if clicked {
            actions.push(Action::Replace(scene.clone().into()));
        }
        let same_balls = scene.balls.len() == state.a().inks.len();
        let paths = self.hovering.follow(&state.jobs, scene)?;
        same_balls.then(|| Overlay::Instead(paths.clone()))
    }

    fn controls(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let scene = state.scene();
        if self.measure.aspect == Aspect::Verdict && scene.game.is_none() {
            self.measure.aspect = Aspect::StopX;
        }
        ui.add_space(4.0);
        egui::Grid::new("axes").show(ui, |ui| {
            for (index, (axis, name)) in self.axes.iter_mut().zip(["Across", "Up"]).enumerate() {
                if index == 0 {
                    ui.label(name);
                } else {
                    ui.checkbox(&mut self.two_axes, name);
                }
                ui.spacing_mut().combo_width = 170.0;
                let chosen = widgets::choose(
                    ui,
                    &format!("{name} input"),
                    &wording::title_of(&axis.key),
                    sensitivity::variable_keys(scene).into_iter().map(|key| (wording::title_of(key), key)),
                );
                if chosen.is_some() || [axis.from, axis.to] == [0.0; 2] {
                    axis.key = chosen.map_or(axis.key.clone(), str::to_owned);
                    [axis.from, axis.to] = around(scene, &axis.key);
                }
                let speed = (axis.to - axis.from).abs() / 200.0;
                for (end, which) in [(&mut axis.from, "from"), (&mut axis.to, "to")] {
                    widgets::named(
                        &ui.add(egui::DragValue::new(end).speed(speed).max_decimals(6)).on_hover_text(which),
                        &format!("{name} {which}"),
                    );
                }
                widgets::named(
                    &ui.add(egui::DragValue::new(&mut axis.steps).range(2..=1000).prefix("×")).on_hover_text("steps"),
                    &format!("{name} steps"),
                );
                ui.end_row();
            }
        });
        ui.horizontal_wrapped(|ui| {
            measure_choice::show(ui, &mut self.measure, scene, Aspect::ALL.iter().copied());
            if !state.experiments.sweeping.is_running() && ui.button("Start").clicked() {
                actions.push(self.start(state, None));
            }
            widgets::progress(ui, &state.experiments.sweeping);
        });
    }

    fn start(&self, state: &State, first_look: Option<usize>) -> Action {
        let axes = self.axes[..1 + usize::from(self.two_axes)].into();
        Action::Experiment(Experiment::Sweep { axes, measure: self.measure(state), first_look })
    }

    /// The ranking of the constants. Returns the fan, if it is wanted.
    pub fn show_sensitivity(&mut self, ui: &mut Ui, state: &State) -> Option<Overlay> {
        const MOST: usize = 30;
        let scene = state.scene();
        let mut measure = self.measure(state);
        // An outcome only ever jumps, so constants are ranked by where the ball stops instead.
        if measure.aspect.is_an_outcome() {
            measure.aspect = Aspect::StopX;
        }
        measure.check(scene).ok()?;
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("What moves {}", words::measure(&measure))).on_hover_text(
                "Which way it moves, and how far, when each slider is raised by a hundredth of its span.",
            );
            ui.add_enabled(scene.strike.is_some(), egui::Checkbox::new(&mut self.fan, "Fan of a player's error"));
        });
        let scale = state.unit.of_measure(&measure, &scene.params).of_differences();
        let (influences, fan) = self.ranking.follow(&state.jobs, (scene.clone(), measure, self.fan))?;
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let width = ui.available_width().min(480.0);
            let bars = 0.42 * width + 155.0;
            for influence in influences.iter().take(MOST).filter(|influence| influence.effect != 0.0) {
                let sign = if influence.effect > 0.0 { "+" } else { "−" };
                let cells = [
                    (0.0, wording::title_of(influence.key)),
                    (0.42 * width, format!("+{}", brief(influence.nudge, 2))),
                    (0.42 * width + 70.0, format!("{sign}{}", scale.text(influence.effect.abs(), 2))),
                ];
                let bar =
                    widgets::list_row(ui, false, ui.visuals().text_color(), &cells).rect.shrink2(egui::vec2(0.0, 4.0));
                let length =
                    (bar.width() - bars - 5.0).max(0.0) * (influence.effect / influences[0].effect).abs() as f32;
                ui.painter().rect_filled(
                    bar.with_min_x(bar.left() + bars).with_max_x(bar.left() + bars + 1.0 + length),
                    1.0,
                    theme::accent(ui),
                );
            }
        });
        (self.fan && fan.iter().all(|stretch| stretch.ball < state.a().inks.len())).then(|| Overlay::Faint(fan.clone()))
    }
}

/// A sweep of one input. Returns the step under the pointer, and whether it was clicked.
fn curve(ui: &mut Ui, map: &HeatMap, actions: &mut Vec<Action>) -> Option<([f64; 2], bool)> {
    let points =
        spaced(map.ranges[0][0], map.ranges[0][1], map.size[0]).zip(&map.values).filter(|(_, value)| !value.is_nan());
    let key: Vec<_> = map.classes.iter().enumerate().map(|(index, class)| format!("{index} {class}")).collect();
    let series = vec![Series::new(key.join(", "), palette::BLUE, Style::Dots, points.map(|(x, &y)| [x, y]))];
    let shown = figure::titled(
        ui,
        &Figure { may_omit_zero: true, ..Figure::new(&map.labels[1], &map.labels[0], &map.unit, series) },
        ui.available_height(),
        actions,
    );
    let (centre, _) = map.cell_at([
        shown.transform.value_from_position(shown.response.hover_pos().or(shown.response.interact_pointer_pos())?).x,
        0.0,
    ])?;
    Some((centre, shown.response.clicked()))
}
