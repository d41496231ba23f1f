//! Fills the gaps of a layout without a search.

use super::matching::share_out;
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{BySides, Layout, Placement, Sides};

/// Lays as many of the pieces that are left as the border rule allows, fitting or not, and
/// counts the joins that then fit.
pub(in crate::jigsaw::optimise) fn fill(
    layout: &mut Layout,
    meter: &mut Meter,
) -> Result<usize, Stop> {
    let puzzle = layout.puzzle().clone();
    let mut heaps: BySides<Vec<u32>> = Default::default();
    for piece in layout.unplaced() {
        meter.tick()?;
        heaps[puzzle.flats_of_piece(piece).index()].push(piece as u32);
    }
    let mut gaps: BySides<Vec<u32>> = Default::default();
    for cell in layout.empty_cells() {
        meter.tick()?;
        gaps[puzzle.flats_of_cell(cell).index()].push(puzzle.size().index_of(cell) as u32);
    }
    let lens = |lists: &BySides<Vec<u32>>| lists.each_ref().map(Vec::len);
    let shares = share_out(&puzzle, lens(&gaps), lens(&heaps));
    for (asked, offered) in Sides::every_set().flat_map(|a| Sides::every_set().map(move |b| (a, b)))
    {
        let Some(way) = puzzle.orientation_to_suit(offered, asked) else { continue };
        let (gaps, heap) = (&mut gaps[asked.index()], &mut heaps[offered.index()]);
        let count = shares[asked.index()][offered.index()];
        for (cell, piece) in gaps.drain(gaps.len() - count..).zip(heap.drain(heap.len() - count..))
        {
            meter.tick()?;
            layout.lay(Placement::oriented(
                puzzle.size().cell_at(cell as usize),
                piece as usize,
                way,
            ));
        }
    }
    layout
        .joins()
        .try_fold(0, |matched, join| meter.tick().map(|()| matched + usize::from(join.fits())))
}
