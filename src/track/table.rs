//! Which of the usual tables some tracks were measured on, as shown by where their balls turn.

use glam::DVec2;

use super::samples::{CAMERA_TOLERANCE, nearly_all};
use super::turns::{OUTWARD, reversals};
use super::{BallTrack, Track};
use crate::ambiguity::AmbiguityDetail;
use crate::error::Result;
use crate::sim::math::Interval;
use crate::sim::model::{Edge, Params, Preset};

/// A ball that turns back with no other ball near, as it does at a cushion.
struct ObservedTurn<'a> {
    track: &'a Track,
    direction: DVec2,
    /// How far out in that direction the ball's centre can have turned, m.
    reach: Interval,
}

impl ObservedTurn<'_> {
    /// How far out in its direction a ball turns on a table, m.
    fn cushion_of(&self, table: &Params) -> f64 {
        table.room().dot(self.direction.abs()) - self.track.shift_on_to(table).dot(self.direction)
    }

    fn is_at_a_cushion_of(&self, table: &Params) -> bool {
        self.reach.contains(self.cushion_of(table))
    }

    fn is_in_the_open_on(&self, table: &Params) -> bool {
        /// Nearer than this to a cushion, a turn that misses it speaks against the table, m.
        const MIN_CUSHION_GAP: f64 = 0.15;
        self.reach.high < self.cushion_of(table) - MIN_CUSHION_GAP
    }
}

/// Whether most turns are at a table's cushions.
fn explains(table: &Params, turns: &[ObservedTurn<'_>]) -> bool {
    /// With this many turns at a table's cushions, turns in the open can be put down to balls that were not tracked.
    const MIN_CONVINCING_TURNS: usize = 4;
    let at_cushions = turns.iter().filter(|turn| turn.is_at_a_cushion_of(table)).count();
    let in_the_open = turns.iter().filter(|turn| turn.is_in_the_open_on(table)).count();
    let ignored = if at_cushions >= MIN_CONVINCING_TURNS { in_the_open } else { 0 };
    2 * at_cushions > turns.len() - ignored
}

fn turns_of<'a>(track: &'a Track, ball_track: &BallTrack) -> Vec<ObservedTurn<'a>> {
    /// Two of the largest balls touch at this distance, with a camera's error, m.
    const CONTACT_DISTANCE: f64 = 0.08;
    /// The turn is beyond the nearest sample by half a step, or more if the ball comes back slower.
    const SHARE_OF_A_STEP: f64 = 0.75;
    let turn = |direction: DVec2, index: usize| {
        let [before, nearest, after] = [index - 1, index, index + 1].map(|index| ball_track.samples[index]);
        let steps = [before, after].map(|neighbour| nearest.position - neighbour.position);
        let touching = CONTACT_DISTANCE + steps[0].length().max(steps[1].length());
        let mut others = track.balls.iter().filter(|other| other.id != ball_track.id);
        if others.any(|other| other.at(nearest.t).distance(nearest.position) < touching) {
            return None;
        }
        let seen = nearest.position.dot(direction);
        let unseen = SHARE_OF_A_STEP * steps[0].dot(direction).max(steps[1].dot(direction));
        Some(ObservedTurn {
            track,
            direction,
            reach: Interval::new(seen - CAMERA_TOLERANCE, seen + unseen + CAMERA_TOLERANCE),
        })
    };
    let towards =
        |direction| reversals(ball_track, direction).into_iter().filter_map(move |index| turn(direction, index));
    OUTWARD.into_iter().flat_map(towards).collect()
}

/// Whether the balls keep within a table, and are few enough for its games.
pub fn has_room(table: &Params, tracks: &[Track]) -> bool {
    /// No game without pockets has more.
    const MAX_CAROM_BALLS: usize = 4;
    let has_pockets = table.table.edge == Edge::Pockets;
    let throat = if has_pockets { 2.0 * table.ball.radius } else { 0.0 };
    let room = table.room() + CAMERA_TOLERANCE + throat;
    let shift = tracks.first().map_or(DVec2::ZERO, |track| track.shift_on_to(table));
    (has_pockets || tracks.iter().all(|track| track.balls.len() <= MAX_CAROM_BALLS))
        && nearly_all(tracks, |position| (position + shift).abs().cmple(room).all())
}

