//! Throw between balls, against the formula of Alciatore's technical proof A-14.

use glam::DVec3;

use super::check::Check;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::{Interval, atan, atan2, exp, heading, spaced};
use crate::sim::model::{BallState, Body, Params};
use crate::sim::physics::ball_ball;

/// A cue ball as it meets an object ball. Roll and side are surface speed over speed.
#[derive(Clone, Copy)]
struct CutShot {
    speed: f64,
    cut_deg: f64,
    roll: f64,
    side: f64,
}

/// What a figure's x axis varies.
struct Abscissa {
    label: &'static str,
    span: Interval,
    set: fn(CutShot, f64) -> CutShot,
}

/// The throw that the engine's law gives, degrees.
fn engine_throw(CutShot { speed, cut_deg, roll, side }: CutShot) -> f64 {
    let mut params = Params::DEFAULT;
    params.ball.restitution = 1.0;
    let body = Body::new(&params, None);
    let line = heading(90.0 + cut_deg).extend(0.0);
    let cue = BallState {
        position: DVec3::ZERO,
        velocity: speed * DVec3::Y,
        spin: DVec3::new(-roll, 0.0, side) * speed / body.radius,
    };
    let balls = [&cue, &BallState::default()];
    let bodies = [&body; 2];
    let object = ball_ball::collide(balls, bodies, line, &params).apply(balls, bodies, line)[1].velocity.truncate();
    atan2(object.perp_dot(line.truncate()), object.dot(line.truncate())).to_degrees()
}

/// Alciatore's closed form for equal, elastic balls, which shares no code with the vector law.
fn formula_throw(CutShot { speed, cut_deg, roll, side }: CutShot) -> f64 {
    let cut = heading(cut_deg);
    let across = speed * (cut.y - side);
    let approach = speed * cut.x;
    let slip = (across * across + roll * roll * approach * approach).sqrt();
    let friction = 0.009951 + 0.108 * exp(-1.088 * slip);
    atan((friction * approach / slip).min(1.0 / 7.0) * across / approach).to_degrees()
}

fn check(name: &str, title: &str, abscissa: Abscissa, curves: Vec<(String, CutShot)>) -> Check {
    /// Both sides are closed forms, so only rounding separates them, degrees.
    const TOLERANCE: f64 = 1e-9;
    let along = |count| spaced(abscissa.span.low, abscissa.span.high, count);
    let mut series = Vec::new();
    let mut errors = Vec::new();
    for ((label, base), ink) in curves.into_iter().zip(palette::SERIES) {
        let shot = |x: f64| (abscissa.set)(base, x);
        errors.extend(along(12).map(|x| [engine_throw(shot(x)) - formula_throw(shot(x)), TOLERANCE]));
        series.push(Series::new(label, ink, Style::Line, along(150).map(|x| [x, engine_throw(shot(x))])));
        series.push(Series::new("", ink, Style::Dots, along(12).map(|x| [x, formula_throw(shot(x))])));
    }
    Check::new(name, Figure::new(title, abscissa.label, "degrees", series), "the formula of TP A-14", &errors)
}

pub fn checks() -> [Check; 2] {
    let mut by_cut = Vec::new();
    let mut by_side = Vec::new();
    for (motion, roll) in [("stun", 0.0), ("roll", 1.0)] {
        for speed in [0.447, 1.341, 3.129] {
            by_cut.push((format!("{motion} {speed}"), CutShot { speed, cut_deg: 0.0, roll, side: 0.0 }));
        }
        for (fullness, cut_deg) in [("full", 0.0), ("half-ball", 30.0)] {
            by_side.push((format!("{motion}, {fullness}"), CutShot { speed: 1.341, cut_deg, roll, side: 0.0 }));
        }
    }
    let cut = Abscissa {
        label: "cut angle, °",
        span: Interval::new(1.0, 89.0),
        set: |shot, cut_deg| CutShot { cut_deg, ..shot },
    };
    let side =
        Abscissa { label: "side", span: Interval::around(0.0, 1.25), set: |shot, side| CutShot { side, ..shot } };
    [
        check("throw-by-cut", "Alciatore: throw by cut angle and m/s", cut, by_cut),
        check("throw-by-side", "Alciatore: throw by side spin", side, by_side),
    ]
}
