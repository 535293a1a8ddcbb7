//! The kinds of thing that a file can hold.

use std::path::Path;

use super::Recording;
use crate::ambiguity::AmbiguityDetail;
use crate::error::{Error, ErrorKind, Result};
use crate::sim::model::{Preset, Scene};
use crate::track::Track;
use crate::track::camera::Camera;

/// Whatever a file turns out to hold.
#[derive(Clone, Debug)]
pub enum Document {
    Scene(Box<Scene>),
    Preset(Box<Preset>),
    Recording(Box<Recording>),
    Tracks(Vec<Track>),
    Camera(Box<Camera>),
}

impl Document {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Scene(_) => "a scene",
            Self::Preset(_) => "a preset",
            Self::Recording(_) => "a recording",
            Self::Tracks(_) => "a set of measured tracks",
            Self::Camera(_) => "a camera",
        }
    }

    /// The error for a file of the wrong kind.
    pub fn wrong_kind(&self, wanted: &str, path: &Path) -> Error {
        Error::new(ErrorKind::Invalid, format!("this is {}; give {wanted}", self.noun()))
            .in_file(super::disk::name(path))
    }
}

/// The shot with the wanted id, or the only one.
pub fn choose_shot<T>(mut shots: Vec<T>, id: impl Fn(&T) -> &str, wanted: Option<&str>) -> Result<T> {
    let index = match (wanted, &shots[..]) {
        (_, []) => return Err(Error::format("it holds no shots; give a file with at least one")),
        (Some(wanted), _) => shots.iter().position(|shot| id(shot) == wanted).ok_or_else(|| {
            AmbiguityDetail::NoSuchShot { message: Error::unknown("shot", wanted, shots.iter().map(&id)).to_string() }
        })?,
        (None, [_]) => 0,
        (None, [first, ..]) => {
            return Err(AmbiguityDetail::SeveralShots { count: shots.len(), first: id(first).into() }.into());
        }
    };
    Ok(shots.swap_remove(index))
}
