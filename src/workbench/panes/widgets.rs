//! Small pieces that several panels use.

use std::time::Duration;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Layout, Response, RichText, Sense, Ui, vec2};

use super::scale::Scale;
use super::{number_box, theme};
use crate::sim::math::{Interval, brief};
use crate::sim::model::{Domain, InputRange, Spec};
use crate::workbench::jobs::Job;
use crate::workbench::state::{Action, Purpose, State};

pub const ROW_HEIGHT: f32 = 18.0;
/// The room for an input's label, which the longest of them fits.
pub const LABEL_WIDTH: f32 = 94.0;

/// Gives a widget that has no label of its own a name for screen readers.
pub fn named(response: &Response, name: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
}

/// With a capital and a full stop.
pub fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// What is to be said of the selected event, if anything.
pub fn warning(ui: &mut Ui, state: &State) {
    for warning in state.playback.selected.into_iter().flat_map(|event| state.a().warnings_at(event)) {
        let text = RichText::new(format!("⚠ {}", sentence(&warning.message)));
        ui.add(egui::Label::new(text.small().color(ui.visuals().warn_fg_color)).wrap());
    }
}

/// A tooltip that follows the pointer, with no wait.
pub fn beside_the_pointer(response: &Response, contents: impl FnOnce(&mut Ui)) {
    let tooltip =
        egui::Tooltip::always_open(response.ctx.clone(), response.layer_id, response.id, egui::PopupAnchor::Pointer);
    tooltip.gap(16.0).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        contents(ui);
    });
}

/// Text in a column of fixed width, cut short if need be.
pub fn cell(ui: &mut Ui, width: f32, text: impl Into<RichText>) -> Response {
    let add = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(egui::Label::new(text.into()).truncate())
    };
    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), Layout::left_to_right(Align::Center), add).inner
}

/// A row of a list that can be clicked anywhere. Each cell is its text and its left edge.
pub fn list_row(ui: &mut Ui, selected: bool, colour: egui::Color32, cells: &[(f32, String)]) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let label = || cells.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join(" ");
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, label()));
    if selected || response.hovered() {
        ui.painter().rect_filled(rect, 2.0, theme::accent(ui).gamma_multiply(if selected { 0.3 } else { 0.1 }));
    }
    let mut is_cut = false;
    for (index, (left, text)) in cells.iter().enumerate() {
        let right = cells.get(index + 1).map_or(rect.right(), |(next, _)| rect.left() + next - 4.0);
        let font = egui::TextStyle::Body.resolve(ui.style());
        let mut job = LayoutJob::simple_singleline(text.clone(), font, colour);
        job.wrap = TextWrapping::truncate_at_width(right - rect.left() - left - 3.0);
        let galley = ui.painter().layout_job(job);
        is_cut |= galley.elided;
        ui.painter().galley(rect.left_center() + vec2(left + 3.0, -0.5 * galley.size().y), galley, colour);
    }
    if is_cut { response.on_hover_text(label()) } else { response }
}

/// What is needed to show one number.
pub struct Field<'a> {
    pub key: &'a str,
    pub label: &'a str,
    pub scale: Scale,
    pub doc: &'a str,
    pub range: InputRange,
}

/// A slider and a box to type in. Returns a new value. `baseline` is what the reset button goes back to.
pub fn number(ui: &mut Ui, field: &Field<'_>, mut value: f64, baseline: Option<f64>) -> Option<f64> {
    const BOX_WIDTH: f32 = 84.0;
    const RESET_WIDTH: f32 = 22.0;
    let before = value;
    let InputRange { valid, typical, whole, .. } = field.range;
    let differs = baseline.filter(|baseline| *baseline != value);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let label = RichText::new(field.label).color(if differs.is_some() {
            theme::accent(ui)
        } else {
            ui.visuals().text_color()
        });
        let explain = |ui: &mut Ui| {
            ui.label(field.doc);
            if valid.high < f64::MAX {
                ui.weak(format!(
                    "Valid from {} to {}",
                    brief(field.scale.shown(valid.low), 6),
                    field.scale.text(valid.high, 6)
                ));
            }
            ui.weak(RichText::new(field.key).monospace());
        };
        cell(ui, LABEL_WIDTH, label).on_hover_ui(explain);
        ui.spacing_mut().slider_width = ui.available_width() - BOX_WIDTH - RESET_WIDTH;
        // The span takes in the preset's value, which may be far from typical. Drawing must not alter a loaded value.
        let centre = baseline.filter(|centre| !typical.contains(*centre) && *centre > 0.0);
        let span = centre
            .map_or(typical, |centre| Interval::new(field.range.clamp(0.5 * centre), field.range.clamp(1.5 * centre)));
        let slider =
            egui::Slider::new(&mut value, span.low..=span.high).clamping(egui::SliderClamping::Never).show_value(false);
        let slider = ui.add(slider.smart_aim(true));
        named(&slider, field.key);
        // A tooltip would hide the table just when that is being watched.
        if !slider.dragged() {
            slider.on_hover_ui(explain);
        }
        let mut number = field.scale.shown(value);
        let typed = number_box::of(&mut number, field.scale.symbol(), field.scale.shown(span.width()) / 1000.0);
        named(&ui.add_sized([BOX_WIDTH, ROW_HEIGHT], typed), &format!("{} value", field.key));
        if number != field.scale.shown(value) {
            value = field.scale.quantity(number);
        }
        if let Some(baseline) = differs {
            let reset = ui
                .add(egui::Button::new("↺").frame(false))
                .on_hover_text(format!("Back to {}", field.scale.text(baseline, 6)));
            named(&reset, &format!("Reset {}", field.key));
            if reset.clicked() {
                value = baseline;
            }
        }
    });
    (value != before && value.is_finite()).then(|| if whole { value.round() } else { value })
}

