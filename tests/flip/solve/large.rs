//! Boards beyond breadth-first search, where answers are checked by pressing and against each other.

use gridplay::flip::{Board, Goal, Ruleset, RulesetBuilder, Solver, Stencil};
use gridplay::{Cancel, Limits, Outcome, Size};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::stencils;
use crate::{fewest, planted, scrambled};

/// A scrambled board has a solution; with one light changed, it has a solution or a witness.
#[track_caller]
fn check(rules: &Ruleset, seed: u64) {
    let (solver, mut board) = (Solver::new().any(true), scrambled(rules, seed));
    assert!(solver.solve(&board).solved().unwrap().solves(&board));
    let cell = rules.size().cells().nth(seed as usize % rules.size().area()).unwrap();
    if let Some(colour) = board.get(cell) {
        board.set(cell, (colour + 1) % rules.colours()).unwrap();
    }
    match solver.solve(&board) {
        Outcome::Solved(solution) => assert!(solution.solves(&board)),
        other => assert!(other.unsolvable().unwrap().witness().unwrap().proves(&board)),
    }
}

/// The same wiring button by button, which hides its shape from the solver.
fn listed(rules: &Ruleset) -> Ruleset {
    let size = rules.size();
    let lights = |cell| rules.lights_of(cell).unwrap_or_default().into_iter();
    let buttons = size.cells().map(|cell| lights(cell).map(|l| l.y() * size.width() + l.x()));
    let holes = size.cells().filter(|&cell| rules.is_hole(cell));
    let builder = Ruleset::builder().colours(rules.colours()).goal(rules.goal().clone());
    builder.buttons(buttons).holes(holes).build(size).unwrap()
}

