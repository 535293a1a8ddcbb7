//! What a table's header says that each column holds.

use super::frame::{Source, Stated};
use super::headings::{Heading, Quantity};
use crate::error::{Error, Result};
use crate::formats::units::{metres_a_second_per, radians_a_second_per};
use crate::formats::{Frame, Origin, Units, seconds_per};
use crate::sim::model::MAX_BALLS;
use crate::text::excerpt;

/// A pair of position columns. In long form there is one, and a ball column names its ball row by row.
pub struct Pair {
    pub ball: String,
    pub x: usize,
    /// In a log with y up and no heights, this is its z.
    pub y: usize,
    /// Those of the same ball's [`Sample::LOG_COLUMNS`](crate::track::Sample::LOG_COLUMNS).
    pub logged: [Option<usize>; 7],
}

pub struct Columns {
    pub time: usize,
    pub ball: Option<usize>,
    pub shot: Option<usize>,
    /// In our own export, the table that each shot is on.
    pub preset: Option<usize>,
    pub pairs: Vec<Pair>,
    pub stated: Stated,
    /// Whether the positions are x and z alone.
    pub lacks_y: bool,
}

/// A heading's name and its unit, from `x (mm)`, `x [mm]` or `x_mm`.
pub fn split_unit(heading: &str) -> (&str, Option<&str>) {
    let heading = heading.trim().trim_start_matches('#').trim();
    let bracketed = heading.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
    let is_unit = |(_, unit): &(&str, &str)| {
        ["m", "cm", "mm", "in", "px", "s", "ms"].iter().any(|known| known.eq_ignore_ascii_case(unit))
    };
    let split = bracketed.or_else(|| heading.rsplit_once(['_', ' ', '/']).filter(is_unit));
    split.map_or((heading, None), |(name, unit)| (name.trim(), Some(unit.trim())))
}

fn find(cells: &[String], names: &[&str]) -> Option<usize> {
    let plain = |cell: &String| split_unit(cell).0.to_lowercase().replace(['_', ' ', '-'], "");
    names.iter().find_map(|name| cells.iter().position(|cell| plain(cell) == *name))
}

fn time_column(cells: &[String]) -> Option<usize> {
    let named = || cells.iter().position(|cell| time_unit_in_name(cell).is_some());
    find(cells, &["t", "time", "timestamp", "seconds", "simtime", "elapsed", "datetime"])
        .or_else(named)
        .or_else(|| find(cells, &["frame"]))
}

/// The seconds in one unit of a column such as `minutes` or `time_min`.
fn time_unit_in_name(heading: &str) -> Option<f64> {
    let heading = heading.trim().to_lowercase();
    let unit = match heading.split_once(['_', ' ', '/']) {
        Some(("t" | "time", unit)) => unit.trim_start_matches(['/', ' ']).trim_start_matches("in "),
        None if heading.len() > 4 => &heading,
        _ => return None,
    };
    if unit.starts_with(char::is_alphabetic) { seconds_per(unit).ok() } else { None }
}

/// The ball that a heading such as `x`, `x1`, `red_x` or `red/0/X` is the given axis of.
fn ball_of(heading: &str, axis: char) -> Option<&str> {
    const MARKS: [char; 5] = ['_', ' ', '.', '/', '-'];
    let name = split_unit(heading).0;
    let letters = [axis, axis.to_ascii_uppercase()];
    let is_edge = |c: char| MARKS.contains(&c) || c.is_ascii_digit();
    let before = name.strip_suffix(letters).filter(|rest| {
        rest.is_empty()
            || rest.ends_with(is_edge)
            || (name.ends_with(letters[1]) && rest.len() > 2 && rest.ends_with(char::is_lowercase))
    });
    let ball = before.or_else(|| name.strip_prefix(letters).filter(|rest| rest.starts_with(is_edge)))?;
    let ball = ball.trim_matches(MARKS);
    let is_other = |word: &str| {
        ["v", "a", "w", "vel", "velocity", "acc", "acceleration", "spin", "err", "error", "sigma", "std"]
            .contains(&word.to_lowercase().as_str())
    };
    (!ball.rsplit(MARKS).next().is_some_and(|word| is_other(word) && word.len() + usize::from(word == "v") > 1))
        .then_some(ball)
}

