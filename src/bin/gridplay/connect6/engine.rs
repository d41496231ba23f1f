//! `gridplay connect6 engine`: the line-based text protocol of Cloudict, the ConnectMore GUI and
//! the SAU contest platform.
//!
//! A GUI treats every output line that starts with `move ` or `name ` as an answer, so no other
//! output may start that way. This file imports no module of the command but `lines` and
//! `strength`, so that `gridplay-engine` and a fuzz target can include it.

use std::io::{self, BufRead, Write};
use std::mem;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridplay::connect6::{BLACK, Board, Bot, Engine, Point, Turn, WHITE};
use gridplay::{Limits, Player, Status};

use super::lines::LineReader;
use super::strength::Strength;

/// The thinking time for a turn, unless `--millis` or `--nodes` is given.
pub const TURN_TIME: Duration = Duration::from_secs(1);
/// The longest line of input, in bytes. The value is arbitrary, and far above any command's length.
const MAX_LINE_BYTES: usize = 4096;
const HELP: &str = "\
A point is two capitals, column then row. A turn is IJKL, and one stone is JJ.
- name             say the engine's name
- new black        start a game, and open it
- new              start a game
- black M, white M place a turn
- next             play for the side to move
- move M           place the opponent's turn, and answer it
- depth N          look at most N turns ahead
- vcf, unvcf       turn the threat search on or off
- time MS          say how much time the engine has left in this game
- print            show the board
- end              end the game
- quit, exit       end the program";

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    strength: Strength,
    #[command(flatten)]
    timing: Timing,
}

#[derive(Debug, Default, clap::Args)]
pub struct Timing {
    /// Play by a clock, with MS milliseconds for each game
    #[arg(long, value_name = "MS", conflicts_with_all = ["millis", "nodes"])]
    game_millis: Option<u64>,
    /// Add MS milliseconds to the --game-millis clock after each turn
    #[arg(long, value_name = "MS", default_value_t = 0, requires = "game_millis")]
    increment: u64,
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
}

impl Timing {
    fn bot(&self, engine: &Engine) -> Bot {
        let bot = Bot::new(engine.clone());
        let Some(total) = self.game_millis else { return bot };
        bot.clock(Duration::from_millis(total), Duration::from_millis(self.increment))
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let engine = self.strength.engine(TURN_TIME, Limits::new());
        Ok(serve(engine, self.timing, io::stdin().lock(), io::stdout().lock())?)
    }
}

/// Runs the protocol until `quit` or the end of the input. An unknown or illegal command gets an
/// `error:` line, and leaves the game unchanged.
pub fn serve(
    engine: Engine,
    timing: Timing,
    input: impl BufRead,
    mut out: impl Write,
) -> io::Result<()> {
    let bot = timing.bot(&engine);
    let board = Board::default();
    let mut session =
        Session { engine, timing, bot, board, timed_game: Vec::new(), has_just_moved: false };
    let mut lines = LineReader::new(input, MAX_LINE_BYTES);
    while let Some(line) = session.wait(|| lines.next())? {
        let reply = match line.map(|line| line.to_ascii_lowercase()) {
            Ok(line) if line == "quit" || line == "exit" => break,
            Ok(line) => session.obey(&line.split_whitespace().collect::<Vec<_>>()),
            Err(too_long) => Err(too_long.into()),
        };
        match reply {
            Ok(None) => continue,
            Ok(Some(reply)) => writeln!(out, "{reply}")?,
            Err(cause) => writeln!(out, "error: {cause}")?,
        }
        out.flush()?;
    }
    Ok(())
}

struct Session {
    engine: Engine,
    timing: Timing,
    bot: Bot,
    board: Board,
    /// The stones of the game that the clock is timing, in order, up to the engine's last turn. If
    /// a later position does not start with them, it is a new game, and the clock is reset.
    timed_game: Vec<Point>,
    has_just_moved: bool,
}

impl Session {
    /// Runs `read`, which blocks until the host sends a line. With `--ponder`, the bot searches
    /// meanwhile if it has just moved.
    fn wait<T>(&mut self, read: impl FnOnce() -> T) -> T {
        let may_ponder = mem::take(&mut self.has_just_moved) && self.timing.ponder;
        if may_ponder { self.bot.ponder(&self.board, read) } else { read() }
    }

    /// Changes the engine's options. The bot is replaced, since its transposition table is not
    /// valid under other options, but the time on its clock carries over.
    fn set_engine(&mut self, engine: Engine) {
        let old = mem::replace(&mut self.bot, self.timing.bot(&engine));
        old.time_left().into_iter().for_each(|left| self.bot.set_time_left(left));
        self.engine = engine;
    }

    /// Executes one command, given as its lower-case words, and returns the reply if it has one.
    fn obey(&mut self, words: &[&str]) -> Result<Option<String>> {
        match *words {
            // The SAU platform sends `error` when it refuses a turn, and expects no answer.
            [] | ["error"] => {}
            ["name" | "name?"] => return Ok(Some("name gridplay".to_owned())),
            ["help"] => return Ok(Some(HELP.to_owned())),
            ["print"] => return Ok(Some(self.board.to_string())),
            ["new", "black"] => {
                self.board = Board::default();
                self.place(BLACK, "jj")?;
                return Ok(Some("move JJJJ".to_owned()));
            }
            ["new" | "end", ..] => self.board = Board::default(),
            ["black", turn] => self.place(BLACK, turn)?,
            ["white", turn] => self.place(WHITE, turn)?,
            ["next"] => return self.think().map(Some),
            ["move", turn] => return self.answer(turn).map(Some),
            ["depth", turns] => {
                let turns = turns.parse().ok().filter(|&turns| turns > 0);
                self.set_engine(self.engine.clone().depth(turns.context("give a depth from 1")?));
            }
            [switch @ ("vcf" | "unvcf")] => {
                self.set_engine(self.engine.clone().threat_search(switch == "vcf"));
            }
            ["time", millis] => {
                let millis = millis.parse().ok().context("give the time in whole milliseconds")?;
                self.bot.set_time_left(Duration::from_millis(millis));
                self.timed_game.clear();
            }
            _ => bail!("unknown command; try help"),
        }
        Ok(None)
    }

    fn place(&mut self, player: Player, letters: &str) -> Result<()> {
        let turn = Turn::from_letters(letters)?;
        let is_out_of_turn = self.board.status() == Status::Turn(player.opponent());
        ensure!(!is_out_of_turn, "it is the other side's turn");
        Ok(self.board.play(turn)?)
    }

    fn answer(&mut self, letters: &str) -> Result<String> {
        self.place(self.board.status().to_move().unwrap_or(BLACK), letters)?;
        if self.board.status().is_over() {
            return Ok("info the game is over".to_owned());
        }
        self.think()
    }

    fn think(&mut self) -> Result<String> {
        // ConnectMore sends `new` and replays the game before every turn, so a new game can be
        // detected only by comparing the stones.
        let is_new_game = !self.board.stones().starts_with(&self.timed_game);
        if let Some(total) = self.timing.game_millis.filter(|_| is_new_game) {
            self.bot.set_time_left(Duration::from_millis(total));
        }
        let analysis = self.bot.best(&self.board)?;
        self.board.play(analysis.turn())?;
        self.timed_game = self.board.stones().to_vec();
        self.has_just_moved = true;
        let effort = format!("depth {} nodes {}", analysis.depth(), analysis.nodes());
        let source = if analysis.is_from_book() { " book" } else { "" };
        let letters = analysis.turn().to_letters();
        Ok(format!("info {effort} score {}{source}\nmove {letters}", analysis.score()))
    }
}
