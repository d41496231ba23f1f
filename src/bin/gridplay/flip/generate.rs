//! `gridplay flip generate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use gridplay::flip::{Board, GenerateError, Generator, Ruleset};
use gridplay::{Size, Stop};
use serde::Serialize;
use serde_json::json;

use super::rules::Rules;
use crate::input;
use crate::interrupt;
use crate::limits::{LimitOptions, Workers};
use crate::output::{Answer, Output, Unfinished, print_note, print_notes};

/// The default time limit for `--presses` and `--distinct`. On a large board the generator cannot
/// prove that no such puzzle exists, and would search forever.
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
    /// Skip each seed whose board is a rotation, reflection or other symmetry of an earlier one
    #[arg(long, requires = "boards")]
    distinct: bool,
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
        let may_not_end = self.presses.is_some() || self.distinct;
        let limits = self.limits.of_case(may_not_end.then_some(DEFAULT_TIME));
        let generator = Generator::new(&rules).limits(limits).seed(self.workers.seed);
        let generator = self.presses.into_iter().fold(generator, Generator::presses);
        if self.distinct {
            return self.print_all(generator.levels());
        }
        let seeds = (0..).map(|offset| self.workers.seed.wrapping_add(offset));
        self.print_all(seeds.map(|seed| Ok((seed, generator.clone().seed(seed).generate()?))))
    }

    /// Prints as many of `levels` as `--boards` asks for. Ctrl-C or SIGTERM ends the list after the
    /// current board.
    fn print_all(
        &self,
        levels: impl Iterator<Item = Result<(u64, Board), GenerateError>>,
    ) -> Result<()> {
        let wanted = self.boards.unwrap_or(1);
        let mut made = 0;
        let mut failure = None;
        for (_, level) in (0..wanted).zip(levels) {
            match level {
                Ok((seed, board)) => {
                    self.output.print(&Level { seed, text: self.text_of(&board)?, board })?;
                    made += 1;
                }
                Err(GenerateError::Stopped(limit)) => {
                    self.output.print_not_made(Some(limit), failure.insert(limit.to_string()))?;
                }
                Err(error) => {
                    self.output.print_not_made(None, failure.insert(error.to_string()))?
                }
            }
            if interrupt::is_interrupted() && made < wanted {
                failure = Some(Stop::Cancelled.to_string());
                break;
            }
        }
        match failure {
            Some(why) if made == 0 => bail!(Unfinished(format!("Nothing was generated: {why}"))),
            Some(why) => {
                bail!(Unfinished(format!("Only {made} of {wanted} were generated: {why}")))
            }
            None if made < wanted => {
                let reason = format!("only {made} such boards differ up to symmetry");
                print_note(&reason);
                self.output.print_not_made(None, &reason)
            }
            None => Ok(()),
        }
    }

    fn rules(&self) -> Result<Ruleset> {
        let builder = self.rules.builder();
        let Some(path) = &self.like else { return Ok(builder.build(self.size)?) };
        let board = builder.parse_with_notes(&input::read_file(path)?);
        let board = board.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(print_notes(board).rules().clone())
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
