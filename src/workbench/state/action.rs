//! Everything that a pane can ask for.

use std::path::PathBuf;

use glam::DVec2;

use super::choices::{LengthUnit, Page, Purpose, Slot, Source, View};
use super::logs::Examine;
use super::saving::Saved;
use super::tuning::Tune;
use super::{EventGroup, Film, Kept, PinEdit, PlotToExport};
use crate::error::Error;
use crate::lab::calibration::CalibrationPlan;
use crate::lab::stroke_fit::Fit;
use crate::sim::model::{GameState, Preset, Scene, Value};
use crate::track::shot_choices::ShotChoices;

pub enum Action {
    /// Changes inputs by key, all or none.
    Set(Vec<(String, Value)>),
    AddBall(DVec2),
    RemoveBall(usize),
    /// Gives the stroke to this ball, taking away any motion that it started with.
    StrikeBall(usize),
    Adopt(Box<Preset>),
    ToggleModel,
    /// Changes the game, or its state.
    Game(Option<GameState>),
    PlayOn,
    /// The scene that playing on has led to.
    NextShot(Box<Scene>),
    Undo,
    Redo,
    Pin,
    /// Keeps a run, and shows it as B.
    Keep(Kept),
    /// Changes the pin at this place among the kept runs.
    EditPin(usize, PinEdit),
    /// A recording has been written.
    Saved(Saved),
    /// Solves the runs again, after that was stopped.
    Solve,
    StopSolving,
    /// Fits the measured shots' strokes, and with a plan the table too.
    Study(Option<CalibrationPlan>),
    AdoptCalibration,
    /// Decides about the measured shot at this place among them.
    ShotChoices(usize, Box<ShotChoices>),
    Film(Film),
    Page(Page),
    Show(Slot, Source),
    View(View),
    Seek(f64),
    /// Selects one of A's events, and goes to it.
    Select(usize),
    Deselect,
    /// Goes to the next event (1) or the one before (-1).
    StepEvent(isize),
    Play(bool),
    Speed(f64),
    /// Fits the table and the plots to their contents.
    ZoomToFit,
    /// Closes in on the selected event, in the table and the plots.
    ZoomToEvent,
    /// Shows only the ball with this id, or every ball.
    Isolate(Option<String>),
    /// Whether the list of events has these.
    List(EventGroup, bool),
    Unit(LengthUnit),
    /// Asks where to put a plot.
    ExportPlot(Box<PlotToExport>),
    /// Opens a recent file or preset, and forgets it if it is gone.
    Reopen(PathBuf),
    /// Follows one of the measured shots.
    Follow(usize),
    /// Starts on a lone cue ball.
    New,
    OpenExample(&'static str),
    /// Whether shots that are opened from now on take the live constants.
    KeepConstants(bool),
    Tune(Tune),
    Examine(Examine),
    /// Asks the user for a path.
    Ask(Purpose),
    /// Does what a path was asked for.
    UsePath(Purpose, PathBuf),
    /// Opens text from the clipboard.
    Paste(String),
    /// Looks for the fewest balls that still raise the first alarm.
    Shrink,
    /// Makes this the live scene, as an edit.
    Replace(Box<Scene>),
    /// Makes a fitted shot the live scene, over its track.
    OpenFit(Fit),
    /// Starts on this scene, in the Shot view.
    OpenScene(Box<Scene>),
    Tell(String),
    Complain(Error),
    Dismiss,
}

impl Action {
    pub fn set(key: impl Into<String>, value: impl Into<Value>) -> Self {
        Self::Set(vec![(key.into(), value.into())])
    }

    /// Moves where a ball starts.
    pub fn place(id: &str, place: DVec2) -> Self {
        Self::Set(vec![(format!("balls.{id}.x"), place.x.into()), (format!("balls.{id}.y"), place.y.into())])
    }
}
