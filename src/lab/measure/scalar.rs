//! One number, or one name, that sums up a run.

use std::fmt;
use std::sync::Arc;

use glam::DVec2;

use super::distance::paired_rms_distance;
use super::energy::Loss;
use super::leg::{self, Leg, path_length};
use super::{Aspect, MeasureScope, impact};
use crate::error::{Error, Result};
use crate::sim::math::degrees_of;
use crate::sim::model::{BallState, Exit, Scene, Value};
use crate::sim::rules::{Ruling, judge};
use crate::sim::run::{EventKind, Run};
use crate::track::Track;

/// One thing to read off a run, such as where a ball meets its third cushion. It prints as its name.
///
/// ```
/// use cushionlab::{Measure, Scene, Value, simulate};
///
/// let scene = Scene::open("round-the-table")?;
/// let run = simulate(&scene);
/// let third = Measure::parse("cushion-y:white:3", &scene)?;
/// assert!(matches!(third.of(&scene, &run), Some(Value::Number(y)) if y.abs() < 0.71));
/// assert_eq!(Measure::parse("cushion-y:white:30", &scene)?.of(&scene, &run), None);
/// # Ok::<(), cushionlab::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Measure {
    pub(crate) aspect: Aspect,
    /// The id of the ball that is measured.
    pub(crate) ball: String,
    /// Which of the ball's cushions or contacts.
    pub(crate) count: usize,
    /// The coordinate of the line to be crossed, m, or the time to read at, s.
    pub(crate) level: f64,
    /// The track that a distance is measured from.
    pub(crate) reference: Option<Arc<Track>>,
}

impl Measure {
    /// The value of an outcome that does not happen: a ball that drops in no pocket, or hits no other.
    pub(crate) const NONE: &str = "none";

    /// Reads a name that the `sweep` command takes, such as `stop-x:white`, `cushion-y:white:3` or `verdict`. The ball
    /// defaults to the scene's cue ball, and the count to one.
    ///
    /// # Errors
    /// If there is no such measure, or the scene lacks its ball or its game.
    pub fn parse(name: &str, scene: &Scene) -> Result<Self> {
        Self::parse_with_reference(name, scene, None)
    }

    /// The RMS distance from a measured track, m.
    pub fn distance_from(track: Track) -> Self {
        Self { reference: Some(track.into()), ..Self::new(Aspect::Distance, "", 1) }
    }

    pub(crate) fn new(aspect: Aspect, ball: &str, count: usize) -> Self {
        Self { aspect, ball: ball.into(), count, level: 0.0, reference: None }
    }

    pub(crate) fn parse_with_reference(name: &str, scene: &Scene, reference: Option<Arc<Track>>) -> Result<Self> {
        let (aspect, mut id) = name.split_once(':').unwrap_or((name, ""));
        let aspect: Aspect = aspect.parse()?;
        let mut level = 0.0;
        if aspect.has_level() {
            let parts = id.rsplit_once(':').filter(|(rest, _)| rest.contains(':') || !aspect.has_count());
            let read = parts
                .and_then(|(rest, level)| Some((rest, level.parse().ok().filter(|level: &f64| level.is_finite())?)));
            let remedy = match aspect.scope() {
                MeasureScope::Time => format!("needs a time; write it like {aspect}:white:0.5"),
                _ => format!("needs a line; write it like {aspect}:white:1:0.5"),
            };
            (id, level) = read.ok_or_else(|| Error::invalid(aspect, remedy))?;
        }
        let mut count = 1;
        if aspect.has_count()
            && let Some((ball, number)) = id.rsplit_once(':')
            && let Ok(number) = number.parse()
            && (number > 0 || aspect.counts_contacts())
        {
            id = ball;
            count = number;
        }
        let index = if id.is_empty() { scene.cue_ball() } else { scene.ball_index(id)? };
        let ball = scene.ball_ids().nth(index).unwrap_or_default().to_owned();
        let measure = Self { aspect, ball, count, level, reference };
        measure.check(scene)?;
        Ok(measure)
    }

