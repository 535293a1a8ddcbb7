//! Checks and repairs tracks as read, so that they meet `Track`'s invariants, and notes each repair.

use std::collections::BTreeSet;

use crate::error::{Error, Result};
use crate::formats::Notes;
use crate::formats::json::MAX_MAGNITUDE;
use crate::sim::model::MAX_BALLS;
use crate::text::excerpt;
use crate::track::shot_choices::BadShot;
use crate::track::{Sample, Track};

/// No table is this large, m.
const MAX_DISTANCE: f64 = 100.0;
/// A log may hold many games, but not a month of them, s.
const MAX_TIME: f64 = 1e6;
/// A first sample later than this is on a video's clock, not the shot's, s.
const MAX_START_TIME: f64 = 1.0;

/// Repairs each shot. One that cannot be repaired is left out, and noted as bad. It is an error if none is left.
pub fn tidy(tracks: Vec<Track>, notes: &mut Notes) -> Result<Vec<Track>> {
    let mut ids = BTreeSet::new();
    let mut valid = Vec::new();
    for mut track in tracks {
        if !ids.insert(track.id.clone()) {
            return Err(Error::invalid(track.label(), "two shots have this id; give each its own"));
        }
        match tidy_shot(&mut track, notes) {
            Ok(()) => valid.push(track),
            Err(error) => notes.bad_shots.push(BadShot { id: track.id, error }),
        }
    }
    match (&valid[..], notes.bad_shots.first()) {
        ([], Some(bad)) => Err(bad.error.clone()),
        ([], None) => Err(Error::format("it holds no shots; give a file with tracked positions")),
        _ => Ok(valid),
    }
}

fn tidy_shot(track: &mut Track, notes: &mut Notes) -> Result<()> {
    let shot = track.label();
    for ball in track.balls.extract_if(.., |ball| ball.samples.is_empty()) {
        notes.count("balls left out for having no samples", || format!("{shot}, ball {}", excerpt(&ball.id)));
    }
    if !(1..=MAX_BALLS).contains(&track.balls.len()) {
        return Err(Error::invalid(shot, format!("has {} balls with samples; give 1 to 1,000", track.balls.len())));
    }
    let start = track.balls.iter().flat_map(|ball| &ball.samples).map(|sample| sample.t).fold(f64::INFINITY, f64::min);
    if !(0.0..=MAX_START_TIME).contains(&start) {
        notes.count("clocks set to start at zero", || format!("{shot}, from {start} s"));
        track.clock_start += start;
        track.blow_ups.iter_mut().for_each(|(_, t)| *t -= start);
        for sample in track.balls.iter_mut().flat_map(|ball| &mut ball.samples) {
            sample.t -= start;
        }
    }
    make_ids_unique(track, notes);
    if track.is_a_log() {
        drop_wild_samples(track, notes);
    }
    for ball in &mut track.balls {
        let place = format!("{shot}, ball {}", excerpt(&ball.id));
        if ball.id.contains(char::is_control) {
            return Err(Error::invalid(place, "the id has a control character; use printable ones"));
        }
        if ball.samples.len() == 1 {
            notes.count("balls with one sample, which may be misspelt names", || place.clone());
        }
        check_ranges(&ball.samples, &place)?;
        sort_by_time(&mut ball.samples, &place, notes);
        check_repeated_times(&ball.samples, &place, notes)?;
    }
    Ok(())
}

/// An engine may park a ball far away, let it fall for ever, or blow up. The log before that is still worth having.
fn drop_wild_samples(track: &mut Track, notes: &mut Notes) {
    /// No engine means a ball to go faster, m/s.
    const MAX_SPEED: f64 = 1e4;
    let is_too_fast = |sample: &Sample| sample.planar_velocity().length() > MAX_SPEED;
    let is_wild = |sample: &Sample| sample.position.length() > MAX_DISTANCE || is_too_fast(sample);
    let mut blow_ups = Vec::new();
    for ball in track.balls.iter_mut().filter(|ball| !ball.samples.iter().all(is_wild)) {
        blow_ups
            .extend(ball.samples.iter().find(|sample| is_too_fast(sample)).map(|sample| (ball.id.clone(), sample.t)));
        for sample in ball.samples.extract_if(.., |sample| is_wild(sample)) {
            let place = || format!("ball {}, {} s", excerpt(&ball.id), sample.t);
            notes.count("samples left out for being over 100 m away, or over 10 km/s", place);
        }
    }
    blow_ups.into_iter().for_each(|(ball, t)| track.note_blow_up(ball, t));
}