/// A button that asks for an action.
pub fn button(ui: &mut Ui, label: &str, hint: &str, action: impl Into<Action>, actions: &mut Vec<Action>) {
    if ui.button(label).on_hover_text(hint).clicked() {
        actions.push(action.into());
    }
}

/// A button that stands out while it is the next step.
pub fn main_button(ui: &mut Ui, label: &str, is_next: bool) -> Response {
    ui.add(egui::Button::new(RichText::new(label).strong()).selected(is_next).min_size(vec2(70.0, 22.0)))
}

/// A button that is only a glyph. Its name is its hint.
pub fn icon(ui: &mut Ui, glyph: &str, name: &str) -> Response {
    let button = ui.add(egui::Button::new(glyph).frame_when_inactive(false).small()).on_hover_text(name);
    named(&button, name);
    button
}

/// A cross that removes something. Returns whether it was clicked.
pub fn remove_button(ui: &mut Ui, name: &str) -> bool {
    icon(ui, "✖", name).clicked()
}

/// The control for one row of the parameter table. `key` is the input that it sets.
pub fn input<T>(
    ui: &mut Ui,
    state: &State,
    (key, spec): (&str, &Spec<T>),
    target: &T,
    baseline: Option<&T>,
    actions: &mut Vec<Action>,
) {
    let label = spec.label;
    let doc = &match state.scene().origin_of(key) {
        Some(origin) => format!("{}\n\n{origin}", spec.doc),
        None => spec.doc.to_owned(),
    };
    match spec.domain {
        Domain::Number { range, get, .. } => {
            let range = state.scene().range_of(key).map_or(range, |(range, _)| range);
            let scale = state.unit.of_an_input(spec.unit, &state.scene().params);
            let field = Field { key, label, scale, doc, range };
            actions.extend(number(ui, &field, get(target), baseline.map(get)).map(|value| Action::set(key, value)));
        }
        Domain::Choice { names, get, .. } => {
            ui.horizontal(|ui| {
                cell(ui, LABEL_WIDTH, label).on_hover_text(doc);
                let choices = names.iter().map(|&name| (name.to_owned(), name));
                actions.extend(choose(ui, key, get(target), choices).map(|name| Action::set(key, name)));
            });
        }
        Domain::Flag { get, .. } => {
            let mut flag = get(target);
            if ui.checkbox(&mut flag, label).on_hover_text(doc).changed() {
                actions.push(Action::set(key, flag));
            }
        }
    }
    complaint(ui, state, key);
}

/// The message about a refused value, beside the control that it is about.
pub fn complaint(ui: &mut Ui, state: &State, key: &str) {
    if let Some(notice) = state.messages.notice.as_ref().filter(|notice| notice.field.as_deref() == Some(key)) {
        ui.label(
            RichText::new(notice.text.split_once(": ").map_or(&*notice.text, |(_, complaint)| complaint))
                .small()
                .color(ui.visuals().error_fg_color),
        );
    }
}

/// A drop-down list. Returns what was clicked.
pub fn choose<T>(ui: &mut Ui, name: &str, shown: &str, choices: impl IntoIterator<Item = (String, T)>) -> Option<T> {
    let list = |ui: &mut Ui| {
        choices.into_iter().fold(None, |chosen, (text, choice)| {
            if ui.selectable_label(text == shown, &text).clicked() { Some(choice) } else { chosen }
        })
    };
    let combo = egui::ComboBox::from_id_salt(name).selected_text(shown).truncate().height(480.0).show_ui(ui, list);
    named(&combo.response, name);
    combo.inner.flatten()
}

/// A bar and a cancel button, while a job runs.
pub fn progress<T>(ui: &mut Ui, job: &Job<T>) {
    let Some(progress) = job.progress() else { return };
    ui.ctx().request_repaint_after(Duration::from_millis(40));
    ui.add(egui::ProgressBar::new(progress.share() as f32).desired_width(140.0).show_percentage());
    if ui.add_enabled(!progress.is_cancelled(), egui::Button::new("Cancel")).clicked() {
        progress.cancel();
    }
}

/// Some text that names keys, as this system's keyboard has them.
pub fn local_keys(ui: &Ui, text: &str) -> String {
    if ui.ctx().os().is_mac() { text.replace("Ctrl", "Cmd") } else { text.into() }
}

/// A menu's item, with the keys that do the same.
pub fn item(ui: &mut Ui, label: &str, keys: &str, action: Action, actions: &mut Vec<Action>) {
    let button = egui::Button::new(label);
    if ui.add(if keys.is_empty() { button } else { button.shortcut_text(local_keys(ui, keys)) }).clicked() {
        actions.push(action);
        ui.close();
    }
}

/// An item for each purpose, which asks for its path.
pub fn ask(ui: &mut Ui, purposes: &[Purpose], actions: &mut Vec<Action>) {
    for &purpose in purposes {
        let keys = match purpose {
            Purpose::Open => "Ctrl+O",
            Purpose::SaveRecording => "Ctrl+S",
            Purpose::SaveScene => "Ctrl+Shift+S",
            _ => "",
        };
        item(ui, &format!("{purpose}…"), keys, Action::Ask(purpose), actions);
    }
}

/// A part of the left panel that folds away. Its title is coloured if something in it has been changed.
pub fn section(ui: &mut Ui, title: &str, is_changed: bool, starts_open: bool, body: impl FnOnce(&mut Ui)) {
    let text = RichText::new(title).strong();
    let header = egui::CollapsingHeader::new(if is_changed { text.color(theme::accent(ui)) } else { text });
    ui.spacing_mut().indent = 16.0;
    header.id_salt(title).default_open(starts_open).show_unindented(ui, body);
    ui.add_space(2.0);
}
