//! A log as the audit reads it: every ball's states, on one clock.

use glam::{DVec2, DVec3};

use crate::error::{Error, Result};
use crate::sim::math::stats;
use crate::sim::model::{BallState, MAX_BALLS, Params};
use crate::track::{BallTrack, Sample, Track};

/// Between one shot of a file and the next, s.
const PAUSE: f64 = 10.0;
const MOST_FRAMES: usize = 12_000_000;

/// Where the velocities come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Velocities,
    /// From positions that are exact but for rounding.
    Positions,
    /// From positions that are noisy, or not in step with each other.
    Camera,
}

/// One track's part of the log's clock.
struct Shot {
    id: String,
    start: f64,
    clock_start: f64,
}

pub struct Log {
    /// Their samples have zero for whatever was not logged. A height is that of the ball's lowest point.
    pub balls: Vec<BallTrack>,
    /// Every time at which anything was logged.
    pub times: Vec<f64>,
    /// The usual time from one to the next.
    pub step: f64,
    pub evidence: Evidence,
    pub has_spin: bool,
    pub has_height: bool,
    /// As the user has it, since no log shows it, m/s².
    pub gravity: f64,
    /// The fastest that its cloth could slow a ball, m/s².
    most_slowing: f64,
    shots: Vec<Shot>,
}

impl Log {
    /// `given` has the gravity and the friction that the user expects of it.
    pub fn of(tracks: &[Track], given: &Params) -> Result<Self> {
        /// No usual cloth has more sliding friction.
        const MOST_FRICTION: f64 = 0.5;
        /// A cloth may have this many times the friction that is expected of it.
        const MARGIN: f64 = 1.5;
        let all_samples = || tracks.iter().flat_map(Track::all_samples);
        let is_usual = |test: fn(&Sample) -> bool| {
            10 * all_samples().filter(|sample| test(sample)).count() >= 9 * all_samples().count()
        };
        let is_in_step = tracks.iter().all(is_in_step);
        let evidence = match (is_in_step, is_usual(|sample| sample.has_velocity())) {
            (true, true) => Evidence::Velocities,
            (true, false) => Evidence::Positions,
            (false, _) => Evidence::Camera,
        };
        let mut log = Self {
            balls: Vec::new(),
            times: Vec::new(),
            step: 0.0,
            evidence,
            has_spin: evidence == Evidence::Velocities && is_usual(|sample| !sample.spin.is_nan()),
            has_height: is_in_step && is_usual(|sample| !sample.height.is_nan()),
            gravity: given.gravity,
            most_slowing: given.gravity * MOST_FRICTION.max(MARGIN * given.cloth.slide_friction),
            shots: Vec::new(),
        };
        let heights = all_samples().map(|sample| sample.height).filter(|height| !height.is_nan());
        let cloth_level = stats::quantile(heights.step_by(1 + all_samples().count() / 50_000), 0.5).unwrap_or(0.0);
        for track in tracks {
            log.add(track, cloth_level)?;
        }
        log.step = stats::quantile(log.times.array_windows().map(|[from, to]| to - from), 0.5).unwrap_or(1.0);
        Ok(log)
    }

    fn add(&mut self, track: &Track, cloth_level: f64) -> Result<()> {
        let start = self.times.last().map_or(0.0, |end| end + PAUSE);
        let times = times_of(track);
        let is_filled_in = self.evidence == Evidence::Camera;
        if is_filled_in && (self.times.len() + times.len()) * track.balls.len() > MOST_FRAMES {
            return Err(Error::limit("the balls' times differ too much to be put in step; log every ball at one time"));
        }
        for trail in &track.balls {
            let mut samples: Vec<Sample> = if is_filled_in {
                times.iter().map(|&t| self.completed(&Sample::new(t, trail.at(t)), cloth_level)).collect()
            } else {
                self.samples_of(trail, &times, cloth_level)
            };
            if self.evidence != Evidence::Velocities {
                derive_velocities(&mut samples, self.most_slowing);
            }
            samples.iter_mut().for_each(|sample| sample.t += start);
            match self.balls.iter_mut().find(|known| known.id == trail.id) {
                Some(known) => known.samples.append(&mut samples),
                None => self.balls.push(BallTrack { id: trail.id.clone(), samples }),
            }
        }
        if self.balls.len() > MAX_BALLS {
            return Err(Error::limit("the shots have over 1,000 balls between them; choose one shot"));
        }
        self.times.extend(times.iter().map(|t| t + start));
        self.shots.push(Shot { id: track.id.clone(), start, clock_start: track.clock_start });
        Ok(())
    }

