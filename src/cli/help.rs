//! The command line as `--help` shows it: commands by purpose, and rare options only where they are at home.

use std::fmt::Write;

use clap::Command;

use super::settings::READING_HEADING;

const PURPOSES: &[(&str, &[&str])] = &[
    ("Run a shot, and read it", &["run", "diff", "export", "impact"]),
    ("Get the shots that you want", &["check", "tune", "sweep", "search", "drills"]),
    ("Examine another engine", &["audit", "import", "report", "share", "verify"]),
    ("Measure a real table", &["fit", "calibrate", "predict"]),
    ("Run many shots, or test this engine", &["batch", "bench", "soak", "validate"]),
    ("Look things up", &["params", "presets", "schema", "completions"]),
];

/// Any command takes a track in place of a scene. Only these say how to read one in their help.
const READERS_OF_TRACKS: &[&str] = &["diff", "audit", "import", "report", "fit", "calibrate", "predict"];

/// The command line, with its help grouped by purpose.
pub fn arranged(command: Command) -> Command {
    let command = command.max_term_width(110);
    let template = template(&command);
    let tidy = |command: Command| {
        if READERS_OF_TRACKS.contains(&command.get_name()) { command } else { without_reading_options(command) }
    };
    without_reading_options(command).help_template(template).mut_subcommands(tidy)
}

/// They are still accepted.
fn without_reading_options(command: Command) -> Command {
    command
        .mut_args(|option| if option.get_help_heading() == Some(READING_HEADING) { option.hide(true) } else { option })
}

fn template(command: &Command) -> String {
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (purpose, names) in PURPOSES {
        let _ = writeln!(text, "\n{header}{purpose}:{header:#}");
        for name in *names {
            let about =
                command.find_subcommand(name).and_then(Command::get_about).expect("each command says what it does");
            let _ = writeln!(text, "  {literal}{name:11}{literal:#}  {about}");
        }
    }
    text + &format!("\n{header}For the workbench:{header:#}\n{{positionals}}\n{{options}}{{after-help}}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::CommandFactory;

    #[test]
    fn every_command_is_listed_under_one_purpose() {
        let mut listed: Vec<&str> = PURPOSES.iter().flat_map(|(_, names)| *names).copied().collect();
        let command = arranged(crate::cli::Cli::command());
        let mut known: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
        listed.sort_unstable();
        known.sort_unstable();
        assert_eq!(listed, known);
    }

    #[test]
    fn every_option_says_what_it_is_for() {
        for command in arranged(crate::cli::Cli::command()).get_subcommands() {
            for option in command.get_arguments() {
                assert!(option.get_help().is_some(), "{} of {}", option.get_id(), command.get_name());
            }
        }
    }
}
