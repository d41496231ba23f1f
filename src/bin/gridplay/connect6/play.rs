//! `gridplay connect6 play`: a person plays against the engine in the terminal.

use std::io::{self, Stdout, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridplay::connect6::{BLACK, Board, Bot, Engine, Form, Level, PlayError, Record, Turn, WHITE};
use gridplay::{Limits, Player, Status};

use super::engine::TURN_TIME;
use super::lines::LineReader;
use super::records::{BoardSize, read_text, to_text};
use super::strength::Strength;
use super::words::{score_text, side, state_of_play, status_text};
use crate::files::write_file;
use crate::interrupt::on_interrupt;

/// The longest line of input, in bytes. The value is arbitrary, and far above the length of any
/// command or file name.
const MAX_LINE_BYTES: usize = 1 << 16;
const HELP: &str = "\
Six in a line wins. Black opens with one stone, and then each side places two.
  k11 l10     place your stones, together or one at a time
  undo        take back your last turn
  hint        ask what the engine would play
  save FILE   write the game as SGF, or as a list if FILE ends in .txt
  board       show the board again
  resign      give the game up
  quit        leave, and print the game; Ctrl-C does the same";

fn colour() -> impl TypedValueParser<Value = Player> {
    let player = |name: String| if name.eq_ignore_ascii_case("black") { BLACK } else { WHITE };
    PossibleValuesParser::new(["black", "white"]).map(player)
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A record to play on from
    file: Option<PathBuf>,
    /// Your colour [default: that of the side to move]
    #[arg(long = "as", value_name = "COLOUR", ignore_case = true)]
    #[arg(value_parser = colour())]
    colour: Option<Player>,
    #[command(flatten)]
    size: BoardSize,
    #[command(flatten)]
    strength: Strength,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let text = self.file.as_deref().map(|path| read_text(Some(path))).transpose()?;
        let mut record = self.size.parse(&text.unwrap_or_default())?;
        let board = record.board().clone();
        let person = self.colour.or(board.status().to_move()).unwrap_or(BLACK);
        if self.file.is_none() {
            record = record.with_player(person.opponent(), "gridplay");
        }
        // Without `--seed`, the clock gives one, so that the engine does not play the same game
        // each time.
        let seed = Some(self.strength.seed).filter(|&seed| seed != 0);
        let seed = seed.unwrap_or_else(seed_from_clock);
        let engine = self.strength.engine(TURN_TIME, Limits::new()).seed(seed);
        let mut out = io::stdout();
        let name = side(person);
        let mark = ['X', 'O'][person.index()];
        let greeting = format!("You are {name} ({mark}), and the seed is {seed}.");
        writeln!(out, "{greeting} Type help for the commands.")?;
        let bot = Bot::new(engine.clone());
        let adviser = engine.level(Level::Full);
        Game { record, board, person, bot, adviser, has_resigned: false, saved_to: None, out }.run()
    }
}

/// The game so far as SGF, for the thread that handles Ctrl-C.
static LATEST_RECORD: Mutex<String> = Mutex::new(String::new());

/// Handles Ctrl-C as `quit` does: prints the game so far, and exits.
fn print_record_and_exit() {
    let record = LATEST_RECORD.lock().unwrap_or_else(PoisonError::into_inner);
    // Holding the lock on stdout keeps the main thread from printing anything after the record.
    let mut out = io::stdout().lock();
    let _ = writeln!(out, "\n{record}");
    process::exit(0);
}

fn seed_from_clock() -> u64 {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    u64::from(since_epoch.subsec_micros()) + 1
}

struct Game {
    /// The record that the game started from. It supplies the players' names and the comments when
    /// the game is saved.
    record: Record,
    board: Board,
    person: Player,
    bot: Bot,
    /// The engine that gives hints. It has the same options as the engine that the person plays
    /// against, but always plays at full strength.
    adviser: Engine,
    has_resigned: bool,
    /// The file that this game was last saved to, which `save` overwrites without asking.
    saved_to: Option<PathBuf>,
    out: Stdout,
}

impl Game {
    fn run(mut self) -> Result<()> {
        self.publish();
        on_interrupt(print_record_and_exit);
        let mut lines = LineReader::new(io::stdin().lock(), MAX_LINE_BYTES);
        self.reply()?;
        loop {
            self.publish();
            self.prompt()?;
            let Some(line) = lines.next()? else {
                writeln!(self.out)?;
                break;
            };
            match line.map_err(Into::into).and_then(|line| self.obey(&line)) {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => writeln!(self.out, "Sorry: {error:#}.")?,
            }
        }
        // Print the record, so that a game that was never saved can be resumed.
        Ok(writeln!(self.out, "{}", self.current_record())?)
    }

