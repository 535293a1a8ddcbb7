//! Guards unsaved work: keeps it on disk, takes up what earlier windows left, and asks before this one closes.

use std::path::PathBuf;

use egui::{Panel, Ui, ViewportCommand};

use super::jobs::{Job, Jobs};
use super::panes::unsaved::{self, Offer, Parting};
use super::recovery::{Leftover, Recovery, Work};
use super::state::{Action, State};
use crate::error::{Error, Result};
use crate::text::listed;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Closing {
    No,
    Asking,
    Agreed,
}

/// A leftover that has been read.
struct Rescue {
    leftover: Leftover,
    /// What is wanted of it, and an error for each part of that which could not be read.
    work: Result<(Work, Vec<Error>)>,
}

impl Rescue {
    fn of_everything(leftover: Leftover) -> Self {
        Self { work: leftover.work(), leftover }
    }

    /// The set and the pins stay until they are removed. What cannot be read can still be discarded.
    fn of_what_lasts(leftover: Leftover) -> Self {
        let [lasting, _] = leftover.work().unwrap_or_default().0.split_off_lasting();
        Self { work: Ok((lasting, Vec::new())), leftover }
    }
}

pub struct WorkGuard {
    pub recovery: Recovery,
    rescues: Vec<Job<Rescue>>,
    closing: Closing,
}

impl WorkGuard {
    pub fn new(recovery_folder: Option<PathBuf>, jobs: &Jobs) -> Self {
        Self { recovery: Recovery::new(recovery_folder, jobs), rescues: Vec::new(), closing: Closing::No }
    }

    /// Brings back what needs no question, before the first frame. The newest comes last, and so is shown.
    pub fn restore_unasked(&mut self, state: &mut State) {
        let leftovers = self.recovery.leftovers.extract_if(.., |leftover| leftover.comes_back_unasked);
        for leftover in leftovers.collect::<Vec<_>>().into_iter().rev() {
            self.receive(Rescue::of_everything(leftover), state);
        }
    }

    /// Shows the offers of earlier windows' work, and takes in what has been read of it.
    pub fn offer_leftovers(&mut self, ui: &mut Ui, state: &mut State) {
        let recovery = &mut self.recovery;
        if !recovery.leftovers.is_empty() || recovery.trouble.is_some() {
            let mut read = |leftover, rescue: fn(Leftover) -> Rescue| {
                self.rescues.push(state.jobs.start(move |_| rescue(leftover)));
            };
            match Panel::top("recovery").show(ui, |ui| unsaved::offers(ui, recovery)).inner {
                Some(Offer::Restore(place)) => read(recovery.leftovers.remove(place), Rescue::of_everything),
                Some(Offer::Discard(place)) => read(recovery.leftovers.remove(place), Rescue::of_what_lasts),
                Some(Offer::Later(place)) => drop(recovery.leftovers.remove(place)),
                Some(Offer::TryAgain) => recovery.try_again(),
                None => {}
            }
        }
        let rescues: Vec<Rescue> = self.rescues.iter_mut().filter_map(Job::finished).collect();
        self.rescues.retain(Job::is_running);
        rescues.into_iter().for_each(|rescue| self.receive(rescue, state));
    }

    fn receive(&mut self, rescue: Rescue, state: &mut State) {
        if let Err(error) = self.take_over(rescue, state) {
            state.messages.complain(&error);
        }
    }

    fn take_over(&mut self, Rescue { leftover, work }: Rescue, state: &mut State) -> Result<()> {
        let (work, damage) = match work {
            Ok(read) => read,
            Err(error) => {
                self.recovery.leftovers.insert(0, leftover);
                return Err(error);
            }
        };
        let restored = listed(work.items());
        if !work.is_empty() {
            state.restore(work);
            // The old copy goes only once this window has one of its own.
            self.recovery.keep_now(state.unsaved_work())?;
        }
        if damage.is_empty() {
            return leftover.discard();
        }
        let folder = leftover.set_aside()?;
        let restored = if restored.is_empty() { "nothing" } else { &restored };
        let reasons = damage.iter().map(Error::to_string).collect::<Vec<_>>().join("; ");
        Err(Error::format(format!(
            "Restored {restored}. The rest is damaged, and stays in {}: {reasons}",
            folder.display()
        )))
    }

    /// Has the work kept on disk, and holds the window open until the user has said what is to become of it.
    pub fn keep_or_close(&mut self, context: &egui::Context, state: &mut State) {
        if self.closing == Closing::Agreed {
            return;
        }
        let work = state.unsaved_work();
        let [lasting, at_stake] = work.split_off_lasting();
        let has_nothing_to_lose = at_stake.is_empty() && !state.is_busy() && !state.has_unsaved_parameters();
        let is_requested = context.input(|input| input.viewport().close_requested());
        let may_try_to_close = is_requested || (self.closing == Closing::Asking && self.recovery.trouble.is_none());
        // The set and the pins are in no file of the user's, so they too are at stake if they cannot be kept.
        if may_try_to_close
            && has_nothing_to_lose
            && (self.recovery.keep_now(lasting.clone()).is_ok() || lasting.is_empty())
        {
            return self.close(context);
        }
        if is_requested {
            self.closing = Closing::Asking;
            context.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        let trouble = self.recovery.trouble.as_ref();
        let listed = if trouble.is_some() { &work } else { &at_stake };
        let parting = match self.closing {
            Closing::Asking => unsaved::before_closing(context, listed, state, trouble),
            _ => None,
        };
        match parting {
            None => self.recovery.keep(work),
            Some(Parting::Stay) => self.closing = Closing::No,
            Some(Parting::Save(purpose)) => {
                self.closing = Closing::No;
                state.apply(Action::Ask(purpose));
            }
            Some(Parting::Resume) => {
                self.closing = Closing::No;
                state.apply(Action::Resume);
            }
            Some(parting) => {
                let kept = if parting == Parting::Keep { Work { is_for_next_time: true, ..work } } else { lasting };
                let is_kept = self.recovery.keep_now(kept).is_ok();
                if is_kept || parting == Parting::Discard {
                    self.close(context);
                }
            }
        }
    }

    fn close(&mut self, context: &egui::Context) {
        self.closing = Closing::Agreed;
        context.send_viewport_cmd(ViewportCommand::Close);
    }
}
