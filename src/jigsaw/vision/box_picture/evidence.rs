//! Converts match scores into log-odds, in nats: that a piece lies in a given cell of the box's
//! picture, and that two sides fit together (are mates).
//!
//! Raw scores have no natural unit. But the best false matches lie in a roughly exponential tail,
//! whose scale the Hill estimator gives from the gaps between the runners-up. In that unit, under
//! the null hypothesis that all matches are false, the best leads the next by 1 on average, and by
//! more than `x` with probability `exp(-x)`.

use super::registration::{Pieces, poses};
use crate::core::meter::Meter;
use crate::core::sort::SortByNumber;
use crate::jigsaw::measured::{Assembly, EdgeCost, Scan};
use crate::jigsaw::model::{PieceSide, Placement};
use crate::{Cell, Size, Stop};

/// How many of the highest match scores of a piece or side are kept. The scale of the false
/// matches' exponential tail is estimated from them.
const TAIL: usize = 8;
/// The cap, in nats, on the picture's evidence against placing a piece in a cell, since the box's
/// lettering may hide the piece's true place.
pub(super) const MAX_ODDS: f32 = 12.0;
/// The margin in nats between a piece's best and second-best placements, averaged over the pieces,
/// that a wrong box picture may reach by chance. Pictures of other puzzles gave up to 1.3, and the
/// right pictures over 6.
const CHANCE_LEAD: f32 = 1.6;
/// A box picture is accepted only if the pieces' best placements on it stand out. The mean margin
/// in log-odds over their second-best placements must exceed `CHANCE_LEAD` by this many standard
/// errors.
const SIGNIFICANCE: f32 = 4.0;
/// The penalty on a placement's log-odds, in nats, for each flat side that is off the puzzle's
/// border and each other side that is on it. It is finite because a side may be traced wrongly.
const FAULT_ODDS: f32 = 6.0;
/// The log-odds, in nats, in favour of a join that the assembler was sure of.
pub(super) const SURE_JOIN_ODDS: f32 = 6.0;
/// The log-odds, in nats, in favour of a join that the assembler only guessed.
const GUESSED_JOIN_ODDS: f32 = 1.0;

/// The [`TAIL`] highest of `items` by their scores, the highest first.
fn best_few<T>(items: impl Iterator<Item = (T, f32)>) -> Vec<(T, f32)> {
    let mut items: Vec<_> = items.collect();
    if items.len() > TAIL {
        items.select_nth_unstable_by(TAIL, |a, b| b.1.total_cmp(&a.1));
    }
    items.truncate(TAIL);
    items.shrink_to_fit();
    items.sort_by_number(|item| -f64::from(item.1));
    items
}

/// The Hill estimate of the scale of the exponential tail that false matches' scores follow. `best`
/// has the highest scores, descending. The first is left out, since it may be a true match.
fn tail_scale<T>(best: &[(T, f32)]) -> f32 {
    let gaps = (2..best.len()).map(|rank| rank as f32 * (best[rank - 1].1 - best[rank].1));
    gaps.sum::<f32>() / best.len().saturating_sub(2).max(1) as f32
}

/// The mean of `tail_scale` over `lists` of descending scores. It is at least 0.01, so that callers
/// can divide by it.
fn usual_scale<T>(lists: &[Vec<(T, f32)>]) -> f32 {
    let lists = lists.iter().filter(|list| list.len() > 2);
    let count = lists.clone().count().max(1) as f32;
    (lists.map(|list| tail_scale(list)).sum::<f32>() / count).max(0.01)
}

/// For each piece, the log-odds of each pose (a cell and a rotation) relative to its best pose.
pub(super) struct CellOdds {
    pub(super) size: Size,
    odds: Vec<f32>,
}

impl CellOdds {
    /// Converts the match `scores` of every piece in every cell and rotation into log-odds. `None`
    /// if the pieces' best scores beat their second best by no more than chance would, which means
    /// that the picture does not show these pieces.
    pub(super) fn new(
        mut scores: Vec<f32>,
        size: Size,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut lists = Vec::new();
        for scores in scores.chunks(4 * size.area()) {
            meter.poll(scores.len())?;
            lists.push(best_few(scores.iter().map(|&score| ((), score))));
        }
        let usual = usual_scale(&lists);
        let mut leads = 0.0;
        for (scores, best) in scores.chunks_mut(4 * size.area()).zip(&lists) {
            meter.poll(scores.len())?;
            // The unit of the log-odds is the scale of the exponential tail of false matches'
            // scores. One piece's estimate of it is noisy, so it is averaged with the mean over all
            // pieces.
            let scale = (tail_scale(best) + usual) / 2.0;
            for score in scores {
                *score = ((*score - best[0].1) / scale).max(-MAX_ODDS);
            }
            leads += ((best[0].1 - best[1].1) / scale).min(MAX_ODDS);
        }
        let count = lists.len() as f32;
        let is_significant = leads / count > CHANCE_LEAD + SIGNIFICANCE / count.sqrt();
        Ok(is_significant.then_some(Self { size, odds: scores }))
    }

    fn index(&self, laid: Placement) -> usize {
        let turned = 4 * laid.piece() + usize::from(laid.turns());
        turned * self.size.area() + self.size.index_of(laid.cell())
    }

    pub(super) fn of(&self, laid: Placement) -> f32 {
        self.odds[self.index(laid)]
    }

    /// Lowers the log-odds of each placement for every flat side that it puts inside the puzzle,
    /// and for every side with a tab or blank that it puts on the border.
    pub(super) fn add_rim(&mut self, pieces: &Pieces<'_>, meter: &mut Meter) -> Result<(), Stop> {
        for (piece, odds) in self.odds.chunks_mut(4 * self.size.area()).enumerate() {
            meter.poll(4 * odds.len())?;
            for (laid, odds) in poses(piece, self.size).zip(odds) {
                *odds -= FAULT_ODDS * pieces.faults(laid, self.size) as f32;
            }
        }
        Ok(())
    }

