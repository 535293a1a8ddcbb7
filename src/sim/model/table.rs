//! Builds the boundary of a rectangular table, with whatever a scene adds to it.

use glam::DVec2;

use super::jaw::{CushionEnd, JawPlacement};
use super::params::MouthParams;
use super::shapes::{Gate, Nose, PocketOpening, Wall};
use super::{Boundary, Edge, Exit, Fixtures, Line, Params};
use crate::error::{Error, Result};

/// The signs of each quadrant, anticlockwise from the (+, +) corner.
const QUADRANTS: [DVec2; 4] =
    [DVec2::new(1.0, 1.0), DVec2::new(-1.0, 1.0), DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0)];

impl Boundary {
    pub fn new(params: &Params, fixtures: &Fixtures) -> Self {
        let mut boundary = bare_table(params);
        boundary.has_drop = params.pocket.drop;
        boundary.jaw_nose_count = boundary.noses.len();
        boundary.has_no_fixtures = *fixtures == Fixtures::default();
        for span in &fixtures.walls {
            for (from, to) in [(span.from, span.to), (span.to, span.from)] {
                // A ball may fly over it and stay in play, so it is no part of the rim.
                boundary.walls.push(Wall { line: Line::new(from, to), is_jaw: false });
                let end = Nose::round(from, 0.0);
                if !boundary.noses.contains(&end) {
                    boundary.noses.push(end);
                }
            }
        }
        boundary.noses.extend(&fixtures.noses);
        for (span, number) in fixtures.gates.iter().zip(boundary.pockets.len() as u16..) {
            let lines = [Line::new(span.from, span.to), Line::new(span.to, span.from)];
            boundary.gates.extend(lines.map(|line| Gate { line, exit: Exit::Pocket, number }));
        }
        boundary
    }
}

fn bare_table(params: &Params) -> Boundary {
    let half_size = params.half_size();
    let mut boundary = Boundary { half_size, inner_half_size: half_size, ..Boundary::default() };
    if params.table.edge == Edge::Pockets {
        add_pockets(&mut boundary, params);
        return boundary;
    }
    boundary.outline = QUADRANTS.map(|signs| signs * half_size).to_vec();
    for index in 0..4 {
        let from = boundary.outline[index];
        let to = boundary.outline[(index + 1) % 4];
        match params.table.edge {
            Edge::Open => {
                boundary.gates.push(Gate { line: Line::new(from, to), exit: Exit::OffTable, number: index as u16 })
            }
            _ => boundary.add_wall(from, to, false),
        }
    }
    boundary
}

const DIAGONAL: DVec2 = DVec2::splat(std::f64::consts::FRAC_1_SQRT_2);

/// The three cushion ends of the (+, +) quadrant, anticlockwise: two at the corner pocket and one at the side.
fn quadrant(params: &Params) -> [CushionEnd; 3] {
    let half = params.half_size();
    let corner = &params.pocket.corner;
    let side = &params.pocket.side;
    let inset = corner.mouth * DIAGONAL.x;
    let at_the_corner = |forward: DVec2, behind: DVec2| {
        let placement = JawPlacement { corner: half - inset * forward, forward, behind, pocket_axis: DIAGONAL };
        CushionEnd::new(placement, corner, params.pocket.point_radius, params.ball.radius)
    };
    let middle = DVec2::new(side.mouth / 2.0, half.y);
    let placement = JawPlacement { corner: middle, forward: -DVec2::X, behind: DVec2::Y, pocket_axis: DVec2::Y };
    let at_the_side = CushionEnd::new(placement, side, params.pocket.side_point_radius(), params.ball.radius);
    [at_the_corner(DVec2::Y, DVec2::X), at_the_corner(DVec2::X, DVec2::Y), at_the_side]
}

/// All twelve cushion ends, anticlockwise.
fn cushion_ends(params: &Params) -> Vec<CushionEnd> {
    let first = quadrant(params);
    let mut ends = Vec::with_capacity(12);
    for signs in QUADRANTS {
        // One reflection reverses the way round.
        let order = if signs.x == signs.y { [0, 1, 2] } else { [2, 1, 0] };
        ends.extend(order.map(|index| first[index].mirrored(signs)));
    }
    ends
}

/// Points along each rounded end of a cushion, for drawing.
pub fn jaw_curves(params: &Params) -> Vec<Vec<DVec2>> {
    cushion_ends(params).iter().filter_map(CushionEnd::curve).collect()
}

