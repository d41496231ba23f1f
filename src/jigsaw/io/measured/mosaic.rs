//! Draws an assembly of square tiles.

use crate::Size;
use crate::jigsaw::measured::{Assembly, EdgeCost, Image, ImageError, Tiles};

impl Tiles {
    /// Draws the main group of joined tiles in `assembly`, which was made from these tiles. Empty
    /// cells are black.
    ///
    /// # Errors
    ///
    /// If the picture would have more than [`Image::MAX_PIXELS`].
    pub fn to_image(&self, assembly: &Assembly) -> Result<Image, ImageError> {
        let side = self.side();
        let in_pixels = |tiles: usize| tiles.saturating_mul(side);
        let size =
            Size::new(in_pixels(assembly.size().width()), in_pixels(assembly.size().height()));
        Image::check_size(size)?;
        let mut pixels = vec![[0; 3]; size.area()];
        for laid in assembly.placements().filter(|laid| laid.piece() < self.pieces()) {
            let (left, top) = (laid.cell().x() * side, laid.cell().y() * side);
            for (x, y) in Size::new(side, side).cells().map(Into::into) {
                pixels[(top + y) * size.width() + left + x] =
                    self.pixel(laid.piece(), laid.turns(), x, y);
            }
        }
        Ok(Image::from_pixels(size, pixels))
    }
}
