//! Finds the balls that must be resolved together: those linked, directly or not, to a contact that is due.

use glam::{DVec2, DVec3};

use super::World;
use crate::sim::math::Bounds;
use crate::sim::model::{BallState, Body};

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ball: usize,
    pub body: Body,
    pub state: BallState,
}

/// Two members that touch, or nearly.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    /// Places in the list of members, with the lower ball first.
    pub ends: [usize; 2],
    /// From the first to the second.
    pub normal: DVec3,
    pub gap: f64,
    pub approach: f64,
}

#[derive(Debug, Default)]
pub struct Group {
    pub members: Vec<Member>,
    pub links: Vec<Link>,
    /// Each ball's place in the list of members, if it has one.
    places: Vec<Option<usize>>,
}

impl Group {
    /// Collects the balls connected to `seed` by gaps below `reach`, among the links that `admits` accepts.
    pub fn gather(&mut self, world: &World, seed: usize, reach: f64, admits: impl Fn(&Link) -> bool) {
        self.places.resize(world.movers.len().max(self.places.len()), None);
        for member in self.members.drain(..) {
            self.places[member.ball] = None;
        }
        self.links.clear();
        self.enrol(Member { ball: seed, body: world.run.bodies[seed], state: world.state(seed) });
        let mut visited = 0;
        while let Some(&member) = self.members.get(visited) {
            let size = member.body.radius.max(member.body.reach) + reach;
            let region = Bounds::around(member.state.position.truncate(), DVec2::splat(size));
            for (ball, swept) in world.schedule.swept.iter().enumerate() {
                // A link to an earlier member was made when that one was visited.
                if !swept.overlaps(&region) || self.places[ball].is_some_and(|place| place <= visited) {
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
                    let place = self.places[ball].unwrap_or_else(|| self.enrol(Member { ball, body, state }));
                    let (ends, normal) =
                        if member.ball < ball { ([visited, place], normal) } else { ([place, visited], -normal) };
                    self.links.push(Link { ends, normal, ..link });
                }
            }
            visited += 1;
        }
    }

    fn enrol(&mut self, member: Member) -> usize {
        self.places[member.ball] = Some(self.members.len());
        self.members.push(member);
        self.members.len() - 1
    }

    pub fn has(&self, ball: usize) -> bool {
        self.places[ball].is_some()
    }

    pub fn states(&self, link: &Link) -> [&BallState; 2] {
        link.ends.map(|end| &self.members[end].state)
    }

    pub fn bodies(&self, link: &Link) -> [&Body; 2] {
        link.ends.map(|end| &self.members[end].body)
    }

    /// A bound on any impulse within the group, N s. Built from maxima, it does not depend on the members' order.
    pub fn impulse_bound(&self, least_speed: f64) -> f64 {
        let most = |of: fn(&Member) -> f64| self.members.iter().map(of).fold(0.0, f64::max);
        let speed = most(|member| member.state.velocity.length() + member.body.radius * member.state.spin.length());
        (8 + self.members.len()) as f64 * most(|member| member.body.mass) * speed.max(least_speed)
    }
}
