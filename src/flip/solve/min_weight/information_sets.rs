//! Information set decoding, with the lower bound of the Brouwer-Zimmermann algorithm.
//!
//! An information set is a set of buttons whose presses determine the whole solution. A round at
//! `level` draws disjoint sets, and for each visits the solutions with at most `level` presses on
//! it. After `n` sets, any solution not yet visited has at least `n * (level + 1)` presses.

use super::code::{Best, Code};
use super::components::Component;
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{Ring, Row, clear_column};

/// The most information sets that `quick_search` draws. A round figure.
const SETS_IN_A_QUICK_SEARCH: u64 = 16;
/// `quick_search` draws fewer information sets if Gaussian elimination for all of them would cost
/// more than this many search nodes. A round figure, which takes under a second.
const NODES_IN_A_QUICK_SEARCH: u64 = 1 << 27;

/// Tries to improve `best` by local search and a few iterations of Prange's information set
/// decoding. This is a heuristic, which gives no lower bound.
pub(super) fn quick_search(best: &mut Best<'_>, job: &mut Job<'_>) -> Result<(), Stop> {
    let code = best.code;
    local_search(code.generators.iter(), best.row.clone(), best, job)?;
    let row_sums = (code.generators.len() as u64).pow(2).max(1);
    let sets = NODES_IN_A_QUICK_SEARCH / row_sums / code.nodes_each();
    let sets = sets.clamp(1, SETS_IN_A_QUICK_SEARCH);
    job.scoped(|job| round(best, 0, sets, job)).map(drop)
}

/// A heuristic decoder's estimate of the shortest solution. It need not solve the board.
pub(super) struct Guess {
    /// How often each button is pressed.
    pub(super) presses: Vec<u8>,
    /// A confidence score for each button: the higher, the likelier its entry in `presses` is
    /// right.
    pub(super) reliabilities: Vec<f32>,
}

