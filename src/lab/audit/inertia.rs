//! The moment of inertia that an engine gives its balls. Some take that of a sphere's bounding box, or of a disc.

use super::log::Log;
use super::noise::LogNoise;
use crate::sim::math::stats;
use crate::track::Sample;

/// A solid ball's moment of inertia, over m R².
pub const SOLID: f64 = 0.4;

/// The balls' moment of inertia over m R². It is [`SOLID`] unless the log shows that it is much more.
///
/// Friction at the cloth changes a sliding ball's velocity by this many times what it changes its surface's.
pub fn of(log: &Log, noise: &LogNoise, radius: f64) -> f64 {
    /// Rolling resistance and drag make a solid ball's seem a little more. A disc's is 0.5, and a hoop's 1.
    const UNLIKE_SOLID: std::ops::Range<f64> = 0.48..1.05;
    const MIN_STEPS: usize = 2;
    /// Most steps must agree to within this share.
    const MAX_SPREAD: f64 = 0.15;
    /// The cosine of the most that either change may be off the line of the slip.
    const MIN_ALIGNMENT: f64 = 0.98;
    /// A smaller change of velocity than this, beyond ten times the noise, is not measured, m/s.
    const MIN_CHANGE: f64 = 0.004;
    let ratio = |[from, to]: &[Sample; 2]| {
        let kept = 1.0 - log.drag_rate() * (to.t - from.t);
        let slip = from.state().slip(radius).try_normalize()?;
        let change = to.planar_velocity() - kept * from.planar_velocity();
        let turn = radius * (to.spin - kept * from.spin).truncate().perp();
        let opposes_the_slip = [change, turn].iter().all(|each| -each.dot(slip) > MIN_ALIGNMENT * each.length());
        let is_large = change.length() > MIN_CHANGE + 10.0 * (noise.velocity(0.0) + radius * noise.spin);
        let still_slips = to.state().slip(radius).dot(slip) > 0.0;
        (opposes_the_slip && is_large && still_slips).then(|| change.length() / turn.length())
    };
    let ratios: Vec<f64> = if log.has_spin() { log.steps().filter_map(ratio).collect() } else { Vec::new() };
    let [low, median, high] =
        [0.25, 0.5, 0.75].map(|share| stats::quantile(ratios.iter().copied(), share).unwrap_or(SOLID));
    let is_shown = ratios.len() >= MIN_STEPS && high - low < MAX_SPREAD * median;
    if is_shown && UNLIKE_SOLID.contains(&median) { median } else { SOLID }
}
