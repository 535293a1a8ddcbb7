//! Fonts, spacing and colours, in light and dark.

use egui::{Color32, FontFamily, FontId, TextStyle, Theme};

use crate::output::figure::palette::{Ink, Rgb};

pub fn install(context: &egui::Context) {
    let mut fonts = egui::FontDefinitions::default();
    // Arrows and dots are only in the monospace font.
    fonts.families.entry(FontFamily::Proportional).or_default().push("Hack".into());
    context.set_fonts(fonts);
    for theme in [Theme::Dark, Theme::Light] {
        context.style_mut_of(theme, |style| {
            style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
            style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
            style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
            style.spacing.item_spacing = egui::vec2(6.0, 4.0);
            style.interaction.selectable_labels = false;
            let (panel, plot, text) = match theme {
                Theme::Dark => (0x1d2026, 0x14161a, 0xc9ccd2),
                Theme::Light => (0xf2f3f5, 0xffffff, 0x24272d),
            };
            let hex = |value: u32| Color32::from_rgb((value >> 16) as u8, (value >> 8) as u8, value as u8);
            let visuals = &mut style.visuals;
            visuals.panel_fill = hex(panel);
            visuals.window_fill = hex(panel);
            visuals.extreme_bg_color = hex(plot);
            visuals.widgets.noninteractive.fg_stroke.color = hex(text);
            visuals.widgets.inactive.fg_stroke.color = hex(text);
            if theme == Theme::Light {
                // egui's own greys for a slider's track and a tick box all but vanish on this panel.
                visuals.widgets.inactive.bg_fill = hex(0xc3c8d1);
                visuals.widgets.inactive.weak_bg_fill = hex(0xdfe2e8);
                visuals.widgets.hovered.bg_fill = hex(0xb4bac5);
                visuals.widgets.hovered.weak_bg_fill = hex(0xd0d5dd);
            }
            visuals.weak_text_alpha = 0.7;
            visuals.hyperlink_color = if theme == Theme::Dark { hex(0x5aaaff) } else { hex(0x0b66c3) };
            visuals.error_fg_color = if theme == Theme::Dark { hex(0xff8a7a) } else { hex(0xb3261e) };
            visuals.warn_fg_color = if theme == Theme::Dark { hex(0xffb454) } else { hex(0xa85400) };
        });
    }
}

pub fn rgb([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// An ink as it shows on a panel or a plot.
pub fn colour(ui: &egui::Ui, ink: Ink) -> Color32 {
    rgb(ink.on(ui.visuals().dark_mode))
}

/// For the time cursor, the selection, and whatever differs from the preset.
pub fn accent(ui: &egui::Ui) -> Color32 {
    ui.visuals().hyperlink_color
}
