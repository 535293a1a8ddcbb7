//! What is known of one input: the type of the rows in `rows`.

use super::{CushionModel, Edge, Params, Value};
use crate::error::{Error, Result};
use crate::sim::math::{Interval, brief};

/// Describes one field of a `T`.
pub struct Spec<T> {
    pub key: &'static str,
    /// The field's name within the object that holds it in a file.
    pub field: &'static str,
    pub group: Group,
    /// The name shown beside a slider, under its group's title.
    pub label: &'static str,
    pub unit: &'static str,
    pub doc: &'static str,
    pub domain: Domain<T>,
    pub fitting: Fitting,
    /// The values that the input may take when one cushion model is matched to another. `None` holds it fixed.
    pub matching: Option<Interval>,
    /// What the input needs in order to affect a run, beyond what its group needs.
    pub(super) condition: fn(&Params) -> bool,
    /// For a place on the table: how far the table reaches along its axis.
    pub(super) extent: Option<fn(&Params) -> f64>,
}

/// The part of the physics, or of a scene, that an input belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    ModelChoice,
    /// The constants of one cushion model.
    Model(CushionModel),
    /// The constants that all cushion models share.
    Cushion,
    Cloth,
    Ball,
    Cue,
    Table,
    Pocket,
    Curve,
    Solver,
    Stroke,
    ReleaseRoll,
    AdjustLine,
    Kind,
    Rack,
    /// A ball's state at the start.
    Start,
}

/// How readily a constant is fitted, which depends on how well measurements determine it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Fitting {
    NotOffered,
    OnRequest,
    /// Camera tracks are enough to determine the constant.
    ByDefault,
    /// Even a few targets are enough to determine the constant.
    First,
}

pub enum Domain<T> {
    Number { range: InputRange, get: fn(&T) -> f64, set: fn(&mut T, f64) },
    Choice { names: &'static [&'static str], get: fn(&T) -> &'static str, set: fn(&mut T, &str) -> Result<()> },
    Flag { get: fn(&T) -> bool, set: fn(&mut T, bool) },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputRange {
    /// A value outside this interval fails to load.
    pub valid: Interval,
    /// The span of the slider.
    pub typical: Interval,
    /// How far a fit may have to move the value: the slider's span, unless the value is known better beforehand.
    pub leeway: f64,
    pub whole: bool,
}

impl InputRange {
    pub const fn new([lowest, highest]: [f64; 2], [low, high]: [f64; 2]) -> Self {
        Self {
            valid: Interval::new(lowest, highest),
            typical: Interval::new(low, high),
            leeway: high - low,
            whole: false,
        }
    }

    pub const fn typically(self, low: f64, high: f64) -> Self {
        Self { typical: Interval::new(low, high), leeway: high - low, ..self }
    }

    /// The range of a size that is measured with a tape.
    pub const fn taped(self) -> Self {
        /// A fit only corrects a taped size, so it has far less to move than the slider's span, m.
        const TAPED_LEEWAY: f64 = 0.05;
        Self { leeway: TAPED_LEEWAY, ..self }
    }

    /// A share of the slider's span either side of a value. It goes past the slider's ends only to take the value in.
    pub fn around(&self, value: f64, share: f64) -> Interval {
        let limits = Interval::new(self.typical.low.min(value), self.typical.high.max(value));
        let reach = share * self.typical.width();
        Interval::new(limits.clamp(value - reach), limits.clamp(value + reach))
    }

    pub fn clamp(&self, value: f64) -> f64 {
        self.valid.clamp(if self.whole { value.round() } else { value })
    }

    #[inline]
    pub fn check(&self, value: f64, unit: &str) -> Result<(), String> {
        let is_valid = self.valid.contains(value) && (!self.whole || value as i64 as f64 == value);
        if is_valid { Ok(()) } else { Err(self.refusal(value, unit)) }
    }

    #[cold]
    fn refusal(&self, value: f64, unit: &str) -> String {
        let Interval { low, high } = self.valid;
        let noun = if self.whole { "a whole number" } else { "a value" };
        let message = format!("{} is out of range; use {noun} from {low} to {high} {unit}", brief(value, 12));
        message.trim_end().to_owned()
    }
}

/// Building a row.
impl<T> Spec<T> {
    pub(super) const fn new(
        field: &'static str,
        group: Group,
        label: &'static str,
        doc: &'static str,
        domain: Domain<T>,
    ) -> Self {
        Self {
            key: field,
            field,
            group,
            label,
            unit: "",
            doc,
            domain,
            fitting: Fitting::NotOffered,
            matching: None,
            condition: |_| true,
            extent: None,
        }
    }

