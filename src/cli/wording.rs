//! Puts a question about a file in the command line's words: the option that answers it.

use crate::ambiguity::{Ambiguity, Doubt};
use crate::error::Error;

pub fn with_options(error: Error) -> Error {
    let Some(doubt) = error.doubt() else { return error };
    let ask_units = |finding: String| {
        let options = "--units m, cm, mm, in, or the metres in one unit, and --preset for another table";
        let of_pixels = "for a video's pixels, give --corners and --image-size, or --camera";
        error.reworded("--units", format!("{finding}; give {options}; {of_pixels}"))
    };
    match doubt {
        Doubt::FrameUnstated { extent } => {
            ask_units(format!("the file states neither its unit of length nor its --origin ({extent})"))
        }
        Doubt::OffTheTable { extent } => {
            ask_units(format!("with these units and this --origin the balls are off the table ({extent})"))
        }
        Doubt::TooLargeForMetres { .. } => ask_units(doubt.to_string()),
        Doubt::OriginUnstated { .. } | Doubt::NoneNegative { .. } | Doubt::OffCentre { .. } => {
            let options = "--origin centre, corner or top-left, and --preset for another table";
            error.reworded("--origin", format!("{doubt}; give {options}"))
        }
        Doubt::LongForSeconds { .. } | Doubt::TimeUnitUnknown { .. } => {
            error.reworded("--time-unit", format!("{doubt}; give --time-unit s, ms, or the seconds in a frame"))
        }
        Doubt::SeveralShots { first, .. } => {
            error.reworded("--shot", format!("{doubt}; choose one, as in --shot {first}"))
        }
        Doubt::Mismatch { about, answer, .. } => {
            let option = match about {
                Ambiguity::Axes => "--axes",
                Ambiguity::SpinUnit => "--spin-unit",
                _ => "--velocity-unit",
            };
            error.reworded(option, format!("{doubt}; if so, give {option}={answer}"))
        }
        Doubt::NoSuchShot { .. } => error.reworded("--shot", doubt.to_string()),
    }
}
