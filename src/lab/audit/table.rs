//! The log's own table: where its balls turn at the rails, and how far apart they are when they meet.

use glam::{BVec2, DVec2};

use super::geometry::GeometrySamples;
use super::log::{Evidence, Log};
use super::noise::Noise;
use crate::error::Result;
use crate::formats::native::builtin;
use crate::sim::math::{Bounds, brief, stats};
use crate::sim::model::{Edge, Fixtures, Preset, Rail, Scene};

/// A size that is nearer than this to the chosen table's is taken to be that, m.
const SAME_TABLE: f64 = 0.012;

#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// Where a ball's centre can go.
    pub room: Bounds,
    /// For x and for y, whether a bounce has shown that.
    pub has_rails: BVec2,
    pub radius: f64,
    /// Whether the log has shown that.
    pub has_radius: bool,
    pub chosen_radius: f64,
    /// False only if it has proved to be the table that was named, and that has none.
    pub may_have_pockets: bool,
    /// Whether the chosen table is four rails and equal balls, with nothing else on it.
    is_plain: bool,
    /// How far from the centre any ball goes.
    extent: DVec2,
    /// How far out its measured sizes may be, m.
    error: f64,
}

impl Table {
    /// The built-in table that is nearest the log's own.
    pub fn nearest_preset(log: &Log, noise: &Noise) -> Result<Scene> {
        const TABLES: [&str; 6] = ["pool-9ft", "carom", "snooker", "pool-7ft", "sagu", "snooker-6ft"];
        let tables = TABLES.iter().map(|name| builtin::preset(name).map(Scene::new)).collect::<Result<Vec<_>>>()?;
        let measured = Self::measure(log, noise, &tables[0], false);
        let room = 0.5 * (measured.room.max - measured.room.min);
        // A rail that was not met says only that the table is at least so large.
        let misfit = |table: &Scene| {
            let shortfall = room - table.params.room();
            DVec2::select(measured.has_rails, shortfall.abs(), shortfall.max(DVec2::ZERO)).element_sum()
        };
        Ok(tables.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(&tables[0]).clone())
    }

    /// `is_named` says whether the user chose the table.
    pub fn measure(log: &Log, noise: &Noise, chosen: &Scene, is_named: bool) -> Self {
        let GeometrySamples { turns, diameters } = GeometrySamples::of(log, noise, chosen.params.ball.radius);
        let params = &chosen.params;
        let error = SAME_TABLE + 2.0 * noise.position;
        let reach = |rail: Rail| reach_towards(rail, &turns, log, params.room()[1 - rail.axis()], error);
        let [head, foot, right, left] = [Rail::Head, Rail::Foot, Rail::Right, Rail::Left].map(reach);
        let mut has_rails = BVec2::new(head.or(foot).is_some(), right.or(left).is_some());
        // If one pair of rails is the named table's, so is the other.
        let is_usual =
            |reach: Option<f64>, axis: usize| reach.is_some_and(|reach| (reach - params.room()[axis]).abs() < error);
        let is_confirmed = is_named && (is_usual(head.or(foot), 0) || is_usual(right.or(left), 1));
        has_rails |= BVec2::splat(is_confirmed);
        let extent = log
            .balls
            .iter()
            .flat_map(|trail| &trail.samples)
            .map(|sample| sample.position.abs())
            .fold(DVec2::ZERO, DVec2::max);
        // A rail that was never met is like its opposite. Failing that, the table is twice as long as it is wide, or
        // is the chosen one; but the balls are within it.
        let by_shape = [
            right.or(left).map(|reach| 2.0 * reach + params.ball.radius),
            head.or(foot).map(|reach| 0.5 * (reach - params.ball.radius)),
        ];
        // No table is so much longer than that, so a ball that goes so far has left it.
        let is_left = [0, 1].map(|axis| by_shape[axis].is_some_and(|reach| extent[axis] > 1.4 * reach));
        has_rails |= BVec2::from(is_left);
        let side = |own: Option<f64>, opposite: Option<f64>, axis: usize| {
            let likely = if is_confirmed { params.room()[axis] } else { by_shape[axis].unwrap_or(params.room()[axis]) };
            let is_within = is_confirmed || is_left[axis] || extent[axis] < likely + 4.0 * params.ball.radius;
            own.or(opposite).unwrap_or(if is_within { likely } else { extent[axis] })
        };
        let room = Bounds {
            min: -DVec2::new(side(head, foot, 0), side(right, left, 1)),
            max: DVec2::new(side(foot, head, 0), side(left, right, 1)),
        };
        let is_the_chosen = (0.5 * (room.max - room.min) - params.room()).abs().max_element() < error;
        let mut table = Self {
            room,
            has_rails,
            radius: params.ball.radius,
            has_radius: false,
            chosen_radius: params.ball.radius,
            may_have_pockets: params.table.edge == Edge::Pockets || !(is_confirmed && is_the_chosen),
            is_plain: params.table.edge != Edge::Open
                && chosen.kinds.is_empty()
                && chosen.fixtures == Fixtures::default(),
            extent,
            error,
        };
        // A fixed step lets balls sink into each other, so the larger distances are the truer.
        if let Some(diameter) = stats::quantile(diameters, 0.7).filter(|diameter| *diameter > 0.01)
            && log.evidence != Evidence::Camera
        {
            let is_the_chosens = (-0.02..0.15).contains(&(1.0 - 0.5 * diameter / table.radius));
            table.radius = if is_the_chosens { table.radius } else { 0.5 * diameter };
            table.has_radius = true;
        }
        table
    }

    /// Rolling shows the radius more exactly than contacts do.
    pub fn take_rolling_radius(&mut self, radius: f64) {
        let is_the_chosens = (radius / self.chosen_radius - 1.0).abs() < 0.002;
        self.radius = if is_the_chosens { self.chosen_radius } else { radius };
        self.has_radius = true;
    }

