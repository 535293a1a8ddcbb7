//! What a reader repaired or assumed, for the user to see.

use std::collections::BTreeMap;

use crate::track::control::BadShot;

#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// Each with how it goes on where there is a command line.
    said: Vec<(String, &'static str)>,
    repairs: BTreeMap<&'static str, Repairs>,
    /// Those of a file's shots that could not be read. Whoever opens it decides whether the rest will do.
    pub bad_shots: Vec<BadShot>,
}

/// All the repairs of one kind.
#[derive(Clone, Debug)]
struct Repairs {
    count: usize,
    first_place: String,
}

impl Notes {
    pub fn say(&mut self, text: impl Into<String>) {
        self.say_with_option(text, "");
    }

    pub fn say_with_option(&mut self, text: impl Into<String>, option: &'static str) {
        self.said.push((text.into(), option));
    }

    pub fn without_options(mut self) -> Self {
        self.said.iter_mut().for_each(|(_, option)| *option = "");
        self
    }

    /// Counts one more repair of a kind. Only the first one's place is kept.
    pub fn count(&mut self, repair: &'static str, place: impl FnOnce() -> String) {
        self.repairs.entry(repair).or_insert_with(|| Repairs { count: 0, first_place: place() }).count += 1;
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines: Vec<String> = self.said.iter().map(|(text, option)| format!("{text}{option}")).collect();
        for (repair, Repairs { count, first_place }) in &self.repairs {
            lines.push(format!("{repair}: {count} (first: {first_place})"));
        }
        lines
    }
}
