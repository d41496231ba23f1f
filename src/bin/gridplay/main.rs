//! The `gridplay` command: arguments in, library calls, text or JSON out.

mod connect6;
mod encoding;
mod files;
mod flip;
mod input;
mod interrupt;
mod jigsaw;
mod limits;
mod output;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::output::Unfinished;

/// Solves Lights Out boards and edge-matching jigsaws, and plays Connect6.
#[derive(Debug, Parser)]
#[command(name = "gridplay", version)]
enum Command {
    /// The flip game and the Lights Out family
    #[command(subcommand)]
    Flip(flip::Command),
    /// Jigsaws and other edge-matching puzzles
    #[command(subcommand)]
    Jigsaw(jigsaw::Command),
    /// Connect6 records, proofs and play
    #[command(subcommand)]
    Connect6(connect6::Command),
}

fn run() -> anyhow::Result<()> {
    let arguments = Command::command().get_matches();
    files::check_outputs(&arguments)?;
    match Command::from_arg_matches(&arguments)? {
        Command::Flip(command) => command.run(),
        Command::Jigsaw(command) => command.run(),
        Command::Connect6(command) => command.run(),
    }
}

fn main() -> ExitCode {
    match run() {
        Err(error) if !is_closed_pipe(&error) => {
            let (prefix, code) = if error.is::<Unfinished>() { ("", 3) } else { ("error: ", 2) };
            // If standard error is closed too, only the exit code can report the failure.
            let _ = writeln!(io::stderr(), "{prefix}{error:#}");
            ExitCode::from(code)
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
