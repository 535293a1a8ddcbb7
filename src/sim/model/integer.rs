//! A stroke and places in whole numbers, so that no machine on a network parses a decimal differently.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Scene, Strike};
use crate::error::{Error, ErrorKind, Result};
use crate::sim::math::degrees_of;

/// Integer positions count steps of ten micrometres from the table's centre.
pub const STEPS_PER_METRE: f64 = 100_000.0;

pub fn from_steps(steps: [i32; 2]) -> DVec2 {
    DVec2::from(steps.map(f64::from)) / STEPS_PER_METRE
}

pub fn to_steps(place: DVec2) -> [i32; 2] {
    (place * STEPS_PER_METRE).round().to_array().map(|steps| steps as i32)
}

/// A stroke in whole numbers. Its JSON has these fields, of which the last five may be left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a shot like {\"ball\": \"white\", \"dx\": 4, \"dy\": 1, \"power\": 300}")]
#[non_exhaustive]
pub struct IntegerShot {
    /// The id of the ball to strike.
    pub ball: String,
    /// The aim along x, within ±1,000,000. Only the direction of (`dx`, `dy`) counts.
    pub dx: i32,
    /// The aim along y.
    pub dy: i32,
    /// Thousandths of `cue.top_speed`, from 0 to 1000.
    pub power: i32,
    /// The tip's offset to the right, in thousandths of a radius, within ±500.
    #[serde(default)]
    pub sx: i32,
    /// The tip's offset upwards. Together with `sx` it must stay within `cue.miscue_limit`.
    #[serde(default)]
    pub sy: i32,
    /// The direction of the release roll along x, within ±1,000,000.
    #[serde(default)]
    pub tx: i32,
    /// The direction of the release roll along y.
    #[serde(default)]
    pub ty: i32,
    /// The release roll's surface speed, in thousandths of the ball's speed, from 0 to 1000.
    #[serde(default)]
    pub spin: i32,
}

impl IntegerShot {
    /// Each number's name and range, in the order of the fields.
    pub(crate) const RANGES: [(&str, [i32; 2]); 8] = {
        const DIRECTION: [i32; 2] = [-1_000_000, 1_000_000];
        const SHARE: [i32; 2] = [0, 1000];
        const TIP: [i32; 2] = [-500, 500];
        [
            ("dx", DIRECTION),
            ("dy", DIRECTION),
            ("power", SHARE),
            ("sx", TIP),
            ("sy", TIP),
            ("tx", DIRECTION),
            ("ty", DIRECTION),
            ("spin", SHARE),
        ]
    };

    /// A level stroke through the ball's centre.
    pub fn new(ball: impl Into<String>, [dx, dy]: [i32; 2], power: i32) -> Self {
        Self { ball: ball.into(), dx, dy, power, sx: 0, sy: 0, tx: 0, ty: 0, spin: 0 }
    }

    /// The stroke that these numbers mean on a scene's table. The scene's adjust line is kept.
    pub(crate) fn strike(&self, scene: &Scene) -> Result<Strike> {
        /// Keeps a miscue limit that is a whole number of thousandths from rounding down to the one below, thousandths.
        const ROUNDING: f64 = 1e-9;
        let Self { dx, dy, power, sx, sy, tx, ty, spin, .. } = *self;
        let refuse = |field: &str, message: String| {
            Err(Error::new(ErrorKind::Invalid, message).at(format!("integer_shot.{field}")))
        };
        for ((field, [low, high]), value) in Self::RANGES.into_iter().zip([dx, dy, power, sx, sy, tx, ty, spin]) {
            if !(low..=high).contains(&value) {
                return refuse(field, format!("{value} is out of range; use a whole number from {low} to {high}"));
            }
        }
        if [dx, dy] == [0, 0] {
            return refuse("dx", "dx and dy are both 0, which is no direction; give the aim".into());
        }
        if spin > 0 && [tx, ty] == [0, 0] {
            return refuse("tx", format!("a spin of {spin} needs a direction; give tx and ty"));
        }
        let limit = (1000.0 * scene.params.cue.miscue_limit + ROUNDING).floor() as i32;
        if sx * sx + sy * sy > limit * limit {
            return refuse(
                "sx",
                format!(
                    "sx {sx} and sy {sy} would miscue; stay within {limit} of the centre, or raise cue.miscue_limit"
                ),
            );
        }
        let share = |thousandths: i32| f64::from(thousandths) / 1000.0;
        let direction = |x: i32, y: i32| degrees_of(DVec2::new(x.into(), y.into()));
        Ok(Strike {
            ball: scene.ball_index(&self.ball).map_err(|error| error.at("integer_shot.ball"))?,
            speed: share(power) * scene.params.cue.top_speed,
            aim_deg: direction(dx, dy),
            side: share(sx),
            top: share(sy),
            roll: share(spin),
            roll_deg: direction(tx, ty),
            adjust: scene.strike.and_then(|strike| strike.adjust),
            ..Strike::default()
        })
    }
}

impl Scene {
    /// Puts a resting ball at a place given in steps of ten micrometres, and returns its index.
    ///
    /// # Errors
    /// As [`Scene::add_ball`].
    pub fn add_ball_at(&mut self, id: &str, steps: [i32; 2]) -> Result<usize> {
        self.add_ball(id, from_steps(steps).into())
    }
}
