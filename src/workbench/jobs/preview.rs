//! Solves the runs on screen, and prepares everything that is drawn of them.

use std::collections::HashMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use glam::DQuat;

use crate::formats::Recording;
use crate::lab::measure::diff::{self, Diff, DiffSide};
use crate::lab::measure::energy::EnergyBalance;
use crate::lab::measure::hops::FoldedEvents;
use crate::lab::measure::timing::{self, Lap};
use crate::lab::measure::warnings::{self, Warning};
use crate::output::figure::chart::Chart;
use crate::output::figure::orientation::OrientationHistory;
use crate::output::figure::palette::Ink;
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::{Figure, Readings, Series};
use crate::output::figure::table::{self, Finish, Mark};
use crate::output::figure::{energy, traces};
use crate::progress::{CancelToken, Cancelled, Progress};
use crate::sim::engine::{Simulator, try_simulate};
use crate::sim::model::{Boundary, Scene};
use crate::sim::rules::{self, Verdict};
use crate::sim::run::{Alarm, Run, Shot};
use crate::track::{Track, alarms};

/// Few figures are on screen at once, so each is made when it is first asked for.
struct Figures<Key>(Mutex<HashMap<Key, Arc<OnceLock<Arc<Figure>>>>>);

impl<Key> Default for Figures<Key> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Key: Eq + std::hash::Hash> Figures<Key> {
    fn get_or_make(&self, key: Key, make: impl FnOnce() -> Figure) -> Arc<Figure> {
        // Making one does not keep another thread from the rest.
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        slot.get_or_init(|| make().into()).clone()
    }
}

/// A run with all that is drawn of it.
pub struct Traced {
    pub shot: Arc<Shot>,
    pub boundary: Boundary,
    pub finish: Finish,
    pub static_marks: Vec<Mark>,
    pub inks: Vec<Ink>,
    pub stretches: Vec<Stretch>,
    /// By the chart and the one ball that it is of.
    figures: Figures<(Chart, Option<usize>)>,
    orientations: Vec<OnceLock<OrientationHistory>>,
    pub timing: Figure,
    pub steps: Figure,
    pub laps: Vec<Lap>,
    pub folded: FoldedEvents,
    pub warnings: Vec<Warning>,
    pub verdict: Option<Verdict>,
    pub solve_time: f64,
    /// At the end of the run.
    pub balance: EnergyBalance,
}

impl Traced {
    /// The warnings about one event.
    pub fn warnings_at(&self, event: usize) -> &[Warning] {
        let count_before = |event: usize| self.warnings.partition_point(|warning| warning.event < event);
        &self.warnings[count_before(event)..count_before(event + 1)]
    }

    fn of(shot: Arc<Shot>, laps: Vec<Lap>, solve_time: f64, cancel: &CancelToken) -> Result<Self, Cancelled> {
        let run = &shot.run;
        let boundary = shot.scene.boundary();
        let finish = Finish::of(&shot.scene);
        let traced = Self {
            finish,
            static_marks: table::static_marks(&shot.scene, &boundary, finish),
            boundary,
            inks: traces::inks(&shot),
            stretches: paths::stretches(run),
            figures: Figures::default(),
            orientations: run.bodies.iter().map(|_| OnceLock::new()).collect(),
            timing: traces::timing_figure(&laps),
            steps: traces::step_figure(run),
            folded: cancel.check().map(|()| FoldedEvents::of(run))?,
            warnings: cancel.check().map(|()| warnings::of(&shot.scene, run))?,
            balance: cancel.check().map(|()| run.final_energy())?,
            verdict: rules::judge(&shot.scene, run),
            laps,
            solve_time,
            shot,
        };
        // A long run's figures would hold up a frame.
        if is_long(&traced.shot.run) {
            for chart in Chart::all() {
                cancel.check().map(|()| traced.figure(chart, None))?;
            }
        }
        Ok(traced)
    }

    /// Of every ball, or of `only` one.
    pub fn figure(&self, chart: Chart, only: Option<usize>) -> Arc<Figure> {
        self.figures.get_or_make((chart, only), || chart.figure(&self.shot, only))
    }

