//! The window. Panels read the state and return actions; one function applies them and asks for a new run.

mod action;
mod app;
mod dialog;
mod documents;
mod history;
mod job;
mod panels;
mod question;
mod state;
#[cfg(test)]
mod tests;
mod theme;
mod views;
mod worker;

use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::files::Overrides;

/// Opens the workbench on some files, and returns when it is closed.
pub fn open(files: Vec<PathBuf>, overrides: Overrides) -> Result<()> {
    let no_window = |cause: &str| {
        let message = format!(
            "cannot open the workbench: {cause}.\nEvery command works without a display; try `cushionlab run round-the-table`."
        );
        Error::new(ErrorKind::Io, message)
    };
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    if cfg!(all(unix, not(target_os = "macos"))) && !has_display {
        return Err(no_window("there is no display"));
    }
    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 900.0]).with_min_inner_size([960.0, 620.0]);
    let options = eframe::NativeOptions {
        viewport: viewport.with_app_id("cushionlab"),
        renderer: eframe::Renderer::Glow,
        ..Default::default()
    };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let mut app = app::Workbench::new(&creation.egui_ctx, true)?;
        app.start(creation.storage, &files, &overrides);
        Ok(Box::new(app))
    });
    eframe::run_native("cushionlab", options, create).map_err(|error| match error {
        // Its own text is a path in someone's source tree.
        eframe::Error::WinitEventLoop(_) => no_window("the display does not answer"),
        other => no_window(&other.to_string()),
    })
}
