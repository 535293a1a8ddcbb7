//! A still from the video, where the table's corners are clicked, with what the camera then makes of the table over it.

use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, TextureHandle, Ui, vec2,
};
use glam::DVec2;

use super::control;
use crate::output::figure::{palette, table};
use crate::sim::math::{brief, fixed, spaced};
use crate::track::Track;
use crate::track::camera::{CORNERS, Camera, HEIGHTS, Lens};
use crate::workbench::panes::theme::rgb;
use crate::workbench::panes::{number_box, widgets};
use crate::workbench::state::{Action, Film, Purpose, State, Still, wording};

const WHOLE_TEXTURE: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0));

#[derive(Default)]
pub struct CameraPage {
    texture: Option<(Arc<Still>, TextureHandle)>,
    /// The corner that is being dragged.
    dragged: Option<usize>,
}

pub fn buttons(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    widgets::button(
        ui,
        "Open a still…",
        "One frame of the video, at its own size: PNG or JPEG",
        Action::Ask(Purpose::OpenStill),
        actions,
    );
    widgets::button(
        ui,
        "Open a camera…",
        "One that was saved with an earlier clip",
        Action::Ask(Purpose::OpenCamera),
        actions,
    );
    let filming = &state.footage.filming;
    if !filming.corners.is_empty() {
        widgets::button(ui, "Start again", "Forget the corners and the lens", Film::StartAgain, actions);
    }
    let Some(Ok(camera)) = filming.camera(state.scene()) else { return };
    widgets::button(
        ui,
        "Save the camera…",
        "For the next clip from the same place",
        Action::Ask(Purpose::SaveCamera),
        actions,
    );
    if filming.waiting.is_some() || filming.used.is_some_and(|used| used != camera) {
        widgets::button(
            ui,
            "Read the tracks through it",
            "They are not yet read through this camera",
            Film::Read,
            actions,
        );
    }
}

impl CameraPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, shot: &mut Option<String>, actions: &mut Vec<Action>) {
        let filming = &state.footage.filming;
        let camera = filming.camera(state.scene());
        match &camera {
            Some(Err(error)) => {
                ui.colored_label(ui.visuals().error_fg_color, widgets::sentence(&wording::in_words(error)))
            }
            Some(Ok(camera)) => ui.label(describe(camera)),
            None => ui.label(instruction(state)),
        };
        let place = ui.horizontal_wrapped(|ui| {
            settings(ui, state, actions);
            control::choose_shot(ui, state, shot)
        });
        ui.separator();
        let Some(size) = filming.image_size else { return };
        let scale = (f64::from(ui.available_width()) / size.x).min(f64::from(ui.available_height()) / size.y).max(1e-3);
        let (response, painter) =
            ui.allocate_painter(vec2((size.x * scale) as f32, (size.y * scale) as f32), Sense::click_and_drag());
        widgets::named(&response, "Still");
        let picture = Picture { rect: response.rect, painter, size };
        let texture = self.texture_of(ui, filming.still.as_ref());
        picture.paint_still(texture);
        if let Some(Ok(camera)) = &camera {
            picture.paint_table(camera);
            if let Some(place) = place.inner {
                picture.paint_track(&state.footage.tracks[place], filming.used.as_ref().unwrap_or(camera));
            }
        }
        picture.paint_corners(&filming.corners);
        self.point(&response, &picture, &filming.corners, actions);
        if let Some((texture, pointer)) = texture.zip(response.interact_pointer_pos().or(response.hover_pos())) {
            picture.magnify(texture, pointer);
        }
    }

    fn texture_of(&mut self, ui: &Ui, still: Option<&Arc<Still>>) -> Option<egui::TextureId> {
        let still = still?;
        self.texture.take_if(|(loaded, _)| !Arc::ptr_eq(loaded, still));
        let (_, texture) = self.texture.get_or_insert_with(|| {
            let size = [still.picture.width(), still.picture.height()].map(|side| side as usize);
            let image = ColorImage::from_rgba_unmultiplied(size, &still.picture);
            (still.clone(), ui.ctx().load_texture("still", image, egui::TextureOptions::LINEAR))
        });
        Some(texture.id())
    }

    /// A click adds the next corner. A drag moves one.
    fn point(&mut self, response: &Response, picture: &Picture, corners: &[DVec2], actions: &mut Vec<Action>) {
        /// How near a corner a drag must start, in points.
        const REACH: f32 = 16.0;
        let Some(pointer) = response.interact_pointer_pos() else { return };
        if response.drag_started() {
            let start = response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            self.dragged = corners.iter().position(|&corner| picture.to_screen(corner).distance(start) < REACH);
        }
        if response.clicked() && corners.len() < CORNERS.len() {
            actions.push(Film::Corner(corners.len(), picture.to_pixel(pointer)).into());
        } else if let Some(corner) = self.dragged
            && response.dragged()
        {
            actions.push(Film::Corner(corner, picture.to_pixel(pointer)).into());
        }
    }
}

