//! Energy as a stack: what is in the balls, and on top of that what each cause has taken.
//!
//! The top edge is flat while the books balance. What a contact gives is not set against what its kind took earlier, so
//! a gain lifts that edge.

use super::palette::{self, Ink};
use super::plot::{Band, COLUMNS, Figure, Series, Style, TIME};
use crate::lab::measure::energy::{EnergyBalance, Loss, RunningBalance};
use crate::sim::math::spaced;
use crate::sim::run::{Event, Run, Shot};

const TOTAL: &str = "total";
const SUPPLIED: &str = "supplied";
const IN_THE_BALLS: &str = "in the balls";
const TRANSLATION: &str = "translation";
/// A smaller share of the energy supplied would not show.
const MIN_VISIBLE_SHARE: f64 = 1e-3;
/// A difference is drawn as a line, which would lie on the axis at a smaller share of the largest one.
const MIN_DIFFERENCE_SHARE: f64 = 10.0 * MIN_VISIBLE_SHARE;

pub fn loss_ink(cause: Loss) -> Ink {
    match cause {
        Loss::Sliding => palette::ORANGE,
        Loss::Rolling => palette::BROWN,
        Loss::Spin => palette::GREY,
        Loss::Balls => palette::PINK,
        Loss::Cushions => palette::TEAL,
        Loss::Slate => palette::YELLOW,
        Loss::Held => palette::RED,
        Loss::LeftPlay => palette::BLACK,
    }
}

/// One series at one time.
pub struct EnergyPart {
    pub name: &'static str,
    ink: Ink,
    style: Style,
    pub joules: f64,
}

impl EnergyPart {
    fn layer(name: &'static str, ink: Ink, joules: f64) -> Self {
        Self { name, ink, style: Style::Layer, joules }
    }

    fn sum_of<'a>(layers: impl IntoIterator<Item = &'a Self>, name: &'static str, style: Style) -> Self {
        Self { name, ink: palette::PLAIN, style, joules: layers.into_iter().map(|layer| layer.joules).sum() }
    }
}

fn in_the_balls([translational, rotational, potential]: [f64; 3]) -> [EnergyPart; 3] {
    [
        EnergyPart::layer(TRANSLATION, palette::BLUE, translational),
        EnergyPart::layer("rotation", palette::PURPLE, rotational),
        EnergyPart::layer("height", palette::PLAIN, potential),
    ]
}

fn joules_of(name: &str, parts: &[EnergyPart]) -> f64 {
    parts.iter().find(|part| part.name == name).map_or(0.0, |part| part.joules)
}

/// What contacts of one kind gave the balls in one instant.
struct Gain {
    t: f64,
    cause: Loss,
    joules: f64,
}

fn gains(run: &Run) -> Vec<Gain> {
    let mut gains = Vec::new();
    // The contacts of one instant may pass energy among themselves.
    for instant in run.events.chunk_by(|a, b| a.t == b.t) {
        let contacts = || instant.iter().filter_map(|event| Some((Loss::at(event)?, event.loss)));
        let joules = -contacts().map(|(_, loss)| loss).sum::<f64>();
        if let Some((cause, _)) = contacts().min_by(|a, b| a.1.total_cmp(&b.1))
            && joules > 0.0
        {
            gains.push(Gain { t: instant[0].t, cause, joules });
        }
    }
    gains
}

/// Walks forward through a run, for all its balls or for `only` one.
pub struct EnergySampler<'a> {
    run: &'a Run,
    only: Option<usize>,
    running: RunningBalance<'a>,
    gains: Vec<Gain>,
}

impl<'a> EnergySampler<'a> {
    pub fn new(run: &'a Run, only: Option<usize>) -> Self {
        Self { run, only, running: RunningBalance::new(run), gains: gains(run) }
    }

    /// The sums, which are lines, and then the layers from the bottom up. The time must not go back.
    pub fn parts_at(&mut self, time: f64) -> Vec<EnergyPart> {
        let time = time.min(self.run.duration);
        if let Some(ball) = self.only {
            let layers = self.of_one_ball(ball, time);
            return [EnergyPart::sum_of(&layers, TOTAL, Style::Line)].into_iter().chain(layers).collect();
        }
        let balance = self.running.at(time);
        let kept = in_the_balls([balance.translational, balance.rotational, balance.potential]);
        let taken: [EnergyPart; Loss::ALL.len()] =
            std::array::from_fn(|place| self.taken(Loss::ALL[place], &balance, time));
        let total = EnergyPart::sum_of(kept.iter().chain(&taken), TOTAL, Style::Line);
        let supplied = EnergyPart { name: SUPPLIED, ink: palette::RED, style: Style::Line, joules: balance.supplied };
        let left = EnergyPart::sum_of(&kept, IN_THE_BALLS, Style::Thin);
        [total, supplied, left].into_iter().chain(kept).chain(taken).collect()
    }

