//! The C interface. `cushionlab.h` is its contract.

mod boundary;
mod records;

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::OnceLock;

use super::{Outcome, Place};
use crate::error::{Error, Result};
use crate::formats::Recording;
use crate::lab::measure::impact::Impact;
use crate::sim::engine::play;
use crate::sim::model::{IntegerShot, Preset, Scene, Strike};
use crate::sim::run::{PHYSICS_VERSION, Shot};
use boundary::{CStruct, CText, CallError, CallResult, last_error, non_null, status};
use records::{ClEvent, ClImpact, ClRest, ClSegment, ClShot, ClStrike, ClSummary, state_number};

const VERSION: u32 = 1;
/// The longest id in UTF-8, and its terminator.
const ID_BYTES: usize = 257;

/// An output parameter: where the caller wants a new handle or a number.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

pub struct ClRun {
    shot: Shot,
    /// The outcome in whole steps. Snapping is left until a caller asks for it.
    outcome: OnceLock<Result<Outcome>>,
}

impl ClRun {
    fn outcome(&self) -> CallResult<&Outcome> {
        let outcome = self.outcome.get_or_init(|| Outcome::of(&self.shot.scene, self.shot.run.clone()));
        Ok(outcome.as_ref().map_err(Error::clone)?)
    }
}

#[repr(C)]
pub struct ClApi {
    size: u32,
    version: u32,
    physics_version: u32,
    reserved: u32,
    last_error: extern "C" fn() -> *const c_char,
    load_preset: extern "C" fn(CText, Out<Box<Scene>>) -> i32,
    load_scene: extern "C" fn(CText, Out<Box<Scene>>) -> i32,
    free_scene: extern "C" fn(Option<Box<Scene>>),
    set_number: extern "C" fn(Option<&mut Scene>, CText, f64) -> i32,
    set_text: extern "C" fn(Option<&mut Scene>, CText, CText) -> i32,
    get_number: extern "C" fn(Option<&Scene>, CText, Out<f64>) -> i32,
    add_ball: extern "C" fn(Option<&mut Scene>, CText, f64, f64) -> i32,
    move_ball: extern "C" fn(Option<&mut Scene>, CText, f64, f64) -> i32,
    remove_ball: extern "C" fn(Option<&mut Scene>, CText) -> i32,
    find_ball: extern "C" fn(Option<&Scene>, CText, Out<u32>) -> i32,
    ball_id: extern "C" fn(Option<&Scene>, u32, Out<[u8; ID_BYTES]>) -> i32,
    simulate: extern "C" fn(Option<&Scene>, Out<Box<ClRun>>) -> i32,
    strike: extern "C" fn(Option<&Scene>, CStruct<ClStrike>, Out<Box<ClRun>>) -> i32,
    shoot: extern "C" fn(Option<&Scene>, CStruct<ClShot>, Out<Box<ClRun>>) -> i32,
    free_run: extern "C" fn(Option<Box<ClRun>>),
    summary: extern "C" fn(Option<&ClRun>, CStruct<ClSummary>) -> i32,
    event: extern "C" fn(Option<&ClRun>, u32, CStruct<ClEvent>) -> i32,
    segment: extern "C" fn(Option<&ClRun>, u32, CStruct<ClSegment>) -> i32,
    ball_at: extern "C" fn(Option<&ClRun>, u32, f64, CStruct<ClSegment>) -> i32,
    rest: extern "C" fn(Option<&ClRun>, u32, CStruct<ClRest>) -> i32,
    next_scene: extern "C" fn(Option<&ClRun>, Out<Box<Scene>>) -> i32,
    cushion_impact: extern "C" fn(Option<&Scene>, CStruct<ClImpact>) -> i32,
    save_recording: extern "C" fn(Option<&ClRun>, CText, CText) -> i32,
}

