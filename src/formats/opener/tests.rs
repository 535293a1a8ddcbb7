//! Small files in every format, written here; what each reads as; and the same files damaged at random.

use std::path::Path;

use glam::DVec2;
use rmpv::Value as Packed;
use serde_json::{Value, json};

use super::Opener;
use crate::error::Result;
use crate::formats::native::{builtin, one_line};
use crate::formats::table_choice::{likely_table, starting_scene};
use crate::formats::{Document, Overrides, Reading, Recording};
use crate::lab::measure::diff::{DiffSide, diff};
use crate::sim::engine::play;
use crate::sim::math::random::Random;
use crate::sim::model::Scene;
use crate::sim::run::{AlarmKind, EventKind};
use crate::track::alarms;

fn read(bytes: impl AsRef<[u8]>) -> Result<Document> {
    Opener::new(Overrides::NONE, &Reading::new()).parse_bytes(bytes.as_ref(), Path::new(""))
}

/// A ball that is rolled along pooltool's +y at 0.1 m/s, and stops after 1 s and 5 cm.
fn pooltool() -> Value {
    let state = |y: f64, speed: f64, s, t| json!({ "rvw": [[0.5, y, 0.03], [0.0, speed, 0.0], [-speed / 0.03, 0.0, 0.0]], "s": s, "t": t });
    let states = [state(1.0, 0.0, 0, 0.0), state(1.0, 0.1, 3, 0.0), state(1.05, 0.0, 0, 1.0)];
    let event =
        |kind, time| json!({ "event_type": kind, "time": time, "agents": [{ "id": "white", "agent_type": "ball" }] });
    let rail = |x| json!({ "p1": [x, 0.0, 0.037], "p2": [x, 2.8, 0.037] });
    json!({
        "cue": {},
        "table": { "cushion_segments": { "linear": { "3": rail(0.0), "12": rail(1.4) } }, "pockets": {} },
        "balls": { "white": { "history": { "states": states }, "params":
            { "m": 0.2, "R": 0.03, "u_s": 0.2, "u_r": 0.01, "u_sp_proportionality": 0.4, "e_c": 0.85, "f_c": 0.2, "g": 10 } } },
        "events": [event("none", 0.0), event("stick_ball", 0.0), event("rolling_stationary", 1.0)],
    })
}

fn numbers(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or_else(|| value.as_f64().into_iter().collect(), |items| items.iter().flat_map(numbers).collect())
}

fn packed(value: &Value) -> Packed {
    match value {
        Value::Object(members) if members.contains_key("states") => {
            let states = members["states"].as_array().unwrap();
            let array = |(key, shape): (&str, &[usize])| {
                let data: Vec<u8> =
                    states.iter().flat_map(|state| numbers(&state[key])).flat_map(f64::to_le_bytes).collect();
                let shape = Packed::Array([states.len()].iter().chain(shape).map(|&side| side.into()).collect());
                let members =
                    [("nd", true.into()), ("type", "<f8".into()), ("shape", shape), ("data", Packed::Binary(data))];
                Packed::Map(members.map(|(key, value)| (Packed::Binary(key.into()), value)).into())
            };
            Packed::Array([("rvw", &[3, 3][..]), ("s", &[]), ("t", &[])].map(array).into())
        }
        Value::Object(members) => {
            Packed::Map(members.iter().map(|(key, value)| (key.as_str().into(), packed(value))).collect())
        }
        Value::Array(items) => Packed::Array(items.iter().map(packed).collect()),
        Value::String(text) => text.as_str().into(),
        other => other.as_f64().map_or(Packed::Nil, Packed::from),
    }
}

fn msgpack(value: &Value) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &packed(value)).unwrap();
    bytes
}

fn worker_input() -> Value {
    json!({ "ruleType": "threecushion", "params": { "R": 0.03275 }, "balls": [{ "id": 0, "pos": { "x": 0.5, "y": 0 } }],
        "shot": { "cueBallId": 0, "angle": 0, "power": 1, "offset": { "x": 0, "y": 0.4 } } })
}

