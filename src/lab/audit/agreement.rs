//! Whether a log's columns agree with each other: velocity with the change of position, and spin with rolling. If they
//! do not, they were read in the wrong units or axes, and anything that followed would be nonsense.

use std::ops::Range;

use glam::DVec2;

use super::log::Log;
use super::table::MeasuredTable;
use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::formats::units::SPIN_UNITS;
use crate::sim::math::{brief, stats};
use crate::track::{Sample, Track};

/// With fewer frames than this, nothing is concluded.
const MIN_FRAMES: usize = 8;
/// A slower ball's ratio of velocity to spin is spoilt by rounding, m/s.
const MIN_ROLLING_SPEED: f64 = 0.05;

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    /// More values would only take longer to sort.
    const MAX_VALUES: usize = 50_000;
    let values: Vec<f64> = values.take(MAX_VALUES).collect();
    if values.len() < MIN_FRAMES { None } else { stats::quantile(values, 0.5) }
}

pub fn check_velocities(tracks: &[Track]) -> Result<(), AmbiguityDetail> {
    /// Rounding may spoil a shorter move, m.
    const MIN_DISTANCE: f64 = 0.002;
    /// A move is measured over this many steps, to make it longer than the rounding.
    const FRAMES_APART: usize = 4;
    /// Two ratios agree to within this share. A wrong unit is out by much more.
    const RATIO_TOLERANCE: f64 = 0.1;
    /// A velocity that changes by a larger share in those steps may have met something.
    const MAX_VELOCITY_CHANGE: f64 = 0.3;
    /// The columns agree if more than one move in this many does, since a wrong unit would spoil them all.
    const AGREEING_ONE_IN: usize = 4;
    let is_near = |ratio: f64, other: f64| (ratio / other - 1.0).abs() < RATIO_TOLERANCE;
    let spans = tracks
        .iter()
        .flat_map(|track| &track.balls)
        .flat_map(|ball_track| ball_track.samples.windows(FRAMES_APART + 1));
    let ratio = |axis: usize| {
        let ratio = move |span: &[Sample]| {
            let displacement = span[FRAMES_APART].position[axis] - span[0].position[axis];
            let mean = |[from, to]: &[Sample; 2]| 0.5 * (from.velocity + to.velocity)[axis] * (to.t - from.t);
            let predicted: f64 = span.array_windows().map(mean).sum();
            let [first, last] = [&span[0], &span[FRAMES_APART]].map(|sample| sample.velocity.truncate());
            let is_smooth = first.distance(last) < MAX_VELOCITY_CHANGE * first.length();
            (displacement.abs() > MIN_DISTANCE && predicted != 0.0 && !predicted.is_nan() && is_smooth)
                .then(|| displacement / predicted)
        };
        let ratios = || spans.clone().filter_map(ratio);
        let agreeing = ratios().filter(|&ratio| is_near(ratio, 1.0)).count();
        median(ratios()).map(|median| if AGREEING_ONE_IN * agreeing > ratios().count() { 1.0 } else { median })
    };
    let ratios: Vec<f64> = [0, 1].into_iter().filter_map(ratio).collect();

    match ratios[..] {
        _ if ratios.iter().all(|&ratio| is_near(ratio, 1.0)) => Ok(()),
        [x, y] if !is_near(x, y) => {
            let [x, y] = [x, y].map(|ratio| brief(ratio, 3));
            let finding = format!(
                "the balls move {x} times as far as vx says, and {y} times as far as vy says, so positions and \
                 velocities seem to have different axes, which only the logger can mend; or else y is up"
            );
            Err(AmbiguityDetail::Mismatch { about: Ambiguity::Axes, finding, answer: "y-up".into() })
        }
        _ => {
            let answer = brief(ratios[0] * tracks[0].velocity_unit, 3);
            let finding = format!(
                "the balls move {} times as far as their velocities say, so unless the times are misread, the \
                 velocities seem to be in another unit",
                brief(ratios[0], 3)
            );
            Err(AmbiguityDetail::Mismatch { about: Ambiguity::VelocityUnit, finding, answer })
        }
    }
}

/// The velocity over the spin, as a complex number. For a rolling ball it is the radius.
fn rolling_radius(sample: &Sample) -> Option<DVec2> {
    let rolled = -sample.spin.truncate().perp();
    let ratio = DVec2::new(sample.planar_velocity().dot(rolled), rolled.perp_dot(sample.planar_velocity()))
        / rolled.length_squared();
    (sample.planar_velocity().length() > MIN_ROLLING_SPEED && ratio.is_finite()).then_some(ratio)
}

