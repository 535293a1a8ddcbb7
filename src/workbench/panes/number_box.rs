//! A box that shows a number, says when that is rounded, and reads one as people type it.

use egui::{Context, DragValue, Id, RichText, Ui, Widget};

use crate::error::Error;
use crate::sim::math::brief;
use crate::text::excerpt;

/// Where a box leaves its refusal for the end of the frame.
fn refusal_id() -> Id {
    Id::unique("refused number")
}

pub fn suffix(unit: &str) -> String {
    if matches!(unit, "" | "°") { unit.into() } else { format!(" {unit}") }
}

/// The number itself if that is short, and otherwise marked as rounded.
fn shown(value: f64) -> String {
    const MAX_FIGURES: usize = 7;
    let short = brief(value, MAX_FIGURES);
    // A change of unit leaves a few of the last bits over.
    if short == brief(value, 14) { short } else { format!("≈{}", brief(value, 4)) }
}

/// While it is typed in, it has every figure. `step` is the change for each point dragged.
pub fn of(value: &mut f64, unit: &str, step: f64) -> impl Widget {
    move |ui: &mut Ui| {
        let before = *value;
        let context = ui.ctx().clone();
        let id = ui.next_auto_id();
        let format = |value: f64| {
            let text = shown(value);
            if text.starts_with('≈') && context.memory(|memory| memory.has_focus(id)) {
                value.to_string()
            } else {
                text
            }
        };
        let parse = |text: &str| {
            let number = if text == shown(before) { Some(before) } else { read(text, unit) };
            if number.is_none() && !text.trim().is_empty() {
                let unit = if unit.is_empty() { String::new() } else { format!(", in {unit}") };
                let message =
                    format!("\"{}\" was not understood. Type a number such as 1.25 or 1 1/4{unit}.", excerpt(text));
                context.data_mut(|data| data.insert_temp(refusal_id(), message));
            }
            number
        };
        let typed = DragValue::new(value).speed(step).update_while_editing(false).max_decimals(9);
        ui.add(
            typed
                .custom_formatter(|value, _| format(value))
                .custom_parser(parse)
                .suffix(RichText::new(suffix(unit)).small()),
        )
    }
}

/// Why a box kept its number in this frame, if one did.
pub fn refusal(context: &Context) -> Option<Error> {
    context.data_mut(|data| data.remove_temp::<String>(refusal_id())).map(Error::format)
}

/// A decimal or a fraction, with or without the box's own unit.
fn read(text: &str, unit: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches(unit).trim_end().replace(',', ".");
    let number = match text.split_once('/') {
        None => text.parse().ok()?,
        Some((head, denominator)) => {
            let (sign, head) = head.strip_prefix('-').map_or((1.0, head), |rest| (-1.0, rest));
            let (whole, numerator) = head.split_once(' ').unwrap_or(("0", head));
            let [whole, numerator, denominator] =
                [whole, numerator, denominator].map(|part| part.trim().parse::<u32>().ok().map(f64::from));
            sign * (whole? + numerator? / denominator?)
        }
    };
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::{read, shown};

    #[test]
    fn a_number_is_shown_as_it_is_or_marked_as_rounded() {
        assert_eq!([-123.4567, 0.1 + 0.2, 8.512_345_678, -0.0].map(shown), ["-123.4567", "0.3", "≈8.512", "0"]);
    }

    #[test]
    fn fractions_and_the_boxes_own_unit_are_read_and_nothing_else() {
        for (text, number) in [("72 in", 72.0), ("1 1/4", 1.25), ("-1 1/2in", -1.5), ("3/8", 0.375), (" 0,5 ", 0.5)] {
            assert_eq!(read(text, "in"), Some(number), "{text}");
        }
        for text in ["72 cm", "nan", "inf", "1/0", "1 -1/4", "in"] {
            assert_eq!(read(text, "in"), None, "{text}");
        }
    }
}
