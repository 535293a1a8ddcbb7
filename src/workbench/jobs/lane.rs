//! Work that is asked for again and again, where only the latest question matters.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::Jobs;
use crate::progress::{Cancelled, Progress};

/// How long work may go on after a newer question. Without it, a drag would never see an answer that takes two frames.
const GRACE: Duration = Duration::from_millis(40);

/// A thread that answers only the latest of the questions waiting for it, and gives up one that has been overtaken.
pub struct Lane<Q, A> {
    /// Each question and answer goes with its number.
    questions: mpsc::Sender<(u64, Q, Arc<Progress>)>,
    answers: mpsc::Receiver<(u64, Result<A, Cancelled>)>,
    latest: Arc<Progress>,
    asked: u64,
    answered: u64,
    just_asked: bool,
    patience: Duration,
}

impl<Q: Send + 'static, A: Send + 'static> Lane<Q, A> {
    /// `answer` should give up soon once its progress is cancelled.
    pub fn spawn(jobs: &Jobs, mut answer: impl FnMut(Q, &Progress) -> Result<A, Cancelled> + Send + 'static) -> Self {
        let (questions, inbox) = mpsc::channel::<(u64, Q, Arc<Progress>)>();
        let (outbox, answers) = mpsc::channel();
        let own = jobs.clone();
        thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let (number, question, progress) = inbox.try_iter().last().unwrap_or(first);
                let found = own.guarded(|| answer(question, &progress)).unwrap_or_else(|| {
                    // To whoever waits, a question that panicked is one that was given up.
                    progress.cancel();
                    Err(Cancelled)
                });
                if outbox.send((number, progress.check().and(found))).is_ok() {
                    (own.wake)();
                }
            }
        });
        let latest = Arc::default();
        Self { questions, answers, latest, asked: 0, answered: 0, just_asked: false, patience: jobs.patience }
    }

    pub fn ask(&mut self, question: Q) {
        let overtaken = std::mem::take(&mut self.latest);
        if self.is_busy() {
            thread::spawn(move || {
                thread::sleep(GRACE);
                overtaken.cancel();
            });
        }
        if self.questions.send((self.asked + 1, question, self.latest.clone())).is_ok() {
            self.asked += 1;
            self.just_asked = true;
        }
    }

    pub fn is_busy(&self) -> bool {
        self.answered < self.asked
    }

    /// Gives up the latest question, if it is still open.
    pub fn cancel(&self) {
        if self.is_busy() {
            self.latest.cancel();
        }
    }

    pub fn was_cancelled(&self) -> bool {
        self.latest.is_cancelled()
    }

    /// The newest answer. It waits a moment after a question, so that a quick answer shows in the same frame.
    pub fn poll(&mut self) -> Option<A> {
        let patience = if std::mem::take(&mut self.just_asked) { self.patience } else { Duration::ZERO };
        let mut newest = None;
        while self.is_busy()
            && let Ok((number, answer)) = self.answers.recv_timeout(patience)
        {
            self.answered = number;
            newest = answer.ok().or(newest);
        }
        newest
    }
}

impl<Q, A> Drop for Lane<Q, A> {
    fn drop(&mut self) {
        self.latest.cancel();
    }
}

/// Keeps an answer up to date with a question that a view asks every frame.
pub struct Follower<Q, A> {
    work: fn(Q, &Progress) -> Result<A, Cancelled>,
    lane: Option<Lane<Q, A>>,
    asked: Option<Q>,
    answer: Option<A>,
}

impl<Q: Clone + PartialEq + Send + 'static, A: Send + 'static> Follower<Q, A> {
    pub fn new(work: fn(Q, &Progress) -> Result<A, Cancelled>) -> Self {
        Self { work, lane: None, asked: None, answer: None }
    }

    /// Whether the newest answer is to an earlier question.
    pub fn is_busy(&self) -> bool {
        self.lane.as_ref().is_some_and(Lane::is_busy)
    }

    /// The newest answer, which may be to an earlier question.
    pub fn follow(&mut self, jobs: &Jobs, question: Q) -> Option<&A> {
        let lane = self.lane.get_or_insert_with(|| Lane::spawn(jobs, self.work));
        if self.asked.as_ref() != Some(&question) {
            lane.ask(self.asked.insert(question).clone());
        }
        self.answer = lane.poll().or(self.answer.take());
        self.answer.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_panics_is_reported_and_not_waited_for() {
        let jobs = Jobs::new(Duration::from_secs(60), || {});
        let mut lane = Lane::spawn(&jobs, |divisor: u32, _| Ok(6 / divisor));
        lane.ask(0);
        assert!(lane.poll().is_none() && !lane.is_busy() && lane.was_cancelled());
        assert!(jobs.take_fault().unwrap().contains("divide by zero"));
        lane.ask(2);
        assert_eq!((lane.poll(), jobs.take_fault()), (Some(3), None));

        let mut job = jobs.start(|_| -> u32 { panic!("on purpose") });
        assert!(job.finished().is_none() && !job.is_running());
        assert_eq!(jobs.take_fault().unwrap(), "on purpose");
    }

    #[test]
    fn a_newer_question_stops_one_that_would_never_end() {
        let (started, has_started) = mpsc::channel();
        let mut lane = Lane::spawn(&Jobs::new(Duration::from_secs(60), || {}), move |is_endless: bool, progress| {
            started.send(()).unwrap();
            while is_endless && !progress.is_cancelled() {
                thread::yield_now();
            }
            Ok(is_endless)
        });
        lane.ask(true);
        has_started.recv().unwrap();
        lane.ask(false);
        assert_eq!(lane.poll(), Some(false));
        lane.ask(true);
        lane.cancel();
        assert!(lane.poll().is_none() && !lane.is_busy() && lane.was_cancelled());
    }
}
