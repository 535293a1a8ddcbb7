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

/// What each cause has taken, J.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Losses {
    sliding: f64,
    rolling: f64,
    spin: f64,
    balls: f64,
    cushions: f64,
    slate: f64,
    held: f64,
    left_play: f64,
}

/// Where a run's energy is at one moment, J. See [`Run::energy_at`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EnergyBalance {
    /// What the balls began with, and what the cue has added.
    pub supplied: f64,
    /// In the balls' travel.
    pub translational: f64,
    /// In their spin.
    pub rotational: f64,
    /// In their height above the cloth.
    pub potential: f64,
    losses: Losses,
}

impl EnergyBalance {
    /// What one cause has taken so far.
    pub fn lost(&self, cause: Loss) -> f64 {
        match cause {
            Loss::Sliding => self.losses.sliding,
            Loss::Rolling => self.losses.rolling,
            Loss::Spin => self.losses.spin,
            Loss::Balls => self.losses.balls,
            Loss::Cushions => self.losses.cushions,
            Loss::Slate => self.losses.slate,
            Loss::Held => self.losses.held,
            Loss::LeftPlay => self.losses.left_play,
        }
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
        match segment.state() {
            _ if segment.motion.held => self.losses.held += work.travel,
            MotionState::Sliding => self.losses.sliding += work.travel,
            _ => self.losses.rolling += work.travel,
        }
        self.losses.spin += work.spin;
    }

    fn add_motion(&mut self, run: &Run, segment: &Segment, until: f64) {
        let motion = &segment.motion;
        let body = &run.bodies[segment.ball()];
        let elapsed = until - segment.t;
        let work = if motion.held {
            Work::on_travel(motion.net_work(body, run.gravity, elapsed))
        } else {
            motion.work(body, elapsed)
        };
        self.add_work(segment, work);
    }

    fn add_event(&mut self, event: &Event) {
        match Loss::at(event) {
            None => self.supplied -= event.loss,
            Some(Loss::Balls) => self.losses.balls += event.loss,
            Some(Loss::Cushions) => self.losses.cushions += event.loss,
            Some(Loss::Slate) => self.losses.slate += event.loss,
            Some(_) => self.losses.left_play += event.loss,
        }
    }
}

/// Walks forward through a run, so that the balance at many times costs one pass.
pub struct RunningBalance<'a> {
    run: &'a Run,
    /// For segments that have ended and events that have passed.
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
