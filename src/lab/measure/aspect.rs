//! The kinds of measure: what each is called, what it is of, and its unit.

use crate::sim::model::named_enum;

named_enum! {
    /// The kinds of measure.
    Aspect {
        StopX = "stop-x",
        StopY = "stop-y",
        CushionX = "cushion-x",
        CushionY = "cushion-y",
        HeadingOut = "heading-out",
        SpeedOut = "speed-out",
        HeadingRolling = "heading-rolling",
        SpeedRolling = "speed-rolling",
        CrossingX = "crossing-x",
        CrossingY = "crossing-y",
        RestTime = "rest-time",
        PathLength = "path-length",
        CushionLoss = "cushion-loss",
        ContactLoss = "contact-loss",
        Distance = "distance",
        Verdict = "verdict",
        Pocket = "pocket",
        FirstHit = "first-hit",
        BallsPotted = "balls-potted",
        ContactTime = "contact-time",
        HeadingIn = "heading-in",
        SpeedIn = "speed-in",
        SlipIn = "slip-in",
        SlipOut = "slip-out",
        SpinIn = "spin-in",
        SpinOut = "spin-out",
        AngleIn = "angle-in",
        AngleOut = "angle-out",
        ReboundRatio = "rebound-ratio",
        Throw = "throw",
        SurfaceSlip = "surface-slip",
        NormalImpulse = "normal-impulse",
        TangentialImpulse = "tangential-impulse",
        EnergyLost = "energy-lost",
        HeadingAt = "heading-at",
        SpeedAt = "speed-at",
        SlipAt = "slip-at",
        SpinAt = "spin-at",
        SlidingLoss = "sliding-loss",
        RollingLoss = "rolling-loss",
        SpinLoss = "spin-loss",
        BallLoss = "ball-loss",
        SlateLoss = "slate-loss",
        HeldLoss = "held-loss",
        LeftPlayLoss = "left-play-loss",
    }
}

/// What a measure is of, which decides what follows its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureScope {
    Run,
    Ball,
    /// A ball's Nth cushion, from one.
    Cushion,
    /// A ball's Nth contact with a ball, a cushion or a jaw. Zero is the stroke.
    Contact,
    /// A line that a ball crosses after its Nth contact.
    Crossing,
    /// A ball at a time.
    Time,
}

impl Aspect {
    /// The aspect's scope, unit and title.
    fn description(self) -> (MeasureScope, &'static str, &'static str) {
        use MeasureScope::{Ball, Contact, Crossing, Cushion, Run, Time};
        match self {
            Self::StopX => (Ball, "m", "x where it stops"),
            Self::StopY => (Ball, "m", "y where it stops"),
            Self::CushionX => (Cushion, "m", "x at a cushion"),
            Self::CushionY => (Cushion, "m", "y at a cushion"),
            Self::HeadingOut => (Contact, "°", "heading after a contact"),
            Self::SpeedOut => (Contact, "m/s", "speed after a contact"),
            Self::HeadingRolling => (Contact, "°", "heading once rolling"),
            Self::SpeedRolling => (Contact, "m/s", "speed once rolling"),
            Self::CrossingX => (Crossing, "m", "x where it crosses a y"),
            Self::CrossingY => (Crossing, "m", "y where it crosses an x"),
            Self::RestTime => (Ball, "s", "time to rest"),
            Self::PathLength => (Ball, "m", "length of its path"),
            Self::CushionLoss => (Run, "J", "energy lost in cushions"),
            Self::ContactLoss => (Run, "J", "energy lost in all contacts"),
            Self::Distance => (Run, "m", "distance from run B or the track"),
            Self::Verdict => (Run, "", "the verdict"),
            Self::Pocket => (Ball, "", "the pocket it drops in"),
            Self::FirstHit => (Ball, "", "the ball it hits first"),
            Self::BallsPotted => (Run, "", "balls potted"),
            Self::ContactTime => (Contact, "s", "time of a contact"),
            Self::HeadingIn => (Contact, "°", "heading before a contact"),
            Self::SpeedIn => (Contact, "m/s", "speed before a contact"),
            Self::SlipIn => (Contact, "m/s", "slip before a contact"),
            Self::SlipOut => (Contact, "m/s", "slip after a contact"),
            Self::SpinIn => (Contact, "rad/s", "side spin before a contact"),
            Self::SpinOut => (Contact, "rad/s", "side spin after a contact"),
            Self::AngleIn => (Contact, "°", "angle into a cushion"),
            Self::AngleOut => (Contact, "°", "angle out of a cushion"),
            Self::ReboundRatio => (Contact, "", "rebound ratio"),
            Self::Throw => (Contact, "°", "throw to the left"),
            Self::SurfaceSlip => (Contact, "m/s", "slip between the balls"),
            Self::NormalImpulse => (Contact, "N s", "normal impulse"),
            Self::TangentialImpulse => (Contact, "N s", "tangential impulse"),
            Self::EnergyLost => (Contact, "J", "energy lost in a contact"),
            Self::HeadingAt => (Time, "°", "heading at a time"),
            Self::SpeedAt => (Time, "m/s", "speed at a time"),
            Self::SlipAt => (Time, "m/s", "slip at a time"),
            Self::SpinAt => (Time, "rad/s", "side spin at a time"),
            Self::SlidingLoss => (Run, "J", "energy lost in sliding"),
            Self::RollingLoss => (Run, "J", "energy lost in rolling"),
            Self::SpinLoss => (Run, "J", "energy lost in spinning"),
            Self::BallLoss => (Run, "J", "energy lost between balls"),
            Self::SlateLoss => (Run, "J", "energy lost in landings"),
            Self::HeldLoss => (Run, "J", "energy lost in lasting contact"),
            Self::LeftPlayLoss => (Run, "J", "energy that left play"),
        }
    }

    pub fn scope(self) -> MeasureScope {
        let (scope, _, _) = self.description();
        scope
    }

    pub fn unit(self) -> &'static str {
        let (_, unit, _) = self.description();
        unit
    }

    pub fn title(self) -> &'static str {
        let (_, _, title) = self.description();
        title
    }

    /// Whether the measure is an *outcome*: one of a few things that can happen, and not a quantity.
    pub fn is_an_outcome(self) -> bool {
        matches!(self, Self::Verdict | Self::Pocket | Self::FirstHit)
    }

    pub fn has_ball(self) -> bool {
        self.scope() != MeasureScope::Run
    }

    pub fn has_count(self) -> bool {
        self.scope() == MeasureScope::Cushion || self.counts_contacts()
    }

    /// Whether the measure's count is of all the ball's contacts, from zero, and not of its cushions, from one.
    pub fn counts_contacts(self) -> bool {
        matches!(self.scope(), MeasureScope::Contact | MeasureScope::Crossing)
    }

    /// Whether the measure's name ends in a line's coordinate or a time.
    pub fn has_level(self) -> bool {
        matches!(self.scope(), MeasureScope::Crossing | MeasureScope::Time)
    }

    pub fn is_a_heading(self) -> bool {
        matches!(self, Self::HeadingIn | Self::HeadingOut | Self::HeadingRolling | Self::HeadingAt)
    }

    /// The axis, if the measure is a coordinate of a place: 0 for x, 1 for y.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::StopX | Self::CushionX | Self::CrossingX => Some(0),
            Self::StopY | Self::CushionY | Self::CrossingY => Some(1),
            _ => None,
        }
    }
}
