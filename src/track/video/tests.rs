//! The tracker on drawn clips, against the runs that they were drawn from.

use glam::DVec2;

use super::drawn::{AT_A_CORNER, BEHIND_AN_END, Film, RATE, SIZE};
use super::outline::ClothOutline;
use super::{ClipWarningKind, Frame, Grid, Tracked, Tracker};
use crate::error::Result;
use crate::sim::math::random::Random;
use crate::sim::math::{sincos, stats};
use crate::sim::model::{Edge, Preset, Scene};
use crate::track::{Track, opening};

const ONE_SHOT: [[f64; 4]; 1] = [[1.2, 3.0, 0.0, 0.2]];

fn film(preset: &str, strokes: &[[f64; 4]]) -> Film {
    Film::new(Scene::new(Preset::open(preset).unwrap()), AT_A_CORNER, strokes)
}

pub fn follow(film: &Film, frames: impl Iterator<Item = Frame>) -> Result<Tracked> {
    let mut tracker = Tracker::new(&film.still(), film.camera(), film.table.params.table.edge == Edge::Pockets);
    frames.for_each(|frame| tracker.push(&frame));
    tracker.finish()
}

/// The RMS distance of the worst ball from where it was drawn, m. Each is known by its colour.
fn error(film: &Film, track: &Track) -> f64 {
    let of_ball = |(ball, id): (usize, &str)| {
        let samples = &track.balls[track.ball_index(id).unwrap()].samples;
        let miss = |sample: &crate::track::Sample| {
            Some(film.balls_at(track.clock_start + sample.t)[ball]?.truncate().distance(sample.position))
        };
        stats::rms(samples.iter().filter_map(miss))
    };
    assert_eq!(track.balls.len(), 4, "{:?}", track.ball_ids().collect::<Vec<_>>());
    ["white", "red", "yellow", "black"].into_iter().enumerate().map(of_ball).fold(0.0, f64::max)
}

/// A pixel is 3 to 8 mm of this table, and a circle is fitted to better than one.
const ONE_PIXEL: f64 = 0.005;

fn kinds(tracked: &Tracked) -> Vec<ClipWarningKind> {
    tracked.warnings.iter().map(|warning| warning.kind).collect()
}

#[test]
fn the_corners_are_found_from_an_end_and_from_a_corner_with_or_without_pockets() {
    for (preset, view) in
        [("pool-9ft", BEHIND_AN_END), ("pool-9ft", AT_A_CORNER), ("carom", BEHIND_AN_END), ("carom", AT_A_CORNER)]
    {
        let film = Film::new(Scene::new(Preset::open(preset).unwrap()), view, &ONE_SHOT);
        let still = film.still();
        let found = ClothOutline::find(&still.picture).unwrap().corners(&still, film.table.taped(), None);
        let truth = film.camera().setup().corners;
        assert!(
            found.iter().zip(truth).all(|(found, truth)| found.distance(truth) < 2.0),
            "{preset}: {found:?} {truth:?}"
        );
    }
}

#[test]
fn a_picture_with_no_table_is_refused() {
    let mut random = Random::new(0, 0);
    let disc = |[x, y]: [usize; 2]| {
        if DVec2::new(x as f64, y as f64).distance(DVec2::splat(150.0)) < 90.0 { [20, 150, 90] } else { [0; 3] }
    };
    let pictures = [
        Grid::filled(300, 300, [20, 150, 90]),
        Grid::from_fn(300, 300, |_| [0; 3].map(|_| random.below(256) as u8)),
        Grid::from_fn(300, 300, disc),
    ];
    assert!(pictures.iter().all(|picture| ClothOutline::find(picture).unwrap_err().to_string().contains("no table")));
}

#[test]
fn a_long_clip_is_cut_into_its_shots_and_each_ball_is_followed() {
    let film = film("pool-9ft", &[[1.2, 3.0, 0.0, 0.2], [3.0, -1.0, 0.2, -0.3]]);
    let tracked = follow(&film, film.frames()).unwrap();
    assert_eq!((tracked.tracks.len(), kinds(&tracked)), (2, vec![]));
    for track in &tracked.tracks {
        assert!(error(&film, track) < ONE_PIXEL, "{}", error(&film, track));
        assert!(track.balls.iter().all(|ball_track| ball_track.samples[0].t == 0.0));
        assert_eq!(track.balls[opening::cue_ball(track).unwrap()].id, "white");
    }
}

