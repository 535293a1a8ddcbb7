//! For tracks in pixels: a still from the video, where the table's corners are clicked, with what the camera then makes of the table over it.

use egui::Ui;
use glam::DVec2;

use super::control;
use super::picture::{CornerPointer, Picture, Texture};
use crate::output::figure::palette;
use crate::sim::math::{brief, fixed};
use crate::track::camera::{Camera, HEIGHTS, Lens};
use crate::workbench::panes::theme::rgb;
use crate::workbench::panes::{number_box, widgets};
use crate::workbench::state::{Action, Film, Purpose, State, wording};

#[derive(Default)]
pub struct CameraPage {
    texture: Texture,
    corners: CornerPointer,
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
        let texture = filming.still.as_ref().map(|still| self.texture.of(ui, still, &still.picture));
        let (response, picture) = Picture::allocate(ui, size, texture, "Still");
        if let Some(Ok(camera)) = &camera {
            picture.paint_table(camera);
            if let Some(track) = place.inner.map(|place| &state.footage.tracks[place]) {
                for (ball_track, ink) in track.balls.iter().zip(palette::of_balls(track.ball_ids())) {
                    picture.paint_samples(ball_track, filming.used.as_ref().unwrap_or(camera), rgb(ink.on_dark));
                }
            }
        }
        let moved = self.corners.show(&response, &picture, &filming.corners);
        actions.extend(moved.map(|(corner, pixel)| Film::Corner(corner, pixel).into()));
    }
}

fn instruction(state: &State) -> String {
    match (&state.footage.filming.still, &state.footage.filming.waiting) {
        (Some(_), _) => CornerPointer::instruction(state.footage.filming.corners.len()).into(),
        (None, Some(question)) => {
            format!("{} waits for its camera. Open a still from the video, or a saved camera.", question.name())
        }
        (None, None) => {
            "No video is open. For tracks in pixels from another program, open them and a still instead.".into()
        }
    }
}

pub fn describe(camera: &Camera) -> String {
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
    actions.extend(height_box(ui, filming.height).map(|height| Film::Height(height).into()));
}

/// The camera's height, if it was taped. Returns the new value when that is changed.
pub fn height_box(ui: &mut Ui, taped: Option<f64>) -> Option<Option<f64>> {
    let mut is_taped = taped.is_some();
    let mut height = taped.unwrap_or(2.0);
    ui.checkbox(&mut is_taped, "Camera's height")
        .on_hover_text("From the cloth to the lens. It is needed from straight above");
    if is_taped {
        widgets::named(&ui.add(number_box::of(&mut height, "m", 0.005)), "Height above the cloth");
    }
    Some(is_taped.then(|| HEIGHTS.clamp(height))).filter(|height| *height != taped)
}
