//! A scene as a system of pooltool 0.6.0, saved just after the stroke.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3};
use serde_json::{Map, Value, json};

use super::laws;
use crate::error::{Error, Result};
use crate::files::builtin;
use crate::foreign::translation::{Translation, after_the_stroke, constants_lost};
use crate::foreign::tree::Node;
use crate::math::heading;
use crate::model::{BallState, Body, CushionModel, Edge, MotionState, MouthParams, Params};
use crate::run::Shot;

pub fn system(shot: &Shot) -> Result<Translation> {
    let scene = &shot.scene;
    if scene.balls.is_empty() || scene.params.table.edge == Edge::Open {
        return Err(Error::format("pooltool plays on a billiard table; give a scene with cushions and a ball"));
    }
    let mut notes = Vec::new();
    let ours = scene.params.with_model(cushion_model(&scene.params, &mut notes));
    let frame = Frame { half_size: ours.half_size(), height: cushion_height(&ours) };
    notes.extend(constants_lost(&ours, &as_it_has_them(&ours, frame.height)?));
    if ours.table.edge == Edge::Pockets {
        notes.push(
            "its pockets are round, and its jaws meet a ball lower, so a ball that touches one will differ".into(),
        );
    }
    if !scene.kinds.is_empty() {
        notes.push("of each kind only the radius, the mass and the friction are carried".into());
    }
    let mut balls = Map::new();
    for ((id, state), body) in scene.ball_ids().zip(after_the_stroke(shot)).zip(&shot.run.bodies) {
        if state.position.z > body.radius {
            notes.push(format!("ball {id} is in the air, and is put on the cloth"));
        }
        balls.insert(
            id.into(),
            json!({ "id": id, "state": frame.state(&state, body), "params": ball_params(&ours, body) }),
        );
    }
    let file = json!({
        "cue": { "V0": 0.0, "cue_ball_id": shot.id(scene.cue_ball()) },
        "table": frame.table(&ours),
        "balls": balls,
        "t": 0.0,
        "events": [],
    });
    Ok(Translation { file, notes })
}

/// A system does not say which model to use, so the note does.
fn cushion_model(ours: &Params, notes: &mut Vec<String>) -> CushionModel {
    let choose = |name: &str, options: &str| {
        format!(
            "its default cushion is Stronge, so set its resolver's ball_linear_cushion to {name}Linear({options}), and \
             ball_circular_cushion to {name}Circular({options})"
        )
    };
    match ours.cushion.model {
        CushionModel::Stronge => {}
        // Its usual steps are coarse enough to move a ball by 7 mm after one cushion.
        CushionModel::Mathavan => notes.push(choose("Mathavan2010", "max_steps=100000, delta_p=1e-6")),
        CushionModel::Han => notes.push(choose("Han2005", "")),
        other @ (CushionModel::Damped | CushionModel::Compliant) => {
            notes.push(format!(
                "it has no {other} cushion of ours, so its own default, Stronge, gets this table's Stronge constants"
            ));
            return CushionModel::Stronge;
        }
    }
    ours.cushion.model
}

/// Under Stronge it takes the height above the ball's centre for the contact angle's tangent, where we take the sine.
fn cushion_height(ours: &Params) -> f64 {
    let nose = Body::new(ours, None).nose;
    if ours.cushion.model == CushionModel::Stronge {
        ours.ball.radius * (1.0 + nose.y / nose.x)
    } else {
        ours.cushion.nose_height
    }
}

fn ball_params(ours: &Params, body: &Body) -> Value {
    let cushion = &ours.cushion;
    let (restitution, friction) = match cushion.model {
        CushionModel::Mathavan => (cushion.mathavan.restitution, cushion.mathavan.friction),
        CushionModel::Han => (cushion.han.restitution, cushion.han.friction),
        _ => (cushion.stronge.restitution, cushion.stronge.friction),
    };
    json!({
        "m": body.mass,
        "R": body.radius,
        "u_s": ours.cloth.slide_friction * body.friction,
        "u_r": ours.cloth.roll_friction * body.friction,
        "u_sp_proportionality": ours.cloth.spin_decay / (2.5 * ours.gravity),
        // Its default law for ball on ball does not read this one.
        "u_b": 0.05,
        "e_b": ours.ball.restitution,
        "e_c": restitution,
        "f_c": friction,
        "g": ours.gravity,
    })
}

/// Our constants as reading the system back would give them.
fn as_it_has_them(ours: &Params, height: f64) -> Result<Params> {
    let mut theirs = Params { table: ours.table, ..builtin::preset("pool-9ft")?.params };
    theirs.cloth.restitution = ours.cloth.restitution;
    laws::adopt_constants(&mut theirs, &Node::root(&ball_params(ours, &Body::new(ours, None))))?;
    Ok(laws::with_cushion(&theirs, ours.cushion.model, height))
}

