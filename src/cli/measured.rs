//! What `fit`, `calibrate` and `predict` share: a file of measured shots, and a recording for each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::camera::CameraOptions;
use super::control::ControlOptions;
use super::settings::Inputs;
use super::{Settings, output};
use crate::error::{Error, Result};
use crate::formats;
use crate::formats::disk::{self, sources};
use crate::formats::table_choice::known_table;
use crate::sim::model::Scene;
use crate::track::Track;
use crate::track::control::ScreenedShots;

#[derive(clap::Args)]
pub struct Measured {
    /// Measured tracks; `synthetic-tracks` is built in
    pub tracks: PathBuf,
    #[command(flatten)]
    pub options: TrackOptions,
}

/// Which shots of a file to take, and how to read them. `import` has these too.
#[derive(clap::Args)]
pub struct TrackOptions {
    /// The id of the one shot to take
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    pub control: ControlOptions,
    #[command(flatten)]
    pub camera: CameraOptions,
}

impl TrackOptions {
    /// Reads the preset, but not yet the camera.
    pub fn inputs(&self) -> Result<Inputs> {
        Ok(self.settings.inputs()?.of_shot(self.shot.clone()))
    }
}

impl Measured {
    /// Reads the preset and the camera. `refined` is where a preset is to be written, which may be over that one.
    pub fn inputs(&mut self, refined: Option<&Path>) -> Result<Inputs> {
        let mut inputs = self.options.inputs()?;
        if let Some(refined) = refined {
            self.options.camera.check_apart_from(refined)?;
            sources::release(refined);
        }
        self.options.control.take_strokes_from(&mut inputs);
        self.options.camera.applied_to(inputs)
    }

    /// The shots, and their table, which is named on standard error.
    pub fn shots(&self, inputs: &Inputs) -> Result<(ScreenedShots, Scene)> {
        let in_the_file = |error: Error| error.in_file(disk::name(&self.tracks));
        let (tracks, unreadable) = inputs.sound_tracks(&self.tracks)?;
        let sorted = self.options.control.sort(&tracks, unreadable)?;
        self.options.camera.place_to_save().map_or(Ok(()), formats::check_writable)?;
        sorted.require_a_shot().map_err(in_the_file)?;
        // What is trimmed away still shows the table.
        let table = known_table(&tracks, &inputs.overrides, &inputs.reading).map_err(in_the_file)?;
        output::message(format_args!("note: {table}"));
        // Reading the table passed over any key of a ball, which has nothing to act on here and is refused now.
        Ok((sorted, inputs.overrides.applied_to(table.scene)?))
    }

    /// As [`Self::shots`], where only those that start with a stroke on that table are good.
    pub fn strokes(&self, inputs: &Inputs) -> Result<(ScreenedShots, Scene)> {
        let (mut sorted, table) = self.shots(inputs)?;
        sorted.require_openings(&table);
        sorted.require_a_shot().map_err(|error| error.in_file(disk::name(&self.tracks)))?;
        Ok((sorted, table))
    }
}

/// A file name for each shot, which no other has.
pub fn file_names(tracks: &[Track]) -> Vec<String> {
    let plain = |c: char| if c.is_alphanumeric() || matches!(c, '-' | '_' | '.') { c } else { '_' };
    let mut taken = BTreeSet::new();
    let mut names = Vec::new();
    for track in tracks {
        let stem: String = track.id.chars().take(80).map(plain).collect();
        let mut candidates =
            (1..).map(|copy| if copy == 1 { format!("{stem}.json") } else { format!("{stem}-{copy}.json") });
        names.extend(candidates.find(|name| taken.insert(name.to_lowercase())));
    }
    names
}
