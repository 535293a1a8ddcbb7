//! Measured shots against their fits.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, FontId, Sense, Ui, vec2};

use super::results::{Card, Results};
use super::{control, findings};
use crate::lab::calibration::CalibrationPlan;
use crate::lab::tuning::ShotSet;
use crate::sim::model::Scene;
use crate::sim::model::{Fitting, Params, Spec};
use crate::text::counted;
use crate::track::Track;
use crate::workbench::jobs::Job;
use crate::workbench::panes::scale::Scale;
use crate::workbench::panes::{figure, theme, widgets};
use crate::workbench::state::{Action, State, Study, wording};

#[derive(Default)]
pub struct FitPage {
    /// What the results, or the work of drawing them, are of.
    study: Option<Study>,
    /// Constants that the user has ticked or unticked, against the usual choice.
    toggled: BTreeSet<&'static str>,
    fits_the_lens: bool,
    meets_the_targets: bool,
    drawing: Job<Option<Results>>,
    results: Option<Results>,
    /// The first of the tracks that were last fitted without being asked. `Some(None)` stands for the example.
    started_on: Option<Option<Arc<Track>>>,
}

/// A line in the list of shots.
struct Entry<'a> {
    track: &'a Track,
    card: Option<&'a Card>,
}

impl FitPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, shot: &mut Option<String>, actions: &mut Vec<Action>) {
        self.keep_up(state, actions);
        remark(ui, state);
        ui.separator();
        let Some(results) = &self.results else { return };
        let scale = state.unit.of_misses(&state.scene().params);
        let unfitted = state.footage.tracks.iter().filter(|track| results.card_of(&track.id).is_none());
        let fitted = results.cards.iter().map(|card| Entry { track: &card.fit.track, card: Some(card) });
        let entries: Vec<Entry<'_>> = unfitted.map(|track| Entry { track, card: None }).chain(fitted).collect();
        let chosen = entries.iter().find(|entry| Some(&entry.track.id) == shot.as_ref()).unwrap_or(&entries[0]);
        egui::Panel::left("shots").resizable(false).exact_size(200.0).show(ui, |ui| {
            ui.strong("Worst first");
            egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, Entry::HEIGHT, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    if entry.show(ui, state, results, scale, std::ptr::eq(entry, chosen)) {
                        *shot = Some(entry.track.id.clone());
                    }
                }
            });
        });
        let ui =
            &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap().shrink2(vec2(6.0, 0.0))));
        if let Some(place) = control::place_of(state, Some(&chosen.track.id)) {
            control::show(ui, state, place, actions);
        }
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.columns_const(|[left, right]| {
            chosen.show_in_full(left, state, results, scale, actions);
            right.vertical(|ui| findings::show(ui, results, scale, actions));
            figure::titled(right, &results.rebounds, right.available_height(), actions);
        });
    }

    /// Draws a new study. So that the page is never empty, it fits the strokes of new tracks, or else of an example.
    fn keep_up(&mut self, state: &State, actions: &mut Vec<Action>) {
        if let Some(study) = state.footage.study.clone()
            && !self.study.as_ref().is_some_and(|shown| shown.is(&study))
        {
            self.study = Some(study.clone());
            self.drawing = state.jobs.start(move |_| Some(Results::of(&study)));
        }
        let first = state.footage.tracks.first().cloned();
        let address = |track: &Option<Arc<Track>>| track.as_ref().map(Arc::as_ptr);
        let is_started = self.started_on.as_ref().is_some_and(|started| address(started) == address(&first));
        if !is_started && state.footage.study.is_none() && !state.footage.studying.is_running() {
            self.results = None;
            self.drawing = if first.is_none() { state.jobs.start(Results::example) } else { Job::default() };
            // A log may be a whole game, which no one stroke fits.
            if first.as_ref().is_some_and(|track| !track.is_a_log()) {
                actions.push(Action::Study(None));
            }
            self.started_on = Some(first);
        }
        if let Some(results) = self.drawing.finished() {
            self.results = results;
        }
    }

    pub fn buttons(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        if state.footage.tracks.is_empty() {
            return;
        }
        let mut plan = self.plan(state);
        control::menu(ui, counted(plan.keys.len(), "constant") + " to fit", |ui| {
            for spec in CalibrationPlan::candidates(&state.scene().params) {
                if ui.checkbox(&mut self.is_ticked(spec), spec.title()).changed() && !self.toggled.remove(spec.key) {
                    self.toggled.insert(spec.key);
                }
            }
        });
        if state.footage.filming.used.is_some() {
            ui.checkbox(&mut self.fits_the_lens, "and the lens")
                .on_hover_text("Its distortion and its rolling shutter");
        }
        if state.editor.draft.set.list.iter().any(|shot| !shot.targets.is_empty()) {
            ui.checkbox(&mut self.meets_the_targets, "and my targets").on_hover_text(
                "Also meet the targets of the shots on the Targets page, each as far as its tolerance says",
            );
        }
        // A calibration may take the place of a fit of strokes, but is too long to be lost to a click.
        let is_calibrating = state.footage.is_calibrating();
        if ui.add_enabled(!state.footage.studying.is_running(), egui::Button::new("Fit strokes")).clicked() {
            actions.push(Action::Study(None));
        }
        if ui.add_enabled(!is_calibrating, egui::Button::new("Calibrate the table")).clicked() {
            let shots: Vec<Scene> = state.editor.draft.set.list.iter().map(|shot| Scene::clone(shot)).collect();
            let has_targets = self.meets_the_targets && shots.iter().any(|shot| !shot.targets.is_empty());
            plan.targets = has_targets.then(|| ShotSet::of(&shots).keeping_its_sizes());
            actions.push(Action::Study(Some(plan.into())));
        }
        widgets::progress(ui, &state.footage.studying);
    }

    fn is_ticked(&self, spec: &Spec<Params>) -> bool {
        (spec.fitting >= Fitting::ByDefault) != self.toggled.contains(spec.key)
    }

    fn plan(&self, state: &State) -> CalibrationPlan {
        let ticked = CalibrationPlan::candidates(&state.scene().params).filter(|spec| self.is_ticked(spec));
        CalibrationPlan {
            keys: ticked.map(|spec| spec.key.to_owned()).collect(),
            camera: if self.fits_the_lens { state.footage.filming.used } else { None },
            ..CalibrationPlan::usual(state.scene())
        }
    }
}

