//! The figures of Mathavan, Jackson and Parkin (2010).
//!
//! `published.csv` holds values that the paper states, and values model-read from its figures, each with its reading
//! error.

use serde::Deserialize;

use super::check::Check;
use crate::lab::measure::impact::{Incidence, rebound, rebound_angle, rebound_speed};
use crate::output::figure::plot::{Figure, Series, Style};
use crate::output::figure::{microscope, palette};
use crate::sim::math::{brief, spaced};
use crate::sim::model::Params;
use crate::sim::physics::Rebound;

#[derive(Deserialize)]
struct PublishedPoint {
    figure: String,
    quantity: String,
    incident_speed_m_s: Option<f64>,
    incident_angle_deg: Option<f64>,
    top_spin_ratio: Option<f64>,
    side_spin_ratio: Option<f64>,
    #[serde(rename = "impulse_N_s")]
    impulse: Option<f64>,
    value: f64,
    reading_error: Option<f64>,
    follows_from_equations: String,
}

/// Mathavan, Jackson and Parkin's constants.
fn paper_params() -> Params {
    let mut params = Params::DEFAULT;
    params.ball.radius = 0.02625;
    params.ball.mass = 0.1406;
    params.cushion.nose_height = 1.4 * 0.02625;
    let cushion = &mut params.cushion.mathavan;
    cushion.restitution = 0.98;
    cushion.friction = 0.14;
    cushion.cloth_friction = 0.212;
    params
}

/// The curves of one figure, which differ in one thing.
struct CurveFamily {
    number: u32,
    varies: &'static str,
    curves: Vec<(String, Incidence)>,
}

/// What one half of each figure plots.
struct FigurePanel {
    letter: char,
    quantity: &'static str,
    unit: &'static str,
    of: fn(&Rebound) -> f64,
}

const PANELS: [FigurePanel; 2] = [
    FigurePanel { letter: 'a', quantity: "speed", unit: "m/s", of: rebound_speed },
    FigurePanel { letter: 'b', quantity: "angle", unit: "degrees", of: rebound_angle },
];

pub fn checks() -> Vec<Check> {
    let rows = csv::Reader::from_reader(include_str!("published.csv").as_bytes()).into_deserialize();
    let points: Vec<PublishedPoint> = rows.collect::<Result<_, _>>().expect("the table is compiled in, and tested");
    let rolling = Incidence::default();
    let by_speed = [0.5, 1.0, 1.5, 2.0, 2.5].map(|speed| (format!("{speed} m/s"), Incidence { speed, ..rolling }));
    let by_top = [-1.0, 0.0, 1.0, 2.0].map(|top| (format!("top {top}"), Incidence { top, ..rolling }));
    let by_side = [-2.0, -1.0, 0.0, 1.0, 2.0].map(|side| (format!("side {side}"), Incidence { side, ..rolling }));
    let families = [
        CurveFamily { number: 8, varies: "speed", curves: by_speed.into() },
        CurveFamily { number: 9, varies: "top spin", curves: by_top.into() },
        CurveFamily { number: 10, varies: "side spin", curves: by_side.into() },
    ];
    let mut checks = vec![figure_7(&points)];
    for family in &families {
        checks.extend(PANELS.iter().map(|panel| rebound_figure(&points, family, panel)));
    }
    checks.extend(figure_12(&points));
    checks
}

fn figure_7(points: &[PublishedPoint]) -> Check {
    /// The authors trust their rigid cushion up to this speed, m/s.
    const MAX_TRUSTED_SPEED: f64 = 2.5;
    /// The points are experiments, so the allowance is their scatter and not a reading error, m/s.
    const SCATTER: f64 = 0.1;
    let model = |speed: f64| {
        rebound_speed(&rebound(&paper_params(), &Incidence { speed, angle_deg: 90.0, ..Incidence::default() }.twist()))
    };
    let measured = points
        .iter()
        .filter(|point| point.figure == "Fig. 7a")
        .filter_map(|point| Some([point.incident_speed_m_s?, point.value]));
    let (within, beyond): (Vec<_>, Vec<_>) = measured.partition(|[speed, _]| *speed <= MAX_TRUSTED_SPEED);
    let errors: Vec<_> = within.iter().map(|&[speed, value]| [model(speed) - value, SCATTER]).collect();
    let excess = beyond.iter().map(|&[speed, value]| model(speed) / value - 1.0).fold(0.0, f64::max);
    let series = vec![
        Series::new("engine", palette::BLUE, Style::Line, spaced(0.01, 4.0, 2).map(|speed| [speed, model(speed)])),
        Series::new("measured", palette::PLAIN, Style::Dots, within),
        Series::new("past the model's limit", palette::ORANGE, Style::Dots, beyond).into_ghost(),
    ];
    let figure = Figure::new("Mathavan Fig. 7: a rolling ball hit square", "incident speed, m/s", "m/s", series);
    let note = format!(
        "Above {MAX_TRUSTED_SPEED} m/s a real cushion gives way, and the model is up to {:.0} % too fast.",
        100.0 * excess
    );
    Check { known_disagreement: Some(note), ..Check::new("mathavan-7", figure, "experiment", &errors) }
}