    pub fn readings(&self, chart: Chart, only: Option<usize>, time: f64) -> Readings {
        /// Exact energies take a walk through the run, which for more segments than this would slow the frame.
        const MAX_WALKED: usize = 20_000;
        if chart == Chart::Energy && self.shot.run.segments.len() > MAX_WALKED {
            return self.figure(chart, only).readings(time);
        }
        chart.readings(&self.shot, only, time)
    }

    pub fn orientation(&self, ball: usize, time: f64) -> DQuat {
        let run = &self.shot.run;
        self.orientations[ball].get_or_init(|| OrientationHistory::of(run, ball)).at(run, time)
    }
}

/// A run to show: one to simulate, or stored results.
#[derive(Clone)]
pub enum Wanted {
    Fresh(Box<Scene>),
    Stored(Recording),
}

impl Wanted {
    pub fn recording(self, progress: &Progress) -> Result<Recording, Cancelled> {
        match self {
            Self::Fresh(scene) => try_simulate(&scene, progress).map(|run| Recording::new(*scene, run)),
            Self::Stored(recording) => Ok(recording),
        }
    }
}

pub struct Request {
    pub a: Wanted,
    pub b: Option<Wanted>,
    /// Those to show besides.
    pub pins: Vec<Recording>,
    /// The measured shot that A follows. Its balls are A's, in order.
    pub track: Option<Arc<Track>>,
}

pub struct Preview {
    pub a: Arc<Traced>,
    pub b: Option<Arc<Traced>>,
    pub pins: Vec<Arc<Traced>>,
    /// Only the page that compares A with B needs all of it, so it is made when it is first asked for.
    comparison: OnceLock<Comparison>,
    /// When A first differs from B, or from the track.
    pub divergence: Option<f64>,
    pub track: Option<Arc<Track>>,
    /// From the track, m.
    pub rms: Option<f64>,
    /// The track's, by ball.
    pub measured_speeds: Vec<Series>,
    /// By the isolated ball's place in each run.
    energy_differences: Figures<[Option<usize>; 2]>,
    pub track_alarms: Vec<Alarm>,
}

/// A against B, or against the track if there is one and no B.
pub struct Comparison {
    pub diff: Diff,
    pub distance: Figure,
}

/// Turns requests into previews, and remembers the stored runs that it has already traced.
#[derive(Default)]
pub struct Tracer {
    /// For run A, and for run B.
    simulators: [Simulator; 2],
    recent: Vec<Arc<Traced>>,
}

