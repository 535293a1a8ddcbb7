//! The runs on screen, A and B, and those that are kept to compare with: pins and opened files.

use std::collections::VecDeque;
use std::sync::Arc;

use super::choices::{Slot, Source};
use super::editor::Draft;
use crate::formats::Recording;
use crate::lab::audit::Audit;
use crate::output::export::LogFile;
use crate::output::figure::palette::{self, Ink};
use crate::output::figure::picture::PinnedRun;
use crate::progress::Progress;
use crate::sim::model::Scene;
use crate::workbench::jobs::{Jobs, Lane, Preview, Request, Traced, Tracer, Wanted};
use crate::workbench::recovery::PinLook;

pub struct Kept {
    pub name: String,
    pub recording: Recording,
    /// How the run is drawn, if the user pinned it.
    pub pin: Option<PinLook>,
    /// The file, if the run is another engine's log.
    pub log: Option<LogFile>,
}

impl Kept {
    /// A run that came from a file.
    pub fn of(name: String, recording: Recording) -> Self {
        Self { name, recording, pin: None, log: None }
    }

    fn is_shown_by(&self, traced: &Traced) -> bool {
        Arc::ptr_eq(&self.recording.shot, &traced.shot)
    }

    /// A pin's colour.
    pub fn ink(&self) -> Option<Ink> {
        self.pin.map(|pin| palette::PINS[pin.colour % palette::PINS.len()])
    }
}

pub struct Runs {
    pub kept: Vec<Kept>,
    pub source_a: Source,
    pub source_b: Source,
    /// The name of the user's own engine while it is connected, and its newest run.
    pub engine_name: Option<String>,
    pub engine_run: Option<Recording>,
    /// The last runs that were solved. They stay on screen while newer ones are on their way.
    pub preview: Preview,
    /// Whole runs' solve times, µs, oldest first.
    pub solve_times: VecDeque<f64>,
    lane: Lane<Request, Preview>,
}

impl Runs {
    pub fn new(jobs: &Jobs, scene: Scene) -> Self {
        let mut tracer = Tracer::default();
        let first = Request { a: Wanted::Fresh(scene.into()), b: None, pins: Vec::new(), track: None };
        Self {
            kept: Vec::new(),
            source_a: Source::Live,
            source_b: Source::Rival,
            engine_name: None,
            engine_run: None,
            preview: tracer.preview(first, &Progress::new()).expect("nobody can cancel it"),
            solve_times: VecDeque::new(),
            lane: Lane::spawn(jobs, move |request, progress| tracer.preview(request, progress)),
        }
    }

    pub fn is_solving(&self) -> bool {
        self.lane.is_busy()
    }

    /// Whether solving was stopped, so that the runs on screen are not those that were asked for.
    pub fn is_stale(&self) -> bool {
        self.lane.was_cancelled()
    }

    pub fn stop_solving(&self) {
        self.lane.cancel();
    }

    /// The end of the time axis.
    pub fn duration(&self) -> f64 {
        let Preview { a, b, pins, track, .. } = &self.preview;
        let others = b.iter().chain(pins).map(|traced| traced.shot.run.duration);
        others.chain(track.iter().map(|track| track.duration())).fold(a.shot.run.duration, f64::max)
    }

    pub fn source_of(&self, slot: Slot) -> Source {
        match slot {
            Slot::A => self.source_a,
            Slot::B => self.source_b,
        }
    }

    pub fn name_of(&self, source: Source, draft: &Draft) -> String {
        let model = draft.scene.params.cushion.model;
        match source {
            Source::Live if draft.stored.is_some() => format!("{}, as recorded", model.title()),
            Source::Live => model.title().into(),
            Source::Rival => model.rival().title().into(),
            Source::Kept(index) => self.kept[index].name.clone(),
            Source::Engine => self.engine_name.clone().unwrap_or_default(),
            Source::Nothing => "none".into(),
        }
    }

    fn wanted(&self, source: Source, draft: &Draft) -> Option<Wanted> {
        let mut scene = Box::new(draft.scene.clone());
        match source {
            Source::Live => Some(draft.stored.clone().map_or(Wanted::Fresh(scene), Wanted::Stored)),
            Source::Rival => {
                scene.params.cushion.model = scene.params.cushion.model.rival();
                scene.validate().is_ok().then_some(Wanted::Fresh(scene))
            }
            Source::Kept(index) => Some(Wanted::Stored(self.kept[index].recording.clone())),
            Source::Engine => self.engine_run.clone().map(Wanted::Stored),
            Source::Nothing => None,
        }
    }

    fn wanted_in(&self, slot: Slot, draft: &Draft) -> Option<Wanted> {
        match slot {
            Slot::A => self.wanted(self.source_a, draft).or_else(|| self.wanted(Source::Live, draft)),
            Slot::B => self.wanted(self.source_b, draft),
        }
    }

    /// The run that a slot is to show: the one on screen if that is up to date.
    pub fn run_in(&self, slot: Slot, draft: &Draft) -> Option<Wanted> {
        let shown = if slot == Slot::A { Some(&self.preview.a) } else { self.preview.b.as_ref() };
        match (self.wanted_in(slot, draft)?, shown) {
            (Wanted::Fresh(_), Some(traced)) if !self.is_solving() && !self.is_stale() => {
                let solve_time = Some(traced.solve_time);
                Some(Wanted::Stored(Recording { solve_time, ..Recording::of(traced.shot.clone()) }))
            }
            (wanted, _) => Some(wanted),
        }
    }

