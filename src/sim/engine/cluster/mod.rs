//! An impact among three or more balls, resolved as one.
//!
//! Each contact is a damped Hertz spring. It never pulls, and carries Coulomb friction. Only the deflections are
//! integrated: the balls stay where they are, so real compression never shows as overlap.

use glam::DVec3;

use super::group::Group;
use super::hertz::{self, HERTZ_TIME, STEPS_PER_CONTACT};
use super::tip::Tip;
use crate::progress::CancelToken;
use crate::sim::math::{Grid, pow};
use crate::sim::model::Params;
use crate::sim::physics::slate::LEAST_BOUNCE;
use crate::sim::physics::{Twist, ball_ball};

/// Hertz's constant for phenolic balls, N/m^1.5. It only decides which gaps close during an impact.
const STIFFNESS: f64 = 1e9;
/// The impact is over when no push exceeds this share of the bound on impulses. The exact sums round a push much
/// smaller than this to nothing, so it would never open its contact.
const LEAST_PUSH: f64 = 1e-14;
const STEP_BUDGET: usize = 1_000_000;
/// After this many steps, about ten contacts, only a long wave or a faint tail is left, and the steps may grow.
const FINE_STEPS: usize = 450;
/// From then on, the step is chosen again after this many.
const STEPS_AT_ONE_PACE: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    velocity: DVec3,
    /// Radius times angular velocity.
    surface: DVec3,
    impulse: DVec3,
    twist: DVec3,
    inverse_mass: f64,
    links: f64,
    touched: bool,
}

impl Node {
    fn motion(&self) -> Twist {
        Twist { velocity: self.velocity, surface: self.surface }
    }
}

#[derive(Clone, Copy, Debug)]
struct Spring {
    ends: [usize; 2],
    normal: DVec3,
    /// Negative while there is a gap, m.
    deflection: f64,
    damping: f64,
    /// The impulse that one step may spend on each m/s of slip. Contacts on one ball share it, or they would overshoot.
    grip: f64,
    /// Taken when the contact first bears load, as the two-body law takes it.
    friction: Option<f64>,
    normal_impulse: f64,
    friction_impulse: DVec3,
}

#[derive(Debug, Default)]
pub struct Cluster {
    nodes: Vec<Node>,
    springs: Vec<Spring>,
    /// A restitution, and the damping ratio that gives it.
    damping: Option<(f64, f64)>,
}

/// The extremes among the contacts.
#[derive(Default)]
struct Strain {
    /// m
    deepest: f64,
    /// The fastest change of a deflection, or closing of a gap, m/s.
    fastest: f64,
}

impl Strain {
    /// Whether nothing is left that would bounce. The solver of lasting contacts takes over from there.
    fn has_faded(&self, mass: f64) -> bool {
        const FAINT: f64 = 0.1 * LEAST_BOUNCE;
        let stored = 0.4 * STIFFNESS * self.deepest * self.deepest * self.deepest.sqrt();
        self.fastest < FAINT && stored < 0.5 * mass * FAINT * FAINT
    }
}

/// What the length of a step is chosen from.
struct Pace {
    /// Enough for the first and hardest blow, s.
    shortest: f64,
    /// The least reduced mass, kg.
    lightest: f64,
    /// Damping shortens every step by this factor.
    caution: f64,
}

impl Pace {
    fn next_step(&self, step: f64, strain: &Strain) -> f64 {
        /// A sudden change of step would itself start a wave.
        const GROWTH: f64 = 1.08;
        /// Half as many as for the first blow, which is the one that decides where balls go.
        const STEPS_PER_LATE_CONTACT: f64 = 20.0;
        let accurate = HERTZ_TIME * strain.deepest / (STEPS_PER_LATE_CONTACT * strain.fastest);
        // Leapfrog holds up to 0.9 of this root for a ball with six neighbours.
        let stable = 0.55 * (self.lightest / (STIFFNESS * strain.deepest.sqrt())).sqrt();
        (accurate.min(stable) / self.caution).clamp(self.shortest, GROWTH * step)
    }
}

