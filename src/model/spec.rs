//! One row for every input. The rows feed sliders, `set`, validation, sweeps, fits, diffs and the reference page.

use super::{Adjust, CushionModel, Edge, Kind, MAX_DURATION, MAX_SPEED, Params, Solver, Strike, Value};
use crate::error::{Error, Result};
use crate::math::brief;

/// Describes one field of a `T`.
pub struct Spec<T> {
    pub key: &'static str,
    pub unit: &'static str,
    pub doc: &'static str,
    /// Whether the field can affect a run with these constants.
    pub applies: fn(&Params) -> bool,
    pub domain: Domain<T>,
}

pub enum Domain<T> {
    Number { range: Range, get: fn(&T) -> f64, set: fn(&mut T, f64) },
    Choice { names: &'static [&'static str], get: fn(&T) -> usize, set: fn(&mut T, usize) },
    Flag { get: fn(&T) -> bool, set: fn(&mut T, bool) },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// Outside this, loading fails.
    pub valid: [f64; 2],
    /// The span of the slider.
    pub typical: [f64; 2],
    pub whole: bool,
}

impl Range {
    pub const fn new(valid: [f64; 2], typical: [f64; 2]) -> Self {
        Self { valid, typical, whole: false }
    }

    pub fn clamp(&self, value: f64) -> f64 {
        if self.whole { value.round() } else { value }.clamp(self.valid[0], self.valid[1])
    }

    pub fn check(&self, value: f64, unit: &str) -> Result<(), String> {
        if self.clamp(value) == value {
            return Ok(());
        }
        let [low, high] = self.valid;
        let noun = if self.whole { "a whole number" } else { "a value" };
        Err(format!("{} is out of range; use {noun} from {low} to {high} {unit}", brief(value, 12))
            .trim_end()
            .to_owned())
    }
}

impl<T> Spec<T> {
    pub fn get(&self, target: &T) -> Value {
        match self.domain {
            Domain::Number { get, .. } => Value::Number(get(target)),
            Domain::Choice { names, get, .. } => Value::Text(names[get(target)].to_owned()),
            Domain::Flag { get, .. } => Value::Flag(get(target)),
        }
    }

    /// Stores a value of the right type. Its range is checked later, with the rest of the scene.
    pub fn set(&self, target: &mut T, value: &Value) -> Result<()> {
        match self.domain {
            Domain::Number { set, .. } => value.to_number().map(|number| set(target, number)),
            Domain::Choice { names, set, .. } => value.to_choice(names).map(|index| set(target, index)),
            Domain::Flag { set, .. } => value.to_flag().map(|flag| set(target, flag)),
        }
        .map_err(|error| error.at(self.key))
    }

    pub fn check(&self, target: &T) -> Result<()> {
        let Domain::Number { range, get, .. } = &self.domain else { return Ok(()) };
        range.check(get(target), self.unit).map_err(|message| Error::invalid(self.key, message))
    }

    pub fn range(&self) -> Option<Range> {
        if let Domain::Number { range, .. } = self.domain { Some(range) } else { None }
    }
}

/// The key is the path of the field, so the two cannot drift apart.
macro_rules! number {
    ($prefix:literal $head:ident $(.$tail:ident)*, $unit:literal, $range:expr, $applies:expr, $doc:literal) => {
        Spec {
            key: concat!($prefix, stringify!($head) $(, ".", stringify!($tail))*),
            unit: $unit,
            doc: $doc,
            applies: $applies,
            domain: Domain::Number { range: $range, get: |t| t.$head$(.$tail)*, set: |t, value| t.$head$(.$tail)* = value },
        }
    };
    ($head:ident $($rest:tt)+) => { number!("" $head $($rest)+) };
}

macro_rules! choice {
    ($head:ident $(.$tail:ident)*, $type:ty, $doc:literal) => {
        Spec {
            key: concat!(stringify!($head) $(, ".", stringify!($tail))*),
            unit: "",
            doc: $doc,
            applies: always,
            domain: Domain::Choice {
                names: <$type>::NAMES,
                get: |params| params.$head$(.$tail)* as usize,
                set: |params, index| params.$head$(.$tail)* = <$type>::ALL[index],
            },
        }
    };
}

/// A property of a kind. It reads as NaN while it is left out.
macro_rules! property {
    ($field:ident, $unit:literal, $range:expr, $doc:literal) => {
        Spec {
            key: stringify!($field),
            unit: $unit,
            doc: $doc,
            applies: always,
            domain: Domain::Number {
                range: $range,
                get: |kind| kind.$field.unwrap_or(f64::NAN),
                set: |kind, value| kind.$field = Some(value),
            },
        }
    };
}

