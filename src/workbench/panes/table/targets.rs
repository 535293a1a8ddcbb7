//! Targets that are places, drawn on the table with their tolerances.

use egui::{Align2, FontId, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::DVec2;

use super::Canvas;
use crate::lab::measure::{Measure, MeasureScope};
use crate::lab::tuning::Spot;
use crate::output::figure::table;
use crate::sim::model::{Rail, Scene};
use crate::sim::run::Run;
use crate::workbench::panes::theme::rgb;
use crate::workbench::state::State;

/// A ball's later cushions cannot be dragged, since there may be thousands.
const MOST_CUSHIONS: usize = 12;
/// Nor can anything but the cue ball's, among more balls than this.
const MOST_BALLS: usize = 24;

/// Where something should be. A coordinate that has no target is where it is now.
struct Wanted {
    /// `None` for a crossing.
    spot: Option<Spot>,
    place: DVec2,
    /// Zero for a coordinate that has no target.
    tolerance: DVec2,
    now: Option<DVec2>,
    is_selected: bool,
}

/// The live scene's run, unless the one on screen is still that of other balls.
fn live_run(state: &State) -> Option<&Run> {
    let shot = &state.a().shot;
    shot.scene.ball_ids().eq(state.scene().ball_ids()).then_some(&shot.run)
}

fn all_wanted(state: &State, run: &Run) -> Vec<Wanted> {
    let scene = state.scene();
    let mut all = Vec::<Wanted>::new();
    for (index, target) in scene.targets.iter().enumerate() {
        let Ok(measure) = Measure::parse(&target.measure, scene) else { continue };
        let (Some(axis), Ok(value)) = (measure.aspect.axis(), target.value.to_number()) else { continue };
        let spot = Spot::measured_by(&measure, scene);
        let place = all.iter().position(|wanted| spot.is_some() && wanted.spot == spot).unwrap_or_else(|| {
            let now = place_now(&measure, scene, run);
            let place = now.unwrap_or(DVec2::splat(measure.level));
            all.push(Wanted { spot, place, tolerance: DVec2::ZERO, now, is_selected: false });
            all.len() - 1
        });
        let reach = scene.params.table.length + scene.params.table.width;
        all[place].place[axis] = value.clamp(-reach, reach);
        all[place].tolerance[axis] = target.tolerance.unwrap_or(0.0).clamp(0.0, reach);
        all[place].is_selected |= index == state.tuner.target;
    }
    all
}

fn place_now(measure: &Measure, scene: &Scene, run: &Run) -> Option<DVec2> {
    if measure.aspect.scope() != MeasureScope::Crossing {
        return Spot::measured_by(measure, scene)?.place_in(run);
    }
    let mut place = DVec2::splat(measure.level);
    place[measure.aspect.axis()?] = measure.of(scene, run)?.to_number().ok()?;
    Some(place)
}

fn spots_now(scene: &Scene, run: &Run) -> Vec<(Spot, DVec2)> {
    let balls = (0..scene.balls.len()).filter(|&ball| scene.balls.len() <= MOST_BALLS || ball == scene.cue_ball());
    let spots = balls.flat_map(|ball| Spot::all_of(run, ball, MOST_CUSHIONS));
    spots.filter_map(|spot| Some((spot, spot.place_in(run)?))).collect()
}

/// Where each spot can be picked up: at its target, and where it is now.
pub fn handles(state: &State) -> Vec<(Spot, DVec2)> {
    let Some(run) = live_run(state) else { return Vec::new() };
    let wanted = all_wanted(state, run).into_iter().filter_map(|wanted| Some((wanted.spot?, wanted.place)));
    wanted.chain(spots_now(state.scene(), run)).collect()
}

/// What hovering over a spot says.
pub fn describe(state: &State, spot: Spot) -> String {
    let scene = state.scene();
    let id = &scene.balls[spot.ball].id;
    let now = live_run(state).and_then(|run| spot.place_in(run));
    let what = match (spot.cushion, now.map(|now| (now, scene.params.in_diamonds(now)))) {
        (Some(count), Some((now, _))) => format!("{id}, cushion {count}: {}", scene.params.describe_rail_place(now)),
        (Some(count), None) => format!("{id} does not reach cushion {count}"),
        (None, Some((_, diamonds))) => format!("{id} stops at diamonds {:.2}, {:.2}", diamonds.x, diamonds.y),
        (None, None) => format!("{id} does not stop"),
    };
    what + "\nDrag it to where it should be."
}

pub fn paint(canvas: &Canvas, state: &State) {
    let Some(run) = live_run(state) else { return };
    let scene = state.scene();
    let painter = canvas.painter();
    let only = state.isolated_in(state.a());
    let is_a_shown_stop = |spot: &Spot| spot.cushion.is_none() && only.is_none_or(|ball| ball == spot.ball);
    for (spot, place) in spots_now(scene, run).into_iter().filter(|(spot, _)| is_a_shown_stop(spot)) {
        let stroke = Stroke::new(1.2, rgb(state.a().inks[spot.ball].on_dark));
        painter.rect_stroke(
            Rect::from_center_size(canvas.to_screen(place), vec2(6.0, 6.0)),
            0.0,
            stroke,
            StrokeKind::Middle,
        );
    }
    let colour = rgb(table::TARGET);
    for wanted in all_wanted(state, run) {
        let centre = canvas.to_screen(wanted.place);
        // With only one coordinate known, a stop or a cushion that is not reached may be anywhere along a band.
        let is_a_band = wanted.spot.is_some_and(|spot| spot.cushion.is_none() || wanted.now.is_none());
        let [width, height] = [0, 1].map(|axis| match wanted.tolerance[axis] {
            0.0 if is_a_band => canvas.length(4.0 * scene.params.half_size()[axis]),
            0.0 => 12.0,
            tolerance => canvas.length(2.0 * tolerance).max(2.0),
        });
        let half = scene.params.half_size() * DVec2::new(1.0, -1.0);
        let cloth = Rect::from_two_pos(canvas.to_screen(half), canvas.to_screen(-half));
        let zone = Rect::from_center_size(centre, vec2(width, height));
        let zone = if is_a_band { zone.intersect(cloth) } else { zone };
        let outline = Stroke::new(if wanted.is_selected { 1.8 } else { 1.0 }, colour);
        painter.rect(zone, 1.0, colour.gamma_multiply(0.2), outline, StrokeKind::Outside);
        if let Some(now) = wanted.now {
            painter.extend(Shape::dotted_line(&[canvas.to_screen(now), centre], colour, 5.0, 1.0));
        }
        if wanted.spot.is_some_and(|spot| spot.cushion.is_some()) && !is_a_band {
            let rail = Rail::nearest(wanted.place, &scene.params);
            // On a long rail the label fits between the ball and the diamonds. On a short one it goes inside.
            let offset = if rail.axis() == 0 { 17.0 } else { -32.0 };
            let beside = centre + offset * vec2(rail.outward().x as f32, -rail.outward().y as f32);
            let label = format!("{:.2} ◆", scene.params.in_diamonds(wanted.place)[rail.axis()]);
            painter.text(beside, Align2::CENTER_CENTER, label, FontId::proportional(11.0), colour);
        }
    }
}
