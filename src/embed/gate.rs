//! Checks a client's command before anything is simulated.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use crate::error::{Error, ErrorKind};
use crate::sim::model::{IntegerShot, Scene};
use crate::text::excerpt;

/// With the limit on names, this bounds the work and the memory that a client can demand.
const MAX_COMMAND_BYTES: usize = 1024;
const MAX_NAME_BYTES: usize = 128;
/// Forgetting a player who is still cooling down would let them skip it, so newcomers wait instead.
const MAX_COOLING_PLAYERS: usize = 4096;

/// Why a command was turned away. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// The text is over 1 KiB, or is not the JSON of an [`IntegerShot`].
    Malformed(String),
    /// A number is out of range, the aim has no direction, or the tip would miscue.
    OutOfRange(Error),
    /// No ball in play has this id.
    UnknownBall(String),
    /// The balls have not come to rest.
    TableInMotion,
    /// The player must wait this much longer.
    CoolingDown(Duration),
    /// The player's name is empty, or over 128 bytes.
    BadName,
    /// 4,096 other players are cooling down.
    TooManyPlayers,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(reason) => write!(formatter, "the command is not a shot: {reason}"),
            Self::OutOfRange(error) => error.fmt(formatter),
            Self::UnknownBall(id) => write!(formatter, "no ball \"{id}\" is in play"),
            Self::TableInMotion => formatter.write_str("the balls are still moving"),
            Self::CoolingDown(wait) => write!(formatter, "wait {wait:?} before the next shot"),
            Self::BadName => write!(formatter, "a player's name needs 1 to {MAX_NAME_BYTES} bytes"),
            Self::TooManyPlayers => formatter.write_str("too many players are cooling down; try again shortly"),
        }
    }
}

impl std::error::Error for Refusal {}

/// Validates and rate-limits the commands for one table, for a server that does not trust its clients. A refusal
/// changes nothing.
///
/// The caller supplies the clock, as the time since any fixed moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandGate {
    cooldown: Duration,
    /// When each player who is cooling down may shoot again.
    ready_at: BTreeMap<String, Duration>,
    /// When the last shot will have finished showing.
    moving_until: Duration,
}

impl CommandGate {
    /// A gate that makes each player wait `cooldown` between their shots.
    pub fn new(cooldown: Duration) -> Self {
        Self { cooldown, ready_at: BTreeMap::new(), moving_until: Duration::ZERO }
    }

    /// Counts the table as moving until `time`. A shot is solved at once, but takes its duration to show.
    pub fn hold_until(&mut self, time: Duration) {
        self.moving_until = time;
    }

    /// Lets a shot through, and starts its player's cooldown.
    ///
    /// # Errors
    /// The first reason found to refuse it.
    pub fn admit(&mut self, now: Duration, player: &str, shot: &IntegerShot, table: &Scene) -> Result<(), Refusal> {
        if !(1..=MAX_NAME_BYTES).contains(&player.len()) {
            return Err(Refusal::BadName);
        }
        shot.strike(table).map_err(|error| match error.kind() {
            ErrorKind::Unknown => Refusal::UnknownBall(excerpt(&shot.ball)),
            _ => Refusal::OutOfRange(error),
        })?;
        let is_still_showing = now < self.moving_until;
        if is_still_showing || !(0..table.balls.len()).all(|ball| table.is_resting(ball)) {
            return Err(Refusal::TableInMotion);
        }
        if let Some(&ready_at) = self.ready_at.get(player).filter(|&&ready_at| ready_at > now) {
            return Err(Refusal::CoolingDown(ready_at - now));
        }
        if self.ready_at.len() >= MAX_COOLING_PLAYERS {
            if self.ready_at.values().all(|&ready_at| ready_at > now) {
                return Err(Refusal::TooManyPlayers);
            }
            self.ready_at.retain(|_, ready_at| *ready_at > now);
        }
        self.ready_at.insert(player.to_owned(), now.saturating_add(self.cooldown));
        Ok(())
    }

    /// Parses a command as it came off the wire, and checks it as [`CommandGate::admit`] does.
    ///
    /// # Errors
    /// The first reason found to refuse it.
    pub fn admit_json(
        &mut self,
        now: Duration,
        player: &str,
        command: &str,
        table: &Scene,
    ) -> Result<IntegerShot, Refusal> {
        if command.len() > MAX_COMMAND_BYTES || !command.trim_start().starts_with('{') {
            return Err(Refusal::Malformed(format!("send one JSON object of at most {MAX_COMMAND_BYTES} bytes")));
        }
        let shot = serde_json::from_str(command).map_err(|error| Refusal::Malformed(excerpt(&error.to_string())))?;
        self.admit(now, player, &shot, table).map(|()| shot)
    }
}
