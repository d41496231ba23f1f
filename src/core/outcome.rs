//! How a search ended.

use std::fmt;

use crate::{Status, Stop};

/// How a search ended: with a solution `S`, with a reason `R` why there is none, or at a limit.
///
/// ```
/// use gridplay::{Outcome, Stop};
///
/// let outcome: Outcome<u32> = Outcome::Stopped { reason: Stop::Time, best: Some(7) };
/// assert_eq!(outcome.as_ref().solved(), None);
/// assert_eq!(outcome.best(), Some(7));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[must_use]
pub enum Outcome<S, R = ()> {
    /// The search found what was asked for.
    Solved(S),
    /// The search proved that what was asked for does not exist.
    Unsolvable(R),
    /// A limit ended the search, or a heuristic gave up. That proves nothing.
    Stopped {
        /// The limit or other cause that ended the search.
        reason: Stop,
        /// The best valid answer found before the stop, if any. It may be partial or not optimal.
        best: Option<S>,
    },
}

/// An uninhabited type. As the reason type of an [`Outcome`], it shows that the outcome is never
/// [`Unsolvable`](Outcome::Unsolvable).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Never {}

/// The reason `R` in an [`Outcome::Unsolvable`]. It describes what was proved, for the error
/// message of [`Outcome::into_result`].
pub trait Reason {
    /// Why there is no solution, as a lower-case clause for an error message.
    fn claim(&self) -> String;
}

/// The generic searches give `()` as their reason: they have exhausted the reachable states.
impl Reason for () {
    fn claim(&self) -> String {
        "no solution can be reached from the start".to_owned()
    }
}

/// Game searches give the final `Status` as their reason when asked for a move in a finished game.
impl Reason for Status {
    fn claim(&self) -> String {
        "the game is over".to_owned()
    }
}

impl Reason for Never {
    fn claim(&self) -> String {
        match *self {}
    }
}

impl<R: Reason> Reason for &R {
    fn claim(&self) -> String {
        R::claim(self)
    }
}

/// The error of [`Outcome::into_result`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unsolved<R = ()> {
    /// The search proved that what was asked for does not exist.
    Unsolvable(R),
    /// The search was stopped, which proves nothing.
    Stopped(Stop),
}

impl<R: Reason> fmt::Display for Unsolved<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsolvable(reason) => f.write_str(&reason.claim()),
            Self::Stopped(stop) => stop.fmt(f),
        }
    }
}

impl<R: Reason + fmt::Debug> std::error::Error for Unsolved<R> {}

impl<S, R> Outcome<S, R> {
    /// Borrows the solution or the reason, so that methods which consume an outcome can be called
    /// without giving up this one.
    pub const fn as_ref(&self) -> Outcome<&S, &R> {
        match self {
            Self::Solved(solution) => Outcome::Solved(solution),
            Self::Unsolvable(reason) => Outcome::Unsolvable(reason),
            Self::Stopped { reason, best } => {
                Outcome::Stopped { reason: *reason, best: best.as_ref() }
            }
        }
    }

    /// The solution as a `Result`, for `?`. It drops the best so far of a stopped search.
    ///
    /// ```
    /// use gridplay::{Outcome, Stop, Unsolved};
    ///
    /// let outcome: Outcome<u32> = Stop::Time.into();
    /// assert_eq!(outcome.into_result(), Err(Unsolved::Stopped(Stop::Time)));
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no solution, or the search was stopped.
    pub fn into_result(self) -> Result<S, Unsolved<R>> {
        match self {
            Self::Solved(solution) => Ok(solution),
            Self::Unsolvable(reason) => Err(Unsolved::Unsolvable(reason)),
            Self::Stopped { reason, .. } => Err(Unsolved::Stopped(reason)),
        }
    }

    /// The solution, if the search finished with one.
    pub fn solved(self) -> Option<S> {
        match self {
            Self::Solved(solution) => Some(solution),
            Self::Unsolvable(_) | Self::Stopped { .. } => None,
        }
    }

    /// The solution, or the best so far of a stopped search.
    pub fn best(self) -> Option<S> {
        match self {
            Self::Stopped { best, .. } => best,
            finished => finished.solved(),
        }
    }

    /// The reason why there is no solution, if that was proved.
    pub fn unsolvable(self) -> Option<R> {
        match self {
            Self::Unsolvable(reason) => Some(reason),
            Self::Solved(_) | Self::Stopped { .. } => None,
        }
    }

    /// What stopped the search, if anything did.
    pub const fn stopped(&self) -> Option<Stop> {
        match self {
            Self::Stopped { reason, .. } => Some(*reason),
            Self::Solved(_) | Self::Unsolvable(_) => None,
        }
    }

    /// Whether the search finished with a solution.
    pub const fn is_solved(&self) -> bool {
        matches!(self, Self::Solved(_))
    }

    /// Whether the search proved that there is no solution.
    pub const fn is_unsolvable(&self) -> bool {
        matches!(self, Self::Unsolvable(_))
    }

    /// Converts the solution, or the best so far.
    pub fn map<T>(self, convert: impl FnOnce(S) -> T) -> Outcome<T, R> {
        match self {
            Self::Solved(solution) => Outcome::Solved(convert(solution)),
            Self::Unsolvable(reason) => Outcome::Unsolvable(reason),
            Self::Stopped { reason, best } => Outcome::Stopped { reason, best: best.map(convert) },
        }
    }
}

impl<S, R> From<Stop> for Outcome<S, R> {
    /// The outcome of a search that was stopped before it had any answer.
    fn from(reason: Stop) -> Self {
        Self::Stopped { reason, best: None }
    }
}
