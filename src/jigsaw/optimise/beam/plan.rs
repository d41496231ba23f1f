//! Precomputes a beam search: its steps, their candidates, and the memory layout of a state.
//!
//! A state's row of words holds, in this order: a tally (edge count) for each colour, the counters
//! of the unplaced pieces, and the frontier, which is the colour that each placed edge requires of
//! the empty cell that it faces.

use super::candidates::{Candidate, Candidates};
use super::heuristic::Heuristic;
use super::palette::{Colour, NOTHING, Palette, tally_of};
use super::remaining::Remaining;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{Compiled, Frontier};
use crate::jigsaw::model::{Border, Layout, Placement, Puzzle, Side, Sides};
use crate::jigsaw::optimise::patch::Patch;
use crate::{Cell, Stop};

/// The heuristic counts the ways to pair up edges, and multiplies the weight of each way by this
/// factor for every edge that it leaves unpaired. The factor is raised for puzzles in which some
/// edges cannot have a partner. A heuristic value.
const UNPAIRED: f64 = 0.8;
/// The fixed cost, in nodes, charged for building a plan however small its patch. The value is a
/// round number.
const SET_UP_NODES: usize = 200;

/// The precomputed data for filling one cell. Arrays of four are indexed by side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub(super) cell: Cell,
    /// The index of this cell's candidate list in [`Plan::candidates`].
    pub(super) candidates: usize,
    /// The two sides of this cell whose required edge colours are used to look up candidate pieces.
    pub(super) keys: [usize; 2],
    /// For each side, where to read the edge colour that an already placed neighbour requires
    /// there, as an offset in a state's array of words. If no earlier step fills that neighbour,
    /// the offset is 0, a word that always holds [`NOTHING`].
    pub(super) reads: [usize; 4],
    /// For each side, the edge colour required by a neighbouring piece that lies outside the region
    /// being refilled. These colours are the same for every state.
    pub(super) fixed: [Colour; 4],
    /// For each side, the amount to subtract from a state's edge counts when this cell is filled,
    /// since the neighbour's edge on that side no longer awaits a partner. The amount is in the
    /// packed form of those counts, which have one word per colour.
    pub(super) facing: [u16; 4],
    /// For each side, where to write the edge colour that the new piece requires of a neighbouring
    /// cell that is filled later, as an offset in a state's array of words.
    pub(super) writes: [usize; 4],
    /// The number of neighbours that later steps fill.
    pub(super) open: u16,
    /// The number of sides of this cell that the border rule does not require to be flat.
    pub(super) joins: u16,
}

/// Everything that determines a cell's candidate list. Cells of equal kind share one list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct CellKind {
    flats: Sides,
    keys: [usize; 2],
    /// For each side, the amount to add to a state's edge counts because the new piece's edge there
    /// awaits a partner. It is 0 unless that side faces a cell that is filled later. The amount is
    /// in the packed form of those counts, which have one word per colour.
    opened: [u16; 4],
}

#[derive(Debug)]
pub(in crate::jigsaw::optimise) struct Plan<'a> {
    compiled: &'a Compiled,
    pub(super) steps: Vec<Step>,
    pub(super) candidates: Vec<Candidates>,
    pub(super) remaining: Remaining,
    pub(super) heuristic: Heuristic,
    /// The array of words (edge counts, piece counters and required colours) of the beam's initial
    /// state, in which no cell is filled yet.
    pub(super) root: Vec<u16>,
}

impl<'a> Plan<'a> {
    /// Builds the plan for refilling `patch` of `layout`. Returns `None` if the patch has too many
    /// distinct edges for 16-bit colours.
    pub(in crate::jigsaw::optimise) fn new(
        compiled: &'a Compiled,
        layout: &Layout,
        patch: &Patch,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut palette = Palette::new(compiled);
        let mut edges = edges_to_match(layout, patch, &mut palette);
        if palette.has_overflowed() {
            return Ok(None);
        }
        meter.spend((SET_UP_NODES + edges.len()) as u64)?;
        meter.check()?;
        let mut root = vec![0; palette.tallies()];
        edges.retain(|&(colour, _)| colour != NOTHING);
        let heuristic = heuristic_for(&edges, root.len(), patch.joins(layout));
        for (colour, role) in edges {
            root[tally_of(colour)] = role.weight(&heuristic).wrapping_add(root[tally_of(colour)]);
        }
        let remaining = Remaining::new(compiled, layout, patch, &mut root);
        let steps = Vec::new();
        let candidates = Vec::new();
        let mut plan = Self { compiled, steps, candidates, remaining, heuristic, root };
        for kind in plan.add_steps(layout, patch, &mut palette) {
            meter.check()?;
            meter.check_fits(plan.bytes())?;
            let list = plan.list_candidates(kind, &mut palette);
            let colours = 2 * palette.tallies();
            plan.candidates.push(Candidates::new(list, kind.keys, colours, meter)?);
        }
        Ok(Some(plan))
    }

