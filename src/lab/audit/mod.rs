//! Examines another engine's log: recovers its contacts and constants, and finds where it breaks a law.
//!
//! `log` puts the samples on one clock, and `noise`, `agreement`, `cloth` and `table` measure what the rest is judged
//! by. `interval` walks the log a frame at a time, `contacts` finds what touched, and `laws` checks it. A false
//! finding costs more than a missed one, so whatever cannot be made out is skipped, and counted.

mod agreement;
mod ball_constants;
mod cloth;
mod compare;
mod contact_states;
mod contacts;
mod context;
mod drag;
mod finding;
mod game_event;
mod geometry;
mod inertia;
mod interval;
mod json;
mod laws;
mod log;
mod logged_contact;
mod noise;
mod outgoing;
mod replay;
pub mod report;
mod scenes;
mod scope;
mod table;
#[cfg(test)]
mod tests;
mod traits;

use std::collections::BTreeSet;

pub use compare::ModelFit;
pub use finding::{AuditFinding, Finding, FindingKind};
pub use game_event::GameEvent;
pub use log::{Log, LogKind};
pub use logged_contact::{ContactKind, LoggedContact};
pub use outgoing::Outgoing;
pub use traits::{EngineTrait, TraitKind};

use self::cloth::MeasuredCloth;
use self::noise::LogNoise;
use self::table::MeasuredTable;
use crate::error::{Error, Result};
use crate::lab::constant_fitter::Estimate;
use crate::progress::Progress;
use crate::sim::math::brief;
use crate::sim::model::{Preset, Scene, Value};
use crate::sim::run::Shot;
use crate::text::counted;
use crate::track::Track;
use ball_constants::{ball_friction, ball_restitution, with_estimates};
use context::LogContext;
use laws::{CheckResults, LawChecker};
use logged_contact::Withheld;
use scope::Scope;

/// How far an audit goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    Laws,
    Constants,
}

pub struct Audit {
    pub log: Log,
    /// An empty table of the log's own size, with the constants that were recovered.
    pub table: Scene,
    /// The contacts, game events and findings are each in order of time.
    pub contacts: Vec<LoggedContact>,
    pub game_events: Vec<GameEvent>,
    pub findings: Vec<Finding>,
    /// Each cushion model as fitted to the log, nearest first. Empty if no bounce could be made out.
    pub models: Vec<ModelFit>,
    pub constants: Vec<Estimate>,
    pub traits: Vec<EngineTrait>,
    pub scope: Scope,
    /// What was assumed, and what is withheld.
    pub remarks: Vec<String>,
}

impl Audit {
    /// Several tracks are audited as one log, so that all of them help to measure the table. The table that the
    /// user has `named`, or else the nearest built-in one, has whatever the log cannot tell.
    pub fn of(tracks: &[Track], named: Option<&Scene>, progress: &Progress) -> Result<Self> {
        Self::with_constants(tracks, named, &[], progress)
    }

    /// [`Self::of`], where the user has set some `constants` without naming a table.
    pub fn with_constants(
        tracks: &[Track],
        named: Option<&Scene>,
        constants: &[(String, Value)],
        progress: &Progress,
    ) -> Result<Self> {
        Self::examine(tracks, named, constants, Depth::Constants, progress)
    }

    /// [`Self::of`] without fitting the cushion models, which takes most of its time.
    pub fn of_laws(tracks: &[Track], table: &Scene, progress: &Progress) -> Result<Self> {
        Self::examine(tracks, Some(table), &[], Depth::Laws, progress)
    }

    fn examine(
        tracks: &[Track],
        named: Option<&Scene>,
        constants: &[(String, Value)],
        depth: Depth,
        progress: &Progress,
    ) -> Result<Self> {
        let with_constants = |mut table: Scene| {
            table.set_all(constants.iter().map(|(key, value)| (key.as_str(), value.clone()))).map(|()| table)
        };
        agreement::check_velocities(tracks)?;
        let mut log = Log::of(tracks, &with_constants(named.cloned().unwrap_or_else(Scene::blank))?.params)?;
        let mut remarks = Vec::new();
        let noise = LogNoise::of(&log);
        if log.kind == LogKind::Positions && noise::has_camera_noise(&log) {
            log.kind = LogKind::Camera;
        }
        if let Some(corner) = tracks.first().and_then(|track| track.corner)
            && log.kind != LogKind::Camera
        {
            /// The radius to assume if no table is named: between a pool ball's and a carom ball's, m.
            const USUAL_RADIUS: f64 = 0.03;
            let radius = named.map_or(USUAL_RADIUS, |table| table.params.ball.radius);
            log.centre_on(geometry::centre_from(corner, &log, &noise, radius));
        }
        let chosen = &with_constants(named.cloned().map_or_else(|| MeasuredTable::nearest_preset(&log, &noise), Ok)?)?;
        if named.is_none() {
            remarks.push(format!("No table was named, so the audit starts from the nearest, {}.", chosen.preset.name));
        }
        let mut table = MeasuredTable::measure(&log, &noise, chosen, named.is_some());
        let read_as = log.read_as;
        agreement::check_spins(&mut log, &read_as, &mut table)?;
        let cloth = MeasuredCloth::measure(&log, &noise, table.radius, &chosen.params);
        let mut scene = table.scene(chosen, &mut remarks);
        let context = LogContext { log: &log, noise, cloth, table };

        let mut checker = LawChecker::new(&context);
        interval::for_each(&log, progress, |interval| checker.check_interval(interval))?;
        let CheckResults { mut contacts, game_events, mut findings } = checker.finish();
        withhold_the_impossible(&mut contacts, &findings);

        let mut constants = context.cloth.estimates(&scene.params);
        constants.extend(ball_restitution(&contacts, &scene.params));
        constants.extend(ball_friction(&contacts, &findings, &scene));
        scene.params = with_estimates(&scene.params, &constants);
        let bounces = compare::LawfulBounces::of(&contacts, &findings, &context, scene.params);
        let models = if depth == Depth::Constants { bounces.fit_every_model() } else { Vec::new() };
        findings.extend(models.first().and_then(|nearest| laws::unlike_rails(&bounces.ratios(nearest), &context)));
        match models.iter().find(|fit| fit.is_followed()) {
            Some(followed) => {
                constants.extend(followed.estimates.iter().cloned());
                scene.params = followed.params;
            }
            None if models.is_empty() => {}
            None => remarks.push("No cushion constants are given, since the engine follows none of our models.".into()),
        }
        if log.drag.is_some() {
            remarks.push(
                "No cloth constants are given, since the engine slows a ball by drag, and not by friction.".into(),
            );
        }
        let mut traits = traits::of(&context, &contacts);
        let mut scope = Scope::of(&log, &table, &contacts);
        if !table.is_for_billiards(contacts.iter().map(LoggedContact::place)) {
            findings.clear();
            traits.clear();
            scope = Scope::of_nothing();
        } else if log.kind == LogKind::Camera {
            findings = finding::camera_findings(&log, &table, &scene);
        }
        let findings = finding::merge_repeats(findings);
        Ok(Self { log, table: scene, contacts, game_events, findings, models, constants, traits, scope, remarks })
    }

