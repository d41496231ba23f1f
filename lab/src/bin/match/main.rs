//! Plays two Connect6 engines against each other, to settle whether a change gains strength.

mod player;
mod tally;

use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use gridplay::connect6::{Board, Engine, Point};
use gridplay::{Limits, Status};
use gridplay_lab::{Dice, random_opening};

use player::Player;
use tally::Tally;

/// Plays each of a series of even, random openings twice, colours swapped. Results are the first engine's.
///
/// Exits with 1 if the sequential test rejects the gain or an engine forfeits, and 2 on an error.
#[derive(Debug, Parser)]
struct Match {
    /// The command of an engine that speaks the Cloudict protocol
    first: String,
    /// The command of its opponent
    second: String,
    /// Play this many games at most
    #[arg(long, default_value_t = 2000)]
    games: u64,
    /// Stop once a sequential test tells a gain of this much Elo from none, wrong 5% of the time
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

/// The first engine's half points from the two games of an opening, and the forfeits in them.
type Pair = ([usize; 2], usize);

impl Match {
    fn run(&self) -> Result<bool> {
        ensure!(self.gain.is_none_or(|elo| elo > 0.0), "the gain must be above 0");
        let next_opening = &AtomicU64::new(0);
        let (sender, results) = mpsc::channel();
        thread::scope(|scope| {
            for sender in vec![sender; self.jobs.max(1)] {
                scope.spawn(move || {
                    loop {
                        let number = next_opening.fetch_add(1, Ordering::Relaxed);
                        if number >= self.games.div_ceil(2)
                            || sender.send(self.play_pair(number)).is_err()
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
        let (mut tally, mut forfeits, mut verdict) = (Tally::default(), 0, None);
        for result in results {
            let (halves, forfeited) = result?;
            tally.add(halves);
            forfeits += forfeited;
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
                tally.evidence(gain)
            );
        }
        Ok(forfeits == 0 && verdict != Some(false))
    }

    fn play_pair(&self, number: u64) -> Result<Pair> {
        let mut dice = Dice::new(u64::from(self.seed) << 32 | number);
        let centre = Point::new(9, 9).context("the board has a centre")?;
        let opening = loop {
            let opening = random_opening(&Board::default(), centre, 5, &mut dice);
            if is_even(&opening)? {
                break opening;
            }
        };
        let (mut halves, mut forfeits) = ([0; 2], 0);
        for (first_colour, half_points) in halves.iter_mut().enumerate() {
            let mut players = [Player::start(&self.first)?, Player::start(&self.second)?];
            players.rotate_left(first_colour);
            let mut board = opening.clone();
            let winner = loop {
                let side = match board.status() {
                    Status::Turn(side) => side,
                    Status::Won(side) => break Some(side),
                    Status::Draw => break None,
                };
                let player = &mut players[side.index()];
                if let Err(error) = player.play(&mut board, Duration::from_secs(self.patience)) {
                    eprintln!("`{player}` forfeits after {:?}: {error:#}", board.stones());
                    forfeits += 1;
                    break Some(side.opponent());
                }
            };
            *half_points = winner.map_or(1, |side| 2 * usize::from(side.index() == first_colour));
        }
        Ok((halves, forfeits))
    }
}

/// An opening that one side wins whoever plays it says nothing about the players.
fn is_even(opening: &Board) -> Result<bool> {
    const EVEN_POINTS: i64 = 40;
    let analysis = Engine::new().limits(Limits::new().nodes(2000)).best(opening)?;
    Ok(analysis.score().points().is_some_and(|points| points.abs() <= EVEN_POINTS))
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
