//! A run's plots against time. Their size is bounded, however long the run.

use super::energy;
use super::palette::{self, Ink};
use super::plot::{COLUMNS, Figure, Marker, Series, Style, TIME};
use crate::lab::measure::diff::Diff;
use crate::lab::measure::energy::Loss;
use crate::lab::measure::timing::Lap;
use crate::sim::math::spaced;
use crate::sim::model::{MotionState, named_enum};
use crate::sim::run::{Event, EventKind, Run, Segment, Shot};

/// Points that one figure's balls share.
pub(super) const POINT_BUDGET: usize = 6000;
/// A lower speed is the rounding at the end of a stop, and points anywhere, m/s.
const MIN_HEADING_SPEED: f64 = 1e-9;

named_enum! {
    /// Something about one ball that can be plotted.
    Quantity {
        Slip = "Slip speed",
        Speed = "Speed",
        SideSpin = "Side spin",
        Height = "Height",
        Heading = "Heading",
    }
}

impl Quantity {
    pub fn needs_spin(self) -> bool {
        matches!(self, Self::Slip | Self::SideSpin)
    }

    fn unit(self) -> &'static str {
        match self {
            Self::Slip | Self::Speed => "m/s",
            Self::SideSpin => "rad/s",
            Self::Height => "mm",
            Self::Heading => "°",
        }
    }

    pub(super) fn of(self, run: &Run, segment: &Segment, time: f64) -> f64 {
        let state = segment.at(time);
        let body = &run.bodies[segment.ball()];
        match self {
            _ if !segment.state().in_play() => 0.0,
            Self::Slip => state.slip(body.radius).length(),
            Self::Speed => state.velocity.length(),
            Self::SideSpin => state.spin.z,
            Self::Height => 1000.0 * (state.position.z - body.radius),
            Self::Heading if state.velocity.length() < MIN_HEADING_SPEED => 0.0,
            Self::Heading => crate::sim::math::degrees_of(state.velocity.truncate()),
        }
    }
}

pub fn inks(shot: &Shot) -> Vec<Ink> {
    palette::of_balls((0..shot.scene.balls.len()).map(|ball| shot.scene.colour_name(ball)))
}

pub(super) fn moving_balls(run: &Run) -> Vec<usize> {
    (0..run.bodies.len())
        .filter(|&ball| run.spans(ball).any(|(segment, _)| segment.state() != MotionState::Resting))
        .collect()
}

/// The columns that each of `count` series is thinned to, at four points a column.
fn columns_per_series(count: usize) -> usize {
    (POINT_BUDGET / 4 / count.max(1)).clamp(4, COLUMNS)
}

/// A quantity for each ball that moves, sampled on both sides of every event so that a jump plots as a jump.
pub fn ball_figure(shot: &Shot, quantity: Quantity, only: Option<usize>) -> Figure {
    let run = &shot.run;
    let inks = inks(shot);
    let balls = only.map_or_else(|| moving_balls(run), |ball| vec![ball]);
    let columns = columns_per_series(balls.len());
    let samples_per_curve = if balls.len() > 4 { 10 } else { 24 };
    let series = balls.iter().map(|&ball| {
        let points = run.spans(ball).flat_map(|(segment, end)| {
            let straight = segment.motion.acceleration == glam::DVec3::ZERO && segment.motion.spin_rate.z == 0.0;
            let is_linear = straight || (quantity == Quantity::Slip && segment.state() != MotionState::Airborne);
            let samples = spaced(segment.t, end, if is_linear { 2 } else { samples_per_curve });
            samples.map(move |t| [t, quantity.of(run, segment, t)])
        });
        Series::new(shot.id(ball), inks[ball], Style::Line, points).thinned(columns)
    });
    Figure::new(quantity.name(), TIME, quantity.unit(), series.collect())
}

/// What an impulse is plotted as. A jaw counts as a cushion.
pub fn impulse_name(kind: EventKind) -> &'static str {
    if kind.is_rail() { EventKind::Cushion.name() } else { kind.name() }
}

/// The contacts of every ball, or of `only` one.
pub fn contacts(run: &Run, only: Option<usize>) -> impl DoubleEndedIterator<Item = &Event> {
    run.events.iter().filter(move |event| event.kind.is_contact() && only.is_none_or(|ball| event.involves(ball)))
}

/// Normal impulses stand above the axis, and tangential ones hang below it.
pub fn impulse_figure(run: &Run, only: Option<usize>) -> Figure {
    let kinds = [
        (EventKind::Strike, palette::PLAIN, Marker::Triangle),
        (EventKind::Ball, energy::loss_ink(Loss::Balls), Marker::Circle),
        (EventKind::Cushion, energy::loss_ink(Loss::Cushions), Marker::Square),
        (EventKind::Slate, energy::loss_ink(Loss::Slate), Marker::Diamond),
    ];
    let stems = |(kind, ink, marker): (EventKind, Ink, Marker)| {
        let events = contacts(run, only).filter(|event| impulse_name(event.kind) == kind.name());
        let points = events.flat_map(|event| [[event.t, event.normal_impulse], [event.t, -event.tangential_impulse]]);
        Series { marker, ..Series::new(kind.name(), ink, Style::Stems, points) }.thinned(COLUMNS)
    };
    let series = kinds.into_iter().map(stems).filter(|series| !series.points.is_empty());
    Figure::new("Impulses: normal up, tangential down", TIME, "N s", series.collect())
}

/// Two quantities that belong to the same moments.
fn paired_stems(names: [&str; 2], rows: impl Iterator<Item = (f64, [f64; 2])> + Clone) -> Vec<Series> {
    let stems = |which: usize, ink: Ink, marker: Marker| {
        let points = rows.clone().map(|(t, values)| [t, values[which]]);
        Series { marker, ..Series::new(names[which], ink, Style::Stems, points) }.thinned(COLUMNS / 4)
    };
    vec![stems(0, palette::BLUE, Marker::Circle), stems(1, palette::ORANGE, Marker::Square)]
}

pub fn timing_figure(laps: &[Lap]) -> Figure {
    let rows = laps.iter().map(|lap| (lap.t, [lap.detection, lap.resolution]));
    Figure::new("Solver time", TIME, "µs", paired_stems(["detection", "resolution"], rows))
}

/// What the fixed solver did in each step that had a contact.
pub fn step_figure(run: &Run) -> Figure {
    let rows = run.steps.iter().map(|step| (step.t, [step.iterations.into(), 1000.0 * step.penetration]));
    Figure::new("Fixed steps", TIME, "count, mm", paired_stems(["iterations", "penetration, mm"], rows))
}

pub fn distance_figure(diff: &Diff) -> Figure {
    let inks = palette::of_balls(diff.distances.iter().map(|distance| distance.ball.as_str()));
    let columns = columns_per_series(inks.len());
    let series = diff.distances.iter().zip(inks).map(|(distance, ink)| {
        Series::new(&distance.ball, ink, Style::Line, distance.points.iter().map(|&[t, apart]| [t, 100.0 * apart]))
            .thinned(columns)
    });
    Figure::new("Distance between the paths", TIME, "cm", series.collect())
}
