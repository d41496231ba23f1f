//! Counting explains an unsolvable puzzle without a search.

use gridplay::jigsaw::{Edge, Generator, Impossible, Piece, PieceKind, Placement, Puzzle, Solver};
use gridplay::{Limits, Size};

fn evident(puzzle: &Puzzle) -> Option<Impossible> {
    Solver::new().limits(Limits::new().nodes(0)).solve(puzzle).unsolvable()
}

#[test]
fn each_reason_is_given_and_reads_as_a_sentence() {
    let cases = [
        (
            "2 2\n0 1 1 0",
            Impossible::PieceCount { pieces: 1, size: Size::new(2, 2) },
            "3 pieces missing: a 2x2 frame holds 4, and the list has 1",
        ),
        (
            "2 1\n0 1 0 0\n0 1 1 1",
            Impossible::KindCount { kind: PieceKind::Corner, found: 1, needed: 2 },
            "the frame needs 2 corner pieces, and the list has 1",
        ),
        (
            "2 1\n0 1 0 0\n0 1 1 0",
            Impossible::NoCell { piece: 1 },
            "no cell is left that suits the flat edges of piece 1",
        ),
        (
            "2 1\nborder rim\n0 1 0 0\n0 1 1 1",
            Impossible::FlatCount { found: 4, needed: 6 },
            "the rim needs 6 flat edges where the pieces have 4",
        ),
        (
            "0 -1 0 0\n0 -1 0 0",
            Impossible::Unpaired { edge: Edge::outer(1), count: 0, mates: 2 },
            "shape 1 has 0 tabs and 2 blanks; it needs as many of each",
        ),
        (
            "0 7 0 0\n0 8 0 0",
            Impossible::Unpaired { edge: Edge::colour(7), count: 1, mates: 1 },
            "colour 7 occurs 1 time; each inner colour needs an even number",
        ),
        (
            "no-turns\n0 1 2 0\n0 0 1 2\n3 4 0 0\n4 0 0 3",
            Impossible::Unopposed { edge: Edge::colour(1) },
            "without turns, not every edge of colour 1 has a mate that faces it",
        ),
        (
            "0 1 2 0\n0 1 2 0\n0 1 2 0\n0 1 2 0",
            Impossible::UnpairedOnRim { edge: Edge::colour(1) },
            "the rim cannot close: along it, colour 1 is more common than its mate",
        ),
        (
            "2 1\n1 2 3 4\n5 6 7 8",
            Impossible::RimTooShort { unpaired: 8, room: 6 },
            "8 edges have no mate, and the rim has room for 6",
        ),
        (
            "0 1 0 0\n0 0 0 1\nhint 0 0 1 0",
            Impossible::Hint { hint: Placement::new((0, 0), 1, 0) },
            "the hint at (0, 0) does not fit the rim or the hint beside it",
        ),
    ];
    for (text, reason, message) in cases {
        let puzzle: Puzzle = text.parse().unwrap();
        assert_eq!(evident(&puzzle), Some(reason), "{text}");
        assert_eq!(reason.to_string(), message);
        assert_eq!(Solver::new().count(&puzzle).solved(), Some(0.into()));
        assert_eq!(Solver::new().solutions(&puzzle).count(), 0);
        assert_eq!(Solver::new().is_unique(&puzzle).unsolvable(), Some(reason));
    }
}

#[test]
fn any_missing_spare_or_foreign_piece_is_noticed_at_once() {
    let (size, foreign) = (Size::new(9, 4), Piece::typed([901, -902, 903, -904]));
    for generator in [Generator::new(size), Generator::new(size).shapes(3)] {
        let whole = generator.generate().unwrap().pieces().to_vec();
        let reason = |pieces: &[&[Piece]]| evident(&Puzzle::new(pieces.concat()).unwrap());
        for (number, piece) in whole.iter().enumerate() {
            let (before, after) = (&whole[..number], &whole[number + 1..]);
            assert_eq!(reason(&[before, after]), Some(Impossible::PieceCount { pieces: 35, size }));
            assert_eq!(
                reason(&[&whole, &[*piece]]),
                Some(Impossible::PieceCount { pieces: 37, size })
            );
            let swapped = reason(&[before, &[foreign], after]);
            match piece.kind() {
                PieceKind::Interior => {
                    assert!(matches!(swapped, Some(Impossible::Unpaired { .. })))
                }
                _ => assert!(matches!(swapped, Some(Impossible::KindCount { .. })), "{swapped:?}"),
            }
        }
    }
}