    /// A sample with zero for whatever the log lacks, and its height measured from the cloth.
    fn completed(&self, sample: &Sample, cloth_level: f64) -> Sample {
        let or_zero = |vector: DVec3| DVec3::select(vector.is_nan_mask(), DVec3::ZERO, vector);
        let height = if self.has_height { sample.height - cloth_level } else { 0.0 };
        let state = BallState {
            position: or_zero(sample.position.extend(height)),
            velocity: if self.evidence == Evidence::Velocities { or_zero(sample.velocity) } else { DVec3::ZERO },
            spin: if self.has_spin { or_zero(sample.spin) } else { DVec3::ZERO },
        };
        Sample::of_state(sample.t, &state)
    }

    /// A log may leave out a ball while it rests. Such a ball gets a frame just before it is next logged.
    fn samples_of(&self, trail: &BallTrack, times: &[f64], cloth_level: f64) -> Vec<Sample> {
        let is_whole = |sample: &&Sample| {
            (self.evidence != Evidence::Velocities || sample.has_velocity()) && !(self.has_spin && sample.spin.is_nan())
        };
        let mut samples = Vec::<Sample>::with_capacity(trail.samples.len());
        let mut place = 0;
        for sample in trail.samples.iter().filter(is_whole) {
            place += times[place..].iter().take_while(|&&t| t < sample.t).count();
            match samples.last().copied() {
                Some(last) if last.t == sample.t => drop(samples.pop()),
                Some(last)
                    if last.t < times[place - 1]
                        && self.evidence == Evidence::Velocities
                        && last.state().is_still() =>
                {
                    samples.push(Sample { t: times[place - 1], ..last });
                }
                _ => {}
            }
            samples.push(self.completed(sample, cloth_level));
        }
        samples
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.balls.iter().flat_map(|trail| &trail.samples)
    }

    pub fn centre_on(&mut self, centre: DVec2) {
        for sample in self.balls.iter_mut().flat_map(|trail| &mut trail.samples) {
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
        if self.shots.len() > 1 { format!("shot {shot}, {clock:.3} s") } else { format!("{clock:.3} s") }
    }

    /// Whether so long passes between two frames that anything may have happened.
    pub fn is_a_gap(&self, duration: f64) -> bool {
        duration > (2.5 * self.step).clamp(0.05, 0.25)
    }

    /// The most that the cloth changes a velocity in a time, m/s. An engine's step may be longer than the log's.
    pub fn most_change(&self, duration: f64) -> f64 {
        self.most_slowing * duration.max(1.0 / 60.0)
    }

    /// Every two frames of a ball that follow each other with no gap.
    pub fn steps(&self) -> impl Iterator<Item = &[Sample; 2]> {
        self.balls
            .iter()
            .flat_map(|trail| trail.samples.array_windows())
            .filter(|[from, to]| !self.is_a_gap(to.t - from.t))
    }

    pub fn ids(&self, balls: &[usize]) -> Vec<&str> {
        balls.iter().map(|&ball| self.balls[ball].id.as_str()).collect()
    }

    /// Each shot as a track of its own.
    pub fn tracks(&self) -> impl Iterator<Item = Track> {
        self.shots.iter().enumerate().map(|(index, shot)| {
            let end = self.shots.get(index + 1).map_or(f64::INFINITY, |next| next.start);
            let part = |trail: &BallTrack| {
                let [first, last] = [shot.start, end].map(|t| trail.samples.partition_point(|sample| sample.t < t));
                let samples = trail.samples[first..last].iter().map(|sample| Sample::new(sample.t, sample.position));
                (first < last).then(|| BallTrack { id: trail.id.clone(), samples: samples.collect() })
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
    let times = times_of(track);
    let steps = track.balls.iter().flat_map(|trail| trail.samples.array_windows());
    let moves = || steps.clone().filter(|[from, to]| from.position != to.position);
    let skips = moves()
        .filter(|[from, to]| times.get(times.partition_point(|&t| t <= from.t)).is_some_and(|&next| next < to.t));
    20 * skips.count() <= moves().count()
}

/// Each velocity comes from the parabola through the smoothest three frames that include its own, so that a contact
/// spoils neither of the frames beside it.
fn derive_velocities(samples: &mut [Sample], most_slowing: f64) {
    /// A path is rough if it bends by this many times what the cloth can cause.
    const ROUGH: f64 = 1.223;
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
        let is_smooth = acceleration < ROUGH * most_slowing;
        samples[index].is_blurred = !is_smooth;
    }
}
