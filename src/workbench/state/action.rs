//! Everything that a pane can ask for, and that background work can end in.

use std::path::PathBuf;

use glam::DVec2;

use super::clips::ClipAction;
use super::driving::Drive;
use super::filming::Film;
use super::loading::Loaded;
use super::logs::Examine;
use super::parts::{
    Answers, EventGroup, Experiment, Kept, LengthUnit, OwnFile, Page, PlotToExport, Purpose, Slot, Source, Workspace,
};
use super::targets::Tune;
use crate::error::{Error, Result};
use crate::formats::{Overrides, Recording};
use crate::lab::calibration::CalibrationPlan;
use crate::lab::stroke_fit::Fit;
use crate::sim::model::{GameState, Preset, Scene, Value};
use crate::track::shot_choices::ShotChoices;
use crate::workbench::jobs::Table;
use crate::workbench::recovery::PinLook;

pub enum Action {
    // The live shot and its table.
    /// Changes inputs by key, all or none.
    Set(Vec<(String, Value)>),
    /// Makes this the live shot, as an edit.
    Replace(Box<Scene>),
    AddBall(DVec2),
    RemoveBall(usize),
    /// Gives the stroke to this ball, taking away any motion that it started with.
    StrikeBall(usize),
    /// Changes the game, or its state.
    Game(Option<GameState>),
    ToggleModel,
    /// Puts the live shot on a preset's table.
    Adopt(Box<Preset>),
    /// Goes back to one of the user's tables, or to the one that the open file was saved with.
    UseTable(Box<Table>),
    /// Undoes every change to the table's constants.
    ResetTable,
    PlayOn,
    /// The scene that playing on has led to.
    NextShot(Box<Scene>),
    /// Looks for the fewest balls that still raise the first alarm.
    Shrink,
    /// Goes back to the unsaved shot that was left last.
    Resume,
    Undo,
    Redo,

    // Other shots.
    /// Starts on a lone cue ball.
    New,
    OpenExample(&'static str),
    /// Starts on a shot, on the user's table for its game.
    OpenShot(Box<Scene>),
    /// Starts on a scene with its own constants, in the Shot workspace.
    OpenScene(Box<Scene>),
    /// Makes a fitted shot the live one, over its track.
    OpenFit(Fit),
    /// Follows the measured shot at this place among them.
    Follow(usize),

    // Runs A and B, and how they are looked at.
    Show(Slot, Source),
    Pin,
    /// Keeps a run, and shows it as B.
    Keep(Box<Kept>),
    /// Changes the pin at this place among the kept runs.
    EditPin(usize, PinEdit),
    /// Solves the runs again, after that was stopped.
    Solve,
    StopSolving,
    Seek(f64),
    Play(bool),
    Speed(f64),
    /// Selects one of A's events, and goes to it.
    Select(usize),
    Deselect,
    /// Goes to the next event, or else to the one before.
    StepEvent {
        is_forwards: bool,
    },
    /// Fits the table and the plots to their contents.
    ZoomToFit,
    /// Closes in on the selected event, in the table and the plots.
    ZoomToEvent,
    /// Shows only the ball with this id, or every ball.
    Isolate(Option<String>),
    /// Says whether the list of events has a group.
    List(EventGroup, bool),
    Unit(LengthUnit),

    // The workspaces.
    Enter(Workspace),
    GoTo(Page),
    Tune(Tune),
    Experiment(Experiment),
    Examine(Examine),
    Drive(Drive),
    Film(Film),
    Clip(ClipAction),
    /// Decides about the measured shot at this place among them.
    Choose(usize, Box<ShotChoices>),
    /// Fits the measured shots' strokes, and with a plan the table too.
    Study(Option<Box<CalibrationPlan>>),
    AdoptCalibration,

    // Files.
    /// Asks the user for a path.
    Ask(Purpose),
    /// Does what a path was asked for. If that fails, the path is asked for again.
    GivePath(Purpose, PathBuf),
    UsePath(Purpose, PathBuf),
    /// Opens a recent file or preset, and forgets it if it is gone.
    Reopen(PathBuf),
    /// Opens text from the clipboard.
    Paste(String),
    /// Files have been read. The overrides act on the live shot after them.
    Loaded(Vec<Result<Loaded>>, Box<Overrides>),
    /// Changes the answers on how the file in question is to be read.
    Answer(Box<Answers>),
    /// Reads that file again, with the answers.
    ReadAgain,
    /// Closes the request for a path, or the question about a file.
    CloseDialog,
    /// Asks where to put a plot.
    ExportPlot(Box<PlotToExport>),
    ReportNote(String),
    /// A recording has been written. It has a document if it was the live shot's run.
    Saved {
        file: OwnFile,
        recording: Box<Recording>,
        document: Option<u64>,
    },

    Tell(String),
    Complain(Error),
    Dismiss,
}

/// A change to one pin.
pub enum PinEdit {
    Rename(String),
    Restyle(PinLook),
    /// Makes its scene the live one, on its own table.
    GoBack,
    Remove,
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
