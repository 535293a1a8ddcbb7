//! A contact, or a change in how a ball moves.

use glam::DVec3;

use crate::sim::model::{Regime, named_enum};

named_enum! {
    /// What happened in an [`Event`].
    #[non_exhaustive]
    EventKind {
        /// The cue struck a ball.
        Strike = "strike",
        /// Two balls met.
        Ball = "ball",
        /// A ball met a cushion, or a wall or nose of the scene's own.
        Cushion = "cushion",
        /// A ball met a pocket's jaw or point.
        Jaw = "jaw",
        /// A ball landed on the slate, or was driven into it.
        Slate = "slate",
        /// A ball was pocketed: it crossed a gate, or if the table has a drop, could no longer return.
        Pocket = "pocket",
        /// A ball left the table.
        OffTable = "off-table",
        /// A body that had been knocked down stopped, and left play.
        Fall = "fall",
        /// The struck body crossed its adjust line.
        Adjust = "adjust",
        /// A ball began to roll.
        Roll = "roll",
        /// A ball stopped travelling, but still spins.
        Spin = "spin",
        /// A ball came to rest.
        Rest = "rest",
        /// A ball's centre passed over the slate's edge at a pocket.
        Edge = "edge",
        /// A ball met the back of a pocket.
        Back = "back",
    }
}

impl EventKind {
    /// Whether events of this kind carry an impulse.
    pub(crate) fn is_contact(self) -> bool {
        matches!(self, Self::Strike | Self::Ball | Self::Cushion | Self::Jaw | Self::Slate | Self::Back)
    }

    pub(crate) fn is_rail(self) -> bool {
        matches!(self, Self::Cushion | Self::Jaw)
    }

    /// Whether events of this kind are changes of motion that the cloth alone brings about.
    pub(crate) fn is_transition(self) -> bool {
        matches!(self, Self::Roll | Self::Spin | Self::Rest)
    }
}

/// A contact, or a change in how a ball moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub(crate) t: f64,
    pub(crate) kind: EventKind,
    pub(crate) ball: u16,
    pub(crate) other: Option<u16>,
    /// The number of the wall, nose or gate.
    pub(crate) part: Option<u16>,
    pub(crate) regime: Option<Regime>,
    /// The direction in which the contact pushes `ball`.
    pub(crate) normal: DVec3,
    pub(crate) normal_impulse: f64,
    pub(crate) tangential_impulse: f64,
    pub(crate) loss: f64,
    /// The number of segments that had begun before the event.
    pub(crate) segment: u32,
}

impl Event {
    /// An event with no impulse.
    pub(crate) fn new(t: f64, kind: EventKind, ball: usize) -> Self {
        Self {
            t,
            kind,
            ball: ball as u16,
            other: None,
            part: None,
            regime: None,
            normal: DVec3::ZERO,
            normal_impulse: 0.0,
            tangential_impulse: 0.0,
            loss: 0.0,
            segment: 0,
        }
    }

    /// When the event happened, s.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// What happened.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The indices of the one or two balls that took part.
    pub fn balls(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.ball).chain(self.other).map(usize::from)
    }

    /// The direction in which a contact pushes the first ball, which also tells one cushion from another.
    pub fn normal(&self) -> [f64; 3] {
        self.normal.into()
    }

    /// The pocket that a ball fell in. A table's six count from 0, anticlockwise from the corner at +x, +y. The scene's
    /// own gates follow them, or count from 0 on a table with no pockets.
    pub fn pocket(&self) -> Option<usize> {
        if self.kind == EventKind::Pocket { self.part.map(usize::from) } else { None }
    }

    /// Impulse along the contact normal, N s.
    pub fn normal_impulse(&self) -> f64 {
        self.normal_impulse
    }

    /// Size of the friction impulse, N s.
    pub fn tangential_impulse(&self) -> f64 {
        self.tangential_impulse
    }

    /// Energy that the event took from the balls in play, J. Negative for a strike.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    pub(crate) fn involves(&self, ball: usize) -> bool {
        self.balls().any(|each| each == ball)
    }

    /// The other ball, if this is a contact between `ball` and another.
    pub(crate) fn partner_of(&self, ball: usize) -> Option<usize> {
        if self.involves(ball) { self.balls().find(|&each| each != ball) } else { None }
    }
}
