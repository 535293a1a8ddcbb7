//! The table as shapes, in metres, for the window and for pictures alike.

use glam::DVec2;

use super::palette::{self, Ink, Rgb};
use crate::sim::math::heading;
use crate::sim::model::{Boundary, Edge, MotionState, Scene, jaw_curves};

pub const CLOTH: Rgb = [0x1f, 0x4a, 0x5e];
pub const AIM: Rgb = [0x7f, 0xe0, 0xff];
const CUSHION: Rgb = [0x16, 0x37, 0x47];
const FRAME: Rgb = [0x3d, 0x2f, 0x27];
const POCKET: Rgb = [0x0b, 0x0d, 0x10];
const MARKING: Rgb = [0xd8, 0xcd, 0xb4];
const GRID: Rgb = [0x27, 0x54, 0x69];
const CUSHION_WIDTH: f64 = 0.045;
const FRAME_WIDTH: f64 = 0.115;
/// The distance from a cushion's nose to its diamonds, m.
pub const SIGHT_SETBACK: f64 = (CUSHION_WIDTH + FRAME_WIDTH) / 2.0;
pub const TARGET: Rgb = [0xff, 0x9e, 0xe6];

/// One shape of the table. Later marks cover earlier ones.
#[derive(Clone, Debug)]
pub enum Mark {
    /// A convex polygon.
    Area(Vec<DVec2>, Rgb),
    Disc(DVec2, f64, Rgb),
    /// A polyline, with its width in pixels.
    Line(Vec<DVec2>, f32, Rgb),
}

/// Half the size of the table with its frame.
pub fn half_extent(boundary: &Boundary) -> DVec2 {
    boundary.half_size + FRAME_WIDTH + 0.005
}

pub fn path_width(state: MotionState) -> f32 {
    if state == MotionState::Sliding { 2.8 } else { 1.2 }
}

/// The colour of a ball itself. Only the black one differs from its path, which has to be grey to be seen.
pub fn ball_fill(ink: Ink) -> Rgb {
    if ink == palette::BLACK { [0x10, 0x10, 0x12] } else { ink.on_dark }
}

/// The middle of each line between two opposite diamonds, and its direction.
pub fn diamond_lines(half_size: DVec2) -> impl Iterator<Item = (DVec2, DVec2)> {
    let across = (-3..=3).map(move |step| (DVec2::X * half_size.x * f64::from(step) / 4.0, DVec2::Y));
    across.chain((-1..=1).map(move |step| (DVec2::Y * half_size.y * f64::from(step) / 2.0, DVec2::X)))
}

/// Everything that does not move.
pub fn static_marks(scene: &Scene, boundary: &Boundary) -> Vec<Mark> {
    let half = boundary.half_size;
    let edge = scene.params.table.edge;
    let rectangle = |half: DVec2, fill| {
        Mark::Area(vec![half, half * DVec2::new(-1.0, 1.0), -half, half * DVec2::new(1.0, -1.0)], fill)
    };
    let mut marks = Vec::new();
    if edge != Edge::Open {
        marks.extend([rectangle(half + FRAME_WIDTH, FRAME), rectangle(half + CUSHION_WIDTH, CUSHION)]);
    }
    marks.push(rectangle(half, CLOTH));
    // The outline goes round each pocket in six corners: rail, jaw, back, back, jaw, rail.
    let throats = if edge == Edge::Pockets { &boundary.outline[..] } else { &[] };
    for (throat, pocket) in throats.chunks_exact(6).zip(&boundary.pockets) {
        let mouth = throat[0].midpoint(throat[5]);
        let back = throat[2].midpoint(throat[3]);
        let radius = throat[2].distance(throat[3]) / 2.0;
        marks.extend(
            [[0, 1, 4, 5], [1, 2, 3, 4]]
                .map(|corners| Mark::Area(corners.map(|corner| throat[corner]).to_vec(), CLOTH)),
        );
        let drop = (back - mouth).normalize_or_zero();
        marks.push(Mark::Disc(
            pocket.gate.centre + drop * (0.9 * radius).max(scene.params.ball.radius),
            radius,
            POCKET,
        ));
    }
    if edge == Edge::Pockets {
        marks.extend(jaw_curves(&scene.params).into_iter().map(|curve| Mark::Area(curve, CUSHION)));
    }
    if edge != Edge::Open {
        let sights = half + SIGHT_SETBACK;
        for (middle, across) in diamond_lines(half) {
            marks.push(Mark::Line(vec![middle - across * half, middle + across * half], 1.0, GRID));
            let meets_side_pockets = edge != Edge::Cushions && middle == DVec2::ZERO && across != DVec2::X;
            if !meets_side_pockets {
                marks.extend([-1.0, 1.0].map(|side| Mark::Disc(middle + side * across * sights, 0.007, MARKING)));
            }
        }
    }
    let fixtures = &scene.fixtures;
    marks.extend(fixtures.walls.iter().map(|wall| Mark::Line(vec![wall.from, wall.to], 2.5, MARKING)));
    marks.extend(fixtures.noses.iter().map(|nose| Mark::Disc(nose.centre, nose.radius, MARKING)));
    marks.extend(fixtures.gates.iter().map(|gate| Mark::Line(vec![gate.from, gate.to], 2.5, POCKET)));
    if let Some(adjust) = scene.strike.and_then(|strike| strike.adjust) {
        let point = DVec2::new(adjust.x, adjust.y);
        let across = heading(adjust.direction_deg).perp() * half.min_element();
        marks.push(Mark::Line(vec![point - across, point + across], 1.0, AIM));
    }
    marks
}
