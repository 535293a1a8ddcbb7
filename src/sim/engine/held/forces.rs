//! The forces in a group of lasting contacts, constant over one step.
//!
//! A contact pushes just enough to keep its gap from closing by the step's end, and never pulls. Friction obeys
//! Coulomb's law at the step's end, which makes sticking exact. All contacts are updated from the same state (Jacobi's
//! iteration) and summed exactly, so their order cannot matter. The cloth's response is in closed form.

use glam::DVec3;

use super::ball::HeldBall;
use super::contact::{Against, HELD_GAP, HeldContact};
use super::momentum::NesterovMomentum;
use crate::sim::engine::detect::CONTACT_SLOP;
use crate::sim::engine::group::{ContactGroup, GroupMember};
use crate::sim::engine::world::World;
use crate::sim::math::FixedPointGrid;
use crate::sim::model::{Motion, MotionState};
use crate::sim::physics::{ball_ball, cushion};

/// The iteration has converged when no velocity changes by more than this, m/s.
const MAX_RESIDUAL: f64 = 1e-12;
/// An impulse that changes a velocity by less than this may be only the iteration's residual, m/s.
const MIN_LOAD: f64 = 10.0 * MAX_RESIDUAL;
/// What stopping a contact may leave of its gap by rounding, m.
const ROUNDED_GAP: f64 = 0.1 * CONTACT_SLOP;
pub const MAX_ITERATIONS: usize = 400;
/// A speed or slip below this has no direction, m/s.
pub const NEGLIGIBLE_SPEED: f64 = 1e-8;

/// The grid on which a group's impulses are summed exactly.
pub fn impulse_grid(group: &ContactGroup) -> FixedPointGrid {
    /// Gravity and the cloth load even a group that is still, so the grid allows for at least this speed, m/s.
    const MIN_SPEED: f64 = 1.0;
    FixedPointGrid::up_to(group.impulse_bound(MIN_SPEED))
}

#[derive(Debug, Default)]
pub struct HeldForces {
    pub balls: Vec<HeldBall>,
    pub contacts: Vec<HeldContact>,
    pub momentum: NesterovMomentum,
    pub(super) step: f64,
    pub(super) converged: bool,
}

impl HeldForces {
    pub fn prepare(&mut self, world: &World, group: &ContactGroup, min_bounce: f64) {
        let contact = |member, against, normal, gap, approach, friction| HeldContact {
            member,
            against,
            normal,
            gap,
            approach,
            friction,
            mass: 0.0,
            normal_impulse: 0.0,
            friction_impulse: DVec3::ZERO,
        };
        self.contacts.clear();
        self.contacts.extend(group.links.iter().map(|link| {
            let (_, slip) = ball_ball::approach_and_slip(group.states(link), group.bodies(link), link.normal);
            let friction = ball_ball::friction(slip.length(), &world.params);
            contact(link.ends[0], Against::Ball(link.ends[1]), link.normal, link.gap, link.approach, friction)
        }));
        self.balls.clear();
        for (index, GroupMember { ball, body, state }) in group.members.iter().enumerate() {
            world.boundary.near(state.position, body, HELD_GAP, |part, gap| {
                let normal = -gap.normal();
                let friction = cushion::friction(&world.params.cushion);
                let approach = state.velocity.dot(normal);
                if approach < min_bounce {
                    let cushion = Against::Cushion(part);
                    self.contacts.push(contact(index, cushion, normal, gap.distance, approach, friction));
                }
            });
            let cloth = world.cloth(*ball);
            let on_cloth = state.is_on_cloth(body.radius);
            self.balls.push(HeldBall {
                cloth,
                on_cloth,
                loaded: false,
                was_stopped: false,
                contact_count: 0.0,
                impulse: DVec3::ZERO,
                spin_impulse: DVec3::ZERO,
                after: *state,
            });
        }
        for member in self.contacts.iter().flat_map(HeldContact::members) {
            self.balls[member].contact_count += 1.0;
        }
        for contact in &mut self.contacts {
            let shares =
                contact.members().map(|member| self.balls[member].contact_count / group.members[member].body.mass);
            contact.mass = 1.0 / shares.sum::<f64>();
        }
    }

    pub fn solve(&mut self, world: &World, group: &ContactGroup, step: f64) {
        self.step = step;
        for contact in &mut self.contacts {
            contact.normal_impulse = 0.0;
            contact.friction_impulse = DVec3::ZERO;
        }
        let grid = impulse_grid(group);
        let tolerance = self.tolerance(grid);
        // Friction may not converge. It is then left as it is, and the normal impulses, which always do, close gaps.
        let mut converges = |with_friction: bool| {
            (0..MAX_ITERATIONS)
                .any(|_| world.cancel.is_cancelled() || self.iterate(world, group, grid, with_friction) < tolerance)
        };
        self.converged = converges(true) || converges(false);
    }

