//! JSON in, with errors that a person can act on; JSON out, laid out for reading and for line diffs.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::error::{Error, Result, excerpt};
use crate::model::Value;

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let value =
        serde_path_to_error::deserialize(&mut deserializer).map_err(|error| match error.path().to_string() {
            root if root == "." || root == "?" => explain(error.inner()),
            path => explain(error.inner()).at(excerpt(&path)),
        })?;
    deserializer.end().map_err(|error| explain(&error))?;
    Ok(value)
}

fn explain(error: &serde_json::Error) -> Error {
    const LONGEST: usize = 300;
    let message = error.to_string();
    // Serde puts the unknown name and then the known ones in backticks.
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((name, known)) if message.starts_with("unknown field") => Error::unknown("key", name, known),
        Some((name, known)) if message.starts_with("unknown variant") => Error::unknown("value", name, known),
        _ if error.is_eof() => {
            Error::format(format!("the JSON is cut short at line {}; restore its end", error.line()))
        }
        _ if error.is_syntax() => Error::format(format!("not valid JSON: {message}; mend the text there")),
        _ => Error::format(in_plain_words(message.chars().take(LONGEST).collect())),
    }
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
        struct Collect<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Collect<T> {
            type Value = Entries<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object like {\"key\": value}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let (mut entries, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
                while let Some((key, value)) = map.next_entry::<String, T>()? {
                    if !seen.insert(key.clone()) {
                        return Err(de::Error::custom(format!("\"{}\" is given twice; keep one", excerpt(&key))));
                    }
                    entries.push((key, value));
                }
                Ok(Entries(entries))
            }
        }

        deserializer.deserialize_map(Collect(PhantomData))
    }
}

/// A number, a flag or a name.
#[derive(Clone, Debug, Serialize)]
pub struct Plain(pub Value);

impl<'de> Deserialize<'de> for Plain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_json::Value as Json;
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

/// One line, with a space after each comma and colon.
pub fn line(value: &impl Serialize) -> String {
    struct Spaced;

    impl serde_json::ser::Formatter for Spaced {
        fn begin_array_value<W: ?Sized + std::io::Write>(
            &mut self,
            writer: &mut W,
            first: bool,
        ) -> std::io::Result<()> {
            writer.write_all(if first { b"" } else { b", " })
        }

        fn begin_object_key<W: ?Sized + std::io::Write>(&mut self, writer: &mut W, first: bool) -> std::io::Result<()> {
            self.begin_array_value(writer, first)
        }

        fn begin_object_value<W: ?Sized + std::io::Write>(&mut self, writer: &mut W) -> std::io::Result<()> {
            writer.write_all(b": ")
        }
    }

    let mut bytes = Vec::new();
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, Spaced))
        .expect("our types have string keys");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// A file with one line for each constant, ball, event and segment.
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
        let (indent, (open, close)) = ("  ".repeat(depth), (&text[..1], &text[text.len() - 1..]));
        format!("{open}\n{indent}  {}\n{indent}{close}", rows.join(&format!(",\n{indent}  ")))
    }
    lay_out("", &line(value), 0) + "\n"
}
