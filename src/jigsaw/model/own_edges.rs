//! Builds a puzzle from pieces with a user-defined edge type, by interning its values as [`Edge`]s.

use std::hash::Hash;

use foldhash::HashMap;

use super::builder::{PuzzleBuilder, PuzzleError};
use super::edge::Edge;
use super::piece::Piece;
use super::puzzle::Puzzle;
use super::side::Side;

impl PuzzleBuilder {
    /// Builds a puzzle from pieces with your own edge type, each listed clockwise from the top.
    /// `mate` returns the only edge that fits a given edge, or `None` for a flat edge.
    ///
    /// An edge that fits itself becomes a colour, and any other edge becomes a tab or a blank.
    ///
    /// ```
    /// use gridplay::jigsaw::Puzzle;
    ///
    /// // A capital is an animal's head, and the small letter its tail.
    /// let other_half = |&half: &char| Some((half as u8 ^ 32) as char);
    /// let cards = [['A', 'B', 'c', 'd'], ['a', 'C', 'D', 'b']];
    /// let puzzle = Puzzle::builder().size((2, 1)).build_with_mates(cards, other_half)?;
    /// let [first, second] = [0, 1].map(|card| puzzle.pieces()[card].edges());
    /// assert!(first[1].fits(second[3]));
    /// # Ok::<(), gridplay::jigsaw::PuzzleError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If applying `mate` twice does not give an edge back, and as for [`build`](Self::build).
    pub fn build_with_mates<E: Eq + Hash>(
        self,
        pieces: impl IntoIterator<Item = [E; 4]>,
        mate: impl FnMut(&E) -> Option<E>,
    ) -> Result<Puzzle, PuzzleError> {
        self.build_with_own(pieces, mate, |_| None)
    }

    /// Like [`build_with_mates`](Self::build_with_mates), for [two-sided](Self::two_sided) pieces.
    /// `mirror` returns the edge that a given edge becomes when its piece is flipped.
    ///
    /// ```
    /// use gridplay::jigsaw::{self, Puzzle};
    ///
    /// // Read clockwise, a row of dots meets its reverse, and is reversed by turning over.
    /// let reverse = |dots: &String| dots.chars().rev().collect::<String>();
    /// let tiles = [["a", "xy", "b", "c"], ["d", "xy", "e", "f"]].map(|tile| tile.map(String::from));
    /// let rules = Puzzle::builder().size((2, 1));
    /// let puzzle = rules.build_with_mirrors(tiles, |dots| Some(reverse(dots)), reverse)?;
    /// let layout = jigsaw::solve(&puzzle).solved().ok_or("unsolved")?;
    /// assert_eq!(layout.placements().filter(|laid| laid.is_turned_over()).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the mirror images of two matching edges do not match, and as for `build_with_mates`.
    pub fn build_with_mirrors<E: Eq + Hash>(
        self,
        pieces: impl IntoIterator<Item = [E; 4]>,
        mate: impl FnMut(&E) -> Option<E>,
        mut mirror: impl FnMut(&E) -> E,
    ) -> Result<Puzzle, PuzzleError> {
        self.build_with_own(pieces, mate, |own| Some(mirror(own)))
    }

    fn build_with_own<E: Eq + Hash>(
        mut self,
        pieces: impl IntoIterator<Item = [E; 4]>,
        mut mate: impl FnMut(&E) -> Option<E>,
        mut mirror: impl FnMut(&E) -> Option<E>,
    ) -> Result<Puzzle, PuzzleError> {
        let mut interner = Interner { known: HashMap::default(), last_number: 0 };
        let mut interned = Vec::new();
        for (piece, own_edges) in pieces.into_iter().take(Puzzle::MAX_PIECES + 1).enumerate() {
            let mut edges = [Edge::FLAT; 4];
            for (side, own) in Side::ALL.into_iter().zip(own_edges) {
                let mut intern = |own| {
                    interner.intern(own, &mut mate).ok_or(PuzzleError::OneWayMate { piece, side })
                };
                let image = mirror(&own);
                edges[side as usize] = intern(own)?;
                if let Some(image) = image {
                    self.mirrors.insert([edges[side as usize], intern(image)?]);
                }
            }
            interned.push(Piece::new(edges));
        }
        self.build(interned)
    }
}

/// Assigns an [`Edge`] to each value of a user's edge type, numbering shapes and colours from 1 in
/// order of first appearance.
struct Interner<E> {
    known: HashMap<E, Edge>,
    last_number: u32,
}

impl<E: Eq + Hash> Interner<E> {
    /// The [`Edge`] for the user's edge `own`. A new edge and its mate get the next number. Returns
    /// `None` if `mate` is not symmetric: the mate of `own`'s mate must be `own`.
    fn intern(&mut self, own: E, mate: &mut impl FnMut(&E) -> Option<E>) -> Option<Edge> {
        if let Some(&edge) = self.known.get(&own) {
            return Some(edge);
        }
        let Some(other) = mate(&own) else { return Some(Edge::FLAT) };
        if mate(&other)? != own {
            return None;
        }
        self.last_number += 1;
        let edge = if other == own { Edge::colour } else { Edge::outer }(self.last_number);
        self.known.extend([(own, edge), (other, edge.mate())]);
        Some(edge)
    }
}
