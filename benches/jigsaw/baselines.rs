//! The plain methods that the jigsaw solver is measured against.

use std::collections::HashMap;

use gridplay::jigsaw::{Edge, EdgeKind, PieceKind, Puzzle};

/// Every edge of `puzzle` in a std `HashMap` that never has to grow, with its piece.
pub fn hash_edges(puzzle: &Puzzle) -> HashMap<i32, u32> {
    let key = |edge: Edge| match edge.kind() {
        EdgeKind::Inner => -(edge.number() as i32),
        _ => edge.number() as i32,
    };
    let mut map = HashMap::with_capacity(4 * puzzle.pieces().len());
    for (number, piece) in (0..).zip(puzzle.pieces()) {
        for edge in piece.edges() {
            map.insert(key(edge), number);
        }
    }
    map
}

/// Colours are below this.
const COLOURS: usize = 32;

#[derive(Clone, Copy)]
struct Turned {
    piece: u16,
    right: u8,
    bottom: u8,
}

/// A backtracker for colour puzzles with a flat border. It scans rows along the short side, looks
/// pieces up by their top and left colours, and pins a corner.
pub struct RowScan {
    width: usize,
    cells: usize,
    /// The part of the index for each cell, by whether its bottom and right edges are flat.
    offsets: Vec<usize>,
    /// The bottom colour of each cell, after a row of zeros.
    bottoms: Vec<u8>,
    used: Vec<bool>,
    nodes_left: u64,
}

impl RowScan {
    /// The number of pictures, if identical pieces count as different. Stops after `nodes`.
    pub fn count(puzzle: &Puzzle, nodes: u64) -> u64 {
        // The pinned corner lies at one end of the first row, or at the other: in the mirror image.
        let is_square = puzzle.size().width() == puzzle.size().height();
        let from = |mirrored| Self::count_from_corner(puzzle, mirrored, nodes);
        if is_square { 4 * from(false) } else { 2 * (from(false) + from(true)) }
    }

    fn count_from_corner(puzzle: &Puzzle, mirrored: bool, nodes: u64) -> u64 {
        let (cells, width) =
            (puzzle.size().area(), puzzle.size().width().min(puzzle.size().height()));
        let offset = |flat_bottom: bool, flat_right: bool| {
            (2 * usize::from(flat_bottom) + usize::from(flat_right)) * COLOURS * COLOURS
        };
        let pinned = puzzle.pieces().iter().position(|piece| piece.kind() == PieceKind::Corner);
        let mut index = vec![Vec::new(); 4 * COLOURS * COLOURS];
        for (number, piece) in puzzle.pieces().iter().enumerate() {
            for turns in 0..4 {
                let [top, right, bottom, left] =
                    piece.turned(turns).edges().map(|e| e.number() as u8);
                let (right, left) = if mirrored { (left, right) } else { (right, left) };
                if (top == 0 && left == 0) == (Some(number) == pinned) {
                    let key = usize::from(top) * COLOURS + usize::from(left);
                    let turned = Turned { piece: number as u16, right, bottom };
                    index[offset(bottom == 0, right == 0) + key].push(turned);
                }
            }
        }
        let offsets = (0..cells).map(|cell| offset(cell + width >= cells, (cell + 1) % width == 0));
        let (offsets, bottoms, used) =
            (offsets.collect(), vec![0; width + cells], vec![false; cells]);
        Self { width, cells, offsets, bottoms, used, nodes_left: nodes }.fill(&index, 0, 0)
    }

    fn fill(&mut self, index: &[Vec<Turned>], cell: usize, left: u8) -> u64 {
        if cell == self.cells {
            return 1;
        }
        let key = usize::from(self.bottoms[cell]) * COLOURS + usize::from(left);
        let mut count = 0;
        for turned in &index[self.offsets[cell] + key] {
            let piece = usize::from(turned.piece);
            if !self.used[piece] && self.nodes_left > 0 {
                self.nodes_left -= 1;
                self.used[piece] = true;
                self.bottoms[cell + self.width] = turned.bottom;
                count += self.fill(index, cell + 1, turned.right);
                self.used[piece] = false;
            }
        }
        count
    }
}
