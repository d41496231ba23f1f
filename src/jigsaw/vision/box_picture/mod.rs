//! Lays traced pieces on the picture of the puzzle's box.
//!
//! 1. The assembler finds what joins it can without the picture.
//! 2. `registration` aligns the puzzle's grid with the picture, and scores each piece in each cell
//!    and rotation by normalised cross-correlation.
//! 3. `evidence` converts those scores, and the costs of joins, into log-odds. Pieces that are
//!    surely joined pool their evidence.
//! 4. `placing` assigns pieces to cells by repeated linear `assignment`, each time adding the odds
//!    of joins to the previous round's neighbours, and marks the doubtful joins.

mod assignment;
mod evidence;
mod placing;
mod registration;

use evidence::{CellOdds, JoinOdds};
use placing::Placer;
use registration::{Grid, Pieces};

use super::stack::Sheets;
use crate::core::meter::Meter;
use crate::jigsaw::measured::{
    Assembler, Assembly, AssemblyError, AssemblyProgress, EdgeCost, Image,
};
use crate::{Never, Outcome, Size, Stop};

impl Assembler {
    /// Lays the pieces of `sheets` where the `picture` on the puzzle's box shows them. The image
    /// must be upright and cropped to the puzzle's picture. The assembly is then the right way up.
    ///
    /// With only some of the pieces, give the puzzle's [`size`](Self::size). A piece whose place is
    /// doubtful, and which fits no neighbour, is left over.
    ///
    /// ```
    /// # #[cfg(feature = "image")] {
    /// use gridplay::jigsaw::{self, Assembler, Image, Sheets};
    ///
    /// let loose = Image::decode(&std::fs::read("docs/pictures/handful.jpg")?)?;
    /// let picture = Image::decode(&std::fs::read("docs/pictures/box.jpg")?)?;
    /// let sheets = Sheets::new([jigsaw::trace(&loose)?])?;
    /// let outcome = Assembler::new().size((6, 4)).assemble_on_box(&sheets, &picture)?;
    /// for laid in outcome.best().unwrap().placements() {
    ///     println!("piece {} goes to {}", laid.piece(), laid.cell());
    /// }
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the picture does not show the pieces, or as for [`assemble`](Self::assemble).
    pub fn assemble_on_box(
        &self,
        sheets: &Sheets,
        picture: &Image,
    ) -> Result<Outcome<Assembly, Never>, BoxError> {
        self.assemble_on_box_with_progress(sheets, picture, |_| {})
    }

    /// As [`assemble_on_box`](Self::assemble_on_box), calling `progress` on this thread every few
    /// pieces. Its counts start again when the pieces are compared with the picture.
    ///
    /// # Errors
    ///
    /// As for [`assemble_on_box`](Self::assemble_on_box).
    pub fn assemble_on_box_with_progress(
        &self,
        sheets: &Sheets,
        picture: &Image,
        mut progress: impl FnMut(&AssemblyProgress),
    ) -> Result<Outcome<Assembly, Never>, BoxError> {
        let meter = &mut self.meter();
        let by_joins = match self.run(sheets.scan(), meter, &mut progress)? {
            Outcome::Stopped { reason, .. } if reason != Stop::GaveUp => return Ok(reason.into()),
            finished => finished.best(),
        };
        match lay_on_picture(self, sheets, picture, by_joins.as_ref(), meter, &mut progress) {
            Ok(assembly) => assembly.map(Assembly::into_outcome).ok_or(BoxError::OtherPicture),
            Err(reason) => Ok(reason.into()),
        }
    }
}

/// Registers the `picture` and places the pieces on it. `by_joins` is what the assembler found
/// without the picture. `None` if the picture does not show the pieces.
fn lay_on_picture(
    assembler: &Assembler,
    sheets: &Sheets,
    picture: &Image,
    by_joins: Option<&Assembly>,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&AssemblyProgress),
) -> Result<Option<Assembly>, Stop> {
    let rules = assembler.rules;
    let scan = sheets.scan();
    let mut report = |meter: &Meter, compared, laid| {
        progress(&AssemblyProgress { nodes: meter.nodes(), compared, laid });
    };
    let size = rules.size.or(by_joins.filter(|found| found.is_solved()).map(Assembly::size));
    let picture = registration::shrunk(picture, size.map_or(scan.pieces(), Size::area), meter)?;
    let pieces = Pieces::new(sheets, rules.turns, meter)?;
    let Some(grid) = Grid::find(&pieces, &picture, size, meter)? else { return Ok(None) };
    let scores = grid.scores(&pieces, meter, &mut |meter, compared| report(meter, compared, 0))?;

    let Some(mut odds) = CellOdds::new(scores, grid.size, meter)? else { return Ok(None) };
    odds.add_rim(&pieces, meter)?;
    // If fewer than half of the puzzle's pieces are given, the joins found without the picture are
    // ignored: with so few sides to choose from, a wrong join can look certain.
    let by_joins = by_joins.filter(|_| 2 * scan.pieces() >= grid.size.area());
    let joins = JoinOdds::new(scan, by_joins, grid.size, meter)?;
    if let Some(assembly) = by_joins {
        odds.pool(assembly, meter)?;
    }

    let assembly = Placer { scan, odds, joins }.place(rules.complete, meter)?;
    report(meter, scan.pieces(), assembly.placements().count());
    Ok(Some(assembly))
}

/// Why pieces cannot be laid on the picture of a box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoxError {
    /// The pieces match the picture no better than chance.
    #[error(
        "the pieces were not found on the box's picture; it must be this puzzle's and cropped to \
         the picture, the pieces must lie face up, and if some are missing, the puzzle's size must be given"
    )]
    OtherPicture,
    /// The assembler refuses the pieces or the size.
    #[error(transparent)]
    Assembly(#[from] AssemblyError),
}
