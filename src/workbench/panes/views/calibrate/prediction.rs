//! The rest of a measured shot, from as much of it as is shown.

use std::sync::Arc;

use egui::{Sense, Shape, Stroke, Ui, vec2};

use super::control;
use crate::error::Result;
use crate::lab::prediction::{Prediction, predict};
use crate::output::figure::palette::{self, Ink};
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::Figure;
use crate::output::figure::prediction::spread_figure;
use crate::output::figure::table;
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::track::shot_choices::ShotChoices;
use crate::track::{Track, movement};
use crate::workbench::jobs::Follower;
use crate::workbench::panes::table::Canvas;
use crate::workbench::panes::theme::rgb;
use crate::workbench::panes::{figure, widgets};
use crate::workbench::state::{Action, State, wording};

#[derive(Clone)]
struct Question {
    track: Arc<Track>,
    control: ShotChoices,
    /// The last time that is shown, on the file's clock.
    until: f64,
    table: Scene,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.track, &other.track)
            && self.control == other.control
            && self.until == other.until
            && self.table.params == other.table.params
    }
}

struct Answer {
    whole: Track,
    shown: Track,
    prediction: Prediction,
    /// Of the prediction's balls.
    inks: Vec<Ink>,
    paths: Vec<Stretch>,
    fan: Vec<Stretch>,
    /// For each ball, the radius that holds nine in ten of its ends.
    end_radii: Vec<f64>,
    spread: Figure,
}

fn answer(Question { track, mut control, until, table }: Question, progress: &Progress) -> Result<Answer> {
    const RUNS_DRAWN: usize = 40;
    let whole = control.apply(&track)?;
    control.span.high = control.span.high.min(until);
    let shown = control.apply(&track)?;
    let prediction = predict(&shown, &table, progress)?;
    let scene = &prediction.shot.scene;
    let inks = whole.ball_ids().zip(palette::of_balls(whole.ball_ids())).filter(|(id, _)| scene.ball_index(id).is_ok());
    Ok(Answer {
        inks: inks.map(|(_, ink)| ink).collect(),
        paths: paths::stretches(&prediction.shot.run),
        fan: prediction.fan.iter().take(RUNS_DRAWN).flat_map(paths::stretches).collect(),
        end_radii: (0..scene.balls.len()).map(|ball| prediction.spread(ball, prediction.duration(), 0.9)).collect(),
        spread: spread_figure(&prediction, &whole),
        whole,
        shown,
        prediction,
    })
}

pub struct PredictionPage {
    /// How much of a track is shown, from when its first ball sets off, s.
    seconds: f64,
    follower: Follower<Question, Result<Answer>>,
}

impl Default for PredictionPage {
    fn default() -> Self {
        Self { seconds: 2.0, follower: Follower::new(|question, progress| Ok(answer(question, progress))) }
    }
}

impl PredictionPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, shot: &mut Option<String>, actions: &mut Vec<Action>) {
        ui.weak("It is given the start of a track and the constants on the left, so calibrate them first.");
        let Some(question) = ui.horizontal_wrapped(|ui| self.ask(ui, state, shot)).inner else { return };
        ui.separator();
        match self.follower.follow(&state.jobs, question) {
            Some(Ok(answer)) => answer.show(ui, state, actions),
            Some(Err(error)) => drop(ui.colored_label(ui.visuals().error_fg_color, wording::in_words(error))),
            None => drop(ui.spinner()),
        }
    }

    fn ask(&mut self, ui: &mut Ui, state: &State, shot: &mut Option<String>) -> Option<Question> {
        /// Less than a few frames says nothing, s.
        const LEAST: f64 = 0.1;
        let track = state.footage.tracks[control::choose_shot(ui, state, shot)?].clone();
        let control = state.footage.choices_of(&track);
        let sets_off = track
            .balls
            .iter()
            .filter_map(|ball_track| movement::after_setting_off(ball_track).first())
            .map(|sample| sample.t);
        let start = (track.clock_start + sets_off.reduce(f64::min).unwrap_or(0.0)).max(control.span.low);
        let length = (track.clock_start + track.duration()).min(control.span.high) - start;
        ui.label("Track shown");
        ui.spacing_mut().slider_width = (0.5 * ui.available_width()).max(100.0);
        let slider =
            egui::Slider::new(&mut self.seconds, LEAST..=length.max(2.0 * LEAST)).suffix(" s").fixed_decimals(2);
        widgets::named(&ui.add(slider), "Seconds of track shown");
        Some(Question { track, control, until: start + self.seconds, table: state.scene().clone() })
    }
}

impl Answer {
    fn show(&self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let scene = &self.prediction.shot.scene;
        ui.horizontal_wrapped(|ui| {
            widgets::button(ui, "Open as the shot", "The prediction, as a scene", Action::OpenScene(scene.clone().into()), actions);
            if self.prediction.is_doubtful {
                ui.colored_label(ui.visuals().warn_fg_color, "Doubtful: the track's last moments do not follow these laws.");
            } else {
                ui.weak("Large dots are shown to it, and small ones are not. Each ring holds nine in ten of the fan's ends.");
            }
        });
        let height = (0.56 * ui.available_width()).min(0.66 * ui.available_height());
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let boundary = scene.boundary();
        let canvas = Canvas::fitting(ui, rect, &boundary);
        canvas.paint_marks(&table::static_marks(scene, &boundary, table::Finish::of(scene)));
        self.paint(&canvas);
        let scale = state.unit.of_misses(&scene.params);
        figure::titled(ui, &scale.convert(&self.spread), ui.available_height(), actions);
    }

    fn paint(&self, canvas: &Canvas) {
        for stretch in &self.fan {
            let points = stretch.points.iter().map(|&point| canvas.to_screen(point)).collect();
            canvas
                .painter()
                .add(Shape::line(points, Stroke::new(1.0, rgb(self.inks[stretch.ball].on_dark).gamma_multiply(0.1))));
        }
        let inks = palette::of_balls(self.whole.ball_ids());
        canvas.paint_track(&self.whole, &inks, 1.3);
        canvas.paint_track(&self.shown, &inks, 2.6);
        canvas.paint_paths(&self.paths, &self.inks, false);
        let run = &self.prediction.shot.run;
        for (ball, (ink, &radius)) in self.inks.iter().zip(&self.end_radii).enumerate() {
            let colour = rgb(ink.on_dark);
            let [start, end] = [0.0, run.duration].map(|t| canvas.to_screen(run.place_at(ball, t)));
            canvas.painter().circle_filled(start, canvas.length(run.bodies[ball].radius), colour);
            canvas.painter().circle_stroke(end, canvas.length(radius), Stroke::new(1.2, colour));
        }
    }
}
