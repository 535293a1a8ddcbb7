//! `completions`: a script with which a shell completes commands, options, keys and names.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::output::{self, Status};
use crate::error::Result;
use crate::files::builtin;
use crate::model::{Allowed, PARAMS, keys};

#[derive(clap::Args)]
#[command(after_help = "To use them in every new shell:
  bash  cushionlab completions bash > ~/.local/share/bash-completion/completions/cushionlab
  zsh   cushionlab completions zsh > ~/.zfunc/_cushionlab      with ~/.zfunc in $fpath
  fish  cushionlab completions fish > ~/.config/fish/completions/cushionlab.fish")]
pub struct Completions {
    /// The shell to write a script for
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Status> {
        let with_names = |command: Command| command.mut_args(|option| self.with_names(option));
        let mut command = with_names(super::help::command()).mut_subcommands(with_names);
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "cushionlab", &mut script);
        output::write(&String::from_utf8_lossy(&script).replace('\t', " "))?;
        Ok(Status::Fine)
    }

    /// The program takes more than these names, so it is only the script that is told of them.
    fn with_names(&self, option: Arg) -> Arg {
        let whole_keys = || keys().into_iter().filter(|key| !key.name.contains('<'));
        let names: Vec<String> = match option.get_long() {
            Some("set") => whole_keys().map(|key| key.name + "=").collect(),
            Some("vary") => {
                let numbers = whole_keys().filter(|key| matches!(key.allowed, Allowed::Number { .. }));
                numbers.map(|key| key.name + "=").collect()
            }
            Some("fit") => PARAMS.iter().filter_map(|spec| spec.number()).map(|number| number.key.into()).collect(),
            // Only bash goes on to files when no name matches.
            Some("preset") if self.shell == Shell::Bash => {
                return option.value_parser(PossibleValuesParser::new(builtin::preset_names()));
            }
            _ => return option,
        };
        // More follows a key, so no space is put after it.
        option.value_parser(PossibleValuesParser::new(names)).value_hint(ValueHint::Other)
    }
}
