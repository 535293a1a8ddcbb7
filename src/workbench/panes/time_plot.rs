//! A plot against time: the cursor, the zoom that all such plots share, and the values under the pointer.

use egui::{Stroke, Ui};
use egui_plot::{Line, LineStyle, PlotResponse, PlotUi, VLine};

use super::figure::marks::{Axes, Ranges};
use super::figure::{Card, Values};
use super::theme;
use crate::lab::measure::words;
use crate::output::figure::plot::Figure;
use crate::output::figure::traces;
use crate::sim::math::{self, brief};
use crate::sim::model::MotionState;
use crate::sim::run::Event;
use crate::workbench::jobs::Traced;
use crate::workbench::state::{Action, State};

/// How near the pointer must be to an event or a stem, points.
const PICK: f32 = 7.0;

/// The part of the run that the plots show.
#[derive(Default)]
pub struct TimeAxis {
    /// `None` is all of it.
    window: Option<[f64; 2]>,
    /// The state's framing count and cursor when they were last followed.
    framing: u64,
    cursor: f64,
}

impl TimeAxis {
    pub fn range(&self, state: &State) -> [f64; 2] {
        self.window.unwrap_or([0.0, state.runs.duration().max(1e-3)])
    }

    /// Goes where the state asks, and keeps a cursor that moves in view.
    pub fn follow(&mut self, state: &State) {
        /// Either side of an event: enough for the slide that it starts, s.
        const AROUND: [f64; 2] = [-0.15, 0.45];
        if std::mem::replace(&mut self.framing, state.playback.framing) != state.playback.framing {
            self.window = state.playback.focus.map(|event| AROUND.map(|offset| event.t + offset));
        }
        let [from, to] = self.range(state);
        let has_moved = std::mem::replace(&mut self.cursor, state.playback.cursor) != state.playback.cursor;
        let is_lost = has_moved && !(from..=to).contains(&state.playback.cursor);
        self.move_to(if is_lost { state.playback.cursor - 0.25 * (to - from) } else { from }, to - from, state);
    }

    fn move_to(&mut self, from: f64, length: f64, state: &State) {
        let spare = state.runs.duration() - length;
        self.window = (spare > 1e-9 * length).then(|| [0.0, length].map(|offset| from.clamp(0.0, spare) + offset));
    }

    /// The wheel zooms about the pointer. With Shift, or sideways, it pans.
    fn turn_the_wheel(&mut self, ui: &Ui, plot: &PlotResponse<()>, state: &State) {
        const SHORTEST: f64 = 1e-3;
        let Some(pointer) = plot.response.hover_pos() else { return };
        let (pinch, wheel) = ui.input(|input| (input.zoom_delta(), input.smooth_scroll_delta));
        let zoom = f64::from(pinch) * math::exp(f64::from(wheel.y) / 200.0);
        let pivot = plot.transform.value_from_position(pointer).x;
        let [from, to] = self.range(state);
        if (zoom != 1.0 || wheel.x != 0.0) && (to - from) / zoom > SHORTEST {
            let panned = f64::from(wheel.x) * plot.transform.dvalue_dpos()[0];
            self.move_to(pivot + (from - pivot) / zoom - panned, (to - from) / zoom, state);
        }
    }
}

/// What a plot has besides its series.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    /// A lane for each ball's state of motion.
    Lanes,
    /// Whether the plot's stems are events, and say which when the pointer is on them.
    Impulses,
}

pub struct TimePlot<'a> {
    pub name: &'a str,
    pub figure: Figure,
    pub values_at: &'a dyn Fn(f64) -> Values,
    pub extra: Extra,
    /// Whether no other is under it.
    pub is_last: bool,
}

impl TimePlot<'_> {
    /// Fills the `Ui`. Dragging moves the cursor, and a click near an event selects it.
    pub fn show(
        self,
        ui: &mut Ui,
        state: &State,
        axis: &mut TimeAxis,
        heading: impl FnOnce(&mut Ui, &mut Vec<Action>),
        actions: &mut Vec<Action>,
    ) {
        let accent = theme::accent(ui);
        let dark = ui.visuals().dark_mode;
        let is_of_balls =
            self.figure.series.iter().all(|series| series.marker == crate::output::figure::plot::Marker::Circle);
        let card = Card {
            name: self.name,
            figure: Figure { x_range: Some(axis.range(state)), ..self.figure },
            axes: Axes::OfTime { is_last: self.is_last },
            values: Some((self.values_at)(state.playback.cursor)),
            is_a_ball: &|name| is_of_balls && state.a().shot.scene.ball_ids().any(|id| id == name),
        };
        let over_the_marks = |plot: &mut PlotUi<'_>, ranges: Ranges| {
            if self.extra == Extra::Lanes {
                state_lanes(plot, state, ranges, dark);
            }
            if let Some(pointer) =
                plot.pointer_coordinate().filter(|pointer| plot.response().hovered() && pointer.x >= 0.0)
            {
                plot.add(VLine::new("", pointer.x).stroke(Stroke::new(1.0, accent.gamma_multiply(0.4))));
            }
            plot.add(VLine::new("", state.playback.cursor).stroke(Stroke::new(1.2, accent)));
        };
        let shown = card.show(ui, ui.available_height(), heading, over_the_marks, actions);
        let plot = &shown.plot;
        axis.turn_the_wheel(ui, plot, state);
        actions.extend(seek_or_select(plot, state, axis.range(state)));
        let Some(pointer) = plot.response.hover_pos() else { return };
        let time = plot.transform.value_from_position(pointer).x.clamp(0.0, state.runs.duration());
        let stem = if self.extra == Extra::Impulses { stem_at(plot, &shown.figure, state, pointer) } else { None };
        if !plot.response.context_menu_opened() && (stem.is_some() || self.extra != Extra::Impulses) {
            super::widgets::beside_the_pointer(&plot.response, |ui| match stem {
                Some((run, traced, event)) => describe_stem(ui, run, traced, event),
                None => {
                    ui.strong(format!("{time:.4} s"));
                    (self.values_at)(time).table(ui, &shown.figure);
                }
            });
        }
    }
}

