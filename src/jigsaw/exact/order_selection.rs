//! Chooses the order in which to fill a puzzle's cells, by successive halving on estimates of the
//! size of each order's search tree.

use std::sync::Arc;

use super::batch::Program;
use super::plan::Plan;
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::compiled::{CellOrder, Compiled, Pattern, Pin};
use crate::{Cell, Stop};

/// For each round of successive halving, the number of search states that are sampled at each depth
/// to estimate a cell order's tree size. Each round keeps the best third of the orders.
const SAMPLES: [usize; 3] = [64, 512, 4096];
/// The default patterns in which to fill the cells, used when search tree sizes are not estimated.
/// They differ widely, and each is good for most puzzles.
const USUAL: [Pattern; 3] = [Pattern::Square, Pattern::RimThen(&Pattern::Peel), Pattern::Peel];
/// Fills the border first, and then the interior row by row. It is not a default pattern, but
/// competes with the others when search tree sizes are estimated.
const RIM_THEN_ROWS: Pattern = Pattern::RimThen(&Pattern::Rows { head: 0, tail: 0 });

/// The cell orders for one search, ranked by the expected size of their search trees.
#[derive(Debug)]
pub(super) struct Ranking {
    /// The corner piece that this search fixes to break symmetry, if any.
    pub(super) pin: Option<Pin>,
    /// The cell orders, most promising first. Never empty.
    pub(super) orders: Vec<CellOrder>,
    /// The estimated node count of an exhaustive search that uses the best-ranked cell order, or
    /// infinity if unknown.
    pub(super) nodes: f64,
}

impl Ranking {
    /// A default ranking of cell orders, made without estimating tree sizes: the [`USUAL`]
    /// patterns, with rows running along the frame's short side.
    pub(super) fn usual(compiled: &Compiled, pin: Option<Pin>) -> Self {
        let start = pin.map_or(Cell::new(0, 0), |pin| pin.cell);
        let size = compiled.puzzle.size();
        let view = CellOrder::views(start, size)[usize::from(size.width() > size.height())];
        let orders = USUAL.map(|pattern| CellOrder { pattern, view }).to_vec();
        Self { pin, orders, nodes: f64::INFINITY }
    }

    /// Ranks the orders in which to fill the cells, by successive halving on estimates of their
    /// search trees' sizes. `pin` is the corner piece that is fixed to break symmetry, if any. The
    /// result depends only on the puzzle and `pin`, so processes that share a count of solutions
    /// (shards) all get the same ranking.
    pub(super) fn estimated(
        compiled: &Arc<Compiled>,
        pin: Option<Pin>,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let usual = Self::usual(compiled, pin).orders;
        let unusual = all_orders(compiled, pin).filter(|order| !usual.contains(order));
        let orders = usual.iter().copied().chain(unusual);
        let mut ranked: Vec<_> = orders.map(|order| (order, f64::INFINITY)).collect();
        if Program::suits(compiled) {
            let mut estimate = |order, sample| {
                let program = Program::compile(&Plan::new(compiled, pin, order, meter)?, meter)?;
                program.map_or(Ok(f64::INFINITY), |program| program.estimate(sample, meter))
            };
            ranked[0].1 = estimate(usual[0], SAMPLES[0])?;
            let mut contenders = ranked.len();
            for sample in SAMPLES {
                let cost = (contenders * sample * compiled.puzzle.frame().area()) as f64;
                // Stop refining the estimates once the next round would cost more than a sixteenth
                // as many nodes as the whole search is estimated to take with the best cell order.
                if ranked[0].1 < 16.0 * cost {
                    break;
                }
                for (order, nodes) in &mut ranked[..contenders] {
                    *nodes = estimate(*order, sample)?;
                }
                ranked[..contenders].sort_by_number(|order| order.1);
                contenders = contenders.div_ceil(3);
            }
        }
        let orders = ranked.iter().map(|&(order, _)| order).collect();
        Ok(Self { pin, orders, nodes: ranked[0].1 })
    }
}

/// All orders of filling the cells whose search trees are worth estimating. If `pin` fixes a piece
/// in a corner, they all start there. Otherwise there are orders from each corner, or from just one
/// if rotating the board makes the corners equivalent.
fn all_orders(compiled: &Compiled, pin: Option<Pin>) -> impl Iterator<Item = CellOrder> {
    let puzzle = &compiled.puzzle;
    let size = puzzle.size();
    let are_corners_alike =
        puzzle.allows_turns() && puzzle.frame().is_rectangle() && puzzle.hints().is_empty();
    let starts = match pin {
        Some(pin) => vec![pin.cell],
        None if are_corners_alike => vec![Cell::new(0, 0)],
        None => puzzle.frame().corners().to_vec(),
    };
    starts.into_iter().flat_map(move |start| CellOrder::views(start, size)).flat_map(move |view| {
        let rows = view.size(size).height();
        let tails = [0, 2, 3, 4, 5, 6].into_iter().filter(move |&tail| tail + 1 < rows.max(2));
        let patterns = tails.map(|tail| Pattern::Rows { head: 0, tail });
        patterns.chain(USUAL).chain([RIM_THEN_ROWS]).map(move |pattern| CellOrder { pattern, view })
    })
}
