//! Tells one format from another.

use crate::formats::parameters;
use std::path::Path;

use super::Opener;
use crate::error::{Error, Result};
use crate::formats::json::Outline;
use crate::formats::native::{camera, one_line, preset, recording, scene};
use crate::formats::table_choice::{assign_table, with_users_table};
use crate::formats::tracks::{self, kinovea};
use crate::formats::{Document, Notes, Reading, Recording, choose_shot, disk, foreign};
use crate::track::Track;
use crate::track::camera::Camera;

/// Whether text that stands where a path could is the content itself.
pub fn is_pasted(text: &str) -> bool {
    [one_line::PREFIX, "{"].iter().any(|start| text.trim_start().starts_with(start)) || foreign::is_link(text)
}

/// The error for a file that failed to read because it is not text. Binary formats have a zero in their headers.
fn not_text(text: &str) -> Option<Error> {
    const HEADER_CHARS: usize = 512;
    let message = "this is not UTF-8 text. Save a spreadsheet as CSV, and unpack an archive. A video must be a \
                   file of its own, such as an MP4 or a MOV";
    text.chars().take(HEADER_CHARS).any(|letter| letter == '\0').then(|| Error::format(message))
}

impl Opener<'_> {
    pub(super) fn parse_bytes(&mut self, bytes: &[u8], folder: &Path) -> Result<Document> {
        if foreign::is_msgpack(bytes) {
            foreign::read_msgpack(bytes, self.overrides, self.reading, &mut self.notes)
        } else {
            let text = disk::decode(bytes);
            self.parse(&text, folder).map_err(|error| not_text(&text).unwrap_or(error))
        }
    }

    /// Reads text of any format. Paths within it are relative to `folder`.
    pub fn parse(&mut self, text: &str, folder: &Path) -> Result<Document> {
        let mut document = self.recognise(text.trim_start_matches('\u{feff}'), folder)?;
        if let Document::Tracks(tracks) = &mut document {
            assign_table(tracks, self.overrides, self.reading, &mut self.notes)?;
        }
        if let Some(id) = &self.reading.shot {
            self.notes.bad_shots.retain(|bad| bad.id == *id);
        }
        if let Some(bad) = self.notes.bad_shots.first()
            && (!self.reading.skips_bad_shots || self.reading.shot.is_some())
        {
            return Err(bad.error.clone());
        }
        match (document, self.reading.shot.as_deref()) {
            (Document::Tracks(tracks), Some(id)) => {
                Ok(Document::Tracks(vec![choose_shot(tracks, Track::id, Some(id))?]))
            }
            (document, _) => Ok(document),
        }
    }

    fn recognise(&mut self, text: &str, folder: &Path) -> Result<Document> {
        if let Some(packed) = text.trim_start().strip_prefix(one_line::PREFIX) {
            return self.read_scene(&one_line::unpack(packed)?, folder);
        }
        let is_json = text.trim_start().starts_with(['{', '[']);
        let text = &*if is_json { crate::formats::non_finite::quoted(text) } else { text.into() };
        let mut visible_chars = text.chars().filter(|c| !c.is_whitespace());
        match visible_chars.next() {
            None => Err(Error::format(
                "the file is empty; a log needs rows of t,ball,x,y, and a scene {\"balls\": [{\"position\": [0, 0]}]}",
            )),
            Some('{' | '[') if tracks::json_rows::is_a_log(text, self.reading) => {
                self.read_tracks(text, tracks::json_rows::read)
            }
            Some('{') => self.read_object(text, folder),
            // JSON that opens with a comment goes to the JSON reader, whose error says so.
            Some('/')
                if visible_chars.next().is_some_and(|c| "/*".contains(c)) && text.trim_end().ends_with(['}', ']']) =>
            {
                self.read_object(text, folder)
            }
            // A table's title may be in brackets too.
            Some('[') if !visible_chars.next().is_some_and(char::is_alphabetic) => {
                self.read_tracks(text, tracks::json::parse)
            }
            Some('<') if kinovea::workbook::is_xml(text) => self.read_tracks(text, kinovea::workbook::read),
            Some(_) if foreign::is_link(text) => foreign::read_link(text, self.overrides, &mut self.notes),
            Some(_) => self.read_tracks(text, tracks::delimited::read),
        }
    }

    fn read_object(&mut self, text: &str, folder: &Path) -> Result<Document> {
        let outline = Outline::of(text)?;
        let stated = outline.format()?;
        if stated.is_none()
            && let Some(format) = foreign::Format::of(&outline)
        {
            return format.read(text, self.overrides, self.reading, &mut self.notes);
        }
        if stated.is_none() && kinovea::json::is_export(&outline) {
            return self.read_tracks(text, kinovea::json::read);
        }
        self.is_native = true;
        let holds_only_constants =
            outline.has("set") && !["balls", "rack", "strike"].iter().any(|key| outline.has(key));
        match stated.as_deref() {
            Some(recording::FORMAT) => Ok(Document::Recording(Recording::from_json(text)?.into())),
            Some(preset::FORMAT) => Ok(Document::Preset(preset::parse(text)?.into())),
            None if outline.is_object("balls") => self.read_tracks(text, tracks::json::parse),
            None if holds_only_constants => Ok(Document::Preset(preset::parse(text)?.into())),
            Some(camera::FORMAT) => Ok(Document::Camera(Camera::from_json(text)?.into())),
            Some(scene::FORMAT) | None => self.read_scene(text, folder),
            Some(parameters::FORMAT) => {
                Err(Error::format("it holds an engine's parameters; connect that engine, and open it from there")
                    .with_option(", or give it as --parameters"))
            }
            Some(other) => {
                Err(Error::unknown("format", other, [scene::FORMAT, preset::FORMAT, recording::FORMAT, camera::FORMAT])
                    .at("format"))
            }
        }
    }

    fn read_scene(&self, text: &str, folder: &Path) -> Result<Document> {
        Ok(Document::Scene(scene::parse(text, folder, self.overrides)?.into()))
    }

    fn read_tracks(
        &mut self,
        text: &str,
        read: fn(&str, &Reading, &mut Notes) -> Result<Vec<Track>>,
    ) -> Result<Document> {
        let reading = with_users_table(self.reading, self.overrides)?;
        read(text, &reading, &mut self.notes).map(Document::Tracks)
    }
}
