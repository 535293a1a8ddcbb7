//! An impact among three or more balls, resolved as one.
//!
//! Each contact is a damped Hertz spring. It never pulls, and carries Coulomb friction. Only the deflections are
//! integrated: the balls stay where they are, so real compression never shows as overlap.

use glam::DVec3;

use super::group::ContactGroup;
use super::hertz::{self, HERTZ_TIME, STEPS_PER_CONTACT};
use super::tip::Tip;
use crate::progress::CancelToken;
use crate::sim::math::{FixedPointGrid, pow};
use crate::sim::model::Params;
use crate::sim::physics::slate::MIN_BOUNCE_SPEED;
use crate::sim::physics::{Twist, ball_ball};

/// Hertz's constant for phenolic balls, N/m^1.5. It only decides which gaps close during an impact.
const STIFFNESS: f64 = 1e9;
/// The impact is over when no step's impulse exceeds this share of the bound on impulses. The exact sums round a much
/// smaller one to nothing, so it would never open its contact.
const MIN_IMPULSE_SHARE: f64 = 1e-14;
const MAX_STEPS: usize = 1_000_000;
/// After this many steps, about ten contacts, only a long wave or a faint tail is left, and the steps may grow.
const FINE_STEPS: usize = 450;
/// Once the steps may grow, their length is chosen again after this many.
const STEPS_PER_RESIZE: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
struct SpringNode {
    velocity: DVec3,
    /// Radius times angular velocity.
    surface: DVec3,
    impulse: DVec3,
    spin_impulse: DVec3,
    inverse_mass: f64,
    link_count: f64,
    touched: bool,
}

impl SpringNode {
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
    slip_mass: f64,
    /// The coefficient, taken when the contact first bears load, as the two-body law takes it.
    friction: Option<f64>,
    normal_impulse: f64,
    friction_impulse: DVec3,
}

#[derive(Debug, Default)]
pub struct Cluster {
    nodes: Vec<SpringNode>,
    springs: Vec<Spring>,
    /// A restitution, and the damping ratio that gives it.
    damping: Option<(f64, f64)>,
}

/// The extremes among the contacts.
#[derive(Default)]
struct SpringExtremes {
    /// The largest deflection, m.
    deepest: f64,
    /// The fastest change of a deflection, or closing of a gap, m/s.
    fastest: f64,
}

impl SpringExtremes {
    /// Whether nothing is left that would bounce. The solver of lasting contacts takes over from there.
    fn has_faded(&self, mass: f64) -> bool {
        /// Well below the slowest bounce, m/s.
        const FADED_SPEED: f64 = 0.1 * MIN_BOUNCE_SPEED;
        let stored = 0.4 * STIFFNESS * self.deepest * self.deepest * self.deepest.sqrt();
        self.fastest < FADED_SPEED && stored < 0.5 * mass * FADED_SPEED * FADED_SPEED
    }
}

/// What the length of a step is chosen from.
struct StepControl {
    /// The step that resolves the first and hardest blow, s.
    min_step: f64,
    /// The least reduced mass, kg.
    min_mass: f64,
    /// Damping shortens every step by this factor.
    step_divisor: f64,
}

impl StepControl {
    fn next_step(&self, step: f64, extremes: &SpringExtremes) -> f64 {
        /// A step grows by at most this factor, since a sudden change would itself start a wave.
        const MAX_GROWTH: f64 = 1.08;
        /// Half as many steps as for the first blow, which is the one that decides where balls go.
        const STEPS_PER_LATE_CONTACT: f64 = 20.0;
        /// The share of √(mass / stiffness) that a step may last. Leapfrog holds up to 0.9 with six neighbours.
        const STABILITY_FACTOR: f64 = 0.55;
        let accurate = HERTZ_TIME * extremes.deepest / (STEPS_PER_LATE_CONTACT * extremes.fastest);
        let stable = STABILITY_FACTOR * (self.min_mass / (STIFFNESS * extremes.deepest.sqrt())).sqrt();
        (accurate.min(stable) / self.step_divisor).clamp(self.min_step, MAX_GROWTH * step)
    }
}

