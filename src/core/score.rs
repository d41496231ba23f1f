//! The value of a state. Wins and losses are encoded as mate scores, beyond every estimate.

use std::fmt;
use std::ops::Neg;

use crate::Player;

/// The largest magnitude of a heuristic evaluation. Every score beyond it is a win or a loss.
const MAX_POINTS: i64 = 1_000_000_000;
/// The greatest distance to a win or a loss, in moves. It fits in [`MOVE_BITS`] bits.
const MAX_MOVES: i64 = 999_999_999;
/// The number of low bits in which a winning score holds its distance in moves. The distance is
/// complemented, so that a nearer win is higher. The bits above hold the win's rank, which is its
/// margin of victory plus one.
const MOVE_BITS: u32 = 30;
const MOVE_MASK: i64 = (1 << MOVE_BITS) - 1;
/// What the high bits of a score hold for a win that has no margin of victory. For a win with a
/// margin they hold that margin plus one, which is always less than this.
const OUTRIGHT_RANK: i64 = u32::MAX as i64 + 2;
const WIN: i64 = OUTRIGHT_RANK << MOVE_BITS | MOVE_MASK;

/// The value of a state: a heuristic estimate in evaluation points, or a win or loss at a distance
/// in moves.
///
/// Any win is above any estimate. Wins rank by their [`margin`](Self::margin), with an outright win,
/// which has none, above all others. Of two wins by the same margin the nearer is higher. Negation
/// gives the other side's view.
///
/// ```
/// use gridplay::Score;
///
/// assert!(Score::win_in(3) > Score::win_in(5));
/// assert!(Score::win_in(5) > Score::new(i64::MAX));
/// assert!(Score::win_in(5).with_margin(18) > Score::win_in(3).with_margin(2));
/// assert_eq!(-Score::win_in(3), Score::loss_in(3));
/// assert_eq!(Score::new(-40).points(), Some(-40));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Score", into = "stored::Score"))]
pub struct Score(i64);

impl Score {
    /// An even position, or a draw.
    pub const ZERO: Self = Self(0);
    /// A game that is won already: the highest score.
    pub const WIN: Self = Self(WIN);
    /// A game that is lost already: the lowest score.
    pub const LOSS: Self = Self(-WIN);

    /// A heuristic estimate of `points` evaluation points, clamped to plus or minus one billion.
    #[inline]
    pub fn new(points: i64) -> Self {
        Self(points.clamp(-MAX_POINTS, MAX_POINTS))
    }

    /// A win after `moves` more moves, counting both sides'.
    #[inline]
    pub fn win_in(moves: usize) -> Self {
        Self(WIN - moves.min(MAX_MOVES as usize) as i64)
    }

    /// A loss after `moves` more moves, counting both sides'.
    #[inline]
    pub fn loss_in(moves: usize) -> Self {
        -Self::win_in(moves)
    }

    /// This win or loss at the same distance, with its margin of victory set to `margin`. A
    /// heuristic estimate is returned unchanged.
    #[must_use]
    #[inline]
    pub fn with_margin(self, margin: u32) -> Self {
        if self.points().is_some() {
            return self;
        }
        let rank = i64::from(margin) + 1;
        Self(self.0.signum() * (rank << MOVE_BITS | self.0.abs() & MOVE_MASK))
    }

    /// The [margin of victory](crate::Game::margin): positive for a win and negative for a loss. It
    /// is `None` for a heuristic estimate, a draw, and a win or loss that has no margin.
    ///
    /// ```
    /// let score = gridplay::Score::loss_in(14).with_margin(18);
    /// assert_eq!((score.margin(), score.moves_to_end()), (Some(-18), Some(14)));
    /// assert_eq!(score.to_string(), "loss by 18 in 14");
    /// ```
    #[inline]
    pub fn margin(self) -> Option<i64> {
        let rank = self.0.abs() >> MOVE_BITS;
        (1..OUTRIGHT_RANK).contains(&rank).then(|| self.0.signum() * (rank - 1))
    }

