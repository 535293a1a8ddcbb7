//! Clips that the tests draw for themselves: a known table through a pinhole, with blur, noise and a moving shadow.

use glam::{DVec2, DVec3, Vec3};

use super::grid::{Grid, Picture, centre_of, colour};
use super::still::{Frame, Still};
use crate::sim::engine::play;
use crate::sim::math::random::Random;
use crate::sim::math::sincos;
use crate::sim::model::{Edge, Scene, Strike};
use crate::sim::run::Shot;
use crate::track::camera::{CORNERS, Camera, CameraSetup, Lens};

pub const SIZE: DVec2 = DVec2::new(960.0, 540.0);
pub const RATE: f64 = 30.0;
/// A camera's position, m, and its focal length, pixels.
pub const BEHIND_AN_END: (DVec3, f64) = (DVec3::new(-2.9, 0.1, 2.3), 780.0);
pub const AT_A_CORNER: (DVec3, f64) = (DVec3::new(-2.0, -2.0, 2.1), 900.0);
const BALLS: [(&str, Vec3); 4] = [
    ("white", Vec3::new(240.0, 235.0, 215.0)),
    ("red", Vec3::new(210.0, 35.0, 30.0)),
    ("yellow", Vec3::new(235.0, 200.0, 30.0)),
    ("black", Vec3::new(25.0, 25.0, 30.0)),
];

/// Some shots, one after another, and the camera that films them.
pub struct Film {
    pub table: Scene,
    /// Each with its start in the film, s.
    pub shots: Vec<(f64, Shot)>,
    eye: DVec3,
    focal_length: f64,
    /// The camera's right, down and ahead.
    axes: [DVec3; 3],
    empty: Picture,
    /// Where and when something large is in front of the table: a pixel, a radius in pixels, and a span of seconds.
    pub obstacle: Option<(DVec2, f64, std::ops::Range<f64>)>,
}

impl Film {
    /// Each stroke is on the white, from where the last left the balls: a speed, a degree off the red, side and top.
    pub fn new(table: Scene, (eye, focal_length): (DVec3, f64), strokes: &[[f64; 4]]) -> Self {
        let ahead = -eye.normalize();
        let right = ahead.cross(DVec3::Z).normalize();
        let axes = [right, ahead.cross(right), ahead];
        let empty = Grid::filled(1, 1, [0; 3]);
        let mut film = Self { table, shots: Vec::new(), eye, focal_length, axes, empty, obstacle: None };
        film.empty = Grid::from_fn(SIZE.x as usize, SIZE.y as usize, |cell| {
            let corners = CORNERS.map(|signs| film.table_colour(centre_of(cell) + 0.25 * signs));
            (corners.iter().sum::<Vec3>() / 4.0).to_array().map(|level| level as u8)
        });
        let mut places = [[-0.7, 0.1], [-0.1, -0.05], [0.7, 0.35], [0.5, -0.4]].map(DVec2::from);
        for &[speed, off_the_red, side, top] in strokes {
            let mut scene = film.table.clone();
            for ((id, _), place) in BALLS.into_iter().zip(places) {
                scene.add_ball(id, place.to_array()).unwrap();
            }
            let aim_deg = crate::sim::math::degrees_of(places[1] - places[0]) + off_the_red;
            scene.strike = Some(Strike { speed, aim_deg, side, top, time: 1.0, ..Strike::default() });
            let shot = play(scene);
            places = std::array::from_fn(|ball| shot.run.place_at(ball, shot.run.duration));
            film.shots.push((film.duration(), shot));
        }
        film
    }

    pub fn duration(&self) -> f64 {
        self.shots.last().map_or(0.0, |(start, shot)| start + shot.run.duration + 0.5)
    }

    pub fn pixel_of(&self, point: DVec3) -> DVec2 {
        let [x, y, depth] = self.axes.map(|axis| axis.dot(point - self.eye));
        0.5 * SIZE + self.focal_length * DVec2::new(x, y) / depth
    }

    fn ray(&self, pixel: DVec2) -> DVec3 {
        let offset = (pixel - 0.5 * SIZE) / self.focal_length;
        (offset.x * self.axes[0] + offset.y * self.axes[1] + self.axes[2]).normalize()
    }

    pub fn camera(&self) -> Camera {
        let params = &self.table.params;
        let corners =
            CORNERS.map(|signs| self.pixel_of((signs * params.half_size()).extend(params.cushion.nose_height)));
        let table = self.table.taped();
        Camera::new(CameraSetup { image_size: SIZE, corners, table, height: None, lens: Lens::default() }).unwrap()
    }

    fn table_colour(&self, pixel: DVec2) -> Vec3 {
        let params = &self.table.params;
        let ray = self.ray(pixel);
        let at_height = |z: f64| (self.eye + ray * (z - self.eye.z) / ray.z).truncate();
        let [on_top, on_the_bed] = [params.cushion.nose_height, 0.0].map(at_height);
        let [top_beyond, bed_beyond] =
            [on_top, on_the_bed].map(|place| (place.abs() - params.half_size()).max_element());
        let pockets = [params.half_size() + 0.02, DVec2::new(0.0, params.half_size().y + 0.05)];
        let is_a_pocket =
            params.table.edge == Edge::Pockets && pockets.iter().any(|pocket| pocket.distance(on_top.abs()) < 0.06);
        let cloth = Vec3::new(35.0, 140.0, 95.0) * (1.05 - 0.12 * on_the_bed.length_squared() as f32);
        match top_beyond {
            _ if is_a_pocket => Vec3::splat(8.0),
            0.17.. => Vec3::new(70.0, 66.0, 72.0),
            0.05.. => Vec3::new(105.0, 55.0, 30.0),
            0.0.. => cloth,
            _ if bed_beyond > 0.0 => 0.45 * cloth,
            _ => cloth,
        }
    }

