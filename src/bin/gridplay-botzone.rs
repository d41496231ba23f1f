//! `gridplay connect6 botzone`, for hosts that start one file with no arguments.

#[path = "gridplay/connect6/botzone.rs"]
mod botzone;
#[path = "gridplay/connect6/lines.rs"]
mod lines;
#[path = "gridplay/connect6/strength.rs"]
mod strength;

use std::process::ExitCode;

use clap::Parser;

/// Plays one turn of Connect6 on Botzone's 15x15 board.
#[derive(Debug, Parser)]
#[command(name = "gridplay-botzone", version)]
struct Command {
    #[command(flatten)]
    args: botzone::Args,
}

fn main() -> ExitCode {
    let Err(error) = Command::parse().args.run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}
