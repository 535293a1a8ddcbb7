//! A scene as a system of pooltool 0.6.0, saved just after the stroke.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3};
use serde_json::{Map, Value, json};

use super::laws;
use crate::error::{Error, Result};
use crate::formats::foreign::translation::{ReadBack, Translation, after_the_stroke, constants_lost};
use crate::formats::foreign::tree::JsonNode;
use crate::formats::native::builtin;
use crate::formats::{Notes, Overrides, json};
use crate::sim::math::heading;
use crate::sim::model::{
    BallState, Body, Boundary, CushionModel, Edge, Fixtures, MotionState, MouthParams, Params, Scene,
};
use crate::sim::run::Shot;

/// A pooltool system's JSON, with the constants that it stands for and notes on what it loses.
pub struct System {
    pub file: Value,
    /// Our constants, under the cushion model that the system is meant for.
    pub ours: Params,
    /// Our constants as the system gives them under that model.
    pub theirs: Params,
    pub notes: Vec<String>,
}

/// The system as a file of its own, which pooltool runs with its default models unless it is told otherwise.
pub fn system(shot: &Shot) -> Result<Translation> {
    let mut system = System::of(shot, CushionModel::Stronge)?;
    let model = system.ours.cushion.model;
    if model != CushionModel::Stronge {
        let [linear, circular] = cushion_resolvers(&system.ours);
        system.notes.push(format!(
            "a system cannot hold its cushion model, and pooltool's default is Stronge; export a .py script, which \
             chooses {model}, or set the resolver's ball_linear_cushion to {linear} and ball_circular_cushion to \
             {circular}"
        ));
    }
    system.notes.extend(constants_lost(&system.ours, &system.theirs));
    let read_back = system.read_back(&shot.scene);
    Ok(Translation { text: json::document(&system.file), notes: system.notes, read_back })
}

impl System {
    /// `substitute` is the cushion model to use in place of one that pooltool lacks.
    pub fn of(shot: &Shot, substitute: CushionModel) -> Result<Self> {
        let scene = &shot.scene;
        if scene.balls.is_empty() || scene.params.table.edge == Edge::Open {
            return Err(Error::format("pooltool plays on a billiard table; give a scene with cushions and a ball"));
        }
        let mut notes = Vec::new();
        let mut ours = scene.params;
        if matches!(ours.cushion.model, CushionModel::Damped | CushionModel::Compliant) {
            let model = ours.cushion.model;
            notes.push(format!("it has no {model} cushion of ours, so it gets this table's {substitute} constants"));
            ours = ours.with_model(substitute);
        }
        if ours.table.edge == Edge::Pockets {
            let note = "its pockets are round, and its jaws meet a ball lower, so a ball that touches one will differ";
            notes.push(note.into());
        }
        if shot.run.bodies.iter().any(|body| body.mass != ours.ball.mass || body.radius != ours.ball.radius) {
            notes.push("it refuses balls of unequal mass or radius, so all get ball.mass and ball.radius".into());
        }
        if !scene.kinds.is_empty() {
            notes.push("of each kind only the friction is carried".into());
        }
        let states = after_the_stroke(shot);
        let geometry = Geometry {
            half_size: ours.half_size(),
            cushion_height: cushion_height(&ours),
            ball_radius: exported_radius(&ours, &states),
        };
        let mut balls = Map::new();
        for (number, (id, state)) in scene.ball_ids().zip(&states).enumerate() {
            let body = &shot.run.bodies[number];
            if state.position.z > body.radius {
                notes.push(format!("ball {id} is in the air, and is put on the cloth"));
            }
            let params = ball_params(&ours, geometry.ball_radius, body.friction * friction_perturbation(number));
            balls.insert(id.into(), json!({ "id": id, "state": geometry.state(state), "params": params }));
        }
        let file = json!({
            "cue": { "V0": 0.0, "cue_ball_id": shot.id(scene.cue_ball()) },
            "table": geometry.table(&ours),
            "balls": balls,
            "t": 0.0,
            "events": [],
        });
        Ok(Self { file, ours, theirs: params_read_back(&ours, geometry.cushion_height)?, notes })
    }

