//! The result of assembling measured pieces: their placements, their joins, and a status.

use std::fmt;

use foldhash::HashSet;

use super::costs::EdgeCost;
use crate::jigsaw::model::{Frame, PieceSide, Placement, Side, write_grid};
use crate::{Cell, Never, Outcome, Size, Stop};

/// The sentinel cost of a join in which a flat side was forced against a neighbour. An [`EdgeCost`]
/// is never asked about flat sides. The value is finite, since serialised assemblies allow only
/// finite costs.
pub(super) const FORCED_COST: f64 = 1e300;

/// Measured pieces laid in a rectangular frame, with the cost of each join.
///
/// It may have holes where pieces are missing, and pieces from another puzzle may be left over. Its
/// `Display` is a picture like a [`Layout`](crate::jigsaw::Layout)'s, and
/// [`Scan::to_svg`](super::Scan::to_svg) draws it with the pieces' outlines.
#[derive(Clone, Debug, PartialEq)]
pub struct Assembly {
    /// The size of the frame, in cells.
    size: Size,
    /// The placed pieces, sorted by cell in reading order. `seams` is sorted likewise.
    placements: Vec<Placement>,
    seams: Vec<Seam>,
    /// Indices into `placements`, sorted by piece number for binary search.
    by_piece: Vec<u32>,
    pieces: usize,
    /// Whether every cell is filled, and the frame's rim is known to be the puzzle's outer edge.
    is_whole: bool,
    other_groups: Vec<Assembly>,
}

/// Whether an [`Assembly`] is a complete and reliable solution of its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssemblyStatus {
    /// Every cell is filled, the frame's rim is the puzzle's outer edge, and the layout is not a
    /// [guess](Assembly::is_guess). Pieces from another puzzle may be left over.
    Solved,
    /// Every cell is filled and the frame's rim is the puzzle's outer edge, but other layouts may
    /// be about as good: see [`Assembly::is_guess`].
    Uncertain,
    /// Some cells are empty, or the frame's rim is not known to be the puzzle's outer edge. The rim
    /// is known if all its sides are flat. If no piece has a flat side, it is known if the size was
    /// given or the set of pieces was declared [complete](super::Assembler::complete).
    Incomplete,
}

/// A join of an [`Assembly`]: two pieces side by side, and how well they fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seam {
    placements: [Placement; 2],
    pub(crate) cost: f64,
    pub(crate) lead: Option<f64>,
    pub(crate) is_doubtful: bool,
}

impl Seam {
    /// The two pieces: the left or upper one first.
    pub const fn placements(self) -> [Placement; 2] {
        self.placements
    }

    /// The two sides that touch: that of the left or upper piece first.
    pub const fn sides(self) -> [PieceSide; 2] {
        let [first, second] = self.placements;
        let across = if first.cell().y() == second.cell().y() { Side::Right } else { Side::Bottom };
        [
            PieceSide::new(first.piece(), across.unturned(first.turns())),
            PieceSide::new(second.piece(), across.opposite().unturned(second.turns())),
        ]
    }

    /// What [`EdgeCost::cost`] gave for the two sides that touch. It is always finite. It is 10³⁰⁰
    /// where a flat side was forced against another piece, which happens only if the set of pieces
    /// was declared [complete](super::Assembler::complete).
    pub const fn cost(self) -> f64 {
        self.cost
    }

    /// How far this join is ahead of the runner-up: the best other mate of either of its sides.
    ///
    /// The lead is roughly `ln(p / q)`, where `p` is the probability that a non-mate costs as
    /// little as the runner-up, and `q` that it costs as little as this join. It is 0 for a tie,
    /// negative if the runner-up fits better, and at most 10. It is `None` only in an assembly that
    /// was read from a stored form without leads.
    pub const fn lead(self) -> Option<f64> {
        self.lead
    }

    /// Whether the join may well be wrong: it fits badly, or another piece would have done about as
    /// well and the joins round it do not settle the matter. The thresholds may change between
    /// releases.
    pub const fn is_doubtful(self) -> bool {
        self.is_doubtful
    }

    pub(crate) const fn cells(self) -> [Cell; 2] {
        [self.placements[0].cell(), self.placements[1].cell()]
    }
}

