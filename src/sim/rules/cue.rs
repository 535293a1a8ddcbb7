//! The cue as a body: the room that it needs behind the ball, and where its tip goes afterwards.

use glam::{DVec2, DVec3};

use crate::sim::math::spaced;
use crate::sim::model::{Edge, FROZEN_GAP, Line, Scene, Strike};
use crate::sim::physics::cue::TipGrip;
use crate::sim::run::{Event, EventKind, Run};

/// The hand needs room above the rail, so no real cue is flatter than this, degrees.
const MIN_ELEVATION_DEG: f64 = 6.0;
/// The cue is a cone between these radii, m.
const TIP_RADIUS: f64 = 0.0065;
const BUTT_RADIUS: f64 = 0.015;
/// The time in which a player who tries to can stop the cue, s.
const FOLLOW_THROUGH_TIME: f64 = 0.06;
/// The cosine of the cut beyond which a ball is only grazed, which referees let pass.
const GRAZE_COSINE: f64 = 0.25;

/// What is in a cue's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Ball(usize),
    Rail,
}

/// What stands round the cue ball.
pub struct Surroundings<'a> {
    scene: &'a Scene,
    /// Each ball's centre and radius.
    balls: Vec<(DVec3, f64)>,
    /// The cushions' noses and the backs of the pockets, which are taken to be of one height.
    rails: Vec<Line>,
}

/// The cue as its tip meets the ball.
struct Shaft {
    tip: DVec3,
    /// The unit vector from the tip towards the butt.
    back: DVec3,
    length: f64,
}

impl Shaft {
    fn radius_at(&self, from_tip: f64) -> f64 {
        TIP_RADIUS + (BUTT_RADIUS - TIP_RADIUS) * from_tip / self.length
    }

    fn meets_ball(&self, centre: DVec3, radius: f64) -> bool {
        let nearest = (centre - self.tip).dot(self.back).min(self.length);
        // The tip is rounded, so what lies ahead of it is met by the ball first.
        nearest > 0.0 && centre.distance(self.tip + nearest * self.back) < radius + self.radius_at(nearest)
    }

    /// Whether the shaft crosses a rail's line too low to clear a nose at that height.
    fn meets_rail(&self, rail: &Line, height: f64) -> bool {
        let crossing = -rail.height(self.tip.truncate()) / rail.normal().dot(self.back.truncate());
        if !(0.0..=self.length).contains(&crossing) || !rail.spans((self.tip + crossing * self.back).truncate()) {
            return false;
        }
        let between = rail.along.extend(0.0).cross(self.back).normalize();
        let clearance = (self.tip - rail.centre.extend(height)).dot(between) * between.z.signum();
        clearance < self.radius_at(crossing)
    }
}

impl<'a> Surroundings<'a> {
    /// The surroundings in a scene, where `place` says where each ball is when the cue strikes.
    pub fn new(scene: &'a Scene, place: impl Fn(usize) -> DVec2) -> Self {
        let balls = scene.bodies().enumerate().map(|(ball, body)| (place(ball).extend(body.radius), body.radius));
        let outline = if scene.params.table.edge == Edge::Open { Vec::new() } else { scene.boundary().outline };
        let edges = outline.iter().copied().zip(outline.iter().copied().cycle().skip(1));
        let walls = scene.fixtures.walls.iter().map(|wall| (wall.from, wall.to));
        let rails = edges.chain(walls).filter(|(from, to)| from != to).map(|(from, to)| Line::new(from, to));
        Self { scene, balls: balls.collect(), rails: rails.collect() }
    }

    /// What the cue would pass through, if anything.
    pub fn obstacle(&self, strike: &Strike) -> Option<Obstacle> {
        let params = &self.scene.params;
        if params.cue.length == 0.0 {
            return None;
        }
        let raised = Strike { elevation_deg: strike.elevation_deg.max(MIN_ELEVATION_DEG), ..*strike };
        let grip = TipGrip::new(&raised, params.ball.mass, params);
        let (centre, radius) = self.balls[strike.ball];
        let shaft = Shaft { tip: centre + radius * grip.arm, back: -grip.along, length: params.cue.length };
        let is_met = |&ball: &usize| ball != strike.ball && shaft.meets_ball(self.balls[ball].0, self.balls[ball].1);
        let meets_a_rail = || self.rails.iter().any(|rail| shaft.meets_rail(rail, params.cushion.nose_height));
        (0..self.balls.len()).find(is_met).map(Obstacle::Ball).or_else(|| meets_a_rail().then_some(Obstacle::Rail))
    }

