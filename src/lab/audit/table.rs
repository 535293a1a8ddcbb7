//! The log's own table: where its balls turn at the rails, and how far apart they are when they meet.

use std::ops::Range;

use glam::{BVec2, DVec2};

use super::geometry::{self, Arrival, GeometrySamples, Meeting, RAIL_QUANTILE};
use super::log::{Log, LogKind};
use super::noise::LogNoise;
use crate::error::Result;
use crate::formats::native::builtin;
use crate::formats::table_choice::nearest_in_size;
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
    /// The length and width, and the radius, if the user has stated them. Nothing in the log changes those.
    stated_size: Option<DVec2>,
    is_radius_stated: bool,
    /// Whether the size is the named table's because every ball comes just up to its rails.
    is_reached_by_arrivals: bool,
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
        if let Some(size) = log.read_as.table_size {
            return nearest_in_size(size);
        }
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
        let GeometrySamples { turns, arrivals, meetings } =
            GeometrySamples::of(log, noise, log.read_as.ball_radius.unwrap_or(chosen.params.ball.radius));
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
        let extent_of = |places: &mut dyn Iterator<Item = DVec2>| places.map(DVec2::abs).fold(DVec2::ZERO, DVec2::max);
        let extent = extent_of(&mut geometry::places_in_play(log));
        let starts =
            extent_of(&mut log.balls.iter().filter_map(|ball_track| Some(ball_track.samples.first()?.position)));
        let furthest = extent_of(
            &mut log.samples().filter(|sample| sample.planar_velocity() != DVec2::ZERO).map(|sample| sample.position),
        );
        // A rail that was never met is like its opposite. Failing that, the table is twice as long as it is wide, or
        // is the chosen one; but the balls are within it.
        let by_shape = [
            right.or(left).map(|reach| 2.0 * reach + params.ball.radius),
            head.or(foot).map(|reach| 0.5 * (reach - params.ball.radius)),
        ];
        // Whichever way round the table lies, neither side is much more than twice the other.
        let other_reach = [right.or(left), head.or(foot)];
        let has_escaped =
            [0, 1].map(|axis| other_reach[axis].is_some_and(|reach| furthest[axis] > MAX_SHAPE_RATIO * 2.0 * reach));
        has_rails |= BVec2::from(has_escaped);
        let side = |own: Option<f64>, opposite: Option<f64>, axis: usize| {
            let likely = if is_confirmed { params.room()[axis] } else { by_shape[axis].unwrap_or(params.room()[axis]) };
            let is_within =
                is_confirmed || has_escaped[axis] || extent[axis] < likely + MAX_OVERRUN_RADII * params.ball.radius;
            // A ball that goes a little beyond a likely rail may be in a pocket, but one that starts there is not.
            let likely =
                if is_confirmed || has_escaped[axis] { likely } else { likely.max(starts[axis].min(extent[axis])) };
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
            stated_size: log.read_as.table_size,
            is_radius_stated: log.read_as.ball_radius.is_some(),
            is_reached_by_arrivals: false,
            may_have_pockets: params.table.edge == Edge::Pockets || !(is_confirmed && is_chosen_size),
            is_plain: params.table.edge != Edge::Open
                && chosen.kinds.is_empty()
                && chosen.fixtures == Fixtures::default(),
            extent,
            tolerance,
        };
        table.take_radius(log, meetings);
        if table.stated_size.is_some() {
            table.has_rails = BVec2::TRUE;
            table.may_have_pockets = params.table.edge == Edge::Pockets || !is_named;
            table.fit_the_stated_size();
        } else if is_named && table.is_too_small_for(&arrivals, params.half_size()) {
            table.room = Bounds { min: table.radius - params.half_size(), max: params.half_size() - table.radius };
            table.is_reached_by_arrivals = true;
        }
        table
    }

    /// Whether balls go beyond where they seem to turn, and come just up to the rails of a table of another size. They
    /// do if the engine sets them clear of a rail, which makes each turn seem short of it.
    fn is_too_small_for(&self, arrivals: &[Arrival], half_size: DVec2) -> bool {
        /// For a radius that is a little off, m.
        const TOLERANCE: f64 = 0.004;
        const MIN_ARRIVALS: usize = 2;
        let is_beyond_the_turn =
            |arrival: &Arrival| self.clearance(arrival.rail, arrival.rail.outward() * arrival.reach) < -TOLERANCE;
        let is_about_to_touch = |arrival: &Arrival| {
            let gap = arrival.rail.outward().abs().dot(half_size) - self.radius - arrival.reach;
            (-TOLERANCE..arrival.travel + TOLERANCE).contains(&gap)
        };
        arrivals.len() >= MIN_ARRIVALS
            && arrivals.iter().any(is_beyond_the_turn)
            && arrivals.iter().all(is_about_to_touch)
    }

    fn take_radius(&mut self, log: &Log, meetings: Vec<Meeting>) {
        /// A fixed step lets balls sink into each other, so this quantile of their distances is truer than the median.
        const DIAMETER_QUANTILE: f64 = 0.7;
        /// A smaller diameter is no ball's, m.
        const MIN_DIAMETER: f64 = 0.01;
        /// The chosen radius is confirmed if contacts show one that is less by such a share, as it is if balls sink in.
        const RADIUS_SHORTFALLS: Range<f64> = -0.02..0.15;
        if let Some(radius) = log.read_as.ball_radius {
            self.radius = radius;
            self.has_radius = true;
            return;
        }
        let diameter = stats::quantile(meetings.iter().map(|meeting| meeting.distance), DIAMETER_QUANTILE);
        let Some(diameter) = diameter.filter(|diameter| *diameter > MIN_DIAMETER && log.kind != LogKind::Camera) else {
            return;
        };
        let chosen = 2.0 * self.radius;
        let is_confirmed = RADIUS_SHORTFALLS.contains(&(1.0 - diameter / chosen));
        let may_have_sunk =
            diameter < chosen && meetings.iter().all(|meeting| meeting.distance + meeting.travel > chosen);
        self.has_radius = is_confirmed || !may_have_sunk;
        if !is_confirmed && !may_have_sunk {
            self.radius = 0.5 * diameter;
        }
    }

    /// Rolling shows the radius more exactly than contacts do.
    pub fn take_rolling_radius(&mut self, radius: f64) {
        /// A radius within this share of the chosen table's is taken to be that.
        const RADIUS_TOLERANCE: f64 = 0.002;
        if !self.is_radius_stated {
            let is_chosen_radius = (radius / self.chosen_radius - 1.0).abs() < RADIUS_TOLERANCE;
            self.radius = if is_chosen_radius { self.chosen_radius } else { radius };
            self.has_radius = true;
            self.fit_the_stated_size();
        }
    }

    /// With the noses stated, where a centre turns follows from the radius, and is as doubtful as that is.
    fn fit_the_stated_size(&mut self) {
        if let Some(size) = self.stated_size {
            let half = 0.5 * size - self.radius;
            self.room = Bounds { min: -half, max: half };
        }
    }

    /// Whether the cushions are known to be where the user has said, and the radius is known too.
    pub fn is_certain(&self) -> bool {
        (self.stated_size.is_some() && self.has_radius) || self.is_reached_by_arrivals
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
        let (rail, clearance) = self.nearest_rail(place);
        clearance < margin + self.rail_tolerance(rail, true) || self.may_be_by_an_unmet_rail(place, margin)
    }

    /// Whether a place is within `margin` of where a rail that was never measured could be.
    pub fn may_be_by_an_unmet_rail(&self, place: DVec2, margin: f64) -> bool {
        /// The furthest that a ball went may have been this many radii into a pocket's throat.
        const THROAT_RADII: f64 = 3.0;
        let throat = if self.may_have_pockets { THROAT_RADII * self.radius } else { 0.0 };
        ((place.abs() + margin + throat).cmpgt(self.extent) & !self.has_rails).any()
    }

    /// Whether the rails across an axis were never met, and no ball goes much further along it than a place.
    pub fn is_outermost(&self, place: DVec2, axis: usize, margin: f64) -> bool {
        /// No table's rail is nearer than this to its centre, m.
        const MIN_REACH: f64 = 0.3;
        let reach = place[axis].abs() + margin + self.tolerance;
        !self.has_rails.test(axis) && reach > self.extent[axis].max(MIN_REACH)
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

    /// [`Self::may_be_by_a_pocket`], or else anywhere at the edge of a table whose rails are in doubt.
    pub fn could_hold_a_pocket(&self, place: DVec2, margin: f64) -> bool {
        /// No table's pockets are nearer than this to its long axis, m.
        const MIN_POCKET_Y: f64 = 0.35;
        let is_in_doubt = !self.has_rails.all() && place.y.abs() + margin > MIN_POCKET_Y;
        self.may_have_pockets && (is_in_doubt || self.is_by_a_pocket(place, margin))
    }

    /// The chosen table, with the log's sizes where they differ.
    pub fn scene(&self, chosen: &Scene, remarks: &mut Vec<String>) -> Scene {
        let mut scene = Scene { params: chosen.params, ..Scene::new(Preset::clone(&chosen.preset)) };
        let name = &chosen.preset.name;
        let size = self.room.max - self.room.min + 2.0 * self.radius;
        let own_size = 2.0 * chosen.params.half_size();
        let is_near = (size - own_size).abs().cmplt(DVec2::splat(2.0 * self.tolerance));
        let size = if is_near.all() { own_size } else { DVec2::select(is_near & !self.has_rails, own_size, size) };
        let size = self.stated_size.unwrap_or(size);
        let describe = |size: DVec2, radius: f64| {
            format!(
                "{} by {} m, with balls of radius {} mm",
                brief(size.x, 4),
                brief(size.y, 4),
                brief(1e3 * radius, 4)
            )
        };
        let is_the_chosen = size == own_size && self.radius == chosen.params.ball.radius;
        let used = describe(size, self.radius);
        remarks.push(match (self.stated_size, self.has_rails.all()) {
            (Some(_), _) => format!("The table is as stated: {used}."),
            _ if is_the_chosen => {
                format!("The table is taken to be {name}: {used}. Nothing in the log says otherwise.")
            }
            (None, has_rails) => format!(
                "The log's own table {} {used}, and those sizes were used. Under {name} it would be {}.",
                if has_rails { "is" } else { "may be" },
                describe(own_size, chosen.params.ball.radius)
            ),
        });
        if is_the_chosen {
            return scene;
        }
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
    let is_passed = || geometry::places_in_play(log).any(|place| rail.outward().dot(place) > reach + MAX_OVERRUN);
    let is_confirmed = of_the_pair().filter(|(_, other)| (other - reach).abs() < tolerance).count() > 1;
    (is_confirmed || (reach - usual).abs() < tolerance || !is_passed()).then_some(reach)
}
