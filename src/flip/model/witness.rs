//! Why a board has no solution.

use super::board::Board;
use super::grid::Grid;
use crate::Reason;

/// Why a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Impossible {
    /// Linear algebra found an invariant: a weighted sum of the lights that no press changes, and
    /// that differs from the goal's.
    #[error("no press changes a weighted sum of the lights, and the goal has another sum")]
    Witness(Witness),
    /// Breadth-first search visited every reachable state, and none meets the goal.
    #[error("no state within reach meets the goal")]
    Exhausted,
}

impl Reason for Impossible {
    fn claim(&self) -> String {
        format!("there is no solution: {self}")
    }
}

impl Impossible {
    /// The invariant that proves the board unsolvable, or `None` if exhaustive search proved that.
    pub const fn witness(&self) -> Option<&Witness> {
        match self {
            Self::Witness(witness) => Some(witness),
            Self::Exhausted => None,
        }
    }
}

/// A proof that a board has no solution: a weight for each light.
///
/// Modulo the number of colours, no press changes the weighted sum of the lights, and the board's
/// sum differs from that of every state that meets the goal.
///
/// ```
/// use gridplay::flip::{self, Board};
///
/// // Either press flips both lights, so their sum stays odd.
/// let board: Board = "10".parse()?;
/// let reason = flip::solve(&board).unsolvable().expect("it is impossible");
/// let witness = reason.witness().expect("algebra always gives one");
/// assert_eq!(witness.weights().to_string(), "11");
/// assert!(witness.proves(&board));
/// # Ok::<(), flip::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Witness {
    weights: Grid,
}

impl Witness {
    #[inline]
    pub(crate) const fn new(weights: Grid) -> Self {
        Self { weights }
    }

    /// The weight of each light.
    pub const fn weights(&self) -> &Grid {
        &self.weights
    }

    /// Checks the proof against `board`, from the definition and without the solver.
    pub fn proves(&self, board: &Board) -> bool {
        let rules = board.rules();
        let weights = &self.weights;
        let colours = u64::from(rules.colours());
        let keeps_sum = |button| {
            let mut change = 0;
            rules.reach(button, |light, step| change += u64::from(step * weights.at(light)));
            change % colours == 0
        };
        weights.size() == board.size() && rules.buttons().all(keeps_sum) && {
            let own = weights.dot(board.lights()) % colours;
            rules.targets().all(|target| weights.dot(&target) % colours != own)
        }
    }
}
