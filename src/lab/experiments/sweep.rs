//! What inputs do to a shot: a grid of runs, and some measures of each.

use std::ops::Range;

use super::batch::{BATCH, Ensembles};
use crate::error::{Error, Result};
use crate::lab::measure::Measure;
use crate::lab::setup;
use crate::progress::Progress;
use crate::sim::math::spaced_value;
use crate::sim::model::{ChangedInputs, InputRange, Rail, Scene, Value};
use crate::sim::run::{Alarm, Ending, Run};

const MAX_ROWS: usize = 50_000_000;

/// The keys that aim the stroke at a diamond of a rail. They are a sweep's alone, and set `strike.aim_deg`.
pub const DIAMOND_KEYS: [(&str, Rail); 4] = [
    ("diamond.head", Rail::Head),
    ("diamond.foot", Rail::Foot),
    ("diamond.left", Rail::Left),
    ("diamond.right", Rail::Right),
];

/// One input of a [`Sweep`], and the values that it takes.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub(crate) key: String,
    pub(crate) from: f64,
    pub(crate) to: f64,
    pub(crate) steps: usize,
}

impl Axis {
    /// Evenly spaced values of any numeric input, with both ends included.
    ///
    /// `diamond.head`, `diamond.foot`, `diamond.left` and `diamond.right` aim the stroke at the diamonds of that rail.
    pub fn new(key: &str, from: f64, to: f64, steps: usize) -> Self {
        Self { key: key.into(), from, to, steps }
    }

    /// The rail, if the axis aims at its diamonds.
    pub(crate) fn rail(&self) -> Option<Rail> {
        DIAMOND_KEYS.into_iter().find(|(key, _)| *key == self.key).map(|(_, rail)| rail)
    }

    /// The key of the scene's input that the axis changes.
    fn input(&self) -> &str {
        if self.rail().is_some() { "strike.aim_deg" } else { &self.key }
    }

    fn store(&self, value: f64, scene: &mut Scene) -> Result<()> {
        let Some(rail) = self.rail() else { return scene.store(&self.key, &value.into()) };
        let strike =
            scene.strike.ok_or_else(|| Error::invalid(&self.key, "needs a stroke to aim; give the scene one"))?;
        scene.store(self.input(), &setup::aim_at_diamond(scene, &strike, rail, value).into())
    }

    fn check(&self, scene: &Scene) -> Result<()> {
        let refuse = |message: String| Error::invalid(&self.key, message);
        self.store(self.from, &mut scene.clone())?;
        let of_diamonds = self.rail().map(|rail| (InputRange::new([0.0, rail.diamonds()], [0.0, rail.diamonds()]), ""));
        let range = of_diamonds.or_else(|| scene.range_of(&self.key));
        let (range, unit) = range.ok_or_else(|| refuse("is not a number, so it cannot be varied".into()))?;
        range.check(self.from, unit).and_then(|()| range.check(self.to, unit)).map_err(refuse)?;
        if self.steps == 0 {
            return Err(refuse("has no steps; give at least one".into()));
        }
        Ok(())
    }
}

/// A grid of runs.
///
/// ```
/// use cushionlab::{Axis, Measure, Progress, Scene, Sweep};
///
/// let scene = Scene::open("round-the-table")?;
/// let axes = vec![Axis::new("strike.aim_deg", 7.5, 9.5, 21), Axis::new("strike.speed", 2.0, 3.0, 3)];
/// let measures = vec![Measure::parse("verdict", &scene)?];
/// let sweep = Sweep::new(scene, axes, measures)?;
///
/// let mut scoring = Vec::new();
/// for row in sweep.rows(&Progress::new()) {
///     if row.result?.values[0] == Some("scored".into()) {
///         scoring.push(row.inputs);
///     }
/// }
/// assert!((1..63).contains(&scoring.len()));
/// # Ok::<(), cushionlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub(crate) scene: Scene,
    pub(crate) axes: Vec<Axis>,
    pub(crate) measures: Vec<Measure>,
    changed: ChangedInputs,
}

/// One cell of a [`Sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRow {
    /// The row's index in the sweep, from zero.
    pub index: usize,
    /// Each axis's value.
    pub inputs: Vec<f64>,
    /// The run's measures, or why the inputs make no valid scene.
    pub result: Result<Measured>,
}

