//! Lit-only rules: the same presses as breadth-first search, and answers beyond its reach.

use gridplay::flip::{self, Board, Goal, Grid, Method, Ruleset, RulesetBuilder, Solver, Stencil};
use gridplay::{Limits, Size, Stop};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{lit_only_cases, stencils};
use crate::{fewest, read, scrambled};

/// A board of lit-only rules that could be solved if any cell could be pressed.
fn solvable_if_free(builder: &RulesetBuilder, size: impl Into<Size> + Copy, seed: u64) -> Board {
    let [free, rules] =
        [false, true].map(|lit_only| builder.clone().lit_only(lit_only).build(size).unwrap());
    Board::new(&rules, scrambled(&free, seed).lights().clone()).unwrap()
}

fn by_bfs(board: &Board) -> Option<u64> {
    let outcome = Solver::new().method(Method::Bfs).solve(board);
    assert_eq!(outcome.stopped(), None);
    outcome.solved().map(|solution| solution.presses())
}

/// The buttons of an undirected graph on 14 cells, each of which also flips itself.
fn graphs() -> impl Strategy<Value = RulesetBuilder> {
    vec((0..14_usize, 0..14_usize), 8..30).prop_map(|edges| {
        let mut buttons: Vec<_> = (0..14).map(|cell| vec![cell]).collect();
        for (a, b) in edges {
            buttons[a].push(b);
            buttons[b].push(a);
        }
        Ruleset::builder().buttons(buttons)
    })
}

