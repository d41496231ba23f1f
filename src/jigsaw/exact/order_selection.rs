//! Chooses the order of cells for a puzzle, by successive halving on estimates of the search's size.

use std::sync::Arc;

use super::batch::Program;
use super::plan::Plan;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{CellOrder, Compiled, Pattern, Pin};
use crate::{Cell, Stop};

/// The states a step that each round of estimates follows. A round keeps the best third.
const SAMPLES: [usize; 3] = [64, 512, 4096];
/// A few different patterns that are good for most puzzles.
const USUAL: [Pattern; 3] = [Pattern::Square, Pattern::RimThen(&Pattern::Peel), Pattern::Peel];
const RIM_THEN_ROWS: Pattern = Pattern::RimThen(&Pattern::Rows { head: 0, tail: 0 });

/// The orders in which to search one case of the symmetry breaking.
#[derive(Clone, Debug)]
pub(super) struct Ranking {
    pub(super) pin: Option<Pin>,
    /// At least one, the most promising first.
    pub(super) orders: Vec<CellOrder>,
    /// About how many nodes a whole search in the first has; infinite if that is not known.
    pub(super) nodes: f64,
}

impl Ranking {
    /// The usual patterns with their rows along the short side, without any estimate.
    pub(super) fn usual(compiled: &Compiled, pin: Option<Pin>) -> Self {
        let (start, size) = (pin.map_or(Cell::new(0, 0), |pin| pin.cell), compiled.puzzle.size());
        let view = CellOrder::views(start, size)[usize::from(size.width() > size.height())];
        let orders = USUAL.map(|pattern| CellOrder { pattern, view }).to_vec();
        Self { pin, orders, nodes: f64::INFINITY }
    }

    /// Estimates stop when they would cost more than a small part of the search. The result depends
    /// on nothing but the puzzle.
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
                if ranked[0].1 < 16.0 * cost {
                    break;
                }
                for (order, nodes) in &mut ranked[..contenders] {
                    *nodes = estimate(*order, sample)?;
                }
                ranked[..contenders].sort_by(|a, b| a.1.total_cmp(&b.1));
                contenders = contenders.div_ceil(3);
            }
        }
        Ok(Self {
            pin,
            nodes: ranked[0].1,
            orders: ranked.iter().map(|&(order, _)| order).collect(),
        })
    }
}

/// The orders from the pin, or from each corner that differs from the others.
fn all_orders(compiled: &Compiled, pin: Option<Pin>) -> impl Iterator<Item = CellOrder> {
    let (puzzle, size) = (&compiled.puzzle, compiled.puzzle.size());
    let starts = match pin {
        Some(pin) => vec![pin.cell],
        None if puzzle.allows_turns()
            && puzzle.frame().is_rectangle()
            && puzzle.hints().is_empty() =>
        {
            vec![Cell::new(0, 0)]
        }
        None => puzzle.frame().corners().to_vec(),
    };
    starts.into_iter().flat_map(move |start| CellOrder::views(start, size)).flat_map(move |view| {
        let rows = view.size(size).height();
        let tails = [0, 2, 3, 4, 5, 6].into_iter().filter(move |&tail| tail + 1 < rows.max(2));
        let patterns = tails.map(|tail| Pattern::Rows { head: 0, tail });
        patterns.chain(USUAL).chain([RIM_THEN_ROWS]).map(move |pattern| CellOrder { pattern, view })
    })
}
