//! Searching for a stroke that scores, and the drills.

use egui::Ui;

use crate::error::Result;
use crate::lab::experiments::drills;
use crate::lab::experiments::search::{self, ScoringStroke};
use crate::output::figure::paths::{self, Stretch};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::model::{Params, Scene, Strike};
use crate::sim::rules::Verdict;
use crate::workbench::jobs::{Follower, Job};
use crate::workbench::panes::table::Overlay;
use crate::workbench::panes::widgets::{self, list_row};
use crate::workbench::state::{Action, Purpose, Slot, Source, State};

/// Routes found on one layout, each with the cue ball's path until it has scored.
struct Routes {
    layout: Scene,
    found: Vec<(ScoringStroke, Vec<Stretch>)>,
}

/// A go at the drills with their strokes hidden.
#[derive(Default)]
struct Attempt {
    marks: Vec<bool>,
    /// The last stroke has been played, and is being looked at.
    revealed: bool,
}

type Drills = Vec<(String, Scene)>;

pub struct PlayView {
    seed: u32,
    job: Job<Result<Routes>>,
    routes: Option<Routes>,
    grades: Follower<(Drills, Params), Vec<Result<Verdict>>>,
    attempt: Option<Attempt>,
}

impl Default for PlayView {
    fn default() -> Self {
        let grade_all = |(drills, params): (Drills, Params), progress: &Progress| {
            let grade = |drill| drills::grade(drills::with_constants(drill, &params)?);
            drills.iter().map(|(_, drill)| progress.check().map(|()| grade(drill))).collect()
        };
        Self { seed: 1, job: Job::default(), routes: None, grades: Follower::new(grade_all), attempt: None }
    }
}

fn find_routes(scene: &Scene, seed: u32, progress: &Progress) -> Result<Routes> {
    let layout = search::at_rest(scene)?;
    let traced = |found: ScoringStroke| {
        let mut path = paths::stretches(&play(Scene { strike: Some(found.strike), ..layout.clone() }).run);
        path.retain(|stretch| stretch.ball == found.strike.ball && stretch.span[0] < found.verdict.decided_at);
        (found, path)
    };
    let found = search::search(scene, search::DEFAULT_TRIES, seed.into(), progress)?.into_iter().map(traced).collect();
    Ok(Routes { layout, found })
}