impl Assembly {
    /// Builds an assembly of a puzzle of `pieces` pieces. No two `placements` may share a cell or a
    /// piece, which is not checked. Every pair of neighbours gets a join, whose `cost`, `lead` and
    /// `is_doubtful` the caller then sets through [`joins_mut`](Self::joins_mut).
    pub(crate) fn new(size: Size, pieces: usize, mut placements: Vec<Placement>) -> Self {
        placements.sort_unstable_by_key(|placement| placement.cell());
        let mut by_piece: Vec<_> = (0..placements.len() as u32).collect();
        by_piece.sort_unstable_by_key(|&place| placements[place as usize].piece());
        let seam = |laid: Placement, side: Side| {
            let other = in_cell(&placements, side.neighbour(laid.cell(), size)?)?;
            Some(Seam { placements: [laid, other], cost: 0.0, lead: None, is_doubtful: true })
        };
        let seams_of = |&laid| [Side::Right, Side::Bottom].map(|side| seam(laid, side));
        let seams = placements.iter().flat_map(seams_of).flatten().collect();
        let other_groups = Vec::new();
        Self { size, placements, seams, by_piece, pieces, is_whole: false, other_groups }
    }

    /// The joins between the pieces in this frame, in reading order.
    pub(crate) fn joins_mut(&mut self) -> &mut [Seam] {
        &mut self.seams
    }

    /// Records whether the frame's rim is known to be the puzzle's outer edge, which
    /// [`AssemblyStatus::Solved`] requires.
    pub(crate) fn with_rim(self, has_rim: bool) -> Self {
        Self { is_whole: has_rim && self.is_full(), ..self }
    }

    /// Attaches the separately assembled blocks, which must share no piece with this assembly or
    /// with each other.
    pub(crate) fn with_other_groups(self, other_groups: Vec<Self>) -> Self {
        Self { other_groups, ..self }
    }

    /// Recomputes the cost of each join with the cost function `pieces`, except where a flat side
    /// was forced against a neighbour. An assembly found with a learned metric thereby reports
    /// costs in the user's own unit.
    pub(super) fn with_costs(mut self, pieces: &dyn EdgeCost) -> Self {
        let others = self.other_groups.iter_mut().flat_map(|group| &mut group.seams);
        for seam in self.seams.iter_mut().chain(others).filter(|seam| seam.cost != FORCED_COST) {
            let [a, b] = seam.sides();
            seam.cost = pieces.cost(a.min(b), a.max(b));
        }
        self
    }

    /// The outcome of a search that ran to its end and found this assembly: `Solved` if the
    /// assembly is, and otherwise `Stopped` with the reason `GaveUp`.
    pub(crate) fn into_outcome(self) -> Outcome<Self, Never> {
        if self.is_solved() {
            Outcome::Solved(self)
        } else {
            Outcome::Stopped { reason: Stop::GaveUp, best: Some(self) }
        }
    }

    /// The width and height of the frame, in pieces.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// What lies in `cell`; `None` if it is a hole or outside the frame.
    pub fn get(&self, cell: impl Into<Cell>) -> Option<Placement> {
        in_cell(&self.placements, cell.into())
    }

    /// Where piece number `piece` lies; `None` if it is not laid.
    pub fn find(&self, piece: usize) -> Option<Placement> {
        let at = |&place: &u32| self.placements[place as usize];
        let found = self.by_piece.binary_search_by_key(&piece, |place| at(place).piece()).ok()?;
        Some(at(&self.by_piece[found]))
    }

