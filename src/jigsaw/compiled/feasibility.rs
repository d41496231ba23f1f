//! Checks necessary conditions for a solution by counting pieces and edges, without a search.

use super::early_exit::{EarlyExit, ITEM_STEPS};
use super::edge_ids::{EdgeId, EdgeIds};
use crate::Stop;
use crate::core::meter::Meter;
use crate::jigsaw::model::{
    Border, Edge, EdgeKind, Impossible, Layout, PieceKind, Puzzle, Side, Sides,
};

/// Interns the edges of `puzzle` and returns their ids, or fails with the reason if the hints or
/// the counts of pieces and edges prove the puzzle unsolvable.
pub(super) fn check(puzzle: &Puzzle, meter: &mut Meter) -> Result<EdgeIds, EarlyExit> {
    meter.check()?;
    let pieces = puzzle.pieces().len();
    let cells = puzzle.frame().area();
    let is_rectangle = puzzle.frame().is_rectangle();
    if pieces != cells {
        let of_rectangle =
            is_rectangle.then_some(Impossible::PieceCount { pieces, size: puzzle.size() });
        return Err(of_rectangle.unwrap_or(Impossible::CellCount { pieces, cells }).into());
    }
    let hinted = Layout::new(puzzle);
    for &hint in puzzle.hints() {
        meter.poll(ITEM_STEPS)?;
        if !puzzle.keeps_border(hint) || !hinted.fits_neighbours(hint) {
            return Err(Impossible::Hint { hint }.into());
        }
    }
    let ids = EdgeIds::new(puzzle, meter)?;
    let mut counts = Counts { puzzle, ids: &ids, meter };
    match puzzle.border() {
        Border::Flat => {
            let rim_pieces = counts.check_kinds()?;
            counts.check_pairs()?;
            // `check_pairs_along_rim` assumes that the border pieces form one convex ring and all
            // lie face up, so it needs a rectangle and one-sided pieces.
            if is_rectangle && !puzzle.is_two_sided() {
                counts.check_pairs_along_rim(&rim_pieces)?;
            }
        }
        Border::Rim => {
            counts.check_flats()?;
            counts.check_pairs()?;
        }
        Border::None => counts.check_room_on_rim()?,
    }
    Ok(ids)
}

/// The checks that count a puzzle's pieces and edges.
struct Counts<'a> {
    puzzle: &'a Puzzle,
    ids: &'a EdgeIds,
    meter: &'a mut Meter,
}