    /// The score as a heuristic estimate in evaluation points, or `None` for a win or a loss.
    #[inline]
    pub fn points(self) -> Option<i64> {
        self.moves_to_end().is_none().then_some(self.0)
    }

    /// The number of moves until the win or loss, or `None` for a heuristic estimate or a draw.
    #[inline]
    pub fn moves_to_end(self) -> Option<usize> {
        (self.is_win() || self.is_loss()).then(|| (!self.0.abs() & MOVE_MASK) as usize)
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

    /// Converts a score from the first player's point of view to `player`'s, or back.
    #[must_use]
    #[inline]
    pub fn for_player(self, player: Player) -> Self {
        match player {
            Player::First => self,
            Player::Second => -self,
        }
    }

    /// A bound below every score, for alpha-beta windows. `INFINITY` is its counterpart above.
    pub(crate) const MINUS_INFINITY: Self = Self(-WIN - 1);
    pub(crate) const INFINITY: Self = Self(WIN + 1);

    /// Whether this is a win without a margin, which ranks above every win with one.
    #[inline]
    pub(crate) const fn is_outright_win(self) -> bool {
        self.0 >> MOVE_BITS == OUTRIGHT_RANK
    }

    /// The least score above this one.
    #[inline]
    pub(crate) const fn successor(self) -> Self {
        Self(self.0 + 1)
    }

    /// This win or loss, `moves` moves further away. A heuristic estimate is unchanged.
    #[inline]
    pub(crate) fn delayed(self, moves: i32) -> Self {
        let Some(distance) = self.moves_to_end() else { return self };
        Self(self.0 - self.0.signum() * i64::from(moves).min(MAX_MOVES - distance as i64))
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
        let by = self.margin().map_or(String::new(), |margin| format!(" by {}", margin.abs()));
        match self.moves_to_end() {
            None => fmt::Display::fmt(&self.0, f),
            Some(0) => f.pad(&format!("{end}{by}")),
            Some(moves) => f.pad(&format!("{end}{by} in {moves}")),
        }
    }
}

impl fmt::Debug for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Score({self})")
    }
}

/// The `serde` form names the kind of score, so that the bit encoding stays free to change.
#[cfg(feature = "serde")]
mod stored {
    #[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub(super) enum Score {
        Points(i64),
        WinIn(usize),
        LossIn(usize),
        WinBy { margin: u32, moves: usize },
        LossBy { margin: u32, moves: usize },
    }

    impl From<super::Score> for Score {
        fn from(score: super::Score) -> Self {
            let Some(moves) = score.moves_to_end() else { return Self::Points(score.0) };
            match score.margin().map(|margin| margin.unsigned_abs() as u32) {
                None if score.is_win() => Self::WinIn(moves),
                None => Self::LossIn(moves),
                Some(margin) if score.is_win() => Self::WinBy { margin, moves },
                Some(margin) => Self::LossBy { margin, moves },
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
                Score::WinBy { margin, moves } => Self::win_in(moves).with_margin(margin),
                Score::LossBy { margin, moves } => Self::loss_in(moves).with_margin(margin),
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
    fn margins_rank_between_estimates_and_outright_wins() {
        let farthest = Score::win_in(usize::MAX);
        let rising = [
            Score::new(i64::MAX),
            farthest.with_margin(0),
            Score::WIN.with_margin(0),
            farthest.with_margin(1),
            Score::WIN.with_margin(u32::MAX),
            farthest,
        ];
        assert!(rising.is_sorted_by(|a, b| a < b && -*a > -*b));
        let margins = [None, Some(0), Some(0), Some(-1), Some(-i64::from(u32::MAX)), None];
        assert_eq!(rising.map(|score| (-score).margin()), margins);
        assert_eq!(rising[3].delayed(5), rising[3]);
    }

    #[test]
    fn shows_estimates_and_ends() {
        let shown = [Score::new(-3), Score::WIN, Score::loss_in(4)].map(|s| s.to_string());
        assert_eq!(shown, ["-3", "win", "loss in 4"]);
    }
}
