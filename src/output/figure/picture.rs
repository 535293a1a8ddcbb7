//! Pictures of the table, alone or above a run's plots.

use std::sync::Arc;

use glam::DVec2;

use super::chart::Chart;
use super::palette::{Ink, Rgb};
use super::paths;
use super::plot::Figure;
use super::plot_picture::CELL;
use super::svg::{Picture, TEXT};
use super::table::{self, Finish, Mark};
use super::traces::{self, Quantity};
use crate::sim::model::{MotionState, Scene};
use crate::sim::run::Shot;

/// The room for a title, in pixels.
const TITLE_HEIGHT: f64 = 34.0;

/// Where the table is in a picture.
#[derive(Clone, Copy)]
pub(super) struct TableViewport {
    /// The pixel at the table's centre.
    origin: DVec2,
    /// Pixels a metre.
    scale: f64,
    /// The size of the picture down to the table's lower edge.
    pub size: DVec2,
}

impl TableViewport {
    /// Places the table under a title, as large as fits in `room`.
    pub fn of(shot: &Shot, room: DVec2) -> Self {
        const MARGIN: f64 = 10.0;
        let half = table::half_extent(&shot.scene.boundary());
        let scale = ((0.5 * room.x - MARGIN) / half.x).min(0.5 * room.y / half.y);
        let origin = DVec2::new(0.5 * room.x, TITLE_HEIGHT + half.y * scale);
        Self { origin, scale, size: DVec2::new(room.x, origin.y + half.y * scale + MARGIN) }
    }

    pub fn pixels(self, metres: f64) -> f64 {
        metres * self.scale
    }

    pub fn place(self, point: DVec2) -> DVec2 {
        self.origin + point * DVec2::new(self.scale, -self.scale)
    }
}

fn slip_if_known(shot: &Shot) -> Chart {
    Chart::Of(if shot.run.lacks_spin() { Quantity::Heading } else { Quantity::Slip })
}

fn title_of(shot: &Shot, ghost: Option<&Shot>) -> String {
    let name = |shot: &Shot| match &shot.run.imported_from {
        Some(source) => source.clone(),
        None => format!("{}, {}", shot.scene.preset.name, shot.scene.params.cushion.model.title()),
    };
    let against = ghost.map_or_else(String::new, |ghost| format!(" (solid) against {} (dashed)", name(ghost)));
    format!("{}: {}{against}", shot.scene.name, name(shot)).trim_start_matches(": ").into()
}

/// A run that the window has pinned, to be drawn dashed in one colour.
#[derive(Clone)]
pub struct PinnedRun {
    pub name: String,
    pub ink: Ink,
    pub shot: Arc<Shot>,
}

/// The finding that a log's picture is about.
#[derive(Clone, Copy)]
pub struct Focus {
    pub time: f64,
    pub place: DVec2,
    pub is_about_spin: bool,
}

impl Picture {
    /// The table, with a second run dashed.
    pub fn of_table(shot: &Shot, ghost: Option<&Shot>) -> Self {
        Self::with_room_under_the_table(shot, ghost, 0.0)
    }

    /// The table and the plots of a run, with a second run dashed. `last` takes the fourth place.
    pub fn of_shot(shot: &Shot, ghost: Option<&Shot>, last: Option<&Figure>) -> Self {
        let mut picture = Self::with_room_under_the_table(shot, ghost, 2.0 * CELL.y);
        let charts = [slip_if_known(shot), Chart::Energy, Chart::Impulses, Chart::Of(Quantity::Speed)];
        let mut figures = charts.map(|chart| chart.comparison(shot, ghost));
        if let Some(last) = last {
            figures[3] = Figure { x_range: figures[3].x_range, ..last.clone() };
        }
        picture.figures(TableViewport::of(shot, 2.0 * CELL).size.y, &figures.each_ref(), 2);
        picture
    }

    fn with_room_under_the_table(shot: &Shot, ghost: Option<&Shot>, room: f64) -> Self {
        let viewport = TableViewport::of(shot, 2.0 * CELL);
        let mut picture = Self::of_paths(shot, ghost, viewport, room);
        picture.balls_at_both_ends(shot, ghost, viewport);
        picture
    }

    /// The table with a title and paths but no balls, and some `room` under it.
    pub(super) fn of_paths(shot: &Shot, ghost: Option<&Shot>, viewport: TableViewport, room: f64) -> Self {
        let mut picture = Self::new(viewport.size + room * DVec2::Y);
        picture.title(&title_of(shot, ghost));
        picture.paths(shot, ghost, viewport);
        picture
    }

