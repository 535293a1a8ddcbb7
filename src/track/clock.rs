//! A video's clock, judged and repaired by the balls themselves.
//!
//! A file's timestamps can be perfectly even while its pictures are not, once it has been converted or streamed. But a
//! ball that touches nothing changes its speed only slowly, so it is a clock of its own.

use glam::{DMat3, DVec3};

use super::{BallTrack, Sample, Track};
use crate::sim::math::{brief, stats};
use crate::text::counted;

/// A slower ball moves too little in a frame to tell the time by, m/s.
const MIN_SPEED: f64 = 0.1;

/// A ball's samples from one contact to the next, each as its time and the distance gone.
struct FreeRun(Vec<(f64, f64)>);

impl FreeRun {
    /// The speed over a step, m/s.
    fn speed(&self, step: usize) -> f64 {
        let [(from, start), (to, end)] = [self.0[step], self.0[step + 1]];
        (end - start) / (to - from)
    }

    /// The distance and the speed at a time, on the parabola that best fits some of the samples.
    fn smoothed(samples: &[(f64, f64)], time: f64) -> (f64, f64) {
        let mut normal = DMat3::ZERO;
        let mut moments = DVec3::ZERO;
        for &(t, distance) in samples {
            let row = DVec3::new(1.0, t - time, (t - time) * (t - time));
            normal += DMat3::from_cols(row, row * row.y, row * row.z);
            moments += distance * row;
        }
        let fit = normal.inverse() * moments;
        (fit.x, fit.y)
    }
}

/// Every ball's free runs. A turn marks a contact whatever the clock says, and so does another ball near by.
fn free_runs(track: &Track, ball_radius: f64) -> Vec<FreeRun> {
    /// A ball has turned if a sample is this far off the line of its neighbours, plus a share of their distance, m.
    const NOISE: f64 = 0.003;
    const CURVE: f64 = 0.03;
    /// A longer step has a hidden stretch or a rest in it, s.
    const MAX_STEP: f64 = 0.15;
    let is_free = |ball_track: &BallTrack, [before, sample, after]: &[Sample; 3]| {
        let (way, chord) = (after.position - before.position).normalize_and_length();
        let [arriving, leaving] = [sample.position - before.position, after.position - sample.position];
        let is_straight = way.perp_dot(arriving).abs() < NOISE + CURVE * chord && arriving.dot(leaving) > 0.0;
        let is_near =
            |other: &BallTrack| other.at(sample.t).distance(sample.position) < 2.0 * ball_radius + 0.5 * chord;
        let is_alone = !track.balls.iter().any(|other| other.id != ball_track.id && is_near(other));
        let is_seen = (sample.t - before.t).max(after.t - sample.t) < MAX_STEP;
        is_straight && is_alone && is_seen && chord > MIN_SPEED * (after.t - before.t)
    };
    let mut runs = Vec::new();
    for ball_track in &track.balls {
        let marked: Vec<_> =
            ball_track.samples.array_windows().map(|three| (three[1], is_free(ball_track, three))).collect();
        for run in marked.split(|(_, is_free)| !is_free).filter(|run| run.len() > 1) {
            let mut gone = 0.0;
            let steps = run.array_windows().map(|[(from, _), (to, _)]| {
                gone += from.position.distance(to.position);
                (to.t, gone)
            });
            runs.push(FreeRun([(run[0].0.t, 0.0)].into_iter().chain(steps).collect()));
        }
    }
    runs
}

/// The frame that a sample is from. A rolling shutter makes a sample a little later than its frame.
fn frame_of(frame_times: &[f64], time: f64) -> usize {
    /// Times that were worked out in two ways agree to this, s.
    const ROUNDING: f64 = 1e-9;
    frame_times.partition_point(|frame| *frame <= time + ROUNDING).saturating_sub(1)
}

/// The time that was lost before each frame: where a ball's step is twice its steady neighbours', or more.
fn lost_time(runs: &[FreeRun], frame_times: &[f64]) -> Vec<f64> {
    /// The steps to each side that must be steady, and how far from their median speed they may be.
    const NEIGHBOURS: usize = 3;
    const STEADY: f64 = 0.22;
    const MIN_RATIO: f64 = 1.7;
    let mut lost = vec![0.0; frame_times.len()];
    for run in runs {
        for step in NEIGHBOURS..run.0.len().saturating_sub(NEIGHBOURS + 1) {
            let others =
                || (step - NEIGHBOURS..=step + NEIGHBOURS).filter(|&other| other != step).map(|other| run.speed(other));
            let usual = stats::quantile(others(), 0.5).unwrap_or_default();
            let ratio = run.speed(step) / usual;
            if ratio > MIN_RATIO && others().all(|speed| (speed / usual - 1.0).abs() < STEADY) {
                let [from, to] = [run.0[step].0, run.0[step + 1].0];
                lost[frame_of(frame_times, to)] = (ratio.round() - 1.0) * (to - from);
            }
        }
    }
    lost
}

