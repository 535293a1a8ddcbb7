//! What a reader repaired or assumed, for the user to see.

use std::collections::BTreeMap;

use crate::track::shot_choices::BadShot;

#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Each note's text, and an ending that names a command-line option.
    messages: Vec<(String, &'static str)>,
    repairs: BTreeMap<&'static str, Repairs>,
    /// The shots of a file that could not be read. Whoever opens it decides whether the rest will do.
    pub bad_shots: Vec<BadShot>,
}

/// All the repairs of one kind.
#[derive(Clone, Debug)]
struct Repairs {
    count: usize,
    first_place: String,
}

impl Notes {
    pub fn add(&mut self, text: impl Into<String>) {
        self.add_with_option(text, "");
    }

    pub fn add_with_option(&mut self, text: impl Into<String>, option: &'static str) {
        self.messages.push((text.into(), option));
    }

    pub fn without_options(mut self) -> Self {
        self.messages.iter_mut().for_each(|(_, option)| *option = "");
        self
    }

    /// Counts one more repair of a kind. Only the first one's place is kept.
    pub fn count(&mut self, repair: &'static str, place: impl FnOnce() -> String) {
        self.repairs.entry(repair).or_insert_with(|| Repairs { count: 0, first_place: place() }).count += 1;
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.messages.iter().map(|(text, option)| format!("{text}{option}")).collect();
        for (repair, Repairs { count, first_place }) in &self.repairs {
            lines.push(format!("{repair}: {count} (first: {first_place})"));
        }
        lines
    }
}
