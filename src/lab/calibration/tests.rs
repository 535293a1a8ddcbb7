//! From pictures to constants, with nothing in between given.

use super::*;
use crate::track::video::drawn::{BEHIND_AN_END, Film};
use crate::track::video::tests::follow;

#[test]
fn a_drawn_clip_gives_back_its_tables_constants() {
    // Each true value, and the share of it within which a table's owner would want it.
    const TRUTH: [(&str, f64, f64); 3] = [
        ("cloth.roll_friction", 0.013, 0.05),
        ("cloth.slide_friction", 0.25, 0.1),
        ("cushion.mathavan.restitution", 0.78, 0.03),
    ];
    let start = Scene::new(Preset::open("carom").unwrap());
    let mut table = start.clone();
    TRUTH.iter().for_each(|&(key, value, _)| table.set(key, value).unwrap());
    let film = Film::new(table, BEHIND_AN_END, &[[1.5, 3.0, 0.0, -0.3], [1.8, -1.0, 0.0, 0.0], [1.4, 1.0, 0.0, 0.3]]);
    let tracks = follow(&film, film.frames()).unwrap().tracks;
    let plan = CalibrationPlan { keys: TRUTH.map(|(key, ..)| key.into()).into(), ..CalibrationPlan::usual(&start) };
    let found = calibrate(&tracks, &start, &plan, &Progress::new()).unwrap();
    assert_eq!(found.after.len(), 3);
    for (estimate, (_, value, share)) in found.estimates.iter().zip(TRUTH) {
        assert!((estimate.value / value - 1.0).abs() < share, "{:?}", found.estimates);
    }
}