    /// Refuses a scene that could never give this measure.
    pub(crate) fn check(&self, scene: &Scene) -> Result<()> {
        let lacks = |what: &str| Err(Error::invalid(self.aspect, format!("needs {what}")));
        match self.aspect {
            Aspect::Distance if self.reference.is_none() => lacks("a run or a track to measure from; pin one")
                .map_err(|error| error.with_option(", or give --against")),
            Aspect::Verdict if scene.game.is_none() => {
                lacks("a game; choose one").map_err(|error| error.with_option(", or give --game"))
            }
            aspect if aspect.scope() == MeasureScope::Time && self.level < 0.0 => lacks("a time of zero or more"),
            _ if scene.balls.is_empty() => lacks("a ball; add one"),
            aspect if aspect.has_ball() => scene.ball_index(&self.ball).map(drop),
            _ => Ok(()),
        }
    }

    /// The unit of the measure's values. Empty for an outcome or a count.
    pub fn unit(&self) -> &'static str {
        self.aspect.unit()
    }

    /// The measure's value in a scene's run: a number, or the name of an outcome. `None` where there is no such thing, such
    /// as a third cushion for a ball that met two.
    ///
    /// # Panics
    /// If the run has fewer balls than the scene, and so was made from another.
    pub fn of(&self, scene: &Scene, run: &Run) -> Option<Value> {
        let ball = || scene.ball_ids().position(|id| id == self.ball);
        let stop = || Some(run.final_state(ball()?).0.position);
        let at_cushion = || Some(run.place_at(ball()?, leg::cushions(run, ball()?).nth(self.count.checked_sub(1)?)?.t));
        let contact = || leg::contact(run, ball()?, self.count);
        let before = || Some(run.across(contact()?, ball()?).before);
        let after = || Some(run.state_at(ball()?, contact()?.t).0);
        let at_time = || Some(run.state_at(ball()?, self.level).0);
        let slip = |state: BallState| Some(state.slip(run.bodies[ball()?].radius).length());
        let lost = |cause: Loss| run.final_energy().lost(cause);
        let leg = || Leg::after(run, ball()?, self.count);
        let heading = |velocity: DVec2| (velocity != DVec2::ZERO).then(|| degrees_of(velocity));
        let rest_time =
            || run.spans(ball()?).last().filter(|(last, _)| last.motion.start.is_still()).map(|(last, _)| last.t);
        let number = match self.aspect {
            Aspect::StopX => stop()?.x,
            Aspect::StopY => stop()?.y,
            Aspect::CushionX => at_cushion()?.x,
            Aspect::CushionY => at_cushion()?.y,
            Aspect::HeadingOut => heading(leg()?.velocity_out())?,
            Aspect::SpeedOut => leg()?.velocity_out().length(),
            Aspect::HeadingRolling => heading(leg()?.velocity_once_rolling()?)?,
            Aspect::SpeedRolling => leg()?.velocity_once_rolling()?.length(),
            Aspect::CrossingX => leg()?.crossing(1, self.level)?.x,
            Aspect::CrossingY => leg()?.crossing(0, self.level)?.y,
            Aspect::RestTime => rest_time()?,
            Aspect::PathLength => path_length(run, ball()?),
            Aspect::CushionLoss => loss_in(run, EventKind::is_rail),
            Aspect::ContactLoss => loss_in(run, EventKind::is_contact),
            Aspect::Distance => paired_rms_distance(self.reference.as_ref()?, scene, run),
            Aspect::Verdict => return Some(judge(scene, run)?.ruling.name().into()),
            Aspect::Pocket => return Some(leg::pocket(run, ball()?).map_or(Self::NONE.into(), |n| (n as f64).into())),
            Aspect::FirstHit => {
                return Some(leg::first_hit(run, ball()?).map_or(Self::NONE, |hit| &scene.balls[hit].id).into());
            }
            Aspect::BallsPotted => balls_potted(scene, run) as f64,
            Aspect::ContactTime => contact()?.t,
            Aspect::HeadingIn => heading(before()?.velocity.truncate())?,
            Aspect::SpeedIn => before()?.velocity.truncate().length(),
            Aspect::SlipIn => slip(before()?)?,
            Aspect::SlipOut => slip(after()?)?,
            Aspect::SpinIn => before()?.spin.z,
            Aspect::SpinOut => after()?.spin.z,
            Aspect::AngleIn => impact::bounce(run, contact()?)?.angle_in,
            Aspect::AngleOut => impact::bounce(run, contact()?)?.angle_out,
            Aspect::ReboundRatio => impact::bounce(run, contact()?)?.ratio,
            Aspect::Throw => impact::throw(run, contact()?)?.degrees,
            Aspect::SurfaceSlip => impact::throw(run, contact()?)?.slip,
            Aspect::NormalImpulse => contact()?.normal_impulse,
            Aspect::TangentialImpulse => contact()?.tangential_impulse,
            Aspect::EnergyLost => contact()?.loss,
            Aspect::HeadingAt => heading(at_time()?.velocity.truncate())?,
            Aspect::SpeedAt => at_time()?.velocity.truncate().length(),
            Aspect::SlipAt => slip(at_time()?)?,
            Aspect::SpinAt => at_time()?.spin.z,
            Aspect::SlidingLoss => lost(Loss::Sliding),
            Aspect::RollingLoss => lost(Loss::Rolling),
            Aspect::SpinLoss => lost(Loss::Spin),
            Aspect::BallLoss => lost(Loss::Balls),
            Aspect::SlateLoss => lost(Loss::Slate),
            Aspect::HeldLoss => lost(Loss::Held),
            Aspect::LeftPlayLoss => lost(Loss::LeftPlay),
        };
        number.is_finite().then(|| number.into())
    }

    /// How far one value of the measure is above another. Headings are compared round the circle.
    pub(crate) fn difference(&self, value: f64, other: f64) -> f64 {
        if self.aspect.is_a_heading() { libm::remainder(value - other, 360.0) } else { value - other }
    }

    /// The values that an outcome may have in a scene, as text. Empty for a quantity.
    pub(crate) fn classes(&self, scene: &Scene) -> Vec<String> {
        let none = [Self::NONE.to_owned()].into_iter();
        match self.aspect {
            Aspect::Verdict => Ruling::NAMES.iter().map(ToString::to_string).collect(),
            Aspect::Pocket => {
                let gates = scene.boundary().gates;
                let pockets = gates.iter().filter(|gate| gate.exit == Exit::Pocket);
                none.chain(pockets.map(|gate| gate.number.to_string())).collect()
            }
            Aspect::FirstHit => none.chain(scene.ball_ids().filter(|id| *id != self.ball).map(String::from)).collect(),
            _ => Vec::new(),
        }
    }

    /// One of [`Self::classes`] as the measure gives it. A pocket is a number.
    pub(crate) fn class_value(&self, class: &str) -> Value {
        class.parse::<f64>().ok().filter(|_| self.aspect == Aspect::Pocket).map_or(class.into(), Value::from)
    }
}

/// How many balls drop, the struck ball aside.
pub fn balls_potted(scene: &Scene, run: &Run) -> usize {
    run.events.iter().filter(|event| event.kind == EventKind::Pocket && !event.involves(scene.cue_ball())).count()
}

fn loss_in(run: &Run, counts: fn(EventKind) -> bool) -> f64 {
    run.events.iter().filter(|event| counts(event.kind)).fold(0.0, |sum, event| sum + event.loss.max(0.0))
}

impl fmt::Display for Measure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.aspect)?;
        if self.aspect.has_ball() {
            write!(formatter, ":{}", self.ball)?;
        }
        if self.aspect.has_count() {
            write!(formatter, ":{}", self.count)?;
        }
        if self.aspect.has_level() {
            write!(formatter, ":{}", self.level)?;
        }
        Ok(())
    }
}
