//! The things that a user chooses among.

use crate::sim::model::named_enum;

/// Where run A or run B comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Live,
    /// The live scene under the other cushion model.
    Rival,
    /// A pinned run or an opened file.
    Kept(usize),
    /// The live scene, as the user's own engine plays it.
    Engine,
    Nothing,
}

/// The two runs on screen: A is solid, and B its dashed ghost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    A,
    B,
}

named_enum! {
    #[derive(Default)]
    LengthUnit {
        #[default]
        Metres = "metres",
        Centimetres = "centimetres",
        Inches = "inches",
        Diamonds = "diamonds",
    }
}

named_enum! {
    /// What a path is asked for.
    Purpose {
        Open = "Open",
        OpenTracks = "Open a video, or measured tracks",
        SaveTracks = "Save the tracks",
        OpenLog = "Open an engine's log",
        OpenStill = "Open a still from the video",
        OpenCamera = "Open a camera",
        OpenParameters = "Open the engine's parameters",
        Compare = "Compare with",
        OpenSet = "Open a set of shots",
        OpenFolder = "Open a folder of shots, or a bug report",
        Drills = "Load a folder of drills",
        SaveRecording = "Save a recording",
        SaveScene = "Save the shot as a scene",
        SavePreset = "Save the table as a preset",
        SaveLogsPreset = "Save the log's constants as a preset",
        SaveParameters = "Save the engine's parameters",
        SaveCamera = "Save camera",
        SaveSet = "Save the set of shots",
        ExportStates = "Export the balls' states as CSV",
        ExportEvents = "Export the events as CSV",
        ExportPicture = "Export the table and plots as a picture",
        ExportTable = "Export the table as a picture",
        ExportDiagram = "Export a diagram for print",
        ExportConstants = "Export the constants that act",
        ExportAnimation = "Export an animated GIF",
        ExportImpacts = "Export a table of cushion impacts",
        ExportToPooltool = "Export the scene for pooltool",
        ExportToTailuge = "Export the scene for tailuge",
        ExportPlot = "Export this plot",
        Report = "Write a bug report",
    }
}

impl Purpose {
    /// The name offered for a new file, if this writes one.
    pub fn suggestion(self) -> Option<&'static str> {
        match self {
            Self::Open | Self::OpenTracks | Self::OpenLog | Self::OpenParameters | Self::Compare => None,
            Self::OpenSet | Self::OpenFolder | Self::Drills | Self::OpenStill | Self::OpenCamera => None,
            Self::SaveParameters => Some("parameters.json"),
            Self::SaveTracks => Some("tracks.json"),
            Self::SaveCamera => Some("camera.json"),
            Self::SaveSet => Some("shots.jsonl"),
            Self::SaveRecording => Some("recording.json"),
            Self::SaveScene => Some("scene.json"),
            Self::SavePreset | Self::SaveLogsPreset => Some("preset.json"),
            Self::ExportStates => Some("run.csv"),
            Self::ExportEvents => Some("events.csv"),
            Self::ExportPicture => Some("run.png"),
            Self::ExportTable => Some("table.png"),
            Self::ExportDiagram => Some("diagram.svg"),
            Self::ExportConstants => Some("constants.csv"),
            Self::ExportAnimation => Some("run.gif"),
            Self::ExportImpacts => Some("impacts.csv"),
            Self::ExportToPooltool => Some("shot.py"),
            Self::ExportToTailuge => Some("tailuge.json"),
            Self::ExportPlot => Some("plot.svg"),
            Self::Report => Some("bug-report"),
        }
    }
}
