//! JSON in, with errors that a person can act on; JSON out, laid out for reading and for line diffs.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::{fmt, io};

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::error::Category;
use serde_json::value::RawValue;
use serde_json_fmt::JsonFormat;
use serde_path_to_error::{Segment, Segments};
use serde_value::{DeserializerError, Value as Tree};

use crate::error::{Error, Result};
use crate::sim::model::Value;
use crate::text::{excerpt, printable};

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut deserializer).map_err(|error| {
        let explained = unknown_name::<T>(text, error.path().iter()).unwrap_or_else(|| explain(error.inner(), text));
        match error.path().to_string().as_str() {
            "." | "?" => explained,
            path => explained.at(excerpt(path)),
        }
    })?;
    deserializer.end().map_err(|error| explain(&error, text))?;
    Ok(value)
}

/// The error, if the entry at `path` has a key or a value that `T` does not know.
///
/// serde_json keeps only an error's text. serde-value keeps its parts, so the one entry is read again with that.
fn unknown_name<'a, T: Deserialize<'a>>(text: &str, path: Segments<'_>) -> Option<Error> {
    // A second reader of every format is a seventh of the JavaScript package. There, serde's own list of names must do.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return None;
    }
    match only_entry(text, path)?.deserialize_into::<T>().err()? {
        DeserializerError::UnknownField(name, known) => Some(Error::unknown("key", &name, known)),
        DeserializerError::UnknownVariant(name, known) => Some(Error::unknown("value", &name, known)),
        _ => None,
    }
}

/// The document with everything left out but what lies along `path`.
fn only_entry(text: &str, mut path: Segments<'_>) -> Option<Tree> {
    /// A value of more bytes than this is no misspelt name, and is not worth the memory.
    const MAX_VALUE_BYTES: usize = 1 << 16;
    match path.next() {
        Some(Segment::Seq { index }) => {
            let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            Some(Tree::Seq(vec![only_entry(items.get(*index)?.get(), path)?]))
        }
        Some(Segment::Map { key }) => {
            let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
            Some(Tree::Map([(Tree::String(key.clone()), only_entry(members.get(key)?.get(), path)?)].into()))
        }
        _ if text.len() > MAX_VALUE_BYTES => Some(Tree::Unit),
        _ => serde_json::from_str(text).ok(),
    }
}

/// Whether the reader stopped at the start of a comment.
fn is_at_a_comment(error: &serde_json::Error, text: &str) -> bool {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    ["//", "/*", "#"].iter().any(|mark| rest.starts_with(mark))
}

fn explain(error: &serde_json::Error, text: &str) -> Error {
    /// serde's message quotes the value at fault, which may be of any length.
    const MAX_MESSAGE_CHARS: usize = 300;
    Error::format(match error.classify() {
        Category::Eof => format!("the JSON is cut short at line {}; restore its end", error.line()),
        Category::Syntax if is_at_a_comment(error, text) => format!(
            "line {} has a comment, which JSON does not allow; remove it, or move it to a \"note\"",
            error.line()
        ),
        Category::Syntax => format!("not valid JSON: {error}; mend the text there"),
        Category::Data | Category::Io => in_plain_words(error.to_string().chars().take(MAX_MESSAGE_CHARS).collect()),
    })
}

fn in_plain_words(message: String) -> String {
    let counts = ["u16", "u32", "u64", "usize"].map(|name| (name, "a whole number, zero or more"));
    let words = [("f64", "a number"), ("i32", "a whole number")].into_iter().chain(counts);
    words.fold(message, |message, (name, plain)| {
        message.replace(&format!("expected {name}"), &format!("expected {plain}"))
    })
}

/// The top level of an object, with its values unread: enough to tell what a file is.
pub struct Outline<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        parse(text).map(Self)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn has_in_any_case(&self, key: &str) -> bool {
        self.0.keys().any(|name| name.eq_ignore_ascii_case(key))
    }

    pub fn is_object(&self, key: &str) -> bool {
        self.0.iter().any(|(name, value)| name.eq_ignore_ascii_case(key) && value.get().starts_with('{'))
    }

    pub fn format(&self) -> Result<Option<String>> {
        self.0.get("format").map(|value| parse(value.get()).map_err(|error| error.at("format"))).transpose()
    }

    /// Refuses another format, or a later version of this one, before its unknown keys confuse the message.
    pub fn require(&self, format: &str, version: u32) -> Result<()> {
        if let Some(other) = self.format()?.filter(|other| other != format) {
            return Err(Error::format(format!("this is a \"{}\"; give a \"{format}\"", excerpt(&other))).at("format"));
        }
        match self.0.get("version").map(|value| value.get()) {
            Some(text) if !text.parse().is_ok_and(|found: u32| (1..=version).contains(&found)) => {
                let message =
                    format!("{} is not one that this release reads (1 to {version}); update cushionlab", excerpt(text));
                Err(Error::format(message).at("version"))
            }
            _ => Ok(()),
        }
    }
}

