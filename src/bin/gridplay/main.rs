//! The `gridplay` command: arguments in, library calls, text or JSON out.

mod connect6;
mod effort;
mod encoding;
mod flip;
mod input;
mod jigsaw;
mod output;
mod progress;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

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

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Flip(command) => command.run(),
        Command::Jigsaw(command) => command.run(),
        Command::Connect6(command) => command.run(),
    };
    match result {
        Err(error) if !is_closed_pipe(&error) => {
            // With standard error closed as well, the exit code is all that is left.
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
