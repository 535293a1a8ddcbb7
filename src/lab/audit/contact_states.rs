//! The states on either side of a contact, found by carrying each ball forwards from one frame and back from the next.

use glam::DVec2;

use super::cloth::is_airborne;
use super::context::LogContext;
use super::interval::{BallStep, meeting_time};
use super::log::LogKind;
use super::logged_contact::{ContactKind, LoggedContact, Participant, Withheld};
use crate::sim::model::{BallState, Rail};
use crate::track::Sample;

/// How far apart things may seem when they touch, beyond the log's noise, m.
pub const CONTACT_SLOP: f64 = 5e-4;
/// Friction between balls may end this share of a knocked ball's slip.
const MAX_CONTACT_ROLL: f64 = 0.3;

/// A ball's step, with the part of it that the cloth does not explain.
#[derive(Clone, Copy)]
pub struct BallMotion<'a> {
    pub step: BallStep<'a>,
    /// The change of velocity beyond the cloth's: an impulse for each unit of mass, m/s.
    pub impulse: DVec2,
    /// Whether the change of velocity is more than any cloth could cause.
    pub is_hard: bool,
}

impl LogContext<'_> {
    pub(super) fn contact(&self, motions: &[BallMotion<'_>], kind: ContactKind, is_alone: bool) -> LoggedContact {
        let first = motions[0].step;
        let duration = first.duration();
        let at = |time: f64| {
            let participant = |motion: &BallMotion<'_>| Participant {
                ball: motion.step.ball,
                before: self.extrapolate(&motion.step, motion.step.from, time),
                after: self.extrapolate(&motion.step, motion.step.to, time - duration),
            };
            motions.iter().map(participant).collect::<Vec<_>>()
        };
        let mut time =
            meeting_time(motions.iter().map(|motion| [motion.step.from.state(), motion.step.to.state()]), duration);
        // The paths curve, so the time is found again from where they then are.
        let straightened = |participant: Participant| {
            [(participant.before, -time), (participant.after, duration - time)]
                .map(|(state, time)| BallState { position: state.position + state.velocity * time, ..state })
        };
        time = meeting_time(at(time).into_iter().map(straightened), duration);
        let mut participants = at(time);
        participants.sort_by(|a, b| b.before.velocity.length().total_cmp(&a.before.velocity.length()));
        let withheld = self.reason_to_withhold(&participants, motions);
        let normal = match (kind, &participants[..]) {
            (ContactKind::Rail(rail), _) => -rail.outward(),
            (_, [one, other]) if withheld == Some(Withheld::Sunk) => {
                (one.change() - other.change()).normalize_or(DVec2::X)
            }
            (_, [one, other]) => (one.before.position - other.before.position).truncate().normalize_or(DVec2::X),
            _ => participants[0].change().normalize_or(DVec2::X),
        };
        let is_at_a_pocket = self.table.may_be_by_a_pocket(participants[0].before.position.truncate(), 0.0);
        let is_clear = is_alone
            && kind != ContactKind::Jaw
            && !is_at_a_pocket
            && motions.iter().all(|motion| self.is_unobscured(motion, kind));
        let contact = LoggedContact { t: first.from.t + time, kind, participants, normal, is_clear, withheld };
        LoggedContact { is_clear: is_clear && contact.approach() > 0.0, ..contact }
    }

    fn reason_to_withhold(&self, participants: &[Participant], motions: &[BallMotion<'_>]) -> Option<Withheld> {
        /// Balls nearer than this many diameters have sunk far enough to turn the line between them.
        const MIN_DIAMETERS: f64 = 0.85;
        let [one, other] = participants else { return None };
        if motions.iter().any(|motion| self.rolls_at_once(&motion.step)) {
            return Some(Withheld::Gripped);
        }
        let distance = one.before.position.truncate().distance(other.before.position.truncate());
        (distance < MIN_DIAMETERS * self.diameter()).then_some(Withheld::Sunk)
    }

    /// Whether a ball that is knocked from rest has lost, by the end of the step, slip that no real cloth could take.
    pub(super) fn rolls_at_once(&self, step: &BallStep<'_>) -> bool {
        // A knocked ball has no spin, so all its speed is slip, and it rolls at five sevenths of that speed.
        let launch_speed = (1.0 + self.cloth.inertia) * self.once_rolling(&step.to.state()).length();
        let slip_lost = launch_speed - step.to.state().slip(self.table.radius).length();
        let most = self.cloth.slip_rate() * self.log.max_cloth_change(step.duration(), step.speed())
            + self.surface_noise(step.speed());
        self.log.has_spin() && step.from.state().is_still() && slip_lost > most + MAX_CONTACT_ROLL * launch_speed
    }

    /// A ball's state at a `time` after one of a step's frames. With no spin to go by, its acceleration is taken from
    /// the step beside that frame.
    fn extrapolate(&self, step: &BallStep<'_>, sample: &Sample, time: f64) -> BallState {
        let mut state = self.cloth.extrapolate(&sample.state(), time);
        let [earlier, later] = step.neighbouring_changes();
        let beside = if std::ptr::eq(sample, step.from) { earlier } else { later };
        if let Some(change) =
            beside.filter(|change| change.length() < self.log.max_cloth_change(step.duration(), step.speed()))
            && !self.log.has_spin()
            && self.log.kind != LogKind::Camera
        {
            let gain = change.extend(0.0) * time / step.duration();
            state.position += 0.5 * gain * time;
            state.velocity += gain;
        }
        state
    }

    /// Whether a ball could have been thrown back within the step by a rail that has not been measured: no ball goes
    /// further out than it is, and it does not go on outwards.
    fn may_be_backed_by_a_rail(&self, step: &BallStep<'_>) -> bool {
        let stays_in = |axis: usize| step.to.position[axis].abs() < step.from.position[axis].abs() + step.max_travel();
        let is_outermost = |axis: usize| self.table.is_outermost(step.from.position, axis, step.max_travel());
        (0..2).any(|axis| is_outermost(axis) && stays_in(axis))
    }

    /// Whether nothing obscures a ball's part in its one contact: no flight, no contact that lasts into the next frame,
    /// and no rail that a pair of balls might have met too.
    fn is_unobscured(&self, motion: &BallMotion<'_>, kind: ContactKind) -> bool {
        /// A ball that is higher than this meets things at another angle, m.
        const MAX_HEIGHT: f64 = 0.003;
        /// A ball that rises or falls faster than this is hopping, however low it is, m/s.
        const MAX_VERTICAL_SPEED: f64 = 0.25;
        let step = &motion.step;
        let max_change = self.max_free_change(step);
        let is_brief = step.neighbouring_changes().into_iter().flatten().all(|change| change.length() < max_change);
        let is_low = step.from.height < MAX_HEIGHT
            && (!is_airborne(&step.from.state()) || step.from.velocity.z.abs() < MAX_VERTICAL_SPEED);
        let [earlier, later] = step.neighbouring_changes();
        let is_unslowed = |(sample, change): (&Sample, Option<DVec2>)| {
            change.is_some_and(|change| self.cloth.is_unslowed(sample, change, step.duration(), &self.noise))
        };
        let may_hop = !self.log.has_height && [(step.from, earlier), (step.to, later)].into_iter().any(is_unslowed);
        let is_near_rail = |rail: Rail| {
            let [before, after] = [step.from, step.to].map(|sample| self.table.clearance(rail, sample.position));
            before + after < step.speed() * step.duration() + 2.0 * CONTACT_SLOP
        };
        let is_by_another_rail = Rail::ALL.iter().any(|&rail| kind != ContactKind::Rail(rail) && is_near_rail(rail));
        let may_be_by_a_rail = kind == ContactKind::Ball && self.may_be_backed_by_a_rail(step);
        !step.is_blurred() && is_brief && is_low && !may_hop && !is_by_another_rail && !may_be_by_a_rail
    }
}
