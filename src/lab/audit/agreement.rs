//! Whether a log's columns agree with each other: velocity with the change of position, and spin with rolling. If they
//! do not, they were read in the wrong units or axes, and anything that followed would be nonsense.

use glam::DVec2;

use super::log::Log;
use super::table::Table;
use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::formats::units::SPIN_UNITS;
use crate::sim::math::{brief, stats};
use crate::track::{Sample, Track};

/// With fewer frames than this, nothing is concluded.
const ENOUGH: usize = 8;

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.take(50_000).collect();
    if values.len() < ENOUGH { None } else { stats::quantile(values, 0.5) }
}

pub fn check_velocities(tracks: &[Track]) -> Result<(), AmbiguityDetail> {
    /// A move that rounding does not spoil, m.
    const CLEAR: f64 = 0.002;
    const FRAMES_APART: usize = 4;
    let is_near = |ratio: f64, other: f64| (ratio / other - 1.0).abs() < 0.1;
    let spans = tracks.iter().flat_map(|track| &track.balls).flat_map(|trail| trail.samples.windows(FRAMES_APART + 1));
    let ratio = |axis: usize| {
        let ratio = move |span: &[Sample]| {
            let moved = span[FRAMES_APART].position[axis] - span[0].position[axis];
            let mean = |[from, to]: &[Sample; 2]| 0.5 * (from.velocity + to.velocity)[axis] * (to.t - from.t);
            let said: f64 = span.array_windows().map(mean).sum();
            let [first, last] = [&span[0], &span[FRAMES_APART]].map(|sample| sample.velocity.truncate());
            let is_smooth = first.distance(last) < 0.3 * first.length();
            (moved.abs() > CLEAR && said != 0.0 && !said.is_nan() && is_smooth).then(|| moved / said)
        };
        let ratios = || spans.clone().filter_map(ratio);
        let agreeing = ratios().filter(|&ratio| is_near(ratio, 1.0)).count();
        median(ratios()).map(|median| if 4 * agreeing > ratios().count() { 1.0 } else { median })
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
    const SLOWEST: f64 = 0.05;
    let rolled = -sample.spin.truncate().perp();
    let ratio = DVec2::new(sample.planar_velocity().dot(rolled), rolled.perp_dot(sample.planar_velocity()))
        / rolled.length_squared();
    (sample.planar_velocity().length() > SLOWEST && ratio.is_finite()).then_some(ratio)
}

/// Takes the ball's radius from its rolling. A spin that is only for show is set aside. `unit` is the rad/s that one of
/// the file's spins was read as.
pub fn check_spins(
    log: &mut Log,
    unit: f64,
    table: &mut Table,
    remarks: &mut Vec<String>,
) -> Result<(), AmbiguityDetail> {
    if !log.has_spin {
        return Ok(());
    }
    let moving = || log.samples().filter(|sample| sample.planar_velocity().length() > 0.05);
    // A sliding ball's ratio changes quickly, so one that holds for a while is of a rolling ball.
    let apart = ((0.15 / log.step).ceil() as usize).clamp(1, 1000);
    let steady = |span: &[Sample]| {
        let [first, last] = [rolling_radius(&span[0])?, rolling_radius(&span[apart])?];
        // A ball in the air keeps its ratio too, but is not slowed.
        let slowing =
            (span[0].planar_velocity().length() - span[apart].planar_velocity().length()) / (span[apart].t - span[0].t);
        (first.distance(last) < 0.02 * last.length() && (0.005..1.0).contains(&slowing)).then_some(last)
    };
    let ratios = || log.balls.iter().flat_map(|trail| trail.samples.windows(apart + 1)).filter_map(steady);
    if let (Some(size), Some(along)) = (median(ratios().map(DVec2::length)), median(ratios().map(|ratio| ratio.x)))
        && 5 * ratios().count() > moving().count()
    {
        check_ratio(size, along, unit, table)?;
        table.take_rolling_radius(size);
    }
    let slips =
        |sample: &&Sample| sample.state().slip(table.radius).length() > 0.02 + 0.03 * sample.planar_velocity().length();
    let has_turns = log.steps().any(|[from, to]| {
        from.planar_velocity().dot(to.planar_velocity()) < 0.8 * from.planar_velocity().length_squared()
            && to.planar_velocity().length() > 0.2
            && from.planar_velocity().length() > 0.2
    });
    let remark = if moving().count() >= ENOUGH && moving().all(|sample| sample.spin.truncate() == DVec2::ZERO) {
        "The balls move without rolling, so the spin columns were set aside."
    } else if has_turns && !moving().any(|sample| slips(&sample)) {
        "The balls roll even straight after a bounce, so their spin is only for show, and was set aside."
    } else {
        return Ok(());
    };
    remarks.push(remark.into());
    log.has_spin = false;
    for sample in log.balls.iter_mut().flat_map(|trail| &mut trail.samples) {
        sample.spin = glam::DVec3::ZERO;
    }
    Ok(())
}

/// `size` is the radius that rolling implies, and `along` its part in the sense of rolling.
fn check_ratio(size: f64, along: f64, read_as: f64, table: &Table) -> Result<(), AmbiguityDetail> {
    if along.abs() < 0.9 * size {
        let finding = "rolling balls do not turn about the axis across their path, so spins and velocities seem to \
                       have different axes, which only the logger can mend; or else y is up";
        return Err(AmbiguityDetail::Mismatch {
            about: Ambiguity::Axes,
            finding: finding.into(),
            answer: "y-up".into(),
        });
    }
    let factor = size / table.radius;
    // A game's balls may be much larger than the chosen table's, but not than their own contacts show.
    let leeway = if table.has_radius { 1.7 } else { 3.0 };
    let is_near = |unit: f64| (1.0 / leeway..leeway).contains(&(factor / unit));
    if along > 0.0 && (is_near(1.0) || (0.6..1.7).contains(&(size / table.chosen_radius))) {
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
