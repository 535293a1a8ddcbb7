//! The selected event in numbers; with none selected, the balls at the time cursor. A click makes a number a target.

use egui::{Label, RichText, Sense, Ui};

use super::{contrast, theme, widgets};
use crate::lab::measure::energy::Loss;
use crate::lab::measure::pocket_visit::PocketVisit;
use crate::lab::measure::{Aspect, Measure, impact, leg, words};
use crate::lab::tuning::Spot;
use crate::sim::math::{brief, degrees_of, fixed};
use crate::sim::model::{BallState, Edge, MotionState, Rail, Regime};
use crate::sim::run::{Event, EventKind, Run};
use crate::text::counted;
use crate::workbench::state::{Action, Page, Source, State, Tune};

/// What a ball's speed, heading, slip and side spin are called as measures.
const BEFORE: [Aspect; 4] = [Aspect::SpeedIn, Aspect::HeadingIn, Aspect::SlipIn, Aspect::SpinIn];
const AFTER: [Aspect; 4] = [Aspect::SpeedOut, Aspect::HeadingOut, Aspect::SlipOut, Aspect::SpinOut];
const AT_A_TIME: [Aspect; 4] = [Aspect::SpeedAt, Aspect::HeadingAt, Aspect::SlipAt, Aspect::SpinAt];

struct Inspector<'a> {
    state: &'a State,
    run: &'a Run,
    actions: &'a mut Vec<Action>,
}

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    ui.spacing_mut().interact_size.y = 15.0;
    let run = &state.a().shot.run;
    let mut inspector = Inspector { state, run, actions };
    match state
        .playback
        .selected
        .map(|index| &run.events[index])
        .filter(|event| event.t == state.playback.cursor || !state.playback.playing)
    {
        Some(event) => inspector.event(ui, event),
        None => inspector.balls_now(ui),
    }
}

fn grid(ui: &mut Ui, name: &str, body: impl FnOnce(&mut Ui)) {
    egui::Grid::new(name).spacing([10.0, 3.0]).min_row_height(15.0).min_col_width(20.0).striped(true).show(ui, body);
}

fn motion_header(ui: &mut Ui, second: &str) {
    for title in ["ball", second, "m/s", "heading", "slip", "side"] {
        ui.weak(title).on_hover_text("Speed and slip are in m/s, and side spin in rad/s.");
    }
    ui.end_row();
}