fn instruction(state: &State) -> String {
    const STEPS: [&str; 4] = [
        "Click a corner where two cushions' noses meet, and not where the cloth does.",
        "Click the corner at the other end of a long rail, going anticlockwise.",
        "Click the third corner.",
        "Click the last corner.",
    ];
    match (&state.footage.filming.still, &state.footage.filming.waiting) {
        (Some(_), _) => STEPS.get(state.footage.filming.corners.len()).copied().unwrap_or_default().into(),
        (None, Some(question)) => {
            format!("{} waits for its camera. Open a still from the video, or a saved camera.", question.name())
        }
        (None, None) => {
            "For tracks in a video's pixels: open a still from that video, and click the table's four corners.".into()
        }
    }
}

fn describe(camera: &Camera) -> String {
    let [x, y, z] = camera.eye().to_array().map(|metres| fixed(metres, 2));
    let mut text = format!("The camera stood at ({x}, {y}), {z} m above the cloth. Drag a corner to adjust it.");
    let Lens { distortion, shutter_x, shutter_y } = camera.setup().lens;
    if camera.setup().lens != Lens::default() {
        let shutter = brief(1000.0 * DVec2::new(shutter_x, shutter_y).length(), 2);
        text += &format!(" Its lens has a distortion of {} and a shutter of {shutter} ms.", brief(distortion, 2));
    }
    if camera.is_mirrored() {
        text += " The corners go clockwise, so the shots are mirrored.";
    }
    text
}

fn settings(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let filming = &state.footage.filming;
    let taped = filming.table.unwrap_or_else(|| state.scene().taped());
    let [length, width] = [taped.length, taped.width].map(|side| brief(side, 4));
    let [nose, ball] = [taped.nose_height, 2.0 * taped.ball_radius].map(|size| brief(1000.0 * size, 3));
    let source = if filming.table.is_some() { "as saved with the camera" } else { "from the constants on the left" };
    ui.weak(format!("Table {length} by {width} m, noses {nose} mm, balls {ball} mm, {source}."));
    let mut is_taped = filming.height.is_some();
    let mut height = filming.height.unwrap_or(2.0);
    ui.checkbox(&mut is_taped, "Camera's height")
        .on_hover_text("From the cloth to the lens. It is needed from straight above");
    if is_taped {
        widgets::named(&ui.add(number_box::of(&mut height, "m", 0.005)), "Height above the cloth");
    }
    let height = is_taped.then(|| HEIGHTS.clamp(height));
    if height != filming.height {
        actions.push(Film::Height(height).into());
    }
}

/// The video's frame, on the screen.
struct Picture {
    rect: Rect,
    painter: Painter,
    size: DVec2,
}

impl Picture {
    fn to_screen(&self, pixel: DVec2) -> Pos2 {
        let share = pixel / self.size;
        self.rect.min + vec2(share.x as f32, share.y as f32) * self.rect.size()
    }

    fn to_pixel(&self, point: Pos2) -> DVec2 {
        let share = (point - self.rect.min) / self.rect.size();
        DVec2::new(share.x.into(), share.y.into()) * self.size
    }

    fn paint_still(&self, texture: Option<egui::TextureId>) {
        match texture {
            Some(texture) => self.painter.image(texture, self.rect, WHOLE_TEXTURE, Color32::WHITE),
            None => self.painter.rect_filled(self.rect, 0.0, rgb(table::Finish::BLUE.cloth)),
        };
    }

    /// The noses, the lines between opposite diamonds on the cloth, and the diamonds.
    fn paint_table(&self, camera: &Camera) {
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

    fn paint_track(&self, track: &Track, camera: &Camera) {
        const MAX_DOTS: usize = 600;
        for (ball_track, ink) in track.balls.iter().zip(palette::of_balls(track.ball_ids())) {
            for sample in ball_track.samples.iter().step_by(ball_track.samples.len().div_ceil(MAX_DOTS)) {
                self.painter.circle_filled(self.to_screen(camera.film(sample).position), 1.8, rgb(ink.on_dark));
            }
        }
    }

    fn paint_corners(&self, corners: &[DVec2]) {
        let colour = rgb(table::TARGET);
        for (&corner, number) in corners.iter().zip(1..) {
            let centre = self.to_screen(corner);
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
    fn magnify(&self, texture: egui::TextureId, pointer: Pos2) {
        const SIDE: f32 = 150.0;
        const ZOOM: f32 = 5.0;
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
