//! Many equally likely runs from the end of a track.
//!
//! Each starts from within the error of the fit whose constants were free, has constants from within theirs, and meets
//! process noise of its own.

use glam::DVec2;
use nalgebra::DVector;

use super::belief::{COORDINATES, shifted};
use super::constants::UncertainConstants;
use super::follow::TrackEnd;
use super::process_noise::{ProcessNoise, heavy_tail};
use crate::sim::engine::Simulator;
use crate::sim::math::random::Random;
use crate::sim::model::{MAX_DURATION, Scene};
use crate::sim::run::Run;
use crate::track::opening::resolve_small_overlaps;

const FAN_SIZE: u64 = 200;
/// How much rolling friction differs from one path to another on one table, as a share of it.
const ROLL_FRICTION_SIGMA: f64 = 0.03;

/// `scene` is the likeliest start, and `in_play` has the index in the track of each of its balls.
pub fn of(scene: &Scene, in_play: &[usize], end: &TrackEnd) -> Vec<Run> {
    let radius = scene.params.ball.radius;
    let constants = UncertainConstants::of(scene);
    let mut simulator = Simulator::new();
    let run = |index: u64| {
        let mut random = Random::new(0, index);
        let mut member = drawn(scene, in_play, end, &constants, &mut random);
        member.params.cloth.roll_friction *= 1.0 + ROLL_FRICTION_SIGMA * random.normal();
        simulator.disturbed(&member, MAX_DURATION, &mut ProcessNoise { source: random, radius }).clone()
    };
    (0..FAN_SIZE).map(run).collect()
}

/// One start. Errors that would put a ball beyond a cushion or in a pocket are lessened until the layout can exist.
fn drawn(
    scene: &Scene,
    in_play: &[usize],
    end: &TrackEnd,
    constants: &UncertainConstants,
    random: &mut Random,
) -> Scene {
    let fit = &end.uncertain;
    let radius = scene.params.ball.radius;
    // The worse the laws follow a track, the less its fit's own slopes can be trusted.
    let size = heavy_tail(random) * end.likeliest.misfit;
    let mut errors = &fit.error_factor * DVector::from_fn(fit.error_factor.ncols(), |_, _| size * random.normal());
    // A tracker is out by about its noise wherever a ball is, however long it watches.
    for ball in 0..fit.balls.len() {
        let offset = end.noise.position_sigma * DVec2::new(random.normal(), random.normal());
        errors[COORDINATES * ball] += offset.x;
        errors[COORDINATES * ball + 1] += offset.y;
    }
    let of_constants = &errors.as_slice()[COORDINATES * fit.balls.len()..];
    let with_share = |share: f64| {
        let mut member = scene.clone();
        member.params = constants.with_errors(|index| fit.constant_errors[index] + share * of_constants[index]);
        for (ball, &tracked) in member.balls.iter_mut().zip(in_play) {
            let change = std::array::from_fn(|coordinate| share * errors[COORDINATES * tracked + coordinate]);
            ball.set_state(&shifted(&fit.balls[tracked].0, change, radius), radius);
        }
        resolve_small_overlaps(&mut member);
        member.validate().is_ok().then_some(member)
    };
    [1.0, 0.5, 0.25, 0.1, 0.0].into_iter().find_map(with_share).unwrap_or_else(|| scene.clone())
}
