//! A log's audit: its findings, its constants, and each contact beside our models.

use egui::{Label, RichText, Sense, Ui};

use super::{theme, widgets};
use crate::formats::native::builtin;
use crate::lab::audit::{Audit, Outgoing};
use crate::sim::math::{brief, fixed};
use crate::sim::model::{Params, Spec};
use crate::sim::run::Event;
use crate::workbench::state::{Action, Examine, Purpose, State};

/// The left panel of the Audit page.
pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.add_space(6.0);
    let Some(log) = &state.log else {
        ui.label("Drop another engine's log here: t, ball, x and y, with vx, vy, wx, wy and wz if it has them.");
        let open = Action::Ask(Purpose::OpenLog);
        return widgets::button(ui, "Open a log…", "CSV, or a JSON object a line", open, actions);
    };
    let audit = &log.file.audit;
    ui.add(Label::new(RichText::new(log.name()).heading()).truncate());
    ui.label(audit.summary());
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for sentence in audit.scope.sentences() {
            ui.label(RichText::new(sentence).small());
        }
        ui.separator();
        findings(ui, state, audit, actions);
        traits(ui, audit);
        ui.horizontal(|ui| {
            ui.strong("Table");
            let presets = builtin::preset_names().map(|name| (name.to_owned(), name));
            let chosen = widgets::choose(ui, "The log's table", &audit.table.preset.name, presets);
            actions.extend(
                chosen.and_then(|name| builtin::preset(name).ok()).map(|preset| Examine::OnTable(preset.into()).into()),
            );
        });
        widgets::button(ui, "Corners, units and axes…", "Read the file in another way", Examine::AskAgain, actions);
        for remark in &audit.remarks {
            ui.weak(remark);
        }
        ui.separator();
        constants(ui, audit, actions);
    });
}

/// A card for each finding. A click goes to it, and further clicks go through its repeats.
fn findings(ui: &mut Ui, state: &State, audit: &Audit, actions: &mut Vec<Action>) {
    for finding in &audit.findings {
        let times: Vec<f64> = [finding.t].into_iter().chain(finding.repeats.iter().copied()).collect();
        let shown = times.iter().position(|&t| t == state.playback.cursor);
        let strength = if shown.is_some() { 0.25 } else { 0.0 };
        let frame = egui::Frame::NONE.fill(theme::accent(ui).gamma_multiply(strength)).inner_margin(4).corner_radius(3);
        let title = format!("{} at {}", finding.kind, audit.log.when(finding.t));
        let card = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(format!("⚠ {title}")).color(ui.visuals().warn_fg_color));
            ui.label(&finding.message);
            match shown {
                _ if finding.repeats.is_empty() => {}
                Some(index) => drop(ui.weak(format!("Showing {} of {}. Click for the next.", index + 1, times.len()))),
                None => drop(ui.weak(format!("It happens {} times.", times.len()))),
            }
        };
        let response =
            frame.show(ui, card).response.interact(Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand);
        widgets::named(&response, &format!("Go to {title}"));
        if response.clicked() {
            let next = shown.map_or(0, |index| (index + 1) % times.len());
            actions.push(Examine::GoTo(times[next]).into());
        }
    }
    if !audit.findings.is_empty() {
        ui.separator();
    }
}

pub fn traits(ui: &mut Ui, audit: &Audit) {
    if audit.traits.is_empty() {
        return;
    }
    ui.strong("Lawful, but unlike a real table");
    for (index, each) in audit.traits.iter().enumerate() {
        let title = format!("{}: {} {}", each.kind, brief(each.value, 2), each.unit).replace("1/s", "a second");
        egui::CollapsingHeader::new(title).default_open(index == 0).show(ui, |ui| ui.label(&each.message));
    }
    ui.separator();
}

fn constants(ui: &mut Ui, audit: &Audit, actions: &mut Vec<Action>) {
    ui.strong("Its constants");
    ui.label(audit.nearest_model().unwrap_or_else(|| "No bounce was clear enough to fit a cushion to.".into()));
    egui::Grid::new("recovered").striped(true).min_row_height(15.0).show(ui, |ui| {
        for constant in &audit.constants {
            ui.label(Params::find(constant.key).map_or(constant.key.into(), Spec::title));
            ui.label(brief(constant.value, 4));
            ui.weak(if constant.pinned_down {
                format!("± {}", brief(constant.uncertainty, 1))
            } else {
                "loose".into()
            });
            ui.end_row();
        }
    });
    ui.horizontal_wrapped(|ui| {
        widgets::button(
            ui,
            "Save as a preset",
            "The table and these constants",
            Action::Ask(Purpose::SaveLogsPreset),
            actions,
        );
        widgets::button(ui, "Write a bug report", "With the log itself", Action::Ask(Purpose::Report), actions);
    });
}

/// How a logged contact's balls leave it, and how they would under our models.
pub fn comparison(ui: &mut Ui, audit: &Audit, event: &Event, actions: &mut Vec<Action>) {
    let Some(index) =
        audit.contacts.iter().position(|contact| contact.t == event.t && contact.balls().into_iter().eq(event.balls()))
    else {
        return;
    };
    let contact = &audit.contacts[index];
    ui.add_space(6.0);
    if !contact.is_clear {
        ui.weak("It shares its frame with something else, so these are rough.");
        return;
    }
    if let Some(withheld) = contact.withheld {
        ui.weak(format!("No restitution is given: {}.", withheld.reason()));
    }
    egui::Grid::new("outgoing").spacing([10.0, 3.0]).min_col_width(20.0).min_row_height(15.0).striped(true).show(
        ui,
        |ui| {
            for title in ["leaves, under", "ball", "m/s", "heading", "side"] {
                ui.weak(title);
            }
            ui.end_row();
            for (name, balls) in audit.outgoings(contact) {
                for (Outgoing { speed, heading_deg, side_spin }, id) in
                    balls.into_iter().zip(audit.log.ids(&contact.balls()))
                {
                    let side = side_spin.map_or(String::new(), |spin| fixed(spin, 1));
                    for text in [name.into(), id.into(), format!("{speed:.3}"), fixed(heading_deg, 1) + "°", side] {
                        ui.label(text);
                    }
                    ui.end_row();
                }
            }
        },
    );
    widgets::button(ui, "Make it a target", "Add this contact to the set of shots", Examine::Want(index), actions);
}
