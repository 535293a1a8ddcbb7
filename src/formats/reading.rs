//! How to read a file that does not say everything about itself.

use std::str::FromStr;

use super::axes::Axes;
use super::outline::Outline;
use super::units::{Units, parse_radius, parse_spin_unit, parse_time_unit, parse_velocity_unit};
use super::video::CameraHints;
use crate::error::{Error, Result};
use crate::sim::model::{Preset, Scene};
use crate::text::excerpt;
use crate::track::camera::Camera;

/// How to read a track file. Whatever is left out is taken from the file, or from its numbers if only one reading fits.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub(crate) conventions: Conventions,
    /// The empty table that the tracks were measured on.
    pub(crate) table: Option<Scene>,
    pub(crate) shot: Option<String>,
    /// Quantities, each with the heading of the column that holds it.
    pub(crate) columns: Vec<(&'static str, String)>,
    /// Whether only a picture of the paths is wanted, so that they are at most scaled, and nothing is asked.
    pub(crate) is_preview: bool,
    /// Whether a file's unreadable shots are left out, and not an error.
    pub(crate) skips_bad_shots: bool,
    /// The camera that filmed the tracks, if they are in pixels.
    pub(crate) camera: Option<Camera>,
    /// What is known of a clip's camera, if there is no whole one.
    pub(crate) camera_hints: CameraHints,
}

impl Reading {
    /// A reading that states nothing, so that all is taken from the file.
    pub fn new() -> Self {
        Self::default()
    }

    /// The unit of length: `m`, `cm`, `mm`, `in`, `ft`, `tailuge`, or the metres in one unit.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn units(mut self, units: &str) -> Result<Self> {
        self.conventions.units = Some(units.parse().map_err(|message| Error::invalid("units", message))?);
        Ok(self)
    }

    /// Where (0, 0) is: `centre`, `corner`, or `top-left` with y down.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn origin(mut self, origin: &str) -> Result<Self> {
        self.conventions.origin = Some(origin.parse().map_err(|message| Error::invalid("origin", message))?);
        Ok(self)
    }

    /// The unit of time: `s`, `ms`, or the seconds in one unit.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn time_unit(mut self, unit: &str) -> Result<Self> {
        self.conventions.time_unit =
            Some(parse_time_unit(unit).map_err(|message| Error::invalid("time unit", message))?);
        Ok(self)
    }

    /// A log's axes: `z-up`, `y-up`, `y-up-left`, `z-up-left`, or those that run along the table, across it and up,
    /// like `x,-z,y`.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn axes(mut self, axes: &str) -> Result<Self> {
        self.conventions.axes = Some(axes.parse().map_err(|message| Error::invalid("axes", message))?);
        Ok(self)
    }

    /// A log's unit of velocity, if that is not its unit of length a second: such as `cm/s`, or the m/s in one unit.
    ///
    /// # Errors
    /// If it is neither.
    pub fn velocity_unit(mut self, unit: &str) -> Result<Self> {
        let size = parse_velocity_unit(unit).map_err(|message| Error::invalid("velocity unit", message))?;
        self.conventions.velocity_unit = Some(size);
        Ok(self)
    }

    /// A log's unit of spin: `rad/s`, `deg/s`, `rev/s`, `rpm`, or the rad/s in one unit. A minus reverses its sense.
    ///
    /// # Errors
    /// If it is none of those.
    pub fn spin_unit(mut self, unit: &str) -> Result<Self> {
        let size = parse_spin_unit(unit).map_err(|message| Error::invalid("spin unit", message))?;
        self.conventions.spin_unit = Some(size);
        Ok(self)
    }

    /// Two opposite corners where the cushions' noses meet, as `X0,Y0,X1,Y1` in the file's own numbers on its two level
    /// axes. They fix the origin and which axis is the length. With no unit of length, that side is the table's length.
    ///
    /// # Errors
    /// If those are not two opposite corners.
    pub fn outline(mut self, corners: &str) -> Result<Self> {
        self.conventions.outline = Some(corners.parse().map_err(|message| Error::invalid("outline", message))?);
        Ok(self)
    }

    /// The ball's radius, in the file's own unit of length.
    ///
    /// # Errors
    /// If it is not a number above zero.
    pub fn ball_radius(mut self, radius: &str) -> Result<Self> {
        self.conventions.ball_radius =
            Some(parse_radius(radius).map_err(|message| Error::invalid("ball radius", message))?);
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

    /// The camera that filmed a clip, or tracks that are in pixels. Without one, a clip's corners are looked for.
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

/// A track file's units, origin and axes. Each is `None` until the user or the file states it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    pub units: Option<Units>,
    pub origin: Option<Origin>,
    /// Seconds in one of its times.
    pub time_unit: Option<f64>,
    pub axes: Option<Axes>,
    /// The m/s in one of its velocities.
    pub velocity_unit: Option<f64>,
    /// The rad/s in one of its spins.
    pub spin_unit: Option<f64>,
    pub outline: Option<Outline>,
    /// In its unit of length.
    pub ball_radius: Option<f64>,
}

impl Conventions {
    /// Takes from `other` whatever these conventions leave unstated.
    pub fn or(self, other: Self) -> Self {
        Self {
            units: self.units.or(other.units),
            origin: self.origin.or(other.origin),
            time_unit: self.time_unit.or(other.time_unit),
            axes: self.axes.or(other.axes),
            velocity_unit: self.velocity_unit.or(other.velocity_unit),
            spin_unit: self.spin_unit.or(other.spin_unit),
            outline: self.outline.or(other.outline),
            ball_radius: self.ball_radius.or(other.ball_radius),
        }
    }
}

/// Where a file's (0, 0) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Centre,
    /// Where two cushion lines meet, with y up.
    Corner,
    /// Where two cushion lines meet, with y down as in a video frame.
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
