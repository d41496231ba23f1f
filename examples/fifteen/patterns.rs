//! An additive pattern database (Korf and Felner, 2002).
//!
//! The tiles are split into three groups of five. For each placement of a group, a table holds the
//! fewest slides that would bring it home if no other tiles were in the tray. A slide moves a tile
//! of only one group, so the three numbers add up to an admissible estimate.

use gridplay::{Heuristic, Rules, search};

use crate::puzzle::{Fifteen, Tray, neighbours};

const GROUPS: [[u8; 5]; 3] = [[1, 2, 3, 5, 6], [4, 7, 8, 11, 12], [9, 10, 13, 14, 15]];

/// The cell of each tile of a group.
type Pattern = [u8; 5];

/// The tray with only one group in it: a tile may slide to any neighbouring cell that is free.
struct OneGroup;

impl Rules for OneGroup {
    type State = Pattern;
    /// Which tile of the group, and where to.
    type Move = (u8, u8);

    fn moves(&self, cells: &Pattern, out: &mut Vec<(u8, u8)>) {
        for (tile, &from) in (0..).zip(cells) {
            out.extend(neighbours(from).filter(|to| !cells.contains(to)).map(|to| (tile, to)));
        }
    }

    fn apply(&self, cells: &mut Pattern, (tile, to): (u8, u8)) {
        cells[usize::from(tile)] = to;
    }
}

#[derive(Debug)]
pub struct PatternDatabase([Vec<u8>; 3]);

impl PatternDatabase {
    /// Slides can be undone, so the distances from home are also those to it.
    pub fn build() -> Self {
        Self(GROUPS.map(|tiles| {
            let home = tiles.map(|tile| tile - 1);
            let patterns = search::distances(&OneGroup, [home]).solved().expect("524,160 patterns");
            let mut table = vec![0; 1 << 20];
            for (&pattern, slides) in patterns.iter() {
                table[index_of(pattern)] = slides as u8;
            }
            table
        }))
    }
}

fn index_of(pattern: Pattern) -> usize {
    pattern.iter().fold(0, |index, &cell| 16 * index + usize::from(cell))
}

impl Heuristic<Fifteen> for &PatternDatabase {
    fn estimate(&mut self, _: &Fifteen, tray: &Tray) -> u64 {
        let mut cells = [0; 16];
        for cell in 0..16 {
            cells[usize::from(tray.tile(cell))] = cell;
        }
        let patterns = GROUPS.map(|tiles| tiles.map(|tile| cells[usize::from(tile)]));
        self.0
            .iter()
            .zip(patterns)
            .map(|(table, pattern)| u64::from(table[index_of(pattern)]))
            .sum()
    }
}
