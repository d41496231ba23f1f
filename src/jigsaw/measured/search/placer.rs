//! Grows from several starts, and repairs the best result.

use super::bounds::Bounds;
use super::calibration::Calibration;
use super::growth::{BREAK_EVEN, Growth};
use super::metered_cost::{Halt, MeteredCost};
use super::nearest_mates::NearestMates;
use super::partial_assembly::{Laid, PartialAssembly, Spot};
use crate::Size;
use crate::core::meter::Meter;
use crate::jigsaw::measured::cost::EdgeCost;
use crate::jigsaw::measured::progress::AssemblyProgress;
use crate::jigsaw::model::Side;

/// How often to start afresh from another piece, and to lay the doubtful parts again.
const MAX_STARTS: u8 = 8;
const MAX_ROUNDS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) size: Option<Size>,
    pub(crate) turns: bool,
}

pub(crate) struct Placer<'a> {
    pub(super) costs: MeteredCost<'a>,
    pub(super) size: Option<Size>,
    mates: NearestMates,
    calibration: Calibration,
    /// The best so far.
    pub(super) partial: PartialAssembly,
}

impl<'a> Placer<'a> {
    pub(crate) fn new(
        costs: &'a dyn EdgeCost,
        rules: Rules,
        meter: Meter,
        progress: &'a mut dyn FnMut(&AssemblyProgress),
    ) -> Result<Self, Halt> {
        let mut costs = MeteredCost::new(costs, rules.turns, meter, progress)?;
        let mates = NearestMates::new(&mut costs, 3 * PartialAssembly::PIECE_BYTES)?;
        let calibration = Calibration::learn(&mut costs, &mates)?;
        Ok(Self {
            partial: PartialAssembly::new(costs.pieces()),
            costs,
            size: rules.size,
            mates,
            calibration,
        })
    }

    pub(crate) fn run(&mut self) -> Result<(), Halt> {
        self.start()?;
        self.repair(|placer| Bounds::fit(&placer.partial, &placer.costs, placer.size))?;
        let bounds = self.closed_bounds();
        self.repair(|_| bounds)?;
        self.reach_corners(bounds)
    }

    pub(super) fn closed_bounds(&self) -> Bounds {
        Bounds::fit(&self.partial, &self.costs, self.size).closed(&self.partial)
    }

    /// Lays the doubtful parts again within a frame, as long as that helps.
    fn repair(&mut self, bounds_of: impl Fn(&Self) -> Bounds) -> Result<(), Halt> {
        for _ in 0..MAX_ROUNDS {
            self.costs.meter.check()?;
            let bounds = bounds_of(self);
            self.partial.lift(|laid| !bounds.allows(laid, &self.costs));
            let lay_again = |placer: &mut Self, partial: &mut PartialAssembly| {
                placer.lay_again(partial, bounds)
            };
            if self.is_flawless() || !self.attempt(self.partial.clone(), lay_again)? {
                break;
            }
        }
        Ok(())
    }

    /// Grows from the most confident piece, and from others until the result is large and compact. One
    /// wrong join early on misplaces a whole block, and another start seldom repeats it.
    fn start(&mut self) -> Result<(), Halt> {
        let pieces = self.costs.pieces();
        let mut confidence = Vec::with_capacity(pieces);
        for piece in 0..pieces {
            self.costs.meter.poll(64)?;
            confidence.push(self.confidence(piece));
        }
        // Pieces that fewer growths have reached go first.
        let mut reached = vec![0_u8; pieces];
        for _ in 0..MAX_STARTS {
            let order = |&a: &usize, &b: &usize| {
                reached[b].cmp(&reached[a]).then(confidence[a].total_cmp(&confidence[b]))
            };
            let piece = (0..pieces).max_by(order).unwrap_or(0);
            reached[piece] += MAX_STARTS;
            let mut partial = PartialAssembly::new(pieces);
            partial.lay(Laid::new(Spot(0, 0), piece, 0));
            self.attempt(partial, |placer, partial| {
                placer.grow(partial, Bounds::default())?;
                partial.iter().for_each(|laid| reached[laid.piece] += 1);
                Ok(())
            })?;
            let (laid, cells) = (self.partial.len(), self.closed_bounds().rectangle().1.area());
            if 2 * laid > pieces && cells.saturating_mul(9) <= 10 * laid {
                break;
            }
        }
        Ok(())
    }

