//! `gridplay connect6 solve`.

use std::io::{self, Write};

use anyhow::Result;
use gridplay::connect6::{Board, Solver, Strategy, Verdict};
use serde::Serialize;

use super::prove::DEFAULT_TIME;
use super::records::Cases;
use super::strength::Budget;
use super::words::{game_over, played_out, side};
use crate::interrupt;
use crate::limits::Workers;
use crate::output::{Answer, Json};
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    workers: Workers,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            let limits = self.budget.within(interrupt::until_interrupt(), DEFAULT_TIME);
            let (solver, spinner) = (Solver::new().limits(limits), Progress::spinner());
            let verdict =
                solver.threads(self.workers.threads).solve_with_progress(&board, |progress| {
                    let trying =
                        || progress.turn.map(|turn| format!("trying {turn}, ")).unwrap_or_default();
                    spinner.show(0.0, || format!("{}{} nodes", trying(), progress.nodes));
                });
            Ok(Solved { board, verdict })
        })
    }
}

struct Solved {
    board: Board,
    verdict: Verdict,
}

impl Solved {
    const fn strategy(&self) -> Option<&Strategy> {
        if let Verdict::Win(strategy) = &self.verdict { Some(strategy) } else { None }
    }
}

impl Answer for Solved {
    fn headline(&self) -> String {
        let Some(attacker) = self.board.status().to_move().map(side) else {
            return game_over(&self.board);
        };
        match (self.strategy(), self.verdict.stopped()) {
            (Some(strategy), _) => format!("{attacker} wins: {}", strategy.turn()),
            (None, Some(reason)) => format!("No win found for {attacker}: {reason}"),
            (None, None) => format!("No win found for {attacker}: nothing is left to try"),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board)?;
        let Some(strategy) = self.strategy() else { return Ok(()) };
        let (turns, nodes) =
            (strategy.check(&self.board).map_err(io::Error::other)?, strategy.node_count());
        writeln!(out, "A win in {turns}, by a strategy of {nodes} nodes; --json prints it")
    }

    fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Won<'a> {
            strategy: &'a Strategy,
        }
        let (limit, strategy) = (self.verdict.stopped(), self.strategy());
        let status = strategy.map(|_| "win").or(limit.map(|_| "stopped")).unwrap_or("unknown");
        Json { status, limit, reason: None, rest: strategy.map(|strategy| Won { strategy }) }
    }

    /// Shows the first turn.
    fn svg(&self) -> Result<String> {
        Ok(played_out(&self.board, self.strategy().map(Strategy::turn).as_slice()).to_svg())
    }
}
