//! Assembly by the cost for outlines.

use gridplay::jigsaw::{
    self, Assembler, Assembly, EdgeCost, Outline, OutlineError, PieceSide, Scan, ScanError, Side,
};
use gridplay::{Cancel, Limits, Size, Stop};
use proptest::prelude::*;

use super::cut::{Traced, cut, is_true, scan, true_joins};
use crate::common::seeded;

fn assemble(pieces: &[Traced]) -> Assembly {
    jigsaw::assemble(&scan(pieces)).unwrap().best().unwrap()
}

fn moved(outline: &Outline, by: impl Fn([f64; 2]) -> [f64; 2]) -> Outline {
    let points = outline.points().iter().copied().map(by);
    if outline.is_flat() { Outline::flat(points) } else { Outline::new(points) }.unwrap()
}

/// A scan that offers no descriptors, so that every pair is compared.
struct EveryPair(Scan);

impl EdgeCost for EveryPair {
    fn pieces(&self) -> usize {
        self.0.pieces()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.0.is_flat(side)
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        self.0.cost(a, b)
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn lays_every_join_with_descriptors_or_without(width in 1..9_usize, height in 1..9_usize, seed: u64) {
        let pieces = cut((width, height), 1.5, seed);
        let plain = jigsaw::assemble(&EveryPair(scan(&pieces))).unwrap().best().unwrap();
        for assembly in [assemble(&pieces), plain] {
            prop_assert_eq!(assembly.size(), Size::new(width.max(height), width.min(height)));
            prop_assert_eq!(true_joins(&assembly, &pieces), 2 * width * height - width - height);
            prop_assert!(assembly.joins().all(|join| !join.is_doubtful()));
        }
    }

    #[test]
    fn missing_pieces_leave_holes_and_foreign_ones_are_left_over(
        width in 8..16_usize,
        missing in 0..5_usize,
        foreign in 0..5_usize,
        seed: u64,
    ) {
        let mut pieces = cut((width, 8), 1.5, seed).split_off(missing);
        let own = pieces.len();
        let strangers = cut((6, 6), 1.5, !seed).into_iter().take(foreign);
        pieces.extend(strangers.map(|piece| Traced { home: None, ..piece }));
        let assembly = assemble(&pieces);
        prop_assert_eq!(assembly.size(), Size::new(width, 8));
        prop_assert!(assembly.unplaced().eq(own..own + foreign), "\n{}", assembly);
        prop_assert_eq!(assembly.holes().count(), missing);
        prop_assert!(assembly.joins().all(|join| is_true(join, &pieces)));
    }
}

#[test]
fn work_grows_as_the_pieces_do() {
    let [small, large] = [(20, 10), (50, 40)].map(|size| {
        let (pieces, mut nodes) = (cut(size, 2.0, 1), 0);
        let outcome =
            Assembler::new().assemble_with_progress(&scan(&pieces), |now| nodes = now.nodes);
        let assembly = outcome.unwrap().best().unwrap();
        assert_eq!(true_joins(&assembly, &pieces), 2 * pieces.len() - size.0 - size.1);
        nodes
    });
    assert!(large < 15 * small, "{small} and {large} nodes");
}

#[test]
fn a_damaged_side_is_laid_and_doubted() {
    let mut pieces = cut((8, 6), 1.0, 3);
    let is_inner = |piece: &Traced| !piece.sides.iter().any(Outline::is_flat);
    let damaged = pieces.iter().position(is_inner).unwrap();
    let points = pieces[damaged].sides[0].points();
    pieces[damaged].sides[0] = Outline::new([&points[..9], &points[22..]].concat()).unwrap();
    let (scan, assembly) = (scan(&pieces), assemble(&pieces));
    assert_eq!(true_joins(&assembly, &pieces), 82);
    for join in assembly.joins() {
        let [a, b] = join.sides();
        assert_eq!(join.cost(), scan.cost(a.min(b), a.max(b)));
        assert_eq!(join.is_doubtful(), [a, b].contains(&PieceSide::new(damaged, Side::Top)));
    }
    let svg = scan.to_svg(&assembly);
    assert_eq!((svg.matches("<polygon").count(), svg.matches("doubtful").count()), (48, 2));
}

#[test]
fn neither_the_unit_nor_the_place_of_a_side_matters() {
    for unit in [1e-6, 1e6] {
        let mut pieces = cut((6, 5), 1.0, 4);
        for (number, side) in (0..).zip(pieces.iter_mut().flat_map(|piece| &mut piece.sides)) {
            *side = moved(side, |[x, y]| [(1000.0 * f64::from(number) - y) * unit, x * unit]);
        }
        assert_eq!(true_joins(&assemble(&pieces), &pieces), 49);
    }
}

#[test]
fn keeps_a_given_frame_and_fixed_turns() {
    let mut pieces = cut((4, 7), 1.0, 5);
    let sized = Assembler::new().size((4, 7)).assemble(&scan(&pieces)).unwrap().best().unwrap();
    assert_eq!((sized.size(), true_joins(&sized, &pieces)), (Size::new(4, 7), 45));

    pieces.iter_mut().for_each(|piece| piece.sides.rotate_right(piece.home.unwrap().1.into()));
    let upright = Assembler::new().turns(false).assemble(&scan(&pieces)).unwrap().best().unwrap();
    for (number, piece) in pieces.iter().enumerate() {
        let laid = upright.find(number).unwrap();
        assert_eq!((laid.cell(), laid.turns()), (piece.home.unwrap().0, 0));
    }
}

#[test]
fn each_limit_stops_it() {
    let (pieces, cancelled) = (cut((10, 10), 1.0, 6), Cancel::new());
    let scan = scan(&pieces);
    cancelled.cancel();
    for (limits, stop) in [
        (Limits::new().nodes(1000), Stop::Nodes),
        (Limits::new().time(std::time::Duration::ZERO), Stop::Time),
        (Limits::new().memory(10_000), Stop::Memory),
        (Limits::new().cancel(&cancelled), Stop::Cancelled),
    ] {
        assert_eq!(Assembler::new().limits(limits).assemble(&scan), Ok(stop.into()));
    }

    let token = Cancel::new();
    let assembler = Assembler::new().limits(Limits::new().cancel(&token));
    let outcome = assembler.assemble_with_progress(&scan, |now| {
        if now.laid >= 40 {
            token.cancel();
        }
    });
    assert_eq!(outcome.as_ref().unwrap().stopped(), Some(Stop::Cancelled));
    let part = outcome.unwrap().best().unwrap();
    assert!((30..70).contains(&part.placements().count()), "{part}");
    assert!(part.joins().all(|join| is_true(join, &pieces)));
}

#[test]
fn refuses_degenerate_outlines() {
    assert_eq!(Outline::new([]), Err(OutlineError::TooFewPoints));
    assert_eq!(Outline::flat([[1.0, 2.0]]), Err(OutlineError::TooFewPoints));
    assert_eq!(Outline::new([[1.0, 2.0], [5.0, 5.0], [1.0, 2.0]]), Err(OutlineError::NoSpan));
    assert_eq!(Outline::new((0..).map(|x| [f64::from(x), 0.0])), Err(OutlineError::TooManyPoints));
    for bad in [f64::NAN, f64::INFINITY, -1e300] {
        let outline = Outline::new([[0.0, 0.0], [1.0, bad], [2.0, 0.0]]);
        assert_eq!(outline, Err(OutlineError::BadCoordinate { point: 1 }));
    }
}

#[test]
fn refuses_scans_that_would_be_misread() {
    let whole: Vec<_> = cut((3, 2), 0.0, 7).into_iter().map(|piece| piece.sides).collect();
    let with_second = |by: fn([f64; 2]) -> [f64; 2]| {
        let mut pieces = whole.clone();
        pieces[1] = pieces[1].each_ref().map(|side| moved(side, by));
        Scan::new(pieces)
    };
    assert_eq!(with_second(|[x, y]| [x, -y]), Err(ScanError::Anticlockwise { piece: 1 }));
    let side = PieceSide::new(1, Side::Top);
    assert_eq!(
        with_second(|point| point.map(|at| at * 500.0)),
        Err(ScanError::OutOfScale { side })
    );
    assert_eq!(Scan::new([]), Err(ScanError::NoPieces));
    let line = Outline::new([[0.0, 0.0], [1.0, 0.0]]).unwrap();
    let endless = std::iter::repeat_with(|| [0; 4].map(|_| line.clone()));
    assert_eq!(Scan::new(endless), Err(ScanError::TooManyPieces));
}

/// `outline` moved out of its piece by `offset`, as a wrong threshold does.
fn swollen(outline: &Outline, offset: f64) -> Outline {
    let points = outline.points();
    let moved = (0..points.len()).map(|i| {
        let ([x, y], [ax, ay]) = (points[i], points[i.saturating_sub(1)]);
        let [bx, by] = points[(i + 1).min(points.len() - 1)];
        let step = offset / (bx - ax).hypot(by - ay);
        [x + step * (by - ay), y - step * (bx - ax)]
    });
    if outline.is_flat() { Outline::flat(moved) } else { Outline::new(moved) }.unwrap()
}

#[test]
fn allows_for_outlines_that_are_all_too_large_or_small() {
    for offset in [-11.0, -4.0, 0.0, 7.0, 12.0] {
        let mut pieces = cut((12, 10), 1.0, 8);
        let sides = pieces.iter_mut().flat_map(|piece| &mut piece.sides);
        sides.for_each(|side| *side = swollen(side, offset));
        let found = scan(&pieces).offset();
        assert!((found - offset).abs() < 1.0, "{found} for {offset}");
        assert_eq!(true_joins(&assemble(&pieces), &pieces), 218);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sides_out_of_order_or_backwards_are_put_right(
        order in Just([1, 2, 3]).prop_shuffle(),
        is_reversed: [bool; 4],
        seed: u64,
    ) {
        let traced = cut((3, 3), 1.0, seed).remove(0).sides;
        let traced = traced.map(|side| side.with_colours([[1; 3], [2; 3]]));
        let mixed = [0, order[0], order[1], order[2]].map(|number| {
            let side = &traced[number];
            let points = side.points().iter().rev().copied();
            let backwards = if side.is_flat() { Outline::flat(points) } else { Outline::new(points) };
            let backwards = backwards.unwrap().with_colours([[2; 3], [1; 3]]);
            if is_reversed[number] { backwards } else { side.clone() }
        });
        // All backwards and in reverse order is a piece traced anticlockwise.
        prop_assume!(order != [3, 2, 1] || is_reversed != [true; 4]);
        prop_assert_eq!(Scan::new([mixed]), Scan::new([traced]));
    }
}
