//! Two-sided pieces, mirror images and shaped frames, against brute force.

use std::collections::{BTreeMap, BTreeSet};

use gridplay::jigsaw::{
    self, Border, Edge, Frame, FrameError, Generator, Impossible, Layout, Optimiser, Piece,
    PlaceError, Placement, Puzzle, PuzzleError, Shard, Solver,
};
use gridplay::search::Backtrack;
use gridplay::{Cell, Limits};
use proptest::prelude::*;

use crate::common::seeded;
use crate::optimise::brute_force::{best_merit, merit};
use crate::plain::BORDERS;

/// The edges in each cell, by row and column.
type Picture = BTreeMap<(isize, isize), [Edge; 4]>;

/// From small to large: with margins, holes, and parts that do not touch.
const FRAMES: [&str; 14] = [
    "1",
    "11",
    "101",
    "11/10",
    "1/1/1",
    "11/11",
    "011/011/000",
    "110/011",
    "010/111/010",
    "111/111",
    "11/01/11/10",
    "110/111/011",
    "111/101/111",
    "1101/1111",
];

fn place(cell: Cell) -> (isize, isize) {
    (cell.y() as isize, cell.x() as isize)
}

fn lying(puzzle: &Puzzle, edges: [Edge; 4], turns: u8, is_over: bool) -> [Edge; 4] {
    let [top, right, bottom, left] = edges;
    let mut edges =
        if is_over { [top, left, bottom, right].map(|e| puzzle.mirror(e)) } else { edges };
    edges.rotate_right(turns.into());
    edges
}

fn edges_of(puzzle: &Puzzle, laid: Placement) -> [Edge; 4] {
    lying(puzzle, puzzle.pieces()[laid.piece()].edges(), laid.turns(), laid.is_turned_over())
}

fn ways(puzzle: &Puzzle) -> impl Iterator<Item = (u8, bool)> {
    let all = (0..8).map(|way| (way % 4, way >= 4));
    all.filter(|&(turns, over)| {
        (turns == 0 || puzzle.allows_turns()) && (!over || puzzle.is_two_sided())
    })
}

fn picture(layout: &Layout) -> Picture {
    layout.placements().map(|laid| (place(laid.cell()), edges_of(layout.puzzle(), laid))).collect()
}

fn fits(puzzle: &Puzzle, laid: &Picture, (y, x): (isize, isize), edges: [Edge; 4]) -> bool {
    [(y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)].into_iter().enumerate().all(
        |(side, beside)| {
            let on_rim = !puzzle.frame().cells().any(|cell| place(cell) == beside);
            let keeps_border = match puzzle.border() {
                Border::Flat => edges[side].is_flat() == on_rim,
                Border::Rim => edges[side].is_flat() || !on_rim,
                _ => true,
            };
            keeps_border && laid.get(&beside).is_none_or(|other| other[side ^ 2].fits(edges[side]))
        },
    )
}

/// Every picture, by trying every piece in every way in every cell.
fn fill(puzzle: &Puzzle, used: u32, laid: &mut Picture, found: &mut BTreeSet<Picture>) {
    let Some(cell) = puzzle.frame().cells().nth(laid.len()) else {
        found.insert(laid.clone());
        return;
    };
    let mut tried = BTreeSet::new();
    for piece in (0..puzzle.pieces().len()).filter(|piece| used >> piece & 1 == 0) {
        for (turns, is_over) in ways(puzzle) {
            let new =
                if is_over { Placement::turned_over } else { Placement::new }(cell, piece, turns);
            let keeps =
                |hint: &Placement| *hint == new || hint.cell() != cell && hint.piece() != piece;
            let edges = edges_of(puzzle, new);
            if puzzle.hints().iter().all(keeps)
                && tried.insert(edges)
                && fits(puzzle, laid, place(cell), edges)
            {
                laid.insert(place(cell), edges);
                fill(puzzle, used | 1 << piece, laid, found);
                laid.remove(&place(cell));
            }
        }
    }
}

