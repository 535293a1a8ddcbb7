//! A log's part of a bug report: the file itself, its findings, a picture of the first, and a scene from just before.

use std::path::Path;
use std::sync::Arc;

use super::markdown::{list, plain};
use super::privacy::{anonymous_scene, without_home_folders, without_private_parts};
use crate::error::Result;
use crate::formats::native::builtin;
use crate::formats::{self, Conventions, NamedFile, Origin, Reading};
use crate::lab::audit::{Audit, FindingKind};
use crate::output::figure::Focus;
use crate::output::figure::svg::Picture;
use crate::sim::math::{Interval, brief};
use crate::sim::run::Shot;
use crate::text::shell_word;

/// A log goes by one of these, since its own name may be private.
const EXTENSIONS: [&str; 4] = ["csv", "json", "jsonl", "txt"];
/// How much is pictured either side of a finding, s.
const PICTURE_HALF_SPAN: f64 = 0.4;

/// A log as it was read, with its audit.
#[derive(Clone)]
pub struct LogFile {
    bytes: Arc<Vec<u8>>,
    extension: &'static str,
    reading: Arc<Reading>,
    pub audit: Arc<Audit>,
}

/// What one log's files are called in a report.
#[derive(Clone, Copy)]
pub struct LogFileNames {
    pub stem: &'static str,
    pub picture: &'static str,
}

impl LogFileNames {
    fn log(self, extension: &str) -> String {
        format!("{}.{extension}", self.stem)
    }

    fn scene(self) -> String {
        format!("{}-scene.json", self.stem)
    }

    /// Every name that the log itself could have.
    pub fn logs(self) -> impl Iterator<Item = String> {
        EXTENSIONS.into_iter().map(move |extension| self.log(extension))
    }

    /// Every file that such a log could make.
    pub fn all(self) -> impl Iterator<Item = String> {
        self.logs().chain([self.scene(), self.picture.into()])
    }
}

impl LogFile {
    pub fn new(path: &Path, bytes: Arc<Vec<u8>>, reading: Reading, audit: Arc<Audit>) -> Self {
        let extension = EXTENSIONS.into_iter().find(|known| *known == formats::extension(path)).unwrap_or("txt");
        Self { bytes, extension, reading: reading.into(), audit }
    }

    /// The log's part of a report's folder.
    pub(super) fn files(&self, names: LogFileNames) -> Result<Vec<NamedFile>> {
        let mut files = vec![
            NamedFile::new(names.log(self.extension), self.to_share()),
            NamedFile::new(names.picture, self.picture().to_png()?),
        ];
        if let Some(scene) = self.audit.small_scene() {
            files.push(NamedFile::new(names.scene(), anonymous_scene(&scene).to_json()));
        }
        Ok(files)
    }

    /// The log byte for byte, unless it names a home folder.
    fn to_share(&self) -> Vec<u8> {
        let text = formats::disk::decode(&self.bytes);
        let hidden = without_home_folders(&text);
        if hidden == text { self.bytes.to_vec() } else { hidden.into_bytes() }
    }

    /// The part of the log that is animated: as long as one shot takes, from shortly before the first finding.
    pub(super) fn excerpt_span(&self) -> Interval {
        const LEAD_SECONDS: f64 = 5.0;
        const EXCERPT_SECONDS: f64 = 15.0;
        let start = self.audit.findings.first().map_or(0.0, |first| (first.t - LEAD_SECONDS).max(0.0));
        self.audit.frames_around(Interval::new(start, start + EXCERPT_SECONDS))
    }

    /// When the excerpt starts, on the log's own clock.
    pub(super) fn excerpt_start(&self) -> String {
        self.audit.log.when(self.excerpt_span().low)
    }

    pub(super) fn excerpt(&self) -> Shot {
        self.audit.replay_of(self.excerpt_span())
    }

