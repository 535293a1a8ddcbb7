//! Which way another engine's axes point.

use std::fmt;
use std::str::FromStr;

use glam::{DMat3, DVec2, DVec3};

use crate::text::excerpt;

pub const AXIS_NAMES: [&str; 3] = ["x", "y", "z"];

/// Which of a log's axes, and which way round, run along the table, across it and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes([(usize, f64); 3]);

impl Axes {
    pub const OURS: Self = Self([(0, 1.0), (1, 1.0), (2, 1.0)]);
    pub const Y_DOWN: Self = Self([(0, 1.0), (1, -1.0), (2, 1.0)]);
    /// For a table whose length lies along y.
    pub const QUARTER_TURN: Self = Self([(1, 1.0), (0, -1.0), (2, 1.0)]);

    /// Turns a point on the log's two level axes, in their order, into our x and y.
    pub fn level(self, point: DVec2) -> DVec2 {
        let [(along, along_sign), (across, across_sign), _] = self.0;
        DVec2::new(along_sign, across_sign) * if along < across { point } else { DVec2::new(point.y, point.x) }
    }

    /// The reverse of [`Self::level`].
    pub fn as_logged(self, place: DVec2) -> DVec2 {
        DVec2::AXES.map(|axis| self.level(axis).dot(place)).into()
    }

    /// Turns a logged position or velocity into our axes. A part that the log lacks stays NaN, and spoils no other.
    pub fn vector(self, logged: DVec3) -> DVec3 {
        self.0.map(|(axis, sign)| sign * logged[axis]).into()
    }

    /// Turns a logged spin into our axes. A spin reverses if the log's axes are a mirror image of ours.
    pub fn spin(self, logged: DVec3) -> DVec3 {
        let [x, y, z] = DVec3::AXES.map(|axis| self.vector(axis));
        self.vector(logged) * DMat3::from_cols(x, y, z).determinant()
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.0.map(|(axis, sign)| format!("{}{}", if sign < 0.0 { "-" } else { "" }, AXIS_NAMES[axis]));
        out.write_str(&names.join(","))
    }
}

impl FromStr for Axes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let list = match lower.as_str() {
            "z-up" => "x,y,z",
            "y-up" => "x,-z,y",
            "y-up-left" => "x,z,y",
            "z-up-left" | "y-down" => "x,-y,z",
            list => list,
        };
        let axis = |name: &str| {
            let (name, sign) = name.trim().strip_prefix('-').map_or((name.trim(), 1.0), |name| (name, -1.0));
            Some((AXIS_NAMES.iter().position(|known| *known == name)?, sign))
        };
        match list.split(',').map(axis).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[along, across, up]) if along.0 != across.0 && along.0 != up.0 && across.0 != up.0 => {
                Ok(Self([along, across, up]))
            }
            _ => Err(format!(
                "\"{}\" names no axes; use z-up, y-up, y-up-left or z-up-left, or list the log's axes that run along \
                 the table, across it and up, like x,-z,y",
                excerpt(text)
            )),
        }
    }
}
