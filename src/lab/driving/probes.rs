//! The shots that bring out each fault and trait of an engine.

use glam::DVec2;

use super::launch::Start;
use crate::error::Result;
use crate::formats::protocol::Launch;
use crate::sim::math::heading;
use crate::sim::model::{Rack, RackShape, Rail, Scene};

/// Faster than this is a hard shot, whose faults are seldom met in play, m/s.
const HARD_SPEED: f64 = 5.0;
/// The frame of most engines, s.
const FRAME: f64 = 1.0 / 60.0;

pub fn is_hard(probe: &Launch) -> bool {
    probe.states[0].velocity.length() > HARD_SPEED
}

/// The gentlest come first. Each is named for what it does. `table` has no pockets.
pub fn on(table: &Scene) -> Result<Vec<Launch>> {
    let probes = Probes { table };
    let mut all = probes.slow_bounces();
    all.extend(probes.free_runs());
    all.extend(probes.banks());
    all.extend(probes.full_hits());
    all.extend(probes.cuts());
    all.extend(probes.hard_shots()?);
    Ok(all)
}

struct Probes<'a> {
    table: &'a Scene,
}

impl Probes<'_> {
    fn room(&self) -> DVec2 {
        self.table.params.room()
    }

    /// A rolling ball that is some time away from a rail, and meets it at an angle from square, between two pockets.
    fn towards(&self, rail: Rail, speed: f64, degrees: f64, seconds_away: f64) -> Start {
        let velocity = heading(degrees).rotate(rail.outward()) * speed;
        let meeting = (rail.outward() + 0.3 * rail.outward().perp()) * self.room();
        Start::rolling((meeting - velocity * seconds_away).clamp(-self.room(), self.room()), velocity)
    }

    /// A ball that is `seconds_away` from one at the centre, and is aimed `offset` diameters to its side.
    fn hit(&self, name: String, speed: f64, offset: f64, seconds_away: f64, roll: f64) -> Launch {
        let diameter = 2.0 * self.table.params.ball.radius;
        let touching = diameter * DVec2::new(-(1.0 - offset * offset).sqrt(), offset);
        let start = Start::rolling(touching - DVec2::X * speed * seconds_away, DVec2::X * speed);
        Start { roll, ..start }.among(&[DVec2::ZERO], self.table, name, 1.0)
    }

    /// Their speeds lie either side of the usual thresholds of restitution.
    fn slow_bounces(&self) -> Vec<Launch> {
        let bounce = |speed: f64| {
            let name = format!("a roll to a rail at {speed} m/s");
            self.towards(Rail::Left, speed, 20.0, 0.15).among(&[], self.table, name, 0.8)
        };
        [0.2, 0.35, 0.55, 0.85, 1.3].map(bounce).into()
    }

    fn free_runs(&self) -> [Launch; 2] {
        let start = Start::rolling(-0.9 * self.room() * DVec2::X, 0.6 * DVec2::X);
        let slide = Start { velocity: 2.0 * DVec2::X, roll: 0.0, ..start };
        [start.among(&[], self.table, "a long roll".into(), 3.0), slide.among(&[], self.table, "a slide".into(), 0.9)]
    }

    fn banks(&self) -> Vec<Launch> {
        let plain = |&rail: &Rail| {
            self.towards(rail, 2.0, 35.0, 0.15).among(&[], self.table, format!("a bank off the {rail}"), 0.45)
        };
        let with_side = |(side, name): (f64, &str)| {
            let start = Start { side, ..self.towards(Rail::Left, 2.0, 35.0, 0.15) };
            start.among(&[], self.table, format!("a bank with {name} side"), 0.45)
        };
        let square = self.towards(Rail::Foot, 3.0, 0.0, 0.15).among(&[], self.table, "a square bounce".into(), 0.45);
        Rail::ALL.iter().map(plain).chain([(0.8, "right"), (-0.8, "left")].map(with_side)).chain([square]).collect()
    }

    fn full_hits(&self) -> [Launch; 4] {
        [("a slow hit", 0.3, 1.0), ("stun", 1.6, 0.0), ("draw", 1.6, -1.0), ("follow", 1.6, 1.0)]
            .map(|(name, speed, roll)| self.hit(name.into(), speed, 0.0, 0.11, roll))
    }

    /// One half-ball hit, repeated at several moments of a frame, and a thick cut.
    fn cuts(&self) -> Vec<Launch> {
        const MOMENTS: usize = 5;
        let half_ball = |moment: usize| {
            let name = format!("a half-ball hit, {} of {MOMENTS}", moment + 1);
            self.hit(name, 1.8, 0.5, 0.1 + FRAME * moment as f64 / MOMENTS as f64, 1.0)
        };
        (0..MOMENTS).map(half_ball).chain([self.hit("a thick cut".into(), 1.5, 0.3, 0.11, 0.0)]).collect()
    }

    fn hard_shots(&self) -> Result<Vec<Launch>> {
        /// A strong player's break, m/s.
        const SPEED: f64 = 8.0;
        let seconds_away = |frames: f64| (frames * FRAME).min(0.8 * self.room().x / SPEED);
        let at_a_rail = self.towards(Rail::Foot, SPEED, 10.0, seconds_away(5.3));
        let rack = Rack { shape: RackShape::Fifteen, gap: 2e-4, seed: 1 }.balls(&self.table.params)?;
        let places: Vec<DVec2> = rack.iter().map(|ball| ball.place).collect();
        let cue = DVec2::new(-0.5 * self.room().x, 0.1 * self.room().y);
        let opening = Start { roll: 0.0, ..Start::rolling(cue, (places[0] - cue).normalize() * SPEED) };
        Ok(vec![
            at_a_rail.among(&[], self.table, "a hard shot at a rail".into(), 0.6),
            self.hit("a hard hit".into(), SPEED, 0.1, seconds_away(4.3), 0.0),
            opening.among(&places, self.table, "a break".into(), 2.0),
        ])
    }
}
