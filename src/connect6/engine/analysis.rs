//! The result of an engine search: the best turns, with their scores and principal variations.

use std::fmt;

use super::nnue;
use crate::connect6::model::{Board, Turn};
use crate::{Score, Status, Stop};

/// The scale of scores: a gain of this many points multiplies the odds of winning by e.
pub(super) const POINTS_PER_LOGIT: f64 = nnue::POINTS_PER_LOGIT as f64;

/// Converts a score to a probability of winning, by the logistic function. A proved win gives 1,
/// and a proved loss 0.
pub(super) fn win_probability(score: Score) -> f64 {
    match score.points() {
        Some(points) => 1.0 / (1.0 + (-points as f64 / POINTS_PER_LOGIT).exp()),
        None => f64::from(score.is_win()),
    }
}

/// The engine's view of a position, during a search or at its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Analysis {
    /// The turns that were scored, the best first. There is at least one.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::core::stored::non_empty"))]
    pub(super) choices: Vec<Choice>,
    pub(super) depth: usize,
    pub(super) nodes: u64,
    pub(super) stopped: Option<Stop>,
}

impl Analysis {
    /// The turn to play. It is always legal.
    pub fn turn(&self) -> Turn {
        self.choices[0].turn()
    }

    /// The score of the best turn, on the scale of [`Choice::score`].
    pub fn score(&self) -> Score {
        self.choices[0].score
    }

    /// Whether the best turn's score is a proved win or loss. Every other score is an estimate,
    /// including 0, since the engine proves no draws.
    pub fn is_exact(&self) -> bool {
        self.score().points().is_none()
    }

    /// Whether the best turn and its score come from the [opening book](crate::connect6::book_win).
    pub fn is_from_book(&self) -> bool {
        self.choices[0].is_from_book
    }

    /// The principal variation: the expected turns of both sides, starting with the best turn.
    pub fn line(&self) -> &[Turn] {
        &self.choices[0].line
    }

    /// The best few turns with their scores (multi-PV), the best first: at most as many as
    /// [`Engine::choices`](super::Engine::choices) asked for.
    ///
    /// There are fewer if a turn makes six, if most turns lose at once or by the opening book, on
    /// the empty board, and if a limit stopped the search early. Of turns that are equivalent under
    /// a [symmetry](Board::symmetries) of the position only one is listed, unless the scorer is
    /// your own.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The depth of the last completed iteration, in turns. Unlikely lines are searched less
    /// deeply. It is 0 if no search was needed, or no iteration was completed.
    pub const fn depth(&self) -> usize {
        self.depth
    }

    /// The positions visited, by all threads.
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The limit that ended the search. It is `None` in a progress report, and if the search
    /// reached its depth or proved the result.
    pub const fn stopped(&self) -> Option<Stop> {
        self.stopped
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "depth {}, {} nodes, {}", self.depth, self.nodes, self.choices[0])
    }
}

/// A turn that the engine has searched, with its score and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "stored::Choice", into = "stored::Choice"))]
pub struct Choice {
    score: Score,
    /// The principal variation. It is never empty, and starts with the turn that is scored.
    line: Vec<Turn>,
    is_from_book: bool,
}

impl Choice {
    pub(super) const fn new(score: Score, line: Vec<Turn>) -> Self {
        Self { score, line, is_from_book: false }
    }

    pub(super) fn from_book(score: Score, turn: Turn) -> Self {
        Self { score, line: vec![turn], is_from_book: true }
    }

    /// Scores `turn` by one negamax step from the opponent's best `reply`. `after` is the board
    /// after `turn`, and `reply` is `None` if the game ended there.
    pub(super) fn leading_to(after: &Board, turn: Turn, reply: Option<&Self>) -> Self {
        let placed = after.turns().last().map_or(0, |(_, placed)| placed.points().len());
        let ended =
            if matches!(after.status(), Status::Won(_)) { Score::LOSS } else { Score::ZERO };
        let score = match reply.map_or(ended, Self::score) {
            theirs if theirs.points().is_some() => -theirs,
            theirs => {
                let win = Score::win_in(placed + theirs.moves_to_end().unwrap_or(0));
                if theirs.is_loss() { win } else { -win }
            }
        };
        let rest = reply.into_iter().flat_map(Self::line).copied();
        // The book flag passes from Black's winning `reply` back to White's first turn, as a loss.
        // It passes no further back, since the book says nothing about Black's opening stone.
        let is_from_book = reply.is_some_and(|reply| reply.is_from_book) && score.is_loss();
        Self { score, line: [turn].into_iter().chain(rest).collect(), is_from_book }
    }

    /// The turn.
    pub fn turn(&self) -> Turn {
        self.line[0]
    }

    /// The score for the side to move.
    ///
    /// A win or a loss is proved, and its distance counts the stones of both sides. Any other score
    /// is an estimate, in which 200 points multiply the odds of winning by about e. 10,000 means a
    /// win against every defence that was searched, which is no proof. With a scorer of your own
    /// the points are that scorer's, and such an unproved win is close to a billion.
    pub const fn score(&self) -> Score {
        self.score
    }

    /// Whether the score comes from the [opening book](crate::connect6::book_win): a win for
    /// Black's winning turn, or a loss for White's first turn.
    pub const fn is_from_book(&self) -> bool {
        self.is_from_book
    }

    /// The score as a probability that the side to move wins, from 0 to 1. A draw counts as half a
    /// win. It is meaningful only with the built-in evaluator.
    pub fn win_probability(&self) -> f64 {
        win_probability(self.score)
    }

    /// The principal variation: the expected turns of both sides, starting with this turn.
    pub fn line(&self) -> &[Turn] {
        &self.line
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = if self.is_from_book { " by the book" } else { "" };
        write!(f, "score {}{source}: {}", self.score, self.line[0])?;
        self.line[1..].iter().try_for_each(|turn| write!(f, ", {turn}"))
    }
}

/// The `serde` form of a choice, which has only a score and a line. Adding a field for the book
/// flag would break old data in formats without field names, such as postcard, so the flag is
/// stored as an extra variant of the score.
#[cfg(feature = "serde")]
mod stored {
    use crate::Score;
    use crate::connect6::model::Turn;

    #[derive(serde::Serialize, serde::Deserialize)]
    pub(super) struct Choice {
        score: Kind,
        #[serde(deserialize_with = "crate::core::stored::non_empty")]
        line: Vec<Turn>,
    }

    /// A stored score. The first three variants match those of a stored [`Score`] in name and
    /// order, so that old data still opens.
    #[derive(serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Kind {
        Points(i64),
        WinIn(usize),
        LossIn(usize),
        Book(Score),
    }

    impl From<super::Choice> for Choice {
        fn from(super::Choice { score, line, is_from_book }: super::Choice) -> Self {
            let score = match score.moves_to_end() {
                _ if is_from_book => Kind::Book(score),
                Some(stones) if score.is_win() => Kind::WinIn(stones),
                Some(stones) => Kind::LossIn(stones),
                None => Kind::Points(score.points().unwrap_or_default()),
            };
            Self { score, line }
        }
    }

    impl From<Choice> for super::Choice {
        fn from(Choice { score, line }: Choice) -> Self {
            match score {
                Kind::Points(points) => Self::new(Score::new(points), line),
                Kind::WinIn(stones) => Self::new(Score::win_in(stones), line),
                Kind::LossIn(stones) => Self::new(Score::loss_in(stones), line),
                Kind::Book(score) => Self { score, line, is_from_book: true },
            }
        }
    }
}
