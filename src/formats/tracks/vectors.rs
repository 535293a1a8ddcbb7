//! A vector in one cell, as engines print it: `(1, 2, 3)`, `Vec2(1, 2)`, `[1. 2. 3.]`, `<1; 2>` or `X=1 Y=2 Z=3`.
//!
//! A column of such cells is spread into a column for each axis, and is then read like any other.

use super::numbers;
use crate::formats::axes::AXIS_NAMES;
use crate::formats::non_finite::is_not_finite;

const OPENING: [char; 4] = ['(', '[', '{', '<'];
const CLOSING: [char; 4] = [')', ']', '}', '>'];

/// The two or three numbers in a cell, as text.
pub fn components(cell: &str) -> Option<Vec<String>> {
    let inside = match cell.split_once(OPENING) {
        Some((type_name, rest)) if type_name.chars().all(|c| c.is_alphanumeric() || " .:_".contains(c)) => {
            let inside = rest.trim_start_matches(OPENING).strip_suffix(CLOSING)?;
            // `nan(ind)` has a bracket of its own.
            if rest.starts_with(OPENING) { inside.strip_suffix(CLOSING)? } else { inside }
        }
        _ => cell,
    };
    let inside = inside.replace(": ", ":");
    // A comma with no space after it may be a decimal mark, so it parts the numbers only if nothing else does.
    let separator = [";", ", "].into_iter().find(|separator| inside.contains(separator));
    let parts: Vec<&str> = match separator {
        Some(separator) => inside.split(separator).collect(),
        None if inside.trim().contains(' ') => inside.split_whitespace().collect(),
        None => inside.split(',').collect(),
    };
    let number = |(part, axis): (&&str, &str)| {
        let labelled = part.trim().split_once(['=', ':']).filter(|(label, _)| label.eq_ignore_ascii_case(axis));
        let number = labelled.map_or(*part, |(_, number)| number).trim();
        (numbers::parse(number).is_some() || is_not_finite(number)).then(|| number.to_owned())
    };
    if (2..=3).contains(&parts.len()) { parts.iter().zip(AXIS_NAMES).map(number).collect() } else { None }
}

/// The components of a cell that could not also be one number, as 1,5 and 1 020 could.
pub fn unambiguous_components(cell: &str) -> Option<Vec<String>> {
    let is_one_number = numbers::parse(&numbers::ungrouped(cell, numbers::grouping_mark(cell))).is_some();
    if is_one_number { None } else { components(cell) }
}

/// The heading of one component's column.
pub fn heading_of_axis(heading: &str, axis: usize) -> String {
    match heading.split_once(" (") {
        Some((name, unit)) => format!("{name}.{} ({unit}", AXIS_NAMES[axis]),
        None => format!("{heading}.{}", AXIS_NAMES[axis]),
    }
}

/// Joins again a bracket that the separator has split, as it does where a logger quotes nothing.
pub fn rejoin(cells: Vec<String>, separator: u8) -> Vec<String> {
    let is_open = |cell: &String| cell.matches(OPENING).count() > cell.matches(CLOSING).count();
    if !cells.iter().any(is_open) {
        return cells;
    }
    let glue = if separator == b' ' { " ".into() } else { format!("{} ", char::from(separator)) };
    /// The most cells that one bracket is split into: a rotation has four numbers.
    const MAX_PARTS: usize = 4;
    let mut joined = Vec::new();
    let mut rest = cells.as_slice();
    while !rest.is_empty() {
        let mut lengths = 1..=rest.len().min(MAX_PARTS);
        let length = lengths.find(|&length| !is_open(&rest[..length].concat())).unwrap_or(1);
        joined.push(rest[..length].join(&glue));
        rest = &rest[length..];
    }
    joined
}

/// Which of a table's columns hold vectors.
#[derive(Default)]
pub struct VectorColumns {
    /// For each column, the number of components, if it holds vectors.
    sizes: Vec<Option<usize>>,
}

impl VectorColumns {
    /// Finds the columns of vectors from some of the table's rows.
    pub fn in_rows(rows: &[Vec<String>], columns: usize) -> Self {
        let size = |column: usize| rows.iter().find_map(|row| Some(unambiguous_components(row.get(column)?)?.len()));
        Self { sizes: (0..columns).map(size).collect() }
    }

    pub fn spread_headings(&self, headings: Vec<String>) -> Vec<String> {
        self.spread(headings, |heading, size| (0..size).map(|axis| heading_of_axis(heading, axis)).collect())
    }

    /// Splits each vector into a cell for each axis. A cell that is no such vector is repeated under each axis, where
    /// it is a gap or is refused by name.
    pub fn spread_row(&self, row: Vec<String>) -> Vec<String> {
        self.spread(row, |cell, size| {
            components(cell).filter(|parts| parts.len() == size).unwrap_or_else(|| vec![cell.to_owned(); size])
        })
    }

    fn spread(&self, cells: Vec<String>, split: impl Fn(&str, usize) -> Vec<String>) -> Vec<String> {
        if self.sizes.iter().all(Option::is_none) {
            return cells;
        }
        let spread = |(column, cell): (usize, String)| match self.sizes.get(column) {
            Some(&Some(size)) => split(&cell, size),
            _ => vec![cell],
        };
        cells.into_iter().enumerate().flat_map(spread).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_engines_way_of_printing_a_vector_gives_its_numbers() {
        for cell in [
            "(-0.5, 2)",
            "(-0,5, 2)",
            "Vector2(-0.5,2)",
            "array([-0.5,  2. ])",
            "[-0.5  2. ]",
            "<-0,5; 2>",
            "X=-0.5 Y=2",
            "{X:-0.5 Y:2}",
            "Vec2 { x: -0.5, y: 2.0 }",
            "-0.5 2",
        ] {
            let parts = unambiguous_components(cell).unwrap_or_else(|| panic!("{cell}"));
            assert_eq!(parts.iter().map(|part| numbers::parse(part)).collect::<Vec<_>>(), [Some(-0.5), Some(2.0)]);
        }
        assert_eq!(unambiguous_components("(-nan(ind), inf)").unwrap(), ["-nan(ind)", "inf"]);
        for cell in ["1,5", "1 020", "1,020.5", "(1, 2, 3, 4)", "ball 2", "(1, 2", "Y=1 X=2", "0:01 2"] {
            assert_eq!(unambiguous_components(cell), None, "{cell}");
        }
    }
}
