//! What is handed to other people: a run or a track as a table, a picture or an animation, and bug reports.

pub mod constants;
pub mod csv;
pub mod impacts;
mod log_report;
mod markdown;
mod plot;
mod privacy;
mod program;
mod report;

use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::{self, Recording};
use crate::output::figure::animation;
use crate::output::figure::chart::Chart;
use crate::output::figure::picture::PinnedRun;
use crate::output::figure::svg::Picture;
use crate::output::figure::traces::Quantity;
use crate::output::figure::track::{path_figure, speed_figure};
use crate::progress::Progress;
use crate::sim::model::{Scene, named_enum};
use crate::sim::run::Shot;
use crate::track::Track;

pub use log_report::LogFile;
pub use plot::{PLOT_FORMATS, plot_as, save_plot, write_points};
pub use privacy::line_to_share;
pub use program::for_program;
pub use report::{BugReport, ReportInput};

named_enum! {
    /// The part of a run that is exported.
    ExportPart {
        All = "all",
        Events = "events",
        Table = "table",
        Diagram = "diagram",
        Constants = "constants",
        Impacts = "impacts",
        Slip = "slip",
        Energy = "energy",
        Impulses = "impulses",
        Speed = "speed",
        SideSpin = "side-spin",
        Height = "height",
        Heading = "heading",
    }
}

impl ExportPart {
    fn chart(self) -> Option<Chart> {
        match self {
            Self::All | Self::Events | Self::Table | Self::Diagram | Self::Constants | Self::Impacts => None,
            Self::Slip => Some(Chart::Of(Quantity::Slip)),
            Self::Energy => Some(Chart::Energy),
            Self::Impulses => Some(Chart::Impulses),
            Self::Speed => Some(Chart::Of(Quantity::Speed)),
            Self::SideSpin => Some(Chart::Of(Quantity::SideSpin)),
            Self::Height => Some(Chart::Of(Quantity::Height)),
            Self::Heading => Some(Chart::Of(Quantity::Heading)),
        }
    }

    /// The extensions that this part can be written with.
    pub fn formats(self) -> &'static [&'static str] {
        match self {
            Self::All => &["csv", "svg", "png", "gif"],
            Self::Events | Self::Impacts => &["csv"],
            Self::Diagram => &["svg", "png"],
            Self::Constants => constants::FORMATS,
            Self::Table => &["png", "svg", "gif"],
            _ => PLOT_FORMATS,
        }
    }
}

/// The one of some formats that a path's extension names.
pub fn format_of(path: &Path, formats: &[&'static str]) -> Result<&'static str> {
    formats.iter().copied().find(|format| *format == formats::extension(path)).ok_or_else(|| {
        let choices = formats.iter().map(|format| format!(".{format}")).collect::<Vec<_>>().join(", ");
        let choices = choices.rsplit_once(", ").map_or(choices.clone(), |(most, last)| format!("{most} or {last}"));
        Error::format(format!("the extension chooses the format; use {choices}")).in_file(path.display())
    })
}

impl Recording {
    /// The table with every ball's path, as the text of an SVG picture.
    pub fn to_svg(&self) -> String {
        Picture::of_table(&self.shot, None).to_svg()
    }
}

/// A run, and how it is to be written.
pub struct RunExport<'a> {
    pub shot: &'a Shot,
    /// A second run, drawn dashed in a picture.
    pub ghost: Option<&'a Shot>,
    pub pins: &'a [PinnedRun],
    pub what: ExportPart,
    /// Samples a second, in a table of states.
    pub rate: f64,
}

impl RunExport<'_> {
    /// Writes the file. The path's extension chooses the format.
    pub fn save(&self, path: &Path, progress: &Progress) -> Result<()> {
        let Self { shot, ghost, pins, what, rate } = *self;
        if let Some(chart) = what.chart() {
            let needs_spin = matches!(chart, Chart::Of(quantity) if quantity.needs_spin());
            if needs_spin && [shot].into_iter().chain(ghost).any(|shot| shot.run.lacks_spin()) {
                let problem = format!("{what} needs spin, and the log has none; log wx, wy and wz, or plot speed");
                return Err(Error::invalid("--what", problem));
            }

            return save_plot(&chart.comparison(shot, ghost), path);
        }
        match (what, format_of(path, what.formats())?) {
            (ExportPart::Impacts, _) => impacts::save(&shot.scene, path),
            (ExportPart::Constants, _) => constants::save(&shot.scene, path),
            (ExportPart::Diagram, _) => Picture::of_diagram(shot, ghost, pins).save(path),
            (_, "gif") => animation::save(shot, ghost, path, progress),
            (ExportPart::Events, _) => csv::save_events(shot, path),
            (ExportPart::Table, _) => Picture::of_table(shot, ghost).with_pins(shot, pins).save(path),
            (_, "csv") => csv::save(shot, rate, path),
            _ => Picture::of_shot(shot, ghost, None).with_pins(shot, pins).save(path),
        }
    }
}

/// Writes a track's samples as CSV, or its paths and speeds as SVG or PNG.
pub fn track(track: &Track, table: &Scene, path: &Path) -> Result<()> {
    match format_of(path, PLOT_FORMATS)? {
        "csv" => csv::save_tracks(std::slice::from_ref(track), path),
        _ => Picture::of_figures(&[&path_figure(track, table), &speed_figure(track)], 2).save(path),
    }
}
