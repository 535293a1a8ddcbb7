//! A track file's units, origin and axes: taken from the user, then from the file, then from the numbers where only
//! one reading fits.

use glam::DVec2;

use super::placing::{self, Placed, samples_mut};
use super::velocity_unit::infer_velocity_unit;
use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::{Error, Result};
use crate::formats::axes::Axes;
use crate::formats::native::builtin;
use crate::formats::units::STRETCHED_REACH;
use crate::formats::{Conventions, Notes, Origin, Reading, Units};
use crate::sim::math::{Bounds, brief};
use crate::track::samples::{CAMERA_TOLERANCE, nearly_all};
use crate::track::{BallTrack, ReadAs, Sample, Track, movement};

/// Room beyond the cushion lines for a ball that drops into a pocket, m.
const POCKET_MARGIN: f64 = 0.1;

/// A kind of file, by how much it settles about its conventions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    /// The format is in seconds and metres from the centre, but has variants.
    KnownFormat,
    /// A table, which settles only what its header names.
    HeadedTable,
    /// Video analysis: the axes are wherever the user put them, so the numbers prove nothing.
    Video,
    /// The format has its origin in a corner, unless the numbers show otherwise.
    CornerOrigin,
}

/// What a file says of its own conventions.
pub struct StatedConventions {
    pub kind: FileKind,
    pub conventions: Conventions,
    /// How the file heads its times, if that says that they are not seconds, but not how long their unit is.
    pub unknown_time_unit: Option<String>,
}

impl StatedConventions {
    pub fn new(kind: FileKind, conventions: Conventions) -> Self {
        Self { kind, conventions, unknown_time_unit: None }
    }
}

fn positions(tracks: &[Track]) -> impl Iterator<Item = DVec2> {
    tracks.iter().flat_map(Track::positions)
}

/// Whether nearly all samples are on the table. A log may have more off it, if most of its balls start on it: up to
/// half of the samples, or any number if no ball that leaves comes back.
fn stays_on_table(tracks: &[Track], is_on_it: impl Fn(DVec2) -> bool) -> bool {
    let balls = || tracks.iter().flat_map(|track| &track.balls);
    let leavers = || balls().filter(|ball| !ball.samples.iter().all(|sample| is_on_it(sample.position)));
    let never_returns = |ball: &BallTrack| {
        let mut after_leaving = ball.samples.iter().skip_while(|sample| is_on_it(sample.position));
        after_leaving.all(|sample| !is_on_it(sample.position))
    };
    let starts_on_it = |ball: &BallTrack| ball.samples.first().is_none_or(|first| is_on_it(first.position));
    let has_few_leavers = || {
        let off_table = positions(tracks).filter(|position| !is_on_it(*position)).count();
        let starters = balls().filter(|ball| starts_on_it(ball)).count();
        let most_start_on_it = 2 * starters > balls().count();
        let half_stay_on_it = 2 * off_table <= positions(tracks).count();
        most_start_on_it && (half_stay_on_it || leavers().all(never_returns))
    };
    // A camera's tracker may take chalk on the rail for a ball. That never moves, and is near.
    let is_only_chalk = || {
        const RAIL_SHARE: f64 = 0.85;
        let is_chalk = |ball_track: &BallTrack| {
            movement::moving(ball_track).is_empty() && is_on_it(RAIL_SHARE * ball_track.start())
        };
        leavers().all(is_chalk) && 3 * leavers().count() <= balls().count()
    };
    nearly_all(tracks, &is_on_it)
        || if tracks.iter().any(Track::is_a_log) { has_few_leavers() } else { is_only_chalk() }
}