/// How one run of a [`Sweep`] went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    /// Each measure's value, as from [`Measure::of`].
    pub values: Vec<Option<Value>>,
    /// Why the run stopped.
    pub ending: Ending,
    /// The invariants that the run broke, if any.
    pub alarms: Vec<Alarm>,
}

impl Sweep {
    /// A grid with a run for each combination of the axes' values. The first axis changes fastest.
    ///
    /// # Errors
    /// For what could never work: an unknown key, an end out of range, a measure that the scene cannot give, or over
    /// 50 million rows. A single cell that is no valid scene only has an error in its row.
    pub fn new(scene: Scene, axes: Vec<Axis>, measures: Vec<Measure>) -> Result<Self> {
        for (index, axis) in axes.iter().enumerate() {
            axis.check(&scene)?;
            if axes[..index].iter().any(|other| other.input() == axis.input()) {
                return Err(Error::invalid(axis.input(), "is varied twice; keep one"));
            }
        }
        for measure in &measures {
            measure.check(&scene)?;
        }
        let changed = ChangedInputs::of(axes.iter().map(Axis::input));
        match axes.iter().try_fold(1_usize, |rows, axis| rows.checked_mul(axis.steps)) {
            Some(..=MAX_ROWS) => Ok(Self { scene, axes, measures, changed }),
            _ => Err(Error::limit("the sweep is over the limit of 50 million rows; use fewer steps")),
        }
    }

    /// The rows in order, solved on all cores a batch at a time as they are asked for. They end early if cancelled.
    pub fn rows<'a>(&'a self, progress: &'a Progress) -> impl Iterator<Item = SweepRow> + 'a {
        self.batches(0..self.row_count(), progress).flatten()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.steps).product()
    }

    pub(crate) fn batches<'a>(
        &'a self,
        rows: Range<usize>,
        progress: &'a Progress,
    ) -> impl Iterator<Item = Vec<SweepRow>> {
        progress.start(rows.len());
        let end = rows.end;
        let ensembles = Ensembles::new(&self.scene, progress);
        rows.step_by(BATCH).take_while(|_| !progress.is_cancelled()).map(move |start| {
            let indices = start..end.min(start + BATCH);
            let cells: Vec<Vec<f64>> = indices.clone().map(|index| self.inputs_of(index)).collect();
            let vary = |inputs: &Vec<f64>, scene: &mut Scene| self.apply(inputs, scene);
            let results = ensembles.run(&cells, vary, |_, scene, run| self.measure(scene, run));
            progress.advance(results.len());
            let row = |((index, inputs), result)| SweepRow { index, inputs, result };
            indices.zip(cells).zip(results).map(row).collect()
        })
    }

    fn inputs_of(&self, index: usize) -> Vec<f64> {
        let mut inputs = Vec::with_capacity(self.axes.len());
        let mut rest = index;
        for axis in &self.axes {
            inputs.push(spaced_value(axis.from, axis.to, axis.steps, rest % axis.steps));
            rest /= axis.steps;
        }
        inputs
    }

    fn measure(&self, scene: &Scene, run: &Run) -> Measured {
        let values = self.measures.iter().map(|measure| measure.of(scene, run)).collect();
        Measured { values, ending: run.ending, alarms: run.alarms.clone() }
    }

    /// Sets the varied inputs of a copy of the scene, and checks it.
    pub(crate) fn apply(&self, inputs: &[f64], scene: &mut Scene) -> Result<()> {
        // The aim at a diamond depends on where the ball is and on its squirt, so it comes after the rest.
        for aims in [false, true] {
            for (axis, &value) in self.axes.iter().zip(inputs).filter(|(axis, _)| axis.rail().is_some() == aims) {
                axis.store(value, scene)?;
            }
        }
        scene.validate_after(self.changed)
    }

    /// Whether a scene differs from the one swept in nothing but the varied inputs.
    pub(crate) fn is_of(&self, scene: &Scene) -> bool {
        let at_the_start = |scene: &Scene| {
            let mut scene = scene.clone();
            self.apply(&self.axes.iter().map(|axis| axis.from).collect::<Vec<_>>(), &mut scene).ok();
            scene
        };
        at_the_start(&self.scene) == at_the_start(scene)
    }
}
