//! Each side's first turn of two stones: what the book knows of it, and how a seed varies it.
//!
//! Noise in the evaluation mostly cancels out over a deep search. So in each side's first turn of
//! two stones the engine weighs several turns, and draws one of those that are about as good.

use super::analysis::{Analysis, Choice};
use super::options::Options;
use super::plausible::plausible_stones;
use crate::Score;
use crate::connect6::book::book_win;
use crate::connect6::model::{Board, Turn};
use crate::core::random::Random;

/// How many turns are weighed, and how far behind the best one may be, in points.
pub(super) const CHOICES: usize = 10;
const MARGIN: i64 = 60;

/// Black's winning turn, if the book has the position.
pub(super) fn book_choice(board: &Board, options: &Options) -> Option<Choice> {
    let win = book_win(board).filter(|_| options.uses_book())?;
    // Black's first turn takes two stones, and each further one comes after two of White.
    Some(Choice::from_book(Score::win_in(4 * win.win_in() - 2), win.turn()))
}

/// The book's score for `turn`: a win for Black's winning turn, or a loss for White's lost one.
pub(super) fn book_score(board: &Board, turn: Turn, options: &Options) -> Option<Choice> {
    if let Some(win) = book_choice(board, options) {
        let mut images = board.symmetries().into_iter().map(|image| image.turn(turn, board.size()));
        let is_winning_turn = images.any(|image| image == Some(win.turn()));
        return is_winning_turn.then(|| Choice::from_book(win.score(), turn));
    }
    let mut after = board.clone();
    after.play(turn).ok()?;
    Some(Choice::leading_to(&after, turn, Some(&book_choice(&after, options)?)))
}

/// Whether this is White's first turn, and some way to play it is not lost by the book. Only a
/// first stone that is placed already can leave no such way.
pub(super) fn can_avoid_loss(board: &Board, options: &Options) -> bool {
    let holds = |stone| book_score(board, Turn::single(stone), options).is_none();
    options.uses_book() && board.stone_count() < 3 && plausible_stones(board).into_iter().any(holds)
}

/// Whether a seed draws the turn from among the best few.
pub(super) fn is_varied(board: &Board, options: &Options) -> bool {
    let is_first_pair = matches!(board.stone_count(), 1 | 3) && board.stones_due() == 2;
    is_first_pair && book_choice(board, options).is_none()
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