/// The one usual table whose cushions are where most turns are.
pub fn shown_by(tracks: &[Track], tables: Vec<Preset>) -> Result<Preset> {
    /// A table that explains this share of what the best one does is not ruled out.
    const RIVAL_SHARE: f64 = 0.8;
    let mut turns = Vec::new();
    for track in tracks {
        turns.extend(track.balls.iter().flat_map(|ball_track| turns_of(track, ball_track)));
    }
    let mut candidates: Vec<(usize, Preset)> = Vec::new();
    for table in tables.into_iter().filter(|table| has_room(&table.params, tracks)) {
        candidates.push((turns.iter().filter(|turn| turn.is_at_a_cushion_of(&table.params)).count(), table));
    }
    let most = candidates.iter().map(|(explained, _)| *explained).max().unwrap_or(0);
    candidates.retain(|(explained, _)| *explained as f64 >= RIVAL_SHARE * most as f64);
    let reason = match &candidates[..] {
        _ if turns.is_empty() => "no ball is seen to turn at a cushion".into(),
        all if !all.iter().any(|(_, table)| explains(&table.params, &turns)) => {
            "the balls do not turn at the cushions of any usual table".into()
        }
        [(_, only)] => return Ok(only.clone()),
        several => {
            let names: Vec<&str> = several.iter().map(|(_, table)| table.name()).collect();
            format!("the balls could be turning at the cushions of {}", names.join(" or "))
        }
    };
    Err(AmbiguityDetail::TableUnknown { reason }.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::native::builtin::usual_tables;
    use crate::sim::engine::play;
    use crate::sim::math::random::Random;
    use crate::sim::model::{Scene, Strike};

    /// A firm stroke on a lone ball, seen at 60 Hz with a millimetre of noise until it is potted.
    fn filmed(table: &Preset, random: &mut Random) -> Track {
        let mut scene = Scene::new(table.clone());
        scene.add_ball("cue", [random.between(-0.5, 0.5), random.between(-0.3, 0.3)]).unwrap();
        let aim_deg = random.between(-180.0, 180.0);
        scene.strike = Some(Strike { speed: random.between(1.0, 3.0), aim_deg, ..Strike::default() });
        let shot = play(scene);
        let times = (0..(60.0 * shot.run.duration) as u32).map(|frame| f64::from(frame) / 60.0);
        let mut track = shot.sampled_at("1".into(), times);
        for sample in &mut track.balls[0].samples {
            sample.position += 0.001 * DVec2::new(random.normal(), random.normal());
        }
        track
    }

    #[test]
    fn one_shot_nearly_always_shows_its_table_and_never_another() {
        let mut random = Random::new(1, 0);
        for table in usual_tables().unwrap() {
            let mut shown = 0;
            for _ in 0..40 {
                if let Ok(found) = shown_by(&[filmed(&table, &mut random)], usual_tables().unwrap()) {
                    assert_eq!(found.name, table.name);
                    shown += 1;
                }
            }
            assert!(shown >= 30, "{}: {shown}", table.name);
        }
    }

    #[test]
    fn a_table_of_another_size_is_not_taken_for_a_usual_one() {
        let mut eight_foot = Preset::open("pool-9ft").unwrap();
        eight_foot.params.table.length = 2.24;
        eight_foot.params.table.width = 1.12;
        let mut random = Random::new(2, 0);
        let tracks: Vec<Track> = (0..5).map(|_| filmed(&eight_foot, &mut random)).collect();
        assert!(shown_by(&tracks, usual_tables().unwrap()).unwrap_err().to_string().contains("any usual table"));
    }
}
