//! `gridplay jigsaw count`.

use anyhow::{Result, bail};
use gridplay::jigsaw::{Impossible, Layout, Puzzle, Shard, Solver};
use gridplay::{Limits, Stop};
use serde::Serialize;
use serde_json::json;

use super::options::{EXACT_SEARCH_TIME, RuleOptions};
use crate::input::Input;
use crate::limits::{LimitOptions, Workers};
use crate::output::{Answer, Json, Output, Unfinished};
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Count {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    rules: RuleOptions,
    /// Count only part I, from 1, of N disjoint parts, with no default time limit
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    output: Output,
}

impl Count {
    pub fn run(&self) -> Result<()> {
        let puzzle = self.rules.parse(&self.input.read()?)?;
        // A shard is part of a count that was planned to be long, and is useless unless it ends.
        let default_time = self.shard.is_none().then_some(EXACT_SEARCH_TIME);
        let solver = Solver::new()
            .limits(self.limits.of_case(default_time))
            .threads(self.workers.threads)
            .shard(self.shard.unwrap_or_default());
        let bar = Progress::bar();
        let mut nodes = 0;
        let outcome = solver.count_with_progress(&puzzle, |now| {
            nodes = now.nodes;
            bar.show(now.done, || format!("{} solutions, {nodes} nodes", now.solutions));
        });
        drop(bar);
        let limit = outcome.stopped();
        let count = outcome.best().unwrap_or_default();
        let reason = (limit.is_none() && count == 0).then(|| evident_fault(&puzzle)).flatten();
        let shard = self.shard;
        self.output.print(&CountAnswer { puzzle, solver, count, limit, reason, shard, nodes })?;
        if let Some(limit) = limit {
            bail!(Unfinished(format!("The count is not complete: {limit}")));
        }
        Ok(())
    }
}

/// The reason why the puzzle has no solution, if the solver's feasibility checks find one without
/// searching.
fn evident_fault(puzzle: &Puzzle) -> Option<Impossible> {
    Solver::new().limits(Limits::new().nodes(0)).solve(puzzle).unsolvable()
}

struct CountAnswer {
    puzzle: Puzzle,
    solver: Solver,
    count: gridplay::Count,
    limit: Option<Stop>,
    reason: Option<Impossible>,
    shard: Option<Shard>,
    nodes: u64,
}

impl Answer for CountAnswer {
    fn headline(&self) -> String {
        let plural = if self.count == 1 { "" } else { "s" };
        let part = self.shard.map(|shard| format!(" in shard {shard}")).unwrap_or_default();
        let ending = match (self.limit, self.reason) {
            (Some(limit), _) => format!(" so far; stopped, as {limit}"),
            (None, Some(reason)) => format!(": {reason}"),
            (None, None) => String::new(),
        };
        format!("{} solution{plural}{part}{ending}", self.count)
    }

    fn json(&self) -> impl Serialize {
        // Solutions are found one by one, so their number fits in 64 bits.
        let mut rest = json!({"count": self.count.to_u64()});
        if let Some(shard) = self.shard {
            rest["shard"] = json!(shard);
        }
        rest["nodes"] = self.nodes.into();
        let status = if self.limit.is_some() { "stopped" } else { "complete" };
        Json { status, limit: self.limit, reason: self.reason.map(|why| why.to_string()), rest }
    }

    /// Draws the first solution, or the frame with only its pre-placed pieces if there is none.
    fn svg(&self) -> Result<String> {
        let first = self.solver.solutions(&self.puzzle).take(usize::from(self.count != 0)).next();
        Ok(first.and_then(Result::ok).unwrap_or_else(|| Layout::new(&self.puzzle)).to_svg())
    }
}
