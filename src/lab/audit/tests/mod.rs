//! Sound engines get no findings, planted faults are found, and what a log was made with is recovered.

mod engines;
mod game;

use glam::DVec3;

use super::Audit;
use super::finding::FindingKind;
use super::game_event::GameEventKind;
use crate::formats::native::builtin;
use crate::progress::Progress;
use crate::sim::engine::play;
use crate::sim::math::random::Random;
use crate::sim::math::spaced;
use crate::sim::model::{CushionModel, Scene, Strike};
use crate::track::{Sample, Track};
use game::{Fault, Game};

/// The columns that a log may have.
#[derive(Clone, Copy, Debug)]
enum Columns {
    All,
    NoHeight,
    NoSpin,
    PositionsOnly,
}

const COLUMNS: [Columns; 4] = [Columns::All, Columns::NoHeight, Columns::NoSpin, Columns::PositionsOnly];

fn with_columns(mut track: Track, columns: Columns) -> Track {
    for sample in track.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples) {
        let flat = Sample { height: f64::NAN, velocity: sample.velocity.with_z(f64::NAN), ..*sample };
        *sample = match columns {
            Columns::All => *sample,
            Columns::NoHeight => flat,
            Columns::NoSpin => Sample { spin: DVec3::NAN, ..flat },
            Columns::PositionsOnly => Sample::new(sample.t, sample.position),
        };
    }
    track
}

fn audit(track: Track) -> Audit {
    Audit::of(&[track], None, &Progress::new()).unwrap()
}

