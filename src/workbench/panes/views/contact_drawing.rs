//! Ball and nose, from the side and from above, with velocity and spin in and out.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Ui, Vec2, vec2};
use glam::DVec2;

use crate::output::figure::{palette, table};
use crate::sim::math::{heading, spaced};
use crate::sim::physics::Twist;
use crate::workbench::panes::theme::rgb;

const CUSHION: Color32 = Color32::from_rgb(0x4d, 0x86, 0x9e);
const OUTLINE: Color32 = Color32::from_gray(200);

/// The ball on one side of the impact.
#[derive(Clone, Copy, PartialEq)]
enum Leg {
    In,
    Out,
}

impl Leg {
    fn colour(self) -> Color32 {
        rgb(if self == Self::In { palette::PLAIN } else { palette::YELLOW }.on_dark)
    }
}

/// One of the two pictures.
struct View {
    painter: Painter,
    area: Rect,
    /// The ball's, in points.
    centre: Pos2,
    radius: f32,
    /// The speed that the longest arrow stands for, m/s.
    fastest: f64,
}

/// `nose` is the cosine and sine of the contact's angle.
pub fn show(ui: &mut Ui, size: Vec2, [before, after]: [&Twist; 2], nose: DVec2) {
    let (rect, _) = ui.allocate_exact_size(size, egui::Sense::hover());
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    let fastest = before.velocity.length().max(after.velocity.length()).max(1e-9);
    let radius = 0.2 * size.y.min(size.x / 2.0);
    let view = |half: Rect, off_centre: Vec2| {
        let area = half.shrink2(vec2(2.0, 0.0));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 3.0, rgb(table::Finish::BLUE.cloth));
        View { painter, area, centre: area.center() + off_centre * radius, radius, fastest }
    };
    view(left, vec2(0.7, 0.3)).draw_from_the_side(before, after, nose);
    view(right, vec2(0.0, -0.7)).draw_from_above(before, after);
}

impl View {
    fn draw_from_the_side(&self, before: &Twist, after: &Twist, nose: DVec2) {
        let &Self { area, centre, radius, .. } = self;
        self.painter.rect_filled(area.with_min_y(centre.y + radius), 0.0, Color32::from_black_alpha(70));
        let point = centre + screen(nose) * radius;
        let corners =
            [Vec2::ZERO, vec2(4.0, -0.6), vec2(4.0, 1.3), vec2(1.3, 1.3)].map(|corner| point + corner * radius);
        self.painter.add(Shape::convex_polygon(corners.into(), CUSHION, Stroke::NONE));
        self.draw_ball();
        // The two arrows would lie on one line.
        let apart = vec2(0.0, 0.2 * radius);
        let velocity = |twist: &Twist| DVec2::new(twist.velocity.y, twist.velocity.z);
        self.draw_motion(Leg::In, velocity(before), before.surface.x, -apart);
        self.draw_motion(Leg::Out, velocity(after), after.surface.x, apart);
        self.draw_captions("from the side");
    }

    fn draw_from_above(&self, before: &Twist, after: &Twist) {
        self.painter.rect_filled(self.area.with_max_y(self.centre.y - self.radius), 0.0, CUSHION);
        self.draw_ball();
        self.draw_motion(Leg::In, before.velocity.truncate(), before.surface.z, Vec2::ZERO);
        self.draw_motion(Leg::Out, after.velocity.truncate(), after.surface.z, Vec2::ZERO);
        self.draw_captions("from above");
    }

    fn draw_ball(&self) {
        self.painter.circle(self.centre, self.radius, Color32::from_white_alpha(18), Stroke::new(1.2, OUTLINE));
    }

    /// A straight arrow outside the ball for its velocity, and a curved one inside for its surface's speed.
    fn draw_motion(&self, leg: Leg, velocity: DVec2, spin: f64, shift: Vec2) {
        let &Self { centre, radius, fastest, .. } = self;
        let stroke = Stroke::new(1.8, leg.colour());
        let reach = screen(velocity / fastest) * 1.9 * radius;
        let rim = reach.normalized() * radius * 1.08;
        let tail = if leg == Leg::In { centre - rim - reach } else { centre + rim } + shift;
        arrow(&self.painter, vec![tail, tail + reach], stroke);

        let arc_radius = if leg == Leg::In { 0.75 } else { 0.45 } * radius;
        let sweep = (spin / fastest * 150.0).clamp(-330.0, 330.0);
        let arc = spaced(90.0, 90.0 + sweep, 25).map(|degrees| centre + screen(heading(degrees)) * arc_radius);
        arrow(&self.painter, arc.collect(), stroke);
    }

    fn draw_captions(&self, title: &str) {
        let font = FontId::proportional(11.0);
        self.painter.text(self.area.left_bottom() + vec2(5.0, -3.0), Align2::LEFT_BOTTOM, title, font.clone(), OUTLINE);
        for (word, leg, from_right) in [("in", Leg::In, 28.0), ("out", Leg::Out, 5.0)] {
            let place = self.area.right_bottom() - vec2(from_right, 3.0);
            self.painter.text(place, Align2::RIGHT_BOTTOM, word, font.clone(), leg.colour());
        }
    }
}

fn screen(vector: DVec2) -> Vec2 {
    vec2(vector.x as f32, -vector.y as f32)
}

fn arrow(painter: &Painter, points: Vec<Pos2>, stroke: Stroke) {
    let [.., before, tip] = points[..] else { return };
    if points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() > 3.0 {
        let along = (tip - before).normalized();
        painter.add(Shape::convex_polygon(
            vec![tip + along * 4.0, tip - along * 3.0 + along.rot90() * 3.5, tip - along * 3.0 - along.rot90() * 3.5],
            stroke.color,
            Stroke::NONE,
        ));
        painter.add(Shape::line(points, stroke));
    }
}
