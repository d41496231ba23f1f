//! Assigns the pieces to the cells of the box's picture, and marks the doubtful joins.
//!
//! The evidence of joins between neighbours makes this a quadratic assignment problem. It is
//! linearised: each round solves the linear assignment problem in which the neighbours stay where
//! the previous round put them.

use super::assignment;
use super::evidence::{CellOdds, JoinOdds, MAX_ODDS, SURE_JOIN_ODDS};
use super::registration::poses;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::{Assembly, EdgeCost, Scan};
use crate::jigsaw::model::{Placement, Side};

/// The cap on rounds of assigning pieces to cells, in case the assignment never stops changing.
const MAX_ROUNDS: usize = 10;
/// A piece's placement counts as sure if its log-odds exceed those of the piece's next best
/// placement by this many nats. A false match does so about once in 150 times.
const SURE_LEAD: f32 = 5.0;
/// A piece is left unplaced unless its evidence reaches this many nats. The evidence is the greater
/// of two: the margin in log-odds over its next best placement, and the summed log-odds of its
/// joins.
const LIKELY: f32 = 3.0;
/// A join whose mismatch cost exceeds this many times the median of all joins is marked doubtful,
/// even if the box's picture leaves no doubt where both of its pieces go.
const MISFIT: f64 = 4.0;

/// The placement in each cell of the puzzle, if any, in row-major order.
type Cells = Vec<Option<Placement>>;

pub(super) struct Placer<'a> {
    pub(super) scan: &'a Scan,
    pub(super) odds: CellOdds,
    pub(super) joins: JoinOdds,
}

