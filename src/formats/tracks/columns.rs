//! What a table's header says that each column holds.

use super::conventions::{FileKind, StatedConventions};
use super::headings::{Heading, Quantity};
use crate::error::{Error, Result};
use crate::formats::units::{parse_spin_unit, parse_velocity_unit};
use crate::formats::{Conventions, Origin, Units, parse_time_unit};
use crate::sim::model::MAX_BALLS;
use crate::text::excerpt;

/// A pair of position columns. In long form there is one, and a ball column names its ball row by row.
pub struct PositionColumns {
    pub ball: String,
    pub x: usize,
    /// The column of y. In a log with y up and no heights, it is the column of z.
    pub y: usize,
    /// The columns of the same ball's [`Sample::LOG_COLUMNS`](crate::track::Sample::LOG_COLUMNS).
    pub logged: [Option<usize>; 7],
}

pub struct Columns {
    pub time: usize,
    pub ball: Option<usize>,
    pub shot: Option<usize>,
    /// In our own export, the column that gives each shot's table.
    pub preset: Option<usize>,
    pub pairs: Vec<PositionColumns>,
    pub stated: StatedConventions,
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

/// The headings of a clock that counts steps, whose length the user has to give.
const STEP_HEADINGS: [&str; 6] = ["frame", "frames", "tick", "ticks", "step", "steps"];

fn time_column(cells: &[String]) -> Option<usize> {
    let named = || cells.iter().position(|cell| time_unit_in_name(cell).is_some());
    find(cells, &["t", "time", "timestamp", "seconds", "simtime", "elapsed", "datetime"])
        .or_else(named)
        .or_else(|| find(cells, &STEP_HEADINGS))
}

/// The seconds in one unit of a column such as `minutes` or `time_min`.
fn time_unit_in_name(heading: &str) -> Option<f64> {
    /// A shorter heading, such as `h` or `min`, may be something other than a time.
    const MIN_BARE_UNIT_LENGTH: usize = 5;
    let heading = heading.trim().to_lowercase();
    let unit = match heading.split_once(['_', ' ', '/']) {
        Some(("t" | "time", unit)) => unit.trim_start_matches(['/', ' ']).trim_start_matches("in "),
        None if heading.len() >= MIN_BARE_UNIT_LENGTH => &heading,
        _ => return None,
    };
    if unit.starts_with(char::is_alphabetic) { parse_time_unit(unit).ok() } else { None }
}

/// The ball that a heading such as `x`, `x1`, `red_x` or `red/0/X` is the given axis of.
fn ball_of(heading: &str, axis: char) -> Option<&str> {
    const WORD_SEPARATORS: [char; 5] = ['_', ' ', '.', '/', '-'];
    /// `redX` is a ball's x, but a shorter start, as in `vX`, is no ball's name.
    const MIN_CAMEL_CASE_NAME: usize = 3;
    /// Words that make a heading something other than a position. Of single letters only `v` does.
    const OTHER_QUANTITIES: [&str; 9] =
        ["vel", "velocity", "acc", "acceleration", "spin", "err", "error", "sigma", "std"];
    let name = split_unit(heading).0;
    let letters = [axis, axis.to_ascii_uppercase()];
    let is_edge = |c: char| WORD_SEPARATORS.contains(&c) || c.is_ascii_digit();
    let is_camel_case = |rest: &str| {
        name.ends_with(letters[1]) && rest.len() >= MIN_CAMEL_CASE_NAME && rest.ends_with(char::is_lowercase)
    };
    let before =
        name.strip_suffix(letters).filter(|rest| rest.is_empty() || rest.ends_with(is_edge) || is_camel_case(rest));
    let ball = before.or_else(|| name.strip_prefix(letters).filter(|rest| rest.starts_with(is_edge)))?;
    let ball = ball.trim_matches(WORD_SEPARATORS);
    let names_a_quantity = |word: &str| word == "v" || OTHER_QUANTITIES.contains(&word.to_lowercase().as_str());
    (!ball.rsplit(WORD_SEPARATORS).next().is_some_and(names_a_quantity)).then_some(ball)
}

/// The axis, 0 or 1, of a heading that names some ball's x or y.
pub fn position_axis(cell: &str) -> Option<usize> {
    match heading_of(cell) {
        Some(heading) => (heading.quantity == Quantity::Position && heading.axis < 2).then_some(heading.axis),
        None => ['x', 'y'].into_iter().position(|axis| ball_of(cell, axis).is_some()),
    }
}

pub fn has_time(cells: &[String]) -> bool {
    time_column(cells).is_some()
}

/// Which of the quantities t, x and y no heading names.
pub fn missing_quantities(cells: &[String]) -> Vec<&'static str> {
    let (positions, _) = position_headings(cells);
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
fn position_headings(cells: &[String]) -> (Vec<String>, bool) {
    let headings: Vec<Option<Heading>> = cells.iter().map(|cell| heading_of(cell)).collect();
    let positions = || headings.iter().flatten().filter(|heading| heading.quantity == Quantity::Position);
    let has_an_x = |owner: &str| positions().any(|heading| heading.axis == 0 && heading.owner == owner);
    let lacks_y = positions().all(|heading| heading.axis != 1) && cells.iter().all(|cell| ball_of(cell, 'y').is_none());
    let respelt = |(cell, heading): (&String, &Option<Heading>)| {
        let Some(heading) = heading.as_ref().filter(|heading| has_an_x(&heading.owner)) else { return cell.clone() };
        match (heading.quantity, heading.axis, heading.owner.as_str()) {
            (Quantity::Position, 0, "") => renamed(cell, "x"),
            (Quantity::Position, 1, "") => renamed(cell, "y"),
            (Quantity::Position, 0 | 1, _) => cell.clone(),
            (Quantity::Position, _, _) if lacks_y => respelt_as_y(cell),
            _ => String::new(),
        }
    };
    (cells.iter().zip(&headings).map(respelt).collect(), lacks_y)
}

/// A heading under another name, with its unit kept.
fn renamed(cell: &str, name: &str) -> String {
    split_unit(cell).1.map_or_else(|| name.into(), |unit| format!("{name} ({unit})"))
}

fn respelt_as_y(cell: &str) -> String {
    match (heading_of(cell), cell.rfind(['z', 'Z'])) {
        (Some(heading), Some(index)) if !heading.owner.is_empty() => {
            format!("{}y{}", &cell[..index], &cell[index + 1..])
        }
        (_, Some(_)) => renamed(cell, "y"),
        _ => String::new(),
    }
}

/// The columns of height, velocity and spin that go with a column of x.
fn logged_columns(cells: &[String], x: usize) -> [Option<usize>; 7] {
    let mut logged = [None; 7];
    let Some(Heading { quantity: Quantity::Position, owner, .. }) = heading_of(&cells[x]) else { return logged };
    // Where every ball's headings are alike, each ball's follow its x.
    for column in (x..cells.len()).chain(0..x) {
        let heading = heading_of(&cells[column]).filter(|heading| heading.owner == owner);
        if let Some(index) = heading.and_then(|heading| heading.logged_column()) {
            logged[index].get_or_insert(column);
        }
    }
    logged
}

/// The headings with the units that stand in a row under them, if that row is one of units.
pub fn with_units(headings: &[String], below: &[String]) -> Option<Vec<String>> {
    let units: Vec<&str> = below.iter().map(|cell| cell.trim_matches(['(', ')', '[', ']'])).collect();
    let is_unit = |unit: &&str| unit.parse::<Units>().is_ok() || parse_time_unit(unit).is_ok();
    let has_digits = units.iter().any(|unit| unit.contains(|c: char| c.is_ascii_digit()));
    if units.len() > headings.len() || has_digits || !units.iter().any(is_unit) {
        return None;
    }
    let joined = |(column, heading): (usize, &String)| match units.get(column) {
        Some(unit) if !unit.is_empty() && split_unit(heading).1.is_none() => format!("{heading} ({unit})"),
        _ => heading.clone(),
    };
    Some(headings.iter().enumerate().map(joined).collect())
}

impl Columns {
    /// Finds the columns from their canonical headings. `above` is the row before them, where Tracker names its tracks.
    pub fn of(cells: &[String], above: &[String], is_tracker: bool) -> Result<Self> {
        let time = time_column(cells).ok_or_else(|| bad_header("there is no time column; name one \"t\"".into()))?;
        let (positions, lacks_y) = position_headings(cells);
        let mut pairs = pairs(&positions, above, is_tracker)?;
        if let Some(again) = cells.iter().skip(time + 1).find(|cell| cell.eq_ignore_ascii_case(&cells[time])) {
            let again = excerpt(again);
            return Err(bad_header(format!(
                "\"{again}\" appears twice; keep one time column, or use a row for each ball"
            )));
        }
        let is_kinovea = axis_columns(&positions, 'x').iter().all(|column| column.ball.contains('/'));
        let mut stated = stated_conventions(cells, time, &pairs, is_tracker || is_kinovea)?;
        // A video program's velocities are only its positions' differences.
        if stated.kind != FileKind::Video {
            pairs.iter_mut().for_each(|pair| pair.logged = logged_columns(cells, pair.x));
            let unit_of = |index: usize| split_unit(&cells[pairs.first()?.logged[index]?]).1;
            stated.conventions.velocity_unit = unit_of(1).and_then(|unit| parse_velocity_unit(unit).ok());
            stated.conventions.spin_unit = unit_of(4).or(unit_of(6)).and_then(|unit| parse_spin_unit(unit).ok());
        }
        let is_long_form = pairs.len() == 1;
        let ball = if is_long_form { find(cells, &BALL_HEADINGS) } else { None };
        let preset = if stated.kind == FileKind::KnownFormat { find(cells, &["preset"]) } else { None };
        Ok(Self { time, ball, shot: find(cells, &["shot", "shotid"]), preset, pairs, stated, lacks_y })
    }