fn goals(size: (usize, usize)) -> impl Strategy<Value = Goal> {
    let pattern = move |bits: u64| {
        Grid::from_fn(size, |c| (bits >> (c.y() * size.0 + c.x()) & 1) as u8).unwrap()
    };
    prop_oneof![
        Just(Goal::Off),
        Just(Goal::Uniform),
        any::<u64>().prop_map(pattern).prop_map(Goal::Pattern)
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_rules_agree_with_a_textbook_search(case in lit_only_cases()) {
        let board = case.board();
        prop_assert_eq!(fewest(&board), case.fewest());
        let any = Solver::new().any(true).solve(&board).solved();
        prop_assert_eq!(any.map(|any| any.solves(&board)), case.fewest().map(|_| true));
    }

    #[test]
    fn stencils_agree_with_bfs(stencil in stencils(), wrap: bool, goal in goals((4, 4)), seed: u64) {
        let builder = Ruleset::builder().stencil(stencil).wrap(wrap).goal(goal);
        let board = solvable_if_free(&builder, (4, 4), seed);
        prop_assert_eq!(fewest(&board), by_bfs(&board));
    }

    #[test]
    fn graphs_agree_with_bfs(graph in graphs(), goal in goals((14, 1)), seed: u64) {
        let board = solvable_if_free(&graph.goal(goal), (14, 1), seed);
        prop_assert_eq!(fewest(&board), by_bfs(&board));
    }

    #[test]
    fn hints_on_a_graph_lead_to_the_goal(graph in graphs(), seed: u64, any: bool, power in 0..16_u32) {
        let solver = Solver::new().any(any).limits(Limits::new().nodes(1 << power));
        follow_hints(solvable_if_free(&graph, (14, 1), seed), &solver);
    }
}

/// Fails if the hints take more than three presses for each cell, twice over.
#[track_caller]
fn follow_hints(mut board: Board, solver: &Solver) {
    for _ in 0..6 * board.size().area() {
        let Some(button) = solver.hint(&board).best().unwrap() else { break };
        board.press(button).unwrap();
    }
    assert!(board.is_solved(), "{board}");
}

#[test]
fn hints_lead_to_the_goal_wherever_the_search_stops() {
    for (side, seeds) in [(4, 60), (5, 60), (9, 4), (19, 1)] {
        for seed in 0..seeds {
            let solver = Solver::new().limits(Limits::new().nodes(1 << (8 + seed % 8)));
            follow_hints(solvable_if_free(&Ruleset::builder(), (side, side), seed), &solver);
        }
    }
}

#[test]
fn hints_lead_to_the_goal_under_other_rules() {
    let one_way = Stencil::Offsets(vec![(0, 0), (1, 0), (0, -1), (-1, 1)]);
    for stencil in [Stencil::RowColumn, Stencil::Knight, one_way] {
        for (colours, size) in [(2, (7, 7)), (2, (9, 6)), (3, (7, 7))] {
            let builder = Ruleset::builder().stencil(stencil.clone()).colours(colours);
            let rules = builder.lit_only(true).build(size).unwrap();
            let mut board = Board::new(&rules, Grid::new(size).unwrap()).unwrap();
            for step in 0..200 {
                let _ = board.unpress((step * step % 11 % size.0, step * 5 % 13 % size.1));
            }
            assert!(!board.is_solved());
            follow_hints(board, &Solver::new().limits(Limits::new().nodes(150_000)));
        }
    }
}

#[test]
fn three_colours_agree_with_bfs() {
    for seed in 0..12 {
        let board =
            solvable_if_free(&Ruleset::builder().colours(3).wrap(seed % 2 == 0), (3, 3), seed);
        assert_eq!(fewest(&board), by_bfs(&board), "{board}");
    }
}

#[test]
fn a_board_beyond_bfs_is_proved() {
    let board = read("lit-only/010110/010110/111101/001110/000111/001110");
    assert_eq!(fewest(&board), Some(14));
}

#[test]
fn large_boards_of_many_kinds_have_a_best_so_far() {
    let size = (40, 40);
    let pattern = Goal::Pattern(scrambled(&Ruleset::new(size).unwrap(), 5).lights().clone());
    let lopsided = Stencil::Offsets(vec![(0, 0), (1, 0), (0, 1), (-1, -1)]);
    let new = Ruleset::builder;
    for builder in
        [new(), new().colours(3), new().goal(pattern), new().stencil(lopsided), new().wrap(true)]
    {
        let (board, mut reports) = (solvable_if_free(&builder, size, 1), Vec::new());
        let solver = Solver::new().limits(Limits::new().nodes(1 << 23));
        let outcome = solver.solve_with_progress(&board, |now| reports.extend(now.presses));
        assert_eq!(outcome.stopped(), Some(Stop::Nodes), "{builder:?}");
        let best = outcome.best().unwrap();
        assert!(best.solves(&board) && !best.is_optimal());
        assert_eq!(reports.last(), Some(&best.presses()));
    }
}

#[test]
fn the_construction_needs_no_nodes() {
    let solver = Solver::new().any(true).limits(Limits::new().nodes(0));
    for stencil in [Stencil::Cross, Stencil::Diagonal, Stencil::Knight, Stencil::RowColumn] {
        let board = solvable_if_free(&Ruleset::builder().stencil(stencil), (79, 79), 2);
        assert!(solver.solve(&board).solved().unwrap().solves(&board));
    }
}

#[test]
fn a_few_presses_are_proved_among_countless_free_solutions() {
    let rules = Ruleset::builder().lit_only(true).build((79, 79)).unwrap();
    let mut board = Board::blank(&Ruleset::new((79, 79)).unwrap());
    // Two neighbours leave each other dark, so each pair takes a detour.
    [(5, 5), (6, 5), (40, 0), (41, 0), (70, 70)]
        .into_iter()
        .for_each(|cell| board.press(cell).unwrap());
    assert_eq!(fewest(&Board::new(&rules, board.lights().clone()).unwrap()), Some(9));
}

#[test]
fn a_goal_that_no_press_leads_to_is_refuted_at_any_size() {
    let board = solvable_if_free(&Ruleset::builder().goal(Goal::On), (30, 30), 0);
    assert!(flip::solve(&board).is_unsolvable());
}
