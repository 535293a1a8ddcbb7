//! Whether a log's columns agree with each other: velocity with the change of position, and spin with rolling. If they
//! do not, they were read in the wrong units or axes, and anything that followed would be nonsense.

use std::ops::Range;

use glam::DVec2;

use super::log::{Log, Spin};
use super::table::MeasuredTable;
use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::{Error, Result};
use crate::formats::units::SPIN_UNITS;
use crate::sim::math::{brief, stats};
use crate::track::{ReadAs, Sample, Track, travel};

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

pub fn check_velocities(tracks: &[Track]) -> Result<()> {
    let ratios = travel::ratios(tracks);
    match ratios[..] {
        _ if ratios.iter().all(|&ratio| travel::is_near(ratio, 1.0)) => Ok(()),
        [x, y] if !travel::is_near(x, y) => {
            let [x, y] = [x, y].map(|ratio| brief(ratio, 3));
            let finding = format!(
                "the balls move {x} times as far as vx says, and {y} times as far as vy says, so positions and \
                 velocities seem to have different axes, which only the logger can mend"
            );
            if tracks[0].read_as.has_given_axes || tracks[0].all_samples().all(|sample| sample.height.is_nan()) {
                return Err(Error::format(finding));
            }
            Err(AmbiguityDetail::Mismatch {
                about: Ambiguity::Axes,
                finding: finding + "; or else y is up",
                answer: "y-up".into(),
            }
            .into())
        }
        _ => {
            let answer = brief(ratios[0] * tracks[0].read_as.velocity_unit, 3);
            let finding = format!(
                "the balls move {} times as far as their velocities say, so unless the times are misread, the \
                 velocities seem to be in another unit",
                brief(ratios[0], 3)
            );
            Err(AmbiguityDetail::Mismatch { about: Ambiguity::VelocityUnit, finding, answer }.into())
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

/// Takes the ball's radius from its rolling. A spin that cannot be the ball's own, in the table's axes, is set aside.
pub fn check_spins(log: &mut Log, read_as: &ReadAs, table: &mut MeasuredTable) -> Result<(), AmbiguityDetail> {
    /// A ball slips if its surface moves over the cloth faster than this, m/s, plus the share below.
    const MIN_SLIP: f64 = 0.02;
    /// The share of its speed at which a rolling ball may seem to slip if the radius is a little out.
    const MIN_SLIP_SHARE: f64 = 0.03;
    /// A ball has bounced if it keeps less than this share of its velocity along its old path.
    const MAX_KEPT_SHARE: f64 = 0.8;
    /// A slower ball may be rolling again by the frame after its bounce, m/s.
    const MIN_BOUNCE_SPEED: f64 = 0.2;
    if !log.has_spin() {
        return Ok(());
    }
    let steady = steady_rolling_radius(log);
    let mismatch = steady.and_then(|[size, along]| check_ratio(size, along, read_as, table).err());
    if let Some(spin) = turns_about_its_own_axes(log, table.radius) {
        log.set_spin_aside(spin);
        return Ok(());
    }
    match mismatch {
        Some(SpinMismatch::Unit(detail)) if !read_as.has_given_spin_unit => return Err(detail),
        Some(_) => {
            log.set_spin_aside(Spin::Unrelated);
            return Ok(());
        }
        None => steady.into_iter().for_each(|[size, _]| table.take_rolling_radius(size)),
    }
    let moving = || log.samples().filter(|sample| sample.planar_velocity().length() > MIN_ROLLING_SPEED);
    let slips = |sample: &Sample| {
        sample.state().slip(table.radius).length() > MIN_SLIP + MIN_SLIP_SHARE * sample.planar_velocity().length()
    };
    let has_bounces = log.steps().any(|step| {
        let [before, after] = step.each_ref().map(Sample::planar_velocity);
        let is_turned = before.dot(after) < MAX_KEPT_SHARE * before.length_squared();
        is_turned && after.length() > MIN_BOUNCE_SPEED && before.length() > MIN_BOUNCE_SPEED
    });
    if moving().count() >= MIN_FRAMES && moving().all(|sample| sample.spin.truncate() == DVec2::ZERO) {
        log.set_spin_aside(Spin::SideOnly);
    } else if has_bounces && !moving().any(slips) {
        log.set_spin_aside(Spin::ForShow);
    }
    Ok(())
}

/// `Some` if balls that roll, to judge by their slowing and the size of their spin, turn about some other axis.
fn turns_about_its_own_axes(log: &Log, radius: f64) -> Option<Spin> {
    /// A rolling ball slows by less than this, beyond any drag, m/s². One in the air does not slow at all.
    const DECELERATIONS: Range<f64> = 0.005..0.5;
    /// The sizes of a rolling ball's surface speed, over its speed. Side spin adds to it.
    const SIZES: Range<f64> = 0.75..3.0;
    /// The cosine of the angle from the rolling axis, either way round, below which a spin is about another.
    const MIN_ALIGNMENT: f64 = 0.9;
    /// Spin is in the table's axes if fewer than one rolling step in this many is about another axis.
    const ASTRAY_ONE_IN: usize = 4;
    let rolls = |[from, to]: &&[Sample; 2]| {
        let speed = from.planar_velocity().length();
        let deceleration = from.planar_velocity().distance(to.planar_velocity()) / (to.t - from.t);
        let is_gentle =
            deceleration > DECELERATIONS.start && deceleration - log.drag_rate() * speed < DECELERATIONS.end;
        speed > MIN_ROLLING_SPEED && is_gentle && SIZES.contains(&(radius * from.spin.length() / speed))
    };
    let is_astray = |[from, _]: &&[Sample; 2]| {
        let velocity = from.planar_velocity();
        let rolled = -radius * from.spin.truncate().perp();
        rolled.dot(velocity).abs()
            < MIN_ALIGNMENT * velocity.length() * rolled.length().max(SIZES.start * velocity.length())
    };
    let rolling = log.steps().filter(rolls).count();
    let has_roll = log.samples().any(|sample| sample.spin.truncate() != DVec2::ZERO);
    let astray = log.steps().filter(rolls).filter(is_astray).count();
    (has_roll && rolling >= MIN_FRAMES && ASTRAY_ONE_IN * astray > rolling).then_some(Spin::InOtherAxes)
}

/// Why the spin of rolling balls is not what their velocity implies.
enum SpinMismatch {
    Axis,
    Unit(AmbiguityDetail),
}

/// The median size of [`rolling_radius`] where it is steady, and its part in the sense of rolling. `None` if too few of
/// the samples that move are steady.
fn steady_rolling_radius(log: &Log) -> Option<[f64; 2]> {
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
    let moving_count = log.samples().filter(|sample| sample.planar_velocity().length() > MIN_ROLLING_SPEED).count();
    (STEADY_ONE_IN * ratios().count() > moving_count).then_some(medians)
}

/// `size` is the radius that rolling implies, and `along` its part in the sense of rolling.
fn check_ratio(size: f64, along: f64, read_as: &ReadAs, table: &MeasuredTable) -> Result<(), SpinMismatch> {
    /// The least cosine of the angle between a rolling ball's velocity and the one that its spin implies.
    const MIN_ALIGNMENT: f64 = 0.9;
    /// Rolling may imply a radius that differs by this factor from the one that contacts have shown.
    const MEASURED_RADIUS_FACTOR: f64 = 1.7;
    /// The factor if contacts have shown none, since a game's balls may be much larger than the chosen table's.
    const ASSUMED_RADIUS_FACTOR: f64 = 3.0;
    /// A radius within these multiples of the chosen table's is accepted whatever contacts have shown.
    const CHOSEN_RADIUS_RATIOS: Range<f64> = 0.6..1.7;
    if along.abs() < MIN_ALIGNMENT * size {
        return Err(SpinMismatch::Axis);
    }
    let read_as = read_as.spin_unit;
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
    Err(SpinMismatch::Unit(AmbiguityDetail::Mismatch {
        about: Ambiguity::SpinUnit,
        finding,
        answer: format!("{sign}{unit}"),
    }))
}
