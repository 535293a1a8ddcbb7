//! The four plots beside the table: what each shows, and the choices in its heading.

use egui::Ui;

use super::arrangement::Pane;
use super::figure::marks::Axes;
use super::figure::{Card, Values};
use super::time_plot::{Extra, TimeAxis, TimePlot};
use super::widgets;
use crate::output::figure::chart::Chart;
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::output::figure::traces::Quantity;
use crate::sim::model::{Solver, named_enum};
use crate::workbench::jobs::Traced;
use crate::workbench::state::{Action, Page, State};

pub const PANES: [Pane; 4] = [Pane::Motion, Pane::Energy, Pane::Impulses, Pane::Timing];

named_enum! {
    /// What the last plot shows.
    #[derive(Default)]
    Timing {
        #[default]
        Events = "Solver time",
        Runs = "Recent runs",
        Steps = "Fixed steps",
    }
}

#[derive(Default)]
pub struct Plots {
    pub axis: TimeAxis,
    quantity: Option<Quantity>,
    /// Whether the energy is A's less B's.
    subtracts: bool,
    timing: Timing,
}

/// Where one plot goes.
pub struct Slot<'a> {
    pub ui: &'a mut Ui,
    pub pane: Pane,
    pub is_last: bool,
}

/// A figure of run A, and whether run B is drawn with it.
fn of_both(state: &State, chart: Chart, has_ghost: bool) -> Figure {
    let of = |traced: &Traced| traced.figure(chart, state.playback.isolated_in(traced));
    let ghost = if has_ghost { run_b(state) } else { None };
    ghost
        .into_iter()
        .fold(Figure::clone(&of(state.a())), |figure, b| figure.against(&of(b)).of_runs(&state.a().shot, &b.shot))
}

/// Unless it lacks the ball that is isolated.
fn run_b(state: &State) -> Option<&Traced> {
    state
        .runs
        .preview
        .b
        .as_deref()
        .filter(|b| state.playback.isolated.is_none() || state.playback.isolated_in(b).is_some())
}

fn values(state: &State, chart: Chart, time: f64) -> Values {
    let of = |traced: &Traced| traced.readings(chart, state.playback.isolated_in(traced), time);
    Values { a: of(state.a()), b: run_b(state).map(of) }
}

/// The ball that stands for a pin in a plot: the isolated one, or the one that is struck.
fn ball_of_a_pin(state: &State, pin: &Traced) -> Option<usize> {
    let has_balls = !pin.inks.is_empty();
    if state.playback.isolated.is_some() {
        state.playback.isolated_in(pin)
    } else {
        has_balls.then(|| pin.shot.scene.cue_ball())
    }
}

fn unit(ui: &mut Ui, unit: &str) {
    ui.weak(egui::RichText::new(unit).small());
}

impl Plots {
    pub fn show(&mut self, slot: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        slot.ui.spacing_mut().combo_width = 40.0;
        match slot.pane {
            Pane::Motion => self.motion(slot, state, actions),
            Pane::Energy => self.energy(slot, state, actions),
            Pane::Impulses => self.impulses(slot, state, actions),
            // A log has no solver to time, so its speeds take that place.
            _ if state.runs.shown_audit().is_some() => self.speeds(slot, state, actions),
            _ => self.timing(slot, state, actions),
        }
    }

    /// Those that can be plotted, and the one that is.
    fn quantities(&self, state: &State) -> (Vec<Quantity>, Quantity) {
        let lacks_spin = state.runs.shown_audit().is_some_and(|audit| !audit.log.has_spin());
        let is_known = |quantity: &Quantity| !(lacks_spin && quantity.needs_spin());
        // Speed is all that a track has to show.
        let usual = if state.runs.preview.track.is_some() || lacks_spin { Quantity::Speed } else { Quantity::Slip };
        (Quantity::ALL.iter().copied().filter(is_known).collect(), self.quantity.filter(is_known).unwrap_or(usual))
    }

