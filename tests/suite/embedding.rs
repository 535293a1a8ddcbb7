//! Integer shots and the command gate, through the public interface alone.

use std::time::Duration;

use crate::lab::{Lab, project};
use cushionlab::{CommandGate, EventKind, IntegerShot, Outcome, Place, Preset, Refusal, Scene};

fn opening() -> (Scene, IntegerShot) {
    let mut table = Scene::new(Preset::open("carom").unwrap());
    for (id, steps) in [("white", [-71000, -18000]), ("yellow", [-71000, 0]), ("red", [71000, 0])] {
        table.add_ball_at(id, steps).unwrap();
    }
    let mut shot = IntegerShot::new("white", [1000, 149], 280);
    shot.sx = 300;
    shot.sy = 200;
    (table, shot)
}

fn steps(outcome: &Outcome) -> Vec<[i64; 2]> {
    let at = |place: &Place| if let Place::At(steps) = place { Some(steps.map(i64::from)) } else { None };
    outcome.places().iter().filter_map(at).collect()
}

/// In whole numbers, so that it shares nothing with the snapping.
fn assert_legal_for_pool(places: &[[i64; 2]]) {
    for (index, a) in places.iter().enumerate() {
        assert!(
            places[..index].iter().all(|b| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2) >= 5715 * 5715),
            "{places:?}"
        );
    }
}

#[test]
fn run_and_the_library_agree_and_the_segments_alone_animate_the_shot() {
    let lab = Lab::new();
    let (table, shot) = opening();
    std::fs::copy(project("tests/data/integer-shot.json"), lab.path("shot.json")).unwrap();
    let printed = lab.json("run shot.json --outcome", 0);
    let outcome = shot.play(&table).unwrap();
    assert_eq!(printed["digest"], outcome.run().digest().to_string());
    assert_eq!(printed["contacts"].as_array().unwrap().len(), outcome.contacts().count());
    assert_eq!(printed["balls"][2]["at"], serde_json::json!(steps(&outcome)[2]));
    let mut reds = printed["segments"].as_array().unwrap().iter().filter(|segment| segment["ball"] == "red");
    let segment = reds.rfind(|segment| segment["t"].as_f64().unwrap() <= 2.0).unwrap();
    let [x, v, a] = ["position", "velocity", "acceleration"].map(|key| segment[key][0].as_f64().unwrap());
    let elapsed = 2.0 - segment["t"].as_f64().unwrap();
    assert!(
        (x + v * elapsed + 0.5 * a * elapsed * elapsed - outcome.run().state_at(2, 2.0).0.position()[0]).abs() < 1e-12
    );
    lab.write("bad.json", lab.read("shot.json").replace("280", "1001"));
    lab.refuses("run bad.json", &["bad.json", "integer_shot.power", "1001", "0 to 1000"]);
}