impl PlayView {
    /// Whether the run must be kept from the user, who is lining up a drill.
    pub fn is_blind(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.revealed)
    }

    /// Returns the routes to draw on the table.
    pub fn show_search(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Overlay> {
        const ROUTES_DRAWN: usize = 4;
        match self.job.finished() {
            Some(Ok(routes)) => self.routes = Some(routes),
            Some(Err(error)) => actions.push(Action::Complain(error)),
            None => {}
        }
        ui.horizontal(|ui| {
            if ui
                .add_enabled(!self.job.is_running() && !self.is_blind(), egui::Button::new("Find strokes that score"))
                .clicked()
            {
                let scene = state.scene().clone();
                let seed = self.seed;
                self.job = state.jobs.start(move |progress| find_routes(&scene, seed, progress));
            }
            widgets::named(&ui.add(egui::DragValue::new(&mut self.seed).prefix("seed ")), "Seed");
            widgets::progress(ui, &self.job);
        });
        let is_current = |routes: &&Routes| search::at_rest(state.scene()).is_ok_and(|layout| layout == routes.layout);
        let Some(routes) = self.routes.as_ref().filter(is_current) else {
            ui.weak("Each distinct route is ranked by the share of strokes that still score with a player's error in aim, speed and tip.");
            return None;
        };
        if routes.found.is_empty() {
            ui.label("No stroke that scores was found. Try another seed.");
        }
        list_row(
            ui,
            false,
            ui.visuals().weak_text_color(),
            &[(0.0, "survives".into()), (66.0, "cue speed".into()), (146.0, "route".into())],
        );
        let mut hovered = None;
        egui::ScrollArea::vertical().id_salt("routes").auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (found, path) in &routes.found {
                let cells = [
                    (0.0, format!("{:.0} %", 100.0 * found.survival)),
                    (66.0, format!("{:.2} m/s", found.strike.speed)),
                    (146.0, found.route.clone()),
                ];
                let row = list_row(ui, state.scene().strike == Some(found.strike), ui.visuals().text_color(), &cells);
                hovered = hovered.or(row.hovered().then_some(path));
                if row.clicked() {
                    actions.push(Action::Replace(Scene { strike: Some(found.strike), ..routes.layout.clone() }.into()));
                }
            }
        });
        let best =
            || Overlay::Faint(routes.found.iter().take(ROUTES_DRAWN).flat_map(|(_, path)| path.clone()).collect());
        let same_balls = routes.layout.balls.len() == state.a().inks.len();
        same_balls.then(|| hovered.map_or_else(best, |path| Overlay::Instead(path.clone())))
    }

    pub fn show_drills(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.add_space(4.0);
        if self.attempt.is_some() {
            return self.show_attempt(ui, state, actions);
        }
        let params = state.scene().params;
        let Some(grades) = self.grades.follow(&state.jobs, (state.drills.clone(), params)) else { return };
        let scored = grades.iter().flatten().filter(|verdict| verdict.scores()).count();
        ui.strong(format!(
            "Drills: {scored} of {} still score ({:.0} %)",
            grades.len(),
            100.0 * scored as f64 / grades.len() as f64
        ));
        ui.weak("Under the constants on the left, each on its own table.");
        let starts = ui.horizontal_wrapped(|ui| {
            if ui.button("Open a folder…").clicked() {
                actions.push(Action::Ask(Purpose::Drills));
            }
            ui.button("Attempt them").on_hover_text("The strokes and the paths are hidden until you play.").clicked()
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (index, ((name, drill), grade)) in state.drills.iter().zip(grades).enumerate() {
                let scores = grade.as_ref().is_ok_and(Verdict::scores);
                let colour = if scores { ui.visuals().text_color() } else { ui.visuals().warn_fg_color };
                let cells = [
                    (0.0, if scores { "✔" } else { "✖" }.into()),
                    (18.0, if drill.name.is_empty() { name } else { &drill.name }.clone()),
                ];
                let row = list_row(ui, state.scene().balls == drill.balls, colour, &cells);
                let row = row.on_hover_text(grade.as_ref().map_or_else(ToString::to_string, ToString::to_string));
                if row.clicked() {
                    set_up(state, index, false, actions);
                }
            }
        });
        if starts.inner {
            self.attempt = Some(Attempt::default());
            set_up(state, 0, true, actions);
        }
    }

    fn show_attempt(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let Some(attempt) = &mut self.attempt else { return };
        let played = attempt.marks.len();
        let total = state.drills.len();
        let made = attempt.marks.iter().filter(|mark| **mark).count();
        ui.strong(if played >= total {
            format!("Your mark: {made} of {total}")
        } else {
            format!("{made} made of {played} played, out of {total}")
        });
        let present = played - usize::from(attempt.revealed);
        let Some((_, drill)) = state.drills.get(present) else { return self.attempt = None };
        ui.label(&drill.name);
        ui.weak(&drill.note);
        if attempt.revealed {
            if played < total && ui.button("Next drill").clicked() {
                attempt.revealed = false;
                set_up(state, played, true, actions);
            }
        } else if (&drill.balls, &drill.game) != (&state.scene().balls, &state.scene().game) {
            ui.label("The table is no longer as this drill lays it out.");
            if ui.button("Lay it out again").clicked() {
                set_up(state, present, true, actions);
            }
        } else {
            ui.label("Drag the arrow and choose the tip, then play.");
            if ui.add_enabled(!state.is_solving(), egui::Button::new("Play the stroke")).clicked() {
                attempt.marks.push(state.a().verdict.as_ref().is_some_and(Verdict::scores));
                attempt.revealed = true;
                actions.extend([Action::Seek(0.0), Action::Play(true)]);
            }
        }
        if ui.button("Stop").clicked() {
            self.attempt = None;
            if drill.balls == state.scene().balls {
                set_up(state, present, false, actions);
            }
        }
    }
}

/// Makes a drill the live scene, with or without its stroke. It is an edit, so that the tuned constants stay unsaved.
fn set_up(state: &State, index: usize, hide_stroke: bool, actions: &mut Vec<Action>) {
    let mut drill = match drills::with_constants(&state.drills[index].1, &state.scene().params) {
        Ok(drill) => drill,
        Err(error) => return actions.push(Action::Complain(error)),
    };
    if hide_stroke {
        drill.strike = Some(Strike { ball: drill.cue_ball(), speed: 2.0, ..Strike::default() });
    }
    actions.extend([Action::Replace(drill.into()), Action::Show(Slot::B, Source::Rival)]);
    if !state.drills.iter().any(|(_, drill)| drill.balls == state.scene().balls) {
        actions.push(Action::Tell("Undo brings back the scene before.".into()));
    }
}
