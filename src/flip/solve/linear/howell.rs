//! Elimination modulo any number, composite ones too.
//!
//! A pivot is a divisor `d` of the modulus `k`. Where it is not 1, its row times `k / d` has a
//! zero there and yet need not be zero, so that multiple is eliminated further like any other row.
//! The result is the Howell form: whatever in the span starts with `n` zeros is a sum of the rows
//! that do, and each member of the span takes each row a unique number of times below `k / d`.

use super::ring::{BLOCK_BYTES, Ring, Row};
use crate::Stop;
use crate::core::meter::Meter;

/// Makes `column` zero in all `pending` rows, by way of its `pivot` row, which may be made or
/// replaced. Together they keep their span. The first `skip` blocks of all rows must be zero.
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

/// Makes a pivot row of `row` and the `old` one, whose entry divides both of theirs.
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

/// A matrix in Howell form.
#[derive(Debug)]
pub(super) struct Howell {
    ring: Ring,
    /// For each column, the row that starts there.
    pivots: Vec<Option<Row>>,
    rank: usize,
}

impl Howell {
    pub(super) fn new(ring: Ring, columns: usize) -> Self {
        Self { ring, pivots: vec![None; columns], rank: 0 }
    }

    /// The memory of the matrix with `more` rows.
    pub(super) fn bytes(&self, more: usize) -> usize {
        let row = self.ring.blocks(self.pivots.len()) * BLOCK_BYTES;
        row.saturating_mul(self.rank + more).saturating_add(size_of_val(&self.pivots[..]))
    }

    /// Adds `rows`, which stay in the cache while the matrix passes by once. Only the `columns`
    /// given, in order, may be other than zero in them and in the matrix.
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

    /// Whether every row is in the span.
    pub(super) fn is_everything(&self) -> bool {
        (0..self.pivots.len()).all(|column| self.pivot(column).is_some_and(|(_, lead)| lead == 1))
    }

    /// The row that starts at `column`, and its entry there.
    pub(super) fn pivot(&self, column: usize) -> Option<(&Row, u8)> {
        self.pivots[column].as_ref().map(|row| (row, self.ring.get(row, column)))
    }

    /// Adds rows to `row` to clear its first `columns`. Gives the column where that fails, if any.
    pub(super) fn reduce(
        &self,
        row: &mut Row,
        columns: usize,
        meter: &mut Meter,
    ) -> Result<Option<usize>, Stop> {
        meter.poll(columns)?;
        for column in 0..columns {
            let (value, skip) = (self.ring.get(row, column), column / self.ring.lanes());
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

    /// Columns and weights under which every row sums to zero, but not one whose reduction failed
    /// at `column`. The Howell property makes each division here exact.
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