    /// Asks for the runs that the draft and the choice of A and B call for.
    pub fn solve(&mut self, draft: &Draft) {
        let Some(a) = self.wanted_in(Slot::A, draft) else { return };
        let track = if self.source_a == Source::Live { draft.track.clone() } else { None };
        let pins = self.other_pins(&draft.scene).map(|kept| kept.recording.clone()).collect();
        self.lane.ask(Request { a, b: self.wanted_in(Slot::B, draft), pins, track });
    }

    /// Takes in newer runs, and returns whether there were any.
    pub fn poll(&mut self) -> bool {
        const RUNS_REMEMBERED: usize = 240;
        let Some(preview) = self.lane.poll() else { return false };
        self.preview = preview;
        if self.shown_audit().is_none() {
            self.solve_times.push_back(self.preview.a.solve_time);
        }
        self.solve_times.drain(..self.solve_times.len().saturating_sub(RUNS_REMEMBERED));
        true
    }

    pub fn place_of(&self, recording: &Recording) -> Option<usize> {
        self.kept.iter().position(|kept| Arc::ptr_eq(&kept.recording.shot, &recording.shot))
    }

    /// Keeps a run, and makes it B.
    pub fn keep(&mut self, run: Kept) {
        let place = self.place_of(&run.recording);
        self.source_b = Source::Kept(place.unwrap_or(self.kept.len()));
        match place {
            Some(place) => self.kept[place].pin = self.kept[place].pin.or(run.pin),
            None => self.kept.push(run),
        }
    }

    pub fn remove(&mut self, place: usize) {
        self.kept.remove(place);
        for (source, instead) in [(&mut self.source_a, Source::Live), (&mut self.source_b, Source::Rival)] {
            *source = match *source {
                Source::Kept(index) if index == place => instead,
                Source::Kept(index) if index > place => Source::Kept(index - 1),
                other => other,
            };
        }
    }

    pub fn forget_the_engine(&mut self) {
        self.engine_name = None;
        self.engine_run = None;
        for (source, instead) in [(&mut self.source_a, Source::Live), (&mut self.source_b, Source::Rival)] {
            if *source == Source::Engine {
                *source = instead;
            }
        }
    }

    /// The number of a new pin, and the colour that is least used.
    pub fn next_pin(&self) -> (usize, PinLook) {
        let pins = || self.kept.iter().filter(|kept| kept.pin.is_some());
        let is_free = |number: &usize| !pins().any(|kept| kept.name.starts_with(&format!("Pin {number},")));
        let uses = |colour: &usize| pins().filter(|kept| kept.pin.is_some_and(|pin| pin.colour == *colour)).count();
        let colour = (0..palette::PINS.len()).min_by_key(uses).unwrap_or_default();
        ((pins().count() + 1..).find(is_free).unwrap_or_default(), PinLook { colour, is_shown: true })
    }

    /// Whether a run's paths would mean anything on the table that is shown.
    pub fn is_on_this_table(&self, kept: &Kept, live: &Scene) -> bool {
        /// A calibration moves a table's rails by less than this, and the next size of table by more, m.
        const SAME_SIZE: f64 = 0.05;
        let shown = match self.source_a {
            Source::Kept(index) => self.kept[index].recording.scene(),
            _ => live,
        };
        kept.recording.scene().params.half_size().distance(shown.params.half_size()) < SAME_SIZE
    }

    /// The pins that are switched on, and are neither A nor B.
    fn other_pins(&self, live: &Scene) -> impl Iterator<Item = &Kept> {
        let is_wanted = move |(place, kept): &(usize, &Kept)| {
            kept.pin.is_some_and(|pin| pin.is_shown)
                && self.is_on_this_table(kept, live)
                && ![self.source_a, self.source_b].contains(&Source::Kept(*place))
        };
        self.kept.iter().enumerate().filter(is_wanted).map(|(_, kept)| kept)
    }

    /// The pin that is run B, if one is.
    pub fn pin_in_b(&self) -> Option<&Kept> {
        let Source::Kept(place) = self.source_b else { return None };
        Some(&self.kept[place]).filter(|kept| kept.pin.is_some())
    }

    /// Every pin that is drawn, run B among them, for a picture.
    pub fn drawn_pins(&self, live: &Scene) -> Vec<PinnedRun> {
        let drawn = |kept: &Kept| {
            Some(PinnedRun { name: kept.name.clone(), ink: kept.ink()?, shot: kept.recording.shot.clone() })
        };
        self.other_pins(live).chain(self.pin_in_b()).filter_map(drawn).collect()
    }

    /// The pin that a run on screen is, with its colour.
    pub fn pin_shown_by(&self, traced: &Traced) -> Option<(&Kept, Ink)> {
        let kept = self.kept.iter().find(|kept| kept.is_shown_by(traced))?;
        Some((kept, kept.ink()?))
    }

    /// The file, if a run is a log.
    pub fn log_in(&self, source: Source) -> Option<&LogFile> {
        let Source::Kept(index) = source else { return None };
        self.kept[index].log.as_ref()
    }

    /// The audit of the run that is on screen as A, if that is a log.
    pub fn shown_audit(&self) -> Option<&Audit> {
        Some(&self.kept.iter().find(|kept| kept.is_shown_by(&self.preview.a))?.log.as_ref()?.audit)
    }
}