/// One line, always there, so that nothing moves when it changes.
fn remark(ui: &mut Ui, state: &State) {
    if let Some(changed) = state.footage.staleness(&state.editor.table().params) {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            format!("Stale: these results are from before {changed} changed."),
        );
    } else if state.footage.tracks.is_empty() {
        ui.weak(
            "An example: made-up tracks, each with its best stroke. Drop a video of your table here to calibrate it.",
        );
    } else {
        ui.weak("Fit strokes keeps the constants on the left. Calibrate also finds the constants.");
    }
}

impl Entry<'_> {
    const HEIGHT: f32 = 60.0;

    /// Why the study skipped it, if it did.
    fn fault(&self, state: &State) -> Option<String> {
        let bad = state.footage.basis.as_ref()?.bad_shots.iter().find(|bad| bad.id == self.track.id)?;
        Some(wording::in_words(&bad.error))
    }

    fn caption(&self, state: &State, scale: Scale) -> String {
        let id = &self.track.id;
        let Some(card) = self.card else {
            return match self.fault(state) {
                Some(_) => format!("{id} ⚠\nskipped"),
                None if state.footage.choices_of(self.track).is_left_out => format!("{id}\nleft out"),
                None => format!("{id}\nnot fitted"),
            };
        };
        let was = card.before.map_or(String::new(), |before| format!("\nwas {}", scale.text(before, 2)));
        let flag = if card.fit.flag.is_some() || card.fit.has_a_bad_clock { " ⚠" } else { "" };
        let held_out = if card.held_out { "\nheld out" } else { "" };
        format!("{id}{flag}\n{}{was}{held_out}", scale.text(card.fit.rms, 2))
    }

    /// Returns whether it was clicked.
    fn show(&self, ui: &mut Ui, state: &State, results: &Results, scale: Scale, is_chosen: bool) -> bool {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), Self::HEIGHT), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Fit {}", self.track.id)));
        if is_chosen {
            ui.painter().rect_filled(rect, 3.0, theme::accent(ui).gamma_multiply(0.3));
        }
        if let Some(card) = self.card {
            results.paint_thumbnail(ui, rect.with_max_x(rect.left() + 90.0).shrink(2.0), card);
        }
        ui.painter_at(rect).text(
            rect.left_center() + vec2(93.0, 0.0),
            Align2::LEFT_CENTER,
            self.caption(state, scale),
            FontId::proportional(12.0),
            ui.visuals().text_color(),
        );
        response.clicked()
    }

    fn show_in_full(&self, ui: &mut Ui, state: &State, results: &Results, scale: Scale, actions: &mut Vec<Action>) {
        ui.horizontal_wrapped(|ui| {
            let Some(Card { fit, .. }) = self.card else { return drop(ui.strong(format!("Shot {}", self.track.id))) };
            let [all, moving] = [fit.rms, fit.moving_rms].map(|rms| scale.text(rms, 3));
            ui.strong(format!("Shot {}: {all} RMS, {moving} moving", self.track.id));
            if ui.button("Open as the shot").clicked() {
                actions.push(Action::OpenFit(fit.clone()));
            }
        });
        let height = (0.56 * ui.available_width()).min(0.4 * ui.available_height());
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        results.paint(ui, rect, self.track, self.card);
        let remarks = self.card.iter().flat_map(|card| card.fit.flag.iter().chain(&card.fit.notes)).cloned();
        let warnings: Vec<String> = remarks.chain(self.fault(state)).map(|remark| widgets::sentence(&remark)).collect();
        ui.vertical(|ui| ui.colored_label(ui.visuals().warn_fg_color, warnings.join(" ")));
        if let Some(card) = self.card {
            figure::titled(ui, &scale.convert(&card.against_time), 0.5 * ui.available_height(), actions);
            figure::titled(ui, &scale.convert(&card.by_contact), ui.available_height(), actions);
        }
    }
}