fn links() -> [String; 4] {
    use base64::Engine;
    let state = r#"{"init":[0.5,0],"shots":[{"type":"AIM","angle":0,"power":1,"offset":{"x":0,"y":0.4},"i":0}]}"#;
    let deflated = base64::engine::general_purpose::URL_SAFE_NO_PAD
        .encode(miniz_oxide::deflate::compress_to_vec(state.as_bytes(), 6));
    [
        format!("?ruletype=threecushion&state={}", state.replace('"', "%22")),
        format!("?ruletype=threecushion&state=f~{deflated}"),
        "?s=('init![0.5,0]~shots![('type!'AIM'~angleZ~power!1~offset!('xZ~yZ.4)~iZ)])Z!0%01Z_".into(),
        r#"?ruletype=threecushion&init=[0.5,0]&initShot={"cueBallId":0,"angle":0,"power":1,"offset":{"x":0,"y":0.4}}"#
            .into(),
    ]
}

fn worker_output() -> Value {
    let frame = |t: f64| json!({ "t": t, "balls": [{ "id": 0, "pos": [t, 0.25] }] });
    json!({ "type": "COMPLETE", "frames": [frame(0.0), frame(0.125), frame(0.25)] })
}

fn websport() -> Value {
    let point = |ticks, x| json!({ "DeltaT_500us": ticks, "X": x, "Y": 0.5 });
    let coords = [point(0, 0.5), point(40, 0.9), point(80, 0.51), point(120, 7.0), point(2000, 0.75)];
    let tracking =
        json!({ "TableWidth": 2840, "TableHeight": 1421, "DataSets": [{ "BallColor": 2, "Coords": coords }] });
    let entries =
        json!([{ "PathTrackingId": 0, "PathTracking": null }, { "PathTrackingId": 7, "PathTracking": tracking }]);
    json!({ "Match": { "Sets": [{ "Entries": entries }] } })
}

#[test]
fn a_pooltool_save_is_turned_into_our_frame_and_filled_in_between_events() {
    let several = json!({ "multisystem": [pooltool()] });
    for bytes in
        [pooltool().to_string().into_bytes(), several.to_string().into_bytes(), msgpack(&pooltool()), msgpack(&several)]
    {
        let Document::Recording(recording) = read(bytes).unwrap() else { panic!("not a recording") };
        let recording = Recording::from_json(&recording.to_json()).unwrap();
        let run = recording.run();
        assert!(run.place_at(0, 0.5).distance(DVec2::new(-0.4 + 0.0375, 0.2)) < 1e-12);
        assert_eq!(
            (run.events[0].kind, run.alarms.len(), run.imported_from.as_deref()),
            (EventKind::Rest, 0, Some("pooltool"))
        );
        assert!(
            recording.is_intact()
                && diff(DiffSide::Run(&recording.shot), DiffSide::Run(&play(recording.scene().clone())), None).same
        );
    }
}

#[test]
fn a_foreign_run_that_breaks_an_invariant_raises_the_alarm() {
    let mut save = pooltool();
    save["balls"]["white"]["history"]["states"][2]["rvw"][0][1] = 1.2.into();
    let Document::Recording(recording) = read(save.to_string()).unwrap() else { panic!("not a recording") };
    assert_eq!(recording.run().alarms[0].kind, AlarmKind::Jump);
}

#[test]
fn every_kind_of_link_gives_the_worker_inputs_stroke() {
    for text in links().into_iter().chain([worker_input().to_string()]) {
        let Document::Scene(scene) = read(&text).unwrap() else { panic!("not a scene") };
        let ball = scene.balls[0].state(0.03275);
        assert!((ball.velocity.x - 0.96).abs() < 1e-12 && ball.slip(0.03275).length() < 1e-12, "{text}");
        assert!((scene.params.table.length / 2.0 - 0.03275 - 1.479645).abs() < 1e-12);
    }
}

#[test]
fn worker_output_and_a_match_become_tracks() {
    for (file, id, count, last) in
        [(worker_output(), "0", 3, (0.25, DVec2::splat(0.25))), (websport(), "7", 3, (1.0, DVec2::new(0.71, 0.0)))]
    {
        let Document::Tracks(tracks) = read(file.to_string()).unwrap() else { panic!("not tracks") };
        let samples = &tracks[0].balls[0].samples;
        assert_eq!((tracks.len(), tracks[0].id.as_str(), samples.len(), samples[2].t), (1, id, count, last.0));
        assert!(samples[2].position.distance(last.1) < 1e-12);
    }
}

