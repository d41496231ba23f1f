//! Chooses among the ways to account for every solution.

use super::classes::Classes;
use super::code::{Best, Code};
use super::parts::Part;
use super::walsh;
use crate::Stop;
use crate::flip::linear::{Odometer, Row};
use crate::flip::work::Work;

/// A search of more nodes takes long enough to notice.
const LONG: u64 = 1 << 20;

pub(super) enum Method {
    /// Adds one generator at a time, and weighs each sum.
    Odometer,
    /// Scores all sums by a Walsh-Hadamard transform.
    Walsh,
    /// Scores the four parity classes apart, and joins their best.
    Classes(Box<Classes>),
}

pub(super) fn is_long(code: &Code) -> bool {
    Method::plain(code).nodes(code) > LONG
}

impl Method {
    /// The cheapest method for the coset of `row`.
    pub(super) fn choose(part: &Part, row: &Row, work: &mut Work<'_>) -> Result<Self, Stop> {
        let plain = Self::plain(&part.code);
        if !is_long(&part.code) {
            return Ok(plain);
        }
        let classes =
            Classes::plan(part, row, work)?.map(|classes| Self::Classes(Box::new(classes)));
        Ok(classes
            .filter(|method| method.nodes(&part.code) < plain.nodes(&part.code))
            .unwrap_or(plain))
    }

    fn plain(code: &Code) -> Self {
        let is_quicker = Self::Walsh.nodes(code) < Self::Odometer.nodes(code);
        if walsh::suits(code) && is_quicker { Self::Walsh } else { Self::Odometer }
    }

    /// About what the method costs.
    pub(super) fn nodes(&self, code: &Code) -> u64 {
        match self {
            Self::Odometer => code.size().saturating_mul(code.nodes_each()),
            Self::Walsh => walsh::nodes(code),
            Self::Classes(classes) => classes.nodes(),
        }
    }

    /// Leaves the lightest row of its coset in `best`, which may have moved since the choice.
    pub(super) fn run(self, code: &Code, best: &mut Best, work: &mut Work<'_>) -> Result<(), Stop> {
        match self {
            Self::Odometer => by_odometer(code, best, work),
            Self::Walsh => walsh::search(code, best, work),
            Self::Classes(classes) => classes.search(code, best, work),
        }
    }
}

fn by_odometer(code: &Code, best: &mut Best, work: &mut Work<'_>) -> Result<(), Stop> {
    let (mut row, nodes_each) = (best.row.clone(), code.nodes_each());
    for (generator, times) in Odometer::new(&code.orders, code.ring.modulus) {
        work.spend(nodes_each)?;
        code.ring.add(&mut row, &code.generators[generator], times);
        best.offer(code, &row, work);
    }
    Ok(())
}
