//! The parts of the window's state. Each owns its data, and knows nothing of actions or of the parts above it.

mod choices;
mod clips;
mod editor;
mod engine;
mod experiments;
mod filming;
mod footage;
mod history;
mod ledger;
mod messages;
mod page;
mod playback;
mod question;
mod recent;
mod runs;
mod selection;
mod set;
mod still;
mod tables;
mod tuning;
pub mod wording;

pub use choices::{LengthUnit, Purpose, Slot, Source};
pub use editor::{Arrival, Editor, OwnFile};
pub use engine::Connection;
pub use experiments::{Experiment, Experiments, Routes};
pub use footage::{Footage, Study};
pub use messages::{Messages, PlotToExport, Prompt};
pub use page::{Navigation, Page, Workspace};
pub use playback::{EventGroup, Playback};
pub use question::{Answers, Input, Question, Role, Sketch};
pub use recent::Recent;
pub use runs::{Kept, Runs};
pub use still::{is_a_still, open_still};
pub use tuning::Tuning;
