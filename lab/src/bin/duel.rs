//! Self-play matches that need no second program. `levels` plays each strength level against the
//! one below. `clock` tests the bot's time management against an even split of the same time.
//! `book` measures how often Black goes on to win from the opening book's turn.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Result, ensure};
use clap::Parser;
use gridplay::connect6::{self, BLACK, Board, Bot, Engine, Level, LineScorer, Point, Turn};
use gridplay::{Limits, Status};
use gridplay_lab::{Dice, even_opening, random_opening};
use rayon::prelude::*;

/// Plays balanced openings twice each, colours swapped.
#[derive(Debug, Parser)]
struct Duel {
    #[command(subcommand)]
    pairing: Pairing,
    /// The number of games in each match
    #[arg(long, default_value_t = 200, global = true)]
    games: usize,
    /// Play this many games at a time
    #[arg(long, default_value_t = 1, global = true)]
    jobs: usize,
}

#[derive(Clone, Copy, Debug, clap::Subcommand)]
enum Pairing {
    /// Each level against the one below, and the lowest against a casual player
    Levels {
        /// The node limit for each turn
        #[arg(long, default_value_t = 300_000)]
        nodes: u64,
    },
    /// The bot against an engine that gives every turn the same time
    Clock {
        /// Each side's milliseconds for the game
        #[arg(long, default_value_t = 2000)]
        total: u64,
        /// The increment: the milliseconds added to the clock after each turn
        #[arg(long, default_value_t = 20)]
        increment: u64,
        /// The bot's opponent divides its total time evenly over this many turns
        #[arg(long, default_value_t = 20)]
        turns: u32,
    },
    /// The engine against itself, one game from each book opening within three steps of the centre
    Book {
        /// The time limit for each turn, in milliseconds
        #[arg(long, default_value_t = 100)]
        millis: u64,
    },
}

/// A player in one game: it chooses a turn for a board, given the time left on its clock.
type Player = Box<dyn FnMut(&Board, Duration) -> Result<Turn>>;
/// A factory that makes a fresh player for each game, from a random seed.
type Entrant<'a> = &'a (dyn Fn(u64) -> Player + Sync);

/// A greedy scripted player that stands in for a casual person. It makes six, blocks threats, and
/// otherwise extends or blocks the longest lines, with no look ahead.
fn casual(seed: u64) -> Player {
    let mut dice = Dice::new(seed);
    Box::new(move |board, _| {
        let mut board = board.clone();
        let side = board.status();
        let mut stones = Vec::new();
        while board.status() == side {
            let mut worth: BTreeMap<Point, f64> =
                board.empty_points().map(|at| (at, 0.0)).collect();
            for (run, _) in LineScorer::new().breakdown(&board) {
                let weight = match (Status::Turn(run.owner()) == side, run.stone_count()) {
                    (true, count) if count + board.stones_due() >= 6 => {
                        1e4 * 10_f64.powi(count as i32)
                    }
                    (false, 4..) => 1e6,
                    (_, count) => 3_f64.powi(count as i32),
                };
                run.gaps().for_each(|gap| *worth.entry(gap).or_default() += weight);
            }
            worth.values_mut().for_each(|worth| *worth *= 1.0 + dice.fraction() / 2.0);
            stones.extend(worth.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at));
            board.place(stones[stones.len() - 1])?;
        }
        Ok(Turn::pair(stones[0], stones[stones.len() - 1]))
    })
}

/// The results of a match, from the first entrant's point of view.
#[derive(Default)]
struct Tally {
    /// The numbers of games that the first entrant lost, drew and won.
    games: [AtomicUsize; 3],
    /// For each entrant, the number of games that it lost on time.
    losses_on_time: [AtomicUsize; 2],
    turns: AtomicUsize,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lost, drawn, won] = self.games.each_ref().map(|count| count.load(Relaxed));
        let [ours, theirs] = self.losses_on_time.each_ref().map(|count| count.load(Relaxed));
        let games = (lost + drawn + won) as f64;
        let percent = 100.0 * (won as f64 + drawn as f64 / 2.0) / games;
        let turns = self.turns.load(Relaxed) as f64 / games / 2.0;
        write!(f, "+{won} ={drawn} -{lost}: {percent:.1}%; {turns:.1} turns a side; ")?;
        write!(f, "{ours} lost and {theirs} won on time")
    }
}

impl Duel {
    /// One even opening for each pair of games.
    fn openings(&self) -> Vec<Board> {
        let pairs = (0..self.games.div_ceil(2)).into_par_iter();
        pairs.map(|pair| even_opening(&mut Dice::new(pair as u64))).collect()
    }

    fn levels(&self, nodes: u64) -> Result<()> {
        let at = |level: Level| {
            move |seed| -> Player {
                let engine =
                    Engine::new().limits(Limits::new().nodes(nodes)).level(level).seed(seed);
                Box::new(move |board, _| Ok(engine.best(board)?.turn()))
            }
        };
        let openings = self.openings();
        let play = |entrants: [Entrant; 2]| {
            self.play(&openings, entrants, [Duration::MAX, Duration::ZERO])
        };
        println!("casual against beginner: {}", play([&casual, &at(Level::Beginner)])?);
        for (&below, &level) in Level::ALL.iter().zip(&Level::ALL[1..]) {
            println!("{level} against {below}: {}", play([&at(level), &at(below)])?);
        }
        Ok(())
    }

