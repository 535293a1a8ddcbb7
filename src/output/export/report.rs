//! A bug report: a folder that is ready to attach, with nothing private in it.

use std::env::consts::{ARCH, OS};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::log_report::{LogFile, LogFileNames};
use super::markdown::{MAX_LISTED, list, plain, verbatim};
use super::privacy::{anonymous, anonymous_scene, without_private_parts};
use crate::error::{Error, Result};
use crate::formats::disk::saving;
use crate::formats::native::{builtin, one_line};
use crate::formats::{NamedFile, OutputFolder, Recording};
use crate::lab::experiments::shrink;
use crate::lab::measure::contrast::Contrast;
use crate::lab::measure::diff::{self, Diff, DiffSide};
use crate::lab::measure::{warnings, words};
use crate::lab::verify::Verification;
use crate::output::figure::svg::Picture;
use crate::output::figure::{animation, traces};
use crate::progress::{Cancelled, Progress};
use crate::sim::math::brief;
use crate::sim::model::Scene;
use crate::sim::run::{PHYSICS_VERSION, Shot};

/// What a report is about, or what it compares that with.
#[derive(Clone)]
pub enum ReportInput {
    Run(Recording),
    Log(LogFile),
}

pub struct BugReport {
    subject: ReportInput,
    against: Option<ReportInput>,
    /// The fewest balls that still raise the run's first alarm.
    smallest: Option<Scene>,
    note: String,
}

const SUMMARY: &str = "report.md";
const SMALLEST: &str = "smallest.json";
const PICTURE: &str = "picture.png";
const ANIMATION: &str = "animation.gif";
/// The files of the subject, and of what it is compared with.
const RECORDINGS: [&str; 2] = ["recording.json", "against.json"];
const LOGS: [LogFileNames; 2] =
    [LogFileNames { stem: "log", picture: PICTURE }, LogFileNames { stem: "against-log", picture: "against-log.png" }];

impl ReportInput {
    fn is_animated_from_time_zero(&self) -> bool {
        match self {
            Self::Run(_) => true,
            Self::Log(log) => log.excerpt_span().low == 0.0,
        }
    }

    fn to_animate(&self) -> Arc<Shot> {
        match self {
            Self::Run(recording) => anonymous(recording).shot,
            Self::Log(log) => log.excerpt().into(),
        }
    }

    fn run(&self) -> Option<&Recording> {
        match self {
            Self::Run(recording) => Some(recording),
            Self::Log(_) => None,
        }
    }
}

impl BugReport {
    pub fn new(
        subject: ReportInput,
        against: Option<ReportInput>,
        note: String,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let smallest = subject.run().map_or(Ok(None), |recording| shrink::to_first_alarm(&recording.shot, progress))?;
        Ok(Self { subject, against, smallest, note })
    }

    /// If a folder holds a report: the file that it is about, and then any that this is compared with.
    pub fn files_in(folder: &Path) -> Option<Vec<PathBuf>> {
        let file = |(recording, log): (&str, LogFileNames)| {
            let names = [recording.to_owned()].into_iter().chain(log.logs());
            names.map(|name| folder.join(name)).find(|path| path.is_file())
        };
        let files: Vec<PathBuf> = RECORDINGS.into_iter().zip(LOGS).map_while(file).collect();
        (folder.join(SUMMARY).is_file() && !files.is_empty()).then_some(files)
    }

    /// What the writer of the report in a folder said had gone wrong, on one line.
    pub fn note_in(folder: &Path) -> Result<String> {
        let path = folder.join(SUMMARY);
        let summary =
            std::fs::read_to_string(&path).map_err(|error| Error::format(error.to_string()).in_file(path.display()))?;
        // The note is the indented block under the title.
        let lines = summary.lines().skip(2).map_while(|line| line.strip_prefix("    "));
        Ok(lines.collect::<Vec<_>>().join(" "))
    }

    fn inputs(&self) -> impl Iterator<Item = &ReportInput> {
        [&self.subject].into_iter().chain(&self.against)
    }

