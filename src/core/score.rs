//! The value of a state. Wins and losses are encoded as mate scores, beyond every estimate.

use std::fmt;
use std::ops::Neg;

use crate::{Player, Status};

const WIN: i32 = 2_000_000_000;
const MAX_POINTS: i32 = 1_000_000_000;

/// The value of a state: an estimate in points, or a win or loss at a distance in moves.
///
/// Any win is above any estimate, and a nearer win above a farther one. Negation gives the other
/// side's view.
///
/// ```
/// use gridplay::Score;
///
/// assert!(Score::win_in(3) > Score::win_in(5));
/// assert!(Score::win_in(5) > Score::new(i64::MAX));
/// assert_eq!(-Score::win_in(3), Score::loss_in(3));
/// assert_eq!(Score::new(-40).points(), Some(-40));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Score", into = "stored::Score"))]
pub struct Score(i32);

impl Score {
    /// An even position, or a draw.
    pub const ZERO: Self = Self(0);
    /// A game that is won already: the highest score.
    pub const WIN: Self = Self(WIN);
    /// A game that is lost already: the lowest score.
    pub const LOSS: Self = Self(-WIN);

    /// An estimate, clamped to a billion points either way.
    #[inline]
    pub fn new(points: i64) -> Self {
        Self(points.clamp(-i64::from(MAX_POINTS), i64::from(MAX_POINTS)) as i32)
    }

    /// A win after `moves` more moves, counting both sides'.
    #[inline]
    pub fn win_in(moves: usize) -> Self {
        Self(WIN - moves.min((WIN - MAX_POINTS - 1) as usize) as i32)
    }

    /// A loss after `moves` more moves, counting both sides'.
    #[inline]
    pub fn loss_in(moves: usize) -> Self {
        -Self::win_in(moves)
    }

    /// The estimate, or `None` for a win or a loss.
    #[inline]
    pub fn points(self) -> Option<i64> {
        self.moves_to_end().is_none().then_some(self.0.into())
    }

    /// The distance to the win or loss, or `None` for an estimate.
    #[inline]
    pub fn moves_to_end(self) -> Option<usize> {
        (self.is_win() || self.is_loss()).then(|| (WIN - self.0.abs()) as usize)
    }

    /// Whether this is a win at any distance.
    #[inline]
    pub const fn is_win(self) -> bool {
        self.0 > MAX_POINTS
    }

    /// Whether this is a loss at any distance.
    #[inline]
    pub const fn is_loss(self) -> bool {
        self.0 < -MAX_POINTS
    }

    /// Turns the first player's view into `player`'s, or back.
    #[must_use]
    #[inline]
    pub fn for_player(self, player: Player) -> Self {
        match player {
            Player::First => self,
            Player::Second => -self,
        }
    }

    /// Below and above every score.
    pub(crate) const MINUS_INFINITY: Self = Self(-WIN - 1);
    pub(crate) const INFINITY: Self = Self(WIN + 1);

    /// The first player's score in a game that is over.
    #[inline]
    pub(crate) fn of_result(status: Status) -> Option<Self> {
        match status {
            Status::Turn(_) => None,
            Status::Won(player) => Some(Self::WIN.for_player(player)),
            Status::Draw => Some(Self::ZERO),
        }
    }

    /// The least score above this one.
    #[inline]
    pub(crate) const fn successor(self) -> Self {
        Self(self.0 + 1)
    }

    /// The same estimate, or the same end `moves` farther away.
    #[inline]
    pub(crate) fn delayed(self, moves: i32) -> Self {
        if self.0.abs() <= MAX_POINTS {
            return self;
        }
        Self(self.0.signum() * (self.0.abs() - moves).max(MAX_POINTS + 1))
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.is_win() { "win" } else { "loss" };
        match self.moves_to_end() {
            None => fmt::Display::fmt(&self.0, f),
            Some(0) => f.pad(end),
            Some(moves) => f.pad(&format!("{end} in {moves}")),
        }
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Score({self})")
    }
}

/// The stored form says what a score means, so that the encoding stays free to change.
#[cfg(feature = "serde")]
mod stored {
    #[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub(super) enum Score {
        Points(i64),
        WinIn(usize),
        LossIn(usize),
    }

    impl From<super::Score> for Score {
        fn from(score: super::Score) -> Self {
            match score.moves_to_end() {
                None => Self::Points(score.0.into()),
                Some(moves) if score.is_win() => Self::WinIn(moves),
                Some(moves) => Self::LossIn(moves),
            }
        }
    }

    impl TryFrom<Score> for super::Score {
        type Error = &'static str;

        fn try_from(stored: Score) -> Result<Self, Self::Error> {
            let score = match stored {
                Score::Points(points) => Self::new(points),
                Score::WinIn(moves) => Self::win_in(moves),
                Score::LossIn(moves) => Self::loss_in(moves),
            };
            let is_unclamped = Score::from(score) == stored;
            is_unclamped.then_some(score).ok_or("a score is limited to a billion points or moves")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extremes_keep_their_kind() {
        assert_eq!(Score::new(i64::MIN).points(), Some(-1_000_000_000));
        assert!(Score::win_in(usize::MAX).is_win());
        assert!(Score::loss_in(usize::MAX).is_loss());
        assert_eq!(Score::loss_in(7).moves_to_end(), Some(7));
    }

    #[test]
    fn shows_estimates_and_ends() {
        let shown = [Score::new(-3), Score::WIN, Score::loss_in(4)].map(|s| s.to_string());
        assert_eq!(shown, ["-3", "win", "loss in 4"]);
    }
}