    /// Whether the laws are for it. A lane or a course may have slanted walls and unequal balls, which no log shows.
    pub fn is_for_billiards(&self, mut places_of_contacts: impl Iterator<Item = DVec2>) -> bool {
        /// From the centre, in balls. A snooker table's end rails are at 34.
        const FARTHEST: f64 = 45.0;
        let is_too_far = |place: DVec2| place.abs().max_element() > FARTHEST * 2.0 * self.radius;
        self.is_plain && !(self.has_radius && places_of_contacts.any(is_too_far))
    }

    /// How far a centre is from turning at a rail, m.
    pub fn clearance(&self, rail: Rail, place: DVec2) -> f64 {
        let outward = rail.outward();
        outward.dot(self.room.max).max(outward.dot(self.room.min)) - outward.dot(place)
    }

    /// How far out a rail may be from where it is taken to be, m. A soft kick counts only where it is sure to be.
    pub fn doubt(&self, rail: Rail, is_hard: bool) -> f64 {
        match (is_hard, self.has_rails.test(1 - rail.axis())) {
            (false, true) => 0.0,
            (true, true) => self.error,
            // Only slow bounces have met it, which measure nothing.
            (_, false) => self.error + self.radius,
        }
    }

    /// Whether a place is within `margin` of a rail, or of where one that was never measured could be.
    pub fn may_be_by_a_rail(&self, place: DVec2, margin: f64) -> bool {
        let (rail, clearance) = self.nearest_rail(place);
        // The furthest that a ball went may have been into a pocket's throat.
        let throat = if self.may_have_pockets { 3.0 * self.radius } else { 0.0 };
        clearance < margin + self.doubt(rail, true)
            || ((place.abs() + margin + throat).cmpgt(self.extent) & !self.has_rails).any()
    }

    /// The rail that a centre is nearest, or furthest beyond, with its clearance.
    pub fn nearest_rail(&self, place: DVec2) -> (Rail, f64) {
        let each = Rail::ALL.iter().map(|&rail| (rail, self.clearance(rail, place)));
        each.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are four")
    }

    /// Whether a place is within `margin` of where a pool table has a pocket's mouth or throat.
    pub fn is_by_a_pocket(&self, place: DVec2, margin: f64) -> bool {
        let half = 0.5 * (self.room.max - self.room.min);
        let folded = (place - self.room.min - half).abs();
        let side = if half.x >= half.y { half * DVec2::Y } else { half * DVec2::X };
        // A pocket is about two balls wide, and its jaws are rounded further out.
        folded.distance(half).min(folded.distance(side)) < 4.5 * self.radius + margin
    }

    /// The chosen table, with the log's sizes where they differ.
    pub fn scene(&self, chosen: &Scene, remarks: &mut Vec<String>) -> Scene {
        let mut scene = Scene { params: chosen.params, ..Scene::new(Preset::clone(&chosen.preset)) };
        let name = &chosen.preset.name;
        let size = self.room.max - self.room.min + 2.0 * self.radius;
        let own_size = 2.0 * chosen.params.half_size();
        let is_near = (size - own_size).abs().cmplt(DVec2::splat(2.0 * self.error));
        let size = if is_near.all() { own_size } else { DVec2::select(is_near & !self.has_rails, own_size, size) };
        let words = |size: DVec2, radius: f64| {
            format!(
                "{} by {} m, with balls of radius {} mm",
                brief(size.x, 4),
                brief(size.y, 4),
                brief(1e3 * radius, 4)
            )
        };
        if size == own_size && self.radius == chosen.params.ball.radius {
            remarks.push(format!(
                "The table is taken to be {name}: {}. Nothing in the log says otherwise.",
                words(size, self.radius)
            ));
            return scene;
        }
        remarks.push(format!(
            "The log's own table is {}, and those sizes were used. Under {name} it would be {}.",
            words(size, self.radius),
            words(own_size, chosen.params.ball.radius)
        ));
        let nose_height = scene.params.cushion.nose_height * self.radius / scene.params.ball.radius;
        let sizes = [
            ("table.length", size.x),
            ("table.width", size.y),
            ("ball.radius", self.radius),
            ("cushion.nose_height", nose_height),
        ];
        let sizes = || sizes.iter().map(|&(key, metres)| (key, metres.into()));
        let without_pockets = sizes().chain([("table.edge", "cushions".into())]);
        if scene.set_all(sizes()).or_else(|_| scene.set_all(without_pockets)).is_err() {
            remarks.push(format!("The lab cannot simulate those sizes, so its own runs use {name}'s."));
        }
        scene
    }
}

/// How far out balls turn at a rail. `usual` is where they do on the chosen table.
fn reach_towards(rail: Rail, turns: &[(Rail, f64)], log: &Log, usual: f64, error: f64) -> Option<f64> {
    let of_the_pair = || turns.iter().filter(|(other, _)| other.axis() == rail.axis());
    let furthest = of_the_pair().map(|(_, reach)| *reach).fold(0.0, f64::max);
    // Those far short of it are something else, and those furthest out may be in a pocket or sunk into the rail.
    let own: Vec<f64> = of_the_pair()
        .filter(|(other, reach)| *other == rail && *reach > 0.8 * furthest)
        .map(|(_, reach)| *reach)
        .collect();
    let reach = stats::quantile(own.iter().copied(), 0.3)?;
    let is_passed = || log.samples().any(|sample| rail.outward().dot(sample.position) > reach + 0.05);
    let is_confirmed = of_the_pair().filter(|(_, other)| (other - reach).abs() < error).count() > 1;
    (is_confirmed || (reach - usual).abs() < error || !is_passed()).then_some(reach)
}
