//! The generator.

use std::collections::HashSet;

use gridplay::flip::{GenerateError, Generator, Ruleset};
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
fn rules_with_nothing_to_press_give_the_goal() {
    for text in ["_", "lit-only/_", "button/0", "stencil 5,5/00"] {
        assert!(scrambled(read(text).rules(), 0).is_solved(), "{text}");
    }
}
