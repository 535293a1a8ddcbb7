//! Puts a file's table where ours is: around the origin, with its length along x.

use std::ops::RangeInclusive;

use glam::DVec2;

use crate::error::{Error, Result};
use crate::formats::axes::Axes;
use crate::formats::outline::Outline;
use crate::formats::{Conventions, Notes, Reading, Units};
use crate::sim::math::brief;
use crate::track::{ReadAs, Sample, Track};

/// What a table's outline settles.
#[derive(Clone, Copy)]
pub struct Placed {
    pub units: Units,
    /// The table's length and width, m.
    pub size: DVec2,
}

pub fn samples_mut(tracks: &mut [Track]) -> impl Iterator<Item = &mut Sample> {
    tracks.iter_mut().flat_map(|track| &mut track.balls).flat_map(|ball| &mut ball.samples)
}

fn turn_a_quarter(tracks: &mut [Track]) {
    for sample in samples_mut(tracks) {
        sample.position = Axes::QUARTER_TURN.level(sample.position);
        sample.velocity = Axes::QUARTER_TURN.vector(sample.velocity);
        sample.spin = Axes::QUARTER_TURN.spin(sample.spin);
    }
}

/// Moves and turns tracks that are in our axes, but still in the file's unit.
pub fn by_outline(
    tracks: &mut [Track],
    outline: Outline,
    given: &Conventions,
    reading: &Reading,
    notes: &mut Notes,
) -> Result<Placed> {
    /// The lengths of billiard tables, m.
    const LENGTHS: RangeInclusive<f64> = 1.2..=3.9;
    /// The length of the table that most games copy, m.
    const NINE_FOOT_LENGTH: f64 = 2.54;
    let [first, second] = outline.0.map(|corner| given.axes.unwrap_or(Axes::OURS).level(corner));
    let sides = (second - first).abs();
    let length = sides.max_element();
    samples_mut(tracks).for_each(|sample| sample.position -= first.midpoint(second));
    if sides.y > sides.x {
        turn_a_quarter(tracks);
    }
    let units = match (given.units, &reading.table) {
        (Some(units), _) => units,
        (None, Some(table)) => Units::of(table.taped().length / length),
        (None, None) if LENGTHS.contains(&length) => Units::METRES,
        (None, None) => {
            notes.add_with_option(
                format!("the table was taken to be {NINE_FOOT_LENGTH} m long"),
                "; --preset or --units says otherwise",
            );
            Units::of(NINE_FOOT_LENGTH / length)
        }
    };
    Ok(Placed { units, size: units.to_metres(DVec2::new(length, sides.min_element())) })
}

/// Turns a log whose balls bounce further out in y than any table is wide, and stay within such a width in x.
pub fn turn_lengthways(tracks: &mut [Track], units: Units, notes: &mut Notes) {
    /// A little more than half the width of a snooker table, and of its length, m.
    const FURTHEST: DVec2 = DVec2::new(0.95, 1.85);
    let reach = |sample: &Sample| units.to_metres(sample.position).abs();
    let turns_far_out = |[from, to]: &[Sample; 2]| {
        let turns_back = from.velocity.y * from.position.y > 0.0 && to.velocity.y * to.position.y < 0.0;
        turns_back && [from, to].iter().all(|sample| (FURTHEST.x..FURTHEST.y).contains(&reach(sample).y))
    };
    let balls = || tracks.iter().flat_map(|track| &track.balls);
    let moving = || balls().flat_map(|ball| &ball.samples).filter(|sample| sample.planar_velocity().length() > 0.0);
    let is_centred = moving().any(|sample| sample.position.min_element() < 0.0);
    let is_narrow = moving().all(|sample| reach(sample).x < FURTHEST.x);
    if is_centred && is_narrow && balls().any(|ball| ball.samples.array_windows().any(turns_far_out)) {
        notes.add("the table's length lies across the usual one, so the log was turned a quarter turn");
        turn_a_quarter(tracks);
    }
}

/// Refuses a stated table or ball that no unit of length could have been meant to give.
pub fn check_sizes(read_as: &ReadAs) -> Result<()> {
    /// From a toy table's width to a curling sheet's length, m.
    const SIDES: RangeInclusive<f64> = 0.2..=60.0;
    /// From a marble to a curling stone, m.
    const RADII: RangeInclusive<f64> = 0.005..=0.16;
    if let Some(size) = read_as.table_size.filter(|size| !size.to_array().iter().all(|side| SIDES.contains(side))) {
        let message = format!(
            "it comes to {} by {} m, which is no table; check its corners and the unit of length",
            brief(size.x, 3),
            brief(size.y, 3)
        );
        return Err(Error::invalid("the table's outline", message));
    }
    if let Some(radius) = read_as.ball_radius.filter(|radius| !RADII.contains(radius)) {
        let message =
            format!("it comes to {} mm; give it in the same unit as the file's positions", brief(1e3 * radius, 3));
        return Err(Error::invalid("ball radius", message));
    }
    Ok(())
}