impl Placer<'_> {
    /// Finds the most likely assembly. If `complete` is set, it also includes the pieces whose
    /// places are mere guesses.
    pub(super) fn place(&self, complete: bool, meter: &mut Meter) -> Result<Assembly, Stop> {
        let mut cells = vec![None; self.odds.size.area()];
        let mut best = (f32::MIN, cells.clone());
        for _ in 0..MAX_ROUNDS {
            let next = self.assign(&cells, meter)?;
            if next == cells {
                break;
            }
            cells = next;
            // The log-odds of the joins are halved, because each join is counted from both of its
            // pieces.
            let odds = |&laid| self.odds.of(laid) + self.support(laid, &cells) / 2.0;
            let total = cells.iter().flatten().map(odds).sum();
            if total > best.0 {
                best = (total, cells.clone());
            }
        }
        let cells = best.1;
        // Each piece's lead over its best alternative placement is computed twice. The second pass
        // ignores alternatives in cells that the first pass found to be surely filled.
        let leads = self.leads(&cells, &vec![0.0; cells.len()], meter)?;
        let leads = self.leads(&cells, &leads, meter)?;
        let kept = cells.iter().zip(&leads).filter_map(|(laid, &lead)| {
            laid.filter(|&laid| complete || lead.max(self.support(laid, &cells)) >= LIKELY)
        });
        Ok(self.assembly(kept.collect(), &leads))
    }

    /// Assigns the pieces to cells by solving one linear assignment problem. A placement's gain is
    /// its log-odds from the picture, plus those of its joins to the neighbours that the `last`
    /// round placed.
    fn assign(&self, last: &Cells, meter: &mut Meter) -> Result<Cells, Stop> {
        let size = self.odds.size;
        let pieces = self.scan.pieces();
        // For each piece, the placements that would put it beside a piece that it probably fits,
        // each with the log-odds of that join.
        let mut offers = vec![Vec::new(); pieces];
        for (laid, side) in last.iter().flatten().flat_map(|&laid| Side::ALL.map(|to| (laid, to))) {
            let Some(cell) = side.neighbour(laid.cell(), size) else { continue };
            for (mate, odds) in self.joins.mates(laid.facing(side)) {
                let turns = (side.opposite() as usize + 4 - mate.side() as usize) % 4;
                offers[mate.piece()].push((Placement::new(cell, mate.piece(), turns as u8), odds));
            }
        }
        // If there are more pieces than cells, dummy columns take the surplus.
        let columns = pieces.max(size.area());
        meter.check_fits(pieces.saturating_mul(columns * (size_of::<f32>() + 1)))?;
        let mut gains = vec![-MAX_ODDS; pieces * columns];
        let mut best_turns = vec![0; pieces * columns];
        for (piece, offers) in offers.iter().enumerate() {
            meter.spend(size.area() as u64)?;
            let turned =
                |cell| [0, 1, 2, 3].map(|turns| self.odds.of(Placement::new(cell, piece, turns)));
            let mut odds: Vec<_> = size.cells().map(turned).collect();
            for &(pose, more) in offers {
                odds[size.index_of(pose.cell())][usize::from(pose.turns())] += more;
            }
            for (at, odds) in (piece * columns..).zip(odds) {
                let best = (1..4).fold(0, |a, b| if odds[b] > odds[a] { b } else { a });
                gains[at] = odds[best];
                best_turns[at] = best as u8;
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

    /// The sum of the log-odds of the joins between `laid` and its neighbours in `cells`.
    fn support(&self, laid: Placement, cells: &Cells) -> f32 {
        let size = self.odds.size;
        let odds = |side: Side| {
            let other = cells[size.index_of(side.neighbour(laid.cell(), size)?)]?;
            Some(self.joins.of(other.facing(side.opposite()), laid.facing(side)))
        };
        Side::ALL.into_iter().filter_map(odds).sum()
    }

    /// For each cell, the lead of the piece in it: how far, in nats, the log-odds of this placement
    /// exceed those of the piece's best alternative. `known` has each cell's lead from an earlier
    /// pass. Another cell is no alternative if its lead there reaches `SURE_LEAD`. Doubtful joins
    /// add nothing to the odds, since wrongly joined pieces would confirm each other.
    fn leads(&self, cells: &Cells, known: &[f32], meter: &mut Meter) -> Result<Vec<f32>, Stop> {
        let size = self.odds.size;
        let lead = |laid: Placement| {
            let is_free = |cell| cell == laid.cell() || known[size.index_of(cell)] < SURE_LEAD;
            let rivals = poses(laid.piece(), size).filter(|&at| at != laid && is_free(at.cell()));
            // The fold starts from the log-odds of one more alternative: that the piece is not on
            // the picture at all.
            self.odds.of(laid) - rivals.map(|at| self.odds.of(at)).fold(-SURE_JOIN_ODDS, f32::max)
        };
        let checked =
            |laid: &Option<_>| meter.poll(8 * cells.len()).map(|()| laid.map_or(0.0, lead));
        cells.iter().map(checked).collect()
    }

    /// Builds the assembly of `placements`. For each cell, `leads` says how far the log-odds of its
    /// piece there exceed those of the piece's best alternative. A join counts as sure if it was
    /// sure without the box's picture, or if its sides fit and both its cells' leads reach
    /// `SURE_LEAD`. All other joins are marked doubtful.
    fn assembly(&self, placements: Vec<Placement>, leads: &[f32]) -> Assembly {
        let size = self.odds.size;
        let mut assembly = Assembly::new(size, self.scan.pieces(), placements);
        for seam in assembly.joins_mut() {
            let [a, b] = seam.sides();
            seam.cost = self.scan.cost(a.min(b), a.max(b));
        }
        let mut costs: Vec<_> = assembly.joins().map(|seam| seam.cost).collect();
        costs.sort_unstable_by(f64::total_cmp);
        for seam in assembly.joins_mut() {
            let [a, b] = seam.sides();
            let is_shown = seam.cells().iter().all(|&cell| leads[size.index_of(cell)] >= SURE_LEAD);
            let fits = seam.cost <= MISFIT * costs[costs.len() / 2];
            let is_sure = self.joins.sure_mate(a) == Some(b) || (is_shown && fits);
            let rivals = self.joins.mates(a).filter(|&(other, _)| other != b);
            let lead = self.joins.of(a, b) - rivals.map(|(_, odds)| odds).fold(0.0, f32::max);
            seam.lead = Some(lead.into());
            seam.is_doubtful = !is_sure;
        }
        assembly.with_rim(true)
    }
}