#[unsafe(no_mangle)]
pub extern "C" fn cushionlab_api(version: u32) -> Option<&'static ClApi> {
    static API: ClApi = ClApi {
        size: size_of::<ClApi>() as u32,
        version: VERSION,
        physics_version: PHYSICS_VERSION,
        reserved: 0,
        last_error,
        load_preset,
        load_scene,
        free_scene: free,
        set_number,
        set_text,
        get_number,
        add_ball,
        move_ball,
        remove_ball,
        find_ball,
        ball_id,
        simulate,
        strike,
        shoot,
        free_run: free,
        summary,
        event,
        segment,
        ball_at,
        rest,
        next_scene,
        cushion_impact,
        save_recording,
    };
    (version <= VERSION).then_some(&API)
}

/// Makes an object and gives the caller its handle. Nothing is made if `out` is null.
fn return_handle<T>(out: Out<Box<T>>, make: impl FnOnce() -> CallResult<T>) -> i32 {
    status(|| {
        non_null(out)?.write(Box::new(make()?));
        Ok(())
    })
}

fn checked_ball_index(scene: &Scene, ball: u32) -> CallResult<usize> {
    let index = ball as usize;
    if index < scene.balls.len() { Ok(index) } else { Err(CallError::BadIndex) }
}

fn run_with(scene: &Scene, strike: Option<Strike>) -> CallResult<ClRun> {
    let scene = Scene { strike, ..scene.clone() };
    scene.validate()?;
    Ok(ClRun { shot: play(scene), outcome: OnceLock::new() })
}

extern "C" fn free<T>(_handle: Option<Box<T>>) {}

extern "C" fn load_preset(source: CText, scene: Out<Box<Scene>>) -> i32 {
    return_handle(scene, || {
        let source = source.read()?;
        Ok(Scene::new(if source.trim_start().starts_with('{') {
            Preset::from_json(source)
        } else {
            Preset::open(source)
        }?))
    })
}

extern "C" fn load_scene(source: CText, scene: Out<Box<Scene>>) -> i32 {
    return_handle(scene, || Ok(Scene::open(source.read()?)?))
}

extern "C" fn set_number(scene: Option<&mut Scene>, key: CText, value: f64) -> i32 {
    status(|| Ok(non_null(scene)?.set(key.read()?, value)?))
}

extern "C" fn set_text(scene: Option<&mut Scene>, key: CText, value: CText) -> i32 {
    status(|| Ok(non_null(scene)?.set(key.read()?, value.read()?)?))
}

extern "C" fn add_ball(scene: Option<&mut Scene>, id: CText, x: f64, y: f64) -> i32 {
    status(|| Ok(non_null(scene)?.add_ball(id.read()?, [x, y]).map(drop)?))
}

extern "C" fn get_number(scene: Option<&Scene>, key: CText, value: Out<f64>) -> i32 {
    status(|| {
        let scene = non_null(scene)?;
        let key = key.read()?;
        non_null(value)?.write(scene.try_get(key)?.to_number()?);
        Ok(())
    })
}

extern "C" fn move_ball(scene: Option<&mut Scene>, id: CText, x: f64, y: f64) -> i32 {
    status(|| Ok(non_null(scene)?.move_ball(id.read()?, [x, y])?))
}

extern "C" fn remove_ball(scene: Option<&mut Scene>, id: CText) -> i32 {
    status(|| Ok(non_null(scene)?.remove_ball(id.read()?)?))
}

extern "C" fn ball_id(scene: Option<&Scene>, ball: u32, id: Out<[u8; ID_BYTES]>) -> i32 {
    status(|| {
        let scene = non_null(scene)?;
        let text = scene.balls[checked_ball_index(scene, ball)?].id.as_bytes();
        non_null(id)?.write([0; ID_BYTES])[..text.len()].copy_from_slice(text);
        Ok(())
    })
}

extern "C" fn find_ball(scene: Option<&Scene>, id: CText, ball: Out<u32>) -> i32 {
    status(|| {
        non_null(ball)?.write(non_null(scene)?.ball_index(id.read()?)? as u32);
        Ok(())
    })
}

extern "C" fn simulate(scene: Option<&Scene>, run: Out<Box<ClRun>>) -> i32 {
    return_handle(run, || run_with(non_null(scene)?, non_null(scene)?.strike))
}

