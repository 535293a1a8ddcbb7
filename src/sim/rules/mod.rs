//! Whether a shot scored: pure functions of a scene and its run. The engine knows nothing of these games.

mod carom;
pub mod cue;
mod frozen;
mod judged_shot;
mod jump;
mod play_on;
mod pool;
mod snooker;
mod spotting;
#[cfg(test)]
mod tests;
mod verdict;

pub use play_on::play_on;
pub use verdict::{Ruling, Verdict};

use crate::sim::model::{Game, Scene};
use crate::sim::run::Run;
use judged_shot::JudgedShot;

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
/// If the run was made from another scene.
pub fn judge(scene: &Scene, run: &Run) -> Option<Verdict> {
    let game = scene.game.as_ref()?;
    if scene.balls.is_empty() {
        return None;
    }
    let shot = JudgedShot { scene, run, cue: scene.cue_ball() };
    Some(match game.rules {
        Game::ThreeCushion => carom::three_cushion(&shot),
        Game::Sagu => carom::sagu(&shot),
        Game::NineBall => pool::nine_ball(&shot),
        Game::EightBall => pool::eight_ball(&shot, game.group),
        Game::Snooker => snooker::judge(&shot, game),
    })
}
