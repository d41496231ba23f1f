//! Everything that a beam works out before it starts.
//!
//! A state's row holds, in this order: a tally for each colour, the counters of the stock, and
//! the frontier, which is the colour that each laid edge asks of the empty cell that it faces.

use foldhash::HashMap;

use super::outlook::Outlook;
use super::palette::{Colour, NOTHING, Palette, tally_of};
use super::shelf::{Candidate, Shelf};
use super::stock::Stock;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Border, Layout, Placement, Puzzle, Side};
use crate::jigsaw::optimise::flats::Flats;
use crate::jigsaw::optimise::patch::Patch;
use crate::{Cell, Stop};

/// What an edge that stays unpaired counts for in the outlook, where none has to.
const UNPAIRED: f64 = 0.8;
/// What even the smallest plan costs.
const SET_UP_NODES: usize = 200;

/// The filling of one cell. Arrays go by side.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub(super) cell: Cell,
    pub(super) shelf: usize,
    /// The two sides that the shelf is indexed by.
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

/// Cells that are alike in this share a shelf.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Setting {
    flats: Flats,
    keys: [usize; 2],
    /// What each edge counts for once it is laid; 0 unless it faces a later cell.
    opened: [u16; 4],
}

#[derive(Debug)]
pub(in crate::jigsaw::optimise) struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) shelves: Vec<Shelf>,
    pub(super) stock: Stock,
    pub(super) outlook: Outlook,
    /// The row of the state that has laid nothing.
    pub(super) root: Vec<u16>,
}

impl Plan {
    /// The plan to lay `patch` of `layout` again; `None` if it has too many different edges.
    pub(in crate::jigsaw::optimise) fn new(
        layout: &Layout,
        patch: &Patch,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let puzzle = layout.puzzle();
        let mut palette = Palette::new(puzzle);
        let mut edges = edges_to_match(layout, patch, &mut palette);
        if palette.has_overflowed() {
            return Ok(None);
        }
        meter.spend((SET_UP_NODES + edges.len()) as u64)?;
        meter.check()?;
        let mut root = vec![0; palette.tallies()];
        edges.retain(|&(colour, _)| colour != NOTHING);
        let outlook = outlook_for(&edges, root.len(), patch.joins(layout));
        for (colour, role) in edges {
            root[tally_of(colour)] = role.weight(&outlook).wrapping_add(root[tally_of(colour)]);
        }
        let stock = Stock::new(layout, patch, &mut root);
        let mut plan = Self { steps: Vec::new(), shelves: Vec::new(), stock, outlook, root };
        for setting in plan.add_steps(layout, patch, &mut palette) {
            meter.check()?;
            meter.hold(plan.bytes())?;
            plan.add_shelf(puzzle, setting, &mut palette);
        }
        Ok(Some(plan))
    }

    pub(super) fn bytes(&self) -> usize {
        let shelves: usize = self.shelves.iter().map(Shelf::bytes).sum();
        Outlook::BYTES + size_of_val(&self.steps[..]) + shelves
    }

    /// The pieces as a state with these choices has laid them.
    pub(super) fn placements(&self, choices: &[u16]) -> Vec<Placement> {
        let mut used = vec![0; self.stock.kinds.len()];
        let place = |(step, &choice): (&Step, &u16)| {
            let (kind, turns) = self.shelves[step.shelf].candidates[usize::from(choice)].piece?;
            let kind = usize::from(kind);
            let (piece, to_kind) = self.stock.kinds[kind].copies[used[kind]];
            used[kind] += 1;
            Some(Placement::new(step.cell, piece, to_kind + turns))
        };
        self.steps.iter().zip(choices).filter_map(place).collect()
    }

    /// Gives each join in the patch a word of the frontier for as long as it is half laid, and
    /// returns the settings that need a shelf.
    fn add_steps(&mut self, layout: &Layout, patch: &Patch, palette: &mut Palette) -> Vec<Setting> {
        let puzzle = layout.puzzle();
        let mut settings = Vec::new();
        let mut frontier = HashMap::default();
        let mut free_words = Vec::new();
        let scrap = self.add_word();
        for &cell in patch.cells() {
            let flats = Flats::of_cell(puzzle, cell);
            let joins = 4 - flats.len() as u16;
            let mut step = Step { cell, joins, writes: [scrap; 4], ..Step::default() };
            let mut opened = [0; 4];
            for (index, side) in Side::ALL.into_iter().enumerate() {
                let Some(other) = side.neighbour(cell, puzzle.size()) else { continue };
                step.facing[index] = Role::facing(puzzle, cell, side).weight(&self.outlook);
                if let Some(word) = frontier.remove(&(cell, side)) {
                    step.reads[index] = word;
                    free_words.push(word);
                } else if patch.contains(other) {
                    step.writes[index] = free_words.pop().unwrap_or_else(|| self.add_word());
                    frontier.insert((other, side.opposite()), step.writes[index]);
                    let role = Role::facing(puzzle, other, side.opposite());
                    opened[index] = role.weight(&self.outlook);
                    step.open += 1;
                } else if let Some(piece) = layout.piece_at(other) {
                    step.fixed[index] = palette.mate(piece, side.opposite(), flats);
                }
            }
            let mut sides = [0, 1, 2, 3];
            sides.sort_by_key(|&side| (step.reads[side] == 0, step.fixed[side] == NOTHING));
            step.keys = [sides[0], sides[1]];
            let setting = Setting { flats, keys: step.keys, opened };
            step.shelf = settings.iter().position(|&known| known == setting).unwrap_or_else(|| {
                settings.push(setting);
                settings.len() - 1
            });
            self.steps.push(step);
        }
        settings
    }

