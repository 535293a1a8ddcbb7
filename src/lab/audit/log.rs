//! A log as the audit reads it: every ball's states, on one clock.

use glam::{DVec2, DVec3};

use super::drag::Drag;
use crate::error::{Error, Result};
use crate::sim::math::stats;
use crate::sim::model::{BallState, MAX_BALLS, Params};
use crate::track::{BallTrack, ReadAs, Sample, Track};

/// The time that is left between one shot of a file and the next, s.
const SHOT_SPACING: f64 = 10.0;
/// The most samples that putting a camera's balls on one clock may make, which bounds the memory.
const MAX_SAMPLES: usize = 12_000_000;
/// The longest step that an engine is taken to have, s. It may be longer than the time between the log's frames.
pub const MAX_ENGINE_STEP: f64 = 1.0 / 60.0;

/// What a log holds, which settles where its velocities come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogKind {
    /// The velocities are logged.
    Velocities,
    /// The positions are exact but for rounding, and the velocities are derived from them.
    Positions,
    /// The positions are noisy, or not in step with each other, and the velocities are derived from them.
    Camera,
}

/// What a log's spin columns have proved to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spin {
    Absent,
    Whole,
    /// Only spin about the vertical, as an engine in two dimensions has.
    SideOnly,
    /// The spin is always that of rolling, even straight after a bounce.
    ForShow,
    /// The spin has the size of rolling, but is about other axes, such as the ball's own.
    InOtherAxes,
    /// The spin does not go with the velocity in any unit that is left to try.
    Unrelated,
}

/// One track's part of the log's clock.
struct ShotClock {
    id: String,
    start: f64,
    clock_start: f64,
}

pub struct Log {
    /// Each ball's samples, with zero for whatever was not logged. A height is that of the ball's lowest point.
    pub balls: Vec<BallTrack>,
    /// Every time at which anything was logged.
    pub times: Vec<f64>,
    /// The median time from one frame to the next, s.
    pub step: f64,
    pub kind: LogKind,
    pub spin: Spin,
    pub drag: Option<Drag>,
    /// Each ball whose numbers turned to NaN or infinity, and when.
    pub blow_ups: Vec<(usize, f64)>,
    pub read_as: ReadAs,
    pub has_height: bool,
    /// The user's value of gravity, since no log shows it, m/s².
    pub gravity: f64,
    /// The fastest that the log's cloth could slow a ball, m/s².
    max_deceleration: f64,
    shots: Vec<ShotClock>,
}

impl Log {
    /// `given` has the gravity and the friction that the user expects of the log.
    pub fn of(tracks: &[Track], given: &Params) -> Result<Self> {
        /// No usual cloth has more sliding friction.
        const MAX_USUAL_FRICTION: f64 = 0.5;
        /// A cloth may have this many times the friction that is expected of it.
        const FRICTION_MARGIN: f64 = 1.5;
        /// A column counts as logged if this many samples in ten have it, so that a few may be missing.
        const MIN_TENTHS_LOGGED: usize = 9;
        /// The cloth's level is the median of about this many heights at most, which bounds the sorting.
        const MAX_HEIGHTS: usize = 50_000;
        let all_samples = || tracks.iter().flat_map(Track::all_samples);
        let is_logged = |test: fn(&Sample) -> bool| {
            10 * all_samples().filter(|sample| test(sample)).count() >= MIN_TENTHS_LOGGED * all_samples().count()
        };
        let is_in_step = tracks.iter().all(is_in_step);
        let kind = match (is_in_step, is_logged(|sample| sample.has_velocity())) {
            (true, true) => LogKind::Velocities,
            (true, false) => LogKind::Positions,
            (false, _) => LogKind::Camera,
        };
        let mut log = Self {
            balls: Vec::new(),
            times: Vec::new(),
            step: 0.0,
            kind,
            spin: match kind {
                LogKind::Velocities if is_logged(|sample| !sample.spin.is_nan()) => Spin::Whole,
                LogKind::Velocities if is_logged(|sample| !sample.spin.z.is_nan()) => Spin::SideOnly,
                _ => Spin::Absent,
            },
            drag: None,
            blow_ups: Vec::new(),
            read_as: tracks.first().map(|track| track.read_as).unwrap_or_default(),
            has_height: is_in_step && is_logged(|sample| !sample.height.is_nan()),
            gravity: given.gravity,
            max_deceleration: given.gravity * MAX_USUAL_FRICTION.max(FRICTION_MARGIN * given.cloth.slide_friction),
            shots: Vec::new(),
        };
        let heights = all_samples().map(|sample| sample.height).filter(|height| !height.is_nan());
        let cloth_level = stats::quantile(heights.step_by(1 + all_samples().count() / MAX_HEIGHTS), 0.5).unwrap_or(0.0);
        for track in tracks {
            log.add(track, cloth_level)?;
        }
        log.step = stats::quantile(log.times.array_windows().map(|[from, to]| to - from), 0.5).unwrap_or(1.0);
        log.drag = if kind == LogKind::Camera { None } else { Drag::of(&log.balls, log.step) };
        Ok(log)
    }

