//! The strength levels of the engine. Their handicaps were set by playing each level against the
//! one below, with `duel levels` in `lab/`.
//!
//! Depth limits alone would space the levels too widely, since a search that sees one threat
//! further nearly always wins. So the middle levels also have *lapses*: random turns that are
//! played at the level below.

use super::params::MAX_DEPTH;
use crate::core::names::names;
use crate::core::random::Random;

/// How well the engine plays. Each level is clearly stronger than the one below.
///
/// Every level makes six if it can, and otherwise blocks the opponent's threats if it can.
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
    /// Does not look ahead. It extends its own lines, and overlooks most of the opponent's lines
    /// until they threaten six, especially diagonals and lines away from the last turn.
    Beginner,
    /// Looks two turns ahead, misses long chains of threats, and often plays like a beginner.
    Easy,
    /// Looks four turns ahead and sees chains of threats, but often plays like `Easy`.
    Medium,
    /// Looks up to thirteen turns ahead, but now and then plays like `Medium`.
    Hard,
    /// Plays as well as the search limits allow.
    #[default]
    Full,
}

names!(Level: Beginner = "beginner", Easy = "easy", Medium = "medium", Hard = "hard", Full = "full");

/// The settings that weaken the engine at one level.
pub(super) struct Handicap {
    /// The greatest search depth, in turns.
    pub(super) depth: usize,
    /// The amplitude of the random noise that is added to the static evaluation, in points.
    pub(super) noise: i32,
    /// Whether the engine runs its threat search, which finds wins by double threats.
    pub(super) sees_threats: bool,
    /// The percentage of turns that are played at the next weaker level instead.
    lapses: usize,
}

impl Level {
    /// Every level, the weakest first.
    pub const ALL: &[Self] = &[Self::Beginner, Self::Easy, Self::Medium, Self::Hard, Self::Full];

    pub(super) const fn handicap(self) -> Handicap {
        match self {
            Self::Beginner => Handicap { depth: 1, noise: 900, sees_threats: false, lapses: 0 },
            Self::Easy => Handicap { depth: 2, noise: 150, sees_threats: false, lapses: 66 },
            Self::Medium => Handicap { depth: 4, noise: 80, sees_threats: true, lapses: 42 },
            Self::Hard => Handicap { depth: 13, noise: 0, sees_threats: true, lapses: 17 },
            Self::Full => Handicap { depth: MAX_DEPTH, noise: 0, sees_threats: true, lapses: 0 },
        }
    }

    /// Draws the level at which one turn is played. With a chance of `lapses` percent the turn
    /// passes to the next weaker level, which draws again in the same way.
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
