//! What general physics engines do to a pool table, and what a guessed table must not be blamed for.

use glam::{DVec2, DVec3};

use super::game::{Fault, Game, HALF_SIZE};
use super::{Columns, assert_no_findings, audit, cases, first_finding, logged, with_columns};
use crate::formats::native::builtin;
use crate::lab::audit::{Audit, FindingKind, TraitKind};
use crate::progress::Progress;
use crate::sim::math::exp;
use crate::sim::math::random::Random;
use crate::sim::model::{Scene, Strike};
use crate::track::{BallTrack, Sample, Track};

fn kinds(audit: &Audit) -> Vec<FindingKind> {
    audit.findings.iter().map(|finding| finding.kind).collect()
}

/// Two seconds of balls at 60 Hz. `motion` gives a ball's place and velocity at a time, while it is in the log.
fn log_of(balls: usize, motion: impl Fn(usize, f64) -> Option<[DVec2; 2]>) -> Track {
    let ball_track = |ball: usize| {
        let sample = |t: f64| {
            let [place, velocity] = motion(ball, t)?;
            Some(Sample { velocity: velocity.extend(f64::NAN), ..Sample::new(t, place) })
        };
        BallTrack {
            id: ball.to_string(),
            samples: (0..120).filter_map(|frame| sample(f64::from(frame) / 60.0)).collect(),
        }
    };
    Track::new("0".into(), (0..balls).map(ball_track).collect())
}

/// A ball that sets off along the table, and rolls against 0.1 m/s².
fn rolling(start: DVec2, speed: f64, t: f64) -> [DVec2; 2] {
    [start + DVec2::X * (speed - 0.05 * t) * t, DVec2::X * (speed - 0.1 * t)]
}

#[test]
fn a_kiss_off_a_frozen_ball_is_not_taken_for_a_faulty_rail() {
    let findings = cases(200).filter_map(|seed| {
        let mut random = Random::new(seed, 3);
        let mut scene = Scene::new(builtin::preset("carom").unwrap());
        let frozen = DVec2::new(random.between(-1.0, 1.0), scene.params.room().y);
        let cue = frozen - DVec2::new(random.between(-0.2, 0.2), random.between(0.2, 0.6));
        scene.add_ball("cue", cue.into()).unwrap();
        scene.add_ball("red", frozen.into()).unwrap();
        scene.strike = Some(Strike {
            speed: random.between(0.6, 2.5),
            aim_deg: crate::sim::math::degrees_of(frozen - cue) + random.between(-5.0, 5.0),
            side: random.between(-0.3, 0.3),
            top: random.between(-0.3, 0.3),
            ..Strike::default()
        });
        first_finding(&audit(logged(scene, 60.0)), seed)
    });
    assert_no_findings(findings);
}

#[test]
fn dead_bounces_are_one_finding_that_brackets_the_threshold() {
    let game = Game { fault: Some(Fault::SlowBouncesDie), ..Game::sound(1200, 20) };
    let tracks: Vec<Track> = (0..6).map(|seed| game.play(seed).0).collect();
    let audit = Audit::of(&tracks, None, &Progress::new()).unwrap();
    let [finding] = &audit.findings[..] else { panic!("{:?}", audit.findings) };
    assert!(finding.kind == FindingKind::DeadBounce && !finding.repeats.is_empty());
    // The planted threshold is 0.7 m/s, and a frame's velocity is a little off the contact's.
    assert!((0.3..0.75).contains(&finding.size.unwrap()), "{}", finding.message);
    assert!(finding.message.contains("stop bouncing below a speed between"), "{}", finding.message);
}

#[test]
fn a_ball_that_is_set_clear_of_every_rail_does_not_pass_for_a_smaller_table() {
    for seed in 0..10 {
        let (mut track, _) =
            Game { fault: Some(Fault::SetClearOfRails), strokes: 3, ..Game::sound(1200, 20) }.play(seed);
        track.read_as.table_size = Some(2.0 * HALF_SIZE);
        let audit = audit(track);
        assert!(
            kinds(&audit)[0] == FindingKind::PositionJump && audit.table.params.half_size() == HALF_SIZE,
            "{:?}",
            audit.findings
        );
    }
}

