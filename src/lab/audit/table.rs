//! The log's own table: where its balls turn at the rails, and how far apart they are when they meet.

use std::ops::Range;

use glam::{BVec2, DVec2};

use super::geometry::{GeometrySamples, RAIL_QUANTILE};
use super::log::{Log, LogKind};
use super::noise::LogNoise;
use crate::error::Result;
use crate::formats::native::builtin;
use crate::sim::math::{Bounds, brief, stats};
use crate::sim::model::{Edge, Fixtures, Preset, Rail, Scene};

/// A size that is nearer than this to the chosen table's is taken to be that, m.
const SIZE_TOLERANCE: f64 = 0.012;

#[derive(Clone, Copy, Debug)]
pub struct MeasuredTable {
    /// Where a ball's centre can go.
    pub room: Bounds,
    /// For x and for y, whether a bounce has shown where the rails are.
    pub has_rails: BVec2,
    pub radius: f64,
    /// Whether the log has shown the radius.
    pub has_radius: bool,
    pub chosen_radius: f64,
    /// False only if the log's table has proved to be the named one, and that has no pockets.
    pub may_have_pockets: bool,
    /// Whether the chosen table is four rails and equal balls, with nothing else on it.
    is_plain: bool,
    /// How far from the centre any ball goes.
    extent: DVec2,
    /// How far out the measured sizes may be, m.
    tolerance: f64,
}

