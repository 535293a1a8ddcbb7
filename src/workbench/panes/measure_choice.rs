//! Choosing a measure: its kind, and the ball, the count and the line or time that it needs.

use egui::{DragValue, Ui};

use super::widgets;
use crate::lab::measure::{Aspect, Measure, MeasureScope};
use crate::sim::model::Scene;

/// `offered` are the kinds to choose among. A ball that the scene lacks gives way to its cue ball.
pub fn show(ui: &mut Ui, measure: &mut Measure, scene: &Scene, offered: impl Iterator<Item = Aspect>) {
    ui.spacing_mut().combo_width = 50.0;
    let aspects = offered.map(|aspect| (aspect.title().to_owned(), aspect));
    let aspect = widgets::choose(ui, "Measure", measure.aspect.title(), aspects).unwrap_or(measure.aspect);
    measure.aspect = aspect;
    if scene.ball_ids().all(|id| id != measure.ball) {
        measure.ball = scene.ball_ids().nth(scene.cue_ball()).unwrap_or_default().into();
    }
    if aspect.has_ball() && !scene.balls.is_empty() {
        let balls = scene.ball_ids().map(|id| (id.to_owned(), id));
        if let Some(id) = widgets::choose(ui, "Measured ball", &measure.ball, balls) {
            measure.ball = id.into();
        }
    }
    if aspect.has_count() {
        let (first, name) = if aspect.counts_contacts() { (0, "Which contact") } else { (1, "Which cushion") };
        widgets::named(&ui.add(DragValue::new(&mut measure.count).range(first..=20).prefix("no. ")), name);
    }
    if aspect.has_level() {
        let (unit, name) = if aspect.scope() == MeasureScope::Time { (" s", "Time") } else { (" m", "Line crossed") };
        widgets::named(&ui.add(DragValue::new(&mut measure.level).speed(0.01).prefix("at ").suffix(unit)), name);
    }
}
