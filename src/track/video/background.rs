//! The empty table, and how much each pixel of a frame differs from it.
//!
//! A still holds every ball that rested, and often the player's hand. Seen from above, the table is the same all along a
//! rail, and nearly the same across the bed, so long medians in those directions show what is under them.

use std::ops::Range;

use glam::{DVec2, Vec3};

use super::grid::{Cell, Grid, Picture, centre_of, colour, median_colour};
use super::view::View;
use crate::sim::math::{heading, spaced, stats};

/// How far beyond the noses the picture is searched. From a low camera a ball at the far rail reaches this far, m.
const MARGIN: f64 = 0.12;
/// The foreground's level where a pixel is surely no part of the table. Half of it is the dividing line.
pub const FULL: u8 = 255;

pub struct Background {
    /// The still, with the balls painted out.
    picture: Picture,
    /// The table as if it were all cloth and rail, with no pockets or marks.
    plain: Picture,
    /// The pixels of each row that are searched.
    spans: Vec<Range<usize>>,
    /// Pixels spread over the bed, from which a frame's exposure is read.
    probes: Vec<Cell>,
}

/// How surely a colour is something in front of the background, from 0 to 1.
///
/// Shade only scales a colour, so what counts is a difference of hue, or being much darker or brighter.
#[inline]
fn unlikeness(seen: Vec3, background: Vec3) -> f32 {
    /// A difference of hue counts in full at this many levels, plus a share of the background's own.
    const HUE_LEVELS: f32 = 18.0;
    const HUE_SHARE: f32 = 0.12;
    /// The shares of the background's light at which a pixel starts to count, and counts in full.
    const DARK: [f32; 2] = [0.75, 0.4];
    const BRIGHT: [f32; 2] = [1.25, 1.65];
    /// Where the background is darker than this, as in a pocket, its light is no yardstick.
    const MIN_LEVEL: f32 = 70.0;
    let (direction, level) = (background + 1.0).normalize_and_length();
    let along = seen.dot(direction);
    let hue = (seen - along * direction).length() / (HUE_LEVELS + HUE_SHARE * level);
    let light = 1.0 + (along - level) / level.max(MIN_LEVEL);
    let [dark, bright] = [DARK, BRIGHT].map(|[from, to]| (light - from) / (to - from));
    let light = dark.max(bright).max(0.0);
    (hue * hue + light * light).min(1.0)
}

/// The table from above, with nothing on it.
struct Plan {
    picture: Picture,
    /// Half of its length and width, m.
    reach: DVec2,
}

impl Plan {
    /// The side of a cell, m.
    const CELL: f64 = 0.004;

    fn of(still: &Picture, view: &View) -> Self {
        /// Within this of a nose, the table is alike only along that rail, m.
        const RAIL_ZONE: f64 = 0.1;
        let reach = view.half_size + MARGIN;
        let place = |cell: Cell| centre_of(cell) * Self::CELL - reach;
        let [width, height] = (2.0 * reach / Self::CELL).to_array().map(|cells| cells as usize);
        let seen = Grid::from_fn(width, height, |cell| still.at(view.pixel_of_ball(place(cell))));
        let lengthways = Self::median_along(&seen, DVec2::X, view.half_size.x);
        let crossways = Self::median_along(&seen, DVec2::Y, view.half_size.y);
        let both = Self::median_along(&lengthways, DVec2::Y, view.half_size.y);
        let picture = seen.like(|cell| {
            let from_rails = view.half_size - place(cell).abs();
            match from_rails.min_position() {
                _ if from_rails.min_element() > RAIL_ZONE => both[cell],
                0 => crossways[cell],
                _ => lengthways[cell],
            }
        });
        Self { picture, reach }
    }

    /// Each cell's median along an axis, over only what is within `limit` metres of the middle.
    fn median_along(grid: &Picture, axis: DVec2, limit: f64) -> Picture {
        /// Half the median's length, m. The whole is over twice the size of a rack.
        const REACH: f64 = 0.35;
        const SAMPLES: usize = 21;
        /// The median changes slowly along its own axis, so it is taken once for this many cells.
        const STRIDE: f64 = 8.0;
        let middle = 0.5 * grid.size().dot(axis);
        let shrink = DVec2::ONE + (STRIDE - 1.0) * axis;
        let [width, height] = (grid.size() / shrink).ceil().to_array().map(|cells| cells as usize);
        let medians = Grid::from_fn(width, height, |cell| {
            let centre = centre_of(cell) * shrink;
            let along = (centre.dot(axis) - middle) * Self::CELL;
            let window = spaced((along - REACH).max(-limit), (along + REACH).min(limit), SAMPLES);
            median_colour(window.map(|other| grid.at(centre + axis * (other - along) / Self::CELL)))
        });
        grid.like(|cell| medians.at(centre_of(cell) / shrink))
    }

    fn at(&self, place: DVec2) -> Vec3 {
        self.picture.colour_at((place + self.reach) / Self::CELL)
    }
}

impl Background {
    /// `is_hidden` marks the pixels at which a cushion is in the way.
    pub fn new(still: &Picture, is_hidden: &Grid<bool>, view: &View) -> Self {
        /// The probes along each side of the bed.
        const PROBES: usize = 16;
        let plan = Plan::of(still, view);
        let is_searched = |cell: Cell| view.ball_at(centre_of(cell)).abs().cmplt(plan.reach).all();
        let span = |y: usize| {
            let first = (0..still.width).find(|&x| is_searched([x, y]))?;
            Some(first..(first..still.width).rfind(|&x| is_searched([x, y]))? + 1)
        };
        let spans = (0..still.height).map(|y| span(y).unwrap_or_default()).collect();
        let shares = spaced(-0.9, 0.9, PROBES);
        let places = shares.clone().flat_map(|x| shares.clone().map(move |y| DVec2::new(x, y) * view.half_size));
        let probes = places.map(|place| still.cell_at(view.pixel_of_ball(place))).collect();
        let mut background = Self { picture: still.clone(), plain: still.clone(), spans, probes };
        for cell in background.searched() {
            background.plain[cell] = plan.at(view.ball_at(centre_of(cell))).to_array().map(|level| level.round() as u8);
        }
        background.paint_out_the_balls(is_hidden, view);
        background
    }

