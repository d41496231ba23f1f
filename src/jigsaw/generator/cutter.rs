//! Generates one random puzzle: gives each pair of adjacent cells matching edges, then shuffles and
//! rotates the pieces. Users store seeds, so the order of the random draws here must never change.

use std::sync::Arc;

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::ITEM_STEPS;
use crate::jigsaw::model::{
    Border, Edge, Frame, Layout, Mirrors, Orientation, Orientations, Parts, Piece, Placement,
    Puzzle, Side, Sides,
};

/// The generator's options that determine the pieces and rules of one random puzzle.
#[derive(Clone, Debug)]
pub(super) struct CutOptions {
    pub(super) frame: Frame,
    /// Whether edges are tabs and blanks. Otherwise they are colours.
    pub(super) has_tabs: bool,
    /// The number of shapes or colours; `None` gives each pair of adjacent cells its own shape.
    pub(super) palette: Option<u32>,
    /// The number of extra shapes or colours reserved for the edges between adjacent border pieces.
    pub(super) rim_palette: u32,
    pub(super) border: Border,
    pub(super) turns: bool,
    pub(super) two_sided: bool,
}

pub(super) struct Cutter<'a> {
    pub(super) options: &'a CutOptions,
    pub(super) random: &'a mut Random,
    pub(super) meter: &'a mut Meter,
}

/// Shuffled stacks of shape or colour numbers, from which each new edge takes the top one.
/// `along_rim` serves the edges between adjacent border pieces if they have a palette of their own,
/// and `inner` serves all others.
struct Decks {
    inner: Vec<u32>,
    along_rim: Vec<u32>,
}

