//! A table of cushion impacts, in and out, for testing a port of the model against.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::csv::save_table;
use crate::error::Result;
use crate::sim::math::heading;
use crate::sim::model::{Group, PARAMS, Scene};

const SPEEDS: [f64; 4] = [0.3, 1.0, 2.0, 4.0];
/// The angles between the path and the cushion.
const ANGLES_DEG: [f64; 5] = [10.0, 30.0, 50.0, 70.0, 90.0];
/// Roll along the path and across it, as shares of the speed: draw, stun, rolling, and askew as after another cushion.
const ROLLS: [DVec2; 4] = [DVec2::NEG_X, DVec2::ZERO, DVec2::X, DVec2::new(0.6, 0.5)];
const SIDES: [f64; 3] = [-0.8, 0.0, 0.8];
const HEADER: &str = "vx,vy,wx,wy,wz,vx_out,vy_out,vz_out,wx_out,wy_out,wz_out,normal_impulse,tangential_impulse";

/// Writes the table. Each row ends with every constant that it depends on, so that the file stands alone.
pub fn save(table: &Scene, path: &Path) -> Result<()> {
    let params = &table.params;
    let matters = |group: Group, key: &str| {
        matches!(group, Group::ModelChoice | Group::Model(_) | Group::Cushion)
            || ["ball.radius", "ball.mass"].contains(&key)
    };
    let constants: Vec<_> =
        PARAMS.iter().filter(|spec| matters(spec.group, spec.key) && spec.applies(params)).collect();
    let values: Vec<String> = constants.iter().map(|spec| spec.get(params).to_string()).collect();
    let mut rows = Vec::new();
    for (velocity, spin) in approaches(params.ball.radius) {
        let out = table.cushion_impact(velocity.into(), spin.into())?;
        let after = [out.velocity, out.spin].map(|vector| DVec3::from(vector) + 0.0);
        rows.push((velocity + 0.0, spin + 0.0, after, [out.normal_impulse, out.tangential_impulse], &values));
    }
    let header = HEADER.split(',').chain(constants.iter().map(|spec| spec.key));
    save_table(path, header, |table| rows.iter().try_for_each(|row| table.serialize(row)))
}

/// Velocities and spins, with x along the cushion and y into it.
fn approaches(radius: f64) -> impl Iterator<Item = (DVec2, DVec3)> {
    let velocities = SPEEDS.into_iter().flat_map(|speed| ANGLES_DEG.map(|angle| speed * heading(angle)));
    velocities.flat_map(move |velocity| {
        let spin = move |roll: DVec2, side: f64| velocity.rotate(roll).perp().extend(side * velocity.length()) / radius;
        ROLLS.into_iter().flat_map(move |roll| SIDES.map(|side| (velocity, spin(roll, side))))
    })
}
