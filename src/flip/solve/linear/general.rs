//! The linear system of any rules: light chasing, then Gaussian elimination on the presses that
//! chasing leaves free.

use super::batches::Batches;
use super::chase::{Chase, Equations};
use super::howell::Howell;
use super::ring::{BLOCK_BYTES, Block, Ring, Row};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::wrap_once;
use crate::flip::model::{Grid, Ruleset};

/// A linear system that light chasing has reduced to its seeds (freely chosen presses) and checks
/// (leftover equations). A row of `matrix` holds the residuals that a combination of seeds leaves
/// in the checks, and then that combination, in reverse order of seeds. So the rows that are zero
/// in all check columns generate the null space.
#[derive(Debug)]
pub(crate) struct General {
    ring: Ring,
    chase: Chase,
    /// The seeds (buttons that light chasing leaves free) that the matrix has columns for.
    seeds: Vec<u32>,
    /// The buttons that light chasing leaves free, other than `seeds`. Their effects depend
    /// linearly on those of `seeds`, so they are left out of the matrix. Each gives one generator
    /// of the null space, computed on demand.
    spares: Vec<u32>,
    matrix: Howell,
    /// The pivot columns of the matrix rows that lie in the null space.
    quiet: Vec<usize>,
}

impl General {
    pub(super) fn new(rules: &Ruleset, modulus: u8, meter: &mut Meter) -> Result<Self, Stop> {
        let ring = Ring { modulus };
        let equations = Equations { rules, ring };
        meter.check_fits(equations.len().saturating_mul(BLOCK_BYTES + Chase::BYTES_PER_STEP))?;
        let (chase, seeds) = Chase::plan(equations, meter)?;
        meter.charge(chase.bytes() + 2 * size_of_val(&seeds[..]))?;
        let mut batches = Batches::new(equations, &chase, meter)?;
        let checks = chase.checks.len();
        // The matrix grows with the square of the number of seeds (free presses), but its rank is
        // at most the number of checks (leftover equations). So where seeds far outnumber checks,
        // the linearly dependent seeds are set aside.
        let (seeds, spares) = if seeds.len() > 2 * checks {
            batches.sift(&seeds, meter)?
        } else {
            (seeds, Vec::new())
        };
        let matrix = batches.eliminate(&seeds, meter)?;
        let quiet = (checks..checks + seeds.len()).filter(|&c| matrix.pivot(c).is_some()).collect();
        Ok(Self { ring, chase, seeds, spares, matrix, quiet })
    }

    const fn columns(&self) -> usize {
        self.chase.checks.len() + self.seeds.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let seeds = size_of_val(&self.seeds[..]) + size_of_val(&self.spares[..]);
        self.chase.bytes() + seeds + self.matrix.bytes(0)
    }

    pub(super) fn orders(&self) -> Vec<u8> {
        let pivots = self.quiet.iter().filter_map(|&column| self.matrix.pivot(column));
        let mut orders: Vec<_> = pivots.map(|(_, lead)| self.ring.modulus / lead).collect();
        orders.resize(orders.len() + self.spares.len(), self.ring.modulus);
        orders
    }

    /// The free variables: the button at the pivot of each generator of the null space.
    pub(super) fn pivot_buttons(&self) -> impl Iterator<Item = usize> {
        let seeds = self.quiet.iter().map(|column| &self.seeds[self.columns() - 1 - column]);
        seeds.chain(&self.spares).map(|&seed| seed as usize)
    }

    /// The presses that advance each light by its digit in `gap`. If there are none, the inner
    /// error holds a weight for each light that proves it (see `Witness`).
    pub(super) fn solve(
        &self,
        rules: &Ruleset,
        gap: &Grid,
        meter: &mut Meter,
    ) -> Result<Result<Grid, Grid>, Stop> {
        let mut row = self.syndrome(rules, Some(gap), &[], meter)?;
        if let Some(column) = self.matrix.reduce(&mut row, self.chase.checks.len(), meter)? {
            return Ok(Err(self.witness(rules, column, meter)?));
        }
        // Make the solution canonical. By the Howell property, exactly one solution has, in each
        // pivot column of the null space, an entry smaller than the pivot.
        for &column in &self.quiet {
            meter.poll(row.len())?;
            if let Some((pattern, lead)) = self.matrix.pivot(column) {
                let times = self.ring.negative(self.ring.get(&row, column) / lead);
                self.ring.add(&mut row, pattern, times);
            }
        }
        Ok(Ok(self.press(rules, Some(gap), &row, &[], meter)?.0))
    }