/// An object's entries in the order written. A key that appears twice is an error, not a silent choice.
#[derive(Clone, Debug)]
pub struct Entries<T>(pub Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Entries<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for Entries<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntriesVisitor<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for EntriesVisitor<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object like {\"key\": value}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut entries = Vec::new();
                let mut seen = BTreeSet::new();
                while let Some((key, value)) = map.next_entry::<String, T>()? {
                    if !seen.insert(key.clone()) {
                        return Err(de::Error::custom(format!("\"{}\" is given twice; keep one", excerpt(&key))));
                    }
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }

        deserializer.deserialize_map(EntriesVisitor(PhantomData))
    }
}

/// A number, a flag or a name.
#[derive(Clone, Debug, Serialize)]
pub struct Scalar(pub Value);

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Json::deserialize(deserializer)? {
            Json::Bool(flag) => Ok(Self(Value::Flag(flag))),
            Json::String(text) => Ok(Self(Value::Text(text))),
            Json::Number(number) => Ok(Self(Value::Number(number.as_f64().unwrap_or(f64::NAN)))),
            other => Err(de::Error::custom(format!(
                "{} is not a number, a name or true or false (keys are written whole, as \"cloth.roll_friction\")",
                excerpt(&other.to_string())
            ))),
        }
    }
}

/// Beyond any real quantity, and small enough that products of a few stay finite.
pub const MAX_MAGNITUDE: f64 = 1e12;

/// A number, quoted or not. Null, empty text, NaN and infinity are a gap.
pub fn number_or_gap(value: &Json) -> Result<Option<f64>, String> {
    let number = match value {
        Json::Null => return Ok(None),
        Json::String(text) if text.trim().is_empty() || super::non_finite::is_not_finite(text.trim()) => {
            return Ok(None);
        }
        Json::String(text) => text.trim().parse().ok(),
        other => other.as_f64(),
    };
    let number = number.filter(|number: &f64| number.abs() < MAX_MAGNITUDE);
    number.map(Some).ok_or_else(|| format!("{} is not a usable number; correct it", excerpt(&value.to_string())))
}

/// A value as JSON on one line, with a space after each comma and colon.
pub fn line(value: &impl Serialize) -> String {
    let spaced =
        JsonFormat::new().comma(", ").and_then(|format| format.colon(": ")).expect("they are JSON's own marks");
    printable(&spaced.format_to_string(value).expect("our types have string keys")).into_owned()
}

/// A value as a JSON file, with one line for each constant, ball, event and segment.
pub fn document(value: &impl Serialize) -> String {
    fn lay_out(key: &str, text: &str, depth: usize) -> String {
        let rows: Vec<String> = if text.starts_with("{\"") && (depth == 0 || matches!(key, "scene" | "set" | "kinds")) {
            let entries: Entries<&RawValue> = serde_json::from_str(text).expect("it was just written");
            entries
                .0
                .iter()
                .map(|(key, value)| format!("{}: {}", line(key), lay_out(key, value.get(), depth + 1)))
                .collect()
        } else if text.starts_with("[{") {
            let items: Vec<&RawValue> = serde_json::from_str(text).expect("it was just written");
            items.iter().map(|item| item.get().to_owned()).collect()
        } else {
            return text.to_owned();
        };
        let indent = "  ".repeat(depth);
        let open = &text[..1];
        let close = &text[text.len() - 1..];
        format!("{open}\n{indent}  {}\n{indent}{close}", rows.join(&format!(",\n{indent}  ")))
    }
    lay_out("", &line(value), 0) + "\n"
}

/// Writes a [`document`] whose long lists come last, a row at a time.
pub struct DocumentWriter<'a>(&'a mut dyn io::Write);

impl<'a> DocumentWriter<'a> {
    const END: &'static str = "\n}\n";

    /// Starts with the members of `head`.
    pub fn start(out: &'a mut dyn io::Write, head: &impl Serialize) -> io::Result<Self> {
        out.write_all(document(head).trim_end_matches(Self::END).as_bytes())?;
        Ok(Self(out))
    }

    pub fn list(&mut self, key: &str, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
        write!(self.0, ",\n  {}: [", line(&key))?;
        let mut is_empty = true;
        for row in rows {
            write!(self.0, "{}\n    {}", if is_empty { "" } else { "," }, line(&row))?;
            is_empty = false;
        }
        write!(self.0, "{}]", if is_empty { "" } else { "\n  " })
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.write_all(Self::END.as_bytes())
    }
}
