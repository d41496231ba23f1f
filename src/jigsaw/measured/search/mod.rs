//! The assembler's search: shortlist, grow, find the frame, and lay the doubtful parts again.

mod finish;
mod frame;
mod growth;
mod judge;
mod scale;
mod shortlist;
mod table;
mod tree;

use frame::Frame;
use growth::{BREAK_EVEN, Growth};
use judge::{Halt, Judge};
use scale::Scale;
use shortlist::Shortlists;
use table::{Laid, Spot, Table};

use super::assembler::{AssemblyError, AssemblyProgress};
use super::assembly::Assembly;
use super::cost::EdgeCost;
use crate::core::meter::Meter;
use crate::jigsaw::model::Side;
use crate::{Never, Outcome, Size};

/// How often to start afresh from another piece, and to lay the doubtful parts again.
const MAX_STARTS: u8 = 8;
const MAX_ROUNDS: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub(super) size: Option<Size>,
    pub(super) turns: bool,
}

pub(super) fn run(
    costs: &dyn EdgeCost,
    rules: Rules,
    meter: Meter,
    progress: &mut dyn FnMut(&AssemblyProgress),
) -> Result<Outcome<Assembly, Never>, AssemblyError> {
    let (halt, best) = match Search::new(costs, rules, meter, progress) {
        Ok(mut search) => match search.run() {
            Ok(()) => return Ok(Outcome::Solved(search.finish())),
            Err(halt) => (halt, Some(search.finish())),
        },
        Err(halt) => (halt, None),
    };
    match halt {
        Halt::Stopped(reason) => Ok(Outcome::Stopped { reason, best }),
        Halt::Failed(error) => Err(error),
    }
}

struct Search<'a> {
    judge: Judge<'a>,
    size: Option<Size>,
    lists: Shortlists,
    scale: Scale,
    /// The best so far.
    table: Table,
}

impl<'a> Search<'a> {
    fn new(
        costs: &'a dyn EdgeCost,
        rules: Rules,
        meter: Meter,
        progress: &'a mut dyn FnMut(&AssemblyProgress),
    ) -> Result<Self, Halt> {
        let mut judge = Judge::new(costs, rules.turns, meter, progress)?;
        let lists = Shortlists::new(&mut judge, 3 * Table::PIECE_BYTES)?;
        let scale = Scale::learn(&mut judge, &lists)?;
        Ok(Self { table: Table::new(judge.pieces()), judge, size: rules.size, lists, scale })
    }

    fn run(&mut self) -> Result<(), Halt> {
        self.start()?;
        self.mend(|search| Frame::fit(&search.table, &search.judge, search.size))?;
        let frame = self.closed_frame();
        self.mend(|_| frame)?;
        self.reach_corners(frame)
    }

    fn closed_frame(&self) -> Frame {
        Frame::fit(&self.table, &self.judge, self.size).closed(&self.table)
    }

    /// Lays the doubtful parts again within a frame, as long as that helps.
    fn mend(&mut self, frame_of: impl Fn(&Self) -> Frame) -> Result<(), Halt> {
        for _ in 0..MAX_ROUNDS {
            self.judge.meter.check()?;
            let frame = frame_of(self);
            self.table.lift(|laid| !frame.allows(laid, &self.judge));
            let lay_again = |search: &mut Self, table: &mut Table| search.lay_again(table, frame);
            if self.is_flawless() || !self.attempt(self.table.clone(), lay_again)? {
                break;
            }
        }
        Ok(())
    }

    /// Grows from the surest piece, and from others until the result is large and compact. One
    /// wrong join early on sets a whole block adrift, and another start seldom repeats it.
    fn start(&mut self) -> Result<(), Halt> {
        let pieces = self.judge.pieces();
        let mut sureness = Vec::with_capacity(pieces);
        for piece in 0..pieces {
            self.judge.meter.check()?;
            sureness.push(self.sureness(piece));
        }
        // Pieces that fewer growths have reached go first.
        let mut reached = vec![0_u8; pieces];
        for _ in 0..MAX_STARTS {
            let order = |&a: &usize, &b: &usize| {
                reached[b].cmp(&reached[a]).then(sureness[a].total_cmp(&sureness[b]))
            };
            let piece = (0..pieces).max_by(order).unwrap_or(0);
            reached[piece] += MAX_STARTS;
            let mut table = Table::new(pieces);
            table.lay(Laid::new(Spot(0, 0), piece, 0));
            self.attempt(table, |search, table| {
                search.grow(table, Frame::default())?;
                table.iter().for_each(|laid| reached[laid.piece] += 1);
                Ok(())
            })?;
            let (laid, cells) = (self.table.len(), self.closed_frame().bounds().1.area());
            if 2 * laid > pieces && cells.saturating_mul(9) <= 10 * laid {
                break;
            }
        }
        Ok(())
    }