    fn taken(&self, cause: Loss, balance: &EnergyBalance, time: f64) -> EnergyPart {
        let gains = self.gains.iter().filter(|gain| gain.cause == cause && gain.t <= time);
        let joules = balance.lost(cause) + gains.map(|gain| gain.joules).sum::<f64>();
        EnergyPart::layer(cause.name(), loss_ink(cause), joules.max(0.0))
    }

    fn of_one_ball(&self, ball: usize, time: f64) -> [EnergyPart; 3] {
        let body = &self.run.bodies[ball];
        let (state, motion_state) = self.run.state_at(ball, time);
        let potential = body.potential_energy(&state, self.run.gravity);
        let energies = [body.translational_energy(&state), body.rotational_energy(&state), potential];
        in_the_balls(if motion_state.in_play() { energies } else { [0.0; 3] })
    }
}

/// The times to sample: all through the runs, and on both sides of contacts, so that a jump plots as a jump.
fn times(runs: &[&Run]) -> Vec<f64> {
    let mut contacts: Vec<&Event> = runs.iter().flat_map(|run| &run.events).filter(|event| event.loss != 0.0).collect();
    contacts.sort_by(|a, b| b.loss.abs().total_cmp(&a.loss.abs()));
    let jumps = contacts.iter().take(COLUMNS / 4).flat_map(|event| [event.t.next_down().max(0.0), event.t]);
    let duration = runs.iter().map(|run| run.duration).fold(0.0, f64::max);
    // Most happens early, while the balls are fast.
    let even = spaced(0.0, 1.0, COLUMNS / 2).map(|share| duration * share * share.sqrt());
    let mut times: Vec<f64> = even.chain(jumps).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    times
}

/// A series for each part, but for those that never amount to `min_joules`.
fn series(times: &[f64], rows: &[Vec<EnergyPart>], min_joules: f64) -> Vec<Series> {
    let series = |(index, part): (usize, &EnergyPart)| {
        let points = times.iter().zip(rows).map(|(&t, row)| [t, row[index].joules]);
        let shows = part.name == TOTAL || points.clone().any(|[_, joules]| joules.abs() > min_joules);
        shows.then(|| Series::new(part.name, part.ink, part.style, points))
    };
    rows[0].iter().enumerate().filter_map(series).collect()
}

fn title(shot: &Shot, only: Option<usize>) -> String {
    only.map_or("Energy".into(), |ball| format!("Energy of {}", shot.id(ball)))
}

pub fn figure(shot: &Shot, only: Option<usize>) -> Figure {
    const MAX_MARKED_GAINS: usize = 8;
    let run = &shot.run;
    let times = times(&[run]);
    let mut sampler = EnergySampler::new(run, only);
    let rows: Vec<Vec<EnergyPart>> = times.iter().map(|&t| sampler.parts_at(t)).collect();
    let min_joules = MIN_VISIBLE_SHARE * rows.iter().map(|row| joules_of(TOTAL, row)).fold(0.0, f64::max);
    let mut figure = Figure::new(title(shot, only), TIME, "J", series(&times, &rows, min_joules));
    if run.lacks_spin() {
        // Spin that cannot be seen would pass for a gain when it turns into speed.
        figure.series.retain(|series| series.name == TRANSLATION);
    } else if only.is_none() {
        let is_balanced = rows.iter().all(|row| (joules_of(TOTAL, row) - joules_of(SUPPLIED, row)).abs() <= min_joules);
        figure.series.retain(|series| !(is_balanced && series.name == SUPPLIED));
        let half_width = 0.004 * run.duration;
        let band = |gain: &Gain| Band {
            name: "gain".into(),
            ink: palette::RED,
            span: [gain.t - half_width, gain.t + half_width],
        };
        figure.bands =
            sampler.gains.iter().filter(|gain| gain.joules > min_joules).take(MAX_MARKED_GAINS).map(band).collect();
    }
    figure
}

