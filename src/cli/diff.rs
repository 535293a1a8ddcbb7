//! `diff`: compare two runs, or a run and a track.

use std::path::PathBuf;

use super::Settings;
use super::engine::{Driven, EngineArgs};
use super::output::{self, Output, Status};
use super::run_or_track::RunOrTrack;
use super::settings::Inputs;
use crate::error::Result;
use crate::formats::table_choice::starting_scene;
use crate::lab::measure::contrast::Contrast;
use crate::lab::measure::diff::{self, Diff};
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::math::brief;
use crate::sim::model::Scene;

#[derive(clap::Args)]
pub struct DiffArgs {
    /// A recording, a scene or a track file
    a: PathBuf,
    /// Run B, of any such kind; --preset and --set apply to it. Left out, it is our simulation of A's start, or the engine's
    #[arg(conflicts_with = "engine")]
    b: Option<PathBuf>,
    /// Count the two as the same while their paths stay this close, whatever their inputs
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// The id of the shot to take from a file of several
    #[arg(long, value_name = "ID")]
    shot: Option<String>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    engine: EngineArgs,
}

impl DiffArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        diff::check_tolerance(self.tolerance, "--tolerance")?;
        let mut inputs = self.settings.inputs()?.with_shot(self.shot.clone());
        let [a, b] = match self.engine.start(&mut inputs.overrides)? {
            Some(driven) => self.ours_and_the_engines(&driven, &inputs)?,
            None => self.given_files(&inputs)?,
        };
        let diff = diff::diff(a.side(), b.side(), self.tolerance);
        let contrast = match (&a, &b) {
            (RunOrTrack::Run(a), RunOrTrack::Run(b)) if !diff.same => Contrast::at_first_divergence(a, b, &diff),
            _ => None,
        };
        output.show(&diff, || describe(&diff, contrast))?;
        Ok(Status::of(diff.same))
    }

    /// The engine has constants of its own, so the options that change ours act on A.
    fn ours_and_the_engines(&self, Driven { engine, values }: &Driven, inputs: &Inputs) -> Result<[RunOrTrack; 2]> {
        let a = RunOrTrack::open(&self.a, inputs)?;
        let scene = match &a {
            RunOrTrack::Run(shot) => shot.scene.clone(),
            RunOrTrack::Track(track) => starting_scene(track, &inputs.overrides, &inputs.reading)?,
        };
        Ok([a, RunOrTrack::Run(engine.run(values, &scene, &Progress::new())?.into())])
    }

    fn given_files(&self, inputs: &Inputs) -> Result<[RunOrTrack; 2]> {
        // The preset does not change A, but it does say what table A's tracks are from.
        let mut for_a = inputs.without_overrides();
        for_a.reading.table = inputs.overrides.preset.clone().map(Scene::new);
        let a = RunOrTrack::open(&self.a, &for_a)?;
        let b = match (&self.b, &a) {
            (Some(path), _) => RunOrTrack::open(path, inputs)?,
            (None, RunOrTrack::Track(track)) => {
                inputs.print_table_note(std::slice::from_ref(track))?;
                RunOrTrack::Run(play(starting_scene(track, &inputs.overrides, &inputs.reading)?).into())
            }
            (None, RunOrTrack::Run(shot)) => {
                RunOrTrack::Run(play(inputs.overrides.applied_to(shot.scene.clone())?).into())
            }
        };
        if matches!((&a, &b), (RunOrTrack::Run(_), RunOrTrack::Track(_))) && !inputs.overrides.is_empty() {
            output::message("note: --preset and --set apply to B, which is a track; to change the run, give it second");
        }
        Ok([a, b])
    }
}

fn describe(diff: &Diff, contrast: Option<Contrast>) -> Vec<String> {
    let mut lines = vec![if diff.same { "The same." } else { "Different." }.to_owned()];
    lines.extend(diff.lone_balls());
    if !diff.changed_inputs.is_empty() {
        lines.push("\nChanged inputs".into());
        lines.extend(diff.changed_inputs.iter().map(|change| format!("  {change}")));
    }
    if let Some(divergence) = &diff.first_divergence {
        lines.extend(["\nFirst divergence".into(), format!("  {divergence}")]);
    }
    lines.extend(contrast.map(|contrast| format!("  {}", contrast.cause)));
    if diff.max_distance > 0.0 {
        lines.push(format!(
            "\nDistance: {} m at most, {} m RMS",
            brief(diff.max_distance, 3),
            brief(diff.rms_distance, 3)
        ));
        let bar = |distance: f64| "#".repeat((40.0 * distance / diff.max_distance).round() as usize);
        lines.extend(output::table(
            diff.growth
                .iter()
                .map(|&[t, distance]| [format!("  by {t:6.2} s"), format!("{} m", brief(distance, 3)), bar(distance)]),
        ));
    }
    lines
}
