//! A Connect6 position with its history, and moves that are checked for legality.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::board_builder::{Setup, SetupError};
use super::lines::{Lines, RUN, splitmix64};
use super::point::{POINTS, Point, SIDE, Turn, column_letter};
use super::run::Run;
use super::threats::Threats;
use super::{BLACK, WHITE};
use crate::{Player, Status};

/// A Connect6 position with the stones that led to it.
///
/// Boards are equal if they hold the same stones, played in any order, and the same side has the
/// same number of stones left to place. `Display` draws the board.
///
/// ```
/// use gridplay::Status;
/// use gridplay::connect6::{BLACK, Board, WHITE};
///
/// let mut board = Board::default();
/// board.place("j10".parse()?)?;
/// assert_eq!(board.status(), Status::Turn(WHITE));
/// board.play("k11 l10".parse()?)?;
/// assert_eq!((board.status(), board.stones_due()), (Status::Turn(BLACK), 2));
/// assert!(board.place("j10".parse()?).is_err());
/// assert_eq!(board.undo_turn(), Some("k11 l10".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Board {
    size: usize,
    lines: Box<Lines>,
    history: Vec<Point>,
    /// The phase of the first stone of `history`. A stone's *phase* is its index, 0 to 3, in the
    /// repeating order of play: Black, Black, White, White.
    first_phase: usize,
    empty_points: usize,
    winner: Option<Player>,
}

impl Board {
    /// An empty board of `size` by `size` points. [`Board::default`] is the full 19x19.
    ///
    /// # Errors
    ///
    /// If `size` is not from 6 to 19.
    pub fn new(size: usize) -> Result<Self, SetupError> {
        Setup::new(size).build()
    }

    /// A board with the stones of `lines` and no history. `phase` is the index of its next stone in
    /// the repeating order Black, Black, White, White. At most one side may have six in a row.
    pub(crate) fn starting_from(size: usize, lines: Lines, phase: usize) -> Self {
        Self {
            size,
            winner: [BLACK, WHITE].into_iter().find(|&side| lines.has_six(side)),
            empty_points: lines.empty_points().count(),
            lines: Box::new(lines),
            history: Vec::new(),
            first_phase: phase,
        }
    }

    /// The number of points along a side.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// Whether `point` lies on this board.
    pub const fn contains(&self, point: Point) -> bool {
        point.x() < self.size && point.y() < self.size
    }

    /// Whose stone is on `point`, if any.
    pub fn get(&self, point: Point) -> Option<Player> {
        self.lines.owner(point)
    }

