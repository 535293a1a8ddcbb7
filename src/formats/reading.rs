//! How to read a file that does not say everything about itself.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;

use super::axes::{Axes, metres_a_second_per, radians_a_second_per};
use crate::error::{Error, Result};
use crate::sim::model::{Preset, Scene};
use crate::text::excerpt;
use crate::track::camera::Camera;

/// How far a centre reaches on a match table, and on tailuge's enlarged one, m.
const CAROM_REACH: DVec2 = DVec2::new(1.38925, 0.67925);

pub const STRETCHED_REACH: DVec2 = DVec2::new(1.479645, 0.7234525);

/// How to read a track file. Whatever is left out is taken from the file, or from its numbers if only one reading fits.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub(crate) frame: Frame,
    /// The empty table that the tracks were measured on.
    pub(crate) table: Option<Scene>,
    pub(crate) shot: Option<String>,
    /// Quantities, each with the heading of the column that holds it.
    pub(crate) columns: Vec<(&'static str, String)>,
    /// Whether only a picture of the paths is wanted, so that nothing is doubted.
    pub(crate) is_a_sketch: bool,
    /// Whether a file's sound shots will do without its bad ones.
    pub(crate) skips_bad_shots: bool,
    /// What filmed the tracks, if they are in pixels.
    pub(crate) camera: Option<Camera>,
}

impl Reading {
    /// Says nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The unit of length: `m`, `cm`, `mm`, `in`, `ft`, `tailuge`, or the metres in one unit.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn units(mut self, units: &str) -> Result<Self> {
        self.frame.units = Some(units.parse().map_err(|message| Error::invalid("units", message))?);
        Ok(self)
    }

    /// Where (0, 0) is: `centre`, `corner`, or `top-left` with y down.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn origin(mut self, origin: &str) -> Result<Self> {
        self.frame.origin = Some(origin.parse().map_err(|message| Error::invalid("origin", message))?);
        Ok(self)
    }

    /// The unit of time: `s`, `ms`, or the seconds in one unit.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn time_unit(mut self, unit: &str) -> Result<Self> {
        self.frame.time_unit = Some(seconds_per(unit).map_err(|message| Error::invalid("time unit", message))?);
        Ok(self)
    }

    /// A log's axes: `z-up`, `y-up`, `y-up-left`, `z-up-left`, or those that run along the table, across it and up,
    /// like `x,-z,y`.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn axes(mut self, axes: &str) -> Result<Self> {
        self.frame.axes = Some(axes.parse().map_err(|message| Error::invalid("axes", message))?);
        Ok(self)
    }

    /// A log's unit of velocity, if that is not its unit of length a second: such as `cm/s`, or the m/s in one unit.
    ///
    /// # Errors
    /// If it is neither.
    pub fn velocity_unit(mut self, unit: &str) -> Result<Self> {
        let size = metres_a_second_per(unit).map_err(|message| Error::invalid("velocity unit", message))?;
        self.frame.velocity_unit = Some(size);
        Ok(self)
    }

    /// A log's unit of spin: `rad/s`, `deg/s`, `rev/s`, `rpm`, or the rad/s in one unit. A minus reverses its sense.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn spin_unit(mut self, unit: &str) -> Result<Self> {
        let size = radians_a_second_per(unit).map_err(|message| Error::invalid("spin unit", message))?;
        self.frame.spin_unit = Some(size);
        Ok(self)
    }

    /// Says that the column with this heading holds a quantity: `t`, `ball`, `shot`, `x`, `y`, `z`, `vx` to `vz` or
    /// `wx` to `wz`; or `position`, `velocity` or `spin`, if each cell is a vector.
    ///
    /// # Errors
    /// If the quantity is none of those.
    pub fn column(mut self, quantity: &str, heading: &str) -> Result<Self> {
        const QUANTITIES: [&str; 15] =
            ["t", "ball", "shot", "x", "y", "z", "vx", "vy", "vz", "wx", "wy", "wz", "position", "velocity", "spin"];
        let known = QUANTITIES.into_iter().find(|known| known.eq_ignore_ascii_case(quantity.trim()));
        let known = known.ok_or_else(|| Error::unknown("quantity", quantity, QUANTITIES))?;
        self.columns.push((known, heading.trim().into()));
        Ok(self)
    }

    /// [`Self::column`], written as `QUANTITY=HEADING`.
    pub(crate) fn column_as_typed(self, text: &str) -> Result<Self> {
        let no_heading = || format!("\"{}\" names no column; write QUANTITY=HEADING, like t=frame_time", excerpt(text));
        let (quantity, heading) = text.split_once('=').ok_or_else(|| Error::format(no_heading()))?;
        self.column(quantity, heading)
    }

    /// The table that the tracks were measured on.
    #[must_use]
    pub fn table(self, table: Preset) -> Self {
        Self { table: Some(Scene::new(table)), ..self }
    }

    /// The id of the one shot to take from a file of several.
    #[must_use]
    pub fn shot(self, id: &str) -> Self {
        Self { shot: Some(id.into()), ..self }
    }
}

/// How to take a track file's numbers, as far as someone has said.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    pub units: Option<Units>,
    pub origin: Option<Origin>,
    /// Seconds in one of its times.
    pub time_unit: Option<f64>,
    pub axes: Option<Axes>,
    /// The m/s in one of its velocities.
    pub velocity_unit: Option<f64>,
    /// The rad/s in one of its spins.
    pub spin_unit: Option<f64>,
}

impl Frame {
    /// Fills in what this one leaves unsaid.
    pub fn or(self, other: Self) -> Self {
        Self {
            units: self.units.or(other.units),
            origin: self.origin.or(other.origin),
            time_unit: self.time_unit.or(other.time_unit),
            axes: self.axes.or(other.axes),
            velocity_unit: self.velocity_unit.or(other.velocity_unit),
            spin_unit: self.spin_unit.or(other.spin_unit),
        }
    }
}

/// Metres in one of a file's lengths, along x and along y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units(DVec2);

impl Units {
    pub const METRES: Self = Self(DVec2::ONE);
    pub const STRETCHED: Self = Self(DVec2::new(CAROM_REACH.x / STRETCHED_REACH.x, CAROM_REACH.y / STRETCHED_REACH.y));

    pub fn of(metres: f64) -> Self {
        Self(DVec2::splat(metres))
    }

    /// Along the table.
    pub fn metres(self) -> f64 {
        self.0.x
    }

    pub fn to_metres(self, position: DVec2) -> DVec2 {
        position * self.0
    }
}

/// A number, or a fraction such as `1/60`.
pub(super) fn fraction(text: &str) -> Option<f64> {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    Some(numerator.trim().parse::<f64>().ok()? / denominator.trim().parse::<f64>().ok()?)
}

fn factor(text: &str) -> Option<f64> {
    fraction(text).filter(|factor| (1e-9..=1e3).contains(factor))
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

/// The seconds in a unit of time.
pub fn seconds_per(text: &str) -> Result<f64, String> {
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

/// Where a file's (0, 0) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Centre,
    /// Where two cushion lines meet, with y up.
    Corner,
    /// The same with y down, as in a video frame.
    TopLeft,
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Centre => "centre",
            Self::Corner => "corner",
            Self::TopLeft => "top-left",
        }
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().to_lowercase().as_str() {
            "centre" | "center" => Ok(Self::Centre),
            "corner" => Ok(Self::Corner),
            "top-left" => Ok(Self::TopLeft),
            _ => Err(format!("\"{}\" is not an origin; use centre, corner or top-left", excerpt(text))),
        }
    }
}
