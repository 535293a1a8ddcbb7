//! Finds strokes that score, and ranks them by how well they survive a player's error.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::sim::engine::{Ensemble, RunLength};
use crate::sim::math::random::Random;
use crate::sim::math::{asin, degrees_of, heading};
use crate::sim::model::{Edge, Game, Scene, Strike};
use crate::sim::rules::cue::Surroundings;
use crate::sim::rules::{self, Verdict};
use crate::sim::run::{EventKind, Run};

pub const DEFAULT_TRIES: usize = 20_000;
/// How many strokes with a player's error measure one candidate's survival.
const SURVIVAL_TRIALS: u64 = 64;
const MAX_ROUTES: usize = 24;
/// A steeper stroke is a massé, which the error of [`with_player_error`] does not describe.
const MAX_ELEVATION_DEG: f64 = 45.0;

/// A stroke as a good player would really play it, with random errors of aim, speed and tip.
pub fn with_player_error(strike: &Strike, miscue_limit: f64, random: &mut Random) -> Strike {
    const AIM_SIGMA_DEG: f64 = 0.15;
    const SPEED_SIGMA_SHARE: f64 = 0.03;
    const TIP_SIGMA_RADII: f64 = 0.03;
    let mut played = Strike {
        aim_deg: strike.aim_deg + AIM_SIGMA_DEG * random.normal(),
        speed: strike.speed * (1.0 + SPEED_SIGMA_SHARE * random.normal()),
        ..*strike
    };
    played.place_tip(strike.tip() + TIP_SIGMA_RADII * DVec2::new(random.normal(), random.normal()), miscue_limit);
    played
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScoringStroke {
    pub strike: Strike,
    /// What the cue ball meets, and what drops, until the shot has scored.
    pub route: String,
    /// The share of strokes with a player's error that still score.
    pub survival: f64,
    pub verdict: Verdict,
}

/// Tries strokes on one layout.
struct StrokeTester<'a> {
    scene: &'a Scene,
    surroundings: &'a Surroundings<'a>,
    ensemble: Ensemble,
}

impl StrokeTester<'_> {
    /// The stroke with its cue raised just enough to clear the rails and the other balls.
    fn playable(&self, strike: Strike) -> Option<Strike> {
        let elevation_deg =
            self.surroundings.clearing_elevation(&strike).filter(|&least| least <= MAX_ELEVATION_DEG)?;
        Some(Strike { elevation_deg, ..strike })
    }

    /// What `keep` makes of each stroke that scores.
    fn scoring<T>(&mut self, strikes: &[Strike], keep: impl Fn(Strike, Verdict, &Run) -> T) -> Vec<T> {
        let judge = |&strike: &Strike, scene: &Scene, run: &Run| {
            let verdict = rules::judge(scene, run)?;
            let scores = verdict.scores() && run.alarms.is_empty();
            scores.then(|| keep(strike, verdict, run))
        };
        let judged =
            self.ensemble.run_all(strikes, |_| RunLength::Whole, |&strike, scene| scene.strike = Some(strike), judge);
        judged.into_iter().flatten().collect()
    }

    /// The strokes that can be played and that score. Their survival is yet to be measured.
    fn find(&mut self, strikes: impl IntoIterator<Item = Strike>) -> Vec<ScoringStroke> {
        let scene = self.scene;
        let playable: Vec<Strike> = strikes.into_iter().filter_map(|strike| self.playable(strike)).collect();
        let found = |strike, verdict, run: &Run| ScoringStroke {
            strike,
            route: route(scene, run, &verdict),
            survival: 0.0,
            verdict,
        };
        self.scoring(&playable, found)
    }

    fn survivors(&mut self, strike: &Strike, seed: u64) -> Vec<Strike> {
        let limit = self.scene.params.cue.miscue_limit;
        let played: Vec<_> = (0..SURVIVAL_TRIALS)
            .map(|trial| with_player_error(strike, limit, &mut Random::new(!seed, trial)))
            .collect();
        self.scoring(&played, |strike, _, _| strike)
    }

    /// Moves a stroke towards the middle of those near it that score, while it keeps its route.
    fn refine(&mut self, mut found: ScoringStroke, seed: u64, progress: &Progress) -> ScoringStroke {
        const ROUNDS: u64 = 3;
        for round in (1..=ROUNDS).take_while(|_| !progress.is_cancelled()) {
            let survivors = self.survivors(&found.strike, seed.wrapping_add(round));
            let mean = |of: fn(&Strike) -> f64| {
                survivors.iter().chain([&found.strike]).map(of).sum::<f64>() / (survivors.len() + 1) as f64
            };
            let middle = rounded(Strike {
                speed: mean(|s| s.speed),
                aim_deg: mean(|s| s.aim_deg),
                side: mean(|s| s.side),
                top: mean(|s| s.top),
                ..found.strike
            });
            if middle.tip().length() <= self.scene.params.cue.miscue_limit
                && let Some(middle) = self.find([middle]).pop()
                && middle.route == found.route
            {
                found = middle;
            }
        }
        // Scored on errors that the refining never saw.
        ScoringStroke { survival: self.survivors(&found.strike, seed).len() as f64 / SURVIVAL_TRIALS as f64, ..found }
    }
}

