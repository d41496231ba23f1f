//! Pieces, layouts built by hand, and the laws of the traits.

use gridplay::jigsaw::{
    Edge, Generator, Layout, MatchedJoins, Piece, PieceKind, PlaceError, Placement, Puzzle, Side,
};
use gridplay::search::laws;
use gridplay::{Cell, Size, search};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{SMALL, TINY, assert_solves, puzzles};

#[test]
fn only_mates_fit() {
    let edges = [Edge::FLAT, Edge::outer(1), Edge::inner(1), Edge::inner(2), Edge::colour(1)];
    let fitting = |one: usize| (0..5).filter(|&other| edges[one].fits(edges[other])).collect();
    let fits: [Vec<usize>; 5] = std::array::from_fn(fitting);
    assert_eq!(fits, [vec![0], vec![2], vec![1], vec![], vec![4]]);
}

#[test]
fn turning_keeps_the_kind_of_a_piece() {
    for (edges, kind) in [
        ([0, 0, 1, 2], PieceKind::Corner),
        ([0, 0, 0, 2], PieceKind::Corner),
        ([0, 3, 1, 2], PieceKind::Border),
        ([0, 3, 0, 2], PieceKind::Border),
        ([4, 3, 1, 2], PieceKind::Interior),
    ] {
        let piece = Piece::coloured(edges);
        assert!((0..4).all(|turns| piece.turned(turns).kind() == kind));
        assert_eq!(piece.turned(255).turned(1), piece);
        assert_eq!(piece.turned(1).edge(Side::Right), piece.edge(Side::Top));
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let text = "3 1\nno-turns\n0 1 0 0\n0 2 0 1\n0 0 0 2\nhint 0 0 0 0";
    let mut layout = Layout::new(&text.parse().unwrap());
    let before = layout.clone();
    let (hinted, empty, outside) = (Cell::new(0, 0), Cell::new(1, 0), Cell::new(usize::MAX, 0));
    let outside_frame = PlaceError::OutsideFrame { cell: outside, size: Size::new(3, 1) };
    let flat_inside = Placement::new(empty, 2, 0);
    for (placement, error) in [
        (Placement::new(outside, 1, 0), outside_frame),
        (Placement::new(empty, 3, 0), PlaceError::NoSuchPiece { piece: 3 }),
        (Placement::new(hinted, 1, 0), PlaceError::Occupied { cell: hinted }),
        (Placement::new(empty, 0, 0), PlaceError::AlreadyLaid { piece: 0, cell: hinted }),
        (Placement::new(empty, 1, 2), PlaceError::Turned { piece: 1 }),
        (flat_inside, PlaceError::BreaksBorder { placement: flat_inside }),
    ] {
        assert!(!layout.fits(placement));
        assert_eq!(layout.place(placement), Err(error));
    }
    assert_eq!(layout.remove(outside), Err(outside_frame));
    assert_eq!(layout.remove(empty), Err(PlaceError::Empty { cell: empty }));
    assert_eq!(layout.remove(hinted), Err(PlaceError::Hint { cell: hinted }));
    assert_eq!(layout, before);
}

#[test]
fn joins_are_counted_right_and_wrong() {
    let mut layout = Generator::new((3, 3)).generate_solved().unwrap();
    assert_eq!((layout.matched(), layout.mismatched(), layout.is_solved()), (12, 0, true));

    let middle = layout.remove((1, 1)).unwrap();
    assert_eq!((layout.matched(), layout.mismatched(), layout.is_solved()), (8, 0, false));
    assert_eq!(layout.unplaced().collect::<Vec<_>>(), [middle.piece()]);
    assert!(layout.fits(middle));

    let askew = Placement::new((1, 1), middle.piece(), middle.turns() + 1);
    assert!(!layout.fits(askew));
    layout.place(askew).unwrap();
    assert_eq!((layout.matched(), layout.mismatched(), layout.is_solved()), (8, 4, false));
}

#[test]
fn attached_edges_are_mates_both_ways() {
    let layout = Generator::new((4, 3)).generate_solved().unwrap();
    let edge =
        |at: gridplay::jigsaw::PieceSide| layout.puzzle().pieces()[at.piece()].edge(at.side());
    for join in layout.joins() {
        let [near, far] = join.sides();
        assert_eq!([near.piece(), far.piece()], join.placements().map(Placement::piece));
        assert!(edge(near).fits(edge(far)));
        assert_eq!(layout.attached(near.piece(), near.side()), Some(far));
        assert_eq!(layout.attached(far.piece(), far.side()), Some(near));
    }
    assert_eq!(layout.joins().count(), 17);
    assert_eq!(layout.attached(12, Side::Top), None);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_laws_of_the_traits_hold(puzzle in puzzles(SMALL, 2)) {
        let start = Layout::new(&puzzle);
        laws::check_puzzle(&puzzle, &start).unwrap();
        laws::check_scorer(&puzzle, &start, || MatchedJoins).unwrap();
    }

    /// Of layouts that look alike the branches keep one, so the pieces here all differ.
    #[test]
    fn branches_keep_every_solution(puzzle in puzzles(TINY, 3)) {
        let looks = puzzle.pieces().iter().flat_map(|piece| (0..4).map(|t| piece.turned(t)));
        let looks: std::collections::HashSet<_> = looks.collect();
        prop_assume!(looks.len() == 4 * puzzle.pieces().len());
        laws::check_branches_keep_solutions(&puzzle, &Layout::new(&puzzle)).unwrap();
    }
}

#[test]
fn the_generic_searches_solve_a_jigsaw() {
    let puzzle: Puzzle = Generator::new((3, 3)).shapes(4).generate().unwrap();
    let start = Layout::new(&puzzle);
    let outcomes = [
        search::bfs(&puzzle, &start),
        search::backtrack(&puzzle, &start),
        search::beam(&puzzle, &start, MatchedJoins),
    ];
    for outcome in outcomes {
        assert_solves(outcome.solved().unwrap().state(), &puzzle);
    }
}

#[test]
fn a_layout_of_another_puzzle_is_searched_by_its_own_rules() {
    let [small, large] = [(1, 1), (3, 2)].map(|size| Generator::new(size).generate().unwrap());
    for (puzzle, other) in [(&small, &large), (&large, &small)] {
        let start = Layout::new(other);
        assert_eq!(search::backtrack(puzzle, &start), search::backtrack(other, &start));
        let beam = |rules| search::beam(rules, &start, MatchedJoins);
        assert!(beam(puzzle).is_solved());
    }
}
