//! `gridplay jigsaw solve`.

use anyhow::Result;
use gridplay::jigsaw::Solver;

use super::answer::LayoutAnswer;
use super::images::ImageOptions;
use super::options::{EXACT_SEARCH_TIME, LinkOption, RuleOptions};
use crate::input::Input;
use crate::limits::{LimitOptions, Workers};
use crate::output::Output;
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub images: ImageOptions,
    #[command(flatten)]
    pub rules: RuleOptions,
    /// For outlines or images: no piece is missing or from another puzzle, so place them all
    #[arg(long)]
    pub complete: bool,
    #[command(flatten)]
    pub limits: LimitOptions,
    #[command(flatten)]
    pub workers: Workers,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub link: LinkOption,
}

impl Solve {
    /// Solves the piece list `text`.
    pub fn run(&self, text: &str) -> Result<()> {
        let puzzle = self.rules.parse(text)?;
        self.link.check(&puzzle)?;
        let solver = Solver::new()
            .limits(self.limits.of_case(Some(EXACT_SEARCH_TIME)))
            .threads(self.workers.threads)
            .seed(self.workers.seed);
        let bar = Progress::bar();
        let outcome = solver.solve_with_progress(&puzzle, |now| {
            let pieces = puzzle.pieces().len();
            bar.show(now.done, || {
                format!("{} of {pieces} pieces, {} nodes", now.fullest, now.nodes)
            });
        });
        drop(bar);
        self.output.print(&LayoutAnswer::of_solve(&puzzle, outcome).with_link(&self.link, text)?)
    }
}