    /// The empty points, row by row.
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.lines.empty_points()
    }

    /// The stones in the order of play, without those of a [`Setup`].
    pub fn stones(&self) -> &[Point] {
        &self.history
    }

    /// The stones of the history grouped into turns, each with its player. The last turn may be
    /// unfinished.
    pub fn turns(&self) -> impl Iterator<Item = (Player, Turn)> {
        let (opening, rest) = self.history.split_at((self.first_phase % 2).min(self.history.len()));
        let turns = opening.chunks(1).chain(rest.chunks(2));
        turns.enumerate().map(|(number, stones)| {
            let turn = Turn::pair(stones[0], stones[stones.len() - 1]);
            (player_on(self.first_phase + 2 * number), turn)
        })
    }

    /// Whose turn it is, or how the game ended.
    #[inline]
    pub const fn status(&self) -> Status {
        match self.winner {
            Some(winner) => Status::Won(winner),
            None if self.empty_points == 0 => Status::Draw,
            None => Status::Turn(self.mover()),
        }
    }

    /// How many stones the side to move has yet to place in this turn; 0 once the game is over.
    #[inline]
    pub fn stones_due(&self) -> usize {
        if self.winner.is_some() { 0 } else { (2 - self.phase() % 2).min(self.empty_points) }
    }

    /// A Zobrist hash of the position: its size, its stones, the side to move and how many stones
    /// that side has left to place.
    #[inline]
    pub const fn key(&self) -> u64 {
        const PHASES: [u64; 4] = [splitmix64(!0), splitmix64(!1), splitmix64(!2), splitmix64(!3)];
        self.lines.key() ^ PHASES[self.phase()]
    }

    /// The runs of six points that `player` could complete in one turn, and the ways to block them.
    pub fn threats(&self, player: Player) -> Threats {
        Threats::new(&self.lines, player)
    }

    /// Six stones in a line that have won the game.
    pub fn winning_run(&self) -> Option<Run> {
        let winner = self.winner?;
        self.lines
            .threatening(winner)
            .find_map(|line| Run::on_line(&self.lines, line, winner, RUN).next())
    }

    /// Places one stone for the side to move.
    ///
    /// # Errors
    ///
    /// If the game is over, or `point` is taken or off the board.
    #[inline]
    pub fn place(&mut self, point: Point) -> Result<(), PlayError> {
        if self.status().is_over() {
            return Err(PlayError::GameOver);
        }
        self.check_empty(point)?;
        self.put(point);
        Ok(())
    }

    /// Plays `turn`, which must hold all the stones that the side to move has left to place. If the
    /// first of two wins, the second is not placed.
    ///
    /// # Errors
    ///
    /// If a stone cannot be placed, or the turn has too many or too few. The board is then as it
    /// was.
    pub fn play(&mut self, turn: Turn) -> Result<(), PlayError> {
        let due = self.stones_due();
        let given = turn.points().len();
        let [first, last] = turn.ends();
        if due == 0 {
            return Err(PlayError::GameOver);
        }
        self.check_empty(first)?;
        self.check_empty(last)?;
        self.put(first);
        if given > due || (given < due && self.winner.is_none()) {
            self.undo();
            return Err(PlayError::StoneCount { due, given });
        }
        if given == 2 && self.winner.is_none() {
            self.put(last);
        }
        Ok(())
    }

    /// Takes back the last stone, and returns it. The stones of a [`Setup`] stay.
    #[inline]
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.history.pop()?;
        self.lines.take(point, self.mover());
        self.empty_points += 1;
        self.winner = None;
        Some(point)
    }

    /// Takes back the last turn, finished or not, and returns it.
    pub fn undo_turn(&mut self) -> Option<Turn> {
        let last = self.undo()?;
        let first = if self.phase() % 2 == 1 { self.undo() } else { None };
        Some(Turn::pair(first.unwrap_or(last), last))
    }

    #[inline]
    fn check_empty(&self, point: Point) -> Result<(), PlayError> {
        if self.lines.is_empty(point) {
            Ok(())
        } else if self.contains(point) {
            Err(PlayError::Taken(point))
        } else {
            Err(PlayError::OffBoard { point, size: self.size })
        }
    }

    /// Places a stone that is known to be legal.
    #[inline]
    pub(crate) fn put(&mut self, point: Point) {
        let player = self.mover();
        self.lines.put(point, player);
        self.history.push(point);
        self.empty_points -= 1;
        self.winner = self.lines.has_six(player).then_some(player);
    }

    /// The points that hold a stone, row by row, with its owner.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (Point, Player)> {
        (0..POINTS).map(Point::from_index).filter_map(|point| Some((point, self.get(point)?)))
    }

    /// A copy of the board with every played stone taken back. The stones of a [`Setup`] stay.
    pub(crate) fn rewound(&self) -> Self {
        let mut board = self.clone();
        while board.undo().is_some() {}
        board
    }

    /// The side whose stone comes next, even if the game is over.
    #[inline]
    pub(crate) const fn mover(&self) -> Player {
        player_on(self.phase())
    }

    /// The index of the next stone in the repeating order of play: Black, Black, White, White.
    #[inline]
    pub(crate) const fn phase(&self) -> usize {
        (self.first_phase + self.history.len()) % 4
    }

    #[inline]
    pub(crate) const fn stone_count(&self) -> usize {
        self.size * self.size - self.empty_points
    }

    #[inline]
    pub(crate) fn lines(&self) -> &Lines {
        &self.lines
    }

    /// Direct access to the bitboards, for searches that make and unmake moves without the history.
    /// The caller must restore them before the board is used again.
    #[inline]
    pub(crate) fn lines_mut(&mut self) -> &mut Lines {
        &mut self.lines
    }
}

/// The side that places the stone with index `phase` in the repeating order Black, Black, White,
/// White.
#[inline]
pub(crate) const fn player_on(phase: usize) -> Player {
    if phase % 4 < 2 { BLACK } else { WHITE }
}

impl Default for Board {
    fn default() -> Self {
        Self::starting_from(SIDE, Lines::new(SIDE), 1)
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.lines == other.lines
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut board = f.debug_struct("Board");
        board.field("start", &self.start()).field("stones", &self.history).finish()
    }
}

impl fmt::Display for Board {
    /// `X` is Black and `O` is White; the stones of the last turn are in brackets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last_turn = self.turns().last().map(|(_, turn)| turn);
        let columns: String = (0..self.size).flat_map(|x| [' ', ' ', column_letter(x)]).collect();
        write!(f, "  {columns}")?;
        for y in 0..self.size {
            let mut row = format!("{:2} ", y + 1);
            for point in (0..self.size).filter_map(|x| Point::new(x, y)) {
                let stone = self.get(point).map_or('.', |side| ['X', 'O'][side.index()]);
                let is_new = last_turn.is_some_and(|turn| turn.contains(point));
                row.extend(if is_new { ['[', stone, ']'] } else { [' ', stone, ' '] });
            }
            write!(f, "\n{}", row.trim_end())?;
        }
        Ok(())
    }
}

/// Why a stone or a turn cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// One side has won, or the board is full.
    #[error("the game is over")]
    GameOver,
    /// The point holds a stone already.
    #[error("{0} is taken")]
    Taken(Point),
    /// The point is not on a board of this size.
    #[error("{point} is off the {size}x{size} board")]
    OffBoard {
        /// The point that is off the board.
        point: Point,
        /// The size of the board.
        size: usize,
    },
    /// The turn has too many stones or too few.
    #[error("this turn takes {}", if *due == 1 { "one stone" } else { "two stones" })]
    StoneCount {
        /// How many stones the side to move must place.
        due: usize,
        /// How many stones the turn has.
        given: usize,
    },
}