    /// The change at which an iteration has converged, m/s. A large group's sums are too coarse for the usual one.
    pub fn tolerance(&self, grid: FixedPointGrid) -> f64 {
        let lightest = self.contacts.iter().map(|contact| contact.mass).fold(f64::INFINITY, f64::min);
        MAX_RESIDUAL.max(2.0 * grid.spacing() / lightest)
    }

    pub fn gather_impulses(&mut self, grid: FixedPointGrid) {
        for ball in &mut self.balls {
            ball.impulse = DVec3::ZERO;
            ball.spin_impulse = DVec3::ZERO;
            ball.loaded = false;
        }
        for contact in self.contacts.iter().filter(|contact| contact.normal_impulse > 0.0) {
            let impulse = grid.snap3(contact.normal_impulse * contact.normal + contact.friction_impulse);
            let spin_impulse = grid.snap3(contact.friction_impulse.cross(contact.normal));
            for (member, impulse) in contact.members().zip([-impulse, impulse]) {
                let ball = &mut self.balls[member];
                ball.impulse += impulse;
                ball.spin_impulse += spin_impulse;
                ball.loaded |= contact.normal_impulse > MIN_LOAD * contact.mass;
            }
        }
    }

    /// One round of Jacobi's iteration. Returns the largest change that it made, m/s.
    fn iterate(&mut self, world: &World, group: &ContactGroup, grid: FixedPointGrid, with_friction: bool) -> f64 {
        self.gather_impulses(grid);
        for (ball, member) in self.balls.iter_mut().zip(&group.members) {
            ball.after = ball.respond(member, self.step, world.params.airborne);
        }
        let mut change: f64 = 0.0;
        for index in 0..self.contacts.len() {
            let shortfall = self.sinking(world, group, &self.contacts[index], self.step);
            let contact = &mut self.contacts[index];
            // What the stop left by rounding needs no force. In a long line it would load, and so hold, every ball.
            if contact.normal_impulse == 0.0 && shortfall < ROUNDED_GAP {
                continue;
            }
            // Rounding in a gap looks like a speed when the step is short, and must not hold up convergence.
            let noise = 4.0 * f64::EPSILON * group.members[contact.member].body.radius / self.step;
            change = change.max(contact.update_normal_impulse(2.0 * shortfall / self.step) - noise);
            let (_, slip) = contact.approach_and_slip(group, |member| self.balls[member].after);
            let previous = contact.friction_impulse;
            let wanted = if with_friction { previous + slip * (contact.mass / 3.5) } else { previous };
            contact.friction_impulse = wanted.clamp_length_max(contact.friction * contact.normal_impulse);
            change = change.max((contact.friction_impulse - previous).abs().max_element() / contact.mass);
        }
        change
    }

    /// How far below zero, or below its start if that was lower, a contact's gap is after `elapsed`, m.
    ///
    /// The depth comes from displacements, which are small, and not from positions, which would round them away.
    pub(super) fn sinking(&self, world: &World, group: &ContactGroup, contact: &HeldContact, elapsed: f64) -> f64 {
        let travel = |member: usize| {
            let velocity = group.members[member].state.velocity;
            (velocity + (self.balls[member].after.velocity - velocity) * (0.5 * elapsed / self.step)) * elapsed
        };
        let GroupMember { body, state, .. } = &group.members[contact.member];
        let opening = match contact.against {
            Against::Ball(other) => {
                let offset = group.members[other].state.position - state.position;
                let shift = travel(other) - travel(contact.member);
                shift.dot(2.0 * offset + shift) / (offset.length() + (offset + shift).length())
            }
            // The mean of the normals at the two ends is exact for a circle.
            Against::Cushion(part) => {
                let shift = travel(contact.member);
                0.5 * shift.dot(world.boundary.gap(part, state.position + shift, body).normal() - contact.normal)
            }
        };
        -(opening + contact.gap.max(0.0))
    }

    /// A member's motion under the forces found.
    pub fn motion(&self, group: &ContactGroup, member: usize) -> Motion {
        let start = group.members[member].state;
        let ball = &self.balls[member];
        let acceleration = (ball.after.velocity - start.velocity) / self.step;
        let spin_rate = (ball.after.spin - start.spin) / self.step;
        let motion = Motion { state: MotionState::Sliding, held: true, start, acceleration, spin_rate };
        let midway = motion.after(0.5 * self.step);
        Motion { state: if ball.on_cloth { ball.cloth.classify(&midway) } else { MotionState::Airborne }, ..motion }
    }
}
