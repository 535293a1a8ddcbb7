//! Results go to standard output and messages to standard error. A closed pipe is not a failure.
//!
//! Everything printed passes through here, where control characters are escaped.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use crate::error::{Error, ErrorKind, Result};
use crate::text::{printable, printable_lines};

/// The exit status of a command that understood its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Fine,
    /// A difference, or a failed check.
    Failed,
}

impl Status {
    pub fn of(fine: bool) -> Self {
        if fine { Self::Fine } else { Self::Failed }
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the value if JSON was asked for, and otherwise the lines.
    pub fn show(self, value: &impl Serialize, lines: impl FnOnce() -> Vec<String>) -> Result<()> {
        if self.json { print(json_line(value)).map(drop) } else { show_lines(&lines()) }
    }
}

/// Prints the lines. One that starts with a line break gets a gap above.
pub fn show_lines(lines: &[String]) -> Result<()> {
    let shown = |line: &String| match line.strip_prefix('\n') {
        Some(rest) => format!("\n{}", printable(rest)),
        None => printable(line).into_owned(),
    };
    print(lines.iter().map(shown).collect::<Vec<_>>().join("\n")).map(drop)
}

/// Prints a line. Returns whether anyone is still reading.
pub fn print(line: impl Display) -> Result<bool> {
    write(&format!("{line}\n"))
}

/// Prints lines that already end in line breaks. Returns whether anyone is still reading.
pub fn write(lines: &str) -> Result<bool> {
    match io::stdout().lock().write_all(printable_lines(lines).as_bytes()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::new(ErrorKind::Io, format!("cannot write to standard output: {error}"))),
    }
}

pub fn message(text: impl Display) {
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(io::stderr().lock(), "{}", printable(&text.to_string()));
}

/// Lines with their columns lined up under headings.
pub fn headed_table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    table([headings.map(String::from)].into_iter().chain(rows))
}

/// Lines with their columns lined up.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| printable(&cell).into_owned())).collect();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let line =
        |row: &[String; N]| row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys")
}
