//! Files as trackers, engines and loggers really write them.

use crate::lab::{Lab, project};
use serde_json::{Value, json};

const FRAME: &str = "--units m --origin centre --preset pool-9ft";

/// The first shot's balls, and what was said of the file.
#[track_caller]
fn imported(content: impl AsRef<[u8]>, options: &str) -> (Value, String) {
    let lab = Lab::new();
    lab.write("in", content);
    let (_, said) = lab.call(&format!("import in -o out.json {options}"), 0);
    (serde_json::from_str::<Value>(&lab.read("out.json")).unwrap()[0]["balls"].take(), said)
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(project("tests/ordinary").join(name)).unwrap()
}

#[test]
fn each_sample_gives_the_values_that_its_program_meant() {
    for case in serde_json::from_slice::<Vec<Value>>(&sample("expected.json")).unwrap() {
        let content = sample(case["file"].as_str().unwrap());
        let options = serde_json::from_value::<Vec<String>>(case["options"].clone()).unwrap().join(" ");
        if let Some(within) = case["within"].as_f64() {
            let lab = Lab::new();
            lab.write("in", content);
            assert_eq!(lab.json(&format!("diff in --tolerance {within}"), 0)["same"], true, "{case}");
            continue;
        }
        let (balls, _) = imported(content, &options);
        let balls: Vec<&Value> = balls.as_object().unwrap().values().collect();
        let ends: Vec<[f64; 3]> = serde_json::from_value(case["last"].clone()).unwrap_or_default();
        assert_eq!(balls.len(), case["balls"].as_u64().map_or(ends.len(), |count| count as usize), "{case}");
        for (ball, end) in balls.iter().zip(ends) {
            let last = ["t", "x", "y"].map(|axis| ball[axis].as_array().unwrap().last().unwrap().as_f64().unwrap());
            assert!(last.iter().zip(end).all(|(got, wanted)| (got - wanted).abs() < 1e-3), "{last:?} in {case}");
        }
    }
}

#[test]
fn a_vector_in_one_cell_reads_as_its_columns_would() {
    let (clean, _) = imported("t,ball,x,y,vx,vy\n0,cue,-0.5,0.25,1,0\n0.125,cue,-0.375,0.25,1,0\n", FRAME);
    for text in [
        "t,ball,pos,vel\n0,cue,(-0.5, 0.25),(1, 0)\n0.125,cue,(-0.375, 0.25),(1, 0)\n",
        "t;ball;Position;Velocity\n0;cue;(-0,5, 0,25);(1, 0)\n0,125;cue;(-0,375, 0,25);(1, 0)\n",
        "t ball pos vel\n0 cue [-0.5 0.25] [1. 0.]\n0.125 cue [-0.375 0.25] [1. 0.]\n",
        "t,ball,location,velocity\n0,cue,X=-0.5 Y=0.25,X=1 Y=0\n0.125,cue,X=-0.375 Y=0.25,X=1 Y=0\n",
        "{\"t\":0,\"ball\":\"cue\",\"pos\":\"Vector2(-0.5, 0.25)\",\"vel\":\"(1, 0)\"}\n\
         {\"t\":0.125,\"ball\":\"cue\",\"pos\":\"Vector2(-0.375, 0.25)\",\"vel\":\"(1, 0)\"}\n",
    ] {
        assert_eq!(imported(text, FRAME).0, clean, "{text}");
    }
}

