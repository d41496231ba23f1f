//! Plays one turn on the Botzone contest platform, which starts the bot anew for every turn and
//! sends it the whole game so far.
//!
//! This file imports no module of the command but `lines` and `strength`, so that
//! `gridplay-botzone` and a fuzz target can include it.

use std::io::{self, BufRead, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridplay::Limits;
use gridplay::connect6::{Board, Bot, Point, Turn};
use serde::{Deserialize, Serialize};

use super::lines::LineReader;
use super::strength::Strength;

/// The default thinking time. Botzone allows one second for the whole process, including its
/// start-up.
const TIME: Duration = Duration::from_millis(800);
/// The side of Botzone's Connect6 board, in points.
const SIZE: usize = 15;
/// The most requests that Botzone can send in one game: one for each of the opponent's turns until
/// the board is full, plus the empty request that tells Black to open.
const MAX_REQUESTS: usize = SIZE * SIZE / 4 + 2;
/// The largest input in MiB. The value is arbitrary, and far above the size of any real request.
const MAX_MEBIBYTES: u64 = 16;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    strength: Strength,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let mut bot = Bot::new(self.strength.engine(TIME, Limits::new()));
        answer(&mut bot, io::stdin().lock(), io::stdout().lock())
    }
}

/// A turn in Botzone's protocol: the coordinates of two stones, with -1 for both coordinates of a
/// stone that is absent.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
struct Stones {
    x0: i64,
    y0: i64,
    x1: i64,
    y1: i64,
}

/// The request that Botzone sends when the bot is to open the game.
const EMPTY_TURN: Stones = Stones { x0: -1, y0: -1, x1: -1, y1: -1 };

#[derive(Deserialize)]
struct History {
    requests: Vec<Stones>,
    #[serde(default)]
    responses: Vec<Stones>,
}

/// Reads the game in Botzone's JSON or plain-number format, and writes the bot's turn in the same
/// format. It stops reading once it has the game, since the host may keep the input open.
pub fn answer(bot: &mut Bot, input: impl BufRead, mut out: impl Write) -> Result<()> {
    let mut input = input.take(MAX_MEBIBYTES << 20);
    let game = read_game(&mut LineReader::new(&mut input, usize::MAX));
    ensure!(input.limit() > 0, "the input is over the limit of {MAX_MEBIBYTES} MiB");
    let (turns, is_json) = game?;
    let board = replay(&turns)?;
    let reply = choose(bot, &board)?;
    if is_json {
        writeln!(out, "{}", serde_json::json!({"response": reply}))?;
    } else {
        writeln!(out, "{} {} {} {}", reply.x0, reply.y0, reply.x1, reply.y1)?;
    }
    Ok(out.flush()?)
}

/// Reads the turns played so far, and says whether they were in the JSON format.
fn read_game(lines: &mut LineReader<impl BufRead>) -> Result<(Vec<Stones>, bool)> {
    let first = next_nonblank(lines)?;
    let is_json = first.starts_with('{');
    let turns = if is_json { read_json(&first) } else { read_numbers(&first, lines) };
    Ok((turns.with_context(|| format!("line {}", lines.number))?, is_json))
}

fn next_nonblank(lines: &mut LineReader<impl BufRead>) -> Result<String> {
    loop {
        let line = lines.next()?.context("the input ends too soon")??;
        if !line.is_empty() {
            return Ok(line);
        }
    }
}

fn read_json(line: &str) -> Result<Vec<Stones>> {
    let History { requests, responses } = serde_json::from_str(line).context("the JSON is bad")?;
    ensure!(requests.len() == responses.len() + 1, "there must be one request more than responses");
    let exchanges = requests.iter().zip(&responses).flat_map(|(&theirs, &ours)| [theirs, ours]);
    Ok(exchanges.chain(requests.last().copied()).collect())
}

/// Parses Botzone's plain format: the number of requests k, and then 2k - 1 turns of four numbers
/// each. Anything after those is data that the bot stored earlier, and is ignored.
fn read_numbers(first: &str, lines: &mut LineReader<impl BufRead>) -> Result<Vec<Stones>> {
    let count = first.split_whitespace().next().and_then(|word| word.parse::<usize>().ok());
    let count = count.filter(|count| (1..=MAX_REQUESTS).contains(count)).with_context(|| {
        format!("expected JSON, or a number of requests from 1 to {MAX_REQUESTS}")
    })?;
    let wanted = 1 + 4 * (2 * count - 1);
    let mut numbers = Vec::new();
    let mut line = first.to_owned();
    loop {
        for word in line.split_whitespace().take(wanted - numbers.len()) {
            numbers.push(word.parse().ok().context("a turn is four whole numbers")?);
        }
        if numbers.len() == wanted {
            let (turns, _) = numbers[1..].as_chunks();
            return Ok(turns.iter().map(|&[x0, y0, x1, y1]| Stones { x0, y0, x1, y1 }).collect());
        }
        line = next_nonblank(lines)?;
    }
}

fn replay(turns: &[Stones]) -> Result<Board> {
    let mut board = Board::new(SIZE)?;
    let played = turns.strip_prefix(&[EMPTY_TURN]).unwrap_or(turns);
    for (number, &stones) in (1_usize..).zip(played) {
        let Stones { x0, y0, x1, y1 } = stones;
        let play = |board: &mut Board| anyhow::Ok(board.play(read_turn(stones)?)?);
        play(&mut board).with_context(|| format!("turn {number} ({x0} {y0} {x1} {y1})"))?;
    }
    Ok(board)
}

fn read_turn(Stones { x0, y0, x1, y1 }: Stones) -> Result<Turn> {
    let line = |at: i64| usize::try_from(at).ok().filter(|&at| at < SIZE);
    let point = |x, y| Point::new(line(x)?, line(y)?);
    match (point(x0, y0), point(x1, y1)) {
        (Some(first), Some(second)) => Ok(Turn::pair(first, second)),
        (Some(only), None) if (x1, y1) == (-1, -1) => Ok(Turn::single(only)),
        _ => bail!("coordinates run from 0 to {}", SIZE - 1),
    }
}

fn choose(bot: &mut Bot, board: &Board) -> Result<Stones> {
    let turn = bot.best(board)?.turn();
    // Botzone requires two stones even if the first one wins, so any empty point serves as the
    // second.
    let spares = board.empty_points().filter(|point| !turn.points().contains(point));
    let mut points = turn.points().iter().copied().chain(spares).take(board.stones_due());
    let mut next = || points.next().map_or((-1, -1), |point| (point.x() as i64, point.y() as i64));
    let (x0, y0) = next();
    let (x1, y1) = next();
    Ok(Stones { x0, y0, x1, y1 })
}
