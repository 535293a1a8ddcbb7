//! How far a ball has turned, for drawing its spin. The engine keeps no orientation, since no law needs one.

use glam::DQuat;

use crate::sim::math::spaced;
use crate::sim::run::Run;

/// One ball's orientation at enough times to go on from any of them.
pub struct OrientationHistory {
    ball: usize,
    knots: Vec<(f64, DQuat)>,
}

impl OrientationHistory {
    pub fn of(run: &Run, ball: usize) -> Self {
        const EVEN_KNOTS: usize = 200;
        const MAX_SEGMENTS: usize = 2000;
        let stride = run.spans(ball).count().div_ceil(MAX_SEGMENTS);
        let changes = run.spans(ball).step_by(stride).map(|(segment, _)| segment.t);
        let mut times: Vec<f64> = changes.chain(spaced(0.0, run.duration, EVEN_KNOTS)).collect();
        times.sort_by(f64::total_cmp);
        let mut history = Self { ball, knots: vec![(0.0, DQuat::IDENTITY)] };
        for time in times {
            history.knots.push((time, history.at(run, time)));
        }
        history
    }

    pub fn at(&self, run: &Run, time: f64) -> DQuat {
        let time = time.clamp(0.0, run.duration);
        let (start, orientation) = self.knots[self.knots.partition_point(|(start, _)| *start <= time) - 1];
        // Within a segment spin changes evenly, so its mean is its value halfway.
        let (halfway, _) = run.state_at(self.ball, start.midpoint(time));
        (DQuat::from_scaled_axis(halfway.spin * (time - start)) * orientation).normalize()
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::sim::model::{Preset, Scene};

    #[test]
    fn a_rolling_ball_turns_by_its_travel_over_its_radius() {
        let mut scene = Scene::new(Preset::open("carom").unwrap());
        let radius = scene.params.ball.radius;
        scene.add_ball("a", [-1.0, 0.0]).unwrap();
        scene.set_all([("balls.a.vx", 0.3.into()), ("balls.a.wy", (0.3 / radius).into())]).unwrap();
        let run = crate::simulate(&scene);
        let turned = (run.place_at(0, 2.5).x + 1.0) / radius;
        let top = OrientationHistory::of(&run, 0).at(&run, 2.5) * DVec3::Z;
        assert!(top.distance(DQuat::from_rotation_y(turned) * DVec3::Z) < 1e-9);
    }
}
