//! Each rule, on events written out by hand where it needs no geometry, and on simulated strokes where it does.

use glam::DVec2;

use super::verdict::Ruling;
use super::{judge, play_on, spotting};
use crate::sim::engine::play;
use crate::sim::model::{Ball, BallGroup, Game, GameState, Preset, Rack, Scene};
use crate::sim::run::{Event, EventKind, Run};

/// `a-b` is a contact, `a|` a cushion, `a.` a pocket and `a!` a jump off the table. The first ball is the cue ball.
fn verdict(game: &GameState, balls: &str, story: &str) -> String {
    let mut scene = Scene { game: Some(game.clone()), ..Scene::new(Preset::open("pool-9ft").unwrap()) };
    for (id, x) in balls.split(' ').zip(0..) {
        scene.add_ball(id, [0.1 * f64::from(x), 0.0]).unwrap();
    }
    let index = |id: &str| scene.ball_index(id).unwrap();
    let events = story.split_whitespace().zip(1..).map(|(word, t)| {
        match (word.split_once('-'), word.split_at(word.len() - 1)) {
            (Some((a, b)), _) => {
                Event { other: Some(index(b) as u16), ..Event::new(f64::from(t), EventKind::Ball, index(a)) }
            }
            (_, (id, "|")) => Event::new(f64::from(t), EventKind::Cushion, index(id)),
            (_, (id, ".")) => Event::new(f64::from(t), EventKind::Pocket, index(id)),
            (_, (id, _)) => Event::new(f64::from(t), EventKind::OffTable, index(id)),
        }
    });
    judge(&scene, &Run { bodies: scene.bodies().collect(), events: events.collect(), ..Run::default() })
        .unwrap()
        .to_string()
}

#[track_caller]
fn check(game: &GameState, balls: &str, cases: &[(&str, &str)]) {
    for (story, expected) in cases {
        assert_eq!(verdict(game, balls, story), *expected, "{story}");
    }
}

#[test]
fn three_cushion() {
    let game = GameState::new(Game::ThreeCushion);
    check(
        &game,
        "w y red",
        &[
            ("w-red w| w| w| w-y", "scored +1: both balls, after 3 cushions"),
            ("w| w| w| w| y-w w-red", "scored +1: both balls, after 4 cushions"),
            ("w-red w| red| w| w-y w| w-y", "missed: only two cushions before the second ball"),
            ("w-red w| w| w| w-red red-y", "missed: the second ball was not hit"),
            ("w| w| w|", "missed: no ball was hit"),
            ("w-red w| w| w| w-y red!", "foul: red left the table"),
        ],
    );
    check(&game, "red w y", &[("red-w", "foul: a red was struck")]);
}

#[test]
fn sagu() {
    check(
        &GameState::new(Game::Sagu),
        "w y red1 red2",
        &[
            ("w-red1 red1-y w-red2", "scored +1: both reds"),
            ("w-red1 w| w-red1", "missed: only one red was hit"),
            ("w-red1 w-red2 w-y", "foul -1: the opponent's ball was hit"),
            ("w|", "foul -1: no ball was hit"),
            ("w-red1 w!", "foul -1: w left the table"),
        ],
    );
}

#[test]
fn nine_ball() {
    check(
        &GameState::new(Game::NineBall),
        "c 9 3 5",
        &[
            ("c-3 3-5 5.", "scored +1: pocketed the 5"),
            ("c-3 3. c-9 9.", "scored +2: pocketed the 3 and 9, which wins the rack"),
            ("c-3 3|", "missed: no ball was pocketed"),
            ("c|", "foul: no ball was hit"),
            ("c-5 c-3 3.", "foul: the 5 was hit first"),
            ("c-3 3. c.", "foul: the cue ball was pocketed"),
            ("c-3 3!", "foul: 3 left the table"),
            ("c| c-3", "foul: no ball reached a rail after the hit"),
        ],
    );
}