    /// The system under pooltool's default models.
    pub fn read_back(&self, scene: &Scene) -> ReadBack {
        let read = super::read_system(&JsonNode::root(&self.file), Overrides::NONE, &mut Notes::default());
        ReadBack::of(read, scene.ball_ids().map(String::from))
    }
}

/// The radius to export. pooltool fails on bodies that start in touch, so then the radius is smaller by pooltool's own
/// spacing, and no ball has to move.
fn exported_radius(ours: &Params, states: &[BallState]) -> f64 {
    /// The gap that pooltool leaves between bodies that touch, m.
    const POOLTOOL_SPACING: f64 = 1e-6;
    let body = Body::new(ours, None);
    let boundary = Boundary::new(ours, &Fixtures::default());
    let touches = |(ball, state): (usize, &BallState)| {
        let mut touches_a_cushion = false;
        boundary.near(state.position.with_z(body.radius), &body, POOLTOOL_SPACING, |_, _| touches_a_cushion = true);
        let is_touched =
            |other: &BallState| other.position.distance(state.position) < 2.0 * body.radius + POOLTOOL_SPACING;
        touches_a_cushion || states[..ball].iter().any(is_touched)
    };
    if states.iter().enumerate().any(touches) { body.radius - POOLTOOL_SPACING } else { body.radius }
}

/// A factor on a ball's friction. pooltool finds a false contact between two balls that slow down exactly alike,
/// because its quartic then has no leading term.
fn friction_perturbation(ball: usize) -> f64 {
    /// The step from one ball's factor to the next one's: too small to change a path.
    const RELATIVE_STEP: f64 = 1e-11;
    1.0 + RELATIVE_STEP * ball as f64
}

/// The cushion height to export. Under Stronge pooltool takes the height above the ball's centre for the contact
/// angle's tangent, where we take the sine.
fn cushion_height(ours: &Params) -> f64 {
    let nose = Body::new(ours, None).nose;
    if ours.cushion.model == CushionModel::Stronge {
        ours.ball.radius * (1.0 + nose.y / nose.x)
    } else {
        ours.cushion.nose_height
    }
}

/// A ball's constants under pooltool's names. `friction_factor` scales both of the cloth's frictions.
fn ball_params(ours: &Params, radius: f64, friction_factor: f64) -> Value {
    let cushion = &ours.cushion;
    let (restitution, friction) = match cushion.model {
        CushionModel::Mathavan => (cushion.mathavan.restitution, cushion.mathavan.friction),
        CushionModel::Han => (cushion.han.restitution, cushion.han.friction),
        _ => (cushion.stronge.restitution, cushion.stronge.friction),
    };
    json!({
        "m": ours.ball.mass,
        "R": radius,
        "u_s": ours.cloth.slide_friction * friction_factor,
        "u_r": ours.cloth.roll_friction * friction_factor,
        "u_sp_proportionality": ours.cloth.spin_decay / (2.5 * ours.gravity),
        // pooltool's default law for ball on ball does not read this one.
        "u_b": 0.05,
        "e_b": ours.ball.restitution,
        "e_c": restitution,
        "f_c": friction,
        "g": ours.gravity,
    })
}

/// Our constants as reading the system back would give them.
fn params_read_back(ours: &Params, height: f64) -> Result<Params> {
    let mut theirs = Params { table: ours.table, ..builtin::preset("pool-9ft")?.params };
    theirs.cloth.restitution = ours.cloth.restitution;
    laws::adopt_constants(&mut theirs, &JsonNode::root(&ball_params(ours, ours.ball.radius, 1.0)))?;
    Ok(laws::with_cushion(&theirs, ours.cushion.model, height))
}

