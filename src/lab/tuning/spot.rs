//! Targets that are places on the table, and new targets made from what a shot does now.

use glam::DVec2;

use crate::lab::measure::{Aspect, Measure, MeasureScope, leg};
use crate::sim::model::{MotionState, PocketOpening, Rail, Scene, Target, Value};
use crate::sim::rules::{Ruling, judge};
use crate::sim::run::Run;

/// The decimals that are kept of a new target's value and of its tolerance, so that a saved scene stays readable.
pub const VALUE_DECIMALS: u8 = 4;
const TOLERANCE_DECIMALS: u8 = 3;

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

fn remove_targets(scene: &mut Scene, ball: usize, is_removed: impl Fn(&Measure) -> bool) {
    let is_kept = |target: &Target| {
        !Measure::parse(&target.measure, scene).is_ok_and(|measure| {
            measure.aspect.has_ball() && measure.ball == scene.balls[ball].id && is_removed(&measure)
        })
    };
    scene.targets = scene.targets.iter().filter(|target| is_kept(target)).cloned().collect();
}

/// The index among a scene's targets of the one on a measure.
pub fn target_index(scene: &Scene, measure: &Measure) -> Option<usize> {
    let is_on_it = |target: &Target| {
        Measure::parse(&target.measure, scene).is_ok_and(|own| own.to_string() == measure.to_string())
    };
    scene.targets.iter().position(is_on_it)
}

/// Gives a measure a target, or moves the one that it has.
pub fn set_target(scene: &mut Scene, measure: &Measure, value: Value) {
    let is_exact = measure.aspect.is_an_outcome() || measure.aspect == Aspect::BallsPotted;
    let number = value.to_number().ok().filter(|_| !is_exact);
    let tolerance = number.map(|number| default_tolerance(measure, number, scene));
    let value = number.map_or(value, |number| rounded(number, VALUE_DECIMALS).into());
    match target_index(scene, measure) {
        Some(index) => scene.targets[index].value = value,
        None => scene.targets.push(Target { measure: measure.to_string(), value, tolerance }),
    }
}

pub fn rounded(number: f64, decimals: u8) -> f64 {
    let scale = crate::sim::math::pow(10.0, decimals.into());
    (number * scale).round() / scale
}

/// A new target's tolerance: about what a player would notice.
fn default_tolerance(measure: &Measure, value: f64, scene: &Scene) -> f64 {
    const STOP_DIAMONDS: f64 = 0.1;
    const RAIL_DIAMONDS: f64 = 0.05;
    const ANGLE_DEG: f64 = 0.5;
    const SHARE_OF_VALUE: f64 = 0.02;
    /// In the measure's unit. A smaller tolerance could be rounded to zero.
    const MIN_TOLERANCE: f64 = 0.001;
    let diamond = scene.params.diamond_spacing().x;
    let tolerance = match (measure.aspect.axis(), measure.aspect.scope()) {
        (Some(_), MeasureScope::Ball) => STOP_DIAMONDS * diamond,
        (Some(_), _) => RAIL_DIAMONDS * diamond,
        _ if measure.unit() == "°" => ANGLE_DEG,
        _ => (SHARE_OF_VALUE * value.abs()).max(MIN_TOLERANCE),
    };
    rounded(tolerance, TOLERANCE_DECIMALS)
}

/// Gives a shot targets that keep it as it is: the ball that the cue ball hits first, and the pocket of each that drops.
///
/// A shot that scores also gets its verdict. Any other gets the places of the cue ball's first cushions, and the places
/// where that ball and the first that it hits come to rest.
pub fn hold_with_targets(scene: &mut Scene, run: &Run) {
    const CUSHIONS: usize = 3;
    const STOP_TOLERANCE_DIAMONDS: f64 = 0.5;
    if scene.balls.is_empty() {
        return;
    }
    let cue = scene.cue_ball();
    let first_hit = leg::first_hit(run, cue);
    let potted = (0..scene.balls.len()).filter(|&ball| leg::pocket(run, ball).is_some());
    let outcomes =
        first_hit.map(|_| (Aspect::FirstHit, cue)).into_iter().chain(potted.map(|ball| (Aspect::Pocket, ball)));
    for (aspect, ball) in outcomes {
        let measure = Measure::new(aspect, &scene.balls[ball].id, 1);
        if let Some(value) = measure.of(scene, run) {
            set_target(scene, &measure, value);
        }
    }
    if judge(scene, run).is_some_and(|verdict| verdict.scores()) {
        return set_target(scene, &Measure::new(Aspect::Verdict, "", 1), Ruling::Scored.name().into());
    }
    let spots =
        Spot::all_of(run, cue, CUSHIONS).chain(first_hit.into_iter().flat_map(|ball| Spot::all_of(run, ball, 0)));
    let stop_tolerance = rounded(STOP_TOLERANCE_DIAMONDS * scene.params.diamond_spacing().x, TOLERANCE_DECIMALS);
    for spot in spots {
        let Some(place) = spot.place_in(run) else { continue };
        let earlier = scene.targets.len();
        spot.set_target_at(scene, place, Some(place));
        if spot.cushion.is_none() {
            scene.targets[earlier..].iter_mut().for_each(|target| target.tolerance = Some(stop_tolerance));
        }
    }
}