    pub fn is_read(&self, column: usize) -> bool {
        let is_of =
            |pair: &PositionColumns| column == pair.x || column == pair.y || pair.logged.contains(&Some(column));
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
        columns.retain(|column| column.ball.is_empty() || (!is_long_form && is_a_ball_name(column.ball)));
    }
    columns
}

fn is_a_ball_name(name: &str) -> bool {
    const WORDS: [&str; 12] =
        ["ball", "cue", "object", "white", "yellow", "red", "green", "brown", "blue", "pink", "black", "orange"];
    let name = name.to_lowercase();
    name.chars().all(|c| c.is_ascii_digit()) || WORDS.iter().any(|word| name.starts_with(word))
}

fn pairs(cells: &[String], above: &[String], is_tracker: bool) -> Result<Vec<PositionColumns>> {
    let xs = axis_columns(cells, 'x');
    let mut ys = axis_columns(cells, 'y');
    if xs.len() != ys.len() || xs.len() > MAX_BALLS {
        let counts = format!("there are {} x columns and {} y columns", xs.len(), ys.len());
        return Err(bad_header(format!("{counts}; give one of each for up to 1,000 balls")));
    }
    let has_titles = is_tracker || xs.len() > 1;
    let mut pairs = Vec::<PositionColumns>::new();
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
        pairs.push(PositionColumns { ball, x: x.index, y: ys.remove(partner).index, logged: [None; 7] });
    }
    Ok(pairs)
}

