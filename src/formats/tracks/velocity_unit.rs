//! A log's unit of velocity, from how far its balls move.

use super::placing::samples_mut;
use crate::formats::Notes;
use crate::sim::math::{brief, stats};
use crate::track::{Track, travel};

/// Rescales the velocities of tracks in metres and seconds, if they prove to be in one of the usual other units.
/// `time_unit` is the seconds in one of the file's times. A flat engine's one spin goes by the same clock, if
/// `may_rescale_spin`. Whole spins are left, since the audit can check them against rolling.
pub fn infer_velocity_unit(tracks: &mut [Track], time_unit: f64, may_rescale_spin: bool, notes: &mut Notes) {
    /// The frame's length is the median of so many steps at most.
    const MAX_STEPS: usize = 1000;
    let ratios = travel::ratios(tracks);
    let Some(&ratio) = ratios.first().filter(|&&first| ratios.iter().all(|&other| travel::is_near(other, first)))
    else {
        return;
    };
    let steps = tracks.iter().flat_map(|track| &track.balls).flat_map(|ball| ball.samples.array_windows());
    let frame = stats::quantile(steps.map(|[from, to]| to.t - from.t).take(MAX_STEPS), 0.5).unwrap_or(1.0);
    let length_unit = tracks[0].read_as.length_unit;
    // Each is a factor on the velocities, a factor on the spins, and a name.
    let a_step = |seconds: f64| (1.0 / seconds, 1.0 / seconds, format!("distances in {} s", brief(seconds, 4)));
    let steps = [1.0 / 60.0, 1.0 / 50.0, frame, time_unit].map(a_step);
    let lengths =
        [("m/s", 1.0), ("cm/s", 0.01), ("mm/s", 0.001)].map(|(name, size)| (size / length_unit, 1.0, name.to_owned()));
    let misfit = |factor: f64| (factor / ratio - 1.0).abs();
    let nearest = steps.into_iter().chain(lengths).min_by(|a, b| misfit(a.0).total_cmp(&misfit(b.0)));
    let Some((factor, spin_factor, name)) =
        nearest.filter(|(factor, ..)| travel::is_near(ratio, *factor) && !travel::is_near(ratio, 1.0))
    else {
        return;
    };
    notes.add(format!("velocities were taken as {name}, as the change of position shows"));
    let is_flat = tracks.iter().flat_map(Track::all_samples).all(|sample| sample.spin.x.is_nan());
    let spin_factor = if may_rescale_spin && is_flat { spin_factor } else { 1.0 };
    for sample in samples_mut(tracks) {
        sample.velocity *= factor;
        sample.spin *= spin_factor;
    }
    for track in tracks {
        track.read_as.velocity_unit *= factor;
        track.read_as.spin_unit *= spin_factor;
    }
}