/// A callback that receives a decoder's guess, and returns whether the guess equals the best
/// solution known for its coset.
pub(super) type Offer<'a> = &'a mut dyn FnMut(&Guess, &mut Job<'_>) -> Result<bool, Stop>;

/// Ordered statistics decoding: tries the solution that agrees with `guess` on its most reliable
/// information set, and searches locally from there.
pub(super) fn nearest(
    component: &Component,
    guess: &Guess,
    best: &mut Best<'_>,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let code = &component.code;
    job.meter.check_fits((prime_factors(&code.orders) + 3).saturating_mul(code.row_bytes()))?;
    job.meter.spend(16 * code.length as u64)?;
    let buttons = (0..code.length).map(|entry| component.button(entry));
    let mut columns: Vec<_> =
        buttons.clone().map(|b| guess.reliabilities[b]).zip(0..u32::MAX).collect();
    columns.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let next_column = || columns.pop().map(|(_, column)| column as usize);
    let Some(set) = InformationSet::draw(code, next_column, &mut job.meter)? else { return Ok(()) };

    let guessed = code.ring.row_from(buttons.map(|button| guess.presses[button]));
    let mut row = best.row.clone();
    code.ring.add(&mut row, &guessed, code.ring.negative(1));
    for pivot in &set.pivots {
        job.meter.spend(code.nodes_each())?;
        pivot.reduce(code.ring, &mut row);
    }
    code.ring.add(&mut row, &guessed, 1);
    best.offer(&row, job);
    local_search(set.pivots.iter().map(|pivot| &pivot.row), row, best, job)
}

/// Runs the Brouwer-Zimmermann algorithm. Each round allows one more press on an information set,
/// and runs only if its estimated cost is at most `budget` nodes. Returns `true` if it proved that
/// no solution has fewer presses than `best.upper_bound()`.
pub(super) fn prove(best: &mut Best<'_>, budget: u64, job: &mut Job<'_>) -> Result<bool, Stop> {
    let code = best.code;
    let rank = code.generators.len() as u64;
    // An upper bound on the solutions with at most `level` presses on one information set: the
    // binomial coefficient C(rank + level, level).
    let mut visits = 1_u64;
    for level in 0..=best.weight {
        let sets = (code.length as u64 / rank).clamp(1, best.upper_bound() / (level + 1) + 1);
        let rows = sets.saturating_mul(visits.saturating_add(rank * rank));
        if rows.saturating_mul(code.nodes_each()) > budget {
            break;
        }
        if job.scoped(|job| round(best, level, u64::MAX, job))? {
            return Ok(true);
        }
        visits = visits.saturating_mul(rank + level + 1) / (level + 1);
    }
    Ok(false)
}

/// Draws up to `most_sets` disjoint information sets, and for each set visits the solutions with at
/// most `level` presses on it. Returns `true` if that proves that no solution has fewer presses
/// than `best.upper_bound()`.
fn round(best: &mut Best<'_>, level: u64, most_sets: u64, job: &mut Job<'_>) -> Result<bool, Stop> {
    let code = best.code;
    let rows = prime_factors(&code.orders) + level as usize + 2;
    job.meter.charge(rows.saturating_mul(code.row_bytes()))?;
    job.meter.charge(code.length.saturating_mul(size_of::<u32>()))?;
    let columns = (0..code.length as u32).map(|column| job.meter.poll(1).map(|()| column));
    let mut columns = columns.collect::<Result<Vec<_>, _>>()?;
    for done in 0..most_sets {
        // The Brouwer-Zimmermann bound: every solution not yet visited has more than `level`
        // presses on each of the `done` disjoint information sets.
        if done * (level + 1) >= best.upper_bound() {
            return Ok(true);
        }
        let next_column = || {
            let place = (!columns.is_empty()).then(|| job.random.below(columns.len()))?;
            Some(columns.swap_remove(place) as usize)
        };
        let set = InformationSet::draw(code, next_column, &mut job.meter)?;
        let Some(set) = set else { break };
        let mut spare = vec![best.row.clone(); level as usize + 1];
        set.visit(&mut spare, 0, level, best, job)?;
        // `visit` left in `spare[0]` the row with the fewest presses on the information set, which
        // is a good start for local search.
        let patterns = set.pivots.iter().map(|pivot| &pivot.row);
        local_search(patterns, spare.swap_remove(0), best, job)?;
    }
    Ok(false)
}

/// Hill climbing: adds a multiple of one of `patterns` to `row` at a time, until none lowers the
/// row's weight. Every row tried is offered to `best`.
fn local_search<'a>(
    patterns: impl ExactSizeIterator<Item = &'a Row> + Clone,
    mut row: Row,
    best: &mut Best<'_>,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let code = best.code;
    let mut weight = code.weight(&row);
    let mut trial = row.clone();
    let mut failures = 0;
    for pattern in patterns.clone().cycle() {
        failures += 1;
        trial.copy_from_slice(&row);
        for _ in 1..code.ring.modulus {
            job.meter.spend(code.nodes_each())?;
            code.ring.add(&mut trial, pattern, 1);
            let tried = best.offer(&trial, job);
            if tried < weight {
                weight = tried;
                failures = 0;
                row.copy_from_slice(&trial);
            }
        }
        if failures >= patterns.len() {
            break;
        }
    }
    Ok(())
}

/// The number of prime factors, with multiplicity, of the product of `orders`. It bounds the number
/// of pivots in an echelon form of the code.
fn prime_factors(orders: &[u8]) -> usize {
    const FACTORS: [usize; 11] = [0, 0, 1, 1, 2, 1, 2, 1, 3, 2, 2];
    orders.iter().map(|&order| FACTORS[usize::from(order)]).sum()
}

struct Pivot {
    column: usize,
    /// The entry of `row` in `column`, which is a divisor of the modulus.
    lead: u8,
    row: Row,
}