impl Inspector<'_> {
    /// A number, with the measure that it is, if there is one.
    fn number(&mut self, ui: &mut Ui, text: impl Into<RichText>, measure: Option<Measure>) {
        let text = text.into();
        let measure = if self.state.runs.source_a == Source::Live && !text.is_empty() { measure } else { None };
        let Some(measure) = measure else {
            ui.label(text);
            return;
        };
        let label = ui.add(Label::new(text).sense(Sense::click())).on_hover_cursor(egui::CursorIcon::PointingHand);
        if label
            .on_hover_ui(|ui| drop(ui.label(format!("Click to make it a target: {}", words::measure(&measure)))))
            .clicked()
        {
            self.actions.push(Tune::Want(measure).into());
        }
    }

    fn row<const COUNT: usize>(&mut self, ui: &mut Ui, title: &str, numbers: [(String, Option<Measure>); COUNT]) {
        ui.label(title);
        ui.horizontal(|ui| numbers.into_iter().for_each(|(text, measure)| self.number(ui, text, measure)));
        ui.end_row();
    }

    fn at_time(&self, aspect: Aspect, ball: usize, time: f64) -> Option<Measure> {
        // Rounding up keeps it after an event at that time.
        Some(Measure { level: (time * 1e4).ceil() / 1e4, ..Measure::new(aspect, self.state.a().shot.id(ball), 1) })
    }

    /// `None` unless the event is the ball's stroke, or one of its contacts with a ball, a cushion or a jaw.
    fn at_contact(&self, aspect: Aspect, ball: usize, event: &Event) -> Option<Measure> {
        let count = match event.kind {
            EventKind::Strike => 0,
            _ => 1 + leg::contacts(self.run, ball).position(|contact| std::ptr::eq(contact, event))?,
        };
        Some(Measure::new(aspect, self.state.a().shot.id(ball), count))
    }

    fn row_heading(&self, ui: &mut Ui, ball: usize, what: &str) {
        let traced = self.state.a();
        ui.label(RichText::new(traced.shot.id(ball)).color(theme::colour(ui, traced.inks[ball])));
        ui.label(what);
    }

    fn motion_row(&mut self, ui: &mut Ui, ball: usize, what: &str, motion: &BallState, measures: [Option<Measure>; 4]) {
        let speed = motion.velocity.length();
        let slip = motion.slip(self.run.bodies[ball].radius).length();
        let heading = if speed > 0.0 { fixed(degrees_of(motion.velocity.truncate()), 1) + "°" } else { String::new() };
        self.row_heading(ui, ball, what);
        let has_spin = self.state.runs.shown_audit().is_none_or(|audit| audit.log.has_spin());
        let [slip, side] = if has_spin { [format!("{slip:.3}"), fixed(motion.spin.z, 1)] } else { Default::default() };
        let texts = [format!("{speed:.3}"), heading, slip, side];
        for (text, measure) in texts.into_iter().zip(measures) {
            self.number(ui, text, measure);
        }
        ui.end_row();
    }

    fn balls_now(&mut self, ui: &mut Ui) {
        const MAX_LISTED: usize = 24;
        let now = self.state.playback.cursor;
        let preview = &self.state.runs.preview;
        if preview.b.is_some() && preview.divergence.is_some() && ui.button("Why do A and B differ?").clicked() {
            self.actions.extend(contrast::go_to_first_divergence(self.state));
        }
        ui.horizontal(|ui| {
            ui.strong(format!("Balls at {now:.3} s"));
            ui.weak("click an event to inspect it");
        });
        grid(ui, "balls", |ui| {
            motion_header(ui, "state");
            let only = self.state.playback.isolated_in(self.state.a());
            for ball in only.map_or(0..self.run.bodies.len().min(MAX_LISTED), |ball| ball..ball + 1) {
                let (motion, doing) = self.run.state_at(ball, now);
                if doing == MotionState::Resting {
                    // Rows of zeros would hide the balls that move.
                    self.row_heading(ui, ball, doing.name());
                    ui.end_row();
                } else {
                    let measures = AT_A_TIME.map(|aspect| self.at_time(aspect, ball, now));
                    self.motion_row(ui, ball, doing.name(), &motion, measures);
                }
            }
        });
        let balance = &self.state.a().balance;
        ui.add_space(6.0);
        let whose = if self.state.playback.isolated.is_some() { "all the balls'" } else { "the" };
        ui.strong(format!("Where {whose} {} J went", brief(balance.supplied, 3)));
        grid(ui, "losses", |ui| {
            for (cause, lost) in balance.losses().filter(|(_, lost)| *lost > 1e-6 * balance.supplied) {
                ui.label(cause.name());
                self.number(ui, format!("{} J", brief(lost, 3)), Some(Measure::new(measure_of(cause), "", 1)));
                ui.label(format!("{:.1} %", 100.0 * lost / balance.supplied));
                ui.end_row();
            }
        });
    }

    fn event(&mut self, ui: &mut Ui, event: &Event) {
        ui.horizontal_wrapped(|ui| {
            let title =
                RichText::new(format!("{:.4} s: {}", event.t, words::event(&self.state.a().shot, event))).strong();
            let ball = usize::from(event.ball);
            let measure = match event.kind {
                EventKind::Rest => Some(Measure::new(Aspect::RestTime, self.state.a().shot.id(ball), 1)),
                _ => self.at_contact(Aspect::ContactTime, ball, event),
            };
            self.number(ui, title, measure);
            let has_an_inside = event.kind.is_rail() || PocketVisit::of(&self.state.a().shot, event).is_some();
            if has_an_inside && ui.small_button("Look inside").clicked() {
                self.actions.push(Action::GoTo(Page::Impact));
            }
            let (label, hint, zoom) = match self.state.playback.focus {
                Some(focus) if focus.t == event.t => ("Zoom out", "See the whole run again (F)", Action::ZoomToFit),
                _ => ("Zoom", "Close in on it in the table and the plots (Z)", Action::ZoomToEvent),
            };
            if ui.small_button(label).on_hover_text(hint).clicked() {
                self.actions.push(zoom);
            }
            if widgets::remove_button(ui, "Deselect") {
                self.actions.push(Action::Deselect);
            }
        });
        widgets::warning(ui, self.state);
        let contrast = self.state.playback.selected.and_then(|index| contrast::at(self.state, index));
        if let Some(contrast) = contrast.filter(|contrast| contrast.rows.iter().any(|row| row.difference() != 0.0)) {
            ui.scope(|ui| contrast::card(ui, &contrast));
            ui.add_space(6.0);
            ui.strong("Run A in full");
        }
        grid(ui, "motion", |ui| {
            motion_header(ui, "");
            for ball in event.balls() {
                let across = self.run.across(event, ball);
                let [before, after] = if self.at_contact(Aspect::ContactTime, ball, event).is_some() {
                    [BEFORE, AFTER].map(|aspects| aspects.map(|aspect| self.at_contact(aspect, ball, event)))
                } else {
                    [event.t - 1e-4, event.t]
                        .map(|time| AT_A_TIME.map(|aspect| self.at_time(aspect, ball, time.max(0.0))))
                };
                self.motion_row(ui, ball, "in", &across.before, before);
                self.motion_row(ui, ball, "out", &across.after, after);
            }
        });
        ui.add_space(6.0);
        grid(ui, "contact", |ui| {
            self.contact(ui, event);
            self.hops(ui);
            self.solver_time(ui);
        });
        if let Some(audit) = self.state.runs.shown_audit() {
            super::audit::comparison(ui, audit, event, self.actions);
        }
    }

    fn contact(&mut self, ui: &mut Ui, event: &Event) {
        let ball = usize::from(event.ball);
        let timed = self.at_contact(Aspect::ContactTime, ball, event);
        let of = |aspect: Aspect| timed.clone().map(|measure| Measure { aspect, ..measure });
        if event.kind.is_rail() {
            self.place_on_the_rail(ui, event);
        }
        let place = self.state.unit.place(self.run.place_at(ball, event.t), &self.state.a().shot.scene.params);
        self.row(ui, &format!("place {}", self.state.unit.origin()), [(place, None)]);
        if event.kind.is_contact() {
            let [normal, tangential] =
                [event.normal_impulse, event.tangential_impulse].map(|impulse| brief(impulse, 4) + " N s");
            self.row(ui, "normal impulse", [(normal, of(Aspect::NormalImpulse))]);
            self.row(ui, "friction impulse", [(tangential, of(Aspect::TangentialImpulse))]);
        }
        if event.loss != 0.0 {
            let title = if event.loss > 0.0 { "energy lost" } else { "energy given" };
            self.row(ui, title, [(format!("{} J", brief(event.loss.abs(), 4)), of(Aspect::EnergyLost))]);
        }
        if let Some(regime) = event.regime {
            self.row(ui, "regime", [(regime.in_words().into(), None)]);
        }
        if let Some(throw) = impact::throw(self.run, event) {
            self.row(ui, "surfaces slip at", [(format!("{} m/s", brief(throw.slip, 3)), of(Aspect::SurfaceSlip))]);
            // In a cluster each ball's change in velocity is the sum of several contacts.
            if event.regime != Some(Regime::Cluster) {
                let side = if throw.degrees < 0.0 { "right" } else { "left" };
                self.row(ui, "throw", [(format!("{:.2}° to the {side}", throw.degrees.abs()), of(Aspect::Throw))]);
            }
        }
        if let Some(bounce) = impact::bounce(self.run, event) {
            let incidence = (format!("{:.2}° in,", bounce.angle_in), of(Aspect::AngleIn));
            let rebound = (format!("{:.2}° out", bounce.angle_out), of(Aspect::AngleOut));
            self.row(ui, "from the cushion", [incidence, rebound]);
            self.row(ui, "rebound ratio", [(brief(bounce.ratio, 4), of(Aspect::ReboundRatio))]);
        }
    }

    fn place_on_the_rail(&mut self, ui: &mut Ui, event: &Event) {
        let shot = &self.state.a().shot;
        let params = &shot.scene.params;
        let ball = usize::from(event.ball);
        let place = self.run.place_at(ball, event.t);
        let rail = Rail::nearest(place, params);
        // A scene's own walls have no diamonds.
        if params.table.edge == Edge::Open || rail.clearance(place, params) > 2.0 * self.run.bodies[ball].radius {
            return;
        }
        let count = leg::cushions(self.run, ball).position(|cushion| std::ptr::eq(cushion, event));
        let measures = count.map(|earlier| Spot { ball, cushion: Some(earlier + 1) }.measures(&shot.scene));
        self.row(
            ui,
            "where",
            [(params.describe_rail_place(place), measures.map(|measures| measures[rail.axis()].clone()))],
        );
    }

    fn hops(&mut self, ui: &mut Ui) {
        let traced = self.state.a();
        let Some(hops) = self.state.playback.selected.and_then(|index| traced.folded.hops.get(&index)) else { return };
        let height = self.state.unit.of_gaps(&traced.shot.scene.params).text(hops.highest, 2);
        let how = if hops.highest > 0.0 { format!("up to {height}") } else { "into the slate".into() };
        let text = format!("{how}, losing {} J", brief(hops.loss, 2));
        self.row(ui, &format!("then {}", counted(hops.count, "tiny hop")), [(text, None)]);
    }

    fn solver_time(&mut self, ui: &mut Ui) {
        let laps = &self.state.a().laps;
        if let Some(lap) = laps.get(laps.partition_point(|lap| Some(lap.events) <= self.state.playback.selected)) {
            let text = format!("detect {}, resolve {} µs", brief(lap.detection, 2), brief(lap.resolution, 2));
            self.row(ui, "solver", [(text, None)]);
        }
    }
}

fn measure_of(cause: Loss) -> Aspect {
    match cause {
        Loss::Sliding => Aspect::SlidingLoss,
        Loss::Rolling => Aspect::RollingLoss,
        Loss::Spin => Aspect::SpinLoss,
        Loss::Balls => Aspect::BallLoss,
        Loss::Cushions => Aspect::CushionLoss,
        Loss::Slate => Aspect::SlateLoss,
        Loss::Held => Aspect::HeldLoss,
        Loss::LeftPlay => Aspect::LeftPlayLoss,
    }
}
