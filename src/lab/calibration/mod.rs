//! Fits a table's constants to many measured shots.
//!
//! The unknowns are the constants, which all the shots share, and each shot's own stroke. A `descent` finds the two in
//! turn. Its cost is rough, so several are made, from different starts. The best is kept, and the others go into its
//! `uncertainty`.

mod descent;
mod evidence;
mod plan;
mod reduction;
mod shared;
mod targets;
#[cfg(test)]
mod tests;
mod uncertainty;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::lab::constant_fitter::Estimate;
use crate::lab::stroke_fit::problem::{FitConditions, StrokeProblem};
use crate::lab::stroke_fit::stroke::HORIZONS;
use crate::lab::stroke_fit::{DEFAULT_EFFORT, Fit, Score, fit_each, mid_shot};
use crate::lab::tuning::TargetScores;
use crate::progress::Progress;
use crate::sim::math::random::Random;
use crate::sim::model::{Params, Preset, Provenance, Scene};
use crate::text::counted;
use crate::track::Track;
use crate::track::camera::Camera;
use descent::{Descent, ROUNDS, cauchy_scale};
pub use plan::CalibrationPlan;
use shared::SharedUnknowns;

/// What [`calibrate`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Calibration {
    /// The table with its new constants.
    pub preset: Preset,
    /// The fitted constants, in the order of the plan's keys.
    pub estimates: Vec<Estimate>,
    /// The usual constants that were left as they were, since the shots have too little of what they act on.
    pub not_fitted: Vec<String>,
    /// Every shot, fitted under the starting constants.
    pub before: Vec<Fit>,
    /// Every shot, fitted under the new ones.
    pub after: Vec<Fit>,
    /// For each shot, whether the constants never saw it. They see none with a bad clock, and no score counts those.
    pub held_out: Vec<bool>,
    /// Whether the work was cancelled. If so, these are the best constants so far, and the fits are rough.
    pub cancelled: bool,
    /// The plan's camera, with the lens that was fitted.
    pub camera: Option<Camera>,
    /// How the plan's targets fare under the new constants. It is empty if there were none.
    pub targets: TargetScores,
}

/// How well some shots fit, before and after a calibration.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct CalibrationScores {
    /// The score under the starting constants.
    pub before: Score,
    /// The score under the new constants.
    pub after: Score,
}

impl Calibration {
    /// How well the shots fit that the constants were fitted to.
    pub fn scores_of_used(&self) -> CalibrationScores {
        self.scores(false)
    }

    /// How well the other shots fit, which is the honest score.
    pub fn scores_of_held_out(&self) -> CalibrationScores {
        self.scores(true)
    }

    /// The kinds of shot that would tell the constants which were not fitted, or are not pinned down.
    pub fn shots_to_film(&self) -> Vec<&'static str> {
        let loose = self.estimates.iter().filter(|estimate| estimate.needs_more_data()).map(|estimate| estimate.key);
        evidence::shots_to_film(self.not_fitted.iter().map(String::as_str).chain(loose.map(|key| key as &str)))
    }

    /// Writes into the preset where it came from, and how sure it is.
    fn record_provenance(&mut self, table: &Scene) {
        let used = self.scores_of_used().after;
        let held_out = self.scores_of_held_out().after;
        self.preset.note = format!("Calibrated from {}. Shots used: {used}.", table.preset.name);
        if held_out.shots > 0 {
            self.preset.note += &format!(" Shots held out: {held_out}.");
        }
        let mut evidence = counted(used.shots, "tracked shot");
        if let count @ 1.. = self.targets.targets.len() {
            self.preset.note += &format!(" It meets {} of {count} targets.", self.targets.met());
            evidence += &format!(" and {}", counted(count, "target"));
        }
        let of_constants =
            self.estimates.iter().filter(|each| Params::find(each.key).is_some() && each.uncertainty.is_finite());
        self.preset.fitted = Provenance {
            shots: Some(used.shots),
            uncertainty: of_constants.map(|each| (each.key.to_owned(), each.uncertainty)).collect(),
            taped: Some(table.taped()),
            origins: table.constants().fitted.origins,
        };
        self.preset.fitted.note_a_fit(self.estimates.iter().map(|estimate| estimate.key), evidence);
    }

    fn scores(&self, held_out: bool) -> CalibrationScores {
        let counts = |&shot: &usize| self.held_out[shot] == held_out && !self.before[shot].has_a_bad_clock;
        let score = |fits: &[Fit]| Score::of((0..fits.len()).filter(counts).map(|shot| &fits[shot]));
        CalibrationScores { before: score(&self.before), after: score(&self.after) }
    }
}