pub fn any_rules(most: usize) -> impl Strategy<Value = Ruleset> {
    let colours = prop_oneof![Just(2), 2..=10_u8];
    let goal = prop_oneof![Just(Goal::Off), Just(Goal::On), Just(Goal::Uniform)];
    let holes = prop_oneof![Just(Vec::new()), vec((0..most, 0..most), 0..most * most / 3)];
    ((1..=most, 1..=most), colours, stencils(), any::<bool>(), goal, holes).prop_map(
        |(size, colours, stencil, wrap, goal, holes)| {
            let holes = holes.into_iter().filter(|&hole| Size::from(size).contains(hole.into()));
            let builder = Ruleset::builder().colours(colours).stencil(stencil).wrap(wrap);
            builder.goal(goal).holes(holes).build(size).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn classic_boards_agree_with_their_listed_wiring(size in (1..140_usize, 1..40_usize), seed: u64) {
        for size in [size, (size.1, size.0)] {
            let rules = Ruleset::new(size).unwrap();
            check(&rules, seed);
            prop_assert_eq!(Solver::new().nullity(&rules), Solver::new().nullity(&listed(&rules)));
        }
    }

    #[test]
    fn any_rules_agree_with_their_listed_wiring(rules in any_rules(24), seed: u64) {
        let (board, listed) = (scrambled(&rules, seed), listed(&rules));
        let twin = Board::new(&listed, board.lights().clone()).unwrap();
        prop_assert_eq!(Solver::new().count(&board), Solver::new().count(&twin));
        check(&rules, seed);
        check(&listed, seed);
    }

    #[test]
    fn the_fewest_presses_are_the_least_of_all_solutions(rules in any_rules(14), seed: u64) {
        let board = scrambled(&rules, seed);
        prop_assume!(Solver::new().count(&board).unwrap().solved().unwrap() <= 70_000.into());
        let all = Solver::new().solutions(&board).unwrap();
        prop_assert_eq!(fewest(&board), all.map(|solution| solution.unwrap().presses()).min());
    }
}

#[test]
fn dials_work_on_many_lights() {
    let lights = 600;
    for colours in 3..=10 {
        let wires =
            |b: usize| [(b, b as i32 % 5 - 2), ((b + 1) % lights, 1), ((b + 17) % lights, -3)];
        let rules = Ruleset::builder().colours(colours).dials((0..lights).map(wires));
        (0..4).for_each(|seed| check(&rules.clone().build((lights, 1)).unwrap(), seed));
    }
}

#[test]
fn every_stencil_works_on_16384_lights() {
    for stencil in [Stencil::Cross, Stencil::Diagonal, Stencil::Knight, Stencil::RowColumn] {
        for (colours, wrap) in [(2, false), (6, true)] {
            let builder = Ruleset::builder().stencil(stencil.clone()).colours(colours).wrap(wrap);
            check(&builder.build((128, 128)).unwrap(), 7);
        }
    }
}

#[test]
fn a_graph_of_16384_lights_works() {
    let lights = 1 << 14;
    let buttons = (0..lights + 100).map(|b| [b, b * b / 7, b * 7919 + 5].map(|l| l % lights));
    check(&Ruleset::builder().buttons(buttons).build((lights, 1)).unwrap(), 3);
}

#[test]
fn buttons_can_far_outnumber_the_lights() {
    for colours in [2, 3, 4] {
        // Each joins an even light to an odd one, so that not every board can be solved.
        let edges = (0..60_000_usize).map(|b| [b % 149 * 2, b * 7 / 5 % 151 * 2 + 1]);
        let rules = Ruleset::builder().colours(colours).buttons(edges).build((302, 1)).unwrap();
        check(&rules, 3);
        assert_eq!(Solver::new().nullity(&rules), Ok(60_000 - (149 + 151 - 1)));
        let board = scrambled(&rules, 1);
        let mut some = Solver::new().solutions(&board).unwrap().take(9);
        assert!(some.all(|solution| solution.unwrap().solves(&board)));
    }
}

#[test]
fn classic_boards_of_extreme_shapes() {
    for size in [(639, 639), (200_003, 1), (1, 200_003), (50_001, 5), (5, 50_001), (4, 4000)] {
        check(&Ruleset::new(size).unwrap(), 11);
    }
}

#[test]
fn a_few_presses_are_found_and_proved_among_countless_solutions() {
    let cases: [(RulesetBuilder, usize); 3] = [
        (Ruleset::builder(), 79),
        (Ruleset::builder(), 639),
        (Ruleset::builder().colours(3).wrap(true), 30),
    ];
    for (builder, side) in cases {
        let rules = builder.build((side, side)).unwrap();
        assert!(Solver::new().nullity(&rules).unwrap() > 15);
        let mut board = Board::blank(&rules);
        // No two of these share a light, so each needs a press of its own.
        (0..8).for_each(|i| board.unpress((1 + 3 * i, 1 + i * i % 20)).unwrap());
        assert_eq!(fewest(&board), Some(8));
    }
}

#[test]
fn a_board_needs_no_more_presses_than_made_it() {
    let new = Ruleset::builder;
    let lines = new().stencil(Stencil::RowColumn);
    for (builder, size, presses) in [
        (new(), (79, 79), 1500),
        (new(), (79, 79), 2000),
        (new(), (159, 159), 6000),
        (new().goal(Goal::Uniform), (123, 123), 3000),
        (new(), (79, 159), 3000),
        (new().wrap(true), (40, 40), 350),
        (new().stencil(Stencil::Diagonal), (95, 95), 2000),
        (new().colours(3).wrap(true), (54, 54), 600),
        (lines.clone(), (25, 25), 180),
        (lines.clone().holes([(0, 0), (7, 3)]), (61, 41), 800),
        (lines.colours(4), (21, 21), 100),
    ] {
        let board = planted(&builder.clone().build(size).unwrap(), presses, 1);
        // The search would go on for a proof, so it ends as soon as it has found enough.
        let token = Cancel::new();
        let solver = Solver::new().limits(Limits::new().nodes(1 << 27).cancel(&token));
        let outcome = solver.solve_with_progress(&board, |now| {
            if now.presses.is_some_and(|found| found <= presses) {
                token.cancel();
            }
        });
        let best = outcome.best().unwrap();
        assert!(best.solves(&board) && best.presses() <= presses, "{builder:?} {size:?}");
    }
}
