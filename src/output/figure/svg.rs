//! A picture as SVG, and as pixels with a font that is compiled in. Neither needs a display.

use std::fmt::Write;
use std::path::Path;
use std::sync::LazyLock;

use glam::DVec2;
use resvg::tiny_skia::{self, Pixmap};
use resvg::usvg;

use super::palette::Rgb;
use crate::error::{Error, Result};
use crate::formats;

pub const TEXT: Rgb = [0x24, 0x27, 0x2d];

pub struct Picture {
    size: DVec2,
    body: String,
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A user's text as XML text, without the characters that XML cannot carry.
fn escaped(text: &str) -> String {
    let allowed: String = text.chars().filter(|c| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}')).collect();
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Brings a point that is far off the picture near enough for a rasteriser's arithmetic, in the same direction.
fn drawable(point: DVec2) -> DVec2 {
    const MAX_DISTANCE_PIXELS: f64 = 2e4;
    point.clamp_length_max(MAX_DISTANCE_PIXELS)
}

fn coordinates(points: impl IntoIterator<Item = DVec2>) -> String {
    points.into_iter().map(drawable).map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect::<Vec<_>>().join(" ")
}

impl Picture {
    pub(super) fn new(size: DVec2) -> Self {
        Self { size, body: String::new() }
    }

    /// Adds some height at the foot, and returns where that starts.
    pub(super) fn grow(&mut self, height: f64) -> f64 {
        self.size.y += height;
        self.size.y - height
    }

    /// Writes SVG or PNG, by the path's extension.
    pub fn save(&self, path: &Path) -> Result<()> {
        if formats::extension(path) != "png" {
            return formats::write_text(path, &self.to_svg());
        }
        let png = self.to_png().map_err(|error| error.in_file(path.display()))?;
        formats::write_atomically(path, |out| out.write_all(&png))
    }

    pub fn to_png(&self) -> Result<Vec<u8>> {
        let png = self.pixels().and_then(|pixels| pixels.encode_png().ok());
        png.ok_or_else(|| Error::format("the picture could not be drawn"))
    }

    /// The picture as SVG, on white.
    pub fn to_svg(&self) -> String {
        self.svg(r##"<rect width="100%" height="100%" fill="#fff"/>"##)
    }

    fn svg(&self, backdrop: &str) -> String {
        let [width, height] = self.size.ceil().to_array();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"Ubuntu, sans-serif\" stroke-linejoin=\"round\">\n\
             {backdrop}\n{}</svg>\n",
            self.body
        )
    }

    /// The picture's pixels, on white and large enough for small text to be read.
    pub fn pixels(&self) -> Option<Pixmap> {
        self.on_white(1.5)
    }

    pub(super) fn on_white(&self, magnification: f32) -> Option<Pixmap> {
        let size = self.size.ceil() * f64::from(magnification);
        let mut pixels = Pixmap::new(size.x as u32, size.y as u32)?;
        pixels.fill(tiny_skia::Color::WHITE);
        self.paint_over(&mut pixels, magnification)?;
        Some(pixels)
    }

    pub(super) fn paint_over(&self, pixels: &mut Pixmap, magnification: f32) -> Option<()> {
        static WITH_FONTS: LazyLock<usvg::Options<'static>> = LazyLock::new(|| {
            let mut options = usvg::Options::default();
            options.fontdb_mut().load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
            options.fontdb_mut().load_font_data(epaint_default_fonts::HACK_REGULAR.to_vec());
            options
        });
        let tree = usvg::Tree::from_str(&self.svg(""), &WITH_FONTS).ok()?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(magnification, magnification), &mut pixels.as_mut());
        Some(())
    }

    pub(super) fn add(&mut self, element: std::fmt::Arguments<'_>) {
        writeln!(self.body, "{element}").expect("a string always has room");
    }

    pub(super) fn text(&mut self, at: DVec2, anchor: &str, size: u32, colour: Rgb, text: &str) {
        let colour = hex(colour);
        let text = escaped(text);
        self.add(format_args!(
            r#"<text x="{:.1}" y="{:.1}" text-anchor="{anchor}" font-size="{size}" fill="{colour}">{text}</text>"#,
            at.x, at.y
        ));
    }

    pub(super) fn line(&mut self, points: impl IntoIterator<Item = DVec2>, colour: Rgb, width: f32, dashed: bool) {
        let points = coordinates(points);
        let colour = hex(colour);
        let dashes = if dashed { r#" stroke-dasharray="5 4""# } else { "" };
        self.add(format_args!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width}"{dashes}/>"#
        ));
    }

    pub(super) fn disc(&mut self, centre: DVec2, radius: f64, colour: Rgb, hollow: bool) {
        let centre = drawable(centre);
        let paint = if hollow {
            format!(r#"fill="none" stroke="{}""#, hex(colour))
        } else {
            format!(r#"fill="{}""#, hex(colour))
        };
        self.add(format_args!(r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" {paint}/>"#, centre.x, centre.y));
    }

    pub(super) fn outline(&mut self, corners: impl IntoIterator<Item = DVec2>, colour: Rgb) {
        self.add(format_args!(r#"<polygon points="{}" fill="none" stroke="{}"/>"#, coordinates(corners), hex(colour)));
    }

    pub(super) fn area(&mut self, corners: impl IntoIterator<Item = DVec2>, colour: Rgb, opacity: f64) {
        self.add(format_args!(
            r#"<polygon points="{}" fill="{}" fill-opacity="{opacity}"/>"#,
            coordinates(corners),
            hex(colour)
        ));
    }

    /// Whatever `draw` adds shows only within a rectangle.
    pub(super) fn clipped(&mut self, corner: DVec2, size: DVec2, draw: impl FnOnce(&mut Self)) {
        let id = self.body.len();
        self.add(format_args!(
            r#"<clipPath id="c{id}"><rect x="{}" y="{}" width="{}" height="{}"/></clipPath>"#,
            corner.x, corner.y, size.x, size.y
        ));
        self.add(format_args!(r#"<g clip-path="url(#c{id})">"#));
        draw(self);
        self.add(format_args!("</g>"));
    }
}
