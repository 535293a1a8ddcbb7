//! Racks with explicit, seeded gaps. A break depends on gaps of a tenth of a millimetre, so they are an input.

use glam::DVec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ball, InputRange, Params, Scene, named_enum};
use crate::error::{Error, Result};
use crate::sim::math::heading;
use crate::sim::math::random::Random;

named_enum! {
    RackShape {
        Fifteen = "fifteen",
        Ten = "ten",
        Nine = "nine",
        Snooker = "snooker",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a rack like {\"shape\": \"fifteen\"}")]
pub struct Rack {
    #[schemars(with = "String", extend("enum" = RackShape::NAMES))]
    pub shape: RackShape,
    /// Mean gap between neighbours, m. Each gap lies between zero and twice this.
    #[serde(default)]
    #[schemars(range(min = Rack::GAP.valid.low, max = Rack::GAP.valid.high))]
    pub gap: f64,
    #[serde(default)]
    pub seed: u64,
}

impl Rack {
    pub const GAP: InputRange = InputRange::new([0.0, 0.005], [0.0, 0.001]);

    /// The object balls, on their spots. The cue ball is the scene's to place.
    pub fn balls(&self, params: &Params) -> Result<Vec<Ball>> {
        /// Snooker's reds stand as close behind the pink as they can without touching it, m.
        const PINK_CLEARANCE: f64 = 0.001;
        Self::GAP.check(self.gap, "m").map_err(|message| Error::invalid("rack.gap", message))?;
        let numbered = |order: &[u8]| order.iter().map(u8::to_string).collect::<Vec<_>>();
        let (rows, ids): (&[usize], _) = match self.shape {
            RackShape::Fifteen => (&[1, 2, 3, 4, 5], numbered(&[1, 9, 2, 10, 8, 3, 11, 4, 12, 5, 6, 13, 7, 14, 15])),
            RackShape::Ten => (&[1, 2, 3, 4], numbered(&[1, 4, 5, 6, 10, 7, 2, 8, 9, 3])),
            RackShape::Nine => (&[1, 2, 3, 2, 1], numbered(&[1, 2, 3, 4, 9, 5, 6, 7, 8])),
            RackShape::Snooker => (&[1, 2, 3, 4, 5], (1..=15).map(|number| format!("red{number}")).collect()),
        };
        let pitch = 2.0 * params.ball.radius + self.gap;
        let snooker = self.shape == RackShape::Snooker;
        let apex = params.table.length / 4.0 + if snooker { pitch + PINK_CLEARANCE } else { 0.0 };
        let places = rows.iter().enumerate().flat_map(|(row, &count)| {
            let x = apex + row as f64 * pitch * 0.75_f64.sqrt();
            (0..count).map(move |column| DVec2::new(x, (column as f64 - (count - 1) as f64 / 2.0) * pitch))
        });
        let mut random = Random::new(self.seed, 0);
        let mut jitter = || heading(random.between(0.0, 360.0)) * random.between(0.0, 1.0).sqrt() * self.gap / 2.0;
        let mut balls: Vec<Ball> =
            ids.into_iter().zip(places).map(|(id, place)| Ball::resting(id, place + jitter())).collect();
        if snooker {
            balls.extend(Self::colour_spots(params).map(|(id, place)| Ball::resting(id, place)));
        }
        Ok(balls)
    }

    /// Snooker's colours in order of value, at the full-size table's proportions.
    pub fn colour_spots(params: &Params) -> [(&'static str, DVec2); 6] {
        let length = params.table.length;
        let width = params.table.width;
        let baulk = length * (737.0 / 3569.0 - 0.5);
        let d_radius = width * 292.0 / 1778.0;
        [
            ("yellow", DVec2::new(baulk, -d_radius)),
            ("green", DVec2::new(baulk, d_radius)),
            ("brown", DVec2::new(baulk, 0.0)),
            ("blue", DVec2::ZERO),
            ("pink", DVec2::new(length / 4.0, 0.0)),
            ("black", DVec2::new(length * (0.5 - 324.0 / 3569.0), 0.0)),
        ]
    }
}

impl Scene {
    /// Puts the balls of a rack that are still on the table back on their spots. It does not check the result.
    pub(crate) fn set_up_rack(&mut self, rack: Rack) -> Result<()> {
        for racked in rack.balls(&self.params)? {
            if let Some(ball) = self.balls.iter_mut().find(|ball| ball.id == racked.id) {
                *ball = ball.resting_at(racked.place);
            }
        }
        self.rack = Some(rack);
        Ok(())
    }
}
