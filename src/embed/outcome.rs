//! What comes back from an integer shot.

use super::snap::snap;
use crate::error::Result;
use crate::sim::engine::simulate;
use crate::sim::model::{IntegerShot, Scene, from_steps};
use crate::sim::run::{Event, Run};

/// Where a ball ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// On the table, in steps of ten micrometres.
    At([i32; 2]),
    /// In a pocket, numbered as by [`Event::pocket`].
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
    /// The scene with this shot in place of its stroke.
    ///
    /// # Errors
    /// If the shot is out of range, or its ball cannot be struck.
    pub fn aimed_in(&self, scene: &Scene) -> Result<Scene> {
        let scene = Scene { strike: Some(self.strike(scene)?), ..scene.clone() };
        scene.validate()?;
        Ok(scene)
    }

    /// Plays the shot in place of the scene's own stroke, keeping any adjust line that the scene has.
    ///
    /// # Errors
    /// If a number is out of range, the tip would miscue, or the ball is unknown or moving.
    pub fn play(&self, scene: &Scene) -> Result<Outcome> {
        Outcome::simulate(&self.aimed_in(scene)?)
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

    /// The outcome of a run that has already been simulated.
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
            next.balls.push(scene.balls[ball].resting_at(from_steps(steps)));
        }
        for (event, pocket) in run.events.iter().filter_map(|event| Some((event, event.pocket()?))) {
            places[usize::from(event.ball)] = Place::Pocket(pocket);
        }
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

    /// The table for the next shot: the balls still in play, at rest at their places and numbered afresh. It has no
    /// stroke, and so no adjust line.
    pub fn next_scene(&self) -> &Scene {
        &self.next
    }
}