    fn motion(&mut self, Slot { ui, pane, is_last }: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        const MAX_WITH_GHOSTS: usize = 4;
        let (quantities, quantity) = self.quantities(state);
        let chart = Chart::Of(quantity);
        // Every ghost of a break is clutter, except on the page that compares A with B.
        let are_few = state.a().figure(chart, state.playback.isolated_in(state.a())).series.len() <= MAX_WITH_GHOSTS;
        let mut figure = of_both(state, chart, are_few || state.page() == Page::Compare);
        if quantity == Quantity::Speed {
            let measured = state.runs.preview.measured_speeds.iter().enumerate();
            let is_shown = |ball: usize| state.playback.isolated_in(state.a()).is_none_or(|only| only == ball);
            figure.series.extend(measured.filter(|(ball, _)| is_shown(*ball)).map(|(_, series)| series.clone()));
        }
        let mut pins = Vec::new();
        for pin in &state.runs.preview.pins {
            if let Some(((kept, ink), ball)) = state.runs.pin_shown_by(pin).zip(ball_of_a_pin(state, pin)) {
                let name = format!("{}: {}", crate::text::excerpt(&kept.name), pin.shot.id(ball));
                let line = pin.figure(chart, Some(ball)).series[0].clone();
                figure.series.push(Series { name: name.clone(), ink, ..line.into_ghost() });
                pins.push((name, pin, ball));
            }
        }
        let values_at = |time: f64| {
            let mut values = values(state, chart, time);
            values.a.extend(
                pins.iter().map(|(name, pin, ball)| (name.clone(), pin.readings(chart, Some(*ball), time)[0].1)),
            );
            let measured = state.runs.preview.measured_speeds.iter();
            values.a.extend(measured.filter_map(|series| Some((series.name.clone(), series.value_at(time)?))));
            values
        };
        let label = figure.y_label.clone();
        let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
            let choices = quantities.iter().map(|&each| (each.name().to_owned(), each));
            self.quantity = widgets::choose(ui, "Quantity", quantity.name(), choices).or(self.quantity);
            unit(ui, &label);
        };
        let plot = TimePlot { name: pane.name(), figure, values_at: &values_at, extra: Extra::Lanes, is_last };
        plot.show(ui, state, &mut self.axis, heading, actions);
    }

    fn energy(&mut self, Slot { ui, pane, is_last }: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        let a = state.a();
        let subtracted = if self.subtracts { run_b(state) } else { None };
        let figure = match subtracted {
            Some(b) => Figure::clone(
                &state.runs.preview.energy_difference([a, b].map(|traced| state.playback.isolated_in(traced))),
            ),
            None => of_both(state, Chart::Energy, true),
        };
        let values_at = |time: f64| match values(state, Chart::Energy, time) {
            Values { a, b: Some(b) } if subtracted.is_some() => {
                let in_b = |name: &str| b.iter().find(|(other, _)| other == name).map_or(0.0, |(_, joules)| *joules);
                Values { a: a.iter().map(|(name, joules)| (name.clone(), joules - in_b(name))).collect(), b: None }
            }
            both => both,
        };
        let heading = |ui: &mut Ui, actions: &mut Vec<Action>| {
            let title = |ball: Option<&str>| ball.map_or("Energy".into(), |id| format!("Energy of {id}"));
            let balls = [None].into_iter().chain(a.shot.scene.ball_ids().map(Some));
            let choices = balls.map(|ball| (title(ball), Action::Isolate(ball.map(String::from))));
            actions.extend(widgets::choose(ui, "Whose energy", &title(state.playback.isolated.as_deref()), choices));
            unit(ui, "J");
            if run_b(state).is_some() {
                ui.checkbox(&mut self.subtracts, "A − B").on_hover_text("Each part in run A, less the same in run B");
            }
        };
        let plot = TimePlot { name: pane.name(), figure, values_at: &values_at, extra: Extra::Nothing, is_last };
        plot.show(ui, state, &mut self.axis, heading, actions);
    }

    fn impulses(&mut self, Slot { ui, pane, is_last }: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
            ui.strong("Impulses").on_hover_text("Hollow marks are run B. The legend has the latest normal impulse.");
            unit(ui, "N s: normal up, tangential down");
        };
        let figure = of_both(state, Chart::Impulses, true);
        let values_at = |time: f64| values(state, Chart::Impulses, time);
        let plot = TimePlot { name: pane.name(), figure, values_at: &values_at, extra: Extra::Impulses, is_last };
        plot.show(ui, state, &mut self.axis, heading, actions);
    }

    fn speeds(&mut self, Slot { ui, pane, is_last }: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        let (_, above) = self.quantities(state);
        let chart = Chart::Of(if above == Quantity::Speed { Quantity::Heading } else { Quantity::Speed });
        let figure = of_both(state, chart, true);
        let Figure { title, y_label, .. } = figure.clone();
        let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
            ui.strong(title).on_hover_text("From the log's own frames.");
            unit(ui, &y_label);
        };
        let values_at = |time: f64| values(state, chart, time);
        let plot = TimePlot { name: pane.name(), figure, values_at: &values_at, extra: Extra::Nothing, is_last };
        plot.show(ui, state, &mut self.axis, heading, actions);
    }

    fn timing(&mut self, Slot { ui, pane, is_last }: Slot<'_>, state: &State, actions: &mut Vec<Action>) {
        let is_fixed = state.a().shot.scene.params.solver == Solver::Fixed;
        let applies = |timing: &Timing| is_fixed || *timing != Timing::Steps;
        let timing = Some(self.timing).filter(applies).unwrap_or_default();
        let of =
            |traced: &'_ Traced| if timing == Timing::Steps { traced.steps.clone() } else { traced.timing.clone() };
        let figure = if timing == Timing::Runs { recent_runs(state) } else { of(state.a()) };
        let label = figure.y_label.clone();
        let heading = |ui: &mut Ui, _: &mut Vec<Action>| {
            let choices = Timing::ALL.iter().copied().filter(applies).map(|each| (each.name().to_owned(), each));
            self.timing = widgets::choose(ui, "Timing", timing.name(), choices).unwrap_or(self.timing);
            unit(ui, &label);
        };
        if timing == Timing::Runs {
            let card = Card { name: pane.name(), figure, axes: Axes::Labelled, values: None, is_a_ball: &|_| false };
            card.show(ui, ui.available_height(), heading, |_, _| {}, actions);
            return;
        }
        let b = state.runs.preview.b.as_deref().map(of);
        let values_at = |time: f64| Values { a: figure.readings(time), b: b.as_ref().map(|b| b.readings(time)) };
        let ghost = if state.page() == Page::Compare { b.as_ref() } else { None };
        let drawn = ghost.into_iter().fold(figure.clone(), Figure::against);
        let plot = TimePlot { name: pane.name(), figure: drawn, values_at: &values_at, extra: Extra::Nothing, is_last };
        plot.show(ui, state, &mut self.axis, heading, actions);
    }
}

fn recent_runs(state: &State) -> Figure {
    let times = state.runs.solve_times.iter().rev().enumerate().map(|(ago, &micros)| [-(ago as f64), micros]);
    let series = vec![Series::new("whole run", palette::TEAL, Style::Stems, times)];
    let x_range = Some([-(state.runs.solve_times.len().max(20) as f64), 0.0]);
    Figure { x_range, ..Figure::new("Recent runs", "runs ago", "µs", series) }
}
