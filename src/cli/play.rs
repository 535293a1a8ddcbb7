//! `search` and `drills`: what the constants do to the game.

use std::path::PathBuf;

use serde_json::json;

use super::output::{self, Output, Status};
use super::{Settings, progress};
use crate::error::Result;
use crate::formats::{self, Recording};
use crate::lab::experiments::{drills, search};
use crate::lab::tuning::{ShotSet, built_in_drills};
use crate::sim::engine::play;
use crate::sim::model::{Game, Scene, Strike};

#[derive(clap::Args)]
pub struct SearchArgs {
    /// The layout: a scene or a recording
    scene: PathBuf,
    /// three-cushion, sagu, nine-ball, eight-ball or snooker [default: the scene's own]
    #[arg(long)]
    game: Option<Game>,
    /// Another seed starts from other random strokes
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many random strokes to start from
    #[arg(long, default_value_t = search::DEFAULT_TRIES as u32, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    tries: u32,
    /// Save the best stroke's recording here
    #[arg(short, long, value_name = "REC")]
    output: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl SearchArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let mut scene = self.settings.inputs()?.scene(&self.scene)?;
        if let Some(game) = self.game {
            scene.set_game(game);
        }
        self.output.as_deref().map_or(Ok(()), formats::check_writable)?;
        let (found, cancelled) = progress::with_bar("Searching", |progress| {
            search::search(&scene, self.tries as usize, self.seed, progress)
        });
        let found = found?;
        if let Some((path, best)) = self.output.zip(found.first()) {
            Recording::of(play(Scene { strike: Some(best.strike), ..search::at_rest(&scene)? }).into())
                .save(progress::result_path(&path, cancelled))?;
        }
        let strokes = found.iter().map(|search::ScoringStroke { strike, route, survival, verdict }| {
            let Strike { ball, speed, aim_deg, side, top, elevation_deg, .. } = *strike;
            let ball = &scene.balls[ball].id;
            let strike = json!({
                "ball": ball,
                "speed": speed,
                "aim_deg": aim_deg,
                "side": side,
                "top": top,
                "elevation_deg": elevation_deg,
            });
            json!({ "strike": strike, "survival": survival, "route": route, "verdict": verdict })
        });
        output.show(&json!({ "strokes": strokes.collect::<Vec<_>>(), "cancelled": cancelled }), || {
            if found.is_empty() {
                return vec!["No stroke that scores was found. More --tries may find one.".into()];
            }
            let rows = found.iter().map(|found| {
                let Strike { speed, aim_deg, side, top, elevation_deg, .. } = found.strike;
                let [speed, aim, side, top, elevation] =
                    [speed, aim_deg, side, top, elevation_deg].map(|value| value.to_string());
                [format!("{:6.0} %", 100.0 * found.survival), speed, aim, side, top, elevation, found.route.clone()]
            });
            output::headed_table(["survives", "speed", "aim_deg", "side", "top", "elevation_deg", "route"], rows)
        })?;
        Ok(Status::of(!found.is_empty()))
    }
}

#[derive(clap::Args)]
pub struct DrillsArgs {
    /// A folder of scenes that each name a game [default: the built-in three-cushion drills]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

impl DrillsArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let overrides = self.settings.inputs()?.overrides;
        let grade = |(name, drill): (String, Scene)| {
            let verdict = || {
                let mut drill = drills::with_constants(
                    &drill,
                    overrides.preset.as_ref().map_or(&drill.params, |preset| &preset.params),
                )?;
                drill.set_all(overrides.values.iter().map(|(key, value)| (key.as_str(), value.clone())))?;
                drills::grade(drill)
            };
            verdict().map(|verdict| (name.clone(), verdict)).map_err(|error| error.in_file(&name))
        };
        let folder = self.folder.as_deref().map(ShotSet::in_folder).transpose()?;
        for note in folder.iter().flat_map(|set| &set.notes) {
            output::message(format_args!("note: {note}"));
        }
        let drills = folder.map_or_else(built_in_drills, |set| set.scenes())?;
        let graded = drills.into_iter().map(grade).collect::<Result<Vec<_>>>()?;
        let scored = graded.iter().filter(|(_, verdict)| verdict.scores()).count();
        let share = scored as f64 / graded.len() as f64;
        let list: Vec<_> = graded.iter().map(|(name, verdict)| json!({ "name": name, "verdict": verdict })).collect();
        output.show(&json!({ "scored": scored, "share": share, "drills": list }), || {
            let mut lines = output::table(graded.iter().map(|(name, verdict)| [name.clone(), verdict.to_string()]));
            lines.push(format!("\n{scored} of {} still score ({:.0} %).", graded.len(), 100.0 * share));
            lines
        })?;
        Ok(Status::of(scored == graded.len()))
    }
}
