//! Lawful ways in which an engine is unlike a real table. Most engines that feel wrong break no law.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::context::LogContext;
use super::inertia;
use super::log::{LogKind, Spin};
use super::logged_contact::{ContactKind, LoggedContact, Withheld};
use crate::sim::math::{brief, degrees_of, stats};
use crate::sim::model::named_enum;

named_enum! {
    /// A way in which an engine can be unlike a real table. Those that spoil a shot most come first.
    #[non_exhaustive]
    TraitKind {
        /// A ball slows in proportion to its speed.
        Drag = "drag",
        /// Where a ball goes after a hit depends on where in the frame the hit lands.
        AimError = "aim-error",
        /// A knocked ball neither skids nor starts to roll.
        NeverRolls = "never-rolls",
        /// A knocked ball rolls with no skid.
        RollsAtOnce = "rolls-at-once",
        /// The balls are harder to turn than solid ones.
        Inertia = "inertia",
        /// The cloth slows a rolling ball much more or less than a real one.
        RollingFriction = "rolling-friction",
        /// Balls part much more slowly than real ones.
        BallRestitution = "ball-restitution",
        /// The rails are much livelier or deader than real ones.
        RailRestitution = "rail-restitution",
        /// The rails have no grip, so spin does nothing at them.
        NoRailSpin = "no-rail-spin",
        /// The cloth grips a sliding ball much more or less than a real one.
        SlidingFriction = "sliding-friction",
        /// There is no friction between balls.
        NoThrow = "no-throw",
    }
}

/// One lawful way in which an audited engine is unlike a real table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EngineTrait {
    /// What is unlike.
    pub kind: TraitKind,
    /// The engine's value.
    pub value: f64,
    /// The unit of the value. It is empty for a ratio.
    pub unit: &'static str,
    /// The engine's value, a real table's, and what to change.
    pub message: String,
}

impl LoggedContact {
    /// Whether the contact shows what the engine's contacts are like: it is clear, fast enough, and bounces.
    pub fn is_telling(&self) -> bool {
        /// A slower contact is measured too roughly, m/s.
        const MIN_APPROACH_SPEED: f64 = 0.4;
        /// A contact that gives back less is a dead bounce, which is a finding.
        const MIN_REBOUND: f64 = 0.15;
        self.is_clear && self.approach() > MIN_APPROACH_SPEED && self.rebound_ratio() > MIN_REBOUND
    }
}

struct Evidence<'a> {
    context: &'a LogContext<'a>,
    /// Only the telling ones.
    contacts: Vec<&'a LoggedContact>,
}

/// Worst first.
pub fn of(context: &LogContext<'_>, contacts: &[LoggedContact]) -> Vec<EngineTrait> {
    if context.log.kind == LogKind::Camera {
        return Vec::new();
    }
    let evidence = Evidence { context, contacts: contacts.iter().filter(|contact| contact.is_telling()).collect() };
    let checks = [
        Evidence::drag,
        Evidence::aim_error,
        Evidence::never_rolls,
        Evidence::rolls_at_once,
        Evidence::inertia,
        Evidence::rolling_friction,
        Evidence::ball_restitution,
        Evidence::rail_restitution,
        Evidence::no_rail_spin,
        Evidence::sliding_friction,
        Evidence::no_throw,
    ];
    checks.iter().filter_map(|check| check(&evidence)).collect()
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    stats::quantile(values, 0.5)
}

/// A trait, if a constant is outside the range that real tables have.
fn outside(kind: TraitKind, what: &str, value: f64, real: RangeInclusive<f64>, remedy: &str) -> Option<EngineTrait> {
    let message =
        format!("{what} is {}. On real tables it is {} to {}. {remedy}", brief(value, 2), real.start(), real.end());
    // A value is judged as it is shown.
    (!real.contains(&brief(value, 2).parse().unwrap_or(value))).then_some(EngineTrait {
        kind,
        value,
        unit: "",
        message,
    })
}

