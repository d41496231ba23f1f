//! Plays the engine, as it is built, against itself, and appends the games to a file for `train`.
//!
//! A game is one line: the board's size, then its turns. A turn that the engine chose is followed by
//! `:` and its score, and by `>` and another turn if that one was played instead, for variety.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Context, Result};
use clap::Parser;
use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Level, Point, Turn};
use gridplay_lab::{Dice, random_opening};

/// Longer games are mostly dead draws, which teach little.
const MAX_STONES: usize = 110;
/// A turn this often is a weak one, so that the games also show how mistakes are punished.
const STRAY_CHANCE: f64 = 0.08;
/// The score written for a proved win.
const WON: i64 = 10_000;

#[derive(Debug, Parser)]
struct SelfPlay {
    file: PathBuf,
    /// Play until the file holds this many games
    #[arg(long)]
    games: usize,
    /// Nodes a turn
    #[arg(long)]
    nodes: u64,
    #[arg(long)]
    seed: u32,
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

fn main() -> Result<()> {
    let job = SelfPlay::parse();
    let mut file = File::options().create(true).append(true).open(&job.file)?;
    // An interrupted run may have left half a line.
    let text = fs::read_to_string(&job.file)?;
    file.set_len(text.rfind('\n').map_or(0, |end| end + 1) as u64)?;
    let next_game = AtomicUsize::new(text.matches('\n').count());
    let file = Mutex::new(&mut file);

    let work = || -> Result<()> {
        loop {
            let number = next_game.fetch_add(1, Ordering::Relaxed);
            if number >= job.games {
                return Ok(());
            }
            let game = play(u64::from(job.seed) << 32 | number as u64, job.nodes)?;
            file.lock().ok().context("a thread failed")?.write_all(game.as_bytes())?;
        }
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..job.threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().ok().context("a thread failed")?)
    })
}

fn play(seed: u64, nodes: u64) -> Result<String> {
    let mut dice = Dice::new(seed);
    let mut board = opening(&mut dice)?;
    let mut game = board.size().to_string();
    for (_, turn) in board.turns() {
        write!(game, " {}", compact(turn))?;
    }
    let engine = Engine::new().limits(Limits::new().nodes(nodes)).seed(seed + 1);
    while !board.status().is_over() && board.stones().len() < MAX_STONES {
        let analysis = engine.best(&board)?;
        let (mut turn, score) = (analysis.turn(), analysis.score());
        let points = score.points().unwrap_or(if score.is_win() { WON } else { -WON });
        write!(game, " {}:{points}", compact(turn))?;
        if score.points().is_none() {
            break;
        }
        if dice.fraction() < STRAY_CHANCE {
            turn = engine.clone().level(Level::Easy).best(&board)?.turn();
            write!(game, ">{}", compact(turn))?;
        }
        board.play(turn)?;
    }
    Ok(game + "\n")
}

/// Mostly the centre of the full board; sometimes a smaller one or another start, to learn the edge.
fn opening(dice: &mut Dice) -> Result<Board> {
    let size = [19, 19, 19, 19, 19, 19, 15, 13][dice.below(8)];
    let reach = if dice.below(4) == 0 { 4 } else { 0 };
    let [x, y] = [(); 2].map(|()| size / 2 - reach + dice.below(2 * reach + 1));
    let centre = Point::new(x, y).context("the start is on the board")?;
    Ok(random_opening(&Board::new(size)?, centre, 3 + 2 * dice.below(3), dice))
}

fn compact(turn: Turn) -> String {
    turn.to_string().replace(' ', "")
}
