//! Whether a shot scored: pure functions of a scene and its run. The engine knows nothing of these games.

mod carom;
pub mod cue;
mod frozen;
mod jump;
mod play_on;
mod pool;
mod snooker;
mod spotting;
#[cfg(test)]
mod tests;

pub use play_on::play_on;
use serde::Serialize;

use super::model::{Game, Scene, named_enum};
use super::run::{Event, EventKind, Run};

named_enum! {
    /// What a referee would call.
    #[non_exhaustive]
    Ruling {
        /// A rule was broken.
        Foul = "foul",
        /// The stroke was fair, and won nothing.
        Missed = "missed",
        /// The striker plays on.
        Scored = "scored",
    }
}

/// How a shot stands under its game's rules. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Scored, missed or a foul.
    #[serde(rename = "outcome")]
    pub ruling: Ruling,
    /// Negative for a penalty.
    pub points: i32,
    /// In a player's words.
    pub reason: String,
    /// Nothing after this time mattered to a score, s.
    #[serde(skip)]
    pub(crate) settled: f64,
}

impl Verdict {
    fn scored(points: usize, settled: f64, reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Scored, points: points as i32, reason: reason.into(), settled }
    }

    pub(crate) fn missed(reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Missed, points: 0, reason: reason.into(), settled: f64::INFINITY }
    }

    fn foul(penalty: usize, reason: impl Into<String>) -> Self {
        Self { ruling: Ruling::Foul, points: -(penalty as i32), ..Self::missed(reason) }
    }

    pub(crate) fn scores(&self) -> bool {
        self.ruling == Ruling::Scored
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let points = if self.points == 0 { String::new() } else { format!(" {:+}", self.points) };
        write!(formatter, "{}{points}: {}", self.ruling, self.reason)
    }
}

/// Judges a scene's run by the scene's game. `None` if it names no game, or has no balls.
///
/// ```
/// use cushionlab::{Game, Ruling, Scene, judge, simulate};
///
/// let mut scene = Scene::open("round-the-table")?;
/// scene.set_game(Game::ThreeCushion);
/// assert_eq!(judge(&scene, &simulate(&scene)).unwrap().ruling, Ruling::Scored);
///
/// scene.set("strike.speed", 0.1)?;
/// assert_eq!(judge(&scene, &simulate(&scene)).unwrap().to_string(), "missed: no ball was hit");
/// # Ok::<(), cushionlab::Error>(())
/// ```
///
/// # Panics
/// It may if the run was made from another scene.
pub fn judge(scene: &Scene, run: &Run) -> Option<Verdict> {
    let game = scene.game.as_ref()?;
    if scene.balls.is_empty() {
        return None;
    }
    let stroke = Stroke { scene, run, cue: scene.cue_ball() };
    Some(match game.rules {
        Game::ThreeCushion => carom::three_cushion(&stroke),
        Game::Sagu => carom::sagu(&stroke),
        Game::NineBall => pool::nine_ball(&stroke),
        Game::EightBall => pool::eight_ball(&stroke, game.group),
        Game::Snooker => snooker::judge(&stroke, game),
    })
}

/// What a referee sees.
struct Stroke<'a> {
    scene: &'a Scene,
    run: &'a Run,
    cue: usize,
}

impl Stroke<'_> {
    fn id(&self, ball: usize) -> &str {
        &self.scene.balls[ball].id
    }

    /// Its value at snooker, by its colour.
    fn worth(&self, ball: usize) -> usize {
        snooker::value(self.scene.colour_name(ball))
    }

    fn object_balls(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.scene.balls.len()).filter(|ball| *ball != self.cue)
    }

    /// The balls that the cue ball touches, with the times.
    fn hits(&self) -> impl Iterator<Item = (usize, f64)> {
        self.run.events.iter().filter_map(|event| Some((event.partner_of(self.cue)?, event.t)))
    }

    /// The ball hit first. Of several at one instant, a legal one counts.
    fn first_hit(&self, is_legal: impl Fn(usize) -> bool) -> Option<(usize, f64)> {
        let first = self.hits().next()?;
        self.hits().take_while(|(_, t)| *t == first.1).find(|(ball, _)| is_legal(*ball)).or(Some(first))
    }

    fn events(&self, kind: EventKind) -> impl Iterator<Item = &Event> + Clone {
        self.run.events.iter().filter(move |event| event.kind == kind)
    }

    fn potted(&self) -> impl Iterator<Item = usize> + Clone {
        self.events(EventKind::Pocket).map(|event| event.ball.into())
    }

    fn last_pot(&self) -> f64 {
        self.events(EventKind::Pocket).last().map_or(f64::INFINITY, Event::time)
    }

    fn jumped(&self) -> Option<usize> {
        self.events(EventKind::OffTable).next().map(|event| event.ball.into())
    }

    /// The reason for a foul, if the tip would hit the cue ball a second time.
    fn double_hit(&self) -> Option<String> {
        let contact = cue::double_hit(self.scene, self.run)?;
        let met = contact.partner_of(self.cue).map_or("a rail", |ball| self.id(ball));
        Some(format!("a double hit: the cue ball met {met} while the tip was still behind it"))
    }

    fn list(&self, balls: impl Iterator<Item = usize>) -> String {
        balls.map(|ball| self.id(ball)).collect::<Vec<_>>().join(", ")
    }
}
