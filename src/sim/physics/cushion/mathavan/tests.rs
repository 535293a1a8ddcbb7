//! The integrator away from the reference tables. `CUSHIONLAB_CASES` sets how many random impacts are tried.

use glam::{DVec2, DVec3};

use super::*;
use crate::sim::math::random::Random;
use crate::sim::math::{asin, atan, heading};

const TARGET_ERROR: f64 = 1e-4;

fn impact(sin: f64, [restitution, friction, cloth_friction]: [f64; 3], before: Twist) -> MathavanImpact {
    let mut cushion = CushionParams::DEFAULT;
    cushion.mathavan.restitution = restitution;
    cushion.mathavan.friction = friction;
    cushion.mathavan.cloth_friction = cloth_friction;
    MathavanImpact::new(&cushion, &before, DVec2::new((1.0 - sin * sin).sqrt(), sin))
}

/// A ball at up to 85° from square: rolling, or with any spin up to twice that.
fn random_ball(random: &mut Random) -> Twist {
    let velocity = heading(random.between(5.0, 175.0));
    let roll = match random.below(3) {
        0 => velocity.perp(),
        1 => velocity.perp() * random.between(-2.0, 2.0),
        _ => DVec2::new(random.between(-2.0, 2.0), random.between(-2.0, 2.0)),
    };
    Twist { velocity: velocity.extend(0.0), surface: roll.extend(random.between(-2.0, 2.0)) }
}

/// An impact with constants anywhere in their valid ranges.
fn random_impact(random: &mut Random) -> MathavanImpact {
    loop {
        let sin = random.between(0.0, 0.7);
        let constants = [(); 3].map(|()| random.between(0.0, 1.0));
        if (asin(sin) + atan(constants[1]) + atan(constants[2])).to_degrees() <= 85.0 {
            return impact(sin, constants, random_ball(random));
        }
    }
}

/// The largest error in a velocity, a surface speed or the impulse, over the approach speed.
fn error(impact: &MathavanImpact, exact: &Rebound) -> f64 {
    let found = impact.rebound();
    assert!(!found.exhausted && found.after.energy().is_finite(), "{impact:?}");
    let motion =
        (found.after.velocity - exact.after.velocity).abs().max((found.after.surface - exact.after.surface).abs());
    motion.max_element().max((found.normal_impulse - exact.normal_impulse).abs()) / impact.before.velocity.y
}

/// Hundreds of thousands of Euler's steps in the ball's own velocities. Each friction is corrected by the slip that it
/// leaves, within Coulomb's limit, so nothing here knows of sticking, creeping or lifting.
fn by_brute_force(impact: &MathavanImpact) -> Rebound {
    const STEP: f64 = 4e-6;
    let DVec2 { x: cos, y: sin } = impact.tilt;
    let speed = impact.before.velocity.y;
    let Twist { mut velocity, mut surface } = impact.before.scaled(1.0 / speed);
    let [mut a, mut b] = [DVec2::ZERO; 2];
    let [mut impulse, mut work, mut peak] = [0.0_f64; 3];
    while velocity.y > 0.0 || work > (1.0 - impact.restitution * impact.restitution) * peak {
        let cushion_slip = DVec2::new(velocity.x + sin * surface.y - cos * surface.z, surface.x - sin * velocity.y);
        let cloth_slip = DVec2::new(velocity.x - surface.y, velocity.y + surface.x);
        a = (0.5 * a - cushion_slip * (0.1 / STEP)).clamp_length_max(impact.friction);
        b = (0.5 * b - cloth_slip * (0.1 / STEP)).clamp_length_max(impact.cloth_friction * (sin - cos * a.y).max(0.0));
        velocity += STEP * DVec3::new(a.x + b.x, b.y - cos - sin * a.y, 0.0);
        surface += 2.5 * STEP * DVec3::new(a.y + b.y, sin * a.x - b.x, -cos * a.x);
        work += STEP * cos * velocity.y;
        peak = peak.max(work);
        impulse += STEP;
    }
    Rebound { after: Twist { velocity, surface }.scaled(speed), normal_impulse: impulse * speed, ..Rebound::default() }
}

#[test]
fn it_agrees_with_brute_force_under_a_nose_that_lifts_the_ball_and_one_that_pins_it_to_the_cloth() {
    let mut random = Random::new(1, 0);
    for (sin, constants) in [(0.165, [0.915, 0.192, 0.28]), (0.583, [0.936, 0.209, 0.376])] {
        for _ in 0..20 {
            let impact = impact(sin, constants, random_ball(&mut random));
            let error = error(&impact, &by_brute_force(&impact));
            assert!(error < TARGET_ERROR, "{error:e} for {impact:?}");
        }
    }
}

#[test]
fn it_agrees_with_brute_force_where_a_slip_stops_and_sets_off_again() {
    let ball = |along: f64, surface: [f64; 3]| Twist { velocity: DVec3::new(along, 1.0, 0.0), surface: surface.into() };
    let cases = [
        // The cloth's slip passes straight through zero.
        impact(0.49338, [0.8766, 0.14584, 0.40235], ball(-0.03454, [-0.95966, -0.033147, -0.75113])),
        // The cloth holds, and then lets go ever so gently.
        impact(0.64932, [0.59844, 0.18014, 0.32766], ball(0.76298, [-1.0, 0.76298, -1.25373])),
        // Friction can barely stop the cushion's slip, and the ball leaves just before it does.
        impact(0.24609, [0.61656, 0.26829, 0.3602], ball(0.73583, [-0.67912, 0.49972, -0.21115])),
        // That slip would stop, but for the cloth's friction turning about.
        impact(0.31629, [0.69089, 0.026095, 0.32827], ball(0.00267, [0.24128, -0.000644, -0.050612])),
    ];
    for impact in cases {
        let error = error(&impact, &by_brute_force(&impact));
        assert!(error < TARGET_ERROR, "{error:e} for {impact:?}");
    }
}

#[test]
fn all_but_ten_impacts_in_a_million_keep_the_promise_whatever_the_constants() {
    const FINE: Accuracy = Accuracy { tolerance: 1e-8, max_step: 0.05 };
    let count: usize = std::env::var("CUSHIONLAB_CASES").map_or(3000, |count| count.parse().unwrap());
    let mut random = Random::new(2, 0);
    let mut worst: f64 = 0.0;
    let mut over = 0;
    for _ in 0..count {
        let impact = random_impact(&mut random);
        let mut fine = [Rebound::default()];
        MathavanImpact::integrate(OneLane(0.0), &[&impact], FINE, &mut fine);
        let error = error(&impact, &fine[0]);
        worst = worst.max(error);
        over += usize::from(error > TARGET_ERROR);
    }
    println!("{over} of {count} are off by over {TARGET_ERROR:e}, and the worst by {worst:e}");
    assert!(over <= count / 100_000 && worst < 2.0 * TARGET_ERROR);
}
