//! The result of annotating a game, and the rules that classify a turn as a mistake, a blunder or a
//! missed win.

use super::analysis::Choice;
use super::value::LIKELY_POINTS;
use crate::{Player, Score, Stop};

/// A turn is a mistake if its probability of winning is at least this much below the best turn's. A
/// round figure.
const MISTAKE: f64 = 0.15;
/// A turn is a blunder if its probability of winning is at least this much below the best turn's. A
/// round figure.
const BLUNDER: f64 = 0.3;

/// The engine's view of each turn of a game, from [`annotate`](super::annotate).
///
/// [`Record::with_annotation`](crate::connect6::Record::with_annotation) puts it into SGF comments,
/// and [`to_svg`](Self::to_svg) plots it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    pub(super) turns: Vec<TurnReview>,
    pub(super) stopped: Option<Stop>,
}

impl Annotation {
    /// A review of each complete turn, in the order of play. A game is annotated backwards from its
    /// end, so if a limit stopped the work, the first turns are missing.
    pub fn turns(&self) -> &[TurnReview] {
        &self.turns
    }

    /// The limit that stopped the annotation before every turn was reviewed, if one did.
    pub const fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}

/// One turn of a game, compared with the best turn that the engine found in its place. Scores are
/// for the side that played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnReview {
    pub(super) number: usize,
    pub(super) player: Player,
    pub(super) played: Choice,
    pub(super) best: Choice,
}

impl TurnReview {
    /// The turn's number among the board's [turns](crate::connect6::Board::turns), from 1.
    pub const fn number(&self) -> usize {
        self.number
    }

    /// The side that played the turn.
    pub const fn player(&self) -> Player {
        self.player
    }

    /// The turn that was played, with its score.
    pub const fn played(&self) -> &Choice {
        &self.played
    }

    /// The best turn that was found, which may be the one that was played.
    pub const fn best(&self) -> &Choice {
        &self.best
    }

    /// What is wrong with the turn, if anything.
    pub fn mark(&self) -> Option<Mark> {
        let fall = self.best.win_probability() - self.played.win_probability();
        // The book's wins are too deep for the search, so a turn other than the book's may win too
        // without the engine seeing it. Such a turn counts as a missed win only if its probability
        // of winning is clearly lower.
        let is_win_evident = !self.best.is_from_book() || fall >= MISTAKE;
        let keeps_win = self.played.score() >= Score::new(LIKELY_POINTS.into());
        if self.played.is_from_book() && self.played.score().is_loss() {
            Some(Mark::LostOpening)
        } else if self.best.score().is_win() && is_win_evident && !keeps_win {
            Some(Mark::MissedWin)
        } else if fall >= BLUNDER {
            Some(Mark::Blunder)
        } else {
            (fall >= MISTAKE).then_some(Mark::Mistake)
        }
    }
}

/// What is wrong with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mark {
    /// The estimated chance of winning falls by 15 percentage points or more.
    Mistake,
    /// The estimated chance of winning falls by 30 percentage points or more.
    Blunder,
    /// Another turn is proved to win, and no win was found after this one.
    MissedWin,
    /// This is White's first turn, and the [opening book](crate::connect6::book_win) lists it as
    /// lost.
    LostOpening,
}
