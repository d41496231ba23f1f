//! The engine's play in the opening: its use of the opening book, and the variety that a seed adds.
//!
//! Noise in the evaluation mostly cancels out in a deep search, so it hardly varies the opening.
//! Instead, in each side's first turn of two stones, the engine runs a multi-PV search and picks at
//! random among the turns that are nearly as good as the best.

use super::analysis::{Analysis, Choice};
use super::options::Options;
use super::plausible::plausible_stones;
use crate::Score;
use crate::connect6::book::book_win;
use crate::connect6::model::{Board, Turn};
use crate::core::random::Random;

/// The number of best turns that are searched (multi-PV) when a seed varies the opening.
pub(super) const CHOICES: usize = 10;
/// When the opening is varied at random, the chosen turn may score at most this many points below
/// the best turn.
const MARGIN: i64 = 60;

/// Black's winning turn from the opening book with its score, if the book is in use and has the
/// position.
pub(super) fn book_choice(board: &Board, options: &Options) -> Option<Choice> {
    let win = book_win(board).filter(|_| options.uses_book())?;
    // The book counts Black's turns to the win, but a score counts both sides' stones: two for the
    // first of those turns, and four for each later one with White's turn before it.
    Some(Choice::from_book(Score::win_in(4 * win.win_in() - 2), win.turn()))
}

/// The opening book's score for `turn`: a win if it is Black's book turn up to symmetry, a loss if
/// it is a first turn of White that the book lists, and otherwise `None`.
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

/// Whether White, in its first turn, can still avoid the openings that the book lists as lost. It
/// may be too late if one stone of that turn is already placed. False if the book is not in use,
/// and after that turn.
pub(super) fn can_avoid_loss(board: &Board, options: &Options) -> bool {
    let holds = |stone| book_score(board, Turn::single(stone), options).is_none();
    options.uses_book() && board.stone_count() < 3 && plausible_stones(board).into_iter().any(holds)
}

/// Whether an engine with a non-zero seed should pick this turn at random from the best few. That
/// is so for each side's first turn of two stones, unless the opening book has a win.
pub(super) fn is_varied(board: &Board, options: &Options) -> bool {
    let is_first_pair = matches!(board.stone_count(), 1 | 3) && board.stones_due() == 2;
    is_first_pair && book_choice(board, options).is_none()
}

/// Picks one of the nearly best choices of `analysis` at random, maps it by a random symmetry of
/// `board`, and returns an analysis with only that choice.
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
