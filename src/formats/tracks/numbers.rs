//! Numbers as people's programs write them: with either decimal mark, with grouped thousands, or as a clock.

use std::borrow::Cow;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Reads a finite number with a decimal point or a decimal comma.
pub fn parse(cell: &str) -> Option<f64> {
    cell.parse()
        .or_else(|_| cell.replace(',', ".").replace('−', "-").parse())
        .ok()
        .filter(|number: &f64| number.is_finite())
}

/// Whether a cell says that there is no value.
pub fn is_gap(cell: &str) -> bool {
    const GAPS: [&str; 10] = ["", "-", "na", "n/a", "#n/a", "<na>", "null", "none", "nil", "undefined"];
    GAPS.iter().any(|gap| gap.eq_ignore_ascii_case(cell))
}

/// Seconds, or a clock reading such as 0:01:02.5. With a fourth part, as in 0:00:01:25, that is the decimals.
fn parse_time(cell: &str) -> Option<f64> {
    // The sign belongs to the whole reading, and not to its first part.
    if let Some(reading) = cell.strip_prefix(['-', '−']).filter(|rest| !rest.starts_with(['-', '−'])) {
        return parse_time(reading).map(|seconds| -seconds);
    }
    if let Some((clock, decimals)) = cell.rsplit_once(':').filter(|(clock, _)| clock.matches(':').count() == 2) {
        return parse_time(&format!("{clock}.{decimals}"));
    }
    cell.splitn(3, ':').map(parse).try_fold(0.0, |sum, part| Some(60.0 * sum + part?))
}

/// Reads one file's times: numbers, clock readings, or ISO 8601 dates with a time.
#[derive(Default)]
pub struct Clock {
    /// The start of the first date that was read. Dates count from it, which keeps their fractions of a second exact.
    midnight: Option<DateTime>,
}

impl Clock {
    pub fn seconds(&mut self, cell: &str) -> Option<f64> {
        parse_time(cell).or_else(|| self.since_midnight(cell))
    }

    fn since_midnight(&mut self, cell: &str) -> Option<f64> {
        let in_utc = cell.parse::<Timestamp>().map(|instant| Offset::UTC.to_datetime(instant));
        let moment = in_utc.or_else(|_| cell.parse::<DateTime>()).ok().filter(|_| cell.contains(':'))?;
        let midnight = *self.midnight.get_or_insert(moment.start_of_day());
        Some(moment.duration_since(midnight).as_secs_f64())
    }
}

/// The mark that groups thousands, if a number shows it by having both, as 1,020.5 and 2.100,5 do.
pub fn grouping_mark(cell: &str) -> Option<char> {
    let mark = if cell.rfind('.')? > cell.rfind(',')? { ',' } else { '.' };
    let plain = ungrouped(cell, Some(mark));
    (plain != cell && parse(&plain).is_some()).then_some(mark)
}

/// A number without its thousands separators. A space or an apostrophe can be nothing else, so those always count.
pub fn ungrouped(cell: &str, mark: Option<char>) -> Cow<'_, str> {
    let is_mark = |c: char| Some(c) == mark || matches!(c, ' ' | '\'' | '’' | '\u{a0}' | '\u{202f}');
    let digits = |group: &str| group.chars().take_while(char::is_ascii_digit).count();
    let mut groups = cell.split(is_mark);
    let first = groups.next().unwrap_or_default().trim_start_matches(['+', '-', '−']);
    let has_leading_group = (1..=3).contains(&first.len()) && digits(first) == first.len() && !first.starts_with('0');
    let is_grouped = has_leading_group && cell.contains(is_mark) && groups.all(|group| digits(group) == 3);
    if is_grouped { cell.replace(is_mark, "").into() } else { cell.into() }
}

/// Watches a column for whole numbers with grouped thousands, such as 980 and 1,020, which would read as decimals.
#[derive(Clone, Default)]
pub struct GroupingDetector {
    has_hundreds: bool,
    has_decimals: bool,
    /// The first cell that could be either, and its line.
    first: Option<(String, usize)>,
}

impl GroupingDetector {
    pub fn observe(&mut self, cell: &str, value: f64, line: usize) {
        /// Whole numbers from here up, among decimals below it, suggest that the decimals are really thousands.
        const LARGE_VALUE: f64 = 100.0;
        match cell.chars().find(|c| matches!(c, '.' | ',')) {
            None => self.has_hundreds |= value.abs() >= LARGE_VALUE,
            Some(mark) if value.abs() < LARGE_VALUE && ungrouped(cell, Some(mark)) != cell => {
                self.first.get_or_insert_with(|| (cell.into(), line));
            }
            Some(_) => self.has_decimals = true,
        }
    }

    pub fn ambiguous_cell(&self) -> Option<&(String, usize)> {
        if self.has_hundreds && !self.has_decimals { self.first.as_ref() } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped_in_threes_and_clocks_count_in_sixties() {
        for (cell, value) in [("1,020.5", 1020.5), ("-2.100,5", -2100.5), ("1 234 567,5", 1234567.5), ("1,020", 1.02)] {
            assert_eq!(parse(&ungrouped(cell, grouping_mark(cell))), Some(value));
        }
        assert_eq!(grouping_mark("1,20.5"), None);
        assert_eq!(["0:01:02.5", "0:00:01:25", "1:x"].map(parse_time), [Some(62.5), Some(1.25), None]);
        assert_eq!(["-0:00.50", "−1:01.5", "--1"].map(parse_time), [Some(-0.5), Some(-61.5), None]);
    }

    #[test]
    fn dates_count_on_through_midnight_and_across_zones() {
        let mut clock = Clock::default();
        let cells = ["2026-03-01T23:59:59.75Z", "2026-03-02 00:00:00,25", "2026-03-02T02:00:01+02:00", "2026-03-02"];
        assert_eq!(cells.map(|cell| clock.seconds(cell)), [Some(86399.75), Some(86400.25), Some(86401.0), None]);
    }
}
