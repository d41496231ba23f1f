//! Text forms, serde forms and seeds, as users have stored them. These files must never change.

use gridplay::jigsaw::{Border, Generator, Puzzle, Solver};

macro_rules! stored {
    ($name:literal) => {
        include_str!(concat!("../stored/jigsaw/", $name))
    };
}

#[test]
fn seeds_give_the_same_puzzles() {
    let small = |seed| Generator::new((4, 3)).seed(seed);
    for (generator, text) in [
        (small(0), stored!("seed-plain.txt")),
        (small(u64::MAX).shapes(3).unique(true), stored!("seed-unique.txt")),
        (small(2).colours(4).rim_palette(2), stored!("seed-rim-palette.txt")),
        (small(3).colours(9).border(Border::None).turns(false), stored!("seed-no-turns.txt")),
        (
            Generator::with_frame("111/101/110".parse().unwrap()).shapes(3).two_sided(true),
            stored!("seed-shaped-two-sided.txt"),
        ),
        (small(4).colours(2).border(Border::Rim), stored!("seed-rim.txt")),
    ] {
        let puzzle = generator.generate().unwrap();
        assert_eq!(format!("{puzzle}\n"), text);
        assert_eq!(text.parse(), Ok(puzzle));
    }
}

#[test]
fn piece_lists_mean_the_same() {
    for (text, rules, count) in [
        (stored!("list-spreadsheet.csv"), "2 2\nborder flat\n0 1 -2 0\n", 4),
        (stored!("list-tetravex.txt"), "2 2\nborder none\nno-turns\n1 3 4 2\n", 1),
        (stored!("list-heule.txt"), "2 2\nborder flat\n0 1 2 0\n", 4),
        (stored!("list-named.csv"), "2 1\nborder flat\n0 1 0 0\n0 0 0 -1\n", 2),
        (stored!("list-flat-nine.txt"), "2 1\nborder flat\n0 1 0 0\n0 0 0 1\n", 1),
        (stored!("list-tetravex-fixed.txt"), "2 2\nborder none\nno-turns\n1 3 4 2\n", 1),
        (stored!("list-link.txt"), "2 2\nborder flat\n0 1 2 0\n", 4),
        (stored!("list-link-hints.txt"), "3 3\nborder flat\n", 1),
        (stored!("list-every-rule.txt"), stored!("list-every-rule.txt"), 1),
        (stored!("list-shaped-two-sided.txt"), stored!("list-shaped-two-sided.txt"), 1),
    ] {
        let puzzle: Puzzle = text.parse().unwrap();
        assert!(format!("{puzzle}\n").starts_with(rules), "{puzzle}");
        assert_eq!(Solver::new().count(&puzzle).solved(), Some(count.into()), "{puzzle}");
    }
}

#[cfg(feature = "serde")]
mod serde_forms {
    use std::fmt::Debug;

    use gridplay::Outcome;
    use gridplay::jigsaw::{
        Border, Edge, Impossible, Layout, Piece, PieceKind, Placement, Puzzle, Shard, Side,
    };
    use serde::Serialize;
    use serde::de::DeserializeOwned;
    use serde_json::{Value, from_value, json, to_value};

    #[track_caller]
    fn check<T: Serialize + DeserializeOwned + PartialEq + Debug>(key: &str, value: T) {
        let stored: Value = serde_json::from_str(stored!("serde.json")).unwrap();
        assert_eq!(to_value(&value).unwrap(), stored[key]);
        assert_eq!(from_value::<T>(stored[key].clone()).unwrap(), value);
    }

    #[test]
    fn values_are_stored_the_same() {
        let puzzle: Puzzle = "3 1\n0 1 0 0\n-1 0 2 0\n0 0 0 -2\nhint 0 0 0 0".parse().unwrap();
        let (mut layout, placement) = (Layout::new(&puzzle), Placement::new((1, 0), 1, 3));
        layout.place(placement).unwrap();
        check("puzzle", puzzle);
        check("layout", layout);
        check("placement", placement);
        check("piece", Piece::new([Edge::FLAT, Edge::outer(1), Edge::inner(2), Edge::colour(3)]));
        check("borders", [Border::Flat, Border::None, Border::Rim]);
        check("sides", Side::ALL);
        check("shard", Shard::new(2, 8).unwrap());
        let (edge, count) = (Edge::colour(7), 3);
        let reasons = [
            Impossible::PieceCount { pieces: 3, size: (2, 2).into() },
            Impossible::KindCount { kind: PieceKind::Corner, found: 3, needed: 4 },
            Impossible::NoCell { piece: 1 },
            Impossible::FlatCount { found: 4, needed: 6 },
            Impossible::Unpaired { edge, count, mates: count },
            Impossible::Unopposed { edge },
            Impossible::UnpairedOnRim { edge },
            Impossible::RimTooShort { unpaired: 8, room: 6 },
            Impossible::Hint { hint: placement },
        ];
        check("reasons", reasons);
        check("outcome", Outcome::<Layout, _>::Unsolvable(Impossible::Exhausted));
    }

    #[test]
    fn frames_and_pieces_turned_over_are_stored_the_same() {
        let text = stored!("list-shaped-two-sided.txt").trim_end();
        let layout = gridplay::jigsaw::solve(&text.parse().unwrap()).solved().unwrap();
        let values = (layout.puzzle().frame().clone(), layout.puzzle().hints()[0], layout);
        let cells = json!([[0, 4], [1, 0], null, [2, 0]]);
        let stored = json!(["11/01", {"cell": [0, 0], "piece": 0, "turns": 4}, {"puzzle": text, "cells": cells}]);
        assert_eq!(to_value(&values).unwrap(), stored);
        assert_eq!(from_value(stored).ok(), Some(values));
    }

    #[test]
    fn values_are_checked_on_the_way_in() {
        let puzzle = "0 1 0 0\n0 0 0 -1\nhint 0 0 0 0";
        for (cells, cause) in [
            (json!([[0, 0]]), "1 cells are not a 2x1 frame"),
            (json!([null, [1, 0]]), "the hint at (0, 0) is not kept"),
            (json!([[0, 0], [0, 2]]), "already lies"),
            (json!([[0, 0], [2, 0]]), "there is no piece 2"),
            (json!([[0, 0], [1, 1]]), "breaks the border rule"),
            (json!([[0, 0], [1, 4]]), "the most is 3"),
        ] {
            let error =
                from_value::<Layout>(json!({"puzzle": puzzle, "cells": cells})).unwrap_err();
            assert!(error.to_string().contains(cause), "{error}");
        }
        assert!(from_value::<Puzzle>(json!("1 2 3")).is_err());
        assert!(from_value::<Shard>(json!("0/3")).is_err());
        assert!(from_value::<Edge>(json!({"kind": "flat", "number": 1})).is_err());
        assert!(from_value::<Edge>(json!({"kind": "outer", "number": 0})).is_err());
    }
}