    /// Each ball's centre at a time in the film, while it is in play.
    pub fn balls_at(&self, time: f64) -> Vec<Option<DVec3>> {
        let (start, shot) = self.shots.iter().rfind(|(start, _)| *start <= time).unwrap_or(&self.shots[0]);
        let states = (0..BALLS.len()).map(|ball| shot.run.state_at(ball, (time - start).clamp(0.0, shot.run.duration)));
        states.map(|(ball, state)| state.in_play().then_some(ball.position)).collect()
    }

    /// What a pixel shows of some balls and their shadows, over the table's own colour there.
    fn colour_with(&self, balls: &[Option<DVec3>], pixel: DVec2, table: Vec3) -> Vec3 {
        let params = &self.table.params;
        let radius = params.ball.radius;
        let ray = self.ray(pixel);
        let at_height = |z: f64| self.eye + ray * (z - self.eye.z) / ray.z;
        let on_top = at_height(params.cushion.nose_height);
        let to_a_cushion =
            if on_top.truncate().abs().cmpgt(params.half_size()).any() { on_top.distance(self.eye) } else { f64::MAX };
        let mut nearest = (to_a_cushion, table);
        for (centre, (_, paint)) in balls.iter().zip(BALLS).filter_map(|(centre, ball)| Some(((*centre)?, ball))) {
            let along = (centre - self.eye).dot(ray);
            let depth = along - (radius * radius - (self.eye + along * ray).distance_squared(centre)).sqrt();
            if depth < nearest.0 {
                nearest = (depth, paint * (0.7 + 0.3 * ((self.eye + depth * ray - centre).z / radius) as f32));
            } else if nearest.0 == f64::MAX && at_height(0.0).distance(centre.with_z(0.0)) < radius {
                nearest.1 = 0.65 * table;
            }
        }
        nearest.1
    }

    /// The picture at a time in the film, exposed for a hundredth of a second.
    pub fn picture_at(&self, time: f64) -> Picture {
        const MOMENTS: [f64; 4] = [-0.00375, 0.00125, -0.00125, 0.00375];
        let moments = MOMENTS.map(|offset| self.balls_at(time + offset));
        let mut picture = self.empty.clone();
        for centre in moments.iter().take(1).chain(&moments[3..]).flatten().flatten() {
            let reach = 2.2 * self.table.params.ball.radius * self.focal_length / centre.distance(self.eye);
            let [[left, top], [right, bottom]] =
                [-reach, reach].map(|offset| picture.cell_at(self.pixel_of(*centre) + offset));
            for cell in (top..=bottom).flat_map(|y| (left..=right).map(move |x| [x, y])) {
                let sample = |(balls, signs): (&Vec<_>, DVec2)| {
                    self.colour_with(balls, centre_of(cell) + 0.25 * signs, colour(self.empty[cell]))
                };
                picture[cell] =
                    (moments.iter().zip(CORNERS).map(sample).sum::<Vec3>() / 4.0).to_array().map(|level| level as u8);
            }
        }
        self.add_the_room(&mut picture, time);
        picture
    }

    /// A player's soft shadow that wanders over the table, the obstacle, and the sensor's noise.
    fn add_the_room(&self, picture: &mut Picture, time: f64) {
        let shadow = (SIZE * (0.5 + 0.2 * DVec2::from(sincos(time)))).as_vec2();
        let obstacle = self.obstacle.clone().filter(|(.., seconds)| seconds.contains(&time));
        let mut random = Random::new(time.to_bits(), 0);
        let noise: Vec<f32> = (0..2 * picture.width).map(|_| 3.0 * random.normal() as f32).collect();
        for (y, row) in picture.cells.chunks_mut(SIZE.x as usize).enumerate() {
            let noise = &noise[random.below(row.len())..];
            for (x, pixel) in row.iter_mut().enumerate() {
                let centre = centre_of([x, y]);
                if obstacle.as_ref().is_some_and(|(at, radius, _)| at.distance_squared(centre) < radius * radius) {
                    *pixel = [90, 40, 110];
                }
                let light = (0.72 + shadow.distance_squared(centre.as_vec2()) / 20_000.0).min(1.0);
                *pixel = pixel.map(|level| (f32::from(level) * light + noise[x]) as u8);
            }
        }
    }

    pub fn frames(&self) -> impl Iterator<Item = Frame> {
        let times = (0..(self.duration() * RATE) as u32).map(|frame| f64::from(frame) / RATE);
        times.map(|time| Frame { time, picture: self.picture_at(time) })
    }

    pub fn still(&self) -> Still {
        let times = crate::sim::math::spaced(0.0, self.duration().min(Still::SECONDS), Still::FRAMES);
        Still::median_of(&times.map(|time| self.picture_at(time)).collect::<Vec<_>>(), SIZE)
    }
}