impl Cluster {
    /// Finds every contact's impulse. Returns the work that they absorb, J, or `None` if the budget ran out.
    pub fn resolve(&mut self, group: &ContactGroup, params: &Params, cancel: &CancelToken) -> Option<f64> {
        let control = self.prepare(group, params.ball.restitution, 0.0);
        let bound = group.impulse_bound(0.0);
        self.integrate(group, params, &control, bound, cancel)?;
        let [linear, quadratic] = self.energy_gain(group, bound);
        if linear + quadratic <= 0.0 {
            return Some(-(linear + quadratic));
        }
        // With no damping the integrator's error may be a gain. Scaling all impulses alike removes it, and
        // keeps momentum.
        let share = -linear / quadratic;
        for node in &mut self.nodes {
            node.impulse *= share;
            node.spin_impulse *= share;
        }
        for spring in &mut self.springs {
            spring.normal_impulse *= share;
            spring.friction_impulse *= share;
        }
        Some(0.0)
    }

    /// Resolves an impact as [`Self::resolve`] does, with a cue that drives the first member until its tip lets go.
    pub fn resolve_stroke(
        &mut self,
        group: &ContactGroup,
        tip: &mut Tip,
        params: &Params,
        cancel: &CancelToken,
    ) -> Option<f64> {
        let control = self.prepare(group, params.ball.restitution, tip.max_ball_speed);
        let bound = group.impulse_bound(tip.max_ball_speed);
        let grid = FixedPointGrid::up_to(bound);
        let step = control.min_step.min(tip.step);
        for count in 0.. {
            let before = self.nodes[0].motion();
            let Some(impulse) = tip.push(&before, step) else { break };
            if count == MAX_STEPS || cancel.is_cancelled() {
                return None;
            }
            let struck = &mut self.nodes[0];
            struck.impulse += grid.snap3(impulse * tip.grip.thrust);
            struck.spin_impulse += grid.snap3(impulse * tip.grip.arm.cross(tip.grip.thrust));
            struck.touched = true;
            self.step(group, params, step, grid);
            tip.add_work(impulse, &before.towards(&self.nodes[0].motion(), 0.5));
        }
        self.integrate(group, params, &control, bound, cancel)?;
        let [linear, quadratic] = self.energy_gain(group, bound);
        // With no damping the integrator's error may be a gain, which is put down to the cue.
        tip.work = tip.work.max(linear + quadratic);
        Some(tip.work - (linear + quadratic))
    }

    /// Steps on until no spring pushes. `bound` is above every impulse, N s.
    fn integrate(
        &mut self,
        group: &ContactGroup,
        params: &Params,
        control: &StepControl,
        bound: f64,
        cancel: &CancelToken,
    ) -> Option<()> {
        let grid = FixedPointGrid::up_to(bound);
        let mut step = control.min_step;
        for count in 0.. {
            if self.step(group, params, step, grid) <= MIN_IMPULSE_SHARE * bound {
                break;
            }
            if count == MAX_STEPS || cancel.is_cancelled() {
                return None;
            }
            if count >= FINE_STEPS && count % STEPS_PER_RESIZE == 0 {
                let extremes = self.extremes();
                if extremes.has_faded(control.min_mass) {
                    break;
                }
                step = control.next_step(step, &extremes);
            }
        }
        Some(())
    }

    /// The change in the balls' energy, J, as its parts that are linear and quadratic in the impulses.
    ///
    /// The sums are snapped so that they too ignore the order.
    fn energy_gain(&self, group: &ContactGroup, bound: f64) -> [f64; 2] {
        let min_mass = group.members.iter().map(|member| member.body.mass).fold(f64::INFINITY, f64::min);
        let energy_grid = FixedPointGrid::up_to(bound * bound / min_mass / 16.0);
        let mut linear = 0.0;
        let mut quadratic = 0.0;
        for (node, member) in self.nodes.iter().zip(&group.members) {
            let surface = member.state.spin * member.body.radius;
            linear += energy_grid.snap(node.impulse.dot(member.state.velocity) + node.spin_impulse.dot(surface));
            quadratic += energy_grid.snap(
                (0.5 * node.impulse.length_squared() + 1.25 * node.spin_impulse.length_squared()) / member.body.mass,
            );
        }
        [linear, quadratic]
    }