    /// Writes the report's folder, and returns a sentence on what it did.
    pub fn save(&self, folder: &Path) -> Result<String> {
        let mut earlier_names: Vec<String> = LOGS.into_iter().flat_map(LogFileNames::all).collect();
        earlier_names.extend(RECORDINGS.into_iter().chain([SMALLEST, ANIMATION]).map(String::from));
        for recording in self.inputs().filter_map(ReportInput::run) {
            saving::check_size(folder, |out| recording.write(out))?;
        }
        let output = OutputFolder::at(folder)?;
        let caveat = if output.owns(SUMMARY) { ", in place of the one that was there" } else { "" };
        output.replace_together(&self.files()?, &earlier_names)?;
        Ok(format!("Wrote the report to {}{caveat}.", folder.display()))
    }

    /// Every file of the report, with the summary first.
    fn files(&self) -> Result<Vec<NamedFile>> {
        let subject = self.subject.run().map(anonymous);
        let against = self.against.as_ref().and_then(ReportInput::run).map(anonymous);
        let diff = subject
            .as_ref()
            .zip(against.as_ref())
            .map(|(a, b)| diff::diff(DiffSide::Run(&a.shot), DiffSide::Run(&b.shot), None));
        let mut files = vec![NamedFile::new(SUMMARY, self.summary(subject.as_ref(), diff.as_ref()))];
        for (recording, name) in [&subject, &against].into_iter().zip(RECORDINGS) {
            files.extend(recording.as_ref().map(|recording| NamedFile::new(name, recording.to_json())));
        }
        for (input, names) in self.inputs().zip(LOGS) {
            if let ReportInput::Log(log) = input {
                files.extend(log.files(names)?);
            }
        }
        if let Some(scene) = &self.smallest {
            files.push(NamedFile::new(SMALLEST, anonymous_scene(scene).to_json()));
        }
        if let Some(subject) = &subject {
            let distance = diff.as_ref().map(traces::distance_figure);
            let ghost = against.as_ref().map(|against| &*against.shot);
            files.push(NamedFile::new(PICTURE, Picture::of_shot(&subject.shot, ghost, distance.as_ref()).to_png()?));
        }
        // An excerpt from the middle of a log is on another clock than a run.
        let ghost =
            if self.inputs().all(ReportInput::is_animated_from_time_zero) { self.against.as_ref() } else { None };
        let ghost = ghost.map(ReportInput::to_animate);
        let gif = animation::to_gif(&self.subject.to_animate(), ghost.as_deref(), &Progress::new())?;
        files.push(NamedFile::new(ANIMATION, gif));
        Ok(files)
    }

    fn provenance(&self) -> String {
        let release = env!("CARGO_PKG_VERSION");
        let mut facts = vec![format!("cushionlab {release}, physics version {PHYSICS_VERSION}, on {OS} {ARCH}")];
        if let Some(recording) = self.subject.run() {
            let run = recording.run();
            let imbalance = brief(run.final_energy().relative_imbalance(), 1);
            facts.push(format!("Recorded with physics version {}, digest {}", recording.physics, recording.digest));
            facts.push(format!("Ending: {} after {:.3} s, energy balanced to {imbalance}", run.ending, run.duration));
        }
        for (input, file) in self.inputs().zip(RECORDINGS) {
            let status = |recording| without_private_parts(&format!("{file}: {}", Verification::of(recording).status));
            facts.extend(input.run().map(status));
        }
        list(facts)
    }