impl Pivot {
    /// Subtracts a multiple of the pivot row from `row`, to minimise the entry in the pivot column.
    /// Returns the entry that remains.
    #[inline]
    fn reduce(&self, ring: Ring, row: &mut Row) -> u8 {
        let value = ring.get(row, self.column);
        if value < self.lead {
            return value;
        }
        ring.add(row, &self.row, ring.negative(value / self.lead));
        value % self.lead
    }
}

/// An information set, as the code's generators in reduced Howell form (echelon form modulo any
/// number). Each generator is zero in the pivot columns of all earlier ones.
struct InformationSet {
    pivots: Vec<Pivot>,
    /// Whether each generator is also zero in all later pivot columns, as always for a prime
    /// modulus.
    is_diagonal: bool,
}

impl InformationSet {
    /// Builds an information set by Gaussian elimination, on columns taken from `next_column`.
    /// Returns `None` if the columns run out before the code's full rank is reached.
    fn draw(
        code: &Code,
        mut next_column: impl FnMut() -> Option<usize>,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let ring = code.ring;
        let mut pivots = Vec::<Pivot>::new();
        let copy = |row: &Row| meter.spend(code.nodes_each()).map(|()| row.clone());
        let mut pending = code.generators.iter().map(copy).collect::<Result<Vec<_>, _>>()?;
        let mut lacking = prime_factors(&code.orders);
        while lacking > 0 {
            let Some(column) = next_column() else { return Ok(None) };
            meter.spend(4 + pending.len() as u64)?;
            let mut row = None;
            clear_column(ring, (column, 0), &mut row, &mut pending, meter)?;
            let Some(row) = row else { continue };
            meter.spend(code.generators.len() as u64 * code.nodes_each() / 2)?;
            let pivot = Pivot { column, lead: ring.get(&row, column), row };
            for earlier in &mut pivots {
                meter.poll(earlier.row.len())?;
                pivot.reduce(ring, &mut earlier.row);
            }
            lacking -= prime_factors(&[ring.modulus / pivot.lead]);
            pivots.push(pivot);
        }
        let is_diagonal = pivots.iter().all(|pivot| pivot.lead == 1);
        Ok(Some(Self { pivots, is_diagonal }))
    }

    /// Enumerates the solutions that are `rows[0]` plus a combination of the generators from index
    /// `first` on. Each with at most `budget` presses in those generators' pivot columns is offered
    /// to `best`. A loop gives each pivot column its least possible entry, and only larger entries
    /// recurse, so the recursion is no deeper than `budget`. The rest of `rows` is scratch space,
    /// one row for each level of recursion.
    fn visit(
        &self,
        rows: &mut [Row],
        first: usize,
        mut budget: u64,
        best: &mut Best<'_>,
        job: &mut Job<'_>,
    ) -> Result<(), Stop> {
        let ring = best.code.ring;
        let Some((row, spare)) = rows.split_first_mut() else { return Ok(()) };
        if first == 0 {
            for pivot in &self.pivots {
                job.meter.spend(best.code.nodes_each())?;
                pivot.reduce(ring, row);
            }
        }
        for (place, pivot) in self.pivots.iter().enumerate().skip(first) {
            if budget == 0 && self.is_diagonal {
                break;
            }
            job.meter.spend(1)?;
            let Some(left) = budget.checked_sub(pivot.reduce(ring, row).into()) else {
                return Ok(());
            };
            budget = left;
            for times in 1..ring.modulus / pivot.lead {
                let Some(left) = budget.checked_sub((times * pivot.lead).into()) else { break };
                job.meter.spend(best.code.nodes_each())?;
                spare[0].copy_from_slice(row);
                ring.add(&mut spare[0], &pivot.row, times);
                self.visit(spare, place + 1, left, best, job)?;
            }
        }
        best.offer(row, job);
        Ok(())
    }
}