impl MeasuredTable {
    /// The built-in table that is nearest the log's own.
    pub fn nearest_preset(log: &Log, noise: &LogNoise) -> Result<Scene> {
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
    pub fn measure(log: &Log, noise: &LogNoise, chosen: &Scene, is_named: bool) -> Self {
        /// No table is this many times the size that its other side implies, so a ball that goes so far has left it.
        const MAX_SHAPE_RATIO: f64 = 1.4;
        /// A ball may go this many radii beyond a rail, into a pocket.
        const MAX_OVERRUN_RADII: f64 = 4.0;
        /// A fixed step lets balls sink into each other, so this quantile of their distances is truer than the median.
        const DIAMETER_QUANTILE: f64 = 0.7;
        /// A smaller diameter is no ball's, m.
        const MIN_DIAMETER: f64 = 0.01;
        /// The chosen radius is kept if contacts show one that is less by such a share, as it is if balls sink in.
        const RADIUS_SHORTFALLS: Range<f64> = -0.02..0.15;
        let GeometrySamples { turns, diameters } = GeometrySamples::of(log, noise, chosen.params.ball.radius);
        let params = &chosen.params;
        let tolerance = SIZE_TOLERANCE + 2.0 * noise.position;
        let reach = |rail: Rail| reach_towards(rail, &turns, log, params.room()[1 - rail.axis()], tolerance);
        let [head, foot, right, left] = [Rail::Head, Rail::Foot, Rail::Right, Rail::Left].map(reach);
        let mut has_rails = BVec2::new(head.or(foot).is_some(), right.or(left).is_some());
        // If one pair of rails is the named table's, so is the other.
        let is_usual = |reach: Option<f64>, axis: usize| {
            reach.is_some_and(|reach| (reach - params.room()[axis]).abs() < tolerance)
        };
        let is_confirmed = is_named && (is_usual(head.or(foot), 0) || is_usual(right.or(left), 1));
        has_rails |= BVec2::splat(is_confirmed);
        let extent = log.samples().map(|sample| sample.position.abs()).fold(DVec2::ZERO, DVec2::max);
        // A rail that was never met is like its opposite. Failing that, the table is twice as long as it is wide, or
        // is the chosen one; but the balls are within it.
        let by_shape = [
            right.or(left).map(|reach| 2.0 * reach + params.ball.radius),
            head.or(foot).map(|reach| 0.5 * (reach - params.ball.radius)),
        ];
        let has_escaped = [0, 1].map(|axis| by_shape[axis].is_some_and(|reach| extent[axis] > MAX_SHAPE_RATIO * reach));
        has_rails |= BVec2::from(has_escaped);
        let side = |own: Option<f64>, opposite: Option<f64>, axis: usize| {
            let likely = if is_confirmed { params.room()[axis] } else { by_shape[axis].unwrap_or(params.room()[axis]) };
            let is_within =
                is_confirmed || has_escaped[axis] || extent[axis] < likely + MAX_OVERRUN_RADII * params.ball.radius;
            own.or(opposite).unwrap_or(if is_within { likely } else { extent[axis] })
        };
        let room = Bounds {
            min: -DVec2::new(side(head, foot, 0), side(right, left, 1)),
            max: DVec2::new(side(foot, head, 0), side(left, right, 1)),
        };
        let is_chosen_size = (0.5 * (room.max - room.min) - params.room()).abs().max_element() < tolerance;
        let mut table = Self {
            room,
            has_rails,
            radius: params.ball.radius,
            has_radius: false,
            chosen_radius: params.ball.radius,
            may_have_pockets: params.table.edge == Edge::Pockets || !(is_confirmed && is_chosen_size),
            is_plain: params.table.edge != Edge::Open
                && chosen.kinds.is_empty()
                && chosen.fixtures == Fixtures::default(),
            extent,
            tolerance,
        };
        if let Some(diameter) =
            stats::quantile(diameters, DIAMETER_QUANTILE).filter(|diameter| *diameter > MIN_DIAMETER)
            && log.kind != LogKind::Camera
        {
            let is_chosen_radius = RADIUS_SHORTFALLS.contains(&(1.0 - 0.5 * diameter / table.radius));
            table.radius = if is_chosen_radius { table.radius } else { 0.5 * diameter };
            table.has_radius = true;
        }
        table
    }

    /// Rolling shows the radius more exactly than contacts do.
    pub fn take_rolling_radius(&mut self, radius: f64) {
        /// A radius within this share of the chosen table's is taken to be that.
        const RADIUS_TOLERANCE: f64 = 0.002;
        let is_chosen_radius = (radius / self.chosen_radius - 1.0).abs() < RADIUS_TOLERANCE;
        self.radius = if is_chosen_radius { self.chosen_radius } else { radius };
        self.has_radius = true;
    }

    /// Whether the laws apply to this table. A lane or a course may have slanted walls and unequal balls, which no log
    /// shows.
    pub fn is_for_billiards(&self, mut places_of_contacts: impl Iterator<Item = DVec2>) -> bool {
        /// The furthest that a contact may be from the centre, in diameters. A snooker table's end rails are at 34.
        const MAX_DISTANCE_DIAMETERS: f64 = 45.0;
        let is_too_far = |place: DVec2| place.abs().max_element() > MAX_DISTANCE_DIAMETERS * 2.0 * self.radius;
        self.is_plain && !(self.has_radius && places_of_contacts.any(is_too_far))
    }

    /// How far a centre is from turning at a rail, m.
    pub fn clearance(&self, rail: Rail, place: DVec2) -> f64 {
        let outward = rail.outward();
        outward.dot(self.room.max).max(outward.dot(self.room.min)) - outward.dot(place)
    }

    /// Whether a bounce has shown where a rail, or its opposite, is.
    pub fn has_rail(&self, rail: Rail) -> bool {
        self.has_rails.test(1 - rail.axis())
    }

    /// How far out a rail may be from where it is taken to be, m. A soft impulse counts only where a measured rail
    /// is sure to be.
    pub fn rail_tolerance(&self, rail: Rail, is_hard: bool) -> f64 {
        match (is_hard, self.has_rail(rail)) {
            (false, true) => 0.0,
            (true, true) => self.tolerance,
            // Only slow bounces have met this rail, and they measure nothing.
            (_, false) => self.tolerance + self.radius,
        }
    }

    /// Whether a place is within `margin` of a rail, or of where one that was never measured could be.
    pub fn may_be_by_a_rail(&self, place: DVec2, margin: f64) -> bool {
        /// The furthest that a ball went may have been this many radii into a pocket's throat.
        const THROAT_RADII: f64 = 3.0;
        let (rail, clearance) = self.nearest_rail(place);
        let throat = if self.may_have_pockets { THROAT_RADII * self.radius } else { 0.0 };
        clearance < margin + self.rail_tolerance(rail, true)
            || ((place.abs() + margin + throat).cmpgt(self.extent) & !self.has_rails).any()
    }

    /// The rail that a centre is nearest, or furthest beyond, with its clearance.
    pub fn nearest_rail(&self, place: DVec2) -> (Rail, f64) {
        let each = Rail::ALL.iter().map(|&rail| (rail, self.clearance(rail, place)));
        each.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are four")
    }

    /// Whether a place is within `margin` of where a pool table has a pocket's mouth or throat.
    pub fn is_by_a_pocket(&self, place: DVec2, margin: f64) -> bool {
        /// A pocket reaches this many radii from its centre: it is about two balls wide, with jaws rounded further out.
        const POCKET_RADII: f64 = 4.5;
        let half = 0.5 * (self.room.max - self.room.min);
        let folded = (place - self.room.min - half).abs();
        let side = if half.x >= half.y { half * DVec2::Y } else { half * DVec2::X };
        folded.distance(half).min(folded.distance(side)) < POCKET_RADII * self.radius + margin
    }

    /// [`Self::is_by_a_pocket`], unless the table is known to have none.
    pub fn may_be_by_a_pocket(&self, place: DVec2, margin: f64) -> bool {
        self.may_have_pockets && self.is_by_a_pocket(place, margin)
    }

    /// The chosen table, with the log's sizes where they differ.
    pub fn scene(&self, chosen: &Scene, remarks: &mut Vec<String>) -> Scene {
        let mut scene = Scene { params: chosen.params, ..Scene::new(Preset::clone(&chosen.preset)) };
        let name = &chosen.preset.name;
        let size = self.room.max - self.room.min + 2.0 * self.radius;
        let own_size = 2.0 * chosen.params.half_size();
        let is_near = (size - own_size).abs().cmplt(DVec2::splat(2.0 * self.tolerance));
        let size = if is_near.all() { own_size } else { DVec2::select(is_near & !self.has_rails, own_size, size) };
        let describe = |size: DVec2, radius: f64| {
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
                describe(size, self.radius)
            ));
            return scene;
        }
        remarks.push(format!(
            "The log's own table is {}, and those sizes were used. Under {name} it would be {}.",
            describe(size, self.radius),
            describe(own_size, chosen.params.ball.radius)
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
fn reach_towards(rail: Rail, turns: &[(Rail, f64)], log: &Log, usual: f64, tolerance: f64) -> Option<f64> {
    /// A turn that is short of this share of the furthest was caused by something other than the rail.
    const MIN_REACH_SHARE: f64 = 0.8;
    /// If a ball goes this far beyond a turn, that one turn does not prove a rail, m.
    const MAX_OVERRUN: f64 = 0.05;
    let of_the_pair = || turns.iter().filter(|(other, _)| other.axis() == rail.axis());
    let furthest = of_the_pair().map(|(_, reach)| *reach).fold(0.0, f64::max);
    let own: Vec<f64> = of_the_pair()
        .filter(|(other, reach)| *other == rail && *reach > MIN_REACH_SHARE * furthest)
        .map(|(_, reach)| *reach)
        .collect();
    let reach = stats::quantile(own.iter().copied(), RAIL_QUANTILE)?;
    let is_passed = || log.samples().any(|sample| rail.outward().dot(sample.position) > reach + MAX_OVERRUN);
    let is_confirmed = of_the_pair().filter(|(_, other)| (other - reach).abs() < tolerance).count() > 1;
    (is_confirmed || (reach - usual).abs() < tolerance || !is_passed()).then_some(reach)
}