#[test]
fn a_ball_is_followed_from_under_the_player_and_behind_an_obstacle() {
    let mut film = film("pool-9ft", &ONE_SHOT);
    for (time, seconds) in [(0.0, 0.6..1.25), (2.0, 1.5..2.5)] {
        film.obstacle = Some((film.pixel_of(film.balls_at(time)[0].unwrap()), 35.0, seconds));
        let track = &follow(&film, film.frames()).unwrap().tracks[0];
        assert!(error(&film, track) < ONE_PIXEL, "{}", error(&film, track));
        let white = &track.balls[opening::cue_ball(track).unwrap()];
        assert!(
            white.id == "white" && white.at(f64::MAX).distance(film.balls_at(99.0)[0].unwrap().truncate()) < ONE_PIXEL
        );
    }
}

#[test]
fn a_potted_ball_ends_at_its_pocket() {
    let film = film("pool-9ft", &[[1.6, 0.8, 0.0, 0.0]]);
    let run = &film.shots[0].1.run;
    let pot = run.events.iter().find(|event| event.pocket().is_some() && event.involves(1)).expect("the red drops");
    let tracked = follow(&film, film.frames()).unwrap();
    let track = &tracked.tracks[0];
    let last = track.balls[track.ball_index("red").unwrap()].samples.last().unwrap();
    assert!((pot.t - last.t).abs() < 3.0 / RATE && kinds(&tracked).is_empty(), "{} {} {tracked:?}", pot.t, last.t);
}

#[test]
fn doubled_lost_and_jittered_frames_are_repaired() {
    let film = film("pool-9ft", &ONE_SHOT);
    // Each gives the true time of the picture that is stamped as a frame's.
    let doubled = |frame: f64| 2.0 * (frame / 2.0).floor();
    let lost = |frame: f64| if frame < 60.0 { frame } else { frame + 1.0 };
    let jittered = |frame: f64| frame + 0.25 * sincos(2.2 * frame).0;
    for taken in [doubled, lost, jittered] {
        let retimed =
            |frame: Frame| Frame { picture: film.picture_at(taken((frame.time * RATE).round()) / RATE), ..frame };
        let tracked = follow(&film, film.frames().map(retimed)).unwrap();
        assert_eq!(kinds(&tracked), [ClipWarningKind::ClockRepaired], "{:?}", tracked.warnings);
        assert!(
            error(&film, &tracked.tracks[0]) < ONE_PIXEL,
            "{}: {}",
            tracked.warnings[0],
            error(&film, &tracked.tracks[0])
        );
    }
}

#[test]
fn a_clock_that_drifts_is_warned_of() {
    // A drift shows only in a ball that rolls freely for a second or more, so this one misses the red.
    let film = film("pool-9ft", &[[0.55, 14.0, 0.0, 0.3]]);
    let drifting = |frame: Frame| {
        let late = (frame.time - 2.0).max(0.0);
        Frame { picture: film.picture_at(frame.time + 0.4 * late * late), ..frame }
    };
    assert!(kinds(&follow(&film, film.frames().map(drifting)).unwrap()).contains(&ClipWarningKind::BadClock));
}

#[test]
fn frames_after_the_camera_is_knocked_are_not_used() {
    let film = film("pool-9ft", &ONE_SHOT);
    let knocked_at = |time: f64| {
        follow(
            &film,
            film.frames().map(|frame| {
                let shift = if frame.time < time { DVec2::ZERO } else { DVec2::new(3.0, 5.0) };
                let picture =
                    frame.picture.like(|cell| frame.picture.at((super::grid::centre_of(cell) + shift).min(SIZE)));
                Frame { picture, ..frame }
            }),
        )
    };
    let tracked = knocked_at(4.0).unwrap();
    assert!(kinds(&tracked).contains(&ClipWarningKind::CameraMoved) && error(&film, &tracked.tracks[0]) < ONE_PIXEL);
    assert!(knocked_at(0.5).unwrap_err().to_string().contains("the camera moved"));
}
