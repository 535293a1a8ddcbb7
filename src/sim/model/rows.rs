//! One row for every input. The rows feed sliders, `set`, validation, sweeps, fits, diffs, schemas and the manual.
//!
//! A row gives the field, its group, its label, its unit, its range and its meaning. The key is the path of the field,
//! so the two cannot drift apart.

use super::spec::Group::*;
use super::spec::{Domain, Group, InputRange, Spec};
use super::{Adjust, CushionModel, Edge, MAX_DURATION, MAX_SPEED, Params, Strike};

macro_rules! path {
    ($head:ident $(.$tail:ident)*) => { concat!(stringify!($head) $(, ".", stringify!($tail))*) };
}

macro_rules! number {
    ("strike." $($row:tt)+) => { number!(Strike, "strike.", $($row)+) };
    ("strike.adjust." $($row:tt)+) => { number!(Adjust, "strike.adjust.", $($row)+) };
    ($target:ty, $prefix:literal, $($field:ident).+, $group:expr, $label:literal, $unit:literal, $range:expr, $doc:literal) => {
        Spec {
            key: concat!($prefix, path!($($field).+)),
            unit: $unit,
            ..Spec::<$target>::new(path!($($field).+), $group, $label, $doc, Domain::Number {
                range: $range,
                get: |target| target.$($field).+,
                set: |target, value| target.$($field).+ = value,
            })
        }
    };
    ($($row:tt)+) => { number!(Params, "", $($row)+) };
}

macro_rules! choice {
    ($($field:ident).+, $group:expr, $label:literal, $type:ty, $doc:literal) => {
        Spec::new(path!($($field).+), $group, $label, $doc, Domain::Choice {
            names: <$type>::NAMES,
            get: |params| params.$($field).+.name(),
            set: |params, name| name.parse().map(|choice| params.$($field).+ = choice),
        })
    };
}

macro_rules! flag {
    ($($field:ident).+, $group:expr, $label:literal, $doc:literal) => {
        Spec::<Params>::new(
            path!($($field).+),
            $group,
            $label,
            $doc,
            Domain::Flag { get: |params| params.$($field).+, set: |params, flag| params.$($field).+ = flag },
        )
    };
}

/// A property of a kind. It reads as NaN while it is left out.
macro_rules! property {
    ($field:ident, $label:literal, $unit:literal, $range:expr, $doc:literal) => {
        Spec {
            unit: $unit,
            ..Spec::<super::Kind>::new(
                path!($field),
                Kind,
                $label,
                $doc,
                Domain::Number {
                    range: $range,
                    get: |kind| kind.$field.unwrap_or(f64::NAN),
                    set: |kind, value| kind.$field = Some(value),
                },
            )
        }
    };
}

/// A component of a ball's state at the start. Its limits depend on the rest of the scene, so it has no valid range.
const fn start(
    key: &'static str,
    unit: &'static str,
    half_span: f64,
    get: fn(&super::Ball) -> f64,
    set: fn(&mut super::Ball, f64),
) -> Spec<super::Ball> {
    let range = span([f64::MIN, f64::MAX], [-half_span, half_span]);
    let doc = "The ball's position, velocity or spin at the start.";
    Spec { unit, ..Spec::new(key, Start, key, doc, Domain::Number { range, get, set }) }
}

const fn span(valid: [f64; 2], typical: [f64; 2]) -> InputRange {
    InputRange::new(valid, typical)
}

const fn whole(valid: [f64; 2], typical: [f64; 2]) -> InputRange {
    InputRange { whole: true, ..InputRange::new(valid, typical) }
}

fn touches_at_a_point(params: &Params) -> bool {
    params.cushion.model.touches_at_a_point()
}

fn has_fixed_steps(params: &Params) -> bool {
    params.solver == super::Solver::Fixed
}

const MATHAVAN: Group = Model(CushionModel::Mathavan);
const STRONGE: Group = Model(CushionModel::Stronge);
const HAN: Group = Model(CushionModel::Han);
const DAMPED: Group = Model(CushionModel::Damped);
const COMPLIANT: Group = Model(CushionModel::Compliant);

