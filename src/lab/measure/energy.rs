//! Where the energy is, and where it went.
//!
//! Every loss is the work that its own law reports. None is found as a remainder, so the balance is a real check.

use crate::sim::model::{MotionState, Work, named_enum};
use crate::sim::run::{Event, EventKind, Run, Segment};

named_enum! {
    /// What takes energy from the balls.
    #[non_exhaustive]
    Loss {
        /// Friction on a ball that slips over the cloth.
        Sliding = "sliding",
        /// Rolling resistance.
        Rolling = "rolling",
        /// The cloth's resistance to spin about the vertical.
        Spin = "spin",
        /// Impacts between balls.
        Balls = "balls",
        /// Impacts on cushions and jaws.
        Cushions = "cushions",
        /// Landings.
        Slate = "slate",
        /// Balls that stay pressed against each other or a cushion.
        Held = "lasting contact",
        /// What balls took with them into a pocket or off the table.
        LeftPlay = "left play",
    }
}

impl Loss {
    /// What takes an event's loss. `None` for a strike, which supplies energy.
    pub(crate) fn at(event: &Event) -> Option<Self> {
        match event.kind {
            EventKind::Strike => None,
            EventKind::Ball => Some(Self::Balls),
            EventKind::Cushion | EventKind::Jaw => Some(Self::Cushions),
            EventKind::Slate => Some(Self::Slate),
            _ => Some(Self::LeftPlay),
        }
    }
}

/// Where a run's energy is at one moment, J. See [`Run::energy_at`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EnergyBalance {
    /// What the balls began with, and what the cue has added.
    pub supplied: f64,
    /// The kinetic energy of the balls' travel.
    pub translational: f64,
    /// The kinetic energy of the balls' spin.
    pub rotational: f64,
    /// The energy of the balls' height above the cloth.
    pub potential: f64,
    /// What each cause has taken, indexed by [`Loss`].
    losses: [f64; Loss::ALL.len()],
}

impl EnergyBalance {
    /// What one cause has taken so far.
    pub fn lost(&self, cause: Loss) -> f64 {
        self.losses[cause as usize]
    }

    /// Every cause, with what it has taken so far.
    pub fn losses(&self) -> impl Iterator<Item = (Loss, f64)> {
        Loss::ALL.iter().map(|&cause| (cause, self.lost(cause)))
    }

    /// Energy that is neither in the balls nor accounted for.
    pub fn imbalance(&self) -> f64 {
        let lost: f64 = self.losses().map(|(_, joules)| joules).sum();
        self.supplied - self.translational - self.rotational - self.potential - lost
    }

    /// The size of the imbalance, as a share of what was supplied.
    pub(crate) fn relative_imbalance(&self) -> f64 {
        if self.supplied > 0.0 { self.imbalance().abs() / self.supplied } else { 0.0 }
    }

    fn add_work(&mut self, segment: &Segment, work: Work) {
        let cause = match segment.state() {
            _ if segment.motion.held => Loss::Held,
            MotionState::Sliding => Loss::Sliding,
            _ => Loss::Rolling,
        };
        self.losses[cause as usize] += work.travel;
        self.losses[Loss::Spin as usize] += work.spin;
    }

    fn add_motion(&mut self, run: &Run, segment: &Segment, until: f64) {
        let motion = &segment.motion;
        let body = &run.bodies[segment.ball()];
        let elapsed = until - segment.t;
        let work = if motion.held {
            Work::on_travel(motion.net_work(body, run.gravity, elapsed))
        } else if run.is_a_replay() {
            // Another engine need not follow our cloth's law, so it loses what its motion shows. A gain is no loss.
            let spin = motion.work(body, elapsed).spin;
            Work { travel: (motion.net_work(body, run.gravity, elapsed) - spin).max(0.0), spin }
        } else {
            motion.work(body, elapsed)
        };
        self.add_work(segment, work);
    }

    fn add_event(&mut self, event: &Event) {
        match Loss::at(event) {
            None => self.supplied -= event.loss,
            Some(cause) => self.losses[cause as usize] += event.loss,
        }
    }
}

/// Walks forward through a run, so that the balance at many times costs one pass.
pub struct RunningBalance<'a> {
    run: &'a Run,
    /// The balance of the segments that have ended and events that have passed.
    settled: EnergyBalance,
    /// Each ball's segment at the time reached.
    current: Vec<&'a Segment>,
    segments_begun: usize,
    events_passed: usize,
}

impl<'a> RunningBalance<'a> {
    pub fn new(run: &'a Run) -> Self {
        let current: Vec<_> = run.segments[..run.bodies.len()].iter().collect();
        let energies =
            current.iter().zip(&run.bodies).map(|(first, body)| body.energy(&first.motion.start, run.gravity));
        let settled = EnergyBalance { supplied: energies.sum(), ..EnergyBalance::default() };
        Self { run, settled, segments_begun: current.len(), current, events_passed: 0 }
    }

    /// The balance just after `time`, which must not go back.
    pub fn at(&mut self, time: f64) -> EnergyBalance {
        let run = self.run;
        while let Some(segment) = run.segments.get(self.segments_begun).filter(|segment| segment.t <= time) {
            let ended = std::mem::replace(&mut self.current[segment.ball()], segment);
            self.settled.add_motion(run, ended, segment.t);
            self.settled.add_work(segment, segment.absorbed);
            self.segments_begun += 1;
        }
        while let Some(event) = run.events.get(self.events_passed).filter(|event| event.t <= time) {
            self.settled.add_event(event);
            self.events_passed += 1;
        }
        let mut balance = self.settled;
        for (segment, body) in self.current.iter().zip(&run.bodies).filter(|(segment, _)| segment.state().in_play()) {
            let state = segment.at(time);
            balance.add_motion(run, segment, time);
            balance.translational += body.translational_energy(&state);
            balance.rotational += body.rotational_energy(&state);
            balance.potential += body.potential_energy(&state, run.gravity);
        }
        balance
    }
}

impl Run {
    /// The energy balance at a time, just after any event then. Times outside the run give its start or end.
    ///
    /// ```
    /// use cushionlab::{Loss, Scene, simulate};
    ///
    /// let run = simulate(&Scene::open("round-the-table")?);
    /// let balance = run.energy_at(run.duration());
    /// assert!(balance.lost(Loss::Cushions) > balance.lost(Loss::Balls));
    /// assert!(balance.imbalance().abs() < 1e-4 * balance.supplied);
    /// # Ok::<(), cushionlab::Error>(())
    /// ```
    pub fn energy_at(&self, time: f64) -> EnergyBalance {
        RunningBalance::new(self).at(time.clamp(0.0, self.duration))
    }

    pub(crate) fn final_energy(&self) -> EnergyBalance {
        self.energy_at(self.duration)
    }
}