/// Finds the constants under which the tracks are fitted best, starting from `table`'s. It uses all cores.
///
/// Another thread can watch `progress`, and cancel it to get the best constants so far.
///
/// ```
/// use cushionlab::{CalibrationPlan, Preset, Progress, Reading, Scene, calibrate, read_tracks};
///
/// let tracks = read_tracks("synthetic-tracks", &Reading::new())?.tracks;
/// let table = Scene::new(Preset::open("carom")?);
/// let mut plan = CalibrationPlan::usual(&table);
/// plan.keys = vec!["cloth.roll_friction".into()];
///
/// let progress = Progress::new();
/// let found = std::thread::scope(|scope| {
///     let work = scope.spawn(|| calibrate(&tracks[..3], &table, &plan, &progress));
///     while !work.is_finished() && progress.share() < 0.5 {
///         std::thread::sleep(std::time::Duration::from_millis(10));
///     }
///     progress.cancel();
///     work.join().unwrap()
/// })?;
/// assert_eq!(Scene::new(found.preset).get("cloth.roll_friction"), Some(found.estimates[0].value.into()));
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Errors
/// If a key cannot be fitted on this table, a track does not fit the table, a target is not valid, or no shot
/// or no constant is left to use.
pub fn calibrate(tracks: &[Track], table: &Scene, plan: &CalibrationPlan, progress: &Progress) -> Result<Calibration> {
    CalibrationPlan::HOLD_OUT.check(plan.hold_out, "").map_err(|message| Error::invalid("hold_out", message))?;
    let start = plan.starting_params(&table.params);
    let mut constants = plan.constants(&table.params)?;
    let cases = plan.cases(start)?;
    let unchanged = FitConditions { params: table.params, reprojection: None };
    let most_used = (0..tracks.len()).filter(|&shot| !plan.holds_out(shot)).count().max(1);
    progress.start(2 * tracks.len() + descent_count(most_used) * ROUNDS.len() * most_used);
    let before = fit_each(tracks, table, &unchanged, DEFAULT_EFFORT, progress)?;

    let is_used = |shot: &usize| !plan.holds_out(*shot) && !before[*shot].has_a_bad_clock;
    let used: Vec<usize> = (0..tracks.len()).filter(is_used).collect();
    if used.is_empty() {
        return Err(Error::invalid(
            "calibrate",
            "no shot is left to fit; give one that is not held out, and has a sound clock",
        ));
    }
    let mut not_fitted = Vec::new();
    if plan.has_the_usual_keys(table) && !progress.is_cancelled() {
        let fits: Vec<&Fit> = used.iter().map(|&shot| &before[shot]).collect();
        let untold = constants.extract_if(.., |constant| !evidence::can_tell(constant.key, &fits));
        not_fitted.extend(untold.map(|constant| constant.key.to_owned()));
    }
    let shared = SharedUnknowns::new(start, constants, plan.camera, cases);
    if shared.fitter.constants.is_empty() {
        return Err(Error::invalid(
            "calibrate",
            "there is no constant to fit; choose one, or give shots that roll further",
        ));
    }
    let mut problems = used.iter().map(|&shot| StrokeProblem::new(&tracks[shot], table)).collect::<Result<Vec<_>>>()?;
    for problem in &mut problems {
        // Only the first moments are used, since those hardly depend on the constants.
        mid_shot::fit_moving_balls(problem, &HORIZONS[..2]);
    }
    let mut descents = ranked_descents(&shared, &problems, progress);
    let mut best = descents.remove(0);
    let rivals: Vec<_> = descents.into_iter().map(|descent| descent.values).collect();
    let mut estimates = uncertainty::estimates(&shared, &mut best, &rivals);
    // The lens's terms are not among the keys, and stay last.
    estimates.sort_by_key(|estimate| plan.keys.iter().position(|key| key == estimate.key).unwrap_or(usize::MAX));
    let mut conditions = best.conditions();
    conditions.params.airborne = table.params.airborne;
    let mut after = fit_each(tracks, table, &conditions, DEFAULT_EFFORT, progress)?;
    if progress.is_cancelled() {
        // There was no time to search again, but the strokes that the constants were fitted with are at hand.
        for (&shot, problem) in used.iter().zip(best.problems) {
            after[shot] = problem.into_fit();
        }
    }

    let mut calibration = Calibration {
        preset: Preset::without_provenance("calibrated".into(), String::new(), conditions.params),
        estimates,
        not_fitted,
        held_out: (0..tracks.len()).map(|shot| !is_used(&shot)).collect(),
        before,
        after,
        cancelled: progress.is_cancelled(),
        camera: conditions.reprojection.map(|reprojection| reprojection.to),
        targets: TargetScores::of(&plan.cases(conditions.params)?, &Progress::new())?,
    };
    calibration.record_provenance(table);
    Ok(calibration)
}

/// How many descents to make. Fewer shots get more: they are quicker to search, and leave a wider valley to stop in.
fn descent_count(shots: usize) -> usize {
    /// The work to spend, in shots times descents, as far as the limits allow.
    const BUDGET: usize = 140;
    /// The uncertainty needs at least one descent to compare with the best.
    const MIN_DESCENTS: usize = 2;
    const MAX_DESCENTS: usize = 8;
    (BUDGET / shots).clamp(MIN_DESCENTS, MAX_DESCENTS)
}

/// Several descents, best first. The worst quarter is left out, since one that lost its way says nothing of the best.
///
/// Each after the first starts some way off the best so far, with strokes of its own.
fn ranked_descents<'a>(
    shared: &'a SharedUnknowns,
    problems: &[StrokeProblem],
    progress: &Progress,
) -> Vec<Descent<'a>> {
    let descend = |start, seed| {
        Descent::run(shared, start, problems.iter().map(StrokeProblem::restarted).collect(), seed, progress)
    };
    let mut descents = vec![descend(shared.fitter.start(), 0)];
    for seed in 1..descent_count(problems.len()) as u64 {
        let descent = descend(shared.scattered(&descents[0].values, &mut Random::new(seed, 0)), seed);
        if progress.is_cancelled() {
            break;
        }
        descents.push(descent);
        let scale = descents.iter().map(|descent| cauchy_scale(&descent.best)).fold(f64::INFINITY, f64::min);
        descents.sort_by(|a, b| a.cost(scale).total_cmp(&b.cost(scale)));
    }
    descents.truncate(descents.len() - descents.len() / 4);
    descents
}
