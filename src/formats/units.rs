//! The units that a track or a log may be written in.

use std::f64::consts::{PI, TAU};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use glam::DVec2;

use crate::error::Result;
use crate::text::excerpt;

/// How far a ball's centre reaches from the middle of a carom match table, m.
const CAROM_REACH: DVec2 = DVec2::new(1.38925, 0.67925);
/// How far a ball's centre reaches from the middle of tailuge's enlarged table, m.
pub const STRETCHED_REACH: DVec2 = DVec2::new(1.479645, 0.7234525);

/// Metres in one of a file's lengths, along x and along y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units(DVec2);

impl Units {
    pub const METRES: Self = Self(DVec2::ONE);
    pub const STRETCHED: Self = Self(DVec2::new(CAROM_REACH.x / STRETCHED_REACH.x, CAROM_REACH.y / STRETCHED_REACH.y));

    pub fn of(metres: f64) -> Self {
        Self(DVec2::splat(metres))
    }

    /// The metres in one unit along the table.
    pub fn metres(self) -> f64 {
        self.0.x
    }

    pub fn to_metres(self, position: DVec2) -> DVec2 {
        position * self.0
    }
}

impl fmt::Display for Units {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::STRETCHED { out.write_str("tailuge") } else { self.metres().fmt(out) }
    }
}

impl FromStr for Units {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let metres = match text.trim().to_lowercase().as_str() {
            "tailuge" => return Ok(Self::STRETCHED),
            "m" | "metres" | "meters" => Some(1.0),
            "cm" => Some(0.01),
            "mm" => Some(0.001),
            "in" | "inch" | "inches" => Some(0.0254),
            "ft" => Some(0.3048),
            other => factor(other),
        };
        let unknown = || {
            format!("\"{}\" is not a length; use m, cm, mm, in, ft, tailuge, or the metres in one unit", excerpt(text))
        };
        metres.map(Self::of).ok_or_else(unknown)
    }
}

/// A number, or a fraction such as `1/60`.
fn fraction(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    Some(numerator.trim().parse::<f64>().ok()? / denominator.trim().parse::<f64>().ok()?)
}

/// The size of a unit of length or time, given as a number.
fn factor(text: &str) -> Option<f64> {
    /// No file's unit is outside these, m or s.
    const SIZES: RangeInclusive<f64> = 1e-9..=1e3;
    fraction(text).filter(|size| SIZES.contains(size))
}

/// The seconds in a unit of time.
pub fn parse_time_unit(text: &str) -> Result<f64, String> {
    let seconds = match text.trim().to_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "ms" | "msec" | "millisecond" | "milliseconds" => Some(1e-3),
        "us" | "µs" | "μs" | "microsecond" | "microseconds" => Some(1e-6),
        "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hr" | "hour" | "hours" => Some(3600.0),
        other => factor(other),
    };
    seconds.ok_or_else(|| format!("\"{}\" is not a time; use s, ms, min, or the seconds in one unit", excerpt(text)))
}

/// A ball's radius in a file's own unit, which may be a fraction.
pub fn parse_radius(text: &str) -> Result<f64, String> {
    let radius = fraction(text).filter(|radius| radius.is_finite() && *radius > 0.0);
    radius.ok_or_else(|| {
        format!("\"{}\" is not a radius; give a number above zero, in the file's own unit", excerpt(text))
    })
}

/// The usual units of spin, each with its rad/s.
pub const SPIN_UNITS: [(&str, f64); 4] = [("rad/s", 1.0), ("deg/s", PI / 180.0), ("rev/s", TAU), ("rpm", TAU / 60.0)];

/// The size of a unit of velocity or spin, given as a number of either sign.
fn signed_factor(text: &str) -> Option<f64> {
    /// No log's unit is outside these, m/s or rad/s.
    const SIZES: RangeInclusive<f64> = 1e-9..=1e9;
    fraction(text).filter(|size| SIZES.contains(&size.abs()))
}

/// The rad/s in a unit of spin. A minus in front reverses its sense.
pub fn parse_spin_unit(text: &str) -> Result<f64, String> {
    let lower = text.trim().to_lowercase().replace('°', "deg");
    let (name, sign) = lower.strip_prefix('-').map_or((&*lower, 1.0), |name| (name, -1.0));
    let named = SPIN_UNITS.iter().find(|(known, _)| *known == name).map(|(_, size)| *size);
    named.or_else(|| signed_factor(name)).map(|size| sign * size).ok_or_else(|| {
        format!("\"{}\" is not a spin; use rad/s, deg/s, rev/s, rpm, or the rad/s in one unit", excerpt(text))
    })
}

/// The m/s in a unit of velocity.
pub fn parse_velocity_unit(text: &str) -> Result<f64, String> {
    let ratio =
        |(length, time): (&str, &str)| Some(length.parse::<Units>().ok()?.metres() / parse_time_unit(time).ok()?);
    signed_factor(text.trim()).or_else(|| text.split_once('/').and_then(ratio)).ok_or_else(|| {
        format!("\"{}\" is not a velocity; use m/s, cm/s, mm/ms and the like, or the m/s in one unit", excerpt(text))
    })
}
