//! Scores as plain numbers, which windows can be cut from.

use crate::{Player, Score};

/// A score in which the distance to a win counts from the root, so that all plies compare.
pub(super) type Value = i64;

const WIN: Value = 1 << 40;
pub(super) const INFINITY: Value = WIN + 1;

/// The value of a state `ply` moves from the root that has this score.
#[inline]
pub(super) fn value_of(score: Score, ply: usize) -> Value {
    score.points().unwrap_or_else(|| {
        let win = WIN - (score.moves_to_end().unwrap_or(0) + ply) as Value;
        if score.is_win() { win } else { -win }
    })
}

/// The inverse of [`value_of`].
#[inline]
pub(super) fn score_of(value: Value, ply: usize) -> Score {
    if value.abs() < WIN / 2 {
        return Score::new(value);
    }
    let win = Score::win_in((WIN - value.abs()) as usize - ply);
    if value > 0 { win } else { -win }
}

/// Turns the first player's view into `player`'s, or back.
#[inline]
pub(super) const fn for_player(value: Value, player: Player) -> Value {
    match player {
        Player::First => value,
        Player::Second => -value,
    }
}

/// What the search of a state found: its value if that is inside the window, else a bound on it.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    /// In the first player's view.
    pub(super) value: Value,
    /// Whether it rests on finished games alone, and so holds at every greater depth.
    pub(super) is_final: bool,
}

impl Verdict {
    /// The score, if this is the verdict on the root.
    pub(super) fn score(self) -> Score {
        score_of(self.value, 0)
    }
}

/// The values that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Value,
    pub(super) beta: Value,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: -INFINITY, beta: INFINITY };

    /// The window that only asks whether a value is above `alpha`.
    #[inline]
    pub(super) const fn null(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline]
    pub(super) const fn is_null(self) -> bool {
        self.beta - self.alpha == 1
    }

    #[inline]
    pub(super) const fn contains(self, value: Value) -> bool {
        self.alpha < value && value < self.beta
    }

    #[inline]
    pub(super) const fn for_player(self, player: Player) -> Self {
        match player {
            Player::First => self,
            Player::Second => Self { alpha: -self.beta, beta: -self.alpha },
        }
    }
}