    /// By how much the best mates of a piece's sides beat the next best.
    fn sureness(&self, piece: usize) -> f64 {
        let lead = |side| {
            let mut doubts = self.lists.of(side).map(|(_, cost)| self.scale.doubt(cost));
            let [best, next] = [0; 2].map(|_| doubts.next().unwrap_or(BREAK_EVEN).min(BREAK_EVEN));
            next - best
        };
        self.judge.joinable(piece).map(lead).sum()
    }

    /// Lets `work` change `table`, and keeps the result if it is the best so far, even if the work
    /// was cut short.
    fn attempt(
        &mut self,
        mut table: Table,
        work: impl FnOnce(&mut Self, &mut Table) -> Result<(), Halt>,
    ) -> Result<bool, Halt> {
        let result = work(self, &mut table);
        let is_better = self.table.len() == 0 || self.worth(&table) > self.worth(&self.table);
        if is_better {
            self.table = table;
        }
        result.map(|()| is_better)
    }

    fn worth(&self, table: &Table) -> f64 {
        table.iter().flat_map(Laid::joins).map(|cost| BREAK_EVEN - self.scale.doubt(cost)).sum()
    }

    fn is_doubtful(&self, cost: f64) -> bool {
        self.scale.doubt(cost) > BREAK_EVEN
    }

    fn is_flawless(&self) -> bool {
        let is_sure = |laid: &Laid| {
            laid.joins().count() == self.judge.joinable(laid.piece).count()
                && !laid.joins().any(|cost| self.is_doubtful(cost))
        };
        self.table.len() == self.judge.pieces() && self.table.iter().all(is_sure)
    }

    fn grow(&mut self, table: &mut Table, frame: Frame) -> Result<(), Halt> {
        Growth { judge: &mut self.judge, lists: &self.lists, scale: self.scale, frame }.run(table)
    }

    /// Lifts what is doubtful, which cuts off any block that lies in the wrong place, and grows
    /// again with more neighbours to go by and fewer pieces to choose from.
    fn lay_again(&mut self, table: &mut Table, frame: Frame) -> Result<(), Halt> {
        table.lift(|laid| {
            laid.joins().any(|cost| self.is_doubtful(cost)) || laid.joins().count() == 1
        });
        self.judge.meter.check()?;
        table.keep_largest_group();
        self.renew_lists(table)?;
        self.grow(table, frame)?;
        self.renew_lists(table)?;
        self.grow(table, frame)
    }

    fn renew_lists(&mut self, table: &Table) -> Result<(), Halt> {
        let open = table.iter().flat_map(|laid| {
            let sides = Side::ALL.into_iter().filter(|&side| laid.costs[side as usize].is_none());
            sides.map(|side| laid.facing(side))
        });
        let open: Vec<_> = open.filter(|&side| !self.judge.is_flat(side)).collect();
        let loose = (0..self.judge.pieces()).filter(|&piece| table.is_loose(piece));
        let loose: Vec<_> = loose.flat_map(|piece| self.judge.joinable(piece)).collect();
        self.lists.renew(&mut self.judge, &open, &loose)
    }

    /// Lays a corner that missing pieces have cut off, if only one loose piece has the flat sides
    /// for it, and grows from there.
    fn reach_corners(&mut self, frame: Frame) -> Result<(), Halt> {
        for corner in frame.flat_corners() {
            let mut around = Side::ALL.map(|side| corner.beside(side)).into_iter().chain([corner]);
            if around.any(|spot| self.table.at(spot).is_some()) {
                continue;
            }
            let turns = 0..if self.judge.allows_turns { 4 } else { 1 };
            let loose = (0..self.judge.pieces()).filter(|&piece| self.table.is_loose(piece));
            let ways =
                loose.flat_map(|piece| turns.clone().map(move |t| Laid::new(corner, piece, t)));
            let ways: Vec<_> =
                ways.filter(|laid| frame.allows(laid, &self.judge)).take(2).collect();
            if let [only] = ways[..] {
                self.table.lay(only);
                self.attempt(self.table.clone(), |search, table| search.grow(table, frame))?;
            }
        }
        Ok(())
    }
}
