//! The linear system of any rules: a chase, and elimination for the seeds that it leaves.

use std::iter;
use std::ops::Range;
use std::slice;

use super::Verdict;
use super::chase::{Chase, Equations};
use super::howell::Howell;
use super::ring::{BLOCK_BYTES, Block, Ring, Row, ZEROS, xor_block};
use crate::Stop;
use crate::flip::grid::Grid;
use crate::flip::kernels::wrap_once;
use crate::flip::rules::Ruleset;
use crate::flip::work::Work;

/// A row of the matrix is what some seeds leave lacking at the checks, and then those seeds, the
/// last first. So the rows that start past the checks are the quiet patterns.
#[derive(Debug)]
pub(in crate::flip) struct General {
    ring: Ring,
    chase: Chase,
    matrix: Howell,
    /// The columns where the rows of the quiet patterns start.
    quiet: Vec<usize>,
}

impl General {
    pub(super) fn new(rules: &Ruleset, modulus: u8, work: &mut Work<'_>) -> Result<Self, Stop> {
        let (ring, equations) = (Ring { modulus }, Equations(rules));
        let chase = Chase::plan(equations, work)?;
        let (checks, seeds) = (chase.checks.len(), chase.seeds);
        work.keep(1, chase.bytes())?;
        work.keep(if seeds == 0 { 0 } else { equations.len() }, BLOCK_BYTES)?;
        work.hold(seeds + 1, ring.blocks(checks + seeds) * BLOCK_BYTES)?;
        work.hold(checks + seeds, size_of::<Row>())?;

        let matrix = Howell::new(ring, checks + seeds);
        let mut system = Self { ring, chase, matrix, quiet: Vec::new() };
        // Zeroed bytes come from the system page by page, so that no pause is long.
        let mut needs = vec![0; if seeds == 0 { 0 } else { equations.len() * BLOCK_BYTES }];
        for first in (0..seeds).step_by(ring.lanes()) {
            let batch = first..seeds.min(first + ring.lanes());
            work.hold(1, system.matrix.bytes(batch.len()))?;
            let columns = (0..checks).chain(system.column_of(batch.end - 1)..checks + seeds);
            let rows = system.rows_of(batch, equations, needs.as_chunks_mut().0, work)?;
            system.matrix.insert(rows, columns, work)?;
        }
        let starts =
            (checks..checks + seeds).filter(|&column| system.matrix.pivot(column).is_some());
        system.quiet = starts.collect();
        Ok(system)
    }

    const fn column_of(&self, seed: usize) -> usize {
        self.chase.checks.len() + self.chase.seeds - 1 - seed
    }

    /// Chases a batch of seeds side by side, each alone in its lane. `needs` is zero, and stays so.
    fn rows_of(
        &self,
        batch: Range<usize>,
        equations: Equations<'_>,
        needs: &mut [Block],
        work: &mut Work<'_>,
    ) -> Result<Vec<Row>, Stop> {
        let ring = self.ring;
        let mut rows = vec![ring.zeros(self.column_of(0) + 1); batch.len()];
        let mut units = vec![ZEROS; batch.len()];
        for (lane, seed) in batch.clone().enumerate() {
            ring.set(slice::from_mut(&mut units[lane]), lane, 1);
            ring.set(&mut rows[lane], self.column_of(seed), 1);
        }
        let seeds = iter::repeat_n(ZEROS, batch.start).chain(units);
        if ring.is_binary() {
            self.chase.run(equations, needs, (seeds, xor_block), |_, _| {}, work)?;
        } else {
            let subtract = |need: &mut Block, value: &Block| ring.subtract_bytes(need, value);
            self.chase.run(equations, needs, (seeds, subtract), |_, _| {}, work)?;
        }
        for (column, &check) in self.chase.checks.iter().enumerate() {
            work.pace(ring.lanes())?;
            let lack = [std::mem::take(&mut needs[check as usize])];
            for lane in ring.support(&lack) {
                ring.set(&mut rows[lane], column, ring.get(&lack, lane));
            }
        }
        Ok(rows)
    }