/// The seeds of the random logs. `CUSHIONLAB_LOGS` asks for more.
fn cases(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CUSHIONLAB_LOGS").map_or(usual, |count| count.parse().unwrap())
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

fn first_finding(audit: &Audit, case: impl std::fmt::Debug) -> Option<String> {
    audit.findings.first().map(|first| format!("{case:?} {:.3} {:.3} {}", first.t, first.place, first.message))
}

#[track_caller]
fn assert_no_findings(findings: impl Iterator<Item = String>) {
    let findings: Vec<String> = findings.collect();
    assert!(findings.is_empty(), "{} logs have findings:\n{}", findings.len(), findings.join("\n"));
}

fn random_game(random: &mut Random) -> Game {
    let (rate, steps_per_frame) =
        pick(random, &[(240, 1), (240, 4), (240, 8), (1200, 20), (1200, 40), (120, 2), (600, 5)]);
    Game {
        pushes_out: random.chance(0.5),
        decimals: pick(random, &[3, 4, 5, 9]),
        noise: pick(random, &[0.0, 0.0, 0.0, 0.003]),
        strokes: pick(random, &[1, 1, 3]),
        ..Game::sound(rate, steps_per_frame)
    }
}

#[test]
fn a_sound_game_has_no_findings() {
    let findings = cases(150).filter_map(|seed| {
        let mut random = Random::new(seed, 1);
        let game = random_game(&mut random);
        let columns = pick(&mut random, &COLUMNS);
        let audit = audit(with_columns(game.play(seed).0, columns));
        first_finding(
            &audit,
            (seed, game.rate, game.steps_per_frame, game.pushes_out, game.decimals, game.noise, columns),
        )
    });
    assert_no_findings(findings);
}

fn random_scene(random: &mut Random) -> Scene {
    let preset = pick(random, &["pool-9ft", "carom", "snooker", "pool-7ft", "carom-measured", "sagu"]);
    let mut scene = Scene::new(builtin::preset(preset).unwrap());
    let room = scene.params.room() - 0.01;
    while scene.balls.len() < 4 {
        let place = room.to_array().map(|half| random.between(-half, half));
        // A place that is taken is drawn again.
        scene.add_ball(&scene.balls.len().to_string(), place).ok();
    }
    scene.strike = Some(Strike {
        speed: random.between(0.5, 6.0),
        aim_deg: crate::sim::math::degrees_of(scene.balls[1].place - scene.balls[0].place) + 1.5 * random.normal(),
        side: random.between(-0.35, 0.35),
        top: random.between(-0.35, 0.35),
        elevation_deg: pick(random, &[0.0, 0.0, 5.0, 15.0]),
        ..Strike::default()
    });
    scene
}

fn logged(scene: Scene, rate: f64) -> Track {
    let shot = play(scene);
    let frames = (shot.run.duration * rate).ceil();
    shot.logged_at("0".into(), spaced(0.0, frames / rate, frames as usize + 1))
}

#[test]
fn our_own_engine_has_no_findings() {
    const EXAMPLES: [&str; 9] = [
        "break",
        "snooker-break",
        "cradle",
        "jump",
        "masse",
        "throw",
        "jaw-rattle",
        "draw-and-follow",
        "round-the-table",
    ];
    let findings = cases(150).filter_map(|seed| {
        let mut random = Random::new(seed, 2);
        let mut scene =
            if seed % 4 == 0 { Scene::open(pick(&mut random, &EXAMPLES)).unwrap() } else { random_scene(&mut random) };
        let model = pick(&mut random, &["mathavan", "stronge", "han", "compliant"]);
        let solver = pick(&mut random, &["event", "fixed"]);
        scene.set_all([("cushion.model", model.into()), ("solver", solver.into())]).unwrap();
        let rate = pick(&mut random, &[30.0, 50.0, 60.0, 120.0, 240.0]);
        let columns = pick(&mut random, &COLUMNS);
        let case = (seed, scene.name.clone(), scene.preset.name.clone(), model, solver, rate, columns);
        first_finding(&audit(with_columns(logged(scene, rate), columns)), case)
    });
    assert_no_findings(findings);
}

#[test]
fn a_crowded_break_a_rattle_and_other_surfaces_have_no_findings_on_the_wrong_table() {
    let snooker = Scene::new(builtin::preset("snooker").unwrap());
    for (example, rate) in [("break", 30.0), ("jaw-rattle", 60.0), ("bowling-hook", 60.0), ("minigolf-hole", 240.0)] {
        let mut scene = Scene::open(example).unwrap();
        scene.set("solver", "fixed").unwrap();
        let audit = Audit::of(&[logged(scene, rate)], Some(&snooker), &Progress::new()).unwrap();
        assert_eq!(first_finding(&audit, example), None);
    }
}

#[test]
fn planted_faults_are_found_when_they_act_and_by_their_kind() {
    const GAMES: u64 = 20;
    let mut table = Scene::new(builtin::preset("carom").unwrap());
    let [length, width] = (2.0 * game::HALF_SIZE).to_array();
    table.set_all([("table.length", length.into()), ("table.width", width.into())]).unwrap();
    let mut missed = Vec::new();
    for (fault, kind) in [
        (Fault::LivelyRails, FindingKind::EnergyGain),
        (Fault::LivelyBalls, FindingKind::EnergyGain),
        (Fault::DeadRail, FindingKind::UnlikeRail),
        (Fault::LostMomentum, FindingKind::Momentum),
        (Fault::ReversedTorque, FindingKind::Torque),
        (Fault::NoTorque, FindingKind::Torque),
        (Fault::ReversedFriction, FindingKind::Friction),
        (Fault::ReversedBallTorque, FindingKind::Torque),
        (Fault::ReversedCloth, FindingKind::Friction),
        (Fault::GhostBalls, FindingKind::ThroughBall),
        (Fault::MissingRail, FindingKind::ThroughRail),
        (Fault::Teleport, FindingKind::PositionJump),
        (Fault::VelocityJump, FindingKind::VelocityJump),
        (Fault::SpinJump, FindingKind::SpinJump),
        (Fault::EarlyRest, FindingKind::VelocityJump),
        (Fault::Jitter, FindingKind::Jitter),
        (Fault::SlowBouncesDie, FindingKind::DeadBounce),
        (Fault::SetClearOfRails, FindingKind::PositionJump),
    ] {
        let mut found = 0;
        let mut planted = 0;
        let mut stray = 0;
        for seed in 0..GAMES {
            let (track, truth) = Game { fault: Some(fault), strokes: 2, ..Game::sound(1200, 20) }.play(seed);
            let is_near = |t: f64| truth.faults.iter().any(|fault| (fault - t).abs() < 0.1);
            let findings = Audit::of(&[track], Some(&table), &Progress::new()).unwrap().findings;

            planted += u64::from(!truth.faults.is_empty());
            found += u64::from(findings.iter().any(|finding| finding.kind == kind && is_near(finding.t)));
            stray += u64::from(findings.iter().any(|finding| !is_near(finding.t)));
        }
        println!("{fault:?}: found in {found} of {planted} games, with stray findings in {stray}");
        missed.extend((4 * found < 3 * planted || planted < GAMES / 2 || stray > 0).then_some(fault));
    }
    assert_eq!(missed, []);
}

#[test]
fn a_games_table_contacts_and_constants_are_recovered() {
    let (track, truth) = Game { strokes: 3, ..Game::sound(1200, 20) }.play(1);
    let audit = Audit::of(&[track], Some(&Scene::open("round-the-table").unwrap()), &Progress::new()).unwrap();

    assert_eq!(audit.contacts.len(), truth.contacts.len());
    assert!(audit.contacts.iter().zip(&truth.contacts).all(|(contact, t)| (contact.t - t).abs() < 0.002));
    assert_eq!(audit.game_events.iter().filter(|game_event| game_event.kind == GameEventKind::Stroke).count(), 3);
    for (key, value) in [
        ("table.length", 2.0 * game::HALF_SIZE.x),
        ("table.width", 2.0 * game::HALF_SIZE.y),
        ("ball.radius", game::RADIUS),
        ("ball.restitution", game::RESTITUTION),
        ("cloth.slide_friction", game::SLIDING / 9.81),
        ("cloth.roll_friction", game::ROLLING / 9.81),
        ("cloth.spin_decay", game::SPIN_DECAY),
    ] {
        let found = audit.table.get(key).unwrap().to_number().unwrap();
        assert!((found / value - 1.0).abs() < 0.005, "{key} is {found}, not {value}");
    }
    assert!(audit.remarks[0].contains("The log's own table is 2.2"), "{:?}", audit.remarks);
}

fn measured_from_a_corner(mut track: Track) -> Track {
    let corner = -builtin::preset("carom").unwrap().params.half_size();
    for sample in track.balls.iter_mut().flat_map(|ball_track| &mut ball_track.samples) {
        sample.position += game::HALF_SIZE + corner;
    }
    Track { corner: Some(corner), ..track }
}

#[test]
fn a_game_measured_from_a_corner_of_a_table_of_another_size_is_centred_by_its_own_rails() {
    // So many strokes meet every rail.
    let (track, _) = Game { strokes: 8, ..Game::sound(1200, 20) }.play(1);
    let whole_game = audit(measured_from_a_corner(track.clone()));
    assert_eq!(whole_game.contacts.len(), audit(track).contacts.len());
    assert!(whole_game.table.params.half_size().distance(game::HALF_SIZE) < 0.005, "{:?}", whole_game.remarks);

    let findings = cases(150).filter_map(|seed| {
        let (track, _) = Game::sound(1200, 20).play(seed);
        first_finding(&audit(measured_from_a_corner(track)), seed)
    });
    assert_no_findings(findings);
}

#[test]
fn the_model_that_made_a_log_is_the_nearest_and_its_constants_come_back() {
    for model in [CushionModel::Mathavan, CushionModel::Han] {
        let mut scene = Scene::open("round-the-table").unwrap();
        let keys = ["restitution", "friction"].map(|name| format!("cushion.{model}.{name}"));
        scene
            .set_all([
                ("cushion.model", model.name().into()),
                (&*keys[0], 0.8.into()),
                (&*keys[1], 0.15.into()),
                ("strike.speed", 4.0.into()),
            ])
            .unwrap();
        let audit = audit(logged(scene, 120.0));
        let fit = audit.models.iter().find(|fit| fit.model == model).unwrap();
        assert!(fit.error < 1e-3 && fit.error < audit.models[0].error + 1e-4, "{:?}", audit.nearest_model());
        assert!((fit.estimates[0].value - 0.8).abs() < 0.005 && (fit.estimates[1].value - 0.15).abs() < 0.005);
    }
}

#[test]
fn friction_between_balls_comes_back() {
    let mut scene = Scene::new(builtin::preset("pool-9ft").unwrap());
    scene.add_ball("cue", [-0.2, 0.0]).unwrap();
    scene.add_ball("1", [0.0, 0.03]).unwrap();
    scene.set_all([("ball.friction_floor", 0.03.into()), ("strike.speed", 2.0.into())]).unwrap();
    let found = audit(logged(scene, 120.0)).table.params.ball.friction_floor;
    assert!((found - 0.03).abs() < 0.002, "{found}");
}

#[test]
fn a_replay_passes_through_every_frame_and_has_the_runs_own_impulses() {
    let scene = Scene::open("round-the-table").unwrap();
    let truth = play(scene.clone());
    let track = logged(scene, 60.0);
    let replay = audit(track.clone()).replay();
    for (ball, ball_track) in track.balls.iter().enumerate() {
        assert!(
            ball_track
                .samples
                .iter()
                .all(|sample| replay.run.place_at(ball, sample.t).distance(sample.position) < 4e-4)
        );
    }
    let [ours, recovered] =
        [&truth, &replay].map(|shot| shot.run.events.iter().filter(|event| event.kind.is_rail()).collect::<Vec<_>>());
    assert_eq!(ours.len(), recovered.len());
    for (ours, recovered) in ours.iter().zip(recovered) {
        assert!(
            (ours.t - recovered.t).abs() < 1e-4 && (ours.loss / recovered.loss - 1.0).abs() < 0.02,
            "{ours:?} {recovered:?}"
        );
    }
}
