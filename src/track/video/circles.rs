//! Finds the balls in one frame, as circles of a size that the camera fixes.
//!
//! Each solid region of the foreground is explained greedily: the likeliest circle is taken, and the rims that it covers
//! no longer count against the others. So balls that touch or overlap are found one behind another.

use glam::{DMat2, DVec2};

use super::background::Background;
use super::grid::{Cell, Grid, Picture, centre_of};
use super::rim::{Circle, Evidence};
use super::sighting::{Look, Observation, STRIDE, Sighting};
use super::view::View;
use crate::sim::math::stats;

/// A region holds at most this many balls, and a table has at most this many regions. More is not billiards.
const MAX_COUNT: usize = 64;
/// A circle that is this round is taken for a ball. The knuckles of a hand seldom reach it.
const ROUND: f32 = 0.6;

/// What stays the same from frame to frame.
pub struct CircleFinder {
    view: View,
    pub background: Background,
    is_hidden: Grid<bool>,
    /// A ball's silhouette, in squares of [`Self::COARSE`] pixels.
    silhouettes: Grid<DMat2>,
}

impl CircleFinder {
    const COARSE: usize = 8;

    pub fn new(still: &Picture, view: View) -> Self {
        let [width, height] = [still.width, still.height].map(|side| side.div_ceil(Self::COARSE));
        let silhouette = |cell: Cell| view.silhouette(view.ball_at(centre_of(cell) * Self::COARSE as f64));
        let is_hidden = still.like(|cell| view.is_behind_a_cushion(centre_of(cell)));
        let background = Background::new(still, &is_hidden, &view);
        let mut finder = Self { view, background, is_hidden, silhouettes: Grid::from_fn(width, height, silhouette) };
        finder.take_the_size_of_the_balls_in(still);
        finder
    }

    /// The table's size may have been given wrongly, and bright balls bloom. Either makes them look another size.
    fn take_the_size_of_the_balls_in(&mut self, still: &Picture) {
        /// Each round can correct the size by about a tenth.
        const ROUNDS: usize = 2;
        let foreground = self.background.foreground(still);
        for _ in 0..ROUNDS {
            let evidence = Evidence { picture: still, foreground: &foreground, is_hidden: &self.is_hidden };
            let regions = self.solid(&evidence).regions();
            let circles = regions.iter().take(MAX_COUNT).flat_map(|region| self.circles_in(region, &evidence));
            let sizes = circles.filter(|circle| circle.roundness > ROUND).map(|circle| circle.size);
            let size = stats::quantile(sizes, 0.5).unwrap_or(1.0);
            self.silhouettes.cells.iter_mut().for_each(|silhouette| *silhouette *= size);
        }
    }

    fn circle_at(&self, centre: DVec2) -> Circle {
        Circle::new(centre, self.silhouettes.at(centre / Self::COARSE as f64))
    }

    /// `earlier` is what the frame before showed.
    pub fn observe(
        &self,
        time: f64,
        picture: &Picture,
        foreground: &Grid<u8>,
        earlier: Option<&Observation>,
    ) -> Observation {
        let evidence = Evidence { picture, foreground, is_hidden: &self.is_hidden };
        let solid = self.solid(&evidence);
        let mut regions = solid.clone().regions();
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        let sighting = |(circle, look): (Circle, Look)| Sighting {
            time,
            place: self.view.ball_at(circle.centre),
            pixel: circle.centre,
            radius: circle.radius(),
            colour: evidence.mean_colour(&circle),
            cloth: self.background.cloth_at(circle.centre),
            roundness: circle.roundness,
            look,
        };
        let mut balls: Vec<_> =
            regions.iter().take(MAX_COUNT).flat_map(|region| self.balls_in(region, &evidence, earlier)).collect();
        balls.retain(|(circle, _)| self.is_in_play(self.view.ball_at(circle.centre)));
        balls.sort_by(|a, b| a.1.cmp(&b.1).then(b.0.roundness.total_cmp(&a.0.roundness)));
        for worse in (1..balls.len()).rev() {
            if balls[..worse].iter().any(|(better, _)| self.overlap(better, &balls[worse].0)) {
                balls.remove(worse);
            }
        }
        let sightings = balls.into_iter().map(sighting).collect();
        Observation { time, sightings, solid }
    }

