//! What one heading of a log names: `vx`, `vel_x`, `cue.angularVelocity.z`, `omega_y2`.

use crate::formats::axes::AXIS_NAMES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Position,
    Velocity,
    Spin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heading {
    pub quantity: Quantity,
    /// 0, 1 or 2, for x, y or z.
    pub axis: usize,
    /// The heading's other words, run together in lower case. In wide form they name the ball.
    pub owner: String,
}

/// The words for each quantity. An earlier quantity wins, so that an angular velocity is a spin.
const WORDS: [(Quantity, &[&str]); 3] = [
    (Quantity::Spin, &["w", "ω", "omega", "spin", "ang", "angular", "angvel", "angularvelocity", "av", "avel", "rvel"]),
    (Quantity::Velocity, &["v", "vel", "velocity", "speed", "lin", "linear", "linvel", "linearvelocity"]),
    (Quantity::Position, &["p", "pos", "position", "loc", "location"]),
];

/// A heading's words in lower case, split at punctuation, at a capital, and where digits begin or end.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let is_one_word = |a: &char, b: &char| {
        a.is_alphanumeric()
            && b.is_alphanumeric()
            && a.is_numeric() == b.is_numeric()
            && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(is_one_word).filter(|word| word[0].is_alphanumeric());
    words.map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}

fn quantity_of(word: &str) -> Option<Quantity> {
    WORDS.iter().find(|(_, words)| words.contains(&word)).map(|(quantity, _)| *quantity)
}

impl Heading {
    /// Parses a heading whose unit has been taken off.
    pub fn of(name: &str) -> Option<Self> {
        let mut words = words(name);
        if words == ["height"] {
            return Some(Self { quantity: Quantity::Position, axis: 2, owner: String::new() });
        }
        let axis_in = |word: &str| {
            let is_axis = |axis: &&str| {
                word.strip_suffix(*axis).is_some_and(|rest| rest.is_empty() || quantity_of(rest).is_some())
            };
            AXIS_NAMES.iter().position(is_axis)
        };
        let (index, axis) = words.iter().enumerate().rev().find_map(|(index, word)| Some((index, axis_in(word)?)))?;
        words[index].pop();
        let is_named = |quantity: &Quantity| words.iter().any(|word| quantity_of(word) == Some(*quantity));
        let quantity = WORDS.iter().map(|(quantity, _)| *quantity).find(is_named).unwrap_or(Quantity::Position);
        let owner = words.into_iter().filter(|word| quantity_of(word).is_none()).collect();
        Some(Self { quantity, axis, owner })
    }

    /// Whether a heading says `p`, which is position to an engine and momentum to a physicist.
    pub fn has_the_symbol_p(name: &str) -> bool {
        words(name).iter().any(|word| ["p", "px", "py", "pz"].contains(&word.as_str()))
    }

    /// The heading's index among [`Sample::LOG_COLUMNS`](crate::track::Sample::LOG_COLUMNS). `None` for x and y.
    pub fn logged_column(&self) -> Option<usize> {
        match self.quantity {
            Quantity::Position => (self.axis == 2).then_some(0),
            Quantity::Velocity => Some(1 + self.axis),
            Quantity::Spin => Some(4 + self.axis),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_understood() {
        for (name, quantity, axis, owner) in [
            ("vx", Quantity::Velocity, 0, ""),
            ("Vel_Y", Quantity::Velocity, 1, ""),
            ("posZ", Quantity::Position, 2, ""),
            ("px", Quantity::Position, 0, ""),
            ("cue.angularVelocity.z", Quantity::Spin, 2, "cue"),
            ("omega_y2", Quantity::Spin, 1, "2"),
            ("red wx", Quantity::Spin, 0, "red"),
            ("rvel.x", Quantity::Spin, 0, ""),
        ] {
            assert_eq!(Heading::of(name), Some(Heading { quantity, axis, owner: owner.into() }), "{name}");
        }
        assert_eq!(["index", "energy", "ax"].map(Heading::of), [None, None, None]);
    }
}
