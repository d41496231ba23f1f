//! The eight symmetries of the square (the dihedral group), and a canonical form under them.

use super::board::Board;
use super::lines::Lines;
use super::point::{Point, Turn};

/// A way to turn or mirror the board, as it is drawn with row 1 at the top.
///
/// ```
/// use gridplay::connect6::{Board, Symmetry};
///
/// let board: Board = "j10 k11 l10".parse()?;
/// let turned = board.transformed(Symmetry::Rotate90);
/// assert_eq!(turned, "j10 i11 j12".parse()?);
/// assert_eq!(turned.canonical().0, board.canonical().0);
/// # Ok::<(), gridplay::connect6::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// Leaves every point where it is.
    #[default]
    Identity,
    /// A quarter turn clockwise.
    Rotate90,
    /// A half turn.
    Rotate180,
    /// Three quarter turns clockwise.
    Rotate270,
    /// Swaps left and right.
    FlipHorizontal,
    /// Swaps top and bottom.
    FlipVertical,
    /// Mirrors in the diagonal through `a1`, which swaps rows and columns.
    Transpose,
    /// Mirrors in the diagonal from the top right corner to the bottom left.
    AntiTranspose,
}

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            own_inverse => own_inverse,
        }
    }

    /// Where `point` goes on a board of `size` points a side; `None` if it is off that board.
    pub fn point(self, point: Point, size: usize) -> Option<Point> {
        let (x, y) = (point.x(), point.y());
        let (far_x, far_y) = (size.checked_sub(x + 1)?, size.checked_sub(y + 1)?);
        match self {
            Self::Identity => Point::new(x, y),
            Self::Rotate90 => Point::new(far_y, x),
            Self::Rotate180 => Point::new(far_x, far_y),
            Self::Rotate270 => Point::new(y, far_x),
            Self::FlipHorizontal => Point::new(far_x, y),
            Self::FlipVertical => Point::new(x, far_y),
            Self::Transpose => Point::new(y, x),
            Self::AntiTranspose => Point::new(far_y, far_x),
        }
    }

    /// Where the stones of `turn` go under this symmetry; see [`point`](Self::point).
    pub fn turn(self, turn: Turn, size: usize) -> Option<Turn> {
        let [first, last] = turn.ends();
        Some(Turn::pair(self.point(first, size)?, self.point(last, size)?))
    }
}

impl Board {
    /// The same game, turned or mirrored, with its set-up and its history.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let size = self.size();
        let start = self.rewound();
        let image_of = |point| symmetry.point(point, size).expect("stones are on the board");
        let mut lines = Lines::new(size);
        start.occupied().for_each(|(point, owner)| lines.put(image_of(point), owner));
        let mut image = Self::starting_from(size, lines, start.phase());
        self.stones().iter().for_each(|&point| image.put(image_of(point)));
        image
    }

    /// The symmetries that leave the position as it is. The identity is the first.
    pub fn symmetries(&self) -> Vec<Symmetry> {
        let keeps = |symmetry: &Symmetry| {
            let owner_of_image = |point| self.get(symmetry.point(point, self.size())?);
            self.occupied().all(|(point, owner)| owner_of_image(point) == Some(owner))
        };
        Symmetry::ALL.into_iter().filter(keeps).collect()
    }

    /// The canonical form of this position, which all its rotations and reflections share, and a
    /// symmetry that maps this position to it.
    ///
    /// The canonical form is the image whose stones, listed row by row with their owners, come
    /// first in lexicographic order. That definition will not change, so an opening book can be
    /// keyed by it.
    pub fn canonical(&self) -> (Self, Symmetry) {
        let listing = |symmetry: &Symmetry| {
            let image_of = |(point, owner)| (symmetry.point(point, self.size()), owner);
            let mut stones: Vec<_> = self.occupied().map(image_of).collect();
            stones.sort_unstable();
            stones
        };
        let symmetry = Symmetry::ALL.into_iter().min_by_key(listing).unwrap_or_default();
        (self.transformed(symmetry), symmetry)
    }
}
