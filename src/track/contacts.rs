//! The contacts that can be read off a track: to flag a fit that has others, and to plot measured rebounds.

use glam::DVec2;

use super::movement::MOVED;
use super::turns::{self, OUTWARD};
use super::{BallTrack, Sample, Track};
use crate::sim::math::degrees_of;
use crate::sim::model::Params;
use crate::sim::run::Shot;

/// How a run's contacts differ from a track's. The run is sampled at the track's times and read in the same way.
pub fn difference(track: &Track, shot: &Shot) -> Option<String> {
    track.balls.iter().enumerate().find_map(|(ball, measured)| {
        let sample = |sample: &Sample| Sample::new(sample.t, shot.run.place_at(ball, sample.t));
        let simulated = BallTrack { id: String::new(), samples: measured.samples.iter().map(sample).collect() };
        let travel = |trail: &BallTrack| {
            trail.samples.iter().map(|sample| sample.position.distance(trail.start())).fold(0.0, f64::max)
        };
        let cushions = |trail: &BallTrack| {
            // In a corner the order is a matter of millimetres, so only the number on each cushion is compared.
            let turns = turns::at_rails(trail, &shot.scene.params);
            OUTWARD.map(|side| turns.iter().filter(|(_, into)| *into == side).count())
        };
        let id = &measured.id;
        let [seen, made] = [measured, &simulated].map(cushions);
        match [measured, &simulated].map(travel) {
            [real, fitted] if real > 3.0 * MOVED && fitted < MOVED => {
                Some(format!("ball {id} is hit in the track but not in the fit"))
            }
            [real, fitted] if fitted > 3.0 * MOVED && real < MOVED => {
                Some(format!("ball {id} is hit in the fit but not in the track"))
            }
            _ if seen != made => Some(format!(
                "ball {id} meets other cushions: {} in the track, {} in the fit",
                seen.iter().sum::<usize>(),
                made.iter().sum::<usize>()
            )),
            _ => None,
        }
    })
}

/// Angles of incidence and of rebound, in degrees from the cushion, wherever a few clean samples lie either side.
pub fn rebounds(track: &Track, params: &Params) -> Vec<[f64; 2]> {
    const REACH: usize = 4;
    let mut angles = Vec::new();
    for trail in &track.balls {
        let turns = turns::at_rails(trail, params);
        let alone = |index: usize| turns.iter().filter(|(other, _)| other.abs_diff(index) <= REACH + 1).count() == 1;
        for &(index, into) in
            turns.iter().filter(|(index, _)| *index >= REACH && index + REACH < trail.samples.len() && alone(*index))
        {
            let chord = |from: usize, to: usize| trail.samples[to].position - trail.samples[from].position;
            let arriving = chord(index - REACH, index - 1);
            let leaving = chord(index + 1, index + REACH);
            let along = into.perp() * arriving.dot(into.perp()).signum();
            if arriving.length().min(leaving.length()) > 0.03 && arriving.dot(into) > 0.0 && leaving.dot(into) < 0.0 {
                angles.push(
                    [arriving, leaving].map(|chord| degrees_of(DVec2::new(chord.dot(along), chord.dot(into).abs()))),
                );
            }
        }
    }
    angles
}
