//! A breach of a law that every sound engine obeys.

use glam::DVec2;

use super::log::Log;
use super::table::Table;
use crate::sim::model::{Scene, named_enum};
use crate::sim::run::{Alarm, AlarmKind};
use crate::track::alarms;

named_enum! {
    Breach {
        EnergyGain = "energy-gain",
        Momentum = "momentum",
        Friction = "friction",
        Torque = "torque",
        ThroughBall = "through-ball",
        ThroughRail = "through-rail",
        PositionJump = "position-jump",
        VelocityJump = "velocity-jump",
        SpinJump = "spin-jump",
        UnlikeRail = "unlike-rail",
        Jitter = "jitter",
    }
}

impl Breach {
    /// Of a finding's size.
    pub fn unit(self) -> &'static str {
        match self {
            Self::EnergyGain | Self::Momentum | Self::UnlikeRail => "%",
            Self::Friction | Self::Torque | Self::VelocityJump | Self::Jitter => "m/s",
            Self::ThroughBall | Self::ThroughRail | Self::PositionJump => "m",
            Self::SpinJump => "rad/s",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub t: f64,
    pub kind: Breach,
    pub balls: Vec<usize>,
    pub place: DVec2,
    /// In its kind's unit. `None` for a camera's track.
    pub size: Option<f64>,
    /// What happened, and where a programmer should look.
    pub message: String,
}

/// The faults that are too gross for a camera's noise to have caused.
pub fn of_a_camera(log: &Log, table: &Table, scene: &Scene) -> Vec<Finding> {
    // Its sizes are only roughly known, so the balls are judged as if half as large, with that much more room.
    let mut lenient = scene.clone();
    lenient.params.ball.radius *= 0.5;
    lenient.params.table.length += 4.0 * table.radius;
    lenient.params.table.width += 4.0 * table.radius;
    let mut findings = Vec::new();
    for track in log.tracks() {
        for (Alarm { t, kind, detail }, balls) in alarms::with_their_balls(&track, &lenient) {
            let kind = match kind {
                AlarmKind::EnergyGain => Breach::EnergyGain,
                AlarmKind::Overlap => Breach::ThroughBall,
                AlarmKind::Escape => Breach::ThroughRail,
                AlarmKind::Jump | AlarmKind::NonFinite | AlarmKind::Budget => Breach::PositionJump,
            };
            let place = track.balls[balls[0]].at(t);
            let may_be_potted = table.may_have_pockets && table.is_by_a_pocket(place, 2.0 * table.radius);
            if kind == Breach::ThroughRail && (may_be_potted || !table.has_rails.all()) {
                continue;
            }
            let in_the_log = |ball: usize| log.paths.iter().position(|path| path.id == track.balls[ball].id);
            let balls = balls.into_iter().filter_map(in_the_log).collect();
            let message = format!("Here {detail}. If this is a camera's track, look at the tracker first.");
            findings.push(Finding { t, kind, balls, place, size: None, message });
        }
    }
    findings
}
