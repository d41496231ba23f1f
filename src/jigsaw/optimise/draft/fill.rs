//! Fills the gaps of a layout without a search.

use super::matching::share_out;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{Layout, Placement};
use crate::jigsaw::optimise::flats::Flats;

/// Lays as many of the pieces that are left as the border rule allows, fitting or not, and
/// counts the joins that then fit.
pub(in crate::jigsaw::optimise) fn fill(
    layout: &mut Layout,
    meter: &mut Meter,
) -> Result<usize, Stop> {
    let puzzle = layout.puzzle().clone();
    let mut heaps: [Vec<u32>; Flats::COUNT] = Default::default();
    for piece in layout.unplaced() {
        meter.tick()?;
        heaps[Flats::of_piece(&puzzle, puzzle.pieces()[piece]).index()].push(piece as u32);
    }
    let mut gaps: [Vec<u32>; Flats::COUNT] = Default::default();
    for (index, cell) in (0..).zip(puzzle.size().cells()) {
        meter.tick()?;
        if layout.get(cell).is_none() {
            gaps[Flats::of_cell(&puzzle, cell).index()].push(index);
        }
    }
    let lens = |lists: &[Vec<u32>; Flats::COUNT]| lists.each_ref().map(Vec::len);
    let shares = share_out(&puzzle, lens(&gaps), lens(&heaps));
    for (asked, offered) in Flats::all().flat_map(|a| Flats::all().map(move |b| (a, b))) {
        let Some(turns) = offered.turn_to_suit(&puzzle, asked) else { continue };
        let (gaps, heap) = (&mut gaps[asked.index()], &mut heaps[offered.index()]);
        let count = shares[asked.index()][offered.index()];
        for (cell, piece) in gaps.drain(gaps.len() - count..).zip(heap.drain(heap.len() - count..))
        {
            meter.tick()?;
            layout.lay(Placement::new(puzzle.size().cell_at(cell as usize), piece as usize, turns));
        }
    }
    layout
        .joins()
        .try_fold(0, |matched, join| meter.tick().map(|()| matched + usize::from(join.fits())))
}