    /// A log's own paths, and its plots. With a `focus`, a time and a place, both are centred on that.
    pub fn of_log(shot: &Shot, title: &str, focus: Option<Focus>) -> Self {
        const VIEW: DVec2 = DVec2::new(2.0 * CELL.x, 480.0);
        let mut picture = Self::new(VIEW + (TITLE_HEIGHT + 2.0 * CELL.y) * DVec2::Y);
        let half_table = table::half_extent(&shot.scene.boundary());
        let whole = (VIEW / half_table).min_element() / 2.0;
        let scale = if focus.is_some() { 1.6 * whole } else { whole };
        // The view stays over the table, unless the finding is off it.
        let centre = focus.map_or(DVec2::ZERO, |Focus { place, .. }| {
            let room = (half_table.max(place.abs()) - VIEW / (2.0 * scale)).max(DVec2::ZERO);
            place.clamp(-room, room)
        });
        let middle = VIEW / 2.0 + TITLE_HEIGHT * DVec2::Y;
        let viewport = TableViewport { origin: middle - centre * DVec2::new(scale, -scale), scale, size: VIEW };
        picture.title(title);
        picture.clipped(TITLE_HEIGHT * DVec2::Y, VIEW, |picture| {
            picture.paths(shot, None, viewport);
            picture.balls_at_both_ends(shot, None, viewport);
            if let Some(focus) = focus {
                picture.disc(
                    viewport.place(focus.place),
                    2.0 * shot.scene.params.ball.radius * scale,
                    table::TARGET,
                    true,
                );
            }
        });
        let third = if focus.is_some_and(|focus| focus.is_about_spin) {
            Chart::Of(Quantity::SideSpin)
        } else {
            Chart::Impulses
        };
        let charts = [Chart::Of(Quantity::Speed), Chart::Energy, third, slip_if_known(shot)];
        let mut figures = charts.map(|chart| chart.comparison(shot, None));
        if let Some(Focus { time, .. }) = focus {
            figures.iter_mut().for_each(|figure| figure.count_from(time, "time from the finding, s"));
        }
        picture.figures(TITLE_HEIGHT + VIEW.y, &figures.each_ref(), 2);
        picture
    }

    fn title(&mut self, title: &str) {
        self.text(DVec2::new(12.0, 22.0), "start", 16, TEXT, title);
    }

    pub(super) fn table(&mut self, scene: &Scene, finish: Finish, viewport: TableViewport) {
        let place = |point: DVec2| viewport.place(point);
        for mark in table::static_marks(scene, &scene.boundary(), finish) {
            match mark {
                Mark::Area(corners, fill) => self.area(corners.into_iter().map(place), fill, 1.0),
                Mark::Disc(centre, radius, fill) => {
                    self.disc(place(centre), viewport.pixels(radius).max(1.2), fill, false)
                }
                Mark::Line(points, width, colour) => self.line(points.into_iter().map(place), colour, width, false),
            }
        }
    }

    /// One run's paths, each in the colour of its ball's index.
    pub(super) fn run(&mut self, shot: &Shot, is_dashed: bool, viewport: TableViewport, colour: impl Fn(usize) -> Rgb) {
        for stretch in paths::stretches(&shot.run).into_iter().filter(|stretch| stretch.state != MotionState::Resting) {
            let width = if is_dashed { 1.0 } else { table::path_width(stretch.state) };
            let points = stretch.points.into_iter().map(|point| viewport.place(point));
            self.line(points, colour(stretch.ball), width, is_dashed);
        }
    }

    fn paths(&mut self, shot: &Shot, ghost: Option<&Shot>, viewport: TableViewport) {
        self.table(&shot.scene, Finish::of(&shot.scene), viewport);
        for (shot, is_ghost) in ghost_first(shot, ghost) {
            let inks = traces::inks(shot);
            self.run(shot, is_ghost, viewport, |ball| inks[ball].on_dark);
        }
    }

    /// Adds pinned runs to a picture of [`Self::of_table`] or [`Self::of_shot`], with their names in a line beneath it.
    pub fn with_pins(mut self, shot: &Shot, pins: &[PinnedRun]) -> Self {
        for pin in pins {
            self.run(&pin.shot, true, TableViewport::of(shot, 2.0 * CELL), |_| pin.ink.on_dark);
            self.key_line(&pin.name, pin.ink.on_light);
        }
        self
    }

    /// Makes the picture taller by a line that says what a dashed colour is.
    pub(super) fn key_line(&mut self, name: &str, colour: Rgb) {
        let top = self.grow(20.0);
        self.line([DVec2::new(12.0, top + 7.0), DVec2::new(44.0, top + 7.0)], colour, 1.5, true);
        self.text(DVec2::new(52.0, top + 11.0), "start", 13, TEXT, name);
    }

    fn balls_at_both_ends(&mut self, shot: &Shot, ghost: Option<&Shot>, viewport: TableViewport) {
        for (shot, is_ghost) in ghost_first(shot, ghost) {
            self.balls(shot, shot.run.duration, viewport, true);
            self.balls(shot, 0.0, viewport, is_ghost);
        }
    }

    pub(super) fn balls(&mut self, shot: &Shot, time: f64, viewport: TableViewport, are_hollow: bool) {
        for (ball, ink) in traces::inks(shot).into_iter().enumerate() {
            let (state, motion_state) = shot.run.state_at(ball, time);
            let shrunk = if motion_state.in_play() { 1.0 } else { 0.6 };
            let radius = (shrunk * shot.run.bodies[ball].radius * viewport.scale).max(2.0);
            let colour = if are_hollow { ink.on_dark } else { table::ball_fill(ink) };
            self.disc(viewport.place(state.position.truncate()), radius, colour, are_hollow);
        }
    }
}

/// Each shot with whether it is the ghost, in the order that they are drawn.
pub(super) fn ghost_first<'a>(shot: &'a Shot, ghost: Option<&'a Shot>) -> impl Iterator<Item = (&'a Shot, bool)> {
    ghost.map(|ghost| (ghost, true)).into_iter().chain([(shot, false)])
}
