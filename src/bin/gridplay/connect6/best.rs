//! `gridplay connect6 best`: the engine's best turns in a position, or its score for a given turn.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use gridplay::connect6::{Analysis, Board, Turn};
use serde::Serialize;
use serde_json::json;

use super::engine::TURN_TIME;
use super::records::Cases;
use super::strength::{Strength, in_range};
use super::words::{choice_json, game_over, line_text, played_out, score_text, side, status_json};
use crate::interrupt;
use crate::output::Answer;
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    /// Give the best N turns
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = in_range(1, 1000))]
    choices: usize,
    /// Score this turn instead of seeking the best, as in --turn "k11 l10"
    #[arg(long, value_name = "TURN", conflicts_with = "choices")]
    turn: Option<Turn>,
    #[command(flatten)]
    strength: Strength,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            // With `--depth` there is no default time limit, so that the search reaches that depth.
            let default_time = self.strength.depth.map_or(TURN_TIME, |_| Duration::MAX);
            let engine = self.strength.engine(default_time, interrupt::until_interrupt());
            let spinner = Progress::spinner();
            let show = |analysis: &Analysis| spinner.show(0.0, || analysis.to_string());
            let analysis = match self.turn {
                Some(turn) => Some(
                    engine.score_turn(&board, turn).with_context(|| format!("--turn {turn}"))?,
                ),
                None => engine.choices(self.choices).best_with_progress(&board, show).ok(),
            };
            Ok(Advice { board, analysis })
        })
    }
}

struct Advice {
    board: Board,
    /// The engine's analysis of `board`, or `None` if the game is over.
    analysis: Option<Analysis>,
}

impl Advice {
    fn board_after_turn(&self) -> Board {
        played_out(&self.board, self.analysis.as_ref().map(Analysis::turn).as_slice())
    }
}

impl Answer for Advice {
    fn headline(&self) -> String {
        let Some((analysis, player)) = self.analysis.as_ref().zip(self.board.status().to_move())
        else {
            return game_over(&self.board);
        };
        format!("{} plays {}, with {}", side(player), analysis.turn(), score_text(analysis))
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board_after_turn())?;
        let Some(analysis) = &self.analysis else { return Ok(()) };
        let depth = analysis.depth();
        writeln!(out, "Depth {depth}, {} nodes. Scores and expected lines:", analysis.nodes())?;
        for choice in analysis.choices() {
            writeln!(out, "{:>10}  {}", choice.score(), line_text(choice.line()))?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let mut json = json!({"status": status_json(self.board.status())});
        let Some(analysis) = &self.analysis else { return json };
        for (key, value) in choice_json(&analysis.choices()[0]).as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        json["depth"] = analysis.depth().into();
        json["nodes"] = analysis.nodes().into();
        if let Some(limit) = analysis.stopped() {
            json["limit"] = json!(limit);
        }
        json["choices"] = analysis.choices().iter().map(choice_json).collect();
        json
    }

    fn svg(&self) -> Result<String> {
        Ok(self.board_after_turn().to_svg())
    }
}