#[test]
fn a_frozen_rack_snaps_to_a_legal_layout_close_by_and_stays_symmetric() {
    let rack = Scene::from_json(r#"{"balls": [], "rack": {"shape": "fifteen"}}"#).unwrap();
    let outcome = Outcome::simulate(&rack).unwrap();
    let places = steps(&outcome);
    assert_legal_for_pool(&places);
    for (ball, [x, y]) in places.iter().enumerate() {
        let exact = outcome.run().final_state(ball).0.position();
        assert!((*x as f64 - 1e5 * exact[0]).abs() < 4.0 && (*y as f64 - 1e5 * exact[1]).abs() < 4.0);
        assert!(places.contains(&[*x, -y]));
    }
    assert_eq!(Outcome::simulate(outcome.next_scene()).unwrap().places(), outcome.places());
}

#[test]
fn a_ball_frozen_to_a_rail_is_not_rounded_into_it() {
    // It touches at 60,642.5 steps.
    let scene = Scene::from_json(r#"{"balls": [{"position": [0.5, 0.606425]}]}"#).unwrap();
    assert_eq!(Outcome::simulate(&scene).unwrap().places(), [Place::At([50000, 60642])]);
}

#[test]
fn a_game_goes_on_from_each_outcome_and_names_its_pockets() {
    let mut table = Outcome::simulate(&Scene::open("break").unwrap()).unwrap().next_scene().clone();
    let mut pocketed = 0;
    for turn in 0..200 {
        let Some(ball) = table.ball_ids().next() else { break };
        let outcome =
            IntegerShot::new(ball, [turn * 7919 % 2001 - 1000, turn * 104_729 % 1999 - 999], 400).play(&table).unwrap();
        assert_legal_for_pool(&steps(&outcome));
        for event in outcome.contacts().filter(|event| event.kind() == EventKind::Pocket) {
            let ball = event.balls().next().unwrap();
            let [x, y, _] = outcome.run().final_state(ball).0.position();
            let column = usize::from(x < 0.5) + usize::from(x < -0.5);
            assert_eq!(outcome.places()[ball], Place::Pocket(if y > 0.0 { column } else { 5 - column }));
            pocketed += 1;
        }
        table = outcome.next_scene().clone();
    }
    assert!(pocketed >= 5, "{pocketed}");
}

#[test]
fn each_refusal_is_typed_and_changes_nothing() {
    let (table, shot) = opening();
    let seconds = Duration::from_secs;
    let mut gate = CommandGate::new(seconds(5));
    gate.admit(seconds(10), "a", &shot, &table).unwrap();
    gate.hold_until(seconds(12));
    let before = gate.clone();
    let good = serde_json::to_string(&shot).unwrap();
    let mut refusal = |now: u64, player: &str, command: &str, table: &Scene| {
        let refusal = gate.admit_json(seconds(now), player, command, table).unwrap_err();
        assert_eq!(gate, before);
        refusal
    };
    let long = format!("{good}{}", " ".repeat(2000));
    for command in [
        "",
        "[]",
        "{}",
        &good.replace("280", "2.5"),
        &good.replace("280", "9999999999"),
        &good.replace("sx", "s"),
        &long,
    ] {
        assert!(matches!(refusal(20, "b", command, &table), Refusal::Malformed(_)), "{command}");
    }
    for (from, to) in
        [("280", "-1"), ("300", "501"), ("200", "450"), ("1000,\"dy\":149", "0,\"dy\":0"), ("\"spin\":0", "\"spin\":1")]
    {
        assert!(matches!(refusal(20, "b", &good.replace(from, to), &table), Refusal::OutOfRange(_)), "{to}");
    }
    assert_eq!(refusal(20, "b", &good.replace("white", "blue"), &table), Refusal::UnknownBall("blue".into()));
    assert_eq!(refusal(11, "b", &good, &table), Refusal::TableInMotion);
    let mut moving = table.clone();
    moving.set("balls.red.wz", 1.0).unwrap();
    assert_eq!(refusal(20, "b", &good, &moving), Refusal::TableInMotion);
    assert_eq!(refusal(13, "a", &good, &table), Refusal::CoolingDown(seconds(2)));
    assert_eq!(refusal(20, &"x".repeat(129), &good, &table), Refusal::BadName);
    assert_eq!(gate.admit_json(seconds(13), "b", &good, &table), Ok(shot.clone()));
    assert_eq!(gate.admit(seconds(15), "a", &shot, &table), Ok(()));
}

#[test]
fn a_flood_of_names_neither_fills_memory_nor_frees_a_player_early() {
    let (table, shot) = opening();
    let mut gate = CommandGate::new(Duration::from_secs(5));
    let mut admit = |now: u64, player: usize| gate.admit(Duration::from_secs(now), &player.to_string(), &shot, &table);
    assert_eq!((0..5000).filter(|&player| admit(0, player).is_ok()).count(), 4096);
    assert_eq!(admit(1, 5000), Err(Refusal::TooManyPlayers));
    assert!(matches!(admit(1, 0), Err(Refusal::CoolingDown(_))));
    assert_eq!(admit(5, 5000), Ok(()));
    assert!(format!("{gate:?}").len() < 200, "those who have cooled down are forgotten");
}

#[test]
fn a_place_or_value_that_is_not_finite_is_refused() {
    let (mut table, _) = opening();
    let before = table.clone();
    for bad in [f64::NAN, f64::INFINITY] {
        for place in [[bad, 0.3], [0.3, bad]] {
            assert!(table.add_ball("lost", place).is_err() && table.move_ball("red", place).is_err());
        }
        assert!(
            ["balls.red.x", "balls.red.vx", "gravity", "strike.speed"].iter().all(|key| table.set(key, bad).is_err())
        );
    }
    assert_eq!(table, before);
}
