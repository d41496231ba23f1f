//! The best layout of tiny, spoilt puzzles, against trying every layout.

use gridplay::jigsaw::{Border, Edge, Generator, Layout, Optimiser, Piece, Placement, Puzzle};
use gridplay::{Cell, Limits};
use proptest::prelude::*;

use super::large::assert_keeps_the_rules;
use crate::common::seeded;
use crate::measured::cut::Dice;

/// Pieces laid come first, and then joins matched.
pub fn merit(layout: &Layout) -> (usize, usize) {
    (layout.placements().count(), layout.matched())
}

fn try_all(layout: &mut Layout, empty: &[Cell], best: &mut (usize, usize)) {
    let ((laid, matched), loose) = (merit(layout), layout.unplaced().collect::<Vec<_>>());
    *best = (laid, matched).max(*best);
    let Some((&cell, rest)) = empty.split_first() else { return };
    let (joins, ways) =
        (layout.puzzle().frame().joins(), if layout.puzzle().is_two_sided() { 8 } else { 4 });
    if (laid + empty.len().min(loose.len()), joins - layout.mismatched()) <= *best {
        return;
    }
    for (piece, way) in loose.into_iter().flat_map(|piece| (0..ways).map(move |way| (piece, way))) {
        let lay = if way < 4 { Placement::new } else { Placement::turned_over };
        if layout.place(lay(cell, piece, way)).is_ok() {
            try_all(layout, rest, best);
            layout.remove(cell).unwrap();
        }
    }
    try_all(layout, rest, best);
}

pub fn best_merit(puzzle: &Puzzle) -> (usize, usize) {
    let (mut layout, mut best) = (Layout::new(puzzle), (0, 0));
    let empty: Vec<_> = puzzle.frame().cells().filter(|&cell| layout.get(cell).is_none()).collect();
    try_all(&mut layout, &empty, &mut best);
    best
}

/// A puzzle with edges changed, pieces lost and added, and perhaps a hint anywhere.
fn spoilt(border: Border, turns: bool, seed: u64) -> Puzzle {
    let mut dice = Dice::new(seed);
    let sizes = [(1, 1), (3, 1), (1, 4), (2, 2), (3, 2), (2, 3), (3, 3), (4, 3)];
    let size = sizes[dice.below(match (border, turns) {
        (Border::None, true) => 4,
        (Border::None, false) | (Border::Rim, true) => 6,
        (Border::Rim, false) => 7,
        _ => 8,
    })];
    let generator = Generator::new(size).border(border).turns(turns).seed(seed);
    let [tab, other_tab] = [1, 2].map(Edge::outer);
    let (generator, edges) = match dice.below(2) {
        0 => (generator.colours(3), [0, 1, 2, 3, 4].map(Edge::colour)),
        _ => (generator.shapes(2), [Edge::FLAT, tab, tab.mate(), other_tab, other_tab.mate()]),
    };
    let mut pieces = generator.generate().unwrap().pieces().to_vec();
    for _ in 0..dice.below(7) {
        let at = dice.below(pieces.len());
        let mut changed = pieces[at].edges();
        changed[dice.below(4)] = edges[dice.below(edges.len())];
        match dice.below(5) {
            0 if pieces.len() > 1 => drop(pieces.swap_remove(at)),
            1 => pieces.push(Piece::new(changed)),
            _ => pieces[at] = Piece::new(changed),
        }
    }
    let mut rules = Puzzle::builder().size(size).border(border).turns(turns);
    if dice.below(3) == 0 {
        let (cell, piece) = ((dice.below(size.0), dice.below(size.1)), dice.below(pieces.len()));
        rules = rules.hint(Placement::new(cell, piece, u8::from(turns) * dice.below(4) as u8));
    }
    rules.build(pieces).unwrap()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn finds_the_best_and_claims_no_more(
        border in prop::sample::select(&[Border::Flat, Border::None, Border::Rim][..]),
        turns: bool,
        seed: u64,
    ) {
        let puzzle = spoilt(border, turns, seed);
        let best = best_merit(&puzzle);
        for nodes in [0, 500, 100_000] {
            let outcome = Optimiser::new().limits(Limits::new().nodes(nodes)).solve(&puzzle);
            let (is_proved, layout) = (outcome.is_solved(), outcome.best().unwrap());
            assert_keeps_the_rules(&layout);
            prop_assert_eq!(merit(&layout).0, best.0, "{}{}", puzzle, layout);
            if is_proved || nodes == 100_000 {
                prop_assert_eq!(merit(&layout), best, "{} nodes\n{}{}", nodes, puzzle, layout);
            }
        }
    }
}