/// 0 or 1, if a heading is of some ball's x or y.
pub fn position_axis(cell: &str) -> Option<usize> {
    match heading_of(cell) {
        Some(heading) => (heading.quantity == Quantity::Position && heading.axis < 2).then_some(heading.axis),
        None => ['x', 'y'].into_iter().position(|axis| ball_of(cell, axis).is_some()),
    }
}

pub fn has_time(cells: &[String]) -> bool {
    time_column(cells).is_some()
}

/// Those of t, x and y that no heading names.
pub fn missing_quantities(cells: &[String]) -> Vec<&'static str> {
    let (positions, _) = positions_alone(cells);
    let has_axis = |axis: char| positions.iter().any(|cell| ball_of(cell, axis).is_some());
    let needed = [("t", has_time(cells)), ("x", has_axis('x')), ("y", has_axis('y'))];
    needed.into_iter().filter(|(_, is_there)| !is_there).map(|(quantity, _)| quantity).collect()
}

pub fn is_header(cells: &[String]) -> bool {
    has_time(cells) && missing_quantities(cells).is_empty()
}

fn heading_of(cell: &str) -> Option<Heading> {
    Heading::of(split_unit(cell).0)
}

/// The headings without those of a ball's height, velocity and spin, and with `px` and the like spelt `x`. If there is
/// no y, z stands in for it, and that is returned too.
fn positions_alone(cells: &[String]) -> (Vec<String>, bool) {
    let headings: Vec<Option<Heading>> = cells.iter().map(|cell| heading_of(cell)).collect();
    let positions = || headings.iter().flatten().filter(|heading| heading.quantity == Quantity::Position);
    let has_a_place = |owner: &str| positions().any(|heading| heading.axis == 0 && heading.owner == owner);
    let lacks_y = positions().all(|heading| heading.axis != 1) && cells.iter().all(|cell| ball_of(cell, 'y').is_none());
    let respelt = |(cell, heading): (&String, &Option<Heading>)| {
        let Some(heading) = heading.as_ref().filter(|heading| has_a_place(&heading.owner)) else { return cell.clone() };
        let unit = split_unit(cell).1.map_or(String::new(), |unit| format!(" ({unit})"));
        match (heading.quantity, heading.axis, heading.owner.as_str()) {
            (Quantity::Position, 0, "") => format!("x{unit}"),
            (Quantity::Position, 1, "") => format!("y{unit}"),
            (Quantity::Position, 0 | 1, _) => cell.clone(),
            (Quantity::Position, _, _) if lacks_y => respelt_as_y(cell),
            _ => String::new(),
        }
    };
    (cells.iter().zip(&headings).map(respelt).collect(), lacks_y)
}

fn respelt_as_y(cell: &str) -> String {
    match (heading_of(cell), cell.rfind(['z', 'Z'])) {
        (Some(heading), Some(place)) if !heading.owner.is_empty() => {
            format!("{}y{}", &cell[..place], &cell[place + 1..])
        }
        (_, Some(_)) => format!("y{}", split_unit(cell).1.map_or(String::new(), |unit| format!(" ({unit})"))),
        _ => String::new(),
    }
}

/// The columns of height, velocity and spin that go with a column of x.
fn logged_with(cells: &[String], x: usize) -> [Option<usize>; 7] {
    let mut logged = [None; 7];
    let Some(Heading { quantity: Quantity::Position, owner, .. }) = heading_of(&cells[x]) else { return logged };
    // Where every ball's headings are alike, each ball's follow its x.
    for column in (x..cells.len()).chain(0..x) {
        let heading = heading_of(&cells[column]).filter(|heading| heading.owner == owner);
        if let Some(place) = heading.and_then(|heading| heading.logged_column()) {
            logged[place].get_or_insert(column);
        }
    }
    logged
}

