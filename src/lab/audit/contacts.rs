//! Finds what touched between two frames, by extrapolating each ball forwards from one and back from the other.

use glam::DVec2;

use super::cloth::is_airborne;
use super::context::LogContext;
use super::interval::{BallStep, meeting_time};
use super::log::LogKind;
use crate::sim::model::{BallState, Rail};
use crate::track::Sample;
use crate::track::turns::RailTurn;

/// The least change of velocity that counts as a contact, beyond the log's noise, m/s.
const MIN_IMPULSE: f64 = 0.008;
/// How far apart things may seem when they touch, beyond the log's noise, m.
const CONTACT_SLOP: f64 = 5e-4;
/// Friction between balls may end this share of a knocked ball's slip.
const MAX_CONTACT_ROLL: f64 = 0.3;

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

/// A ball's step, with the part of it that the cloth does not explain.
#[derive(Clone, Copy)]
pub struct BallMotion<'a> {
    pub step: BallStep<'a>,
    /// The change of velocity beyond the cloth's: an impulse for each unit of mass, m/s.
    pub impulse: DVec2,
    /// Whether the change of velocity is more than any cloth could cause.
    pub is_hard: bool,
}

/// The indices of two balls' motions.
type MotionPair = [usize; 2];

impl LogContext<'_> {
    pub(super) fn motion_of<'a>(&self, step: BallStep<'a>) -> BallMotion<'a> {
        let expected = self.cloth.extrapolate(&step.from.state(), step.duration()).velocity.truncate();
        let is_hard = step.change().length() > self.max_free_change(&step);
        BallMotion { step, impulse: step.to.planar_velocity() - expected, is_hard }
    }

    /// The least impulse that counts as a contact in a step, m/s.
    fn min_impulse(&self, step: &BallStep<'_>) -> f64 {
        // With no spin the cloth's part is not known, so it is taken to be what it was in the quieter step beside.
        let cloth_change = step.neighbouring_changes().into_iter().flatten().map(DVec2::length).reduce(f64::min);
        let unknown = if self.log.has_spin() {
            0.0
        } else {
            cloth_change.unwrap_or(0.0).min(self.log.max_cloth_change(step.duration(), step.speed()))
        };
        MIN_IMPULSE + unknown + self.noise.velocity(step.speed())
    }

    fn has_impulse(&self, motion: &BallMotion<'_>) -> bool {
        motion.impulse.length() > self.min_impulse(&motion.step)
    }

    /// How far a ball may seem from what it touches, m. An engine with a fixed step may act a step early, so a hard
    /// impulse is given more room.
    fn slop(&self, motion: &BallMotion<'_>) -> f64 {
        CONTACT_SLOP
            + self.noise.position_at(motion.step.speed())
            + if motion.is_hard { motion.step.max_travel() } else { 0.0 }
    }

    pub(super) fn diameter(&self) -> f64 {
        2.0 * self.table.radius
    }

    /// Every contact among some motions, in order of time.
    pub(super) fn contacts_among(&self, motions: &[BallMotion<'_>]) -> Vec<LoggedContact> {
        let mut pairs = self.touching_pairs(motions);
        let mut rails: Vec<(usize, ContactKind)> = Vec::new();
        for (index, motion) in motions.iter().enumerate().filter(|(_, motion)| !motion.step.is_still()) {
            let is_in_a_pair = pairs.iter().flatten().any(|&other| other == index);
            let met = Rail::ALL.iter().filter(|&&rail| {
                if is_in_a_pair {
                    self.meets_rail_as_well(motions, &pairs, index, rail)
                } else {
                    self.meets_rail(motion, rail)
                }
            });
            rails.extend(met.map(|&rail| (index, ContactKind::Rail(rail))));
        }
        let count = |index: usize, pairs: &[MotionPair], rails: &[(usize, ContactKind)]| {
            pairs.iter().flatten().chain(rails.iter().map(|(other, _)| other)).filter(|&&other| other == index).count()
        };
        // A hard impulse that is still unexplained may be the middle one of several contacts in the frame, or a jaw's.
        for (index, motion) in motions.iter().enumerate().filter(|(_, motion)| motion.is_hard) {
            if count(index, &pairs, &rails) > 0 {
                continue;
            }
            let is_within_reach = |other: &usize| {
                *other != index
                    && motions[*other].is_hard
                    && self.gap(motion, &motions[*other]) < motion.step.max_travel() + motions[*other].step.max_travel()
            };
            let nearer =
                |a: &usize, b: &usize| self.gap(motion, &motions[*a]).total_cmp(&self.gap(motion, &motions[*b]));
            if let Some(other) = (0..motions.len()).filter(is_within_reach).min_by(nearer) {
                pairs.push([index, other]);
            } else if self.table.is_by_a_pocket(motion.step.from.position, motion.step.max_travel()) {
                rails.push((index, ContactKind::Jaw));
            }
        }
        let is_alone = |pair: MotionPair| {
            pair.iter().all(|&index| count(index, &pairs, &rails) == 1) && !self.is_crowded(motions, pair)
        };
        let of_pair =
            |pair: &MotionPair| self.contact(&pair.map(|index| motions[index]), ContactKind::Ball, is_alone(*pair));
        let of_rail = |&(index, kind): &(usize, ContactKind)| {
            self.contact(&[motions[index]], kind, is_alone([index; 2]) && !self.may_have_kissed(motions, index))
        };
        let mut contacts: Vec<LoggedContact> = pairs.iter().map(of_pair).chain(rails.iter().map(of_rail)).collect();
        contacts.sort_by(|a, b| a.t.total_cmp(&b.t));
        contacts
    }

    /// The distance between two balls' surfaces, at whichever end of the step they are nearer, m.
    pub(super) fn gap(&self, first: &BallMotion<'_>, second: &BallMotion<'_>) -> f64 {
        let [first, second] = [first.step, second.step];
        first.from.position.distance(second.from.position).min(first.to.position.distance(second.to.position))
            - self.diameter()
    }

    /// Whether what seems a rail could have been a ball. One that is frozen to a rail hardly moves when it is hit.
    fn may_have_kissed(&self, motions: &[BallMotion<'_>], index: usize) -> bool {
        let motion = &motions[index];
        let reach = motion.step.max_travel() + CONTACT_SLOP;
        motions.iter().any(|other| other.step.ball != motion.step.ball && self.gap(motion, other) < reach)
    }

    /// Whether a third ball could have taken part.
    fn is_crowded(&self, motions: &[BallMotion<'_>], pair: MotionPair) -> bool {
        /// A ball within this many radii counts even if it is not moved: one in a row passes a whole impulse on.
        const FROZEN_GAP_RADII: f64 = 0.1;
        let is_near = |other: &BallMotion<'_>| {
            pair.iter().any(|&index| {
                self.gap(&motions[index], other)
                    < motions[index].step.max_travel() + other.step.max_travel() + CONTACT_SLOP
            })
        };
        let is_frozen = |other: &BallMotion<'_>| {
            pair.iter().any(|&index| self.gap(&motions[index], other) < FROZEN_GAP_RADII * self.table.radius)
        };
        let others = motions.iter().enumerate().filter(|(index, _)| !pair.contains(index));
        others.map(|(_, other)| other).any(|other| is_frozen(other) || (self.has_impulse(other) && is_near(other)))
    }

    fn touching_pairs(&self, motions: &[BallMotion<'_>]) -> Vec<MotionPair> {
        let mut pairs = Vec::new();
        for (first, motion) in motions.iter().enumerate().filter(|(_, motion)| self.has_impulse(motion)) {
            // Two balls that both have an impulse are looked at only once.
            let others = motions
                .iter()
                .enumerate()
                .filter(|&(second, other)| second > first || (second < first && !self.has_impulse(other)));
            pairs
                .extend(others.filter(|(_, other)| self.balls_touch(motion, other)).map(|(second, _)| [first, second]));
        }
        pairs
    }

    /// Whether two balls come within a diameter, extrapolated either way, and are pushed apart.
    fn balls_touch(&self, first: &BallMotion<'_>, second: &BallMotion<'_>) -> bool {
        /// The share by which a diameter that the log has shown may be out.
        const MEASURED_DIAMETER_ERROR: f64 = 0.02;
        /// The share by which a diameter that is known only from the chosen table may be out.
        const ASSUMED_DIAMETER_ERROR: f64 = 0.2;
        /// However fast they go, balls that pass further apart than this many diameters have not touched.
        const MAX_GAP_DIAMETERS: f64 = 0.25;
        /// The least cosine between the line of centres and the impulse, if only one of the balls is pushed.
        const MIN_ALIGNMENT: f64 = 0.9;
        let duration = first.step.duration();
        let diameter_error =
            if self.table.has_radius { MEASURED_DIAMETER_ERROR } else { ASSUMED_DIAMETER_ERROR } * self.diameter();
        let slop = self.slop(first).min(self.slop(second)).min(MAX_GAP_DIAMETERS * self.diameter())
            + if first.is_hard || second.is_hard { diameter_error } else { 0.0 };
        let ends = [(first.step.from, second.step.from, duration), (first.step.to, second.step.to, -duration)];
        ends.into_iter().any(|(one, other, time)| {
            let travel = (one.planar_velocity() - other.planar_velocity()) * time;
            let Some(line) = first_touch(one.position - other.position, travel, self.diameter(), slop) else {
                return false;
            };
            let pushes = [first.impulse.dot(line), -second.impulse.dot(line)];
            let are_both_pushed =
                pushes[0] > self.min_impulse(&first.step) && pushes[1] > self.min_impulse(&second.step);
            // Only one ball's being pushed is a fault, unless something else may have pushed it.
            let is_pushed_alone = |motion: &BallMotion<'_>, push: f64| {
                motion.is_hard
                    && push > MIN_ALIGNMENT * motion.impulse.length()
                    && self.table.nearest_rail(motion.step.from.position).1 > motion.step.max_travel()
            };
            let is_arriving = time > 0.0 && travel.dot(line) < 0.0;
            let are_both_hard = first.is_hard && second.is_hard && is_arriving && pushes[0].max(pushes[1]) > 0.0;
            are_both_pushed
                || are_both_hard
                || (is_arriving && (is_pushed_alone(first, pushes[0]) || is_pushed_alone(second, pushes[1])))
        })
    }

    fn meets_rail(&self, motion: &BallMotion<'_>, rail: Rail) -> bool {
        /// A ball that a hard impulse leaves with less than this share of its approach is stopped by the rail.
        const MAX_KEPT_SHARE: f64 = 0.1;
        /// The least cosine between the rail's normal and the impulse, which friction tilts.
        const MIN_ALIGNMENT: f64 = 0.5;
        let step = &motion.step;
        let RailTurn { speed_before: before, speed_after: after, .. } =
            RailTurn::between(step.from, step.to, rail.outward());
        let reach =
            before.max(0.0) * step.duration() + self.slop(motion) + self.table.rail_tolerance(rail, motion.is_hard);
        let is_turned = after < 0.0 || (motion.is_hard && after < MAX_KEPT_SHARE * before);
        let is_pushed =
            -motion.impulse.dot(rail.outward()) > self.min_impulse(step).max(MIN_ALIGNMENT * motion.impulse.length());
        // Spin may drive a ball back to a rail within the frame.
        let is_driven_back = motion.is_hard && self.cloth.is_sliding(&step.from.state());
        let approaches = before > self.noise.velocity(0.0) || is_driven_back;
        approaches && is_turned && is_pushed && self.table.clearance(rail, step.from.position) < reach
    }

    /// Whether a ball that meets another meets a rail too: the two have lost momentum towards one that it can reach.
    fn meets_rail_as_well(&self, motions: &[BallMotion<'_>], pairs: &[MotionPair], index: usize, rail: Rail) -> bool {
        let partners = pairs.iter().filter(|pair| pair.contains(&index)).flatten().filter(|&&other| other != index);
        let group = || partners.clone().chain([&index]).map(|&each| &motions[each]);
        let clearance = |motion: &BallMotion<'_>| {
            self.table
                .clearance(rail, motion.step.from.position)
                .min(self.table.clearance(rail, motion.step.to.position))
        };
        let reach = group().map(|motion| motion.step.max_travel()).fold(0.0, f64::max) + CONTACT_SLOP;
        let lost = -rail.outward().dot(group().map(|motion| motion.impulse).sum());
        let own = clearance(&motions[index]);
        own < reach
            && lost > 2.0 * self.log.max_cloth_change(motions[index].step.duration(), motions[index].step.speed())
            && group().all(|motion| clearance(motion) >= own)
    }

    fn contact(&self, motions: &[BallMotion<'_>], kind: ContactKind, is_alone: bool) -> LoggedContact {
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

/// The direction between two centres when they first come within `diameter`, or else when they are nearest, if that is
/// within `slop` more. They start `apart`, and that changes by `travel`.
fn first_touch(apart: DVec2, travel: DVec2, diameter: f64, slop: f64) -> Option<DVec2> {
    let nearest = closest_approach(apart, travel);
    let depth = (diameter * diameter - nearest.length_squared()).max(0.0).sqrt();
    let back = depth.min(nearest.distance(apart));
    (nearest.length() < diameter + slop).then(|| (nearest - travel.normalize_or_zero() * back).normalize_or_zero())
}

/// Where one centre is from another when they are nearest.
pub fn closest_approach(apart: DVec2, travel: DVec2) -> DVec2 {
    apart + travel * (-apart.dot(travel) / travel.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
