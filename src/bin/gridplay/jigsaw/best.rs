//! `gridplay jigsaw best`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use gridplay::Stop;
use gridplay::jigsaw::{Layout, Optimiser};
use serde::Serialize;

use super::answer::{LayoutJson, tally};
use super::measured;
use super::options::RuleOptions;
use crate::effort::{Effort, Workers};
use crate::input::Input;
use crate::output::{Answer, Output};
use crate::progress::Progress;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Best {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    rules: RuleOptions,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    output: Output,
}

impl Best {
    pub fn run(&self) -> Result<()> {
        let text = self.input.read()?;
        ensure!(!measured::is_measured(&text), "these are measured pieces; use `jigsaw solve`");
        let puzzle = self.rules.parse(&text)?;
        drop(text);
        let optimiser = Optimiser::new()
            .limits(self.effort.limits(Some(DEFAULT_TIME)))
            .threads(self.workers.threads)
            .seed(self.workers.seed);
        let spinner = Progress::spinner();
        let outcome = optimiser.solve_with_progress(&puzzle, |better| {
            spinner.show(0.0, || format!("{} of {} joins matched", better.matched, better.joins));
        });
        drop(spinner);
        let limit = outcome.stopped();
        let layout = outcome.best().unwrap_or_else(|| Layout::new(&puzzle));
        let is_full = layout.placements().count() == layout.size().area();
        let is_perfect = is_full && layout.mismatched() == 0;
        self.output.print(&BestAnswer { layout, is_perfect, limit })
    }
}

struct BestAnswer {
    layout: Layout,
    /// Whether the frame is full and every join fits. Pieces may be spare.
    is_perfect: bool,
    /// `None` if no layout is better.
    limit: Option<Stop>,
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Stop>,
    optimal: bool,
    #[serde(flatten)]
    layout: LayoutJson<'a>,
}

impl Answer for BestAnswer {
    fn headline(&self) -> String {
        let verdict = match self.limit {
            _ if self.is_perfect => "Solved".to_owned(),
            None => "The best possible".to_owned(),
            Some(limit) => format!("Stopped, as {limit}"),
        };
        format!("{verdict}: {}", tally(&self.layout))
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.layout)?;
        measured::list_left_over(out, self.layout.unplaced())
    }

    fn json(&self) -> impl Serialize {
        Json {
            status: if self.is_perfect { "solved" } else { "stopped" },
            limit: self.limit,
            optimal: self.limit.is_none(),
            layout: LayoutJson::new(&self.layout),
        }
    }

    fn svg(&self) -> Result<String> {
        Ok(self.layout.to_svg())
    }
}
