//! Pieces with a user's own type of edge.

use std::hash::Hash;

use foldhash::HashMap;

use super::builder::{PuzzleBuilder, PuzzleError};
use super::edge::Edge;
use super::piece::Piece;
use super::puzzle::Puzzle;
use super::side::Side;

impl PuzzleBuilder {
    /// The puzzle of pieces with your own type of edge, each clockwise from the top. `mate` names
    /// the one edge that fits an edge, or gives `None` for a flat one.
    ///
    /// An edge that is its own mate becomes a colour, and any other a tab or a blank.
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
    /// If an edge is not the mate of its mate, and as for [`build`](Self::build).
    pub fn build_with_mates<E: Eq + Hash>(
        self,
        pieces: impl IntoIterator<Item = [E; 4]>,
        mate: impl FnMut(&E) -> Option<E>,
    ) -> Result<Puzzle, PuzzleError> {
        self.build_with_own(pieces, mate, |_| None)
    }

    /// As [`build_with_mates`](Self::build_with_mates), for [two-sided](Self::two_sided) pieces.
    /// `mirror` says what an edge becomes when its piece is turned over.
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
    /// If the images of two mates are not mates, and as for `build_with_mates`.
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
        let (mut names, mut interned) =
            (Names { known: HashMap::default(), numbers: 0 }, Vec::new());
        for (piece, own_edges) in pieces.into_iter().take(Puzzle::MAX_PIECES + 1).enumerate() {
            let mut edges = [Edge::FLAT; 4];
            for (side, own) in Side::ALL.into_iter().zip(own_edges) {
                let mut intern = |own| {
                    names.intern(own, &mut mate).ok_or(PuzzleError::OneWayMate { piece, side })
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

/// The edges that stand for a user's own.
struct Names<E> {
    known: HashMap<E, Edge>,
    numbers: u32,
}

impl<E: Eq + Hash> Names<E> {
    /// `None` if `own` is not the mate of its mate.
    fn intern(&mut self, own: E, mate: &mut impl FnMut(&E) -> Option<E>) -> Option<Edge> {
        if let Some(&edge) = self.known.get(&own) {
            return Some(edge);
        }
        let Some(other) = mate(&own) else { return Some(Edge::FLAT) };
        if mate(&other)? != own {
            return None;
        }
        self.numbers += 1;
        let edge = if other == own { Edge::colour } else { Edge::outer }(self.numbers);
        self.known.extend([(own, edge), (other, edge.mate())]);
        Some(edge)
    }
}
