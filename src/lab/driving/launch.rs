//! Turns scenes into shots that an engine can be given.

use glam::DVec2;

use crate::error::{Error, Result};
use crate::formats::protocol::Launch;
use crate::progress::Progress;
use crate::sim::engine::try_simulate;
use crate::sim::model::{Ball, Edge, Fixtures, Preset, Scene};

/// A scene from just after its stroke, for long enough that a slower table than ours comes to rest too.
pub fn of_scene(scene: &Scene, progress: &Progress) -> Result<Launch> {
    /// The time that is asked for, as a multiple of our own run's.
    const TIME_FACTOR: f64 = 2.0;
    const MIN_SECONDS: f64 = 4.0;
    const MAX_SECONDS: f64 = 40.0;
    check_table(scene)?;
    if scene.balls.is_empty() {
        return Err(Error::format("the shot has no balls for the engine to play; add one"));
    }
    let run = try_simulate(scene, progress)?;
    let states = (0..scene.balls.len()).map(|ball| run.state_at(ball, 0.0).0).collect();
    let seconds = (TIME_FACTOR * run.duration).ceil().clamp(MIN_SECONDS, MAX_SECONDS);
    Ok(Launch { scene: scene.clone(), states, seconds })
}

fn check_table(scene: &Scene) -> Result<()> {
    if scene.params.table.edge == Edge::Open || !scene.kinds.is_empty() || scene.fixtures != Fixtures::default() {
        return Err(Error::format("an engine is given only equal balls within four rails; choose a billiard table"));
    }
    Ok(())
}

/// A table with nothing on it and no pockets, so that no shot depends on an engine's idea of those.
pub fn closed(table: &Scene) -> Result<Scene> {
    check_table(table)?;
    let mut closed = Scene { params: table.params, ..Scene::new(Preset::clone(&table.preset)) };
    closed.set("table.edge", "cushions")?;
    Ok(closed)
}

/// How a cue ball sets off. Its spins are speeds of its surface, as shares of its own speed.
#[derive(Clone, Copy)]
pub struct Start {
    pub place: DVec2,
    pub velocity: DVec2,
    /// 1 for a rolling ball, 0 for stun, and negative for draw.
    pub roll: f64,
    pub side: f64,
}

impl Start {
    pub fn rolling(place: DVec2, velocity: DVec2) -> Self {
        Self { place, velocity, roll: 1.0, side: 0.0 }
    }

    /// The shot, among balls that rest at some places.
    pub fn among(self, others: &[DVec2], table: &Scene, name: String, seconds: f64) -> Launch {
        let radius = table.params.ball.radius;
        let spin = (self.roll * self.velocity.perp()).extend(self.side * self.velocity.length()) / radius;
        let cue = Ball { velocity: self.velocity.extend(0.0), spin, ..Ball::resting("cue", self.place) };
        let others = others.iter().enumerate().map(|(index, &place)| Ball::resting((index + 1).to_string(), place));
        let balls: Vec<Ball> = [cue].into_iter().chain(others).collect();
        let states = balls.iter().map(|ball| ball.state(radius)).collect();
        Launch { scene: Scene { name, balls, ..table.clone() }, states, seconds }
    }
}
