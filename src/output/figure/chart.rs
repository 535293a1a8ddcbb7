//! The plots that any run has, and what each reads at a time.

use super::energy::{self, EnergySampler};
use super::plot::{Figure, Readings};
use super::traces::{self, Quantity};
use crate::sim::run::Shot;

/// A run of no duration still needs a time axis, s.
const MIN_TIME_SPAN: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Chart {
    Of(Quantity),
    Energy,
    Impulses,
}

impl Chart {
    pub fn all() -> impl Iterator<Item = Self> {
        Quantity::ALL.iter().map(|&quantity| Self::Of(quantity)).chain([Self::Energy, Self::Impulses])
    }

    /// The chart of every ball, or of `only` one.
    pub fn figure(self, shot: &Shot, only: Option<usize>) -> Figure {
        match self {
            Self::Of(quantity) => traces::ball_figure(shot, quantity, only),
            Self::Energy => energy::figure(shot, only),
            Self::Impulses => traces::impulse_figure(&shot.run, only),
        }
    }

    /// The chart with another run as its ghost, over the whole time of both.
    pub fn comparison(self, shot: &Shot, ghost: Option<&Shot>) -> Figure {
        let end = ghost.map_or(0.0, |ghost| ghost.run.duration).max(shot.run.duration).max(MIN_TIME_SPAN);
        let figure = Figure { x_range: Some([0.0, end]), ..self.figure(shot, None) };
        ghost.into_iter().fold(figure, |figure, ghost| figure.against(&self.figure(ghost, None)).of_runs(shot, ghost))
    }

    /// The chart's values at a time, from the run itself and not from a figure's samples.
    ///
    /// An impulse is the normal one of the latest contact.
    pub fn readings(self, shot: &Shot, only: Option<usize>, time: f64) -> Readings {
        let run = &shot.run;
        let time = time.clamp(0.0, run.duration);
        match self {
            Self::Of(quantity) => {
                let balls = (0..run.bodies.len()).filter(|&ball| only.is_none_or(|only| only == ball));
                balls.map(|ball| (shot.id(ball).into(), quantity.of(run, run.segment_at(ball, time), time))).collect()
            }
            Self::Energy => EnergySampler::new(run, only)
                .parts_at(time)
                .iter()
                .map(|part| (part.name.into(), part.joules))
                .collect(),
            Self::Impulses => {
                let passed = traces::contacts(run, only).rev().skip_while(|event| event.t > time);
                let mut readings = Readings::new();
                let mut instant = None;
                for event in passed.take_while(|event| *instant.get_or_insert(event.t) == event.t) {
                    readings.push((traces::impulse_name(event.kind).into(), event.normal_impulse));
                }
                readings.reverse();
                readings
            }
        }
    }
}
