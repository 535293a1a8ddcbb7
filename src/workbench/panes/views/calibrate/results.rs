//! What is drawn of a study. It is worked out once, in the background.

use std::path::Path;
use std::sync::Arc;

use egui::{Rect, Ui};

use crate::formats::native::builtin;
use crate::formats::opener::{self, Opener};
use crate::formats::{Document, Overrides, Reading};
use crate::lab::calibration::Calibration;
use crate::lab::stroke_fit::{self, Fit, FitPlan};
use crate::output::figure::paths::{self, Stretch};
use crate::output::figure::plot::Figure;
use crate::output::figure::residuals::Grouping;
use crate::output::figure::table::{self, Mark};
use crate::output::figure::{microscope, palette, traces};
use crate::progress::Progress;
use crate::sim::model::Boundary;
use crate::track::{Track, contacts};
use crate::workbench::panes::table::Canvas;
use crate::workbench::state::Study;

/// A fit with what is drawn of it.
pub struct Card {
    pub fit: Fit,
    paths: Vec<Stretch>,
    pub against_time: Figure,
    pub by_contact: Figure,
    pub before: Option<f64>,
    pub held_out: bool,
}

pub struct Results {
    /// Worst first.
    pub cards: Vec<Card>,
    boundary: Boundary,
    static_marks: Vec<Mark>,
    pub rebounds: Figure,
    pub calibration: Option<Arc<Calibration>>,
}

impl Results {
    pub fn of(study: &Study) -> Self {
        let fits = study.fits();
        let calibration = match study {
            Study::Calibration(found) => Some(found.clone()),
            Study::Strokes(_) => None,
        };
        let scene = &fits[0].shot.scene;
        let measured = fits.iter().flat_map(|fit| contacts::rebounds(&fit.track, &scene.params));
        let rebounds = microscope::measured_rebound_figure(&scene.params, measured);
        let [against_time, by_contact] = Grouping::BOTH.map(|grouping| grouping.summary(fits));
        let card = |(shot, fit): (usize, &Fit)| Card {
            paths: paths::stretches(&fit.shot.run),
            against_time: Grouping::TIME.with_shot(&against_time, fit),
            by_contact: Grouping::CONTACT.with_shot(&by_contact, fit),
            before: calibration.as_ref().map(|found| found.before[shot].rms),
            held_out: calibration.as_ref().is_some_and(|found| found.held_out[shot]),
            fit: fit.clone(),
        };
        let mut cards: Vec<Card> = fits.iter().enumerate().map(card).collect();
        cards.sort_by(|a, b| b.fit.rms.total_cmp(&a.fit.rms));
        let boundary = scene.boundary();
        Self {
            cards,
            static_marks: table::static_marks(scene, &boundary, table::Finish::of(scene)),
            boundary,
            rebounds,
            calibration,
        }
    }

    /// A few of the built-in tracks, fitted on their own table.
    pub fn example(progress: &Progress) -> Option<Self> {
        const SHOTS: usize = 3;
        let reading = Reading::new();
        let text = builtin::scene_text(builtin::TRACKS)?;
        let Document::Tracks(tracks) = Opener::new(Overrides::NONE, &reading).parse(text, Path::new("")).ok()? else {
            return None;
        };
        let table = crate::sim::model::Scene::new(opener::table_of(&tracks).ok()?);
        let fits = stroke_fit::fit(tracks.get(..SHOTS)?, &table, &FitPlan::default(), progress).ok()?;
        Some(Self::of(&Study::Strokes(fits.into())))
    }

    pub fn card_of(&self, shot: &str) -> Option<&Card> {
        self.cards.iter().find(|card| card.fit.track.id == shot)
    }

    /// A thumbnail has no room for diamonds or samples.
    pub fn paint_thumbnail(&self, ui: &Ui, rect: Rect, card: &Card) {
        const FRAME_CUSHION_AND_CLOTH: usize = 3;
        let canvas = Canvas::fitting(ui, rect, &self.boundary);
        canvas.paint_marks(&self.static_marks[..self.static_marks.len().min(FRAME_CUSHION_AND_CLOTH)]);
        canvas.paint_paths(&card.paths, &traces::inks(&card.fit.shot), false);
    }

    /// A track, and its fit if it has one.
    pub fn paint(&self, ui: &Ui, rect: Rect, track: &Track, card: Option<&Card>) {
        let canvas = Canvas::fitting(ui, rect, &self.boundary);
        let inks = card.map_or_else(|| palette::of_balls(track.ball_ids()), |card| traces::inks(&card.fit.shot));
        canvas.paint_marks(&self.static_marks);
        canvas.paint_track(track, &inks, 1.4);
        canvas.paint_paths(card.iter().flat_map(|card| &card.paths), &inks, false);
    }
}