impl Cluster {
    /// Finds every contact's impulse. Returns the work that they absorb, J, or `None` if the budget ran out.
    pub fn resolve(&mut self, group: &Group, params: &Params, cancel: &CancelToken) -> Option<f64> {
        let pace = self.prepare(group, params.ball.restitution, 0.0);
        let bound = group.impulse_bound(0.0);
        self.run_out(group, params, &pace, bound, cancel)?;
        let [linear, quadratic] = self.energy_gain(group, bound);
        if linear + quadratic <= 0.0 {
            return Some(-(linear + quadratic));
        }
        // With no damping the integrator's error may be a gain. Scaling all impulses alike removes it, and
        // keeps momentum.
        let share = -linear / quadratic;
        for node in &mut self.nodes {
            node.impulse *= share;
            node.twist *= share;
        }
        for spring in &mut self.springs {
            spring.normal_impulse *= share;
            spring.friction_impulse *= share;
        }
        Some(0.0)
    }

    /// The same, with a cue that drives the first member until its tip lets go.
    pub fn resolve_stroke(
        &mut self,
        group: &Group,
        tip: &mut Tip,
        params: &Params,
        cancel: &CancelToken,
    ) -> Option<f64> {
        let pace = self.prepare(group, params.ball.restitution, tip.fastest_ball);
        let bound = group.impulse_bound(tip.fastest_ball);
        let grid = Grid::up_to(bound);
        let step = pace.shortest.min(tip.step);
        for count in 0.. {
            let before = self.nodes[0].motion();
            let Some(push) = tip.push(&before, step) else { break };
            if count == STEP_BUDGET || cancel.is_cancelled() {
                return None;
            }
            let struck = &mut self.nodes[0];
            struck.impulse += grid.snap3(push * tip.grip.thrust);
            struck.twist += grid.snap3(push * tip.grip.arm.cross(tip.grip.thrust));
            struck.touched = true;
            self.step(group, params, step, grid);
            tip.count_work(push, &before.towards(&self.nodes[0].motion(), 0.5));
        }
        self.run_out(group, params, &pace, bound, cancel)?;
        let [linear, quadratic] = self.energy_gain(group, bound);
        // With no damping the integrator's error may be a gain, which is put down to the cue.
        tip.work = tip.work.max(linear + quadratic);
        Some(tip.work - (linear + quadratic))
    }

    /// Steps on until no spring pushes. `bound` is above every impulse, N s.
    fn run_out(&mut self, group: &Group, params: &Params, pace: &Pace, bound: f64, cancel: &CancelToken) -> Option<()> {
        let grid = Grid::up_to(bound);
        let mut step = pace.shortest;
        for count in 0.. {
            if self.step(group, params, step, grid) <= LEAST_PUSH * bound {
                break;
            }
            if count == STEP_BUDGET || cancel.is_cancelled() {
                return None;
            }
            if count >= FINE_STEPS && count % STEPS_AT_ONE_PACE == 0 {
                let strain = self.strain();
                if strain.has_faded(pace.lightest) {
                    break;
                }
                step = pace.next_step(step, &strain);
            }
        }
        Some(())
    }

    /// The change in the balls' energy, J, as its parts that are linear and quadratic in the impulses.
    ///
    /// The sums are snapped so that they too ignore the order.
    fn energy_gain(&self, group: &Group, bound: f64) -> [f64; 2] {
        let lightest = group.members.iter().map(|member| member.body.mass).fold(f64::INFINITY, f64::min);
        let energy_grid = Grid::up_to(bound * bound / lightest / 16.0);
        let mut linear = 0.0;
        let mut quadratic = 0.0;
        for (node, member) in self.nodes.iter().zip(&group.members) {
            let surface = member.state.spin * member.body.radius;
            linear += energy_grid.snap(node.impulse.dot(member.state.velocity) + node.twist.dot(surface));
            quadratic += energy_grid
                .snap((0.5 * node.impulse.length_squared() + 1.25 * node.twist.length_squared()) / member.body.mass);
        }
        [linear, quadratic]
    }

