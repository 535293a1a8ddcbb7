//! Inside one impact, and across many. The histories come from the code that the engine runs.

use glam::DVec2;

use super::heat_map::HeatMap;
use super::palette::{self, Ink};
use super::plot::{Band, Figure, Series, Style};
use crate::lab::matching::ModelMatch;
use crate::lab::measure::impact::{Incidence, rebound_angle, rebound_speed, rebound_under};
use crate::sim::math::{degrees_of, spaced};
use crate::sim::model::{Body, CushionModel, CushionParams, Params, Regime, named_enum};
use crate::sim::physics::cushion::compliant::{self, CompliantImpact};
use crate::sim::physics::cushion::mathavan::{self, MathavanImpact};
use crate::sim::physics::cushion::{NoseContact, stronge};
use crate::sim::physics::{Rebound, Twist};

/// How long a ball stays on a cushion, s. It scales Stronge's forces and changes no rebound.
const CONTACT_TIME: f64 = 0.004;
/// A slower slip has all but stopped, so its direction is not plotted, m/s.
const MIN_DIRECTED_SLIP: f64 = 1e-4;

pub fn model_ink(model: CushionModel) -> Ink {
    match model {
        CushionModel::Mathavan => palette::BLUE,
        CushionModel::Stronge => palette::ORANGE,
        CushionModel::Han => palette::TEAL,
        CushionModel::Damped => palette::PURPLE,
        CushionModel::Compliant => palette::PINK,
    }
}

fn cushion_of(model: CushionModel, params: &Params) -> CushionParams {
    CushionParams { model, ..params.cushion }
}

fn band(name: &str, ink: Ink, span: [f64; 2]) -> Option<Band> {
    (span[1] > span[0]).then(|| Band { name: name.into(), ink, span })
}

/// A band for each stretch of a history in which the contact sticks. `x` places a sample on the axis.
fn stick_bands<T>(history: &[T], is_stuck: fn(&T) -> bool, x: impl Fn(&T) -> f64) -> Vec<Band> {
    let stretches = history.chunk_by(|a, b| is_stuck(a) == is_stuck(b)).filter(|stretch| is_stuck(&stretch[0]));
    stretches.filter_map(|stuck| band("stick", palette::TEAL, [x(&stuck[0]), x(&stuck[stuck.len() - 1])])).collect()
}

fn phases(deepest: f64, end: f64) -> Vec<Band> {
    let compression = band("compression", palette::GREY, [0.0, deepest]);
    compression.into_iter().chain(band("restitution", palette::PURPLE, [deepest, end])).collect()
}

/// Slip speed, slip direction and work, against the cushion's impulse.
pub fn mathavan_figures(params: &Params, before: &Twist) -> [Figure; 3] {
    let mass = params.ball.mass;
    let cushion = cushion_of(CushionModel::Mathavan, params);
    let history = MathavanImpact::new(&cushion, before, Body::new(params, None).nose).history();
    let impulse = |moment: &mathavan::MathavanInstant| mass * moment.impulse;
    let both = |of: fn(DVec2) -> Option<f64>| {
        let series = |name, ink, slip: fn(&mathavan::MathavanInstant) -> DVec2| {
            Series::new(
                name,
                ink,
                Style::Line,
                history.iter().filter_map(|moment| Some([impulse(moment), of(slip(moment))?])),
            )
        };
        vec![
            series("at the cushion", palette::BLUE, |moment| moment.cushion_slip),
            series("on the cloth", palette::ORANGE, |moment| moment.cloth_slip),
        ]
    };
    let mut directions = both(|slip| (slip.length() > MIN_DIRECTED_SLIP).then(|| degrees_of(slip).rem_euclid(360.0)));
    for series in &mut directions {
        // A direction that passes 360° goes on, and does not jump back.
        let mut last = series.points.first().map_or(0.0, |first| first[1]);
        for [_, angle] in &mut series.points {
            *angle -= 360.0 * ((*angle - last) / 360.0).round();
            last = *angle;
        }
    }
    let end = history.last().map_or(0.0, impulse);
    let deepest = history.iter().rfind(|moment| moment.compressing).map_or(0.0, impulse);
    let stuck = stick_bands(&history, |sample| sample.stuck, impulse);
    let work = Series::new(
        "",
        palette::PLAIN,
        Style::Line,
        history.iter().map(|moment| [impulse(moment), mass * moment.work]),
    );
    let figure = |title, unit, series, bands| Figure { bands, ..Figure::new(title, "impulse, N s", unit, series) };
    [
        figure("Slip speed", "m/s", both(|slip| Some(slip.length())), stuck.clone()),
        Figure { may_omit_zero: true, ..figure("Slip direction", "degrees", directions, stuck) },
        figure("Work done on the cushion", "J", vec![work], phases(deepest, end)),
    ]
}

