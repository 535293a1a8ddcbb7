//! Random shots on a known table, as a camera would track them.

use cushionlab::{Preset, Scene, simulate};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::Rng;

pub struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::new(xxhash_rust::xxh3::xxh3_128(&seed.to_le_bytes())))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Near enough: the sum of twelve uniform numbers.
    pub fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.between(-0.5, 0.5)).sum()
    }
}

pub struct Row {
    pub shot: usize,
    pub t: f64,
    pub ball: &'static str,
    pub place: [f64; 2],
}

/// `carom`, with some other constants.
pub fn table(constants: &[(&str, f64)]) -> Scene {
    let mut table = Scene::new(Preset::open("carom").unwrap());
    for &(key, value) in constants {
        table.set(key, value).unwrap();
    }
    table
}

/// White is played at red after 0.2 s, and both are tracked for six seconds at 30 Hz, with so much noise in metres.
pub fn film(table: &Scene, shots: usize, noise: f64, dice: &mut Dice) -> Vec<Row> {
    let mut rows = Vec::new();
    for shot in 0..shots {
        let mut scene = table.clone();
        let white = [dice.between(-1.2, -0.3), dice.between(-0.6, 0.6)];
        let red = [dice.between(0.0, 0.8), dice.between(-0.6, 0.6)];
        scene.add_ball("white", white).unwrap();
        scene.add_ball("red", red).unwrap();
        let aim = libm::atan2(red[1] - white[1] + dice.between(-0.05, 0.05), red[0] - white[0]).to_degrees();
        for (key, value) in [
            ("strike.aim_deg", aim),
            ("strike.speed", dice.between(1.4, 2.6)),
            ("strike.side", dice.between(-0.35, 0.35)),
            ("strike.top", dice.between(-0.1, 0.3)),
            ("strike.time", 0.2),
        ] {
            scene.set(key, value).unwrap();
        }
        let run = simulate(&scene);
        for t in (0..=180).map(|frame| f64::from(frame) / 30.0) {
            for (index, ball) in ["white", "red"].into_iter().enumerate() {
                let [x, y, _] = run.state_at(index, t).0.position();
                rows.push(Row { shot, t, ball, place: [x, y].map(|exact| exact + noise * dice.normal()) });
            }
        }
    }
    rows
}

pub fn csv(rows: &[Row]) -> String {
    let line = |Row { shot, t, ball, place: [x, y] }: &Row| format!("{shot},{t},{ball},{x},{y}\n");
    format!("shot,t,ball,x,y\n{}", rows.iter().map(line).collect::<String>())
}