    pub(super) fn bytes(&self) -> usize {
        let candidates: usize = self.candidates.iter().map(Candidates::bytes).sum();
        Heuristic::BYTES + size_of_val(&self.steps[..]) + candidates
    }

    /// Converts a state's `choices`, one candidate index for each step, into placements of actual
    /// pieces. Holes are skipped.
    pub(super) fn placements(&self, choices: &[u16]) -> Vec<Placement> {
        let mut unlaid: Vec<_> =
            self.remaining.types.iter().map(|(copies, _)| copies.iter()).collect();
        let place = |(step, &choice): (&Step, &u16)| {
            let (place, way) = self.candidates[step.candidates].list[usize::from(choice)].piece?;
            Some(self.compiled.placement(step.cell, *unlaid[usize::from(place)].next()?, way))
        };
        self.steps.iter().zip(choices).filter_map(place).collect()
    }

    /// Appends a step for each cell of `patch`. Each pair of adjacent cells gets a word of the
    /// state, which holds the colour of their shared edge while only one of them is filled. Returns
    /// the distinct kinds of cell, each of which needs its own list of candidate pieces.
    fn add_steps(
        &mut self,
        layout: &Layout,
        patch: &Patch,
        palette: &mut Palette,
    ) -> Vec<CellKind> {
        let Compiled { puzzle, ids, .. } = self.compiled;
        let scratch = self.root.len();
        let size = puzzle.size();
        let mut kinds = Vec::new();
        let mut frontier = Frontier::new(scratch + 1);
        for &cell in &patch.cells {
            let flats = puzzle.flats_of_cell(cell);
            let reads = frontier.read(size.index_of(cell)).map(|word| word.unwrap_or(0));
            let joins = 4 - flats.len() as u16;
            let mut step = Step { cell, joins, reads, writes: [scratch; 4], ..Step::default() };
            let mut opened = [0; 4];
            for (index, side) in Side::ALL.into_iter().enumerate() {
                let Some(other) = puzzle.frame().neighbour(cell, side) else { continue };
                step.facing[index] = Role::facing(puzzle, cell, side).weight(&self.heuristic);
                if let Some(fixed) = patch.outside(layout, cell, side) {
                    step.fixed[index] =
                        palette.colour(ids.mate_beside(fixed, side.opposite()), side, flats);
                } else if reads[index] == 0 && patch.contains(other) {
                    step.writes[index] = frontier.write(size.index_of(other), side.opposite());
                    opened[index] =
                        Role::facing(puzzle, other, side.opposite()).weight(&self.heuristic);
                    step.open += 1;
                }
            }
            let mut sides = [0, 1, 2, 3];
            sides.sort_by_key(|&side| (step.reads[side] == 0, step.fixed[side] == NOTHING));
            step.keys = [sides[0], sides[1]];
            let kind = CellKind { flats, keys: step.keys, opened };
            step.candidates = kinds.iter().position(|&known| known == kind).unwrap_or(kinds.len());
            kinds.extend((step.candidates == kinds.len()).then_some(kind));
            self.steps.push(step);
        }
        self.root.resize(frontier.end, NOTHING);
        kinds
    }

