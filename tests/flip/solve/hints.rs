//! Following hints ends at the goal, under every rule, option and limit on nodes.

use std::collections::HashSet;

use gridplay::flip::{Board, Goal, Method, Ruleset, Solver, Stencil};
use gridplay::{Cancel, Limits, Stop};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{cases, lit_only_cases};
use crate::solve::large::any_rules;
use crate::{fewest, planted, read, scrambled};

/// The number of hints that lead to the goal. Fails if they meet a board twice, or run out.
#[track_caller]
fn follow(mut board: Board, solver: &Solver) -> u64 {
    let mut seen = HashSet::new();
    while let Some(button) = solver.hint(&board).best().expect("a hint") {
        assert!(seen.insert(board.lights().clone()), "the hints go round at\n{board}");
        board.press(button).unwrap();
    }
    assert!(board.is_solved());
    seen.len() as u64
}

fn solvers() -> impl Strategy<Value = Solver> {
    let method = prop_oneof![3 => Just(Method::Auto), 1 => Just(Method::Bfs)];
    (method, prop::bool::weighted(0.25), 0..18_u32, any::<u64>()).prop_map(
        |(method, any, power, seed)| {
            let limits = Limits::new().nodes((1 << power) - 1);
            Solver::new().method(method).any(any).seed(seed).limits(limits)
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn on_small_boards(case in prop_oneof![cases(), lit_only_cases()], solver in solvers()) {
        let board = case.board();
        let hint = solver.hint(&board);
        if case.fewest().is_none() {
            prop_assert_eq!(hint.best(), None);
        } else if !case.lit_only || hint.stopped().is_none() || hint.best().is_some() {
            follow(board, &solver);
        }
    }

    #[test]
    fn on_boards_with_many_solutions(rules in any_rules(7), solver in solvers(), seed: u64) {
        follow(scrambled(&rules, seed), &solver);
    }
}

#[test]
fn where_each_hint_once_came_from_another_solution() {
    follow(read("colours 4/stencil row-column/goal uniform/223/333"), &Solver::new().any(true));
    let board = scrambled(&Ruleset::new((61, 61)).unwrap(), 0);
    follow(board, &Solver::new().limits(Limits::new().nodes(100_000)));
}

#[test]
fn proved_hints_take_the_fewest_presses() {
    let lines = Ruleset::builder().stencil(Stencil::RowColumn);
    for (builder, side) in [
        (Ruleset::builder(), 9),
        (Ruleset::builder().colours(6).goal(Goal::Uniform), 5),
        (lines.clone(), 7),
        (lines.colours(4), 3),
    ] {
        let board = scrambled(&builder.build((side, side)).unwrap(), 3);
        assert_eq!(Some(follow(board.clone(), &Solver::new())), fewest(&board));
    }
}

#[test]
fn unproved_hints_follow_a_short_solution() {
    let rules = Ruleset::builder().stencil(Stencil::RowColumn).build((21, 21)).unwrap();
    let solver = Solver::new().limits(Limits::new().nodes(1 << 24));
    assert!(follow(planted(&rules, 70, 1), &solver) <= 70);
}

#[test]
fn a_cancelled_search_still_gives_a_safe_hint() {
    let token = Cancel::new();
    let solver = Solver::new().limits(Limits::new().cancel(&token));
    let board = scrambled(&Ruleset::new((79, 79)).unwrap(), 1);
    let hint = solver.hint_with_progress(&board, |_| token.cancel());
    assert_eq!(hint.stopped(), Some(Stop::Cancelled));
    assert_eq!(hint.best(), solver.limits(Limits::new()).any(true).hint(&board).solved());
}
