//! Accounts for every solution of a component, by the cheapest method.

use super::code::{Best, Code};
use super::components::Component;
use super::parity_classes::ParityClasses;
use super::{information_sets, walsh};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::solve::linear::{GrayCode, Row};

/// Below this many nodes, no cleverer method pays for its set-up.
const LONG: u64 = 1 << 20;

pub(super) fn is_long(code: &Code) -> bool {
    plain_nodes(code) > LONG
}

enum Method {
    GrayCode,
    Walsh,
    ParityClasses(Box<ParityClasses>),
}

/// The cheapest method for the coset of `origin`, and about how many nodes it takes.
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

/// Whether even the cheapest method takes more than `budget` nodes.
pub(super) fn exceeds(
    budget: u64,
    component: &Component,
    origin: &Row,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    // Planning the parity classes takes a while, so the other methods are asked first.
    Ok(plain_nodes(&component.code) > budget
        && meter.scoped(|meter| cheapest(component, origin, meter))?.1 > budget)
}

/// Finds the lightest row of a component, or shows that it cannot make the best solution.
/// Information sets go first, with an eighth of what the exhaustive method would cost.
pub(super) fn settle(
    component: &Component,
    best: &mut Best<'_>,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let code = &component.code;
    let (method, nodes) = cheapest(component, &best.row, meter)?;
    if information_sets::prove(code, best, nodes / 8, random, meter)? {
        return Ok(());
    }
    match method {
        Method::GrayCode => by_gray_code(code, best, meter),
        Method::Walsh => walsh::search(code, best, meter),
        Method::ParityClasses(classes) => match classes.search(code, best, meter) {
            // The transform alone is slower, but needs next to no memory.
            Err(Stop::Memory) if walsh::suits(code) => walsh::search(code, best, meter),
            ending => ending,
        },
    }
}

/// The nodes of the cheaper of the two methods that need no plan.
fn plain_nodes(code: &Code) -> u64 {
    gray_code_nodes(code).min(walsh::nodes(code))
}

fn gray_code_nodes(code: &Code) -> u64 {
    code.size().saturating_mul(code.nodes_each())
}

/// Adds one generator at a time, and weighs each sum.
pub(super) fn by_gray_code(
    code: &Code,
    best: &mut Best<'_>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (mut row, nodes_each) = (best.row.clone(), code.nodes_each());
    for (generator, times) in GrayCode::new(&code.orders, code.ring.modulus) {
        meter.spend(nodes_each)?;
        code.ring.add(&mut row, &code.generators[generator], times);
        best.offer(code, &row, meter);
    }
    Ok(())
}
