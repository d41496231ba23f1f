//! The protocol of Cloudict and the ConnectMore GUI.
//!
//! A GUI takes any line that starts with `move ` or `name ` for an answer, so no other may. This
//! file uses only `lines` of the command, so that a fuzz target can include it.

use std::io::{self, BufRead, Write};

use anyhow::{Context, Result, bail, ensure};
use gridplay::connect6::{BLACK, Board, Engine, Turn, WHITE};
use gridplay::{Player, Status};

use super::lines::Lines;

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
pub fn serve(engine: Engine, input: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let mut session = Session { engine, board: Board::default() };
    let mut lines = Lines::new(input, MAX_LINE_BYTES);
    while let Some(line) = lines.next()? {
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
    board: Board,
}

impl Session {
    /// The reply, if the command has one, or why it is refused.
    fn obey(&mut self, words: &[&str]) -> Result<Option<String>> {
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
                self.engine = self.engine.clone().depth(turns.context("give a depth from 1")?);
            }
            [switch @ ("vcf" | "unvcf")] => {
                self.engine = self.engine.clone().threat_search(switch == "vcf");
            }
            _ => bail!("unknown command; try help"),
        }
        Ok(None)
    }

    fn place(&mut self, player: Player, letters: &str) -> Result<()> {
        let turn = Turn::from_letters(letters)?;
        ensure!(
            self.board.status() != Status::Turn(player.opponent()),
            "it is the other side's turn"
        );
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
        let analysis = self.engine.best(&self.board)?;
        self.board.play(analysis.turn())?;
        let (depth, nodes, score) = (analysis.depth(), analysis.nodes(), analysis.score());
        let letters = analysis.turn().to_letters();
        Ok(format!("info depth {depth} nodes {nodes} score {score}\nmove {letters}"))
    }
}
