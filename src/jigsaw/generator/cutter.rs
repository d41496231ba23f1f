//! Cuts one puzzle. Users store seeds, so the order of the random draws here must never change.

use std::sync::Arc;

use super::Generator;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::exact::pace;
use crate::jigsaw::model::{Border, Edge, Layout, Parts, Piece, Placement, Puzzle, Side};
use crate::{Cell, Stop};

pub(super) struct Cutter<'a> {
    pub(super) options: &'a Generator,
    pub(super) random: &'a mut Random,
    pub(super) meter: &'a mut Meter,
}

/// Shuffled numbers of shapes or colours, one for each edge that is to be cut.
struct Decks {
    inner: Vec<u32>,
    along_rim: Vec<u32>,
}

impl Cutter<'_> {
    /// A piece, the decks, its place in the heap, and the layout.
    pub(super) const BYTES_PER_PIECE: usize = size_of::<Piece>() + 8 + 8;

    /// A shuffled puzzle, laid as it was cut.
    pub(super) fn cut(mut self) -> Result<Layout, Stop> {
        let Generator { size, border, turns, .. } = *self.options;
        let mut pieces = self.picture()?;
        let moves = self.scatter(&mut pieces)?;
        let parts = Parts { size, border, turns, hints: Vec::new(), pieces };
        let mut layout = Layout::new(&Puzzle(Arc::new(parts)));
        for (piece, &(cell, turns)) in moves.iter().enumerate() {
            pace(self.meter, piece)?;
            layout.lay(Placement::new(size.cell_at(cell as usize), piece, 4 - turns));
        }
        Ok(layout)
    }

    /// The pieces in reading order, upright.
    fn picture(&mut self) -> Result<Vec<Piece>, Stop> {
        let size = self.options.size;
        let mut decks = self.decks()?;
        let mut pieces: Vec<Piece> = Vec::with_capacity(size.area());
        for (number, cell) in size.cells().enumerate() {
            pace(self.meter, number)?;
            let edges = Side::ALL.map(|side| match side.neighbour(cell, size) {
                Some(laid) if laid < cell => {
                    pieces[size.index_of(laid)].edge(side.opposite()).mate()
                }
                None if self.options.border != Border::None => Edge::FLAT,
                _ if self.is_along_rim(cell, side) => self.draw(&mut decks.along_rim),
                _ => self.draw(&mut decks.inner),
            });
            pieces.push(Piece::new(edges));
        }
        Ok(pieces)
    }

    /// Whether the edge on `side` of `cell` is a join that takes its number from the rim's palette.
    fn is_along_rim(&self, cell: Cell, side: Side) -> bool {
        let is_rim = |turns| side.turned(turns).neighbour(cell, self.options.size).is_none();
        self.options.rim_palette > 0 && !is_rim(0) && (is_rim(1) || is_rim(3))
    }

    fn decks(&mut self) -> Result<Decks, Stop> {
        let Generator { size, palette, rim_palette, border, .. } = *self.options;
        let (width, height) = (size.width(), size.height());
        let along_rim = (width - 1) * height.min(2) + (height - 1) * width.min(2);
        let along_rim = if rim_palette > 0 { along_rim } else { 0 };
        let free_edges = if border == Border::None { 2 * (width + height) } else { 0 };
        let inner = 2 * size.area() - width - height - along_rim + free_edges;
        let palette = palette.unwrap_or(inner as u32);
        let lowest = u32::from(border != Border::Rim);
        Ok(Decks {
            inner: self.deck(inner, lowest, palette + 1 - lowest)?,
            along_rim: self.deck(along_rim, palette + 1, rim_palette)?,
        })
    }

    /// `cards` numbers in a random order, going round the `kinds` from `lowest`.
    fn deck(&mut self, cards: usize, lowest: u32, kinds: u32) -> Result<Vec<u32>, Stop> {
        let mut deck = Vec::with_capacity(cards);
        for card in 0..cards {
            pace(self.meter, card)?;
            deck.push(lowest + card as u32 % kinds);
            deck.swap(card, self.random.below(card + 1));
        }
        Ok(deck)
    }

    fn draw(&mut self, deck: &mut Vec<u32>) -> Edge {
        let number = deck.pop().unwrap_or(0);
        if self.options.is_typed {
            [Edge::outer, Edge::inner][self.random.below(2)](number)
        } else {
            Edge::colour(number)
        }
    }

    /// Shuffles and turns `pieces`. Returns the cell that each came from, and the turns it got.
    fn scatter(&mut self, pieces: &mut [Piece]) -> Result<Vec<(u32, u8)>, Stop> {
        let mut moves = Vec::with_capacity(pieces.len());
        for cell in 0..pieces.len() {
            pace(self.meter, cell)?;
            let turns = if self.options.turns { self.random.below(4) as u8 } else { 0 };
            pieces[cell] = pieces[cell].turned(turns);
            moves.push((cell as u32, turns));
            let other = self.random.below(cell + 1);
            pieces.swap(cell, other);
            moves.swap(cell, other);
        }
        Ok(moves)
    }
}