    /// Whether all of the spin is there, and can be judged.
    pub fn has_spin(&self) -> bool {
        self.spin == Spin::Whole
    }

    pub fn set_spin_aside(&mut self, reason: Spin) {
        self.spin = reason;
        let kept = if reason == Spin::SideOnly { DVec3::Z } else { DVec3::ZERO };
        self.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples).for_each(|sample| sample.spin *= kept);
    }

    /// The share of its speed that drag takes from a ball a second.
    pub fn drag_rate(&self) -> f64 {
        self.drag.map_or(0.0, |drag| drag.rate)
    }

    fn add(&mut self, track: &Track, cloth_level: f64) -> Result<()> {
        let start = self.times.last().map_or(0.0, |end| end + SHOT_SPACING);
        let times = times_of(track);
        let is_interpolated = self.kind == LogKind::Camera;
        if is_interpolated && (self.times.len() + times.len()) * track.balls.len() > MAX_SAMPLES {
            return Err(Error::limit("the balls' times differ too much to be put in step; log every ball at one time"));
        }
        for ball_track in &track.balls {
            let mut samples: Vec<Sample> = if is_interpolated {
                times.iter().map(|&t| self.completed(&Sample::new(t, ball_track.at(t)), cloth_level)).collect()
            } else {
                self.samples_of(ball_track, &times, cloth_level)
            };
            if self.kind != LogKind::Velocities {
                derive_velocities(&mut samples, self.max_deceleration);
            }
            samples.iter_mut().for_each(|sample| sample.t += start);
            match self.balls.iter_mut().find(|known| known.id == ball_track.id) {
                Some(known) => known.samples.append(&mut samples),
                None => self.balls.push(BallTrack { id: ball_track.id.clone(), samples }),
            }
        }
        if self.balls.len() > MAX_BALLS {
            return Err(Error::limit("the shots have over 1,000 balls between them; choose one shot"));
        }
        let index_of = |id: &str| self.balls.iter().position(|ball_track| ball_track.id == id);
        self.blow_ups.extend(track.blow_ups.iter().filter_map(|(id, t)| Some((index_of(id)?, t + start))));
        self.times.extend(times.iter().map(|t| t + start));
        self.shots.push(ShotClock { id: track.id.clone(), start, clock_start: track.clock_start });
        Ok(())
    }

    /// A sample with zero for whatever the log lacks, and its height measured from the cloth.
    fn completed(&self, sample: &Sample, cloth_level: f64) -> Sample {
        let or_zero = |vector: DVec3| DVec3::select(vector.is_nan_mask(), DVec3::ZERO, vector);
        let height = if self.has_height { sample.height - cloth_level } else { 0.0 };
        let state = BallState {
            position: or_zero(sample.position.extend(height)),
            velocity: if self.kind == LogKind::Velocities { or_zero(sample.velocity) } else { DVec3::ZERO },
            spin: if self.spin != Spin::Absent { or_zero(sample.spin) } else { DVec3::ZERO },
        };
        Sample::of_state(sample.t, &state)
    }

    /// A log may leave out a ball while it rests. Such a ball gets a frame just before it is next logged.
    fn samples_of(&self, ball_track: &BallTrack, times: &[f64], cloth_level: f64) -> Vec<Sample> {
        let is_complete = |sample: &&Sample| {
            (self.kind != LogKind::Velocities || sample.has_velocity()) && !(self.has_spin() && sample.spin.is_nan())
        };
        let mut samples = Vec::<Sample>::with_capacity(ball_track.samples.len());
        let mut frame = 0;
        for sample in ball_track.samples.iter().filter(is_complete) {
            frame += times[frame..].iter().take_while(|&&t| t < sample.t).count();
            match samples.last().copied() {
                Some(last) if last.t == sample.t => drop(samples.pop()),
                Some(last)
                    if last.t < times[frame - 1] && self.kind == LogKind::Velocities && last.state().is_still() =>
                {
                    samples.push(Sample { t: times[frame - 1], ..last });
                }
                _ => {}
            }
            samples.push(self.completed(sample, cloth_level));
        }
        samples
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.balls.iter().flat_map(|ball_track| &ball_track.samples)
    }

    pub fn centre_on(&mut self, centre: DVec2) {
        for sample in self.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples) {
            sample.position -= centre;
        }
    }

    /// The shot that a time is in, and what its own clock reads then.
    pub fn clock(&self, t: f64) -> (&str, f64) {
        let shot = &self.shots[self.shots.partition_point(|shot| shot.start <= t).saturating_sub(1)];
        (&shot.id, t - shot.start + shot.clock_start)
    }

    /// A time in words, on the log's own clock.
    pub fn when(&self, t: f64) -> String {
        let (shot, clock) = self.clock(t);
        if self.shots.len() > 1 {
            format!("{}{shot}, {clock:.3} s", if shot.contains(' ') { "" } else { "shot " })
        } else {
            format!("{clock:.3} s")
        }
    }

    /// Whether so long passes between two frames that anything may have happened.
    pub fn is_a_gap(&self, duration: f64) -> bool {
        /// A gap is longer than this many usual steps, so one dropped frame is not a gap.
        const GAP_STEPS: f64 = 2.5;
        /// However high the frame rate, a gap is longer than this, s.
        const MIN_GAP: f64 = 0.05;
        /// However low the frame rate, anything longer than this is a gap, s.
        const MAX_GAP: f64 = 0.25;
        duration > (GAP_STEPS * self.step).clamp(MIN_GAP, MAX_GAP)
    }

    /// The most that the cloth and any drag can change a velocity in a time, m/s.
    pub fn max_cloth_change(&self, duration: f64, speed: f64) -> f64 {
        (self.max_deceleration + self.drag_rate() * speed) * duration.max(MAX_ENGINE_STEP)
    }

    /// Every two frames of a ball that follow each other with no gap.
    pub fn steps(&self) -> impl Iterator<Item = &[Sample; 2]> {
        self.balls
            .iter()
            .flat_map(|ball_track| ball_track.samples.array_windows())
            .filter(|[from, to]| !self.is_a_gap(to.t - from.t))
    }

    pub fn ids(&self, balls: &[usize]) -> Vec<&str> {
        balls.iter().map(|&ball| self.balls[ball].id.as_str()).collect()
    }

    /// Each shot as a track of its own.
    pub fn tracks(&self) -> impl Iterator<Item = Track> {
        self.shots.iter().enumerate().map(|(index, shot)| {
            let end = self.shots.get(index + 1).map_or(f64::INFINITY, |next| next.start);
            let part = |ball_track: &BallTrack| {
                let [first, last] =
                    [shot.start, end].map(|t| ball_track.samples.partition_point(|sample| sample.t < t));
                let samples =
                    ball_track.samples[first..last].iter().map(|sample| Sample::new(sample.t, sample.position));
                (first < last).then(|| BallTrack { id: ball_track.id.clone(), samples: samples.collect() })
            };
            Track::new(shot.id.clone(), self.balls.iter().filter_map(part).collect())
        })
    }
}

