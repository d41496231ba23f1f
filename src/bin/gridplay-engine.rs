//! `gridplay connect6 engine`, for hosts that start one file with no arguments.

#[path = "gridplay/connect6/engine.rs"]
mod engine;
#[path = "gridplay/connect6/lines.rs"]
mod lines;
#[path = "gridplay/connect6/strength.rs"]
mod strength;

use std::process::ExitCode;

use clap::Parser;

/// Speaks the protocol of Cloudict, ConnectMore and the SAU platform.
#[derive(Debug, Parser)]
#[command(name = "gridplay-engine", version)]
struct Command {
    #[command(flatten)]
    args: engine::Args,
}

fn main() -> ExitCode {
    let Err(error) = Command::parse().args.run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::from(2)
}
