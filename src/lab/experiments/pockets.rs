//! Which lines and speeds a pocket accepts. A rolling ball is sent at it from a fixed distance.

use glam::DVec2;

use crate::sim::engine::Simulator;
use crate::sim::math::heading;
use crate::sim::model::{Ball, PocketOpening, Scene, named_enum};
use crate::sim::run::EventKind;

/// The distance from the ball's start to the mouth, m.
const START_DISTANCE: f64 = 0.6;
/// A ball that goes this far from the gate has been refused, even if it comes back off a far cushion, m.
const REFUSED_DISTANCE: f64 = 1.5 * START_DISTANCE;

named_enum! {
    PocketKind {
        Corner = "corner",
        Side = "side",
    }
}

impl PocketKind {
    /// The angle from the pocket's axis beyond which a ball would come from the rail, or could hardly drop, degrees.
    pub fn widest_deg(self) -> f64 {
        if self == Self::Corner { 45.0 } else { 70.0 }
    }
}

named_enum! {
    /// What becomes of a ball that is sent at a pocket.
    Reception {
        Clean = "drops clean",
        OffTheJaws = "drops off a jaw or rail",
        Refused = "missed",
    }
}

/// One pocket of a table.
#[derive(Clone, PartialEq)]
pub struct TestPocket {
    /// The table, with no balls on it.
    pub table: Scene,
    pub opening: PocketOpening,
}

/// A ball's start and direction.
#[derive(Clone, Copy)]
pub struct Aim {
    pub start: DVec2,
    pub direction: DVec2,
}

impl TestPocket {
    /// `None` if the scene's table has no pockets.
    pub fn of(scene: &Scene, kind: PocketKind) -> Option<Self> {
        let table = Scene { params: scene.params, preset: scene.preset.clone(), ..Scene::blank() };
        // The pockets are numbered from a corner, and a side pocket comes next.
        let opening = *table.boundary().pockets.get(usize::from(kind == PocketKind::Side))?;
        Some(Self { table, opening })
    }

    /// From `angle_deg` off the pocket's axis, at a point `offset` metres to the right of the middle of its mouth.
    pub fn aim(&self, angle_deg: f64, offset: f64) -> Aim {
        let outward = self.opening.gate.normal();
        let mouth = self.opening.gate.centre + self.opening.shelf * outward;
        let back = outward.rotate(heading(angle_deg));
        Aim {
            start: mouth + START_DISTANCE * back,
            direction: (offset * back.perp() - START_DISTANCE * back).normalize(),
        }
    }

    /// The scene of one ball that rolls along an aim.
    pub fn shot(&self, Aim { start, direction }: Aim, speed: f64) -> Scene {
        let mut ball = Ball::resting("ball", start);
        ball.velocity = (speed * direction).extend(0.0);
        ball.spin = (speed / self.table.params.ball.radius * direction.perp()).extend(0.0);
        Scene { balls: vec![ball], ..self.table.clone() }
    }

    pub fn receives(&self, aim: Aim, speed: f64, simulator: &mut Simulator) -> Reception {
        let run = simulator.run(&self.shot(aim, speed));
        let is_near = |t: f64| run.place_at(0, t).distance(self.opening.gate.centre) < REFUSED_DISTANCE;
        let mut reception = Reception::Clean;
        for event in run.events.iter().take_while(|event| is_near(event.t)) {
            match event.kind {
                EventKind::Pocket => return reception,
                EventKind::Cushion | EventKind::Jaw => reception = Reception::OffTheJaws,
                _ => {}
            }
        }
        Reception::Refused
    }
}