    fn list_candidates(&self, kind: CellKind, palette: &mut Palette) -> Vec<Candidate> {
        let compiled @ Compiled { puzzle, ids, .. } = self.compiled;
        let mut list = Vec::new();
        for (place, &(ref copies, left)) in (0..).zip(&self.remaining.types) {
            for choice in compiled.choices(compiled.type_of(copies[0])) {
                let edges = compiled.edges(choice);
                let flats = compiled.flats(edges);
                if !puzzle.border().allows(flats, kind.flats) {
                    continue;
                }
                let piece = Some((place, choice.orientation()));
                let draws = self.remaining.draws(puzzle, flats, kind.flats);
                let colours = palette.colours(edges);
                let mut candidate = Candidate { colours, left, piece, draws, ..Default::default() };
                for (index, side) in Side::ALL.into_iter().enumerate() {
                    let own = Role::of(puzzle, flats, side).weight(&self.heuristic);
                    candidate.change_tally(colours[index], kind.opened[index].wrapping_sub(own));
                    if kind.opened[index] != 0 {
                        candidate.mates[index] =
                            palette.colour(ids.mate(edges[index]), side, flats);
                    }
                }
                list.push(candidate);
            }
        }
        let holes = self.remaining.holes[kind.flats.class(puzzle.orientations()).index()];
        list.extend(holes.map(|left| Candidate { left, ..Candidate::default() }));
        list
    }
}

/// How an edge counts in the [`Heuristic`]'s number of ways to pair up edges. A loose edge
/// (typically on an unplaced piece) can pair with any edge of its colour. Two waiting edges
/// (typically placed, and facing an empty cell) cannot pair with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Loose,
    Waiting,
}

impl Role {
    /// How the heuristic counts the edge on `side` of an unplaced piece whose flat sides are
    /// `flats`. Most such edges are `Loose`: free to pair with any edge of their colour. The inward
    /// edge of a border piece is `Waiting`: it cannot pair with another edge of that role, since
    /// two inward edges never meet.
    fn of(puzzle: &Puzzle, flats: Sides, side: Side) -> Self {
        let size = puzzle.size();
        let has_interior = puzzle.border() == Border::Flat
            && puzzle.frame().is_rectangle()
            && size.width().min(size.height()) > 2;
        let faces_interior = has_interior && flats.len() == 1 && flats.has(side.opposite());
        if faces_interior { Self::Waiting } else { Self::Loose }
    }

    /// How the heuristic counts a placed piece's edge that faces `side` of the empty `cell`. It has
    /// the opposite role to the edge that will meet it, so it is usually `Waiting` (able to pair
    /// only with a `Loose` edge, such as one on an unplaced piece).
    fn facing(puzzle: &Puzzle, cell: Cell, side: Side) -> Self {
        match Self::of(puzzle, puzzle.flats_of_cell(cell), side) {
            Self::Loose => Self::Waiting,
            Self::Waiting => Self::Loose,
        }
    }

    const fn weight(self, heuristic: &Heuristic) -> u16 {
        match self {
            Self::Loose => heuristic.loose(),
            Self::Waiting => 1,
        }
    }
}

/// The colour and role of every edge that the heuristic counts: the edges of the patch's pieces,
/// and the edges that the surrounding pieces require of the patch.
fn edges_to_match(layout: &Layout, patch: &Patch, palette: &mut Palette) -> Vec<(Colour, Role)> {
    let Compiled { puzzle, ids, .. } = palette.compiled;
    let mut edges = Vec::new();
    for &piece in &patch.pieces {
        let roles = Side::ALL.map(|side| Role::of(puzzle, puzzle.flats_of_piece(piece), side));
        edges.extend(palette.colours(ids.pieces[piece]).into_iter().zip(roles));
    }
    for (cell, side) in patch.sides() {
        if let Some(fixed) = patch.outside(layout, cell, side) {
            let mate = ids.mate_beside(fixed, side.opposite());
            let colour = palette.colour(mate, side, puzzle.flats_of_cell(cell));
            edges.push((colour, Role::facing(puzzle, cell, side)));
        }
    }
    edges
}

/// Builds the heuristic for pairing up `edges` in a region with `joins` pairs of adjacent cells.
/// `tallies` is the number of per-colour counts in a state.
fn heuristic_for(edges: &[(Colour, Role)], tallies: usize, joins: usize) -> Heuristic {
    let mut counts = vec![0; tallies];
    edges.iter().for_each(|&(colour, _)| counts[tally_of(colour)] += 1);
    // If the heuristic weights each unpaired edge by a factor w, about w √n of a colour's n edges
    // stay unpaired. Spare pieces and an unconstrained border force `surplus` edges to stay
    // unpaired, so w is raised to account for them.
    let surplus = edges.len().saturating_sub(2 * joins) as f64;
    let roots: f64 = counts.iter().map(|&count| (count as f64).sqrt()).sum();
    let unpaired = UNPAIRED + surplus / roots.max(1.0);
    Heuristic::new(counts.into_iter().max().unwrap_or(0), unpaired)
}
