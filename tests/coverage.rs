//! A calibration's ± is one standard error, so the truth lies within it about two times in three.

#![allow(clippy::unwrap_used, reason = "helpers of tests")]

#[path = "suite/filming.rs"]
#[expect(dead_code, reason = "the suite uses more of it")]
mod filming;

use cushionlab::{CalibrationPlan, Progress, Reading, calibrate, read_tracks};
use filming::Dice;

/// With the range that each table's own value is drawn from.
const CONSTANTS: [(&str, [f64; 2]); 6] = [
    ("cloth.slide_friction", [0.17, 0.24]),
    ("cloth.roll_friction", [0.0045, 0.008]),
    ("cloth.spin_decay", [4.0, 7.0]),
    ("cushion.mathavan.restitution", [0.85, 0.94]),
    ("cushion.mathavan.friction", [0.15, 0.25]),
    ("ball.restitution", [0.92, 0.98]),
];

/// How far each estimate is from the truth, in its own standard errors.
fn misses(shots: usize, seed: u64) -> Vec<f64> {
    let mut dice = Dice::new(1000 * shots as u64 + seed);
    let truth = CONSTANTS.map(|(key, [low, high])| (key, dice.between(low, high)));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, filming::csv(&filming::film(&filming::table(&truth), shots, 0.001, &mut dice))).unwrap();
    let tracks = read_tracks(&file, &Reading::new()).unwrap().tracks;
    let start = filming::table(&[]);
    let mut plan = CalibrationPlan::usual(&start);
    plan.keys = truth.map(|(key, _)| key.into()).into();
    plan.hold_out = 0.0;
    let found = calibrate(&tracks, &start, &plan, &Progress::new()).unwrap();
    found
        .estimates
        .iter()
        .zip(truth)
        .map(|(found, (_, truth))| (found.value - truth).abs() / found.uncertainty)
        .collect()
}

fn check_coverage(shots: usize, tables: u64) {
    let misses: Vec<f64> = (0..tables).flat_map(|seed| misses(shots, seed)).collect();
    let within = |errors: f64| misses.iter().filter(|miss| **miss < errors).count() as f64 / misses.len() as f64;
    let [one, two, three] = [1.0, 2.0, 3.0].map(within);
    println!("{shots} shots: of {} estimates, {one:.2}, {two:.2} and {three:.2} within 1, 2 and 3", misses.len());
    // A share of 36 has a standard deviation of 0.08, and more since one table's constants err together.
    assert!((0.5..=0.85).contains(&one) && three >= 0.9);
}

#[test]
fn with_5_shots() {
    check_coverage(5, 12);
}

#[test]
fn with_10_shots() {
    check_coverage(10, 8);
}

#[test]
fn with_40_shots() {
    check_coverage(40, 6);
}