    fn picture(&self) -> Picture {
        let audit = &self.audit;
        let Some(first) = audit.findings.first() else {
            return Picture::of_log(&audit.replay(), "The log, which has no findings", None);
        };
        let span =
            audit.frames_around(Interval::new((first.t - PICTURE_HALF_SPAN).max(0.0), first.t + PICTURE_HALF_SPAN));
        let title = format!("The log around its first finding: {} at {}", first.kind, audit.log.when(first.t));
        let is_about_spin = matches!(first.kind, FindingKind::Torque | FindingKind::SpinJump);
        let focus = Focus { time: first.t - span.low, place: first.place, is_about_spin };
        Picture::of_log(&audit.replay_of(span), &title, Some(focus))
    }

    pub(super) fn summary(&self, names: LogFileNames) -> String {
        let audit = &self.audit;
        let file = names.log(self.extension);
        let findings = audit.findings.iter().map(|finding| audit.line_of(finding));
        let constants = audit.constants.iter().map(|constant| {
            format!("{}: {} ± {}", constant.key, brief(constant.value, 4), brief(constant.uncertainty, 2))
        });
        let mut parts = vec![
            format!(
                "## The log\n\n`{file}` is the log itself, with `~` for any home folder. {}",
                plain(audit.summary())
            ),
            list(audit.scope.sentences()),
            format!("![The log's own paths]({})", names.picture),
            format!("### Findings\n\n{}", list(findings)),
            format!(
                "### How it differs from a real table\n\n{}",
                list(audit.traits.iter().map(|each| each.message.clone()))
            ),
            format!(
                "### What was assumed\n\n{}",
                list(audit.remarks.iter().map(|remark| without_private_parts(remark)))
            ),
            format!("### Its constants\n\n{}", list(audit.nearest_model().into_iter().chain(constants))),
            format!(
                "### To see it\n\n```sh\ncushionlab audit {file}{options}\ncushionlab {file}{options}\n```",
                options = self.options()
            ),
        ];
        parts.extend(audit.small_scene().map(|scene| {
            format!(
                "`{}` starts from the log's state ({}). What follows in it is our simulation.",
                names.scene(),
                plain(scene.name.to_lowercase())
            )
        }));
        parts.join("\n\n")
    }

    /// The command-line options that read the log as it was read here.
    fn options(&self) -> String {
        let Conventions { units, origin, time_unit, axes, velocity_unit, spin_unit, outline, ball_radius } =
            self.reading.conventions;
        let preset = &self.audit.table.preset.name;
        let options = [
            ("preset", builtin::preset_text(preset).and(Some(preset.clone()))),
            ("table", outline.map(|outline| outline.to_string())),
            ("ball-radius", ball_radius.map(|radius| radius.to_string())),
            ("units", units.map(|units| units.to_string())),
            ("origin", origin.map(|origin| Origin::name(origin).into())),
            ("time-unit", time_unit.map(|unit| unit.to_string())),
            ("axes", axes.map(|axes| axes.to_string())),
            ("velocity-unit", velocity_unit.map(|unit| unit.to_string())),
            ("spin-unit", spin_unit.map(|unit| unit.to_string())),
        ];
        let columns = self.reading.columns.iter().map(|(quantity, heading)| format!("{quantity}={heading}"));
        let options = options.into_iter().chain(columns.map(|column| ("column", Some(column))));
        options.filter_map(|(name, value)| Some(format!(" --{name}={}", shell_word(&value?)))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Progress;
    use crate::sim::engine::play;
    use crate::sim::model::Scene;

    #[test]
    fn a_part_of_a_log_moves_at_both_its_ends_as_the_ball_did() {
        let shot = play(Scene::open("round-the-table").unwrap());
        let audit = Audit::of_run(&shot, &Progress::new()).unwrap();
        let span = audit.frames_around(Interval::new(0.101, 0.203));
        let part = audit.replay_of(span).run;
        for time in [0.0, part.duration] {
            let [shown, real] = [part.state_at(0, time), shot.run.state_at(0, span.low + time)].map(|(state, _)| state);
            assert!(shown.velocity.distance(real.velocity) < 2e-3, "{shown:?} at {time} s");
        }
    }
}
