//! The `gridplay` command: arguments in, library calls, text or JSON out.

#![cfg_attr(not(all(feature = "flip", feature = "jigsaw", feature = "connect6")), allow(dead_code))]

#[cfg(feature = "connect6")]
mod connect6;
mod effort;
#[cfg(feature = "flip")]
mod flip;
mod input;
#[cfg(feature = "jigsaw")]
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
    #[cfg(feature = "flip")]
    #[command(subcommand)]
    Flip(flip::Command),
    /// Jigsaws and other edge-matching puzzles
    #[cfg(feature = "jigsaw")]
    #[command(subcommand)]
    Jigsaw(jigsaw::Command),
    /// Connect6 records, proofs and play
    #[cfg(feature = "connect6")]
    #[command(subcommand)]
    Connect6(connect6::Command),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        #[cfg(feature = "flip")]
        Command::Flip(command) => command.run(),
        #[cfg(feature = "jigsaw")]
        Command::Jigsaw(command) => command.run(),
        #[cfg(feature = "connect6")]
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