    pub(super) const fn only_if(self, condition: fn(&Params) -> bool) -> Self {
        Self { condition, ..self }
    }

    pub(super) const fn across(self, extent: fn(&Params) -> f64) -> Self {
        Self { extent: Some(extent), ..self }
    }

    pub(super) const fn fitted(self) -> Self {
        Self { fitting: Fitting::ByDefault, ..self }
    }

    pub(super) const fn fitted_first(self) -> Self {
        Self { fitting: Fitting::First, ..self }
    }

    pub(super) const fn fitted_on_request(self) -> Self {
        Self { fitting: Fitting::OnRequest, ..self }
    }

    pub(super) const fn matched(self) -> Self {
        let Domain::Number { range, .. } = self.domain else { panic!("only a number can be matched") };
        self.matched_within(range.valid)
    }

    pub(super) const fn matched_within(self, values: Interval) -> Self {
        Self { matching: Some(values), ..self }
    }
}

impl<T> Spec<T> {
    /// Whether the field can affect a run with these constants.
    pub fn applies(&self, params: &Params) -> bool {
        let group_applies = match self.group {
            Group::Model(model) => params.cushion.model == model,
            Group::Pocket => params.table.edge == Edge::Pockets,
            _ => true,
        };
        group_applies && (self.condition)(params)
    }

    /// The label with its group's name, for a list of inputs from several groups.
    pub fn title(&self) -> String {
        let owner = match self.group {
            Group::Model(model) => model.title(),
            Group::ModelChoice | Group::Cushion => "cushion",
            Group::Cloth => "cloth",
            Group::Ball | Group::Start => "ball",
            Group::Cue => "cue",
            Group::Table => "table",
            Group::Pocket => "pocket",
            Group::Curve => "curve",
            Group::Rack => "rack",
            Group::Stroke | Group::ReleaseRoll | Group::AdjustLine => "stroke",
            Group::Solver | Group::Kind => return self.label.into(),
        };
        format!("{owner} {}", self.label)
    }

    pub fn get(&self, target: &T) -> Value {
        match self.domain {
            Domain::Number { get, .. } => get(target).into(),
            Domain::Choice { get, .. } => get(target).into(),
            Domain::Flag { get, .. } => get(target).into(),
        }
    }

    /// Stores a value of the right type. Its range is checked later, with the rest of the scene.
    pub fn set(&self, target: &mut T, value: &Value) -> Result<()> {
        match self.domain {
            Domain::Number { set, .. } => set(target, value.to_number()?),
            Domain::Choice { set, .. } => set(target, &value.to_string())?,
            Domain::Flag { set, .. } => set(target, value.to_flag()?),
        }
        Ok(())
    }

    pub fn check(&self, target: &T) -> Result<()> {
        let Domain::Number { range, get, .. } = &self.domain else { return Ok(()) };
        range.check(get(target), self.unit).map_err(|message| Error::invalid(self.key, message))
    }

    pub fn range(&self) -> Option<InputRange> {
        self.number().map(|number| number.range)
    }

    /// The range, with a place's slider spanning this table.
    pub fn range_on(&self, params: &Params) -> Option<InputRange> {
        let range = self.range()?;
        Some(self.extent.map_or(range, |extent| range.typically(-extent(params), extent(params))))
    }

    /// The row as a number to vary, if it is one.
    pub fn number(&self) -> Option<NumericInput<T>> {
        match self.domain {
            Domain::Number { range, get, set } => Some(NumericInput { key: self.key, range, get, set }),
            Domain::Choice { .. } | Domain::Flag { .. } => None,
        }
    }
}

/// A numeric input, for the fitters.
#[derive(Clone, Copy)]
pub struct NumericInput<T> {
    pub key: &'static str,
    pub range: InputRange,
    pub get: fn(&T) -> f64,
    pub set: fn(&mut T, f64),
}

impl Params {
    /// A copy in which each of `constants` has its value from `values`. The copy is not validated.
    pub fn with_values(&self, constants: &[NumericInput<Self>], values: &[f64]) -> Self {
        let mut params = *self;
        for (constant, &value) in constants.iter().zip(values) {
            (constant.set)(&mut params, value);
        }
        params
    }
}
