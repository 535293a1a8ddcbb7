//! The shape of a cushion's end at a pocket.

use glam::DVec2;

use super::params::MouthParams;
use super::shapes::{Nose, Sector};
use crate::sim::math::{heading, spaced};

/// The rail, then perhaps a wide arc that leads in, then the rounded point, then the straight jaw.
///
/// The two arcs share the turn equally, and every piece meets the next at a tangent.
#[derive(Clone, Copy)]
pub struct CushionEnd {
    pub rail_end: DVec2,
    pub lead: Option<Nose>,
    pub point: Nose,
    pub jaw_start: DVec2,
    pub jaw_end: DVec2,
}

/// Where a cushion's end lies on the table.
pub struct JawPlacement {
    /// Where the lines of the rail and the jaw meet.
    pub corner: DVec2,
    /// The direction along the rail, into the pocket.
    pub forward: DVec2,
    /// The direction from the cloth into the cushion.
    pub behind: DVec2,
    /// The direction of the pocket's axis, away from the table.
    pub pocket_axis: DVec2,
}

impl CushionEnd {
    pub fn new(placement: JawPlacement, mouth: &MouthParams, point_radius: f64, ball_radius: f64) -> Self {
        let JawPlacement { corner, forward, behind, pocket_axis } = placement;
        let turn_deg = 180.0 - mouth.jaw_deg;
        let turn = heading(turn_deg);
        let jaw = forward * turn.x + behind * turn.y;
        // The cushion's normal, once that share of the turn is made.
        let facing = |share: f64| {
            let turned = heading(share * turn_deg);
            forward * turned.y - behind * turned.x
        };

        // How far from the corner the rail ends, and the jaw starts.
        let rounding = point_radius * turn.y / (1.0 + turn.x);
        let widening = (mouth.lead_radius - point_radius).max(0.0);
        let half_turn = heading(0.5 * turn_deg);
        let jaw_delay = widening * (1.0 - half_turn.x) / turn.y;
        let rail_setback = rounding + widening * half_turn.y - jaw_delay * turn.x;
        let jaw_setback = rounding + jaw_delay;

        // A ball touches a converging jaw ahead of its centre, so the jaw runs on past the gate.
        let length = (mouth.shelf / jaw.dot(pocket_axis)).max(jaw_setback) + ball_radius;
        let rail_end = corner - forward * rail_setback;
        let lead_centre = rail_end + behind * (point_radius + widening);
        let sector = Sector { middle: facing(0.25), half_angle: heading(0.25 * turn_deg) };
        Self {
            rail_end,
            lead: (widening > 0.0).then_some(Nose {
                centre: lead_centre,
                radius: mouth.lead_radius,
                sector: Some(sector),
            }),
            point: Nose::round(lead_centre + widening * facing(0.5), point_radius),
            jaw_start: corner + jaw * jaw_setback,
            jaw_end: corner + jaw * length,
        }
    }

    pub fn mirrored(self, signs: DVec2) -> Self {
        let [rail_end, jaw_start, jaw_end] = [self.rail_end, self.jaw_start, self.jaw_end].map(|p| p * signs);
        let mirror = |nose: Nose| Nose {
            centre: nose.centre * signs,
            sector: nose.sector.map(|sector| Sector { middle: sector.middle * signs, ..sector }),
            ..nose
        };
        Self { rail_end, lead: self.lead.map(mirror), point: mirror(self.point), jaw_start, jaw_end }
    }

    /// Points along the arcs, from the rail's end to the jaw's start. `None` if the point is sharp.
    pub fn curve(&self) -> Option<Vec<DVec2>> {
        const POINTS: usize = 17;
        let first = self.lead.unwrap_or(self.point);
        let on_the_rail = (self.rail_end - first.centre).try_normalize()?;
        let on_the_jaw = match self.point.radius {
            0.0 => (self.jaw_end - self.jaw_start).perp().normalize(),
            radius => (self.jaw_start - self.point.centre) / radius,
        };
        let on_the_jaw = on_the_jaw * on_the_jaw.dot(self.jaw_start - first.centre).signum();
        let point_at = |share: f64| {
            let arc = if share < 0.5 { first } else { self.point };
            arc.centre + arc.radius * on_the_rail.lerp(on_the_jaw, share).normalize()
        };
        Some(spaced(0.0, 1.0, POINTS).map(point_at).collect())
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::sim::model::{Body, Preset, Scene};

    #[test]
    fn the_arcs_meet_the_rail_each_other_and_the_jaw_at_tangents() {
        for (jaw_deg, point_radius) in [(135.0, 0.0762), (90.0, 0.0532), (104.0, 0.01), (150.0, 0.0)] {
            let placement =
                JawPlacement { corner: DVec2::ZERO, forward: DVec2::X, behind: DVec2::Y, pocket_axis: DVec2::Y };
            let mouth = MouthParams { mouth: 0.1, jaw_deg, shelf: 0.03, lead_radius: 0.11 };
            let end = CushionEnd::new(placement, &mouth, point_radius, 0.026);
            let lead = end.lead.unwrap();
            let jaw = (end.jaw_end - end.jaw_start).normalize();
            assert!(lead.centre.distance(end.rail_end + 0.11 * DVec2::Y) < 1e-15);
            assert!((lead.centre.distance(end.point.centre) - (0.11 - point_radius)).abs() < 1e-15);
            assert!(end.point.centre.distance(end.jaw_start + point_radius * jaw.perp()) < 1e-15);
            let curve = end.curve().unwrap();
            assert!(curve[0].distance(end.rail_end) + curve[16].distance(end.jaw_start) < 1e-15);
        }
    }

    #[test]
    fn the_measured_snooker_pockets_are_as_wide_at_the_fall_as_the_templates() {
        let scene = Scene::new(Preset::open("snooker-measured").unwrap());
        let boundary = scene.boundary();
        // A speck at the height of a level nose feels the bare outline.
        let speck = Body { radius: 1e-6, nose: DVec2::X, ..Body::new(&scene.params, None) };
        for (pocket, template) in boundary.pockets.iter().zip([0.084, 0.099, 0.084, 0.084, 0.099, 0.084]) {
            let is_clear = |aside: f64| {
                let position: DVec3 = (pocket.gate.centre + aside * pocket.gate.along).extend(speck.radius);
                let mut nearest = f64::INFINITY;
                boundary.near(position, &speck, 0.01, |_, gap| nearest = nearest.min(gap.distance));
                nearest > 1e-4
            };
            let half_width = (0..1000).map(|step| 1e-4 * f64::from(step)).find(|&aside| !is_clear(aside)).unwrap();
            assert!((2.0 * half_width - template).abs() < 5e-4, "{half_width}");
        }
    }
}