const RESTITUTION: InputRange = span([0.0, 1.0], [0.5, 1.0]);
const FRICTION: InputRange = span([0.0, 1.0], [0.0, 0.5]);
const FALL: InputRange = span([0.0, 0.2], [0.0, 0.08]);
const SHEAR_STIFFNESS: InputRange = span([0.05, 1.5], [0.1, 1.0]);
const LEAD: InputRange = span([0.0, 0.2], [0.0, 0.15]);
const SHARE: InputRange = span([0.0, 1.0], [0.0, 1.0]);
const RADIUS: InputRange = span([0.005, 0.25], [0.022, 0.035]);
const MASS: InputRange = span([0.01, 25.0], [0.1, 0.3]);
const MOUTH: InputRange = span([0.02, 1.0], [0.07, 0.16]);
const SHELF: InputRange = span([0.0, 0.2], [0.0, 0.06]);
const ANGLE: InputRange = span([-720.0, 720.0], [-180.0, 180.0]);
const PLACE: InputRange = span([-50.0, 50.0], [-2.0, 2.0]);

// Only the product of the damped rule's restitution and factor matters, so the factor is neither matched nor fitted by
// default. Mathavan's cloth friction is not matched, since the cloth is not the cushion's to change.
#[rustfmt::skip]
pub const PARAMS: &[Spec<Params>] = &[
    choice!(cushion.model, ModelChoice, "model", CushionModel, "The law that acts when a ball meets a cushion."),
    number!(cushion.mathavan.restitution, MATHAVAN, "restitution", "", RESTITUTION,
        "How lively the cushion is. Its square is the share of energy that it hands back.").fitted_first().matched(),
    number!(cushion.mathavan.friction, MATHAVAN, "friction", "", FRICTION,
        "Friction between ball and cushion.").fitted_first().matched_within(FRICTION.typical),
    number!(cushion.mathavan.cloth_friction, MATHAVAN, "cloth friction", "", FRICTION,
        "Friction between ball and cloth during the impact.").fitted(),
    number!(cushion.mathavan.restitution_fall, MATHAVAN, "restitution fall", "s/m", FALL,
        "Restitution lost for each m/s of approach speed.").fitted().matched(),
    number!(cushion.stronge.restitution, STRONGE, "restitution", "", RESTITUTION,
        "Restitution along the contact normal.").fitted_first().matched(),
    number!(cushion.stronge.friction, STRONGE, "friction", "", FRICTION,
        "Friction between ball and cushion.").fitted_first().matched_within(FRICTION.typical),
    number!(cushion.stronge.omega_ratio, STRONGE, "omega ratio", "", span([1.001, 1.999], [1.05, 1.95]),
        "Tangential over normal frequency of the contact. Elastic solids have 1.53 to 1.87.").fitted().matched(),
    number!(cushion.stronge.restitution_fall, STRONGE, "restitution fall", "s/m", FALL,
        "Restitution lost for each m/s of approach speed.").fitted().matched(),
    number!(cushion.han.restitution, HAN, "restitution", "", RESTITUTION,
        "Restitution along the contact normal.").fitted_first().matched(),
    number!(cushion.han.friction, HAN, "friction", "", FRICTION,
        "Friction between ball and cushion.").fitted_first().matched_within(FRICTION.typical),
    number!(cushion.damped.restitution, DAMPED, "restitution", "", RESTITUTION,
        "Share of the approach speed returned, before the factor.").fitted_first().matched(),
    number!(cushion.damped.factor, DAMPED, "factor", "", SHARE,
        "Factor on the restitution for a very slow ball.").fitted_on_request(),
    number!(cushion.damped.factor_fall, DAMPED, "factor fall", "s/m", FALL,
        "Fall of the factor for each m/s of the ball's speed.").fitted().matched(),
    number!(cushion.damped.factor_floor, DAMPED, "factor floor", "", SHARE,
        "The factor falls no lower than this.").fitted_on_request(),
    number!(cushion.damped.keep_along, DAMPED, "keep along", "", SHARE,
        "Share of the speed along the rail that is kept.").fitted_first().matched(),
    number!(cushion.damped.keep_roll, DAMPED, "keep roll", "", SHARE,
        "Share of the roll that is kept.").fitted().matched(),
    number!(cushion.compliant.damping, COMPLIANT, "damping", "", span([0.0, 2.0], [0.0, 0.8]),
        "Share that damping adds to the rubber's first push, at an approach of 1 m/s.").fitted_first().matched(),
    number!(cushion.compliant.damping_power, COMPLIANT, "speed power", "", span([-1.0, 3.0], [-0.5, 2.5]),
        "Damping goes as the approach speed to this power, up to 4 m/s.").fitted().matched(),
    number!(cushion.compliant.damping_limit, COMPLIANT, "damping limit", "", span([0.0, 2.0], [0.2, 2.0]),
        "Damping grows no further than this, so that a law need not reach beyond the speeds that were measured."),
    number!(cushion.compliant.friction, COMPLIANT, "friction", "", span([0.0, 0.6], [0.0, 0.5]),
        "Friction between ball and cushion.").fitted_first().matched_within(FRICTION.typical),
    number!(cushion.compliant.along_stiffness, COMPLIANT, "along stiffness", "", SHEAR_STIFFNESS,
        "Stiffness of the rubber along the rail, as a share of its stiffness to being pressed in.").fitted().matched(),
    number!(cushion.compliant.down_stiffness, COMPLIANT, "down stiffness", "", SHEAR_STIFFNESS,
        "The same share, for dragging the rubber down its face.").fitted().matched(),
    number!(cushion.compliant.coupling, COMPLIANT, "coupling", "", span([0.0, 1.2], [0.0, 1.2]),
        "How far the nose folds for each unit of depth that it is pressed in.").fitted().matched(),
    number!(cushion.compliant.shear_damping, COMPLIANT, "shear damping", "", span([0.0, 0.5], [0.0, 0.5]),
        "Time in which dragged rubber relaxes, as a share of the contact time.").fitted().matched(),
    number!(cushion.compliant.cloth_friction, COMPLIANT, "cloth friction", "", span([0.0, 0.6], [0.0, 0.5]),
        "Friction between ball and cloth during an impact at 1 m/s. It falls as the load grows.").fitted(),
    number!(cushion.compliant.contact_time, COMPLIANT, "contact time", "s", span([0.001, 0.02], [0.002, 0.014]),
        "How long an undamped impact at 1 m/s lasts, which says how soft the rubber is.").fitted(),
    number!(cushion.nose_height, Cushion, "nose height", "m", span([0.005, 0.425], [0.031, 0.043]),
        "Height of the cushion's nose above the slate: 1 to 1.7 ball radii.").fitted(),
    number!(cushion.spring_back, Cushion, "spring back", "", span([0.0, 0.5], [0.0, 0.4]),
        "Impulse added along the rail as the rubber springs back, as a share of the friction impulse along it.")
        .only_if(touches_at_a_point).fitted(),
    number!(cushion.twist_friction, Cushion, "twist friction", "radii", span([0.0, 0.1], [0.0, 0.03]),
        "Moment that resists spin about the contact normal, over the normal force.").only_if(touches_at_a_point).fitted(),
    number!(cloth.slide_friction, Cloth, "slide friction", "", span([0.001, 2.0], [0.1, 0.4]),
        "Friction between cloth and a sliding ball.").fitted_first(),
    number!(cloth.roll_friction, Cloth, "roll friction", "", span([0.0005, 0.3], [0.002, 0.025]),
        "Deceleration of a rolling ball, as a share of gravity.").fitted_first(),
    number!(cloth.roll_friction_rise, Cloth, "roll rise", "s/m", span([0.0, 0.05], [0.0, 0.005]),
        "Rolling friction added for each m/s of speed.").fitted(),
    number!(cloth.spin_decay, Cloth, "spin decay", "rad/s²", span([0.5, 1000.0], [1.0, 25.0]),
        "Rate at which spin about the vertical dies.").fitted_first(),
    number!(cloth.spin_decay_relief, Cloth, "spin relief", "s/m", span([0.0, 10.0], [0.0, 3.0]),
        "Spin lasts longer on a ball that travels: its decay is divided by one plus this times the speed.").fitted(),
    number!(cloth.spin_creep, Cloth, "spin creep", "", span([0.0, 2.0], [0.0, 0.6]),
        "Rolling spares spin: it decays at half the rate when its surface speed is this share of the ball's speed.")
        .fitted_on_request(),
    number!(cloth.spin_slip, Cloth, "spin slip", "", span([0.0, 100.0], [0.0, 30.0]),
        "Sliding spares spin: it decays at half the rate when its surface speed is this many times the slip.")
        .fitted_on_request(),
    number!(cloth.restitution, Cloth, "restitution", "", span([0.0, 0.95], [0.3, 0.8]),
        "Restitution of a ball that lands on the slate.").only_if(|params| params.airborne).fitted_on_request(),
    number!(ball.radius, Ball, "radius", "m", RADIUS, "Radius of a ball that has no kind."),
    number!(ball.mass, Ball, "mass", "kg", MASS, "Mass of a ball that has no kind."),
    number!(ball.restitution, Ball, "restitution", "", span([0.0, 1.0], [0.8, 1.0]),
        "Restitution between balls.").fitted(),
    number!(ball.friction_floor, Ball, "friction floor", "", span([0.0, 0.5], [0.0, 0.1]),
        "Friction between balls that slip very fast.").fitted(),
    number!(ball.friction_excess, Ball, "friction excess", "", span([0.0, 0.5], [0.0, 0.25]),
        "Friction added between balls that barely slip.").fitted_first(),
    number!(ball.friction_decay, Ball, "friction decay", "s/m", span([0.0, 10.0], [0.0, 3.0]),
        "Exponential rate at which the added friction fades with slip speed.").fitted(),
    number!(cue.mass, Cue, "mass", "kg", span([0.01, 25.0], [0.4, 0.7]), "Mass of the cue."),
    number!(cue.restitution, Cue, "restitution", "", RESTITUTION, "Restitution between tip and ball."),
    number!(cue.end_mass, Cue, "end mass", "kg", span([0.0, 0.05], [0.0, 0.015]),
        "Effective mass of the shaft's end. Zero turns squirt off."),
    number!(cue.contact_time, Cue, "contact time", "s", span([0.0, 0.005], [0.0, 0.003]),
        "How long the tip stays on a ball at 1 m/s, and so pushes through a frozen one. Zero: no time at all."),
    number!(cue.length, Cue, "length", "m", span([0.0, 3.0], [0.0, 1.6]),
        "Length of the cue, for warnings that it is blocked or hits twice. Zero: no cue is used, so there are none."),
    number!(cue.miscue_limit, Cue, "miscue limit", "radii", span([0.1, 0.9], [0.4, 0.7]),
        "The largest tip offset that does not miscue."),
    number!(cue.top_speed, Cue, "top speed", "m/s", span([0.1, 50.0], [1.0, 15.0]),
        "Cue speed of an integer shot at full power. A search tries up to half of it."),
    choice!(table.edge, Table, "edge", Edge,
        "Four closed cushions, cushions with six pockets, or an open edge that balls fall off."),
    number!(table.length, Table, "length", "m", span([0.3, 100.0], [1.5, 3.7]).taped(),
        "Length between the cushion lines.").fitted(),
    number!(table.width, Table, "width", "m", span([0.3, 100.0], [0.7, 1.9]).taped(),
        "Width between the cushion lines.").fitted(),
    number!(pocket.corner.mouth, Pocket, "corner mouth", "m", MOUTH, "Distance between the points of a corner pocket.")
        .fitted_on_request(),
    number!(pocket.corner.jaw_deg, Pocket, "corner jaw", "°", span([125.0, 160.0], [135.0, 148.0]),
        "Angle between cushion and jaw at a corner pocket. At 135 the jaws are parallel.").fitted_on_request(),
    number!(pocket.corner.shelf, Pocket, "corner shelf", "m", SHELF,
        "Distance from a corner pocket's mouth to its gate.").fitted_on_request(),
    number!(pocket.corner.lead_radius, Pocket, "corner lead-in", "m", LEAD,
        "Radius of the first half of the turn from rail to jaw at a corner pocket, if it is more than the point's."),
    number!(pocket.side.mouth, Pocket, "side mouth", "m", MOUTH, "Distance between the points of a side pocket.")
        .fitted_on_request(),
    number!(pocket.side.jaw_deg, Pocket, "side jaw", "°", span([85.0, 125.0], [90.0, 115.0]),
        "Angle between cushion and jaw at a side pocket. At 90 the jaws are parallel.").fitted_on_request(),
    number!(pocket.side.shelf, Pocket, "side shelf", "m", SHELF, "Distance from a side pocket's mouth to its gate.")
        .fitted_on_request(),
    number!(pocket.side.lead_radius, Pocket, "side lead-in", "m", LEAD, "The same at a side pocket."),
    number!(pocket.point_radius, Pocket, "point radius", "m", span([0.0, 0.1], [0.0, 0.06]),
        "Rounding of the pockets' points."),
    number!(pocket.side_rounding, Pocket, "side rounding", "", span([0.0, 4.0], [0.0, 2.0]),
        "The radius of a side pocket's points, as a multiple of the point radius."),
    flag!(pocket.drop, Pocket, "drop",
        "Whether the slate ends at the gate, so that a ball tips or flies in, and may come out. If not, it is taken there.")
        .only_if(|params| params.airborne),
    number!(pocket.back_restitution, Pocket, "back restitution", "", span([0.0, 0.9], [0.0, 0.6]),
        "Restitution of a ball that flies into the back of a pocket.").only_if(Params::has_drop),
    number!(curve.gain, Curve, "gain", "1/s", span([0.0, 1.0], [0.0, 0.15]),
        "Growth of the half-tangent of a curving body's turn, at the reference speed."),
    number!(curve.reference_speed, Curve, "reference speed", "m/s", span([0.01, 10.0], [0.2, 3.0]),
        "The speed at which the gain applies as it is."),
    number!(curve.floor_speed, Curve, "floor speed", "m/s", span([0.01, 10.0], [0.05, 1.0]),
        "Below this speed the turn grows no faster."),
    number!(curve.power, Curve, "power", "", whole([0.0, 4.0], [0.0, 4.0]),
        "The turn grows as one over speed to this power."),
    number!(curve.max_rate, Curve, "max rate", "1/s", span([0.0, 2.0], [0.0, 1.0]),
        "Cap on the growth of the half-tangent."),
    choice!(solver, Solver, "solver", super::Solver, "Exact events, or fixed steps as a game engine takes them."),
    number!(fixed.rate, Solver, "rate", "Hz", span([10.0, 20000.0], [30.0, 2000.0]),
        "Steps a second.").only_if(has_fixed_steps),
    number!(fixed.iterations, Solver, "iterations", "", whole([1.0, 10000.0], [1.0, 512.0]),
        "Contacts resolved in one step before the rest of it is taken unchecked.").only_if(has_fixed_steps),
    number!(fixed.drag, Solver, "drag", "1/s", span([0.0, 10.0], [0.0, 1.0]),
        "Drag in proportion to speed, as game tutorials use.").only_if(has_fixed_steps),
    flag!(airborne, Solver, "airborne", "Whether balls may leave the cloth. If not, vertical velocity is dropped."),
    number!(gravity, Solver, "gravity", "m/s²", span([1.0, 30.0], [9.7, 9.9]), "Acceleration of free fall."),
];

