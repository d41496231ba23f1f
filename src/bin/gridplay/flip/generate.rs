//! `gridplay flip generate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use gridplay::Size;
use gridplay::flip::{Board, GenerateError, Generator, Ruleset};
use serde::Serialize;
use serde_json::json;

use super::rules::Rules;
use crate::input;
use crate::interrupt;
use crate::limits::{LimitOptions, Workers};
use crate::output::{Answer, Output};

/// The search for an exact number of presses cannot tell when there is no such board.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Generate {
    /// The width and height
    #[arg(long, value_name = "WxH", default_value = "5x5", conflicts_with = "like")]
    size: Size,
    /// Take the size, holes, buttons and other rules from the board in FILE
    #[arg(long, value_name = "FILE")]
    like: Option<PathBuf>,
    /// Make a board whose shortest solution has exactly N presses, seeking it for up to 10 seconds
    #[arg(long, value_name = "N")]
    presses: Option<u64>,
    /// Make N boards from successive seeds, one a line, as `solve --batch` reads them
    #[arg(long, value_name = "N", conflicts_with = "svg")]
    boards: Option<u64>,
    /// Write a game ID for Flip in Simon Tatham's puzzle collection
    #[arg(long)]
    tatham: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    rules: Rules,
}

impl Generate {
    pub fn run(self) -> Result<()> {
        let rules = self.rules()?;
        if self.tatham {
            Board::blank(&rules).to_tatham_id()?;
        }
        let generator =
            Generator::new(&rules).limits(self.limits.of_case(self.presses.map(|_| DEFAULT_TIME)));
        let generator = self.presses.into_iter().fold(generator, Generator::presses);
        for offset in 0..self.boards.unwrap_or(1) {
            let seed = self.workers.seed.wrapping_add(offset);
            match generator.clone().seed(seed).generate() {
                Ok(board) => {
                    self.output.print(&Level { seed, text: self.text_of(&board)?, board })?
                }
                Err(GenerateError::Stopped(limit)) => {
                    self.output.print_nothing_made(Some(limit), &limit.to_string())?
                }
                Err(error) => self.output.print_nothing_made(None, &error.to_string())?,
            }
            if interrupt::is_interrupted() {
                break;
            }
        }
        Ok(())
    }

    fn rules(&self) -> Result<Ruleset> {
        let builder = self.rules.builder();
        let Some(path) = &self.like else { return Ok(builder.build(self.size)?) };
        let board = builder.parse(&input::read_file(path)?);
        Ok(board.with_context(|| format!("cannot read {}", path.display()))?.rules().clone())
    }

    fn text_of(&self, board: &Board) -> Result<String> {
        Ok(match self.boards {
            _ if self.tatham => board.to_tatham_id()?,
            Some(_) => format!("{board:#}"),
            None => board.to_string(),
        })
    }
}

struct Level {
    seed: u64,
    text: String,
    board: Board,
}

impl Answer for Level {
    fn headline(&self) -> String {
        self.text.clone()
    }

    fn json(&self) -> impl Serialize {
        json!({"status": "generated", "seed": self.seed.to_string(), "board": self.text})
    }

    fn svg(&self) -> Result<String> {
        Ok(self.board.to_svg())
    }
}
