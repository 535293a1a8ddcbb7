//! `completions`: a script with which a shell completes commands, options, keys and names.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::output::{self, Status};
use crate::error::Result;
use crate::formats::native::builtin;
use crate::lab::measure::Aspect;
use crate::lab::tuning::built_in_set_names;
use crate::sim::model::{Allowed, PARAMS, keys};

#[derive(clap::Args)]
#[command(after_help = "To use them in every new shell, add a line to its start-up file:
  ~/.bashrc                   source <(cushionlab completions bash)
  ~/.zshrc, after compinit    source <(cushionlab completions zsh)
  ~/.config/fish/config.fish  cushionlab completions fish | source")]
pub struct CompletionsArgs {
    /// The shell to write a script for
    shell: Shell,
}

impl CompletionsArgs {
    pub fn execute(self, command: Command) -> Result<Status> {
        let with_candidates = |command: Command| command.mut_args(|option| self.with_candidates(option));
        let mut command = with_candidates(command).mut_subcommands(with_candidates);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "cushionlab", &mut script);
        output::write(&String::from_utf8_lossy(&script).replace('\t', " "))?;
        Ok(Status::Fine)
    }

    /// Gives an option the values to complete. The program accepts others too, so only the script is told of them.
    fn with_candidates(&self, option: Arg) -> Arg {
        let whole_keys = || keys().into_iter().filter(|key| !key.name.contains('<'));
        let stems: Vec<String> = match option.get_long() {
            Some("set") => whole_keys().map(|key| key.name + "=").collect(),
            Some("vary") => {
                let numbers = whole_keys().filter(|key| matches!(key.allowed, Allowed::Number { .. }));
                numbers.map(|key| key.name + "=").collect()
            }
            Some("fit") => PARAMS.iter().filter_map(|spec| spec.number()).map(|number| number.key.into()).collect(),
            Some("measure") => Aspect::ALL.iter().map(Aspect::to_string).collect(),
            // Only bash goes on to files when no name matches.
            _ if self.shell == Shell::Bash => return with_built_in_names(option),
            _ => return option,
        };
        // More text may follow a stem, so no space is put after them.
        option.value_parser(PossibleValuesParser::new(stems)).value_hint(ValueHint::Other)
    }
}

fn with_built_in_names(option: Arg) -> Arg {
    let names: Vec<&str> = match option.get_id().as_str() {
        "preset" => builtin::preset_names().collect(),
        "scene" => builtin::scene_names().collect(),
        "shots" if option.is_positional() => built_in_set_names().collect(),
        _ => return option,
    };
    option.value_parser(PossibleValuesParser::new(names))
}
