//! A frame of a video on the screen, with the table's outline over it, whose corners are clicked and dragged.

use std::any::Any;
use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, TextureHandle, TextureId,
    TextureOptions, Ui, vec2,
};
use glam::DVec2;

use crate::output::figure::table;
use crate::sim::math::spaced;
use crate::track::camera::{CORNERS, Camera};
use crate::track::{BallTrack, movement, video};
use crate::workbench::panes::theme::rgb;
use crate::workbench::panes::widgets;

const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

/// The graphics card's copy of a picture, and what holds that picture.
#[derive(Default)]
pub struct Texture(Option<(Arc<dyn Any>, TextureHandle)>);

impl Texture {
    /// The picture is sent to the card again only when it has another owner.
    pub fn of(&mut self, ui: &Ui, owner: &Arc<impl Any>, picture: &video::Picture) -> TextureId {
        let owner: Arc<dyn Any> = owner.clone();
        self.0.take_if(|(loaded, _)| !Arc::ptr_eq(loaded, &owner));
        let (_, texture) = self.0.get_or_insert_with(|| {
            let image = ColorImage::from_rgb([picture.width, picture.height], picture.cells.as_flattened());
            (owner, ui.ctx().load_texture("video", image, TextureOptions::LINEAR))
        });
        texture.id()
    }
}

#[derive(Default)]
pub struct CornerPointer {
    /// The corner that is being dragged.
    dragged: Option<usize>,
}

impl CornerPointer {
    /// What to do next, with so many corners given.
    pub fn instruction(corners: usize) -> &'static str {
        const STEPS: [&str; 4] = [
            "Click a corner where two cushions' noses meet, and not where the cloth does.",
            "Click the corner at the other end of a long rail, going anticlockwise.",
            "Click the third corner.",
            "Click the last corner.",
        ];
        STEPS.get(corners).copied().unwrap_or_default()
    }

    /// Draws the corners. A click adds the next, and a drag moves one: either returns its number and its pixel.
    pub fn show(&mut self, response: &Response, picture: &Picture, corners: &[DVec2]) -> Option<(usize, DVec2)> {
        /// How near a corner a drag must start, in points.
        const REACH: f32 = 16.0;
        picture.paint_corners(corners);
        let corner_at =
            |point: Pos2| corners.iter().position(|&corner| picture.handle_of(corner).distance(point) < REACH);
        let pointer = response.interact_pointer_pos().or(response.hover_pos())?;
        if response.drag_started() {
            self.dragged = corner_at(response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        }
        let is_adding = corners.len() < CORNERS.len();
        let dragged = self.dragged.filter(|_| response.dragged());
        if is_adding || dragged.or(corner_at(pointer)).is_some() {
            picture.magnify(pointer);
        }
        if is_adding && response.clicked() {
            return Some((corners.len(), picture.to_pixel(pointer)));
        }
        // A corner that is out of view moves with the pointer, since it cannot be under it.
        let corner = picture.to_screen(*corners.get(dragged?)?);
        let moved = if picture.rect.contains(corner) { pointer } else { corner + response.drag_delta() };
        Some((dragged?, picture.to_pixel(moved)))
    }
}

/// The video's frame, on the screen.
pub struct Picture {
    rect: Rect,
    pub painter: Painter,
    size: DVec2,
    texture: Option<TextureId>,
}

impl Picture {
    /// Draws a frame of a video of some size, as large as there is room for.
    pub fn allocate(ui: &mut Ui, size: DVec2, texture: Option<TextureId>, name: &str) -> (Response, Self) {
        let scale = (f64::from(ui.available_width()) / size.x).min(f64::from(ui.available_height()) / size.y).max(1e-3);
        let (response, painter) =
            ui.allocate_painter(vec2((size.x * scale) as f32, (size.y * scale) as f32), Sense::click_and_drag());
        widgets::named(&response, name);
        let rect = response.rect;
        match texture {
            Some(texture) => painter.image(texture, rect, WHOLE_TEXTURE, Color32::WHITE),
            None => painter.rect_filled(rect, 0.0, rgb(table::Finish::BLUE.cloth)),
        };
        (response, Self { rect, painter, size, texture })
    }

