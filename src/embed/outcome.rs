//! What comes back from an integer shot.

use super::snap::snap;
use crate::engine::simulate;
use crate::error::Result;
use crate::model::{Ball, IntegerShot, MotionState, Scene, from_steps};
use crate::run::{Event, EventKind, Run};

/// Where a ball ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// On the table, in steps of ten micrometres.
    At([i32; 2]),
    /// In this pocket: 0 to 5 anticlockwise from the corner at +x, +y, and then the scene's own gates.
    Pocket(usize),
    /// Over the edge, or knocked down and cleared away.
    OffTable,
}

/// Everything needed to animate a shot and to go on from it.
#[derive(Clone, Debug)]
pub struct Outcome {
    run: Run,
    places: Vec<Place>,
    next: Scene,
}

impl IntegerShot {
    /// Plays the shot in place of the scene's own stroke.
    ///
    /// # Errors
    /// If a number is out of range, the tip would miscue, or the ball is unknown or moving.
    pub fn play(&self, scene: &Scene) -> Result<Outcome> {
        let struck = Scene { strike: Some(self.strike(scene)?), ..scene.clone() };
        struck.validate()?;
        Outcome::of(&struck, simulate(&struck))
    }
}

impl Outcome {
    /// Simulates a scene as it stands. On a still table this only snaps the balls to whole steps, as a new rack needs.
    ///
    /// # Errors
    /// If the balls end so tightly wedged that no layout in whole steps holds them.
    pub fn simulate(scene: &Scene) -> Result<Self> {
        Self::of(scene, simulate(scene))
    }

    pub(crate) fn of(scene: &Scene, run: Run) -> Result<Self> {
        let boundary = scene.boundary();
        let ends: Vec<_> = (0..scene.balls.len()).map(|ball| run.state_at(ball, run.duration)).collect();
        let in_play: Vec<usize> = (0..ends.len()).filter(|&ball| ends[ball].1.in_play()).collect();
        let resting: Vec<_> =
            in_play.iter().map(|&ball| (ends[ball].0.position.truncate(), run.bodies[ball])).collect();
        let mut places = vec![Place::OffTable; ends.len()];
        let mut next = Scene { balls: Vec::new(), strike: None, ..scene.clone() };
        for (&ball, steps) in in_play.iter().zip(snap(&resting, &boundary)?) {
            places[ball] = Place::At(steps);
            next.balls
                .push(Ball { kind: scene.balls[ball].kind, ..Ball::resting(&scene.balls[ball].id, from_steps(steps)) });
        }
        // The boundary has the table's own gates first, and then one for each side of each of the scene's.
        let own = boundary.gates.len() - 2 * scene.fixtures.gates.len();
        for event in run.events.iter().filter(|event| event.kind == EventKind::Pocket) {
            let (ball, gate) = (usize::from(event.ball), event.part.map_or(0, usize::from));
            debug_assert_eq!(ends[ball].1, MotionState::Pocketed);
            places[ball] = Place::Pocket(if gate < own { gate } else { boundary.pockets + (gate - own) / 2 });
        }
        // An adjust line is stored with a stroke, so one of no speed carries it to the next shot.
        let adjust = scene.strike.and_then(|strike| strike.adjust).filter(|_| !next.balls.is_empty());
        next.strike = adjust.map(|adjust| crate::model::Strike { adjust: Some(adjust), ..Default::default() });
        Ok(Self { run, places, next })
    }

    /// The motion segments to animate from, the ending, any alarms, and the digest for machines to compare.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// What touched what, and what left play, in order.
    pub fn contacts(&self) -> impl Iterator<Item = &Event> {
        self.run.events.iter().filter(|event| !event.kind.is_transition())
    }

    /// Where each ball ends, by its index in the scene that was played.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The table for the next shot: the balls still in play, at rest at their places.
    pub fn next_scene(&self) -> &Scene {
        &self.next
    }
}
