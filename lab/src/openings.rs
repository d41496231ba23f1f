//! Random openings, for self-play and for matches.

use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Point, lab};

use crate::dice::Dice;

/// The tests of balance that an opening for a match must pass. Each is a search's node limit, and
/// the largest absolute score that the search may return. The cheap ones come first, since they
/// reject most openings. Often only the last finds an advantage.
const EVEN_TESTS: [(u64, i64); 4] = [(200, 100), (2000, 60), (20_000, 60), (150_000, 60)];

/// Plays `stones` stones on a copy of the empty `board`: the first on `centre`, and the others at
/// random within three steps of it. It draws again if the side to move has a win by double threats.
pub fn random_opening(board: &Board, centre: [usize; 2], stones: usize, dice: &mut Dice) -> Board {
    loop {
        let mut board = board.clone();
        let [mut x, mut y] = centre;
        while board.stones().len() < stones {
            // A point that is taken or off the board is drawn again.
            let _ = Point::new(x, y).map(|point| board.place(point));
            [x, y] = centre.map(|at| (at + dice.below(7)).wrapping_sub(3));
        }
        if board.status().to_move().is_some_and(|side| !lab::has_quick_win(&board, side)) {
            return board;
        }
    }
}

/// Whether the score that `engine` gives `board` is within `points` of 0.
pub fn is_even(engine: &Engine, board: &Board, points: i64) -> bool {
    let score = engine.best(board).ok().and_then(|analysis| analysis.score().points());
    score.is_some_and(|score| score.abs() <= points)
}

/// A balanced opening of five stones on the full board, for a match. An opening that one side wins
/// whoever plays it would say nothing about the players. The opening book ends before the fifth
/// stone, so it helps neither side.
pub fn even_opening(dice: &mut Dice) -> Board {
    loop {
        let opening = random_opening(&Board::default(), [9, 9], 5, dice);
        let passes = |&(nodes, points): &(u64, i64)| {
            is_even(&Engine::new().limits(Limits::new().nodes(nodes)), &opening, points)
        };
        if EVEN_TESTS.iter().all(passes) {
            return opening;
        }
    }
}