/// A stroke rounded to figures that a person can type, so that what is printed is what was tried.
fn rounded(strike: Strike) -> Strike {
    let [speed, aim_deg, side, top] =
        [strike.speed, strike.aim_deg, strike.side, strike.top].map(|value| (value * 1e3).round() / 1e3);
    Strike { speed, aim_deg, side, top, ..strike }
}

/// The rail that pushes a ball this way.
fn rail_name(normal: DVec3) -> &'static str {
    if normal.x.abs() > normal.y.abs() {
        if normal.x < 0.0 { "foot" } else { "head" }
    } else if normal.y < 0.0 {
        "left"
    } else {
        "right"
    }
}

fn route(scene: &Scene, run: &Run, verdict: &Verdict) -> String {
    let cue = scene.cue_ball();
    let events = run.events.iter().take_while(|event| event.t <= verdict.decided_at);
    let mut steps: Vec<String> = events
        .filter_map(|event| match event.kind {
            EventKind::Ball => Some(scene.balls[event.partner_of(cue)?].id.clone()),
            EventKind::Cushion if event.involves(cue) => Some(rail_name(event.normal).into()),
            EventKind::Pocket => {
                Some(format!("{} in pocket {}", scene.balls[usize::from(event.ball)].id, event.pocket()?))
            }
            _ => None,
        })
        .collect();
    steps.dedup();
    steps.join(", ")
}

/// A stroke to try. Most are aimed at some part of a ball, and the rest anywhere.
fn random_stroke(scene: &Scene, random: &mut Random) -> Strike {
    const AIMED_SHARE: f64 = 0.8;
    /// An aim may be this far outside a ball's edge, since squirt and swerve move the cue ball off the cue's line.
    const AIM_MARGIN_DEG: f64 = 1.5;
    /// The tip's largest offset, as a share of the miscue limit. The rest is room for a player's error.
    const MAX_TIP_SHARE: f64 = 0.9;
    let ball = scene.cue_ball();
    let cue = &scene.params.cue;
    let tip =
        heading(random.between(0.0, 360.0)) * (MAX_TIP_SHARE * cue.miscue_limit * random.between(0.0, 1.0).sqrt());
    let line = scene.balls[random.below(scene.balls.len())].place - scene.balls[ball].place;
    let aim_deg = if line != DVec2::ZERO && random.chance(AIMED_SHARE) {
        let half_width = asin((2.0 * scene.params.ball.radius / line.length()).min(1.0)).to_degrees() + AIM_MARGIN_DEG;
        degrees_of(line) + random.between(-half_width, half_width)
    } else {
        random.between(-180.0, 180.0)
    };
    rounded(Strike {
        ball,
        speed: cue.top_speed * random.between(0.06, 0.5),
        aim_deg,
        side: tip.x,
        top: tip.y,
        ..Strike::default()
    })
}

