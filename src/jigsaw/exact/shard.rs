//! Splits a count of solutions into shards, which separate processes or machines can run.

use std::fmt;
use std::str::FromStr;

use crate::core::text::quote;

/// One of several disjoint parts of a search, written `I/N` with `I` from 1.
///
/// The parts take similar times, and their counts add up to the whole. They depend only on the
/// puzzle as listed and on `N`: not on the platform, the threads, the seed or the limits. They may
/// change between releases, so count all parts with the same one.
///
/// ```
/// use gridplay::Count;
/// use gridplay::jigsaw::{Puzzle, Shard, Solver};
///
/// let puzzle: Puzzle = "1 1 1 2\n1 1 2 2\n1 2 1 2\n2 2 2 1".parse()?;
/// let mut total = Count::default();
/// for number in 1..=3 {
///     let part = Solver::new().shard(Shard::new(number, 3)?).count(&puzzle);
///     total = total + part.solved().ok_or("stopped")?;
/// }
/// assert_eq!(Solver::new().count(&puzzle).solved(), Some(total));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Shard 1 of 1, which is the whole search.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Shard `number`, counted from 1, of a search that is split into `count` parts.
    ///
    /// # Errors
    ///
    /// [`ShardError`] if `number` is not in `1..=count`.
    pub fn new(number: u32, count: u32) -> Result<Self, ShardError> {
        if (1..=count).contains(&number) {
            Ok(Self { number, count })
        } else {
            Err(ShardError(format!("{number}/{count}")))
        }
    }

    /// This shard's number among the parts of the search, from 1.
    pub const fn number(self) -> u32 {
        self.number
    }

    /// The number of shards into which the search is split.
    pub const fn count(self) -> u32 {
        self.count
    }

    /// Whether the subtree numbered `task` belongs to this shard. Subtrees are dealt round-robin,
    /// one to each shard. Each round starts at a shard chosen by a hash, so that the assignment
    /// does not correlate with the tree's branching pattern.
    pub(super) fn owns(self, task: u64) -> bool {
        let count = u64::from(self.count);
        let first = (task / count).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        (first + u64::from(self.number) - 1) % count == task % count
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse = |number: &str| number.trim().parse().ok();
        let numbers = text.split_once('/').and_then(|(i, n)| parse(i).zip(parse(n)));
        let (number, count) = numbers.ok_or_else(|| ShardError(quote(text)))?;
        Self::new(number, count)
    }
}

#[cfg(feature = "serde")]
crate::core::text::serde_as_text!(Shard);

/// The error for numbers or text that do not describe a valid [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a shard; write I/N with I from 1 to N, as in 2/8")]
pub struct ShardError(String);