const fn span(valid: [f64; 2], typical: [f64; 2]) -> Range {
    Range::new(valid, typical)
}

const fn whole(valid: [f64; 2], typical: [f64; 2]) -> Range {
    Range { valid, typical, whole: true }
}

fn always(_: &Params) -> bool {
    true
}

fn mathavan(params: &Params) -> bool {
    params.cushion.model == CushionModel::Mathavan
}

fn stronge(params: &Params) -> bool {
    params.cushion.model == CushionModel::Stronge
}

fn han(params: &Params) -> bool {
    params.cushion.model == CushionModel::Han
}

fn damped(params: &Params) -> bool {
    params.cushion.model == CushionModel::Damped
}

fn pockets(params: &Params) -> bool {
    params.table.edge == Edge::Pockets
}

fn fixed(params: &Params) -> bool {
    params.solver == Solver::Fixed
}

const RESTITUTION: Range = span([0.0, 1.0], [0.5, 1.0]);
const FRICTION: Range = span([0.0, 1.0], [0.0, 0.5]);
const FALL: Range = span([0.0, 0.2], [0.0, 0.08]);
const SHARE: Range = span([0.0, 1.0], [0.0, 1.0]);
const RADIUS: Range = span([0.005, 0.25], [0.022, 0.035]);
const MASS: Range = span([0.01, 25.0], [0.1, 0.3]);
const MOUTH: Range = span([0.02, 1.0], [0.07, 0.16]);
const SHELF: Range = span([0.0, 0.2], [0.0, 0.06]);
const ANGLE: Range = span([-720.0, 720.0], [-180.0, 180.0]);
const PLACE: Range = span([-50.0, 50.0], [-2.0, 2.0]);

