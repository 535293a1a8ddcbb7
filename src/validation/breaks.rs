//! How often an eight-ball power break pots a ball, and how often it scratches.
//!
//! The counts are Alciatore's (Billiards Digest, August 2016 and October 2017). He gives no strokes, so their scatter
//! here is assumed. A share is allowed two standard errors of the difference between two samples of these sizes.

use glam::DVec2;

use super::check::Check;
use crate::lab::experiments::racks::{Break, Breaks};
use crate::output::figure::palette;
use crate::output::figure::plot::{Figure, Series, Style};
use crate::sim::math::degrees_of;
use crate::sim::math::random::Random;
use crate::sim::model::{Ball, Preset, Rack, RackShape, Scene, Strike};

const PUBLISHED_BREAKS: f64 = 169.0;
// The published shares, in per cent.
const PUBLISHED_POTS: f64 = 80.5;
const PUBLISHED_SCRATCHES: f64 = 7.6;
const BREAKS: u64 = 400;
/// The mean gaps that are drawn, m. The first is a well-set rack's, as in the built-in breaks, and is the one scored.
const GAPS: [f64; 4] = [1e-5, 3e-5, 1e-4, 3e-4];

/// A break at 8 to 12 m/s from the head string, full on the apex ball but for a good player's errors.
fn scattered_break(table: &Scene, gap: f64, seed: u64) -> Scene {
    /// One standard deviation of where the cue ball meets the apex ball, m.
    const AIM_SIGMA: f64 = 0.004;
    /// One standard deviation of the tip's place, in radii.
    const TIP_SIGMA: f64 = 0.08;
    let mut random = Random::new(seed, 1);
    let mut scene = table.clone();
    let rack = Rack { shape: RackShape::Fifteen, gap, seed }.balls(&scene.params).expect("the gap is in range");
    let place = DVec2::new(-scene.params.table.length / 4.0, random.between(0.0, 0.3));
    scene.strike = Some(Strike {
        speed: random.between(6.0, 9.0),
        aim_deg: degrees_of(rack[0].place + AIM_SIGMA * random.normal() * DVec2::Y - place),
        side: TIP_SIGMA * random.normal(),
        top: TIP_SIGMA * random.normal(),
        elevation_deg: random.between(2.0, 6.0),
        ..Strike::default()
    });
    scene.balls = [Ball::resting("cue", place)].into_iter().chain(rack).collect();
    scene
}

pub fn check() -> Check {
    let table = Scene::new(Preset::open("pool-measured").expect("it is built in"));
    let by_gap = GAPS.map(|gap| Breaks::of_scenes(BREAKS, |seed| scattered_break(&table, gap, seed)).0);
    let percents = |counts: fn(&Break) -> bool| -> Vec<[f64; 2]> {
        let percent =
            |breaks: &Vec<Break>| 100.0 * breaks.iter().filter(|each| counts(each)).count() as f64 / BREAKS as f64;
        GAPS.iter().zip(&by_gap).map(|(gap, breaks)| [1000.0 * gap, percent(breaks)]).collect()
    };
    let pots = percents(|each| each.potted > 0);
    let scratches = percents(|each| each.is_cue_ball_potted);
    let [gap, potted] = pots[0];
    let variance = PUBLISHED_SCRATCHES * (100.0 - PUBLISHED_SCRATCHES) * (1.0 / PUBLISHED_BREAKS + 1.0 / BREAKS as f64);
    let error = [scratches[0][1] - PUBLISHED_SCRATCHES, 2.0 * variance.sqrt()];
    let series = vec![
        Series::new("pot a ball", palette::BLUE, Style::Line, pots),
        Series::new("scratch", palette::ORANGE, Style::Line, scratches),
        Series::new("published", palette::GREY, Style::Dots, [[gap, PUBLISHED_POTS], [gap, PUBLISHED_SCRATCHES]]),
    ];
    let figure = Figure::new("Eight-ball power breaks", "mean gap in the rack, mm", "%", series);
    Check {
        known_disagreement: Some(format!(
            "A ball drops on {potted:.0} % of these breaks, against the published {PUBLISHED_POTS} %. Only scratches are scored."
        )),
        ..Check::new("breaks", figure, "169 real breaks", &[error])
    }
}