/// Takes the ball's radius from its rolling. A spin that is only for show is set aside. `unit` is the rad/s that one of
/// the file's spins was read as.
pub fn check_spins(
    log: &mut Log,
    unit: f64,
    table: &mut MeasuredTable,
    remarks: &mut Vec<String>,
) -> Result<(), AmbiguityDetail> {
    /// A ball slips if its surface moves over the cloth faster than this, m/s, plus the share below.
    const MIN_SLIP: f64 = 0.02;
    /// The share of its speed at which a rolling ball may seem to slip if the radius is a little out.
    const MIN_SLIP_SHARE: f64 = 0.03;
    /// A ball has bounced if it keeps less than this share of its velocity along its old path.
    const MAX_KEPT_SHARE: f64 = 0.8;
    /// A slower ball may be rolling again by the frame after its bounce, m/s.
    const MIN_BOUNCE_SPEED: f64 = 0.2;
    if !log.has_spin {
        return Ok(());
    }
    let moving = || log.samples().filter(|sample| sample.planar_velocity().length() > MIN_ROLLING_SPEED);
    if let Some([size, along]) = steady_rolling_radius(log, moving().count()) {
        check_ratio(size, along, unit, table)?;
        table.take_rolling_radius(size);
    }
    let slips = |sample: &Sample| {
        sample.state().slip(table.radius).length() > MIN_SLIP + MIN_SLIP_SHARE * sample.planar_velocity().length()
    };
    let has_bounces = log.steps().any(|step| {
        let [before, after] = step.each_ref().map(Sample::planar_velocity);
        let is_turned = before.dot(after) < MAX_KEPT_SHARE * before.length_squared();
        is_turned && after.length() > MIN_BOUNCE_SPEED && before.length() > MIN_BOUNCE_SPEED
    });
    let remark = if moving().count() >= MIN_FRAMES && moving().all(|sample| sample.spin.truncate() == DVec2::ZERO) {
        "The balls move without rolling, so the spin columns were set aside."
    } else if has_bounces && !moving().any(slips) {
        "The balls roll even straight after a bounce, so their spin is only for show, and was set aside."
    } else {
        return Ok(());
    };
    remarks.push(remark.into());
    log.has_spin = false;
    for sample in log.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples) {
        sample.spin = glam::DVec3::ZERO;
    }
    Ok(())
}

/// The median size of [`rolling_radius`] where it is steady, and its part in the sense of rolling. `None` if too few of
/// the `moving_count` samples that move are steady.
fn steady_rolling_radius(log: &Log, moving_count: usize) -> Option<[f64; 2]> {
    /// A sliding ball's ratio changes quickly, so one that holds for this long is a rolling ball's, s.
    const STEADY_TIME: f64 = 0.15;
    /// That time is cut to this many frames, in case the log's step is tiny.
    const MAX_FRAMES_APART: usize = 1000;
    /// A ratio holds if it changes by less than this share.
    const MAX_RATIO_CHANGE: f64 = 0.02;
    /// How fast rolling may slow a ball, m/s². A ball in the air keeps its ratio too, but is not slowed.
    const ROLLING_DECELERATIONS: Range<f64> = 0.005..1.0;
    /// More than one moving sample in this many must be steady, or the few may be so by chance.
    const STEADY_ONE_IN: usize = 5;
    let apart = ((STEADY_TIME / log.step).ceil() as usize).clamp(1, MAX_FRAMES_APART);
    let steady = |span: &[Sample]| {
        let [first, last] = [rolling_radius(&span[0])?, rolling_radius(&span[apart])?];
        let slowing =
            (span[0].planar_velocity().length() - span[apart].planar_velocity().length()) / (span[apart].t - span[0].t);
        (first.distance(last) < MAX_RATIO_CHANGE * last.length() && ROLLING_DECELERATIONS.contains(&slowing))
            .then_some(last)
    };
    let ratios = || log.balls.iter().flat_map(|ball_track| ball_track.samples.windows(apart + 1)).filter_map(steady);
    let medians = [median(ratios().map(DVec2::length))?, median(ratios().map(|ratio| ratio.x))?];
    (STEADY_ONE_IN * ratios().count() > moving_count).then_some(medians)
}

/// `size` is the radius that rolling implies, and `along` its part in the sense of rolling.
fn check_ratio(size: f64, along: f64, read_as: f64, table: &MeasuredTable) -> Result<(), AmbiguityDetail> {
    /// The least cosine of the angle between a rolling ball's velocity and the one that its spin implies.
    const MIN_ALIGNMENT: f64 = 0.9;
    /// Rolling may imply a radius that differs by this factor from the one that contacts have shown.
    const MEASURED_RADIUS_FACTOR: f64 = 1.7;
    /// The factor if contacts have shown none, since a game's balls may be much larger than the chosen table's.
    const ASSUMED_RADIUS_FACTOR: f64 = 3.0;
    /// A radius within these multiples of the chosen table's is accepted whatever contacts have shown.
    const CHOSEN_RADIUS_RATIOS: Range<f64> = 0.6..1.7;
    if along.abs() < MIN_ALIGNMENT * size {
        let finding = "rolling balls do not turn about the axis across their path, so spins and velocities seem to \
                       have different axes, which only the logger can mend; or else y is up";
        return Err(AmbiguityDetail::Mismatch {
            about: Ambiguity::Axes,
            finding: finding.into(),
            answer: "y-up".into(),
        });
    }
    let factor = size / table.radius;
    let max_factor = if table.has_radius { MEASURED_RADIUS_FACTOR } else { ASSUMED_RADIUS_FACTOR };
    let is_near = |unit: f64| (1.0 / max_factor..max_factor).contains(&(factor / unit));
    if along > 0.0 && (is_near(1.0) || CHOSEN_RADIUS_RATIOS.contains(&(size / table.chosen_radius))) {
        return Ok(());
    }
    let unit = SPIN_UNITS
        .iter()
        .find(|(_, size)| is_near(size / read_as.abs()))
        .map_or(brief(factor * read_as.abs(), 3), |(name, _)| (*name).into());
    let sign = if along * read_as < 0.0 { "-" } else { "" };
    let sense = if along < 0.0 { ", and backwards" } else { "" };
    let finding = format!(
        "rolling balls turn {} times as fast as they should{sense}, so their spin seems to be in {sign}{unit}",
        brief(1.0 / factor, 3)
    );
    Err(AmbiguityDetail::Mismatch { about: Ambiguity::SpinUnit, finding, answer: format!("{sign}{unit}") })
}
