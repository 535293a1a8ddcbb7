//! The cushion microscope: two models side by side inside one impact, and every model across many.

use std::sync::Arc;

use egui::Ui;

use super::contact_drawing;
use crate::lab::matching::{self, MatchScope, ModelMatch};
use crate::lab::measure::impact::{Incidence, rebound_angle, rebound_speed, rebound_under};
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::microscope::{self, MapChoice, Shading, Varied};
use crate::output::figure::plot::Figure;
use crate::sim::math::{brief, fixed};
use crate::sim::model::{Body, CushionModel, InputRange, Params};
use crate::sim::physics::Rebound;
use crate::workbench::jobs::{Follower, Job};
use crate::workbench::panes::scale::Scale;
use crate::workbench::panes::widgets::{self, Field};
use crate::workbench::panes::{figure, heat_map};
use crate::workbench::state::{Action, State, wording};

#[derive(Clone, Copy, PartialEq)]
struct Question {
    params: Params,
    incidence: Incidence,
    /// `None` while the inside of the impact is shown.
    map: Option<MapChoice>,
    varied: Varied,
}

/// One model's account of the impact.
struct Inside {
    model: CushionModel,
    rebound: Rebound,
    figures: [Figure; 3],
}

struct Study {
    incidence: Incidence,
    mathavan: Inside,
    /// The compliant model if the table uses it, and otherwise Stronge's.
    springy: Inside,
    across: Option<([Figure; 2], HeatMap)>,
}

fn study(Question { params, incidence, map, varied }: Question) -> Study {
    let before = incidence.twist();
    let inside = |model, figures| Inside { model, rebound: rebound_under(model, &params, &before), figures };
    Study {
        incidence,
        mathavan: inside(CushionModel::Mathavan, microscope::mathavan_figures(&params, &before)),
        springy: match params.cushion.model {
            CushionModel::Compliant => inside(CushionModel::Compliant, microscope::compliant_figures(&params, &before)),
            _ => inside(CushionModel::Stronge, microscope::stronge_figures(&params, &before)),
        },
        across: map.map(|map| {
            (microscope::rebound_figures(&params, &incidence, varied), microscope::heat_map(&params, &incidence, map))
        }),
    }
}

pub struct ImpactView {
    incidence: Incidence,
    across: bool,
    varied: Varied,
    map: MapChoice,
    scope: MatchScope,
    to_fit: CushionModel,
    to_follow: CushionModel,
    matching: Job<ModelMatch>,
    matched: Option<ModelMatch>,
    study: Follower<Question, Arc<Study>>,
}

impl Default for ImpactView {
    fn default() -> Self {
        Self {
            incidence: Incidence { speed: 2.0, angle_deg: 60.0, ..Incidence::default() },
            across: false,
            varied: Varied::Angle,
            map: MapChoice {
                shading: Shading::Angle,
                model: CushionModel::Mathavan,
                subtracted: CushionModel::Stronge,
                over_top: false,
            },
            scope: MatchScope::default(),
            to_fit: CushionModel::Stronge,
            to_follow: CushionModel::Mathavan,
            matching: Job::default(),
            matched: None,
            study: Follower::new(|question, _| Ok(study(question).into())),
        }
    }
}

