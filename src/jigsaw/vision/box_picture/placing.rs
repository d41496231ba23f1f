//! Shares the cells out among the pieces, and says which joins to doubt.
//!
//! The joins make this a quadratic assignment problem. It is linearised: each round solves the linear
//! one in which the neighbours stay where the last round put them.

use super::assignment;
use super::evidence::{CellOdds, JoinOdds, MAX_ODDS, SURE_JOIN_ODDS};
use super::registration::poses;
use crate::core::meter::Meter;
use crate::jigsaw::measured::{Assembly, EdgeCost, Scan, Seam};
use crate::jigsaw::model::{PieceSide, Placement, Side};
use crate::{Cell, Stop};

const MAX_ROUNDS: usize = 10;
/// In nats. By chance, a piece's best cell leads the next by this much once in 150 times.
const SURE_LEAD: f32 = 5.0;
/// In nats. A piece is laid if its cell leads by this much, or if its joins have these odds together.
const LIKELY: f32 = 3.0;
/// A join that costs this many times the median is doubtful, wherever the picture has its pieces.
const MISFIT: f64 = 4.0;

/// What lies in each cell, in reading order.
type Cells = Vec<Option<Placement>>;

pub(super) struct Placer<'a> {
    pub(super) scan: &'a Scan,
    pub(super) odds: CellOdds,
    pub(super) joins: JoinOdds,
}

