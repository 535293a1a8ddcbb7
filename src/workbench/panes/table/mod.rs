//! The table: looking at it, and placing and aiming with the mouse.

mod balls;
mod canvas;
mod drag;
mod hover;
mod layers;
mod menu;
mod ruler;
mod targets;
mod viewport;

pub use canvas::{Canvas, Overlay};
use egui::{Align, Layout, Sense, Ui};

use super::arrangement::{Arrangement, Pane};
use super::{compare, pins, stage, theme, widgets};
use crate::output::figure::svg::Picture;
use crate::output::figure::table;
use crate::sim::rules::Verdict;
use crate::workbench::state::{Action, LengthUnit, Page, Purpose, Slot, Source, State};
use drag::PICK;
use hover::Passage;
use ruler::Ruler;
use viewport::Viewport;

const MAX_FINDINGS_MARKED: usize = 100;
const TOOLBAR_HEIGHT: f32 = 34.0;

/// How the table is being looked at.
#[derive(Default)]
pub struct TableView {
    viewport: Viewport,
    pub ruler: Ruler,
}

/// The height at which the table fills a width.
pub fn height_for(width: f32, state: &State) -> f32 {
    let size = table::half_extent(&state.a().boundary);
    (width * (size.y / size.x) as f32).max(0.4 * width)
        + TOOLBAR_HEIGHT
        + 22.0 * f32::from(u8::from(state.a().verdict.is_some()) + u8::from(pins::are_any(state)))
}

/// Fills the `Ui`.
pub fn show(
    ui: &mut Ui,
    state: &State,
    view: &mut TableView,
    look: &mut Arrangement,
    overlay: Option<&Overlay>,
    actions: &mut Vec<Action>,
) {
    stage::enlargeable(ui, Pane::Table.name(), ui.available_height(), |ui| {
        toolbar(ui, state, view, look, actions);
        if pins::are_any(state) {
            pins::show(ui, state, actions);
        }
        if let Some(verdict) = &state.a().verdict {
            let invisible = matches!(overlay, Some(Overlay::Hidden));
            ui.scope_builder(egui::UiBuilder { invisible, ..Default::default() }, |ui| {
                verdict_line(ui, verdict, actions)
            });
        }
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Table view"));
        let canvas = view.viewport.canvas(ui, rect, response.hover_pos(), state);
        paint(&canvas, state, look, overlay);
        if view.ruler.is_out {
            view.ruler.follow(&response, &canvas, state);
            view.ruler.paint(&canvas, state);
            response.on_hover_cursor(egui::CursorIcon::Crosshair);
        } else {
            follow_the_pointer(ui, &response, &canvas, state, &mut view.viewport, overlay.is_none(), actions);
        }
    });
}

fn paint(canvas: &Canvas, state: &State, look: &Arrangement, overlay: Option<&Overlay>) {
    canvas.paint(state, overlay, look);
    if state.runs.source_a == Source::Live {
        if let Some((from, to)) = drag::aim_arrow(state.scene()) {
            canvas.paint_aim(from, to);
        }
        if !matches!(overlay, Some(Overlay::Hidden)) {
            targets::paint(canvas, state);
        }
    }
    for finding in state.runs.shown_audit().iter().flat_map(|audit| &audit.findings).take(MAX_FINDINGS_MARKED) {
        let width = if finding.t == state.playback.cursor { 2.5 } else { 1.0 };
        let ring = egui::Stroke::new(width, theme::rgb(table::TARGET));
        canvas.painter().circle_stroke(canvas.to_screen(finding.place), 18.0, ring);
    }
}

/// `has_paths` says whether the paths that are drawn are the runs' own.
fn follow_the_pointer(
    ui: &Ui,
    response: &egui::Response,
    canvas: &Canvas,
    state: &State,
    camera: &mut Viewport,
    has_paths: bool,
    actions: &mut Vec<Action>,
) {
    drag::follow(ui, response, canvas, state, camera, actions);
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    if let Some(pointer) = pointer
        && !response.dragged()
        && !response.context_menu_opened()
    {
        let point = canvas.to_table(pointer);
        let is_free = has_paths && drag::grip_at(canvas, state, pointer).is_none();
        let passage = if is_free { Passage::near(canvas, state, point) } else { None };
        if let Some(passage) = &passage {
            passage.show(response, canvas, state);
        }
        if response.clicked() {
            let mark = canvas::marked_events(state).find(|(_, place)| canvas.length(place.distance(point)) < PICK);
            actions.push(mark.map_or(Action::Deselect, |(index, _)| Action::Select(index)));
            actions.extend(
                passage
                    .filter(|passage| mark.is_none() && passage.time > 0.0)
                    .map(|passage| Action::Seek(passage.time)),
            );
        }
        if response.secondary_clicked() {
            camera.menu_at = point;
        }
    }
    if response.double_clicked() {
        stage::toggle(ui.ctx(), Pane::Table.name());
    }
    response.context_menu(|ui| menu::show(ui, canvas, state, camera.menu_at, actions));
}

