//! The share of strokes that a pocket accepts, by their angle and speed.
//!
//! A rolling ball starts at a fixed distance from the middle of the mouth. Its aims are spread evenly over a window as
//! wide as the mouth. The check is plain geometry: a ball whose line clears both jaws must drop.

use glam::DVec2;

use super::check::Check;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::engine::Simulator;
use crate::sim::math::{heading, spaced};
use crate::sim::model::{Ball, Boundary, Preset, Scene, jaw_curves};
use crate::sim::run::EventKind;

/// The distance from the ball's start to the mouth, m.
const START_DISTANCE: f64 = 0.6;
/// A ball that goes this far from the gate has been refused, even if it comes back off a far cushion, m.
const REFUSED_DISTANCE: f64 = 1.5 * START_DISTANCE;
const SPEEDS: [f64; 3] = [0.6, 2.0, 5.0];
const AIMS: usize = 60;
const ANGLE_STEP_DEG: f64 = 5.0;
/// Indices of a corner pocket and a middle one among the table's pockets.
const CORNER: usize = 0;
const MIDDLE: usize = 1;

struct TestPocket {
    scene: Scene,
    boundary: Boundary,
    index: usize,
    /// The jaws' outlines, closely sampled.
    jaws: Vec<DVec2>,
}

/// A ball's start and direction.
#[derive(Clone, Copy)]
struct Aim {
    start: DVec2,
    direction: DVec2,
}

impl TestPocket {
    fn new(preset: Preset, index: usize) -> Self {
        let scene = Scene::new(preset);
        let boundary = scene.boundary();
        let straight = boundary.walls.iter().map(|wall| wall.line).flat_map(|line| {
            spaced(-line.half_length, line.half_length, 40).map(move |along| line.centre + along * line.along)
        });
        let jaws = straight.chain(jaw_curves(&scene.params).into_iter().flatten()).collect();
        Self { scene, boundary, index, jaws }
    }

    /// The aims across the mouth, from a start at `angle_deg` to the pocket's axis.
    fn aims(&self, angle_deg: f64) -> impl Iterator<Item = Aim> {
        let opening = &self.boundary.pockets[self.index];
        let outward = opening.gate.normal();
        let mouth = opening.gate.centre + opening.shelf * outward;
        let back = outward.rotate(heading(angle_deg));
        let start = mouth + START_DISTANCE * back;
        let aim = move |share: f64| Aim {
            start,
            direction: (share * opening.width * back.perp() - START_DISTANCE * back).normalize(),
        };
        spaced(-0.5, 0.5, AIMS).map(aim)
    }

    fn clears_the_jaws(&self, Aim { start, direction }: Aim) -> bool {
        /// Clearance that allows for the gaps between the outline's samples, m.
        const MARGIN: f64 = 3e-4;
        let gate = &self.boundary.pockets[self.index].gate;
        let length = -gate.height(start) / gate.normal().dot(direction);
        let distance =
            |point: &DVec2| point.distance(start + direction * (*point - start).dot(direction).clamp(0.0, length));
        let radius = self.scene.params.ball.radius;
        gate.spans(start + length * direction) && self.jaws.iter().all(|point| distance(point) > radius + MARGIN)
    }

    fn accepts(&self, Aim { start, direction }: Aim, speed: f64, simulator: &mut Simulator) -> bool {
        let mut ball = Ball::resting("ball", start);
        ball.velocity = (speed * direction).extend(0.0);
        ball.spin = (speed / self.scene.params.ball.radius * direction.perp()).extend(0.0);
        let run = simulator.run(&Scene { balls: vec![ball], ..self.scene.clone() });
        let gate = self.boundary.pockets[self.index].gate.centre;
        let mut nearby =
            run.events.iter().take_while(|event| run.place_at(0, event.t).distance(gate) < REFUSED_DISTANCE);
        nearby.any(|event| event.kind == EventKind::Pocket)
    }

    fn check(&self, name: &str, title: &str, widest_deg: f64) -> Check {
        let angles: Vec<f64> = spaced(0.0, widest_deg, (widest_deg / ANGLE_STEP_DEG) as usize + 1).collect();
        let percent = |count: usize| 100.0 * count as f64 / AIMS as f64;
        let simulator = &mut Simulator::new();
        let mut series = Vec::new();
        let mut errors = Vec::new();
        for (speed, ink) in SPEEDS.into_iter().zip(palette::SERIES) {
            let mut points = Vec::new();
            for &angle_deg in &angles {
                let (accepted, refused): (Vec<Aim>, Vec<Aim>) =
                    self.aims(angle_deg).partition(|&aim| self.accepts(aim, speed, simulator));
                let wrongly_refused = refused.into_iter().filter(|&aim| self.clears_the_jaws(aim)).count();
                errors.push([percent(wrongly_refused), 0.5 * percent(1)]);
                points.push([angle_deg, percent(accepted.len())]);
            }
            series.push(Series::new(format!("{speed} m/s"), ink, Style::Line, points));
        }
        let clear = |&angle_deg: &f64| {
            [angle_deg, percent(self.aims(angle_deg).filter(|&aim| self.clears_the_jaws(aim)).count())]
        };
        series.push(Series::new("touch nothing", palette::GREY, Style::Dots, angles.iter().map(clear)));
        let figure = Figure::new(format!("{title}: strokes accepted"), "angle from the pocket's axis, °", "%", series);
        Check::new(name, figure, "the lines that clear the jaws", &errors)
    }
}

pub fn checks() -> Vec<Check> {
    let pockets = [
        ("snooker-corner", "Snooker corner pocket", "snooker-measured", CORNER, 45.0),
        ("snooker-middle", "Snooker middle pocket", "snooker-measured", MIDDLE, 70.0),
        ("pool-corner", "Pool corner pocket", "pool-measured", CORNER, 45.0),
        ("pool-side", "Pool side pocket", "pool-measured", MIDDLE, 70.0),
    ];
    let check = |(name, title, preset, index, widest_deg): (&str, &str, &str, usize, f64)| {
        let preset = Preset::open(preset).expect("it is built in");
        TestPocket::new(preset, index).check(&format!("pocket-{name}"), title, widest_deg)
    };
    pockets.into_iter().map(check).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_templates_accept_less_than_the_estimated_pockets_and_least_at_a_narrow_angle() {
        let accepted_width = |preset: &str, index: usize, angle_deg: f64| {
            let pocket = TestPocket::new(Preset::open(preset).unwrap(), index);
            let accepted = pocket.aims(angle_deg).filter(|&aim| pocket.accepts(aim, 2.0, &mut Simulator::new()));
            accepted.count() as f64 / AIMS as f64 * pocket.boundary.pockets[index].width
        };
        for index in [CORNER, MIDDLE] {
            let square = accepted_width("snooker-measured", index, 0.0);
            assert!(square > 0.084 - 0.0525 && square < 0.8 * accepted_width("snooker", index, 0.0), "{square}");
            assert!(accepted_width("snooker-measured", index, 45.0) < square);
        }
    }
}
