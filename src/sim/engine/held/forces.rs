//! The forces in a group of lasting contacts, constant over one step.
//!
//! A contact pushes just enough to keep its gap from closing by the step's end, and never pulls. Friction obeys
//! Coulomb's law at the step's end, which makes sticking exact. All contacts are updated from the same state (Jacobi's
//! iteration) and summed exactly, so their order cannot matter. The cloth's reply to each trial is in closed form.

use glam::DVec3;

use super::ball::Ball;
use super::contact::{Against, Contact, HELD_GAP};
use super::momentum::Momentum;
use crate::sim::engine::detect::CONTACT_SLOP;
use crate::sim::engine::group::{Group, Member};
use crate::sim::engine::world::World;
use crate::sim::math::Grid;
use crate::sim::model::{Motion, MotionState};
use crate::sim::physics::{ball_ball, cushion};

/// The iteration has converged when no velocity changes by more than this, m/s.
const RESIDUAL: f64 = 1e-12;
/// A push that changes a velocity by less than this may be only that residual, m/s.
const LEAST_LOAD: f64 = 10.0 * RESIDUAL;
/// What stopping a contact may leave of its gap by rounding, m.
const ROUNDED_GAP: f64 = 0.1 * CONTACT_SLOP;
pub const ITERATIONS: usize = 400;
/// A speed or slip below this has no direction, m/s.
pub const NEGLIGIBLE: f64 = 1e-8;

#[derive(Debug, Default)]
pub struct Forces {
    pub balls: Vec<Ball>,
    pub contacts: Vec<Contact>,
    pub momentum: Momentum,
    pub(super) step: f64,
    pub(super) converged: bool,
}

impl Forces {
    pub fn prepare(&mut self, world: &World, group: &Group, least_bounce: f64) {
        let contact = |member, against, normal, gap, approach, friction| Contact {
            member,
            against,
            normal,
            gap,
            approach,
            friction,
            mass: 0.0,
            push: 0.0,
            drag: DVec3::ZERO,
        };
        self.contacts.clear();
        self.contacts.extend(group.links.iter().map(|link| {
            let (_, slip) = ball_ball::approach_and_slip(group.states(link), group.bodies(link), link.normal);
            let friction = ball_ball::friction(slip.length(), &world.params);
            contact(link.ends[0], Against::Ball(link.ends[1]), link.normal, link.gap, link.approach, friction)
        }));
        self.balls.clear();
        for (place, Member { ball, body, state }) in group.members.iter().enumerate() {
            world.boundary.near(state.position, body, HELD_GAP, |part, gap| {
                let normal = -gap.normal();
                let friction = cushion::friction(&world.params.cushion);
                if state.velocity.dot(normal) < least_bounce {
                    self.contacts.push(contact(
                        place,
                        Against::Cushion(part),
                        normal,
                        gap.distance,
                        state.velocity.dot(normal),
                        friction,
                    ));
                }
            });
            let cloth = world.cloth(*ball);
            let on_cloth = state.is_on_cloth(body.radius);
            self.balls.push(Ball {
                cloth,
                on_cloth,
                loaded: false,
                checked: false,
                contacts: 0.0,
                impulse: DVec3::ZERO,
                twist: DVec3::ZERO,
                after: *state,
            });
        }
        for member in self.contacts.iter().flat_map(Contact::members) {
            self.balls[member].contacts += 1.0;
        }
        for contact in &mut self.contacts {
            let shares = contact.members().map(|member| self.balls[member].contacts / group.members[member].body.mass);
            contact.mass = 1.0 / shares.sum::<f64>();
        }
    }

    pub fn solve(&mut self, world: &World, group: &Group, step: f64) {
        self.step = step;
        for contact in &mut self.contacts {
            contact.push = 0.0;
            contact.drag = DVec3::ZERO;
        }
        let grid = Grid::up_to(group.impulse_bound(1.0));
        let tolerance = self.tolerance(grid);
        // Friction may not settle. It is then left as it stands, and the pushes, which always do, close the gaps.
        let mut settles = |with_friction: bool| {
            (0..ITERATIONS)
                .any(|_| world.cancel.is_cancelled() || self.iterate(world, group, grid, with_friction) < tolerance)
        };
        self.converged = settles(true) || settles(false);
    }

