//! The builder of a record during parsing. The parsers of all formats feed it stones, and it checks
//! them against the rules.

use std::collections::BTreeMap;

use super::error::{MAX_VALUES, ParseError, Parsed};
use super::properties::{RESULT, is_header, result_text};
use super::record::Record;
use super::scanner::Scanner;
use super::tree::Tree;
use crate::connect6::model::point::SIDE;
use crate::connect6::{Board, PlayError, Point, Setup};
use crate::core::note::Notes;
use crate::core::text::{quote, trim};
use crate::{Note, Player, Status};

/// The starting position as the text states it, before any move is played.
#[derive(Default)]
pub(super) struct Start {
    pub(super) stones: BTreeMap<Point, Player>,
    pub(super) to_move: Option<Player>,
    pub(super) stones_due: Option<usize>,
}

/// A record under construction. In its methods, `at` is the position in the input that an error or
/// a note should point to.
#[derive(Default)]
pub(super) struct Draft {
    callers_size: Option<usize>,
    stated_size: Option<usize>,
    start: Start,
    /// The board, which is built when the first move is read. After that the size and the set-up
    /// cannot change.
    board: Option<Board>,
    pub(super) tree: Tree,
    pub(super) notes: Notes,
    /// After a pass has been read, the error to return if another stone follows.
    pass: Option<ParseError>,
    resigned: Option<Player>,
    /// The number of nodes and property values so far, which [`MAX_VALUES`] bounds.
    values: usize,
    /// Whether any further stone is an error. That is so after a resignation, and after the second
    /// stone of a turn whose first stone had already won.
    is_closed: bool,
    /// The number of stones read. It is one more than the number played if the record gives a
    /// second stone for a turn whose first stone had already won.
    pub(super) stones_read: usize,
}

impl Draft {
    pub(super) fn new(callers_size: Option<usize>) -> Self {
        Self { callers_size, ..Self::default() }
    }

    /// Sets the board size from text such as `15`, `15x15` or `15:15`, unless the caller has fixed
    /// a size.
    pub(super) fn size(&mut self, text: &str, at: Scanner) -> Parsed {
        let (width, height) = text.split_once(['x', 'X', '×', ':']).unwrap_or((text, text));
        let size = match [width, height].map(|side| trim(side).parse::<usize>()) {
            [Ok(width), Ok(height)] if width == height => width,
            _ => return Err(at.error(format!("{} is not the size of a square board", quote(text)))),
        };
        if self.callers_size.is_some() {
            return Ok(());
        }
        let bad_size = |cause| ParseError::Setup { line: at.line(), cause };
        match self.board.as_ref().map(Board::size).or(self.stated_size) {
            Some(fixed) if fixed == size => {}
            Some(_) => return Err(at.error("give the size once, before the first stone")),
            None => _ = Board::new(size).map_err(bad_size)?,
        }
        self.stated_size = Some(size);
        Ok(())
    }

    pub(super) const fn is_before_play(&self) -> bool {
        self.board.is_none()
    }

    pub(super) fn start(&mut self, at: Scanner) -> Parsed<&mut Start> {
        match self.board {
            None => Ok(&mut self.start),
            Some(_) => Err(at.error("a position can be set up only before the first stone")),
        }
    }

    /// Sets the side to move in the starting position. After the first stone the rules decide whose
    /// turn it is, and a `player` that contradicts them is ignored with a warning.
    pub(super) fn side_to_move(&mut self, player: Player, at: Scanner) {
        match &self.board {
            None => self.start.to_move = Some(player),
            Some(board) if board.status() == Status::Turn(player.opponent()) => {
                self.notes.add(at.0, "PL is passed over, since it is the other side's turn");
            }
            Some(_) => {}
        }
    }

    /// The board, which is built on the first call. If the text sets up stones but names no side to
    /// move, that side is `first_mover`.
    fn board(&mut self, first_mover: Option<Player>, at: Scanner) -> Parsed<&mut Board> {
        let board = self.board.take().map_or_else(|| self.setup(first_mover).build(), Ok);
        Ok(self.board.insert(board.map_err(|cause| ParseError::Setup { line: at.line(), cause })?))
    }

