//! Holds a shot: gives it the targets that keep it as it is.

use glam::DVec3;

use super::new_target::{TOLERANCE_DECIMALS, rounded, set_target};
use super::spot::Spot;
use crate::lab::measure::{Aspect, Measure, leg};
use crate::sim::model::Scene;
use crate::sim::rules::{Ruling, judge};
use crate::sim::run::Run;

/// Gives a shot targets that keep it as it is: the ball that the cue ball hits first, and the pocket of each that drops.
///
/// A shot that scores also gets its verdict. Any other gets the places of the cue ball's first cushions, and the places
/// where that ball and the first that it hits come to rest. A ball that starts in motion is held as the cue ball is.
pub fn hold_with_targets(scene: &mut Scene, run: &Run) {
    const CUSHIONS: usize = 3;
    const STOP_TOLERANCE_DIAMONDS: f64 = 0.5;
    if scene.balls.is_empty() {
        return;
    }
    let cue = scene.cue_ball();
    let first_hit = leg::first_hit(run, cue);
    let potted = (0..scene.balls.len()).filter(|&ball| leg::pocket(run, ball).is_some());
    let outcomes =
        first_hit.map(|_| (Aspect::FirstHit, cue)).into_iter().chain(potted.map(|ball| (Aspect::Pocket, ball)));
    for (aspect, ball) in outcomes {
        let measure = Measure::new(aspect, &scene.balls[ball].id, 1);
        if let Some(value) = measure.of(scene, run) {
            set_target(scene, &measure, value);
        }
    }
    if judge(scene, run).is_some_and(|verdict| verdict.scores()) {
        return set_target(scene, &Measure::new(Aspect::Verdict, "", 1), Ruling::Scored.name().into());
    }
    let is_launched = |ball: &usize| *ball == cue || scene.balls[*ball].velocity != DVec3::ZERO;
    let launched = (0..scene.balls.len()).filter(is_launched).flat_map(|ball| Spot::all_of(run, ball, CUSHIONS));
    let spots: Vec<Spot> = launched.chain(first_hit.into_iter().flat_map(|ball| Spot::all_of(run, ball, 0))).collect();
    let stop_tolerance = rounded(STOP_TOLERANCE_DIAMONDS * scene.params.diamond_spacing().x, TOLERANCE_DECIMALS);
    for spot in spots {
        let Some(place) = spot.place_in(run) else { continue };
        let earlier = scene.targets.len();
        spot.set_target_at(scene, place, Some(place));
        if spot.cushion.is_none() {
            scene.targets[earlier..].iter_mut().for_each(|target| target.tolerance = Some(stop_tolerance));
        }
    }
}