/// Gives each ball an id of its own. A second `ball` becomes `ball 2`.
fn make_ids_unique(track: &mut Track, notes: &mut Notes) {
    let mut taken: BTreeSet<String> = track.ball_ids().map(String::from).collect();
    let mut seen = BTreeSet::new();
    for ball in &mut track.balls {
        if !seen.insert(ball.id.clone()) {
            notes.count("tracks numbered, as their name was taken", || excerpt(&ball.id));
            let mut numbered = (2..).map(|number| format!("{} {number}", ball.id));
            ball.id = numbered.find(|id| taken.insert(id.clone())).expect("some number is free");
        }
    }
}

fn check_ranges(samples: &[Sample], place: &str) -> Result<()> {
    let invalid_here = |message: String| Error::invalid(place, message);
    if let Some(sample) = samples.iter().find(|sample| !(0.0..=MAX_TIME).contains(&sample.t)) {
        let message = format!("t = {} is out of range; times are seconds from 0 to {MAX_TIME}", sample.t);
        return Err(invalid_here(message).with_option(", unless --time-unit says otherwise"));
    }
    if let Some(sample) =
        samples.iter().find(|sample| !sample.position.is_finite() || sample.position.length() > MAX_DISTANCE)
    {
        let message = format!("{} is out of range; positions are metres from the table's centre", sample.position);
        return Err(invalid_here(message).with_option(", unless --units says otherwise"));
    }
    let is_too_large =
        |sample: &&Sample| sample.log_columns().into_iter().flatten().any(|value| value.abs() > MAX_MAGNITUDE);
    if let Some(sample) = samples.iter().find(is_too_large) {
        return Err(invalid_here(format!(
            "a height, velocity or spin at t = {} is over {MAX_MAGNITUDE:e}; end the log before it",
            sample.t
        )));
    }
    Ok(())
}

/// Sorts samples by time, and drops exact copies.
fn sort_by_time(samples: &mut Vec<Sample>, place: &str, notes: &mut Notes) {
    for pair in samples.windows(2).filter(|pair| pair[1].t < pair[0].t) {
        notes.count("samples put in order of time", || format!("{place}, {} s", pair[1].t));
    }
    samples.sort_by(|a, b| a.t.total_cmp(&b.t));
    samples.dedup_by(|later, earlier| {
        let is_copy = later == earlier;
        if is_copy {
            notes.count("repeated samples dropped", || format!("{place}, {} s", later.t));
        }
        is_copy
    });
}

/// A rounded clock repeats now and then, a frame's travel apart. More than that is two paths under one name.
fn check_repeated_times(samples: &[Sample], place: &str, notes: &mut Notes) -> Result<()> {
    /// No ball goes further in one frame, m.
    const MAX_FRAME_TRAVEL: f64 = 0.25;
    /// A rounded clock may repeat once in this many samples.
    const SAMPLES_PER_REPEAT: usize = 4;
    /// This many more repeats are allowed, so that a short track is not refused for a few.
    const SPARE_REPEATS: usize = 2;
    let repeats: Vec<_> = samples.windows(2).filter(|pair| pair[0].t == pair[1].t).collect();
    let far_apart = repeats.iter().find(|pair| pair[0].position.distance(pair[1].position) > MAX_FRAME_TRAVEL);
    let too_many = repeats.len() > SPARE_REPEATS + samples.len() / SAMPLES_PER_REPEAT;
    if let Some(pair) = if too_many { far_apart.or(repeats.first()) } else { far_apart } {
        return Err(Error::invalid(
            place,
            format!(
                "is at both {} and {} at t = {}; correct the times, or tell the paths apart with \"shot\" and \"ball\" \
             columns",
                pair[0].position, pair[1].position, pair[0].t
            ),
        )
        .with_option(", which --column ball=HEADING can name"));
    }
    for pair in repeats {
        notes.count("repeated times, with both positions kept", || format!("{place}, {} s", pair[0].t));
    }
    Ok(())
}