/// Each part's energy in A less its energy in B. `only` is one ball's index in each run.
pub fn difference([a, b]: [&Shot; 2], only: [Option<usize>; 2]) -> Figure {
    let times = times(&[&a.run, &b.run]);
    let mut samplers = [EnergySampler::new(&a.run, only[0]), EnergySampler::new(&b.run, only[1])];
    let rows: Vec<Vec<EnergyPart>> = times.iter().map(|&t| difference_at(&mut samplers, t)).collect();
    let largest = rows.iter().flatten().map(|part| part.joules.abs()).fold(0.0, f64::max);
    let series = series(&times, &rows, MIN_DIFFERENCE_SHARE * largest);
    let caption = Some(format!("A: {}. B: {}", a.title(), b.title()));
    Figure { caption, ..Figure::new(title(a, only[0]) + ", A minus B", TIME, "J", series) }
}

fn difference_at([a, b]: &mut [EnergySampler<'_>; 2], time: f64) -> Vec<EnergyPart> {
    let pairs = a.parts_at(time).into_iter().zip(b.parts_at(time)).filter(|(part, _)| part.name != IN_THE_BALLS);
    pairs.map(|(a, b)| EnergyPart { joules: a.joules - b.joules, style: Style::Line, ..a }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::engine::play;
    use crate::sim::model::Scene;

    fn top_edge(figure: &Figure) -> Vec<[f64; 2]> {
        figure.stack().pop().unwrap().top
    }

    fn replay(log: &str) -> Shot {
        let reading = crate::formats::Reading::new();
        let tracks = crate::formats::tracks::delimited::read(log, &reading, &mut Default::default()).unwrap();
        crate::lab::audit::Audit::of(&tracks, None, &crate::progress::Progress::new()).unwrap().replay()
    }

    /// The top edge after three seconds over its start, for a turning disc whose speed decays at `rate`, as under Box2D.
    fn growth_under_damping(rate: f64) -> f64 {
        let mut log = String::from("t,ball,x,y,vx,vy,wx,wy,wz\n");
        for t in (0..=180).map(|frame| f64::from(frame) / 60.0) {
            let speed = 0.5 * crate::sim::math::exp(-rate * t);
            log += &format!("{t},white,{},0,{speed},0,0,0,1\n", (0.5 - speed) / rate - 1.1);
        }
        let top = top_edge(&figure(&replay(&log), None));
        top[top.len() - 1][1] / top[0][1]
    }

    #[test]
    fn an_engine_with_another_law_of_the_cloth_lifts_the_top_edge_only_if_it_gains() {
        for rate in [0.3, 1.5] {
            assert!((growth_under_damping(rate) - 1.0).abs() < 3e-3, "{rate}");
        }
        // Energy goes as the square of the speed.
        assert!((growth_under_damping(-0.1) / crate::sim::math::exp(0.6) - 1.0).abs() < 0.01);
    }

    #[test]
    fn the_top_edge_is_level_at_what_the_cue_gave() {
        for name in ["round-the-table", "break", "jump"] {
            let shot = play(Scene::open(name).unwrap());
            let figure = figure(&shot, None);
            let supplied = -shot.run.events[0].loss;
            // Layers of under a thousandth each are left out.
            assert!(top_edge(&figure).iter().all(|[_, top]| (top / supplied - 1.0).abs() < 3e-3), "{name}");
            assert!(figure.bands.is_empty() && figure.legend().iter().all(|series| series.name != SUPPLIED));
        }
    }

    #[test]
    fn a_cushion_that_gives_energy_lifts_the_top_edge_though_the_books_balance() {
        let log = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/logs/rail-gains.csv");
        let shot = replay(&std::fs::read_to_string(log).unwrap());
        let figure = figure(&shot, None);
        let top = Series::new("", palette::PLAIN, Style::Line, top_edge(&figure));
        let fault = shot.run.events.iter().find(|event| (event.t - 1.145).abs() < 0.01).unwrap();
        assert!((top.at(1.15) - top.at(1.14) + fault.loss).abs() < 1e-3 && fault.loss < -0.03);
        assert!(figure.bands.len() == 2 && figure.legend()[1].name == SUPPLIED);
    }

    #[test]
    fn the_balls_own_energies_add_up_and_a_run_less_itself_is_nothing() {
        let shot = play(Scene::open("round-the-table").unwrap());
        let each: f64 = (0..3).map(|ball| EnergySampler::new(&shot.run, Some(ball)).parts_at(2.0)[0].joules).sum();
        let all = shot.run.energy_at(2.0);
        assert!((each - all.translational - all.rotational - all.potential).abs() < 1e-12);
        assert_eq!(difference([&shot; 2], [None; 2]).ranges_within(None)[1], [0.0, 1.0]);
    }
}
