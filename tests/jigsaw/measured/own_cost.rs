//! Assembly by a user's own cost.

use gridplay::jigsaw::{self, Assembler, AssemblyError, AssemblyStatus, EdgeCost, PieceSide, Side};
use gridplay::{Limits, Size};
use proptest::prelude::*;

use super::cut::Dice;
use crate::common::seeded;

/// Square tiles in reading order, with the colour along each side and no flat rim.
struct Tiles {
    colours: Vec<[[f32; 3]; 4]>,
    /// The cost for a distance between two colours.
    cost: fn(f64) -> f64,
    describe: fn(PieceSide, [f32; 3]) -> Vec<f32>,
}

impl Tiles {
    fn new(width: usize, height: usize) -> Self {
        let mut dice = Dice::new(1);
        let mut colours: Vec<[[f32; 3]; 4]> = Vec::new();
        for tile in 0..width * height {
            let mut sides = [[0; 3]; 4].map(|side| side.map(|_| dice.within(100.0) as f32));
            let mut near = |colour: [f32; 3]| colour.map(|part| part + dice.within(2.0) as f32);
            if tile >= width {
                sides[0] = near(colours[tile - width][2]);
            }
            if tile % width > 0 {
                sides[3] = near(colours[tile - 1][1]);
            }
            colours.push(sides);
        }
        Self { colours, cost: |distance| distance, describe: |_, colour| colour.to_vec() }
    }

    fn colour(&self, at: PieceSide) -> [f32; 3] {
        self.colours[at.piece()][at.side() as usize]
    }
}

impl EdgeCost for Tiles {
    fn pieces(&self) -> usize {
        self.colours.len()
    }

    fn is_flat(&self, _: PieceSide) -> bool {
        false
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        assert!(a.piece() < b.piece());
        let squares = self.colour(a).into_iter().zip(self.colour(b)).map(|(a, b)| (a - b).powi(2));
        (self.cost)(squares.sum::<f32>().sqrt().into())
    }

    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        (self.describe)(side, self.colour(side))
    }
}

#[test]
fn any_scale_of_cost_lays_a_picture_without_a_rim() {
    let costs: [fn(f64) -> f64; 6] = [
        |distance| distance,
        |distance| distance * distance * 1e-20,
        |distance| distance.ln() - 1000.0,
        |distance| -(-distance / 10.0).exp(),
        |distance| if distance < 4.0 { 0.0 } else { 1.0 },
        |distance| if distance < 4.0 { distance } else { f64::INFINITY },
    ];
    for (number, cost) in costs.into_iter().enumerate() {
        let assembly =
            jigsaw::assemble(&Tiles { cost, ..Tiles::new(12, 9) }).unwrap().best().unwrap();
        assert_eq!((assembly.size(), assembly.is_full()), (Size::new(12, 9), true), "{number}");
        let apart = |join: jigsaw::Seam| join.sides()[0].piece().abs_diff(join.sides()[1].piece());
        assert!(assembly.joins().all(|join| [1, 12].contains(&apart(join))), "{number}");
    }
}

#[test]
fn ties_leave_no_holes() {
    let with = |describe| Tiles { cost: |_| 1.0, describe, ..Tiles::new(24, 18) };
    for tiles in [with(|_, _| Vec::new()), with(|_, _| vec![0.0])] {
        let assembler = Assembler::new().size((24, 18)).turns(false);
        let assembly = assembler.assemble(&tiles).unwrap().best().unwrap();
        assert_eq!(assembly.status(), AssemblyStatus::Uncertain);
        assert!(assembly.joins().all(|join| join.lead() == Some(0.0)));
    }
}

#[test]
fn a_complete_heap_is_all_laid_whatever_it_costs() {
    for (pieces, size) in [(35, None), (35, Some((5, 7))), (30, Some((6, 6))), (13, None)] {
        let costs = (0..50).map(f64::from).collect();
        let assembler = size.into_iter().fold(Assembler::new().complete(true), Assembler::size);
        let outcome = assembler.assemble(&Noise { pieces, costs, flat_one_in: usize::MAX });
        let assembly = outcome.unwrap().best().unwrap();
        assert_eq!(assembly.placements().count(), pieces);
        assert_eq!(assembly.status() == AssemblyStatus::Uncertain, pieces != 30);
    }
}

#[test]
fn refuses_costs_and_descriptors_that_are_not_numbers() {
    let error = |tiles: Tiles| jigsaw::assemble(&tiles).unwrap_err();
    for cost in [(|_| f64::NAN) as fn(_) -> _, |_| f64::NEG_INFINITY] {
        assert!(matches!(error(Tiles { cost, ..Tiles::new(3, 2) }), AssemblyError::BadCost { .. }));
    }
    let side = PieceSide::new(0, Side::Top);
    let nan = Tiles { describe: |_, _| vec![f32::NAN], ..Tiles::new(3, 2) };
    assert_eq!(error(nan), AssemblyError::BadDescriptor { side });
    let long = Tiles { describe: |_, _| vec![0.0; 1025], ..Tiles::new(3, 2) };
    assert_eq!(error(long), AssemblyError::DescriptorLength { side, length: 1025 });
    let uneven = Tiles { describe: |side, _| vec![0.0; side.piece()], ..Tiles::new(3, 2) };
    let side = PieceSide::new(1, Side::Top);
    assert_eq!(error(uneven), AssemblyError::DescriptorLength { side, length: 1 });
}