fn times_of(track: &Track) -> Vec<f64> {
    let mut times: Vec<f64> = track.all_samples().map(|sample| sample.t).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// Whether a ball that moves is logged whenever any ball is.
fn is_in_step(track: &Track) -> bool {
    /// One move in this many may skip a frame, so that a few lost samples do not make a log a camera's.
    const MOVES_PER_SKIP: usize = 20;
    let times = times_of(track);
    let steps = track.balls.iter().flat_map(|ball_track| ball_track.samples.array_windows());
    let moves = || steps.clone().filter(|[from, to]| from.position != to.position);
    let skips = moves()
        .filter(|[from, to]| times.get(times.partition_point(|&t| t <= from.t)).is_some_and(|&next| next < to.t));
    MOVES_PER_SKIP * skips.count() <= moves().count()
}

/// Each velocity comes from the parabola through the smoothest three frames that include its own, so that a contact
/// spoils neither of the frames beside it.
fn derive_velocities(samples: &mut [Sample], max_deceleration: f64) {
    /// A path is rough if it bends by this many times what the cloth can cause.
    const ROUGHNESS_FACTOR: f64 = 1.223;
    for index in 0..samples.len() {
        let parabola = |[first, second, third]: &[Sample; 3]| {
            let [early, late] = [[first, second], [second, third]]
                .map(|[from, to]| (to.state().position - from.state().position) / (to.t - from.t));
            let bend = (late - early) / (third.t - first.t);
            (2.0 * bend.truncate().length(), early + bend * (2.0 * samples[index].t - first.t - second.t))
        };
        let around = &samples[index.saturating_sub(2)..samples.len().min(index + 3)];
        let smoothest = around.array_windows().map(parabola).min_by(|a, b| a.0.total_cmp(&b.0));
        let (acceleration, velocity) = smoothest.unwrap_or((f64::INFINITY, DVec3::ZERO));
        samples[index].velocity = velocity;
        let is_smooth = acceleration < ROUGHNESS_FACTOR * max_deceleration;
        samples[index].is_blurred = !is_smooth;
    }
}
