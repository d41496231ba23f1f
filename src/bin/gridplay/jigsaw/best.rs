//! `gridplay jigsaw best`.

use std::time::Duration;

use anyhow::{Result, ensure};
use gridplay::jigsaw::{Layout, MeasuredList, Optimiser};

use super::answer::LayoutAnswer;
use super::options::{LinkOption, RuleOptions};
use crate::input::Input;
use crate::limits::{LimitOptions, Workers};
use crate::output::Output;
use crate::progress::Progress;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Best {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    link: LinkOption,
}

impl Best {
    pub fn run(&self) -> Result<()> {
        let text = self.input.read()?;
        ensure!(!MeasuredList::recognises(&text), "these are measured pieces; use `jigsaw solve`");
        let puzzle = self.rules.parse(&text)?;
        self.link.check(&puzzle)?;
        let optimiser = Optimiser::new()
            .limits(self.limits.of_case(Some(DEFAULT_TIME)))
            .threads(self.workers.threads)
            .seed(self.workers.seed);
        let spinner = Progress::spinner();
        let outcome = optimiser.solve_with_progress(&puzzle, |better| {
            spinner.show(0.0, || format!("{} of {} joins matched", better.matched, better.joins));
        });
        drop(spinner);
        let limit = outcome.stopped();
        let layout = outcome.best().unwrap_or_else(|| Layout::new(&puzzle));
        self.output.print(&LayoutAnswer::of_best(layout, limit).with_link(&self.link, &text)?)
    }
}
