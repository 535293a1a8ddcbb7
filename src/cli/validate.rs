//! `validate`: the papers' figures, recreated and scored.

use std::path::PathBuf;

use super::output::{self, Output, Status};
use crate::error::Result;
use crate::formats::{NamedFile, OutputFolder};
use crate::output::figure::svg::Picture;
use crate::validation::{self, Check};

#[derive(clap::Args)]
pub struct ValidateArgs {
    /// Write each figure here as SVG, and all of them as one PNG
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl ValidateArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        let checks = validation::checks();
        if let Some(folder) = &self.output {
            let svg = |check: &Check| {
                NamedFile::new(format!("{}.svg", check.name), Picture::of_figures(&[&check.figure], 1).to_svg())
            };
            let mut files: Vec<NamedFile> = checks.iter().map(svg).collect();
            let figures: Vec<_> = checks.iter().map(|check| &check.figure).collect();
            files.push(NamedFile::new("validation.png", Picture::of_figures(&figures, 2).to_png()?));
            OutputFolder::at(folder)?.add(&files)?;
        }
        let passed = checks.iter().all(|check| check.passed);
        output.show(&serde_json::json!({ "passed": passed, "figures": checks }), || {
            let mut lines =
                output::table(checks.iter().map(|check| {
                    [check.name.clone(), if check.passed { "pass" } else { "FAIL" }.into(), check.summary()]
                }));
            lines.push("\nKnown disagreements, drawn but not scored".into());
            lines.extend(
                checks
                    .iter()
                    .filter_map(|check| Some(format!("  {}: {}", check.name, check.known_disagreement.as_ref()?))),
            );
            lines
        })?;
        Ok(Status::of(passed))
    }
}
