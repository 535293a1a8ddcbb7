//! Targets that are places on the table.

use glam::DVec2;

use super::new_target::{remove_targets, set_target, target_index};
use crate::lab::measure::{Aspect, Measure, MeasureScope, leg};
use crate::sim::model::{MotionState, PocketOpening, Rail, Scene};
use crate::sim::run::Run;

/// Where a ball meets one of its cushions, or where it stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub ball: usize,
    /// Which cushion, from one. `None` for the resting place.
    pub cushion: Option<usize>,
}

impl Spot {
    /// A ball's first cushions, and its resting place if it moved and is still in play.
    pub fn all_of(run: &Run, ball: usize, max_cushions: usize) -> impl Iterator<Item = Self> + use<> {
        let cushions = leg::cushions(run, ball).take(max_cushions).count();
        let (end, motion_state) = run.final_state(ball);
        let has_stopped = motion_state.in_play() && motion_state != MotionState::Airborne && end.is_still();
        let has_moved = end.position.truncate() != run.place_at(ball, 0.0);
        let stop = (has_stopped && has_moved).then_some(None);
        (1..=cushions).map(Some).chain(stop).map(move |cushion| Self { ball, cushion })
    }

    /// The spot that a measure is a coordinate of.
    pub fn measured_by(measure: &Measure, scene: &Scene) -> Option<Self> {
        measure.aspect.axis()?;
        let ball = scene.ball_index(&measure.ball).ok()?;
        match measure.aspect.scope() {
            MeasureScope::Ball => Some(Self { ball, cushion: None }),
            MeasureScope::Cushion => Some(Self { ball, cushion: Some(measure.count) }),
            _ => None,
        }
    }

    /// The measures of the spot's x and y.
    pub fn measures(self, scene: &Scene) -> [Measure; 2] {
        let aspects = match self.cushion {
            Some(_) => [Aspect::CushionX, Aspect::CushionY],
            None => [Aspect::StopX, Aspect::StopY],
        };
        aspects.map(|aspect| Measure::new(aspect, &scene.balls[self.ball].id, self.cushion.unwrap_or(1)))
    }

    /// Where the spot is in a run. `None` if the ball does not meet that many cushions.
    pub fn place_in(self, run: &Run) -> Option<DVec2> {
        let time = match self.cushion {
            Some(count) => leg::cushions(run, self.ball).nth(count - 1)?.t,
            None => run.duration,
        };
        Some(run.place_at(self.ball, time))
    }

    /// The nearest place to a point where the spot could be: on a rail for a cushion, and on the cloth for a stop.
    pub fn possible_place(self, scene: &Scene, point: DVec2) -> DVec2 {
        let radius = scene.body(self.ball).radius;
        let room = scene.params.half_size() - radius;
        let place = point.clamp(-room, room);
        match self.cushion {
            Some(_) => Rail::nearest(point, &scene.params).beside(place, radius, &scene.params),
            None => place,
        }
    }

    /// Makes a place the spot's target. `now` is where the spot is in the present run.
    ///
    /// One coordinate says where on a rail. The other says which rail, and is left out unless that is in doubt.
    pub fn set_target_at(self, scene: &mut Scene, place: DVec2, now: Option<DVec2>) {
        if self.cushion.is_none() {
            remove_targets(scene, self.ball, |measure| measure.aspect == Aspect::Pocket);
        }
        let rail = Rail::nearest(place, &scene.params);
        let is_on_that_rail = now.is_some_and(|now| Rail::nearest(now, &scene.params) == rail);
        for (axis, measure) in self.measures(scene).iter().enumerate() {
            if self.cushion.is_none() || axis == rail.axis() || !is_on_that_rail {
                set_target(scene, measure, place[axis].into());
            } else if let Some(index) = target_index(scene, measure) {
                scene.targets.remove(index);
            }
        }
    }

    /// Makes a pocket the ball's target, in place of this spot and of all that would come after it.
    pub fn set_target_in_pocket(self, scene: &mut Scene, pocket: usize) {
        let is_no_longer_reached = |measure: &Measure| match measure.aspect.scope() {
            MeasureScope::Ball => measure.aspect.axis().is_some(),
            MeasureScope::Cushion => self.cushion.is_some_and(|count| measure.count >= count),
            _ => false,
        };
        remove_targets(scene, self.ball, is_no_longer_reached);
        set_target(scene, &Measure::new(Aspect::Pocket, &scene.balls[self.ball].id, 1), (pocket as f64).into());
    }
}

/// The number of the pocket whose mouth or throat a point is at. There is no cushion there to meet.
pub fn pocket_at(scene: &Scene, point: DVec2) -> Option<usize> {
    let is_at = |pocket: &PocketOpening| {
        let mouth = pocket.gate.centre + pocket.shelf * pocket.gate.normal();
        let ahead = pocket.gate.normal().dot(point - mouth);
        let aside = pocket.gate.along.dot(point - mouth).abs();
        aside < 0.5 * pocket.width && ahead < 0.5 * pocket.width
    };
    scene.boundary().pockets.iter().position(is_at)
}
