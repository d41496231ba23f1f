//! Varies the opening by the seed.
//!
//! Noise in the evaluation mostly cancels out over a deep search. So in each side's first turn of
//! two stones the engine weighs several turns, and draws one of those that are about as good.

use super::analysis::{Analysis, Choice};
use crate::connect6::model::Board;
use crate::core::random::Random;

/// How many turns are weighed, and how far behind the best one may be, in points.
pub(super) const CHOICES: usize = 10;
const MARGIN: i64 = 60;

pub(super) fn is_opening(board: &Board) -> bool {
    matches!(board.stone_count(), 1 | 3) && board.stones_due() == 2
}

/// `analysis` with one choice, drawn from its best and turned by a symmetry of `board`.
pub(super) fn draw(board: &Board, analysis: &Analysis, mut random: Random) -> Analysis {
    let behind = |choice: &Choice| Some(analysis.score().points()? - choice.score().points()?);
    let is_close = |choice: &&Choice| behind(choice).is_some_and(|points| points <= MARGIN);
    let close = analysis.choices.iter().take_while(is_close).count();
    let choice = &analysis.choices[random.below(close)];

    let symmetries = board.symmetries();
    let symmetry = symmetries[random.below(symmetries.len())];
    let line = choice.line().iter().filter_map(|&turn| symmetry.turn(turn, board.size()));
    Analysis { choices: vec![Choice::new(choice.score(), line.collect())], ..*analysis }
}
