//! Finds the balls that must be resolved together: those linked, directly or not, to a contact that is due.

use glam::{DVec2, DVec3};

use super::World;
use crate::sim::math::Bounds;
use crate::sim::model::{BallState, Body};

#[derive(Clone, Copy, Debug)]
pub struct GroupMember {
    pub ball: usize,
    pub body: Body,
    pub state: BallState,
}

/// Two members that touch, or nearly.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Indices in the list of members, with the lower ball first.
    pub ends: [usize; 2],
    /// The unit vector from the first end to the second.
    pub normal: DVec3,
    pub gap: f64,
    pub approach: f64,
}

#[derive(Debug, Default)]
pub struct ContactGroup {
    pub members: Vec<GroupMember>,
    pub links: Vec<Link>,
    /// Each ball's index in the list of members, if it has one.
    indices: Vec<Option<usize>>,
}

impl ContactGroup {
    /// Collects the balls connected to `seed` by gaps below `reach`, among the links that `admits` accepts.
    pub fn gather(&mut self, world: &World, seed: usize, reach: f64, admits: impl Fn(&Link) -> bool) {
        self.indices.resize(world.statuses.len().max(self.indices.len()), None);
        for member in self.members.drain(..) {
            self.indices[member.ball] = None;
        }
        self.links.clear();
        self.add_member(GroupMember { ball: seed, body: world.run.bodies[seed], state: world.state(seed) });
        let mut visited = 0;
        while let Some(&member) = self.members.get(visited) {
            let size = member.body.radius.max(member.body.reach) + reach;
            let region = Bounds::around(member.state.position.truncate(), DVec2::splat(size));
            for (ball, swept) in world.schedule.swept.iter().enumerate() {
                // A link to an earlier member was made when that one was visited.
                if !swept.overlaps(&region) || self.indices[ball].is_some_and(|index| index <= visited) {
                    continue;
                }
                let body = world.run.bodies[ball];
                let offset = world.position(ball, world.now) - member.state.position;
                let touching = member.body.contact_distance(&body);
                if offset.length_squared() > (touching + reach) * (touching + reach) {
                    continue;
                }
                let state = world.state(ball);
                let (normal, distance) = offset.normalize_and_length();
                let approach = (member.state.velocity - state.velocity).dot(normal);
                let link = Link { ends: [visited; 2], normal, gap: distance - touching, approach };
                if admits(&link) {
                    let index =
                        self.indices[ball].unwrap_or_else(|| self.add_member(GroupMember { ball, body, state }));
                    let (ends, normal) =
                        if member.ball < ball { ([visited, index], normal) } else { ([index, visited], -normal) };
                    self.links.push(Link { ends, normal, ..link });
                }
            }
            visited += 1;
        }
    }

    fn add_member(&mut self, member: GroupMember) -> usize {
        self.indices[member.ball] = Some(self.members.len());
        self.members.push(member);
        self.members.len() - 1
    }

    pub fn contains(&self, ball: usize) -> bool {
        self.indices[ball].is_some()
    }

    pub fn states(&self, link: &Link) -> [&BallState; 2] {
        link.ends.map(|end| &self.members[end].state)
    }

    pub fn bodies(&self, link: &Link) -> [&Body; 2] {
        link.ends.map(|end| &self.members[end].body)
    }

    /// A bound on any impulse within the group, N s. Built from maxima, it does not depend on the members' order.
    pub fn impulse_bound(&self, min_speed: f64) -> f64 {
        let max_of = |of: fn(&GroupMember) -> f64| self.members.iter().map(of).fold(0.0, f64::max);
        let speed = max_of(|member| member.state.velocity.length() + member.body.radius * member.state.spin.length());
        (8 + self.members.len()) as f64 * max_of(|member| member.body.mass) * speed.max(min_speed)
    }
}
