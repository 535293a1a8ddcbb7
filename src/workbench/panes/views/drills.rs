//! Known shots, graded on the table in use, and attempted with their strokes hidden.

use egui::Ui;

use crate::error::Result;
use crate::formats::native::catalogue::TableKind;
use crate::lab::experiments::drills;
use crate::progress::{Cancelled, Progress};
use crate::sim::model::{Scene, Strike};
use crate::sim::rules::Verdict;
use crate::workbench::jobs::{Follower, Table};
use crate::workbench::panes::widgets::{self, list_row};
use crate::workbench::state::{Action, Purpose, State};

/// A drill on the table in use.
struct Graded {
    scene: Scene,
    verdict: Result<Verdict>,
}

impl Graded {
    fn scores(&self) -> bool {
        self.verdict.as_ref().is_ok_and(Verdict::scores)
    }

    fn set_up(&self, hides_the_stroke: bool) -> Action {
        let mut scene = self.scene.clone();
        if hides_the_stroke {
            scene.strike = Some(Strike { ball: scene.cue_ball(), speed: 2.0, ..Strike::default() });
        }
        Action::OpenShot(scene.into())
    }
}

/// Each drill goes with its file's name. Those of another game than the table's are left out.
fn grade((drills, table): (Vec<(String, Scene)>, Table), progress: &Progress) -> Result<Vec<Graded>, Cancelled> {
    let grade = |(file, drill): (String, Scene)| {
        progress.check()?;
        let drill = Scene { name: if drill.name.is_empty() { file } else { drill.name }, ..drill };
        let laid_out = table.lay_out(&drill);
        Ok(Graded { scene: laid_out.clone().unwrap_or(drill), verdict: laid_out.and_then(drills::grade) })
    };
    drills.into_iter().filter(|(_, drill)| TableKind::of(drill) == table.kind).map(grade).collect()
}

/// A go at the drills with their strokes hidden.
#[derive(Default)]
struct Attempt {
    marks: Vec<bool>,
    /// The last stroke has been played, and is being looked at.
    is_revealed: bool,
}

type NamedDrill = (String, Scene);

pub struct DrillsPage {
    graded: Follower<(Vec<NamedDrill>, Table), Vec<Graded>>,
    attempt: Option<Attempt>,
}

impl Default for DrillsPage {
    fn default() -> Self {
        Self { graded: Follower::new(grade), attempt: None }
    }
}

impl DrillsPage {
    /// Whether the run must be kept from the user, who is lining up a drill.
    pub fn is_blind(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| !attempt.is_revealed)
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        ui.add_space(6.0);
        let question = (state.experiments.drills.clone(), state.editor.table().clone());
        let Some(drills) = self.graded.follow(&state.jobs, question) else { return };
        if let Some(attempt) = &mut self.attempt {
            if !attempt.show(ui, state, drills, actions) {
                self.attempt = None;
            }
            return;
        }
        summary(ui, state, drills, actions);
        ui.horizontal_wrapped(|ui| {
            widgets::button(ui, "Open a folder…", "Of your own drills", Action::Ask(Purpose::Drills), actions);
            let hint = "The strokes and the paths are hidden until you play.";
            if !drills.is_empty() && ui.button("Attempt them").on_hover_text(hint).clicked() {
                self.attempt = Some(Attempt::default());
                actions.push(drills[0].set_up(true));
            }
        });
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| drills.iter().for_each(|drill| row(ui, state, drill, actions)));
    }
}

fn summary(ui: &mut Ui, state: &State, drills: &[Graded], actions: &mut Vec<Action>) {
    let kind = state.editor.table().kind;
    if !drills.is_empty() {
        let scored = drills.iter().filter(|drill| drill.scores()).count();
        ui.strong(format!("{scored} of {} still score on this table", drills.len()));
    }
    if let Some((_, other)) = state.experiments.drills.iter().find(|(_, drill)| TableKind::of(drill) != kind) {
        let game = TableKind::of(other).name().to_lowercase();
        ui.label(format!("{} drills are for a {game} table.", if drills.is_empty() { "The" } else { "Other" }));
        widgets::button(
            ui,
            "Go to them",
            "Open the first, on a table of its game",
            Action::OpenShot(other.clone().into()),
            actions,
        );
    }
}

fn row(ui: &mut Ui, state: &State, drill: &Graded, actions: &mut Vec<Action>) {
    let (mark, colour) =
        if drill.scores() { ("✔", ui.visuals().text_color()) } else { ("✖", ui.visuals().warn_fg_color) };
    let cells = [(0.0, mark.into()), (18.0, drill.scene.name.clone())];
    let row = list_row(ui, state.scene().balls == drill.scene.balls, colour, &cells);
    if row.on_hover_text(drill.verdict.as_ref().map_or_else(ToString::to_string, ToString::to_string)).clicked() {
        actions.push(drill.set_up(false));
    }
}

impl Attempt {
    /// Returns whether the attempt goes on.
    fn show(&mut self, ui: &mut Ui, state: &State, drills: &[Graded], actions: &mut Vec<Action>) -> bool {
        let played = self.marks.len();
        let total = drills.len();
        let made = self.marks.iter().filter(|mark| **mark).count();
        ui.strong(if played >= total {
            format!("Your mark: {made} of {total}")
        } else {
            format!("{made} made of {played} played, out of {total}")
        });
        let Some(drill) = drills.get(played - usize::from(self.is_revealed)) else { return false };
        let is_laid_out = (&drill.scene.balls, &drill.scene.game) == (&state.scene().balls, &state.scene().game);
        ui.label(&drill.scene.name);
        ui.weak(&drill.scene.note);
        if self.is_revealed {
            if played < total && ui.button("Next drill").clicked() {
                self.is_revealed = false;
                actions.push(drills[played].set_up(true));
            }
        } else if is_laid_out {
            ui.label("Drag the arrow and choose the tip, then play.");
            if ui.add_enabled(!state.runs.is_solving(), egui::Button::new("Play the stroke")).clicked() {
                self.marks.push(state.a().verdict.as_ref().is_some_and(Verdict::scores));
                self.is_revealed = true;
                actions.extend([Action::Seek(0.0), Action::Play(true)]);
            }
        } else {
            ui.label("The table is no longer as this drill lays it out.");
            if ui.button("Lay it out again").clicked() {
                actions.push(drill.set_up(true));
            }
        }
        let is_stopped = ui.button("Stop").clicked();
        actions.extend((is_stopped && is_laid_out).then(|| drill.set_up(false)));
        !is_stopped
    }
}
