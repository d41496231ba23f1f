//! `gridplay connect6 prove` and `solve`, which both seek a forced win for the side to move.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use gridplay::connect6::{Board, NoWin, Proof, Prover, Solver, Strategy, Turn, Verdict};
use gridplay::{Outcome, Stop};
use serde::Serialize;

use super::records::Cases;
use super::strength::Budget;
use super::words::{game_over, line_text, played_out, side};
use crate::interrupt;
use crate::limits::Workers;
use crate::output::Answer;
use crate::progress::Progress;

/// The time limit for each position, unless `--millis` or `--nodes` is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct ProveArgs {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    budget: Budget,
}

impl ProveArgs {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            let limits = self.budget.within(interrupt::until_interrupt(), DEFAULT_TIME);
            let spinner = Progress::spinner();
            let outcome = Prover::new().limits(limits).prove_with_progress(&board, |progress| {
                spinner.show(0.0, || format!("depth {}, {} nodes", progress.depth, progress.nodes));
            });
            let finding = match outcome {
                Outcome::Solved(proof) => Finding::Proof { line: proof.line(), proof },
                Outcome::Unsolvable(reason) => Finding::NoWin { reason },
                Outcome::Stopped { reason, .. } => Finding::Stopped { limit: reason },
            };
            Ok(WinSearch { board, finding })
        })
    }
}

#[derive(Debug, clap::Args)]
pub struct SolveArgs {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    workers: Workers,
}

impl SolveArgs {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            let limits = self.budget.within(interrupt::until_interrupt(), DEFAULT_TIME);
            let solver = Solver::new().limits(limits).threads(self.workers.threads);
            let spinner = Progress::spinner();
            let verdict = solver.solve_with_progress(&board, |progress| {
                spinner.show(0.0, || match progress.turn {
                    Some(turn) => format!("trying {turn}, {} nodes", progress.nodes),
                    None => format!("{} nodes", progress.nodes),
                });
            });
            let finding = match verdict {
                Verdict::Win(strategy) => Finding::Strategy { strategy },
                Verdict::Stopped(limit) => Finding::Stopped { limit },
                Verdict::GameOver => Finding::NoWin { reason: NoWin::GameOver },
                _ => Finding::Unknown,
            };
            Ok(WinSearch { board, finding })
        })
    }
}

/// The result of `connect6 prove` or `connect6 solve`. Its `serde` form is the command's JSON
/// answer.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Finding {
    /// A win by double threats. `line` has the turns of both sides along the longest defence.
    #[serde(rename = "win")]
    Proof { line: Vec<Turn>, proof: Proof },
    /// A forced win of any kind.
    #[serde(rename = "win")]
    Strategy { strategy: Strategy },
    /// It is proved that no win by double threats exists, or the game is over.
    #[serde(rename = "none")]
    NoWin { reason: NoWin },
    /// The solver ran out of candidate turns without finding a win. One may still exist.
    Unknown,
    /// A limit ended the search.
    Stopped { limit: Stop },
}

struct WinSearch {
    board: Board,
    finding: Finding,
}

impl Answer for WinSearch {
    fn headline(&self) -> String {
        let Some(attacker) = self.board.status().to_move().map(side) else {
            return game_over(&self.board);
        };
        match &self.finding {
            Finding::Proof { line, .. } => format!("{attacker} wins: {}", line_text(line)),
            Finding::Strategy { strategy } => format!("{attacker} wins: {}", strategy.turn()),
            Finding::NoWin { .. } => format!("{attacker} has no win by double threats"),
            Finding::Unknown => format!("No win found for {attacker}: nothing is left to try"),
            Finding::Stopped { limit } => format!("No win found for {attacker}: {limit}"),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board)?;
        match &self.finding {
            Finding::Proof { proof, .. } => writeln!(out, "Play {proof}"),
            Finding::Strategy { strategy } => {
                let turns = strategy.check(&self.board).map_err(io::Error::other)?;
                let nodes = strategy.node_count();
                writeln!(out, "A win in {turns}, by a strategy of {nodes} nodes; --json prints it")
            }
            _ => Ok(()),
        }
    }

    fn json(&self) -> impl Serialize {
        &self.finding
    }

    /// Draws the board after a proof's longest line, or after a strategy's first turn.
    fn svg(&self) -> Result<String> {
        let line: &[Turn] = match &self.finding {
            Finding::Proof { line, .. } => line,
            Finding::Strategy { strategy } => &[strategy.turn()],
            _ => &[],
        };
        Ok(played_out(&self.board, line).to_svg())
    }
}