    /// Sets up nodes and springs, for blows no slower than `min_speed`.
    fn prepare(&mut self, group: &ContactGroup, restitution: f64, min_speed: f64) -> StepControl {
        let cached = self.damping.filter(|(cached, _)| *cached == restitution);
        let (_, ratio) =
            *self.damping.insert(cached.unwrap_or_else(|| (restitution, hertz::damping_ratio(restitution))));
        self.nodes.clear();
        self.nodes.extend(group.members.iter().map(|member| SpringNode {
            velocity: member.state.velocity,
            surface: member.state.spin * member.body.radius,
            inverse_mass: 1.0 / member.body.mass,
            ..SpringNode::default()
        }));
        let mut fastest = min_speed;
        let mut min_mass = f64::INFINITY;
        for link in &group.links {
            for end in link.ends {
                self.nodes[end].link_count += 1.0;
            }
            fastest = fastest.max(link.approach);
            min_mass = min_mass.min(ball_ball::reduced_mass(group.bodies(link)));
        }
        let contact_time = HERTZ_TIME * pow(1.25 * min_mass * fastest * fastest / STIFFNESS, 0.4) / fastest;
        self.springs.clear();
        self.springs.extend(group.links.iter().map(|link| {
            let mass = ball_ball::reduced_mass(group.bodies(link));
            let [first, second] = link.ends.map(|end| self.nodes[end].link_count);
            Spring {
                ends: link.ends,
                normal: link.normal,
                deflection: -link.gap.max(0.0),
                damping: hertz::damping(ratio, mass, STIFFNESS),
                slip_mass: mass / (3.5 * first.max(second)),
                friction: None,
                normal_impulse: 0.0,
                friction_impulse: DVec3::ZERO,
            }
        }));
        let step_divisor = hertz::step_divisor(ratio);
        StepControl { min_step: contact_time / (STEPS_PER_CONTACT * step_divisor), min_mass, step_divisor }
    }

    fn extremes(&self) -> SpringExtremes {
        let mut extremes = SpringExtremes::default();
        for spring in &self.springs {
            let [a, b] = spring.ends;
            let approach = (self.nodes[a].velocity - self.nodes[b].velocity).dot(spring.normal);
            extremes.deepest = extremes.deepest.max(spring.deflection);
            extremes.fastest = extremes.fastest.max(if spring.deflection > 0.0 { approach.abs() } else { approach });
        }
        extremes
    }

    /// One leapfrog step. Returns the largest impulse along a normal, N s.
    #[inline]
    fn step(&mut self, group: &ContactGroup, params: &Params, step: f64, grid: FixedPointGrid) -> f64 {
        let mut max_impulse: f64 = 0.0;
        for spring in &mut self.springs {
            let [a, b] = spring.ends;
            let relative = self.nodes[a].velocity - self.nodes[b].velocity;
            let approach = relative.dot(spring.normal);
            spring.deflection += approach * step;
            if spring.deflection <= 0.0 {
                continue;
            }
            let normal_impulse = step * hertz::force(STIFFNESS, spring.damping, spring.deflection, approach);
            if normal_impulse <= 0.0 {
                continue;
            }
            max_impulse = max_impulse.max(normal_impulse);
            let slip = relative - approach * spring.normal
                + (self.nodes[a].surface + self.nodes[b].surface).cross(spring.normal);
            let slip_speed = slip.length();
            let friction = *spring.friction.get_or_insert_with(|| ball_ball::friction(slip_speed, params));
            let is_sliding = friction * normal_impulse < spring.slip_mass * slip_speed;
            let friction_impulse =
                slip * if is_sliding { friction * normal_impulse / slip_speed } else { spring.slip_mass };
            spring.normal_impulse += normal_impulse;
            spring.friction_impulse += friction_impulse;
            let impulse = grid.snap3(normal_impulse * spring.normal + friction_impulse);
            let spin_impulse = grid.snap3(friction_impulse.cross(spring.normal));
            for (end, impulse) in [(a, -impulse), (b, impulse)] {
                let node = &mut self.nodes[end];
                node.impulse += impulse;
                node.spin_impulse += spin_impulse;
                node.touched = true;
            }
        }
        for (node, member) in self.nodes.iter_mut().zip(&group.members).filter(|(node, _)| node.touched) {
            node.velocity = member.state.velocity + node.impulse * node.inverse_mass;
            node.surface = member.state.spin * member.body.radius + node.spin_impulse * (2.5 * node.inverse_mass);
        }
        max_impulse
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

    pub fn spin_impulse_on(&self, member: usize) -> DVec3 {
        self.nodes[member].spin_impulse
    }

    /// Each link's normal and friction impulse, N s.
    pub fn impulses(&self) -> impl Iterator<Item = (f64, DVec3)> {
        self.springs.iter().map(|spring| (spring.normal_impulse, spring.friction_impulse))
    }
}

#[cfg(test)]
mod tests;
