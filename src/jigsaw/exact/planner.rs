//! Chooses the order of cells for a puzzle.

use std::sync::Arc;

use super::batch::Program;
use super::heap::Heap;
use super::order::{Order, Pattern};
use super::plan::Plan;
use super::symmetry::Pin;
use crate::core::meter::Meter;
use crate::{Cell, Stop};

/// The states a step that each round of weighing follows. A round keeps the best third.
const SAMPLES: [usize; 3] = [64, 512, 4096];

/// An order, and about how many nodes a whole search in it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighed {
    pub(super) order: Order,
    /// Infinite if the puzzle is too large to tell.
    pub(super) nodes: f64,
}

/// The ways to search one case.
#[derive(Clone, Debug)]
pub(super) struct Menu {
    pub(super) pin: Option<Pin>,
    /// At least one, the most promising first.
    pub(super) orders: Vec<Order>,
}

/// A few different orders that are good for most puzzles, without weighing any.
pub(super) fn usual_orders(heap: &Heap, pin: Option<Pin>) -> Vec<Order> {
    let start = pin.map_or(Cell::new(0, 0), |pin| pin.cell);
    let patterns = [Pattern::Square, Pattern::RimThenPeel, Pattern::Peel];
    patterns.map(|pattern| Order::new(pattern, start, heap.puzzle.size())).to_vec()
}

/// At least one order, the most promising first. Weighing stops when it would cost more than a
/// small part of the search. The result depends on nothing but the puzzle.
pub(super) fn rank(
    heap: &Arc<Heap>,
    pin: Option<Pin>,
    meter: &mut Meter,
) -> Result<Vec<Weighed>, Stop> {
    let usual = usual_orders(heap, pin);
    let first = weigh(heap, pin, usual[0], SAMPLES[0], meter)?;
    let unusual = orders(heap, pin).filter(|order| !usual.contains(order));
    let mut ranking = vec![first];
    let others = usual[1..].iter().copied().chain(unusual);
    ranking.extend(others.map(|order| Weighed { order, nodes: f64::INFINITY }));
    let mut contenders = ranking.len();
    for sample in SAMPLES {
        let cost = (contenders * sample) as f64 * heap.puzzle.size().area() as f64;
        if ranking[0].nodes < 16.0 * cost || !Program::suits(heap) {
            break;
        }
        for weighed in &mut ranking[..contenders] {
            *weighed = weigh(heap, pin, weighed.order, sample, meter)?;
        }
        ranking[..contenders].sort_by(|a, b| a.nodes.total_cmp(&b.nodes));
        contenders = contenders.div_ceil(3);
    }
    Ok(ranking)
}

/// The orders from the pin, or from each corner that differs from the others.
fn orders(heap: &Heap, pin: Option<Pin>) -> impl Iterator<Item = Order> {
    let size = heap.puzzle.size();
    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let starts = match pin {
        Some(pin) => vec![pin.cell],
        None if heap.puzzle.allows_turns() && heap.puzzle.hints().is_empty() => vec![(0, 0).into()],
        None => [(0, 0), (right, 0), (right, bottom), (0, bottom)].map(Cell::from).to_vec(),
    };
    starts.into_iter().flat_map(move |start| Order::all(start, size))
}

fn weigh(
    heap: &Arc<Heap>,
    pin: Option<Pin>,
    order: Order,
    sample: usize,
    meter: &mut Meter,
) -> Result<Weighed, Stop> {
    let mut nodes = f64::INFINITY;
    if Program::suits(heap)
        && let Some(program) = Program::compile(&Plan::new(heap, pin, order, meter)?, meter)?
    {
        nodes = program.estimate(sample, meter)?;
    }
    Ok(Weighed { order, nodes })
}
