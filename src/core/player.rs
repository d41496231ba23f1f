//! The two sides of a game, and whose turn it is.

use super::names::names;

/// One of the two sides of a [`Game`](crate::Game).
///
/// ```
/// use gridplay::Player;
///
/// assert_eq!("first".parse::<Player>()?.opponent().to_string(), "second");
/// # Ok::<(), gridplay::ParseNameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Player {
    /// The side that opens the game.
    First,
    /// The side that does not open the game.
    Second,
}

names!(Player: First = "first", Second = "second");

impl Player {
    /// The other side.
    #[must_use]
    #[inline]
    pub const fn opponent(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }

    /// 0 for the first player and 1 for the second, to index arrays.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }
}

/// Whose turn it is, or how a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Status {
    /// The game is on, and this player makes the next move.
    Turn(Player),
    /// This player has won.
    Won(Player),
    /// The game is over, and nobody has won.
    Draw,
}

impl Status {
    /// The player who makes the next move, or `None` once the game is over.
    #[inline]
    pub const fn to_move(self) -> Option<Player> {
        match self {
            Self::Turn(player) => Some(player),
            Self::Won(_) | Self::Draw => None,
        }
    }

    /// Whether the game has ended.
    #[inline]
    pub const fn is_over(self) -> bool {
        self.to_move().is_none()
    }
}
