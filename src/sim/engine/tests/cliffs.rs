//! A search for neighbouring inputs that end far apart, with no made or missed contact to explain it.

use crate::lab::experiments::soak;
use crate::sim::engine::simulate;
use crate::sim::math::random::Random;
use crate::sim::model::{CushionModel, Preset, Scene, Strike};
use crate::sim::run::{Event, EventKind, Run};

/// Inputs this close are neighbours.
const NEIGHBOUR_SPACING: f64 = 1e-11;
/// Neighbours that end farther apart than this stand on a cliff, m.
const MIN_CLIFF: f64 = 1e-3;

/// Sets one input of a scene to a share of its range.
type Input = fn(&mut Scene, f64);

fn stroke(scene: &mut Scene) -> &mut Strike {
    scene.strike.as_mut().unwrap()
}

const INPUTS: [(&str, Input); 5] = [
    ("top", |scene, share| stroke(scene).top = 0.6 * share - 0.3),
    ("side", |scene, share| stroke(scene).side = 0.6 * share - 0.3),
    ("speed", |scene, share| stroke(scene).speed = 0.5 + 4.0 * share),
    ("aim", |scene, share| stroke(scene).aim_deg += 4.0 * share),
    ("elevation", |scene, share| stroke(scene).elevation_deg = 25.0 * share),
];

fn layout(random: &mut Random) -> Scene {
    let mut scene = Scene::new(Preset::open(["pool-9ft", "carom", "snooker"][random.below(3)]).unwrap());
    scene.params.cushion.model = CushionModel::ALL[random.below(CushionModel::ALL.len())];
    soak::scatter(&mut scene, 1 + random.below(3), random);
    scene.strike = Some(Strike {
        speed: random.between(0.5, 4.0),
        aim_deg: soak::stroke(&scene, random).aim_deg,
        side: random.between(-0.3, 0.3),
        top: random.between(-0.3, 0.3),
        ..Strike::default()
    });
    scene
}

/// What each ball met, in order. The slate is always there, so meeting it explains nothing.
fn contacts(run: &Run) -> Vec<(EventKind, u16, Option<u16>, Option<u16>)> {
    let met = run.events.iter().filter(|event| !event.kind.is_transition() && event.kind != EventKind::Slate);
    met.map(|event| (event.kind, event.ball, event.other, event.part)).collect()
}

fn apart(one: &Run, other: &Run) -> f64 {
    // Where a ball is taken out of play is no outcome. The contacts say how it left.
    let distance = |ball: usize| match [one, other].map(|run| run.final_state(ball)) {
        [(a, doing), (b, other_doing)] if doing.in_play() || other_doing.in_play() => a.position.distance(b.position),
        _ => 0.0,
    };
    (0..one.bodies.len()).map(distance).fold(0.0, f64::max)
}

/// The events at which two runs first part.
fn divergence(one: &Run, other: &Run) -> String {
    let agree = |(a, b): &(&Event, &Event)| a.kind == b.kind && (a.normal_impulse - b.normal_impulse).abs() < 1e-6;
    let same = one.events.iter().zip(&other.events).take_while(agree).count();
    let next = |run: &Run| {
        run.events[same..]
            .iter()
            .take(3)
            .map(|event| format!("{} {} {:.7} {:.5}", event.kind, event.ball, event.t, event.normal_impulse))
            .collect::<Vec<_>>()
    };
    format!("{:?} against {:?}", next(one), next(other))
}

/// Halves a range towards its steepest part, and describes the cliff there, if it is one.
fn cliff(seed: u64) -> Option<String> {
    let random = &mut Random::new(12, seed);
    let scene = layout(random);
    let (name, set) = INPUTS[random.below(INPUTS.len())];
    let play = |share: f64| {
        let mut scene = scene.clone();
        set(&mut scene, share);
        (share, simulate(&scene))
    };
    let start = random.between(0.0, 0.9);
    let mut low = play(start);
    let mut high = play(start + 0.1);
    while high.0 - low.0 > NEIGHBOUR_SPACING && apart(&low.1, &high.1) > MIN_CLIFF {
        let middle = play(0.5 * (low.0 + high.0));
        // A half whose ends differ in their contacts is explained, so the other is the one to search.
        let priority = |end: &Run| {
            let distance = apart(end, &middle.1);
            (distance > MIN_CLIFF && contacts(end) == contacts(&middle.1), distance)
        };
        if priority(&low.1) > priority(&high.1) {
            high = middle;
        } else {
            low = middle;
        }
    }
    let distance = apart(&low.1, &high.1);
    let model = scene.params.cushion.model;
    (distance > MIN_CLIFF && contacts(&low.1) == contacts(&high.1))
        .then(|| format!("seed {seed}, {model}, {name}: {distance:.4} m, {}", divergence(&low.1, &high.1)))
}

#[test]
fn neighbouring_strokes_with_the_same_contacts_end_together() {
    let searches = std::env::var("CUSHIONLAB_SEARCHES").map_or(5000, |count| count.parse().unwrap());
    let cliffs: Vec<String> = (0..searches).filter_map(cliff).collect();
    assert!(cliffs.is_empty(), "{}", cliffs.join("\n"));
}