/// The sizes that place things in pooltool's coordinates, whose origin is a corner and whose y runs along the table.
struct Geometry {
    half_size: DVec2,
    cushion_height: f64,
    ball_radius: f64,
}

fn to_pooltool_axes(vector: DVec3) -> DVec3 {
    DVec3::new(-vector.y, vector.x, vector.z) + 0.0
}

/// The parts of a table, by their ids.
#[derive(Default)]
struct TableParts {
    linear: Map<String, Value>,
    circular: Map<String, Value>,
    pockets: Map<String, Value>,
}

fn insert_part(parts: &mut Map<String, Value>, id: &str, mut part: Value) {
    part["id"] = id.into();
    parts.insert(id.into(), part);
}

/// One side of the table.
struct TableSide {
    outward: DVec2,
    /// The ids of its rail, and of a second where a pocket parts them. pooltool reads a table's size off these.
    ids: [&'static str; 2],
}

const SIDES: [TableSide; 4] = [
    TableSide { outward: DVec2::X, ids: ["9", ""] },
    TableSide { outward: DVec2::Y, ids: ["3", "6"] },
    TableSide { outward: DVec2::NEG_X, ids: ["18", ""] },
    TableSide { outward: DVec2::NEG_Y, ids: ["12", "15"] },
];

impl Geometry {
    fn place(&self, place: DVec2, height: f64) -> DVec3 {
        DVec3::new(self.half_size.y - place.y, place.x + self.half_size.x, height)
    }

    fn state(&self, state: &BallState) -> Value {
        /// A speed or slip below this is only rounding, m/s.
        const MIN_SPEED: f64 = 1e-11;
        let motion_state = if state.slip(self.ball_radius).length() > MIN_SPEED {
            MotionState::Sliding
        } else if state.velocity.truncate().length() > MIN_SPEED {
            MotionState::Rolling
        } else if state.spin.z != 0.0 {
            MotionState::Spinning
        } else {
            MotionState::Resting
        };
        let modes = [MotionState::Resting, MotionState::Spinning, MotionState::Sliding, MotionState::Rolling];
        let rvw = [
            self.place(state.position.truncate(), self.ball_radius),
            to_pooltool_axes(state.velocity.with_z(0.0)),
            to_pooltool_axes(state.spin),
        ];
        json!({ "rvw": rvw, "s": modes.iter().position(|mode| *mode == motion_state), "t": 0.0 })
    }

    /// pooltool's main branch meets a ball on a nose of this radius, which 0.6.0 passes over. With this size, both
    /// meet it one radius from the cushion's line.
    fn nose_radius(&self) -> f64 {
        DVec2::new(self.ball_radius, self.cushion_height - self.ball_radius).length() - self.ball_radius
    }

    fn add_line(&self, parts: &mut TableParts, id: &str, from: DVec2, to: DVec2) {
        /// pooltool's code for a cushion that a ball may meet from either side.
        const BOTH_SIDES: u8 = 2;
        let [p1, p2] = [from, to].map(|end| self.place(end, self.cushion_height));
        insert_part(
            &mut parts.linear,
            id,
            json!({ "p1": p1, "p2": p2, "direction": BOTH_SIDES, "nose_radius": self.nose_radius() }),
        );
    }

    fn table(&self, ours: &Params) -> Value {
        let mut parts = TableParts::default();
        let has_pockets = ours.table.edge == Edge::Pockets;
        for side in &SIDES {
            let middle = side.outward * self.half_size;
            let reach = side.outward.perp() * self.half_size;
            if has_pockets {
                self.add_pocketed_side(&mut parts, ours, side, middle, reach);
            } else {
                self.add_line(&mut parts, side.ids[0], middle - reach, middle + reach);
            }
        }
        json!({
            "cushion_segments": { "linear": parts.linear, "circular": parts.circular },
            "pockets": parts.pockets,
            "table_type": if has_pockets { "pocket" } else { "billiard" },
        })
    }

