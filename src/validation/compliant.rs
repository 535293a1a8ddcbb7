//! The compliant cushion, against a converged solution of its equations that shares no code with the engine's.
//!
//! The reference solution works in SI units and vectors, keeps forces where the engine keeps deflections, and takes
//! first-order steps.

use glam::{DVec2, DVec3};

use super::check::Check;
use crate::lab::measure::impact::{self, Incidence};
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::{pow, spaced};
use crate::sim::model::{Body, CushionModel, Params, Preset};
use crate::sim::physics::Twist;

/// The error allowed in a rebound, as a share of the approach speed.
const TOLERANCE: f64 = 0.01;
/// The reference's steps in one undamped contact. Twice as many change no velocity by 0.1 % of the approach speed.
const STEPS: f64 = 4000.0;

fn reference_rebound(params: &Params, before: &Twist, steps: f64) -> Twist {
    let law = params.cushion.compliant;
    let radius = params.ball.radius;
    let nose = Body::new(params, None).nose;
    let approach = before.velocity.y * nose.x;
    let duration = law.contact_time * pow(approach, -0.2);
    let step = duration / steps;
    let hertz = 1.25 * pow(2.943 / law.contact_time, 2.5);
    let damping = (law.damping * pow(approach.min(4.0), law.damping_power)).min(law.damping_limit) / approach;
    let relaxation = law.shear_damping * duration;
    let cloth_friction = 2.0 * law.cloth_friction / (1.0 + approach);
    let shares = DVec2::new(law.along_stiffness, law.down_stiffness);

    let Twist { mut velocity, mut surface } = *before;
    let mut depth = 0.5 * step * approach;
    let mut height = 0.0;
    let mut stiffness = 0.0;
    let mut spring = DVec2::ZERO;
    let mut dragged: f64 = 0.0;
    for _ in 0..4 * steps as usize {
        let tilt = nose.rotate(DVec2::new(1.0, (dragged / radius).clamp(-0.3, 0.3)).normalize());
        let inward = DVec3::new(0.0, tilt.x, tilt.y);
        let down = DVec3::X.cross(-inward);
        let touching = velocity + surface.cross(inward);
        let sinking = touching.dot(inward);
        let slip = DVec2::new(touching.x, touching.dot(down));
        let drag = slip + DVec2::new(0.0, law.coupling * sinking);

        let earlier = std::mem::replace(&mut stiffness, 1.5 * hertz * depth.sqrt());
        spring = spring * (stiffness / earlier).min(1.0) - step * stiffness * shares * drag;
        let pressure = hertz * depth * depth.sqrt() * (1.0 + damping * sinking).max(0.0);
        let stuck = spring - relaxation * stiffness * shares * drag;
        let held = (law.friction * pressure / (stuck.length() + law.friction * law.coupling * stuck.y)).min(1.0);
        spring -= (1.0 - held) * stuck * step / (relaxation + step);
        dragged = spring.y / (stiffness * law.down_stiffness);

        let shear = held * stuck;
        let normal = pressure - law.coupling * shear.y;
        let impulse = step * (shear.x * DVec3::X + shear.y * down - normal * inward);
        let twist = surface.dot(inward);
        let patch = (depth / radius).sqrt();
        let twisting = (patch * twist.abs() / (patch * twist.abs() + slip.length())).max(0.0);
        let moment = 3.0 * std::f64::consts::PI / 16.0 * law.friction * normal * patch * twisting;
        velocity += impulse;
        surface += 2.5 * inward.cross(impulse) - (2.5 * step * moment).min(twist.abs()).copysign(twist) * inward;

        let load = (-height / step - velocity.z).max(0.0);
        Twist { velocity, surface } = supported(Twist { velocity, surface }, load, cloth_friction);

        height += step * velocity.z;
        depth += step * velocity.dot(inward);
        if depth <= 0.0 {
            break;
        }
    }
    let landed = supported(Twist { velocity, surface }, (-velocity.z).max(0.0), cloth_friction);
    Twist { velocity: landed.velocity.with_z(0.0), ..landed }
}