/// How much later than its time each frame was taken, as the balls' distances along their paths say, and the RMS
/// of that, in which the frames with fast balls count most, s.
fn jitter(runs: &[FreeRun], frame_times: &[f64]) -> (Vec<f64>, f64) {
    /// A run is smoothed over this many samples to each side, and a shorter one than this says nothing.
    const REACH: usize = 6;
    /// A ball at this speed is trusted as much as the timestamp: a millimetre of noise, over 8 ms of jitter.
    const PRIOR_SPEED: f64 = 0.125;
    let mut sums = vec![(0.0, PRIOR_SPEED * PRIOR_SPEED); frame_times.len()];
    for FreeRun(samples) in runs.iter().filter(|run| run.0.len() >= REACH) {
        for (index, &(time, distance)) in samples.iter().enumerate() {
            let near = &samples[index.saturating_sub(REACH)..samples.len().min(index + REACH + 1)];
            let (expected, speed) = FreeRun::smoothed(near, time);
            let (lead, weight) = &mut sums[frame_of(frame_times, time)];
            *lead += speed * (distance - expected);
            *weight += speed * speed;
        }
    }
    let measured = || sums.iter().filter(|(lead, _)| *lead != 0.0);
    let mean_square =
        measured().map(|(lead, weight)| lead * lead / weight).sum::<f64>() / measured().map(|sum| sum.1).sum::<f64>();
    (sums.iter().map(|(lead, weight)| lead / weight).collect(), mean_square.sqrt())
}

/// Makes each frame later by some seconds, with its samples.
fn retime(track: &mut Track, frame_times: &mut [f64], delays: &[f64]) {
    for ball_track in &mut track.balls {
        ball_track.samples.iter_mut().for_each(|sample| sample.t += delays[frame_of(frame_times, sample.t)]);
        ball_track.samples.dedup_by(|later, earlier| later.t <= earlier.t);
    }
    frame_times.iter_mut().zip(delays).for_each(|(time, delay)| *time += delay);
}

/// Repairs lost frames and jitter in a track that was filmed at these times, which are put right too. It says what it did.
pub fn repair(track: &mut Track, frame_times: &mut [f64], ball_radius: f64) -> Vec<String> {
    /// Less jitter than this is the noise of the positions, s.
    const MIN_JITTER: f64 = 0.003;
    let mut repairs = Vec::new();
    let lost = lost_time(&free_runs(track, ball_radius), frame_times);
    if let gaps @ 1.. = lost.iter().filter(|seconds| **seconds > 0.0).count() {
        let so_far = lost.iter().scan(0.0, |sum, seconds| {
            *sum += seconds;
            Some(*sum)
        });
        retime(track, frame_times, &so_far.collect::<Vec<f64>>());
        repairs.push(format!("frames were lost in {}, and their time was put back", counted(gaps, "place")));
    }
    let (delays, size) = jitter(&free_runs(track, ball_radius), frame_times);
    if size > MIN_JITTER {
        retime(track, frame_times, &delays);
        repairs.push(format!("frames were about {} ms early or late, and were retimed", brief(1000.0 * size, 2)));
    }
    repairs
}

/// What is wrong with a track's clock, if a rolling ball speeds up. A slow drift like that cannot be repaired.
pub fn fault(track: &Track, ball_radius: f64) -> Option<String> {
    /// Follow speeds a ball up after a contact, but at no less than this rate, m/s².
    const MIN_SLIDING_ACCELERATION: f64 = 1.4;
    /// A slide lasts no longer than this, unless the ball gains too much speed for that, s.
    const USUAL_SLIDE: f64 = 0.6;
    /// Speeds are taken over this long, which evens out jitter, s.
    const WINDOW: f64 = 0.4;
    /// A rolling ball loses 0.03 m/s or more in a window, so a gain of this share, and this much, is no noise.
    const MIN_GAIN: f64 = 0.06;
    const MIN_GAIN_SPEED: f64 = 0.02;
    let gain_in = |FreeRun(samples): &FreeRun| {
        let speeds = || samples.windows(4).map(|four| (four[3].1 - four[0].1) / (four[3].0 - four[0].0));
        let fastest = speeds().fold(0.0, f64::max);
        let gained = fastest - speeds().next()?;
        let sliding = (fastest / MIN_SLIDING_ACCELERATION).min(USUAL_SLIDE).max(gained / MIN_SLIDING_ACCELERATION);
        let rolling = &samples[samples.partition_point(|(time, _)| *time < samples[0].0 + sliding)..];
        let mut slowest = f64::INFINITY;
        for (index, &(from, _)) in rolling.iter().enumerate() {
            let count = rolling[index..].iter().position(|(time, _)| time - from >= WINDOW)? + 1;
            let window = &rolling[index..index + count];
            let middle = window.iter().map(|(time, _)| time).sum::<f64>() / count as f64;
            let (_, speed) = FreeRun::smoothed(window, middle);
            if speed > (1.0 + MIN_GAIN) * slowest + MIN_GAIN_SPEED {
                return Some(middle);
            }
            slowest = slowest.min(speed);
        }
        None
    };
    // In an engine's log it is the engine that is at fault, as its audit will say.
    let runs = if track.is_a_log() { Vec::new() } else { free_runs(track, ball_radius) };
    let time = runs.iter().filter_map(gain_in).reduce(f64::min)?;
    Some(format!(
        "a rolling ball speeds up at {} s, so the clock is wrong; use the camera's own file, and not a converted one",
        brief(track.clock_start + time, 3)
    ))
}