/// The least of the ways to lay the whole picture, each pushed to the top left.
fn canonical(puzzle: &Puzzle, picture: &Picture) -> Option<Picture> {
    let image = |(turns, is_over): (u8, bool)| -> Picture {
        let moved = |&(y, x): &(isize, isize)| {
            (0..turns).fold((y, if is_over { -x } else { x }), |(y, x), _| (x, -y))
        };
        let (top, left) =
            picture.keys().map(moved).fold((99, 99), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let entry = |(at, &edges)| {
            ((moved(at).0 - top, moved(at).1 - left), lying(puzzle, edges, turns, is_over))
        };
        picture.iter().map(entry).collect()
    };
    ways(puzzle).map(image).min()
}

prop_compose! {
    /// Puzzles under every rule, with so few edges that copies and symmetric pieces are common.
    /// `most` bounds the frames for each of the [`BORDERS`]. Some have a hint, and some are spoilt.
    pub fn puzzles(most: [usize; 3])(
        (border, frame) in (0..3_usize).prop_flat_map(move |border| (Just(BORDERS[border]), 0..most[border])),
        (turns, two_sided, is_typed) in (prop::bool::weighted(0.7), prop::bool::weighted(0.75), any::<bool>()),
        (palette, mirror) in (1..4_u32, 0..3),
        (seed, over) in any::<(u64, u8)>(),
        hint in prop::option::weighted(0.3, 0..99_usize),
        swap in prop::option::weighted(0.25, (0..99_usize, 0..99_usize)),
    ) -> Puzzle {
        let generator = Generator::with_frame(FRAMES[frame].parse().unwrap()).border(border).turns(turns).seed(seed);
        let generator = if is_typed { generator.shapes(palette) } else { generator.colours(palette) };
        let cut = generator.generate_solved().unwrap();
        let edge = if is_typed { Edge::outer } else { Edge::colour };
        let image = [edge(1), edge(1).mate(), edge(2)][mirror as usize];
        let mut rules = cut.puzzle().to_builder().two_sided(two_sided).mirror(edge(1), image);
        let listed = rules.clone().build(cut.puzzle().pieces().to_vec()).unwrap();
        let (count, is_over) = (listed.pieces().len(), |piece: usize| two_sided && over >> piece & 1 == 1);
        let turn_over = |(piece, edges): (usize, &Piece)| lying(&listed, edges.edges(), 0, is_over(piece));
        let mut edges: Vec<_> = listed.pieces().iter().enumerate().map(turn_over).collect();
        if let Some(laid) = hint.and_then(|piece| cut.find(piece % count)) {
            let lay = if is_over(laid.piece()) { Placement::turned_over } else { Placement::new };
            rules = rules.hint(lay(laid.cell(), laid.piece(), laid.turns()));
        }
        if let Some((one, other)) = swap {
            edges.as_flattened_mut().swap(one % (4 * count), other % (4 * count));
        }
        rules.build(edges.into_iter().map(Piece::new)).unwrap()
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_exact_answer_agrees_with_brute_force(puzzle in puzzles([14, 5, 9]), parts in 1..4_u32) {
        let (solver, mut pictures) = (Solver::new(), BTreeSet::new());
        fill(&puzzle, 0, &mut Picture::new(), &mut pictures);
        let count = Some((pictures.len() as u64).into());
        prop_assert_eq!(&solver.count(&puzzle).solved(), &count, "{}", puzzle);
        prop_assert_eq!(&Backtrack::new().count(&puzzle, &Layout::new(&puzzle)).solved(), &count);

        let shard = |number| solver.clone().shard(Shard::new(number, parts).unwrap()).solutions(&puzzle);
        let mut listed: Vec<_> = (1..=parts).flat_map(shard).map(|layout| picture(&layout.unwrap())).collect();
        listed.sort();
        prop_assert!(listed.iter().eq(&pictures), "{}", puzzle);

        let first = pictures.first().map(|first| canonical(&puzzle, first));
        let is_unique = first.map(|first| pictures.iter().all(|other| canonical(&puzzle, other) == first));
        prop_assert_eq!(solver.is_unique(&puzzle).solved(), is_unique, "{}", puzzle);
        let solution = solver.solve(&puzzle).solved();
        prop_assert_eq!(solution.is_some(), !pictures.is_empty());
        prop_assert!(solution.is_none_or(|layout| layout.is_solved() && pictures.contains(&picture(&layout))));
        prop_assert_eq!(puzzle.to_string().parse(), Ok(puzzle));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_best_layout_agrees_with_brute_force(puzzle in puzzles([12, 4, 8]), lost in 0..2_usize) {
        let kept = puzzle.pieces()[..puzzle.pieces().len() - lost].to_vec();
        let puzzle = puzzle.to_builder().build(kept).unwrap_or(puzzle);
        let layout = Optimiser::new().limits(Limits::new().nodes(50_000)).solve(&puzzle).best().unwrap();
        prop_assert_eq!(merit(&layout), best_merit(&puzzle), "{}\n{}", puzzle, layout);
    }
}

fn ring(side: usize) -> Frame {
    let is_cell = |cell: Cell| {
        let square = |at: usize| (2 * at + 1).abs_diff(side).pow(2);
        (side * side / 9..side * side).contains(&(square(cell.x()) + square(cell.y())))
    };
    Frame::from_fn((side, side), is_cell).unwrap()
}

#[test]
fn large_puzzles_need_few_nodes_a_piece() {
    for generator in [Generator::new((40, 40)), Generator::with_frame(ring(40))] {
        for two_sided in [false, true] {
            let cut = generator.clone().shapes(600).two_sided(two_sided).generate_solved().unwrap();
            assert!(cut.is_solved());
            assert_eq!(cut.placements().any(Placement::is_turned_over), two_sided);
            let (puzzle, limits) = (cut.puzzle(), Limits::new().nodes(400_000));
            assert!(
                Solver::new().limits(limits.clone()).solve(puzzle).solved().unwrap().is_solved()
            );

            let mut spoilt = cut.clone();
            let lost = spoilt.remove((20, 5)).unwrap().piece();
            let rest = [&puzzle.pieces()[..lost], &puzzle.pieces()[lost + 1..]].concat();
            let best =
                Optimiser::new().limits(limits).solve(&puzzle.to_builder().build(rest).unwrap());
            assert_eq!(best.solved().map(|layout| layout.matched()), Some(spoilt.matched()));
        }
    }
}

#[test]
fn what_the_rules_forbid_is_refused_with_the_cause() {
    assert_eq!("00/00".parse::<Frame>(), Err(FrameError::Empty));
    assert_eq!("11/1".parse::<Frame>(), Err(FrameError::BadRow { row: 2 }));
    assert_eq!(Frame::from_fn((usize::MAX, 2), |_| true), Err(FrameError::TooLarge));
    for (text, cause) in [
        ("frame 1x2\n0 0 0 0", "line 1: row 1 of the frame"),
        ("size 2x2\nframe 10\n0 0 0 0", "line 2: an earlier line gives another size"),
        ("frame 10\n0 0 0 0\nhint 1 0 0 0", "line 3: the hint at (1, 0) is outside"),
        ("0 0 0 0\nhint 0 0 0 0 1", "not two-sided"),
        ("mirror 1 2\nmirror 1 3\n1 1 1 1", "needs one mirror image"),
        ("mirror 1 0\n1 1 1 1", "needs one mirror image"),
        ("mirror 1\n1 1 1 1", "is not a rule"),
    ] {
        let message = text.parse::<Puzzle>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let error =
        Puzzle::builder().mirror(Edge::colour(1), Edge::outer(1)).build([Piece::typed([0; 4])]);
    assert_eq!(error, Err(PuzzleError::BadMirror { edge: Edge::colour(1) }));

    let puzzle: Puzzle = "frame 101\n0 0 0 0".parse().unwrap();
    let mut layout = Layout::new(&puzzle);
    assert_eq!(
        layout.place(Placement::turned_over((0, 0), 0, 0)),
        Err(PlaceError::TurnedOver { piece: 0 })
    );
    assert!(matches!(
        layout.place(Placement::new((1, 0), 0, 0)),
        Err(PlaceError::OutsideFrame { .. })
    ));
    assert_eq!(
        jigsaw::solve(&puzzle).unsolvable(),
        Some(Impossible::CellCount { pieces: 1, cells: 2 })
    );
    let odd: Puzzle = "mirror 1 -1\n0 1 0 0\n0 0 0 2".parse().unwrap();
    assert_eq!(
        jigsaw::solve(&odd).unsolvable(),
        Some(Impossible::UnpairedMirror { edge: Edge::outer(1) })
    );
}