/// Refuses a log whose balls travel in z, and hardly in y.
fn check_that_z_is_up(tracks: &[Track]) -> Result<(), AmbiguityDetail> {
    /// Balls that travel this many times as far in z as in y hardly use y.
    const MIN_Z_TRAVEL_RATIO: f64 = 4.0;
    /// A ball that jumps straight along the table also travels in z, but spans less than this share of its span in x.
    const MIN_Z_SPREAD_SHARE: f64 = 0.15;
    let steps = tracks.iter().flat_map(|track| &track.balls).flat_map(|ball| ball.samples.array_windows());
    let travel = |[from, to]: &[Sample; 2]| DVec2::new(to.position.y - from.position.y, to.height - from.height);
    let [in_y, in_z] = steps.map(travel).filter(|travel| !travel.is_nan()).map(DVec2::abs).sum::<DVec2>().to_array();
    let spread = |of: fn(&Sample) -> f64| {
        let values = || tracks.iter().flat_map(Track::all_samples).map(of);
        values().fold(f64::NEG_INFINITY, f64::max) - values().fold(f64::INFINITY, f64::min)
    };
    let spans_z = spread(|sample| sample.height) > MIN_Z_SPREAD_SHARE * spread(|sample| sample.position.x);
    if in_z > MIN_Z_TRAVEL_RATIO * in_y && spans_z {
        let finding = "the balls travel in x and z, so y seems to be up".into();
        return Err(AmbiguityDetail::Mismatch { about: Ambiguity::Axes, finding, answer: "y-up".into() });
    }
    Ok(())
}

fn convert_axes(tracks: &mut [Track], axes: Axes) -> Result<()> {
    for sample in samples_mut(tracks) {
        let converted = axes.vector(sample.position.extend(sample.height));
        if converted.truncate().is_nan() {
            return Err(Error::invalid("axes", "these axes need a z for every position; add it, or choose others"));
        }
        sample.position = converted.truncate();
        sample.height = converted.z;
        sample.velocity = axes.vector(sample.velocity);
        sample.spin = axes.spin(sample.spin);
    }
    Ok(())
}

fn describe(Bounds { min, max }: Bounds) -> String {
    let [left, right, bottom, top] = [min.x, max.x, min.y, max.y].map(|value| brief(value, 4));
    format!("x runs from {left} to {right} and y from {bottom} to {top}")
}

/// Infers from the numbers whichever conventions nobody has stated.
struct Inference<'a> {
    tracks: &'a [Track],
    kind: FileKind,
    unknown_time_unit: Option<String>,
    /// The bounds of the positions as read.
    bounds: Bounds,
    /// Half the size of the user's table, or of a match table for carom.
    half_size: DVec2,
    is_users_table: bool,
    /// How far from the centre a ball could be, on the user's table or on any.
    max_reach: DVec2,
}

