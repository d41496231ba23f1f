//! `gridplay connect6 prove`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use gridplay::Outcome;
use gridplay::connect6::{Board, NoWin, Proof, Prover};
use serde::Serialize;
use serde_json::json;

use super::records::Cases;
use super::strength::Budget;
use super::words::{game_over, line_text, played_out, side};
use crate::interrupt;
use crate::output::Answer;
use crate::progress::Progress;

pub const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    budget: Budget,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            let limits = self.budget.within(interrupt::until_interrupt(), DEFAULT_TIME);
            let spinner = Progress::spinner();
            let outcome = Prover::new().limits(limits).prove_with_progress(&board, |progress| {
                spinner.show(0.0, || format!("depth {}, {} nodes", progress.depth, progress.nodes));
            });
            Ok(Verdict { board, outcome })
        })
    }
}

struct Verdict {
    board: Board,
    outcome: Outcome<Proof, NoWin>,
}

impl Answer for Verdict {
    fn headline(&self) -> String {
        let Some(attacker) = self.board.status().to_move().map(side) else {
            return game_over(&self.board);
        };
        match &self.outcome {
            Outcome::Solved(proof) => format!("{attacker} wins: {}", line_text(&proof.line())),
            Outcome::Unsolvable(_) => format!("{attacker} has no win by double threats"),
            Outcome::Stopped { reason, .. } => format!("No win found for {attacker}: {reason}"),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board)?;
        match &self.outcome {
            Outcome::Solved(proof) => writeln!(out, "Play {proof}"),
            _ => Ok(()),
        }
    }

    fn json(&self) -> impl Serialize {
        match &self.outcome {
            Outcome::Solved(proof) => {
                json!({"status": "win", "line": proof.line(), "proof": proof})
            }
            Outcome::Unsolvable(_) => json!({"status": "none"}),
            Outcome::Stopped { reason, .. } => json!({"status": "stopped", "limit": reason}),
        }
    }

    /// Shows the longest defence played out.
    fn svg(&self) -> Result<String> {
        let line = self.outcome.as_ref().solved().map(|proof| proof.line());
        Ok(played_out(&self.board, &line.unwrap_or_default()).to_svg())
    }
}