fn stated_conventions(
    cells: &[String],
    time: usize,
    pairs: &[PositionColumns],
    is_video: bool,
) -> Result<StatedConventions> {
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
    let conventions = Conventions {
        units: unit.and_then(|unit| unit.parse().ok()),
        time_unit: unit_of(time)
            .and_then(|unit| parse_time_unit(unit).ok())
            .or_else(|| time_unit_in_name(&cells[time])),
        ..Conventions::default()
    };
    let is_our_export =
        unit.is_none() && ["state", "z", "vx", "wz", "slip"].iter().all(|name| find(cells, &[name]).is_some());
    let is_in_pixels = unit.is_some() && conventions.units.is_none();
    let (time_name, time_unit) = split_unit(&cells[time]);
    // A unit such as `mm:ss` only says how the clock is written.
    let names_a_time_unit = STEP_HEADINGS.iter().any(|name| time_name.eq_ignore_ascii_case(name))
        || time_unit.is_some_and(|unit| !unit.contains(':'));
    let unknown_time_unit = (names_a_time_unit && conventions.time_unit.is_none()).then(|| excerpt(&cells[time]));
    Ok(if is_our_export {
        let ours = Conventions {
            units: Some(Units::METRES),
            origin: Some(Origin::Centre),
            time_unit: Some(1.0),
            ..Conventions::default()
        };
        StatedConventions::new(FileKind::KnownFormat, conventions.or(ours))
    } else if is_video || is_in_pixels {
        StatedConventions { kind: FileKind::Video, conventions, unknown_time_unit }
    } else {
        StatedConventions { kind: FileKind::HeadedTable, conventions, unknown_time_unit }
    })
}
