//! Cuts one puzzle. Users store seeds, so the order of the random draws here must never change.

use std::sync::Arc;

use crate::Stop;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::jigsaw::compiled::ITEM_STEPS;
use crate::jigsaw::model::{
    Border, Edge, Frame, Layout, Orientation, Orientations, Parts, Piece, Placement, Puzzle, Side,
    Sides,
};

/// The options that decide how a puzzle is cut.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub(super) frame: Frame,
    pub(super) is_typed: bool,
    /// How many shapes or colours there are; `None` for one a join.
    pub(super) palette: Option<u32>,
    pub(super) rim_palette: u32,
    pub(super) border: Border,
    pub(super) turns: bool,
    pub(super) two_sided: bool,
}

pub(super) struct Cutter<'a> {
    pub(super) style: &'a Style,
    pub(super) random: &'a mut Random,
    pub(super) meter: &'a mut Meter,
}

/// Shuffled numbers of shapes or colours, one for each edge that is to be cut.
struct Decks {
    inner: Vec<u32>,
    along_rim: Vec<u32>,
}

impl Cutter<'_> {
    /// A piece, the decks, its place in the list, and the layout.
    pub(super) const BYTES_PER_PIECE: usize = size_of::<Piece>() + 8 + 8;

    /// A shuffled puzzle, laid as it was cut.
    pub(super) fn cut(mut self) -> Result<Layout, Stop> {
        let Style { ref frame, border, turns, two_sided, .. } = *self.style;
        let (orientations, (mirrors, hints)) =
            (Orientations::new(turns, two_sided), Default::default());
        let mut pieces = self.picture()?;
        let moves = self.scatter(&mut pieces, orientations)?;
        let parts = Parts { frame: frame.clone(), border, orientations, mirrors, hints, pieces };
        let mut layout = Layout::new(&Puzzle(Arc::new(parts)));
        for (piece, &(cell, given)) in moves.iter().enumerate() {
            self.meter.poll(ITEM_STEPS)?;
            layout.lay(Placement::oriented(
                frame.size().cell_at(cell as usize),
                piece,
                given.inverse(),
            ));
        }
        Ok(layout)
    }

    /// The pieces in reading order, upright.
    fn picture(&mut self) -> Result<Vec<Piece>, Stop> {
        let (frame, size) = (&self.style.frame, self.style.frame.size());
        let mut decks = self.decks()?;
        let mut pieces: Vec<Piece> = Vec::with_capacity(frame.area());
        // The number of the last piece in each column.
        let mut last = vec![0_u32; size.width()];
        for cell in frame.cells() {
            self.meter.poll(ITEM_STEPS)?;
            let (rim, mut edges) = (frame.rim(cell), [Edge::FLAT; 4]);
            for side in Side::ALL {
                edges[side as usize] = match frame.neighbour(cell, side) {
                    Some(laid) if laid < cell => {
                        pieces[last[laid.x()] as usize].edge(side.opposite()).mate()
                    }
                    None if self.style.border != Border::None => Edge::FLAT,
                    _ if self.is_along_rim(rim, side) => self.draw(&mut decks.along_rim),
                    _ => self.draw(&mut decks.inner),
                };
            }
            last[cell.x()] = pieces.len() as u32;
            pieces.push(Piece::new(edges));
        }
        Ok(pieces)
    }

    /// Whether `side` of a cell with this `rim` is a join that takes its number from the rim's palette.
    fn is_along_rim(&self, rim: Sides, side: Side) -> bool {
        let is_rim = |turns| rim.has(side.turned(turns));
        self.style.rim_palette > 0 && !is_rim(0) && (is_rim(1) || is_rim(3))
    }

    fn decks(&mut self) -> Result<Decks, Stop> {
        let Style { ref frame, palette, rim_palette, border, .. } = *self.style;
        // Each join is drawn by the cell on its left or above it.
        let drawn = |rim| {
            [Side::Right, Side::Bottom].into_iter().filter(|&s| self.is_along_rim(rim, s)).count()
        };
        let along_rim: usize = Sides::every_set()
            .zip(frame.cells_by_rim())
            .map(|(rim, cells)| cells * drawn(rim))
            .sum();
        let free_edges = frame.rim_length(border.heeded(Sides::ALL).complement());
        let inner = frame.joins() - along_rim + free_edges;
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
            self.meter.poll(ITEM_STEPS)?;
            deck.push(lowest + card as u32 % kinds);
            deck.swap(card, self.random.below(card + 1));
        }
        Ok(deck)
    }

    fn draw(&mut self, deck: &mut Vec<u32>) -> Edge {
        let number = deck.pop().unwrap_or(0);
        if self.style.is_typed {
            [Edge::outer, Edge::inner][self.random.below(2)](number)
        } else {
            Edge::colour(number)
        }
    }

    /// Shuffles and turns `pieces`. Returns the cell that each came from, and how it was turned.
    fn scatter(
        &mut self,
        pieces: &mut [Piece],
        ways: Orientations,
    ) -> Result<Vec<(u32, Orientation)>, Stop> {
        let ways: Vec<_> = ways.iter().collect();
        let mut moves = Vec::with_capacity(pieces.len());
        for (piece, cell) in self.style.frame.cells().enumerate() {
            self.meter.poll(ITEM_STEPS)?;
            let given = ways[if ways.len() > 1 { self.random.below(ways.len()) } else { 0 }];
            pieces[piece] = pieces[piece].oriented(given);
            moves.push((self.style.frame.size().index_of(cell) as u32, given));
            let other = self.random.below(piece + 1);
            pieces.swap(piece, other);
            moves.swap(piece, other);
        }
        Ok(moves)
    }
}
