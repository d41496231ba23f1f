//! Every method gives what a textbook search gives, on small random rules.

use std::collections::BTreeSet;

use gridplay::flip::{Goal, Impossible, Method, Solver, Stencil, Witness};
use gridplay::{Limits, Outcome, Size, search};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{Case, Reach, cases, digits_of};
use crate::{fewest, read};

fn in_any_order() -> impl Strategy<Value = Case> {
    cases().prop_map(|case| Case { lit_only: false, ..case })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn presses_change_the_lights_that_the_rules_name(case in in_any_order()) {
        let board = case.board();
        for (button, lights) in board.rules().button_size().cells().zip(case.wiring()) {
            let mut next = board.clone();
            let pressed = next.press(button).ok().map(|()| digits_of(next.lights()));
            prop_assert_eq!(pressed, lights.map(|lights| case.pressed(&case.lights, &lights)));
            prop_assert_eq!(next.unpress(button).is_ok(), board.rules().lights_of(button).is_some());
            prop_assert_eq!(&next, &board);
        }
        prop_assert_eq!(board.is_solved(), case.targets().contains(&case.lights));
    }

    #[test]
    fn each_method_finds_the_fewest_presses(case in cases(), seed: u64) {
        let (board, fewest) = (case.board(), case.fewest());
        for method in [Method::Auto, Method::Bfs] {
            let outcome = Solver::new().method(method).seed(seed).solve(&board);
            prop_assert_eq!(outcome.stopped(), None);
            prop_assert_eq!(outcome.clone().solved().map(|solution| solution.presses()), fewest);
            if let Outcome::Solved(solution) = outcome {
                prop_assert!(solution.is_optimal() && solution.solves(&board));
                prop_assert_eq!(solution.moves().count() as u64, solution.presses());
            }
        }
        let path = search::bfs(board.rules(), board.lights()).solved();
        prop_assert_eq!(path.map(|path| path.moves().len() as u64), fewest);
    }

    #[test]
    fn any_solution_solves_and_a_witness_refutes(case in in_any_order()) {
        let board = case.board();
        match (Solver::new().any(true).solve(&board), case.fewest()) {
            (Outcome::Solved(solution), Some(fewest)) => {
                prop_assert!(solution.solves(&board));
                prop_assert!(!solution.is_optimal() || solution.presses() == fewest);
            }
            (Outcome::Unsolvable(Impossible::Witness(witness)), None) => {
                prop_assert!(case.is_refuted_by(witness.weights()) && witness.proves(&board));
                let solved = Case { lights: case.targets().remove(0), ..case };
                prop_assert!(!witness.proves(&solved.board()));
            }
            other => prop_assert!(false, "{other:?}"),
        }
    }

    #[test]
    fn solutions_are_counted_and_listed(case in in_any_order()) {
        let (board, expected) = (case.board(), case.solutions());
        let listed = Solver::new().solutions(&board).unwrap();
        let listed: Vec<_> = listed.map(|solution| digits_of(solution.unwrap().grid())).collect();
        prop_assert_eq!(listed.len(), expected.len());
        prop_assert_eq!(Solver::new().count(&board).unwrap().solved().unwrap(), expected.len() as u64);
        prop_assert_eq!(BTreeSet::from_iter(listed), expected);
    }

    #[test]
    fn the_nullity_counts_the_quiet_patterns(case in in_any_order()) {
        let nullity_modulo = |prime: u8| {
            let lights = vec![0; case.size.area()];
            let blank = Case { colours: prime, goal: Goal::Off, lights, ..case.clone() };
            blank.solutions().len().ilog(prime.into()) as usize
        };
        let primes = [2, 3, 5, 7].into_iter().filter(|prime| case.colours % prime == 0);
        let nullity = Solver::new().nullity(case.board().rules()).ok();
        prop_assert_eq!(nullity, primes.map(nullity_modulo).max());
    }

    #[test]
    fn hints_lead_to_the_goal(case in cases(), any: bool) {
        let (mut board, solver) = (case.board(), Solver::new().any(any));
        let Some(promised) = solver.solve(&board).solved() else { return Ok(()) };
        // Any lit-only solution may come from a search, and the next from the longer construction.
        let most = if any && case.lit_only { 1000 } else { promised.presses() };
        for _ in 0..most {
            let Some(button) = solver.hint(&board).solved().unwrap() else { break };
            board.press(button).unwrap();
        }
        prop_assert!(board.is_solved());
        prop_assert_eq!(solver.hint(&board), Outcome::Solved(None));
    }
}

#[test]
fn four_colours_are_not_two_colours_twice() {
    let size = Size::new(2, 3);
    let (reach, holes) = (Reach::Stencil { stencil: Stencil::Cross, wrap: false }, vec![false; 6]);
    let mut case = Case {
        size,
        colours: 4,
        reach,
        holes,
        goal: Goal::Off,
        lit_only: false,
        lights: vec![0; 6],
    };
    let (states, quiet) = (4_usize.pow(6), case.solutions().len());
    let solvable = (0..states).filter(|state| {
        case.lights = (0..6).map(|cell| (state >> (2 * cell) & 3) as u8).collect();
        fewest(&case.board()).is_some()
    });
    assert_eq!(solvable.count(), states / quiet);
}

#[test]
fn bfs_on_a_wide_board_needs_only_few_presses() {
    let mut board = read(&vec!["0".repeat(70); 2].join("/"));
    [(0, 0), (63, 0), (69, 1)].into_iter().for_each(|button| board.press(button).unwrap());
    let solver = Solver::new().method(Method::Bfs).limits(Limits::new());
    assert_eq!(solver.solve(&board).solved().map(|solution| solution.presses()), Some(3));
}

#[test]
fn lit_only_rules_can_forbid_what_algebra_allows() {
    assert!(Solver::new().solve(&read("goal on/000")).is_solved());
    let stuck = Solver::new().solve(&read("lit-only/goal on/000"));
    assert_eq!(stuck, Outcome::Unsolvable(Impossible::Exhausted));

    let odd = Solver::new().solve(&read("lit-only/10")).unsolvable().unwrap();
    assert_eq!(odd.witness().map(Witness::to_string).as_deref(), Some("11"));
}
