//! Sweeps, searches and drills, from outside.

use crate::lab::Lab;

const SWEEP: &str = "sweep round-the-table --vary strike.side=0:0.6:7 --vary cushion.mathavan.friction=0.1:0.3:5";

#[test]
fn shards_and_threads_add_up_to_the_same_sweep() {
    let lab = Lab::new();
    assert_eq!(lab.json(&format!("{SWEEP} -o whole.csv"), 0)["rows_with_problems"], 10, "the last two sides miscue");
    let whole = lab.read("whole.csv");
    let mut joined = whole.lines().next().unwrap().to_owned() + "\n";
    for shard in 1..=3 {
        let mut command = lab.command(&format!("{SWEEP} --shard {shard}/3 -o part.csv"));
        assert!(command.env("RAYON_NUM_THREADS", shard.to_string()).output().unwrap().status.success());
        joined += lab.read("part.csv").split_once('\n').unwrap().1;
    }
    assert_eq!(joined, whole);
    lab.refuses(&format!("{SWEEP} --shard 0/3 -o part.csv"), &["--shard", "1 to N"]);
    lab.refuses("sweep break --vary cloth.roll_fricton=0:1:2 -o a.csv", &["cloth.roll_friction"]);
    lab.refuses("sweep break --vary gravity=9:10:100000 --vary strike.speed=1:2:100000 -o a.csv", &["50 million"]);
}

#[test]
fn a_row_is_the_run_with_those_inputs() {
    let lab = Lab::new();
    let measures = "--measure stop-y:red --measure cushion-x:white:1 --measure distance --measure verdict";
    lab.call(
        &format!("sweep round-the-table --vary strike.speed=2:2.8:2 {measures} --against round-the-table -o a.csv"),
        0,
    );
    let text = lab.read("a.csv");
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        lab.json("run round-the-table --set strike.speed=2", 0)["balls"][2]["position"][1],
        rows[1][2].parse::<f64>().unwrap()
    );
    assert!(
        (rows[1][3].parse::<f64>().unwrap() - (1.42 - 0.03075)).abs() < 1e-9,
        "the first cushion is the far short one"
    );
    assert_eq!(rows[2][4..6], ["0", "scored"]);
}

#[test]
fn a_search_is_seeded_and_its_printed_stroke_scores() {
    let lab = Lab::new();
    let found = lab.json("search sagu-opening --tries 2000", 0);
    assert_eq!(found, lab.json("search sagu-opening --tries 2000 --game sagu", 0));
    let stroke = ["speed", "aim_deg", "side", "top"]
        .map(|key| format!("--set strike.{key}={}", found["strokes"][0]["strike"][key]));
    assert_eq!(lab.json(&format!("run sagu-opening {}", stroke.join(" ")), 0)["verdict"]["outcome"], "scored");
    lab.refuses("search throw", &["--game"]);
}

#[test]
fn the_drills_all_score_until_the_cushion_is_changed() {
    let lab = Lab::new();
    assert_eq!(lab.json("drills", 0)["scored"], 12);
    assert!(lab.json("drills --set cushion.mathavan.restitution=0.7", 1)["share"].as_f64().unwrap() < 0.5);
    lab.write("one.json", lab.call("presets round-the-table", 0).0);
    assert_eq!(lab.json("drills .", 0)["drills"][0]["name"], "one");
}

#[test]
fn drills_keep_their_own_table_under_any_preset() {
    let graded = Lab::new().json("drills --preset snooker-6ft", 1);
    assert_eq!(graded["drills"].as_array().unwrap().len(), 12);
}
