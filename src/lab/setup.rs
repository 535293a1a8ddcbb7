//! Setting up a shot in a player's terms: frozen balls, and aiming by a point or by fullness.

use glam::DVec2;

use crate::sim::math::{asin, degrees_of, heading};
use crate::sim::model::{Edge, Rail, Scene, Strike};
use crate::sim::physics::cue;

/// Where a ball touches a rail, opposite where it is.
pub fn frozen_to_rail(scene: &Scene, ball: usize, rail: Rail) -> DVec2 {
    rail.beside(scene.balls[ball].place, scene.body(ball).radius, &scene.params)
}

/// Where a ball touches another, on the side that it is on.
pub fn frozen_to_ball(scene: &Scene, ball: usize, other: usize) -> DVec2 {
    let centre = scene.balls[other].place;
    centre + (scene.balls[ball].place - centre).normalize_or(DVec2::X) * contact_distance(scene, ball, other)
}

/// The distance in the plane between two balls that touch, and lie on the cloth.
fn contact_distance(scene: &Scene, ball: usize, other: usize) -> f64 {
    2.0 * (scene.body(ball).radius * scene.body(other).radius).sqrt()
}

/// How far to the left of the cue's line the ball leaves, degrees.
pub fn squirt(scene: &Scene, strike: &Strike) -> f64 {
    let launch = cue::strike(strike, scene.body(strike.ball).mass, &scene.params).after.velocity;
    degrees_of(heading(-strike.aim_deg).rotate(launch.truncate()))
}

/// The aim that starts the ball towards a point. It allows for squirt, and not for swerve.
pub fn aim_at_point(scene: &Scene, strike: &Strike, point: DVec2) -> f64 {
    degrees_of(point - scene.balls[strike.ball].place) - squirt(scene, strike)
}

/// The distance from a cushion's nose to its diamonds, m.
pub const DIAMOND_SETBACK: f64 = 0.08;

/// The aim that starts the ball towards a diamond itself, or a point between two.
pub fn aim_at_diamond(scene: &Scene, strike: &Strike, rail: Rail, diamond: f64) -> f64 {
    let params = &scene.params;
    aim_at_point(scene, strike, rail.beside(params.at_diamonds(DVec2::splat(diamond)), -DIAMOND_SETBACK, params))
}

/// Where the ball's first line crosses the line of a rail's diamonds: how far off that is, m, and at which diamond.
/// `None` if the ball starts away from that rail.
pub fn diamond_aimed_at(scene: &Scene, strike: &Strike, rail: Rail) -> Option<(f64, f64)> {
    let from = scene.balls[strike.ball].place;
    let line = heading(strike.aim_deg + squirt(scene, strike));
    let closing = Some(rail.outward().dot(line)).filter(|closing| *closing > 0.0)?;
    let travel = (rail.clearance(from, &scene.params) + DIAMOND_SETBACK) / closing;
    Some((travel, scene.params.in_diamonds(from + line * travel)[rail.axis()]))
}

/// How the struck ball's first line meets another ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimedHit {
    pub ball: usize,
    /// How far the line passes to the left of that ball's centre, as a share of the most that still touches.
    pub offset: f64,
}

impl AimedHit {
    /// 1 for a full ball, and 0 for the thinnest touch.
    pub fn fullness(&self) -> f64 {
        1.0 - self.offset.abs()
    }

    /// The angle from the first line to the line of centres, degrees.
    pub fn cut_angle(&self) -> f64 {
        asin(self.offset.abs()).to_degrees()
    }

    /// The first ball that lies in the stroke's way, unless a cushion comes before it.
    pub fn of(scene: &Scene, strike: &Strike) -> Option<Self> {
        /// A line along a rail may be this far into it, m.
        const RAIL_TOLERANCE: f64 = 1e-4;
        let line = heading(strike.aim_deg + squirt(scene, strike));
        let met = |ball: usize| {
            let apart = scene.balls[ball].place - scene.balls[strike.ball].place;
            let contact_distance = contact_distance(scene, strike.ball, ball);
            let offset = apart.perp_dot(line) / contact_distance;
            let travel = apart.dot(line) - contact_distance * (1.0 - offset * offset).sqrt();
            (apart.dot(line) > 0.0 && offset.abs() <= 1.0).then_some((travel, Self { ball, offset }))
        };
        let (travel, hit) = (0..scene.balls.len()).filter_map(met).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let contact = scene.balls[strike.ball].place + travel * line;
        let is_short_of_the_rails = contact.abs().cmple(scene.params.room() + RAIL_TOLERANCE).all();
        (is_short_of_the_rails || scene.params.table.edge == Edge::Open).then_some(hit)
    }

    /// The aim that makes this hit, degrees.
    pub fn aim(&self, scene: &Scene, strike: &Strike) -> f64 {
        let centre = scene.balls[self.ball].place;
        let distance = centre.distance(scene.balls[strike.ball].place);
        let sine = self.offset * contact_distance(scene, strike.ball, self.ball) / distance;
        aim_at_point(scene, strike, centre) + asin(sine.clamp(-1.0, 1.0)).to_degrees()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::measure::leg;
    use crate::sim::engine::play;

    fn with_side() -> Scene {
        let text = r#"{"preset": "carom", "strike": {"speed": 2, "side": 0.4},
            "balls": [{"id": "cue", "position": [-1, -0.3]}, {"id": "red", "position": [0, 0.1]}]}"#;
        Scene::from_json(text).unwrap()
    }

    #[test]
    fn a_half_ball_hit_cuts_by_thirty_degrees_in_spite_of_squirt() {
        for offset in [0.5, -0.5] {
            let mut scene = with_side();
            let aim = AimedHit { ball: 1, offset }.aim(&scene, &scene.strike.unwrap());
            scene.set("strike.aim_deg", aim).unwrap();
            let read = AimedHit::of(&scene, &scene.strike.unwrap()).unwrap();
            assert!((read.offset - offset).abs() < 1e-9 && (read.cut_angle() - 30.0).abs() < 1e-6, "{read:?}");

            let run = play(scene).run;
            let contact = leg::contact(&run, 0, 1).unwrap();
            let arrival = run.across(contact, 0).before.velocity.truncate().normalize();
            let centres = (run.place_at(1, contact.t) - run.place_at(0, contact.t)).normalize();
            assert!((centres.perp_dot(arrival) - offset).abs() < 1e-6);
        }
    }

    #[test]
    fn a_frozen_ball_is_valid_and_has_no_room_left() {
        let scene = with_side();
        let places = Rail::ALL.iter().map(|&rail| frozen_to_rail(&scene, 0, rail));
        for place in places.chain([frozen_to_ball(&scene, 0, 1)]) {
            let further = place + (place - scene.balls[0].place).normalize() * 1e-5;
            assert!(scene.clone().move_ball("cue", place.into()).is_ok());
            assert!(scene.clone().move_ball("cue", further.into()).is_err());
        }
    }

    #[test]
    fn diamonds_count_from_the_head_rail_and_the_right_rail() {
        let params = with_side().params;
        assert_eq!(params.describe_rail_place(DVec2::new(-0.71, 0.68)), "left rail, diamond 2.00");
        assert_eq!(params.describe_rail_place(DVec2::new(1.39, -0.355)), "foot rail, diamond 1.00");
    }
}