impl Placer<'_> {
    /// The assembly. If it is `complete`, it also has the pieces whose places are mere guesses.
    pub(super) fn place(&self, complete: bool, meter: &mut Meter) -> Result<Assembly, Stop> {
        let mut cells = vec![None; self.odds.size.area()];
        let mut best = (f32::MIN, cells.clone());
        for _ in 0..MAX_ROUNDS {
            let next = self.assign(&cells, meter)?;
            if next == cells {
                break;
            }
            cells = next;
            // Both of a join's pieces count it.
            let odds = |&laid| self.odds.of(laid) + self.support(laid, &cells) / 2.0;
            let total = cells.iter().flatten().map(odds).sum();
            if total > best.0 {
                best = (total, cells.clone());
            }
        }
        let cells = best.1;
        // Cells that clearly have their pieces are no rivals for the others.
        let leads = self.leads(&cells, &vec![0.0; cells.len()], meter)?;
        let leads = self.leads(&cells, &leads, meter)?;
        let kept = cells.iter().zip(&leads).map(|(laid, &lead)| {
            laid.filter(|&laid| complete || lead.max(self.support(laid, &cells)) >= LIKELY)
        });
        Ok(self.assembly(&kept.collect(), &leads))
    }

    /// The best assignment, given the joins to the `last` one's pieces.
    fn assign(&self, last: &Cells, meter: &mut Meter) -> Result<Cells, Stop> {
        let size = self.odds.size;
        let pieces = self.scan.pieces();
        // For each piece, the poses that would join it to a likely mate, and their odds.
        let mut offers = vec![Vec::new(); pieces];
        for (laid, side) in last.iter().flatten().flat_map(|&laid| Side::ALL.map(|to| (laid, to))) {
            let Some(cell) = side.neighbour(laid.cell(), size) else { continue };
            for (mate, odds) in self.joins.mates(laid.facing(side)) {
                let turns = (side.opposite() as usize + 4 - mate.side() as usize) % 4;
                offers[mate.piece()].push((size.index_of(cell), turns, odds));
            }
        }
        // The columns past the cells take the pieces that are too many.
        let columns = pieces.max(size.area());
        meter.hold(pieces.saturating_mul(columns * (size_of::<f32>() + 1)))?;
        let mut gains = vec![-MAX_ODDS; pieces * columns];
        let mut best_turns = vec![0; pieces * columns];
        for (piece, offers) in offers.iter().enumerate() {
            meter.spend(size.area() as u64)?;
            let turned =
                |cell| [0, 1, 2, 3].map(|turns| self.odds.of(Placement::new(cell, piece, turns)));
            let mut odds: Vec<_> = size.cells().map(turned).collect();
            offers.iter().for_each(|&(cell, turns, more)| odds[cell][turns] += more);
            for (at, odds) in (piece * columns..).zip(odds) {
                let best = (1..4).fold(0, |a, b| if odds[b] > odds[a] { b } else { a });
                (gains[at], best_turns[at]) = (odds[best], best as u8);
            }
        }
        let mut cells = vec![None; columns];
        for (piece, column) in assignment::solve(&gains, columns, meter)?.into_iter().enumerate() {
            let turns = best_turns[piece * columns + column];
            cells[column] = Some(Placement::new(size.cell_at(column), piece, turns));
        }
        cells.truncate(size.area());
        Ok(cells)
    }

    fn beside(&self, cell: Cell, side: Side, cells: &Cells) -> Option<Placement> {
        cells[self.odds.size.index_of(side.neighbour(cell, self.odds.size)?)]
    }

    /// The odds of all the joins of `laid`.
    fn support(&self, laid: Placement, cells: &Cells) -> f32 {
        let odds = |side: Side| {
            let other = self.beside(laid.cell(), side, cells)?;
            Some(self.joins.of(other.facing(side.opposite()), laid.facing(side)))
        };
        Side::ALL.into_iter().filter_map(odds).sum()
    }

    /// For each cell, by how much the picture favours its piece there over any other turn, and over
    /// any cell whose `known` lead is not sure. Doubtful joins have no say, as they would vouch for
    /// each other.
    fn leads(&self, cells: &Cells, known: &[f32], meter: &mut Meter) -> Result<Vec<f32>, Stop> {
        let size = self.odds.size;
        let lead = |laid: Placement| {
            let is_free = |cell| cell == laid.cell() || known[size.index_of(cell)] < SURE_LEAD;
            let rivals = poses(laid.piece(), size).filter(|&at| at != laid && is_free(at.cell()));
            // The last rival is that the piece is not on the picture at all.
            self.odds.of(laid) - rivals.map(|at| self.odds.of(at)).fold(-SURE_JOIN_ODDS, f32::max)
        };
        cells
            .iter()
            .map(|laid| meter.poll(8 * cells.len()).map(|()| laid.map_or(0.0, lead)))
            .collect()
    }

    fn assembly(&self, cells: &Cells, leads: &[f32]) -> Assembly {
        let size = self.odds.size;
        let join = |laid: Placement, side: Side| {
            let other = self.beside(laid.cell(), side, cells)?;
            let [a, b] = [laid.facing(side), other.facing(side.opposite())];
            Some(([laid, other], [a, b], self.scan.cost(a.min(b), a.max(b))))
        };
        let joins = cells
            .iter()
            .flatten()
            .flat_map(|&laid| [Side::Right, Side::Bottom].map(|to| join(laid, to)));
        let joins: Vec<_> = joins.flatten().collect();
        let mut costs: Vec<_> = joins.iter().map(|(.., cost)| *cost).collect();
        costs.sort_by(f64::total_cmp);
        let seam = |&(pair, [a, b], cost): &([Placement; 2], [PieceSide; 2], f64)| {
            let is_shown = pair.iter().all(|laid| leads[size.index_of(laid.cell())] >= SURE_LEAD);
            let fits = cost <= MISFIT * costs[costs.len() / 2];
            let is_sure = self.joins.sure_mate(a) == Some(b) || (is_shown && fits);
            let rivals = self.joins.mates(a).filter(|&(other, _)| other != b);
            let lead = self.joins.of(a, b) - rivals.map(|(_, odds)| odds).fold(0.0, f32::max);
            Seam::new(pair, cost, Some(lead.into()), !is_sure)
        };
        let placements = cells.iter().flatten().copied().collect();
        Assembly::new(size, self.scan.pieces(), placements, joins.iter().map(seam).collect())
            .with_rim(true)
    }
}
