//! `gridplay connect6 best`.

use std::io::{self, Write};

use anyhow::Result;
use gridplay::connect6::{Analysis, Board, Choice};
use serde::Serialize;
use serde_json::{Value, json};

use super::options::{Cases, Strength, USUAL_TIME, in_range};
use super::words::{game_over, line_text, played_out, side, status_json};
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
    #[command(flatten)]
    strength: Strength,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let board = record.into_board();
            let engine = self.strength.engine(USUAL_TIME, interrupt::until_interrupt());
            let spinner = Progress::spinner();
            let show = |analysis: &Analysis| spinner.show(0.0, || analysis.to_string());
            let analysis = engine.choices(self.choices).best_with_progress(&board, show).ok();
            Ok(Advice { board, analysis })
        })
    }
}

struct Advice {
    board: Board,
    /// `None` once the game is over.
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
        format!("{} plays {}, with a score of {}", side(player), analysis.turn(), analysis.score())
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board_after_turn())?;
        let Some(analysis) = &self.analysis else { return Ok(()) };
        let (depth, nodes) = (analysis.depth(), analysis.nodes());
        writeln!(out, "Depth {depth}, {nodes} nodes. Scores and expected lines:")?;
        for choice in analysis.choices() {
            writeln!(out, "{:>10}  {}", choice.score(), line_text(choice.line()))?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let mut json = json!({"status": status_json(self.board.status())});
        let Some(analysis) = &self.analysis else { return json };
        for (key, value) in choice_keys(&analysis.choices()[0]) {
            json[key] = value;
        }
        json["depth"] = analysis.depth().into();
        json["nodes"] = analysis.nodes().into();
        if let Some(limit) = analysis.stopped() {
            json["limit"] = json!(limit);
        }
        json["choices"] =
            analysis.choices().iter().map(choice_keys).map(Value::from_iter).collect();
        json
    }

    fn svg(&self) -> Result<String> {
        Ok(self.board_after_turn().to_svg())
    }
}

fn choice_keys(choice: &Choice) -> [(&'static str, Value); 3] {
    let score = choice.score();
    let verdict = match score.moves_to_end() {
        Some(stones) => (if score.is_win() { "win_in" } else { "loss_in" }, json!(stones)),
        None => ("score", json!(score.points())),
    };
    [("move", json!(choice.turn())), verdict, ("line", json!(choice.line()))]
}
