//! The steps of an impact, or of one in each lane.
//!
//! Speeds are divided by the approach speed, and lengths by the depth of an undamped impact. The steps are leapfrog's,
//! and all of one length. The forces fade to nothing at the end, so the last step needs no care, and the result is
//! continuous in its inputs.

use super::ball::{Ball, Touch};
use super::inputs::{CompliantImpact, HERTZ_TIME};
use crate::sim::math::lanes::{Mask, Real, Vector};
use crate::sim::physics::TANGENTIAL_COMPLIANCE;

/// H, in the scaled units.
const HERTZ: f64 = 1.25;
/// A ball that is still on the cushion after this many contact times has been stopped by it, and is let go.
const LONGEST: f64 = 4.0;
/// The tangent of the largest angle through which dragged rubber turns the contact.
const MOST_TURN: f64 = 0.3;
/// The twisting moment of a Hertz patch that slips all over, over friction times load times its radius: 3π/16.
const PATCH_MOMENT: f64 = 0.589;
/// Makes a zero slip give zero friction, and is lost in the rounding of any other number.
const TINY: f64 = 1e-150;

/// The constants of an [`CompliantImpact`] in each lane.
pub struct Equations<R> {
    step: R,
    reach: R,
    tilt: Vector<R>,
    /// The same in every lane.
    on_cloth: bool,
    damping: R,
    friction: R,
    shear_stiffness: Vector<R>,
    shear_time: R,
    coupling: R,
    cloth_friction: R,
}

/// The rubber under the ball.
#[derive(Clone, Copy)]
pub struct Rubber<R> {
    pub depth: R,
    stiffness: R,
    /// Along the rail, and down its face.
    shear: Vector<R>,
    /// How fast it slides back over the ball.
    slide: Vector<R>,
    /// The weight of that slide in the next step: a half while it nearly sticks, as in the trapezoid rule. It fades to
    /// nothing in gross slip, where that rule would ring.
    carry: R,
}

/// What the rubber does to the ball.
#[derive(Clone, Copy)]
pub struct Push<R: Real> {
    pub normal: R,
    pub shear: Vector<R>,
    pub stuck: R::Mask,
}

/// The ball as it leaves, and all that the rubber did to it.
pub struct Departure<R: Real> {
    pub ball: Ball<R>,
    pub normal_impulse: R,
    pub shear_impulse: Vector<R>,
    pub has_stuck: R::Mask,
}

