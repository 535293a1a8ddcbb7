//! Scenes that start from a log's own states, for our engine to go on from.

use super::Audit;
use super::contacts::Contact;
use crate::sim::model::{Ball, BallState, Scene, Target};
use crate::track::Sample;

impl Audit {
    /// A ball's frame `back` before the last one that is before a time.
    fn sample_before(&self, ball: usize, t: f64, back: usize) -> &Sample {
        let samples = &self.log.balls[ball].samples;
        &samples[samples.partition_point(|sample| sample.t < t).saturating_sub(1 + back)]
    }

    /// On the cloth, and rolling if the log has no spin.
    fn ball_at(&self, ball: usize, sample: &Sample) -> Ball {
        let radius = self.table.params.ball.radius;
        let spin = if self.log.has_spin { sample.spin } else { (sample.planar_velocity().perp() / radius).extend(0.0) };
        let state = BallState {
            position: sample.position.extend(radius),
            velocity: sample.planar_velocity().extend(0.0),
            spin,
        };
        Ball::from_state(&self.log.balls[ball].id, &state, radius)
    }

    /// Some balls just before a time. `None` if the log has them where no scene may, such as inside a rail.
    pub fn scene_before(&self, t: f64, balls: &[usize]) -> Option<Scene> {
        const MOST_FRAMES_BACK: usize = 8;
        let scene = |back: usize| {
            let (_, clock) = self.log.clock(self.sample_before(*balls.first()?, t, back).t);
            let scene = Scene {
                name: format!("The log from {clock:.3} s"),
                note: "It starts from the log's own state. What follows is our simulation, not the log.".into(),
                balls: balls.iter().map(|&ball| self.ball_at(ball, self.sample_before(ball, t, back))).collect(),
                ..self.table.clone()
            };
            scene.validate().is_ok().then_some(scene)
        };
        (0..MOST_FRAMES_BACK).find_map(scene)
    }

    /// The balls of the first finding just before it; with none, every ball once something moves.
    pub fn small_scene(&self) -> Option<Scene> {
        if let Some(first) = self.findings.first() {
            return self.scene_before(first.t, &first.balls);
        }
        let starts =
            self.log.balls.iter().filter_map(|trail| trail.samples.iter().find(|sample| !sample.state().is_still()));
        let start = starts.map(|sample| sample.t).reduce(f64::min).unwrap_or(0.0);
        self.scene_before(start.next_up(), &(0..self.log.balls.len()).collect::<Vec<_>>())
    }

    /// A shot that starts just before a contact, with targets for how the log's balls leave it.
    pub fn target(&self, contact: &Contact) -> Option<Scene> {
        let mut scene = self.scene_before(contact.t, &contact.balls())?;
        let (_, logged) = self.outgoings(contact).remove(0);
        for (ball, outgoing) in scene.balls.iter().zip(logged) {
            let heading = (outgoing.speed > 0.1).then_some(outgoing.heading_deg);
            let wanted = [
                ("speed-out", Some(outgoing.speed), 0.01 + 0.01 * outgoing.speed),
                ("heading-out", heading, 0.5),
                ("spin-out", outgoing.side_spin, 1.0),
            ];
            let target = |(aspect, value, tolerance): (&str, Option<f64>, f64)| {
                Some(Target {
                    measure: format!("{aspect}:{}:1", ball.id),
                    value: value?.into(),
                    tolerance: Some(tolerance),
                })
            };
            scene.targets.extend(wanted.into_iter().filter_map(target));
        }
        scene.name = format!("Logged contact at {:.3} s", self.log.clock(contact.t).1);
        Some(scene)
    }
}
