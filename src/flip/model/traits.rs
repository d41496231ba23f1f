//! The crate's `Rules`, `Puzzle` and `Scorer` traits for the flip game.

use super::grid::Grid;
use super::rules::Ruleset;
use crate::{Cell, IllegalMove, Puzzle, Rules, Score, Scorer};

/// A state is the [`lights`](super::Board::lights) of a board, and a move is a button. A grid of
/// another size has no moves.
impl Rules for Ruleset {
    type State = Grid;
    type Move = Cell;

    fn moves(&self, lights: &Grid, out: &mut Vec<Cell>) {
        if lights.size() == self.size() {
            let legal = self.buttons().filter(|&b| !self.is_lit_only() || lights.at(b) != 0);
            out.extend(legal.map(|button| self.button_size().cell_at(button)));
        }
    }

    fn apply(&self, lights: &mut Grid, button: Cell) {
        // Checking legality costs little beside the press, and makes an illegal move a no-op.
        let _ = self.try_apply(lights, button);
    }

    fn try_apply(&self, lights: &mut Grid, button: Cell) -> Result<(), IllegalMove<Cell>> {
        let is_legal = lights.size() == self.size() && self.try_press(lights, button).is_ok();
        if is_legal { Ok(()) } else { Err(IllegalMove(button)) }
    }
}

impl Puzzle for Ruleset {
    fn is_solved(&self, lights: &Grid) -> bool {
        lights.size() == self.size() && self.is_goal(lights)
    }
}

/// Scores a state as minus the number of lights that differ from the nearest goal.
///
/// ```
/// use gridplay::flip::{Board, CellsLeft};
/// use gridplay::{Score, Scorer};
///
/// let board: Board = "bbb/bwb".parse()?;
/// assert_eq!(CellsLeft.score(board.rules(), board.lights()), Score::new(-1));
/// # Ok::<(), gridplay::flip::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellsLeft;

impl Scorer<Ruleset> for CellsLeft {
    fn score(&mut self, rules: &Ruleset, lights: &Grid) -> Score {
        let wrong_in = |target: &Grid, word| {
            (0..4)
                .fold(0, |wrong, plane| wrong | lights.word(plane, word) ^ target.word(plane, word))
        };
        let distances = rules.targets().map(|target| {
            (0..target.plane_length()).map(|w| i64::from(wrong_in(&target, w).count_ones())).sum()
        });
        Score::new(-distances.min().unwrap_or(0_i64))
    }
}
