//! What the annotator makes of a game.

use super::analysis::Choice;
use super::value::LIKELY_POINTS;
use crate::{Player, Score, Stop};

/// The falls in the chance of winning that make a mistake, and a blunder.
const MISTAKE: f64 = 0.15;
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
    /// The finished turns, in the order of play. A game is annotated from its end, so if a limit
    /// stopped the work, the first turns are missing.
    pub fn turns(&self) -> &[TurnReview] {
        &self.turns
    }

    /// The limit that ended the work before every turn was weighed, if one did.
    pub const fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}

/// One turn of a game, beside the best that the engine found. Scores are for the side that played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TurnReview {
    pub(super) number: usize,
    pub(super) player: Player,
    pub(super) played: Choice,
    pub(super) best: Choice,
}

impl TurnReview {
    /// Which of the board's [turns](crate::connect6::Board::turns) it is, from 1.
    pub const fn number(&self) -> usize {
        self.number
    }

    /// The side that played it.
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
        // The book's wins are beyond the search's sight, so a turn that keeps the chances may win too.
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
    /// It falls by 30 or more.
    Blunder,
    /// Another turn is proved to win, and no win was found after this one.
    MissedWin,
    /// The [opening book](crate::connect6::book_win) has this first turn of White as lost.
    LostOpening,
}