    fn clock(&self, [total, increment]: [Duration; 2], turns: u32) -> Result<()> {
        let bot = |_| -> Player {
            let mut bot = Bot::new(Engine::new()).clock(total, increment);
            Box::new(move |board, _| Ok(bot.best(board)?.turn()))
        };
        let even = |_| -> Player {
            Box::new(move |board, left| {
                // This player also keeps an eighth of the total time in reserve, as the bot does,
                // so that no game is decided by a scheduling delay.
                let time = (total / turns + increment).min(left.saturating_sub(total / 8) / 2);
                Ok(Engine::new().limits(Limits::new().time(time)).best(board)?.turn())
            })
        };
        println!(
            "the bot against an even split: {}",
            self.play(&self.openings(), [&bot, &even], [total, increment])?
        );
        Ok(())
    }

    fn book(&self, time: Duration) -> Result<()> {
        let engine = Engine::new().limits(Limits::new().time(time));
        let mut won = 0;
        let mut nodes = Vec::new();
        let openings = lost_openings(self.games);
        for opening in &openings {
            let mut board = opening.clone();
            let winner = loop {
                let Status::Turn(side) = board.status() else { break None };
                let analysis = engine.best(&board)?;
                nodes.extend(analysis.stopped().map(|_| analysis.nodes()));
                // The game is adjudicated once the search has proved its result.
                if analysis.is_exact() && !analysis.is_from_book() {
                    break Some(if analysis.score().is_win() { side } else { side.opponent() });
                }
                board.play(analysis.turn())?;
            };
            won += usize::from(winner == Some(BLACK));
            if winner != Some(BLACK) {
                let stones: Vec<String> = board.stones().iter().map(Point::to_string).collect();
                println!("not won: {}", stones.join(" "));
            }
        }
        let mean = nodes.iter().sum::<u64>() / nodes.len().max(1) as u64;
        println!("Black won {won} of {}, with {mean} nodes in a whole turn", openings.len());
        Ok(())
    }

    fn play(
        &self,
        openings: &[Board],
        entrants: [Entrant; 2],
        clock: [Duration; 2],
    ) -> Result<Tally> {
        let tally = Tally::default();
        let next_game = AtomicUsize::new(0);
        let work = || loop {
            match next_game.fetch_add(1, Relaxed) {
                number if number < self.games => {
                    play_game(number, &openings[number / 2], entrants, clock, &tally)?
                }
                _ => return anyhow::Ok(()),
            }
        };
        thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no game panics"))
        })?;
        Ok(tally)
    }
}

/// Up to `count` random openings near the centre that the book lists as lost for White, all
/// distinct up to symmetry.
fn lost_openings(count: usize) -> Vec<Board> {
    /// The number of random openings to sample. It is enough to draw each of the 162 distinct
    /// openings near the centre, the rarest of which has a chance of 1 in 564.
    const DRAWS: usize = 10_000;
    let mut dice = Dice::new(0);
    let mut seen = HashSet::new();
    let draws = (0..DRAWS).map(|_| random_opening(&Board::default(), [9, 9], 3, &mut dice));
    let lost = draws.filter(|board| connect6::book_win(board).is_some());
    lost.filter(|board| seen.insert(board.canonical().0)).take(count).collect()
}

/// Plays game `number` of a match, and adds its result to `tally`. Each pair of games shares an
/// opening, with colours swapped. This function times the turns itself, and a player who oversteps
/// the clock loses.
fn play_game(
    number: usize,
    opening: &Board,
    entrants: [Entrant; 2],
    [total, increment]: [Duration; 2],
    tally: &Tally,
) -> Result<()> {
    let mut board = opening.clone();
    let mut players = [0, 1].map(|index| entrants[index]((2 * number + index + 1) as u64));
    let mut clocks = [total; 2];
    let winner = loop {
        let index = match board.status() {
            Status::Turn(side) => (side.index() + number) % 2,
            Status::Won(side) => break Some((side.index() + number) % 2),
            Status::Draw => break None,
        };
        let start = Instant::now();
        let turn = players[index](&board, clocks[index])?;
        let Some(left) = clocks[index].checked_sub(start.elapsed()) else {
            tally.losses_on_time[index].fetch_add(1, Relaxed);
            break Some(1 - index);
        };
        clocks[index] = left + increment;
        board.play(turn)?;
        tally.turns.fetch_add(1, Relaxed);
    };
    tally.games[winner.map_or(1, |index| 2 - 2 * index)].fetch_add(1, Relaxed);
    Ok(())
}

fn main() -> Result<()> {
    let duel = Duel::parse();
    ensure!(duel.games > 0 && duel.jobs > 0, "--games and --jobs must be above 0");
    match duel.pairing {
        Pairing::Levels { nodes } => duel.levels(nodes),
        Pairing::Book { millis } => duel.book(Duration::from_millis(millis)),
        Pairing::Clock { total, increment, turns } => {
            duel.clock([total, increment].map(Duration::from_millis), turns.max(1))
        }
    }
}
