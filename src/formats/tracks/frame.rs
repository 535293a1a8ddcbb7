//! Units and origin: taken from the user, then from the file, then from the numbers where only one reading fits.

use glam::DVec2;

use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::{Error, Result};
use crate::formats::axes::Axes;
use crate::formats::native::builtin;
use crate::formats::units::STRETCHED_REACH;
use crate::formats::{Frame, Notes, Origin, Reading, Units};
use crate::sim::math::{Bounds, brief};
use crate::track::samples::{CAMERA_SLACK, nearly_all};
use crate::track::{BallTrack, Sample, Track};

/// Room beyond the cushion lines for a ball that drops into a pocket, m.
const POCKET_ROOM: f64 = 0.1;

/// How much a kind of file settles about its frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// The format is in seconds and metres from the centre, but has variants.
    Format,
    /// Only what the header names.
    Header,
    /// Video analysis: the axes are wherever the user put them, so the numbers prove nothing.
    Video,
    /// The format has its origin in a corner, unless the numbers show otherwise.
    Cornered,
}

/// What a file says of its own frame.
pub struct Stated {
    pub source: Source,
    pub frame: Frame,
    /// How the file heads its times, if that says that they are not seconds, but not how long their unit is.
    pub unknown_time_unit: Option<String>,
}

impl Stated {
    pub fn new(source: Source, frame: Frame) -> Self {
        Self { source, frame, unknown_time_unit: None }
    }
}

pub fn positions(tracks: &[Track]) -> impl Iterator<Item = DVec2> {
    tracks.iter().flat_map(Track::positions)
}

/// The same for being on the table. In a log that is up to half, and up to all of a ball that starts on it and leaves.
fn keep_to_the_table(tracks: &[Track], is_on_it: impl Fn(DVec2) -> bool) -> bool {
    let trails = || tracks.iter().flat_map(|track| &track.balls);
    let leavers = || trails().filter(|trail| !trail.samples.iter().all(|sample| is_on_it(sample.position)));
    let never_returns = |trail: &BallTrack| {
        let mut after_leaving = trail.samples.iter().skip_while(|sample| is_on_it(sample.position));
        after_leaving.all(|sample| !is_on_it(sample.position))
    };
    let starts_on_it = |trail: &BallTrack| trail.samples.first().is_none_or(|first| is_on_it(first.position));
    let has_few_leavers = || {
        let strays = positions(tracks).filter(|position| !is_on_it(*position)).count();
        let starters = trails().filter(|trail| starts_on_it(trail)).count();
        2 * starters > trails().count() && (2 * strays <= positions(tracks).count() || leavers().all(never_returns))
    };
    nearly_all(tracks, &is_on_it) || (tracks.iter().any(Track::is_a_log) && has_few_leavers())
}

fn samples_mut(tracks: &mut [Track]) -> impl Iterator<Item = &mut Sample> {
    tracks.iter_mut().flat_map(|track| &mut track.balls).flat_map(|trail| &mut trail.samples)
}

/// Refuses a log whose balls travel in z, and hardly in y.
fn check_that_z_is_up(tracks: &[Track]) -> Result<(), AmbiguityDetail> {
    let steps = tracks.iter().flat_map(|track| &track.balls).flat_map(|trail| trail.samples.array_windows());
    let travel = |[from, to]: &[Sample; 2]| DVec2::new(to.position.y - from.position.y, to.height - from.height);
    let [in_y, in_z] = steps.map(travel).filter(|travel| !travel.is_nan()).map(DVec2::abs).sum::<DVec2>().to_array();
    let spread = |of: fn(&Sample) -> f64| {
        let values = || tracks.iter().flat_map(Track::all_samples).map(of);
        values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min)
    };
    // A ball that jumps straight along the table also travels in z, but not for so much of the way.
    let is_flat = spread(|sample| sample.height) > 0.15 * spread(|sample| sample.position.x);
    if in_z > 4.0 * in_y && is_flat {
        let finding = "the balls travel in x and z, so y seems to be up".into();
        return Err(AmbiguityDetail::Mismatch { about: Ambiguity::Axes, finding, answer: "y-up".into() });
    }
    Ok(())
}

fn turn(tracks: &mut [Track], axes: Axes) -> Result<()> {
    for sample in samples_mut(tracks) {
        let turned = axes.vector(sample.position.extend(sample.height));
        if turned.truncate().is_nan() {
            return Err(Error::invalid("axes", "these axes need a z for every position; add it, or choose others"));
        }
        sample.position = turned.truncate();
        sample.height = turned.z;
        sample.velocity = axes.vector(sample.velocity);
        sample.spin = axes.spin(sample.spin);
    }
    Ok(())
}

