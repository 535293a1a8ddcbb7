//! A measured track's paths and speeds.

use glam::DVec2;

use super::palette;
use super::plot::{COLUMNS, Figure, Series, Style, TIME};
use crate::sim::model::Scene;
use crate::track::speeds::speeds;
use crate::track::{BallTrack, Track};

fn each_ball(track: &Track, series: impl Fn(&BallTrack, palette::Ink) -> Series) -> Vec<Series> {
    let inks = palette::of_balls(track.balls.iter().map(|ball_track| ball_track.id.as_str()));
    track.balls.iter().zip(inks).map(|(ball_track, ink)| series(ball_track, ink)).collect()
}

pub fn speed_figure(track: &Track) -> Figure {
    let columns = (COLUMNS / track.balls.len()).max(4);
    let series = each_ball(track, |ball_track, ink| {
        Series::new(format!("{} measured", ball_track.id), ink, Style::Dots, speeds(ball_track)).thinned(columns)
    });
    Figure::new("Speed", TIME, "m/s", series)
}

/// The paths from above, inside the cushion lines.
pub fn path_figure(track: &Track, table: &Scene) -> Figure {
    let half = table.params.half_size();
    let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|signs| (half * DVec2::from(signs)).to_array());
    let mut series = each_ball(track, |ball_track, ink| {
        Series::new(
            &ball_track.id,
            ink,
            Style::Line,
            ball_track.samples.iter().map(|sample| sample.position.to_array()),
        )
    });
    series.push(Series::new("", palette::GREY, Style::Thin, corners));
    Figure::new("Paths", "x, m", "y, m", series)
}
