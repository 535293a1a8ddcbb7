//! Scenes that start from a log's own states, for our engine to go on from.

use super::Audit;
use super::compare::arriving;
use super::logged_contact::LoggedContact;
use crate::sim::model::{Ball, Scene, Target};
use crate::track::Sample;

impl Audit {
    /// A ball's last sample before a time, or the one that is `back` frames earlier still.
    fn sample_before(&self, ball: usize, t: f64, back: usize) -> &Sample {
        let samples = &self.log.balls[ball].samples;
        &samples[samples.partition_point(|sample| sample.t < t).saturating_sub(1 + back)]
    }

    /// A scene's ball from a sample: on the cloth, and rolling if the log has no spin.
    fn ball_at(&self, ball: usize, sample: &Sample) -> Ball {
        let radius = self.table.params.ball.radius;
        Ball::from_state(&self.log.balls[ball].id, &arriving(&sample.state(), radius, self.log.has_spin()), radius)
    }

    /// A scene of some balls just before a time. `None` if the log has them where no scene may, such as inside a rail.
    pub fn scene_before(&self, t: f64, balls: &[usize]) -> Option<Scene> {
        /// How many frames are tried, going back, for one in which no ball has sunk into anything.
        const MAX_FRAMES_BACK: usize = 8;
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
        (0..MAX_FRAMES_BACK).find_map(scene)
    }

    /// A scene of the first finding's balls just before it; with no finding, of every ball once something moves.
    pub fn small_scene(&self) -> Option<Scene> {
        if let Some(first) = self.findings.first() {
            return self.scene_before(first.t, &first.balls);
        }
        let starts = self
            .log
            .balls
            .iter()
            .filter_map(|ball_track| ball_track.samples.iter().find(|sample| !sample.state().is_still()));
        let start = starts.map(|sample| sample.t).reduce(f64::min).unwrap_or(0.0);
        self.scene_before(start.next_up(), &(0..self.log.balls.len()).collect::<Vec<_>>())
    }

    /// A shot that starts just before a contact, with targets for how the log's balls leave it.
    pub fn target(&self, contact: &LoggedContact) -> Option<Scene> {
        /// A slower ball's heading is too uncertain to be a target, m/s.
        const MIN_HEADING_SPEED: f64 = 0.1;
        /// The tolerance of any speed, m/s.
        const SPEED_TOLERANCE: f64 = 0.01;
        /// The further tolerance, as a share of the speed.
        const SPEED_TOLERANCE_SHARE: f64 = 0.01;
        /// The tolerance of a heading, which is about the same share of the velocity.
        const HEADING_TOLERANCE_DEG: f64 = 0.5;
        /// The tolerance of side spin, rad/s.
        const SPIN_TOLERANCE: f64 = 1.0;
        let mut scene = self.scene_before(contact.t, &contact.balls())?;
        let (_, logged) = self.outgoings(contact).remove(0);
        for (ball, outgoing) in scene.balls.iter().zip(logged) {
            let heading = (outgoing.speed > MIN_HEADING_SPEED).then_some(outgoing.heading_deg);
            let wanted = [
                ("speed-out", Some(outgoing.speed), SPEED_TOLERANCE + SPEED_TOLERANCE_SHARE * outgoing.speed),
                ("heading-out", heading, HEADING_TOLERANCE_DEG),
                ("spin-out", outgoing.side_spin, SPIN_TOLERANCE),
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
