//! One or two inputs against a measure; every constant ranked by its effect; and the fan of a player's error.

use std::sync::{Arc, mpsc};

use egui::Ui;

use crate::error::Result;
use crate::lab::experiments::search;
use crate::lab::experiments::sensitivity::{self, Influence};
use crate::lab::experiments::sweep::{Axis, Sweep, SweepRow};
use crate::lab::measure::{Aspect, Measure};
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::palette;
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::{Figure, Series, Style};
use crate::progress::{Cancelled, Progress};
use crate::sim::engine::try_simulate;
use crate::sim::math::random::Random;
use crate::sim::math::{brief, spaced};
use crate::sim::model::{Scene, Value};
use crate::workbench::jobs::{Follower, Job};
use crate::workbench::panes::table::Overlay;
use crate::workbench::panes::{figure, heat_map, measure_choice, theme, widgets};
use crate::workbench::state::{Action, State, wording};

/// A sweep that has been started, and its values so far.
struct Filling {
    sweep: Arc<Sweep>,
    map: HeatMap,
    done: usize,
    /// Whether it is coarser than was asked for.
    is_a_first_look: bool,
    batches: mpsc::Receiver<Vec<f64>>,
}

/// A scene, what to rank its constants by, and whether to draw its fan.
type Question = (Scene, Measure, bool);

pub struct SweepView {
    /// The scene that the ranges were chosen for.
    subject: Vec<String>,
    axes: [Axis; 2],
    two_axes: bool,
    measure: Measure,
    fan: bool,
    job: Job<()>,
    filling: Option<Filling>,
    ranking: Follower<Question, (Vec<Influence>, Vec<Stretch>)>,
    hovering: Follower<Scene, Vec<Stretch>>,
}

