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
    /// The residual of each equation during light chasing: a SIMD block, with a lane for each
    /// freely chosen button in the batch. All are zero between batches. They are stored as plain
    /// bytes because the pages of a zeroed byte vector are mapped lazily, so allocating it for a
    /// large board causes no long pause.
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

    /// Splits `seeds`, the buttons that light chasing leaves free, by their effect on the equations
    /// that it leaves over. Returns the seeds whose effect is linearly independent of the earlier
    /// seeds' effects, and then the rest.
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

    /// Builds an augmented matrix with a row for each of `seeds`, the buttons that light chasing
    /// leaves free, and reduces it to Howell form. A seed's row is its effect on the equations that
    /// chasing leaves over, followed by a unit vector that identifies the seed. The first seed has
    /// the last column.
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

    /// Runs light chasing from a single press of each button in `batch`. Returns a row of `columns`
    /// entries for each button. The row starts with the residuals of the equations that chasing
    /// leaves over.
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
