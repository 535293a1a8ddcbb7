//! A tutorial's pool engine, for the tests to drive. Its balls are pucks. Its one argument plants a fault.

#![allow(clippy::unwrap_used, reason = "it is a test's helper")]

use glam::DVec2;
use serde_json::{Map, Value, json};

const STEP: f64 = 1.0 / 240.0;
const STEPS_A_FRAME: usize = 4;

fn main() {
    let fault = std::env::args().nth(1).unwrap_or_default();
    let parameters = json!([
        { "name": "drag", "value": 1.5, "min": 0, "max": 3 },
        { "name": "slowing", "value": 0, "min": 0, "max": 0.5 },
        { "name": "bounce", "value": 0.95, "min": 0.3, "max": 1 },
        { "name": "unused", "value": 1, "min": 0, "max": 2 },
        { "name": "no_threshold", "value": 0, "min": 0, "max": 1, "switch": true },
    ]);
    println!("{}", json!({ "name": "Puck\u{1b}[2J", "parameters": parameters }));
    for line in std::io::stdin().lines() {
        let mut balls = play(&serde_json::from_str(&line.unwrap()).unwrap());
        match fault.as_str() {
            "dies" => panic!("the puck fell over"),
            "babbles" => println!("ready!"),
            "floods" => loop {
                print!("{}", "z".repeat(1 << 20));
            },
            "refuses" => println!("{}", json!({ "error": "no such table" })),
            "hangs" => {
                std::fs::write("pid", std::process::id().to_string()).unwrap();
                loop {
                    std::thread::park();
                }
            }
            "blows-up" => balls["cue"]["x"].as_array_mut().unwrap()[5..].fill(Value::Null),
            "is-in-pixels" => balls["cue"]["x"][0] = 400.into(),
            _ => {}
        }
        println!("{}", json!({ "balls": balls }));
    }
}

fn play(shot: &Value) -> Value {
    let number = |path: &str| shot.pointer(path).unwrap().as_f64().unwrap();
    let balls = shot["balls"].as_array().unwrap();
    let vector =
        |ball: usize, key: &str| DVec2::from([0, 1].map(|axis| number(&format!("/balls/{ball}/{key}/{axis}"))));
    let [drag, slowing, bounce, no_threshold] =
        ["drag", "slowing", "bounce", "no_threshold"].map(|name| number(&format!("/parameters/{name}")));
    let threshold = if no_threshold == 1.0 { 0.0 } else { 0.4 };
    let radius = number("/radius");
    let half_size = 0.5 * DVec2::new(number("/table/length"), number("/table/width"));
    let is_potted = |place: DVec2| {
        let from_corner = half_size - place.abs();
        shot["table"]["pockets"] == true && from_corner.with_x(from_corner.x.min(place.x.abs())).length() < 2.3 * radius
    };

    let mut states: Vec<[DVec2; 2]> =
        (0..balls.len()).map(|ball| [vector(ball, "position"), vector(ball, "velocity")]).collect();
    let mut in_play: Vec<usize> = (0..balls.len()).collect();
    let mut rows: Vec<Vec<[f64; 5]>> = vec![Vec::new(); balls.len()];
    for step in 0..=(number("/seconds") / STEP) as usize {
        for &ball in &in_play {
            let [place, velocity] = &mut states[ball];
            if step.is_multiple_of(STEPS_A_FRAME) {
                rows[ball].push([step as f64 * STEP, place.x, place.y, velocity.x, velocity.y]);
            }
            *velocity *= (1.0 - STEP * (drag + slowing / velocity.length().max(1e-9))).max(0.0);
            *place += *velocity * STEP;
            for axis in (0..2).filter(|&axis| place[axis].abs() > half_size[axis] - radius) {
                if velocity[axis] * place[axis] > 0.0 {
                    velocity[axis] *= if velocity[axis].abs() > threshold { -bounce } else { 0.0 };
                }
            }
        }
        for (index, &ball) in in_play.iter().enumerate() {
            for &other in &in_play[..index] {
                let (line, distance) = (states[other][0] - states[ball][0]).normalize_and_length();
                let approach = line.dot(states[ball][1] - states[other][1]);
                if distance < 2.0 * radius && approach > 0.0 {
                    states[ball][1] -= 0.9 * approach * line;
                    states[other][1] += 0.9 * approach * line;
                }
            }
        }
        in_play.retain(|&ball| !is_potted(states[ball][0]));
    }
    let track = |(ball, rows): (&Value, Vec<[f64; 5]>)| {
        let [t, x, y, vx, vy] = std::array::from_fn(|column| rows.iter().map(|row| row[column]).collect::<Vec<_>>());
        (ball["id"].as_str().unwrap().to_owned(), json!({ "t": t, "x": x, "y": y, "vx": vx, "vy": vy }))
    };
    balls.iter().zip(rows).map(track).collect::<Map<_, _>>().into()
}