    /// Sets up nodes and springs, for blows no slower than `least_speed`.
    fn prepare(&mut self, group: &Group, restitution: f64, least_speed: f64) -> Pace {
        let known = self.damping.filter(|(known, _)| *known == restitution);
        let (_, ratio) =
            *self.damping.insert(known.unwrap_or_else(|| (restitution, hertz::damping_ratio(restitution))));
        self.nodes.clear();
        self.nodes.extend(group.members.iter().map(|member| Node {
            velocity: member.state.velocity,
            surface: member.state.spin * member.body.radius,
            inverse_mass: 1.0 / member.body.mass,
            ..Node::default()
        }));
        let mut fastest = least_speed;
        let mut lightest = f64::INFINITY;
        for link in &group.links {
            for end in link.ends {
                self.nodes[end].links += 1.0;
            }
            fastest = fastest.max(link.approach);
            lightest = lightest.min(ball_ball::reduced_mass(group.bodies(link)));
        }
        let contact_time = HERTZ_TIME * pow(1.25 * lightest * fastest * fastest / STIFFNESS, 0.4) / fastest;
        self.springs.clear();
        self.springs.extend(group.links.iter().map(|link| {
            let mass = ball_ball::reduced_mass(group.bodies(link));
            Spring {
                ends: link.ends,
                normal: link.normal,
                deflection: -link.gap.max(0.0),
                damping: hertz::damping(ratio, mass, STIFFNESS),
                grip: mass / (3.5 * self.nodes[link.ends[0]].links.max(self.nodes[link.ends[1]].links)),
                friction: None,
                normal_impulse: 0.0,
                friction_impulse: DVec3::ZERO,
            }
        }));
        let caution = hertz::caution(ratio);
        Pace { shortest: contact_time / (STEPS_PER_CONTACT * caution), lightest, caution }
    }

    fn strain(&self) -> Strain {
        let mut strain = Strain::default();
        for spring in &self.springs {
            let [a, b] = spring.ends;
            let approach = (self.nodes[a].velocity - self.nodes[b].velocity).dot(spring.normal);
            strain.deepest = strain.deepest.max(spring.deflection);
            strain.fastest = strain.fastest.max(if spring.deflection > 0.0 { approach.abs() } else { approach });
        }
        strain
    }

    /// One leapfrog step. Returns the largest impulse along a normal, N s.
    #[inline]
    fn step(&mut self, group: &Group, params: &Params, step: f64, grid: Grid) -> f64 {
        let mut hardest: f64 = 0.0;
        for spring in &mut self.springs {
            let [a, b] = spring.ends;
            let relative = self.nodes[a].velocity - self.nodes[b].velocity;
            let approach = relative.dot(spring.normal);
            spring.deflection += approach * step;

            if spring.deflection <= 0.0 {
                continue;
            }

            let push = step * hertz::force(STIFFNESS, spring.damping, spring.deflection, approach);
            if push <= 0.0 {
                continue;
            }
            hardest = hardest.max(push);
            let slip = relative - approach * spring.normal
                + (self.nodes[a].surface + self.nodes[b].surface).cross(spring.normal);
            let slip_speed = slip.length();
            let friction = *spring.friction.get_or_insert_with(|| ball_ball::friction(slip_speed, params));
            let drag = slip
                * if friction * push < spring.grip * slip_speed { friction * push / slip_speed } else { spring.grip };
            spring.normal_impulse += push;
            spring.friction_impulse += drag;
            let impulse = grid.snap3(push * spring.normal + drag);
            let twist = grid.snap3(drag.cross(spring.normal));
            for (end, impulse) in [(a, -impulse), (b, impulse)] {
                let node = &mut self.nodes[end];
                node.impulse += impulse;
                node.twist += twist;
                node.touched = true;
            }
        }
        for (node, member) in self.nodes.iter_mut().zip(&group.members).filter(|(node, _)| node.touched) {
            node.velocity = member.state.velocity + node.impulse * node.inverse_mass;
            node.surface = member.state.spin * member.body.radius + node.twist * (2.5 * node.inverse_mass);
        }
        hardest
    }

    /// The one link that bore any load, if no other did.
    pub fn only_contact(&self) -> Option<usize> {
        let mut loaded = (0..self.springs.len()).filter(|&link| self.springs[link].normal_impulse > 0.0);
        let first = loaded.next()?;
        loaded.next().is_none().then_some(first)
    }

    pub fn has_contacts(&self) -> bool {
        self.springs.iter().any(|spring| spring.normal_impulse > 0.0)
    }

    pub fn touched(&self, member: usize) -> bool {
        self.nodes[member].touched
    }

    pub fn impulse_on(&self, member: usize) -> DVec3 {
        self.nodes[member].impulse
    }

    pub fn twist_on(&self, member: usize) -> DVec3 {
        self.nodes[member].twist
    }

    /// Each link's normal and friction impulse, N s.
    pub fn impulses(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.springs.iter().map(|spring| (spring.normal_impulse, spring.friction_impulse))
    }
}

#[cfg(test)]
mod tests;
