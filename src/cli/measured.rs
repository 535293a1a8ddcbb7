//! What `fit`, `calibrate` and `predict` share: a file of measured shots, and a recording for each.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::camera::CameraOptions;
use super::choices::ShotChoiceOptions;
use super::settings::Inputs;
use super::{Settings, output};
use crate::error::{Error, Result};
use crate::formats;
use crate::formats::disk::{self, sources};
use crate::formats::table_choice::known_table;
use crate::sim::model::Scene;
use crate::track::Track;
use crate::track::shot_choices::ScreenedShots;

/// How much of a shot's id goes into its file's name, as file systems limit a name's length.
const MAX_STEM_CHARS: usize = 80;

#[derive(clap::Args)]
pub struct MeasuredShotArgs {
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
    pub choices: ShotChoiceOptions,
    #[command(flatten)]
    pub camera: CameraOptions,
}

impl TrackOptions {
    /// Reads the preset, but not yet the camera.
    pub fn inputs(&self) -> Result<Inputs> {
        Ok(self.settings.inputs()?.with_shot(self.shot.clone()))
    }
}

impl MeasuredShotArgs {
    /// Reads the preset and the camera. `refined` is where a preset will be written, and may be the one that is read.
    pub fn inputs(&mut self, refined: Option<&Path>) -> Result<Inputs> {
        let mut inputs = self.options.inputs()?;
        if let Some(refined) = refined {
            self.options.camera.check_apart_from(refined)?;
            sources::release(refined);
        }
        self.options.choices.take_strokes_from(&mut inputs);
        self.options.camera.applied_to(inputs)
    }

    /// The shots, and their table, which is named on standard error.
    pub fn shots(&self, inputs: &Inputs) -> Result<(ScreenedShots, Scene)> {
        let in_the_file = |error: Error| error.in_file(disk::name(&self.tracks));
        let (tracks, unreadable) = inputs.readable_tracks(&self.tracks)?;
        let screened = self.options.choices.screen(&tracks, unreadable)?;
        self.options.camera.save_path().map_or(Ok(()), formats::check_writable)?;
        screened.require_a_shot().map_err(in_the_file)?;
        // What is trimmed away still shows the table.
        let table = known_table(&tracks, &inputs.overrides, &inputs.reading).map_err(in_the_file)?;
        output::message(format_args!("note: {table}"));
        // Reading the table passed over any key of a ball, which has nothing to act on here and is refused now.
        Ok((screened, inputs.overrides.applied_to(table.scene)?))
    }

    /// The shots and their table, as from [`Self::shots`], but a shot that does not start with a stroke counts as bad.
    pub fn shots_with_strokes(&self, inputs: &Inputs) -> Result<(ScreenedShots, Scene)> {
        let (mut screened, table) = self.shots(inputs)?;
        screened.require_openings(&table);
        screened.require_a_shot().map_err(|error| error.in_file(disk::name(&self.tracks)))?;
        Ok((screened, table))
    }
}

/// A file name for each shot, which no other has.
pub fn file_names(tracks: &[Track]) -> Vec<String> {
    let plain = |c: char| if c.is_alphanumeric() || matches!(c, '-' | '_' | '.') { c } else { '_' };
    let mut taken = BTreeSet::new();
    let mut names = Vec::new();
    for track in tracks {
        let stem: String = track.id.chars().take(MAX_STEM_CHARS).map(plain).collect();
        let mut candidates =
            (1..).map(|copy| if copy == 1 { format!("{stem}.json") } else { format!("{stem}-{copy}.json") });
        names.extend(candidates.find(|name| taken.insert(name.to_lowercase())));
    }
    names
}
