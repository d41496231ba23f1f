//! Exact minimum-weight search of one component, by the method with the lowest estimated cost.

use super::code::{Best, Code};
use super::components::Component;
use super::parity_classes::ParityClasses;
use super::{information_sets, walsh};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{GrayCode, Row};

/// A search that is estimated at up to this many nodes runs directly, since heuristics and the meet
/// in the middle would not repay their set-up. A round figure.
const MAX_SHORT_SEARCH_NODES: u64 = 1 << 20;

pub(super) fn is_long(code: &Code) -> bool {
    plain_nodes(code) > MAX_SHORT_SEARCH_NODES
}

enum Method {
    GrayCode,
    Walsh,
    ParityClasses(Box<ParityClasses>),
}

/// The cheapest exact method for the coset of `origin`, and its estimated cost in search nodes.
fn cheapest(component: &Component, origin: &Row, meter: &mut Meter) -> Result<(Method, u64), Stop> {
    let code = &component.code;
    let classes = if is_long(code) { ParityClasses::plan(component, origin, meter)? } else { None };
    let least = plain_nodes(code);
    Ok(match classes.map(|classes| (classes.nodes(), classes)) {
        Some((nodes, classes)) if nodes < least => (Method::ParityClasses(classes.into()), nodes),
        _ if least == gray_code_nodes(code) => (Method::GrayCode, least),
        _ => (Method::Walsh, least),
    })
}

/// Whether the cheapest exact method is estimated to take more than `budget` search nodes.
pub(super) fn exceeds(
    budget: u64,
    component: &Component,
    origin: &Row,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    // Planning the meet in the middle is slow, so the simpler methods' cost is tested first.
    Ok(plain_nodes(&component.code) > budget
        && meter.scoped(|meter| cheapest(component, origin, meter))?.1 > budget)
}

/// Finds the minimum-weight row of a component, or proves that no row can improve the board's best
/// solution. Information set decoding is tried first, with a budget of an eighth of the exhaustive
/// method's estimated cost.
pub(super) fn settle(
    component: &Component,
    best: &mut Best<'_>,
    random: &mut Random,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let code = &component.code;
    let (method, nodes) = cheapest(component, &best.row, &mut job.meter)?;
    if information_sets::prove(best, nodes / 8, random, job)? {
        return Ok(());
    }
    match method {
        Method::GrayCode => by_gray_code(best, job),
        Method::Walsh => walsh::search(best, job),
        Method::ParityClasses(classes) => match classes.search(best, job) {
            // Fall back on the Walsh-Hadamard transform, which is slower but needs little memory.
            Err(Stop::Memory) if walsh::suits(code) => walsh::search(best, job),
            ending => ending,
        },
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