impl Tracer {
    pub fn preview(&mut self, request: Request, progress: &Progress) -> Result<Preview, Cancelled> {
        let [for_a, for_b] = &mut self.simulators;
        let recent = &self.recent;
        // A frame waits for both. Rayon's threads may all be busy with a sweep, so B gets one of its own.
        let (a, b) = std::thread::scope(|scope| {
            let b = request.b.map(|wanted| scope.spawn(|| trace(wanted, for_b, recent, progress)));
            let a = trace(request.a, for_a, recent, progress);
            (a, b.map(|b| b.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
        });
        let a = a?;
        let b = b.transpose()?;
        prepare_energies([&a].into_iter().chain(&b).cloned().collect());
        let pins = request.pins.into_iter().map(|pin| trace(Wanted::Stored(pin), for_a, recent, progress));
        let pins = pins.collect::<Result<Vec<_>, _>>()?;
        self.recent = [&a].into_iter().chain(&b).chain(&pins).cloned().collect();
        let is_long = self.recent.iter().any(|traced| is_long(&traced.shot.run));
        draw(is_long, progress, move |_| Ok(Preview { pins, ..Preview::of(a, b, request.track) }))
    }
}

fn trace(
    wanted: Wanted,
    simulator: &mut Simulator,
    recent: &[Arc<Traced>],
    progress: &Progress,
) -> Result<Arc<Traced>, Cancelled> {
    let (scene, stored) = match wanted {
        Wanted::Stored(Recording { shot, .. }) => match recent.iter().find(|traced| Arc::ptr_eq(&traced.shot, &shot)) {
            Some(traced) => return Ok(traced.clone()),
            None if shot.run.is_a_replay() => {
                return draw(is_long(&shot.run), progress, |cancel| Traced::of(shot, Vec::new(), 0.0, cancel))
                    .map(Arc::new);
            }
            None => (shot.scene.clone(), Some(shot)),
        },
        Wanted::Fresh(scene) => (*scene, None),
    };
    // Timings are always of this machine, so a stored run is solved again for them.
    let (run, laps, solve_time) = timing::laps(simulator, &scene, progress)?;
    let run = if is_long(run) { simulator.take_run() } else { run.clone() };
    let shot = stored.unwrap_or_else(|| Arc::new(Shot { run, scene }));
    draw(is_long(&shot.run), progress, move |cancel| Traced::of(shot, laps, solve_time, cancel)).map(Arc::new)
}

/// Energy is the slowest figure to make. It is made while the frame draws the table and the events.
fn prepare_energies(runs: Vec<Arc<Traced>>) {
    std::thread::spawn(move || {
        for traced in runs {
            traced.figure(Chart::Energy, None);
        }
    });
}

/// Whether copying a run, or making one figure of it, takes a time that shows.
fn is_long(run: &Run) -> bool {
    run.segments.len() > 1000
}

/// A figure cannot be stopped half made. So a long run's are made on another thread, which can be left behind.
fn draw<T: Send + 'static>(
    is_long: bool,
    progress: &Progress,
    work: impl FnOnce(&CancelToken) -> Result<T, Cancelled> + Send + 'static,
) -> Result<T, Cancelled> {
    let cancel = progress.token();
    if !is_long {
        return work(&cancel);
    }
    let (sender, result) = mpsc::channel();
    std::thread::spawn(move || sender.send(work(&cancel)).is_ok());
    loop {
        match result.recv_timeout(Duration::from_millis(5)) {
            Err(RecvTimeoutError::Timeout) if !progress.is_cancelled() => {}
            Err(RecvTimeoutError::Timeout) => return Err(Cancelled),
            ended => return ended.expect("drawing a run failed"),
        }
    }
}

impl Preview {
    fn of(a: Arc<Traced>, b: Option<Arc<Traced>>, track: Option<Arc<Track>>) -> Self {
        let by_event = b.as_ref().and_then(|b| diff::first_event_to_differ(&a.shot, &b.shot));
        let rms = track.as_ref().map(|track| crate::lab::measure::distance::rms_distance(track, &a.shot.run));
        let measured_speeds =
            track.as_ref().map(|track| crate::output::figure::track::speed_figure(track).series).unwrap_or_default();
        let track_alarms = track.as_ref().map(|track| alarms::of(track, &a.shot.scene)).unwrap_or_default();
        let mut preview = Self {
            a,
            b,
            pins: Vec::new(),
            comparison: OnceLock::new(),
            divergence: by_event.map(|divergence| divergence.time),
            track,
            rms,
            measured_speeds,
            track_alarms,
            energy_differences: Figures::default(),
        };
        // A long run's comparison would hold up a frame.
        let has_a_long_run = [&preview.a].into_iter().chain(&preview.b).any(|traced| is_long(&traced.shot.run));
        if preview.divergence.is_none() || has_a_long_run {
            preview.divergence = preview.comparison().diff.first_divergence.as_ref().map(|divergence| divergence.time);
        }
        preview
    }

    pub fn comparison(&self) -> &Comparison {
        self.comparison.get_or_init(|| {
            let other = self.b.as_ref().map(|b| DiffSide::Run(&b.shot)).or(self.track.as_deref().map(DiffSide::Track));
            let diff = other.map(|other| diff::diff(DiffSide::Run(&self.a.shot), other, None)).unwrap_or_default();
            Comparison { distance: traces::distance_figure(&diff), diff }
        })
    }

    /// A's energy less B's, of every ball or of `only` one.
    pub fn energy_difference(&self, only: [Option<usize>; 2]) -> Arc<Figure> {
        let b = self.b.as_ref().unwrap_or(&self.a);
        self.energy_differences.get_or_make(only, || energy::difference([&self.a.shot, &b.shot], only))
    }
}
