//! `gridplay jigsaw solve`.

use anyhow::Result;
use gridplay::Stop;

use super::answer::LayoutAnswer;
use super::options::RuleOptions;
use crate::effort::{Effort, Workers};
use crate::input::Input;
use crate::output::Output;

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub rules: RuleOptions,
    #[command(flatten)]
    pub effort: Effort,
    #[command(flatten)]
    pub workers: Workers,
    #[command(flatten)]
    pub output: Output,
}

impl Solve {
    /// Solves the piece list `text`.
    pub fn run(&self, text: &str) -> Result<()> {
        let puzzle = self.rules.parse(text)?;
        self.output.print(&LayoutAnswer::new(&puzzle, Stop::Nodes.into()))
    }
}
