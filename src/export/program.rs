//! A scene written for another program, with how far off it will be there.

use std::path::Path;

use super::format_of;
use crate::engine::simulate;
use crate::error::{Error, Result};
use crate::files;
use crate::foreign::{Program, ReadBack, Translation};
use crate::math::brief;
use crate::measure::distance::separation;
use crate::run::Shot;

/// What there is to say of a file that was written for another program.
pub struct Exported {
    /// The furthest that a ball ends from ours when the file is read back and run here, m. `None` if it cannot be.
    pub distance: Option<f64>,
    /// That in words, and then what could not be carried over.
    pub notes: Vec<String>,
}

/// The path's extension chooses the format.
pub fn for_program(program: Program, shot: &Shot, path: &Path) -> Result<Exported> {
    let format = format_of(path, program.formats())?;
    if format == "py" && files::stem(path).eq_ignore_ascii_case(program.name()) {
        let message = format!("a script of this name would import itself in place of {program}; choose another name");
        return Err(Error::format(message).in_file(path.display()));
    }
    let Translation { text, mut notes, read_back } = program.translate(shot, format)?;
    files::write_text(path, &text)?;
    let distance = distance_at_the_end(shot, read_back);
    let finding = match &distance {
        Ok(metres) => format!("read back and run as it is, its balls end up to {} m from ours", brief(*metres, 2)),
        Err(error) => format!("how far off it will be is not known, as it cannot be read back: {error}"),
    };
    notes.insert(0, finding);
    Ok(Exported { distance: distance.ok(), notes })
}

fn distance_at_the_end(ours: &Shot, ReadBack { scene, ids }: ReadBack) -> Result<f64> {
    let scene = scene?;
    let theirs = simulate(&scene);
    let apart =
        |(ball, id): (usize, &String)| Ok(separation(&ours.run, ball, &theirs, scene.ball_index(id)?)(f64::INFINITY));
    ids.iter().enumerate().map(apart).try_fold(0.0, |most: f64, distance: Result<f64>| Ok(most.max(distance?)))
}
