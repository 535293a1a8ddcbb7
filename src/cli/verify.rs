//! `verify`: compare recordings with fresh simulations of them.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::output::{self, Output, Status};
use crate::error::{Error, Result};
use crate::formats::folder::Listing;
use crate::formats::{Document, Recording, disk, opener};
use crate::lab::measure::diff::{self, DiffSide};
use crate::lab::verify::{Verification, VerificationStatus};
use crate::sim::math::brief;
use crate::sim::run::PHYSICS_VERSION;
use crate::text::counted;

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// The recordings to check, or folders of them
    #[arg(value_name = "REC", required = true)]
    paths: Vec<PathBuf>,
}

/// What was found of one recording.
struct Verified {
    is_same: bool,
    json: Json,
    lines: Vec<String>,
}

impl VerifyArgs {
    pub fn execute(self, output: Output) -> Result<Status> {
        match &self.paths[..] {
            [path] if !path.is_dir() => {
                let Verified { is_same, json, lines } = verify(&recording_in(opener::open_with_defaults(path)?, path)?);
                output.show(&json, || lines)?;
                Ok(Status::of(is_same))
            }
            paths => verify_all(paths, output),
        }
    }
}

fn recording_in(document: Document, path: &Path) -> Result<Recording> {
    match document {
        Document::Recording(recording) => Ok(*recording),
        other => Err(other.wrong_kind("a recording, as `run -o` writes", path)),
    }
}

/// A file that cannot be read is reported, and the rest are checked. A folder may hold other files beside recordings.
fn verify_all(paths: &[PathBuf], output: Output) -> Result<Status> {
    let mut results = Vec::new();
    let mut passed_over = Vec::new();
    let mut unreadable = 0;
    for given in paths {
        let listing = if given.is_dir() {
            Listing::of(given)?
        } else {
            Listing { scene_files: vec![given.clone()], others: Vec::new() }
        };
        passed_over.extend(listing.others);
        for path in listing.scene_files {
            match opener::open_with_defaults(&path).map(|document| recording_in(document, &path)) {
                Ok(Ok(recording)) => results.push((disk::name(&path), verify(&recording))),
                Ok(Err(_)) if given.is_dir() => passed_over.push(path),
                Ok(Err(error)) | Err(error) => {
                    output::message(format_args!("error: {error}"));
                    unreadable += 1;
                }
            }
        }
    }
    if let Some(first) = passed_over.first() {
        let count = passed_over.len();
        output::message(format_args!(
            "note: files passed over, as no recordings: {count} (first: {})",
            first.display()
        ));
    }
    let verified = results.iter().filter(|(_, result)| result.is_same).count();
    let is_same = verified == results.len() && unreadable == 0;
    if !results.is_empty() {
        let with_its_file = |(file, result): &(String, Verified)| {
            let mut json = result.json.clone();
            json["file"] = file.as_str().into();
            json
        };
        let report = json!({ "same": is_same, "recordings": results.iter().map(with_its_file).collect::<Vec<_>>() });
        output.show(&report, || {
            let each = results.iter().map(|(file, result)| format!("{file}: {}", result.lines.join("\n  ")));
            each.chain([format!("\n{verified} of {} verified.", counted(results.len(), "recording"))]).collect()
        })?;
    }
    match unreadable {
        0 if results.is_empty() => {
            Err(Error::format("it holds no recordings; make some with `run -o`").in_file(paths[0].display()))
        }
        0 => Ok(Status::of(is_same)),
        count => Err(Error::format(format!("{} could not be checked", counted(count, "file")))),
    }
}

fn verify(stored: &Recording) -> Verified {
    let Verification { status, fresh } = Verification::of(stored);
    let digest = fresh.run.digest().to_string();
    let is_same = status == VerificationStatus::Verified;
    let diff = diff::diff(DiffSide::Run(&stored.shot), DiffSide::Run(&fresh), None);
    let json = json!({
        "same": is_same,
        "intact": status.is_intact(),
        "imported_from": stored.run().imported_from,
        "stored_digest": stored.digest,
        "digest": digest,
        "stored_physics_version": stored.physics,
        "physics_version": PHYSICS_VERSION,
        "first_divergence": diff.first_divergence,
        "max_distance": diff.max_distance,
    });
    let mut lines = vec![match status {
        VerificationStatus::Verified => format!("{status}: digest {digest}."),
        VerificationStatus::Imported(_) => {
            format!("{status}. Below, they are compared with our simulation of their start.")
        }
        VerificationStatus::OtherPhysics | VerificationStatus::EditedScene => {
            format!("{status}. The digest was {} and is now {digest}.", stored.digest)
        }
        VerificationStatus::EditedResults | VerificationStatus::EditedAlarms => format!("{status}."),
    }];
    if stored.physics != PHYSICS_VERSION {
        lines.push(format!("It was made with physics version {}; this is version {PHYSICS_VERSION}.", stored.physics));
    }
    if !is_same {
        lines.push(format!("The paths moved by {} m at most.", brief(diff.max_distance, 3)));
        lines.extend(diff.first_divergence.iter().map(|divergence| format!("First divergence: {divergence}")));
    }
    Verified { is_same, json, lines }
}