#[test]
fn a_moving_ball_that_leaves_the_log_in_mid_table_has_vanished() {
    let track = log_of(2, |ball, t| match ball {
        0 => (t < 1.0).then(|| rolling(DVec2::new(-0.8, 0.1), 0.6, t)),
        _ => Some([DVec2::new(0.5, -0.3), DVec2::ZERO]),
    });
    let audit = audit(track);
    assert!(kinds(&audit) == [FindingKind::Vanished] && (audit.findings[0].t - 1.0).abs() < 0.02);
}

#[test]
fn a_ball_that_escapes_does_not_stretch_the_table() {
    let games = (0..20).map(|seed| Game { fault: Some(Fault::MissingRail), ..Game::sound(1200, 20) }.play(seed));
    let audits: Vec<Audit> = games.map(|(track, _)| audit(track)).collect();
    let lengths: Vec<f64> = audits.iter().map(|audit| audit.table.params.table.length).collect();
    // No built-in table is longer than this, and the balls run on for several metres.
    assert!(lengths.iter().all(|length| *length < 3.6), "{lengths:?}");
    assert!(audits.iter().all(|audit| kinds(audit).iter().all(|kind| *kind == FindingKind::ThroughRail)));
    assert!(audits.iter().any(|audit| !audit.findings.is_empty()));
}

#[test]
fn drag_is_measured_and_no_rolling_friction_is_offered() {
    const DRAG: f64 = 0.6;
    let decay = |t: f64| exp(-DRAG * t);
    let audit = audit(log_of(1, |_, t| Some([DVec2::new(-0.9 + (1.0 - decay(t)) / DRAG, 0.1), DVec2::X * decay(t)])));
    assert!(audit.findings.is_empty() && audit.constants.is_empty(), "{:?}", audit.constants);
    assert!(audit.traits[0].kind == TraitKind::Drag && (audit.traits[0].value / DRAG - 1.0).abs() < 0.02);
}

#[test]
fn friction_is_not_taken_for_drag() {
    let audit = audit(log_of(1, |_, t| Some(rolling(DVec2::new(-0.9, 0.1), 0.9, t))));
    assert!(audit.traits.is_empty(), "{:?}", audit.traits);
}

#[test]
fn our_own_pool_table_has_no_traits_with_any_columns() {
    for columns in [Columns::All, Columns::NoSpin] {
        for example in ["throw", "draw-and-follow", "bank"] {
            let audit = audit(with_columns(logged(Scene::open(example).unwrap(), 60.0), columns));
            assert!(audit.traits.is_empty(), "{example}, {columns:?}: {:?}", audit.traits);
        }
    }
}

#[test]
fn no_findings_says_what_was_not_judged() {
    let mut track = logged(Scene::open("bank").unwrap(), 60.0);
    track.balls.iter_mut().flat_map(|ball| &mut ball.samples).for_each(|sample| sample.spin = DVec3::NAN);
    let sentences = audit(track).scope.sentences();
    assert!(sentences[0].contains("off the rails") && sentences[1].contains("there is no spin"), "{sentences:?}");
}

#[test]
fn a_hollow_ball_is_a_trait_and_breaks_no_law() {
    const RADIUS: f64 = 0.028575;
    const HOLLOW: f64 = 2.0 / 3.0;
    // The ball sets off with twice the spin of rolling, and slides against 1 m/s² until it rolls.
    let slide_time = 0.5 / (1.0 + 1.0 / HOLLOW);
    let mut track = log_of(1, |_, t| {
        let sliding = t.min(slide_time);
        Some([DVec2::new(-0.9 + 0.5 * t + sliding * (t - 0.5 * sliding), 0.1), DVec2::X * (0.5 + sliding)])
    });
    for sample in &mut track.balls[0].samples {
        sample.spin = DVec3::Y * (1.0 - sample.t.min(slide_time) / HOLLOW) / RADIUS;
    }
    let audit = audit(track);
    let found = audit.traits.iter().find(|each| each.kind == TraitKind::Inertia).unwrap();
    assert!(audit.findings.is_empty() && (found.value - HOLLOW).abs() < 0.01, "{:?} {found:?}", audit.findings);
}
