//! The options that every command shares: what to change in its input, and how to read it.

use std::path::{Path, PathBuf};

use super::wording::with_cli_remedies;
use super::{output, progress};
use crate::error::{Error, Result};
use crate::formats::axes::Axes;
use crate::formats::opener::Opener;
use crate::formats::outline::Outline;
use crate::formats::table_choice::{TableSource, likely_table};
use crate::formats::units::{parse_radius, parse_spin_unit, parse_velocity_unit};
use crate::formats::{Conventions, Document, Origin, Overrides, Reading, Units, disk, parse_time_unit, video};
use crate::lab::audit::report::reading_for_a_log;
use crate::progress::Progress;
use crate::sim::model::{Preset, Scene, Value};
use crate::track::{Track, alarms};

pub const READING_HEADING: &str = "Reading a track or a log, where the file does not say";

#[derive(clap::Args, Clone, Default)]
pub struct Settings {
    /// Use this preset instead of the input's own
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// Change one input; repeatable. `cushionlab params` lists the keys
    #[arg(long = "set", value_name = "KEY=VALUE")]
    values: Vec<String>,
    /// Which column holds t, ball, shot, x, y, z, vx, wx and so on, whatever it is called; repeatable
    #[arg(long = "column", help_heading = READING_HEADING, value_name = "QUANTITY=HEADING")]
    columns: Vec<String>,
    /// Two opposite corners where the cushions' noses meet, in the file's own numbers on its two level axes
    #[arg(long = "table", help_heading = READING_HEADING, value_name = "X0,Y0,X1,Y1", allow_hyphen_values = true)]
    outline: Option<Outline>,
    /// The ball's radius, in the file's own unit of length
    #[arg(long, help_heading = READING_HEADING, value_name = "R", value_parser = parse_radius)]
    ball_radius: Option<f64>,
    /// A track file's unit of length: m, cm, mm, in, ft, tailuge, or the metres in one unit
    #[arg(long, help_heading = READING_HEADING, value_name = "UNIT")]
    units: Option<Units>,
    /// Where a track file's (0, 0) is: centre, corner, or top-left with y down
    #[arg(long, help_heading = READING_HEADING, value_name = "PLACE")]
    origin: Option<Origin>,
    /// A track file's unit of time: s, ms, or the seconds in one unit, such as 1/60
    #[arg(long, help_heading = READING_HEADING, value_name = "UNIT", value_parser = parse_time_unit)]
    time_unit: Option<f64>,
    /// A log's axes: z-up, y-up, y-up-left, z-up-left, or those along the table, across it and up, like x,-z,y
    #[arg(long, help_heading = READING_HEADING, allow_hyphen_values = true)]
    axes: Option<Axes>,
    /// A log's unit of velocity, if not its unit of length a second: such as cm/s, or the m/s in one unit
    #[arg(long, help_heading = READING_HEADING, value_name = "UNIT")]
    #[arg(value_parser = parse_velocity_unit, allow_hyphen_values = true)]
    velocity_unit: Option<f64>,
    /// A log's unit of spin: rad/s, deg/s, rev/s, rpm, or the rad/s in one unit; a minus reverses its sense
    #[arg(long, help_heading = READING_HEADING, value_name = "UNIT")]
    #[arg(value_parser = parse_spin_unit, allow_hyphen_values = true)]
    spin_unit: Option<f64>,
}

impl Settings {
    pub fn inputs(&self) -> Result<Inputs> {
        let preset = self.preset.as_ref().map(Preset::open).transpose().map_err(|error| error.at("--preset"))?;
        let values = self.values.iter().map(|text| split_setting(text)).collect::<Result<_>>()?;
        let Self { units, origin, time_unit, axes, velocity_unit, spin_unit, outline, ball_radius, .. } = *self;
        let conventions =
            Conventions { units, origin, time_unit, axes, velocity_unit, spin_unit, outline, ball_radius };
        let mut reading = Reading { conventions, ..Reading::new() };
        for column in &self.columns {
            reading = reading.column_as_typed(column).map_err(|error| error.at("--column"))?;
        }
        Ok(Inputs { overrides: Overrides { preset, values }, reading })
    }
}

