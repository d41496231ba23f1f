//! Generated puzzles are what was asked for.

use std::collections::HashMap;

use gridplay::jigsaw::{Border, EdgeKind, GenerateError, Generator, Puzzle, PuzzleError};
use gridplay::{Limits, Size, Stop};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{self, BORDERS, assert_solves};

/// How many edges there are of each shape or colour.
fn edge_counts(puzzle: &Puzzle) -> HashMap<u32, usize> {
    let mut counts = HashMap::new();
    for edge in puzzle.pieces().iter().flat_map(|piece| piece.edges()) {
        *counts.entry(edge.number()).or_default() += 1;
    }
    counts.remove(&0);
    counts
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_cut_is_a_solution_and_the_text_says_all_the_rules(
        size in (1..7_usize, 1..7_usize),
        border in prop::sample::select(&BORDERS[..]),
        (palette, rim_palette) in (0..9_u32, 0..3_u32),
        (is_typed, turns, seed) in any::<(bool, bool, u64)>(),
    ) {
        let generator = Generator::new(size).border(border).turns(turns).seed(seed);
        let generator = match palette {
            0 => generator,
            shapes if is_typed => generator.shapes(shapes),
            colours => generator.colours(colours),
        };
        let layout = generator.rim_palette(rim_palette).generate_solved().unwrap();
        let puzzle = layout.puzzle();
        assert_solves(&layout, puzzle);
        prop_assert_eq!((puzzle.size(), puzzle.border()), (size.into(), border));
        prop_assert_eq!(&puzzle.to_string().parse::<Puzzle>().unwrap(), puzzle);
    }
}

#[test]
fn each_shape_or_colour_is_about_as_common() {
    let shapes = Generator::new((8, 5)).shapes(6).generate().unwrap();
    assert_eq!(edge_counts(&shapes).len(), 6);
    assert!(edge_counts(&shapes).values().all(|count| [22, 24].contains(count)));

    let eternity = plain::hopeless();
    let counts = edge_counts(&eternity);
    assert!((1..=17).all(|colour| [48, 50].contains(&counts[&colour])));
    assert!((18..=22).all(|colour| counts[&colour] == 24));
    let mut edges = eternity.pieces().iter().flat_map(|piece| piece.edges());
    assert!(edges.all(|edge| matches!(edge.kind(), EdgeKind::Flat | EdgeKind::Colour)));

    let plain = Generator::new((8, 5)).generate().unwrap();
    assert!(edge_counts(&plain).values().all(|&count| count == 2));
}

#[test]
fn brute_force_finds_one_solution_to_a_unique_puzzle() {
    let is_unique = |puzzle: &Puzzle| plain::is_unique(puzzle, &plain::pictures(puzzle)).unwrap();
    for (border, shapes) in [(Border::Flat, 1), (Border::None, 6), (Border::Rim, 1)] {
        let mut ambiguous = 0;
        for seed in 0..10 {
            let generator = Generator::new((3, 3)).shapes(shapes).border(border).seed(seed);
            ambiguous += usize::from(!is_unique(&generator.generate().unwrap()));
            let puzzle = generator.clone().unique(true).generate().unwrap();
            assert!(is_unique(&puzzle));
            assert_eq!(generator.unique(true).threads(2).generate(), Ok(puzzle));
        }
        assert!(ambiguous > 0, "{border}: these puzzles are unique anyway");
    }
}

#[test]
fn what_cannot_be_made_is_an_error() {
    let refusal = |generator: Generator| generator.generate().unwrap_err();
    for size in [Size::new(0, 3), Size::new(usize::MAX, 2), Size::new(10_000, 1001)] {
        assert_eq!(refusal(Generator::new(size)), PuzzleError::BadSize { size }.into());
    }
    let small = || Generator::new((4, 4));
    assert_eq!(refusal(small().shapes(0)), GenerateError::BadPalette);
    assert_eq!(refusal(small().colours(9).rim_palette(u32::MAX)), GenerateError::BadPalette);
    assert!(matches!(
        refusal(small().shapes(1).border(Border::None).unique(true)),
        GenerateError::NotUnique { .. }
    ));
    let hard = Generator::new((16, 16)).colours(22).unique(true);
    assert_eq!(refusal(hard.limits(Limits::new().nodes(1000))), Stop::Nodes.into());
    assert_eq!(refusal(small().limits(Limits::new().memory(100))), Stop::Memory.into());
}
