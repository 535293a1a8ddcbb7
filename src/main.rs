//! The `cushionlab` program: the workbench, or one of the commands.

fn main() -> std::process::ExitCode {
    cushionlab::main()
}