fn add_pockets(boundary: &mut Boundary, params: &Params) {
    /// A shorter chord is that of a sharp point, and has no direction, m.
    const MIN_CHORD: f64 = 1e-9;
    let ends = cushion_ends(params);
    // Ends 0 and 1 face each other across a pocket, 1 and 2 share a rail, and so on round the table.
    for pocket in 0..6 {
        boundary.add_wall(ends[2 * pocket + 1].rail_end, ends[(2 * pocket + 2) % 12].rail_end, false);
    }
    for pair in ends.chunks(2) {
        let a = pair[0];
        let b = pair[1];
        boundary.add_wall(a.jaw_start, a.jaw_end, true);
        boundary.add_wall(b.jaw_end, b.jaw_start, true);
        boundary.noses.extend([a.point, b.point]);
        boundary.outline.extend([a.rail_end, a.jaw_start, a.jaw_end, b.jaw_end, b.jaw_start, b.rail_end]);
        let chords = [(a.rail_end, a.jaw_start), (b.jaw_start, b.rail_end)];
        let chords = chords.into_iter().filter(|(from, to)| from.distance(*to) > MIN_CHORD);
        boundary.rim.extend(chords.map(|(from, to)| Line::new(from, to)));
    }
    boundary.noses.extend(ends.iter().filter_map(|end| end.lead));
    if params.pocket.drop {
        // Only a ball that comes back from the liner can meet the far end of a jaw.
        boundary.noses.extend(ends.iter().map(|end| Nose::round(end.jaw_end, 0.0)));
    }
    let corner = &params.pocket.corner;
    let side = &params.pocket.side;
    let half = boundary.half_size;
    let corner_gate = half + DIAGONAL * (corner.shelf - corner.mouth / 2.0);
    let side_gate = DVec2::Y * (half.y + side.shelf);
    let mut add_gate = |centre: DVec2, pocket_axis: DVec2, mouth: &MouthParams, point_radius: f64| {
        // Longer than the throat is wide, even between diverging jaws. The surplus lies inside the cushions.
        let half_gate =
            pocket_axis.perp() * (mouth.mouth / 2.0 + mouth.shelf / 4.0 + point_radius.max(mouth.lead_radius) / 2.0);
        let line = Line::new(centre - half_gate, centre + half_gate);
        let number = boundary.gates.len() as u16;
        boundary.gates.push(Gate { line, exit: Exit::Pocket, number });
        boundary.pockets.push(PocketOpening { gate: line, width: mouth.mouth, shelf: mouth.shelf });
    };
    for signs in QUADRANTS {
        add_gate(corner_gate * signs, DIAGONAL * signs, corner, params.pocket.point_radius);
        if signs.x == signs.y {
            add_gate(side_gate * signs, DVec2::Y * signs, side, params.pocket.side_point_radius());
        }
    }

    boundary.inner_half_size = half + DIAGONAL * (corner.shelf - corner.mouth / 2.0).min(0.0);
}

pub(super) fn check_pockets(params: &Params) -> Result<()> {
    /// A rail or a throat shorter than this is a mistake, m.
    const MIN_LENGTH: f64 = 1e-3;
    let [short, long, side] = quadrant(params);
    let jaws_meet = |name: &str, mouth: &MouthParams| {
        let MouthParams { mouth, jaw_deg, shelf, .. } = mouth;
        let message = format!(
            "{mouth} m is so narrow that jaws at {jaw_deg}° meet around a shelf of {shelf} m; widen it, or lessen those"
        );
        Err(Error::invalid(format!("pocket.{name}.mouth"), message))
    };
    if short.rail_end.y < MIN_LENGTH || long.rail_end.x - side.rail_end.x < MIN_LENGTH {
        let message = format!(
            "{} m leaves no rail between the pockets; narrow them or enlarge the table",
            params.pocket.corner.mouth
        );
        Err(Error::invalid("pocket.corner.mouth", message))
    } else if (long.jaw_end - short.jaw_end).dot(DIAGONAL.perp()) < MIN_LENGTH {
        jaws_meet("corner", &params.pocket.corner)
    } else if side.jaw_end.x < MIN_LENGTH {
        jaws_meet("side", &params.pocket.side)
    } else {
        Ok(())
    }
}
