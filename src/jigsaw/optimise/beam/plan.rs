//! Everything that a beam works out before it starts.
//!
//! A state's row holds, in this order: a tally for each colour, the counters of what remains, and
//! the frontier, which is the colour that each laid edge asks of the empty cell that it faces.

use super::candidates::{Candidate, Candidates};
use super::heuristic::Heuristic;
use super::palette::{Colour, NOTHING, Palette, tally_of};
use super::remaining::Remaining;
use crate::core::meter::Meter;
use crate::jigsaw::compiled::{Compiled, Frontier};
use crate::jigsaw::model::{Border, Layout, Placement, Puzzle, Side, Sides};
use crate::jigsaw::optimise::patch::Patch;
use crate::{Cell, Stop};

/// What an edge that stays unpaired counts for in the heuristic, where none has to.
const UNPAIRED: f64 = 0.8;
/// What even the smallest plan costs.
const SET_UP_NODES: usize = 200;

/// The filling of one cell. Arrays go by side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub(super) cell: Cell,
    pub(super) candidates: usize,
    /// The two sides that the candidates are indexed by.
    pub(super) keys: [usize; 2],
    /// The words of the frontier that say what the cell must fit; word 0 is always [`NOTHING`].
    pub(super) reads: [usize; 4],
    /// What pieces outside the patch ask for instead.
    pub(super) fixed: [Colour; 4],
    /// What the edge that faces this side counts for in its tally.
    pub(super) facing: [u16; 4],
    /// The words of the frontier that take what the new piece asks for.
    pub(super) writes: [usize; 4],
    /// How many neighbours come later.
    pub(super) open: u16,
    /// How many sides a piece here has that could match.
    pub(super) joins: u16,
}

/// Cells that are alike in this share their candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Setting {
    flats: Sides,
    keys: [usize; 2],
    /// What each edge counts for once it is laid; 0 unless it faces a later cell.
    opened: [u16; 4],
}

#[derive(Debug)]
pub(in crate::jigsaw::optimise) struct Plan<'a> {
    compiled: &'a Compiled,
    pub(super) steps: Vec<Step>,
    pub(super) candidates: Vec<Candidates>,
    pub(super) remaining: Remaining,
    pub(super) heuristic: Heuristic,
    /// The row of the state that has laid nothing.
    pub(super) root: Vec<u16>,
}

impl<'a> Plan<'a> {
    /// The plan to lay `patch` of `layout` again; `None` if it has too many different edges.
    pub(in crate::jigsaw::optimise) fn new(
        compiled: &'a Compiled,
        layout: &Layout,
        patch: &Patch,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let mut palette = Palette::new(compiled);
        let mut edges = edges_to_match(compiled, layout, patch, &mut palette);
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
        let (steps, candidates) = Default::default();
        let mut plan = Self { compiled, steps, candidates, remaining, heuristic, root };
        for setting in plan.add_steps(layout, patch, &mut palette) {
            meter.check()?;
            meter.hold(plan.bytes())?;
            let list = plan.list_candidates(setting, &mut palette);
            plan.candidates.push(Candidates::new(
                list,
                setting.keys,
                2 * palette.tallies(),
                meter,
            )?);
        }
        Ok(Some(plan))
    }

    pub(super) fn bytes(&self) -> usize {
        let candidates: usize = self.candidates.iter().map(Candidates::bytes).sum();
        Heuristic::BYTES + size_of_val(&self.steps[..]) + candidates
    }

    /// The pieces as a state with these choices has laid them.
    pub(super) fn placements(&self, choices: &[u16]) -> Vec<Placement> {
        let mut unlaid: Vec<_> =
            self.remaining.types.iter().map(|(copies, _)| copies.iter()).collect();
        let place = |(step, &choice): (&Step, &u16)| {
            let (place, way) = self.candidates[step.candidates].list[usize::from(choice)].piece?;
            Some(self.compiled.placement(step.cell, *unlaid[usize::from(place)].next()?, way))
        };
        self.steps.iter().zip(choices).filter_map(place).collect()
    }