    /// The pieces that are laid, in reading order.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.placements.iter().copied()
    }

    /// The numbers of the pieces that are not in this frame. Some may be in
    /// [`other_groups`](Self::other_groups).
    pub fn unplaced(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces).filter(|&piece| self.find(piece).is_none())
    }

    /// The cells that are empty, in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Cell> {
        self.size.cells().filter(|&cell| self.get(cell).is_none())
    }

    /// Whether every cell is filled. Pieces may still be left over.
    pub fn is_full(&self) -> bool {
        self.placements.len() == self.size.area()
    }

    /// Whether the puzzle is solved, filled by guessing, or incomplete.
    pub fn status(&self) -> AssemblyStatus {
        if !self.is_whole {
            AssemblyStatus::Incomplete
        } else if self.is_guess() {
            AssemblyStatus::Uncertain
        } else {
            AssemblyStatus::Solved
        }
    }

    /// Whether the [`status`](Self::status) is [`Solved`](AssemblyStatus::Solved).
    pub fn is_solved(&self) -> bool {
        self.status() == AssemblyStatus::Solved
    }

    /// Whether other layouts may be about as good: over half of the joins are doubtful, as when all
    /// tabs have one shape, or a part of a full frame is attached only by doubtful joins, as in a
    /// plain sky.
    ///
    /// A single piece that is attached only by doubtful joins does not make a guess, since the
    /// other pieces leave it only one place. In a large puzzle, about one such piece in 200 is
    /// tolerated.
    pub fn is_guess(&self) -> bool {
        let laid = self.placements.len();
        let largest_sure_part = || {
            let parts = self.sure_parts().filter(|part| self.find(part[0].piece()).is_some());
            parts.map(|part| part.len()).max().unwrap_or(0)
        };
        2 * self.joins().filter(|seam| seam.is_doubtful).count() > self.seams.len()
            || (self.is_whole && laid - largest_sure_part() > ((laid + 100) / 200).max(1))
    }

    /// For each side, by its index, the side to which it is surely (not doubtfully) joined, in this
    /// frame or in a separately assembled block.
    pub(crate) fn sure_mates(&self) -> Vec<Option<PieceSide>> {
        let mut mates = vec![None; 4 * self.pieces];
        for [a, b] in self.all_joins().filter(|seam| !seam.is_doubtful).map(Seam::sides) {
            mates[a.index()] = Some(b);
            mates[b.index()] = Some(a);
        }
        mates
    }

    /// The groups of pieces that are connected by sure (not doubtful) joins, in this frame and in
    /// the separately assembled blocks. A piece without a sure join is a group of its own.
    pub(crate) fn sure_parts(&self) -> impl Iterator<Item = Vec<Placement>> {
        let mates = self.sure_mates();
        let mut unseen = vec![None; self.pieces];
        for laid in self.blocks().flat_map(Self::placements) {
            unseen[laid.piece()] = Some(laid);
        }
        (0..self.pieces).filter_map(move |start| {
            let mut part = vec![unseen[start].take()?];
            let mut next = 0;
            while let Some(&laid) = part.get(next) {
                let around = Side::ALL.map(|side| mates[laid.facing(side).index()]);
                part.extend(around.into_iter().filter_map(|mate| unseen[mate?.piece()].take()));
                next += 1;
            }
            Some(part)
        })
    }

    /// The blocks of pieces that fit together but join nothing in this frame, the largest first.
    pub fn other_groups(&self) -> &[Self] {
        &self.other_groups
    }

    /// This assembly's main block, followed by its [`other_groups`](Self::other_groups).
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.other_groups)
    }

    /// Every pair of pieces that lie side by side, in reading order.
    pub fn joins(&self) -> impl Iterator<Item = Seam> {
        self.seams.iter().copied()
    }

    /// The joins of all [`blocks`](Self::blocks).
    pub(crate) fn all_joins(&self) -> impl Iterator<Item = Seam> {
        self.blocks().flat_map(Self::joins)
    }

    /// How many pieces there are, laid or not.
    pub(crate) const fn pieces(&self) -> usize {
        self.pieces
    }
}

/// The placement in `cell`, among `placements` that are sorted by cell.
fn in_cell(placements: &[Placement], cell: Cell) -> Option<Placement> {
    Some(placements[placements.binary_search_by_key(&cell, |laid| laid.cell()).ok()?])
}

/// One line for each row of the frame. Each cell is its piece's number and an arrow to where the piece's
/// top now points, or a dot if empty. `?` follows a piece with a doubtful join.
impl fmt::Display for Assembly {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubtful = self.joins().filter(|seam| seam.is_doubtful).flat_map(Seam::placements);
        let doubtful: HashSet<_> = doubtful.collect();
        let marked = |laid| (laid, if doubtful.contains(&laid) { '?' } else { ' ' });
        write_grid(f, &Frame::rectangle(self.size), self.pieces(), |cell| {
            self.get(cell).map(marked)
        })
    }
}
