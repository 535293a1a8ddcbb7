//! A hook for timing the engine from outside.

/// Told as the engine finishes each half of its work on an instant. The engine itself reads no clock.
pub trait Observer {
    /// The next event has been found.
    fn detected(&mut self) {}
    /// The event has been resolved, at simulated time `t`; the run now holds `events` events.
    fn resolved(&mut self, _t: f64, _events: usize) {}
}

impl Observer for () {}
