//! Alpha-beta windows, and the result of searching a state.
//!
//! Within a search the distance to a win counts from the root, so that scores from different plies
//! are comparable.

use crate::{Player, Score};

/// The fail-soft result of searching a state: its exact value if that is inside the window, or else
/// a bound on the value.
#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    /// The value from the first player's point of view.
    pub(super) value: Score,
    /// Whether every leaf behind the value is a finished game rather than a heuristic evaluation,
    /// so that the value holds at every greater search depth.
    pub(super) is_final: bool,
}

/// An alpha-beta window: the open interval of scores from `alpha` to `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score::MINUS_INFINITY, beta: Score::INFINITY };

    /// The null window that tests whether a value is above `alpha`.
    #[inline]
    pub(super) const fn null(alpha: Score) -> Self {
        Self { alpha, beta: alpha.successor() }
    }

    /// This window with alpha raised to `best`, if `best` is higher.
    #[inline]
    pub(super) fn above(self, best: Score) -> Self {
        Self { alpha: self.alpha.max(best), ..self }
    }

    #[inline]
    pub(super) fn is_null(self) -> bool {
        self.beta == self.alpha.successor()
    }

    #[inline]
    pub(super) fn contains(self, value: Score) -> bool {
        self.alpha < value && value < self.beta
    }

    #[inline]
    pub(super) fn for_player(self, player: Player) -> Self {
        match player {
            Player::First => self,
            Player::Second => Self { alpha: -self.beta, beta: -self.alpha },
        }
    }
}
