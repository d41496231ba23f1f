//! `gridplay flip`.

mod generate;
mod rules;
mod solve;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Find the fewest presses that solve a board, or why none do
    Solve(solve::Solve),
    /// Make solvable boards from a seed
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(solve) => solve.run(),
            Self::Generate(generate) => generate.run(),
        }
    }
}