    /// Pools the picture's evidence within each group of pieces that sure joins connect: a piece's
    /// placement gets the summed log-odds of the whole group, moved rigidly with it. Since a join
    /// may be wrong, the result is at least the piece's own log-odds minus `SURE_JOIN_ODDS`.
    pub(super) fn pool(&mut self, assembly: &Assembly, meter: &mut Meter) -> Result<(), Stop> {
        let size = self.size;
        for segment in assembly.sure_parts().filter(|pieces| pieces.len() > 1) {
            let first = segment[0];
            let mut totals = Vec::new();
            for pose in poses(first.piece(), size) {
                meter.poll(4 * segment.len())?;
                let odds = |&laid| {
                    carried(laid, first, pose, size).map_or(-2.0 * MAX_ODDS, |at| self.of(at))
                };
                totals.push(segment.iter().map(odds).sum::<f32>());
            }
            let best = totals.iter().copied().fold(f32::MIN, f32::max);
            for &laid in &segment {
                meter.poll(8 * totals.len())?;
                let own = self.index(Placement::new((0, 0), laid.piece(), 0));
                let own = &mut self.odds[own..][..totals.len()];
                own.iter_mut().for_each(|odds| *odds -= SURE_JOIN_ODDS);
                for (pose, total) in poses(first.piece(), size).zip(&totals) {
                    if let Some(index) = carried(laid, first, pose, size).map(|at| self.index(at)) {
                        self.odds[index] = self.odds[index].max(total - best);
                    }
                }
            }
        }
        Ok(())
    }
}

/// Where the piece `laid` ends up under the rotation and translation that take the placement `from`
/// to `to`. `None` if that is outside a grid of `size`.
fn carried(laid: Placement, from: Placement, to: Placement, size: Size) -> Option<Placement> {
    let turns = (to.turns() + 4 - from.turns()) % 4;
    let x = laid.cell().x() as isize - from.cell().x() as isize;
    let y = laid.cell().y() as isize - from.cell().y() as isize;
    let (x, y) = [(x, y), (-y, x), (-x, -y), (y, -x)][usize::from(turns)];
    let cell =
        Cell::new(to.cell().x().checked_add_signed(x)?, to.cell().y().checked_add_signed(y)?);
    size.contains(cell).then(|| Placement::new(cell, laid.piece(), laid.turns() + turns))
}

/// For each side of each piece, a list of the sides most likely to fit it. Each has the log-odds
/// that it fits rather than a side that is not on the list.
pub(super) struct JoinOdds {
    mates: Vec<Vec<(PieceSide, f32)>>,
    sure_mates: Vec<Option<PieceSide>>,
}

impl JoinOdds {
    /// Estimates the log-odds that pairs of sides fit. The joins of `assembly` get fixed log-odds.
    /// Sides that are not flat, and have no sure join in `assembly`, also get log-odds from their
    /// mismatch costs against each other.
    pub(super) fn new(
        scan: &Scan,
        assembly: Option<&Assembly>,
        size: Size,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let sure_mates = assembly.map_or(vec![None; 4 * scan.pieces()], Assembly::sure_mates);
        let is_open = |side: &PieceSide| !scan.is_flat(*side) && sure_mates[side.index()].is_none();
        let open: Vec<_> = (0..sure_mates.len()).map(PieceSide::at).filter(is_open).collect();
        let mut mates = vec![Vec::new(); sure_mates.len()];
        for &side in &open {
            meter.spend(open.len() as u64)?;
            let others = open.iter().filter(|other| other.piece() != side.piece());
            let score = |other| -(scan.cost(side.min(other), side.max(other)) as f32 + 1e-6).ln();
            mates[side.index()] = best_few(others.map(|&other| (other, score(other))));
        }
        let scale = usual_scale(&mates);
        // If only a fraction of the puzzle's pieces are given, that fraction is the chance that a
        // side's true mate is among them. The log-odds of joins are scaled down by it.
        let weight = (scan.pieces() as f32 / size.area() as f32).min(1.0);
        for (list, sure) in mates.iter_mut().zip(&sure_mates) {
            let last = list.last().map_or(0.0, |last| last.1);
            for (_, score) in list.iter_mut() {
                *score = weight * ((*score - last) / scale).min(SURE_JOIN_ODDS - GUESSED_JOIN_ODDS);
            }
            list.extend(sure.map(|mate| (mate, SURE_JOIN_ODDS)));
        }
        let seams = assembly.into_iter().flat_map(Assembly::all_joins);
        for [a, b] in seams.filter(|seam| seam.is_doubtful()).map(|seam| seam.sides()) {
            mates[a.index()].push((b, weight * GUESSED_JOIN_ODDS));
            mates[b.index()].push((a, weight * GUESSED_JOIN_ODDS));
        }
        Ok(Self { mates, sure_mates })
    }

    /// The sides that probably fit `side`, each with the log-odds that it does. A side may be
    /// listed twice, and its two log-odds must then be added.
    pub(super) fn mates(&self, side: PieceSide) -> impl Iterator<Item = (PieceSide, f32)> {
        self.mates[side.index()].iter().copied()
    }

    pub(super) fn of(&self, side: PieceSide, mate: PieceSide) -> f32 {
        self.mates(side).filter(|&(other, _)| other == mate).map(|(_, odds)| odds).sum()
    }

    pub(super) fn sure_mate(&self, side: PieceSide) -> Option<PieceSide> {
        self.sure_mates[side.index()]
    }
}