#[test]
fn eight_ball() {
    let solids = GameState { group: Some(BallGroup::Solids), ..GameState::new(Game::EightBall) };
    check(
        &GameState::new(Game::EightBall),
        "c 2 8 11",
        &[("c-11 11.", "scored +1: pocketed the 11"), ("c-8 8|", "foul: the 8 was hit first")],
    );
    check(
        &solids,
        "c 2 8 11",
        &[
            ("c-2 2. 11.", "scored +1: pocketed the 2"),
            ("c-2 2-11 11.", "missed: only the opponent's balls were pocketed"),
            ("c-11 11|", "foul: the 11 was hit first"),
            ("c-2 2. 8.", "foul: the 8 was pocketed early, which loses the rack"),
            ("c-2", "foul: no ball reached a rail after the hit"),
            ("c-2 c.", "foul: the cue ball was pocketed"),
            ("", "foul: no ball was hit"),
        ],
    );
    check(
        &solids,
        "c 8 11",
        &[
            ("c-8 8.", "scored +1: pocketed the 8, which wins the rack"),
            ("c-8 8. c.", "foul: the cue ball was pocketed, and with the 8 gone the rack is lost"),
            ("c-8 8!", "foul: 8 left the table, and with the 8 gone the rack is lost"),
        ],
    );
}

#[test]
fn snooker() {
    let game = GameState::new(Game::Snooker);
    check(
        &game,
        "c red1 red2 green pink",
        &[
            ("c-red1 red1. red2.", "scored +2: potted red1 and red2"),
            ("c-red1", "missed: no ball was potted"),
            ("c|", "foul -4: no ball was hit"),
            ("c-pink", "foul -6: pink was hit first"),
            ("c-red1 red1. c.", "foul -4: the cue ball was potted"),
            ("c-red1 green. pink.", "foul -6: green was potted, but was not on"),
            ("c-red1 red1!", "foul -4: red1 left the table"),
        ],
    );
    check(
        &GameState { on: Some("colour".into()), ..game.clone() },
        "c red1 green pink",
        &[
            ("c-pink pink.", "scored +6: potted pink"),
            ("c-green green-pink pink.", "foul -6: pink was potted, but was not on"),
            ("c-red1", "foul -7: red1 was hit first"),
        ],
    );
    check(&game, "c pink green", &[("c-green green.", "scored +3: potted green")]);
}

#[test]
fn playing_on_removes_a_red_and_respots_a_colour() {
    let pot = |id: &str, on: &str| {
        let text = format!(
            r#"{{"preset": "snooker", "game": {{"rules": "snooker", "on": "{on}"}}, "strike": {{"speed": 1, "aim_deg": 90, "top": -0.3}},
            "balls": [{{"id": "cue", "position": [0, 0.4]}}, {{"id": "{id}", "position": [0, 0.6]}}, {{"id": "red9", "position": [1, 0]}}]}}"#
        );
        play_on(&play(Scene::from_json(&text).unwrap())).unwrap()
    };
    let after_red = pot("red1", "red");
    assert_eq!(
        (after_red.ball_ids().collect::<Vec<_>>(), after_red.game.clone().unwrap().on),
        (vec!["cue", "red9"], Some("colour".into()))
    );
    let after_blue = pot("blue", "colour");
    assert_eq!(
        (after_blue.balls[2].id.as_str(), after_blue.balls[2].place, after_blue.game.clone().unwrap().on),
        ("blue", DVec2::ZERO, None)
    );
}