/// What there is to go on where nobody has stated the frame.
struct Evidence<'a> {
    tracks: &'a [Track],
    source: Source,
    unknown_time_unit: Option<String>,
    /// Of the positions as read.
    bounds: Bounds,
    /// Half the size of the user's table, or of a match table for carom.
    half_size: DVec2,
    is_users_table: bool,
    /// How far from the centre a ball could be, on the user's table or on any.
    largest: DVec2,
}

/// Brings tracks as read into seconds, and metres from the table's centre.
pub fn place(tracks: &mut [Track], stated: &Stated, reading: &Reading, notes: &mut Notes) -> Result<()> {
    if positions(tracks).next().is_none() {
        return Ok(());
    }
    let mut given = reading.frame.or(stated.frame);
    if let Some(camera) = &reading.camera {
        let seconds = given.time_unit.map_or(Evidence::of(tracks, stated, reading)?.seconds(), Ok)?;
        return super::pixels::place(tracks, camera, &given, seconds, notes);
    }
    let mut doubts = Vec::new();
    match given.axes {
        Some(axes) if axes != Axes::OURS => turn(tracks, axes)?,
        None if stated.source == Source::Header && !reading.is_a_sketch => {
            doubts.extend(check_that_z_is_up(tracks).err());
        }
        _ => {}
    }
    let evidence = Evidence::of(tracks, stated, reading)?;
    if reading.is_a_sketch {
        given = given.or(evidence.guess());
    }
    let units = given.units.map_or_else(|| evidence.units(notes), Ok);
    let origin = given.origin.map_or_else(|| evidence.origin(units.as_ref().ok().copied()), Ok);
    let seconds = given.time_unit.map_or_else(|| evidence.seconds(), Ok);
    // All that is in doubt is asked at once.
    doubts.extend([units.as_ref().err(), origin.as_ref().err(), seconds.as_ref().err()].into_iter().flatten().cloned());
    let (Ok(units), Ok(origin), Ok(seconds), []) = (units, origin, seconds, doubts.as_slice()) else {
        return Err(Error::from_doubts(doubts));
    };
    if matches!(stated.source, Source::Header | Source::Cornered) && (given.units.is_none() || given.origin.is_none()) {
        let assumed = if given.units.is_none() { "metres" } else { "being" };
        let from = if origin == Origin::Centre { "the table's centre" } else { "a corner" };
        let note = format!("positions were taken as {assumed} from {from}");
        notes.say_with_option(note, "; --units and --origin say otherwise");
    }

    let Evidence { half_size, largest, .. } = evidence;
    let extent = evidence.extent();
    let velocity_unit = given.velocity_unit.unwrap_or(units.metres());
    let spin_unit = given.spin_unit.unwrap_or(1.0);
    for track in tracks.iter_mut().filter(|track| track.is_a_log()) {
        track.velocity_unit = velocity_unit;
        track.spin_unit = spin_unit;
    }
    for track in tracks.iter_mut() {
        track.corner = match origin {
            Origin::Centre => track.corner,
            Origin::Corner => Some(-half_size),
            Origin::TopLeft => Some(half_size * DVec2::new(-1.0, 1.0)),
        };
    }
    for sample in samples_mut(tracks) {
        sample.height *= units.metres();
        sample.velocity *= velocity_unit;
        sample.spin *= spin_unit;
        let position = units.to_metres(sample.position);
        sample.t *= seconds;
        sample.position = match origin {
            Origin::Centre => position,
            Origin::Corner => position - half_size,
            Origin::TopLeft => (position - half_size) * DVec2::new(1.0, -1.0),
        };
    }
    if origin == Origin::TopLeft {
        // Its y runs down, so its velocities and spins are seen in a mirror.
        for sample in samples_mut(tracks) {
            sample.velocity = Axes::Y_DOWN.vector(sample.velocity);
            sample.spin = Axes::Y_DOWN.spin(sample.spin);
        }
    }
    let room = if origin == Origin::Centre { largest } else { half_size + POCKET_ROOM };
    let needs_checking = reading.frame.units.is_some() || origin != Origin::Centre;
    if needs_checking && !reading.is_a_sketch && !keep_to_the_table(tracks, |position| position.abs().cmple(room).all())
    {
        return Err(AmbiguityDetail::OffTheTable { extent }.into());
    }
    Ok(())
}

