//! The table as shapes, in metres, for the window and for pictures alike.

use glam::DVec2;

use super::palette::{self, Ink, Rgb};
use crate::formats::native::catalogue::TableKind;
use crate::lab::setup::DIAMOND_SETBACK;
use crate::sim::math::{heading, spaced};
use crate::sim::model::{Boundary, Edge, MotionState, Params, Rack, Scene, jaw_curves};

pub const AIM: Rgb = [0x7f, 0xe0, 0xff];
const CUSHION_WIDTH: f64 = 0.045;
const FRAME_WIDTH: f64 = 0.115;
pub const TARGET: Rgb = [0xff, 0x9e, 0xe6];

/// A table's colours. Every cloth is dark, so that one set of inks shows on all of them.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    pub cloth: Rgb,
    cushion: Rgb,
    frame: Rgb,
    pocket: Rgb,
    /// The colour of diamonds, walls and spots.
    marking: Rgb,
    grid: Rgb,
}

impl Finish {
    pub const BLUE: Self = Self::with_cloth([0x1f, 0x4a, 0x5e], [0x3d, 0x2f, 0x27]);
    /// For paper.
    pub const WHITE: Self = Self {
        cloth: [0xff; 3],
        cushion: [0xb4; 3],
        frame: [0xec; 3],
        pocket: [0x30; 3],
        marking: [0x30; 3],
        grid: [0xe2; 3],
    };

    const fn with_cloth(cloth @ [red, green, blue]: Rgb, frame: Rgb) -> Self {
        Self {
            cloth,
            cushion: [red - red / 4, green - green / 4, blue - blue / 4],
            frame,
            pocket: [0x0b, 0x0d, 0x10],
            marking: [0xd8, 0xcd, 0xb4],
            grid: [red + 8, green + 10, blue + 11],
        }
    }

    /// The colours of a game's own tables.
    pub fn of(scene: &Scene) -> Self {
        match TableKind::of(scene) {
            TableKind::Pool => Self::BLUE,
            TableKind::Carom => Self::with_cloth([0x1d, 0x3f, 0x73], [0x2b, 0x26, 0x24]),
            TableKind::Snooker => Self::with_cloth([0x1b, 0x52, 0x2b], [0x4a, 0x24, 0x18]),
            TableKind::FourBall => Self::with_cloth([0x18, 0x4f, 0x45], [0x3d, 0x2f, 0x27]),
            TableKind::Bowling => Self::with_cloth([0x55, 0x3d, 0x24], [0x2b, 0x26, 0x24]),
            TableKind::Curling => Self::with_cloth([0x3a, 0x48, 0x57], [0x2b, 0x26, 0x24]),
            TableKind::Bowls | TableKind::Minigolf => Self::with_cloth([0x2a, 0x4d, 0x22], [0x3d, 0x2f, 0x27]),
        }
    }
}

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
pub fn static_marks(scene: &Scene, boundary: &Boundary, finish: Finish) -> Vec<Mark> {
    let kind = TableKind::of(scene);
    let half = boundary.half_size;
    let edge = scene.params.table.edge;
    let rectangle = |half: DVec2, fill| {
        Mark::Area(vec![half, half * DVec2::new(-1.0, 1.0), -half, half * DVec2::new(1.0, -1.0)], fill)
    };
    let mut marks = Vec::new();
    if edge != Edge::Open {
        marks.extend([rectangle(half + FRAME_WIDTH, finish.frame), rectangle(half + CUSHION_WIDTH, finish.cushion)]);
    }
    marks.push(rectangle(half, finish.cloth));
    // The outline goes round each pocket in six corners: rail, jaw, back, back, jaw, rail.
    let throats = if edge == Edge::Pockets { &boundary.outline[..] } else { &[] };
    for (throat, pocket) in throats.chunks_exact(6).zip(&boundary.pockets) {
        let mouth = throat[0].midpoint(throat[5]);
        let back = throat[2].midpoint(throat[3]);
        let radius = throat[2].distance(throat[3]) / 2.0;
        marks.extend(
            [[0, 1, 4, 5], [1, 2, 3, 4]]
                .map(|corners| Mark::Area(corners.map(|corner| throat[corner]).to_vec(), finish.cloth)),
        );
        let drop = (back - mouth).normalize_or_zero();
        marks.push(Mark::Disc(
            pocket.gate.centre + drop * (0.9 * radius).max(scene.params.ball.radius),
            radius,
            finish.pocket,
        ));
    }
    if edge == Edge::Pockets {
        marks.extend(jaw_curves(&scene.params).into_iter().map(|curve| Mark::Area(curve, finish.cushion)));
    }
    if kind == TableKind::Snooker {
        marks.extend(baulk_and_spots(&scene.params, finish));
    } else if kind.is_billiards() && edge != Edge::Open {
        let sights = half + DIAMOND_SETBACK;
        for (middle, across) in diamond_lines(half) {
            marks.push(Mark::Line(vec![middle - across * half, middle + across * half], 1.0, finish.grid));
            let meets_side_pockets = edge != Edge::Cushions && middle == DVec2::ZERO && across != DVec2::X;
            if !meets_side_pockets {
                marks
                    .extend([-1.0, 1.0].map(|side| Mark::Disc(middle + side * across * sights, 0.007, finish.marking)));
            }
        }
    }
    let fixtures = &scene.fixtures;
    marks.extend(fixtures.walls.iter().map(|wall| Mark::Line(vec![wall.from, wall.to], 2.5, finish.marking)));
    marks.extend(fixtures.noses.iter().map(|nose| Mark::Disc(nose.centre, nose.radius, finish.marking)));
    marks.extend(fixtures.gates.iter().map(|gate| Mark::Line(vec![gate.from, gate.to], 2.5, finish.pocket)));
    if let Some(adjust) = scene.strike.and_then(|strike| strike.adjust) {
        let point = DVec2::new(adjust.x, adjust.y);
        let across = heading(adjust.direction_deg).perp() * half.min_element();
        marks.push(Mark::Line(vec![point - across, point + across], 1.0, AIM));
    }
    marks
}

/// A snooker table has no diamonds. It has the baulk line, the D and the colours' spots.
fn baulk_and_spots(params: &Params, finish: Finish) -> Vec<Mark> {
    let spots = Rack::colour_spots(params);
    let [(_, yellow), _, (_, brown), ..] = spots;
    let across = DVec2::Y * params.half_size().y;
    let the_d = spaced(90.0, 270.0, 25).map(|degrees| brown + heading(degrees) * brown.distance(yellow));
    let lines =
        [vec![brown - across, brown + across], the_d.collect()].map(|points| Mark::Line(points, 0.7, finish.marking));
    lines.into_iter().chain(spots.map(|(_, place)| Mark::Disc(place, 0.005, finish.marking))).collect()
}