    fn setup(&self, first_mover: Option<Player>) -> Setup {
        let Start { stones, to_move, stones_due } = &self.start;
        let to_move = to_move.or(first_mover.filter(|_| !stones.is_empty()));
        let setup = Setup::new(self.callers_size.or(self.stated_size).unwrap_or(SIDE))
            .to_move(to_move.unwrap_or(Player::First));
        let setup =
            stones.iter().fold(setup, |setup, (&point, &owner)| setup.stones(owner, [point]));
        stones_due.iter().fold(setup, |setup, &due| setup.stones_due(due))
    }

    /// Plays a stone on the point that `text` names, such as `j10`. If the record gives the stone's
    /// colour, `player` holds it, and it must be the side to move.
    pub(super) fn stone(&mut self, text: &str, player: Option<Player>, at: Scanner) -> Parsed {
        self.pass.take().map_or(Ok(()), Err)?;
        self.stones_read += 1;
        let number = self.stones_read;
        let is_closed = self.is_closed;
        let bad_notation = |cause| ParseError::Notation { line: at.line(), number, cause };
        let point = text.parse().map_err(bad_notation)?;
        let illegal = |cause| ParseError::Illegal { line: at.line(), number, point, cause };
        let board = self.board(player, at)?;
        // Many records give both stones of the last turn, even if the first one won.
        let is_spare = board.status() == Status::Won(board.mover()) && !board.stones().is_empty();
        if is_closed || (board.status().is_over() && !is_spare) {
            return Err(illegal(PlayError::GameOver));
        }
        if let Some(player) = player.filter(|&player| player != board.mover()) {
            return Err(ParseError::OutOfTurn { line: at.line(), number, point, player });
        }
        if is_spare {
            self.notes
                .add(at.0, format_args!("{point} is passed over, since the stone before it wins"));
            self.is_closed = true;
            return Ok(());
        }
        let mover = board.mover();
        board.place(point).map_err(illegal)?;
        self.tree.push(self.tree.0.len(), Some((mover, point)));
        Ok(())
    }

    /// Records that `player` resigns, or the side to move if `player` is `None`.
    pub(super) fn resign(&mut self, player: Option<Player>, at: Scanner) -> Parsed {
        let board = self.board(player, at)?;
        let loser = board.status().to_move().map(|mover| player.unwrap_or(mover));
        self.resigned = self.resigned.or(loser);
        self.is_closed = true;
        Ok(())
    }

    /// Records a pass. Connect6 has none, but programs made for Go end a game with passes, so a
    /// pass is an error only if a stone follows it.
    pub(super) fn pass(&mut self, at: Scanner) {
        if self.pass.is_none() {
            self.notes.add(at.0, "a pass is ignored, since no stone follows it");
            self.pass = Some(at.error("Connect6 has no pass, but a stone follows this one"));
        }
    }

    /// Counts one node or property value against [`MAX_VALUES`]. Call it before storing the node or
    /// value.
    pub(super) fn count_value(&mut self, at: Scanner) -> Parsed {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(ParseError::TooManyNotes { line: at.line() });
        }
        Ok(())
    }

    /// Adds a property to the node of the latest stone. It goes to the root instead if it describes
    /// the whole game, such as a player's name, or if no stone has been read yet.
    pub(super) fn add_property(&mut self, name: &str, value: &str) {
        let properties = if is_header(name) { self.tree.root_mut() } else { self.tree.last_mut() };
        properties.add(name, value.into());
    }

    pub(super) fn finish(mut self, at: Scanner) -> Parsed<(Record, Vec<Note>)> {
        let board = self.board(None, at)?.clone();
        self.tree.set_up(&board);
        let mut record = Record { board, tree: self.tree };
        if let Some(loser) = self.resigned.filter(|_| record.property(RESULT).is_none()) {
            let win = result_text(Status::Won(loser.opponent()));
            record.tree.root_mut().set(RESULT, &format!("{win}R"));
        }
        Ok((record, self.notes.finish()))
    }
}
