//! A breach of a law that every sound engine obeys.

use glam::DVec2;
use serde::Serialize;

use super::log::Log;
use super::table::MeasuredTable;
use crate::sim::model::{Scene, named_enum};
use crate::sim::run::{Alarm, AlarmKind};
use crate::track::alarms;

named_enum! {
    /// The law that an audited log breaks.
    #[non_exhaustive]
    FindingKind {
        /// There is more energy after a contact than before, or a ball gains some with nothing near.
        EnergyGain = "energy-gain",
        /// Two balls are not given equal and opposite impulses.
        Momentum = "momentum",
        /// Friction adds to the slip.
        Friction = "friction",
        /// A change of side spin does not match the friction's impulse.
        Torque = "torque",
        /// A ball goes deep into another, or through it.
        ThroughBall = "through-ball",
        /// A ball goes deep into a rail, or through it.
        ThroughRail = "through-rail",
        /// A ball moves further than its speed allows.
        PositionJump = "position-jump",
        /// A ball's velocity changes suddenly with nothing near.
        VelocityJump = "velocity-jump",
        /// A ball's spin changes suddenly with nothing near.
        SpinJump = "spin-jump",
        /// One rail returns a ball faster or slower than the others.
        UnlikeRail = "unlike-rail",
        /// A ball goes to and fro instead of resting.
        Jitter = "jitter",
        /// A ball or a pair closes at a playing speed, and does not part.
        DeadBounce = "dead-bounce",
        /// The numbers of a ball in play turn to NaN or infinity.
        NonFinite = "non-finite",
        /// A moving ball leaves the log away from the pockets.
        Vanished = "vanished",
    }
}

impl FindingKind {
    /// The unit of a finding's size.
    pub fn unit(self) -> &'static str {
        match self {
            Self::EnergyGain | Self::Momentum | Self::UnlikeRail => "%",
            Self::Friction | Self::Torque | Self::VelocityJump | Self::Jitter => "m/s",
            Self::DeadBounce | Self::NonFinite | Self::Vanished => "m/s",
            Self::ThroughBall | Self::ThroughRail | Self::PositionJump => "m",
            Self::SpinJump => "rad/s",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub t: f64,
    pub kind: FindingKind,
    pub balls: Vec<usize>,
    pub place: DVec2,
    /// How large the breach is, in its kind's unit. `None` for a camera's track.
    pub size: Option<f64>,
    /// What happened, and where a programmer should look.
    pub message: String,
    /// The other times at which the same fault shows, in order.
    pub repeats: Vec<f64>,
}

/// Makes one finding of each fault's repeats, and puts them in order of time. A fault is a kind of breach by one ball,
/// or by several. Its finding is the first of them, or the worst where that is the plainest to see.
pub fn merge_repeats(mut findings: Vec<Finding>) -> Vec<Finding> {
    let fault =
        |finding: &Finding| (finding.kind as usize, finding.balls.len() > 1 && finding.kind != FindingKind::DeadBounce);
    findings.sort_by(|a, b| fault(a).cmp(&fault(b)).then(a.t.total_cmp(&b.t)));
    let merged = |alike: &[Finding]| {
        let size = |index: &usize| alike[*index].size.unwrap_or(0.0);
        let shows_the_worst = matches!(alike[0].kind, FindingKind::DeadBounce | FindingKind::ThroughBall);
        let worst = (0..alike.len()).rev().max_by(|a, b| size(a).total_cmp(&size(b)));
        let shown = worst.filter(|_| shows_the_worst).unwrap_or(0);
        let mut repeats: Vec<f64> = alike.iter().map(|finding| finding.t).collect();
        repeats.remove(shown);
        Finding { repeats, ..alike[shown].clone() }
    };
    let mut merged: Vec<Finding> = findings.chunk_by(|a, b| fault(a) == fault(b)).map(merged).collect();
    merged.sort_by(|a, b| a.t.total_cmp(&b.t));
    merged
}

/// One breach of a law in an audited log, in the log's own names and on its own clock.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditFinding {
    /// The law that is broken.
    pub kind: FindingKind,
    /// Where on the table, m.
    pub place: [f64; 2],
    /// How large the breach is. `None` for a camera's track.
    pub size: Option<f64>,
    /// The unit of the size.
    pub unit: &'static str,
    /// What happened, and where a programmer should look.
    pub message: String,
    /// When, s.
    pub t: f64,
    /// How many times the fault shows. This is the first of them, or for a dead bounce or an overlap the worst.
    pub count: usize,
    /// When the others are, each on its own shot's clock, s.
    pub repeats: Vec<f64>,
    /// The id of the shot.
    pub shot: String,
    /// The ids of the balls.
    pub balls: Vec<String>,
}

impl Finding {
    /// "dead-bounce", or "dead-bounce, 4 times".
    pub fn title(&self) -> String {
        match self.repeats.len() {
            0 => self.kind.to_string(),
            repeats => format!("{}, {} times", self.kind, repeats + 1),
        }
    }

    pub fn as_reported(&self, log: &Log) -> AuditFinding {
        let (shot, t) = log.clock(self.t);
        AuditFinding {
            kind: self.kind,
            place: self.place.into(),
            size: self.size,
            unit: self.kind.unit(),
            message: self.message.clone(),
            t,
            count: 1 + self.repeats.len(),
            repeats: self.repeats.iter().map(|&t| log.clock(t).1).collect(),
            shot: shot.into(),
            balls: log.ids(&self.balls).into_iter().map(String::from).collect(),
        }
    }
}

/// The faults that are too gross for a camera's noise to have caused.
pub fn camera_findings(log: &Log, table: &MeasuredTable, scene: &Scene) -> Vec<Finding> {
    /// The table is made longer and wider by this many radii, which is a whole ball at each rail.
    const RAIL_MARGIN_RADII: f64 = 4.0;
    /// A ball that leaves the table within this many radii of a pocket may have been potted.
    const POCKET_MARGIN_RADII: f64 = 2.0;
    // A camera's sizes are only roughly known, so the balls are judged as if half as large, on a larger table.
    let mut lenient = scene.clone();
    lenient.params.ball.radius *= 0.5;
    lenient.params.table.length += RAIL_MARGIN_RADII * table.radius;
    lenient.params.table.width += RAIL_MARGIN_RADII * table.radius;
    let mut findings = Vec::new();
    for track in log.tracks() {
        for (Alarm { t, kind, detail }, balls) in alarms::with_ball_indices(&track, &lenient) {
            let kind = match kind {
                AlarmKind::EnergyGain => FindingKind::EnergyGain,
                AlarmKind::Overlap => FindingKind::ThroughBall,
                AlarmKind::Escape => FindingKind::ThroughRail,
                AlarmKind::Jump | AlarmKind::NonFinite | AlarmKind::Budget => FindingKind::PositionJump,
            };
            let place = track.balls[balls[0]].at(t);
            let may_be_potted = table.may_be_by_a_pocket(place, POCKET_MARGIN_RADII * table.radius);
            if kind == FindingKind::ThroughRail && (may_be_potted || !table.has_rails.all()) {
                continue;
            }
            let index_in_log =
                |ball: usize| log.balls.iter().position(|ball_track| ball_track.id == track.balls[ball].id);
            let balls = balls.into_iter().filter_map(index_in_log).collect();
            let message = format!("Here {detail}. If this is a camera's track, look at the tracker first.");
            findings.push(Finding { t, kind, balls, place, size: None, message, repeats: Vec::new() });
        }
    }
    findings
}
