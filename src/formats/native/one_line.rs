//! A scene as one line of text that survives chat, mail and any shell: deflated JSON in URL-safe base64.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::error::{Error, Result};
use crate::formats::disk;
use crate::sim::model::Scene;

pub const PREFIX: &str = "cushionlab:";

pub fn encode(scene: &Scene) -> String {
    let json = scene.to_json_line();
    format!("{PREFIX}{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(json.as_bytes(), 9)))
}

/// Decodes base64 of raw DEFLATE into text. Line breaks that a mailer added are passed over.
pub fn unpack(packed: &str) -> Result<String> {
    let damaged = || Error::format("the line is cut short or damaged; copy all of it again");
    let packed: String = packed.chars().filter(|c| !c.is_whitespace() && *c != '=').collect();
    let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let text = miniz_oxide::inflate::decompress_to_vec_with_limit(&bytes, disk::MAX_FILE_BYTES as usize);
    let text = text.map_err(|error| {
        if error.status == miniz_oxide::inflate::TINFLStatus::HasMoreOutput { disk::too_large() } else { damaged() }
    })?;
    String::from_utf8(text).map_err(|_| damaged())
}
