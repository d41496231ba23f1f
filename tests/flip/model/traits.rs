//! The laws of the traits, and the generic searches on flip boards.

use gridplay::flip::{CellsLeft, Grid};
use gridplay::search::laws;
use gridplay::search::{self, Backtrack};
use gridplay::{Cell, Puzzle, Rules, Score, Scorer};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::cases;
use crate::read;

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_laws_hold(case in cases()) {
        let board = case.board();
        laws::check_puzzle(board.rules(), board.lights()).unwrap();
        laws::check_branches_keep_solutions(board.rules(), board.lights()).unwrap();
        laws::check_scorer(board.rules(), board.lights(), || CellsLeft).unwrap();
    }

    #[test]
    fn the_score_counts_wrong_lights(case in cases()) {
        let wrong = |target: &Vec<u8>| target.iter().zip(&case.lights).filter(|(a, b)| a != b).count();
        let (board, least) = (case.board(), case.targets().iter().map(wrong).min().unwrap());
        prop_assert_eq!(CellsLeft.score(board.rules(), board.lights()), Score::new(-(least as i64)));
    }

    #[test]
    fn a_beam_solves_what_can_be_solved(case in cases()) {
        let board = case.board();
        let outcome = search::beam(board.rules(), board.lights(), CellsLeft);
        prop_assert_eq!(outcome.is_solved(), case.fewest().is_some());
        prop_assert!(outcome.solved().is_none_or(|path| board.rules().is_solved(path.state())));
    }
}

#[test]
fn backtracking_meets_a_solution_in_every_order() {
    let board = read("111/111/111");
    let count = |depth| Backtrack::new().depth(depth).count(board.rules(), board.lights()).best();
    assert_eq!([count(4), count(5)], [Some(0.into()), Some(120.into())]);
}

#[test]
fn a_grid_of_another_size_has_no_moves_and_is_not_solved() {
    let (board, mut stranger) = (read("111/111"), Grid::new((2, 1)).unwrap());
    assert_eq!(crate::common::legal_moves(board.rules(), &stranger), []);
    assert!(board.rules().try_apply(&mut stranger, Cell::new(0, 0)).is_err());
    assert!(!board.rules().is_solved(&stranger));
}