    /// The text of the report's Markdown file. `recording` is the subject, if that is a run.
    fn summary(&self, recording: Option<&Recording>, diff: Option<&Diff>) -> String {
        let name = recording.map(|recording| recording.scene().name.as_str()).filter(|name| !name.is_empty());
        let mut parts = vec![format!("# {}", plain(name.unwrap_or("Bug report")))];
        let note = match recording {
            Some(recording) if self.note.is_empty() => &recording.note,
            _ => &self.note,
        };
        if !note.is_empty() {
            parts.push(verbatim(&without_private_parts(note)));
        }
        if recording.is_some() {
            parts.push(format!("![The table and the plots]({PICTURE})"));
        }
        parts.push(format!("![The table in motion]({ANIMATION})"));
        if let ReportInput::Log(log) = &self.subject {
            parts.push(format!("The animation starts where the log reads {}.", plain(log.excerpt_start())));
        }
        parts.push(self.provenance());
        for (input, names) in self.inputs().zip(LOGS) {
            if let ReportInput::Log(log) = input {
                parts.push(log.summary(names));
            }
        }
        parts.extend(recording.into_iter().flat_map(|recording| self.parts_on_the_run(recording, diff)));
        parts.join("\n\n")
    }

    fn parts_on_the_run(&self, recording: &Recording, diff: Option<&Diff>) -> Vec<String> {
        let scene = recording.scene();
        let mut parts = vec![constants(scene), format!("## Alarms\n\n{}", list(recording.run().alarms()))];
        if let Some(smallest) = &self.smallest {
            let share = format!("{} of the {} balls", smallest.balls.len(), scene.balls.len());
            parts.push(format!("`{SMALLEST}` raises the first of these with {share}."));
        }
        let warnings = warnings::of(scene, recording.run());
        if !warnings.is_empty() {
            parts.push(format!("## Warnings\n\n{}", list(warnings.into_iter().map(|warning| warning.message))));
        }
        let against = self.against.as_ref().and_then(ReportInput::run);
        let contrast = |diff| Contrast::at_first_divergence(&recording.shot, &against?.shot, diff);
        parts.extend(
            diff.map(|diff| differences(diff, contrast(diff).map(|contrast| without_private_parts(&contrast.cause)))),
        );
        parts.push(how_to_reproduce(scene, diff.is_some()));
        parts.push(events(&recording.shot));
        parts
    }
}

fn constants(scene: &Scene) -> String {
    if builtin::preset_text(&scene.preset.name).is_none() {
        let all = list(scene.params.inputs().map(|(key, value)| format!("{key}: {value}")));
        return format!("## Constants\n\nFrom a preset that is not built in.\n\n{all}");
    }
    let changed = diff::changed_inputs(&Scene { params: scene.preset.params, ..scene.clone() }, scene);
    format!("## Constants that differ from {}\n\n{}", scene.preset.name, list(changed))
}

fn differences(diff: &Diff, cause: Option<String>) -> String {
    let mut findings: Vec<String> = diff.changed_inputs.iter().map(ToString::to_string).collect();
    findings.extend(diff.lone_balls());
    if let Some(divergence) = &diff.first_divergence {
        findings.push(format!("First divergence: {divergence}"));
    }
    findings.extend(cause);
    findings.push(format!("The paths part by {} m at most", brief(diff.max_distance, 3)));
    format!("## Diff from `recording.json` to `against.json`\n\n{}", list(findings))
}

fn how_to_reproduce(scene: &Scene, is_compared: bool) -> String {
    let compare = if is_compared { "cushionlab diff recording.json against.json\n" } else { "" };
    let here = format!("```sh\ncushionlab verify recording.json\n{compare}cushionlab recording.json\n```");
    let anywhere = format!("```sh\ncushionlab run {}\n```", one_line::encode(scene));
    format!("## To reproduce\n\nIn this folder:\n\n{here}\n\nOr anywhere:\n\n{anywhere}")
}

fn events(shot: &Shot) -> String {
    let events = shot.run.events();
    let mut text = format!("## Events\n\n{} of {}.\n\n", events.len().min(MAX_LISTED), events.len());
    text += "| t, s | Event | Normal, N s | Tangential, N s | Loss, J |\n|---|---|---|---|---|\n";
    for event in events.iter().take(MAX_LISTED) {
        let [normal, tangential, loss] =
            [event.normal_impulse, event.tangential_impulse, event.loss].map(|value| brief(value, 4));
        text +=
            &format!("| {:.6} | {} | {normal} | {tangential} | {loss} |\n", event.t, plain(words::event(shot, event)));
    }
    text
}
