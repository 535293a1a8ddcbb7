//! Our scenes in other programs' terms. Each is read back by the reader that is tested on those programs' own files.

use crate::lab::Lab;
use serde_json::Value;

/// The notes, and how far the shot that is read back strays from ours, m.
fn there_and_back(program: &str, options: &str) -> (String, f64) {
    let lab = Lab::new();
    lab.call(&format!("run round-the-table --set airborne=false {options} -o ours.json"), 0);
    let notes = lab.json(&format!("export ours.json --to {program} -o theirs.json"), 0)["notes"].to_string();
    lab.call("run theirs.json -o back.json", 0);
    (notes, lab.json("diff ours.json back.json", 1)["max_distance"].as_f64().unwrap())
}

#[test]
fn pooltool_loses_nothing_of_a_table_that_it_could_have_had() {
    let (notes, distance) = there_and_back("pooltool", "--set cushion.model=stronge --set strike.elevation_deg=20");
    assert!(!notes.contains(" here, ") && distance < 1e-9, "{notes} {distance}");
}

#[test]
fn tailuge_loses_little_of_a_table_that_it_could_have_had() {
    let its_own = "--set cushion.nose_height=0.04305 --set ball.restitution=0.925 --set ball.friction_floor=0.01";
    for stroke in ["", "--set strike.elevation_deg=15 --set strike.side=-0.3"] {
        let (notes, distance) = there_and_back("tailuge", &format!("{its_own} {stroke}"));
        // Its table is 0.002 mm wider, and each cushion magnifies that.
        assert!(!notes.contains(" here, ") && distance < 1e-3, "{notes} {distance}");
    }
}

#[test]
fn what_is_lost_is_said() {
    let lab = Lab::new();
    for (line, lost) in [
        (
            "round-the-table --preset carom-match --to pooltool",
            &["no compliant", "roll_friction_rise", "spin_creep"][..],
        ),
        ("round-the-table --preset carom-measured --to pooltool", &["Mathavan2010Linear", "spring_back"]),
        ("break --to tailuge", &["cloth.roll_friction", "cushion.nose_height", "table.width", "pockets"]),
    ] {
        let (_, notes) = lab.call(&format!("export {line} -o out.json"), 0);
        assert!(lost.iter().all(|word| notes.contains(word)), "{line}: {notes}");
    }
    lab.refuses("export curling-draw --to pooltool -o out.json", &["billiard table"]);
    lab.refuses("export break --to pooltool -o out.csv", &[".py or .json"]);
    lab.refuses("export break --to pooltool -o pooltool.py", &["another name"]);
}

#[test]
fn an_export_says_how_far_off_it_will_be() {
    let lab = Lab::new();
    let distance = |arguments: &str| {
        let exported = lab.json(&format!("export round-the-table --set airborne=false {arguments}"), 0);
        exported["distance"].as_f64().unwrap()
    };
    assert!(distance("--to pooltool -o shot.py --set ball.friction_floor=0.05") < 1e-6);
    // A system is run with Stronge's cushion, whatever ours is.
    let as_a_system = distance("--to pooltool -o system.json");
    lab.call("run system.json -o theirs.json", 0);
    let apart = lab.json("diff theirs.json round-the-table --set airborne=false", 1)["max_distance"].take();
    assert!(as_a_system > 0.1 && as_a_system <= apart.as_f64().unwrap());
    assert!(distance("--to tailuge -o input.json") > 0.01);
}

#[test]
fn pockets_come_back_from_pooltool_as_they_were() {
    let lab = Lab::new();
    lab.call(
        "export break --set pocket.point_radius=0.01 --set pocket.side.mouth=0.14 --to pooltool -o theirs.json",
        0,
    );
    lab.call("import theirs.json -o back.json", 0);
    let back: Value = serde_json::from_str(&lab.read("back.json")).unwrap();
    for (key, value) in
        [("side.mouth", 0.14), ("corner.mouth", 0.1175), ("corner.jaw_deg", 142.0), ("corner.shelf", 0.041)]
    {
        assert!((back["set"][format!("pocket.{key}")].as_f64().unwrap() - value).abs() < 1e-9, "{key}");
    }
}

#[test]
fn a_table_of_impacts_has_its_constants_and_the_closed_form_of_a_square_hit() {
    let lab = Lab::new();
    lab.call("export carom --set cushion.model=damped --what impacts -o impacts.csv", 0);
    let text = lab.read("impacts.csv");
    let heading: Vec<&str> = text.lines().next().unwrap().split(',').collect();
    let row: Vec<&str> = text.lines().find(|row| row.starts_with("0.0,2.0,0.0,0.0,0.0,")).unwrap().split(',').collect();
    let cell = |name: &str| row[heading.iter().position(|each| *each == name).unwrap()].parse::<f64>().unwrap();
    let rebound = 2.0
        * cell("cushion.damped.restitution")
        * (cell("cushion.damped.factor") - 2.0 * cell("cushion.damped.factor_fall"));
    assert!((cell("vy_out") + rebound).abs() < 1e-12 && text.lines().count() == 241);
}
