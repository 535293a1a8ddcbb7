//! The window, in five layers. `jobs` does work in the background, `recovery` keeps unsaved work on disk, `state`
//! holds what is shown and applies actions, `panes` draw the state and return actions, and `app` runs each frame.

mod app;
#[cfg(windows)]
mod console;
mod guard;
mod jobs;
mod panes;
mod preferences;
mod recovery;
mod screen;
mod state;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::formats::{Overrides, Reading};
use app::{Options, Workbench};

const NAME: &str = "cushionlab";

/// Opens the workbench on some files, and returns when it is closed.
pub fn open(files: Vec<PathBuf>, overrides: Overrides, reading: Reading) -> Result<()> {
    #[cfg(windows)]
    if console::is_ours_alone() {
        console::close();
        let show =
            |error: &Error| drop(rfd::MessageDialog::new().set_title(NAME).set_description(error.to_string()).show());
        return run(&files, &overrides, reading).inspect_err(show);
    }
    if cfg!(all(unix, not(target_os = "macos"))) && !has_a_display() {
        return Err(no_window("there is no display"));
    }
    run(&files, &overrides, reading)
}

fn run(files: &[PathBuf], overrides: &Overrides, reading: Reading) -> Result<()> {
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([960.0, 620.0]);
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id(NAME),
        renderer: eframe::Renderer::Glow,
        #[cfg(target_os = "macos")]
        event_loop_builder: Some(Box::new(leave_quitting_to_the_window)),
        ..Default::default()
    };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let options = Options {
            patience: Duration::from_millis(6),
            recovery_folder: eframe::storage_dir(NAME).map(|folder| folder.join("recovery")),
            file_dialog: rfd::FileDialog::new().set_parent(creation),
        };
        let mut app = Workbench::new(&creation.egui_ctx, options)?;
        app.start(creation.storage, files, overrides, reading);
        Ok(Box::new(app))
    });
    eframe::run_native(NAME, options, create).map_err(|error| match error {
        // winit's own text is a path in someone's source tree.
        eframe::Error::WinitEventLoop(_) => no_window("the display does not answer"),
        other => no_window(&other.to_string()),
    })
}

/// The Quit in winit's menu ends the program with no question. Without that menu, Cmd+Q reaches egui, which asks the
/// window to close, and the window then asks about unsaved work.
#[cfg(target_os = "macos")]
fn leave_quitting_to_the_window(builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
}

fn has_a_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

fn no_window(cause: &str) -> Error {
    let remedy = "Every command works without a display; try `cushionlab run round-the-table`.";
    Error::new(ErrorKind::Io, format!("cannot open the workbench: {cause}. {remedy}"))
}
