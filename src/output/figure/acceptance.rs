//! What a pocket accepts, as figures.

use rayon::prelude::*;

use super::heat_map::HeatMap;
use super::palette;
use super::plot::{Figure, Series, Style};
use crate::lab::experiments::pockets::{PocketKind, Reception, TestPocket};
use crate::progress::{Cancelled, Progress};
use crate::sim::engine::Simulator;
use crate::sim::math::spaced;

/// How far either side of the mouth's middle a ball is aimed, as a share of the mouth's width.
const AIM_REACH: f64 = 0.6;
const AIMS: usize = 73;
/// The slowest speed, which still takes a ball to the pocket on a usual cloth, and the fastest, m/s.
const SPEEDS: [f64; 2] = [0.5, 7.0];
const SPEED_STEPS: usize = 27;
const CURVE_SPEEDS: [f64; 3] = [0.6, 2.0, 5.0];
const CURVE_ANGLES: usize = 15;

fn offsets(pocket: &TestPocket) -> [f64; 2] {
    [-AIM_REACH, AIM_REACH].map(|share| share * pocket.opening.width)
}

/// What becomes of each aim across the mouth, at one angle and speed.
fn across(pocket: &TestPocket, angle_deg: f64, speed: f64, progress: &Progress) -> Result<Vec<Reception>, Cancelled> {
    progress.check()?;
    let simulator = &mut Simulator::new();
    let [left, right] = offsets(pocket);
    Ok(spaced(left, right, AIMS)
        .map(|offset| pocket.receives(pocket.aim(angle_deg, offset), speed, simulator))
        .collect())
}

/// The lines, in millimetres from the middle of the mouth, and the speeds that drop from one angle.
pub fn map(pocket: &TestPocket, angle_deg: f64, progress: &Progress) -> Result<HeatMap, Cancelled> {
    let speeds: Vec<f64> = spaced(SPEEDS[0], SPEEDS[1], SPEED_STEPS).collect();
    let rows: Result<Vec<_>, _> = speeds.par_iter().map(|&speed| across(pocket, angle_deg, speed, progress)).collect();
    Ok(HeatMap {
        title: format!("Lines that drop, from {angle_deg:.0}° off the pocket's axis"),
        labels: ["aim to the right of the mouth's middle, mm".into(), "speed of the rolling ball, m/s".into()],
        unit: String::new(),
        ranges: [offsets(pocket).map(|metres| 1000.0 * metres), SPEEDS],
        size: [AIMS, SPEED_STEPS],
        values: rows?.concat().into_iter().map(|reception| f64::from(reception as u8)).collect(),
        classes: Reception::NAMES.iter().map(ToString::to_string).collect(),
    })
}

/// The total width of the lines that drop, against the angle that they come from.
pub fn widths(pocket: &TestPocket, kind: PocketKind, progress: &Progress) -> Result<Figure, Cancelled> {
    let [left, right] = offsets(pocket);
    let millimetres_an_aim = 1000.0 * (right - left) / (AIMS - 1) as f64;
    let angles: Vec<f64> = spaced(0.0, kind.widest_deg(), CURVE_ANGLES).collect();
    let curve = |(speed, ink)| {
        let point = |&angle_deg: &f64| {
            let drops =
                across(pocket, angle_deg, speed, progress)?.into_iter().filter(|each| *each != Reception::Refused);
            Ok([angle_deg, millimetres_an_aim * drops.count() as f64])
        };
        let points: Vec<[f64; 2]> = angles.par_iter().map(point).collect::<Result<_, _>>()?;
        Ok(Series::new(format!("{speed} m/s"), ink, Style::Line, points))
    };
    let series = CURVE_SPEEDS.into_iter().zip(palette::SERIES).map(curve).collect::<Result<_, _>>()?;
    Ok(Figure::new("Width of the lines that drop", "angle from the pocket's axis, °", "mm", series))
}
