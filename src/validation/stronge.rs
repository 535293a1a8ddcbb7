//! Stronge's closed form, against direct integration of the spring and the slider.

use super::check::Check;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::{heading, spaced};
use crate::sim::physics::cushion::stronge::{COMPRESSION_END, StrongeInstant, StrongeSolution};

const AGAINST: &str = "direct integration";
/// The error allowed in the scaled force and velocity, which is well above that of the stepping itself.
const TOLERANCE: f64 = 1e-6;
const RESTITUTION: f64 = 0.85;
const OMEGA_RATIO: f64 = 1.8;

/// The tangential contact at one moment, without dimensions.
struct Stepped {
    t: f64,
    force: f64,
    velocity: f64,
}

/// Steps the spring and slider through time, which shares no code with the closed form.
fn stepped(initial_slip: f64) -> Vec<Stepped> {
    const STEPS: usize = 20_000;
    let step = (1.0 + RESTITUTION) * COMPRESSION_END / STEPS as f64;
    let mut force: f64 = 0.0;
    let mut velocity = initial_slip;
    let advance = |index: usize| {
        let t = (index as f64 + 0.5) * step;
        let phase = if t < COMPRESSION_END { t - COMPRESSION_END } else { (t - COMPRESSION_END) / RESTITUTION };
        let bound = heading(phase.to_degrees()).x;
        // Leapfrog: the force is half a step ahead of the velocity.
        let stretch = if index == 0 { step / 2.0 } else { step };
        force = (force + velocity * OMEGA_RATIO * OMEGA_RATIO / 3.5 * stretch).clamp(-bound, bound);
        velocity -= 3.5 * force * step;
        Stepped { t, force, velocity }
    };
    (0..STEPS).map(advance).collect()
}

fn solution(initial_slip: f64) -> StrongeSolution {
    StrongeSolution::new(RESTITUTION, OMEGA_RATIO, initial_slip)
}

fn regime_name(solution: &StrongeSolution) -> String {
    solution.regime.name().replace('_', "-")
}

fn history(initial_slip: f64) -> Check {
    let solution = solution(initial_slip);
    let line = |name: &str, ink, style, of: fn(StrongeInstant) -> f64| {
        let points = spaced(0.0, solution.duration(), 200).map(|t| [t / COMPRESSION_END, of(solution.at(t))]);
        Series::new(name, ink, style, points)
    };
    let samples: Vec<_> = stepped(initial_slip).into_iter().skip(500).step_by(1000).collect();
    let series = vec![
        line("bound", palette::GREY, Style::Thin, |now| now.normal_force),
        line("bound", palette::GREY, Style::Thin, |now| -now.normal_force),
        line("friction", palette::BLUE, Style::Line, |now| now.tangential_force),
        line("surface", palette::TEAL, Style::Line, |now| now.tangential_velocity),
        line("sliding", palette::ORANGE, Style::Line, |now| now.sliding_speed),
        Series::new(
            "",
            palette::BLUE,
            Style::Dots,
            samples.iter().map(|sample| [sample.t / COMPRESSION_END, sample.force]),
        ),
    ];
    let errors: Vec<_> =
        samples.iter().map(|sample| [solution.at(sample.t).tangential_force - sample.force, TOLERANCE]).collect();
    let regime = regime_name(&solution);
    let figure = Figure::new(format!("Stronge: {regime}"), "time over the time of compression", "scaled", series);
    Check::new(&format!("stronge-{regime}"), figure, AGAINST, &errors)
}

fn final_against_initial_slip() -> Check {
    let curve: Vec<_> = spaced(0.0, 8.0, 400).map(|initial_slip| (initial_slip, solution(initial_slip))).collect();
    let mut series = Vec::new();
    for (stretch, ink) in curve.chunk_by(|(_, a), (_, b)| a.regime == b.regime).zip(palette::SERIES) {
        let (_, first) = &stretch[0];
        let points = stretch.iter().map(|(initial_slip, solution)| [*initial_slip, solution.last]);
        series.push(Series::new(regime_name(first), ink, Style::Line, points));
    }
    let ends: Vec<_> = spaced(0.25, 7.75, 16)
        .filter_map(|initial_slip| Some([initial_slip, stepped(initial_slip).last()?.velocity]))
        .collect();
    let errors: Vec<_> =
        ends.iter().map(|&[initial_slip, last]| [solution(initial_slip).last - last, TOLERANCE]).collect();
    series.push(Series::new("", palette::PLAIN, Style::Dots, ends));
    let x_label = "initial slip over friction times approach speed";
    let figure = Figure::new("Stronge: final against initial slip", x_label, "scaled", series);
    Check::new("stronge-regimes", figure, AGAINST, &errors)
}

pub fn checks() -> [Check; 4] {
    [history(0.5), history(2.0), history(6.0), final_against_initial_slip()]
}