#[rustfmt::skip]
pub const PARAMS: &[Spec<Params>] = &[
    choice!(cushion.model, CushionModel, "The law that acts when a ball meets a cushion."),
    number!(cushion.mathavan.restitution, "", RESTITUTION, mathavan,
        "Energetic restitution: the cushion hands back this squared of the work done on it."),
    number!(cushion.mathavan.friction, "", FRICTION, mathavan, "Friction between ball and cushion."),
    number!(cushion.mathavan.cloth_friction, "", FRICTION, mathavan, "Friction between ball and cloth during the impact."),
    number!(cushion.mathavan.restitution_fall, "s/m", FALL, mathavan, "Restitution lost for each m/s of approach speed."),
    number!(cushion.stronge.restitution, "", RESTITUTION, stronge, "Restitution along the contact normal."),
    number!(cushion.stronge.friction, "", FRICTION, stronge, "Friction between ball and cushion."),
    number!(cushion.stronge.omega_ratio, "", span([1.001, 1.999], [1.05, 1.95]), stronge,
        "Tangential over normal frequency of the contact. Elastic solids have 1.53 to 1.87."),
    number!(cushion.stronge.restitution_fall, "s/m", FALL, stronge, "Restitution lost for each m/s of approach speed."),
    number!(cushion.han.restitution, "", RESTITUTION, han, "Restitution along the contact normal."),
    number!(cushion.han.friction, "", FRICTION, han, "Friction between ball and cushion."),
    number!(cushion.damped.restitution, "", RESTITUTION, damped, "Share of the approach speed returned, before the factor."),
    number!(cushion.damped.factor, "", SHARE, damped, "Factor on the restitution for a very slow ball."),
    number!(cushion.damped.factor_fall, "s/m", FALL, damped, "Fall of the factor for each m/s of the ball's speed."),
    number!(cushion.damped.factor_floor, "", SHARE, damped, "The factor falls no lower than this."),
    number!(cushion.damped.keep_along, "", SHARE, damped, "Share of the speed along the rail that is kept."),
    number!(cushion.damped.keep_roll, "", SHARE, damped, "Share of the roll that is kept."),
    number!(cushion.nose_height, "m", span([0.005, 0.425], [0.031, 0.043]), always,
        "Height of the cushion's nose above the slate: 1 to 1.7 ball radii."),
    number!(cushion.spring_back, "", span([0.0, 0.5], [0.0, 0.4]), |params| !damped(params),
        "Impulse added along the rail as the rubber springs back, as a share of the friction impulse along it."),
    number!(cushion.twist_friction, "radii", span([0.0, 0.1], [0.0, 0.03]), |params| !damped(params),
        "Moment that resists spin about the contact normal, over the normal force."),
    number!(cloth.slide_friction, "", span([0.001, 2.0], [0.1, 0.4]), always, "Friction between cloth and a sliding ball."),
    number!(cloth.roll_friction, "", span([0.0005, 0.3], [0.002, 0.025]), always,
        "Deceleration of a rolling ball, as a share of gravity."),
    number!(cloth.roll_friction_rise, "s/m", span([0.0, 0.05], [0.0, 0.005]), always,
        "Rolling friction added for each m/s of speed."),
    number!(cloth.spin_decay, "rad/s²", span([0.5, 1000.0], [1.0, 25.0]), always, "Rate at which spin about the vertical dies."),
    number!(cloth.spin_decay_relief, "s/m", span([0.0, 10.0], [0.0, 3.0]), always,
        "Spin lasts longer on a ball that travels: its decay is divided by one plus this times the speed."),
    number!(cloth.restitution, "", span([0.0, 0.95], [0.3, 0.8]), |params| params.airborne,
        "Restitution of a ball that lands on the slate."),
    number!(ball.radius, "m", RADIUS, always, "Radius of a ball that has no kind."),
    number!(ball.mass, "kg", MASS, always, "Mass of a ball that has no kind."),
    number!(ball.restitution, "", span([0.0, 1.0], [0.8, 1.0]), always, "Restitution between balls."),
    number!(ball.friction_floor, "", span([0.0, 0.5], [0.0, 0.1]), always, "Friction between balls that slip very fast."),
    number!(ball.friction_excess, "", span([0.0, 0.5], [0.0, 0.25]), always, "Friction added between balls that barely slip."),
    number!(ball.friction_decay, "s/m", span([0.0, 10.0], [0.0, 3.0]), always,
        "Exponential rate at which the added friction fades with slip speed."),
    number!(cue.mass, "kg", span([0.01, 25.0], [0.4, 0.7]), always, "Mass of the cue."),
    number!(cue.restitution, "", RESTITUTION, always, "Restitution between tip and ball."),
    number!(cue.end_mass, "kg", span([0.0, 0.05], [0.0, 0.015]), always, "Effective mass of the shaft's end. Zero turns squirt off."),
    number!(cue.miscue_limit, "radii", span([0.1, 0.9], [0.4, 0.7]), always, "The largest tip offset that does not miscue."),
    number!(cue.top_speed, "m/s", span([0.1, 50.0], [1.0, 15.0]), always,
        "Cue speed of an integer shot at full power. A search tries up to half of it."),
    choice!(table.edge, Edge, "Four closed cushions, cushions with six pockets, or an open edge that balls fall off."),
    number!(table.length, "m", span([0.3, 100.0], [1.5, 3.7]), always, "Length between the cushion lines."),
    number!(table.width, "m", span([0.3, 100.0], [0.7, 1.9]), always, "Width between the cushion lines."),
    number!(pocket.corner.mouth, "m", MOUTH, pockets, "Distance between the points of a corner pocket."),
    number!(pocket.corner.jaw_deg, "°", span([125.0, 160.0], [135.0, 148.0]), pockets,
        "Angle between cushion and jaw at a corner pocket. At 135 the jaws are parallel."),
    number!(pocket.corner.shelf, "m", SHELF, pockets, "Distance from a corner pocket's mouth to its gate."),
    number!(pocket.side.mouth, "m", MOUTH, pockets, "Distance between the points of a side pocket."),
    number!(pocket.side.jaw_deg, "°", span([85.0, 125.0], [90.0, 115.0]), pockets,
        "Angle between cushion and jaw at a side pocket. At 90 the jaws are parallel."),
    number!(pocket.side.shelf, "m", SHELF, pockets, "Distance from a side pocket's mouth to its gate."),
    number!(pocket.point_radius, "m", span([0.0, 0.1], [0.0, 0.06]), pockets, "Rounding of the pockets' points."),
    number!(curve.gain, "1/s", span([0.0, 1.0], [0.0, 0.15]), always,
        "Growth of the half-tangent of a curving body's turn, at the reference speed."),
    number!(curve.reference_speed, "m/s", span([0.01, 10.0], [0.2, 3.0]), always, "The speed at which the gain applies as it is."),
    number!(curve.floor_speed, "m/s", span([0.01, 10.0], [0.05, 1.0]), always, "Below this speed the turn grows no faster."),
    number!(curve.power, "", whole([0.0, 4.0], [0.0, 4.0]), always, "The turn grows as one over speed to this power."),
    number!(curve.max_rate, "1/s", span([0.0, 2.0], [0.0, 1.0]), always, "Cap on the growth of the half-tangent."),
    choice!(solver, Solver, "Exact events, or fixed steps as a game engine takes them."),
    number!(fixed.rate, "Hz", span([10.0, 20000.0], [30.0, 2000.0]), fixed, "Steps a second."),
    number!(fixed.iterations, "", whole([1.0, 10000.0], [1.0, 512.0]), fixed,
        "Contacts resolved in one step before the rest of it is taken unchecked."),
    number!(fixed.drag, "1/s", span([0.0, 10.0], [0.0, 1.0]), fixed, "Drag in proportion to speed, as game tutorials use."),
    Spec {
        key: "airborne",
        unit: "",
        doc: "Whether balls may leave the cloth. If not, vertical velocity is dropped.",
        applies: always,
        domain: Domain::Flag { get: |params| params.airborne, set: |params, value| params.airborne = value },
    },
    number!(gravity, "m/s²", span([1.0, 30.0], [9.7, 9.9]), always, "Acceleration of free fall."),
];