    /// The centre and the radius on the screen of a ball at a place.
    pub fn ball_at(&self, place: DVec2, camera: &Camera) -> (Pos2, f32) {
        let centre = place.extend(camera.setup().table.ball_radius);
        let across = (centre - camera.eye()).normalize().any_orthonormal_vector() * centre.z;
        let [centre, rim] = [centre, centre + across].map(|point| self.to_screen(camera.pixel_of(point)));
        (centre, centre.distance(rim))
    }

    fn to_screen(&self, pixel: DVec2) -> Pos2 {
        let share = pixel / self.size;
        self.rect.min + vec2(share.x as f32, share.y as f32) * self.rect.size()
    }

    /// Where a corner is taken hold of. For one that is out of view, that is at the picture's edge.
    fn handle_of(&self, corner: DVec2) -> Pos2 {
        self.rect.clamp(self.to_screen(corner))
    }

    fn to_pixel(&self, point: Pos2) -> DVec2 {
        let share = (point - self.rect.min) / self.rect.size();
        DVec2::new(share.x.into(), share.y.into()) * self.size
    }

    /// The noses, the lines between opposite diamonds on the cloth, and the diamonds.
    pub fn paint_table(&self, camera: &Camera) {
        /// In a line, which a lens bends.
        const POINTS: usize = 17;
        let taped = camera.setup().table;
        let half = 0.5 * DVec2::new(taped.length, taped.width);
        let colour = rgb(table::AIM);
        let at = |place: DVec2, height: f64| self.to_screen(camera.pixel_of(place.extend(height)));
        let line = |from: DVec2, to: DVec2, height: f64, stroke: Stroke| {
            self.painter.add(Shape::line(
                spaced(0.0, 1.0, POINTS).map(|share| at(from.lerp(to, share), height)).collect(),
                stroke,
            ));
        };
        for corner in 0..CORNERS.len() {
            line(
                CORNERS[corner] * half,
                CORNERS[(corner + 1) % CORNERS.len()] * half,
                taped.nose_height,
                Stroke::new(1.5, colour),
            );
        }
        for (middle, across) in table::diamond_lines(half) {
            line(middle - across * half, middle + across * half, 0.0, Stroke::new(1.0, colour.gamma_multiply(0.3)));
            for side in [-1.0, 1.0] {
                let diamond =
                    at(middle + side * across * (half + crate::lab::setup::DIAMOND_SETBACK), taped.nose_height);
                self.painter.circle_stroke(diamond, 4.0, Stroke::new(1.2, colour));
            }
        }
    }

    pub fn paint_samples(&self, ball_track: &BallTrack, camera: &Camera, colour: Color32) {
        const MAX_DOTS: usize = 600;
        let moving = &ball_track.samples[movement::moving(ball_track)];
        let samples = if moving.is_empty() { &ball_track.samples[..1] } else { moving };
        for sample in samples.iter().step_by(samples.len().div_ceil(MAX_DOTS)) {
            self.painter.circle_filled(self.to_screen(camera.film(sample).position), 1.6, colour);
        }
    }

    fn paint_corners(&self, corners: &[DVec2]) {
        let colour = rgb(table::TARGET);
        for (&corner, number) in corners.iter().zip(1..) {
            let centre = self.handle_of(corner);
            self.painter.circle_stroke(centre, 7.0, Stroke::new(1.5, colour));
            self.painter.text(
                centre + vec2(9.0, -9.0),
                Align2::LEFT_BOTTOM,
                number,
                FontId::proportional(15.0),
                colour,
            );
        }
    }

    /// The still around the pointer, enlarged, in whichever upper corner is farther from it.
    fn magnify(&self, pointer: Pos2) {
        const SIDE: f32 = 150.0;
        const ZOOM: f32 = 5.0;
        let Some(texture) = self.texture else { return };
        let corner = if pointer.x > self.rect.center().x { Align2::LEFT_TOP } else { Align2::RIGHT_TOP };
        let glass = corner.align_size_within_rect(vec2(SIDE, SIDE), self.rect.shrink(6.0));
        let seen = Rect::from_center_size(
            ((pointer - self.rect.min) / self.rect.size()).to_pos2(),
            glass.size() / ZOOM / self.rect.size(),
        );
        self.painter.image(texture, glass, seen, Color32::WHITE);
        let stroke = Stroke::new(1.0, rgb(table::TARGET));
        self.painter.hline(glass.x_range(), glass.center().y, stroke);
        self.painter.vline(glass.center().x, glass.y_range(), stroke);
        self.painter.rect_stroke(glass, 0.0, stroke, egui::StrokeKind::Middle);
    }
}