#[rustfmt::skip]
pub const STRIKE_INPUTS: &[Spec<Strike>] = &[
    number!("strike." speed, Stroke, "speed", "m/s", span([0.0, MAX_SPEED], [0.1, 8.0]), "Speed of the cue.")
        .fitted_first(),
    number!("strike." aim_deg, Stroke, "aim", "°", ANGLE, "Direction of the cue, from +x towards +y.").fitted_first(),
    number!("strike." side, Stroke, "side", "radii", span([-0.9, 0.9], [-0.5, 0.5]),
        "Contact point to the right of centre.").fitted_on_request(),
    number!("strike." top, Stroke, "top", "radii", span([-0.9, 0.9], [-0.5, 0.5]), "Contact point above centre.")
        .fitted_on_request(),
    number!("strike." elevation_deg, Stroke, "elevation", "°", span([0.0, 90.0], [0.0, 90.0]),
        "Angle of the cue above the horizontal.").fitted_on_request(),
    number!("strike." time, Stroke, "time", "s", span([0.0, MAX_DURATION], [0.0, 0.2]), "When the cue meets the ball."),
    number!("strike." roll, ReleaseRoll, "roll", "", span([0.0, 2.0], [0.0, 1.0]),
        "Release roll added to the ball: its surface speed as a share of the ball's speed."),
    number!("strike." roll_deg, ReleaseRoll, "roll heading", "°", ANGLE,
        "Direction of the release roll, from +x towards +y."),
];

