//! The set of shots: adding, removing, showing, opening and saving them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Draft, State, View};
use crate::error::{Error, Result};
use crate::formats::disk::sources;
use crate::formats::{self, Overrides};
use crate::lab::tuning::{self, Case, ShotSet};
use crate::sim::engine::try_simulate;
use crate::sim::model::Scene;
use crate::text::counted;
use crate::workbench::jobs::{Lineup, ShotList, under_constants_of};

#[derive(Clone, Default)]
pub struct Shots {
    pub list: ShotList,
    /// The one that was shown last.
    pub(super) current: usize,
    /// Whether the live scene is still that one, so that an edit of the scene is an edit of the set.
    is_live: bool,
    /// The file that it was opened from, which saving it may replace.
    file: Option<PathBuf>,
    /// As it was opened.
    opened: ShotList,
}

impl Shots {
    /// The live scene's place in the set.
    pub fn live_place(&self) -> Option<usize> {
        self.is_live.then_some(self.current)
    }

    /// The same, for a live scene that is something else.
    pub(super) fn let_go(&self) -> Self {
        Self { is_live: false, ..self.clone() }
    }

    pub(super) fn follow(&mut self, live: &Scene) {
        if self.is_live && *self.list[self.current] != *live {
            Arc::make_mut(&mut self.list)[self.current] = live.clone().into();
        }
    }

    fn unused_name(&self, wish: &str) -> String {
        let stem = if wish.is_empty() { "Shot" } else { wish };
        let names = [stem.to_owned()].into_iter().chain((2..).map(|number: usize| format!("{stem} {number}")));
        names.into_iter().find(|name| self.list.iter().all(|shot| shot.name != *name)).unwrap_or_default()
    }
}

/// A set, and then the shots of earlier ones, named so that they can be told from its own.
pub(super) fn joined(set: &[Arc<Scene>], earlier: &[Arc<Scene>]) -> Vec<Arc<Scene>> {
    let renamed =
        |shot: &Arc<Scene>| Arc::new(Scene { name: format!("{} (earlier set)", shot.name), ..Scene::clone(shot) });
    let earlier = earlier.iter().map(|shot| if set.is_empty() { shot.clone() } else { renamed(shot) });
    set.iter().cloned().chain(earlier).collect()
}

impl State {
    pub(super) fn lineup(&self) -> Lineup {
        let shots = &self.draft.shots;
        Lineup { shots: shots.list.clone(), live: self.scene().clone(), place: shots.live_place() }
    }

    pub(super) fn change_shots(&mut self, change: impl FnOnce(&mut Shots)) {
        let mut draft = self.draft.clone();
        change(&mut draft.shots);
        self.replace(draft);
    }

    /// Adds the live scene, held as it is unless it has targets. If it is in the set already, adds a copy with none,
    /// to be made into the next shot.
    pub(super) fn add_shot(&mut self) {
        let mut draft = self.draft.clone();
        draft.scene.name = draft.shots.unused_name(&draft.scene.name);
        if draft.shots.is_live {
            draft.scene.targets.clear();
        } else if draft.scene.targets.is_empty() && !self.is_solving() {
            tuning::hold_with_targets(&mut draft.scene, &self.a().shot.run);
        }
        Arc::make_mut(&mut draft.shots.list).push(draft.scene.clone().into());
        draft.shots.current = draft.shots.list.len() - 1;
        draft.shots.is_live = true;
        draft.stored = None;
        self.replace(draft);
    }

    /// Such a scene is on the scoreboard already, so leaving it out would lose what the user can see.
    fn add_the_live_shot_if_it_has_targets(&mut self) {
        if self.lineup().len() > self.draft.shots.list.len() {
            self.add_shot();
        }
    }

    pub(super) fn remove_shot(&mut self, place: usize) {
        self.change_shots(|shots| {
            Arc::make_mut(&mut shots.list).remove(place);
            shots.is_live &= shots.current != place;
            shots.current = shots.current.saturating_sub((shots.current >= place).into());
        });
    }

    /// Gives each shot that has no targets some that keep it as it is under the live constants.
    pub(super) fn hold_the_rest(&mut self) {
        let lineup = self.lineup();
        let was = lineup.shots.clone();
        self.pending_jobs.push(self.jobs.start(move |progress| {
            let held = |(shot, case): (&Arc<Scene>, Result<Case>)| match case {
                Ok(Case { mut scene, .. }) if scene.targets.is_empty() => {
                    let run = try_simulate(&scene, progress)?;
                    tuning::hold_with_targets(&mut scene, &run);
                    Ok(Arc::new(scene))
                }
                _ => Ok(shot.clone()),
            };
            let held = Arc::new(lineup.shots.iter().zip(lineup.cases()).map(held).collect::<Result<_>>()?);
            Ok(super::Tune::Held { was, held }.into())
        }));
    }

    pub(super) fn receive_held(&mut self, was: &ShotList, held: ShotList) -> Result<()> {
        if !Arc::ptr_eq(was, &self.draft.shots.list) {
            return Err(Error::format("The set changed while its shots were being played. Hold them again."));
        }
        let mut draft = self.draft.clone();
        if let Some(place) = draft.shots.live_place() {
            draft.scene.targets.clone_from(&held[place].targets);
        }
        draft.shots.list = held;
        self.replace(draft);
        Ok(())
    }

