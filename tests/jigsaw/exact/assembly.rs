//! Shuffled heaps of no stated size are put together, where the textbook method fails too.

use gridplay::jigsaw::{
    self, Border, Generator, Impossible, Piece, PieceKind, Puzzle, Side, Solver,
};
use gridplay::{Limits, Size};

use crate::plain::{assert_solves, owen_style, with_pieces};

/// Only the pieces of what `generator` cuts, with no word on the frame.
fn heap(generator: Generator) -> Puzzle {
    Puzzle::new(generator.generate().unwrap().pieces().to_vec()).unwrap()
}

#[test]
fn the_size_follows_from_the_pieces() {
    let sizes =
        [(1, 1), (2, 1), (1, 7), (2, 2), (3, 3), (2, 9), (6, 4), (3, 8), (40, 25), (1, 3000)];
    for (width, height) in sizes {
        let cut = Generator::new((width, height));
        for puzzle in [cut.clone(), cut.shapes(3 * width.max(height) as u32)].map(heap) {
            assert_eq!(puzzle.size(), Size::new(width.max(height), width.min(height)));
            assert_solves(&jigsaw::solve(&puzzle).solved().unwrap(), &puzzle);
        }
    }
}

#[test]
fn without_turns_the_frame_may_stand_upright() {
    let pieces = Generator::new((3, 5)).turns(false).generate().unwrap().pieces().to_vec();
    let puzzle = Puzzle::builder().turns(false).build(pieces).unwrap();
    assert_eq!(puzzle.size(), Size::new(3, 5));
    assert_solves(&jigsaw::solve(&puzzle).solved().unwrap(), &puzzle);
}

/// The textbook walk from a corner stops once it is back there.
#[test]
fn the_middle_is_filled_after_the_border_closes() {
    for size in [(3, 3), (4, 4), (7, 5)] {
        let puzzle = heap(Generator::new(size));
        let layout = jigsaw::solve(&puzzle).solved().unwrap();
        let is_interior = |&piece: &usize| puzzle.pieces()[piece].kind() == PieceKind::Interior;
        let interior: Vec<_> = (0..puzzle.pieces().len()).filter(is_interior).collect();
        assert_eq!(interior.len(), (size.0 - 2) * (size.1 - 2));
        for piece in interior {
            assert!(Side::ALL.into_iter().all(|side| layout.attached(piece, side).is_some()));
        }
    }
}

/// The textbook walk waits for ever for a piece that fits.
#[test]
fn the_search_ends_when_nothing_fits() {
    // Every count is right, but the two ends of the row fit only each other.
    let pieces = [[0, 1, 0, 0], [0, 0, 0, -1], [0, 2, 0, -3], [0, 3, 0, -2]].map(Piece::typed);
    let puzzle = Puzzle::new(pieces).unwrap();
    let solver = Solver::new().limits(Limits::new().nodes(1000));
    assert_eq!(solver.solve(&puzzle).unsolvable(), Some(Impossible::Exhausted));
}

/// The textbook walk keeps the first piece that fits, which here is the far end of the row.
#[test]
fn a_first_fit_that_is_wrong_is_taken_back() {
    let pieces = [[0, 1, 0, 0], [0, 0, 0, -1], [0, 2, 0, -1], [0, 1, 0, -2]].map(Piece::typed);
    for first in 0..4 {
        let puzzle = Puzzle::new(pieces.into_iter().cycle().skip(first).take(4)).unwrap();
        assert_solves(&jigsaw::solve(&puzzle).solved().unwrap(), &puzzle);
    }
}

#[test]
fn unique_shapes_that_link_up_wrongly_are_no_solution() {
    let puzzle = Generator::new((5, 4)).generate().unwrap();
    let is_interior = |piece: &Piece| piece.kind() == PieceKind::Interior;
    let inner = puzzle.pieces().iter().position(is_interior).unwrap();
    let mut pieces = puzzle.pieces().to_vec();
    let [top, right, bottom, left] = pieces[inner].edges();
    pieces[inner] = Piece::new([top, left, bottom, right]);
    assert_eq!(
        jigsaw::solve(&with_pieces(&puzzle, pieces)).unsolvable(),
        Some(Impossible::Exhausted)
    );
}

#[test]
fn large_jigsaws_take_few_nodes_a_piece() {
    let large = [
        Generator::new((200, 150)),
        Generator::new((60, 60)).shapes(90),
        Generator::new((40, 40)).border(Border::None),
        Generator::new((40, 30)).shapes(60).turns(false),
        Generator::new((30, 30)).colours(2),
    ];
    for generator in large {
        let puzzle = generator.generate().unwrap();
        let solver = Solver::new().limits(Limits::new().nodes(200 * puzzle.size().area() as u64));
        let outcome = solver.solve(&puzzle);
        assert!(outcome.is_solved(), "{generator:?}");
        assert_solves(&outcome.solved().unwrap(), &puzzle);
    }
}

/// A plain scan needs a few hundred nodes for some of these and billions for others.
#[test]
fn restarts_even_out_the_luck_of_the_list() {
    let solver = Solver::new().limits(Limits::new().nodes(20_000_000));
    for seed in 0..20 {
        let puzzle = owen_style((10, 8), 3, seed);
        assert_solves(&solver.solve(&puzzle).solved().unwrap(), &puzzle);
    }
}

#[test]
fn the_seed_alone_chooses_among_solutions() {
    let puzzle = owen_style((6, 6), 2, 0);
    let solve = |seed| Solver::new().seed(seed).solve(&puzzle).solved().unwrap();
    assert_eq!(solve(1), solve(1));
    assert_ne!(solve(1), solve(2));
}

#[test]
fn your_own_edges_need_only_name_their_mates() {
    let mate = |edge: &&str| match *edge {
        "head" => Some("tail"),
        "tail" | "stray" => Some("head"),
        "sky" => Some("sky"),
        _ => None,
    };
    let cards = [["-", "head", "sky", "-"], ["-", "-", "sky", "tail"]].repeat(2);
    let puzzle = Puzzle::builder().build_with_mates(cards, mate).unwrap();
    assert_solves(&jigsaw::solve(&puzzle).solved().unwrap(), &puzzle);
    assert_eq!(puzzle.to_string().parse(), Ok(puzzle));

    let error = Puzzle::builder().build_with_mates([["-", "stray", "-", "-"]], mate).unwrap_err();
    assert_eq!(error.to_string(), "the right edge of piece 0 is not the mate of its mate");
}
