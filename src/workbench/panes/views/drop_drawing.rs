//! A ball in a pocket, from the side, as a flash would catch it at even times.

use egui::{Align2, Color32, FontId, Rect, Shape, Stroke, Ui, vec2};
use glam::DVec2;

use crate::lab::measure::pocket_visit::PocketVisit;
use crate::output::figure::{palette, table};
use crate::sim::run::EventKind;
use crate::workbench::panes::theme::rgb;

const WELL: Color32 = Color32::from_gray(24);
const SLATE: Color32 = Color32::from_gray(84);
const LINER: Color32 = Color32::from_rgb(0x8c, 0x62, 0x3e);
const OUTLINE: Color32 = Color32::from_gray(200);
/// One pose in this many is drawn as a ring.
const POSES_PER_RING: usize = 20;

pub fn show(ui: &mut Ui, visit: &PocketVisit, finish: table::Finish) {
    ui.label(visit.in_words());
    let (area, _) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    let painter = ui.painter_at(area);
    let radius = visit.radius;
    let (back, back_normal) = visit.pocket.liner()[2];
    let back = DVec2::new(-visit.pocket.gate.height(back), radius);
    let size = DVec2::new(back.x + 4.0 * radius, 6.0 * radius);
    let middle = DVec2::new(0.5 * back.x - 0.75 * radius, radius);
    let scale = f32::min(area.width() / size.x as f32, area.height() / size.y as f32);
    let screen = |place: DVec2| area.center() + scale * vec2((place.x - middle.x) as f32, (middle.y - place.y) as f32);

    painter.rect_filled(area, 3.0, WELL);
    let slate = Rect::from_two_pos(area.left_bottom(), screen(DVec2::ZERO));
    painter.rect_filled(slate, 0.0, SLATE);
    painter.rect_filled(slate.with_max_y(slate.top() + 5.0), 0.0, rgb(finish.cloth));
    let up_the_liner = DVec2::new(back_normal.z, back_normal.truncate().length());
    let liner = [-3.0, 1.2].map(|radii| screen(back + radii * radius * up_the_liner) + vec2(4.0, 0.0));
    painter.line_segment(liner, Stroke::new(8.0, LINER));

    let font = FontId::proportional(12.0);
    let rings: Vec<_> = visit.path.iter().step_by(POSES_PER_RING).collect();
    for (ring, count) in rings.iter().zip(1..) {
        let strength = 0.2 + 0.8 * count as f32 / rings.len() as f32;
        painter.circle_stroke(screen(ring.centre), scale * radius as f32, (1.2, OUTLINE.gamma_multiply(strength)));
    }
    let ink = rgb(palette::YELLOW.on_dark);
    painter.add(Shape::line(visit.path.iter().map(|pose| screen(pose.centre)).collect(), Stroke::new(1.8, ink)));
    for (kind, pose) in &visit.contacts {
        let name = if *kind == EventKind::Slate { "edge" } else { kind.name() };
        let (anchor, gap) =
            if *kind == EventKind::Slate { (Align2::CENTER_TOP, 6.0) } else { (Align2::CENTER_BOTTOM, -6.0) };
        painter.circle_filled(screen(pose.centre), 3.5, ink);
        painter.text(screen(pose.centre) + vec2(0.0, gap), anchor, name, font.clone(), ink);
    }
    let interval = 1000.0 * (rings[1].time - rings[0].time);
    let caption = format!("from the side, a ring every {interval:.1} ms");
    painter.text(area.left_top() + vec2(8.0, 6.0), Align2::LEFT_TOP, caption, font, OUTLINE);
}
