//! Finds what touched between two frames, by carrying each ball forwards from one and backwards from the other.

use glam::DVec2;

use super::cloth::is_airborne;
use super::context::LogContext;
use super::interval::{Step, meeting_time};
use super::log::Evidence;
use crate::sim::model::{BallState, Rail};
use crate::track::Sample;
use crate::track::turns::Turn;

/// The least change of velocity that counts as a contact, beyond the log's noise, m/s.
const FAINTEST: f64 = 0.008;
/// How far apart things may seem when they touch, beyond the log's noise, m.
const SLACK: f64 = 5e-4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Ball,
    Rail(Rail),
    /// Anything at a pocket.
    Jaw,
}

/// One ball's part in a contact.
#[derive(Clone, Copy, Debug)]
pub struct Party {
    pub ball: usize,
    pub before: BallState,
    pub after: BallState,
}

impl Party {
    pub fn change(&self) -> DVec2 {
        (self.after.velocity - self.before.velocity).truncate()
    }
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub t: f64,
    pub touch: Touch,
    /// Of two balls, the faster comes first.
    pub parties: Vec<Party>,
    /// The direction in which the first is pushed.
    pub normal: DVec2,
    /// Whether it is alone in its frame and on the cloth, so that the states before and after are its own.
    pub is_clear: bool,
}

impl Contact {
    pub fn balls(&self) -> Vec<usize> {
        self.parties.iter().map(|party| party.ball).collect()
    }

    pub fn place(&self) -> DVec2 {
        self.parties[0].before.position.truncate()
    }

    /// Of the first ball from the other, or from the cushion, along the normal.
    fn parting_speed(&self, state: fn(&Party) -> &BallState) -> f64 {
        let velocities =
            self.parties.iter().zip([1.0, -1.0]).map(|(party, sign)| sign * state(party).velocity.truncate());
        self.normal.dot(velocities.sum())
    }

    pub fn approach(&self) -> f64 {
        -self.parting_speed(|party| &party.before)
    }

    /// The speed of parting over the speed of approach.
    pub fn rebound_ratio(&self) -> f64 {
        self.parting_speed(|party| &party.after) / self.approach()
    }

    /// The impulse across the normal over that along it: the least coefficient of friction that it could have had.
    pub fn friction(&self) -> f64 {
        let impulse = self.impulse().abs();
        impulse.y / impulse.x
    }

    /// Along the normal and across it, for each unit of a ball's mass, m/s.
    pub fn impulse(&self) -> DVec2 {
        let changes = self.parties.iter().zip([1.0, -1.0]).map(|(party, sign)| sign * party.change());
        let mean = changes.sum::<DVec2>() / self.parties.len() as f64;
        DVec2::new(mean.dot(self.normal), mean.dot(self.normal.perp()))
    }
}

/// A step, with what the cloth does not explain of it.
#[derive(Clone, Copy)]
pub struct Move<'a> {
    pub step: Step<'a>,
    /// The change of velocity that is left over.
    pub kick: DVec2,
    /// Whether no cloth could have done it.
    pub is_hard: bool,
}

/// Two moves, by their places in a list.
type Pair = [usize; 2];

