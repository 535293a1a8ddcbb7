//! The steps of an impact, or of one in each lane.
//!
//! Speeds are divided by the approach speed, and lengths by the depth of an undamped impact. The steps are leapfrog's,
//! and all of one length: forces are found at whole steps, and velocities are kept at half steps. The forces fade to
//! nothing at the end, so the last step needs no care, and the result is continuous in its inputs.
//!
//! The dampers and the friction need a velocity at the whole step, which is not yet known. It is read off a parabola
//! through the last three, and the same parabola corrects the shear for what it gains within a step.

use super::ball::{ContactVelocity, LaneTwist};
use super::inputs::{CompliantImpact, HERTZ_TIME};
use crate::sim::math::lanes::{Mask, Real, Vector};
use crate::sim::physics::TANGENTIAL_COMPLIANCE;

/// The Hertz spring's constant H, in the scaled units.
const HERTZ: f64 = 1.25;
/// A ball that is still on the cushion after this many contact times has been stopped by it, and is let go.
const MAX_CONTACT_TIMES: f64 = 4.0;
/// The tangent of the largest angle through which dragged rubber turns the contact.
const MAX_TURN: f64 = 0.3;
/// The twisting moment of a Hertz patch that slips all over, over friction times load times its radius: 3π/16.
const PATCH_MOMENT: f64 = 0.589;
/// The weight of a parabola's second difference, half a step beyond its last point.
const HALF_STEP_BEND: f64 = 3.0 / 8.0;
/// The weight of that difference in the velocity that shears the rubber. A twelfth cancels leapfrog's error in a
/// spring's frequency, as in Numerov's method. Twice that is the more exact on a spring that stiffens as it is pressed.
const MIDWAY_BEND: f64 = 1.0 / 6.0;
/// Makes a zero slip give zero friction, and is lost in the rounding of any other number.
const TINY: f64 = 1e-150;

/// The constants of a [`CompliantImpact`] in each lane.
pub struct CompliantEquations<R> {
    step: R,
    length_unit: R,
    /// The contact patch's radius, in ball radii, over the rubber's stiffness. Both go as the root of the depth.
    patch_per_stiffness: R,
    tilt: Vector<R>,
    /// Whether the balls are on the cloth. Either all the lanes' balls are, or none.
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
    /// The rubber's shear along the rail, and down its face.
    shear: Vector<R>,
    /// How fast the rubber slides back over the ball.
    slide: Vector<R>,
    /// The weight of that slide in the next step: a half while it nearly sticks, as in the trapezoid rule. It fades to
    /// nothing in gross slip, where that rule would ring.
    slide_weight: R,
}

/// What the rubber does to the ball.
#[derive(Clone, Copy)]
pub struct ContactForce<R: Real> {
    pub normal: R,
    pub shear: Vector<R>,
    pub stuck: R::Mask,
}

/// The ball as it leaves, and all that the rubber did to it.
pub struct Departure<R: Real> {
    pub ball: LaneTwist<R>,
    pub normal_impulse: R,
    pub shear_impulse: Vector<R>,
    pub has_stuck: R::Mask,
}

