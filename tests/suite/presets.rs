//! The measured presets: laws that stay plausible beyond their data, and constants that say where they come from.

use cushionlab::{Preset, Scene, simulate};
use serde_json::{Value, json};

use crate::lab::{Lab, project};

const MEASURED: [&str; 3] = ["pool-measured", "snooker-measured", "carom-match"];
/// From a creep to a break, m/s.
const SPEEDS: [f64; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0];

fn number(table: &Scene, key: &str) -> f64 {
    table.get(key).unwrap().to_string().parse().unwrap()
}

#[test]
fn every_cushion_returns_a_plausible_share_from_a_creep_to_a_break() {
    for preset in MEASURED {
        for model in ["compliant", "mathavan", "stronge", "han"] {
            let mut table = Scene::new(Preset::open(preset).unwrap());
            table.set("cushion.model", model).unwrap();
            let radius = number(&table, "ball.radius");
            let kept = SPEEDS.map(|speed| {
                -table.cushion_impact([0.0, speed], [-speed / radius, 0.0, 0.0]).unwrap().velocity[1] / speed
            });
            // Every table that has been measured returns over half, and rubber is at its liveliest when slow. The
            // cloth's grip takes a little from a slow ball.
            let is_plausible = kept.iter().all(|share| (0.55..1.0).contains(share) && *share < kept[0] + 0.1);
            assert!(is_plausible, "{preset}, {model}: {kept:?}");
        }
    }
}

#[test]
fn throw_is_a_few_degrees_and_fades_with_speed() {
    for preset in MEASURED {
        let radius = number(&Scene::new(Preset::open(preset).unwrap()), "ball.radius");
        let throw = SPEEDS.map(|speed| {
            // A stunned ball at a cut of 30°.
            let velocity = [speed * 0.75_f64.sqrt(), speed / 2.0, 0.0];
            let balls = json!([{"position": [-2.0 * radius - 1e-7, 0], "velocity": velocity}, {"position": [0, 0]}]);
            let run = simulate(&Scene::from_json(&json!({"preset": preset, "balls": balls}).to_string()).unwrap());
            let [x, y, _] = run.state_at(1, 1e-4).0.velocity();
            libm::atan2(y, x).to_degrees()
        });
        assert!(throw.iter().all(|angle| (0.3..7.0).contains(angle)) && throw[7] < throw[4], "{preset}: {throw:?}");
    }
}

#[test]
fn a_slow_pool_ball_keeps_what_tracked_ones_do() {
    // Over the quarter second after a rebound.
    for (speed, tracked) in [(0.25, 0.5), (0.5, 0.54), (1.0, 0.58)] {
        let ball = json!({"position": [0.6, 0.6064], "velocity": [0, speed, 0], "spin": [-speed / 0.028575, 0, 0]});
        let run =
            simulate(&Scene::from_json(&json!({"preset": "pool-measured", "balls": [ball]}).to_string()).unwrap());
        let kept = (0.6064 - run.state_at(0, 0.25).0.position()[1]) / 0.25 / speed;
        assert!((kept - tracked).abs() < 0.08, "{speed}: {kept}");
    }
}

#[test]
fn each_constant_says_where_it_comes_from_until_it_is_changed() {
    let lab = Lab::new();
    let origin_of_roll = |options: &str| {
        lab.call(&format!("export bank --what constants {options} -o constants.csv"), 0);
        let table = lab.read("constants.csv");
        assert!(table.lines().skip(1).all(|line| line.trim_end_matches('"').ends_with('.')), "{table}");
        table.lines().find(|line| line.starts_with("cloth.roll_friction,")).unwrap().to_owned()
    };
    assert!(origin_of_roll("--preset pool-measured").contains("Fitted to 55 tracked"));
    assert!(origin_of_roll("--preset snooker-measured").contains("Measured by Mathavan"));
    assert!(origin_of_roll("--preset carom-match --set cloth.roll_friction=0.01").contains("Changed"));
}

#[test]
fn a_scene_that_was_saved_on_a_measured_table_keeps_its_motion() {
    let path = project("tests/frozen/measured-scene-1.json");
    let saved: Value = serde_json::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
    assert_eq!(saved["preset"], "snooker-measured");
    assert_eq!(simulate(&Scene::open(path).unwrap()).digest().to_string(), "2cb883873871925d");
}
