//! The unknowns that all the shots share: the table's constants, and then perhaps the terms of the camera's lens.

use crate::lab::stroke_fit::problem::Conditions;
use crate::sim::math::least_squares::Unknown;
use crate::sim::math::random::Random;
use crate::sim::model::{Number, Params, Range};
use crate::track::camera::{Camera, Lens, Rereading};

/// The finite difference in a term, as a share of its leeway.
const DIFFERENCE: f64 = 2e-4;

pub struct Term {
    pub key: &'static str,
    pub range: Range,
    pub start: f64,
}

impl Term {
    fn of<T>(number: &Number<T>, start: &T) -> Self {
        Self { key: number.key, range: number.range, start: (number.get)(start) }
    }

    pub fn unknown(&self) -> Unknown {
        Unknown { bounds: self.range.valid, step: DIFFERENCE * self.range.leeway }
    }

    /// How far a value is from the start, in leeways.
    pub fn drift(&self, value: f64) -> f64 {
        (value - self.start) / self.range.leeway
    }
}

pub struct Shared {
    params: Params,
    constants: Vec<Number<Params>>,
    camera: Option<Camera>,
    pub terms: Vec<Term>,
}

impl Shared {
    /// A term's finite difference, in leeways. The normal equations count in these.
    pub const STEP: f64 = DIFFERENCE;

    pub fn new(params: Params, constants: Vec<Number<Params>>, camera: Option<Camera>) -> Self {
        let mut terms: Vec<Term> = constants.iter().map(|constant| Term::of(constant, &params)).collect();
        if let Some(camera) = &camera {
            terms.extend(Lens::TERMS.iter().map(|term| Term::of(term, &camera.survey().lens)));
        }
        Self { params, constants, camera, terms }
    }

    pub fn start(&self) -> Vec<f64> {
        self.terms.iter().map(|term| term.start).collect()
    }

    /// Other values, about as far from these as a preset may be from a real table.
    pub fn scattered(&self, values: &[f64], random: &mut Random) -> Vec<f64> {
        /// One standard deviation, in leeways.
        const SCATTER: f64 = 0.06;
        let scatter = |(term, &value): (&Term, &f64)| {
            term.range.around(value, 1.0).clamp(value + SCATTER * term.range.leeway * random.normal())
        };
        let scattered: Vec<f64> = self.terms.iter().zip(values).map(scatter).collect();
        if self.are_valid(&scattered) { scattered } else { values.to_vec() }
    }

    pub fn are_valid(&self, values: &[f64]) -> bool {
        self.params.with_values(&self.constants, values).validate().is_ok()
    }

    pub fn conditions(&self, values: &[f64]) -> Conditions {
        let reread = |first: Camera| {
            let mut lens = Lens::default();
            for (term, &value) in Lens::TERMS.iter().zip(&values[self.constants.len()..]) {
                (term.set)(&mut lens, value);
            }
            Rereading { first, second: first.with_lens(lens) }
        };
        Conditions { params: self.params.with_values(&self.constants, values), rereading: self.camera.map(reread) }
    }
}