/// A ball's motion after an upward impulse from the slate, with the cloth's friction.
fn supported(Twist { velocity, surface }: Twist, load: f64, friction: f64) -> Twist {
    let underneath = (velocity + surface.cross(-DVec3::Z)).with_z(0.0);
    let friction_impulse = -(underneath / 3.5).clamp_length_max(friction * load);
    Twist {
        velocity: velocity + friction_impulse + load * DVec3::Z,
        surface: surface + 2.5 * (-DVec3::Z).cross(friction_impulse),
    }
}

/// The difference in velocity, or in what the spin adds to it once the ball rolls, over the approach speed.
fn difference(one: &Twist, other: &Twist, before: &Twist) -> f64 {
    one.velocity.distance(other.velocity).max(0.4 * one.surface.distance(other.surface)) / before.velocity.y
}

fn check(name: &str, preset: &Preset) -> Check {
    let params = preset.params.with_model(CushionModel::Compliant);
    let mut series = Vec::new();
    let mut errors = Vec::new();
    let spins = [("rolling", 1.0, 0.0), ("stun", 0.0, 0.0), ("running side", 1.0, 1.0), ("check side", 1.0, -1.0)];
    for ((label, top, side), ink) in spins.into_iter().zip(palette::SERIES) {
        let arriving = |angle_deg: f64| Incidence { speed: 2.0, angle_deg, top, side, swerve: 0.0 }.twist();
        let ours = |angle_deg: f64| impact::rebound(&params, &arriving(angle_deg)).after;
        let mut dots = Vec::new();
        for angle_deg in spaced(10.0, 90.0, 9) {
            let before = arriving(angle_deg);
            let exact = reference_rebound(&params, &before, STEPS);
            errors.push(
                [difference(&ours(angle_deg), &exact, &before), TOLERANCE].map(|share| share * before.velocity.y),
            );
            dots.push([angle_deg, exact.velocity.length()]);
        }
        let curve = spaced(2.0, 90.0, 89).map(|angle_deg| [angle_deg, ours(angle_deg).velocity.length()]);
        series.extend([Series::new(label, ink, Style::Line, curve), Series::new("", ink, Style::Dots, dots)]);
    }
    let figure =
        Figure::new(format!("Compliant, {}: rebound from 2 m/s", preset.name), "angle of incidence, °", "m/s", series);
    Check::new(name, figure, "a converged solution", &errors)
}

