//! Builds the matrix that light chasing leaves: the effect of each seed (freely chosen press) on
//! the checks (equations that forced no press). Seeds are chased in batches, one in each SIMD lane.

use std::mem;

use super::chase::{Chase, Equations};
use super::howell::Howell;
use super::ring::{BLOCK_BYTES, Block, Row, ZEROS, xor_block};
use crate::Stop;
use crate::core::meter::Meter;

pub(super) struct Batches<'a> {
    equations: Equations<'a>,
    chase: &'a Chase,
    /// The residual of each equation, as a SIMD block with a lane for each free press that is being
    /// chased. It is all zero between batches. It is a byte vector because the pages of a zeroed
    /// one are mapped lazily, so allocating it for a large board causes no long pause.
    needs: Vec<u8>,
}

impl<'a> Batches<'a> {
    pub(super) fn new(
        equations: Equations<'a>,
        chase: &'a Chase,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        meter.charge(equations.len().saturating_mul(BLOCK_BYTES))?;
        Ok(Self { equations, chase, needs: vec![0; equations.len() * BLOCK_BYTES] })
    }

    /// Splits `seeds` into those whose effect on the check equations is linearly independent of the
    /// earlier seeds' effects, and the rest.
    pub(super) fn sift(
        &mut self,
        seeds: &[u32],
        meter: &mut Meter,
    ) -> Result<(Vec<u32>, Vec<u32>), Stop> {
        let checks = self.chase.checks.len();
        let mut span = Howell::new(self.equations.ring, checks);
        let mut needed = vec![];
        let mut spares = vec![];
        for batch in seeds.chunks(self.equations.ring.lanes()) {
            if span.is_everything() {
                spares.extend(&seeds[needed.len() + spares.len()..]);
                break;
            }
            meter.check_fits(span.bytes(batch.len()))?;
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

    /// Builds the augmented matrix of `seeds` in Howell form. Each seed's row is its effect on the
    /// check equations, followed by a unit vector that records the seed, with seeds in reverse
    /// order.
    pub(super) fn eliminate(&mut self, seeds: &[u32], meter: &mut Meter) -> Result<Howell, Stop> {
        let ring = self.equations.ring;
        let checks = self.chase.checks.len();
        let columns = checks + seeds.len();
        meter.check_fits(seeds.len().saturating_mul(ring.blocks(columns) * BLOCK_BYTES))?;
        meter.check_fits(columns.saturating_mul(size_of::<Row>()))?;
        let mut matrix = Howell::new(ring, columns);
        let mut lowest = columns;
        for batch in seeds.chunks(ring.lanes()) {
            meter.check_fits(matrix.bytes(batch.len()))?;
            let mut rows = self.rows(batch, columns, meter)?;
            for row in &mut rows {
                lowest -= 1;
                ring.set(row, lowest, 1);
            }
            matrix.insert(rows, (0..checks).chain(lowest..columns), meter)?;
        }
        Ok(matrix)
    }

    /// Chases each seed of `batch` on its own. Returns a row of `columns` entries for each, which
    /// starts with the residuals that the seed leaves in the check equations.
    fn rows(&mut self, batch: &[u32], columns: usize, meter: &mut Meter) -> Result<Vec<Row>, Stop> {
        let ring = self.equations.ring;
        let needs = self.needs.as_chunks_mut().0;
        let units = batch.iter().enumerate().map(|(lane, &seed)| {
            let mut unit = [ZEROS];
            ring.set(&mut unit, lane, 1);
            (seed, unit[0])
        });
        if ring.is_binary() {
            self.chase.run(self.equations, needs, units, xor_block, |_, _| {}, meter)?;
        } else {
            let subtract = |need: &mut Block, value: &Block| ring.subtract_bytes(need, value);
            self.chase.run(self.equations, needs, units, subtract, |_, _| {}, meter)?;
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
