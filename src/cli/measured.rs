//! What `fit`, `calibrate` and `predict` share: files of measured shots, and a recording for each.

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
use crate::text::{counted, excerpt};
use crate::track::Track;
use crate::track::camera::Camera;
use crate::track::shot_choices::{BadShot, ScreenedShots};

/// How much of a shot's id goes into its file's name, as file systems limit a name's length.
const MAX_STEM_CHARS: usize = 80;

#[derive(clap::Args)]
pub struct MeasuredShotArgs {
    /// Videos of the table, or files of measured tracks; `synthetic-tracks` is built in
    #[arg(required = true, value_name = "TRACKS")]
    files: Vec<PathBuf>,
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
        self.options.camera.applied_to(inputs, &self.files)
    }

    /// What to call the files in a message.
    pub fn name(&self) -> String {
        match &self.files[..] {
            [only] => disk::name(only),
            several => counted(several.len(), "file"),
        }
    }

    /// Every file's shots, and those that cannot be read. Clips that share a camera leave it in `inputs`.
    fn read(&self, inputs: &mut Inputs) -> Result<(Vec<Track>, Vec<BadShot>)> {
        let mut each = inputs.clone();
        each.reading.skips_bad_shots = true;
        let wanted = each.reading.shot.take_if(|_| self.files.len() > 1);
        let mut files = Vec::new();
        let mut unreadable = Vec::new();
        let mut clips = Vec::new();
        for path in &self.files {
            let (document, opener) = each.open_printing_notes(path)?;
            files.push((disk::stem(path), opener.tracks_in(document, path)?));
            unreadable.extend(opener.notes.bad_shots);
            clips.extend(opener.clip);
        }
        inputs.reading.camera = inputs.reading.camera.or(Camera::shared_by(clips.iter().map(|clip| clip.camera)));
        if inputs.reading.camera.is_none() && self.options.camera.save_path().is_some() {
            return Err(Error::invalid(
                "--save-camera",
                "the clips were filmed from different places; give one place's",
            ));
        }
        let tracks = formats::tracks::gathered(files);
        match wanted {
            Some(id) => Ok((vec![formats::choose_shot(tracks, Track::id, Some(&id))?], Vec::new())),
            None => Ok((tracks, unreadable)),
        }
    }

    /// The shots, and their table, which is named on standard error.
    pub fn shots(&self, inputs: &mut Inputs) -> Result<(ScreenedShots, Scene)> {
        let in_the_file = |error: Error| error.in_file(self.name());
        self.options.camera.save_path().map_or(Ok(()), formats::check_writable)?;
        let (tracks, unreadable) = self.read(inputs)?;
        let screened = self.options.choices.screen(&tracks, unreadable)?;
        screened.require_a_shot().map_err(in_the_file)?;
        // What is trimmed away still shows the table.
        let table = known_table(&tracks, &inputs.overrides, &inputs.reading).map_err(in_the_file)?;
        output::message(format_args!("note: {table}"));
        // Reading the table passed over any key of a ball, which has nothing to act on here and is refused now.
        Ok((screened, inputs.overrides.applied_to(table.scene)?))
    }

    /// The shots and their table, as from [`Self::shots`], but a shot that does not start with a stroke counts as bad.
    pub fn shots_with_strokes(&self, inputs: &mut Inputs) -> Result<(ScreenedShots, Scene)> {
        let (mut screened, table) = self.shots(inputs)?;
        screened.require_openings(&table);
        screened.require_a_shot().map_err(|error| error.in_file(self.name()))?;
        Ok((screened, table))
    }
}

/// Says on standard error what was done to a shot's track, or is wrong with it.
pub fn print_notes(id: &str, notes: &[String]) {
    for note in notes {
        output::message(format_args!("note: shot {}: {note}", excerpt(id)));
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