#[rustfmt::skip]
pub const STRIKE_INPUTS: &[Spec<Strike>] = &[
    number!("strike." speed, "m/s", span([0.0, MAX_SPEED], [0.1, 8.0]), always, "Speed of the cue."),
    number!("strike." aim_deg, "°", ANGLE, always, "Direction of the cue, from +x towards +y."),
    number!("strike." side, "radii", span([-0.9, 0.9], [-0.5, 0.5]), always, "Contact point to the right of centre."),
    number!("strike." top, "radii", span([-0.9, 0.9], [-0.5, 0.5]), always, "Contact point above centre."),
    number!("strike." elevation_deg, "°", span([0.0, 90.0], [0.0, 90.0]), always, "Angle of the cue above the horizontal."),
    number!("strike." time, "s", span([0.0, MAX_DURATION], [0.0, 0.2]), always, "When the cue meets the ball."),
    number!("strike." roll, "", span([0.0, 2.0], [0.0, 1.0]), always,
        "Release roll added to the ball: its surface speed as a share of the ball's speed."),
    number!("strike." roll_deg, "°", ANGLE, always, "Direction of the release roll, from +x towards +y."),
];

#[rustfmt::skip]
pub const ADJUST_INPUTS: &[Spec<Adjust>] = &[
    number!("strike.adjust." x, "m", PLACE, always, "A point on the adjust line."),
    number!("strike.adjust." y, "m", PLACE, always, "A point on the adjust line."),
    number!("strike.adjust." direction_deg, "°", ANGLE, always, "The line lies across this direction, and acts when crossed in it."),
    number!("strike.adjust." friction, "", span([0.05, 20.0], [0.5, 6.0]), always, "Factor on the struck body's friction past the line."),
    number!("strike.adjust." curve, "", span([0.0, 20.0], [0.0, 2.0]), always, "Factor on the struck body's curve past the line."),
];

#[rustfmt::skip]
pub const KIND_INPUTS: &[Spec<Kind>] = &[
    property!(radius, "m", Range { typical: [0.01, 0.16], ..RADIUS }, "Radius."),
    property!(mass, "kg", Range { typical: [0.04, 20.0], ..MASS }, "Mass."),
    property!(friction, "", span([0.05, 20.0], [0.2, 8.0]), "Factor on sliding and rolling friction."),
    property!(reach, "m", span([0.005, 0.5], [0.01, 0.16]), "The radius shown to bodies of the same kind."),
    property!(fall_speed, "m/s", span([0.0, MAX_SPEED], [0.0, 1.0]), "Once faster than this it is down, and leaves play when it stops. Zero: never."),
    property!(follow, "", SHARE, "Share of its roll kept through a contact."),
    property!(curve, "", span([-10.0, 10.0], [-2.0, 2.0]), "Strength of the curve law; positive bends to the left."),
];

#[cfg(test)]
mod tests {
    use super::*;

    fn leaves(path: &str, value: &serde_json::Value) -> Vec<String> {
        match value.as_object() {
            Some(fields) => fields.iter().flat_map(|(name, inner)| leaves(&format!("{path}.{name}"), inner)).collect(),
            None => vec![path[1..].to_owned()],
        }
    }

    #[test]
    fn every_constant_has_exactly_one_row() {
        let mut fields = leaves("", &serde_json::to_value(Params::DEFAULT).unwrap());
        let mut keys: Vec<_> = PARAMS.iter().map(|spec| spec.key).collect();
        fields.sort();
        keys.sort();
        assert_eq!(keys, fields);
    }

    #[test]
    fn typical_ranges_lie_within_valid_ones() {
        let ranges = PARAMS.iter().map(Spec::range).chain(STRIKE_INPUTS.iter().map(Spec::range));
        for Range { valid, typical, .. } in ranges.chain(KIND_INPUTS.iter().map(Spec::range)).flatten() {
            assert!(valid[0] <= typical[0] && typical[0] < typical[1] && typical[1] <= valid[1], "{typical:?}");
        }
    }
}