    /// By how much the best mates of a piece's sides beat the next best.
    fn confidence(&self, piece: usize) -> f64 {
        let lead = |side| {
            let mut doubts = self.mates.of(side).map(|(_, cost)| self.calibration.doubt(cost));
            let [best, next] = [0; 2].map(|_| doubts.next().unwrap_or(BREAK_EVEN).min(BREAK_EVEN));
            next - best
        };
        self.costs.joinable(piece).map(lead).sum()
    }

    /// Lets `work` change `partial`, and keeps the result if it is the best so far, even if the work
    /// was cut short.
    fn attempt(
        &mut self,
        mut partial: PartialAssembly,
        work: impl FnOnce(&mut Self, &mut PartialAssembly) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let result = work(self, &mut partial);
        let is_better = self.partial.len() == 0 || self.score(&partial) > self.score(&self.partial);
        if is_better {
            self.partial = partial;
        }
        result.map(|()| is_better)
    }

    fn score(&self, partial: &PartialAssembly) -> f64 {
        partial
            .iter()
            .flat_map(Laid::joins)
            .map(|cost| BREAK_EVEN - self.calibration.doubt(cost))
            .sum()
    }

    pub(super) fn is_doubtful(&self, cost: f64) -> bool {
        self.calibration.doubt(cost) > BREAK_EVEN
    }

    fn is_flawless(&self) -> bool {
        let is_sure = |laid: &Laid| {
            laid.joins().count() == self.costs.joinable(laid.piece).count()
                && !laid.joins().any(|cost| self.is_doubtful(cost))
        };
        self.partial.len() == self.costs.pieces() && self.partial.iter().all(is_sure)
    }

    fn grow(&mut self, partial: &mut PartialAssembly, bounds: Bounds) -> Result<(), Halt> {
        Growth { costs: &mut self.costs, mates: &self.mates, calibration: self.calibration, bounds }
            .run(partial)
    }

    /// Lifts what is doubtful, which cuts off any block that lies in the wrong place, and grows
    /// again with more neighbours to go by and fewer pieces to choose from.
    fn lay_again(&mut self, partial: &mut PartialAssembly, bounds: Bounds) -> Result<(), Halt> {
        partial.lift(|laid| {
            laid.joins().any(|cost| self.is_doubtful(cost)) || laid.joins().count() == 1
        });
        self.costs.meter.check()?;
        partial.keep_largest_group();
        self.renew_mates(partial)?;
        self.grow(partial, bounds)?;
        self.renew_mates(partial)?;
        self.grow(partial, bounds)
    }

    fn renew_mates(&mut self, partial: &PartialAssembly) -> Result<(), Halt> {
        let open = partial.iter().flat_map(|laid| {
            let sides = Side::ALL.into_iter().filter(|&side| laid.costs[side as usize].is_none());
            sides.map(|side| laid.facing(side))
        });
        let open: Vec<_> = open.filter(|&side| !self.costs.is_flat(side)).collect();
        let loose = (0..self.costs.pieces()).filter(|&piece| partial.is_loose(piece));
        let loose: Vec<_> = loose.flat_map(|piece| self.costs.joinable(piece)).collect();
        self.mates.renew(&mut self.costs, &open, &loose)
    }

    /// Lays a corner that missing pieces have cut off, if only one loose piece has the flat sides
    /// for it, and grows from there.
    fn reach_corners(&mut self, bounds: Bounds) -> Result<(), Halt> {
        for corner in bounds.flat_corners() {
            let mut around = Side::ALL.map(|side| corner.beside(side)).into_iter().chain([corner]);
            if around.any(|spot| self.partial.at(spot).is_some()) {
                continue;
            }
            let turns = 0..if self.costs.allows_turns { 4 } else { 1 };
            let loose = (0..self.costs.pieces()).filter(|&piece| self.partial.is_loose(piece));
            let ways =
                loose.flat_map(|piece| turns.clone().map(move |t| Laid::new(corner, piece, t)));
            let ways: Vec<_> =
                ways.filter(|laid| bounds.allows(laid, &self.costs)).take(2).collect();
            if let [only] = ways[..] {
                self.partial.lay(only);
                self.attempt(self.partial.clone(), |placer, partial| placer.grow(partial, bounds))?;
            }
        }
        Ok(())
    }
}