    /// A potted ball may still be in sight, but there is a hole under it.
    fn is_in_play(&self, place: DVec2) -> bool {
        let foot = self.view.pixel_of(place.extend(0.0));
        self.view.has_room_at(place) && (self.is_hidden.at(foot) || !self.background.is_a_hole_at(foot, &self.view))
    }

    /// Where the foreground is thicker than a cue's shaft or a painted line, in squares of [`STRIDE`] pixels.
    fn solid(&self, evidence: &Evidence<'_>) -> Grid<bool> {
        /// A ball's highlight or number may be as pale as the cloth, so a pixel of its own needs only this level.
        const MIN_LEVEL: u8 = super::background::FULL / 8;
        let [width, height] = [self.is_hidden.width, self.is_hidden.height].map(|side| side / STRIDE);
        let mut solid = Grid::filled(width, height, false);
        for (y, row) in solid.cells.chunks_mut(width).enumerate() {
            let levels = evidence.foreground.row(y * STRIDE + STRIDE / 2).iter().skip(STRIDE / 2).step_by(STRIDE);
            for (x, (is_solid, &level)) in row.iter_mut().zip(levels).enumerate() {
                *is_solid = level > MIN_LEVEL && evidence.is_filled(&self.circle_at(centre_of([x, y]) * STRIDE as f64));
            }
        }
        solid
    }

    fn circles_in(&self, region: &[Cell], evidence: &Evidence<'_>) -> Vec<Circle> {
        /// No ball's centre shows nearer than this to another's, in radii, or it would be all but hidden.
        const MIN_SEPARATION: f64 = 0.9;
        /// A circle that is found changes the promise of those within this many radii.
        const INFLUENCE: f64 = 2.4;
        /// A guess that is a little off its ball has at least this promise.
        const MIN_PROMISE: f32 = 0.35;
        /// What is less round than this is no ball, even a blurred one that is half hidden.
        const MIN_ROUNDNESS: f32 = 0.4;
        /// Guesses are about this many radii apart.
        const SPACING: f64 = 0.33;
        let pixel_of = |cell: &Cell| centre_of(*cell) * STRIDE as f64;
        let spacing = (SPACING * self.circle_at(pixel_of(&region[0])).radius() / STRIDE as f64).max(1.0) as usize;
        let centres = region.iter().filter(|[x, y]| x % spacing == 0 && y % spacing == 0).map(pixel_of);
        let centres = centres.filter(|&pixel| self.view.has_room_at(self.view.ball_at(pixel)));
        let guess = |centre: DVec2| (self.circle_at(centre), evidence.promise(&self.circle_at(centre), &[]));
        let mut guesses: Vec<(Circle, f32)> = centres.map(guess).collect();
        let mut found: Vec<Circle> = Vec::new();
        for _ in 0..MAX_COUNT {
            let best = guesses.iter().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some(&(best, _)) = best.filter(|(_, promise)| *promise > MIN_PROMISE) else { break };
            let circle = evidence.fitted(best, &found);
            guesses.retain(|(other, _)| !best.covers(other.centre, MIN_SEPARATION));
            if circle.roundness > MIN_ROUNDNESS
                && !found.iter().any(|other| other.covers(circle.centre, MIN_SEPARATION))
            {
                found.push(circle);
                for (other, promise) in guesses.iter_mut().filter(|(other, _)| circle.covers(other.centre, INFLUENCE)) {
                    *promise = evidence.promise(other, &found);
                }
            }
        }
        found
    }

    /// Whether two circles are too near on the table to be two balls.
    fn overlap(&self, one: &Circle, other: &Circle) -> bool {
        /// Two touching balls may be measured this many radii apart, far from the camera.
        const MIN_RADII: f64 = 1.45;
        self.view.ball_at(one.centre).distance(self.view.ball_at(other.centre)) < MIN_RADII * self.view.ball_radius
    }

