//! `gridplay jigsaw`.

mod answer;
mod count;
mod generate;
mod options;
mod solve;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Lay the pieces so that every edge fits
    Solve(solve::Solve),
    /// Count the solutions
    Count(count::Count),
    /// Cut a seeded puzzle, and print its piece list
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(solve) => {
                let text = solve.input.read()?;
                solve.run(&text)
            }
            Self::Count(count) => count.run(),
            Self::Generate(generate) => generate.run(),
        }
    }
}
