//! Accounts for every solution of a component, by the cheapest method.

use super::code::{Best, Code};
use super::components::Component;
use super::parity_classes::ParityClasses;
use super::{information_sets, walsh};
use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::solve::linear::GrayCode;

/// Below this many nodes, no cleverer method pays for its set-up.
const LONG: u64 = 1 << 20;

pub(super) fn is_long(code: &Code) -> bool {
    walsh::nodes(code).min(gray_code_nodes(code)) > LONG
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
    let classes =
        if is_long(code) { ParityClasses::plan(component, &best.row, meter)? } else { None };
    let classes_nodes = classes.as_ref().map_or(u64::MAX, ParityClasses::nodes);
    let least = gray_code_nodes(code).min(walsh::nodes(code)).min(classes_nodes);
    if information_sets::prove(code, best, least / 8, random, meter)? {
        return Ok(());
    }
    match classes {
        _ if least == gray_code_nodes(code) => by_gray_code(code, best, meter),
        Some(classes) if least == classes_nodes => classes.search(code, best, meter),
        _ => walsh::search(code, best, meter),
    }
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