impl Default for SweepView {
    fn default() -> Self {
        let axis = |key: &str| Axis::new(key, 0.0, 0.0, 200);
        Self {
            subject: Vec::new(),
            axes: [axis("strike.aim_deg"), axis("strike.speed")],
            two_axes: true,
            measure: Measure::new(Aspect::Verdict, "", 1),
            fan: false,
            job: Job::default(),
            filling: None,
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
    let (Some((range, _)), Some(Ok(value))) = (scene.range_of(key), scene.get(key).map(|value| value.to_number()))
    else {
        return [0.0, 1.0];
    };
    let half = if key == "strike.aim_deg" { 1.0 } else { 0.15 * range.typical.width() };
    [value - half, value + half].map(|end| range.clamp(brief(end, 4).parse().unwrap_or(end)))
}

impl SweepView {
    fn measure(&self, state: &State) -> Measure {
        let ghost = || state.preview.b.as_ref().map(|b| Arc::new(b.shot.sampled()));
        let is_a_distance = self.measure.aspect == Aspect::Distance;
        let reference = is_a_distance.then(|| state.draft.track.clone().or_else(ghost)).flatten();
        Measure { reference, ..self.measure.clone() }
    }

    /// The controls and the result. Returns the paths of the run under the pointer.
    pub fn show_sweep(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Overlay> {
        self.job.finished();
        // Its first look waits for the run, whose size says how many more there is time for.
        let is_new = self.subject != subject(state.scene()) && !state.is_solving();
        if is_new {
            self.subject = subject(state.scene());
            self.filling = None;
            self.job = Job::default();
            let keys = sensitivity::variable_keys(state.scene());
            for (axis, other) in self.axes.iter_mut().zip(&keys) {
                axis.key = if keys.contains(&axis.key.as_str()) { axis.key.clone() } else { (*other).into() };
                [axis.from, axis.to] = [0.0; 2];
            }
        }
        self.controls(ui, state, actions);
        if is_new {
            self.take_a_first_look(state);
        }
        ui.separator();
        let Some(filling) = &mut self.filling else {
            ui.weak("Start a sweep. Hovering over the result previews that run on the table, and clicking loads it.");
            return None;
        };
        for batch in filling.batches.try_iter() {
            filling.map.values[filling.done..filling.done + batch.len()].copy_from_slice(&batch);
            filling.done += batch.len();
        }
        let map = &filling.map;
        let sweep = &filling.sweep;
        let is_current = sweep.is_of(state.scene());
        if !is_current {
            ui.colored_label(ui.visuals().warn_fg_color, "The scene has changed since this sweep. Start it again.");
        }
        if filling.is_a_first_look {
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
            if !self.job.is_running() && ui.button("Start").clicked() {
                actions.extend(self.start(state, usize::MAX).err().map(Action::Complain));
            }
            widgets::progress(ui, &self.job);
        });
    }

    /// Starts a sweep that is coarse enough to be over in a moment.
    fn take_a_first_look(&mut self, state: &State) {
        const SEGMENTS: usize = 150_000;
        let runs = SEGMENTS / state.a().shot.run.segments.len().max(1);
        // If these inputs will not do for this scene, pressing Start says why.
        self.start(state, runs.isqrt().clamp(5, 80)).ok();
    }

    fn start(&mut self, state: &State, most_steps: usize) -> Result<()> {
        let axes = &self.axes[..1 + usize::from(self.two_axes)];
        let is_a_first_look = axes.iter().any(|axis| axis.steps > most_steps);
        let axes = axes.iter().map(|axis| Axis { steps: axis.steps.min(most_steps), ..axis.clone() }).collect();
        let sweep = Arc::new(Sweep::new(state.scene().clone(), axes, vec![self.measure(state)])?);
        let (sender, batches) = mpsc::channel();
        let measure = &sweep.measures[0];
        let first = &sweep.axes[0];
        let second = sweep.axes.get(1);
        let map = HeatMap {
            title: measure.to_string(),
            labels: [label_of(first), second.map_or_else(|| measure.to_string(), label_of)],
            unit: measure.aspect.unit().into(),
            ranges: [[first.from, first.to], second.map_or([0.0, 1.0], |axis| [axis.from, axis.to])],
            size: [first.steps, second.map_or(1, |axis| axis.steps)],
            values: vec![f64::NAN; sweep.row_count()],
            classes: measure.classes().iter().map(|class| (*class).to_owned()).collect(),
        };
        self.filling = Some(Filling { sweep: sweep.clone(), map, done: 0, is_a_first_look, batches });
        self.job = state.jobs.start(move |progress| {
            let classes = sweep.measures[0].classes();
            for batch in sweep.batches(0..sweep.row_count(), progress) {
                // The send fails once a newer sweep has taken this one's place.
                if sender.send(batch.into_iter().map(|row| cell_value(row, classes)).collect()).is_err() {
                    break;
                }
            }
        });
        Ok(())
    }

    /// The ranking of the constants. Returns the fan, if it is wanted.
    pub fn show_sensitivity(&mut self, ui: &mut Ui, state: &State) -> Option<Overlay> {
        const MOST: usize = 30;
        let scene = state.scene();
        let mut measure = self.measure(state);
        // A verdict only ever jumps, so constants are ranked by where the ball stops instead.
        if measure.aspect == Aspect::Verdict {
            measure.aspect = Aspect::StopX;
        }
        measure.check(scene).ok()?;
        ui.horizontal_wrapped(|ui| {
            ui.strong(format!("Sensitivity of {measure}")).on_hover_text(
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

fn label_of(axis: &Axis) -> String {
    let title = wording::title_of(&axis.key);
    match wording::unit_of(&axis.key) {
        "" => title,
        unit => format!("{title}, {unit}"),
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

/// What a heat map holds for a row: its number, or the place of its class. NaN if there is neither.
fn cell_value(row: SweepRow, classes: &[&str]) -> f64 {
    match row.result.ok().and_then(|mut measured| measured.values.swap_remove(0)) {
        Some(Value::Number(number)) => number,
        Some(Value::Text(name)) => {
            classes.iter().position(|class| *class == name).map_or(f64::NAN, |place| place as f64)
        }
        _ => f64::NAN,
    }
}
