//! What game engines do: apply a step's friction at its start, then sweep every ball along a straight line.
//!
//! This is semi-implicit Euler, first-order in the step. Flight keeps its exact parabola, since a straight climb
//! would gain height for nothing.

use super::World;
use super::contact::Scratch;
use super::observer::Observer;
use super::world::Halt;
use crate::sim::model::{BallState, MotionState, Work};
use crate::sim::physics::curve;
use crate::sim::run::{Alarm, AlarmKind, Ending, Step};

pub fn solve(world: &mut World, scratch: &mut Scratch, time_limit: f64, observer: &mut impl Observer) -> Halt {
    let fixed = world.params.fixed;
    // Nothing moves before a late strike, so the steps up to it are skipped.
    let idle_time = world.strike.map_or(0.0, |strike| strike.time.min(time_limit));
    let mut step_count = ((idle_time * fixed.rate) as u64).saturating_sub(1);
    loop {
        step_count += 1;
        world.step_end = step_count as f64 / fixed.rate;
        for ball in 0..world.run.bodies.len() {
            apply_friction(world, ball, 1.0 / fixed.rate);
        }
        let mut iterations = 0;
        loop {
            let next = world.next_time();
            observer.detected();
            if next >= world.step_end {
                break;
            }
            if next > time_limit {
                world.advance(time_limit);
                return Halt::Ended(Ending::TimeLimit);
            }
            world.advance(next);
            iterations += u32::from(world.resolve(scratch));
            observer.resolved(next, world.run.events.len());
            if let Some(halt) = world.halt_reason() {
                return halt;
            }
            if f64::from(iterations) >= fixed.iterations && world.next_time() < world.step_end {
                let detail =
                    || format!("a step needed more than {iterations} iterations; raise fixed.iterations or fixed.rate");
                Alarm::raise(&mut world.run.alarms, next, AlarmKind::Budget, detail);
                world.ignore_contacts();
                break;
            }
        }
        if iterations > 0 {
            let penetration = world.penetration(world.step_end);
            world.run.steps.push(Step { t: world.step_end, iterations, penetration });
        }
        if world.is_at_rest() {
            return Halt::Ended(Ending::Rest);
        }
        if world.step_end > time_limit {
            world.advance(time_limit);
            return Halt::Ended(Ending::TimeLimit);
        }
        world.advance(world.step_end);
        if let Some(halt) = world.halt_reason() {
            return halt;
        }
    }
}

/// Gives a free ball the velocity and spin that it would have a step from now.
fn apply_friction(world: &mut World, ball: usize, step: f64) {
    let before = world.state(ball);
    let old_motion = world.segment(ball).motion;
    if old_motion.held || !old_motion.state.in_play() || old_motion.state == MotionState::Resting {
        return;
    }
    let body = world.run.bodies[ball];
    let cloth = world.cloth(ball);
    if !before.is_on_cloth(body.radius) || world.statuses[ball].pocket.is_some() {
        world.launch(ball, before);
        return;
    }
    let mut state = before;
    let mut time_left = step;
    let mut absorbed = Work::NONE;
    while time_left > 0.0 && !state.is_still() {
        let (motion, duration) = cloth.motion(&state);
        let elapsed = duration.min(time_left);
        let work = motion.work(&body, elapsed);
        absorbed.travel += work.travel;
        absorbed.spin += work.spin;
        state = if duration <= time_left { cloth.finish(&motion, duration) } else { motion.after(elapsed) };
        time_left -= elapsed;
    }
    if world.curve(ball) != 0.0 {
        state = curve::turn(&state, step * curve::rate(world.curve(ball), &old_motion, &world.params));
    }
    let kept = (1.0 - world.params.fixed.drag * step).max(0.0);
    absorbed.travel += (1.0 - kept * kept) * (body.translational_energy(&state) + body.rotational_energy(&state));
    let after = BallState { position: before.position, velocity: state.velocity * kept, spin: state.spin * kept };
    world.continue_on_cloth(ball, after, absorbed);
}
