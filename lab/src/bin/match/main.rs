//! Plays two Connect6 engines against each other, to settle whether a change gains strength.

mod player;
mod process;
mod tally;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use clap::Parser;
use gridplay::connect6::Board;
use gridplay::{Player as Side, Status};
use gridplay_lab::{Dice, even_opening};

use player::Player;
use tally::Tally;

/// Plays each of a series of openings twice, colours swapped. Results are the first engine's.
///
/// Exits with 1 if the sequential test rejects the gain or an engine forfeits, and 2 on an error.
#[derive(Debug, Parser)]
struct Match {
    /// The command of an engine that speaks the Cloudict protocol, or this build of the engine with
    /// settings: 'self millis=20 threads=2 weights=FILE overdraft=40'
    first: String,
    /// The second engine, given in the same way as the first
    second: String,
    /// A line to send the first engine before each game, such as 'depth 6'
    #[arg(long, value_name = "LINE")]
    first_setup: Vec<String>,
    /// A line to send the second engine before each game
    #[arg(long, value_name = "LINE")]
    second_setup: Vec<String>,
    /// Take the openings from this file, one a line, instead of drawing balanced ones at random
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Call a game a draw once the board holds this many stones
    #[arg(long, value_name = "STONES")]
    draw_at: Option<usize>,
    /// Play this many games at most
    #[arg(long, default_value_t = 2000)]
    games: u64,
    /// Stop once a sequential test (SPRT) tells a gain of this much Elo from none, wrong 5% of the time
    #[arg(long, value_name = "ELO")]
    gain: Option<f64>,
    /// Play this many games at a time
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// The seed of the openings
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// An engine that takes this many seconds over a turn forfeits
    #[arg(long, default_value_t = 60)]
    patience: u64,
}

/// The result of the two games from one opening.
#[derive(Debug, Default)]
struct Pair {
    /// The first engine's score in each game: 0 for a loss, 1 for a draw and 2 for a win.
    half_points: [usize; 2],
    forfeits: usize,
}

impl Match {
    fn run(&self) -> Result<bool> {
        ensure!(self.gain.is_none_or(|elo| elo > 0.0), "the gain must be above 0");
        let book = &self.openings.as_deref().map_or(Ok(Vec::new()), read_openings)?;
        let next_opening = &AtomicU64::new(0);
        let (sender, results) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; self.jobs.max(1)] {
                scope.spawn(move || {
                    loop {
                        let number = next_opening.fetch_add(1, Ordering::Relaxed);
                        if number >= self.games.div_ceil(2)
                            || sender.send(self.play_pair(&self.opening(book, number))).is_err()
                        {
                            break;
                        }
                    }
                });
            }
            self.judge(results)
        })
    }

    fn judge(&self, results: mpsc::Receiver<Result<Pair>>) -> Result<bool> {
        let mut tally = Tally::default();
        let mut forfeits = 0;
        let mut verdict = None;
        for result in results {
            let pair = result?;
            tally.add(pair.half_points);
            forfeits += pair.forfeits;
            verdict = self.gain.and_then(|gain| tally.verdict(gain));
            if verdict.is_some() {
                break;
            }
            if tally.pairs() % 25 == 0 {
                eprintln!("{tally}");
            }
        }
        println!("{tally}; {forfeits} forfeits");
        if let Some(gain) = self.gain {
            let word =
                verdict.map_or("undecided", |holds| if holds { "accepted" } else { "rejected" });
            println!(
                "a gain of {gain} Elo is {word}; log-likelihood ratio {:.2}",
                tally.log_likelihood_ratio(gain)
            );
        }
        Ok(forfeits == 0 && verdict != Some(false))
    }

    fn opening(&self, book: &[Board], number: u64) -> Board {
        let listed = (number as usize).checked_rem(book.len()).map(|index| book[index].clone());
        listed.unwrap_or_else(|| even_opening(&mut Dice::new(u64::from(self.seed) << 32 | number)))
    }

    fn play_pair(&self, opening: &Board) -> Result<Pair> {
        let mut pair = Pair::default();
        for (first_colour, half_points) in pair.half_points.iter_mut().enumerate() {
            let mut engines =
                [(&self.first, &self.first_setup), (&self.second, &self.second_setup)];
            engines.rotate_left(first_colour);
            let [black, white] =
                engines.map(|(description, setup)| Player::start(description, setup));
            let mut board = opening.clone();
            let winner =
                self.play_game(&mut board, [black?, white?]).unwrap_or_else(|(side, error)| {
                    eprintln!(
                        "`{}` forfeits after {:?}: {error:#}",
                        engines[side.index()].0,
                        board.stones()
                    );
                    pair.forfeits += 1;
                    Some(side.opponent())
                });
            *half_points = winner.map_or(1, |side| 2 * usize::from(side.index() == first_colour));
        }
        Ok(pair)
    }

    /// Plays a game to its end, and returns the winner, or `None` for a draw. An error names the side
    /// that forfeits, and the cause.
    fn play_game(
        &self,
        board: &mut Board,
        mut players: [Player; 2],
    ) -> Result<Option<Side>, (Side, Error)> {
        loop {
            match board.status() {
                Status::Won(side) => return Ok(Some(side)),
                Status::Turn(side)
                    if self.draw_at.is_none_or(|most| board.stones().len() < most) =>
                {
                    let patience = Duration::from_secs(self.patience);
                    players[side.index()].play(board, patience).map_err(|error| (side, error))?;
                }
                Status::Turn(_) | Status::Draw => return Ok(None),
            }
        }
    }
}

fn read_openings(path: &Path) -> Result<Vec<Board>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let book =
        lines.map(|(number, line)| line.parse().with_context(|| format!("opening {number}")));
    let book: Vec<Board> = book.collect::<Result<_>>()?;
    ensure!(!book.is_empty(), "{} holds no opening", path.display());
    Ok(book)
}

fn main() -> ExitCode {
    match Match::parse().run() {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
