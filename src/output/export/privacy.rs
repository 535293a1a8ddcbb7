//! Takes what is private out of the free text that goes to other people.

use std::sync::Arc;

use regex_lite::Regex;

use crate::formats::Recording;
use crate::formats::native::one_line;
use crate::sim::model::Scene;
use crate::sim::run::{Run, Shot};

/// A Windows user's name may hold spaces. It runs to the next slash, or else over any capitalised words.
const WINDOWS_HOME: &str = r#"(?x)
    (?i: (?:[a-z]:[\\/]+ | /(?:mnt/|cygdrive/)?[a-z]/ | \\+) (?:users|documents\ and\ settings) ) [\\/]+
    (?: [^\\/\r\n\t:",;|]{0,63} [^\\/\s:",;|] (?<slash>[\\/]) | [^\\/\s",;|]+ (?:\ [^\\/\sa-z0-9",;|-][^\\/\s",;|]*)* )"#;
const UNIX_HOME: &str = r#"[\\/](?:home|Users)[\\/][^\\/\s",;|]*"#;

/// Puts `~` for each home folder. A folder's name ends with its cell or string, so a table or JSON keeps its shape.
pub fn without_home_folders(text: &str) -> String {
    let home = std::env::home_dir().map(|home| home.display().to_string()).filter(|home| home.len() > 1);
    let mut text = home.map_or_else(|| text.to_owned(), |home| text.replace(&home, "~"));
    // The file may have been made on someone else's machine.
    for pattern in [WINDOWS_HOME, UNIX_HOME] {
        text = Regex::new(pattern).expect("the pattern is valid").replace_all(&text, "~$slash").into_owned();
    }
    text
}

/// Takes home folders and the user's name out of free text.
pub fn without_private_parts(text: &str) -> String {
    /// A shorter name would be found among ordinary words and ids, bytes.
    const MIN_NAME_LENGTH: usize = 3;
    let text = without_home_folders(text);
    let names: Vec<String> = ["USER", "USERNAME", "LOGNAME"]
        .iter()
        .filter_map(|key| std::env::var(key).ok())
        .filter(|name| name.len() >= MIN_NAME_LENGTH)
        .collect();
    let is_break = |c: char| !(c.is_alphanumeric() || c == '_');
    let hide = |piece: &str| {
        let word = piece.trim_end_matches(is_break);
        if names.iter().any(|name| name.eq_ignore_ascii_case(word)) {
            format!("(user){}", &piece[word.len()..])
        } else {
            piece.to_owned()
        }
    };
    text.split_inclusive(is_break).map(hide).collect()
}

pub fn anonymous_scene(scene: &Scene) -> Scene {
    let mut preset = (*scene.preset).clone();
    preset.name = without_private_parts(&preset.name);
    Scene {
        name: without_private_parts(&scene.name),
        note: without_private_parts(&scene.note),
        preset: preset.into(),
        ..scene.clone()
    }
}

/// A scene as one line for a chat message, with nothing private in it.
pub fn line_to_share(scene: &Scene) -> String {
    one_line::encode(&anonymous_scene(scene))
}

pub fn anonymous(recording: &Recording) -> Recording {
    let imported_from = recording.run().imported_from.as_deref().map(without_private_parts);
    let run = Run { imported_from, ..recording.run().clone() };
    let shot = Arc::new(Shot { scene: anonymous_scene(recording.scene()), run });
    Recording { shot, note: without_private_parts(&recording.note), ..recording.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_home_folder_is_hidden() {
        for (text, hidden) in [
            (r"see C:\Users\Ann Lee\shots\a.json now", r"see ~\shots\a.json now"),
            (r"c:\users\ann\a.json", r"~\a.json"),
            (r"D:\\USERS\\ann\\a.json", r"~\\a.json"),
            ("C:/Users/Ann Lee/a.json", "~/a.json"),
            ("/mnt/c/Users/Ann Lee/a.json", "~/a.json"),
            (r"C:\Documents and Settings\ann\a.json", r"~\a.json"),
            (r"in C:\Users\Ann Lee at noon", "in ~ at noon"),
            (r"\\wsl$\Ubuntu\home\ann\a.json", r"\\wsl$\Ubuntu~\a.json"),
            (r"C:\Users\ann or /tmp/a.json", "~ or /tmp/a.json"),
            (r#"0.1,/home/ann,2;"C:\\Users\\ann",3"#, r#"0.1,~,2;"~",3"#),
            ("/home/ann and /Users/bo/a.json", "~ and ~/a.json"),
        ] {
            assert_eq!(without_private_parts(text), hidden);
        }
    }
}