/// The headings with the units that stand in a row under them, if that row is one of units.
pub fn with_units(headings: &[String], below: &[String]) -> Option<Vec<String>> {
    let units: Vec<&str> = below.iter().map(|cell| cell.trim_matches(['(', ')', '[', ']'])).collect();
    let is_unit = |unit: &&str| unit.parse::<Units>().is_ok() || seconds_per(unit).is_ok();
    if units.len() > headings.len()
        || units.iter().any(|unit| unit.contains(|c: char| c.is_ascii_digit()))
        || !units.iter().any(is_unit)
    {
        return None;
    }
    let joined = |(column, heading): (usize, &String)| match units.get(column) {
        Some(unit) if !unit.is_empty() && split_unit(heading).1.is_none() => format!("{heading} ({unit})"),
        _ => heading.clone(),
    };
    Some(headings.iter().enumerate().map(joined).collect())
}

impl Columns {
    /// `cells` are the headings in our words. `above` is the row before them, where Tracker names its tracks.
    pub fn of(cells: &[String], above: &[String], is_tracker: bool) -> Result<Self> {
        let time = time_column(cells).ok_or_else(|| bad_header("there is no time column; name one \"t\"".into()))?;
        let (positions, lacks_y) = positions_alone(cells);
        let mut pairs = pairs(&positions, above, is_tracker)?;
        if let Some(again) = cells.iter().skip(time + 1).find(|cell| cell.eq_ignore_ascii_case(&cells[time])) {
            let again = excerpt(again);
            return Err(bad_header(format!(
                "\"{again}\" appears twice; keep one time column, or use a row for each ball"
            )));
        }
        let is_kinovea = axis_columns(&positions, 'x').iter().all(|column| column.ball.contains('/'));
        let mut stated = stated_frame(cells, time, &pairs, is_tracker || is_kinovea)?;
        // A video program's velocities are only its positions' differences.
        if stated.source != Source::Video {
            pairs.iter_mut().for_each(|pair| pair.logged = logged_with(cells, pair.x));
            let unit_of = |place: usize| split_unit(&cells[pairs.first()?.logged[place]?]).1;
            stated.frame.velocity_unit = unit_of(1).and_then(|unit| metres_a_second_per(unit).ok());
            stated.frame.spin_unit = unit_of(4).and_then(|unit| radians_a_second_per(unit).ok());
        }
        let is_long_form = pairs.len() == 1;
        let ball = if is_long_form { find(cells, &BALL_HEADINGS) } else { None };
        let preset = if stated.source == Source::Format { find(cells, &["preset"]) } else { None };
        Ok(Self { time, ball, shot: find(cells, &["shot", "shotid"]), preset, pairs, stated, lacks_y })
    }

    pub fn is_read(&self, column: usize) -> bool {
        let is_of = |pair: &Pair| column == pair.x || column == pair.y || pair.logged.contains(&Some(column));
        [Some(self.time), self.ball, self.shot, self.preset].contains(&Some(column)) || self.pairs.iter().any(is_of)
    }

    /// The headings of the columns that nothing is read from.
    pub fn unused<'a>(&self, cells: &'a [String]) -> Vec<&'a str> {
        let unused = cells.iter().enumerate().filter(|(column, cell)| !self.is_read(*column) && !cell.is_empty());
        unused.map(|(_, cell)| cell.as_str()).collect()
    }
}

const BALL_HEADINGS: [&str; 11] =
    ["ball", "ballid", "ballname", "ballindex", "body", "object", "track", "id", "name", "colour", "color"];

fn bad_header(message: String) -> Error {
    Error::invalid("header", message)
}

/// A column of x or of y, and what its heading calls the ball.
struct AxisColumn<'a> {
    index: usize,
    ball: &'a str,
}

fn axis_columns(cells: &[String], axis: char) -> Vec<AxisColumn<'_>> {
    let column = |(index, cell): (usize, _)| Some(AxisColumn { index, ball: ball_of(cell, axis)? });
    let mut columns: Vec<_> = cells.iter().map(String::as_str).enumerate().filter_map(column).collect();
    // Beside a plain x, one such as `a_x` or `x_err` says more about the same ball.
    if columns.iter().any(|column| column.ball.is_empty()) {
        let is_long_form = find(cells, &["ball", "ballid", "ballname"]).is_some();
        columns.retain(|column| column.ball.is_empty() || (!is_long_form && sounds_like_a_ball(column.ball)));
    }
    columns
}

