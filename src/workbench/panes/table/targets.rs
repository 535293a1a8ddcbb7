//! Targets that are places or pockets, drawn on the table.

use egui::{Align2, FontId, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::DVec2;

use super::Canvas;
use crate::lab::measure::{Aspect, Measure, MeasureScope, leg, words};
use crate::lab::tuning::Spot;
use crate::output::figure::table;
use crate::sim::model::{Rail, Scene};
use crate::sim::run::Run;
use crate::workbench::panes::theme::rgb;
use crate::workbench::state::State;

/// A ball's later cushions cannot be dragged, since there may be thousands.
const MAX_CUSHIONS: usize = 12;
/// Nor can anything but the cue ball's, among more balls than this.
const MAX_BALLS: usize = 24;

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
        all[place].is_selected |= index == state.tuning.target;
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
    let balls = (0..scene.balls.len()).filter(|&ball| scene.balls.len() <= MAX_BALLS || ball == scene.cue_ball());
    let spots = balls.flat_map(|ball| Spot::all_of(run, ball, MAX_CUSHIONS));
    spots.filter_map(|spot| Some((spot, spot.place_in(run)?))).collect()
}

/// Where each spot can be picked up: at its target, and where it is now.
pub fn handles(state: &State) -> Vec<(Spot, DVec2)> {
    let Some(run) = live_run(state) else { return Vec::new() };
    let wanted = all_wanted(state, run).into_iter().filter_map(|wanted| Some((wanted.spot?, wanted.place)));
    let stop = |ball: usize| Spot { ball, cushion: None };
    let potted = (0..run.bodies.len()).filter(|&ball| leg::pocket(run, ball).is_some());
    let in_pockets = potted.map(|ball| (stop(ball), run.place_at(ball, run.duration)));
    let wanted_pockets = wanted_pockets(state).map(|(ball, mouth)| (stop(ball), mouth));
    wanted.chain(wanted_pockets).chain(spots_now(state.scene(), run)).chain(in_pockets).collect()
}

fn mouth_of(state: &State, pocket: usize) -> Option<DVec2> {
    let opening = state.a().boundary.pockets.get(pocket)?;
    Some(opening.gate.centre + 0.5 * opening.shelf * opening.gate.normal())
}

/// Each ball that should drop, with the mouth of its pocket.
fn wanted_pockets(state: &State) -> impl Iterator<Item = (usize, DVec2)> {
    let scene = state.scene();
    scene.targets.iter().filter_map(|target| {
        let measure = Measure::parse(&target.measure, scene).ok().filter(|measure| measure.aspect == Aspect::Pocket)?;
        Some((scene.ball_index(&measure.ball).ok()?, mouth_of(state, target.value.to_number().ok()? as usize)?))
    })
}

fn paint_ring(canvas: &Canvas, state: &State, mouth: DVec2) {
    let colour = rgb(table::TARGET);
    let radius = canvas.length(2.2 * state.scene().params.ball.radius);
    canvas.painter().circle(canvas.to_screen(mouth), radius, colour.gamma_multiply(0.2), Stroke::new(1.8, colour));
}

/// A line from where a path was picked up, and the pocket that the pointer is at.
pub fn paint_drag_to_a_pocket(canvas: &Canvas, state: &State, line: [DVec2; 2], pocket: Option<usize>) {
    canvas.painter().extend(Shape::dotted_line(&canvas.all_to_screen(&line), rgb(table::TARGET), 5.0, 1.2));
    match pocket.and_then(|pocket| mouth_of(state, pocket)) {
        Some(mouth) => paint_ring(canvas, state, mouth),
        None => canvas.tag(canvas.to_screen(line[1]) - vec2(0.0, 20.0), "Let go at a pocket".into()),
    }
}

/// What hovering over a spot says.
pub fn describe(state: &State, spot: Spot) -> String {
    let scene = state.scene();
    let ball = words::ball(&scene.balls[spot.ball].id);
    let now = live_run(state).and_then(|run| spot.place_in(run));
    let pocket = live_run(state).and_then(|run| leg::pocket(run, spot.ball));
    let what = match (spot.cushion, now, pocket) {
        (Some(count), Some(now), _) => format!("{ball}, cushion {count}: {}", scene.params.describe_rail_place(now)),
        (Some(count), None, _) => format!("{ball} does not reach cushion {count}"),
        (None, _, Some(pocket)) => format!("{ball} drops in the {}", scene.params.pocket_name(pocket)),
        (None, Some(now), None) => {
            let DVec2 { x, y } = scene.params.in_diamonds(now);
            format!("{ball} stops at diamonds {x:.2}, {y:.2}")
        }
        (None, None, None) => format!("{ball} does not stop"),
    };
    what + "\nDrag it to where it should be."
}

pub fn paint(canvas: &Canvas, state: &State) {
    let Some(run) = live_run(state) else { return };
    let scene = state.scene();
    let painter = canvas.painter();
    let only = state.playback.isolated_in(state.a());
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
    for (ball, mouth) in wanted_pockets(state) {
        paint_ring(canvas, state, mouth);
        let inwards = canvas.to_screen(0.85 * mouth);
        painter.text(
            inwards,
            Align2::CENTER_CENTER,
            words::ball(&scene.balls[ball].id),
            FontId::proportional(11.0),
            rgb(table::TARGET),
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