    /// The change at which an iteration has converged, m/s. A large group's sums are too coarse for the usual one.
    pub fn tolerance(&self, grid: Grid) -> f64 {
        let lightest = self.contacts.iter().map(|contact| contact.mass).fold(f64::INFINITY, f64::min);
        RESIDUAL.max(2.0 * grid.spacing() / lightest)
    }

    pub fn gather_impulses(&mut self, grid: Grid) {
        for ball in &mut self.balls {
            ball.impulse = DVec3::ZERO;
            ball.twist = DVec3::ZERO;
            ball.loaded = false;
        }
        for contact in self.contacts.iter().filter(|contact| contact.push > 0.0) {
            let impulse = grid.snap3(contact.push * contact.normal + contact.drag);
            let twist = grid.snap3(contact.drag.cross(contact.normal));
            for (member, impulse) in contact.members().zip([-impulse, impulse]) {
                let ball = &mut self.balls[member];
                ball.impulse += impulse;
                ball.twist += twist;
                ball.loaded |= contact.push > LEAST_LOAD * contact.mass;
            }
        }
    }

    /// Returns the largest change that it made, m/s.
    fn iterate(&mut self, world: &World, group: &Group, grid: Grid, with_friction: bool) -> f64 {
        self.gather_impulses(grid);
        for (ball, member) in self.balls.iter_mut().zip(&group.members) {
            ball.after = ball.respond(member, self.step, world.params.airborne);
        }
        let mut change: f64 = 0.0;
        for index in 0..self.contacts.len() {
            let shortfall = self.sinking(world, group, &self.contacts[index], self.step);
            let contact = &mut self.contacts[index];
            // What the stop left by rounding needs no force. In a long line it would load, and so hold, every ball.
            if contact.push == 0.0 && shortfall < ROUNDED_GAP {
                continue;
            }
            // Rounding in a gap looks like a speed when the step is short, and must not hold up convergence.
            let noise = 4.0 * f64::EPSILON * group.members[contact.member].body.radius / self.step;
            change = change.max(contact.raise_push(2.0 * shortfall / self.step) - noise);
            let (_, slip) = contact.approach_and_slip(group, |member| self.balls[member].after);
            let wanted = if with_friction { contact.drag + slip * (contact.mass / 3.5) } else { contact.drag };
            let drag = wanted.clamp_length_max(contact.friction * contact.push);
            change = change.max((drag - contact.drag).abs().max_element() / contact.mass);
            contact.drag = drag;
        }
        change
    }

    /// How far below zero, or below its start if that was lower, a contact's gap is after `elapsed`, m.
    ///
    /// It is worked out from displacements, which are small, and not from positions, which would round them away.
    pub(super) fn sinking(&self, world: &World, group: &Group, contact: &Contact, elapsed: f64) -> f64 {
        let travel = |member: usize| {
            let velocity = group.members[member].state.velocity;
            (velocity + (self.balls[member].after.velocity - velocity) * (0.5 * elapsed / self.step)) * elapsed
        };
        let Member { body, state, .. } = &group.members[contact.member];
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
    pub fn motion(&self, group: &Group, member: usize) -> Motion {
        let start = group.members[member].state;
        let ball = &self.balls[member];
        let acceleration = (ball.after.velocity - start.velocity) / self.step;
        let spin_rate = (ball.after.spin - start.spin) / self.step;
        let motion = Motion { state: MotionState::Sliding, held: true, start, acceleration, spin_rate };
        let midway = motion.after(0.5 * self.step);
        Motion { state: if ball.on_cloth { ball.cloth.classify(&midway) } else { MotionState::Airborne }, ..motion }
    }
}