impl Evidence<'_> {
    fn between_balls(&self) -> impl Iterator<Item = &LoggedContact> {
        self.contacts.iter().copied().filter(|contact| contact.kind == ContactKind::Ball)
    }

    /// The contacts in which a ball is knocked from rest. That ball is the second of the two.
    fn knocks(&self) -> impl Iterator<Item = &LoggedContact> {
        self.between_balls().filter(|contact| contact.participants[1].before.velocity.truncate().length() < 1e-3)
    }

    fn bounces(&self) -> impl Iterator<Item = &LoggedContact> {
        self.contacts
            .iter()
            .copied()
            .filter(|contact| contact.is_measured() && matches!(contact.kind, ContactKind::Rail(_)))
    }

    fn drag(&self) -> Option<EngineTrait> {
        let rate = self.context.log.drag?.rate;
        let message = format!(
            "A free ball loses its speed at a rate of {} a second, as if in syrup: a hard shot dies early, and a slow \
             ball creeps on. A real ball rolls against a constant 0.05 to 0.15 m/s². Set the damping to zero \
             (linearDamping in Box2D and Rapier, frictionAir in Matter.js), and take that much from its speed yourself.",
            brief(rate, 3)
        );
        Some(EngineTrait { kind: TraitKind::Drag, value: rate, unit: "1/s", message })
    }

    /// How far a knocked ball leaves from the line of centres at the first touch.
    fn aim_error(&self) -> Option<EngineTrait> {
        /// Real throw turns a ball by up to this much, degrees.
        const MAX_THROW: f64 = 7.0;
        const TOLERANCE: f64 = 2.0;
        /// In a thinner cut than this sine, a small error in the radius turns the line a long way.
        const MAX_OFFSET: f64 = 0.85;
        let context = self.context;
        let error = |contact: &LoggedContact| {
            let [first, second] = [&contact.participants[0], &contact.participants[1]];
            let travel = first.before.velocity.truncate().try_normalize()?;
            let offset =
                travel.perp_dot((second.before.position - first.before.position).truncate()) / context.diameter();
            let ideal = libm::asin(Some(offset).filter(|offset| offset.abs() < MAX_OFFSET)?).to_degrees();
            let actual = degrees_of(glam::DVec2::new(travel.dot(second.change()), travel.perp_dot(second.change())));
            let error = (actual - ideal).abs();
            // Friction can turn the ball either way, but only as far as the impulse itself is tilted.
            let tilt = if contact.is_measured() { contact.friction().to_degrees().min(MAX_THROW) } else { MAX_THROW };
            (error > TOLERANCE + tilt).then_some(error)
        };
        let worst = self
            .knocks()
            .filter_map(error)
            .reduce(f64::max)
            .filter(|_| context.table.has_radius && context.log.kind == LogKind::Velocities)?;
        let message = format!(
            "A knocked ball leaves up to {}° from where its hit aims it. On a real table the aim is true to within throw, \
             and 1° misses a long pot. The contact is found late, by where in the step it lands, or the balls are \
             polygons. Take steps in which a ball moves under a millimetre, find the moment of touch, and use true circles.",
            brief(worst, 2)
        );
        Some(EngineTrait { kind: TraitKind::AimError, value: worst, unit: "°", message })
    }

    /// The share of a knocked ball's speed that goes, beyond the steady slowing, in the time that a real one skids.
    fn skid_loss(&self, contact: &LoggedContact) -> Option<f64> {
        /// The time that a real ball skids for each m/s, on a slippery cloth, s.
        const SKID_TIME: f64 = 0.22;
        let context = self.context;
        let knocked = &contact.participants[1];
        let speed = knocked.after.velocity.truncate().length();
        let samples = &context.log.balls[knocked.ball].samples;
        let [first, last] =
            [0.0, SKID_TIME * speed].map(|time| samples.partition_point(|sample| sample.t <= contact.t + time));
        let skid = samples.get(first..=last).filter(|skid| skid.len() > 3)?;
        let is_free = skid.array_windows().all(|[from, to]| {
            from.planar_velocity().distance(to.planar_velocity()) < context.log.max_cloth_change(to.t - from.t, speed)
        });
        let end = skid[skid.len() - 1];
        let steady = (context.cloth.rolling_deceleration()
            + context.log.drag_rate() * end.planar_velocity().length().midpoint(speed))
            * (end.t - contact.t);
        is_free.then_some((speed - end.planar_velocity().length() - steady) / speed)
    }

    fn never_rolls(&self) -> Option<EngineTrait> {
        /// A real ball loses two sevenths.
        const MAX_LOSS: f64 = 0.08;
        let loss = median(self.knocks().filter_map(|contact| self.skid_loss(contact)));
        let loss = loss.filter(|_| matches!(self.context.log.spin, Spin::SideOnly | Spin::Absent));
        let value = 100.0 * loss.filter(|loss| *loss < MAX_LOSS)?.max(0.0);
        let message = format!(
            "The balls slide like pucks: a knocked one loses {value:.0} % of its speed in starting to roll, where a real one \
             loses 29 %. So there is no follow, draw or curve. Keep a spin for each ball, and let the cloth's friction act \
             on its slip."
        );
        Some(EngineTrait { kind: TraitKind::NeverRolls, value, unit: "%", message })
    }

    fn rolls_at_once(&self) -> Option<EngineTrait> {
        let gripped = self.knocks().filter(|contact| contact.withheld == Some(Withheld::Gripped)).count();
        let value = self.context.log.step;
        let message = format!(
            "A knocked ball rolls within {} s, where a real one skids for about 0.15 s for each m/s. So a stun shot follows \
             through, and draw dies at once. Lower the friction between ball and cloth to about 0.2, and never set the spin \
             from the velocity.",
            brief(value, 2)
        );
        let is_so = self.context.log.spin == Spin::ForShow || 2 * gripped > self.knocks().count();
        is_so.then_some(EngineTrait { kind: TraitKind::RollsAtOnce, value, unit: "s", message })
    }

    fn inertia(&self) -> Option<EngineTrait> {
        let value = self.context.cloth.inertia;
        let message = format!(
            "A ball's moment of inertia is {value:.2} m R², where a solid one's is 0.4. So it skids further, and spin does \
             too much. Some engines take it from the bounding box; set it yourself."
        );
        (value != inertia::SOLID).then_some(EngineTrait { kind: TraitKind::Inertia, value, unit: "", message })
    }

    fn rolling_friction(&self) -> Option<EngineTrait> {
        let context = self.context;
        let value = context.cloth.measured_rolling().filter(|_| context.log.drag.is_none())? / context.log.gravity;
        outside(
            TraitKind::RollingFriction,
            "Rolling friction",
            value,
            0.004..=0.016,
            "Slow a rolling ball by about 0.1 m/s².",
        )
    }

    fn sliding_friction(&self) -> Option<EngineTrait> {
        let context = self.context;
        let value =
            context.cloth.measured_sliding().filter(|_| context.log.has_spin() && context.log.drag.is_none())?
                / context.log.gravity;
        outside(
            TraitKind::SlidingFriction,
            "Sliding friction",
            value,
            0.14..=0.3,
            "It sets how long draw and stun last; use about 0.2.",
        )
    }

    fn ball_restitution(&self) -> Option<EngineTrait> {
        let value =
            median(self.between_balls().filter(|contact| contact.is_measured()).map(LoggedContact::rebound_ratio))?;
        let remedy = "Use about 0.95, and mind how the engine combines two bodies' values.";
        outside(TraitKind::BallRestitution, "The restitution between balls", value, 0.88..=0.99, remedy)
    }

    fn rail_restitution(&self) -> Option<EngineTrait> {
        let value = median(self.bounces().map(LoggedContact::rebound_ratio))?;
        let remedy = "Give the rails a restitution of their own, and mind how the engine combines it with the ball's.";
        outside(TraitKind::RailRestitution, "A rail's rebound over the approach", value, 0.6..=0.95, remedy)
    }

    fn no_rail_spin(&self) -> Option<EngineTrait> {
        /// A squarer bounce has too little slip along the rail to show its grip.
        const MIN_SLANT: f64 = 0.4;
        /// Real rails push along themselves by 0.1 to 0.2 of their push outwards.
        const MAX_FRICTION: f64 = 0.015;
        let is_slanted = |contact: &&LoggedContact| {
            contact.participants[0].before.velocity.truncate().perp_dot(contact.normal).abs()
                > MIN_SLANT * contact.approach()
        };
        // Running side can leave a real rail nothing to grip, so one bounce that does grip clears the engine.
        let value = self.bounces().filter(is_slanted).map(LoggedContact::friction).reduce(f64::max)?;
        let message = format!(
            "The rails' friction is {value:.3}, where a real rail's is about 0.2. So side spin does nothing, and every bank \
             is a mirror's. Give balls and rails some friction, and let the balls turn."
        );
        (value < MAX_FRICTION).then_some(EngineTrait { kind: TraitKind::NoRailSpin, value, unit: "", message })
    }

    fn no_throw(&self) -> Option<EngineTrait> {
        /// A fuller hit has too little slip between the balls to throw.
        const MIN_SLANT: f64 = 0.25;
        /// The least real throw is some half a degree, on a hard, rolling cut.
        const MAX_DEGREES: f64 = 0.1;
        let log = self.context.log;
        let is_a_cut = |contact: &&LoggedContact| {
            contact.is_measured()
                && contact.participants[0].before.velocity.truncate().perp_dot(contact.normal).abs()
                    > MIN_SLANT * contact.approach()
        };
        // The side spin that a ball is given shows the friction more exactly than its path does.
        let throw = |contact: &LoggedContact| match log.spin {
            Spin::Whole | Spin::SideOnly => {
                0.4 * self.context.table.radius * contact.participants[1].after.spin.z.abs() / contact.impulse().x.abs()
            }
            _ => contact.friction(),
        };
        let value = self.knocks().filter(is_a_cut).map(throw).reduce(f64::max)?.to_degrees();
        let message = format!(
            "A cut throws the object ball by {value:.2}°, where real balls throw it by 0.5° to 5°. Give the balls a friction \
             of about 0.06 with each other."
        );
        (value < MAX_DEGREES).then_some(EngineTrait { kind: TraitKind::NoThrow, value, unit: "°", message })
    }
}
