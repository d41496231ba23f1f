//! Quiet patterns as rows, and the lightest row found so far.

use crate::flip::kernels::ones;
use crate::flip::linear::{BLOCK_BYTES, Block, Ring, Row};
use crate::flip::work::Work;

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

pub(super) fn size_of_span(orders: &[u8]) -> u64 {
    orders.iter().fold(1, |size, &order| size.saturating_mul(order.into()))
}

/// The lightest row of a coset so far.
pub(super) struct Best {
    pub(super) row: Row,
    pub(super) weight: u64,
    /// The other presses of the solution that the row is a part of, unless it is only a sample.
    outside: Option<u64>,
    /// Those of them that are final.
    settled: u64,
}

impl Best {
    pub(super) const fn within(row: Row, weight: u64, outside: u64, settled: u64) -> Self {
        Self { row, weight, outside: Some(outside), settled }
    }

    /// For a row whose weight says nothing certain about any solution.
    pub(super) fn alone(code: &Code, row: Row) -> Self {
        Self { weight: code.weight(&row), row, outside: None, settled: 0 }
    }

    /// Only a row lighter than this is of any use.
    pub(super) fn bar(&self, work: &Work<'_>) -> u64 {
        self.weight.min(work.fewest().saturating_sub(self.settled))
    }

    /// Keeps `row` if it is lighter, and gives its weight.
    #[inline]
    pub(super) fn offer(&mut self, code: &Code, row: &[Block], work: &mut Work<'_>) -> u64 {
        let weight = code.weight(row);
        if weight < self.weight {
            self.weight = weight;
            self.row.copy_from_slice(row);
            if let Some(outside) = self.outside {
                work.found(outside + weight);
            }
        }
        weight
    }
}
