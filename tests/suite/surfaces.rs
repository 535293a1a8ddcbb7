//! Kinds of body, the curve law, the adjust line and release roll.

use cushionlab::{EventKind, MotionState, Outcome, Place, Run, Scene, simulate};

fn run(name: &str, changes: &[(&str, f64)]) -> Run {
    let mut scene = Scene::open(name).unwrap();
    scene.set_all(changes.iter().map(|&(key, value)| (key, value.into()))).unwrap();
    let run = simulate(&scene);
    assert_eq!(run.alarms(), []);
    run
}

fn heading(run: &Run, time: f64) -> f64 {
    let [x, y, _] = run.state_at(0, time).0.velocity();
    libm::atan2(y, x)
}

fn end(run: &Run, ball: usize) -> [f64; 3] {
    run.final_state(ball).0.position()
}

#[test]
fn a_kind_that_changes_nothing_keeps_the_digest() {
    let plain = Scene::open("break").unwrap();
    let text = plain.to_json().replacen(
        "\"balls\"",
        r#""kinds": {"same": {"friction": 1, "follow": 1, "curve": 0}}, "balls""#,
        1,
    );
    let mut kinded = Scene::from_json(&text).unwrap();
    kinded.set_all([("balls.1.kind", "same".into()), ("balls.8.kind", "same".into())]).unwrap();
    assert_eq!(simulate(&kinded).digest(), simulate(&plain).digest());
}

#[test]
fn a_bowl_turns_by_the_integral_of_its_law_and_loses_no_speed_to_it() {
    let bowl = run("bowls-draw", &[]);
    let slowing = 0.028 * 9.81;
    let speed = 3.81 - slowing * 10.0;
    // The heading turns at 2k/v², and v falls steadily. The steps lag the smooth law by up to one turn of 0.004.
    let expected = 2.0 * 0.07 / slowing * (1.0 / speed - 1.0 / 3.81);
    assert!((heading(&bowl, 10.0) - heading(&bowl, 0.0) - expected).abs() < 0.01 * expected + 0.004);
    assert!((bowl.duration() - 3.81 / slowing).abs() < 1e-9);
    let mirrored = run("bowls-draw", &[("kinds.bowl.curve", -1.0), ("strike.aim_deg", 6.9), ("strike.roll_deg", 6.9)]);
    assert_eq!(end(&mirrored, 0)[1], -end(&bowl, 0)[1]);
}

#[test]
fn sweeping_changes_nothing_before_the_line_and_carries_the_stone_farther_and_straighter() {
    let unswept = run("curling-draw", &[]);
    let swept = run("curling-swept", &[]);
    let crossing = swept.events().iter().find(|event| event.kind() == EventKind::Adjust).unwrap().time();
    assert_eq!(swept.state_at(0, crossing - 1e-9), unswept.state_at(0, crossing - 1e-9));
    // What is left of the path grows as one over the friction.
    assert!((end(&swept, 0)[0] - end(&unswept, 0)[0] / 0.93).abs() < 0.03);
    assert!(heading(&swept, 20.0) < heading(&unswept, 20.0));
}

#[test]
fn a_take_out_removes_the_stone_and_the_shooter_stays() {
    let shot = run("curling-take-out", &[]);
    assert_eq!(shot.final_state(1).1, MotionState::OffTable);
    assert!((end(&shot, 0)[0] - 17.37).abs() < 0.3);
}

#[test]
fn release_roll_hooks_a_ball_into_all_ten_pins_by_the_closed_form_angle() {
    let shot = run("bowling-hook", &[]);
    assert!((1..=10).all(|pin| shot.final_state(pin).1 == MotionState::OffTable));
    // Whatever the friction, a ball ends rolling at five sevenths of its velocity and two sevenths of its roll.
    let missed = run("bowling-hook", &[("table.width", 6.0), ("balls.ball.y", -2.0), ("strike.adjust.friction", 10.0)]);
    let rolls = missed.events().iter().find(|event| event.kind() == EventKind::Roll).unwrap().time();
    let [aim, roll] = [-2.6_f64, 45.0].map(|degrees| libm::sincos(degrees.to_radians()));
    let share = 0.5;
    let expected = libm::atan2(5.0 * aim.0 + 2.0 * share * roll.0, 5.0 * aim.1 + 2.0 * share * roll.1);
    assert!((heading(&missed, rolls) - expected).abs() < 1e-12);
}

#[test]
fn a_putt_rebounds_from_the_scenes_own_walls_and_drops_through_its_gate() {
    let outcome = Outcome::simulate(&Scene::open("minigolf-hole").unwrap()).unwrap();
    assert_eq!(outcome.contacts().filter(|event| event.kind() == EventKind::Cushion).count(), 2);
    assert!(matches!(outcome.places(), [Place::Pocket(0 | 1)]));
}

#[test]
fn a_ball_that_jumps_the_scenes_own_wall_stays_in_play() {
    let text = r#"{"preset": "carom", "walls": [{"from": [0.3, -0.5], "to": [0.3, 0.5]}],
        "balls": [{"position": [0, 0, 0.2], "velocity": [2, 0, 1]}]}"#;
    let run = simulate(&Scene::from_json(text).unwrap());
    assert!(run.alarms().is_empty() && run.state_at(0, 0.3).0.position()[0] > 0.5);
}
