//! The one error type: what was wrong, where, and what to do about it.

use std::fmt;

use crate::ambiguity::{Ambiguity, AmbiguityDetail};
use crate::progress::Cancelled;
use crate::text::excerpt;

/// Shorthand for results that fail with [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// The bytes are not in a format that the program reads.
    Format,
    /// A key or a name is not known.
    Unknown,
    /// A value is out of range, or contradicts another.
    Invalid,
    /// One of the documented limits was passed.
    Limit,
    /// The work was cancelled. Nothing is wrong with the input.
    Cancelled,
}

/// Bad input, or cancelled work. Its text names the file, the field, the value and the remedy, where they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    field: Option<String>,
    message: String,
    /// The end of the message that names a command-line option. The window leaves it off.
    option_hint: &'static str,
    /// Every question that must be answered before the file can be read.
    details: Box<[AmbiguityDetail]>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The key or JSON path at fault, if there is one.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }

    /// What the file leaves open, if it is sound but could be read in more than one way.
    pub fn ambiguity(&self) -> Option<Ambiguity> {
        self.details.first().map(AmbiguityDetail::ambiguity)
    }

    pub(crate) fn ambiguity_details(&self) -> &[AmbiguityDetail] {
        &self.details
    }

    /// A copy with another field and message. It keeps the kind and the file, and drops the ambiguity details.
    pub(crate) fn reworded(&self, field: &str, message: String) -> Self {
        Self { field: Some(field.into()), message, details: Box::default(), ..self.clone() }
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, file: None, field: None, message: message.into(), option_hint: "", details: Box::default() }
    }

    pub(crate) fn format(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Format, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn invalid(field: impl fmt::Display, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message).at(field)
    }

    /// An unknown name, with the nearest known one as the remedy.
    pub(crate) fn unknown<S: AsRef<str>>(what: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        /// A longer list of names would swamp the message.
        const MAX_LISTED_NAMES: usize = 16;
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let name = excerpt(name);
        let typed = name.to_lowercase();
        // A key typed without its group or unit, `roll_friction` or `aim`, is nearer than any edit distance says.
        let is_meant = |key: &str| {
            [key, key.trim_end_matches("_deg")].iter().any(|key| *key == typed || key.ends_with(&format!(".{typed}")))
        };
        let distance = |key: &&&str| (!is_meant(key), strsim::damerau_levenshtein(&typed, key));
        let mut message = format!("unknown {what} \"{name}\"");
        let meant: Vec<&str> = known.iter().copied().filter(|key| is_meant(key)).collect();
        if (2..=MAX_LISTED_NAMES).contains(&meant.len()) {
            message += &format!("; did you mean one of {}?", meant.join(", "));
        } else if let Some(nearest) = known.iter().min_by_key(distance) {
            message += &format!("; did you mean \"{nearest}\"?");
        }
        if (2..=MAX_LISTED_NAMES).contains(&known.len()) {
            message += &format!(" (one of: {})", known.join(", "));
        }
        Self::new(ErrorKind::Unknown, message)
    }

    /// One error that asks all of a file's questions.
    pub(crate) fn from_ambiguities(details: Vec<AmbiguityDetail>) -> Self {
        let with_remedy = |detail: &AmbiguityDetail| {
            let remedy = match detail.ambiguity() {
                Ambiguity::Units => "state its unit of length",
                Ambiguity::Origin => "state its origin",
                Ambiguity::TimeUnit => "state its unit of time",
                Ambiguity::Axes => "state its axes",
                Ambiguity::VelocityUnit => "state its unit of velocity",
                Ambiguity::SpinUnit => "state its unit of spin",
                Ambiguity::Shot => "choose a shot",
                Ambiguity::Columns => "state which column is which",
                Ambiguity::Table => "give its preset",
                Ambiguity::Outline => "state where its corners are",
            };
            format!("{detail}; {remedy}")
        };
        let is_a_wrong_name = matches!(details[..], [AmbiguityDetail::NoSuchShot { .. }]);
        let kind = if is_a_wrong_name { ErrorKind::Unknown } else { ErrorKind::Invalid };
        let message = details.iter().map(with_remedy).collect::<Vec<_>>().join(". Also, ");
        Self { details: details.into(), ..Self::new(kind, message) }
    }

    /// Ends the message with a hint at the command-line option that would fix the error.
    pub(crate) fn with_option(self, option_hint: &'static str) -> Self {
        Self { option_hint, ..self }
    }

    pub(crate) fn is_in_a_file(&self) -> bool {
        self.file.is_some()
    }

    /// Names the field, unless a nearer caller already has.
    pub(crate) fn at(mut self, field: impl fmt::Display) -> Self {
        self.field.get_or_insert_with(|| field.to_string());
        self
    }

    /// Names the file, unless a nearer caller already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [&self.file, &self.field].into_iter().flatten() {
            write!(formatter, "{place}: ")?;
        }
        write!(formatter, "{}{}", self.message, self.option_hint)
    }
}

impl std::error::Error for Error {}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::new(ErrorKind::Cancelled, "cancelled; nothing was saved or changed")
    }
}

impl From<AmbiguityDetail> for Error {
    fn from(detail: AmbiguityDetail) -> Self {
        Self::from_ambiguities(vec![detail])
    }
}