    pub(super) fn bytes(&self) -> usize {
        self.chase.bytes() + self.matrix.bytes(0)
    }

    pub(super) fn orders(&self) -> Vec<u8> {
        let pivots = self.quiet.iter().filter_map(|&column| self.matrix.pivot(column));
        pivots.map(|(_, lead)| self.ring.modulus / lead).collect()
    }

    pub(super) fn solve(
        &self,
        rules: &Ruleset,
        gap: &Grid,
        work: &mut Work<'_>,
    ) -> Result<Verdict, Stop> {
        let checks = &self.chase.checks;
        let mut row = self.ring.zeros(checks.len() + self.chase.seeds);
        let (_, lacks) = self.press(rules, Some(gap), &row, work)?;
        for (column, &check) in checks.iter().enumerate() {
            self.ring.set(&mut row, column, lacks[check as usize]);
        }
        drop(lacks);
        Ok(match self.matrix.reduce(&mut row, checks.len(), work)? {
            None => Ok(self.press(rules, Some(gap), &row, work)?.0),
            Some(column) => Err(self.witness(rules, column, work)?),
        })
    }

    pub(super) fn quiet(
        &self,
        rules: &Ruleset,
        times: &[u8],
        work: &mut Work<'_>,
    ) -> Result<Grid, Stop> {
        let mut sum = self.ring.zeros(self.chase.checks.len() + self.chase.seeds);
        for (&column, &times) in self.quiet.iter().zip(times).filter(|&(_, &times)| times != 0) {
            work.pace(sum.len())?;
            if let Some((row, _)) = self.matrix.pivot(column) {
                self.ring.add(&mut sum, row, times);
            }
        }
        Ok(self.press(rules, None, &sum, work)?.0)
    }

    /// Chases `gap` with the seeds in `row`. Gives the presses, and what each equation still lacks.
    fn press(
        &self,
        rules: &Ruleset,
        gap: Option<&Grid>,
        row: &[Block],
        work: &mut Work<'_>,
    ) -> Result<(Grid, Vec<u8>), Stop> {
        let (ring, equations) = (self.ring, Equations(rules));
        work.hold(equations.len(), 2)?;
        let mut needs = vec![0; equations.len().next_multiple_of(64)];
        if let Some(gap) = gap {
            for (word, digits) in
                needs.as_chunks_mut().0[..gap.plane_length()].iter_mut().enumerate()
            {
                work.pace(16)?;
                *digits = gap.digits(word);
            }
        }
        let mut presses = Grid::zeros(rules.button_size());
        let seeds = (0..self.chase.seeds).map(|seed| ring.get(row, self.column_of(seed)));
        let subtract = |need: &mut u8, &value: &u8| {
            *need = wrap_once(*need + ring.modulus - value, ring.modulus);
        };
        let (buttons, is_negated) = (rules.button_size().area(), equations.has_lines());
        let found = |unknown, value| {
            if unknown < buttons {
                presses.put(unknown, if is_negated { ring.negative(value) } else { value });
            }
        };
        self.chase.run(equations, &mut needs, (seeds, subtract), found, work)?;
        Ok((presses, needs))
    }

    fn witness(&self, rules: &Ruleset, column: usize, work: &mut Work<'_>) -> Result<Grid, Stop> {
        let equations = Equations(rules);
        let mut weights = vec![0; equations.len()];
        for (column, weight) in self.matrix.refute(column, work)? {
            weights[self.chase.checks[column] as usize] = weight;
        }
        self.chase.spread_weights(equations, &mut weights, self.ring.modulus, work)?;
        let mut witness = Grid::zeros(rules.size());
        for (word, digits) in weights[..rules.size().area()].chunks(64).enumerate() {
            work.pace(16)?;
            witness.put_digits(word, digits);
        }
        Ok(witness)
    }
}
