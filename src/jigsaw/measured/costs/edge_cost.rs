//! [`EdgeCost`]: the trait through which the assembler asks how well the sides of pieces fit.

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::Point;
use crate::jigsaw::model::PieceSide;

/// A set of pieces, and how badly any two of their sides fit: by shape, by colour, or by what a
/// learned model says. [`Scan`](super::Scan) implements it for traced outlines.
///
/// ```
/// use gridplay::jigsaw::{self, EdgeCost, PieceSide};
///
/// /// The mean grey along each side; `None` on the rim.
/// struct Greys(Vec<[Option<f64>; 4]>);
///
/// impl Greys {
///     fn grey(&self, at: PieceSide) -> Option<f64> {
///         self.0[at.piece()][at.side() as usize]
///     }
/// }
///
/// impl EdgeCost for Greys {
///     fn pieces(&self) -> usize {
///         self.0.len()
///     }
///
///     fn is_flat(&self, side: PieceSide) -> bool {
///         self.grey(side).is_none()
///     }
///
///     fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
///         self.grey(a).zip(self.grey(b)).map_or(f64::INFINITY, |(a, b)| (a - b).abs())
///     }
/// }
///
/// let strip = Greys(vec![
///     [None, Some(0.21), None, None],
///     [None, None, None, Some(0.79)],
///     [None, Some(0.80), None, Some(0.20)],
/// ]);
/// let assembly = jigsaw::assemble(&strip)?.solved().unwrap();
/// assert_eq!(assembly.get((1, 0)).map(|middle| middle.piece()), Some(2));
/// # Ok::<(), jigsaw::AssemblyError>(())
/// ```
// The hidden methods take a private type, so that only this crate can call or override them.
#[expect(private_interfaces)]
pub trait EdgeCost {
    /// How many pieces there are. The other methods are asked only about these.
    fn pieces(&self) -> usize;

    /// Whether `side` is flat, and so belongs on the puzzle's rim. If no side is flat, any side may
    /// end up on the rim.
    fn is_flat(&self, side: PieceSide) -> bool;

    /// How badly `a` and `b` fit; lower is better. Neither is flat, and `a` is on the piece with
    /// the lower number.
    ///
    /// Any scale will do, as the assembler learns what a true join costs and what a chance one
    /// does. Infinity forbids the join. NaN and minus infinity are errors.
    fn cost(&self, a: PieceSide, b: PieceSide) -> f64;

    /// A few numbers that describe `side`, equally many for each side that is not flat.
    ///
    /// With them, a side is compared only with those whose descriptors are nearest to its
    /// [`mate_descriptor`](Self::mate_descriptor), by Euclidean distance. Without them, which is
    /// the default, every pair is compared, and time grows with the square of the pieces.
    fn descriptor(&self, side: PieceSide) -> Vec<f32> {
        let _ = side;
        Vec::new()
    }

    /// The descriptor that a perfect mate of `side` would have; by default the same as its own.
    fn mate_descriptor(&self, side: PieceSide) -> Vec<f32> {
        self.descriptor(side)
    }

    /// Does the cost's lazy precomputation within the limits of the meter. Otherwise the first call
    /// of `cost` would do it, with no way to be stopped.
    #[doc(hidden)]
    fn set_up(&self, _: &mut Meter) -> Result<(), Stop> {
        Ok(())
    }

    /// The feature vector of a side, from which the assembler can learn a better cost; `None` if
    /// this cost offers none.
    #[doc(hidden)]
    fn features(&self, _: PieceSide) -> Option<Features> {
        None
    }
}

/// A side's feature vectors, for metric learning. All sides have equally many features, scaled so
/// that a side's length, or the whole range of a colour channel, is about 1.
pub(crate) struct Features {
    pub(crate) own: Vec<f32>,
    /// The features that a perfect mate of this side would have.
    pub(crate) mate: Vec<f32>,
    /// The unit vector from the side's start to its end in the scanned image. The side's shadow
    /// depends on it.
    pub(crate) direction: Point,
    /// How far the side bulges out of its piece: positive for a tab, and negative for a blank.
    pub(crate) bulge: f32,
}
