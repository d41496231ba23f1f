//! `gridplay connect6 best`.

use std::io::{self, Write};

use anyhow::Result;
use gridplay::connect6::{Analysis, Board, Choice};
use serde::Serialize;
use serde_json::{Value, json};

use super::options::{Cases, Strength, USUAL_TIME, in_range};
use super::words::{line_text, played_out, side, state_of_play, status_json};
use crate::limits;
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
            let engine = self.strength.engine(USUAL_TIME, limits::until_interrupt());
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
        match self.analysis.as_ref().zip(self.board.status().to_move()) {
            Some((analysis, player)) => {
                format!(
                    "{} plays {}, with a score of {}",
                    side(player),
                    analysis.turn(),
                    analysis.score()
                )
            }
            None => format!("The game is over: {}", state_of_play(&self.board)),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.board_after_turn())?;
        let Some(analysis) = &self.analysis else { return Ok(()) };
        writeln!(
            out,
            "Depth {}, {} nodes. Scores and expected lines:",
            analysis.depth(),
            analysis.nodes()
        )?;
        let mut choices = analysis.choices().iter();
        choices.try_for_each(|choice| {
            writeln!(out, "{:>10}  {}", choice.score(), line_text(choice.line()))
        })
    }

    fn json(&self) -> impl Serialize {
        let mut json = json!({"status": status_json(self.board.status())});
        if let Some(analysis) = &self.analysis {
            choice_keys(&analysis.choices()[0])
                .into_iter()
                .for_each(|(key, value)| json[key] = value);
            json["depth"] = analysis.depth().into();
            json["nodes"] = analysis.nodes().into();
            if let Some(limit) = analysis.stopped() {
                json["limit"] = json!(limit);
            }
            let choices = analysis.choices().iter().map(choice_keys).map(Value::from_iter);
            json["choices"] = choices.collect();
        }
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