    /// Adds one side's rails, and the holes at its middle and at its end. `reach` goes from the middle to the end.
    fn add_pocketed_side(&self, parts: &mut TableParts, ours: &Params, side: &TableSide, middle: DVec2, reach: DVec2) {
        let outward = side.outward;
        let pocket = &ours.pocket;
        let along = reach.normalize();
        let at_a_corner = |parts: &mut TableParts, sign: f64| {
            let point = middle + sign * (reach - along * pocket.corner.mouth / SQRT_2);
            self.add_jaw(parts, point, sign * along, outward, &pocket.corner, pocket.point_radius)
        };
        let [first, last] = [-1.0, 1.0].map(|sign| at_a_corner(parts, sign));
        let diagonal = (along + outward) / SQRT_2;
        self.add_hole(parts, middle + reach - diagonal * pocket.corner.mouth / 2.0, diagonal, &pocket.corner);
        if outward.y == 0.0 {
            return self.add_line(parts, side.ids[0], first, last);
        }
        for (id, sign, end) in [(side.ids[0], -1.0, first), (side.ids[1], 1.0, last)] {
            let point = middle + sign * along * pocket.side.mouth / 2.0;
            let start = self.add_jaw(parts, point, -sign * along, outward, &pocket.side, pocket.side_point_radius());
            self.add_line(parts, id, start, end);
        }
        self.add_hole(parts, middle, outward, &pocket.side);
    }

    /// Adds an arc and a line, where a rail that runs `forward` would meet its jaw at `point`. Returns the rail's end.
    fn add_jaw(
        &self,
        parts: &mut TableParts,
        point: DVec2,
        forward: DVec2,
        outward: DVec2,
        mouth: &MouthParams,
        radius: f64,
    ) -> DVec2 {
        /// pooltool has no sharp points, so ours become arcs of this radius, m.
        const MIN_ARC_RADIUS: f64 = 1e-4;
        /// A jaw is so long that a ball is in the hole before it gets to the end, m.
        const JAW_LENGTH: f64 = 0.08;
        let radius = radius.max(MIN_ARC_RADIUS);
        let turn = heading(180.0 - mouth.jaw_deg);
        let jaw = forward * turn.x + outward * turn.y;
        let setback = radius * turn.y / (1.0 + turn.x);
        let rail_end = point - forward * setback;
        let number = parts.circular.len() + 1;
        let centre = self.place(rail_end + outward * radius, self.cushion_height);
        let arc = json!({ "center": centre, "radius": radius, "nose_radius": self.nose_radius() });
        insert_part(&mut parts.circular, &format!("arc{number}"), arc);
        self.add_line(parts, &format!("jaw{number}"), point + jaw * setback, point + jaw * (setback + JAW_LENGTH));
        rail_end
    }

    /// Adds a pocket's circle, whose front is at the end of the shelf. A ball drops once its centre is inside.
    fn add_hole(&self, parts: &mut TableParts, middle: DVec2, into_pocket: DVec2, mouth: &MouthParams) {
        let radius = 0.55 * mouth.mouth;
        let centre = self.place(middle + into_pocket * (mouth.shelf + radius), 0.0);
        let id = format!("pocket{}", parts.pockets.len() + 1);
        insert_part(&mut parts.pockets, &id, json!({ "center": centre, "radius": radius }));
    }
}

/// The Python for pooltool's models of a straight cushion and of a round one.
pub fn cushion_resolvers(ours: &Params) -> [String; 2] {
    let (name, arguments) = match ours.cushion.model {
        // pooltool's usual steps are coarse enough to move a ball by 7 mm after one cushion.
        CushionModel::Mathavan => ("Mathavan2010", "max_steps=100000, delta_p=1e-6".into()),
        CushionModel::Han => ("Han2005", String::new()),
        _ => ("StrongeCompliant", format!("omega_ratio={:?}", ours.cushion.stronge.omega_ratio)),
    };
    ["Linear", "Circular"].map(|shape| format!("{name}{shape}({arguments})"))
}