    /// The least elevation in whole degrees at which nothing is in the way.
    pub fn clearing_elevation(&self, strike: &Strike) -> Option<f64> {
        let is_clear = |&elevation_deg: &f64| self.obstacle(&Strike { elevation_deg, ..*strike }).is_none();
        (0..=90).map(f64::from).find(is_clear)
    }
}

/// The contact that stops the cue ball in the way of the tip, if the tip then meets it again.
///
/// A stroke into a frozen ball is one long push, and only what happens after it can make a double hit.
pub fn double_hit<'a>(scene: &Scene, run: &'a Run) -> Option<&'a Event> {
    /// Enough times in the follow-through to see the tip a millimetre into the ball.
    const SAMPLES: usize = 200;
    if scene.params.cue.length == 0.0 {
        return None;
    }
    let strike = scene.strike?;
    let ball = strike.ball;
    let end = strike.time + FOLLOW_THROUGH_TIME;
    let mut events = run.events.iter().take_while(|event| event.t < end);
    let strike_event = events.find(|event| event.kind == EventKind::Strike)?;
    let contacts =
        events.filter(|event| event.involves(ball) && (event.kind == EventKind::Ball || event.kind.is_rail()));
    let first = contacts.clone().next()?;

    let body = &run.bodies[ball];
    let grip = TipGrip::new(&strike, body.mass, &scene.params);
    let start = run.state_at(ball, strike.time).0.position;
    // The direction of the ball that is met, and the gap to it, as the stroke began.
    let approach = |contact: &Event| {
        let other = contact.partner_of(ball)?;
        let (state, _) = run.state_at(other, strike.time);
        let offset = state.position - start;
        let gap = offset.length() - body.contact_distance(&run.bodies[other]);
        Some((offset.normalize(), gap))
    };
    let is_the_push = |contact: &Event| {
        contact.segment == first.segment && approach(contact).is_some_and(|(_, gap)| gap <= FROZEN_GAP)
    };
    let contacts = contacts.filter(|contact| !is_the_push(contact));
    let is_under_the_tip = |contact: &&Event| {
        let is_met_fully = |(line, gap): (DVec3, f64)| gap > FROZEN_GAP && line.dot(grip.along) > GRAZE_COSINE;
        contact.t == strike.time && approach(contact).is_some_and(is_met_fully)
    };
    if let Some(contact) = contacts.clone().find(is_under_the_tip) {
        return Some(contact);
    }

    let cue_speed = strike.speed - strike_event.normal_impulse / scene.params.cue.mass;
    let tip_at = |time: f64| {
        let elapsed = time - strike.time;
        start
            + body.radius * grip.arm
            + grip.along * (cue_speed * elapsed * (1.0 - 0.5 * elapsed / FOLLOW_THROUGH_TIME))
    };
    let is_in_the_ball = |time: f64| {
        let (state, motion_state) = run.state_at(ball, time);
        motion_state.in_play() && tip_at(time).distance(state.position) < body.radius - FROZEN_GAP
    };
    let second_hit = spaced(contacts.clone().next()?.t, end, SAMPLES).find(|&time| is_in_the_ball(time))?;
    contacts.filter(|contact| contact.t <= second_hit).max_by(|a, b| a.normal_impulse.total_cmp(&b.normal_impulse))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::engine::simulate;
    use crate::sim::model::Preset;

    const RADIUS: f64 = 0.028575;

    /// The first ball is struck along x.
    fn layout(places: &[[f64; 2]], strike: Strike) -> Scene {
        let mut scene = Scene::new(Preset::open("pool-measured").unwrap());
        for (ball, place) in places.iter().enumerate() {
            scene.add_ball(&ball.to_string(), *place).unwrap();
        }
        Scene { strike: Some(Strike { speed: 3.0, ..strike }), ..scene }
    }

    fn around(scene: &Scene) -> Surroundings<'_> {
        Surroundings::new(scene, |ball| scene.balls[ball].place)
    }

    #[test]
    fn a_ball_straight_behind_is_cleared_at_the_angle_of_the_common_tangent() {
        for distance in [0.06, 0.08, 0.15, 0.3] {
            let scene = layout(&[[0.0, 0.0], [-distance, 0.0]], Strike::default());
            let strike = scene.strike.unwrap();
            assert_eq!(around(&scene).obstacle(&strike), Some(Obstacle::Ball(1)));
            // A centre hit's axis passes through the cue ball's centre.
            let clears = |degrees: f64| {
                let DVec2 { x: cos, y: sin } = crate::sim::math::heading(degrees);
                distance * sin > RADIUS + 0.0065 + 0.0085 * (distance * cos - RADIUS) / 1.45
            };
            let least = around(&scene).clearing_elevation(&strike).unwrap();
            assert!(clears(least) && !clears(least - 1.0), "{distance}: {least}");
        }
    }

    #[test]
    fn near_a_rail_draw_is_blocked_and_follow_is_not() {
        let obstacle = |place: [f64; 2], aim_deg: f64, top: f64| {
            let scene = layout(&[place], Strike { aim_deg, top, ..Strike::default() });
            around(&scene).obstacle(&scene.strike.unwrap())
        };
        assert_eq!(obstacle([-1.2, 0.0], 0.0, -0.4), Some(Obstacle::Rail));
        assert_eq!(obstacle([-1.2, 0.0], 0.0, 0.4), None);
        assert_eq!(obstacle([-1.2, 0.0], 180.0, -0.4), None);
        assert_eq!(obstacle([0.0, 0.0], 0.0, -0.5), None);
        // Along a rail that it is frozen to, and out of a pocket's mouth.
        assert_eq!(obstacle([0.6, 0.635 - RADIUS], 0.0, -0.4), None);
        assert_eq!(obstacle([0.0, 0.62], -90.0, -0.4), Some(Obstacle::Rail));
    }

    #[test]
    fn the_tip_meets_the_ball_again_only_if_it_is_stopped_close_by() {
        let hits_twice = |gap: f64, aim_deg: f64| {
            let scene = layout(&[[0.0, 0.0], [2.0 * RADIUS + gap, 0.0]], Strike { aim_deg, ..Strike::default() });
            double_hit(&scene, &simulate(&scene)).is_some()
        };
        assert!(hits_twice(0.0005, 0.0) && hits_twice(0.003, 0.0) && hits_twice(0.02, 0.0));
        assert!(!hits_twice(0.0, 0.0) && !hits_twice(0.1, 0.0));
        assert!(!hits_twice(0.003, 68.0) && !hits_twice(0.003, 180.0));
    }

    #[test]
    fn a_frozen_ball_or_a_brushed_rail_hides_no_later_contact() {
        let stopped_by = |places: &[[f64; 2]], aim_deg: f64| {
            let scene = layout(places, Strike { aim_deg, ..Strike::default() });
            double_hit(&scene, &simulate(&scene)).and_then(|contact| contact.partner_of(0))
        };
        let on_the_rail = 0.635 - RADIUS;
        assert_eq!(stopped_by(&[[0.0, 0.0], [0.0011884, 0.0571377], [0.06215, -0.002]], 0.0), Some(2));
        assert_eq!(stopped_by(&[[0.5, on_the_rail - 2.0 * RADIUS], [0.5, on_the_rail]], 90.0), Some(1));
        assert_eq!(stopped_by(&[[0.5, on_the_rail], [0.56215, on_the_rail]], 1.0), Some(1));
        assert_eq!(stopped_by(&[[0.0, 0.0], [2.0 * RADIUS, 0.0], [4.0 * RADIUS, 0.0]], 0.0), None);
    }
}
