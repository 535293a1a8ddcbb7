//! One break on many racks. It depends on gaps too small to see, so only its averages say anything of a table.

use glam::DVec2;
use rayon::prelude::*;

use super::batch::simulate_many;
use crate::error::Result;
use crate::lab::measure::{balls_potted, leg};
use crate::progress::Progress;
use crate::sim::engine::Simulator;
use crate::sim::math::stats;
use crate::sim::model::Scene;
use crate::sim::run::Run;

/// The racks have the seeds from one to this.
pub const RACKS: u32 = 200;

/// How the break went on one rack.
#[derive(Clone, Copy, Debug)]
pub struct Break {
    pub potted: usize,
    /// Whether the cue ball dropped or left the table.
    pub is_a_scratch: bool,
    pub is_cue_ball_potted: bool,
    /// The RMS distance of the object balls that stay up from their own centre, m.
    pub spread: f64,
}

impl Break {
    pub fn of(scene: &Scene, run: &Run) -> Self {
        let cue = scene.cue_ball();
        let is_up = |ball: &usize| *ball != cue && run.final_state(*ball).1.in_play();
        let places: Vec<DVec2> =
            (0..scene.balls.len()).filter(is_up).map(|ball| run.place_at(ball, run.duration)).collect();
        let centre = places.iter().sum::<DVec2>() / places.len().max(1) as f64;
        Self {
            potted: balls_potted(scene, run),
            is_a_scratch: leg::pocket(run, cue).is_some() || !run.final_state(cue).1.in_play(),
            is_cue_ball_potted: leg::pocket(run, cue).is_some(),
            spread: stats::rms(places.iter().map(|place| place.distance(centre))),
        }
    }
}

/// The breaks, in the order of their seeds.
pub struct Breaks(pub Vec<Break>);

impl Breaks {
    /// Fails if the scene has no rack.
    pub fn of(scene: &Scene, progress: &Progress) -> Result<Self> {
        scene.try_get("rack.seed")?;
        let seeds: Vec<f64> = (1..=RACKS).map(f64::from).collect();
        simulate_many(scene, &["rack.seed"], &seeds, progress, Break::of).map(Self)
    }

    /// Breaks that differ in more than the rack. `scene_of` makes each from its seed.
    pub fn of_scenes(count: u64, scene_of: impl Fn(u64) -> Scene + Sync) -> Self {
        let play = |simulator: &mut Simulator, seed: u64| {
            let scene = scene_of(seed);
            Break::of(&scene, simulator.run(&scene))
        };
        Self((0..count).into_par_iter().map_init(Simulator::new, play).collect())
    }

    /// The mean of a figure, and its standard error.
    pub fn mean(&self, figure: impl Fn(&Break) -> f64) -> (f64, f64) {
        let count = self.0.len() as f64;
        let mean = self.0.iter().map(&figure).sum::<f64>() / count;
        (mean, stats::rms(self.0.iter().map(|each| figure(each) - mean)) / (count - 1.0).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::engine::simulate;

    #[test]
    fn each_break_is_that_of_a_file_with_its_seed_even_after_saving() {
        let text = |seed: usize| {
            format!(
                r#"{{"balls": [{{"id": "cue", "position": [-0.6, 0]}}], "strike": {{"speed": 7}},
                "rack": {{"shape": "nine", "gap": 0.0002, "seed": {seed}}}}}"#
            )
        };
        let saved = Scene::from_json(&Scene::from_json(&text(77)).unwrap().to_json()).unwrap();
        let breaks = Breaks::of(&saved, &Progress::new()).unwrap();
        for seed in [1, 2, 200] {
            let typed = Scene::from_json(&text(seed)).unwrap();
            assert_eq!(breaks.0[seed - 1].spread, Break::of(&typed, &simulate(&typed)).spread);
        }
        assert_ne!(breaks.0[0].spread, breaks.0[1].spread);
        assert!(Breaks::of(&Scene::open("bank").unwrap(), &Progress::new()).is_err());
    }
}