#[test]
fn at_snooker_a_split_hit_is_a_foul_and_a_colour_potted_out_of_turn_comes_back() {
    let shot = |balls: &str, aim: f64, on: &str| {
        let text = format!(
            r#"{{"preset": "snooker", "balls": [{{"id": "cue", "position": [0, 0]}}, {balls}],
                "strike": {{"speed": 2, "aim_deg": {aim}, "top": -0.3}}, "game": {{"rules": "snooker", "on": "{on}"}}}}"#
        );
        play(Scene::from_json(&text).unwrap())
    };
    let split =
        shot(r#"{"id": "red", "position": [0.5, 0.02625]}, {"id": "black", "position": [0.5, -0.02625]}"#, 0.0, "red");
    assert_eq!(judge(&split.scene, &split.run).unwrap().to_string(), "foul -7: black was hit first");
    let pot = shot(r#"{"id": "black", "position": [0, 0.5]}, {"id": "yellow", "position": [1, 0]}"#, 90.0, "black");
    assert!(judge(&pot.scene, &pot.run).unwrap().scores() && play_on(&pot).unwrap().ball_index("black").is_ok());
}

/// The verdict on a stroke at the first of `balls`, by a cue with no body, which cannot hit twice.
fn played(preset: &str, game: &str, strike: &str, balls: &[(&str, [f64; 2])]) -> String {
    played_with_a_cue(0.0, preset, game, strike, balls)
}

fn played_with_a_cue(length: f64, preset: &str, game: &str, strike: &str, balls: &[(&str, [f64; 2])]) -> String {
    let balls: Vec<_> = balls.iter().map(|(id, place)| serde_json::json!({ "id": id, "position": place })).collect();
    let balls = serde_json::to_string(&balls).unwrap();
    let text = format!(r#"{{"preset": "{preset}", "game": {{{game}}}, "strike": {{{strike}}}, "balls": {balls}}}"#);
    let mut scene = Scene::from_json(&text).unwrap();
    scene.set("cue.length", length).unwrap();
    let shot = play(scene);
    judge(&shot.scene, &shot.run).unwrap().to_string()
}

#[test]
fn a_ball_frozen_to_a_rail_is_not_driven_to_it() {
    let at_the_rail = |gap: f64, speed: f64| {
        let balls = [("cue", [0.5, 0.45]), ("1", [0.5, 0.635 - 0.028575 - gap])];
        played("pool-9ft", r#""rules": "nine-ball""#, &format!(r#""speed": {speed}, "aim_deg": 90"#), &balls)
    };
    assert!(at_the_rail(0.0, 0.3).starts_with("foul: no ball reached a rail after the hit; one that is frozen"));
    assert_eq!(at_the_rail(0.002, 0.3), "missed: no ball was pocketed");
    // The cue ball comes back as far as the other rail.
    assert_eq!(at_the_rail(0.0, 3.0), "missed: no ball was pocketed");
}

#[test]
fn at_three_cushion_a_frozen_cushion_does_not_count_and_a_touching_ball_may_not_be_played_into() {
    let game = r#""rules": "three-cushion""#;
    let straight_across = |gap: f64| {
        // Off the top cushion and between the two balls' places, to meet them on the way back.
        let balls = [("w", [0.0, 0.71 - 0.03075 - gap]), ("y", [0.06, 0.0]), ("red", [-0.058, -0.2])];
        played("carom", game, r#""speed": 1, "aim_deg": 90"#, &balls)
    };
    assert_eq!(straight_across(0.01), "missed: only one cushion before the second ball");
    assert_eq!(straight_across(0.0), "missed: no cushion before the second ball");
    let touching = [("w", [0.0, 0.0]), ("y", [0.0615, 0.0]), ("red", [1.0, 0.5])];
    let into = played("carom", game, r#""speed": 1, "aim_deg": 30"#, &touching);
    assert_eq!(into, "foul: the stroke was played into y, which it touched");
    assert!(played("carom", game, r#""speed": 1, "aim_deg": 120"#, &touching).starts_with("missed"));
}

#[test]
fn at_snooker_a_jump_is_a_foul_only_over_a_ball() {
    let jump = |blue: [f64; 2], red: [f64; 2]| {
        let balls = [("cue", [-0.5, 0.0]), ("blue", blue), ("red", red)];
        played("snooker", r#""rules": "snooker""#, r#""speed": 3.5, "elevation_deg": 45"#, &balls)
    };
    assert_eq!(jump([-0.2, 0.0], [1.2, 0.0]), "foul -4: a jump shot over blue");
    assert_eq!(jump([-0.2, 0.04], [1.2, 0.0]), "foul -4: a jump shot over blue");
    assert_eq!(jump([-0.2, 0.06], [1.2, 0.0]), "missed: no ball was potted");
    // The cue ball clips the top of the red on the way up, and lands beyond it.
    assert_eq!(jump([0.0, 0.5], [-0.395, 0.0]), "foul -4: a jump shot over red");
}

#[test]
fn at_snooker_a_touching_ball_must_not_move_and_counts_as_hit_if_it_is_on() {
    let beside = |id: &str, aim_deg: f64| {
        let balls = [("cue", [0.0, 0.0]), (id, [0.0525, 0.0]), ("red2", [1.0, 0.5])];
        played("snooker", r#""rules": "snooker""#, &format!(r#""speed": 0.3, "aim_deg": {aim_deg}"#), &balls)
    };
    assert_eq!(beside("red1", 180.0), "missed: no ball was potted");
    assert_eq!(beside("pink", 180.0), "foul -4: no ball was hit");
    assert_eq!(beside("red1", 20.0), "foul -4: a push stroke: the touching red1 was moved");
    assert_eq!(beside("pink", 20.0), "foul -6: a push stroke: the touching pink was moved");
    let off_the_cushion = [("cue", [0.5, 0.86075]), ("red", [0.5, 0.80825])];
    let back = played("snooker", r#""rules": "snooker""#, r#""speed": 0.8, "aim_deg": 90"#, &off_the_cushion);
    assert_eq!(back, "missed: no ball was potted");
}

#[test]
fn at_snooker_two_colours_may_not_be_hit_at_once_but_two_reds_may() {
    let split = |ids: [&str; 2], on: &str| {
        let balls = [("cue", [0.0, 0.0]), (ids[0], [0.5, 0.02625]), (ids[1], [0.5, -0.02625])];
        played("snooker", &format!(r#""rules": "snooker", "on": "{on}""#), r#""speed": 0.8"#, &balls)
    };
    assert_eq!(split(["green", "pink"], "colour"), "foul -6: two colours were hit at once");
    assert_eq!(split(["red1", "red2"], "red"), "missed: no ball was potted");
}

#[test]
fn on_an_open_table_the_eight_may_be_played_once_a_group_is_gone() {
    check(
        &GameState::new(Game::EightBall),
        "c 8 11 12",
        &[
            ("c-8 8.", "scored +1: pocketed the 8, which wins the rack"),
            ("c-8 8|", "missed: no ball was pocketed"),
            ("c-8 8-11 11.", "missed: only the opponent's balls were pocketed"),
            ("c-11 11.", "scored +1: pocketed the 11"),
            ("c-11 11-8 8.", "foul: the 8 was pocketed early, which loses the rack"),
        ],
    );
}

#[test]
fn a_double_hit_is_a_foul_in_every_game() {
    for (preset, rules, id, points) in [
        ("pool-9ft", "nine-ball", "1", ""),
        ("pool-9ft", "eight-ball", "1", ""),
        ("snooker", "snooker", "red", " -4"),
        ("carom", "three-cushion", "red", ""),
        ("sagu", "sagu", "red", " -1"),
    ] {
        let diameter = 2.0 * Preset::open(preset).unwrap().params.ball.radius;
        let verdict = |gap: f64| {
            let balls = [("cue", [0.0, 0.0]), (id, [diameter + gap, 0.0])];
            played_with_a_cue(1.45, preset, &format!(r#""rules": "{rules}""#), r#""speed": 2, "top": -0.3"#, &balls)
        };
        assert!(verdict(0.005).starts_with(&format!("foul{points}: a double hit")), "{rules}: {}", verdict(0.005));
        assert!(!verdict(0.2).contains("double hit"), "{rules}");
    }
}

#[test]
fn a_break_must_drive_four_balls_to_a_rail_and_leaves_the_table_open() {
    let mut scene = Scene::open("break").unwrap();
    scene.set_game(Game::EightBall);
    let mut scored = 0;
    for step in 0..40 {
        scene.set("strike.speed", 6.0 + 0.05 * f64::from(step)).unwrap();
        let shot = play(scene.clone());
        let next = play_on(&shot).unwrap();
        scored += u32::from(judge(&shot.scene, &shot.run).unwrap().scores());
        assert!(next.game.as_ref().unwrap().group.is_none() && next.ball_index("8").is_ok());
    }
    assert!(scored > 0);
    scene.set("strike.speed", 1.3).unwrap();
    let soft = play(scene);
    let verdict = judge(&soft.scene, &soft.run).unwrap();
    assert!(verdict.ruling == Ruling::Foul && verdict.reason.contains("fewer than four"), "{verdict}");
}

/// A table with balls named `0`, `1` and so on at some places.
fn table_with(preset: &str, places: &[DVec2]) -> Scene {
    let mut scene = Scene::new(Preset::open(preset).unwrap());
    scene.balls = places.iter().enumerate().map(|(id, place)| Ball::resting(id.to_string(), *place)).collect();
    scene
}

#[track_caller]
fn assert_is_at(scene: &Scene, id: &str, place: DVec2) {
    let found = scene.balls[scene.ball_index(id).unwrap()].place;
    assert!(found.distance(place) < 1e-8 && scene.validate().is_ok(), "{found}, not {place}");
}

#[test]
fn a_pool_ball_is_spotted_along_the_long_string() {
    let diameter = 0.05715;
    let spot = DVec2::new(0.635, 0.0);
    let to_the_foot_rail: Vec<DVec2> = (0..11).map(|ball| spot + DVec2::X * 0.06 * f64::from(ball)).collect();
    for (others, cue_ball, offset) in [
        (&[][..], "", 0.0),
        (&[spot], "", diameter),
        (&[spot], "0", diameter + 2e-4),
        // A ball half a diameter off the string is touched at 30° to it.
        (&[spot + DVec2::Y * 0.5 * diameter], "", diameter * 0.75_f64.sqrt()),
        (&to_the_foot_rail, "", -diameter),
    ] {
        let mut scene = table_with("pool-9ft", others);
        spotting::on_the_long_string(&mut scene, &Ball::resting("nine", DVec2::ZERO), cue_ball);
        assert_is_at(&scene, "nine", spot + offset * DVec2::X);
    }
}

#[test]
fn a_colour_whose_spot_is_taken_goes_on_the_highest_free_one() {
    let spots = Rack::colour_spots(&Preset::open("snooker").unwrap().params).map(|(_, spot)| spot);
    let [yellow, green, brown, blue, pink, black] = spots;
    let spotted = |taken: &[DVec2], colours: &[(usize, &str)]| {
        let mut scene = table_with("snooker", taken);
        let balls: Vec<Ball> = colours.iter().map(|(_, id)| Ball::resting(*id, DVec2::ZERO)).collect();
        spotting::colours(&mut scene, colours.iter().map(|(value, _)| *value).zip(&balls).collect());
        scene
    };
    assert_is_at(&spotted(&[blue + 0.05 * DVec2::Y, black], &[(5, "blue")]), "blue", pink);

    // The yellow keeps its own spot, although the higher ball has nowhere better.
    let scene = spotted(&[green, blue, pink, black], &[(2, "yellow"), (3, "green"), (7, "black")]);
    assert_is_at(&scene, "yellow", yellow);
    assert_is_at(&scene, "black", brown);
    assert_is_at(&scene, "green", green + (0.0525 + 2e-4) * DVec2::X);
}

#[test]
fn a_cue_ball_in_hand_goes_in_the_d_and_a_carom_ball_on_its_spot() {
    let text = r#"{"preset": "snooker", "game": {"rules": "snooker"}, "strike": {"speed": 1, "aim_deg": 90},
        "balls": [{"id": "cue", "position": [0, 0.5]}, {"id": "red", "position": [-1.0475, -0.146]}]}"#;
    let next = play_on(&play(Scene::from_json(text).unwrap())).unwrap();
    let from_the_brown = next.balls[next.cue_ball()].place - DVec2::new(-1.0475, 0.0);
    assert!(next.balls.len() == 2 && from_the_brown.x < 1e-9 && from_the_brown.length() <= 0.292);

    for (in_the_way, spot) in [(DVec2::Y * 0.5, DVec2::ZERO), (DVec2::Y * 0.03, DVec2::X * -0.71)] {
        let mut scene = table_with("carom", &[in_the_way, DVec2::ONE * 0.6]);
        spotting::three_cushion(&mut scene, &Ball::resting("white", DVec2::ZERO), "0", "white");
        assert_is_at(&scene, "white", spot);
    }
}
