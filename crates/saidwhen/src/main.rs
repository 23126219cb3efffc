//! The `saidwhen` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(saidwhen::cli::run(std::env::args_os()))
}