impl<R: Real> CompliantEquations<R> {
    /// An undamped impact on soft shear springs is to take so many `steps`.
    #[inline(always)]
    pub fn of<'a>(lanes: R, steps: f64, impact_in: impl Fn(usize) -> &'a CompliantImpact) -> Self {
        let length_unit = lanes.gather(|lane| impact_in(lane).length_unit);
        Self {
            step: lanes.gather(|lane| impact_in(lane).step(steps)),
            length_unit,
            patch_per_stiffness: length_unit.sqrt() * (1.0 / (1.5 * HERTZ)),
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
        start: LaneTwist<R>,
        mut observe: impl FnMut(R, &Rubber<R>, &ContactVelocity<R>, &ContactForce<R>),
    ) -> Departure<R> {
        let zero = self.step.splat(0.0);
        let zero_vector = Vector::zero(zero);
        let per_step = self.step.recip();
        let mut rubber =
            Rubber { depth: zero, stiffness: zero, shear: zero_vector, slide: zero_vector, slide_weight: zero + 0.5 };
        let mut ball = start;
        // The last step's change in the ball's motion, and how that differs from the change before it.
        let mut change = start.plus(-1.0, &start);
        let mut bend = change;
        // How far the rubber had been dragged down at the last three steps, the latest first.
        let mut dragged = [zero; 3];
        let mut tilt = self.tilt;
        let mut last_tilt = self.tilt;
        let mut height = zero;
        let mut time = zero;
        let mut touches = zero.splat_mask(true);
        let mut has_stuck = zero.splat_mask(false);
        let mut normal_impulse = zero;
        let mut shear_impulse = zero_vector;
        loop {
            let midway_tilt = (last_tilt + tilt).scaled(0.5);
            let depth = rubber.depth + self.step * ball.contact_velocity(midway_tilt).sinking;
            touches = touches & depth.is_above(0.0) & time.is_below(MAX_CONTACT_TIMES * HERTZ_TIME);
            if !touches.any() {
                break;
            }
            time = time + self.step;
            height = height + self.step * ball.rise;
            let midway = ball.plus(MIDWAY_BEND, &bend).contact_velocity(midway_tilt);
            let now = ball.plus(0.5, &change).plus(HALF_STEP_BEND, &bend).contact_velocity(tilt);
            let force = self.press(&mut rubber, depth, &midway, &now);
            observe(time, &rubber, &now, &force);

            let earlier = ball;
            self.apply_impulses(&mut ball, &rubber, &now, &force, tilt);
            if self.on_cloth {
                self.support(&mut ball, &earlier, height * per_step);
            }
            let last_change = change;
            change = ball.plus(-1.0, &earlier);
            bend = change.plus(-1.0, &last_change);
            dragged = [rubber.shear.y, dragged[0], dragged[1]];
            last_tilt = tilt;
            tilt = self.tilt_under((dragged[0] - dragged[1]) * 3.0 + dragged[2]);

            ball = earlier.replaced_where(touches, &ball);
            normal_impulse = normal_impulse.replaced_where(touches, normal_impulse + self.step * force.normal);
            shear_impulse = shear_impulse.replaced_where(touches, shear_impulse + force.shear * self.step);
            has_stuck = has_stuck | (touches & force.stuck);
        }
        if self.on_cloth {
            // A ball that is still falling lands.
            let falling = ball;
            self.support(&mut ball, &falling, zero);
            ball.rise = zero;
        }
        Departure { ball, normal_impulse, shear_impulse, has_stuck }
    }

    /// The drag g: how fast the ball's surface leaves the rubber's behind.
    #[inline(always)]
    fn drag(&self, contact: &ContactVelocity<R>) -> Vector<R> {
        Vector::new(contact.slip.x, contact.slip.y + self.coupling * contact.sinking)
    }

    /// Takes the rubber a step on, to `depth`, and finds its forces. Rubber that the ball cannot hold slides back.
    #[inline(always)]
    fn press(
        &self,
        rubber: &mut Rubber<R>,
        depth: R,
        midway: &ContactVelocity<R>,
        now: &ContactVelocity<R>,
    ) -> ContactForce<R> {
        let root = depth.sqrt();
        let stiffness = root * (1.5 * HERTZ);
        // A growing patch takes on rubber that is not yet sheared, so its force is kept. A shrinking one lets go of
        // some, so its shear is kept.
        let kept = (rubber.stiffness / (depth * (1.5 * HERTZ)) * root).min(1.0);
        // The step, times its mean stiffness as a share of the new one. The square allows for the root's curve.
        let span = ((kept + 1.0) * 0.5 + (-kept + 1.0).squared() * (1.0 / 6.0)) * self.step;
        let drag = self.drag(now) + (self.drag(midway) - self.drag(now)) * (rubber.slide_weight * 2.0);
        let stuck_shear = rubber.shear * kept - (drag + rubber.slide * rubber.slide_weight) * span;
        let strain = stuck_shear - self.drag(now) * self.shear_time;

        let pressure = stiffness * depth * (1.0 / 1.5) * (self.damping * now.sinking + 1.0).max(0.0);
        let to_stick = (self.shear_stiffness * stiffness).mul_elementwise(strain);
        let needed = to_stick.length() + (self.friction * self.coupling * to_stick.y + TINY);
        let held = (self.friction * pressure / needed).min(1.0);

        let rest = span - rubber.slide_weight * span;
        let slide = strain * ((-held + 1.0) / (self.shear_time + rest));
        *rubber = Rubber { depth, stiffness, shear: stuck_shear - slide * rest, slide, slide_weight: held * 0.5 };
        let shear = to_stick * held;
        ContactForce { normal: pressure - self.coupling * shear.y, shear, stuck: !held.is_below(1.0) }
    }

    /// Gives the ball one step's impulses from the cushion.
    #[inline(always)]
    fn apply_impulses(
        &self,
        ball: &mut LaneTwist<R>,
        rubber: &Rubber<R>,
        contact: &ContactVelocity<R>,
        force: &ContactForce<R>,
        tilt: Vector<R>,
    ) {
        let Vector { x: cos, y: sin } = tilt;
        let normal = force.normal * self.step;
        let Vector { x: along, y: down } = force.shear * self.step;

        // Twist and slip share the patch's friction.
        let patch = self.patch_per_stiffness * rubber.stiffness;
        let rim_speed = patch * contact.twist.abs();
        let twisting = rim_speed / (rim_speed + contact.slip.length() + TINY);
        let limit = self.friction * (2.5 * PATCH_MOMENT) * patch * twisting * normal;
        let speed_lost = contact.twist.min(limit).max(-limit);

        ball.velocity = ball.velocity + Vector::new(along, down * sin - normal * cos);
        ball.rise = ball.rise - down * cos - normal * sin;
        ball.roll = ball.roll + Vector::new(down * -2.5, along * (sin * 2.5) - speed_lost * cos);
        ball.side = ball.side - along * (cos * 2.5) - speed_lost * sin;
    }

    /// The slate stops a ball that would sink faster than `max_sink_speed`, and the cloth rubs under that load.
    ///
    /// The slip may turn right round within a step. So friction opposes the earlier slip for the share of the step that
    /// this would last, and then whatever slip is left.
    #[inline(always)]
    fn support(&self, ball: &mut LaneTwist<R>, earlier: &LaneTwist<R>, max_sink_speed: R) {
        let load = (-max_sink_speed - ball.rise).max(0.0);
        let limit = self.cloth_friction * TANGENTIAL_COMPLIANCE * load;
        let earlier_speed = earlier.cloth_slip().length() + TINY;
        let steady = earlier.cloth_slip() * earlier_speed.recip() * limit;
        let share = earlier_speed / (earlier_speed + (ball.cloth_slip() - steady).length());
        let left = ball.cloth_slip() - steady * share;
        let speed_lost = steady * share + left.no_longer_than(limit - share * limit);
        ball.velocity = ball.velocity - speed_lost.scaled(1.0 / TANGENTIAL_COMPLIANCE);
        ball.rise = ball.rise + load;
        ball.roll = ball.roll + speed_lost.perp().scaled(2.5 / TANGENTIAL_COMPLIANCE);
    }

    /// Rubber that is dragged up or down the ball takes the contact with it.
    #[inline(always)]
    fn tilt_under(&self, dragged: R) -> Vector<R> {
        let turn = (self.length_unit * dragged).min(MAX_TURN).max(-MAX_TURN);
        (self.tilt + self.tilt.perp() * turn).with_length(turn.splat(1.0))
    }
}