fn sounds_like_a_ball(name: &str) -> bool {
    const WORDS: [&str; 12] =
        ["ball", "cue", "object", "white", "yellow", "red", "green", "brown", "blue", "pink", "black", "orange"];
    let name = name.to_lowercase();
    name.chars().all(|c| c.is_ascii_digit()) || WORDS.iter().any(|word| name.starts_with(word))
}

fn pairs(cells: &[String], above: &[String], is_tracker: bool) -> Result<Vec<Pair>> {
    let xs = axis_columns(cells, 'x');
    let mut ys = axis_columns(cells, 'y');
    if xs.len() != ys.len() || xs.len() > MAX_BALLS {
        let counts = format!("there are {} x columns and {} y columns", xs.len(), ys.len());
        return Err(bad_header(format!("{counts}; give one of each for up to 1,000 balls")));
    }
    let has_titles = is_tracker || xs.len() > 1;
    let mut pairs = Vec::<Pair>::new();
    for x in &xs {
        let Some(partner) = ys.iter().position(|y| y.ball.eq_ignore_ascii_case(x.ball)) else {
            return Err(bad_header(format!("\"{}\" has no y column; add it", excerpt(&cells[x.index]))));
        };
        // A title stands somewhere between the last pair and this one.
        let after_last = pairs.last().map_or(0, |last| last.x.max(last.y) + 1);
        let title = above.iter().take(x.index + 1).skip(after_last).rfind(|cell| !cell.is_empty());
        // Kinovea writes `track/point`, and the point only matters if the track has several.
        let track = x.ball.split('/').next().unwrap_or(x.ball);
        let has_other_points =
            xs.iter().any(|other| other.ball != x.ball && other.ball.split('/').next() == Some(track));
        let ball = match (x.ball, title) {
            ("", Some(title)) if has_titles => title.clone(),
            ("", _) => (pairs.len() + 1).to_string(),
            _ if !has_other_points => track.into(),
            (name, _) => name.into(),
        };
        pairs.push(Pair { ball, x: x.index, y: ys.remove(partner).index, logged: [None; 7] });
    }
    Ok(pairs)
}

fn stated_frame(cells: &[String], time: usize, pairs: &[Pair], is_video: bool) -> Result<Stated> {
    let unit_of = |column: usize| split_unit(&cells[column]).1;
    let mut named = pairs.iter().flat_map(|pair| [pair.x, pair.y]).filter_map(unit_of);
    let unit = named.next();
    if let Some(unit) = unit
        && let Some(other) = named.find(|other| !unit.eq_ignore_ascii_case(other))
    {
        return Err(bad_header(format!(
            "positions are in both {} and {}; use one unit",
            excerpt(unit),
            excerpt(other)
        )));
    }
    let frame = Frame {
        units: unit.and_then(|unit| unit.parse().ok()),
        time_unit: unit_of(time).and_then(|unit| seconds_per(unit).ok()).or_else(|| time_unit_in_name(&cells[time])),
        ..Frame::default()
    };
    let is_our_export =
        unit.is_none() && ["state", "z", "vx", "wz", "slip"].iter().all(|name| find(cells, &[name]).is_some());
    let is_in_pixels = unit.is_some() && frame.units.is_none();
    let (time_name, time_unit) = split_unit(&cells[time]);
    // A unit such as `mm:ss` only says how the clock is written.
    let names_a_time_unit =
        time_name.eq_ignore_ascii_case("frame") || time_unit.is_some_and(|unit| !unit.contains(':'));
    let unknown_time_unit = (names_a_time_unit && frame.time_unit.is_none()).then(|| excerpt(&cells[time]));
    Ok(if is_our_export {
        let ours = Frame {
            units: Some(Units::METRES),
            origin: Some(Origin::Centre),
            time_unit: Some(1.0),
            ..Frame::default()
        };
        Stated::new(Source::Format, frame.or(ours))
    } else if is_video || is_in_pixels {
        Stated { source: Source::Video, frame, unknown_time_unit }
    } else {
        Stated { source: Source::Header, frame, unknown_time_unit }
    })
}
