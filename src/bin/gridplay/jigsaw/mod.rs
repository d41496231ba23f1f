//! `gridplay jigsaw`.

mod answer;
mod options;
mod solve;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Lay the pieces so that every edge fits
    Solve(solve::Solve),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(solve) => {
                let text = solve.input.read()?;
                solve.run(&text)
            }
        }
    }
}
