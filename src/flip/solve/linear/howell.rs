//! Gaussian elimination modulo any number, including composite ones.
//!
//! Each pivot is a divisor `d` of the modulus `k`. If `d` is not 1, the pivot row times `k / d` is
//! zero in the pivot column but maybe not elsewhere, so that multiple is eliminated further like
//! any other row. The result is the Howell form, which has two properties. Every vector of the span
//! that starts with `n` zeros is a combination of the rows that do. And every vector of the span is
//! a unique combination in which each row's coefficient is below its `k / d`.

use super::ring::{BLOCK_BYTES, Ring, Row};
use crate::Stop;
use crate::core::meter::Meter;

/// One step of Gaussian elimination: makes `column` zero in all `pending` rows, creating or
/// replacing the column's `pivot` row as needed. The span of the pivot and the pending rows is
/// preserved. The first `skip` blocks of all rows must be zero.
pub(crate) fn clear_column(
    ring: Ring,
    (column, skip): (usize, usize),
    pivot: &mut Option<Row>,
    pending: &mut Vec<Row>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.poll(pending.len())?;
    let mut lead = pivot.as_ref().map_or(0, |row| ring.get(row, column));
    let mut next = 0;
    while let Some(row) = pending.get_mut(next) {
        let value = ring.get(row, column);
        if value == 0 {
            next += 1;
            continue;
        }
        meter.poll(row.len() - skip)?;
        match pivot {
            Some(pivot) if lead == 1 || value.is_multiple_of(lead) => {
                let times = if lead == 1 { value } else { value / lead };
                ring.add(&mut row[skip..], &pivot[skip..], ring.negative(times));
                next += 1;
            }
            _ => {
                let row = pending.swap_remove(next);
                let row = promote(ring, column, row, pivot.take(), pending);
                lead = ring.get(&row, column);
                *pivot = Some(row);
            }
        }
    }
    Ok(())
}

/// Combines `row` and the `old` pivot row into a new pivot row, whose entry in `column` is the GCD
/// of their entries and the modulus. Rows that need further elimination are added to `pending`.
fn promote(
    ring: Ring,
    column: usize,
    mut row: Row,
    old: Option<Row>,
    pending: &mut Vec<Row>,
) -> Row {
    let modulus = ring.modulus;
    if let Some(old) = old {
        let (value, lead) = (ring.get(&row, column), ring.get(&old, column));
        let times = (0..modulus).min_by_key(|times| ring.divisor(value + times * lead));
        ring.add(&mut row, &old, times.unwrap_or(0));
        pending.push(old);
    }
    let value = ring.get(&row, column);
    let lead = ring.divisor(value);
    if value != lead {
        let unit = (1..modulus).find(|&u| ring.divisor(u) == 1 && u * value % modulus == lead);
        row = ring.scaled(&row, unit.unwrap_or(1));
    }
    if lead != 1 {
        let hidden = ring.scaled(&row, modulus / lead);
        if ring.support(&hidden).next().is_some() {
            pending.push(hidden);
        }
    }
    row
}

/// A matrix in Howell form: the analogue of row echelon form modulo a composite number.
#[derive(Debug)]
pub(super) struct Howell {
    ring: Ring,
    /// For each column, the row whose first nonzero entry is in that column, if there is one.
    pivots: Vec<Option<Row>>,
    rank: usize,
}

impl Howell {
    pub(super) fn new(ring: Ring, columns: usize) -> Self {
        Self { ring, pivots: vec![None; columns], rank: 0 }
    }

    /// The bytes that the matrix would take after adding `more` rows.
    pub(super) fn bytes(&self, more: usize) -> usize {
        let row = self.ring.blocks(self.pivots.len()) * BLOCK_BYTES;
        row.saturating_mul(self.rank + more).saturating_add(size_of_val(&self.pivots[..]))
    }

    /// Eliminates a batch of `rows` into the matrix. The batch stays in the cache during a single
    /// pass over the matrix. `columns` must list, in ascending order, every column that may be
    /// nonzero in the batch or the matrix.
    pub(super) fn insert(
        &mut self,
        mut rows: Vec<Row>,
        columns: impl Iterator<Item = usize>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        for column in columns {
            if rows.is_empty() {
                break;
            }
            let pivot = &mut self.pivots[column];
            let was_free = pivot.is_none();
            clear_column(self.ring, (column, column / self.ring.lanes()), pivot, &mut rows, meter)?;
            self.rank += usize::from(was_free && pivot.is_some());
        }
        Ok(())
    }

    /// Whether the rows span the whole space, which means that every column has a pivot of 1.
    pub(super) fn is_everything(&self) -> bool {
        (0..self.pivots.len()).all(|column| self.pivot(column).is_some_and(|(_, lead)| lead == 1))
    }

    /// The row whose pivot is in `column`, and the pivot's value.
    pub(super) fn pivot(&self, column: usize) -> Option<(&Row, u8)> {
        self.pivots[column].as_ref().map(|row| (row, self.ring.get(row, column)))
    }

    /// Subtracts matrix rows from `row` to make its first `columns` entries zero. Returns the first
    /// column that cannot be cleared, or `None` on success.
    pub(super) fn reduce(
        &self,
        row: &mut Row,
        columns: usize,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        meter.poll(columns)?;
        for column in 0..columns {
            let value = self.ring.get(row, column);
            let skip = column / self.ring.lanes();
            match self.pivot(column) {
                _ if value == 0 => {}
                Some((pivot, lead)) if value.is_multiple_of(lead) => {
                    meter.poll(row.len())?;
                    let times = self.ring.negative(value / lead);
                    self.ring.add(&mut row[skip..], &pivot[skip..], times);
                }
                _ => return Ok(Some(column)),
            }
        }
        Ok(None)
    }

    /// A certificate that a vector is outside the span, given the `column` at which `reduce` failed
    /// on it. Returns (column, weight) pairs under which every matrix row has a weighted sum of
    /// zero, while that vector does not. The Howell property makes each division here exact.
    pub(super) fn refute(
        &self,
        column: usize,
        meter: &mut Meter,
    ) -> Result<Vec<(usize, u8)>, Stop> {
        let ring = self.ring;
        let first = self.pivot(column).map_or(1, |(_, lead)| ring.modulus / lead);
        let mut weights = vec![(column, first)];
        for earlier in (0..column).rev() {
            let Some((row, lead)) = self.pivot(earlier) else { continue };
            meter.poll(weights.len())?;
            let sum: u64 = weights.iter().map(|&(c, w)| u64::from(w * ring.get(row, c))).sum();
            match ring.negative((sum % u64::from(ring.modulus)) as u8) / lead {
                0 => {}
                weight => weights.push((earlier, weight)),
            }
        }
        Ok(weights)
    }
}