#[rustfmt::skip]
pub const ADJUST_INPUTS: &[Spec<Adjust>] = &[
    number!("strike.adjust." x, AdjustLine, "line x", "m", PLACE,
        "A point on the adjust line.").across(|params| params.half_size().x),
    number!("strike.adjust." y, AdjustLine, "line y", "m", PLACE,
        "A point on the adjust line.").across(|params| params.half_size().y),
    number!("strike.adjust." direction_deg, AdjustLine, "line direction", "°", ANGLE,
        "The line lies across this direction, and acts when crossed in it."),
    number!("strike.adjust." friction, AdjustLine, "line friction", "", span([0.05, 20.0], [0.5, 6.0]),
        "Factor on the struck body's friction past the line."),
    number!("strike.adjust." curve, AdjustLine, "line curve", "", span([0.0, 20.0], [0.0, 2.0]),
        "Factor on the struck body's curve past the line."),
];

#[rustfmt::skip]
pub const RACK_INPUTS: &[Spec<super::Rack>] = &[
    Spec {
        key: "rack.seed",
        ..Spec::new("seed", Rack, "seed", "Chooses the gaps between a rack's balls. Each seed is another rack.",
            Domain::Number {
                range: whole([0.0, 1e9], [1.0, 200.0]),
                get: |rack| rack.seed as f64,
                set: |rack, seed| rack.seed = seed as u64,
            })
    },
    number!(super::Rack, "rack.", gap, Rack, "gap", "m", super::Rack::GAP,
        "Mean gap between a rack's balls. Each lies between zero and twice this."),
];

