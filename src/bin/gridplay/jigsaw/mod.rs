//! `gridplay jigsaw`.

mod answer;
mod best;
mod count;
mod generate;
mod images;
mod measured;
mod options;
mod solve;

use gridplay::jigsaw::MeasuredList;
use images::Content;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Lay the pieces so that every edge fits; a piece list gets 60 seconds by default
    Solve(solve::Solve),
    /// Match as many joins as time allows, by default for 10 seconds
    Best(best::Best),
    /// Count the solutions, by default for up to 60 seconds
    Count(count::Count),
    /// Cut a seeded puzzle, and print its piece list
    Generate(generate::Generate),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(solve) => match solve.images.read_first(&solve.input)? {
                Content::Image(image) => measured::run_on_image(&solve, image),
                Content::Text(text) if MeasuredList::recognises(&text) => {
                    measured::run(&solve, &text)
                }
                Content::Text(text) => solve.run(&text),
            },
            Self::Best(best) => best.run(),
            Self::Count(count) => count.run(),
            Self::Generate(generate) => generate.run(),
        }
    }
}
