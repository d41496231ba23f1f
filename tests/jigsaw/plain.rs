//! Plain oracles that share nothing with the solver, and small puzzles for them.

use std::collections::BTreeSet;

use gridplay::jigsaw::{Border, Edge, Generator, Layout, Piece, Placement, Puzzle};
use gridplay::{Cell, Size};
use proptest::prelude::*;

pub const BORDERS: [Border; 3] = [Border::Flat, Border::None, Border::Rim];

/// The pieces as they lie, in reading order.
pub type Picture = Vec<Piece>;

pub fn picture(layout: &Layout) -> Picture {
    layout.size().cells().map(|cell| layout.piece_at(cell).expect("the frame is full")).collect()
}

/// Whether `piece` may follow the cells `before` it in reading order.
fn may_follow(puzzle: &Puzzle, before: &[Piece], piece: Piece) -> bool {
    let (width, height) = (puzzle.size().width(), puzzle.size().height());
    let (x, y) = (before.len() % width, before.len() / width);
    let on_rim = [y == 0, x + 1 == width, y + 1 == height, x == 0];
    let keeps_border = piece.edges().into_iter().zip(on_rim).all(|(edge, on_rim)| {
        let must_be_flat = on_rim && puzzle.border() != Border::None;
        let must_not = !on_rim && puzzle.border() == Border::Flat;
        if edge.is_flat() { !must_not } else { !must_be_flat }
    });
    let [top, _, _, left] = piece.edges();
    keeps_border
        && (y == 0 || before[before.len() - width].edges()[2].fits(top))
        && (x == 0 || before[before.len() - 1].edges()[1].fits(left))
}

/// Every picture, by trying every piece in every turn in every cell.
pub fn pictures(puzzle: &Puzzle) -> BTreeSet<Picture> {
    fn fill(puzzle: &Puzzle, used: u32, laid: &mut Picture, found: &mut BTreeSet<Picture>) {
        let Some(cell) = puzzle.size().cells().nth(laid.len()) else {
            found.insert(laid.clone());
            return;
        };
        for number in (0..puzzle.pieces().len()).filter(|number| used >> number & 1 == 0) {
            for turns in 0..if puzzle.allows_turns() { 4 } else { 1 } {
                let piece = puzzle.pieces()[number].turned(turns);
                let keeps = |hint: &Placement| {
                    *hint == Placement::new(cell, number, turns)
                        || hint.cell() != cell && hint.piece() != number
                };
                if puzzle.hints().iter().all(keeps) && may_follow(puzzle, laid, piece) {
                    laid.push(piece);
                    fill(puzzle, used | 1 << number, laid, found);
                    laid.pop();
                }
            }
        }
    }
    let mut found = BTreeSet::new();
    if puzzle.pieces().len() == puzzle.size().area() {
        fill(puzzle, 0, &mut Vec::new(), &mut found);
    }
    found
}

/// The picture of a `size` frame after a clockwise quarter turn of the board.
fn quarter_turn(picture: &[Piece], size: Size) -> Picture {
    let source = |cell: Cell| (size.height() - 1 - cell.x()) * size.width() + cell.y();
    let turned = Size::new(size.height(), size.width());
    turned.cells().map(|cell| picture[source(cell)].turned(1)).collect()
}

/// Whether all `pictures` are turns of one. `None` if there are none.
pub fn is_unique(puzzle: &Puzzle, pictures: &BTreeSet<Picture>) -> Option<bool> {
    let (mut picture, mut size) = (pictures.first()?.clone(), puzzle.size());
    let mut turns = BTreeSet::new();
    for _ in 0..if puzzle.allows_turns() { 4 } else { 1 } {
        if size == puzzle.size() {
            turns.insert(picture.clone());
        }
        (picture, size) = (quarter_turn(&picture, size), Size::new(size.height(), size.width()));
    }
    Some(pictures.is_subset(&turns))
}

/// Checks a solution without [`Layout::is_solved`].
#[track_caller]
pub fn assert_solves(layout: &Layout, puzzle: &Puzzle) {
    let mut numbers: Vec<_> = layout.placements().map(Placement::piece).collect();
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..puzzle.pieces().len()), "pieces are lost or used twice");
    assert!(puzzle.hints().iter().all(|&hint| layout.get(hint.cell()) == Some(hint)));
    assert!(puzzle.allows_turns() || layout.placements().all(|laid| laid.turns() == 0));
    let laid = |laid: Placement| puzzle.pieces()[laid.piece()].turned(laid.turns());
    let picture: Picture = layout.placements().map(laid).collect();
    assert_eq!(picture.len(), puzzle.size().area());
    for (cell, &piece) in picture.iter().enumerate() {
        assert!(may_follow(puzzle, &picture[..cell], piece), "cell {cell} does not fit");
    }
}