impl Cutter<'_> {
    /// The generator's peak memory for each piece, in bytes: the piece itself, 8 for its cell and
    /// orientation before the shuffle, and 8 for its entries in the solution's layout. The decks of
    /// edge numbers are not counted, since they are freed before the shuffle.
    pub(super) const BYTES_PER_PIECE: usize = size_of::<Piece>() + 8 + 8;

    /// Generates a puzzle with shuffled pieces, and returns the solution from which it was cut.
    pub(super) fn cut(mut self) -> Result<Layout, Stop> {
        let CutOptions { ref frame, border, turns, two_sided, .. } = *self.options;
        let orientations = Orientations::new(turns, two_sided);
        let mirrors = Mirrors::default();
        let hints = Vec::new();
        let mut pieces = self.solved_pieces()?;
        let origins = self.shuffle(&mut pieces, orientations)?;
        let parts = Parts { frame: frame.clone(), border, orientations, mirrors, hints, pieces };
        let mut layout = Layout::new(&Puzzle(Arc::new(parts)));
        for (piece, &(cell, applied)) in origins.iter().enumerate() {
            self.meter.poll(ITEM_STEPS)?;
            let cell = frame.size().cell_at(cell as usize);
            layout.lay(Placement::oriented(cell, piece, applied.inverse()));
        }
        Ok(layout)
    }

    /// The pieces of the solved puzzle, unrotated and in row-major order. A piece's top and left
    /// edges match the neighbours made before it. Its other edges are random, or flat where the
    /// border rule demands it.
    fn solved_pieces(&mut self) -> Result<Vec<Piece>, Stop> {
        let frame = &self.options.frame;
        let mut decks = self.decks()?;
        let mut pieces: Vec<Piece> = Vec::with_capacity(frame.area());
        // For each column, the index in `pieces` of the last piece made there. A cell's upper and
        // left neighbours are the last pieces of their columns.
        let mut last = vec![0_u32; frame.size().width()];
        for cell in frame.cells() {
            self.meter.poll(ITEM_STEPS)?;
            let rim = frame.rim(cell);
            let mut edges = [Edge::FLAT; 4];
            for side in Side::ALL {
                edges[side as usize] = match frame.neighbour(cell, side) {
                    Some(laid) if laid < cell => {
                        pieces[last[laid.x()] as usize].edge(side.opposite()).mate()
                    }
                    None if self.options.border != Border::None => Edge::FLAT,
                    _ if self.is_along_rim(rim, side) => self.draw(&mut decks.along_rim),
                    _ => self.draw(&mut decks.inner),
                };
            }
            last[cell.x()] = pieces.len() as u32;
            pieces.push(Piece::new(edges));
        }
        Ok(pieces)
    }

    /// Whether the edge on `side` of a cell takes its number from the palette reserved for edges
    /// between adjacent border pieces. `rim` holds the cell's sides on the frame's boundary.
    fn is_along_rim(&self, rim: Sides, side: Side) -> bool {
        let is_rim = |turns| rim.has(side.turned(turns));
        self.options.rim_palette > 0 && !is_rim(0) && (is_rim(1) || is_rim(3))
    }

    /// Builds the two shuffled decks of shape or colour numbers: one for the edges between border
    /// pieces, if those have their own palette, and one for the rest. A deck holds exactly as many
    /// numbers as will be drawn from it.
    fn decks(&mut self) -> Result<Decks, Stop> {
        let CutOptions { ref frame, palette, rim_palette, border, .. } = *self.options;
        // Two adjacent cells share one shape or colour number, which the left or upper cell draws,
        // so only right and bottom sides are counted.
        let drawn = |rim| {
            [Side::Right, Side::Bottom].into_iter().filter(|&s| self.is_along_rim(rim, s)).count()
        };
        let cells_by_rim = Sides::every_set().zip(frame.cells_by_rim());
        let along_rim: usize = cells_by_rim.map(|(rim, cells)| cells * drawn(rim)).sum();
        let free_edges = frame.rim_length(border.heeded(Sides::ALL).complement());
        let inner = frame.joins() - along_rim + free_edges;
        let palette = palette.unwrap_or(inner as u32);
        // Number 0 is the flat edge. Under `Border::Rim` the deck includes it, so that flat edges
        // also occur inside the frame.
        let lowest = u32::from(border != Border::Rim);
        Ok(Decks {
            inner: self.deck(inner, lowest, palette + 1 - lowest)?,
            along_rim: self.deck(along_rim, palette + 1, rim_palette)?,
        })
    }

    /// A shuffled deck of `cards` numbers, in which the `kinds` values from `lowest` upwards occur
    /// about equally often. It uses the inside-out Fisher-Yates shuffle.
    fn deck(&mut self, cards: usize, lowest: u32, kinds: u32) -> Result<Vec<u32>, Stop> {
        let mut deck = Vec::with_capacity(cards);
        for card in 0..cards {
            self.meter.poll(ITEM_STEPS)?;
            deck.push(lowest + card as u32 % kinds);
            deck.swap(card, self.random.below(card + 1));
        }
        Ok(deck)
    }

    /// Makes an edge from the top number of `deck`: a colour, or at random a tab or a blank.
    fn draw(&mut self, deck: &mut Vec<u32>) -> Edge {
        let number = deck.pop().unwrap_or(0);
        if self.options.has_tabs {
            [Edge::outer, Edge::inner][self.random.below(2)](number)
        } else {
            Edge::colour(number)
        }
    }

    /// Shuffles `pieces` (Fisher-Yates) and gives each a random orientation. Returns, for each
    /// piece in the new order, the row-major index of its original cell and the orientation
    /// applied.
    fn shuffle(
        &mut self,
        pieces: &mut [Piece],
        orientations: Orientations,
    ) -> Result<Vec<(u32, Orientation)>, Stop> {
        let allowed: Vec<_> = orientations.iter().collect();
        let mut origins = Vec::with_capacity(pieces.len());
        for (piece, cell) in self.options.frame.cells().enumerate() {
            self.meter.poll(ITEM_STEPS)?;
            let choice = if allowed.len() > 1 { self.random.below(allowed.len()) } else { 0 };
            pieces[piece] = pieces[piece].oriented(allowed[choice]);
            origins.push((self.options.frame.size().index_of(cell) as u32, allowed[choice]));
            let other = self.random.below(piece + 1);
            pieces.swap(piece, other);
            origins.swap(piece, other);
        }
        Ok(origins)
    }
}
