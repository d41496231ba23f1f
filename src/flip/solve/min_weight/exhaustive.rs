//! Exact minimum-weight search of one component, by the method with the lowest estimated cost.

use super::code::{Best, Code};
use super::components::Component;
use super::parity_classes::ParityClasses;
use super::{information_sets, walsh};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{GrayCode, Row};

/// If an exhaustive search is estimated to take at most this many nodes, it runs without heuristics
/// or a meet-in-the-middle search, which would not repay their set-up. A round figure.
const MAX_SHORT_SEARCH_NODES: u64 = 1 << 20;

pub(super) fn is_long(code: &Code) -> bool {
    plain_nodes(code) > MAX_SHORT_SEARCH_NODES
}

/// Plans a meet-in-the-middle search for the fewest presses in the coset of `origin`. Returns
/// `None` unless it is estimated to cost less than both Gray code enumeration and the
/// Walsh-Hadamard transform.
fn parity_classes(
    component: &Component,
    origin: &Row,
    meter: &mut Meter,
) -> Result<Option<ParityClasses>, Stop> {
    let code = &component.code;
    let classes = if is_long(code) { ParityClasses::plan(component, origin, meter)? } else { None };
    Ok(classes.filter(|classes| classes.nodes() < plain_nodes(code)))
}

/// Whether the cheapest exact search for the fewest presses in `component`, starting from the
/// solution `origin`, is estimated to take more than `budget` search nodes.
pub(super) fn exceeds(
    budget: u64,
    component: &Component,
    origin: &Row,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    // Planning the meet in the middle is slow, so the simpler methods' cost is tested first.
    if plain_nodes(&component.code) <= budget {
        return Ok(false);
    }
    let classes = meter.scoped(|meter| parity_classes(component, origin, meter))?;
    Ok(classes.is_none_or(|classes| classes.nodes() > budget))
}

/// Finds the fewest presses for the buttons of `component`, or proves that no choice of them
/// improves the board's best solution. Information set decoding is tried first, with a budget of an
/// eighth of the exhaustive method's estimated cost.
pub(super) fn settle(
    component: &Component,
    best: &mut Best<'_>,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let code = &component.code;
    let classes = parity_classes(component, &best.row, &mut job.meter)?;
    let nodes = classes.as_ref().map_or(plain_nodes(code), ParityClasses::nodes);
    if information_sets::prove(best, nodes / 8, job)? {
        return Ok(());
    }
    match classes.map(|classes| classes.search(best, job)) {
        // Fall back on the Walsh-Hadamard transform, which is slower but needs little memory.
        Some(Err(Stop::Memory)) if walsh::suits(code) => walsh::search(best, job),
        Some(ending) => ending,
        None if walsh::nodes(code) < gray_code_nodes(code) => walsh::search(best, job),
        None => by_gray_code(best, job),
    }
}

/// The estimated cost in nodes of Gray code enumeration or of the Walsh-Hadamard transform,
/// whichever is cheaper.
fn plain_nodes(code: &Code) -> u64 {
    gray_code_nodes(code).min(walsh::nodes(code))
}

fn gray_code_nodes(code: &Code) -> u64 {
    code.size().saturating_mul(code.nodes_each())
}

/// Enumerates the whole coset of `best.row` in Gray code order, one row addition for each step, and
/// keeps the row of lowest weight in `best`.
pub(super) fn by_gray_code(best: &mut Best<'_>, job: &mut Job<'_>) -> Result<(), Stop> {
    let code = best.code;
    let mut row = best.row.clone();
    let nodes_each = code.nodes_each();
    for (generator, times) in GrayCode::new(&code.orders, code.ring.modulus) {
        job.meter.spend(nodes_each)?;
        code.ring.add(&mut row, &code.generators[generator], times);
        best.offer(&row, job);
    }
    Ok(())
}