/// Pieces whose sides are random points in six dimensions.
struct Strangers(Vec<[[f32; 6]; 4]>);

impl EdgeCost for Strangers {
    fn pieces(&self) -> usize {
        self.0.len()
    }

    fn is_flat(&self, _: PieceSide) -> bool {
        false
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let [a, b] = [a, b].map(|at| self.0[at.piece()][at.side() as usize]);
        a.iter().zip(b).map(|(a, b)| f64::from(a - b).powi(2)).sum()
    }

    fn descriptor(&self, at: PieceSide) -> Vec<f32> {
        self.0[at.piece()][at.side() as usize].to_vec()
    }
}

#[test]
fn under_one_heap_of_strangers_in_thirty_gets_a_sure_join_at_any_size() {
    let mut dice = Dice::new(1);
    for (pieces, heaps) in [(2, 120), (3, 120), (5, 120), (12, 30), (300, 2)] {
        for turns in [false, true] {
            let mut is_fooled = || {
                let piece = |_| [0; 4].map(|_| [0; 6].map(|_| dice.within(1.0) as f32));
                let heap = Strangers((0..pieces).map(piece).collect());
                let assembly =
                    Assembler::new().turns(turns).assemble(&heap).unwrap().best().unwrap();
                !assembly.other_groups().is_empty() || assembly.joins().any(|j| !j.is_doubtful())
            };
            let fooled = (0..heaps).filter(|_| is_fooled()).count();
            assert!(30 * fooled <= heaps, "{fooled} of {heaps} heaps of {pieces}");
        }
    }
}

/// Costs and flat sides with no picture behind them.
struct Noise {
    pieces: usize,
    costs: Vec<f64>,
    flat_one_in: usize,
}

impl EdgeCost for Noise {
    fn pieces(&self) -> usize {
        self.pieces
    }

    fn is_flat(&self, at: PieceSide) -> bool {
        Dice::new(4 * at.piece() as u64 + at.side() as u64).below(self.flat_one_in) == 0
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        assert!(!self.is_flat(a) && !self.is_flat(b));
        let seed =
            [a, b].iter().fold(0, |seed, at| 1000 * seed + 4 * at.piece() + at.side() as usize);
        self.costs[Dice::new(seed as u64).below(self.costs.len())]
    }
}

#[test]
fn refuses_heaps_and_frames_out_of_range() {
    let heap = |pieces| Noise { pieces, costs: vec![0.0], flat_one_in: 9 };
    assert_eq!(jigsaw::assemble(&heap(0)), Err(AssemblyError::NoPieces));
    assert_eq!(jigsaw::assemble(&heap(usize::MAX)), Err(AssemblyError::TooManyPieces));
    for size in [Size::new(0, 3), Size::new(usize::MAX, 2)] {
        assert_eq!(
            Assembler::new().size(size).assemble(&heap(6)),
            Err(AssemblyError::BadSize { size })
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn senseless_costs_still_give_a_sound_assembly(
        pieces in 1..30_usize,
        costs in prop::collection::vec(
            prop_oneof![0.0..9.0, prop::sample::select(&[f64::MAX, f64::MIN, f64::INFINITY][..])],
            1..20,
        ),
        flat_one_in in prop::sample::select(&[1, 2, 5, 1000][..]),
        size in prop::option::of((1..7_usize, 1..7_usize)),
        turns: bool,
        complete: bool,
        nodes in 0..20_000_u64,
    ) {
        let noise = Noise { pieces, costs, flat_one_in };
        let assembler = Assembler::new().turns(turns).complete(complete).limits(Limits::new().nodes(nodes));
        let assembler = size.into_iter().fold(assembler, Assembler::size);
        let Some(assembly) = assembler.assemble(&noise).unwrap().best() else { return Ok(()) };
        prop_assert!(size.is_none_or(|size| assembly.size() == size.into()));
        let laid = assembly.placements().count();
        prop_assert_eq!(laid + assembly.unplaced().count(), pieces);
        prop_assert_eq!(laid + assembly.holes().count(), assembly.size().area());
        prop_assert!(turns || assembly.placements().all(|laid| laid.turns() == 0));
        let beside = assembly.placements().flat_map(|laid| {
            let (x, y) = laid.cell().into();
            [assembly.get((x + 1, y)), assembly.get((x, y + 1))]
        });
        prop_assert_eq!(assembly.joins().count(), beside.flatten().count());
        for join in assembly.joins() {
            let [a, b] = join.sides();
            let is_forced = complete && (noise.is_flat(a) || noise.is_flat(b));
            let cost = if is_forced { 1e300 } else { noise.cost(a.min(b), a.max(b)) };
            prop_assert!(cost.is_finite() && join.cost() == cost);
        }
    }
}
