//! Random openings.

use gridplay::Limits;
use gridplay::connect6::{Board, Engine, Point, lab};

use crate::dice::Dice;

/// Plays `stones` random stones within three steps of `centre`, which gets the first, on a copy of
/// the empty `board`. The side to move next has no quick win.
pub fn random_opening(board: &Board, centre: [usize; 2], stones: usize, dice: &mut Dice) -> Board {
    loop {
        let (mut board, [mut x, mut y]) = (board.clone(), centre);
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

/// Whether `engine` scores `board` within `points` of a level game.
pub fn is_even(engine: &Engine, board: &Board, points: i64) -> bool {
    let score = engine.best(board).ok().and_then(|analysis| analysis.score().points());
    score.is_some_and(|score| score.abs() <= points)
}

/// Five stones on the full board, for a match. An opening that one side wins whoever plays it would
/// say nothing about the players.
pub fn even_opening(dice: &mut Dice) -> Board {
    let [glance, look] = [200, 2000].map(|nodes| Engine::new().limits(Limits::new().nodes(nodes)));
    loop {
        let opening = random_opening(&Board::default(), [9, 9], 5, dice);
        if is_even(&glance, &opening, 100) && is_even(&look, &opening, 40) {
            return opening;
        }
    }
}
