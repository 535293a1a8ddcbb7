//! How run A is being looked at: the time cursor, the selection, and which events are listed.

use std::collections::BTreeSet;

use super::selection::Selection;
use crate::sim::model::named_enum;
use crate::sim::run::{Event, EventKind};
use crate::workbench::jobs::Traced;

named_enum! {
    /// The kinds of event that the list can leave out.
    #[derive(PartialOrd, Ord)]
    EventGroup {
        Strokes = "strokes",
        Balls = "ball on ball",
        Cushions = "cushions and jaws",
        Landings = "landings",
        Leaving = "pots and falls",
        Hops = "hops too low to see",
        Cloth = "rolls and stops",
    }
}

impl EventGroup {
    pub fn usually_left_out() -> BTreeSet<Self> {
        [Self::Hops, Self::Cloth].into()
    }

    fn of(kind: EventKind, is_notable: bool) -> Self {
        match kind {
            EventKind::Strike | EventKind::Adjust => Self::Strokes,
            EventKind::Ball => Self::Balls,
            EventKind::Cushion | EventKind::Jaw => Self::Cushions,
            EventKind::Slate if is_notable => Self::Landings,
            EventKind::Slate => Self::Hops,
            EventKind::Pocket | EventKind::OffTable | EventKind::Fall | EventKind::Edge | EventKind::Back => {
                Self::Leaving
            }
            EventKind::Roll | EventKind::Spin | EventKind::Rest => Self::Cloth,
        }
    }
}

pub struct Playback {
    pub cursor: f64,
    pub playing: bool,
    pub speed: f64,
    selection: Option<Selection>,
    /// The selection's place among A's events.
    pub selected: Option<usize>,
    /// The id of the one ball that is shown, if only one is.
    pub isolated: Option<String>,
    /// What the list of events leaves out.
    pub left_out: BTreeSet<EventGroup>,
    /// The places among A's events of those that are listed.
    pub listed: Vec<usize>,
    /// Rises whenever the table and plots should fit their contents again.
    pub framing: u64,
    /// The event that they should then close in on instead.
    pub focus: Option<Event>,
}

impl Playback {
    pub fn new() -> Self {
        Self {
            cursor: 0.0,
            playing: false,
            speed: 1.0,
            selection: None,
            selected: None,
            isolated: None,
            left_out: EventGroup::usually_left_out(),
            listed: Vec::new(),
            framing: 0,
            focus: None,
        }
    }

    /// Goes back to the start, for another shot.
    pub fn reset(&mut self) {
        self.seek(0.0);
        self.deselect();
        self.frame(None);
    }

    pub fn seek(&mut self, time: f64) {
        self.cursor = time;
        self.playing = false;
    }

    pub fn play(&mut self, playing: bool, duration: f64) {
        self.playing = playing;
        if playing && self.cursor >= duration {
            self.cursor = 0.0;
        }
    }

    /// Moves the cursor on by some seconds of the user's time.
    pub fn advance(&mut self, seconds: f64, duration: f64) {
        self.cursor = (self.cursor + self.speed * seconds).min(duration);
        self.playing = self.cursor < duration;
    }

    /// Has the table and the plots fit their contents, or close in on an event.
    pub fn frame(&mut self, focus: Option<Event>) {
        self.framing += 1;
        self.focus = focus;
    }

    /// Selects an event of a run, and goes to it. If the run is not yet A, the selection finds its event when it is.
    pub fn select(&mut self, events: &[Event], index: usize, is_shown: bool) {
        if let Some(event) = events.get(index) {
            self.selection = Some(Selection::of(events, index));
            self.selected = is_shown.then_some(index);
            self.seek(event.t);
        }
    }

    pub fn deselect(&mut self) {
        self.selection = None;
        self.selected = None;
    }

    /// Selects the next listed event, or the one before.
    pub fn step(&mut self, a: &Traced, is_forwards: bool) {
        let events = &a.shot.run.events;
        let selected = self.selected.filter(|&index| events[index].t == self.cursor);
        let order = |index: usize| selected.map_or(events[index].t.total_cmp(&self.cursor), |other| index.cmp(&other));
        let mut listed = self.listed.iter().copied();
        let next = if is_forwards {
            listed.find(|&index| order(index).is_gt())
        } else {
            listed.rfind(|&index| order(index).is_lt())
        };
        if let Some(index) = next {
            self.select(events, index, true);
        }
    }

    /// The place of the isolated ball in a run, if there is one and the run has it.
    pub fn isolated_in(&self, traced: &Traced) -> Option<usize> {
        let id = self.isolated.as_ref()?;
        traced.shot.scene.ball_ids().position(|other| other == id)
    }

    pub fn isolate(&mut self, ball: Option<String>, a: &Traced) {
        self.isolated = ball;
        let only = self.isolated_in(a);
        self.selected.take_if(|index| only.is_some_and(|ball| !a.shot.run.events[*index].involves(ball)));
        self.list_events(a);
    }

    pub fn list(&mut self, group: EventGroup, is_listed: bool, a: &Traced) {
        self.left_out.retain(|other| *other != group);
        self.left_out.extend((!is_listed).then_some(group));
        self.list_events(a);
    }

    /// Finds the selection and the listed events in a new run A.
    pub fn follow(&mut self, a: &Traced, duration: f64) {
        self.cursor = self.cursor.min(duration);
        self.selected = self.selection.and_then(|selection| selection.place_among(&a.shot.run.events));
        self.list_events(a);
    }

    fn list_events(&mut self, a: &Traced) {
        let only = self.isolated_in(a);
        self.isolated.take_if(|_| only.is_none());
        let mut notable = a.folded.notable.iter().peekable();
        self.listed.clear();
        for (index, event) in a.shot.run.events.iter().enumerate() {
            let group = EventGroup::of(event.kind, notable.next_if_eq(&&index).is_some());
            if !self.left_out.contains(&group) && only.is_none_or(|ball| event.involves(ball)) {
                self.listed.push(index);
            }
        }
    }
}
