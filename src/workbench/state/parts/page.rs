//! The workspaces and their pages.

use std::collections::BTreeMap;

use crate::sim::model::named_enum;

named_enum! {
    #[derive(PartialOrd, Ord)]
    Workspace {
        Shot = "Shot",
        Tune = "Tune",
        Engine = "Your engine",
        RealTable = "Your table",
    }
}

named_enum! {
    Page {
        Traces = "Events",
        Compare = "A against B",
        Impact = "Inside an impact",
        Targets = "Targets",
        Sweep = "Sweep",
        Strokes = "Find strokes",
        Pockets = "Pockets",
        Racks = "Racks",
        Drills = "Drills",
        Engine = "Run it live",
        Audit = "Audit a log",
        Camera = "1  Video",
        Fit = "2  Calibrate",
        Predict = "3  Predict",
        Tests = "Without a video",
        Validate = "Check against the papers",
    }
}

impl Workspace {
    pub fn pages(self) -> impl Iterator<Item = Page> {
        Page::ALL.iter().copied().filter(move |page| page.workspace() == Some(self))
    }

    pub fn purpose(self) -> &'static str {
        match self {
            Self::Shot => "Watch one shot, and compare two runs of it",
            Self::Tune => "Say what shots should do, and find the constants that do it",
            Self::Engine => "Run and tune your own game's engine, or examine its log",
            Self::RealTable => "Measure a real table, from a video or with a tape",
        }
    }
}

impl Page {
    /// `None` for the page that is under Help.
    pub fn workspace(self) -> Option<Workspace> {
        match self {
            Self::Traces | Self::Compare | Self::Impact => Some(Workspace::Shot),
            Self::Targets | Self::Sweep | Self::Strokes | Self::Pockets | Self::Racks | Self::Drills => {
                Some(Workspace::Tune)
            }
            Self::Engine | Self::Audit => Some(Workspace::Engine),
            Self::Camera | Self::Fit | Self::Predict | Self::Tests => Some(Workspace::RealTable),
            Self::Validate => None,
        }
    }
}

pub struct Navigation {
    page: Page,
    /// The page that each workspace was left on.
    last_pages: BTreeMap<Workspace, Page>,
}

impl Navigation {
    pub fn new() -> Self {
        Self { page: Page::Traces, last_pages: [(Workspace::RealTable, Page::Fit)].into() }
    }

    pub fn page(&self) -> Page {
        self.page
    }

    pub fn go_to(&mut self, page: Page) {
        self.page = page;
        self.last_pages.extend(page.workspace().map(|workspace| (workspace, page)));
    }

    pub fn enter(&mut self, workspace: Workspace) {
        self.page = self.last_pages.get(&workspace).copied().or(workspace.pages().next()).unwrap_or(self.page);
    }
}
