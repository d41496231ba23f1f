//! Every exact answer equals brute force and the generic `backtrack`, however the work is shared.

use std::collections::{BTreeSet, HashSet};

use gridplay::jigsaw::{Border, Generator, Layout, Piece, Puzzle, Shard, Solver};
use gridplay::search::Backtrack;
use gridplay::{Count, Limits};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{self, Picture, SMALL, TINY, assert_solves, owen_style, picture, puzzles};

fn count(solver: &Solver, puzzle: &Puzzle) -> u64 {
    solver.count(puzzle).solved().unwrap().to_u64().unwrap()
}

fn by_backtrack(puzzle: &Puzzle) -> Count {
    Backtrack::new().count(puzzle, &Layout::new(puzzle)).solved().unwrap()
}

fn listed(solver: &Solver, puzzle: &Puzzle) -> Vec<Picture> {
    let checked = |layout: Layout| {
        assert_solves(&layout, puzzle);
        picture(&layout)
    };
    solver.solutions(puzzle).map(Result::unwrap).map(checked).collect()
}

fn shards(count: u32) -> impl Iterator<Item = Solver> {
    (1..=count).map(move |number| Solver::new().shard(Shard::new(number, count).unwrap()))
}

fn check_against_brute_force(puzzle: &Puzzle) {
    let (solver, pictures) = (Solver::new(), plain::pictures(puzzle));
    assert_eq!(count(&solver, puzzle), pictures.len() as u64);
    assert_eq!(by_backtrack(puzzle), pictures.len() as u64);
    let mut all = listed(&solver, puzzle);
    all.sort();
    assert!(all.iter().eq(&pictures));
    assert_eq!(solver.is_unique(puzzle).solved(), plain::is_unique(puzzle, &pictures));
    let outcome = solver.solve(puzzle);
    assert_eq!(outcome.is_unsolvable(), pictures.is_empty());
    outcome.solved().inspect(|layout| assert_solves(layout, puzzle));
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn tiny_puzzles_agree_with_brute_force(puzzle in puzzles(TINY, 1)) {
        check_against_brute_force(&puzzle);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn small_puzzles_agree_with_brute_force(puzzle in puzzles(SMALL, 3)) {
        check_against_brute_force(&puzzle);
    }

    #[test]
    fn shards_are_disjoint_and_lose_nothing(puzzle in puzzles(SMALL, 3), parts in 2..6_u32) {
        let mut union = BTreeSet::new();
        for solver in shards(parts) {
            let part = listed(&solver, &puzzle);
            prop_assert_eq!(count(&solver, &puzzle), part.len() as u64);
            prop_assert!(part.into_iter().all(|picture| union.insert(picture)));
        }
        prop_assert_eq!(count(&Solver::new(), &puzzle), union.len() as u64);
    }
}

/// The property tests above are worth only as much as the puzzles that they meet.
#[test]
fn the_random_puzzles_cover_the_hard_cases() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    let mut met = HashSet::new();
    for _ in 0..1500 {
        let puzzle = puzzles(TINY, 1).new_tree(&mut runner).unwrap().current();
        let pieces = puzzle.pieces();
        let has_copies = pieces.iter().collect::<HashSet<_>>().len() < pieces.len();
        let has_symmetry = pieces.iter().any(|&piece| piece.turned(2) == piece);
        if !plain::pictures(&puzzle).is_empty() {
            let rules = (puzzle.border(), puzzle.allows_turns(), puzzle.hints().is_empty());
            met.extend(has_copies.then_some(("copies", rules)));
            met.extend(has_symmetry.then_some(("symmetry", rules)));
        }
    }
    assert_eq!(met.len(), 2 * 3 * 2 * 2, "{met:?}");
}

#[test]
fn frames_of_few_colours_agree_with_backtrack() {
    for seed in 0..12 {
        let (size, border) = [((4, 3), Border::Flat), ((3, 3), Border::Rim)][seed as usize % 2];
        let generator = Generator::new(size).colours(2).border(border).turns(seed % 3 > 0);
        let puzzle = generator.seed(seed).generate().unwrap();
        assert_eq!(by_backtrack(&puzzle), count(&Solver::new(), &puzzle), "{puzzle}");
    }
}

#[test]
fn little_memory_changes_no_count() {
    let puzzle = owen_style((5, 5), 4, 0);
    let within =
        |bits: u32| Solver::new().limits(Limits::new().memory(1_usize << bits)).count(&puzzle);
    let counts: Vec<_> = (10..24).filter_map(|bits| within(bits).solved()).collect();
    assert!((2..14).contains(&counts.len()));
    assert!(counts.iter().all(|counted| *counted == count(&Solver::new(), &puzzle)));
}

#[test]
fn threads_change_no_answer() {
    let puzzle = owen_style((6, 5), 5, 1);
    let alone = count(&Solver::new(), &puzzle);
    for threads in [0, 2, 3, 16] {
        let solver = Solver::new().threads(threads);
        assert_eq!(count(&solver, &puzzle), alone);
        assert_solves(&solver.solve(&puzzle).solved().unwrap(), &puzzle);
        assert_eq!(solver.is_unique(&puzzle).solved(), Some(alone == 2));
    }
}

#[test]
fn shards_share_the_work_whatever_the_threads_and_seed() {
    let puzzle = owen_style((6, 6), 5, 2);
    let work = |solver: Solver| {
        let mut nodes = 0;
        let part = solver.count_with_progress(&puzzle, |now| nodes = now.nodes).solved().unwrap();
        assert_eq!(part, count(&solver.threads(2).seed(9), &puzzle));
        (part, nodes)
    };
    let (parts, nodes): (Vec<_>, Vec<_>) = shards(4).map(work).unzip();
    assert_eq!(parts.into_iter().sum::<Count>(), count(&Solver::new(), &puzzle));
    let (least, most) = (nodes.iter().min().unwrap(), nodes.iter().max().unwrap());
    assert!(4 * most < 5 * least, "{nodes:?}");
}

#[test]
fn the_order_of_the_list_changes_no_count() {
    let puzzle = owen_style((5, 5), 4, 3);
    let disguise = |(number, piece): (usize, &Piece)| {
        let renamed = piece.edges().map(|edge| edge.number() * 5 % 7);
        Piece::coloured(renamed).turned(number as u8)
    };
    let disguised = Puzzle::new(puzzle.pieces().iter().rev().enumerate().map(disguise)).unwrap();
    assert_eq!(count(&Solver::new(), &disguised), count(&Solver::new(), &puzzle));
}

/// The whole count, 106,624, takes too long for a test.
#[test]
fn macmahons_squares_fill_their_frame() {
    let least_turn = |piece: Piece| (0..4).map(|turns| piece.turned(turns)).min().unwrap();
    let colouring = |code: u32| Piece::coloured([1, 3, 9, 27].map(|place| code / place % 3));
    let squares: BTreeSet<_> = (0..81).map(colouring).map(least_turn).collect();
    assert_eq!(squares.len(), 24);
    let puzzle = Puzzle::builder().size((6, 4)).border(Border::Rim).build(squares).unwrap();
    assert_solves(&Solver::new().solve(&puzzle).solved().unwrap(), &puzzle);
    assert_eq!(Solver::new().is_unique(&puzzle).solved(), Some(false));
}

#[test]
fn identical_pieces_make_one_picture() {
    let plain = Generator::new((12, 12)).colours(1).generate().unwrap();
    assert_eq!(count(&Solver::new().limits(Limits::new().nodes(10_000)), &plain), 1);
}
