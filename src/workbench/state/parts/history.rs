//! Undo by gesture: a whole drag is one step.

use std::collections::VecDeque;

const MAX_STEPS: usize = 500;

pub struct History<T> {
    past: VecDeque<T>,
    future: Vec<T>,
    in_gesture: bool,
}

impl<T> History<T> {
    pub fn new() -> Self {
        Self { past: VecDeque::new(), future: Vec::new(), in_gesture: false }
    }

    /// Notes what a change replaced, unless the same gesture already has.
    pub fn remember(&mut self, replaced: T) {
        if !std::mem::replace(&mut self.in_gesture, true) {
            self.past.push_back(replaced);
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS));
        }
        self.future.clear();
    }

    /// What there was when the gesture that is under way began.
    pub fn before_the_gesture(&self) -> Option<&T> {
        self.past.back().filter(|_| self.in_gesture)
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, present: &mut T) {
        self.end_gesture();
        self.future.extend(self.past.pop_back().map(|earlier| std::mem::replace(present, earlier)));
    }

    pub fn redo(&mut self, present: &mut T) {
        self.end_gesture();
        self.past.extend(self.future.pop().map(|later| std::mem::replace(present, later)));
    }
}