impl Counts<'_> {
    /// Checks that each arrangement of flat sides (corner, border, interior and so on) occurs as
    /// often among the pieces as among the cells. Returns the edges of the pieces with a flat side.
    fn check_kinds(&mut self) -> Result<Vec<[EdgeId; 4]>, EarlyExit> {
        let cells = self.puzzle.frame().cells_by_rim();
        let ways = self.puzzle.orientations();
        let mut room = Sides::by_class(cells, ways);
        let mut rim_pieces = Vec::new();
        let mut found = [0; 3];
        let mut without_cell = None;
        for (piece, &edges) in self.ids.pieces.iter().enumerate() {
            self.meter.poll(ITEM_STEPS)?;
            let flats = self.puzzle.flats_of_piece(piece);
            found[PieceKind::with_flat(flats) as usize] += 1;
            if flats != Sides::NONE {
                rim_pieces.push(edges);
                match &mut room[flats.class(ways).index()] {
                    0 => without_cell = without_cell.or(Some(piece)),
                    left => *left -= 1,
                }
            }
        }
        for kind in [PieceKind::Corner, PieceKind::Border, PieceKind::Interior] {
            let rims = Sides::every_set().filter(|&rim| PieceKind::with_flat(rim) == kind);
            let (found, needed) = (found[kind as usize], rims.map(|rim| cells[rim.index()]).sum());
            if found != needed {
                return Err(Impossible::KindCount { kind, found, needed }.into());
            }
        }
        without_cell.map_or(Ok(rim_pieces), |piece| Err(Impossible::NoCell { piece }.into()))
    }

    /// Checks that the pieces have enough flat edges to cover the frame's border.
    fn check_flats(&self) -> Result<(), Impossible> {
        let ids = self.ids;
        ids.flat.into_iter().try_for_each(|id| {
            let sides = Sides::from_fn(|side| ids.class(ids.flat[side as usize]) == ids.class(id));
            let (found, needed) = (self.ids.count(id), self.puzzle.frame().rim_length(sides));
            if found < needed { Err(Impossible::FlatCount { found, needed }) } else { Ok(()) }
        })
    }

    /// Checks that every non-flat edge can have a partner, since no such edge may lie on the
    /// border.
    fn check_pairs(&mut self) -> Result<(), EarlyExit> {
        for id in 0..self.ids.len() as EdgeId {
            self.meter.poll(ITEM_STEPS)?;
            if self.ids.surplus(id) > 0 && !self.ids.is_flat(id) {
                return Err(self.unpaired(id)?.into());
            }
        }
        Ok(())
    }

    fn unpaired(&mut self, id: EdgeId) -> Result<Impossible, Stop> {
        let edge = self.edge_of(id)?;
        let (count, mates) = (self.ids.count(id), self.ids.count(self.ids.mate(id)));
        Ok(match edge.kind() {
            _ if !self.puzzle.allows_turns() => Impossible::Unopposed { edge },
            _ if self.puzzle.mirror(edge) != edge => Impossible::UnpairedMirror { edge },
            EdgeKind::Inner => {
                Impossible::Unpaired { edge: edge.mate(), count: mates, mates: count }
            }
            _ => Impossible::Unpaired { edge, count, mates },
        })
    }

    /// The first edge in the puzzle that has `id` or its mirror image. Such an edge must exist.
    fn edge_of(&mut self, id: EdgeId) -> Result<Edge, Stop> {
        let mut place = 0;
        while self.ids.class(self.ids.pieces.as_flattened()[place]) != self.ids.class(id) {
            self.meter.poll(1)?;
            place += 1;
        }
        Ok(self.puzzle.pieces()[place / 4].edge(Side::ALL[place % 4]))
    }

    /// Checks that the border pieces can form a ring. Each has two edges that touch its neighbours
    /// in the ring, one clockwise and one anticlockwise from its flat sides. The clockwise edges of
    /// all the pieces must pair up with the anticlockwise ones.
    fn check_pairs_along_rim(&mut self, rim_pieces: &[[EdgeId; 4]]) -> Result<(), EarlyExit> {
        let mut balance = vec![0_i32; self.ids.len()];
        for &edges in rim_pieces {
            self.meter.poll(ITEM_STEPS)?;
            let flats = self.ids.flat_sides(edges);
            for side in flats.complement().iter() {
                let id = edges[side as usize];
                balance[id as usize] += i32::from(flats.has(side.turned(3)));
                balance[self.ids.mate(id) as usize] -= i32::from(flats.has(side.turned(1)));
            }
        }
        for &id in rim_pieces.as_flattened() {
            self.meter.poll(ITEM_STEPS)?;
            if balance[id as usize] > 0 {
                return Err(Impossible::UnpairedOnRim { edge: self.edge_of(id)? }.into());
            }
        }
        Ok(())
    }

    /// For puzzles with no border rule, checks that the frame's perimeter is long enough to take
    /// all the edges that have no partner.
    fn check_room_on_rim(&mut self) -> Result<(), EarlyExit> {
        let unpaired = self.ids.sum(|id| self.ids.surplus(id), self.meter)?;
        let room = self.puzzle.frame().rim_length(Sides::ALL);
        if unpaired > room {
            return Err(Impossible::RimTooShort { unpaired, room }.into());
        }
        Ok(())
    }
}
