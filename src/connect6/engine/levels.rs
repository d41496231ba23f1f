//! The levels of play. `duel levels` in `lab/` plays each against the one below.
//!
//! Depth alone spaces levels too widely, since a search that sees one more threat nearly always wins.
//! So each level also has lapses, which give the weaker player its chances.

use super::params::MAX_DEPTH;
use crate::core::names::names;
use crate::core::random::Random;

/// How well the engine plays. Each level wins about four games in five against the one below.
///
/// Every level takes a six that is there and blocks one that can be blocked.
///
/// ```
/// use gridplay::connect6::{Board, Engine, Level};
///
/// let level: Level = "Easy".parse()?;
/// let analysis = Engine::new().level(level).best(&"j10".parse::<Board>()?)?;
/// assert!(analysis.depth() <= 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Level {
    /// Does not look ahead. It follows its own lines, and overlooks most of the opponent's until they
    /// threaten six, above all diagonals and those away from the last turn.
    Beginner,
    /// Looks two turns ahead, misses long chains of threats, and often plays like a beginner.
    Easy,
    /// Looks four turns ahead and sees chains of threats, but often plays like `Easy`.
    Medium,
    /// Looks up to ten turns ahead, but now and then plays like `Medium`.
    Hard,
    /// As well as the limits allow.
    #[default]
    Full,
}

names!(Level: Beginner = "beginner", Easy = "easy", Medium = "medium", Hard = "hard", Full = "full");

pub(super) struct Handicap {
    /// In turns.
    pub(super) depth: usize,
    /// How far estimates stray, in points.
    pub(super) noise: i32,
    /// Whether it runs the search for wins by double threats.
    pub(super) sees_threats: bool,
    /// The percentage of turns that are left to the level below.
    lapses: usize,
}

impl Level {
    /// Every level, the weakest first.
    pub const ALL: &[Self] = &[Self::Beginner, Self::Easy, Self::Medium, Self::Hard, Self::Full];

    pub(super) const fn handicap(self) -> Handicap {
        let (depth, noise, sees_threats, lapses) = match self {
            Self::Beginner => (1, 900, false, 0),
            Self::Easy => (2, 150, false, 66),
            Self::Medium => (4, 80, true, 46),
            Self::Hard => (10, 0, true, 17),
            Self::Full => (MAX_DEPTH, 0, true, 0),
        };
        Handicap { depth, noise, sees_threats, lapses }
    }

    /// The level at which one turn is played: this one, or after a lapse a lower one.
    pub(super) fn of_turn(self, random: &mut Random) -> Self {
        let below = match self {
            Self::Beginner | Self::Full => return self,
            Self::Easy => Self::Beginner,
            Self::Medium => Self::Easy,
            Self::Hard => Self::Medium,
        };
        if random.below(100) < self.handicap().lapses { below.of_turn(random) } else { self }
    }
}
