//! A table's headings in *canonical* form: the words that the reader knows. One that is not to be read becomes empty.

use super::columns::{position_axis, split_unit};
use super::headings::{Heading, Quantity};
use crate::error::{Error, Result};
use crate::formats::Reading;
use crate::track::Sample;

pub fn canonical_headings(written: &[String], reading: &Reading) -> Vec<String> {
    // Tracker may keep its subscripts, as in `p_{x}`.
    let mut headings: Vec<String> = written.iter().map(|heading| heading.replace(['{', '}'], "")).collect();
    drop_momentum(&mut headings);
    give_lone_spins_an_axis(&mut headings);
    choose_pixels_or_lengths(&mut headings, reading.camera.is_some());
    for (quantity, heading) in named_columns(reading) {
        if let Some(column) = find(written, &heading) {
            headings.iter_mut().filter(|other| is_read_as(other, quantity)).for_each(String::clear);
            headings[column] = with_unit_of(quantity, &written[column]);
        }
    }
    headings
}

/// Refuses a column that the user has named, and that the table lacks.
pub fn check_named_columns(written: &[String], reading: &Reading) -> Result<()> {
    for (_, heading) in &reading.columns {
        if find(written, heading).or_else(|| find(written, &format!("{heading}.x"))).is_none() {
            return Err(Error::unknown("column", heading, written.iter().map(|known| crate::text::excerpt(known))));
        }
    }
    Ok(())
}

/// Each quantity that the user has named a column for. A vector's column is a column for each axis by now.
fn named_columns(reading: &Reading) -> Vec<(&'static str, String)> {
    let of_one = |(quantity, heading): &(&'static str, String)| {
        let axes = match *quantity {
            "position" => ["x", "y", "z"],
            "velocity" => ["vx", "vy", "vz"],
            "spin" => ["wx", "wy", "wz"],
            _ => return vec![(*quantity, heading.clone())],
        };
        axes.into_iter().zip(["x", "y", "z"]).map(|(quantity, axis)| (quantity, format!("{heading}.{axis}"))).collect()
    };
    reading.columns.iter().flat_map(of_one).collect()
}

/// The column with a heading, in any letter case, and with or without its unit.
fn find(written: &[String], heading: &str) -> Option<usize> {
    let heading = heading.to_lowercase();
    let whole = written.iter().position(|cell| cell.to_lowercase() == heading);
    whole.or_else(|| written.iter().position(|cell| split_unit(cell).0.to_lowercase() == heading))
}

/// Whether a heading would be read as this quantity.
fn is_read_as(heading: &str, quantity: &str) -> bool {
    let name = split_unit(heading).0;
    match quantity {
        "x" => position_axis(heading) == Some(0),
        "y" => position_axis(heading) == Some(1),
        _ if Sample::LOG_COLUMNS.contains(&quantity) => {
            let logged = Heading::of(name).and_then(|heading| heading.logged_column());
            logged.is_some_and(|column| Sample::LOG_COLUMNS[column] == quantity)
        }
        _ => name.eq_ignore_ascii_case(quantity),
    }
}

fn with_unit_of(quantity: &str, written: &str) -> String {
    let counts_steps = ["frame", "tick", "step"].iter().any(|word| written.to_lowercase().contains(word));
    match split_unit(written).1 {
        Some(unit) => format!("{quantity} ({unit})"),
        None if quantity == "t" && counts_steps => "t (frames)".into(),
        None => quantity.into(),
    }
}

/// Clears the headings of momentum. Alone, `px` is a position. Beside the same ball's `x` it is Tracker's momentum.
fn drop_momentum(headings: &mut [String]) {
    let position = |heading: &str| Heading::of(split_unit(heading).0).filter(|it| it.quantity == Quantity::Position);
    let has_a_p = |heading: &str| Heading::has_the_symbol_p(split_unit(heading).0);
    let plain = headings.iter().filter(|heading| !has_a_p(heading)).filter_map(|heading| position(heading));
    let owners: Vec<String> = plain.filter(|plain| plain.axis == 0).map(|plain| plain.owner).collect();
    for heading in headings {
        if has_a_p(heading) && position(heading).is_some_and(|position| owners.contains(&position.owner)) {
            heading.clear();
        }
    }
}

/// In a log with no third axis, a spin that is one number is about the vertical.
fn give_lone_spins_an_axis(headings: &mut [String]) {
    let is_spatial = |heading: Heading| heading.axis == 2 || heading.quantity == Quantity::Spin;
    if headings.iter().filter_map(|heading| Heading::of(split_unit(heading).0)).any(is_spatial) {
        return;
    }
    for heading in headings {
        let (name, unit) = split_unit(heading);
        let about_z = format!("{name} z");
        if Heading::of(name).is_none() && Heading::of(&about_z).is_some_and(|it| it.quantity == Quantity::Spin) {
            *heading = unit.map_or(about_z.clone(), |unit| format!("{about_z} ({unit})"));
        }
    }
}

/// Tracker's `pixelx` and `pixely` are the positions if there is a camera to read them through, or nothing else.
fn choose_pixels_or_lengths(headings: &mut [String], has_a_camera: bool) {
    let pixel_axis = |heading: &str| {
        let name = split_unit(heading).0.to_lowercase().replace(['_', ' ', '.'], "");
        ["x", "y"].into_iter().find(|axis| name.strip_prefix("pixel") == Some(axis))
    };
    let is_a_length = |heading: &str| pixel_axis(heading).is_none() && position_axis(heading).is_some();
    if headings.iter().all(|heading| pixel_axis(heading).is_none()) {
        return;
    }
    let takes_pixels = has_a_camera || !headings.iter().any(|heading| is_a_length(heading));
    for heading in headings {
        match pixel_axis(heading) {
            Some(axis) if takes_pixels => *heading = format!("{axis} (px)"),
            Some(_) => heading.clear(),
            None if takes_pixels && is_a_length(heading) => heading.clear(),
            None => {}
        }
    }
}