/// Forces, tangential speeds and the approach speed, against time.
pub fn stronge_figures(params: &Params, before: &Twist) -> [Figure; 3] {
    let impact =
        stronge::StrongeImpact::new(&cushion_of(CushionModel::Stronge, params), before, Body::new(params, None).nose);
    let solution = impact.solution;
    let friction = impact.friction;
    let millis = 1000.0 * CONTACT_TIME / solution.duration();
    let force = params.ball.mass * impact.approach * solution.duration() / CONTACT_TIME;
    let line = |name: &str, ink, style, of: &dyn Fn(stronge::StrongeInstant) -> f64| {
        Series::new(name, ink, style, spaced(0.0, solution.duration(), 200).map(|t| [t * millis, of(solution.at(t))]))
    };
    let forces = vec![
        line("normal", palette::PLAIN, Style::Line, &|now| force * now.normal_force),
        line("tangential", palette::BLUE, Style::Line, &|now| force * friction * now.tangential_force),
        line("friction bound", palette::ORANGE, Style::Thin, &|now| force * friction * now.normal_force),
        line("friction bound", palette::ORANGE, Style::Thin, &|now| -force * friction * now.normal_force),
    ];
    let speeds = vec![
        line("sliding", palette::ORANGE, Style::Line, &|now| impact.slip_scale * now.sliding_speed),
        line("ball's surface", palette::BLUE, Style::Line, &|now| impact.slip_scale * now.tangential_velocity),
    ];
    let approach = vec![line("", palette::PLAIN, Style::Line, &|now| impact.approach * (1.0 - now.normal_impulse))];
    let stuck: Vec<_> =
        band("stick", palette::TEAL, solution.stuck.to_array().map(|t| t * millis)).into_iter().collect();
    let deepest = stronge::COMPRESSION_END * millis;
    let end = solution.duration() * millis;
    let figure = |title, unit, series, bands| Figure { bands, ..Figure::new(title, "time, ms", unit, series) };
    [
        figure("Force", "N", forces, stuck.clone()),
        figure("Tangential speed", "m/s", speeds, stuck),
        figure("Approach speed", "m/s", approach, phases(deepest, end)),
    ]
}

/// Forces, slip and depth, against real time.
pub fn compliant_figures(params: &Params, before: &Twist) -> [Figure; 3] {
    let contact = NoseContact::on_cloth(&Body::new(params, None));
    let history = CompliantImpact::new(&params.cushion, before, &contact).history();
    let mass = params.ball.mass;
    let friction = params.cushion.compliant.friction;
    let millis = |moment: &compliant::CompliantInstant| 1000.0 * moment.time;
    let line = |name: &str, ink, style, of: &dyn Fn(&compliant::CompliantInstant) -> f64| {
        Series::new(name, ink, style, history.iter().map(|moment| [millis(moment), of(moment)]))
    };
    let forces = vec![
        line("normal", palette::PLAIN, Style::Line, &|now| mass * now.normal_force),
        line("along", palette::BLUE, Style::Line, &|now| mass * now.shear_force.x),
        line("down", palette::TEAL, Style::Line, &|now| mass * now.shear_force.y),
        line("friction bound", palette::ORANGE, Style::Thin, &|now| mass * friction * now.normal_force),
        line("friction bound", palette::ORANGE, Style::Thin, &|now| -mass * friction * now.normal_force),
    ];
    let slips = vec![
        line("along", palette::BLUE, Style::Line, &|now| now.slip.x),
        line("down", palette::TEAL, Style::Line, &|now| now.slip.y),
    ];
    let depth = vec![line("", palette::PLAIN, Style::Line, &|now| 1000.0 * now.depth)];
    let stuck = stick_bands(&history, |sample| sample.stuck, millis);
    let deepest = history.iter().max_by(|a, b| a.depth.total_cmp(&b.depth)).map_or(0.0, millis);
    let end = history.last().map_or(0.0, millis);
    let figure = |title, unit, series, bands| Figure { bands, ..Figure::new(title, "time, ms", unit, series) };
    [
        figure("Force", "N", forces, stuck.clone()),
        figure("Speed of the ball's surface", "m/s", slips, stuck),
        figure("Depth in the cushion", "mm", depth, phases(deepest, end)),
    ]
}

named_enum! {
    /// The part of an impact that a plot varies.
    Varied {
        Angle = "angle",
        Speed = "speed",
        Side = "side",
        Roll = "roll",
    }
}

impl Varied {
    fn label(self) -> &'static str {
        match self {
            Self::Angle => "angle of incidence, °",
            Self::Speed => "speed, m/s",
            Self::Side => "side: surface speed over speed",
            Self::Roll => "roll: surface speed over speed",
        }
    }

    /// Each value, with the impact that has it.
    fn impacts(self, incidence: Incidence) -> impl Iterator<Item = (f64, Incidence)> {
        let [from, to] = match self {
            Self::Angle => [1.0, 90.0],
            Self::Speed => [0.1, incidence.speed.max(6.0)],
            Self::Side | Self::Roll => [-2.5, 2.5],
        };
        let impact = move |value: f64| match self {
            Self::Angle => Incidence { angle_deg: value, ..incidence },
            Self::Speed => Incidence { speed: value, ..incidence },
            Self::Side => Incidence { side: value, ..incidence },
            Self::Roll => Incidence { top: value, ..incidence },
        };
        spaced(from, to, 90).map(move |value| (value, impact(value)))
    }
}

