//! What an audit has judged and what it could not, so that "No findings" is not taken for more than it is.

use serde::Serialize;

use super::log::{Log, LogKind, Spin};
use super::logged_contact::{ContactKind, LoggedContact};
use super::table::MeasuredTable;
use crate::text::{counted, listed};

#[derive(Default, Serialize)]
pub struct Scope {
    pub judged: Vec<String>,
    /// Each with the reason, or with what would let it be judged.
    pub not_judged: Vec<String>,
}

impl Scope {
    pub fn of_nothing() -> Self {
        let reason = "anything, since the laws are for equal balls within four rails, and this table has other things on it, \
                      or is over 90 balls long";
        Self { judged: Vec::new(), not_judged: vec![reason.into()] }
    }

    pub fn of(log: &Log, table: &MeasuredTable, contacts: &[LoggedContact]) -> Self {
        let mut scope = Self::default();
        if log.kind == LogKind::Camera {
            scope.judged.push("gross faults: a ball inside a rail or a ball, a leap, or a doubling of speed".into());
            scope
                .not_judged
                .push("anything finer, since the positions are noisy or unevenly spaced, as a camera's are".into());
            return scope;
        }
        scope.contacts(log, contacts);
        scope.judged.extend(["overlaps", "free motion", "lost balls"].map(String::from));
        let mut cannot = |applies: bool, what: &str| scope.not_judged.extend(applies.then(|| what.to_owned()));
        cannot(
            log.kind == LogKind::Positions,
            "jitter, and contacts under three frames apart, since there are no velocities",
        );
        cannot(log.balls.len() == 1, "turns in mid-table, since a ball that is not logged could make them");
        cannot(
            !table.has_rails.all(),
            "balls that leave the table, since not every rail was met and its corners were not given",
        );
        if let Some(reason) = why_spin_is_not_judged(log.spin) {
            scope.not_judged.push(format!("friction, torque and small gains of energy, since {reason}"));
        }
        scope
    }

    fn contacts(&mut self, log: &Log, contacts: &[LoggedContact]) {
        /// A threshold of restitution may be as low as this, so only a slower contact shows that there is none, m/s.
        const SLOW: f64 = 0.2;
        let measured = || contacts.iter().filter(|contact| contact.is_measured());
        let between_balls = measured().filter(|contact| contact.kind == ContactKind::Ball).count();
        for (count, noun, where_) in [
            (measured().count() - between_balls, "bounce", "off the rails"),
            (between_balls, "contact", "between balls"),
        ] {
            match count {
                0 => self.not_judged.push(format!("{noun}s {where_}, since the log has no clear one")),
                _ => self.judged.push(format!("{} {where_}", counted(count, noun))),
            }
        }
        let unclear = contacts.len() - measured().count();
        if unclear > 0 {
            let but = if log.has_spin() { "but for their energy and overlap" } else { "but for their overlap" };
            self.not_judged.push(format!("{} that the frames do not show clearly, {but}", counted(unclear, "contact")));
        }
        if let Some(slowest) =
            measured().map(LoggedContact::approach).reduce(f64::min).filter(|slowest| *slowest > SLOW)
        {
            self.not_judged.push(format!("whether contacts bounce below {slowest:.2} m/s, since none is slower"));
        }
    }

    /// A sentence for each of the two lists that has anything in it.
    pub fn sentences(&self) -> Vec<String> {
        let judged = (!self.judged.is_empty()).then(|| format!("Judged: {}.", listed(&self.judged)));
        let not_judged = (!self.not_judged.is_empty()).then(|| format!("Not judged: {}.", self.not_judged.join("; ")));
        judged.into_iter().chain(not_judged).collect()
    }
}

fn why_spin_is_not_judged(spin: Spin) -> Option<&'static str> {
    match spin {
        Spin::Whole => None,
        Spin::Absent => Some("there is no spin (wx, wy and wz)"),
        Spin::SideOnly => Some("the balls spin only about the vertical"),
        Spin::ForShow => Some("the balls roll even straight after a bounce, so their spin is only for show"),
        Spin::InOtherAxes => Some("the spin seems to be in each ball's own frame; log it in the world's"),
        Spin::Unrelated => {
            Some("the spin does not go with the velocity, even of a ball that rolls; check its unit and its axes")
        }
    }
}