fn toolbar(ui: &mut Ui, state: &State, view: &mut TableView, look: &mut Arrangement, actions: &mut Vec<Action>) {
    ui.add_space(2.0);
    let row = egui::vec2(ui.available_width(), 20.0);
    ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
        let menu = widgets::icon(ui, "☰", "Arrows, units, copying and saving");
        egui::Popup::menu(&menu).show(|ui| options(ui, state, look, actions));
        stage::button(ui, Pane::Table.name());
        if ui.selectable_label(view.ruler.is_out, "Ruler").on_hover_text("Measure lengths and angles (R)").clicked() {
            view.ruler.toggle();
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let name_width = ((ui.available_width() - 125.0) / 2.0).clamp(50.0, 170.0);
            ui.label("A ━");
            if state.page() == Page::Compare {
                compare::side_choice(ui, state, Slot::A, name_width, actions);
            } else {
                ui.scope(|ui| {
                    ui.set_max_width(name_width);
                    ui.add(
                        egui::Label::new(
                            egui::RichText::new(state.runs.name_of(state.runs.source_a, &state.editor.draft)).strong(),
                        )
                        .truncate(),
                    );
                });
            }
            ui.label("B ╌");
            compare::side_choice(ui, state, Slot::B, name_width, actions);
            widgets::button(ui, "Pin", "Keep this run, to compare with (P)", Action::Pin, actions);
        });
    });
    if let Some(rms) = state.runs.preview.rms {
        ui.horizontal(|ui| {
            let label = ui.strong(format!("RMS {}", state.unit.of_misses(&state.scene().params).text(rms, 3)));
            label.on_hover_text(
                "Distance from the measured points, at their own times, over every sample of every ball.",
            );
            ui.add(
                egui::Label::new(egui::RichText::new("with this stroke. Calibrate finds the best one.").weak())
                    .truncate(),
            );
        });
    }
}

/// What is drawn on the balls, and the unit of length.
pub fn look_choices(ui: &mut Ui, state: &State, look: &mut Arrangement, actions: &mut Vec<Action>) {
    ui.checkbox(&mut look.shows_spin, "Spin on the balls");
    ui.checkbox(&mut look.shows_velocity, "Velocity arrows, white");
    ui.checkbox(&mut look.shows_slip, "Slip arrows, orange");
    ui.menu_button(format!("Lengths in {}", state.unit), |ui| {
        for &unit in LengthUnit::ALL {
            if ui.selectable_label(unit == state.unit, unit.name()).clicked() {
                actions.push(Action::Unit(unit));
            }
        }
    });
}

fn options(ui: &mut Ui, state: &State, look: &mut Arrangement, actions: &mut Vec<Action>) {
    look_choices(ui, state, look, actions);
    ui.separator();
    if ui.button("Copy as a picture").clicked() {
        // A pin that is run B is drawn with the other pins, in its own colour.
        let ghost = state.runs.preview.b.as_ref().filter(|_| state.runs.pin_in_b().is_none());
        let picture = Picture::of_table(&state.a().shot, ghost.map(|b| &*b.shot));
        let picture = picture.with_pins(&state.a().shot, &state.runs.drawn_pins(state.scene()));
        actions.push(super::figure::copy_picture(ui.ctx(), &picture));
    }
    widgets::ask(ui, &[Purpose::ExportTable, Purpose::ExportDiagram, Purpose::ExportAnimation], actions);
}

fn verdict_line(ui: &mut Ui, verdict: &Verdict, actions: &mut Vec<Action>) {
    ui.horizontal(|ui| {
        if ui.small_button("Play on").on_hover_text("Make the end of this run the next shot").clicked() {
            actions.push(Action::PlayOn);
        }
        let (mark, colour) = if verdict.scores() {
            ("✔", crate::workbench::panes::theme::accent(ui))
        } else {
            ("✖", ui.visuals().warn_fg_color)
        };
        ui.add(egui::Label::new(egui::RichText::new(format!("{mark} {verdict}")).color(colour)).truncate());
    });
}
