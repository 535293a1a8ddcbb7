//! The saved cushions and pockets as our table.

use std::f64::consts::SQRT_2;

use glam::{DVec2, DVec3};

use super::history::to_our_axes;
use crate::error::Result;
use crate::formats::Notes;
use crate::formats::foreign::tree::JsonNode;
use crate::formats::native::builtin;
use crate::sim::math::{degrees_of, heading};
use crate::sim::model::{Boundary, Edge, MouthParams, Nose, Params, Scene};

/// A save's table. Its lines and circles are in our axes, measured from its centre.
pub struct SavedTable {
    /// The table's centre, from pooltool's origin but in our axes.
    pub centre: DVec2,
    size: DVec2,
    /// The height of the cushions' noses, m.
    pub height: f64,
    rails: Vec<[DVec2; 2]>,
    jaws: Vec<[DVec2; 2]>,
    /// Whether every cushion is at that one height.
    is_level: bool,
    /// The rounded points between rail and jaw.
    arcs: Vec<Nose>,
    /// The pockets' circles. A ball drops once its centre is inside one.
    holes: Vec<Nose>,
}

/// Where a rail turns into a pocket.
struct PocketPoint {
    /// Where the lines of rail and jaw meet.
    corner: DVec2,
    radius: f64,
    jaw_deg: f64,
}