    /// Audits a run as its engine would have logged it.
    pub fn of_run(shot: &Shot, progress: &Progress) -> Result<Self> {
        /// The frame rate of the log that is made from the run, Hz.
        const FRAME_RATE: f64 = 240.0;
        /// A long run is logged more sparsely, to keep to about this many samples.
        const MAX_SAMPLES: f64 = 1e6;
        if shot.scene.balls.is_empty() {
            return Err(Error::format("it has no balls; give a log, or a run with balls"));
        }
        let intervals =
            (shot.run.duration * FRAME_RATE).ceil().min(MAX_SAMPLES / shot.scene.balls.len() as f64).max(1.0);
        let times = crate::sim::math::spaced(0.0, shot.run.duration, intervals as usize + 1);
        Self::of(&[shot.logged_at("0".into(), times)], Some(&shot.scene), progress)
    }

    /// The numbers of findings, contacts and balls, and the frame rate, in one line.
    pub fn summary(&self) -> String {
        let findings =
            if self.findings.is_empty() { "No findings".into() } else { counted(self.findings.len(), "finding") };
        let balls = counted(self.log.balls.len(), "ball");
        format!(
            "{findings} in {} of {balls}, logged at {:.0} Hz.",
            counted(self.contacts.len(), "contact"),
            1.0 / self.log.step
        )
    }

    /// A finding's time, kind, count and message.
    pub fn line_of(&self, finding: &Finding) -> String {
        format!("{}, {}: {}", self.log.when(finding.t), finding.title(), finding.message)
    }

    /// What meets in a contact: "cue and 1", or "cue and the foot rail".
    pub fn describe(&self, contact: &LoggedContact) -> String {
        let balls = self.log.ids(&contact.balls()).join(" and ");
        match contact.kind {
            ContactKind::Ball => balls,
            ContactKind::Rail(rail) => format!("{balls} and the {rail}"),
            ContactKind::Jaw => format!("{balls} and a jaw"),
        }
    }

    /// Which cushion model is nearest, as a sentence.
    pub fn nearest_model(&self) -> Option<String> {
        /// Fewer bounces can hardly tell the models apart, since each has up to three constants to fit.
        const MIN_BOUNCES: usize = 5;
        let figure = |fit: &ModelFit| format!("{} {} %", fit.model.title(), brief(100.0 * fit.error, 2));
        let figures: Vec<String> = self.models.iter().map(figure).collect();
        let nearest = self.models.first()?;
        if self.models.len() == 1 {
            return Some(format!(
                "Its balls do not roll, so only the {} rule was fitted. Over {}, rebounds differ by {} %.",
                nearest.model.title(),
                counted(nearest.bounces, "lawful bounce"),
                brief(100.0 * nearest.error, 2)
            ));
        }
        let caveat = if nearest.bounces < MIN_BOUNCES { " So few can hardly tell the models apart." } else { "" };
        Some(format!(
            "Its cushion is nearest to {}. Each fitted to {}, rebounds differ by: {}.{caveat}",
            nearest.model.title(),
            counted(nearest.bounces, "lawful bounce"),
            figures.join(", ")
        ))
    }

    pub fn preset(&self, name: &str) -> Preset {
        let note = format!("Recovered from a log. What it could not tell is from {}.", self.table.preset.name);
        Preset::without_provenance(name.into(), note, self.table.params)
    }
}

/// Withholds each restitution that no contact can have, unless a finding accounts for it.
fn withhold_the_impossible(contacts: &mut [LoggedContact], findings: &[Finding]) {
    /// A restitution, with a margin for its measurement.
    const POSSIBLE: std::ops::RangeInclusive<f64> = -0.02..=1.05;
    let times: BTreeSet<u64> = findings.iter().map(|finding| finding.t.to_bits()).collect();
    for contact in
        contacts.iter_mut().filter(|contact| contact.is_measured() && !POSSIBLE.contains(&contact.rebound_ratio()))
    {
        if !times.contains(&contact.t.to_bits()) {
            contact.withheld = Some(Withheld::Impossible);
        }
    }
}