    /// Gives each join in the patch a word of the frontier for as long as it is half laid, and
    /// returns the settings that need candidates.
    fn add_steps(&mut self, layout: &Layout, patch: &Patch, palette: &mut Palette) -> Vec<Setting> {
        let Compiled { puzzle, ids, .. } = self.compiled;
        let (scratch, size) = (self.root.len(), puzzle.size());
        let (mut settings, mut frontier) = (Vec::new(), Frontier::new(scratch + 1));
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
            let setting = Setting { flats, keys: step.keys, opened };
            step.candidates =
                settings.iter().position(|&known| known == setting).unwrap_or(settings.len());
            settings.extend((step.candidates == settings.len()).then_some(setting));
            self.steps.push(step);
        }
        self.root.resize(frontier.end, NOTHING);
        settings
    }

    fn list_candidates(&self, setting: Setting, palette: &mut Palette) -> Vec<Candidate> {
        let compiled @ Compiled { puzzle, ids, .. } = self.compiled;
        let mut list = Vec::new();
        for (place, (copies, left)) in (0..).zip(&self.remaining.types) {
            for choice in compiled.choices(compiled.type_of(copies[0])) {
                let edges = compiled.edges(choice);
                let flats = compiled.flats(edges);
                if !puzzle.border().allows(flats, setting.flats) {
                    continue;
                }
                let mut candidate = Candidate::new(*left, Some((place, choice.orientation())));
                candidate.draws = self.remaining.draws(puzzle, flats, setting.flats);
                candidate.colours = palette.colours(edges);
                for (index, side) in Side::ALL.into_iter().enumerate() {
                    let own = Role::of(puzzle, flats, side).weight(&self.heuristic);
                    candidate.change_tally(
                        candidate.colours[index],
                        setting.opened[index].wrapping_sub(own),
                    );
                    if setting.opened[index] != 0 {
                        candidate.mates[index] =
                            palette.colour(ids.mate(edges[index]), side, flats);
                    }
                }
                list.push(candidate);
            }
        }
        let holes = self.remaining.holes[setting.flats.class(puzzle.orientations()).index()];
        list.extend(holes.map(|left| Candidate::new(left, None)));
        list
    }
}

/// How an edge counts in the [`Heuristic`], where two waiting edges cannot pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Loose,
    Waiting,
}

impl Role {
    /// The inner edges of border pieces never meet each other, so they wait from the start.
    fn of(puzzle: &Puzzle, flats: Sides, side: Side) -> Self {
        let size = puzzle.size();
        let has_interior = puzzle.border() == Border::Flat
            && puzzle.frame().is_rectangle()
            && size.width().min(size.height()) > 2;
        let faces_interior = has_interior && flats.len() == 1 && flats.has(side.opposite());
        if faces_interior { Self::Waiting } else { Self::Loose }
    }

    /// The role of a laid edge that faces `side` of `cell`.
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

/// The edges of the patch's pieces, and those that face the patch from outside.
fn edges_to_match(
    compiled: &Compiled,
    layout: &Layout,
    patch: &Patch,
    palette: &mut Palette,
) -> Vec<(Colour, Role)> {
    let (Compiled { puzzle, ids, .. }, mut edges) = (compiled, Vec::new());
    for &piece in &patch.pieces {
        let roles = Side::ALL.map(|side| Role::of(puzzle, puzzle.flats_of_piece(piece), side));
        edges.extend(palette.colours(ids.pieces[piece]).into_iter().zip(roles));
    }
    for (cell, side) in patch.sides() {
        if let Some(fixed) = patch.outside(layout, cell, side) {
            let mate = ids.mate_beside(fixed, side.opposite());
            edges.push((
                palette.colour(mate, side, puzzle.flats_of_cell(cell)),
                Role::facing(puzzle, cell, side),
            ));
        }
    }
    edges
}

fn heuristic_for(edges: &[(Colour, Role)], tallies: usize, joins: usize) -> Heuristic {
    let mut counts = vec![0; tallies];
    edges.iter().for_each(|&(colour, _)| counts[tally_of(colour)] += 1);
    // At weight w, about w √n of a colour's n edges stay unpaired. Spare pieces and a free rim
    // leave some that must.
    let surplus = edges.len().saturating_sub(2 * joins) as f64;
    let roots: f64 = counts.iter().map(|&count| (count as f64).sqrt()).sum();
    let unpaired = UNPAIRED + surplus / roots.max(1.0);
    Heuristic::new(counts.into_iter().max().unwrap_or(0), unpaired)
}