extern "C" fn strike(scene: Option<&Scene>, strike: CStruct<ClStrike>, run: Out<Box<ClRun>>) -> i32 {
    return_handle(run, || {
        let scene = non_null(scene)?;
        let ClStrike { ball, speed, aim_deg, side, top, elevation_deg, roll, roll_deg, .. } = strike.read()?;
        let ball = checked_ball_index(scene, ball)?;
        let adjust = scene.strike.and_then(|strike| strike.adjust);
        run_with(
            scene,
            Some(Strike { ball, speed, aim_deg, side, top, elevation_deg, time: 0.0, roll, roll_deg, adjust }),
        )
    })
}

extern "C" fn shoot(scene: Option<&Scene>, shot: CStruct<ClShot>, run: Out<Box<ClRun>>) -> i32 {
    return_handle(run, || {
        let scene = non_null(scene)?;
        let ClShot { ball, dx, dy, power, sx, sy, tx, ty, spin, .. } = shot.read()?;
        let ball = scene.balls[checked_ball_index(scene, ball)?].id.clone();
        run_with(scene, Some(IntegerShot { ball, dx, dy, power, sx, sy, tx, ty, spin }.strike(scene)?))
    })
}

extern "C" fn summary(run: Option<&ClRun>, summary: CStruct<ClSummary>) -> i32 {
    status(|| summary.write((&non_null(run)?.shot.run).into()))
}

extern "C" fn event(run: Option<&ClRun>, index: u32, event: CStruct<ClEvent>) -> i32 {
    status(|| event.write(non_null(run)?.shot.run.events.get(index as usize).ok_or(CallError::BadIndex)?.into()))
}

extern "C" fn segment(run: Option<&ClRun>, index: u32, segment: CStruct<ClSegment>) -> i32 {
    status(|| {
        let found = non_null(run)?.shot.run.segments.get(index as usize).ok_or(CallError::BadIndex)?;
        segment.write(ClSegment::of(found, found.t, found.motion.start))
    })
}

extern "C" fn ball_at(run: Option<&ClRun>, ball: u32, time: f64, segment: CStruct<ClSegment>) -> i32 {
    status(|| {
        let Shot { scene, run } = &non_null(run)?.shot;
        if time.is_nan() {
            return Err(Error::invalid("time", "is not a number; give seconds").into());
        }
        let time = time.clamp(0.0, run.duration);
        let found = run.segment_at(checked_ball_index(scene, ball)?, time);
        segment.write(ClSegment::of(found, time, found.at(time)))
    })
}

extern "C" fn rest(run: Option<&ClRun>, ball: u32, rest: CStruct<ClRest>) -> i32 {
    status(|| {
        let run = non_null(run)?;
        let ball = checked_ball_index(&run.shot.scene, ball)?;
        let (steps, pocket) = match run.outcome()?.places()[ball] {
            Place::At(steps) => (steps, -1),
            Place::Pocket(pocket) => ([0; 2], pocket as i32),
            Place::OffTable => ([0; 2], -1),
        };
        let (end, state) = run.shot.run.final_state(ball);
        rest.write(ClRest { state: state_number(state), position: end.position(), steps, pocket, ..ClRest::default() })
    })
}

extern "C" fn next_scene(run: Option<&ClRun>, scene: Out<Box<Scene>>) -> i32 {
    return_handle(scene, || Ok(non_null(run)?.outcome()?.next_scene().clone()))
}

extern "C" fn cushion_impact(scene: Option<&Scene>, record: CStruct<ClImpact>) -> i32 {
    status(|| {
        let scene = non_null(scene)?;
        let ClImpact { velocity: [along, into, _], spin, .. } = record.read()?;
        let Impact { velocity, spin, normal_impulse, tangential_impulse, .. } =
            scene.cushion_impact([along, into], spin)?;
        record.write(ClImpact { velocity, spin, normal_impulse, tangential_impulse, ..ClImpact::default() })
    })
}

extern "C" fn save_recording(run: Option<&ClRun>, path: CText, note: CText) -> i32 {
    status(|| {
        let note = if note.is_null() { "" } else { note.read()? };
        Ok(Recording::of(non_null(run)?.shot.clone().into()).with_note(note).save(path.read()?)?)
    })
}
