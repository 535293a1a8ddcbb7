//! Work that the user starts and then looks at: a sweep, a search for strokes, and a match of two models.

use std::sync::{Arc, mpsc};

use super::wording;
use crate::error::Result;
use crate::lab::experiments::search::{self, ScoringStroke};
use crate::lab::experiments::sweep::{Axis, Sweep, SweepRow};
use crate::lab::matching::{self, MatchScope, ModelMatch};
use crate::lab::measure::{Measure, words};
use crate::lab::tuning::built_in_drills;
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::paths::{self, Stretch};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::model::{CushionModel, Scene, Value};
use crate::workbench::jobs::{Job, Jobs};

/// Something to try on the live shot.
pub enum Experiment {
    /// A *first look* has at most so many steps on each axis, and is given up in silence if it cannot be made.
    Sweep {
        axes: Vec<Axis>,
        measure: Measure,
        first_look: Option<usize>,
    },
    FindStrokes {
        seed: u32,
    },
    Match {
        to_fit: CushionModel,
        to_follow: CushionModel,
        scope: MatchScope,
    },
}

/// A sweep that has been started, and its values so far.
pub struct SweepResult {
    pub sweep: Arc<Sweep>,
    pub map: HeatMap,
    /// Whether it is coarser than was asked for.
    pub is_a_first_look: bool,
    cells_done: usize,
    batches: mpsc::Receiver<Vec<f64>>,
}

/// The strokes that score on one layout, each with the cue ball's path until it has scored.
pub struct Routes {
    pub layout: Scene,
    pub found: Vec<(ScoringStroke, Vec<Stretch>)>,
}

pub struct Experiments {
    pub sweeping: Job<()>,
    pub sweep: Option<SweepResult>,
    pub searching: Job<Result<Routes>>,
    pub routes: Option<Routes>,
    pub matching: Job<ModelMatch>,
    pub matched: Option<ModelMatch>,
    /// Known shots, each with its file's name.
    pub drills: Vec<(String, Scene)>,
}

impl Experiments {
    pub fn new() -> Self {
        Self {
            sweeping: Job::default(),
            sweep: None,
            searching: Job::default(),
            routes: None,
            matching: Job::default(),
            matched: None,
            drills: built_in_drills().expect("they are built in"),
        }
    }

    pub fn start(&mut self, jobs: &Jobs, experiment: Experiment, scene: Scene) -> Result<()> {
        match experiment {
            Experiment::Sweep { axes, measure, first_look } => {
                self.sweep = None;
                self.sweeping = Job::default();
                let started = self.start_sweep(jobs, scene, axes, measure, first_look.unwrap_or(usize::MAX));
                return if first_look.is_some() { Ok(()) } else { started };
            }
            Experiment::FindStrokes { seed } => {
                self.searching = jobs.start(move |progress| find_routes(&scene, seed, progress));
            }
            Experiment::Match { to_fit, to_follow, scope } => {
                self.matching = jobs.start(move |_| matching::fit(&scene.params, to_follow, to_fit, &scope));
            }
        }
        Ok(())
    }

    fn start_sweep(
        &mut self,
        jobs: &Jobs,
        scene: Scene,
        axes: Vec<Axis>,
        measure: Measure,
        max_steps: usize,
    ) -> Result<()> {
        let is_a_first_look = axes.iter().any(|axis| axis.steps > max_steps);
        // Coarser steps would fall between the values of an input that has to be a whole number.
        let is_whole = |axis: &Axis| scene.range_of(&axis.key).is_some_and(|(range, _)| range.whole);
        let coarser =
            |axis: Axis| Axis { steps: if is_whole(&axis) { axis.steps } else { axis.steps.min(max_steps) }, ..axis };
        let axes = axes.into_iter().map(coarser).collect();
        let classes = measure.classes(&scene);
        let title = words::measure(&measure);
        let name = |class: &String| words::outcome(&measure, &measure.class_value(class), &scene);
        let names = if measure.aspect.has_ball() { classes.iter().map(name).collect() } else { classes.clone() };
        let unit = measure.unit().into();
        let sweep = Arc::new(Sweep::new(scene, axes, vec![measure])?);
        let first = &sweep.axes[0];
        let second = sweep.axes.get(1);
        let map = HeatMap {
            labels: [label_of(first), second.map_or_else(|| title.clone(), label_of)],
            title,
            unit,
            ranges: [[first.from, first.to], second.map_or([0.0, 1.0], |axis| [axis.from, axis.to])],
            size: [first.steps, second.map_or(1, |axis| axis.steps)],
            values: vec![f64::NAN; sweep.row_count()],
            classes: names,
        };
        let (sender, batches) = mpsc::channel();
        self.sweep = Some(SweepResult { sweep: sweep.clone(), map, is_a_first_look, cells_done: 0, batches });
        self.sweeping = jobs.start(move |progress| {
            for batch in sweep.batches(0..sweep.row_count(), progress) {
                // The send fails once a newer sweep has taken this one's place.
                if sender.send(batch.into_iter().map(|row| cell_value(row, &classes)).collect()).is_err() {
                    break;
                }
            }
        });
        Ok(())
    }

    /// Takes in whatever has been found.
    pub fn poll(&mut self) -> Result<()> {
        self.sweeping.finished();
        if let Some(SweepResult { map, cells_done, batches, .. }) = &mut self.sweep {
            for batch in batches.try_iter() {
                map.values[*cells_done..*cells_done + batch.len()].copy_from_slice(&batch);
                *cells_done += batch.len();
            }
        }
        self.matched = self.matching.finished().or(self.matched.take());
        self.routes = self.searching.finished().transpose()?.or(self.routes.take());
        Ok(())
    }
}

fn label_of(axis: &Axis) -> String {
    let title = wording::title_of(&axis.key);
    match wording::unit_of(&axis.key) {
        "" => title,
        unit => format!("{title}, {unit}"),
    }
}

/// What a heat map holds for a row: its number, or the place of its class. NaN if there is neither.
fn cell_value(row: SweepRow, classes: &[String]) -> f64 {
    match row.result.ok().and_then(|mut measured| measured.values.swap_remove(0)) {
        Some(Value::Number(number)) if classes.is_empty() => number,
        Some(value) => {
            classes.iter().position(|class| *class == value.to_string()).map_or(f64::NAN, |place| place as f64)
        }
        None => f64::NAN,
    }
}

fn find_routes(scene: &Scene, seed: u32, progress: &Progress) -> Result<Routes> {
    let layout = search::at_rest(scene)?;
    let traced = |found: ScoringStroke| {
        let mut path = paths::stretches(&play(Scene { strike: Some(found.strike), ..layout.clone() }).run);
        path.retain(|stretch| stretch.ball == found.strike.ball && stretch.span[0] < found.verdict.decided_at);
        (found, path)
    };
    let found = search::search(scene, search::DEFAULT_TRIES, seed.into(), progress)?.into_iter().map(traced).collect();
    Ok(Routes { layout, found })
}