/// Rebound angle and speed for every model, with the rest of the impact as `incidence` has it.
pub fn rebound_figures(params: &Params, incidence: &Incidence, varied: Varied) -> [Figure; 2] {
    [
        rebound_figure(varied, "Rebound angle", "degrees", rebound_angle, params, incidence),
        rebound_figure(varied, "Rebound speed", "m/s", rebound_speed, params, incidence),
    ]
}

/// Measured rebounds over each model's. A camera sees a ball's line only once the cloth has bent it.
pub fn measured_rebound_figure(params: &Params, measured: impl IntoIterator<Item = [f64; 2]>) -> Figure {
    let settled = |rebound: &Rebound| degrees_of(rebound.after.once_rolling().truncate() * DVec2::new(1.0, -1.0));
    let mut figure =
        rebound_figure(Varied::Angle, "Rebound once rolling", "degrees", settled, params, &Incidence::default());
    figure.series.insert(0, Series::new("measured", palette::GREY, Style::Dots, measured));
    figure
}

fn rebound_figure(
    varied: Varied,
    title: &str,
    unit: &str,
    of: fn(&Rebound) -> f64,
    params: &Params,
    incidence: &Incidence,
) -> Figure {
    let curve = |&model: &CushionModel| {
        let at = |(value, impact): (f64, Incidence)| [value, of(&rebound_under(model, params, &impact.twist()))];
        Series::new(model.title(), model_ink(model), Style::Line, varied.impacts(*incidence).map(at))
    };
    Figure {
        may_omit_zero: true,
        ..Figure::new(title, varied.label(), unit, CushionModel::ALL.iter().map(curve).collect())
    }
}

named_enum! {
    /// What a heat map over angle and spin shows.
    Shading {
        Regime = "regime",
        Angle = "difference in rebound angle",
        Speed = "difference in rebound speed",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapChoice {
    pub shading: Shading,
    /// The model whose regime is shown, or from whose rebound that of `subtracted` is taken.
    pub model: CushionModel,
    pub subtracted: CushionModel,
    /// Whether the spin that varies is top, and not side.
    pub over_top: bool,
}

pub fn heat_map(
    params: &Params,
    incidence: &Incidence,
    MapChoice { shading, model, subtracted, over_top }: MapChoice,
) -> HeatMap {
    const REGIMES: [Regime; 4] = [Regime::Slip, Regime::Stick, Regime::SlipStickSlip, Regime::InitialStick];
    let value = |angle_deg: f64, spin: f64| {
        let incidence = if over_top {
            Incidence { angle_deg, top: spin, ..*incidence }
        } else {
            Incidence { angle_deg, side: spin, ..*incidence }
        };
        let before = incidence.twist();
        let first = rebound_under(model, params, &before);
        let second = || rebound_under(subtracted, params, &before);
        match shading {
            Shading::Regime => {
                let is_it = |regime: &Regime| first.regime.is_some_and(|own| own.in_words() == regime.in_words());
                REGIMES.iter().position(is_it).map_or(f64::NAN, |class| class as f64)
            }
            Shading::Angle => rebound_angle(&first) - rebound_angle(&second()),
            Shading::Speed => rebound_speed(&first) - rebound_speed(&second()),
        }
    };
    let ranges = [[2.0, 90.0], [-2.0, 2.0]];
    let size = [45, 41];
    let centres = |axis: usize| spaced(ranges[axis][0], ranges[axis][1], size[axis]);
    let values = centres(1).flat_map(|spin| centres(0).map(move |angle| value(angle, spin)));
    let less = if shading == Shading::Regime { String::new() } else { format!(" less {}", subtracted.title()) };
    HeatMap {
        title: format!("{}, {}{less}", shading.name(), model.title()),
        labels: ["angle of incidence, °".into(), if over_top { "roll" } else { "side spin" }.into()],
        unit: match shading {
            Shading::Regime => "",
            Shading::Angle => "degrees",
            Shading::Speed => "m/s",
        }
        .into(),
        classes: if shading == Shading::Regime {
            REGIMES.map(|regime| regime.in_words().into()).into()
        } else {
            Vec::new()
        },
        values: values.collect(),
        ranges,
        size,
    }
}

/// What a match of two models leaves of the difference in rebound angle, impact by impact.
pub fn match_remainder(found: &ModelMatch) -> Figure {
    /// The dots from before the match stand this far to the left, so that both sets show, degrees.
    const DOT_OFFSET_DEG: f64 = 0.8;
    let before =
        found.impacts.iter().map(|(incidence, [before, _])| [incidence.angle_deg - DOT_OFFSET_DEG, before.angle_deg]);
    let after = found.impacts.iter().map(|(incidence, [_, after])| [incidence.angle_deg, after.angle_deg]);
    let series = vec![
        Series::new("before", palette::GREY, Style::Dots, before).into_ghost(),
        Series::new("matched", palette::BLUE, Style::Dots, after),
    ];
    Figure::new("What remains of the rebound angle", "angle of incidence, °", "degrees", series)
}