    /// The null vector that is the sum of `times[i]` times generator `i`. The generators are the
    /// matrix rows whose pivot columns are in `self.quiet`, and then one for each of `self.spares`.
    pub(super) fn quiet(
        &self,
        rules: &Ruleset,
        times: &[u8],
        meter: &mut Meter,
    ) -> Result<Grid, Stop> {
        let spare_times = times.get(self.quiet.len()..).unwrap_or_default();
        let mut sum = self.ring.zeros(self.columns());
        if !spare_times.is_empty() {
            sum = self.syndrome(rules, None, spare_times, meter)?;
            self.matrix.reduce(&mut sum, self.chase.checks.len(), meter)?;
        }
        for (&column, &times) in self.quiet.iter().zip(times).filter(|&(_, &times)| times != 0) {
            meter.poll(sum.len())?;
            if let Some((row, _)) = self.matrix.pivot(column) {
                self.ring.add(&mut sum, row, times);
            }
        }
        Ok(self.press(rules, None, &sum, spare_times, meter)?.0)
    }

    /// Runs light chasing to change each light by its digit in `gap`. Returns, as a matrix row, the
    /// residuals of the equations that chasing leaves over. Of the freely chosen buttons,
    /// `self.spares` are pressed as often as `spare_times` says, and the others not at all.
    fn syndrome(
        &self,
        rules: &Ruleset,
        gap: Option<&Grid>,
        spare_times: &[u8],
        meter: &mut Meter,
    ) -> Result<Row, Stop> {
        let mut row = self.ring.zeros(self.columns());
        let (_, needs) = self.press(rules, gap, &row, spare_times, meter)?;
        for (column, &check) in self.chase.checks.iter().enumerate() {
            self.ring.set(&mut row, column, needs[check as usize]);
        }
        Ok(row)
    }

    /// Runs light chasing towards `gap`, the change that each light needs, or towards no change if
    /// it is `None`. Chasing leaves some press counts free: `row` gives those that the matrix has
    /// columns for, and `spare_times` the rest. Returns all presses, and each equation's residual.
    fn press(
        &self,
        rules: &Ruleset,
        gap: Option<&Grid>,
        row: &[Block],
        spare_times: &[u8],
        meter: &mut Meter,
    ) -> Result<(Grid, Vec<u8>), Stop> {
        let ring = self.ring;
        let equations = Equations { rules, ring: self.ring };
        meter.check_fits(equations.len().saturating_mul(2))?;
        let mut needs = vec![0; equations.len().next_multiple_of(64)];
        if let Some(gap) = gap {
            for (word, digits) in (0..gap.plane_length()).zip(needs.as_chunks_mut().0) {
                meter.poll(16)?;
                *digits = gap.digits(word);
                if equations.has_lines() {
                    *digits = digits.map(|digit| ring.negative(digit));
                }
            }
        }
        let seed_times = (0..self.columns()).rev().map(|column| ring.get(row, column));
        let spares = self.spares.iter().copied().zip(spare_times.iter().copied());
        let chosen = self.seeds.iter().copied().zip(seed_times).chain(spares);
        let subtract = |need: &mut u8, &value: &u8| {
            *need = wrap_once(*need + ring.modulus - value, ring.modulus);
        };
        let mut presses = Grid::zeros(rules.button_size());
        let buttons = rules.button_size().area();
        let found = |unknown, value| {
            if unknown < buttons {
                presses.put(unknown, value);
            }
        };
        self.chase.run(equations, &mut needs, chosen, subtract, found, meter)?;
        Ok((presses, needs))
    }

    fn witness(&self, rules: &Ruleset, column: usize, meter: &mut Meter) -> Result<Grid, Stop> {
        let equations = Equations { rules, ring: self.ring };
        let mut weights = vec![0; equations.len()];
        for (column, weight) in self.matrix.refute(column, meter)? {
            weights[self.chase.checks[column] as usize] = weight;
        }
        self.chase.spread_weights(equations, &mut weights, meter)?;
        let mut witness = Grid::zeros(rules.size());
        for (word, digits) in weights[..rules.size().area()].chunks(64).enumerate() {
            meter.poll(16)?;
            witness.put_digits(word, digits);
        }
        Ok(witness)
    }
}