#[test]
fn every_spelling_of_nan_is_a_gap_that_is_reported() {
    for word in ["NaN", "-nan", "-nan(ind)", "1.#QNAN", "-1.#IND00", "inf", "-Infinity"] {
        let rows = |row: fn(f64, &str) -> String| [row(0.0, "0.25"), row(0.125, word), row(0.25, "0.25")].concat();
        let table = "t,x,y\n".to_owned() + &rows(|t, y| format!("{t},-0.5,{y}\n"));
        let objects = rows(|t, y| format!("{{\"t\":{t},\"pos\":[-0.5,{y}]}}\n"));
        let lists =
            format!(r#"[{{"balls": {{"1": {{"t": [0, 0.125, 0.25], "x": [0, 0, 0], "y": [0, {word}, 0]}}}}}}]"#);
        for text in [table, objects, lists] {
            let (balls, said) = imported(&text, FRAME);
            assert!(balls["1"]["t"] == json!([0.0, 0.25]) && said.contains("gaps"), "{text}: {said}");
        }
    }
}

#[test]
fn a_log_that_a_crash_cut_anywhere_in_its_last_row_has_no_false_number() {
    let y = |step: u32| 0.1234 + 0.0101 * f64::from(step);
    let rows =
        |row: &dyn Fn(f64, f64) -> String| (0..12).map(|step| row(f64::from(step) / 50.0, y(step))).collect::<String>();
    for whole in [
        "t,ball,x,y\n".to_owned() + &rows(&|t, y| format!("{t:.2},cue,-0.5000,{y:.4}\n")),
        "t,ball,pos\n".to_owned() + &rows(&|t, y| format!("{t:.2},cue,\"(-0.5000, {y:.4})\"\n")),
        "[".to_owned() + &rows(&|t, y| format!("{{\"t\":{t:.2},\"ball\":\"cue\",\"pos\":[-0.5,{y:.4}]}},\n")),
    ] {
        let whole = whole.trim_end().trim_end_matches(',');
        assert_eq!(imported(whole, FRAME).0["cue"]["y"].as_array().unwrap().len(), 12);
        for end in whole.rfind('\n').unwrap() + 2..whole.len() {
            let (balls, said) = imported(&whole[..end], FRAME);
            assert_eq!(balls["cue"]["y"].as_array().unwrap().len(), 11, "{}", &whole[..end]);
            assert!(said.contains("cut short") && balls.as_object().unwrap().len() == 1, "{said}");
        }
    }
}

#[test]
fn one_refusal_names_the_missing_column_and_all_else_that_is_needed() {
    let lab = Lab::new();
    lab.write("in.csv", sample("frame-headings.csv"));
    lab.refuses(
        "import in.csv -o out.json",
        &["time", "--column t=t_camera_frames", "--units", "--origin", "--time-unit"],
    );
    lab.refuses("import in.csv --column t=clock -o out.json", &["unknown column \"clock\"", "t_camera_frames"]);
    lab.write("in.jsonl", "{\"tick\":0,\"east\":-5,\"north\":2}\n{\"tick\":1,\"east\":-4,\"north\":2}\n");
    lab.refuses("import in.jsonl -o out.json", &["headed as x or y", "--column x=HEADING --column y=HEADING"]);

    let named = "--column t=tick --column x=east --column Y=North --time-unit 1/8 --units 1/16";
    let (balls, _) = imported(lab.read("in.jsonl"), named);
    assert_eq!(balls, json!({ "1": { "t": [0.0, 0.125], "x": [-0.3125, -0.25], "y": [0.125, 0.125] } }));
}

#[test]
fn a_named_column_wins_over_one_that_sounds_right() {
    let text = "t,time,x,y,smooth_x,body,who\n5,0,9,0.25,-0.5,sphere,cue\n6,0.125,9,0.25,-0.25,sphere,cue\n";
    let (balls, _) = imported(text, "--column t=time --column x=smooth_x --column ball=who");
    assert_eq!(balls, json!({ "cue": { "t": [0.0, 0.125], "x": [-0.5, -0.25], "y": [0.25, 0.25] } }));
}

#[test]
fn two_tracks_of_one_name_are_two_balls() {
    for header in ["#multi:\n,ball,,ball,\nt,x,y,x,y\n", "Time,ball/0/X,ball/0/Y,ball/0/X,ball/0/Y\n"] {
        let (balls, said) = imported(format!("{header}0,-0.5,0,0.5,0\n0.125,-0.25,0,0.5,0\n"), FRAME);
        assert!(balls["ball"]["x"][0] == -0.5 && balls["ball 2"]["x"][0] == 0.5 && said.contains("name was taken"));
    }
}

#[test]
fn trackers_pixels_are_read_through_a_camera_and_its_lengths_without_one() {
    let text = "#multi:\n,cue,,,\nt,x,y,pixel_{x},pixel_{y}\n0,-0.5,0.25,950,500\n0.125,-0.25,0.25,950,500\n";
    assert_eq!(imported(text, FRAME).0["cue"]["x"], json!([-0.5, -0.25]));
    let camera = "--corners 100,900,1800,900,1800,100,100,100 --image-size 1900x1000 --camera-height 3 --preset carom";
    assert!(imported(text, camera).0["cue"]["x"][0].as_f64().unwrap().abs() < 1e-6);
}

#[test]
fn a_pot_is_no_difference_and_a_real_divergence_is_not_hidden() {
    let lab = Lab::new();
    lab.write("pot.json", sample("pooltool-straight-pot.json"));
    assert_eq!(lab.json("diff pot.json", 0)["same"], true);
    lab.write("han.json", sample("pooltool-043-han.json"));
    let diff = lab.json("diff han.json --set cushion.han.restitution=0.7", 1);
    assert_eq!(diff["first_divergence"]["kind"], "cushion");
}