fn seek_or_select(plot: &PlotResponse<()>, state: &State, [from, to]: [f64; 2]) -> Option<Action> {
    let response = &plot.response;
    if response.secondary_clicked() || !(response.clicked() || response.dragged_by(egui::PointerButton::Primary)) {
        return None;
    }
    let time = plot.transform.value_from_position(response.interact_pointer_pos()?).x.clamp(from, to);
    let apart = |index: &usize| (state.a().shot.run.events[*index].t - time).abs();
    let nearest = state.playback.listed.iter().copied().min_by(|a, b| apart(a).total_cmp(&apart(b)));
    let is_picked =
        |index: &usize| response.clicked() && apart(index) < f64::from(PICK) * plot.transform.dvalue_dpos()[0];
    Some(nearest.filter(is_picked).map_or(Action::Seek(time), Action::Select))
}

/// The contact whose stem is nearest the pointer, with the run that it is in.
fn stem_at<'a>(
    plot: &PlotResponse<()>,
    figure: &Figure,
    state: &'a State,
    pointer: egui::Pos2,
) -> Option<(&'static str, &'a Traced, &'a Event)> {
    let distance = |event: &Event| {
        let ends = [event.normal_impulse, -event.tangential_impulse];
        let ends = ends.map(|impulse| plot.transform.position_from_point(&[event.t, impulse].into()));
        // Of stems that lie on each other, the one that ends nearer is meant.
        egui::Rect::from_points(&ends).distance_to_pos(pointer) + 0.01 * ends[0].distance(pointer)
    };
    let is_drawn = |event: &&Event| figure.series.iter().any(|series| series.name == traces::impulse_name(event.kind));
    let runs = [("A", state.a())].into_iter().chain(state.runs.preview.b.as_deref().map(|b| ("B", b)));
    let stems = runs.flat_map(|(run, traced)| {
        let contacts = traces::contacts(&traced.shot.run, state.playback.isolated_in(traced));
        contacts.filter(is_drawn).map(move |event| (distance(event), (run, traced, event)))
    });
    stems.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|(distance, _)| *distance < PICK).map(|(_, stem)| stem)
}

fn describe_stem(ui: &mut Ui, run: &str, traced: &Traced, event: &Event) {
    ui.strong(format!("Run {run}, {:.4} s: {}", event.t, words::event(&traced.shot, event)));
    ui.label(format!("{} N s normal", brief(event.normal_impulse, 4)));
    ui.label(format!("{} N s tangential", brief(event.tangential_impulse, 4)));
    ui.label(format!("{} J {}", brief(event.loss.abs(), 4), if event.loss < 0.0 { "given" } else { "lost" }));
}

/// A lane for each ball along the top, drawn as its path is: thick while it slides, thin while it rolls.
fn state_lanes(plot: &mut PlotUi<'_>, state: &State, [x, [low, high]]: Ranges, dark: bool) {
    const MAX_LANES: usize = 6;
    let traced = state.a();
    let only = state.playback.isolated_in(traced);
    let lanes = traced.stretches.chunk_by(|a, b| a.ball == b.ball);
    let lanes: Vec<_> = lanes.filter(|lane| only.is_none_or(|ball| lane[0].ball == ball)).collect();
    let pitch = (high - low) * f64::from(8.0 / plot.response().rect.height().max(80.0));
    let shown = if lanes.len() <= MAX_LANES { &lanes[..] } else { &lanes[..1] };
    plot.set_plot_bounds_y(low - pitch..=high + pitch * (shown.len() as f64 + 1.0));
    for (lane, stretches) in shown.iter().enumerate() {
        let y = high + pitch * (shown.len() - lane) as f64;
        for stretch in stretches.iter().filter(|stretch| stretch.span[1] > x[0] && stretch.span[0] < x[1]).take(200) {
            let (width, style) = match stretch.state {
                MotionState::Sliding => (5.0, LineStyle::Solid),
                MotionState::Rolling => (1.2, LineStyle::Solid),
                MotionState::Airborne | MotionState::Spinning => (1.2, LineStyle::dotted_dense()),
                _ => continue,
            };
            let ends = stretch.span.map(|t| [t.clamp(x[0], x[1]), y]).to_vec();
            let colour = theme::rgb(traced.inks[stretch.ball].on(dark));
            plot.line(Line::new("", ends).color(colour).width(width).style(style));
        }
    }
}