/// Brings tracks as read into seconds, and metres from the table's centre.
pub fn normalise(tracks: &mut [Track], stated: &StatedConventions, reading: &Reading, notes: &mut Notes) -> Result<()> {
    if positions(tracks).next().is_none() {
        return Ok(());
    }
    let mut given = reading.conventions.or(stated.conventions);
    if reading.is_preview {
        given = Conventions { axes: given.axes, ..Conventions::default() };
    }
    if let Some(camera) = &reading.camera {
        let seconds = given.time_unit.map_or(Inference::of(tracks, stated, reading)?.seconds(), Ok)?;
        return super::pixels::to_table_coordinates(tracks, camera, &given, seconds, notes);
    }
    let mut ambiguities = Vec::new();
    match given.axes {
        Some(axes) if axes != Axes::OURS => convert_axes(tracks, axes)?,
        None if stated.kind == FileKind::HeadedTable && !reading.is_preview => {
            ambiguities.extend(check_that_z_is_up(tracks).err());
        }
        _ => {}
    }
    let extent_as_logged = describe(
        positions(tracks)
            .map(|place| given.axes.unwrap_or(Axes::OURS).as_logged(place))
            .fold(Bounds::EMPTY, Bounds::including),
    );
    let placed =
        given.outline.map(|outline| placing::by_outline(tracks, outline, &given, reading, notes)).transpose()?;
    if let Some(Placed { units, .. }) = placed {
        given.units = Some(units);
        given.origin = Some(Origin::Centre);
    } else if stated.kind == FileKind::HeadedTable
        && !reading.is_preview
        && given.origin.is_none_or(|origin| origin == Origin::Centre)
    {
        placing::turn_lengthways(tracks, given.units.unwrap_or(Units::METRES), notes);
    }
    let inference = Inference::of(tracks, stated, reading)?;
    if reading.is_preview {
        given = given.or(inference.guess());
    }
    let units = given.units.map_or_else(|| inference.units(notes), Ok);
    let origin = given.origin.map_or_else(|| inference.origin(units.as_ref().ok().copied()), Ok);
    let seconds = given.time_unit.map_or_else(|| inference.seconds(), Ok);
    // Every ambiguity goes into one error, so that one more try is enough.
    ambiguities
        .extend([units.as_ref().err(), origin.as_ref().err(), seconds.as_ref().err()].into_iter().flatten().cloned());
    let (Ok(units), Ok(origin), Ok(seconds), []) = (units, origin, seconds, ambiguities.as_slice()) else {
        return Err(Error::from_ambiguities(ambiguities));
    };
    let has_assumed = given.units.is_none() || given.origin.is_none();
    if has_assumed && matches!(stated.kind, FileKind::HeadedTable | FileKind::CornerOrigin) {
        let assumed = if given.units.is_none() { "metres" } else { "being" };
        let from = if origin == Origin::Centre { "the table's centre" } else { "a corner" };
        let note = format!("positions were taken as {assumed} from {from}");
        notes.add_with_option(note, "; --table, or --units and --origin, say otherwise");
    }

    let Inference { half_size, max_reach, .. } = inference;
    let extent = inference.extent();
    let velocity_unit = given.velocity_unit.unwrap_or(units.metres());
    let spin_unit = given.spin_unit.unwrap_or(1.0);
    let read_as = ReadAs {
        length_unit: units.metres(),
        velocity_unit,
        spin_unit,
        has_given_axes: reading.conventions.axes.is_some(),
        has_given_spin_unit: reading.conventions.spin_unit.is_some(),
        table_size: placed.map(|placed| placed.size),
        ball_radius: given.ball_radius.map(|radius| radius * units.metres()),
    };
    placing::check_sizes(&read_as)?;
    for track in tracks.iter_mut() {
        track.read_as = read_as;
        track.blow_ups.iter_mut().for_each(|(_, t)| *t *= seconds);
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
        // The file's y runs down, so its velocities and spins are seen in a mirror.
        for sample in samples_mut(tracks) {
            sample.velocity = Axes::Y_DOWN.vector(sample.velocity);
            sample.spin = Axes::Y_DOWN.spin(sample.spin);
        }
    }
    if given.velocity_unit.is_none() && !reading.is_preview {
        infer_velocity_unit(tracks, seconds, given.spin_unit.is_none(), notes);
    }
    let half_size = placed.map(|placed| 0.5 * placed.size).or((origin != Origin::Centre).then_some(half_size));
    let room = half_size.map_or(max_reach, |half_size| half_size + POCKET_MARGIN);
    let needs_checking = !reading.is_preview && (reading.conventions.units.is_some() || half_size.is_some());
    if needs_checking && !stays_on_table(tracks, |position| position.abs().cmple(room).all()) {
        return Err(match given.outline {
            Some(outline) => {
                AmbiguityDetail::OutsideTheOutline { outline: outline.to_string(), extent: extent_as_logged }
            }
            None => AmbiguityDetail::OffTheTable { extent },
        }
        .into());
    }
    Ok(())
}

impl<'a> Inference<'a> {
    fn of(tracks: &'a [Track], stated: &StatedConventions, reading: &Reading) -> Result<Self> {
        let half_size_or = |preset: &str| match &reading.table {
            Some(table) => Ok(table.params.half_size()),
            None => builtin::preset(preset).map(|preset| preset.params.half_size()),
        };
        Ok(Self {
            tracks,
            kind: stated.kind,
            unknown_time_unit: stated.unknown_time_unit.clone(),
            bounds: positions(tracks).fold(Bounds::EMPTY, Bounds::including),
            half_size: half_size_or("carom")?,
            is_users_table: reading.table.is_some(),
            max_reach: half_size_or("snooker")? + POCKET_MARGIN,
        })
    }

