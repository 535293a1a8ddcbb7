//! The command line as `--help` shows it: commands by purpose, and rare options only where they are usual.

use std::fmt::Write;

use clap::Command;

use super::settings::READING_HEADING;

const COMMANDS_BY_PURPOSE: &[(&str, &[&str])] = &[
    ("Run a shot, and read it", &["run", "diff", "export", "impact"]),
    ("Get the shots that you want", &["check", "tune", "sweep", "search", "drills"]),
    ("Examine another engine", &["audit", "import", "report", "share", "verify"]),
    ("Measure a real table", &["fit", "calibrate", "predict"]),
    ("Run many shots, or test this engine", &["batch", "bench", "soak", "validate"]),
    ("Look things up", &["params", "presets", "schema", "completions"]),
];

/// The commands whose help says how to read a track. Any command takes a track in place of a scene.
const TRACK_COMMANDS: &[&str] = &["diff", "audit", "import", "report", "fit", "calibrate", "predict"];

/// The command line, with its help grouped by purpose.
pub fn with_grouped_help(command: Command) -> Command {
    let command = command.max_term_width(110);
    let template = template(&command);
    let tidy = |command: Command| {
        if TRACK_COMMANDS.contains(&command.get_name()) { command } else { hide_reading_options(command) }
    };
    hide_reading_options(command).help_template(template).mut_subcommands(tidy)
}

/// Hides the options for reading a track from the help. They are still accepted.
fn hide_reading_options(command: Command) -> Command {
    command
        .mut_args(|option| if option.get_help_heading() == Some(READING_HEADING) { option.hide(true) } else { option })
}

fn template(command: &Command) -> String {
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let mut text = String::from("{about}\n\n{usage-heading} {usage}\n");
    for (purpose, names) in COMMANDS_BY_PURPOSE {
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
        let mut listed: Vec<&str> = COMMANDS_BY_PURPOSE.iter().flat_map(|(_, names)| *names).copied().collect();
        let command = with_grouped_help(crate::cli::Cli::command());
        let mut known: Vec<&str> = command.get_subcommands().map(Command::get_name).collect();
        listed.sort_unstable();
        known.sort_unstable();
        assert_eq!(listed, known);
    }

    #[test]
    fn every_option_says_what_it_is_for() {
        for command in with_grouped_help(crate::cli::Cli::command()).get_subcommands() {
            for option in command.get_arguments() {
                assert!(option.get_help().is_some(), "{} of {}", option.get_id(), command.get_name());
            }
        }
    }
}
