//! Fits how the other balls are moving, when a track starts in mid-shot. The fastest ball still has the stroke.

use glam::DVec3;

use super::problem::{Objective, STROKE_LEN, StrokeProblem};
use crate::sim::math::Interval;
use crate::sim::math::least_squares::{Batched, Unknown};
use crate::sim::math::minimiser::minimise;
use crate::sim::model::Scene;

/// Each ball's unknowns: its velocity on the cloth, and the speeds of its surface about three axes, m/s.
const PER_BALL: usize = 5;

fn set_starts(scene: &mut Scene, balls: &[usize], values: &[f64]) {
    let radius = scene.params.ball.radius;
    for (&ball, values) in balls.iter().zip(values.chunks(PER_BALL)) {
        scene.balls[ball].velocity = DVec3::new(values[0], values[1], 0.0);
        scene.balls[ball].spin = DVec3::from_slice(&values[2..]) / radius;
    }
}

/// Fits those balls and the stroke together, over each of some spans of seconds in turn. Returns whether there are any.
pub fn fit_moving_balls(problem: &mut StrokeProblem, horizons: &[f64]) -> bool {
    const ROUNDS: usize = 12;
    /// How far a speed may go from its first guess, and its finite difference, m/s.
    const LEEWAY: f64 = 3.0;
    const STEP: f64 = 2e-4;
    let balls = &problem.scene.balls;
    let moving: Vec<usize> = (0..balls.len()).filter(|&ball| balls[ball].velocity != DVec3::ZERO).collect();
    if moving.is_empty() {
        return false;
    }
    let start_of = |&ball: &usize| {
        let surface = balls[ball].spin * problem.scene.params.ball.radius;
        [balls[ball].velocity.x, balls[ball].velocity.y, surface.x, surface.y, surface.z]
    };
    let mut point: Vec<f64> = problem.stroke.into_iter().chain(moving.iter().flat_map(start_of)).collect();
    let of_a_speed = |&guess: &f64| Unknown { bounds: Interval::around(guess, LEEWAY), step: STEP };
    let unknowns: Vec<Unknown> =
        problem.unknowns().into_iter().chain(point[STROKE_LEN..].iter().map(of_a_speed)).collect();
    let mut ensemble = problem.ensemble();
    for objective in horizons.iter().map(|&seconds| Objective::Robust(seconds)) {
        let residuals = Batched(|points: &[Vec<f64>]| {
            let vary = |point: &[f64], scene: &mut Scene| set_starts(scene, &moving, &point[STROKE_LEN..]);
            problem.residuals_of(points, vary, objective, &mut ensemble)
        });
        minimise(&mut point, &unknowns, ROUNDS, residuals);
    }
    problem.stroke.copy_from_slice(&point[..STROKE_LEN]);
    set_starts(&mut problem.scene, &moving, &point[STROKE_LEN..]);
    true
}