    /// What may be balls in a region.
    fn balls_in(&self, region: &[Cell], evidence: &Evidence<'_>, earlier: Option<&Observation>) -> Vec<(Circle, Look)> {
        /// A region is all balls if this share of it is within so many radii of their centres.
        const MIN_EXPLAINED: f64 = 0.75;
        const WITH_ITS_SHADOW: f64 = 1.3;
        /// A circle as round as this is a ball, whatever it touches.
        const SURELY_A_BALL: f32 = 0.8;
        /// One that is alone on the open cloth need only be as round as this.
        const ROUND_IF_ALONE: f32 = 0.48;
        /// One ball and its shadow cover no more than this many of its discs.
        const MAX_DISCS: f64 = 1.8;
        /// A streak longer than this, as a standard deviation in radii, is no ball with its shadow.
        const LONG: f64 = 0.68;
        let pixels: Vec<DVec2> = region.iter().map(|&cell| centre_of(cell) * STRIDE as f64).collect();
        let circles = self.circles_in(region, evidence);
        // Two slow balls that overlap have a streak's shape too, but were there a frame ago.
        let is_new = earlier
            .is_some_and(|earlier| 3 * region.iter().filter(|&&cell| !earlier.solid[cell]).count() > region.len());
        let streak = self.streak(&pixels).filter(|(_, length)| is_new || *length < LONG);
        if let (Some((middle, _)), [one, other, ..]) = (streak, &circles[..])
            && is_new
            && (self.overlap(one, other) || evidence.are_the_ends_of_a_streak(one, other))
            && one.roundness < SURELY_A_BALL
        {
            return vec![(middle, Look::Blurred)];
        }
        let first = self.circle_at(pixels[0]);
        let discs = (pixels.len() * STRIDE * STRIDE) as f64 / (std::f64::consts::PI * first.radius() * first.radius());
        let is_long = streak.is_some_and(|(_, length)| length > LONG);
        let is_alone = discs < MAX_DISCS && !is_long && !self.view.shows_a_pocket(first.centre);
        let best = circles.iter().map(|circle| circle.roundness).fold(0.0, f32::max);
        let least = if is_alone { best.clamp(ROUND_IF_ALONE, ROUND) } else { ROUND };
        let round: Vec<&Circle> = circles.iter().filter(|circle| circle.roundness >= least).collect();
        if let Some((circle, _)) = streak.filter(|_| round.is_empty()) {
            return vec![(circle, Look::Blurred)];
        }
        let is_explained = |pixel: &&DVec2| round.iter().any(|circle| circle.covers(**pixel, WITH_ITS_SHADOW));
        let is_all_balls = pixels.iter().filter(is_explained).count() as f64 > MIN_EXPLAINED * pixels.len() as f64;
        let least = if is_all_balls { least } else { SURELY_A_BALL };
        circles
            .iter()
            .map(|&circle| (circle, if circle.roundness >= least { Look::Round } else { Look::Doubtful }))
            .collect()
    }

    /// A long exposure draws a fast ball as a streak, whose middle is the ball's place. A circle would take one end.
    /// Returns that middle, and the length.
    fn streak(&self, pixels: &[DVec2]) -> Option<(Circle, f64)> {
        /// A streak's length and width, as its standard deviations in radii. A disc's are a half.
        const LENGTHS: std::ops::Range<f64> = 0.4..2.5;
        const WIDTHS: std::ops::Range<f64> = 0.25..0.62;
        let count = pixels.len() as f64;
        let circle = self.circle_at(pixels.iter().sum::<DVec2>() / count);
        let to_radii = circle.silhouette.inverse();
        let offsets = || pixels.iter().map(|&pixel| to_radii * (pixel - circle.centre));
        let spread = offsets().map(DVec2::length_squared).sum::<f64>() / count;
        // Squaring an offset as a complex number doubles its angle, so that the two ends add up.
        let elongation = offsets().map(|offset| offset.rotate(offset)).sum::<DVec2>().length() / count;
        let [length, width] = [spread + elongation, spread - elongation].map(|twice| (0.5 * twice).max(0.0).sqrt());
        (LENGTHS.contains(&length) && WIDTHS.contains(&width)).then_some((circle, length))
    }
}
