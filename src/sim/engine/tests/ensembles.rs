//! A run among others is the run that it would have been alone.

use crate::lab::experiments::soak;
use crate::progress::CancelToken;
use crate::sim::engine::{Ensemble, RunLength, Simulator};
use crate::sim::model::{CushionModel, Scene};

#[test]
fn batching_changes_no_bit_of_any_run_or_trial() {
    let mut scenes: Vec<Scene> = (0..300).map(|shot| soak::scene(5, shot).unwrap()).collect();
    scenes.extend(Scene::names().map(|name| Scene::open(name).unwrap()));
    for (scene, &model) in scenes.iter_mut().zip(CushionModel::ALL.iter().cycle()).step_by(2) {
        scene.set("cushion.model", model.name()).unwrap();
    }
    let mut ensemble = Ensemble::default();
    for length in [RunLength::Whole, RunLength::Trial { seconds: 1.5 }] {
        let together = ensemble.run_all(
            &scenes,
            |_| length,
            |scene, own| own.clone_from(scene),
            |_, _, run| (run.digest(), run.alarms.clone()),
        );
        assert_eq!(together.len(), scenes.len());
        for (scene, together) in scenes.iter().zip(together) {
            let mut simulator = Simulator::new();
            let alone = simulator.solve(scene, length, CancelToken::default(), &mut ()).unwrap();
            assert_eq!(together, (alone.digest(), alone.alarms.clone()), "{}", scene.to_json());
        }
    }
}

#[test]
fn an_item_that_is_refused_keeps_its_place() {
    let scene = Scene::open("round-the-table").unwrap();
    let speeds: Vec<f64> = (0..40).map(|index| if index % 3 == 0 { -1.0 } else { 0.1 * f64::from(index) }).collect();
    let found = Ensemble::new(scene).run(
        &speeds,
        |_| RunLength::Whole,
        |&speed, scene| scene.set("strike.speed", speed),
        |_, scene, _| scene.strike.unwrap().speed,
    );
    let expected: Vec<_> = speeds.iter().map(|&speed| (speed > 0.0).then_some(speed)).collect();
    assert_eq!(found.into_iter().map(Result::ok).collect::<Vec<_>>(), expected);
}
