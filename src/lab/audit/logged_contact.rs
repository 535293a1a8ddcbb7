//! A contact in a log: who touched, and their states just before and after.

use glam::DVec2;

use crate::sim::model::{BallState, Rail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContactKind {
    Ball,
    Rail(Rail),
    /// Anything at a pocket.
    Jaw,
}

/// One ball's part in a contact.
#[derive(Clone, Copy, Debug)]
pub struct Participant {
    pub ball: usize,
    pub before: BallState,
    pub after: BallState,
}

impl Participant {
    pub fn change(&self) -> DVec2 {
        (self.after.velocity - self.before.velocity).truncate()
    }
}

#[derive(Clone, Debug)]
pub struct LoggedContact {
    pub t: f64,
    pub kind: ContactKind,
    /// The one or two balls. Of two, the faster comes first.
    pub participants: Vec<Participant>,
    /// The direction in which the first ball is pushed.
    pub normal: DVec2,
    /// Whether the contact is alone in its frame and on the cloth, so that the states before and after are its own.
    pub is_clear: bool,
    /// Why a clear contact's restitution and friction are not given, if they are not.
    pub withheld: Option<Withheld>,
}

/// A reason not to believe what a contact's states say of its restitution and friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Withheld {
    Sunk,
    Gripped,
    Impossible,
}

impl Withheld {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Sunk => "the balls had sunk so far into each other that the line between them is not known",
            Self::Gripped => "the cloth made a ball roll within the frame, and so hid what the contact did",
            Self::Impossible => {
                "no lawful contact has that ratio, and no law is seen to be broken, so the frames do not show it whole"
            }
        }
    }
}

impl LoggedContact {
    pub fn balls(&self) -> Vec<usize> {
        self.participants.iter().map(|participant| participant.ball).collect()
    }

    pub fn involves(&self, ball: usize) -> bool {
        self.participants.iter().any(|participant| participant.ball == ball)
    }

    pub fn place(&self) -> DVec2 {
        self.participants[0].before.position.truncate()
    }

    /// The speed of the first ball away from the other, or from the cushion, along the normal.
    fn parting_speed(&self, state: fn(&Participant) -> &BallState) -> f64 {
        let velocities = self
            .participants
            .iter()
            .zip([1.0, -1.0])
            .map(|(participant, sign)| sign * state(participant).velocity.truncate());
        self.normal.dot(velocities.sum())
    }

    pub fn approach(&self) -> f64 {
        -self.parting_speed(|participant| &participant.before)
    }

    /// Whether the contact's restitution and friction can be believed.
    pub fn is_measured(&self) -> bool {
        self.is_clear && self.withheld.is_none()
    }

    /// The speed of parting over the speed of approach.
    pub fn rebound_ratio(&self) -> f64 {
        self.parting_speed(|participant| &participant.after) / self.approach()
    }

    /// The impulse across the normal over that along it: the least coefficient of friction that it could have had.
    pub fn friction(&self) -> f64 {
        let impulse = self.impulse().abs();
        impulse.y / impulse.x
    }

    /// The impulse on the first ball, along the normal and across it, for each unit of mass, m/s.
    pub fn impulse(&self) -> DVec2 {
        let changes = self.participants.iter().zip([1.0, -1.0]).map(|(participant, sign)| sign * participant.change());
        let mean = changes.sum::<DVec2>() / self.participants.len() as f64;
        DVec2::new(mean.dot(self.normal), mean.dot(self.normal.perp()))
    }
}
