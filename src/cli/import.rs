//! `import`: another program's file as one of ours, and the options that say how to read one.

use std::path::PathBuf;

use serde_json::json;

use super::Settings;
use super::output::{self, Output, Status};
use crate::analysis::observed;
use crate::error::Result;
use crate::files::import::{self, Origin, Reading, Units};
use crate::files::{self, Document, Overrides};
use crate::run::Track;

/// What a track file may leave unsaid.
#[derive(clap::Args, Clone, Default)]
pub struct Frame {
    /// A track file's unit of length: m, cm, mm, in, ft, tailuge, or the metres in one unit
    #[arg(long, value_name = "UNIT")]
    units: Option<Units>,
    /// Where a track file's (0, 0) is: centre, corner, or top-left with y down
    #[arg(long, value_name = "PLACE")]
    origin: Option<Origin>,
    /// A track file's unit of time: s, ms, or the seconds in one unit
    #[arg(long, value_name = "UNIT", value_parser = import::seconds_per)]
    time_unit: Option<f64>,
}

impl Frame {
    /// Overrides that change only how files are read, and report repairs on standard error.
    pub fn overrides(&self) -> Overrides {
        Overrides {
            reading: Reading { units: self.units, origin: self.origin, time_unit: self.time_unit },
            listener: Some(|note| output::message(format_args!("note: {note}"))),
            ..Overrides::default()
        }
    }
}

/// Every track's alarms, each as a line that names its shot.
pub fn alarms_of(tracks: &[Track], overrides: &Overrides) -> Result<Vec<String>> {
    let table = import::table_of(tracks, overrides)?;
    let lines = |track: &Track| {
        observed::alarms(track, &table).iter().map(|alarm| format!("shot {}: {alarm}", track.id)).collect::<Vec<_>>()
    };
    Ok(tracks.iter().flat_map(lines).collect())
}

#[derive(clap::Args)]
pub struct Import {
    /// A pooltool save, a tailuge file or link, a myWebsport file, or tracks as JSON or CSV
    file: PathBuf,
    /// The file to write: a recording, a scene or a track file, by what was read
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The id of the one shot to take
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    #[command(flatten)]
    settings: Settings,
}

impl Import {
    pub fn execute(self, output: Output) -> Result<Status> {
        super::spare_input(&self.file, &self.output)?;
        let overrides = Overrides { shot: self.shot, ..self.settings.overrides()? };
        let document = files::open(&self.file, &overrides)?;
        let (kind, shots, text, alarms) = match &document {
            Document::Scene(scene) => ("scene", 1, scene.to_json(), Vec::new()),
            Document::Preset(preset) => ("preset", 0, preset.to_json(), Vec::new()),
            Document::Recording(recording) => {
                if !overrides.is_empty() {
                    output::message("note: stored results are kept as they are; `run` applies --preset and --set");
                }
                (
                    "recording",
                    1,
                    recording.to_json(),
                    recording.run().alarms().iter().map(ToString::to_string).collect(),
                )
            }
            Document::Tracks(tracks) => {
                ("tracks", tracks.len(), files::tracks::to_json(tracks), alarms_of(tracks, &overrides)?)
            }
        };
        match &document {
            Document::Tracks(tracks) if files::extension(&self.output) == "csv" => {
                files::csv_export::save_tracks(tracks, &self.output)?
            }
            _ => files::write_text(&self.output, &text)?,
        }
        alarms.iter().for_each(|alarm| output::message(format_args!("alarm: {alarm}")));
        let file = self.output.to_string_lossy();
        let summary = json!({ "file": file, "kind": kind, "shots": shots, "alarms": alarms });
        output.show(&summary, || vec![format!("Wrote {file}: {}.", document.noun())])?;
        Ok(Status::Fine)
    }
}