pub fn checks() -> Vec<Check> {
    let tables = [("compliant-pool", "pool-measured"), ("compliant-carom", "carom-match")];
    tables.into_iter().map(|(name, preset)| check(name, &Preset::open(preset).expect("it is built in"))).collect()
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;
    use crate::sim::math::random::Random;
    use crate::sim::model::{Group, PARAMS, Spec};
    use crate::sim::physics::cushion::compliant::CompliantImpact;
    use crate::sim::physics::cushion::{Integrated, NoseContact};

    fn cases(usual: u64) -> u64 {
        std::env::var("CUSHIONLAB_CASES").map_or(usual, |count| count.parse().unwrap())
    }

    fn any_impact(random: &mut Random) -> Twist {
        let [top, side, swerve] = [(); 3].map(|()| random.between(-1.5, 1.5));
        Incidence {
            speed: 0.05 * pow(200.0, random.between(0.0, 1.0)),
            angle_deg: random.between(3.0, 90.0),
            top,
            side,
            swerve,
        }
        .twist()
    }

    /// A cushion with every constant anywhere in its valid range, and often at one end of it.
    fn any_cushion(random: &mut Random) -> Params {
        let mut params = Params::DEFAULT.with_model(CushionModel::Compliant);
        let own = PARAMS.iter().filter(|spec| spec.group == Group::Model(CushionModel::Compliant));
        for constant in own.filter_map(Spec::number) {
            let valid = constant.range.valid;
            (constant.set)(&mut params, valid.low + valid.width() * random.between(-0.2, 1.2).clamp(0.0, 1.0));
        }
        params.cushion.nose_height = params.ball.radius * random.between(1.0, 1.7);
        params
    }

    fn errors(count: u64, table: impl Fn(&mut Random) -> Params + Sync) -> Vec<f64> {
        let error = |case: u64| {
            let random = &mut Random::new(5, case);
            let params = table(random);
            let before = any_impact(random);
            difference(&impact::rebound(&params, &before).after, &reference_rebound(&params, &before, STEPS), &before)
        };
        let mut errors: Vec<f64> = (0..count).into_par_iter().map(error).collect();
        errors.sort_by(f64::total_cmp);
        println!(
            "median {}, 99 % {}, worst {}",
            errors[errors.len() / 2],
            errors[errors.len() * 99 / 100],
            errors[errors.len() - 1]
        );
        errors
    }

    #[test]
    fn the_reference_has_converged() {
        let random = &mut Random::new(4, 0);
        for name in ["pool-measured", "snooker-measured", "carom-match"].repeat(10) {
            let params = Preset::open(name).unwrap().params;
            let before = any_impact(random);
            let [coarse, fine] = [STEPS, 2.0 * STEPS].map(|steps| reference_rebound(&params, &before, steps));
            assert!(difference(&coarse, &fine, &before) < 1e-3, "{name}: {before:?}");
        }
    }

    #[test]
    fn every_impact_on_a_measured_table_is_solved_to_one_percent() {
        for name in ["pool-measured", "snooker-measured", "carom-match"] {
            let params = Preset::open(name).unwrap().params;
            let worst = errors(cases(150), |_| params).pop().unwrap();
            assert!(worst < TOLERANCE, "{name}: {worst}");
        }
    }

    #[test]
    fn all_but_one_impact_in_a_thousand_is_solved_to_one_percent_under_any_valid_constants() {
        let errors = errors(cases(1000), any_cushion);
        let over = errors.iter().filter(|&&error| error >= TOLERANCE).count();
        assert!(over <= errors.len() / 1000, "{over}");
    }

    #[test]
    fn neither_the_law_nor_its_solution_adds_energy() {
        for case in 0..cases(20_000) {
            let random = &mut Random::new(6, case);
            let params = any_cushion(random);
            let before = any_impact(random);
            let after = impact::rebound(&params, &before).after;
            assert!(after.energy() <= before.energy() * (1.0 + 1e-14), "case {case}");
            // The reference has no guard, so this tests the equations themselves, to its own accuracy.
            if case % 100 == 0 {
                let gain = reference_rebound(&params, &before, STEPS).energy() - before.energy();
                assert!(gain < 1e-3 * before.velocity.y * before.velocity.y, "case {case}");
            }
        }
    }

    #[test]
    fn a_small_change_in_the_impact_makes_a_small_change_in_the_rebound() {
        const NUDGE: f64 = 1e-4;
        for name in ["pool-measured", "snooker-measured", "carom-match"] {
            let params = Preset::open(name).unwrap().params;
            let after = |step: u32| {
                let along = NUDGE * f64::from(step);
                let incidence = Incidence {
                    speed: 1.0 + along,
                    angle_deg: 20.0 + 30.0 * along,
                    top: 1.0 - along,
                    side: along,
                    swerve: 0.0,
                };
                impact::rebound(&params, &incidence.twist()).after.velocity
            };
            let steepest = (0..20_000).map(|step| after(step).distance(after(step + 1))).fold(0.0, f64::max);
            // The arriving velocity itself changes by up to 1.9 nudges a step.
            assert!(steepest < 3.0 * NUDGE, "{name}: {steepest}");
        }
    }

    #[test]
    fn a_frictionless_undamped_impact_has_hertzs_time_and_depth() {
        let mut params = Params::DEFAULT;
        params.cushion.compliant.damping = 0.0;
        params.cushion.compliant.friction = 0.0;
        let level = NoseContact { radius: 0.03, tilt: DVec2::X, on_cloth: true };
        for speed in [0.2, 1.0, 5.0] {
            let before = Twist { velocity: speed * DVec3::Y, surface: DVec3::ZERO };
            let impact = CompliantImpact::new(&params.cushion, &before, &level);
            let history = impact.history();
            let time = params.cushion.compliant.contact_time * pow(speed, -0.2);
            let deepest = history.iter().map(|moment| moment.depth).fold(0.0, f64::max);
            // The history's last moment is within one of its 200 steps of the end.
            assert!((history.last().unwrap().time / time - 1.0).abs() < 0.006);
            assert!((deepest / (speed * time / 2.943) - 1.0).abs() < 1e-3);
            assert!((impact.rebound().after.velocity.y / speed + 1.0).abs() < 1e-3);
        }
    }
}