fn rebound_figure(points: &[PublishedPoint], family: &CurveFamily, panel: &FigurePanel) -> Check {
    let FigurePanel { letter, quantity, unit, of } = *panel;
    let number = format!("{}{letter}", family.number);
    let mut series = Vec::new();
    let mut errors = Vec::new();
    let mut known_disagreement = None;
    for ((name, incidence), ink) in family.curves.iter().zip(palette::SERIES) {
        let model = |angle_deg: f64| of(&rebound(&paper_params(), &Incidence { angle_deg, ..*incidence }.twist()));
        let on_curve = |point: &&PublishedPoint| {
            let conditions = [point.incident_speed_m_s, point.top_spin_ratio, point.side_spin_ratio];
            point.figure == format!("Fig. {number}")
                && conditions == [incidence.speed, incidence.top, incidence.side].map(Some)
        };
        let angle = |point: &PublishedPoint| point.incident_angle_deg.unwrap_or(90.0);
        let place = |point: &PublishedPoint| [angle(point), point.value];
        let error = |point: &PublishedPoint| model(angle(point)) - point.value;
        let (faulty, sound): (Vec<_>, Vec<_>) =
            points.iter().filter(on_curve).partition(|point| point.follows_from_equations == "no");
        errors.extend(sound.iter().map(|point| [error(point), point.reading_error.unwrap_or(0.0)]));
        series.push(Series::new(name, ink, Style::Line, spaced(0.5, 90.0, 120).map(|angle| [angle, model(angle)])));
        series.push(Series::new("", ink, Style::Dots, sound.into_iter().map(place)));
        if !faulty.is_empty() {
            let worst = brief(faulty.iter().map(|point| error(point).abs()).fold(0.0, f64::max), 2);
            known_disagreement = Some(format!(
                "The printed curve for {name} (hollow) does not follow from the paper's equations: \
                 it is off by up to {worst} {unit}."
            ));
            series.push(Series::new("", ink, Style::Dots, faulty.into_iter().map(place)).into_ghost());
        }
    }
    let title = format!("Mathavan Fig. {number}: rebound {quantity} by {}", family.varies);
    let figure = Figure { may_omit_zero: true, ..Figure::new(title, "angle of incidence, °", unit, series) };
    Check { known_disagreement, ..Check::new(&format!("mathavan-{number}"), figure, "the printed curves", &errors) }
}

fn figure_12(points: &[PublishedPoint]) -> [Check; 2] {
    let [speeds, directions, _] = microscope::mathavan_figures(
        &paper_params(),
        &Incidence { speed: 2.0, top: 1.5, side: 2.0, ..Incidence::default() }.twist(),
    );
    [(speeds, "speed", 1.0), (directions, "angle", 1.0_f64.to_degrees())].map(|(mut figure, quantity, scale)| {
        let mut errors = Vec::new();
        for (curve, contact) in figure.series.clone().iter().zip(["cushion", "cloth"]) {
            let printed = points.iter().filter(|point| point.quantity == format!("{contact}_slip_{quantity}"));
            let printed: Vec<_> = printed
                .filter_map(|point| Some([point.impulse?, scale * point.value, scale * point.reading_error?]))
                .collect();
            errors.extend(printed.iter().map(|&[impulse, value, allowed]| [curve.at(impulse) - value, allowed]));
            figure.series.push(Series::new(
                "",
                curve.ink,
                Style::Dots,
                printed.iter().map(|&[impulse, value, _]| [impulse, value]),
            ));
        }
        figure.title = format!("Mathavan Fig. 12: {}", figure.title.to_lowercase());
        figure.may_omit_zero = true;
        Check::new(&format!("mathavan-12-{quantity}"), figure, "the printed curves", &errors)
    })
}