    /// Carries out one line of input. Returns `false` on `quit`.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (command.to_lowercase().as_str(), rest.trim()) {
            ("", _) => {}
            ("quit" | "exit" | "q", "") => return Ok(false),
            ("help" | "?", "") => writeln!(self.out, "{HELP}")?,
            ("board", "") => self.show()?,
            ("undo", "") => self.undo()?,
            ("hint", "") => self.hint()?,
            ("resign", "") => self.check_not_over().map(|()| self.has_resigned = true)?,
            (verb @ ("save" | "save!"), name) => self.save(name, verb == "save!")?,
            _ if line.contains(|c: char| c.is_ascii_digit()) => self.place(line.parse()?)?,
            _ => bail!("that is neither a command nor a point such as j10; try help"),
        }
        Ok(true)
    }

    fn status(&self) -> Status {
        if self.has_resigned { Status::Won(self.person.opponent()) } else { self.board.status() }
    }

    fn check_not_over(&self) -> Result<()> {
        ensure!(!self.status().is_over(), PlayError::GameOver);
        Ok(())
    }

    fn prompt(&mut self) -> io::Result<()> {
        match self.status() {
            Status::Turn(_) => write!(self.out, "{}> ", state_of_play(&self.board))?,
            end => write!(self.out, "{}. You can undo, save or quit> ", status_text(end))?,
        }
        self.out.flush()
    }

    fn show(&mut self) -> io::Result<()> {
        writeln!(self.out, "{}", self.board)
    }

    fn place(&mut self, turn: Turn) -> Result<()> {
        self.check_not_over()?;
        match *turn.points() {
            [point] => self.board.place(point)?,
            _ => self.board.play(turn)?,
        }
        self.reply()
    }

    /// Lets the engine play if it is to move, and shows the board.
    fn reply(&mut self) -> Result<()> {
        let opponent = self.person.opponent();
        if self.board.status() != Status::Turn(opponent) {
            return Ok(self.show()?);
        }
        self.publish();
        let analysis = self.bot.best(&self.board)?;
        let turn = analysis.turn();
        self.board.play(turn)?;
        self.show()?;
        let is_threat = !self.status().is_over() && !self.board.threats(opponent).runs().is_empty();
        let warning = if is_threat { ", and threatens six" } else { "" };
        let source = if analysis.is_from_book() { " from the opening book" } else { "" };
        Ok(writeln!(self.out, "{} plays {turn}{source}{warning}.", side(opponent))?)
    }

    /// Takes back the person's resignation, or else the person's last turn and the engine's reply.
    fn undo(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.has_resigned) {
            let has_played = self.board.turns().any(|(player, _)| player == self.person);
            ensure!(has_played, "you have no turn to take back");
            while self.board.undo_turn().is_some() && self.status() != Status::Turn(self.person) {}
        }
        Ok(self.show()?)
    }

    fn hint(&mut self) -> Result<()> {
        self.check_not_over()?;
        let analysis = self.adviser.best(&self.board)?;
        Ok(writeln!(self.out, "Try {}, with {}.", analysis.turn(), score_text(&analysis))?)
    }

    fn save(&mut self, name: &str, may_overwrite: bool) -> Result<()> {
        let named = Some(name.trim_matches(['"', '\''])).filter(|name| !name.is_empty());
        let path = named.map(PathBuf::from).or(self.saved_to.clone());
        let path = path.context("name a file, as in save game.sgf")?;
        let is_ours = may_overwrite || self.saved_to.as_ref() == Some(&path);
        ensure!(is_ours || !path.exists(), "that file exists; save! overwrites it");
        let text = to_text(&self.current_record(), form_for(&path))? + "\n";
        write_file(&path, text)?;
        writeln!(self.out, "Saved to {}.", path.display())?;
        self.saved_to = Some(path);
        Ok(())
    }

    /// Stores the game so far where the handler of Ctrl-C can print it.
    fn publish(&self) {
        let record = self.current_record().to_string();
        *LATEST_RECORD.lock().unwrap_or_else(PoisonError::into_inner) = record;
    }

    fn current_record(&self) -> Record {
        let record = self.record.clone().with_board(self.board.clone());
        let lacks_result = self.status().is_over() && record.property("RE").is_none();
        if lacks_result || self.has_resigned { record.with_result(self.status()) } else { record }
    }
}

fn form_for(path: &Path) -> Form {
    let is_text = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"));
    if is_text { Form::List } else { Form::Sgf }
}
