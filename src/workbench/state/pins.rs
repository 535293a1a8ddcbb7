//! Runs that are kept to compare with: pinned runs, and opened files.

use std::sync::Arc;

use super::{Action, Source, State};
use crate::formats::Recording;
use crate::output::export::LogFile;
use crate::output::figure::palette::{self, Ink};
use crate::workbench::jobs::Traced;
use crate::workbench::recovery::PinLook;

pub struct Kept {
    pub name: String,
    pub recording: Recording,
    /// If the user pinned it.
    pub pin: Option<PinLook>,
    /// The file, if the run is another engine's log.
    pub(super) log: Option<LogFile>,
}

impl Kept {
    /// A run that came from a file.
    pub(super) fn of(name: String, recording: Recording) -> Self {
        Self { name, recording, pin: None, log: None }
    }

    pub fn is_shown_by(&self, traced: &Traced) -> bool {
        Arc::ptr_eq(&self.recording.shot, &traced.shot)
    }

    /// `None` unless it is a pin.
    pub fn ink(&self) -> Option<Ink> {
        self.pin.map(|pin| palette::PINS[pin.colour % palette::PINS.len()])
    }
}

/// A change to one pin.
pub enum PinEdit {
    Rename(String),
    Restyle(PinLook),
    /// Makes its scene the live one.
    GoBack,
    Remove,
}

impl State {
    /// Keeps a run, and shows it as B.
    pub fn keep(&mut self, run: Kept) {
        let place = self.kept.iter().position(|kept| Arc::ptr_eq(&kept.recording.shot, &run.recording.shot));
        self.source_b = Source::Kept(place.unwrap_or(self.kept.len()));
        match place {
            Some(place) => self.kept[place].pin = self.kept[place].pin.or(run.pin),
            None => self.kept.push(run),
        }
        self.solve();
    }

    pub(super) fn pin(&mut self) {
        let pins = || self.kept.iter().filter(|kept| kept.pin.is_some());
        let is_free = |number: &usize| !pins().any(|kept| kept.name.starts_with(&format!("Pin {number},")));
        let number = (pins().count() + 1..).find(is_free).unwrap_or_default();
        let uses = |colour: &usize| pins().filter(|kept| kept.pin.is_some_and(|pin| pin.colour == *colour)).count();
        let colour = (0..palette::PINS.len()).min_by_key(uses).unwrap_or_default();
        self.with_run_a(move |recording, _| {
            let name = format!("Pin {number}, {}", recording.scene().params.cushion.model.title());
            Ok(Action::Keep(Kept { pin: Some(PinLook { colour, is_shown: true }), ..Kept::of(name, recording) }))
        });
    }

    pub(super) fn edit_pin(&mut self, place: usize, edit: PinEdit) {
        let Some(kept) = self.kept.get_mut(place) else { return };
        match edit {
            PinEdit::Rename(name) => return kept.name = name,
            PinEdit::Restyle(look) => {
                kept.pin = Some(look);
                if !look.is_shown && self.source_b == Source::Kept(place) {
                    self.source_b = Source::Nothing;
                }
            }
            PinEdit::GoBack => {
                let scene = kept.recording.scene().clone();
                return self.apply(Action::Replace(scene.into()));
            }
            // A log stays among the runs, since its audit needs it.
            PinEdit::Remove if kept.log.is_some() => kept.pin = None,
            PinEdit::Remove => {
                self.kept.remove(place);
                for (source, instead) in [(&mut self.source_a, Source::Live), (&mut self.source_b, Source::Rival)] {
                    *source = match *source {
                        Source::Kept(index) if index == place => instead,
                        Source::Kept(index) if index > place => Source::Kept(index - 1),
                        other => other,
                    };
                }
            }
        }
        self.solve();
    }

    /// Whether a run's paths would mean anything on the table that is shown.
    pub fn is_on_this_table(&self, kept: &Kept) -> bool {
        let shown = match self.source_a {
            Source::Kept(index) => self.kept[index].recording.scene(),
            _ => self.scene(),
        };
        kept.recording.scene().params.half_size().distance(shown.params.half_size()) < 0.05
    }

    /// Those that are switched on, and are neither A nor B.
    pub(super) fn other_pins(&self) -> Vec<Recording> {
        let is_wanted = |(place, kept): &(usize, &Kept)| {
            kept.pin.is_some_and(|pin| pin.is_shown)
                && self.is_on_this_table(kept)
                && ![self.source_a, self.source_b].contains(&Source::Kept(*place))
        };
        self.kept.iter().enumerate().filter(is_wanted).map(|(_, kept)| kept.recording.clone()).collect()
    }

    /// The pin that a run on screen is, with its colour.
    pub fn pin_shown_by(&self, traced: &Traced) -> Option<(&Kept, Ink)> {
        let kept = self.kept.iter().find(|kept| kept.is_shown_by(traced))?;
        Some((kept, kept.ink()?))
    }
}
