//! A shot as a referee sees it: what was hit first, and what was potted.

use super::cue;
use crate::sim::model::Scene;
use crate::sim::run::{Event, EventKind, Run};

/// A scene and its run, with the index of the cue ball.
pub struct JudgedShot<'a> {
    pub scene: &'a Scene,
    pub run: &'a Run,
    pub cue: usize,
}

impl JudgedShot<'_> {
    pub fn id(&self, ball: usize) -> &str {
        &self.scene.balls[ball].id
    }

    pub fn object_balls(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.scene.balls.len()).filter(|ball| *ball != self.cue)
    }

    /// The balls that the cue ball touches, with the times.
    pub fn hits(&self) -> impl Iterator<Item = (usize, f64)> {
        self.run.events.iter().filter_map(|event| Some((event.partner_of(self.cue)?, event.t)))
    }

    /// The ball hit first. Among several at one instant, a legal one counts.
    pub fn first_hit(&self, is_legal: impl Fn(usize) -> bool) -> Option<(usize, f64)> {
        let first = self.hits().next()?;
        self.hits().take_while(|(_, t)| *t == first.1).find(|(ball, _)| is_legal(*ball)).or(Some(first))
    }

    pub fn events(&self, kind: EventKind) -> impl Iterator<Item = &Event> + Clone {
        self.run.events.iter().filter(move |event| event.kind == kind)
    }

    pub fn potted(&self) -> impl Iterator<Item = usize> + Clone {
        self.events(EventKind::Pocket).map(|event| event.ball.into())
    }

    pub fn last_pot_time(&self) -> f64 {
        self.events(EventKind::Pocket).last().map_or(f64::INFINITY, Event::time)
    }

    pub fn off_table(&self) -> impl Iterator<Item = usize> {
        self.events(EventKind::OffTable).map(|event| event.ball.into())
    }

    /// The reason for a foul, if the tip would hit the cue ball a second time.
    pub fn double_hit(&self) -> Option<String> {
        let contact = cue::double_hit(self.scene, self.run)?;
        let met = contact.partner_of(self.cue).map_or("a rail", |ball| self.id(ball));
        Some(format!("a double hit: the cue ball met {met} while the tip was still behind it"))
    }

    pub fn list_ids(&self, balls: impl Iterator<Item = usize>) -> String {
        crate::text::listed(balls.map(|ball| self.id(ball)))
    }
}