#[test]
fn msgpack_that_claims_too_much_is_refused() {
    let deep = [&b"\x81\xa1a"[..], &[0x91; 100_000]].concat();
    for bytes in [&deep[..], b"\x81\xa1a\xdd\xff\xff\xff\xff", b"\x81\xa1a\xc6\xff\xff\xff\xff"] {
        assert!(read(bytes).unwrap_err().to_string().contains("damaged"));
    }
}

fn damage(bytes: &mut Vec<u8>, random: &mut Random) {
    const WORDS: [&str; 14] =
        ["-1", "0", "1e308", "1e-320", "99999999999", "null", "[]", "{}", "\"\"", "NaN", "é", "\n", "\"", "4"];
    let from = random.below(bytes.len());
    let to = bytes.len().min(from + 1 + random.below(24));
    match random.below(8) {
        0 => bytes.truncate(from + 1),
        1 => bytes[from] = random.below(256) as u8,
        2 => drop(bytes.splice(from..to, *b" ")),
        3 => drop(bytes.splice(from..from, bytes[from..to].to_vec())),
        // Replacing a whole number keeps the syntax, and so reaches the checks behind the parser.
        _ => {
            let from = from + bytes[from..].iter().position(u8::is_ascii_digit).unwrap_or(0);
            let length = bytes[from..].iter().take_while(|byte| b"0123456789.".contains(byte)).count();
            bytes.splice(from..from + length, WORDS[random.below(WORDS.len())].bytes());
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused_but_never_panic() {
    let scene_text = builtin::scene_text(builtin::FIRST_SCENE).unwrap();
    let scene = Scene::from_json(scene_text).unwrap();
    let track =
        json!([{ "id": 1, "balls": { "1": { "t": [0, 0.1, 0.2], "x": [0, 0.1, 0.2], "y": [-0.3, -0.3, -0.3] } } }]);
    let texts = [
        scene_text,
        builtin::preset_text("carom").unwrap(),
        "t,ball,x,y\n0,a,-0.5,0.1\n0,b,0.5,0.1\n0.1,a,-0.4,0.1\n0.2,a,-0.3,0.1\n",
        "title\n;a;;b;\nt (ms);x (cm);y (cm);x (cm);y (cm)\n0;-5,5;1;20;20\n20;-4,5;1;;\n40;-3,5;1;20;20\n",
    ];
    let own = [one_line::encode(&scene), Recording::of(play(scene).into()).to_json()];
    let trees = [pooltool(), worker_input(), worker_output(), websport(), track].map(|tree| tree.to_string());
    let files = texts.map(String::from).into_iter().chain(own).chain(trees).chain(links()).map(String::into_bytes);
    for (seed, clean) in (0..).zip(files.chain([msgpack(&pooltool())])) {
        assert!(read(&clean).is_ok(), "file {seed}");
        let mut refused = 0;
        for round in 0..400 {
            let mut bytes = clean.clone();
            let mut random = Random::new(seed, round);
            (0..=random.below(3)).for_each(|_| damage(&mut bytes, &mut random));
            match read(&bytes) {
                Ok(Document::Scene(scene)) => assert!(scene.validate().is_ok()),
                Ok(Document::Preset(preset)) => assert!(preset.params.validate().is_ok()),
                Ok(Document::Camera(camera)) => assert!(camera.eye().is_finite()),
                Ok(Document::Recording(recording)) => {
                    assert!(Recording::from_json(&recording.to_json()).is_ok(), "file {seed}, round {round}");
                }
                Ok(Document::Tracks(tracks)) => {
                    let track = &tracks[0];
                    let plain = Reading::new();
                    assert!(
                        track
                            .balls
                            .iter()
                            .all(|ball| !ball.samples.is_empty() && ball.samples.is_sorted_by_key(|sample| sample.t))
                    );
                    assert!(
                        alarms::of(track, &likely_table(&tracks, Overrides::NONE, &plain).unwrap().scene)
                            .is_sorted_by_key(|alarm| alarm.t)
                    );
                    assert!(
                        starting_scene(track, Overrides::NONE, &plain)
                            .ok()
                            .is_none_or(|scene| scene.validate().is_ok())
                    );
                }
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 40, "file {seed} was refused only {refused} times");
    }
}