    /// Makes one of the shots the live scene, under the live constants.
    pub(super) fn show_shot(&mut self, place: usize) -> Result<()> {
        if place < self.draft.shots.list.len() {
            self.add_the_live_shot_if_it_has_targets();
        }
        let shots = self.draft.shots.clone();
        if let Some(shot) = shots.list.get(place)
            && shots.live_place() != Some(place)
        {
            self.begin_on(under_constants_of(shot, self.scene())?, Shots { current: place, ..shots });
        }
        Ok(())
    }

    fn begin_on(&mut self, scene: Scene, shots: Shots) {
        self.begin(Draft::of(scene));
        self.draft.shots = Shots { is_live: true, ..shots };
        self.draft.shots.follow(&self.draft.scene);
        self.view = View::Targets;
    }

    /// Adds those that the set lacks, and shows the one that was shown, with its constants.
    pub(super) fn restore_shots(&mut self, restored: &[Arc<Scene>], current: usize) {
        let Some(shown) = restored.get(current).or(restored.first()) else { return };
        let mut list = Vec::clone(&self.draft.shots.list);
        list.extend(restored.iter().filter(|shot| !self.draft.shots.list.contains(shot)).cloned());
        let current = list.iter().position(|shot| shot == shown).unwrap_or(0);
        self.begin_on(Scene::clone(shown), Shots { list: list.into(), current, ..Shots::default() });
    }

    /// Keeps the shots that no file holds among the unsaved work, before another set takes their place.
    fn set_the_shots_aside(&mut self) {
        let Shots { list, opened, .. } = &self.draft.shots;
        let is_unsaved = |shot: &&Arc<Scene>| !opened.contains(shot) && !self.saved_shots.contains(shot);
        Arc::make_mut(&mut self.shots_set_aside).extend(list.iter().filter(is_unsaved).cloned());
    }

    /// Those that are in the set again are no longer set aside.
    pub(super) fn take_back_shots(&mut self) {
        let list = &self.draft.shots.list;
        if self.shots_set_aside.iter().any(|shot| list.contains(shot)) {
            Arc::make_mut(&mut self.shots_set_aside).retain(|shot| !list.contains(shot));
        }
    }

    /// Opens a set in place of this one. Bad scenes are named, and the rest are opened.
    pub(super) fn open_set(&mut self, path: &Path) -> Result<()> {
        let mut list = Vec::new();
        let mut refusals = Vec::new();
        let set = ShotSet::open(path)?;
        for case in set.cases(Overrides::NONE) {
            match case {
                Ok(Case { name, scene, .. }) => list.push(Arc::new(Scene { name, ..scene })),
                Err(error) => refusals.push(error),
            }
        }
        let Some(first) = list.first() else { return Err(refusals.remove(0)) };
        let live = if self.keeps_constants { under_constants_of(first, self.scene())? } else { Scene::clone(first) };
        let differs = |shot: &&Arc<Scene>| under_constants_of(shot, first).is_ok_and(|new| new.params != shot.params);
        let mut remarks: Vec<String> = set.notes.iter().map(|note| format!("In the folder, {note}.")).collect();
        match list.iter().filter(differs).count() {
            0 => {}
            count => remarks.push(format!(
                "{} had other constants than the first; all follow the sliders.",
                counted(count, "shot")
            )),
        }
        if !self.draft.shots.list.is_empty() {
            remarks.push("Undo brings back the set before.".into());
        }
        // Saving over the file would lose the scenes that were refused.
        let file = (refusals.is_empty() && path.is_file()).then(|| path.to_owned());
        self.set_the_shots_aside();
        let list = ShotList::new(list);
        self.begin_on(live, Shots { opened: list.clone(), list, file, ..Shots::default() });
        self.take_back_shots();
        self.tuner.proposal = None;
        self.recent.note_file(path);
        if !refusals.is_empty() {
            let reasons: Vec<String> = refusals.iter().map(Error::to_string).collect();
            self.complain(&Error::format(format!("Left out of the set: {}", reasons.join("; "))));
        } else if !remarks.is_empty() {
            self.tell(remarks.join(" "));
        }
        Ok(())
    }

    /// Writes a scene a line, under the live constants, so that `check` says what the scoreboard says.
    pub(super) fn save_set(&mut self, path: &Path) -> Result<()> {
        if self.lineup().len() == 0 {
            return Err(Error::format("The set is empty. Add a shot to it in the Targets view."));
        }
        if self.draft.shots.file.as_ref().is_some_and(|own| sources::is_same_file(own, path)) {
            sources::release(path);
        }
        formats::check_writable(path)?;
        self.add_the_live_shot_if_it_has_targets();
        let shots = &self.draft.shots;
        // A shot that these constants make invalid keeps its own.
        let line =
            |shot: &Arc<Scene>| under_constants_of(shot, self.scene()).as_ref().unwrap_or(shot).to_json_line() + "\n";
        formats::write_text(path, &shots.list.iter().map(line).collect::<String>())?;
        self.saved_shots = shots.list.clone();
        self.recent.note_file(path);
        self.tell_of_saved_constants(path);
        Ok(())
    }
}
