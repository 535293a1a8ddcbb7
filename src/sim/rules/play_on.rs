//! The end of one shot as the start of the next.

use super::judged_shot::JudgedShot;
use super::pool::EIGHT_BALL_RACK;
use super::verdict::Ruling;
use super::{judge, spotting};
use crate::error::Result;
use crate::sim::model::{Ball, BallGroup, BallState, Game, GameState, Scene, Strike};
use crate::sim::run::Shot;

/// The balls where they stopped, with any that the rules bring back, and the game's state moved on.
pub fn play_on(Shot { scene, run }: &Shot) -> Result<Scene> {
    let shot = JudgedShot { scene, run, cue: scene.cue_ball() };
    let rules = scene.game.as_ref().map(|game| game.rules);
    let ruling = judge(scene, run).map(|verdict| verdict.ruling);
    let mut next = Scene {
        balls: Vec::new(),
        rack: None,
        strike: None,
        note: String::new(),
        targets: Vec::new(),
        unknown: Vec::new(),
        ..scene.clone()
    };
    let mut gone = Vec::new();
    for (index, ball) in scene.balls.iter().enumerate() {
        let (end, state) = run.final_state(index);
        if state.in_play() {
            let at_rest = Ball::from_state(&ball.id, &BallState::at_rest(end.position), run.bodies[index].radius);
            next.balls.push(Ball { kind: ball.kind, ..at_rest });
        } else {
            gone.push(index);
        }
    }

    let keeps_the_turn = ruling.is_none_or(|ruling| ruling == Ruling::Scored);
    let changes_cue_ball = !keeps_the_turn && matches!(rules, Some(Game::ThreeCushion | Game::Sagu));
    let opponent = if changes_cue_ball { shot.object_balls().find(|ball| !shot.is_red(*ball)) } else { None };
    let next_striker = opponent.unwrap_or(shot.cue);
    respot(&mut next, &gone, &shot, next_striker, ruling == Some(Ruling::Foul));

    let striker = scene.balls.get(next_striker).and_then(|ball| next.ball_index(&ball.id).ok());
    next.strike = scene.strike.zip(striker).map(|(strike, ball)| Strike { ball, time: 0.0, ..strike });
    if let Some(game) = &mut next.game {
        advance_game(game, &shot, keeps_the_turn);
    }
    next.validate()?;
    Ok(next)
}

fn advance_game(game: &mut GameState, shot: &JudgedShot<'_>, keeps_the_turn: bool) {
    // The table is still open after the break, whatever was pocketed.
    let is_open_table = game.rules == Game::EightBall && game.group.is_none();
    if is_open_table && keeps_the_turn && !shot.is_the_break(EIGHT_BALL_RACK) {
        game.group = shot.potted().find_map(|ball| shot.group(ball));
    }
    if !keeps_the_turn {
        game.group = game.group.map(|group| match group {
            BallGroup::Solids => BallGroup::Stripes,
            BallGroup::Stripes => BallGroup::Solids,
        });
    }
    let potted_a_red = game.rules == Game::Snooker && shot.potted().any(|ball| shot.is_red(ball));
    game.on = (keeps_the_turn && potted_a_red).then(|| "colour".into());
}

/// Puts on the `next` table those of the balls that are `gone` that the rules bring back.
fn respot(next: &mut Scene, gone: &[usize], shot: &JudgedShot<'_>, next_striker: usize, is_a_foul: bool) {
    let balls = &shot.scene.balls;
    let rules = shot.scene.game.as_ref().map(|game| game.rules);
    let object_balls = gone.iter().copied().filter(|&ball| ball != shot.cue);
    let mut spot_the_number = |number: u32| {
        for ball in object_balls.clone().filter(|&ball| shot.number(ball) == Some(number)) {
            spotting::on_the_long_string(next, &balls[ball], shot.id(shot.cue));
        }
    };
    match rules {
        Some(Game::NineBall) if is_a_foul => spot_the_number(9),
        Some(Game::EightBall) if shot.is_the_break(EIGHT_BALL_RACK) => spot_the_number(8),
        Some(Game::Snooker) => {
            let returning = object_balls.filter(|&ball| colour_comes_back(shot, ball, is_a_foul));
            spotting::colours(next, returning.map(|ball| (shot.snooker_value(ball), &balls[ball])).collect());
        }
        Some(Game::ThreeCushion) => {
            for &ball in gone {
                spotting::three_cushion(next, &balls[ball], shot.id(next_striker), shot.id(shot.cue));
            }
            return;
        }
        Some(Game::Sagu) => object_balls.for_each(|ball| spotting::where_it_stood(next, &balls[ball])),
        _ => {}
    }
    // A cue ball in hand goes last, since it must make way for the balls that have spots.
    match rules {
        _ if !gone.contains(&shot.cue) => {}
        Some(Game::Snooker) => spotting::in_the_d(next, &balls[shot.cue]),
        _ => spotting::where_it_stood(next, &balls[shot.cue]),
    }
}

/// A colour stays down only when it is fairly potted in its turn, once the reds are gone.
fn colour_comes_back(shot: &JudgedShot<'_>, ball: usize, is_a_foul: bool) -> bool {
    let value = shot.snooker_value(ball);
    let out_of_turn = shot.object_balls().any(|other| (1..value).contains(&shot.snooker_value(other)));
    let after_a_red = shot.scene.game.as_ref().is_some_and(|game| game.on.as_deref() == Some("colour"));
    value > 1 && (is_a_foul || out_of_turn || after_a_red)
}
