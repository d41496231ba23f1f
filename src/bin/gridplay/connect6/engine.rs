//! The protocol of Cloudict and the ConnectMore GUI.
//!
//! A GUI takes any line that starts with `move ` or `name ` for an answer, so no other may. This
//! file uses nothing else of the command, so that a fuzz target can include it.

use std::io::{self, BufRead, Read, Write};

use gridplay::connect6::{BLACK, Board, Engine, Point, Turn, WHITE};
use gridplay::{Player, Status};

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
- print            show the board
- end              end the game
- quit, exit       end the program";

/// Obeys commands until `quit` or the end of the input. One that is refused changes nothing.
pub fn serve(engine: Engine, mut input: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let mut session = Session { engine, board: Board::default() };
    while let Some(line) = read_line(&mut input)? {
        let line = line.to_ascii_lowercase();
        let words: Vec<_> = line.split_whitespace().collect();
        if matches!(words[..], ["quit" | "exit"]) {
            break;
        }
        match session.obey(&words) {
            Ok(None) => continue,
            Ok(Some(reply)) => writeln!(out, "{reply}")?,
            Err(cause) => writeln!(out, "error: {cause}")?,
        }
        out.flush()?;
    }
    Ok(())
}

/// The next line, ended by LF or CR. Commands are ASCII, so without its byte order mark and its
/// zero bytes, UTF-16 reads as well.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let (mut line, mut is_at_end) = (Vec::new(), true);
    for byte in input.bytes() {
        is_at_end = false;
        match byte? {
            b'\n' | b'\r' => break,
            0 => {}
            0xef | 0xbb | 0xbf | 0xfe | 0xff if line.is_empty() => {}
            byte if line.len() <= MAX_LINE_BYTES => line.push(byte),
            _ => {}
        }
    }
    if line.len() > MAX_LINE_BYTES {
        // Its start alone must not pass for a command.
        line = b"?".to_vec();
    }
    Ok((!is_at_end).then(|| String::from_utf8_lossy(&line).into_owned()))
}

struct Session {
    engine: Engine,
    board: Board,
}

impl Session {
    /// The reply, if the command has one, or why it is refused.
    fn obey(&mut self, words: &[&str]) -> Result<Option<String>, String> {
        match *words {
            [] => {}
            ["name" | "name?"] => return Ok(Some("name gridplay".to_owned())),
            ["help"] => return Ok(Some(HELP.to_owned())),
            ["print"] => return Ok(Some(self.board.to_string())),
            ["new", "black"] => {
                self.board = Board::default();
                self.place(BLACK, "jj")?;
                return Ok(Some("move JJJJ".to_owned()));
            }
            ["new", ..] | ["end"] => self.board = Board::default(),
            ["black", turn] => self.place(BLACK, turn)?,
            ["white", turn] => self.place(WHITE, turn)?,
            ["next"] => return self.think().map(Some),
            ["move", turn] => return self.answer(turn).map(Some),
            ["depth", turns] => {
                let turns = turns.parse().ok().filter(|&turns| turns > 0);
                self.engine = self.engine.clone().depth(turns.ok_or("give a depth from 1")?);
            }
            [switch @ ("vcf" | "unvcf")] => {
                self.engine = self.engine.clone().threat_search(switch == "vcf");
            }
            _ => return Err("unknown command; try help".to_owned()),
        }
        Ok(None)
    }

    fn place(&mut self, player: Player, letters: &str) -> Result<(), String> {
        let turn = read_turn(letters).ok_or("a turn is two or four letters from A to S")?;
        if self.board.status() == Status::Turn(player.opponent()) {
            return Err("it is the other side's turn".to_owned());
        }
        self.board.play(turn).map_err(|error| error.to_string())
    }

    fn answer(&mut self, letters: &str) -> Result<String, String> {
        self.place(self.board.status().to_move().unwrap_or(BLACK), letters)?;
        if self.board.status().is_over() {
            Ok("info the game is over".to_owned())
        } else {
            self.think()
        }
    }

    fn think(&mut self) -> Result<String, String> {
        let analysis = self.engine.best(&self.board).map_err(|error| error.to_string())?;
        self.board.play(analysis.turn()).map_err(|error| error.to_string())?;
        let (depth, nodes, score) = (analysis.depth(), analysis.nodes(), analysis.score());
        Ok(format!(
            "info depth {depth} nodes {nodes} score {score}\nmove {}",
            letters(analysis.turn())
        ))
    }
}

/// Reads `ijkl`, or one stone as `jj`, `jjjj` or `jj@@`.
fn read_turn(letters: &str) -> Option<Turn> {
    let index = |letter: u8| usize::from(letter.wrapping_sub(b'a'));
    let point = |x, y| Point::new(index(x), index(y));
    match *letters.as_bytes() {
        [x, y] | [x, y, b'@', b'@'] => point(x, y).map(Turn::single),
        [a, b, c, d] => Some(Turn::pair(point(a, b)?, point(c, d)?)),
        _ => None,
    }
}

fn letters(turn: Turn) -> String {
    let indices = turn.points().iter().cycle().take(2).flat_map(|point| [point.x(), point.y()]);
    indices.map(|index| char::from(b'A' + index as u8)).collect()
}
