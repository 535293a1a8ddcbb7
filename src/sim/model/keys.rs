//! The list of inputs, for other programs and for the manual.

use super::{ADJUST_INPUTS, Domain, KIND_INPUTS, PARAMS, RACK_INPUTS, STRIKE_INPUTS, Spec};

/// One input that [`Scene::set`](super::Scene::set) takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// The key, such as `cloth.roll_friction`. In `kinds.<name>.mass`, the name is that of one of a scene's kinds.
    pub name: String,
    /// The unit, which is empty for a pure number.
    pub unit: &'static str,
    /// A sentence for a user.
    pub meaning: &'static str,
    /// The values that the input may be set to.
    pub allowed: Allowed,
}

/// The values that a [`Key`] takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Allowed {
    /// A quantity.
    #[non_exhaustive]
    Number {
        /// The lowest and the highest that are accepted.
        valid: [f64; 2],
        /// A span for a slider.
        typical: [f64; 2],
        /// Whether the value must be a whole number.
        whole: bool,
    },
    /// One of these names.
    Choice(&'static [&'static str]),
    /// True or false.
    Flag,
}

impl Key {
    fn of<T>(spec: &Spec<T>) -> Self {
        let allowed = match spec.domain {
            Domain::Number { range, .. } => {
                Allowed::Number { valid: range.valid.to_array(), typical: range.typical.to_array(), whole: range.whole }
            }
            Domain::Choice { names, .. } => Allowed::Choice(names),
            Domain::Flag { .. } => Allowed::Flag,
        };
        Self { name: spec.key.into(), unit: spec.unit, meaning: spec.doc, allowed }
    }
}

/// Every constant, every part of a stroke or a rack, and every property of a kind, with its unit and range.
///
/// ```
/// use cushionlab::{Allowed, keys};
///
/// let decay = keys().into_iter().find(|key| key.name == "cloth.spin_decay").unwrap();
/// assert_eq!(decay.unit, "rad/s²");
/// assert!(matches!(decay.allowed, Allowed::Number { valid: [0.5, 1000.0], .. }));
/// ```
pub fn keys() -> Vec<Key> {
    let of_kind = |spec: &Spec<_>| Key { name: format!("kinds.<name>.{}", spec.key), ..Key::of(spec) };
    let mut keys: Vec<Key> = PARAMS.iter().map(Key::of).collect();
    keys.extend(STRIKE_INPUTS.iter().map(Key::of));
    keys.extend(ADJUST_INPUTS.iter().map(Key::of));
    keys.extend(RACK_INPUTS.iter().map(Key::of));
    keys.extend(KIND_INPUTS.iter().map(of_kind));
    keys
}
