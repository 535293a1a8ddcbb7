//! The share of strokes that a pocket accepts, by their angle and speed.
//!
//! A rolling ball starts at a fixed distance from the middle of the mouth. Its aims are spread evenly over a window as
//! wide as the mouth. The check is plain geometry: a ball whose line clears both jaws must drop.

use glam::DVec2;

use super::check::Check;
use crate::lab::experiments::pockets::{Aim, PocketKind, Reception, TestPocket};
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::engine::Simulator;
use crate::sim::math::spaced;
use crate::sim::model::{Preset, Scene, jaw_curves};

const SPEEDS: [f64; 3] = [0.6, 2.0, 5.0];
const AIMS: usize = 60;
const ANGLE_STEP_DEG: f64 = 5.0;

fn pocket_of(preset: &str, kind: PocketKind) -> TestPocket {
    TestPocket::of(&Scene::new(Preset::open(preset).expect("it is built in")), kind).expect("it has pockets")
}

/// The aims across the mouth, from a start at `angle_deg` to the pocket's axis.
fn aims(pocket: &TestPocket, angle_deg: f64) -> impl Iterator<Item = Aim> {
    spaced(-0.5, 0.5, AIMS).map(move |share| pocket.aim(angle_deg, share * pocket.opening.width))
}

/// The outlines of a table's cushions and jaws, closely sampled.
fn outlines(table: &Scene) -> Vec<DVec2> {
    let straight = table.boundary().walls.into_iter().map(|wall| wall.line).flat_map(|line| {
        spaced(-line.half_length, line.half_length, 40).map(move |along| line.centre + along * line.along)
    });
    straight.chain(jaw_curves(&table.params).into_iter().flatten()).collect()
}

fn clears_the_jaws(pocket: &TestPocket, outlines: &[DVec2], Aim { start, direction }: Aim) -> bool {
    /// Clearance that allows for the gaps between the outline's samples, m.
    const MARGIN: f64 = 3e-4;
    let gate = &pocket.opening.gate;
    let length_to = |depth: f64| -(gate.height(start) + depth) / gate.normal().dot(direction);
    // A fast ball flies on past the gate, so its line must be clear to the jaws' ends.
    let length = length_to(pocket.opening.width);
    let distance =
        |point: &DVec2| point.distance(start + direction * (*point - start).dot(direction).clamp(0.0, length));
    let radius = pocket.table.params.ball.radius;
    gate.spans(start + length_to(0.0) * direction) && outlines.iter().all(|point| distance(point) > radius + MARGIN)
}

fn check((name, title, preset, kind): (&str, &str, &str, PocketKind)) -> Check {
    let pocket = &pocket_of(preset, kind);
    let outlines = outlines(&pocket.table);
    let is_clear = |aim: &Aim| clears_the_jaws(pocket, &outlines, *aim);
    let angles: Vec<f64> = spaced(0.0, kind.widest_deg(), (kind.widest_deg() / ANGLE_STEP_DEG) as usize + 1).collect();
    let percent = |count: usize| 100.0 * count as f64 / AIMS as f64;
    let simulator = &mut Simulator::new();
    let mut series = Vec::new();
    let mut errors = Vec::new();
    for (speed, ink) in SPEEDS.into_iter().zip(palette::SERIES) {
        let mut points = Vec::new();
        for &angle_deg in &angles {
            let (refused, accepted): (Vec<Aim>, Vec<Aim>) =
                aims(pocket, angle_deg).partition(|&aim| pocket.receives(aim, speed, simulator) == Reception::Refused);
            errors.push([percent(refused.into_iter().filter(is_clear).count()), 0.5 * percent(1)]);
            points.push([angle_deg, percent(accepted.len())]);
        }
        series.push(Series::new(format!("{speed} m/s"), ink, Style::Line, points));
    }
    let clear = |&angle_deg: &f64| [angle_deg, percent(aims(pocket, angle_deg).filter(is_clear).count())];
    series.push(Series::new("touch nothing", palette::GREY, Style::Dots, angles.iter().map(clear)));
    let figure = Figure::new(format!("{title}: strokes accepted"), "angle from the pocket's axis, °", "%", series);
    Check::new(&format!("pocket-{name}"), figure, "the lines that clear the jaws", &errors)
}

pub fn checks() -> Vec<Check> {
    let pockets = [
        ("snooker-corner", "Snooker corner pocket", "snooker-measured", PocketKind::Corner),
        ("snooker-middle", "Snooker middle pocket", "snooker-measured", PocketKind::Side),
        ("pool-corner", "Pool corner pocket", "pool-measured", PocketKind::Corner),
        ("pool-side", "Pool side pocket", "pool-measured", PocketKind::Side),
    ];
    pockets.map(check).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_templates_accept_less_than_the_estimated_pockets_and_least_at_a_narrow_angle() {
        let accepted_width = |preset: &str, kind: PocketKind, angle_deg: f64| {
            let pocket = pocket_of(preset, kind);
            let drops = |aim: &Aim| pocket.receives(*aim, 2.0, &mut Simulator::new()) != Reception::Refused;
            aims(&pocket, angle_deg).filter(drops).count() as f64 / AIMS as f64 * pocket.opening.width
        };
        for &kind in PocketKind::ALL {
            let square = accepted_width("snooker-measured", kind, 0.0);
            assert!(square > 0.084 - 0.0525 && square < 0.8 * accepted_width("snooker", kind, 0.0), "{square}");
            assert!(accepted_width("snooker-measured", kind, 45.0) < square);
        }
    }
}
