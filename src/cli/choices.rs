//! The options that choose among measured shots, and say what is known of them.

use super::output::{self, Status};
use super::settings::Inputs;
use crate::error::{Error, Result};
use crate::sim::math::Interval;
use crate::sim::model::Value;
use crate::text::{counted, excerpt};
use crate::track::Track;
use crate::track::shot_choices::{BadShot, ScreenedShots, ShotChoices};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Measured shots (each repeatable; without SHOT:, for all)")]
pub struct ShotChoiceOptions {
    /// The ball that is struck [default: the one that sets off first]
    #[arg(long, value_name = "[SHOT:]BALL")]
    cue_ball: Vec<String>,
    /// Fix a part of the stroke: speed, aim_deg, side, top, elevation_deg or time
    #[arg(long, value_name = "[SHOT:]PART=VALUE")]
    stroke: Vec<String>,
    /// Keep only these seconds, on the file's clock; either end may be left out
    #[arg(long, value_name = "[SHOT:]FROM..TO", allow_hyphen_values = true)]
    trim: Vec<String>,
    /// Leave out a shot
    #[arg(long, value_name = "SHOT,...", value_delimiter = ',')]
    skip_shot: Vec<String>,
    /// Leave out a ball
    #[arg(long, value_name = "[SHOT:]BALL")]
    skip_ball: Vec<String>,
}

/// The shots, each with the choices that the options have made for it so far.
struct ChoicesByShot<'a> {
    tracks: &'a [Track],
    choices: Vec<ShotChoices>,
}

impl ChoicesByShot<'_> {
    /// Acts on each of an option's values: first those for all shots, so that one for a single shot wins.
    fn apply_option(
        &mut self,
        option: &str,
        values: &[String],
        act: impl Fn(&mut ShotChoices, &[Track], &str) -> Result<()>,
    ) -> Result<()> {
        let mut scoped: Vec<_> = values.iter().map(|text| self.split_shot_prefix(text)).collect();
        scoped.sort_by_key(|(shot, _)| shot.is_some());
        for (shot, value) in scoped {
            let shots = shot.map_or(0..self.tracks.len(), |shot| shot..shot + 1);
            let tracks = &self.tracks[shots.clone()];
            for choices in &mut self.choices[shots] {
                act(choices, tracks, value).map_err(|error| match value.split_once(':') {
                    Some((shot, _)) => Error::unknown("shot", shot, self.tracks.iter().map(Track::id)).at(option),
                    None => Error::invalid(option, error.to_string()),
                })?;
            }
        }
        Ok(())
    }

    /// The shot that a value starts with, if any, and the rest of it.
    fn split_shot_prefix<'t>(&self, text: &'t str) -> (Option<usize>, &'t str) {
        let rest =
            |(shot, track): (usize, &Track)| Some((Some(shot), text.strip_prefix(&track.id)?.strip_prefix(':')?));
        self.tracks.iter().enumerate().find_map(rest).unwrap_or((None, text))
    }
}

/// The id, if any of the shots has such a ball.
fn ball_among(tracks: &[Track], id: &str) -> Result<String> {
    if !tracks.iter().flat_map(Track::ball_ids).any(|each| each == id) {
        return Err(Error::unknown("ball", id, tracks[0].ball_ids()));
    }
    Ok(id.into())
}

fn parse_span(text: &str) -> Result<Interval> {
    let end = |text: &str, open: f64| if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() };
    let ends = text.split_once("..").and_then(|(from, to)| end(from, f64::NEG_INFINITY).zip(end(to, f64::INFINITY)));
    match ends {
        Some((from, to)) if from < to => Ok(Interval::new(from, to)),
        _ => Err(Error::format(format!("\"{}\" is not a span of time; write it like 0.5..6, or ..2", excerpt(text)))),
    }
}

fn fix_stroke_part(choices: &mut ShotChoices, text: &str) -> Result<()> {
    let no_value = || Error::format(format!("\"{}\" has no value; write it like elevation_deg=0", excerpt(text)));
    let (part, value) = text.split_once('=').ok_or_else(no_value)?;
    choices.stroke.set(part.trim(), Value::from(value).to_number()?)
}

impl ShotChoiceOptions {
    /// Takes over any `--set strike.KEY=VALUE`, which holds for every shot.
    pub fn take_strokes_from(&mut self, inputs: &mut Inputs) {
        for (key, value) in inputs.overrides.values.extract_if(.., |(key, _)| key.starts_with("strike.")) {
            match key.as_str() {
                "strike.ball" => self.cue_ball.push(value.to_string()),
                _ => self.stroke.push(format!("{key}={value}")),
            }
        }
    }

    /// Applies the options, and sets the bad shots aside. `unreadable` are the shots that could not be read at all.
    pub fn screen(&self, tracks: &[Track], mut unreadable: Vec<BadShot>) -> Result<ScreenedShots> {
        let mut by_shot = ChoicesByShot { tracks, choices: tracks.iter().map(ShotChoices::of).collect() };
        for id in &self.skip_shot {
            match tracks.iter().position(|track| track.id == *id) {
                Some(shot) => by_shot.choices[shot].is_left_out = true,
                None if unreadable.iter().any(|bad| bad.id == *id) => {}
                None => return Err(Error::unknown("shot", id, tracks.iter().map(Track::id)).at("--skip-shot")),
            }
        }
        unreadable.retain(|bad| !self.skip_shot.contains(&bad.id));
        by_shot.apply_option("--cue-ball", &self.cue_ball, |choices, tracks, id| {
            ball_among(tracks, id).map(|id| choices.stroke.ball = Some(id))
        })?;
        by_shot.apply_option("--stroke", &self.stroke, |choices, _, text| fix_stroke_part(choices, text))?;
        by_shot
            .apply_option("--trim", &self.trim, |choices, _, text| parse_span(text).map(|span| choices.span = span))?;
        by_shot.apply_option("--skip-ball", &self.skip_ball, |choices, tracks, id| {
            ball_among(tracks, id).map(|id| choices.balls_left_out.push(id))
        })?;
        let mut screened = ScreenedShots::of(tracks.iter().zip(&by_shot.choices));
        screened.bad_shots.splice(..0, unreadable);
        Ok(screened)
    }
}

/// Names each bad shot on standard error, and gives them as JSON.
pub fn report_bad_shots(bad_shots: &[BadShot], file: &str) -> serde_json::Value {
    for bad in bad_shots {
        output::message(format_args!("error: {file}: {}", bad.explanation()));
    }
    bad_shots.iter().map(|bad| serde_json::json!({ "id": bad.id, "error": bad.error.to_string() })).collect()
}

/// Fails as bad input if any shot was skipped. It is called once the good shots' results are written.
pub fn exit_status(bad_shots: &[BadShot], file: &str, otherwise: Status) -> Result<Status> {
    if bad_shots.is_empty() {
        return Ok(otherwise);
    }
    let ids: Vec<String> = bad_shots.iter().map(|bad| excerpt(&bad.id)).collect();
    let message =
        format!("skipped {}; mend, or leave out with --skip-shot {}", counted(ids.len(), "bad shot"), ids.join(","));
    Err(Error::format(message).in_file(file))
}
