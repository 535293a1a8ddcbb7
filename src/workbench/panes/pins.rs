//! The pinned runs, in a row above the table: each with a switch, and a menu for its name and colour.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{RichText, Ui};

use super::{theme, widgets};
use crate::output::figure::palette;
use crate::text::excerpt;
use crate::workbench::recovery::PinLook;
use crate::workbench::state::{Action, Kept, PinEdit, Slot, Source, State};

pub fn are_any(state: &State) -> bool {
    state.runs.kept.iter().any(|kept| kept.pin.is_some())
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    /// Three rows, points.
    const TALLEST: f32 = 64.0;
    let pins = state.runs.kept.iter().enumerate().filter_map(|(place, kept)| Some((place, kept, kept.pin?)));
    egui::ScrollArea::vertical().id_salt("pins").max_height(TALLEST).min_scrolled_height(0.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| pins.for_each(|(place, kept, look)| chip(ui, state, place, kept, look, actions)))
    });
}

fn chip(ui: &mut Ui, state: &State, place: usize, kept: &Kept, look: PinLook, actions: &mut Vec<Action>) {
    const SWITCH_AND_MARGINS: f32 = 36.0;
    let name = format!("╌ {}", excerpt(&kept.name));
    let font = egui::TextStyle::Button.resolve(ui.style());
    let width = ui.painter().layout_no_wrap(name.clone(), font, egui::Color32::PLACEHOLDER).size().x;
    // A switch stays in the row of its name.
    if width + SWITCH_AND_MARGINS > ui.available_size_before_wrap().x {
        ui.end_row();
    }
    ui.spacing_mut().item_spacing.x = 0.0;
    let applies = state.runs.is_on_this_table(kept, state.scene());
    let mut is_shown = look.is_shown && applies;
    let switch = ui.add_enabled(applies, egui::Checkbox::without_text(&mut is_shown));
    widgets::named(&switch, &format!("Draw {}", kept.name));
    if switch.on_hover_text("Whether it is drawn").on_disabled_hover_text("It is of another table.").changed() {
        actions.push(Action::EditPin(place, PinEdit::Restyle(PinLook { is_shown, ..look })));
    }
    let colour = theme::colour(ui, kept.ink().unwrap_or(palette::GREY));
    let label = RichText::new(name).color(colour);
    let stays_open = MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let button =
        MenuButton::from_button(egui::Button::new(label).frame_when_inactive(false).small()).config(stays_open);
    let (button, _) = button.ui(ui, |ui| menu(ui, place, kept, look, actions));
    widgets::named(&button.on_hover_text("Rename, recolour or remove it"), &format!("Edit {}", kept.name));
}

fn menu(ui: &mut Ui, place: usize, kept: &Kept, look: PinLook, actions: &mut Vec<Action>) {
    let edit = |edit: PinEdit| Action::EditPin(place, edit);
    ui.set_width(200.0);
    let mut name = kept.name.clone();
    let name_box = ui.text_edit_singleline(&mut name);
    widgets::named(&name_box, "Name of the pin");
    if name_box.changed() {
        actions.push(edit(PinEdit::Rename(name)));
    }
    ui.horizontal(|ui| {
        for (colour, &ink) in palette::PINS.iter().enumerate() {
            let swatch =
                ui.selectable_label(colour == look.colour, RichText::new("■").size(18.0).color(theme::colour(ui, ink)));
            widgets::named(&swatch, &format!("Colour {}", colour + 1));
            if swatch.clicked() {
                actions.push(edit(PinEdit::Restyle(PinLook { colour, ..look })));
            }
        }
    });
    for (label, action) in [
        ("Make it run B", Action::Show(Slot::B, Source::Kept(place))),
        ("Go back to its scene and constants", edit(PinEdit::GoBack)),
        ("Remove it", edit(PinEdit::Remove)),
    ] {
        if ui.button(label).clicked() {
            actions.push(action);
            ui.close();
        }
    }
}
