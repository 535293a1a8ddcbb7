//! A scene written for another program, with how far off it will be there.

use std::path::Path;

use super::format_of;
use crate::error::{Error, Result};
use crate::formats;
use crate::formats::foreign::{Program, ReadBack, Translation};
use crate::lab::measure::distance::separation;
use crate::sim::engine::simulate;
use crate::sim::math::brief;
use crate::sim::model::Regime;
use crate::sim::run::{EventKind, Shot};

/// What there is to say of a file that was written for another program.
pub struct Exported {
    /// The furthest that a ball ends from ours when the file is read back and run here, m. `None` if it cannot be.
    pub distance: Option<f64>,
    /// The distance in words, and then what could not be carried over.
    pub notes: Vec<String>,
}

/// Writes a shot for another program. The path's extension chooses the format.
pub fn for_program(program: Program, shot: &Shot, path: &Path) -> Result<Exported> {
    let format = format_of(path, program.formats())?;
    if format == "py" && formats::stem(path).eq_ignore_ascii_case(program.name()) {
        let message = format!("a script of this name would import itself in place of {program}; choose another name");
        return Err(Error::format(message).in_file(path.display()));
    }
    let Translation { text, mut notes, read_back } = program.translate(shot, format)?;
    formats::write_text(path, &text)?;
    let distance = distance_at_the_end(shot, read_back);
    let finding = match &distance {
        Ok(metres) => format!("read back and run as it is, its balls end up to {} m from ours", brief(*metres, 2)),
        Err(error) => format!("how far off it will be is not known, as it cannot be read back: {error}"),
    };
    let caveat = what_reading_back_hides(shot).map(|cause| format!("; there they may end anywhere, as {cause}"));
    notes.insert(0, finding + &caveat.unwrap_or_default());
    Ok(Exported { distance: distance.ok(), notes })
}

/// Reading back uses our engine, so it cannot show what the other program does by laws that we do not have.
fn what_reading_back_hides(shot: &Shot) -> Option<&'static str> {
    shot.run.events.iter().find_map(|event| match (event.kind, event.regime) {
        (EventKind::Ball, Some(Regime::Cluster)) => Some("it takes balls that meet at once a pair at a time"),
        (_, Some(Regime::Held)) => Some("it has its own way with a ball that stays in contact"),
        (EventKind::Jaw, _) => Some("a ball touches a jaw, and its jaws are not ours"),
        _ => None,
    })
}

fn distance_at_the_end(ours: &Shot, ReadBack { scene, ids }: ReadBack) -> Result<f64> {
    let scene = scene?;
    let theirs = simulate(&scene);
    let apart =
        |(ball, id): (usize, &String)| Ok(separation(&ours.run, ball, &theirs, scene.ball_index(id)?)(f64::INFINITY));
    ids.iter().enumerate().map(apart).try_fold(0.0, |most: f64, distance: Result<f64>| Ok(most.max(distance?)))
}