impl<'a> Evidence<'a> {
    fn of(tracks: &'a [Track], stated: &Stated, reading: &Reading) -> Result<Self> {
        let half_size_or = |preset: &str| match &reading.table {
            Some(table) => Ok(table.params.half_size()),
            None => builtin::preset(preset).map(|preset| preset.params.half_size()),
        };
        Ok(Self {
            tracks,
            source: stated.source,
            unknown_time_unit: stated.unknown_time_unit.clone(),
            bounds: positions(tracks).fold(Bounds::EMPTY, Bounds::including),
            half_size: half_size_or("carom")?,
            is_users_table: reading.table.is_some(),
            largest: half_size_or("snooker")? + POCKET_ROOM,
        })
    }

    /// A frame in which the paths can at least be drawn.
    fn guess(&self) -> Frame {
        let reach = self.bounds.min.abs().max(self.bounds.max.abs()).max_element();
        let units = Units::of(if reach > 2.0 * self.largest.x { self.half_size.x / reach } else { 1.0 });
        Frame { units: Some(units), origin: Some(Origin::Centre), time_unit: Some(1e-3), ..Frame::default() }
    }

    fn extent(&self) -> String {
        let Bounds { min, max } = self.bounds;
        let [left, right, bottom, top] = [min.x, max.x, min.y, max.y].map(|value| brief(value, 4));
        format!("x runs from {left} to {right} and y from {bottom} to {top}")
    }

    fn fits(&self, units: Units, room: DVec2) -> bool {
        keep_to_the_table(self.tracks, |position| units.to_metres(position).abs().cmple(room).all())
    }

    fn units(&self, notes: &mut Notes) -> Result<Units, AmbiguityDetail> {
        if self.source == Source::Video {
            Err(AmbiguityDetail::UnitsUnstated { extent: self.extent() })
        } else if !self.fits(Units::METRES, 2.0 * self.largest) {
            Err(AmbiguityDetail::TooLargeForMetres { extent: self.extent() })
        } else if self.source == Source::Format && self.is_stretched() {
            notes.say(
                "the balls turn at the cushions of tailuge's stretched table, so lengths were scaled by 0.9389; \
                 --units m keeps them",
            );
            Ok(Units::STRETCHED)
        } else {
            Ok(Units::METRES)
        }
    }

    /// Whether the balls go beyond the table and turn just where tailuge's cushions are.
    fn is_stretched(&self) -> bool {
        let reach = self.bounds.min.abs().max(self.bounds.max.abs());
        let stays_on_users_table = self.is_users_table && reach.cmple(self.half_size).all();
        let shortfall = (STRETCHED_REACH - reach).min_element();
        self.bounds.min.min_element() < 0.0
            && (-0.002..2.0 * CAMERA_SLACK).contains(&shortfall)
            && !stays_on_users_table
    }

    /// Without the units, only what holds in any unit can be doubted.
    fn origin(&self, known_units: Option<Units>) -> Result<Origin, AmbiguityDetail> {
        let units = known_units.unwrap_or(Units::METRES);
        let is_positive = nearly_all(self.tracks, |position| units.to_metres(position).min_element() > -CAMERA_SLACK);
        let is_plainly_centred = self.source == Source::Format && self.fits(units, self.half_size);
        if self.source == Source::Video {
            Err(AmbiguityDetail::OriginUnstated { extent: self.extent() })
        } else if is_positive && self.source == Source::Cornered {
            Ok(Origin::Corner)
        } else if is_positive && !is_plainly_centred {
            Err(AmbiguityDetail::NoneNegative { extent: self.extent() })
        } else if known_units.is_some() && !self.fits(units, self.largest) {
            Err(AmbiguityDetail::OffCentre { extent: self.extent() })
        } else {
            Ok(Origin::Centre)
        }
    }

    /// Times are seconds, unless no two samples are closer than a whole one: those are frames or milliseconds.
    fn seconds(&self) -> Result<f64, AmbiguityDetail> {
        if let Some(heading) = &self.unknown_time_unit {
            return Err(AmbiguityDetail::TimeUnitUnknown { heading: heading.clone() });
        }
        let trails = self.tracks.iter().flat_map(|track| &track.balls).filter(|trail| trail.samples.len() > 4);
        let steps = trails.flat_map(|trail| trail.samples.windows(2)).map(|pair| (pair[1].t - pair[0].t).abs());
        match steps.filter(|step| *step > 0.0).reduce(f64::min) {
            Some(step) if step >= 1.0 => Err(AmbiguityDetail::LongForSeconds { step: brief(step, 4) }),
            _ => Ok(1.0),
        }
    }
}