/// The best stroke on each route, best first. A cancelled search ranks what it has.
pub fn search(scene: &Scene, tries: usize, seed: u64, progress: &Progress) -> Result<Vec<ScoringStroke>> {
    const CANDIDATES_PER_ROUTE: usize = 3;
    if scene.game.is_none() || scene.balls.len() < 2 {
        return Err(Error::invalid("game", "a search needs a game and at least two balls; choose one")
            .with_option(", as in --game three-cushion"));
    }
    let has_pockets = scene.params.table.edge == Edge::Pockets || !scene.fixtures.gates.is_empty();
    if let Some(game) = &scene.game
        && !has_pockets
        && !matches!(game.rules, Game::ThreeCushion | Game::Sagu)
    {
        return Err(Error::invalid(
            "game",
            format!("{} needs pockets, and this table has none; choose another game or preset", game.rules),
        ));
    }
    let scene = &at_rest(scene)?;
    let surroundings = &Surroundings::new(scene, |ball| scene.balls[ball].place);
    let tester =
        |progress| StrokeTester { scene, surroundings, ensemble: Ensemble::new(scene.clone()).with_cancel(progress) };
    progress.start(tries);
    let attempt = |tester: &mut StrokeTester<'_>, first: usize| {
        let numbers = first..tries.min(first + Ensemble::CHUNK_SIZE);
        progress.advance(numbers.len());
        if progress.is_cancelled() {
            return Vec::new();
        }
        tester.find(numbers.map(|number| random_stroke(scene, &mut Random::new(seed, number as u64))))
    };
    let shares = (0..tries).into_par_iter().step_by(Ensemble::CHUNK_SIZE).map_init(|| tester(progress), attempt);
    let mut routes: BTreeMap<String, Vec<ScoringStroke>> = BTreeMap::new();
    for found in shares.flatten_iter().collect::<Vec<_>>() {
        routes.entry(found.route.clone()).or_default().push(found);
    }
    // A route that random strokes often find is a wide one.
    let mut routes: Vec<_> = routes.into_values().collect();
    routes.sort_by_key(|route| std::cmp::Reverse(route.len()));
    routes.truncate(MAX_ROUTES);
    let best_of = |tester: &mut StrokeTester<'_>, route: Vec<ScoringStroke>| {
        let candidates = if progress.is_cancelled() { 1 } else { CANDIDATES_PER_ROUTE };
        let refined = route.into_iter().take(candidates).map(|found| tester.refine(found, seed, progress));
        refined.max_by(|a, b| a.survival.total_cmp(&b.survival))
    };
    // A ranking needs whole runs, even after the search has been cancelled.
    let uncancellable = Progress::new();
    let mut best: Vec<ScoringStroke> =
        routes.into_par_iter().map_init(|| tester(&uncancellable), best_of).flatten().collect();
    best.sort_by(|a, b| b.survival.total_cmp(&a.survival));
    Ok(best)
}

/// The layout alone, with a stroke of no speed that only says which is the cue ball.
pub fn at_rest(scene: &Scene) -> Result<Scene> {
    let balls = scene.balls.iter().map(|ball| ball.resting_at(ball.place)).collect();
    let still = Scene { balls, strike: Some(Strike { ball: scene.cue_ball(), ..Strike::default() }), ..scene.clone() };
    still.validate()?;
    Ok(still)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::measure::warnings::{self, WarningKind};
    use crate::sim::engine::play;

    #[test]
    fn a_hampered_cue_ball_is_offered_only_strokes_that_can_be_played() {
        let text = r#"{"preset": "carom-match", "game": {"rules": "three-cushion"}, "balls": [
            {"id": "white", "position": [-1.36, 0]}, {"id": "yellow", "position": [-1.295, 0.01]},
            {"id": "red", "position": [1, 0.4]}]}"#;
        let scene = Scene::from_json(text).unwrap();
        let found = search(&scene, 3000, 1, &Progress::default()).unwrap();
        assert!(found.iter().any(|found| found.strike.elevation_deg > 0.0));
        for found in found {
            let shot = play(Scene { strike: Some(found.strike), ..scene.clone() });
            let warnings = warnings::of(&shot.scene, &shot.run);
            assert!(warnings.iter().all(|warning| warning.kind == WarningKind::FastCushion), "{warnings:?}");
        }
    }

    #[test]
    fn a_scoring_stroke_is_found_on_95_of_100_random_three_cushion_layouts() {
        let solved = (0..100).filter(|&layout| {
            let mut scene = Scene::open("round-the-table").unwrap();
            let mut random = Random::new(7, layout);
            loop {
                for ball in scene.balls.iter_mut() {
                    ball.place = DVec2::new(random.between(-1.38, 1.38), random.between(-0.67, 0.67));
                }
                if scene.validate().is_ok() {
                    break;
                }
            }
            // A twentieth of the usual effort.
            search(&scene, DEFAULT_TRIES / 20, layout, &Progress::default()).unwrap().first().is_some_and(|found| {
                let shot = play(Scene { strike: Some(found.strike), ..scene.clone() });
                shot.scene.validate().is_ok() && rules::judge(&shot.scene, &shot.run).unwrap().scores()
            })
        });
        let solved = solved.count();
        assert!(solved >= 95, "{solved}");
    }
}
