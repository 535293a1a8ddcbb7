//! One plot as a picture, or as a table of the points that it draws.

use std::io;
use std::path::Path;

use super::csv::{text_cell, writer};
use crate::error::Result;
use crate::formats;
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::plot::{Figure, Style};
use crate::output::figure::svg::Picture;

pub const PLOT_FORMATS: &[&str] = &["svg", "png", "csv"];

/// Writes a plot in the format that the path's extension names.
pub fn save_plot(figure: &Figure, path: &Path) -> Result<()> {
    let bytes =
        plot_as(figure, super::format_of(path, PLOT_FORMATS)?).map_err(|error| error.in_file(path.display()))?;
    formats::write_atomically(path, |out| out.write_all(&bytes))
}

/// The contents of a plot's file, in one of [`PLOT_FORMATS`].
pub fn plot_as(figure: &Figure, format: &str) -> Result<Vec<u8>> {
    match format {
        "csv" => {
            let mut bytes = Vec::new();
            write_points(figure, &mut bytes).expect("a list always has room");
            Ok(bytes)
        }
        "png" => Picture::of_figure(figure).to_png(),
        _ => Ok(Picture::of_figure(figure).to_svg().into()),
    }
}

/// A row for each point. A layer's value is its own thickness, and not its height in the stack.
pub fn write_points(figure: &Figure, out: impl io::Write) -> io::Result<()> {
    let mut table = writer(out);
    if let Some(map) = &figure.map {
        return write_cells(map, table);
    }
    let quantity = format!("{}, {}", figure.title, figure.y_label);
    table.serialize(["series", "run", &figure.x_label, quantity.trim_end_matches(", ")].map(text_cell))?;
    for series in figure.series.iter().filter(|series| series.style != Style::Unseen) {
        for [x, y] in series.cut_to(figure.x_range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY])) {
            table.serialize((text_cell(&series.name), if series.ghost { "B" } else { "A" }, x, y + 0.0))?;
        }
    }
    table.flush()
}

/// A row for each cell that has a value.
fn write_cells(map: &HeatMap, mut table: csv::Writer<impl io::Write>) -> io::Result<()> {
    let quantity = format!("{}, {}", map.title, map.unit);
    table.serialize([&map.labels[0], &map.labels[1], quantity.trim_end_matches(", ")].map(text_cell))?;
    for (centre, value) in map.cells().filter(|(_, value)| !value.is_nan()) {
        match map.classes.get(value as usize) {
            Some(class) => table.serialize((centre, class))?,
            None => table.serialize((centre, value + 0.0))?,
        }
    }
    table.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::output::figure::palette;
    use crate::output::figure::plot::Series;

    fn text_of(figure: &Figure) -> String {
        let mut bytes = Vec::new();
        write_points(figure, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn a_line_that_crosses_a_zoomed_view_has_its_ends_there_and_stems_do_not() {
        let series = |name, style| Series::new(name, palette::BLUE, style, [[0.0, 0.0], [4.0, 8.0]]);
        let figure = Figure::new("Slip", "t", "m/s", vec![series("line", Style::Line), series("stems", Style::Stems)]);
        let zoomed = Figure { x_range: Some([1.0, 2.0]), ..figure };
        assert_eq!(text_of(&zoomed), "series,run,t,\"Slip, m/s\"\nline,A,1.0,2.0\nline,A,2.0,4.0\n");
    }

    #[test]
    fn a_heat_map_has_a_row_for_each_cell_with_a_value() {
        let map = HeatMap {
            title: "verdict".into(),
            labels: ["aim".into(), "speed".into()],
            unit: String::new(),
            ranges: [[8.0, 9.0], [1.0, 3.0]],
            size: [2, 2],
            values: vec![0.0, 1.0, f64::NAN, 0.0],
            classes: vec!["missed".into(), "scored".into()],
        };
        assert_eq!(text_of(&map.figure()), "aim,speed,verdict\n8.0,1.0,missed\n9.0,1.0,scored\n9.0,3.0,missed\n");
    }
}
