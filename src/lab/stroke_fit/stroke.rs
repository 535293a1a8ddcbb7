//! The search for one stroke.
//!
//! A whole shot's error has dozens of local minima within two degrees of aim. So a population of strokes is fitted to
//! a horizon that grows, and at each stage its worse half is replaced by mutations of the better.

use super::problem::{Candidate, Objective, StrokeProblem, StrokeVector};
use crate::progress::Progress;
use crate::sim::math::random::Random;

/// How much of the shot each stage fits, in seconds after the strike. The whole shot is gone over twice.
pub const HORIZONS: [f64; 9] = [0.3, 0.6, 1.0, 1.5, 2.2, 3.2, 5.0, f64::INFINITY, f64::INFINITY];
/// The standard deviation of a mutation in each part of a stroke, before it is scaled by a random factor.
pub const MUTATION_SIGMA: StrokeVector = [0.06, 0.25, 0.12, 0.12, 5.0, 0.1, 0.004];
/// The minimiser's rounds for each candidate at each horizon, and for each finalist.
const ROUNDS: usize = 4;
const FINAL_ROUNDS: usize = 12;

/// Leaves the best stroke found in the problem, and returns its mean square error.
/// The stroke that was there competes to the end.
pub fn search(problem: &mut StrokeProblem, effort: usize, seed: u64, progress: &Progress) -> f64 {
    /// The best one in this many is polished against every sample.
    const CANDIDATES_PER_FINALIST: usize = 8;
    let population = evolve(problem, effort, seed, &HORIZONS, progress);
    let mut finalists = vec![problem.stroke];
    finalists
        .extend(population.iter().take(effort.div_ceil(CANDIDATES_PER_FINALIST)).map(|candidate| candidate.stroke));
    let rounds = if progress.is_cancelled() { 0 } else { FINAL_ROUNDS };
    let polished = problem.polished(finalists, Objective::Plain, rounds, &mut problem.ensemble());
    let best = polished.into_iter().min_by(Candidate::by_cost).expect("the stroke that was there is a finalist");
    problem.stroke = best.stroke;
    best.cost
}

/// Searches again with no preference for a level cue, which would drag a masse down before it had been found. What
/// this finds must then beat the stroke that was there, under that preference.
pub fn search_for_a_masse(problem: &mut StrokeProblem, effort: usize, progress: &Progress) {
    let mut impartial = problem.restarted();
    impartial.prefers_a_level_cue = false;
    search(&mut impartial, effort, 0, progress);
    let both = problem.polished([problem.stroke, impartial.stroke], Objective::Plain, 0, &mut problem.ensemble());
    if let [level, steep] = both[..]
        && steep.cost < level.cost
    {
        problem.stroke = steep.stroke;
    }
}

/// The best stroke for the first second alone.
pub fn fit_opening(problem: &StrokeProblem, progress: &Progress) -> StrokeVector {
    const EFFORT: usize = 12;
    evolve(problem, EFFORT, 0, &HORIZONS[..3], progress)[0].stroke
}

/// A population that has been fitted to each horizon in turn, best first.
fn evolve(problem: &StrokeProblem, effort: usize, seed: u64, horizons: &[f64], progress: &Progress) -> Vec<Candidate> {
    let mut random = Random::new(seed, xxhash_rust::xxh3::xxh3_64(problem.track.id.as_bytes()));
    let [speed, aim, .., time] = problem.estimate;
    let start = |_| {
        let side = random.between(-0.5, 0.5);
        let top = random.between(-0.4, 0.5);
        let elevation = random.between(0.0, 12.0);
        let speed = speed * (1.0 + 0.05 * random.normal());
        let aim = aim + 0.4 * random.normal();
        Candidate { cost: 0.0, stroke: [speed, aim, side, top, elevation, 0.0, time] }
    };
    let mut population: Vec<Candidate> = (0..effort.max(2)).map(start).collect();
    let mut ensemble = problem.ensemble();
    for (stage, &horizon) in horizons.iter().enumerate() {
        if progress.is_cancelled() {
            break;
        }
        if stage > 0 {
            replace_worse_half(&mut population, &mut random);
        }
        let strokes = population.iter().map(|candidate| candidate.stroke);
        population = problem.polished(strokes, Objective::Robust(horizon), ROUNDS, &mut ensemble);
        population.sort_by(Candidate::by_cost);
    }
    population
}

fn are_alike(one: &StrokeVector, other: &StrokeVector) -> bool {
    /// Strokes within this share of a mutation in every part have found the same minimum.
    const TOLERANCE: f64 = 0.15;
    (0..MUTATION_SIGMA.len()).all(|index| (one[index] - other[index]).abs() < TOLERANCE * MUTATION_SIGMA[index])
}

/// Replaces the worse half of a sorted population, and any stroke that has only found its neighbour's minimum.
fn replace_worse_half(population: &mut [Candidate], random: &mut Random) {
    let half = population.len() / 2;
    let ranked: Vec<StrokeVector> = population.iter().map(|candidate| candidate.stroke).collect();
    for rank in 1..population.len() {
        if rank >= half || are_alike(&ranked[rank], &ranked[rank - 1]) {
            let parent = ranked[random.below(half).min(random.below(half))];
            let size = crate::sim::math::exp(random.between(-2.0, 1.0));
            population[rank].stroke =
                std::array::from_fn(|index| parent[index] + size * MUTATION_SIGMA[index] * random.normal());
        }
    }
}
