//! The last row of a table whose logger crashed while writing it.
//!
//! Such a row has no line end. But many whole files lack their last line end too, so the row must also look cut.

use super::numbers;
use crate::formats::non_finite::is_not_finite;

/// How many of the rows before the last one it is compared with.
pub const ROWS_COMPARED: usize = 200;

/// Whether the last row of a table, which has no line end, was cut short.
///
/// `is_read` says which columns matter, and `ball` is the column that names each row's ball.
pub fn is_cut(last: &[String], earlier: &[Vec<String>], ball: Option<usize>, is_read: impl Fn(usize) -> bool) -> bool {
    let (Some(cell), Some(fewest_cells)) = (last.last(), earlier.iter().map(Vec::len).min()) else { return false };
    if last.len() < fewest_cells {
        return true;
    }
    let column = last.len() - 1;
    if !is_read(column) {
        return false;
    }
    let of_any_ball: Vec<&str> = earlier.iter().filter_map(|row| Some(row.get(column)?.as_str())).collect();
    if Some(column) == ball {
        return !of_any_ball.contains(&cell.as_str()) && of_any_ball.iter().any(|name| name.starts_with(cell.as_str()));
    }
    let of_its_ball = earlier.iter().filter(|row| ball.is_none_or(|ball| row.get(ball) == last.get(ball)));
    let of_its_ball: Vec<&str> = of_its_ball.filter_map(|row| Some(row.get(column)?.as_str())).collect();
    let Some(previous) = of_its_ball.last().filter(|previous| numbers::parse(previous).is_some()) else { return false };
    match numbers::parse(cell) {
        None if is_not_finite(cell) => false,
        None if numbers::is_gap(cell) => cell.is_empty() || cell == "-",
        None => true,
        Some(value) => {
            lacks_fixed_decimals(cell, &of_any_ball) || (cell.len() < previous.len() && is_outlier(value, &of_its_ball))
        }
    }
}

fn decimals(cell: &str) -> usize {
    cell.split_once(['.', ',']).map_or(0, |(_, rest)| rest.chars().take_while(char::is_ascii_digit).count())
}

/// Whether the column is printed with a fixed number of decimals, and this cell has fewer.
fn lacks_fixed_decimals(cell: &str, column: &[&str]) -> bool {
    let usual = column.first().map_or(0, |first| decimals(first));
    // Only a fixed format writes a zero that it does not need.
    let is_padded = usual > 1 && column.iter().any(|cell| cell.ends_with('0'));
    is_padded && column.iter().all(|cell| decimals(cell) == usual) && decimals(cell) < usual
}

/// Whether a value is much further off the line through the two before it than the values before it were.
fn is_outlier(value: f64, column: &[&str]) -> bool {
    /// Only the latest values show how smooth the motion is now.
    const RECENT_VALUES: usize = 8;
    /// An outlier's residual is over this many times the largest before it.
    const OUTLIER_RATIO: f64 = 3.0;
    /// The share of a value that arithmetic on decimal fractions leaves over.
    const RELATIVE_TOLERANCE: f64 = 1e-9;
    let recent = &column[column.len().saturating_sub(RECENT_VALUES)..];
    let values: Vec<f64> = recent.iter().filter_map(|cell| numbers::parse(cell)).chain([value]).collect();
    let residuals: Vec<f64> =
        values.array_windows().map(|[first, second, third]| third - 2.0 * second + first).collect();
    let Some((residual, earlier)) = residuals.split_last() else { return false };
    let largest_earlier = earlier.iter().map(|residual| residual.abs()).fold(0.0, f64::max);
    residual.abs() > OUTLIER_RATIO * largest_earlier + RELATIVE_TOLERANCE * (1.0 + value.abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_is_cut(cells: &str) -> bool {
        let rows: Vec<Vec<String>> = cells.split(' ').map(|cell| vec!["0".into(), cell.into()]).collect();
        let (last, earlier) = rows.split_last().unwrap();
        is_cut(last, earlier, None, |_| true)
    }

    #[test]
    fn a_number_is_cut_if_its_format_or_its_motion_shows_it() {
        for cells in ["0.1200 0.1234 0.126", "0.1 0.1 0", "1021 1034 10", "5.1e-2 5.2e-2 5.3", "0.25 0.5 -", "0.1 1e"] {
            assert!(last_is_cut(cells), "{cells}");
        }
        for cells in ["0.1200 0.1234 0.1268", "0.2 0.1 0", "0.125 0.1875 0.25", "102 100 98", "0.5 0.5 NaN"] {
            assert!(!last_is_cut(cells), "{cells}");
        }
    }
}