impl LogContext<'_> {
    pub(super) fn moved<'a>(&self, step: Step<'a>) -> Move<'a> {
        let expected = self.cloth.carry(&step.from.state(), step.duration()).velocity.truncate();
        let is_hard =
            step.change().length() > self.log.most_change(step.duration()) + self.noise.velocity(step.speed());
        Move { step, kick: step.to.planar_velocity() - expected, is_hard }
    }

    fn faintest(&self, step: &Step<'_>) -> f64 {
        // With no spin the cloth's part is not known, so it is taken to be what it was in the quieter step beside.
        let cloths = step.neighbouring_changes().into_iter().flatten().map(DVec2::length).reduce(f64::min);
        let unknown =
            if self.log.has_spin { 0.0 } else { cloths.unwrap_or(0.0).min(self.log.most_change(step.duration())) };
        FAINTEST + unknown + self.noise.velocity(step.speed())
    }

    /// An engine with a fixed step may act a step early, so a hard kick is given more room.
    fn slack(&self, moved: &Move<'_>) -> f64 {
        SLACK + self.noise.place(moved.step.speed()) + if moved.is_hard { moved.step.reach() } else { 0.0 }
    }

    pub(super) fn diameter(&self) -> f64 {
        2.0 * self.table.radius
    }

    /// Every contact among some moves, in order of time.
    pub(super) fn contacts_among(&self, moves: &[Move<'_>]) -> Vec<Contact> {
        let mut pairs = self.touching_pairs(moves);
        let mut rails: Vec<(usize, Touch)> = Vec::new();
        for (index, moved) in moves.iter().enumerate().filter(|(_, moved)| !moved.step.is_still()) {
            let is_in_a_pair = pairs.iter().flatten().any(|&other| other == index);
            let met = Rail::ALL.iter().filter(|&&rail| {
                if is_in_a_pair {
                    self.meets_rail_as_well(moves, &pairs, index, rail)
                } else {
                    self.meets_rail(moved, rail)
                }
            });
            rails.extend(met.map(|&rail| (index, Touch::Rail(rail))));
        }
        // What is left may be the middle one of several contacts in the frame, or a pocket's jaw.
        for (index, moved) in moves.iter().enumerate().filter(|(_, moved)| moved.is_hard) {
            if pairs.iter().flatten().chain(rails.iter().map(|(other, _)| other)).any(|&other| other == index) {
                continue;
            }
            let is_within_reach = |other: &usize| {
                *other != index
                    && moves[*other].is_hard
                    && self.gap(moved, &moves[*other]) < moved.step.reach() + moves[*other].step.reach()
            };
            let nearer = |a: &usize, b: &usize| self.gap(moved, &moves[*a]).total_cmp(&self.gap(moved, &moves[*b]));
            if let Some(other) = (0..moves.len()).filter(is_within_reach).min_by(nearer) {
                pairs.push([index, other]);
            } else if self.table.is_by_a_pocket(moved.step.from.position, moved.step.reach()) {
                rails.push((index, Touch::Jaw));
            }
        }
        let count = |index: usize| {
            pairs.iter().flatten().chain(rails.iter().map(|(other, _)| other)).filter(|&&other| other == index).count()
        };
        let of_pair = |pair: &Pair| {
            self.contact(
                &pair.map(|index| moves[index]),
                Touch::Ball,
                pair.iter().all(|&index| count(index) == 1) && !self.is_crowded(moves, *pair),
            )
        };
        let of_rail = |&(index, touch): &(usize, Touch)| {
            self.contact(&[moves[index]], touch, count(index) == 1 && !self.is_crowded(moves, [index; 2]))
        };
        let mut contacts: Vec<Contact> = pairs.iter().map(of_pair).chain(rails.iter().map(of_rail)).collect();
        contacts.sort_by(|a, b| a.t.total_cmp(&b.t));
        contacts
    }

    /// Between two balls' surfaces, at whichever end they are nearer.
    pub(super) fn gap(&self, first: &Move<'_>, second: &Move<'_>) -> f64 {
        let [first, second] = [first.step, second.step];
        first.from.position.distance(second.from.position).min(first.to.position.distance(second.to.position))
            - self.diameter()
    }

    /// Whether a third ball could have taken part.
    fn is_crowded(&self, moves: &[Move<'_>], pair: Pair) -> bool {
        let is_near = |other: &Move<'_>| {
            pair.iter()
                .any(|&index| self.gap(&moves[index], other) < moves[index].step.reach() + other.step.reach() + SLACK)
        };
        // A ball in a row passes an impulse on, and keeps none of it.
        let is_touched =
            |other: &Move<'_>| pair.iter().any(|&index| self.gap(&moves[index], other) < 0.1 * self.table.radius);
        let others = moves.iter().enumerate().filter(|(index, _)| !pair.contains(index));
        others
            .map(|(_, other)| other)
            .any(|other| is_touched(other) || (other.kick.length() > self.faintest(&other.step) && is_near(other)))
    }

    fn touching_pairs(&self, moves: &[Move<'_>]) -> Vec<Pair> {
        let is_kicked = |moved: &Move<'_>| moved.kick.length() > self.faintest(&moved.step);
        let mut pairs = Vec::new();
        for (first, moved) in moves.iter().enumerate().filter(|(_, moved)| is_kicked(moved)) {
            // A pair of kicked balls is looked at once.
            let others = moves
                .iter()
                .enumerate()
                .filter(|&(second, other)| second > first || (second < first && !is_kicked(other)));
            pairs.extend(others.filter(|(_, other)| self.touch(moved, other)).map(|(second, _)| [first, second]));
        }
        pairs
    }

    /// Whether two balls come within a diameter, carried either way, and are pushed apart.
    fn touch(&self, first: &Move<'_>, second: &Move<'_>) -> bool {
        let duration = first.step.duration();
        // Their radius may be known only from the chosen table.
        let doubt = if self.table.has_radius { 0.02 } else { 0.2 } * self.diameter();
        let slack = self.slack(first).min(self.slack(second)).min(0.25 * self.diameter())
            + if first.is_hard || second.is_hard { doubt } else { 0.0 };
        let ends = [(first.step.from, second.step.from, duration), (first.step.to, second.step.to, -duration)];
        ends.into_iter().any(|(one, other, time)| {
            let travel = (one.planar_velocity() - other.planar_velocity()) * time;
            let Some(line) = first_touch(one.position - other.position, travel, self.diameter(), slack) else {
                return false;
            };
            let pushes = [first.kick.dot(line), -second.kick.dot(line)];
            let are_both = pushes[0] > self.faintest(&first.step) && pushes[1] > self.faintest(&second.step);
            // Only one ball's being pushed is a fault, unless something else may have pushed it.
            let is_one = |moved: &Move<'_>, push: f64| {
                moved.is_hard
                    && push > 0.9 * moved.kick.length()
                    && self.table.nearest_rail(moved.step.from.position).1 > moved.step.reach()
            };
            let is_arriving = time > 0.0 && travel.dot(line) < 0.0;
            let are_both_hard = first.is_hard && second.is_hard && is_arriving && pushes[0].max(pushes[1]) > 0.0;
            are_both || are_both_hard || (is_arriving && (is_one(first, pushes[0]) || is_one(second, pushes[1])))
        })
    }

    fn meets_rail(&self, moved: &Move<'_>, rail: Rail) -> bool {
        let step = &moved.step;
        let Turn { speed_before: before, speed_after: after, .. } = Turn::between(step.from, step.to, rail.outward());
        let reach = before.max(0.0) * step.duration() + self.slack(moved) + self.table.doubt(rail, moved.is_hard);
        let is_turned = after < 0.0 || (moved.is_hard && after < 0.1 * before);
        let is_pushed = -moved.kick.dot(rail.outward()) > self.faintest(step).max(0.5 * moved.kick.length());
        // Spin may drive a ball back to a rail within the frame.
        (before > self.noise.velocity(0.0) || (moved.is_hard && self.cloth.is_sliding(&step.from.state())))
            && is_turned
            && is_pushed
            && self.table.clearance(rail, step.from.position) < reach
    }

    /// For a ball that also meets another: whether the two have lost momentum towards a rail that it can reach.
    fn meets_rail_as_well(&self, moves: &[Move<'_>], pairs: &[Pair], index: usize, rail: Rail) -> bool {
        let partners = pairs.iter().filter(|pair| pair.contains(&index)).flatten().filter(|&&other| other != index);
        let group = || partners.clone().chain([&index]).map(|&each| &moves[each]);
        let clearance = |moved: &Move<'_>| {
            self.table.clearance(rail, moved.step.from.position).min(self.table.clearance(rail, moved.step.to.position))
        };
        let reach = group().map(|moved| moved.step.reach()).fold(0.0, f64::max) + SLACK;
        let lost = -rail.outward().dot(group().map(|moved| moved.kick).sum());
        let own = clearance(&moves[index]);
        own < reach
            && lost > 2.0 * self.log.most_change(moves[index].step.duration())
            && group().all(|moved| clearance(moved) >= own)
    }

    fn contact(&self, moves: &[Move<'_>], touch: Touch, is_alone: bool) -> Contact {
        let first = moves[0].step;
        let duration = first.duration();
        let at = |time: f64| {
            let party = |moved: &Move<'_>| Party {
                ball: moved.step.ball,
                before: self.carry(&moved.step, moved.step.from, time),
                after: self.carry(&moved.step, moved.step.to, time - duration),
            };
            moves.iter().map(party).collect::<Vec<_>>()
        };
        let mut time =
            meeting_time(moves.iter().map(|moved| [moved.step.from.state(), moved.step.to.state()]), duration);
        // The paths curve, so the time is found again from where they then are.
        let straightened = |party: Party| {
            [(party.before, -time), (party.after, duration - time)]
                .map(|(state, time)| BallState { position: state.position + state.velocity * time, ..state })
        };
        time = meeting_time(at(time).into_iter().map(straightened), duration);
        let mut parties = at(time);
        parties.sort_by(|a, b| b.before.velocity.length().total_cmp(&a.before.velocity.length()));
        let normal = match (touch, &parties[..]) {
            (Touch::Rail(rail), _) => -rail.outward(),
            (_, [one, other]) => (one.before.position - other.before.position).truncate().normalize_or(DVec2::X),
            _ => parties[0].change().normalize_or(DVec2::X),
        };
        let is_at_a_pocket =
            self.table.may_have_pockets && self.table.is_by_a_pocket(parties[0].before.position.truncate(), 0.0);
        let is_clear =
            is_alone && touch != Touch::Jaw && !is_at_a_pocket && moves.iter().all(|moved| self.is_plain(moved, touch));
        let contact = Contact { t: first.from.t + time, touch, parties, normal, is_clear };
        Contact { is_clear: is_clear && contact.approach() > 0.0, ..contact }
    }

    /// Carries one of a step's frames. With no spin to go by, it is as in the step beside that frame.
    fn carry(&self, step: &Step<'_>, sample: &Sample, time: f64) -> BallState {
        let mut state = self.cloth.carry(&sample.state(), time);
        let [earlier, later] = step.neighbouring_changes();
        let beside = if std::ptr::eq(sample, step.from) { earlier } else { later };
        if let Some(change) = beside.filter(|change| change.length() < self.log.most_change(step.duration()))
            && !self.log.has_spin
            && self.log.evidence != Evidence::Camera
        {
            let gain = change.extend(0.0) * time / step.duration();
            state.position += 0.5 * gain * time;
            state.velocity += gain;
        }
        state
    }

    /// Whether nothing blurs a ball's part in its one contact: no flight, no contact that lasts into the next frame,
    /// and no rail that a pair of balls might have met too.
    fn is_plain(&self, moved: &Move<'_>, touch: Touch) -> bool {
        /// Above this a ball meets things at another angle, m.
        const HIGH: f64 = 0.003;
        let step = &moved.step;
        let most = self.log.most_change(step.duration()) + self.noise.velocity(step.speed());
        let is_brief = step.neighbouring_changes().into_iter().flatten().all(|change| change.length() < most);
        let is_low = step.from.height < HIGH && (!is_airborne(&step.from.state()) || step.from.velocity.z.abs() < 0.25);
        let [earlier, later] = step.neighbouring_changes();
        let is_unslowed = |(sample, change): (&Sample, Option<DVec2>)| {
            change.is_some_and(|change| self.cloth.is_unslowed(sample, change, step.duration(), &self.noise))
        };
        let may_hop = !self.log.has_height && [(step.from, earlier), (step.to, later)].into_iter().any(is_unslowed);
        let is_by = |rail: Rail| {
            let [before, after] = [step.from, step.to].map(|sample| self.table.clearance(rail, sample.position));
            before + after < step.speed() * step.duration() + 2.0 * SLACK
        };
        let is_by_another_rail = Rail::ALL.iter().any(|&rail| touch != Touch::Rail(rail) && is_by(rail));
        !step.is_blurred() && is_brief && is_low && !may_hop && !is_by_another_rail
    }
}

/// The direction between two centres when they first come within `diameter`, or else when they are nearest, if that is
/// within `slack` more. They start `apart`, and that changes by `travel`.
fn first_touch(apart: DVec2, travel: DVec2, diameter: f64, slack: f64) -> Option<DVec2> {
    let nearest = closest_approach(apart, travel);
    let depth = (diameter * diameter - nearest.length_squared()).max(0.0).sqrt();
    let back = depth.min(nearest.distance(apart));
    (nearest.length() < diameter + slack).then(|| (nearest - travel.normalize_or_zero() * back).normalize_or_zero())
}

/// Where one centre is from another when they are nearest.
pub fn closest_approach(apart: DVec2, travel: DVec2) -> DVec2 {
    apart + travel * (-apart.dot(travel) / travel.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}
