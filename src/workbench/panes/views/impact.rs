//! The cushion microscope: two models side by side inside one impact, and every model across many.

use std::sync::Arc;

use egui::Ui;

use super::matching::{Matching, choose_model};
use super::{contact_drawing, drop_drawing};
use crate::lab::measure::impact::{Incidence, rebound_angle, rebound_speed, rebound_under};
use crate::lab::measure::pocket_visit::PocketVisit;
use crate::lab::measure::words;
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::impact_history;
use crate::output::figure::microscope::{self, MapChoice, Shading, Varied};
use crate::output::figure::plot::Figure;
use crate::output::figure::table::Finish;
use crate::sim::math::fixed;
use crate::sim::model::{Body, CushionModel, InputRange, Params, Regime, named_enum};
use crate::sim::physics::Rebound;
use crate::sim::run::EventKind;
use crate::workbench::jobs::Follower;
use crate::workbench::panes::scale::Scale;
use crate::workbench::panes::widgets::{self, Field};
use crate::workbench::panes::{figure, heat_map};
use crate::workbench::state::{Action, State, wording};

named_enum! {
    Look {
        Together = "On shared axes",
        Apart = "Each in its own terms",
        Across = "Across impacts",
    }
}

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
    /// Both of them on the same axes.
    shared: [Figure; 3],
    across: Option<([Figure; 2], HeatMap)>,
}

fn study(Question { params, incidence, map, varied }: Question) -> Study {
    let before = incidence.twist();
    let inside = |model, figures| Inside { model, rebound: rebound_under(model, &params, &before), figures };
    let springy = match params.cushion.model {
        CushionModel::Compliant => inside(CushionModel::Compliant, microscope::compliant_figures(&params, &before)),
        _ => inside(CushionModel::Stronge, microscope::stronge_figures(&params, &before)),
    };
    Study {
        incidence,
        mathavan: inside(CushionModel::Mathavan, microscope::mathavan_figures(&params, &before)),
        shared: impact_history::figures([CushionModel::Mathavan, springy.model], &params, &before),
        springy,
        across: map.map(|map| {
            (microscope::rebound_figures(&params, &incidence, varied), microscope::heat_map(&params, &incidence, map))
        }),
    }
}

pub struct ImpactPage {
    incidence: Incidence,
    look: Look,
    varied: Varied,
    map: MapChoice,
    matching: Matching,
    study: Follower<Question, Arc<Study>>,
}

impl Default for ImpactPage {
    fn default() -> Self {
        Self {
            incidence: Incidence { speed: 2.0, angle_deg: 60.0, ..Incidence::default() },
            look: Look::Together,
            varied: Varied::Angle,
            map: MapChoice {
                shading: Shading::Angle,
                model: CushionModel::Mathavan,
                subtracted: CushionModel::Stronge,
                over_top: false,
            },
            matching: Matching::default(),
            study: Follower::new(|question, _| Ok(study(question).into())),
        }
    }
}

impl ImpactPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let shot = &state.a().shot;
        let selected = state.playback.selected.map(|index| &shot.run.events[index]);
        if let Some(visit) =
            selected.filter(|event| !event.kind.is_rail()).and_then(|event| PocketVisit::of(shot, event))
        {
            choose_event(ui, state, state.playback.selected, actions);
            return drop_drawing::show(ui, &visit, Finish::of(&shot.scene));
        }
        self.choose_impact(ui, state, actions);
        widgets::warning(ui, state);
        let question = Question {
            params: state.scene().params,
            incidence: self.incidence,
            map: (self.look == Look::Across).then_some(self.map),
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
            None => show_inside(ui, &study, &body, self.look, actions),
        }
    }

    fn choose_impact(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let run = &state.a().shot.run;
        let followed =
            state.playback.selected.and_then(|index| Some((index, Incidence::of_event(run, &run.events[index])?)));
        self.incidence = followed.map_or(self.incidence, |(_, incidence)| incidence);
        ui.horizontal(|ui| {
            for &look in Look::ALL {
                ui.selectable_value(&mut self.look, look, look.name());
            }
            ui.separator();
            choose_event(ui, state, followed.map(|(index, _)| index), actions);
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
            ("roll", "", "Surface speed over speed: 1 is natural roll.", spin, top),
            ("side spin", "", "Surface speed over speed: positive is running side.", spin, side),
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
                ui.checkbox(&mut self.map.over_top, "over roll");
            });
            if let Some(([angle_deg, spin], true)) = heat_map::show(left, map, actions) {
                self.incidence = if self.map.over_top {
                    Incidence { angle_deg, top: spin, ..self.incidence }
                } else {
                    Incidence { angle_deg, side: spin, ..self.incidence }
                };
                actions.push(Action::Deselect);
            }
            right.vertical(|ui| self.matching.show(ui, state, actions));
        });
    }
}

/// A list of the shot's cushion impacts, and of its balls' ways into pockets.
fn choose_event(ui: &mut Ui, state: &State, shown: Option<usize>, actions: &mut Vec<Action>) {
    const DIALLED: &str = "dialled in";
    const MAX_LISTED: usize = 200;
    let shot = &state.a().shot;
    let events = &shot.run.events;
    let name = |index: usize| format!("{:.3} s, {}", events[index].t, words::event(shot, &events[index]));
    let has_an_inside = |&&index: &&usize| events[index].kind.is_rail() || events[index].kind == EventKind::Edge;
    let listed = state.a().folded.notable.iter().filter(has_an_inside).take(MAX_LISTED);
    let choices = [(DIALLED.to_owned(), Action::Deselect)]
        .into_iter()
        .chain(listed.map(|&index| (name(index), Action::Select(index))));
    actions.extend(widgets::choose(ui, "Impact to study", &shown.map_or(DIALLED.into(), name), choices));
}

fn show_inside(ui: &mut Ui, study: &Study, body: &Body, look: Look, actions: &mut Vec<Action>) {
    let insides = [&study.mathavan, &study.springy];
    let height = if look == Look::Apart { 0.2 } else { 0.3 } * ui.available_height();
    ui.columns(2, |columns| {
        for (ui, inside) in columns.iter_mut().zip(insides) {
            show_rebound(ui, inside, &study.incidence, body, height);
            if look == Look::Apart {
                for (index, plot) in inside.figures.iter().enumerate() {
                    let height = ui.available_height() / (3 - index) as f32 - 4.0;
                    ui.push_id(inside.model, |ui| figure::titled(ui, plot, height, actions));
                }
            }
        }
    });
    if look == Look::Together {
        ui.add_space(4.0);
        ui.columns(3, |columns| {
            for (ui, plot) in columns.iter_mut().zip(&study.shared) {
                figure::titled(ui, plot, ui.available_height(), actions);
            }
        });
    }
}

fn show_rebound(ui: &mut Ui, Inside { model, rebound, .. }: &Inside, incidence: &Incidence, body: &Body, height: f32) {
    let regime = rebound.regime.map_or("", Regime::in_words);
    let title = egui::RichText::new(format!("{}: {regime}", model.title())).heading();
    ui.add(egui::Label::new(title).truncate()).on_hover_text(format!("{} {}.", model.title(), model.summary()));
    let lost = fixed(100.0 * rebound.loss / incidence.twist().energy(), 0);
    ui.label(format!("out at {:.3} m/s, {}°; {lost} % lost", rebound_speed(rebound), fixed(rebound_angle(rebound), 1)));
    contact_drawing::show(
        ui,
        egui::vec2(ui.available_width(), height),
        [&incidence.twist(), &rebound.after],
        body.nose,
    );
}