impl SavedTable {
    pub fn read(node: &JsonNode<'_>) -> Result<Self> {
        /// A line up to this share of the longest is a jaw. Jaws are short, and reach beyond the cushion lines.
        const MAX_JAW_SHARE: f64 = 0.25;
        let cushions = node.get("cushion_segments")?;
        let linear = cushions.get("linear")?;
        let ends = |(_, line): &(&str, JsonNode<'_>)| {
            Ok([to_our_axes(line.get("p1")?.vector()?), to_our_axes(line.get("p2")?.vector()?)])
        };
        let lines: Vec<[DVec3; 2]> = linear.members()?.iter().map(ends).collect::<Result<_>>()?;
        let is_level = lines.iter().flatten().all(|end| end.z == lines[0][0].z);
        let longest = lines.iter().map(|[from, to]| from.distance(*to)).fold(0.0, f64::max);
        let (rails, jaws): (Vec<_>, Vec<_>) =
            lines.into_iter().partition(|[from, to]| from.distance(*to) > longest * MAX_JAW_SHARE);
        let Some(&[first, _]) = rails.first() else {
            return Err(linear.error("there are no cushions; save the table too"));
        };
        let low = rails.iter().flatten().copied().fold(first, DVec3::min).truncate();
        let high = rails.iter().flatten().copied().fold(first, DVec3::max).truncate();
        let centre = low.midpoint(high);
        let centred =
            |lines: Vec<[DVec3; 2]>| lines.iter().map(|ends| ends.map(|end| end.truncate() - centre)).collect();
        let circles = |list: Option<JsonNode<'_>>| -> Result<Vec<Nose>> {
            let circle = |(_, node): &(&str, JsonNode<'_>)| {
                Ok(Nose::round(
                    to_our_axes(node.get("center")?.vector()?).truncate() - centre,
                    node.number_at("radius")?,
                ))
            };
            list.map(|list| list.members()).transpose()?.unwrap_or_default().iter().map(circle).collect()
        };
        Ok(Self {
            centre,
            size: high - low,
            height: first.z,
            is_level,
            rails: centred(rails),
            jaws: centred(jaws),
            arcs: circles(cushions.find("circular"))?,
            holes: circles(node.find("pockets"))?,
        })
    }

    /// An empty scene of this size.
    pub fn scene(&self) -> Result<Scene> {
        let mut scene = Scene::new(builtin::preset(if self.holes.is_empty() { "carom" } else { "pool-9ft" })?);
        [scene.params.table.length, scene.params.table.width] = self.size.to_array();
        scene.name = "pooltool shot".into();
        Ok(scene)
    }

    /// Notes where the saved cushions are more than a rectangle with pockets, which is all that is carried over.
    pub fn note_differences(&self, notes: &mut Notes) {
        /// A cushion this little inside the rectangle is on it, m.
        const EDGE_TOLERANCE: f64 = 1e-6;
        let half = self.size / 2.0;
        let is_on_the_edge =
            |[from, to]: &[DVec2; 2]| (from.midpoint(*to).abs() - half).max_element() > -EDGE_TOLERANCE;
        let lines = self.rails.iter().chain(&self.jaws);
        let off_the_edge = lines.filter(|line| !is_on_the_edge(line)).count()
            + self.arcs.iter().filter(|arc| !is_on_the_edge(&[arc.centre; 2])).count();
        if off_the_edge > 0 {
            notes.add(format!("cushions that are not on the table's rectangle were not carried over: {off_the_edge}"));
        }
        if !self.is_level {
            notes.add(format!("the cushions differ in height, and all were given the first rail's, {} m", self.height));
        }
    }

    /// Gives a table that is otherwise ready the saved pockets.
    pub fn shape_pockets(&self, params: &mut Params, notes: &mut Notes) {
        if self.holes.is_empty() {
            return;
        }
        match self.with_pockets(*params).filter(|shaped| shaped.validate().is_ok()) {
            Some(shaped) => {
                *params = shaped;
                notes.add("pooltool's pockets are round, and its jaws' arcs meet a ball lower than ours, so a ball that touches one will differ");
            }
            None => notes.add("the pockets have a shape that ours cannot take, so they are a pool table's"),
        }
    }

    /// Measures the pockets on the rail between the side and corner pockets at +x, +y. The table is taken as symmetric.
    fn with_pockets(&self, mut params: Params) -> Option<Params> {
        let half = self.size / 2.0;
        let middle = DVec2::new(half.x / 2.0, half.y);
        let &[from, to] = nearest(&self.rails, |[from, to]| from.midpoint(*to).distance(middle))?;
        let corner = self.pocket_point(from.max(to), DVec2::X)?;
        let side = self.pocket_point(from.min(to), -DVec2::X)?;
        let corner_mouth = (half.x - corner.corner.x) * SQRT_2;
        let diagonal = DVec2::ONE / SQRT_2;
        params.pocket.corner = MouthParams {
            mouth: corner_mouth,
            jaw_deg: corner.jaw_deg,
            shelf: self.shelf(half - diagonal * corner_mouth / 2.0, diagonal)?,
            lead_radius: 0.0,
        };
        params.pocket.side = MouthParams {
            mouth: 2.0 * side.corner.x,
            jaw_deg: side.jaw_deg,
            shelf: self.shelf(half.y * DVec2::Y, DVec2::Y)?,
            lead_radius: 0.0,
        };
        params.pocket.point_radius = corner.radius;
        params.pocket.side_rounding = if corner.radius > 0.0 { side.radius / corner.radius } else { 1.0 };
        Some(params)
    }

    /// Measures the pocket's point at a rail's end. `forward` runs along the rail into the pocket.
    fn pocket_point(&self, rail_end: DVec2, forward: DVec2) -> Option<PocketPoint> {
        let arc = nearest(&self.arcs, |arc| arc.centre.distance(rail_end + arc.radius * DVec2::Y))?;
        let off_the_arc = |end: &DVec2| (end.distance(arc.centre) - arc.radius).abs();
        let [from, to] = nearest(&self.jaws, |ends| ends.iter().map(off_the_arc).fold(f64::INFINITY, f64::min))?;
        // Either end may come first, but a jaw always leads away from the cloth.
        let along = (*to - *from) * (to.y - from.y).signum();
        let turn_deg = degrees_of(DVec2::new(along.dot(forward), along.y));
        let half_turn = heading(turn_deg / 2.0);
        let corner = rail_end + forward * arc.radius * half_turn.y / half_turn.x;
        Some(PocketPoint { corner, radius: arc.radius, jaw_deg: 180.0 - turn_deg })
    }

    /// The distance from the middle of a mouth to the front of its hole.
    fn shelf(&self, mouth: DVec2, into_pocket: DVec2) -> Option<f64> {
        let hole = nearest(&self.holes, |hole| hole.centre.distance(mouth))?;
        Some(((hole.centre - mouth).dot(into_pocket) - hole.radius).max(0.0))
    }
}

fn nearest<T>(items: &[T], distance: impl Fn(&T) -> f64) -> Option<&T> {
    items.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// pooltool's pockets are rounded and deep, so its balls are judged against pockets that are sure to contain them.
pub fn enlarged_boundary(scene: &Scene) -> Boundary {
    let mut params = scene.params;
    if params.table.edge == Edge::Pockets {
        let rounding = params.pocket.point_radius.max(params.pocket.side_point_radius());
        params.pocket.point_radius = 0.0;
        for (mouth, jaw_deg) in [(&mut params.pocket.corner, 135.0), (&mut params.pocket.side, 90.0)] {
            *mouth = MouthParams { mouth: 1.25 * mouth.mouth + 2.0 * rounding, jaw_deg, shelf: 0.15, lead_radius: 0.0 };
        }
    }
    Boundary::new(&params, &scene.fixtures)
}
