//! How the table and its balls look through the camera, in the pixels of the frames that are searched.

use glam::{DMat2, DVec2, DVec3};

use super::still::Still;
use crate::track::camera::Camera;

#[derive(Clone, Copy)]
pub struct View {
    camera: Camera,
    /// The video's pixels in one of ours.
    scale: DVec2,
    /// Half the table's length and width between the noses, m.
    pub half_size: DVec2,
    pub ball_radius: f64,
    has_pockets: bool,
}

impl View {
    pub fn new(camera: Camera, still: &Still, has_pockets: bool) -> Self {
        let table = camera.setup().table;
        let half_size = 0.5 * DVec2::new(table.length, table.width);
        Self { camera, scale: still.scale(), half_size, ball_radius: table.ball_radius, has_pockets }
    }

    pub fn pixel_of(&self, point: DVec3) -> DVec2 {
        self.camera.pixel_of(point) / self.scale
    }

    /// The pixel of a ball's centre.
    pub fn pixel_of_ball(&self, place: DVec2) -> DVec2 {
        self.pixel_of(place.extend(self.ball_radius))
    }

    /// The place of a ball whose centre shows at a pixel.
    pub fn ball_at(&self, pixel: DVec2) -> DVec2 {
        self.camera.place_of(pixel * self.scale)
    }

    /// How much later than its frame a ball was exposed, s.
    pub fn delay_at(&self, place: DVec2) -> f64 {
        self.camera.delay(self.pixel_of_ball(place) * self.scale)
    }

    /// Takes a unit circle to the outline of a ball, in pixels from its centre. Off the lens's axis that is an ellipse.
    pub fn silhouette(&self, place: DVec2) -> DMat2 {
        let centre = place.extend(self.ball_radius);
        let sight = (centre - self.camera.eye()).normalize();
        let across = sight.cross(DVec3::Z).normalize_or(DVec3::X);
        let axis = |way: DVec3| self.pixel_of(centre + self.ball_radius * way) - self.pixel_of(centre);
        DMat2::from_cols(axis(across), axis(across.cross(sight)))
    }

    /// Whether a cushion is in front of what is on the cloth at a pixel, as the one nearest to the camera is.
    pub fn is_behind_a_cushion(&self, pixel: DVec2) -> bool {
        let nose_height = self.camera.setup().table.nose_height;
        let on_top = self.camera.along_the_ray(self.ball_at(pixel).extend(self.ball_radius), nose_height);
        let eye = self.camera.eye().truncate() * on_top.signum();
        (on_top.abs().cmpgt(self.half_size) & eye.cmpgt(self.half_size)).any()
    }

    /// How far a place is from the nearest pocket, taken to be where the noses' lines meet or are broken, m.
    pub fn distance_to_a_pocket(&self, place: DVec2) -> f64 {
        let side = DVec2::new(0.0, self.half_size.y);
        let distance = place.abs().distance(self.half_size).min(place.abs().distance(side));
        if self.has_pockets { distance } else { f64::INFINITY }
    }

    pub fn is_by_a_pocket(&self, place: DVec2) -> bool {
        /// A pocket and its jaws reach this many radii from where the noses' lines meet.
        const REACH: f64 = 3.8;
        self.distance_to_a_pocket(place) < REACH * self.ball_radius
    }

    /// Whether a pocket's hole or jaws may show at a pixel.
    pub fn shows_a_pocket(&self, pixel: DVec2) -> bool {
        let level_with_a_ball = self.ball_at(pixel);
        let on_the_slate = self.camera.along_the_ray(level_with_a_ball.extend(self.ball_radius), 0.0);
        self.is_by_a_pocket(level_with_a_ball) || self.is_by_a_pocket(on_the_slate)
    }

    /// Whether a ball could be at a place, and still be in play. The corners may be a radius out.
    pub fn has_room_at(&self, place: DVec2) -> bool {
        /// A ball whose distances from two cushions add up to fewer radii has passed a corner pocket's edge.
        const IN_A_CORNER_POCKET: f64 = 1.2;
        let from_cushions = self.half_size - place.abs();
        let has_dropped = self.has_pockets && from_cushions.element_sum() < IN_A_CORNER_POCKET * self.ball_radius;
        from_cushions.min_element() > 0.0 && !has_dropped
    }
}