/// `puzzle` with `pieces` in place of its own.
pub fn with_pieces(puzzle: &Puzzle, pieces: impl IntoIterator<Item = Piece>) -> Puzzle {
    puzzle.to_builder().build(pieces).unwrap()
}

/// A puzzle of Brendan Owen's kind, whose search grows steeply with its size.
pub fn owen_style(size: (usize, usize), colours: u32, seed: u64) -> Puzzle {
    Generator::new(size).colours(colours).rim_palette(2).seed(seed).generate().unwrap()
}

/// A puzzle that no search will finish: the size and colours of Eternity II.
pub fn hopeless() -> Puzzle {
    Generator::new((16, 16)).colours(17).rim_palette(5).generate().unwrap()
}

/// As hard as Eternity II, with `hints` pieces fixed along the diagonal.
pub fn hard(hints: usize) -> Puzzle {
    let cut = Generator::new((16, 16)).colours(17).rim_palette(5).generate_solved().unwrap();
    let hints = (1..=hints).map(|step| cut.get((4 * step, 4 * step)).unwrap());
    hints
        .fold(Puzzle::builder(), |rules, hint| rules.hint(hint))
        .build(cut.puzzle().pieces().to_vec())
        .unwrap()
}

/// What is done to a puzzle after it has been cut. The numbers choose pieces, cells and sides.
#[derive(Clone, Copy, Debug)]
enum Change {
    TrueHint(usize),
    AnyHint(usize, usize, u8),
    SwapEdges(usize, usize),
    Border(Border),
}

impl Change {
    fn apply(self, puzzle: &Puzzle, as_cut: &Layout) -> Option<Puzzle> {
        let (rules, count) = (puzzle.to_builder(), puzzle.pieces().len());
        let mut edges: Vec<[Edge; 4]> = puzzle.pieces().iter().map(|piece| piece.edges()).collect();
        let rules = match self {
            Self::TrueHint(piece) => rules.hint(as_cut.find(piece % count)?),
            Self::AnyHint(cell, piece, turns) => {
                let cell = puzzle.size().cells().nth(cell % count)?;
                rules.hint(Placement::new(cell, piece % count, turns))
            }
            Self::SwapEdges(one, other) => {
                edges.as_flattened_mut().swap(one % (4 * count), other % (4 * count));
                rules
            }
            Self::Border(border) => rules.border(border),
        };
        rules.build(edges.into_iter().map(Piece::new)).ok()
    }
}

prop_compose! {
    /// Puzzles of the given sizes under every rule, with so few edges that duplicate and symmetric
    /// pieces are common, or with a shape for each join. Some have hints and some are spoilt.
    pub fn puzzles(sizes: &'static [(usize, usize)], fewest_edges: u32)(
        size in prop::sample::select(sizes),
        border in prop::sample::select(&BORDERS[..]),
        (is_typed, turns) in (any::<bool>(), prop::bool::weighted(0.7)),
        palette in prop::option::weighted(0.85, fewest_edges..fewest_edges + 3),
        seed in any::<u64>(),
        changes in prop::collection::vec(prop_oneof![
            3 => (0..99_usize).prop_map(Change::TrueHint),
            1 => (0..99_usize, 0..99_usize, 0..4_u8).prop_map(|(c, p, t)| Change::AnyHint(c, p, t)),
            2 => (0..99_usize, 0..99_usize).prop_map(|(a, b)| Change::SwapEdges(a, b)),
            1 => prop::sample::select(&BORDERS[..]).prop_map(Change::Border),
        ], 0..3),
    ) -> Puzzle {
        let generator = Generator::new(size).border(border).turns(turns).seed(seed);
        let generator = match palette {
            Some(shapes) if is_typed => generator.shapes(shapes),
            Some(colours) => generator.colours(colours),
            None => generator,
        };
        let as_cut = generator.generate_solved().unwrap();
        let change = |puzzle, change: &Change| change.apply(&puzzle, &as_cut).unwrap_or(puzzle);
        changes.iter().fold(as_cut.puzzle().clone(), change)
    }
}

/// Sizes that brute force gets through even if all pieces are alike.
pub const TINY: &[(usize, usize)] = &[(1, 1), (2, 1), (1, 3), (4, 1), (2, 2)];
/// Sizes for brute force with two edges or more.
pub const SMALL: &[(usize, usize)] = &[(3, 2), (2, 3), (1, 5), (3, 3), (4, 2)];
