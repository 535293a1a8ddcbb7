//! Which of run A's events are listed, and stepping through them.

use std::collections::BTreeSet;

use super::{Action, State};
use crate::error::Result;
use crate::sim::model::named_enum;
use crate::sim::run::EventKind;
use crate::workbench::jobs::Traced;

named_enum! {
    /// The kinds that the list can leave out.
    #[derive(PartialOrd, Ord)]
    EventGroup {
        Strokes = "strokes",
        Balls = "ball on ball",
        Cushions = "cushions and jaws",
        Landings = "landings",
        Leaving = "pots and falls",
        Hops = "tiny hops",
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
            EventKind::Pocket | EventKind::OffTable | EventKind::Fall => Self::Leaving,
            EventKind::Roll | EventKind::Spin | EventKind::Rest => Self::Cloth,
        }
    }
}

impl State {
    /// The place of the isolated ball in a run, if there is one and the run has it.
    pub fn isolated_in(&self, traced: &Traced) -> Option<usize> {
        let id = self.isolated.as_ref()?;
        traced.shot.scene.ball_ids().position(|other| other == id)
    }

    pub(super) fn list_events(&mut self) {
        let only = self.isolated_in(self.a());
        if only.is_none() {
            self.isolated = None;
        }
        let traced = self.a();
        let mut notable = traced.folded.notable.iter().peekable();
        let mut listed = Vec::new();
        for (index, event) in traced.shot.run.events.iter().enumerate() {
            let group = EventGroup::of(event.kind, notable.next_if_eq(&&index).is_some());
            if !self.left_out.contains(&group) && only.is_none_or(|ball| event.involves(ball)) {
                listed.push(index);
            }
        }
        self.listed = listed;
    }

    pub(super) fn step_event(&mut self, step: isize) -> Result<()> {
        let events = &self.a().shot.run.events;
        let selected = self.selected.filter(|&index| events[index].t == self.cursor);
        let order = |index: usize| selected.map_or(events[index].t.total_cmp(&self.cursor), |other| index.cmp(&other));
        let mut listed = self.listed.iter().copied();
        let target = if step > 0 {
            listed.find(|&index| order(index).is_gt())
        } else {
            listed.rfind(|&index| order(index).is_lt())
        };
        target.map_or(Ok(()), |index| self.try_apply(Action::Select(index)))
    }
}