    fn add_word(&mut self) -> usize {
        self.root.push(NOTHING);
        self.root.len() - 1
    }

    fn add_shelf(&mut self, puzzle: &Puzzle, setting: Setting, palette: &mut Palette) {
        let mut candidates = Vec::new();
        for (number, kind) in (0..).zip(&self.stock.kinds) {
            let is_new = |&turns: &u8| turns == 0 || kind.piece.turned(turns) != kind.piece;
            for turns in puzzle.turns().take_while(is_new) {
                let piece = kind.piece.turned(turns);
                let flats = Flats::of_piece(puzzle, piece);
                if !flats.suits(puzzle, setting.flats) {
                    continue;
                }
                let mut candidate = Candidate::new(kind.left, Some((number, turns)));
                candidate.draws = self.stock.draws(puzzle, flats, setting.flats);
                candidate.colours = palette.colours(piece);
                for (index, side) in Side::ALL.into_iter().enumerate() {
                    let own = Role::of(puzzle, flats, side).weight(&self.outlook);
                    let change = setting.opened[index].wrapping_sub(own);
                    candidate.change_tally(candidate.colours[index], change);
                    if setting.opened[index] != 0 {
                        candidate.mates[index] = palette.mate(piece, side, flats);
                    }
                }
                candidates.push(candidate);
            }
        }
        let holes = self.stock.holes[setting.flats.class(puzzle).index()];
        candidates.extend(holes.map(|left| Candidate::new(left, None)));
        self.shelves.push(Shelf::new(candidates, setting.keys, 2 * palette.tallies()));
    }
}

/// How an edge counts in the [`Outlook`], where two waiting edges cannot pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Loose,
    Waiting,
}

impl Role {
    /// The inner edges of border pieces never meet each other, so they wait from the start.
    fn of(puzzle: &Puzzle, flats: Flats, side: Side) -> Self {
        let size = puzzle.size();
        let has_interior = puzzle.border() == Border::Flat && size.width().min(size.height()) > 2;
        let faces_interior = has_interior && flats.len() == 1 && flats.has(side.opposite());
        if faces_interior { Self::Waiting } else { Self::Loose }
    }

    /// The role of a laid edge that faces `side` of `cell`.
    fn facing(puzzle: &Puzzle, cell: Cell, side: Side) -> Self {
        match Self::of(puzzle, Flats::of_cell(puzzle, cell), side) {
            Self::Loose => Self::Waiting,
            Self::Waiting => Self::Loose,
        }
    }

    const fn weight(self, outlook: &Outlook) -> u16 {
        match self {
            Self::Loose => outlook.loose(),
            Self::Waiting => 1,
        }
    }
}

/// The edges of the patch's pieces, and those that face the patch from outside.
fn edges_to_match(layout: &Layout, patch: &Patch, palette: &mut Palette) -> Vec<(Colour, Role)> {
    let puzzle = layout.puzzle();
    let mut edges = Vec::new();
    for &piece in patch.pieces() {
        let piece = puzzle.pieces()[piece];
        let roles = Side::ALL.map(|side| Role::of(puzzle, Flats::of_piece(puzzle, piece), side));
        edges.extend(palette.colours(piece).into_iter().zip(roles));
    }
    for (cell, side, other) in patch.surroundings(layout) {
        let colour = palette.mate(other, side.opposite(), Flats::of_cell(puzzle, cell));
        edges.push((colour, Role::facing(puzzle, cell, side)));
    }
    edges
}

fn outlook_for(edges: &[(Colour, Role)], tallies: usize, joins: usize) -> Outlook {
    let mut counts = vec![0; tallies];
    edges.iter().for_each(|&(colour, _)| counts[tally_of(colour)] += 1);
    // At weight w, about w √n of a colour's n edges stay unpaired. Spare pieces and a free rim
    // leave some that must.
    let surplus = edges.len().saturating_sub(2 * joins) as f64;
    let roots: f64 = counts.iter().map(|&count| (count as f64).sqrt()).sum();
    let unpaired = UNPAIRED + surplus / roots.max(1.0);
    Outlook::new(counts.into_iter().max().unwrap_or(0), unpaired)
}
