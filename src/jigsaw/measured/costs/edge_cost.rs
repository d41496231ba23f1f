//! What an assembler asks about the pieces.

use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::measured::plane::Point;
use crate::jigsaw::model::PieceSide;

/// A heap of pieces, and how badly any two of their sides fit: by shape, by colour, or by what a
/// learned model says. [`Scan`](super::Scan) is the cost for outlines.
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

    /// Whether `side` belongs on the rim. If none does, the rim is wherever the pieces end.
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

    /// Does the work that the first call of `cost` would otherwise do without limits.
    #[doc(hidden)]
    fn set_up(&self, _: &mut Meter) -> Result<(), Stop> {
        Ok(())
    }

    /// The measurements of a side, if the assembler should learn a better cost from them.
    #[doc(hidden)]
    fn features(&self, _: PieceSide) -> Option<Features> {
        None
    }
}

/// A side as a vector, for metric learning. All sides have equally many numbers, which are about 1
/// for a whole side's length or for the whole range of a colour.
pub(crate) struct Features {
    pub(crate) own: Vec<f32>,
    /// What `own` would be for a perfect mate.
    pub(crate) mate: Vec<f32>,
    /// The unit vector along the side in its image, on which its shadow depends.
    pub(crate) direction: Point,
    /// Positive for a tab, and negative for a blank.
    pub(crate) bulge: f32,
}
