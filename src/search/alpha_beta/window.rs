//! Windows, and what the search of a state returns.
//!
//! Within the search the distance to a win counts from the root, so that all plies compare.

use crate::{Player, Score};

/// What the search of a state found: its value if that is inside the window, else a bound on it.
#[derive(Clone, Copy)]
pub(super) struct Evaluation {
    /// In the first player's view.
    pub(super) value: Score,
    /// Whether it rests on finished games alone, and so holds at every greater depth.
    pub(super) is_final: bool,
}

/// The values that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score::MINUS_INFINITY, beta: Score::INFINITY };

    /// The window that only asks whether a value is above `alpha`.
    #[inline]
    pub(super) const fn null(alpha: Score) -> Self {
        Self { alpha, beta: alpha.successor() }
    }

    /// What is left of the window once a move has reached `best`.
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