    fn searched(&self) -> impl Iterator<Item = Cell> + use<> {
        self.spans.clone().into_iter().enumerate().flat_map(|(y, span)| span.map(move |x| [x, y]))
    }

    /// Paints the plain table over whatever is unlike it and thicker than a line. Spots, lines and pockets stay.
    fn paint_out_the_balls(&mut self, is_hidden: &Grid<bool>, view: &View) {
        /// What holds a circle of this many radii is no line or spot.
        const CORE: f64 = 0.35;
        /// The paint reaches this many radii beyond such a circle's centre, to cover a ball's rim and its shadow.
        const COVER: f64 = 1.2;
        /// By a pocket, what has less than this share of the cloth's light is the hole.
        const HOLE_LIGHT: f32 = 0.5;
        let mut is_hole = self.picture.like(|_| false);
        let mut differs = is_hole.clone();
        for cell in self.searched() {
            let place = view.ball_at(centre_of(cell));
            let (seen, empty) = (colour(self.picture[cell]), colour(self.plain[cell]));
            let is_on_the_bed = place.abs().cmplt(view.half_size).all();
            is_hole[cell] = view.shows_a_pocket(centre_of(cell))
                && (!is_on_the_bed || seen.max_element() < HOLE_LIGHT * empty.max_element());
            differs[cell] = !is_hole[cell] && unlikeness(seen, empty) > 0.4;
        }
        let mut is_covered = self.picture.like(|_| false);
        let ring: Vec<DVec2> = (0..8).map(|point| heading(45.0 * f64::from(point))).collect();
        for cell in self.searched().filter(|&cell| differs[cell]) {
            let centre = centre_of(cell);
            let silhouette = view.silhouette(view.ball_at(centre));
            if ring
                .iter()
                .map(|&way| centre + silhouette * way * CORE)
                .all(|pixel| differs.at(pixel) || is_hidden.at(pixel))
            {
                let reach = COVER * silhouette.determinant().abs().sqrt();
                let [[left, top], [right, bottom]] = [-reach, reach].map(|offset| differs.cell_at(centre + offset));
                (top..=bottom).for_each(|y| is_covered.cells[y * differs.width..][left..=right].fill(true));
            }
        }
        for cell in self.searched().filter(|&cell| is_covered[cell] && !is_hole[cell]) {
            self.picture[cell] = self.plain[cell];
        }
    }

    pub fn cloth_at(&self, pixel: DVec2) -> Vec3 {
        colour(self.plain.at(pixel))
    }

    /// Whether a pixel shows the dark of a pocket.
    pub fn is_a_hole_at(&self, pixel: DVec2, view: &View) -> bool {
        /// No shade on the cloth has less than this share of its light.
        const MAX_LIGHT: f32 = 0.25;
        colour(self.picture.at(pixel)).max_element() < MAX_LIGHT * self.cloth_at(pixel).max_element()
            && view.shows_a_pocket(pixel)
    }

    /// Each channel's level in a frame over its level here. A phone changes its exposure as a player leans in.
    fn gain(&self, frame: &Picture) -> Vec3 {
        /// Keeps the ratio of two dark levels near one.
        const PEDESTAL: f64 = 10.0;
        let ratio = |cell: Cell, channel: usize| {
            (f64::from(frame[cell][channel]) + PEDESTAL) / (f64::from(self.picture[cell][channel]) + PEDESTAL)
        };
        let median = |channel: usize| stats::quantile(self.probes.iter().map(|&cell| ratio(cell, channel)), 0.5);
        Vec3::from_array([0, 1, 2].map(|channel| median(channel).unwrap_or(1.0) as f32))
    }

    /// The foreground at one pixel. Where the still kept a scrap of a ball, bare cloth is like only the plain table.
    #[inline]
    fn level(&self, index: usize, seen: Vec3) -> u8 {
        /// So faint a difference is not worth a second look.
        const FAINT: f32 = 0.1;
        let [kept, plain] = [self.picture.cells[index], self.plain.cells[index]];
        let from_kept = unlikeness(seen, colour(kept));
        let least = if from_kept < FAINT { from_kept } else { from_kept.min(unlikeness(seen, colour(plain))) };
        (f32::from(FULL) * least) as u8
    }

    /// How surely each pixel of a frame is in front of the table, from zero to [`FULL`].
    pub fn foreground(&self, frame: &Picture) -> Grid<u8> {
        /// Pixels are passed over this many at a time, if no channel of any differs by more than so many levels.
        const RUN: usize = 16;
        const NOISE: u8 = 14;
        let gain = self.gain(frame);
        let mut foreground = Grid::filled(frame.width, frame.height, 0);
        for (y, span) in self.spans.iter().enumerate() {
            for start in span.clone().step_by(RUN) {
                let run = y * frame.width + start..y * frame.width + span.end.min(start + RUN);
                let [seen, empty] = [frame, &self.picture].map(|picture| picture.cells[run.clone()].as_flattened());
                if seen.iter().zip(empty).map(|(seen, empty)| seen.abs_diff(*empty)).fold(0, u8::max) > NOISE {
                    run.for_each(|index| {
                        foreground.cells[index] = self.level(index, colour(frame.cells[index]) / gain)
                    });
                }
            }
        }
        foreground
    }
}