fn split_setting(text: &str) -> Result<(String, Value)> {
    let Some((key, value)) = text.split_once('=') else {
        return Err(Error::invalid(
            "--set",
            format!("\"{text}\" has no value; write KEY=VALUE, like cushion.model=stronge"),
        ));
    };
    Ok((key.trim().to_owned(), value.into()))
}

/// Opens a command's inputs, and reports each repair or assumption on standard error.
#[derive(Clone, Default)]
pub struct Inputs {
    pub overrides: Overrides,
    pub reading: Reading,
}

impl Inputs {
    /// These inputs, taking only one shot from a file of several.
    pub fn with_shot(mut self, shot: Option<String>) -> Self {
        self.reading.shot = shot;
        self
    }

    /// These inputs less `--preset` and `--set`, for a file that is read in the same way but not changed.
    pub fn without_overrides(&self) -> Self {
        Self { overrides: Overrides::default(), reading: self.reading.clone() }
    }

    pub fn opener(&self) -> Opener<'_> {
        Opener::new(&self.overrides, &self.reading)
    }

    pub fn open(&self, path: &Path) -> Result<Document> {
        self.open_printing_notes(path).map(|(document, _)| document)
    }

    pub fn open_printing_notes(&self, path: &Path) -> Result<(Document, Opener<'_>)> {
        let mut opener = self.opener();
        let document = if video::is_a_clip(path) {
            let (document, _) = progress::with_bar("Following the balls", |progress| {
                opener.progress = progress.clone();
                opener.open(path)
            });
            document?
        } else {
            opener.open(path)?
        };
        let name = if disk::exists(path) { disk::name(path) } else { "the pasted text".into() };
        for note in opener.notes.lines() {
            output::message(format_args!("note: {name}: {note}"));
        }
        Ok((document, opener))
    }

    /// Opens an input with nothing changed, and with no limit from the table that the options name.
    pub fn open_as_a_log(&self, path: &Path) -> Result<(Document, Vec<u8>)> {
        let reading = reading_for_a_log(&self.overrides, &self.reading)?;
        let inputs = Self { overrides: Overrides::default(), reading };
        inputs.open_printing_notes(path).map(|(document, opener)| (document, opener.bytes))
    }

    pub fn scene(&self, path: &Path) -> Result<Scene> {
        let document = self.open(path)?;
        if let Document::Tracks(tracks) = &document {
            self.print_table_note(tracks)?;
        }
        self.opener().scene_in(document, path)
    }

    /// The input's scene, or an empty table if the input is a preset.
    pub fn constants(&self, path: &Path) -> Result<Scene> {
        match self.open(path)? {
            Document::Preset(preset) => self.overrides.applied_to(Scene::new(*preset)),
            other => self.opener().scene_in(other, path),
        }
    }

    /// An empty table, for nine-foot pool unless the options name another preset.
    pub fn empty_table(&self) -> Result<Scene> {
        self.overrides.applied_to(Scene::new(Preset::open("pool-9ft")?))
    }

    pub fn table_of(&self, tracks: &[Track]) -> Result<Scene> {
        Ok(likely_table(tracks, &self.overrides, &self.reading)?.scene)
    }

    /// Says which table a run that starts from a track is on, unless the user has chosen it.
    pub fn print_table_note(&self, tracks: &[Track]) -> Result<()> {
        let table = likely_table(tracks, &self.overrides, &self.reading)?;
        if table.source != TableSource::Named {
            output::message(format_args!("note: {table}; --preset names another"));
        }
        Ok(())
    }

    /// Every track's alarms, each as a line that names its shot. A log's are the findings of its audit.
    pub fn alarms_of(&self, tracks: &[Track]) -> Result<Vec<String>> {
        if tracks.iter().any(Track::is_a_log) {
            return Ok(match self.opener().audit_tracks(tracks, &Progress::new()) {
                Ok(audit) => audit.findings.iter().map(|finding| audit.line_of(finding)).collect(),
                Err(error) => vec![format!("the log cannot be audited: {}", with_cli_remedies(error))],
            });
        }
        let table = self.table_of(tracks)?;
        let lines = |track: &'_ Track| -> Vec<String> {
            alarms::of(track, &table).iter().map(|alarm| format!("shot {}: {alarm}", track.id)).collect()
        };
        Ok(tracks.iter().flat_map(lines).collect())
    }
}
