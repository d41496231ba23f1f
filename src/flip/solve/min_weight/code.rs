//! The quiet patterns (presses that change no light) as a linear code, and the lowest-weight word
//! found so far in a coset of that code.

use crate::flip::model::kernels::ones;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{BLOCK_BYTES, Block, Ring, Row};

/// A linear code modulo the number of colours: the span of some quiet patterns (presses that change
/// no light), restricted to some of the buttons.
pub(super) struct Code {
    pub(super) ring: Ring,
    /// The code's length: how many entries of a vector count towards its weight (number of
    /// presses). A vector may carry further bookkeeping entries, from the next SIMD block on.
    pub(super) length: usize,
    pub(super) generators: Vec<Row>,
    /// The order of each generator. Every codeword is a unique combination of the generators in
    /// which each coefficient is below its generator's order.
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

    /// The cost, in search nodes, of adding two vectors of press counts and totalling the result.
    pub(super) fn nodes_each(&self) -> u64 {
        4 + self.row_bytes() as u64 / 64
    }

    /// The number of codewords, saturating at `u64::MAX`.
    pub(super) fn size(&self) -> u64 {
        size_of_span(&self.orders)
    }

    /// Returns `row` plus each generator whose bit is set in `choice`. For binary codes only.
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

/// The incumbent of a search: the row of lowest weight (fewest presses) found so far in a coset.
pub(super) struct Best<'a> {
    pub(super) code: &'a Code,
    pub(super) row: Row,
    pub(super) weight: u64,
    /// The number of presses that the whole solution makes on buttons that `row` does not cover.
    /// `None` if `row` covers only a random sample of the buttons, in which case its presses are
    /// not reported as progress.
    pub(super) outside: Option<u64>,
    /// With this many presses or more on the code's buttons, a solution cannot beat the best one
    /// that the whole board had when this search began.
    cutoff: u64,
}

impl<'a> Best<'a> {
    pub(super) fn new(code: &'a Code, row: Row, cutoff: u64) -> Self {
        Self { code, weight: code.weight(&row), row, outside: None, cutoff }
    }

    /// The bound for pruning: a solution needs fewer presses than this on the code's buttons to
    /// beat both `self.row` and the best solution of the whole board.
    pub(super) fn upper_bound(&self) -> u64 {
        self.weight.min(self.cutoff)
    }

    /// Keeps `row` as the best vector of press counts if it has fewer presses than the present one.
    /// Returns the number of presses in `row` either way.
    #[inline]
    pub(super) fn offer(&mut self, row: &[Block], job: &mut Job<'_>) -> u64 {
        let weight = self.code.weight(row);
        if weight < self.weight {
            self.weight = weight;
            self.row.copy_from_slice(row);
            if let Some(outside) = self.outside {
                job.found(outside + weight);
            }
        }
        job.heartbeat();
        weight
    }
}
