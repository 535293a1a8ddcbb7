//! How to read a file that does not say everything about itself.

use std::str::FromStr;

use super::axes::Axes;
use super::units::{Units, metres_a_second_per, radians_a_second_per, seconds_per};
use crate::error::{Error, Result};
use crate::sim::model::{Preset, Scene};
use crate::text::excerpt;
use crate::track::camera::Camera;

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

    /// The camera that filmed the tracks, if they are in pixels.
    #[must_use]
    pub fn camera(self, camera: Camera) -> Self {
        Self { camera: Some(camera), ..self }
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
