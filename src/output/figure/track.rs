//! A measured track's paths and speeds.

use glam::DVec2;

use super::palette;
use super::plot::{Figure, Series, Style};
use crate::sim::model::Scene;
use crate::track::speeds::speeds;
use crate::track::{BallTrack, Track};

fn each_ball(track: &Track, series: impl Fn(&BallTrack, palette::Ink) -> Series) -> Vec<Series> {
    let inks = palette::of_balls(track.balls.iter().map(|trail| trail.id.as_str()));
    track.balls.iter().zip(inks).map(|(trail, ink)| series(trail, ink)).collect()
}

pub fn speed_figure(track: &Track) -> Figure {
    let columns = (400 / track.balls.len()).max(4);
    let series = each_ball(track, |trail, ink| {
        Series::new(format!("{} measured", trail.id), ink, Style::Dots, speeds(trail)).thinned(columns)
    });
    Figure::new("Speed", "time, s", "m/s", series)
}

/// The paths from above, inside the cushion lines.
pub fn path_figure(track: &Track, table: &Scene) -> Figure {
    let half = table.params.half_size();
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|signs| (half * DVec2::from(signs)).to_array());
    let mut series = each_ball(track, |trail, ink| {
        Series::new(&trail.id, ink, Style::Line, trail.samples.iter().map(|sample| sample.position.to_array()))
    });
    series.push(Series::new("", palette::GREY, Style::Thin, corners));
    Figure::new("Paths", "x, m", "y, m", series)
}
