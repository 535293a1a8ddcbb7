//! Each alarm fires on a run that was damaged in its way, and only that alarm.

use crate::sim::engine::simulate;
use crate::sim::model::Scene;
use crate::sim::run::{AlarmKind, Ending, InvariantChecker, Run};

/// The alarms of a short, sound run after some damage. Its segments: both balls' first, then ball 0 rolls and rests.
fn alarms_after(damage: impl FnOnce(&mut Run)) -> Vec<AlarmKind> {
    let text = r#"{"balls": [{"position": [0, 0], "velocity": [0.3, 0, 0]}, {"position": [0, 0.3]}]}"#;
    let scene = Scene::from_json(text).unwrap();
    let mut run = simulate(&scene);
    damage(&mut run);
    InvariantChecker::default().check(&mut run, &scene.boundary(), |_| "ball");
    run.alarms.iter().map(|alarm| alarm.kind).collect()
}

#[test]
fn each_kind_of_damage_raises_its_own_alarm() {
    assert_eq!(alarms_after(|_| {}), []);
    assert_eq!(alarms_after(|run| run.segments[2].motion.start.spin.z = 1.0), [AlarmKind::EnergyGain]);
    assert_eq!(alarms_after(|run| run.segments[3].motion.start.position.y += 1e-8), [AlarmKind::Jump]);
    assert_eq!(alarms_after(|run| run.segments[3].motion.start.spin.x = f64::NAN), [AlarmKind::NonFinite]);
    assert_eq!(alarms_after(|run| run.ending = Ending::EventLimit), [AlarmKind::Budget]);
    let in_the_way = |run: &mut Run| run.segments[1].motion.start.position = run.segments[3].motion.start.position;
    assert_eq!(alarms_after(in_the_way), [AlarmKind::Overlap]);
    for shift in [0.61, 5.0] {
        let aside = |run: &mut Run| run.segments.iter_mut().for_each(|each| each.motion.start.position.y -= shift);
        assert_eq!(alarms_after(aside), [AlarmKind::Escape]);
    }
}
