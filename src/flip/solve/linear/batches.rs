//! Finds what each seed does to the checks, by chasing a block's worth of seeds side by side.

use std::mem;

use super::chase::{Chase, Equations};
use super::howell::Howell;
use super::ring::{BLOCK_BYTES, Block, Ring, Row, ZEROS, xor_block};
use crate::Stop;
use crate::core::meter::Meter;

pub(super) struct Batches<'a> {
    ring: Ring,
    equations: Equations<'a>,
    chase: &'a Chase,
    /// A block for each equation, all zero between batches. Allocated as bytes, the pages are
    /// zeroed lazily, so a large board causes no long pause.
    needs: Vec<u8>,
}

impl<'a> Batches<'a> {
    pub(super) fn new(
        ring: Ring,
        equations: Equations<'a>,
        chase: &'a Chase,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        meter.keep(equations.len().saturating_mul(BLOCK_BYTES))?;
        Ok(Self { ring, equations, chase, needs: vec![0; equations.len() * BLOCK_BYTES] })
    }

    /// Splits `seeds` into those whose rows are independent of the earlier ones, and the rest.
    pub(super) fn sift(
        &mut self,
        seeds: &[u32],
        meter: &mut Meter,
    ) -> Result<(Vec<u32>, Vec<u32>), Stop> {
        let checks = self.chase.checks.len();
        let (mut span, mut needed, mut spares) = (Howell::new(self.ring, checks), vec![], vec![]);
        for batch in seeds.chunks(self.ring.lanes()) {
            if span.is_everything() {
                spares.extend(&seeds[needed.len() + spares.len()..]);
                break;
            }
            meter.hold(span.bytes(batch.len()))?;
            for (&seed, mut row) in batch.iter().zip(self.rows(batch, checks, meter)?) {
                if let Some(column) = span.reduce(&mut row, checks, meter)? {
                    span.insert(vec![row], column..checks, meter)?;
                    needed.push(seed);
                } else {
                    spares.push(seed);
                }
            }
        }
        Ok((needed, spares))
    }

    /// The matrix with a column for each check, and then for each of `seeds`, the last first.
    pub(super) fn eliminate(&mut self, seeds: &[u32], meter: &mut Meter) -> Result<Howell, Stop> {
        let (ring, checks) = (self.ring, self.chase.checks.len());
        let columns = checks + seeds.len();
        meter.hold(seeds.len().saturating_mul(ring.blocks(columns) * BLOCK_BYTES))?;
        meter.hold(columns.saturating_mul(size_of::<Row>()))?;
        let (mut matrix, mut lowest) = (Howell::new(ring, columns), columns);
        for batch in seeds.chunks(ring.lanes()) {
            meter.hold(matrix.bytes(batch.len()))?;
            let mut rows = self.rows(batch, columns, meter)?;
            for row in &mut rows {
                lowest -= 1;
                ring.set(row, lowest, 1);
            }
            matrix.insert(rows, (0..checks).chain(lowest..columns), meter)?;
        }
        Ok(matrix)
    }

    /// For each seed of `batch` alone, a row of `columns` that starts with what the checks lack.
    fn rows(&mut self, batch: &[u32], columns: usize, meter: &mut Meter) -> Result<Vec<Row>, Stop> {
        let (ring, needs) = (self.ring, self.needs.as_chunks_mut().0);
        let units = batch.iter().enumerate().map(|(lane, &seed)| {
            let mut unit = [ZEROS];
            ring.set(&mut unit, lane, 1);
            (seed, unit[0])
        });
        if ring.is_binary() {
            self.chase.run(self.equations, needs, (units, xor_block), |_, _| {}, meter)?;
        } else {
            let subtract = |need: &mut Block, value: &Block| ring.subtract_bytes(need, value);
            self.chase.run(self.equations, needs, (units, subtract), |_, _| {}, meter)?;
        }
        let mut rows = vec![ring.zeros(columns); batch.len()];
        for (column, &check) in self.chase.checks.iter().enumerate() {
            meter.poll(ring.lanes())?;
            let lack = [mem::take(&mut needs[check as usize])];
            for lane in ring.support(&lack) {
                ring.set(&mut rows[lane], column, ring.get(&lack, lane));
            }
        }
        Ok(rows)
    }
}
