//! The programs that a scene can be exported to.

use super::translation::Translation;
use super::{pooltool, tailuge};
use crate::error::Result;
use crate::sim::model::{Fixtures, named_enum};
use crate::sim::run::Shot;

named_enum! {
    Program {
        Tailuge = "tailuge",
        Pooltool = "pooltool",
    }
}

impl Program {
    /// The extensions of the files that can be written for this program, the best first.
    pub fn formats(self) -> &'static [&'static str] {
        match self {
            Self::Tailuge => &["json"],
            Self::Pooltool => &["py", "json"],
        }
    }

    /// Writes a shot in this program's terms. `format` is one of [`Self::formats`].
    pub fn translate(self, shot: &Shot, format: &str) -> Result<Translation> {
        let mut translation = match self {
            Self::Tailuge => tailuge::write::worker_input(shot),
            Self::Pooltool if format == "py" => pooltool::script::script(shot),
            Self::Pooltool => pooltool::write::system(shot),
        }?;
        let scene = &shot.scene;
        if scene.fixtures != Fixtures::default() {
            translation.notes.push("the scene's own walls, noses and gates are left out".into());
        }
        if let Some(strike) = scene.strike {
            translation.notes.extend(strike.adjust.map(|_| "the adjust line is left out".into()));
            translation.notes.extend(
                (strike.time > 0.0).then(|| format!("its clock starts at the stroke, {} s on ours", strike.time)),
            );
        }
        Ok(translation)
    }
}