impl ImpactView {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        self.choose_impact(ui, state, actions);
        widgets::warning(ui, state);
        let question = Question {
            params: state.scene().params,
            incidence: self.incidence,
            map: self.across.then_some(self.map),
            varied: self.varied,
        };
        let mathavan = question.params.with_model(CushionModel::Mathavan);
        let body = Body::new(&question.params, None);
        ui.separator();
        if let Err(error) = mathavan.check_cushion(&body) {
            ui.colored_label(ui.visuals().error_fg_color, wording::in_words(&error));
            return;
        }
        let Some(study) = self.study.follow(&state.jobs, question).cloned() else { return };
        match &study.across {
            Some((curves, map)) => self.show_across(ui, state, curves, map, actions),
            None => ui.columns_const(|[left, right]| {
                show_inside(left, &study.mathavan, &study.incidence, &body, actions);
                show_inside(right, &study.springy, &study.incidence, &body, actions);
            }),
        }
    }

    fn choose_impact(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let shot = &state.a().shot;
        let run = &state.a().shot.run;
        let followed = state.selected.and_then(|index| Some((index, Incidence::of_event(run, &run.events[index])?)));
        self.incidence = followed.map_or(self.incidence, |(_, incidence)| incidence);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.across, false, "Inside one impact");
            ui.selectable_value(&mut self.across, true, "Across impacts");
            ui.separator();
            let name = |index: usize| format!("{:.3} s, {}", run.events[index].t, shot.describe(&run.events[index]));
            let cushions = state.a().folded.notable.iter().filter(|&&index| run.events[index].kind.is_rail()).take(200);
            let choices = [("dialled in".to_owned(), Action::Deselect)]
                .into_iter()
                .chain(cushions.map(|&index| (name(index), Action::Select(index))));
            actions.extend(widgets::choose(
                ui,
                "Impact to study",
                &followed.map_or("dialled in".into(), |(index, _)| name(index)),
                choices,
            ));
            if let Some(event) = followed.map(|(index, _)| &run.events[index])
                && !run.across(event, event.ball.into()).before.is_on_cloth(run.bodies[usize::from(event.ball)].radius)
            {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    "This ball was in the air; it is shown as if on the cloth.",
                );
            }
        });
        let before = self.incidence;
        let Incidence { speed, angle_deg, top, side, swerve } = &mut self.incidence;
        let spin = InputRange::new([-50.0, 50.0], [-2.5, 2.5]);
        let incidences = [
            ("speed", "m/s", "Speed of the arriving ball.", InputRange::new([0.001, 100.0], [0.1, 6.0]), speed),
            ("angle", "°", "From the cushion: 90 is square on.", InputRange::new([0.01, 90.0], [1.0, 90.0]), angle_deg),
            ("top", "", "Surface speed over speed: 1 is natural roll.", spin, top),
            ("side", "", "Surface speed over speed: positive is running side.", spin, side),
            ("swerve", "", "Spin about the line of travel.", spin, swerve),
        ];
        ui.columns(3, |columns| {
            for (place, (label, unit, doc, range, value)) in [0, 0, 1, 1, 2].into_iter().zip(incidences) {
                let field = Field { key: &format!("impact {label}"), label, scale: Scale::plain(unit), doc, range };
                *value = widgets::number(&mut columns[place], &field, *value, None)
                    .map_or(*value, |typed| range.clamp(typed));
            }
        });
        if self.incidence != before {
            actions.push(Action::Deselect);
        }
    }

    fn show_across(
        &mut self,
        ui: &mut Ui,
        state: &State,
        curves: &[Figure; 2],
        map: &HeatMap,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| {
            ui.label("Plot against");
            for &varied in Varied::ALL {
                let choice = ui.selectable_value(&mut self.varied, varied, varied.name());
                widgets::named(&choice, &format!("Against {varied}"));
            }
            ui.weak("The rest of the impact is as above.");
        });
        let height = 0.42 * ui.available_height();
        ui.columns(2, |columns| {
            for (ui, curve) in columns.iter_mut().zip(curves) {
                figure::titled(ui, curve, height, actions);
            }
        });
        ui.separator();
        ui.columns_const(|[left, right]| {
            left.horizontal_wrapped(|ui| {
                ui.spacing_mut().combo_width = 40.0;
                let shadings = Shading::ALL.iter().map(|&shading| (shading.name().to_owned(), shading));
                self.map.shading =
                    widgets::choose(ui, "Shading", self.map.shading.name(), shadings).unwrap_or(self.map.shading);
                choose_model(ui, "Mapped model", &mut self.map.model);
                if self.map.shading != Shading::Regime {
                    ui.label("less");
                    choose_model(ui, "Subtracted model", &mut self.map.subtracted);
                }
                ui.checkbox(&mut self.map.over_top, "over top");
            });
            if let Some(([angle_deg, spin], true)) = heat_map::show(left, map, actions) {
                self.incidence = if self.map.over_top {
                    Incidence { angle_deg, top: spin, ..self.incidence }
                } else {
                    Incidence { angle_deg, side: spin, ..self.incidence }
                };
                actions.push(Action::Deselect);
            }
            right.vertical(|ui| self.show_match(ui, state, actions));
        });
    }

    fn show_match(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        self.matched = self.matching.finished().or(self.matched.take());
        ui.horizontal(|ui| {
            ui.spacing_mut().combo_width = 40.0;
            ui.strong("Fit");
            choose_model(ui, "Model to fit", &mut self.to_fit);
            ui.label("to");
            choose_model(ui, "Model to follow", &mut self.to_follow);
            let Self { to_fit: model, to_follow: target, scope, .. } = *self;
            let params = state.scene().params;
            if ui.add_enabled(model != target && !self.matching.is_running(), egui::Button::new("Match")).clicked() {
                self.matching = state.jobs.start(move |_| matching::fit(&params, target, model, &scope));
            }
        });
        ui.horizontal_wrapped(|ui| {
            let MatchScope { speeds, angles_deg, side, min_top } = &mut self.scope;
            let limits = [
                ("m/s", &mut speeds.low, 0.05..=20.0),
                ("to", &mut speeds.high, 0.05..=20.0),
                ("angle", &mut angles_deg.low, 1.0..=90.0),
                ("to", &mut angles_deg.high, 1.0..=90.0),
                ("side ±", side, 0.0..=2.5),
                ("top from", min_top, -2.5..=1.0),
            ];
            for (label, value, range) in limits {
                let label = ui.weak(label);
                ui.add(egui::DragValue::new(value).speed((range.end() - range.start()) / 200.0).range(range))
                    .labelled_by(label.id);
            }
        });
        let Some(found) = &self.matched else {
            ui.weak(
                "Finds the constants that make one model behave most like another over these impacts, and \
                 shows what cannot be matched.",
            );
            return;
        };
        ui.horizontal_wrapped(|ui| {
            let values = found.values.iter().map(|(spec, value)| format!("{} {value}", spec.label));
            ui.label(values.collect::<Vec<_>>().join(", "));
            if ui.button(format!("Switch to this {}", found.model.title())).clicked() {
                let values = found.values.iter().map(|&(spec, value)| (spec.key.to_owned(), value.into()));
                actions
                    .push(Action::Set(values.chain([("cushion.model".into(), found.model.name().into())]).collect()));
            }
        });
        let change = |before: f64, after: f64| format!("{} → {}", brief(before, 2), brief(after, 2));
        let angle = change(found.before.angle_deg, found.after.angle_deg);
        let speed = change(found.before.speed_percent, found.after.speed_percent);
        ui.label(format!("RMS difference: angle {angle}°, speed {speed} %"));
        figure::titled(ui, &microscope::match_remainder(found), ui.available_height(), actions);
    }
}

fn choose_model(ui: &mut Ui, name: &str, model: &mut CushionModel) {
    *model =
        widgets::choose(ui, name, model.title(), CushionModel::ALL.iter().map(|&each| (each.title().to_owned(), each)))
            .unwrap_or(*model);
}

fn show_inside(
    ui: &mut Ui,
    Inside { model, rebound, figures }: &Inside,
    incidence: &Incidence,
    body: &Body,
    actions: &mut Vec<Action>,
) {
    let regime = rebound.regime.map_or(String::new(), |regime| regime.in_words());
    ui.heading(format!("{}: {regime}", model.title()));
    let lost = fixed(100.0 * rebound.loss / incidence.twist().energy(), 0);
    ui.label(format!("out at {:.3} m/s, {}°; {lost} % lost", rebound_speed(rebound), fixed(rebound_angle(rebound), 1)));
    contact_drawing::show(
        ui,
        egui::vec2(ui.available_width(), 0.2 * ui.available_height()),
        [&incidence.twist(), &rebound.after],
        body.nose,
    );
    ui.push_id(model, |ui| {
        for (index, plot) in figures.iter().enumerate() {
            figure::titled(ui, plot, ui.available_height() / (3 - index) as f32 - 4.0, actions);
        }
    });
}