    /// Conventions under which the paths can at least be drawn.
    fn guess(&self) -> Conventions {
        let reach = self.bounds.min.abs().max(self.bounds.max.abs()).max_element();
        let units = Units::of(if reach > self.max_metres().x { self.half_size.x / reach } else { 1.0 });
        Conventions {
            units: Some(units),
            origin: Some(Origin::Centre),
            time_unit: Some(1e-3),
            ..Conventions::default()
        }
    }

    /// The largest coordinates that could be metres: a whole table's sides, as measured from a corner.
    fn max_metres(&self) -> DVec2 {
        2.0 * self.max_reach
    }

    fn extent(&self) -> String {
        describe(self.bounds)
    }

    fn fits(&self, units: Units, room: DVec2) -> bool {
        stays_on_table(self.tracks, |position| units.to_metres(position).abs().cmple(room).all())
    }

    fn units(&self, notes: &mut Notes) -> Result<Units, AmbiguityDetail> {
        if self.kind == FileKind::Video {
            Err(AmbiguityDetail::UnitsUnstated { extent: self.extent() })
        } else if !self.fits(Units::METRES, self.max_metres()) {
            Err(AmbiguityDetail::TooLargeForMetres { extent: self.extent() })
        } else if self.kind == FileKind::KnownFormat && self.is_stretched() {
            notes.add(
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
        /// A ball may be logged this far beyond tailuge's cushions, m.
        const MAX_OVERSHOOT: f64 = 0.002;
        let reach = self.bounds.min.abs().max(self.bounds.max.abs());
        let stays_on_users_table = self.is_users_table && reach.cmple(self.half_size).all();
        let shortfall = (STRETCHED_REACH - reach).min_element();
        let is_centred = self.bounds.min.min_element() < 0.0;
        let turns_at_its_cushions = (-MAX_OVERSHOOT..2.0 * CAMERA_TOLERANCE).contains(&shortfall);
        is_centred && turns_at_its_cushions && !stays_on_users_table
    }

    /// Infers the origin. Without the units, only an ambiguity that holds in any unit is reported.
    fn origin(&self, known_units: Option<Units>) -> Result<Origin, AmbiguityDetail> {
        let units = known_units.unwrap_or(Units::METRES);
        let is_positive =
            nearly_all(self.tracks, |position| units.to_metres(position).min_element() > -CAMERA_TOLERANCE);
        let is_plainly_centred = self.kind == FileKind::KnownFormat && self.fits(units, self.half_size);
        if self.kind == FileKind::Video {
            Err(AmbiguityDetail::OriginUnstated { extent: self.extent() })
        } else if is_positive && self.kind == FileKind::CornerOrigin {
            Ok(Origin::Corner)
        } else if is_positive && !is_plainly_centred {
            Err(AmbiguityDetail::NoneNegative { extent: self.extent() })
        } else if known_units.is_some() && !self.fits(units, self.max_reach) {
            Err(AmbiguityDetail::OffCentre { extent: self.extent() })
        } else {
            Ok(Origin::Centre)
        }
    }

    /// Times are seconds, unless no two samples are closer than a whole one: those are frames or milliseconds.
    fn seconds(&self) -> Result<f64, AmbiguityDetail> {
        /// A ball with fewer samples may be given only at its start and its end, seconds apart.
        const MIN_SAMPLES: usize = 5;
        if let Some(heading) = &self.unknown_time_unit {
            return Err(AmbiguityDetail::TimeUnitUnknown { heading: heading.clone() });
        }
        let balls = self.tracks.iter().flat_map(|track| &track.balls).filter(|ball| ball.samples.len() >= MIN_SAMPLES);
        let steps = balls.flat_map(|ball| ball.samples.windows(2)).map(|pair| (pair[1].t - pair[0].t).abs());
        match steps.filter(|step| *step > 0.0).reduce(f64::min) {
            Some(step) if step >= 1.0 => Err(AmbiguityDetail::LongForSeconds { step: brief(step, 4) }),
            _ => Ok(1.0),
        }
    }
}
