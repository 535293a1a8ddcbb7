//! Where the rules put a ball that comes back on to the table.

use glam::DVec2;

use crate::sim::math::heading;
use crate::sim::model::{Ball, Rack, Scene};

/// The gap that is left where a spotted ball may not touch another, m. It is twice what counts as frozen.
const CLEAR_GAP: f64 = 2e-4;
/// The gap of a ball that is spotted in contact. It keeps rounding from making an overlap, m.
const TOUCHING_GAP: f64 = 1e-9;

/// Puts the cue ball, or a ball that has no spot, as near to where it stood as there is room.
pub fn where_it_stood(scene: &mut Scene, ball: &Ball) {
    let place = nearest_free(scene, ball, ball.place, |_| true);
    put(scene, ball, place);
}

/// Puts a pool ball on the foot spot, or else along the long string: towards the foot rail, or failing that away.
///
/// The ball touches an object ball that is in its way, but not the cue ball.
pub fn on_the_long_string(scene: &mut Scene, ball: &Ball, cue_ball: &str) {
    let foot_spot = DVec2::X * scene.params.table.length / 4.0;
    let gap = |other: &Ball| if other.id == cue_ball { CLEAR_GAP } else { TOUCHING_GAP };
    let place = along_the_table(scene, ball, foot_spot, gap);
    put(scene, ball, place);
}

/// Spots snooker's colours, given with their values. Each goes on its own spot, or else on the highest that is free,
/// the highest ball first. With every spot taken it goes as near its own as it can, towards the top cushion.
pub fn colours(scene: &mut Scene, mut colours: Vec<(usize, &Ball)>) {
    /// The value of the yellow, which has the first spot.
    const LOWEST_VALUE: usize = 2;
    let spots = Rack::colour_spots(&scene.params).map(|(_, spot)| spot);
    colours.sort_by_key(|(value, _)| std::cmp::Reverse(*value));
    let mut displaced = Vec::new();
    for (value, ball) in colours {
        let own = spots[value - LOWEST_VALUE];
        if is_free(scene, ball, own, |_| CLEAR_GAP) { put(scene, ball, Some(own)) } else { displaced.push((own, ball)) }
    }
    for (own, ball) in displaced {
        let highest_free = spots.into_iter().rev().find(|&spot| is_free(scene, ball, spot, |_| CLEAR_GAP));
        let place = highest_free.or_else(|| along_the_table(scene, ball, own, |_| CLEAR_GAP));
        put(scene, ball, place);
    }
}

/// Puts snooker's cue ball in hand in the D: between the brown's spot and the yellow's, if there is room.
pub fn in_the_d(scene: &mut Scene, ball: &Ball) {
    let [(_, yellow), _, (_, brown), ..] = Rack::colour_spots(&scene.params);
    let is_in_the_d = |place: DVec2| place.x <= brown.x && place.distance(brown) <= yellow.distance(brown);
    let place = nearest_free(scene, ball, brown.midpoint(yellow), is_in_the_d);
    put(scene, ball, place);
}

/// Spots a three-cushion ball that left the table. The next striker's goes on the head spot, the other cue ball on the
/// centre spot, and the red on the foot spot. If its spot is taken, it goes on that of the ball that is in the way.
pub fn three_cushion(scene: &mut Scene, ball: &Ball, next_striker: &str, last_striker: &str) {
    let quarter = DVec2::X * scene.params.table.length / 4.0;
    let spot_of = |ball: &Ball| match ball.id.as_str() {
        id if id == next_striker => -quarter,
        id if id == last_striker => DVec2::ZERO,
        _ => quarter,
    };
    let own = spot_of(ball);
    let nearest = scene.balls.iter().min_by(|a, b| a.place.distance(own).total_cmp(&b.place.distance(own)));
    let mut spots = [own].into_iter().chain(nearest.map(spot_of)).chain([quarter, DVec2::ZERO, -quarter]);
    let place = spots.find(|&spot| is_free(scene, ball, spot, |_| CLEAR_GAP));
    put(scene, ball, place);
}

/// With no place, the ball goes back to where it stood, and the scene's own check says what is in its way.
fn put(scene: &mut Scene, ball: &Ball, place: Option<DVec2>) {
    scene.balls.push(ball.resting_at(place.unwrap_or(ball.place)));
}

/// Each ball on the table, with the distance between centres at which `ball` would touch it.
fn others<'a>(scene: &'a Scene, ball: &Ball) -> impl Iterator<Item = (&'a Ball, f64)> + use<'a> {
    let body = scene.body_of_kind(ball.kind);
    scene.balls.iter().zip(scene.bodies().map(move |other| body.contact_distance(&other)))
}

/// Whether a ball fits at a place, with `gap` left to each other ball.
fn is_free(scene: &Scene, ball: &Ball, place: DVec2, gap: impl Fn(&Ball) -> f64) -> bool {
    let body = scene.body_of_kind(ball.kind);
    // A place that was worked out to leave the gap may be short of it by rounding.
    let is_clear = |(other, touching): (&Ball, f64)| other.place.distance(place) >= touching + 0.5 * gap(other);
    scene.boundary().intrusion(place.extend(body.radius), &body) == 0.0 && others(scene, ball).all(is_clear)
}

/// The free place nearest a spot on the line along the table: towards +x, and failing that towards -x.
fn along_the_table(scene: &Scene, ball: &Ball, spot: DVec2, gap: impl Fn(&Ball) -> f64) -> Option<DVec2> {
    // The nearest free place is the spot itself, or one where the ball just clears another.
    let mut offsets = vec![0.0];
    for (other, touching) in others(scene, ball) {
        let to_other = other.place - spot;
        let clearance = touching + gap(other);
        if to_other.y.abs() < clearance {
            let along = (clearance * clearance - to_other.y * to_other.y).sqrt();
            offsets.extend([to_other.x + along, to_other.x - along]);
        }
    }
    offsets.sort_by(|a, b| (*a < 0.0).cmp(&(*b < 0.0)).then(a.abs().total_cmp(&b.abs())));
    offsets.into_iter().map(|offset| spot + offset * DVec2::X).find(|&place| is_free(scene, ball, place, &gap))
}

/// The first free place that a widening search finds, among those that are allowed.
fn nearest_free(scene: &Scene, ball: &Ball, centre: DVec2, is_allowed: impl Fn(DVec2) -> bool) -> Option<DVec2> {
    /// The rings are this share of a radius apart, and so reach about 15 radii from the centre.
    const RING_SPACING: f64 = 0.25;
    const RINGS: u32 = 60;
    let spacing = RING_SPACING * scene.body_of_kind(ball.kind).radius;
    let around =
        |ring: u32| (0..8).map(move |turn| centre + heading(45.0 * f64::from(turn)) * spacing * f64::from(ring));
    (0..RINGS).flat_map(around).find(|&place| is_allowed(place) && is_free(scene, ball, place, |_| TOUCHING_GAP))
}
