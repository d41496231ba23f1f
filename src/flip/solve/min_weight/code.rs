//! The quiet patterns as a linear code, and the lightest row of a coset so far.

use crate::core::meter::Meter;
use crate::flip::model::kernels::ones;
use crate::flip::solve::linear::{BLOCK_BYTES, Block, Ring, Row};
use crate::flip::solve::progress::Tracker;

/// The span of some quiet patterns, over some of the buttons.
pub(super) struct Code {
    pub(super) ring: Ring,
    /// The entries that count. A row may carry more, from the next block on.
    pub(super) length: usize,
    pub(super) generators: Vec<Row>,
    pub(super) orders: Vec<u8>,
}

impl Code {
    #[inline]
    pub(super) fn weight(&self, row: &[Block]) -> u64 {
        self.ring.weight(&row[..self.ring.blocks(self.length)])
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.generators.first().map_or(0, Vec::len) * BLOCK_BYTES
    }

    /// What it costs to add a row and to weigh the sum.
    pub(super) fn nodes_each(&self) -> u64 {
        4 + self.row_bytes() as u64 / 64
    }

    /// How many rows the span has, or `u64::MAX`.
    pub(super) fn size(&self) -> u64 {
        size_of_span(&self.orders)
    }

    /// `row` plus the generators that are the ones of `choice`, with two colours.
    pub(super) fn sum(&self, row: &[Block], choice: u64) -> Row {
        let mut sum = row.to_vec();
        for generator in ones(choice) {
            self.ring.add(&mut sum, &self.generators[generator], 1);
        }
        sum
    }
}

pub(crate) fn size_of_span(orders: &[u8]) -> u64 {
    orders.iter().fold(1, |size, &order| size.saturating_mul(order.into()))
}

/// The lightest row of a coset so far.
pub(super) struct Best<'a> {
    pub(super) row: Row,
    pub(super) weight: u64,
    /// The other presses of the solution that the row is a part of, unless it is only a sample.
    pub(super) outside: Option<u64>,
    /// Those of them that are final.
    pub(super) settled: u64,
    pub(super) tracker: &'a Tracker<'a>,
}

impl<'a> Best<'a> {
    pub(super) fn new(code: &Code, row: Row, tracker: &'a Tracker<'a>) -> Self {
        Self { weight: code.weight(&row), row, outside: None, settled: 0, tracker }
    }

    /// Only a row lighter than this is of any use.
    pub(super) fn upper_bound(&self) -> u64 {
        self.weight.min(self.tracker.fewest().saturating_sub(self.settled))
    }

    /// Keeps `row` if it is lighter, and gives its weight.
    #[inline]
    pub(super) fn offer(&mut self, code: &Code, row: &[Block], meter: &Meter) -> u64 {
        let weight = code.weight(row);
        if weight < self.weight {
            self.weight = weight;
            self.row.copy_from_slice(row);
            if let Some(outside) = self.outside {
                self.tracker.found(outside + weight, meter);
            }
        }
        self.tracker.heartbeat(meter.nodes());
        weight
    }
}
