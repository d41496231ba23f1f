//! The generator.

use std::collections::HashSet;
use std::iter;

use gridplay::flip::{Board, GenerateError, Generator, Goal, Grid, Ruleset, Solver};
use gridplay::{Limits, Stop};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{Case, cases, digits_of};
use crate::{fewest, read, scrambled};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn boards_are_solvable(case in cases(), seed: u64) {
        let lights = digits_of(scrambled(case.board().rules(), seed).lights());
        let generated = Case { lights, ..case };
        prop_assert!(generated.fewest().is_some());
    }

    /// The case itself shows that a board with that many presses exists.
    #[test]
    fn boards_need_exactly_the_presses_asked_for(case in cases(), seed: u64) {
        let Some(presses) = case.fewest() else { return Ok(()) };
        let board = Generator::new(case.board().rules()).presses(presses).seed(seed).generate();
        let generated = Case { lights: digits_of(board.unwrap().lights()), ..case };
        prop_assert_eq!(generated.fewest(), Some(presses));
    }

    #[test]
    fn the_most_presses_are_those_of_the_hardest_board(case in cases()) {
        let states = u32::from(case.colours).pow(case.size.area() as u32);
        prop_assume!(states <= 300);
        let (rules, colours) = (case.board().rules().clone(), u32::from(case.colours));
        let digit = |state: u32, index: usize| (state / colours.pow(index as u32) % colours) as u8;
        let lights = |state| Grid::from_fn(case.size, |c| digit(state, c.y() * case.size.width() + c.x()));
        let boards = (0..states).filter_map(|state| Board::new(&rules, lights(state).unwrap()).ok());
        let most = boards.filter_map(|board| fewest(&board)).max().unwrap();
        prop_assert_eq!(Solver::new().most_presses(&rules), Ok(most));
        let refusal = Generator::new(&rules).presses(most + 1).generate();
        prop_assert_eq!(refusal, Err(GenerateError::TooManyPresses { bound: most }));
    }
}

#[test]
fn every_par_of_the_classic_board_is_reached() {
    let rules = Ruleset::new((5, 5)).unwrap();
    for presses in 0..=15 {
        let board = Generator::new(&rules).presses(presses).generate().unwrap();
        assert_eq!(fewest(&board), Some(presses));
    }
}

#[test]
fn seeds_reach_every_board_but_the_solved_one() {
    let rules = Ruleset::new((2, 2)).unwrap();
    let boards: HashSet<_> = (0..200).map(|seed| scrambled(&rules, seed).to_string()).collect();
    assert_eq!((boards.len(), boards.contains("00\n00")), (15, false));
}

#[test]
fn too_many_presses_end_in_an_error() {
    let generator =
        Generator::new(&Ruleset::new((5, 5)).unwrap()).limits(Limits::new().nodes(99_999));
    assert_eq!(generator.clone().presses(16).generate(), Err(Stop::Nodes.into()));
    assert_eq!(generator.presses(24).generate(), Err(GenerateError::TooManyPresses { bound: 23 }));
}

#[test]
fn no_classic_board_needs_sixteen_presses() {
    let sixteen = Generator::new(&Ruleset::new((5, 5)).unwrap()).presses(16);
    assert_eq!(sixteen.generate(), Err(GenerateError::TooManyPresses { bound: 15 }));
    assert!(sixteen.levels().eq([Err(GenerateError::TooManyPresses { bound: 15 })]));
}

#[test]
fn progress_climbs_to_the_presses_asked_for() {
    let (generator, mut reports) =
        (Generator::new(&Ruleset::new((5, 5)).unwrap()).presses(15), Vec::new());
    assert_eq!(
        generator.generate_with_progress(|now| reports.extend(now.presses)),
        generator.generate()
    );
    assert!(reports.is_sorted() && reports.len() > 1 && reports.ends_with(&[15]), "{reports:?}");
}

#[test]
fn a_pack_has_one_level_for_each_board_up_to_turns_and_mirrors() {
    let generator = Generator::new(&Ruleset::new((5, 5)).unwrap()).presses(2);
    let mut images = HashSet::new();
    for (seed, board) in generator.levels().map(Result::unwrap) {
        assert_eq!(generator.clone().seed(seed).generate().as_ref(), Ok(&board));
        assert!(!images.contains(board.lights()));
        let turns = iter::successors(Some(board.lights().clone()), |grid| Some(grid.turned()));
        images.extend(turns.take(4).flat_map(|grid| [grid.mirrored(), grid]));
    }
    assert_eq!(images.len(), 25 * 24 / 2);
}

#[test]
fn only_the_symmetries_of_the_rules_count() {
    for (rules, levels) in [
        ("000/000/000", 3),
        ("0000/0000/0000", 4),
        ("_00/000/000", 5),
        ("goal 010|000|000/000/000/000", 6),
        ("stencil 0,0 1,0/000/000/000", 6),
        ("wrap/0000/0000/0000/0000", 1),
        ("colours 3/goal uniform/000/000/000", 3),
        ("button 0/button 1 2/button 2/button 0 1/000", 2),
        ("colours 3/button 0:2/button 1/00", 2),
    ] {
        let pack = Generator::new(read(rules).rules()).presses(1).levels();
        assert_eq!(pack.map(Result::unwrap).count(), levels, "{rules}");
    }
    let all = |goal| Generator::new(&Ruleset::builder().goal(goal).build((2, 2)).unwrap()).levels();
    assert_eq!(
        [Goal::Off, Goal::Uniform].map(|goal| all(goal).map(Result::unwrap).count()),
        [5, 3]
    );
}

#[test]
fn rules_with_nothing_to_press_give_the_goal() {
    for text in ["_", "lit-only/_", "button/0", "stencil 5,5/00"] {
        assert!(scrambled(read(text).rules(), 0).is_solved(), "{text}");
    }
}
