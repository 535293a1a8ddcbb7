//! Which lines and speeds a pocket of the table in use accepts.

use egui::{Sense, Ui};

use crate::lab::experiments::pockets::{PocketKind, TestPocket};
use crate::output::figure::heat_map::HeatMap;
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::Figure;
use crate::output::figure::table::{self, Finish};
use crate::output::figure::{acceptance, palette};
use crate::sim::engine::try_simulate;
use crate::sim::model::{InputRange, Scene};
use crate::workbench::jobs::Follower;
use crate::workbench::panes::scale::Scale;
use crate::workbench::panes::table::Canvas;
use crate::workbench::panes::widgets::{self, Field};
use crate::workbench::panes::{figure, heat_map};
use crate::workbench::state::{Action, State};

pub struct PocketsPage {
    kind: PocketKind,
    /// From the pocket's axis.
    angle_deg: f64,
    /// The line that is drawn: its aim in millimetres, and its speed.
    line: [f64; 2],
    map: Follower<(TestPocket, f64), HeatMap>,
    widths: Follower<(TestPocket, PocketKind), Figure>,
    path: Follower<Scene, Vec<Stretch>>,
}

impl Default for PocketsPage {
    fn default() -> Self {
        Self {
            kind: PocketKind::Corner,
            angle_deg: 30.0,
            line: [0.0, 2.0],
            map: Follower::new(|(pocket, angle_deg), progress| acceptance::map(&pocket, angle_deg, progress)),
            widths: Follower::new(|(pocket, kind), progress| acceptance::widths(&pocket, kind, progress)),
            path: Follower::new(|scene, progress| Ok(paths::stretches(&try_simulate(&scene, progress)?))),
        }
    }
}

impl PocketsPage {
    pub fn show(&mut self, ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
        let Some(pocket) = TestPocket::of(state.scene(), self.kind) else {
            ui.label("This table has no pockets.");
            return widgets::button(
                ui,
                "Open a pool shot",
                "A ball that rattles in the jaws",
                Action::OpenExample("jaw-rattle"),
                actions,
            );
        };
        ui.horizontal(|ui| self.controls(ui));
        ui.separator();
        let shot =
            |[millimetres, speed]: [f64; 2]| pocket.shot(pocket.aim(self.angle_deg, millimetres / 1000.0), speed);
        ui.columns_const(|[left, right]| {
            if let Some(map) = self.map.follow(&state.jobs, (pocket.clone(), self.angle_deg)) {
                left.strong(&map.title);
                if let Some((line, is_clicked)) = heat_map::show(left, map, actions) {
                    self.line = line;
                    let named = || Scene { name: format!("At the {} pocket", self.kind), ..shot(line) };
                    actions.extend(is_clicked.then(|| Action::OpenScene(named().into())));
                }
            }
            let [millimetres, speed] = self.line;
            right.strong(format!("Aimed {millimetres:+.0} mm, at {speed:.2} m/s"));
            let path = self.path.follow(&state.jobs, shot(self.line));
            paint_pocket(right, &pocket, path.into_iter().flatten());
            if let Some(widths) = self.widths.follow(&state.jobs, (pocket.clone(), self.kind)) {
                figure::titled(right, widths, right.available_height(), actions);
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui) {
        for &kind in PocketKind::ALL {
            ui.selectable_value(&mut self.kind, kind, format!("{kind} pocket"));
        }
        ui.separator();
        let angles = [0.0, self.kind.widest_deg()];
        let range = InputRange::new(angles, angles);
        let doc = "The angle between the ball's line and the pocket's own axis.";
        let field = Field { key: "approach", label: "comes from", scale: Scale::plain("°"), doc, range };
        ui.scope(|ui| {
            ui.set_width(340.0);
            self.angle_deg = range.clamp(widgets::number(ui, &field, self.angle_deg, None).unwrap_or(self.angle_deg));
        });
        if self.map.is_busy() || self.widths.is_busy() {
            ui.spinner();
        } else {
            ui.add(
                egui::Label::new(egui::RichText::new("Point at the map to see a line, and click to open it.").weak())
                    .truncate(),
            );
        }
    }
}

/// A close look at the pocket, with one ball's path.
fn paint_pocket<'a>(ui: &mut Ui, pocket: &TestPocket, path: impl Iterator<Item = &'a Stretch>) {
    /// The height of the view, in widths of the pocket's mouth.
    const MOUTHS_SHOWN: f64 = 3.5;
    let (rect, _) =
        ui.allocate_exact_size(egui::vec2(ui.available_width(), 0.48 * ui.available_height()), Sense::hover());
    let boundary = pocket.table.boundary();
    let whole = Canvas::fitting(ui, rect, &boundary);
    let opening = &pocket.opening;
    let zoom = crate::sim::math::log((rect.height() / whole.length(MOUTHS_SHOWN * opening.width)).into());
    let canvas = whole.seen(zoom, opening.gate.centre + opening.width * opening.gate.normal());
    canvas.paint_marks(&table::static_marks(&pocket.table, &boundary, Finish::of(&pocket.table)));
    let path: Vec<&Stretch> = path.collect();
    canvas.paint_paths(path.iter().copied(), &[palette::PLAIN], false);
    // The ball's outline at each turn shows what it touched.
    let outline = egui::Stroke::new(1.0, egui::Color32::from_white_alpha(110));
    for &place in path.iter().filter_map(|stretch| stretch.points.last()) {
        canvas.painter().circle_stroke(
            canvas.to_screen(place),
            canvas.length(pocket.table.params.ball.radius),
            outline,
        );
    }
}
