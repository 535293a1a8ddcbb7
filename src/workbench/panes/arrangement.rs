//! Which panes show, and how the room is shared among them.

use std::collections::BTreeSet;

use egui::{CursorIcon, Id, Rangef, Rect, Sense, Stroke, Ui};
use serde::{Deserialize, Serialize};

use super::theme;
use crate::sim::model::named_enum;

/// Between two panes, points.
const GAP: f32 = 9.0;
/// No drag makes a pane smaller, points.
const SMALLEST: f32 = 90.0;

named_enum! {
    #[derive(PartialOrd, Ord)]
    Pane {
        Inputs = "Sliders",
        Table = "Table",
        Events = "Events",
        Motion = "Motion",
        Energy = "Energy",
        Impulses = "Impulses",
        Timing = "Solver time",
    }
}

/// Sizes are shares, so they suit any window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Arrangement {
    pub hidden: BTreeSet<Pane>,
    /// Of the sliders, beyond the usual, in points.
    pub extra_width: f32,
    /// The table and events, and the plots.
    pub columns: [f32; 2],
    /// The table, and the events. `None` gives the table the height that its width calls for.
    pub rows: Option<[f32; 2]>,
    pub plots: [f32; 4],
    pub shows_spin: bool,
    pub shows_velocity: bool,
    pub shows_slip: bool,
    /// Whether a billiard table has the controls for bowling and curling too.
    pub shows_every_control: bool,
    /// How much of egui's own stored zoom is for the window's size.
    pub magnification: f32,
}

impl Default for Arrangement {
    fn default() -> Self {
        Self {
            hidden: BTreeSet::new(),
            extra_width: 0.0,
            columns: [0.59, 0.41],
            rows: None,
            plots: [1.05, 1.3, 0.85, 0.85],
            shows_spin: true,
            shows_velocity: false,
            shows_slip: false,
            shows_every_control: false,
            magnification: 1.0,
        }
    }
}

impl Arrangement {
    pub fn shows(&self, pane: Pane) -> bool {
        !self.hidden.contains(&pane)
    }

    pub fn toggle(&mut self, pane: Pane) {
        if !self.hidden.remove(&pane) {
            self.hidden.insert(pane);
        }
    }

    pub fn reset_panes(&mut self) {
        let Self { hidden, extra_width, columns, rows, plots, .. } = Self::default();
        *self = Self { hidden, extra_width, columns, rows, plots, ..*self };
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Across,
    Down,
}

impl Direction {
    fn range(self, rect: Rect) -> Rangef {
        match self {
            Self::Across => rect.x_range(),
            Self::Down => rect.y_range(),
        }
    }

    fn part(self, rect: Rect, range: Rangef) -> Rect {
        match self {
            Self::Across => Rect::from_x_y_ranges(range, rect.y_range()),
            Self::Down => Rect::from_x_y_ranges(rect.x_range(), range),
        }
    }
}

/// Shares a rectangle among those panes that are shown, with a divider to drag between each two.
pub fn split<const COUNT: usize>(
    ui: &Ui,
    name: &str,
    rect: Rect,
    direction: Direction,
    shares: &mut [f32; COUNT],
    are_shown: [bool; COUNT],
) -> [Option<Rect>; COUNT] {
    shares.iter_mut().for_each(|share| *share = share.clamp(0.01, 100.0));
    let shown: Vec<usize> = (0..COUNT).filter(|&pane| are_shown[pane]).collect();
    let whole = direction.range(rect);
    let room = (whole.span() - GAP * (shown.len() as f32 - 1.0)).max(1.0);
    let points_a_share = room / shown.iter().map(|&pane| shares[pane]).sum::<f32>();
    let mut parts = [None; COUNT];
    let mut start = whole.min;
    for (place, &pane) in shown.iter().enumerate() {
        let end = start + shares[pane] * points_a_share;
        parts[pane] = Some(direction.part(rect, Rangef::new(start.round(), end.round())));
        start = end + GAP;
        let Some(&next) = shown.get(place + 1) else { break };
        let gap = direction.part(rect, Rangef::new(end, start));
        if let Some(moved) = divider(ui, &format!("{name} {}", pane + 1), gap, direction) {
            let spare = |share: f32| (share - SMALLEST / points_a_share).max(0.0);
            let change = (moved / points_a_share).clamp(-spare(shares[pane]), spare(shares[next]));
            shares[pane] += change;
            shares[next] -= change;
        }
    }
    parts
}

/// While it is dragged, returns how far the pointer is from it.
pub fn divider(ui: &Ui, name: &str, gap: Rect, direction: Direction) -> Option<f32> {
    let response = ui.interact(gap, Id::unique(("divider", name)), Sense::drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Splitter, true, format!("Divider of {name}")));
    let is_active = response.hovered() || response.dragged();
    let stroke =
        if is_active { Stroke::new(2.0, theme::accent(ui)) } else { ui.visuals().widgets.noninteractive.bg_stroke };
    let moved = response
        .interact_pointer_pos()
        .filter(|pointer| *pointer != gap.center())
        .map(|pointer| pointer - gap.center());
    match direction {
        Direction::Across => {
            ui.painter().vline(gap.center().x, gap.y_range(), stroke);
            response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
            moved.map(|moved| moved.x)
        }
        Direction::Down => {
            ui.painter().hline(gap.x_range(), gap.center().y, stroke);
            response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical);
            moved.map(|moved| moved.y)
        }
    }
}

/// A `Ui` that is confined to a pane.
pub fn pane(ui: &mut Ui, name: &str, rect: Rect) -> Ui {
    let mut pane = ui.new_child(egui::UiBuilder::new().id_salt(name).max_rect(rect));
    pane.shrink_clip_rect(rect.expand(2.0));
    pane
}