/// Its origin is a corner, and its y runs along the table.
struct Frame {
    half_size: DVec2,
    /// Of the cushions.
    height: f64,
}

fn turned(vector: DVec3) -> DVec3 {
    DVec3::new(-vector.y, vector.x, vector.z) + 0.0
}

/// The parts of a table, by their ids.
#[derive(Default)]
struct Parts {
    linear: Map<String, Value>,
    circular: Map<String, Value>,
    pockets: Map<String, Value>,
}

fn add(parts: &mut Map<String, Value>, id: &str, mut part: Value) {
    part["id"] = id.into();
    parts.insert(id.into(), part);
}

/// One side of the table.
struct Side {
    outward: DVec2,
    /// Of its rail, and of a second where a pocket parts them. pooltool reads a table's size off these.
    ids: [&'static str; 2],
}

const SIDES: [Side; 4] = [
    Side { outward: DVec2::X, ids: ["9", ""] },
    Side { outward: DVec2::Y, ids: ["3", "6"] },
    Side { outward: DVec2::NEG_X, ids: ["18", ""] },
    Side { outward: DVec2::NEG_Y, ids: ["12", "15"] },
];

impl Frame {
    fn place(&self, place: DVec2, height: f64) -> DVec3 {
        DVec3::new(self.half_size.y - place.y, place.x + self.half_size.x, height)
    }

    fn state(&self, state: &BallState, body: &Body) -> Value {
        /// Slower than this is rounding, m/s.
        const STILL: f64 = 1e-11;
        let doing = if state.slip(body.radius).length() > STILL {
            MotionState::Sliding
        } else if state.velocity.truncate().length() > STILL {
            MotionState::Rolling
        } else if state.spin.z != 0.0 {
            MotionState::Spinning
        } else {
            MotionState::Resting
        };
        let modes = [MotionState::Resting, MotionState::Spinning, MotionState::Sliding, MotionState::Rolling];
        let rvw = [
            self.place(state.position.truncate(), body.radius),
            turned(state.velocity.with_z(0.0)),
            turned(state.spin),
        ];
        json!({ "rvw": rvw, "s": modes.iter().position(|mode| *mode == doing), "t": 0.0 })
    }

    fn add_line(&self, parts: &mut Parts, id: &str, from: DVec2, to: DVec2) {
        /// A ball may meet it from either side.
        const BOTH_SIDES: u8 = 2;
        let [p1, p2] = [from, to].map(|end| self.place(end, self.height));
        add(&mut parts.linear, id, json!({ "p1": p1, "p2": p2, "direction": BOTH_SIDES }));
    }

    fn table(&self, ours: &Params) -> Value {
        let mut parts = Parts::default();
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

    /// One side of the table: its rails, and the holes at its middle and at its end. `reach` goes from one to the
    /// other.
    fn add_pocketed_side(&self, parts: &mut Parts, ours: &Params, side: &Side, middle: DVec2, reach: DVec2) {
        let outward = side.outward;
        let pocket = &ours.pocket;
        let along = reach.normalize();
        let at_a_corner = |parts: &mut Parts, sign: f64| {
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
        parts: &mut Parts,
        point: DVec2,
        forward: DVec2,
        outward: DVec2,
        mouth: &MouthParams,
        radius: f64,
    ) -> DVec2 {
        /// It has no sharp points, m.
        const LEAST_RADIUS: f64 = 1e-4;
        /// Of the line: a ball is in the hole before it gets to the end, m.
        const LENGTH: f64 = 0.08;
        let radius = radius.max(LEAST_RADIUS);
        let turn = heading(180.0 - mouth.jaw_deg);
        let jaw = forward * turn.x + outward * turn.y;
        let setback = radius * turn.y / (1.0 + turn.x);
        let rail_end = point - forward * setback;
        let number = parts.circular.len() + 1;
        add(
            &mut parts.circular,
            &format!("arc{number}"),
            json!({ "center": self.place(rail_end + outward * radius, self.height), "radius": radius }),
        );
        self.add_line(parts, &format!("jaw{number}"), point + jaw * setback, point + jaw * (setback + LENGTH));
        rail_end
    }

    /// A ball drops once its centre is inside the circle, whose front is at the end of the shelf.
    fn add_hole(&self, parts: &mut Parts, middle: DVec2, drop: DVec2, mouth: &MouthParams) {
        let radius = 0.55 * mouth.mouth;
        let centre = self.place(middle + drop * (mouth.shelf + radius), 0.0);
        let id = format!("pocket{}", parts.pockets.len() + 1);
        add(&mut parts.pockets, &id, json!({ "center": centre, "radius": radius }));
    }
}
