//! Recordings: a resolved scene and its results, in one file that plays back with no simulator.

use std::io;
use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::builtin;
use super::scene::SceneFile;
use crate::error::{Error, Result};
use crate::formats::disk::{self, saving};
use crate::formats::json::{self, DocumentWriter, Outline};
use crate::sim::model::{BallState, MAX_DURATION, Motion, MotionState, Params, Preset, Regime, Scene, Work};
use crate::sim::run::{Alarm, Ending, Event, EventKind, PHYSICS_VERSION, Run, Segment, Shot, Step};

pub const FORMAT: &str = "cushionlab-recording";
const VERSION: u32 = 1;

/// A scene and its run, as stored.
#[derive(Clone, Debug)]
pub struct Recording {
    pub(crate) shot: Arc<Shot>,
    /// The version of the physics that made the run.
    pub(crate) physics: u32,
    /// The digest as stored. It differs from the run's only if the file was edited or damaged.
    pub(crate) digest: String,
    pub(crate) note: String,
    /// How long the run took to solve where it was made, µs.
    pub(crate) solve_time: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordingFile {
    format: String,
    version: u32,
    physics_version: u32,
    digest: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    note: String,
    /// Only a label: the scene holds every constant.
    #[serde(default)]
    based_on: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    solve_time_us: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    imported_from: Option<String>,
    scene: SceneFile,
    ending: Ending,
    duration: f64,
    alarms: Vec<Alarm>,
    // The long lists are skipped here, and written a row at a time by `DocumentWriter`.
    #[serde(skip_serializing)]
    events: Vec<EventRow>,
    #[serde(skip_serializing)]
    segments: Vec<SegmentRow>,
    #[serde(default, skip_serializing)]
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct EventRow {
    t: f64,
    kind: EventKind,
    balls: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regime: Option<Regime>,
    #[serde(default, skip_serializing_if = "is_default")]
    normal: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    normal_impulse: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    tangential_impulse: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    loss: f64,
    segment: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SegmentRow {
    t: f64,
    ball: String,
    state: MotionState,
    #[serde(default, skip_serializing_if = "is_default")]
    held: bool,
    position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    velocity: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    spin: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    acceleration: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    spin_rate: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    absorbed: [f64; 2],
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Recording {
    /// Pairs a scene with the run that was made from it.
    ///
    /// # Panics
    /// If the run has another number of balls, and so cannot be this scene's.
    pub fn new(scene: Scene, run: Run) -> Self {
        assert_eq!(scene.balls.len(), run.bodies.len(), "the run was made from another scene");
        Self::of(Arc::new(Shot { scene, run }))
    }

    pub(crate) fn of(shot: Arc<Shot>) -> Self {
        Self {
            physics: PHYSICS_VERSION,
            digest: shot.run.digest().to_string(),
            note: String::new(),
            solve_time: None,
            shot,
        }
    }

    /// This recording with a note, such as what went wrong.
    #[must_use]
    pub fn with_note(self, note: &str) -> Self {
        Self { note: note.into(), ..self }
    }

    /// What was simulated.
    pub fn scene(&self) -> &Scene {
        &self.shot.scene
    }

    /// The stored results.
    pub fn run(&self) -> &Run {
        &self.shot.run
    }

    /// Whether the results are still those that the digest was taken of.
    pub(crate) fn is_intact(&self) -> bool {
        self.digest == self.run().digest().to_string()
    }

    /// Reads a recording file.
    ///
    /// # Errors
    /// If it cannot be read, or is not a valid recording.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        disk::read_text(path).and_then(|text| Self::from_json(&text)).map_err(|error| error.in_file(path.display()))
    }

    /// Writes a recording file, all or nothing.
    ///
    /// # Errors
    /// If it cannot be written, or would be too large to read back.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        saving::write_within_limit(path.as_ref(), |out| self.write(out))
    }

    /// The text of a recording file.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        self.write(&mut bytes).expect("a list always has room");
        String::from_utf8(bytes).expect("JSON is text")
    }

    pub(crate) fn write(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let shot = &self.shot;
        let run = self.run();
        let events = run.events.iter().map(|event| {
            let Event { t, kind, part, regime, normal, normal_impulse, tangential_impulse, loss, segment, .. } = *event;
            let balls = shot.ids(event).into_iter().map(str::to_owned).collect();
            EventRow { t, kind, balls, part, regime, normal, normal_impulse, tangential_impulse, loss, segment }
        });
        let segments = run.segments.iter().map(|&Segment { t, ball, motion, absorbed }| {
            let Motion { state, held, start: BallState { position, velocity, spin }, acceleration, spin_rate } = motion;
            SegmentRow {
                t,
                ball: shot.id(ball as usize).into(),
                state,
                held,
                position,
                velocity,
                spin,
                acceleration,
                spin_rate,
                absorbed: [absorbed.travel, absorbed.spin],
            }
        });
        let head = RecordingFile {
            format: FORMAT.into(),
            version: VERSION,
            physics_version: self.physics,
            digest: self.digest.clone(),
            note: self.note.clone(),
            based_on: shot.scene.preset.name.clone(),
            solve_time_us: self.solve_time,
            imported_from: run.imported_from.clone(),
            scene: SceneFile::of(&shot.scene),
            ending: run.ending,
            duration: run.duration,
            alarms: run.alarms.clone(),
            events: Vec::new(),
            segments: Vec::new(),
            steps: Vec::new(),
        };
        let mut document = DocumentWriter::start(out, &head)?;
        document.list("events", events)?;
        document.list("segments", segments)?;
        if !run.steps.is_empty() {
            document.list("steps", &run.steps)?;
        }
        document.finish()
    }

    /// Reads the text of a recording file.
    ///
    /// # Errors
    /// If it is not a valid recording.
    pub fn from_json(text: &str) -> Result<Self> {
        Outline::of(text)?.require(FORMAT, VERSION)?;
        let file: RecordingFile = json::parse(text)?;
        let mut scene =
            file.scene.resolve(Preset::without_provenance(String::new(), String::new(), Params::DEFAULT), &[])?;
        let own = Preset::without_provenance(file.based_on.clone(), String::new(), scene.params);
        scene.preset = Arc::new(builtin::preset(&file.based_on).unwrap_or(own));
        let indices: std::collections::BTreeMap<&str, usize> = scene.ball_ids().zip(0..).collect();
        let index = |id: &str, list: &str| {
            indices.get(id).copied().ok_or_else(|| Error::unknown("ball", id, scene.ball_ids()).at(list))
        };
        let events = file.events.into_iter().map(|row| {
            let EventRow { t, kind, balls, part, regime, normal, normal_impulse, tangential_impulse, loss, segment } =
                row;
            let (ball, other) = match &balls[..] {
                [ball] if kind != EventKind::Ball => (index(ball, "events")? as u16, None),
                [a, b] if kind == EventKind::Ball && a != b => {
                    (index(a, "events")? as u16, Some(index(b, "events")? as u16))
                }
                _ => {
                    return Err(damaged("events", &format!("the {kind} event at {t} s has the wrong number of balls")));
                }
            };
            Ok(Event { t, kind, ball, other, part, regime, normal, normal_impulse, tangential_impulse, loss, segment })
        });
        let segments = file.segments.into_iter().map(|row| {
            let SegmentRow { t, ball, state, held, position, velocity, spin, acceleration, spin_rate, absorbed } = row;
            let motion = Motion { state, held, start: BallState { position, velocity, spin }, acceleration, spin_rate };
            let [travel, spin] = absorbed;
            Ok(Segment { t, ball: index(&ball, "segments")? as u32, motion, absorbed: Work { travel, spin } })
        });
        let run = Run {
            bodies: scene.bodies().collect(),
            gravity: scene.params.gravity,
            events: events.collect::<Result<_>>()?,
            segments: segments.collect::<Result<_>>()?,
            steps: file.steps,
            alarms: file.alarms,
            ending: file.ending,
            duration: file.duration,
            imported_from: file.imported_from,
            ..Run::default()
        };
        check(&run)?;
        let shot = Arc::new(Shot { scene, run });
        Ok(Self {
            shot,
            physics: file.physics_version,
            digest: file.digest,
            note: file.note,
            solve_time: file.solve_time_us,
        })
    }
}

fn damaged(field: &str, what: &str) -> Error {
    Error::invalid(field, format!("{what}; the recording is damaged, so make it again from its scene"))
}

/// Refuses results that could not be played back.
pub fn check(run: &Run) -> Result<()> {
    /// Far beyond any real run, and small enough that nothing computed from it overflows.
    const MAX_MAGNITUDE: f64 = 1e15;
    let in_order =
        |times: &mut dyn Iterator<Item = f64>| [0.0].into_iter().chain(times).chain([run.duration]).is_sorted();
    let starts_at_zero =
        |ball: usize| run.segments.get(ball).is_some_and(|first| first.ball() == ball && first.t == 0.0);
    let are_bounded = |numbers: &[f64]| numbers.iter().all(|number| number.abs() < MAX_MAGNITUDE);
    let is_bounded_segment = |Segment { motion, absorbed, .. }: &Segment| {
        let vectors =
            [motion.start.position, motion.start.velocity, motion.start.spin, motion.acceleration, motion.spin_rate];
        vectors.iter().all(|vector| are_bounded(&vector.to_array())) && are_bounded(&[absorbed.travel, absorbed.spin])
    };
    let is_bounded_event = |event: &Event| {
        are_bounded(&event.normal.to_array())
            && are_bounded(&[event.normal_impulse, event.tangential_impulse, event.loss])
    };
    if !(0.0..=MAX_DURATION).contains(&run.duration) {
        Err(damaged("duration", &format!("{} s is not from 0 to {MAX_DURATION} s", run.duration)))
    } else if !(0..run.bodies.len()).all(starts_at_zero) {
        Err(damaged("segments", "they do not begin with one for each ball at time 0"))
    } else if !in_order(&mut run.segments.iter().map(Segment::time)) || !run.segments.iter().all(is_bounded_segment) {
        Err(damaged("segments", "their times are out of order, or their values absurd"))
    } else if !in_order(&mut run.events.iter().map(Event::time)) || !run.events.iter().all(is_bounded_event) {
        Err(damaged("events", "their times are out of order, or their values absurd"))
    } else if !run.steps.iter().all(|step| are_bounded(&[step.t, step.penetration])) {
        Err(damaged("steps", "their values are absurd"))
    } else if !run.alarms.iter().all(|alarm| are_bounded(&[alarm.t])) {
        Err(damaged("alarms", "their times are absurd"))
    } else {
        Ok(())
    }
}
