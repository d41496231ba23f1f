//! A record while it is being read. The readers of all forms leave the rules of play to it.

use super::notes::{Notes, RESULT, result_text};
use super::scanner::Scanner;
use super::{ParseError, Record};
use crate::connect6::model::point::SIDE;
use crate::connect6::{Board, PlayError, Point, Setup};
use crate::core::text::{quote, trim};
use crate::{Player, Status};

pub(super) const MAX_VALUES: usize = 100_000;

/// What the text says of the position before the first stone.
#[derive(Default)]
pub(super) struct Start {
    pub(super) stones: [Vec<Point>; 2],
    pub(super) to_move: Option<Player>,
    pub(super) stones_due: Option<usize>,
}

/// Methods take the place `at` which their text stands, to blame it.
#[derive(Default)]
pub(super) struct Draft {
    callers_size: Option<usize>,
    stated_size: Option<usize>,
    start: Start,
    /// Made when it is first needed, which fixes the size and the start.
    board: Option<Board>,
    notes: Notes,
    values: usize,
    /// Whether a resignation or the winning turn's other stone has been read.
    is_closed: bool,
    /// Stones read so far, that other stone included.
    stones_read: usize,
}

impl Draft {
    pub(super) fn new(callers_size: Option<usize>) -> Self {
        Self { callers_size, ..Self::default() }
    }

    /// Takes in a size such as `15`, `15x15` or `15:15`.
    pub(super) fn size(&mut self, text: &str, at: Scanner) -> Result<(), ParseError> {
        let (width, height) = text.split_once(['x', 'X', '×', ':']).unwrap_or((text, text));
        let size = match [width, height].map(|side| trim(side).parse::<usize>()) {
            [Ok(width), Ok(height)] if width == height => width,
            _ => return Err(at.error(format!("{} is not the size of a square board", quote(text)))),
        };
        if self.callers_size.is_some() {
            return Ok(());
        }
        match self.board.as_ref().map(Board::size).or(self.stated_size) {
            Some(fixed) if fixed == size => {}
            Some(_) => return Err(at.error("give the size once, before the first stone")),
            None => {
                Board::new(size).map_err(|cause| ParseError::Setup { line: at.line(), cause })?;
            }
        }
        self.stated_size = Some(size);
        Ok(())
    }

    pub(super) fn start(&mut self, at: Scanner) -> Result<&mut Start, ParseError> {
        match self.board {
            None => Ok(&mut self.start),
            Some(_) => Err(at.error("a position can be set up only before the first stone")),
        }
    }

    /// The board, on which `first_mover` opens if stones are set up and nothing else tells.
    fn board(
        &mut self,
        first_mover: Option<Player>,
        at: Scanner,
    ) -> Result<&mut Board, ParseError> {
        let board = match self.board.take() {
            Some(board) => board,
            None => {
                let setup = self.setup(first_mover);
                setup.build().map_err(|cause| ParseError::Setup { line: at.line(), cause })?
            }
        };
        Ok(self.board.insert(board))
    }

    fn setup(&self, first_mover: Option<Player>) -> Setup {
        let Start { stones: [black, white], to_move, stones_due } = &self.start;
        let has_stones = !(black.is_empty() && white.is_empty());
        let setup = Setup::new(self.callers_size.or(self.stated_size).unwrap_or(SIDE))
            .stones(Player::First, black.iter().copied())
            .stones(Player::Second, white.iter().copied())
            .to_move(to_move.or(first_mover.filter(|_| has_stones)).unwrap_or(Player::First));
        stones_due.iter().fold(setup, |setup, &due| setup.stones_due(due))
    }

    /// Plays the stone at `text`, such as `j10`, which the record may say is `player`'s.
    pub(super) fn stone(
        &mut self,
        text: &str,
        player: Option<Player>,
        at: Scanner,
    ) -> Result<(), ParseError> {
        self.stones_read += 1;
        let (number, is_closed) = (self.stones_read, self.is_closed);
        let point = text.parse().map_err(|cause| ParseError::Notation {
            line: at.line(),
            number,
            cause,
        })?;
        let illegal = |cause| ParseError::Illegal { line: at.line(), number, point, cause };
        let board = self.board(player, at)?;
        let is_spare = board.status() == Status::Won(board.mover()) && !board.stones().is_empty();
        if is_closed || (board.status().is_over() && !is_spare) {
            return Err(illegal(PlayError::GameOver));
        }
        if let Some(player) = player.filter(|&player| player != board.mover()) {
            return Err(ParseError::OutOfTurn { line: at.line(), number, point, player });
        }
        if is_spare {
            self.is_closed = true;
            return Ok(());
        }
        board.place(point).map_err(illegal)
    }

    /// The resignation of `player`, or else of the side to move.
    pub(super) fn resign(&mut self, player: Option<Player>, at: Scanner) -> Result<(), ParseError> {
        let board = self.board(player, at)?;
        let loser = board.status().to_move().map(|mover| player.unwrap_or(mover));
        if let Some(loser) = loser.filter(|_| self.notes.get(0, RESULT).is_none()) {
            let win = result_text(Status::Won(loser.opponent()));
            self.notes.set(0, RESULT, &format!("{win}R"));
        }
        self.is_closed = true;
        Ok(())
    }

    pub(super) const fn stones_read(&self) -> usize {
        self.stones_read
    }

    /// Counts a value that will be kept against the limit.
    pub(super) fn admit(&mut self, at: Scanner) -> Result<(), ParseError> {
        self.values += 1;
        if self.values > MAX_VALUES {
            Err(ParseError::TooManyNotes { line: at.line() })
        } else {
            Ok(())
        }
    }

    /// Notes a value that has been admitted on the latest stone, or on the game before the first.
    pub(super) fn note(&mut self, name: &str, value: &str) {
        self.notes.add(self.board.as_ref().map_or(0, |board| board.stones().len()), name, value);
    }

    pub(super) fn finish(mut self, at: Scanner) -> Result<Record, ParseError> {
        Ok(Record { board: self.board(None, at)?.clone(), notes: self.notes })
    }
}
