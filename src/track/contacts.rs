//! The contacts that can be read off a track: to flag a fit that has others, and to plot measured rebounds.

use glam::DVec2;

use super::movement::MIN_DISPLACEMENT;
use super::turns::{self, OUTWARD};
use super::{BallTrack, Sample, Track};
use crate::sim::math::degrees_of;
use crate::sim::model::Params;
use crate::sim::run::Shot;

/// How a run's contacts differ from a track's. The run is sampled at the track's times and read in the same way.
pub fn difference(track: &Track, shot: &Shot) -> Option<String> {
    /// A ball that travels farther was surely hit. The margin keeps a slight touch from raising a flag, m.
    const HIT_DISTANCE: f64 = 3.0 * MIN_DISPLACEMENT;
    track.balls.iter().enumerate().find_map(|(ball, measured)| {
        let sample = |sample: &Sample| Sample::new(sample.t, shot.run.place_at(ball, sample.t));
        let simulated = BallTrack { id: String::new(), samples: measured.samples.iter().map(sample).collect() };
        let travel = |ball_track: &BallTrack| {
            ball_track.samples.iter().map(|sample| sample.position.distance(ball_track.start())).fold(0.0, f64::max)
        };
        let cushions = |ball_track: &BallTrack| {
            // In a corner the order is a matter of millimetres, so only the number on each cushion is compared.
            let turns = turns::at_rails(ball_track, &shot.scene.params);
            OUTWARD.map(|side| turns.iter().filter(|(_, into)| *into == side).count())
        };
        let id = &measured.id;
        let [measured_cushions, fitted_cushions] = [measured, &simulated].map(cushions);
        match [measured, &simulated].map(travel) {
            [real, fitted] if real > HIT_DISTANCE && fitted < MIN_DISPLACEMENT => {
                Some(format!("ball {id} is hit in the track but not in the fit"))
            }
            [real, fitted] if fitted > HIT_DISTANCE && real < MIN_DISPLACEMENT => {
                Some(format!("ball {id} is hit in the fit but not in the track"))
            }
            _ if measured_cushions != fitted_cushions => Some(format!(
                "ball {id} meets other cushions: {} in the track, {} in the fit",
                measured_cushions.iter().sum::<usize>(),
                fitted_cushions.iter().sum::<usize>()
            )),
            _ => None,
        }
    })
}

/// Angles of incidence and of rebound, in degrees from the cushion, wherever a few clean samples lie either side.
pub fn rebounds(track: &Track, params: &Params) -> Vec<[f64; 2]> {
    /// The samples on each side of a turn that give its directions.
    const REACH: usize = 4;
    /// A shorter chord's direction is lost in a camera's noise, m.
    const MIN_CHORD: f64 = 0.03;
    let mut angles = Vec::new();
    for ball_track in &track.balls {
        let turns = turns::at_rails(ball_track, params);
        let is_alone = |index: usize| turns.iter().filter(|(other, _)| other.abs_diff(index) <= REACH + 1).count() == 1;
        let has_samples_around = |index: usize| index >= REACH && index + REACH < ball_track.samples.len();
        for &(index, into) in turns.iter().filter(|(index, _)| has_samples_around(*index) && is_alone(*index)) {
            let chord = |from: usize, to: usize| ball_track.samples[to].position - ball_track.samples[from].position;
            let arriving = chord(index - REACH, index - 1);
            let leaving = chord(index + 1, index + REACH);
            let along = into.perp() * arriving.dot(into.perp()).signum();
            let rebounds = arriving.dot(into) > 0.0 && leaving.dot(into) < 0.0;
            if rebounds && arriving.length().min(leaving.length()) > MIN_CHORD {
                angles.push(
                    [arriving, leaving].map(|chord| degrees_of(DVec2::new(chord.dot(along), chord.dot(into).abs()))),
                );
            }
        }
    }
    angles
}