#[rustfmt::skip]
pub const KIND_INPUTS: &[Spec<super::Kind>] = &[
    property!(radius, "radius", "m", RADIUS.typically(0.01, 0.16), "Radius."),
    property!(mass, "mass", "kg", MASS.typically(0.04, 20.0), "Mass."),
    property!(friction, "friction", "", span([0.05, 20.0], [0.2, 8.0]), "Factor on sliding and rolling friction."),
    property!(reach, "reach", "m", span([0.005, 0.5], [0.01, 0.16]), "The radius shown to bodies of the same kind."),
    property!(fall_speed, "fall speed", "m/s", span([0.0, MAX_SPEED], [0.0, 1.0]),
        "Once faster than this it is down, and leaves play when it stops. Zero: never."),
    property!(follow, "follow", "", SHARE, "Share of its roll kept through a contact."),
    property!(curve, "curve", "", span([-10.0, 10.0], [-2.0, 2.0]),
        "Strength of the curve law; positive bends to the left."),
];

#[rustfmt::skip]
pub const BALL_INPUTS: &[Spec<super::Ball>] = &[
    start("x", "m", 2.0, |ball| ball.place.x, |ball, x| ball.place.x = x).across(|params| params.half_size().x),
    start("y", "m", 2.0, |ball| ball.place.y, |ball, y| ball.place.y = y).across(|params| params.half_size().y),
    start("z", "m", 0.3, |ball| ball.z.unwrap_or(f64::NAN), |ball, z| ball.z = Some(z)),
    start("vx", "m/s", 5.0, |ball| ball.velocity.x, |ball, vx| ball.velocity.x = vx),
    start("vy", "m/s", 5.0, |ball| ball.velocity.y, |ball, vy| ball.velocity.y = vy),
    start("vz", "m/s", 2.0, |ball| ball.velocity.z, |ball, vz| ball.velocity.z = vz),
    start("wx", "rad/s", 150.0, |ball| ball.spin.x, |ball, wx| ball.spin.x = wx),
    start("wy", "rad/s", 150.0, |ball| ball.spin.y, |ball, wy| ball.spin.y = wy),
    start("wz", "rad/s", 150.0, |ball| ball.spin.z, |ball, wz| ball.spin.z = wz),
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
        for InputRange { valid, typical, .. } in ranges.chain(KIND_INPUTS.iter().map(Spec::range)).flatten() {
            assert!(
                valid.contains(typical.low) && valid.contains(typical.high) && typical.width() > 0.0,
                "{typical:?}"
            );
        }
    }
}
