//! Puts the questions about a file in the command line's words: the options that answer them.

use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::error::Error;
use crate::text::{excerpt, shell_word};

const OUTLINE: &str = "--table=X0,Y0,X1,Y1, two opposite corners of the cushions in the file's own numbers";
const PIXELS: &str = "a video's pixels must go through `cushionlab import` first";
const PIXELS_HERE: &str = "for a video's pixels, give --corners, --image-size and --preset, or --camera";

/// [`with_cli_remedies`], for a command that can read pixels through a camera itself.
pub fn with_camera_remedies(error: Error) -> Error {
    reworded(error, |remedy| remedy.replace(PIXELS, PIXELS_HERE))
}

/// Rewords an error about an ambiguous file to name the options that settle it. Any other is left as it is.
pub fn with_cli_remedies(error: Error) -> Error {
    reworded(error, |remedy| remedy)
}

fn reworded(error: Error, adapt: fn(String) -> String) -> Error {
    if error.ambiguity_details().is_empty() {
        return error;
    }
    let options: Vec<&str> = error.ambiguity_details().iter().map(|detail| option_for(detail.ambiguity())).collect();
    let mut questions: Vec<String> = error.ambiguity_details().iter().map(with_remedy).map(adapt).collect();
    // Only the first question that the outline answers explains it.
    for question in questions.iter_mut().filter(|question| question.contains(OUTLINE)).skip(1) {
        *question = question.replace(OUTLINE, "--table");
    }
    error.reworded(&options.join(", "), questions.join(". Also, "))
}

fn option_for(ambiguity: Ambiguity) -> &'static str {
    match ambiguity {
        Ambiguity::Units => "--units",
        Ambiguity::Origin => "--origin",
        Ambiguity::TimeUnit => "--time-unit",
        Ambiguity::Shot => "--shot",
        Ambiguity::Axes => "--axes",
        Ambiguity::VelocityUnit => "--velocity-unit",
        Ambiguity::SpinUnit => "--spin-unit",
        Ambiguity::Columns => "--column",
        Ambiguity::Table => "--preset",
        Ambiguity::Outline => "--table",
    }
}

fn with_remedy(detail: &AmbiguityDetail) -> String {
    const UNITS: &str = "--units m, cm, mm, in, or the metres in one unit";
    let remedy = match detail {
        AmbiguityDetail::UnitsUnstated { .. } | AmbiguityDetail::TooLargeForMetres { .. } => {
            format!("give {OUTLINE}, or {UNITS}; {PIXELS}")
        }
        AmbiguityDetail::OffTheTable { .. } => {
            format!("give {OUTLINE}, or --preset for another table; {PIXELS}")
        }
        AmbiguityDetail::OutsideTheOutline { .. } => "the corners must be in the same numbers as the positions".into(),
        AmbiguityDetail::OriginUnstated { .. }
        | AmbiguityDetail::NoneNegative { .. }
        | AmbiguityDetail::OffCentre { .. } => {
            format!("give {OUTLINE}; or --origin centre, corner or top-left, and --preset to name the table")
        }
        AmbiguityDetail::LongForSeconds { .. } | AmbiguityDetail::TimeUnitUnknown { .. } => {
            "give --time-unit s, ms, or the seconds in a frame, such as 1/60".into()
        }
        AmbiguityDetail::SeveralShots { first, .. } => format!("choose one, as in --shot {}", shell_word(first)),
        AmbiguityDetail::Mismatch { about, answer, .. } => format!("if so, give {}={answer}", option_for(*about)),
        AmbiguityDetail::ColumnsMissing { missing, .. } => {
            let option = |(quantity, guess): &(&str, Option<String>)| {
                let heading = guess.as_deref().map_or("HEADING".into(), excerpt);
                format!("--column {}", shell_word(&format!("{quantity}={heading}")))
            };
            format!("say which, as in {}", missing.iter().map(option).collect::<Vec<_>>().join(" "))
        }
        AmbiguityDetail::TableUnknown { .. } => "give --preset, such as pool-9ft, snooker or carom".into(),
        AmbiguityDetail::NoSuchShot { .. } => return detail.to_string(),
    };
    format!("{detail}; {remedy}")
}
