//! Where a table's cushions are in a file's own numbers.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;

use crate::text::excerpt;

/// Two opposite corners where the cushions' noses meet, on the file's two level axes in their order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline(pub [DVec2; 2]);

impl fmt::Display for Outline {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.0;
        write!(out, "{},{},{},{}", first.x, first.y, second.x, second.y)
    }
}

impl FromStr for Outline {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| part.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x0, y0, x1, y1]) if x0 != x1 && y0 != y1 => Ok(Self([DVec2::new(x0, y0), DVec2::new(x1, y1)])),
            _ => {
                Err(format!("\"{}\" is not two opposite corners; write X0,Y0,X1,Y1, like 50,50,850,450", excerpt(text)))
            }
        }
    }
}