impl<R: Real> Equations<R> {
    /// An undamped impact on soft shear springs is to take so many `steps`.
    #[inline(always)]
    pub fn of<'a>(lanes: R, steps: f64, impact_in: impl Fn(usize) -> &'a CompliantImpact) -> Self {
        Self {
            step: lanes.gather(|lane| impact_in(lane).step(steps)),
            reach: lanes.gather(|lane| impact_in(lane).reach),
            tilt: Vector::gather(lanes, |lane| impact_in(lane).tilt),
            on_cloth: impact_in(0).on_cloth,
            damping: lanes.gather(|lane| impact_in(lane).damping),
            friction: lanes.gather(|lane| impact_in(lane).friction),
            shear_stiffness: Vector::gather(lanes, |lane| impact_in(lane).shear_stiffness),
            shear_time: lanes.gather(|lane| impact_in(lane).shear_time),
            coupling: lanes.gather(|lane| impact_in(lane).coupling),
            cloth_friction: lanes.gather(|lane| impact_in(lane).cloth_friction),
        }
    }

    /// `observe` is given the time and the contact at each step.
    #[inline(always)]
    pub fn integrate(
        &self,
        start: Ball<R>,
        mut observe: impl FnMut(R, &Rubber<R>, &Touch<R>, &Push<R>),
    ) -> Departure<R> {
        let zero = self.step.constant(0.0);
        let nothing = Vector::zero(zero);
        let mut rubber = Rubber { depth: zero, stiffness: zero, shear: nothing, slide: nothing, carry: zero + 0.5 };
        let mut ball = start;
        let mut earlier = start;
        let mut tilt = self.tilt;
        let mut last_tilt = self.tilt;
        let mut height = zero;
        let mut time = zero;
        let mut touches = zero.mask(true);
        let mut has_stuck = zero.mask(false);
        let mut normal_impulse = zero;
        let mut shear_impulse = nothing;
        // The forces act midway through each step, where the velocities are extrapolated from the last two.
        let mut stride = self.step * 0.5;
        loop {
            let on_the_way = ball.touch((last_tilt + tilt).times(0.5));
            let now = ball.extrapolated(&earlier).touch(tilt);
            let depth = rubber.depth + stride * on_the_way.sinking;
            touches = touches & depth.is_above(0.0) & time.is_below(LONGEST * HERTZ_TIME);
            if !touches.any() {
                break;
            }
            time = time + stride;
            height = height + stride * ball.rise;
            let dragged = rubber.shear.y;
            let push = self.press(&mut rubber, depth, &on_the_way, &now, stride);
            observe(time, &rubber, &now, &push);

            earlier = ball;
            self.kick(&mut ball, &rubber, &now, &push, tilt);
            if self.on_cloth {
                self.support(&mut ball, &earlier, height / self.step);
            }
            last_tilt = tilt;
            tilt = self.tilt_under(rubber.shear.y * 2.0 - dragged);
            stride = self.step;

            ball = earlier.replaced_where(touches, &ball);
            normal_impulse = normal_impulse.replaced_where(touches, normal_impulse + self.step * push.normal);
            shear_impulse = shear_impulse.replaced_where(touches, shear_impulse + push.shear * self.step);
            has_stuck = has_stuck | (touches & push.stuck);
        }
        if self.on_cloth {
            // A ball that is still falling lands.
            let falling = ball;
            self.support(&mut ball, &falling, zero);
            ball.rise = zero;
        }
        Departure { ball, normal_impulse, shear_impulse, has_stuck }
    }

    /// g: how fast the ball's surface leaves the rubber's behind.
    #[inline(always)]
    fn drag(&self, touch: &Touch<R>) -> Vector<R> {
        Vector::new(touch.slip.x, touch.slip.y + self.coupling * touch.sinking)
    }

    /// Takes the rubber a stride on, to `depth`, and finds its forces. Rubber that the ball cannot hold slides back.
    #[inline(always)]
    fn press(&self, rubber: &mut Rubber<R>, depth: R, on_the_way: &Touch<R>, now: &Touch<R>, stride: R) -> Push<R> {
        let stiffness = depth.sqrt() * (1.5 * HERTZ);
        // A growing patch takes on rubber that is not yet sheared, so its force is kept. A shrinking one lets go of
        // some, so its shear is kept.
        let kept = (rubber.stiffness / stiffness).min(1.0);
        let span = (kept + 1.0) * (stride * 0.5);
        let drag = self.drag(now) + (self.drag(on_the_way) - self.drag(now)) * (rubber.carry * 2.0);
        let stuck_shear = rubber.shear * kept - (drag + rubber.slide * rubber.carry) * span;
        let strain = stuck_shear - self.drag(now) * self.shear_time;

        let pressure = stiffness * depth * (1.0 / 1.5) * (self.damping * now.sinking + 1.0).max(0.0);
        let to_stick = (self.shear_stiffness * stiffness).stretched(strain);
        let needed = to_stick.length() + (self.friction * self.coupling * to_stick.y + TINY);
        let held = (self.friction * pressure / needed).min(1.0);

        let rest = span - rubber.carry * span;
        let slide = strain * ((-held + 1.0) / (self.shear_time + rest));
        *rubber = Rubber { depth, stiffness, shear: stuck_shear - slide * rest, slide, carry: held * 0.5 };
        let shear = to_stick * held;
        Push { normal: pressure - self.coupling * shear.y, shear, stuck: !held.is_below(1.0) }
    }

    /// Gives the ball one step's impulses from the cushion.
    #[inline(always)]
    fn kick(&self, ball: &mut Ball<R>, rubber: &Rubber<R>, touch: &Touch<R>, push: &Push<R>, tilt: Vector<R>) {
        let Vector { x: cos, y: sin } = tilt;
        let normal = push.normal * self.step;
        let Vector { x: along, y: down } = push.shear * self.step;

        // Twist and slip share the patch's friction.
        let patch = (self.reach * rubber.depth).sqrt();
        let rim_speed = patch * touch.twist.abs();
        let twisting = rim_speed / (rim_speed + touch.slip.length() + TINY);
        let most = self.friction * (2.5 * PATCH_MOMENT) * patch * twisting * normal;
        let checked = touch.twist.min(most).max(-most);

        ball.velocity = ball.velocity + Vector::new(along, down * sin - normal * cos);
        ball.rise = ball.rise - down * cos - normal * sin;
        ball.roll = ball.roll + Vector::new(down * -2.5, along * (sin * 2.5) - checked * cos);
        ball.side = ball.side - along * (cos * 2.5) - checked * sin;
    }

    /// The slate stops a ball that would sink faster than `room`, and the cloth rubs under that load.
    ///
    /// The slip may turn right round within a step. So friction opposes the earlier slip for the share of the step that
    /// this would last, and then whatever slip is left.
    #[inline(always)]
    fn support(&self, ball: &mut Ball<R>, earlier: &Ball<R>, room: R) {
        let load = (-room - ball.rise).max(0.0);
        let most = self.cloth_friction * TANGENTIAL_COMPLIANCE * load;
        let earlier_speed = earlier.cloth_slip().length() + TINY;
        let steady = earlier.cloth_slip() * earlier_speed.recip() * most;
        let share = earlier_speed / (earlier_speed + (ball.cloth_slip() - steady).length());
        let left = ball.cloth_slip() - steady * share;
        let checked = steady * share + left * ((most - share * most) / (left.length() + TINY)).min(1.0);
        ball.velocity = ball.velocity - checked.times(1.0 / TANGENTIAL_COMPLIANCE);
        ball.rise = ball.rise + load;
        ball.roll = ball.roll + checked.perp().times(2.5 / TANGENTIAL_COMPLIANCE);
    }

    /// Rubber that is dragged up or down the ball takes the contact with it.
    #[inline(always)]
    fn tilt_under(&self, dragged: R) -> Vector<R> {
        let turn = (self.reach * dragged).min(MOST_TURN).max(-MOST_TURN);
        (self.tilt + self.tilt.perp() * turn).with_length(turn.constant(1.0))
    }
}
