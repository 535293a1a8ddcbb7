//! Arithmetic that gives the same bits on every platform.

mod bounds;
pub mod evolution;
mod grid;
mod interval;
pub mod lanes;
pub mod least_squares;
pub mod minimiser;
pub mod random;
pub mod stats;

pub use bounds::Bounds;
use glam::DVec2;
pub use grid::FixedPointGrid;
pub use interval::Interval;
pub use libm::{acos, asin, atan, atan2, exp, log, log10, pow, sincos};

/// The time at which `value + rate t + acceleration t² / 2` passes downward through zero; infinite if it never does.
///
/// Each branch adds terms of one sign, so neither cancels, and zero acceleration needs no special case.
#[inline]
pub fn descent_time(value: f64, rate: f64, acceleration: f64) -> f64 {
    let discriminant = rate * rate - 2.0 * acceleration * value;
    if discriminant < 0.0 {
        f64::INFINITY
    } else if rate < 0.0 {
        if value < 0.0 { f64::INFINITY } else { 2.0 * value / (discriminant.sqrt() - rate) }
    } else if acceleration < 0.0 {
        (rate + discriminant.sqrt()) / -acceleration
    } else {
        f64::INFINITY
    }
}

/// The unit vector at an angle from +x. Exact on the axes, and exactly mirrored for mirrored angles.
pub fn heading(degrees: f64) -> DVec2 {
    let turn = libm::remainder(degrees, 360.0);
    let from_x_axis = turn.abs().min(180.0 - turn.abs());
    let (sin, cos) = if from_x_axis <= 45.0 {
        sincos(from_x_axis.to_radians())
    } else {
        let (cos, sin) = sincos((90.0 - from_x_axis).to_radians());
        (sin, cos)
    };
    DVec2::new(if turn.abs() > 90.0 { -cos } else { cos }, if turn < 0.0 { -sin } else { sin })
}

/// The angle of a vector from +x, in degrees from -180 to 180.
pub fn degrees_of(vector: DVec2) -> f64 {
    atan2(vector.y, vector.x).to_degrees()
}

/// `count` evenly spaced values, with both ends exact.
pub fn spaced(from: f64, to: f64, count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |index| spaced_value(from, to, count, index))
}

/// One of the values of [`spaced`].
pub fn spaced_value(from: f64, to: f64, count: usize, index: usize) -> f64 {
    match index {
        0 => from,
        _ if index + 1 == count => to,
        _ => from + (to - from) * index as f64 / (count - 1) as f64,
    }
}

/// A number for people: at most `digits` significant figures, no trailing zeros, an exponent only when needed.
pub fn brief(value: f64, digits: usize) -> String {
    /// Magnitudes that are short enough to read without an exponent.
    const POSITIONAL: std::ops::Range<f64> = 1e-4..1e7;
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if rounded == 0.0 || POSITIONAL.contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// A number with a fixed count of decimals, and no minus sign if it rounds to zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    if text.contains(|digit| ('1'..='9').contains(&digit)) { text } else { text.replace("-0", "0") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descent_is_the_downward_root() {
        assert_eq!(descent_time(1.0, -2.0, 0.0), 0.5);
        assert_eq!(descent_time(0.0, 1.0, -2.0), 1.0);
        assert_eq!(descent_time(-3.0, 4.0, -2.0), 3.0, "rises through zero at 1, falls through it at 3");
        assert_eq!(descent_time(1.0, -1.0, 1.0), f64::INFINITY, "turns back before zero");
        assert_eq!(descent_time(-1.0, -1.0, -1.0), f64::INFINITY, "already below");
    }

    #[test]
    fn headings_are_exact_on_the_axes_and_mirror_exactly() {
        assert_eq!([heading(90.0), heading(180.0), heading(-450.0)], [DVec2::Y, -DVec2::X, -DVec2::Y]);
        for degrees in [9.0, 44.0, 71.25, 133.0] {
            assert_eq!(heading(-degrees), heading(degrees) * DVec2::new(1.0, -1.0));
            assert_eq!(heading(180.0 - degrees), heading(degrees) * DVec2::new(-1.0, 1.0));
            assert!((degrees_of(heading(degrees)) - degrees).abs() < 1e-13);
        }
    }

    #[test]
    fn brief_numbers_drop_noise() {
        assert_eq!(
            [brief(0.1 + 0.2, 4), brief(-0.0, 3), brief(1234.5, 3), brief(1e200, 3)],
            ["0.3", "0", "1230", "1e200"]
        );
    }
}
