//! Implements [`Rules`] and [`Game`] for Connect6, so that the generic searches can play it.

use super::board::Board;
use super::point::Point;
use crate::{Game, IllegalMove, Rules, Status, Undo};

/// The rules of Connect6, for [`search`](crate::search) and for your own [`Scorer`](crate::Scorer).
///
/// A move is one stone, so most turns are two moves.
///
/// ```
/// use gridplay::connect6::{Board, Connect6, LineScorer};
/// use gridplay::{Score, search};
///
/// let board: Board = "j10 a1 s1 k10 l10 a19 s19 m10 c7 a10 s10".parse()?;
/// let analysis = search::alpha_beta(&Connect6, &board, LineScorer::new(), 2).into_result()?;
/// assert_eq!(analysis.score(), Score::win_in(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Connect6;

impl Rules for Connect6 {
    type State = Board;
    type Move = Point;

    const UNDO: Option<Undo<Self>> = Some(|_, board, _| {
        board.undo();
    });

    fn moves(&self, board: &Board, out: &mut Vec<Point>) {
        if !board.status().is_over() {
            out.extend(board.empty_points());
        }
    }

    #[inline]
    fn apply(&self, board: &mut Board, point: Point) {
        // An illegal move is ignored. Checking is cheap, and an illegal stone would corrupt the
        // board's incremental counts.
        let _ = board.place(point);
    }

    fn try_apply(&self, board: &mut Board, point: Point) -> Result<(), IllegalMove<Point>> {
        board.place(point).map_err(|_| IllegalMove(point))
    }
}

impl Game for Connect6 {
    #[inline]
    fn status(&self, board: &Board) -> Status {
        board.status()
    }

    #[inline]
    fn key(&self, board: &Board) -> u64 {
        board.key()
    }
}
