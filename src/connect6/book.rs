//! The opening book: White's first turns that the solver has proved lost, each with Black's winning
//! reply.
//!
//! The tool `openings` in `lab/` writes `book.bin`, a sorted list of entries of nine bytes: the row
//! and column of each of White's two stones, the same for Black's two, and the number of Black's
//! turns to the win. An opening is stored once for all its rotations and reflections, in the form
//! that sorts first. A look-up is a binary search in the embedded bytes, so the book needs no
//! loading.

use super::model::{BLACK, Board, Point, SIDE, Symmetry, Turn, WHITE};

static ENTRIES: &[[u8; 9]] = include_bytes!("book.bin").as_chunks().0;
/// Black's first stone, `j10`.
const CENTRE: Point = Point::new(SIDE / 2, SIDE / 2).unwrap();

/// An entry of the opening book: Black's winning reply to White's first turn, and the length of the
/// win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BookWin {
    turn: Turn,
    win_in: usize,
}

impl BookWin {
    /// Black's winning turn. [`solve`](super::solve) tries it first when it seeks a whole strategy.
    pub const fn turn(&self) -> Turn {
        self.turn
    }

    /// The N of "win in N": Black's turns against the longest defence, as
    /// [`Strategy::check`](super::Strategy::check) counted them. A shorter win may exist.
    pub const fn win_in(&self) -> usize {
        self.win_in
    }
}

/// Looks `board` up in the opening book. Returns Black's win if it is the 19x19 board after `j10`
/// and a turn of White that is proved lost.
///
/// Each entry of the book is the first turn of a [`Strategy`](super::Strategy) that passed its check.
/// `None` means only that the book has no proof.
///
/// ```
/// use gridplay::connect6::{self, Board};
///
/// let mut board: Board = "j10 h9 l9".parse()?;
/// let win = connect6::book_win(&board).expect("White is lost");
/// board.play(win.turn())?;
/// assert_eq!(connect6::book_win(&"j10 k11 l10".parse()?), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn book_win(board: &Board) -> Option<BookWin> {
    let is_second_turn = board.stone_count() == 3 && board.stones_due() == 2;
    let has_opened = board.size() == SIDE && board.get(CENTRE) == Some(BLACK);
    if !is_second_turn || !has_opened || board.mover() != BLACK {
        return None;
    }
    let mut white = board.occupied().filter(|&(_, owner)| owner == WHITE).map(|(point, _)| point);
    let opening = Turn::pair(white.next()?, white.next()?);
    Symmetry::ALL.into_iter().find_map(|symmetry| {
        let mut image = symmetry.turn(opening, SIDE)?.ends();
        image.sort_unstable();
        let key = image.map(|stone| [stone.y() as u8, stone.x() as u8]);
        let index = ENTRIES.binary_search_by(|entry| entry[..4].cmp(key.as_flattened())).ok()?;
        let [.., y1, x1, y2, x2, win_in] = ENTRIES[index].map(usize::from);
        let turn = Turn::pair(Point::new(x1, y1)?, Point::new(x2, y2)?);
        Some(BookWin { turn: symmetry.inverse().turn(turn, SIDE)?, win_in })
    })
}
