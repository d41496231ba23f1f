//! Texts, serde forms and seeds that users have stored still mean the same.

use gridplay::flip::{Board, Generator, Goal, Ruleset, Stencil};

use crate::read;

fn stencil_board() -> Board {
    let stencil = Stencil::Offsets(vec![(0, 0), (1, 0), (0, -1)]);
    let builder = Ruleset::builder().colours(3).stencil(stencil).wrap(true).lit_only(true);
    let rules = builder.holes([(2, 1)]).goal(Goal::Pattern("012/210".parse().unwrap()));
    Board::new(&rules.build((3, 2)).unwrap(), "102/020".parse().unwrap()).unwrap()
}

fn graph_board() -> Board {
    let rules = Ruleset::builder().buttons([vec![0, 1], vec![], vec![1, 2, 3]]).goal(Goal::Uniform);
    Board::new(&rules.build((4, 1)).unwrap(), "1011".parse().unwrap()).unwrap()
}

#[test]
fn each_form_is_read_and_written_as_stored() {
    for (board, text) in [
        (stencil_board(), include_str!("../stored/flip/stencil.txt")),
        (graph_board(), include_str!("../stored/flip/graph.txt")),
    ] {
        assert_eq!(read(text), board);
        assert!(board.to_string().lines().eq(text.lines()));
        assert_eq!(format!("{board:#}"), text.lines().collect::<Vec<_>>().join("/"));
    }
    let (id, board) = (include_str!("../stored/flip/tatham.txt"), read("100/010/011"));
    assert_eq!((read(id), board.to_tatham_id().unwrap()), (board, id.trim().into()));
}

#[test]
fn dials_are_read_and_written_as_stored() {
    let rules =
        Ruleset::builder().colours(4).dials([vec![(0, 2), (1, -1), (3, 1)], vec![(1, 1), (2, 2)]]);
    let board = Board::new(&rules.build((4, 1)).unwrap(), "0123".parse().unwrap()).unwrap();
    let text = include_str!("../stored/flip/dials.txt");
    assert_eq!(read(text), board);
    assert!(board.to_string().lines().eq(text.lines()));
}

/// A line holds a seed, the presses asked for or `any`, and the board that came of them.
#[test]
fn seeds_give_the_stored_boards() {
    for line in include_str!("../stored/flip/seeds.txt").lines() {
        let [seed, presses, board] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let generator = Generator::new(read(board).rules()).seed(seed.parse().unwrap());
        let generator = presses.parse().into_iter().fold(generator, Generator::presses);
        assert_eq!(generator.generate(), Ok(read(board)), "{line}");
    }
}

#[cfg(feature = "serde")]
mod serde_forms {
    use gridplay::flip::{self, Grid, Impossible, Solution};
    use gridplay::{Cell, Outcome};
    use serde::{Deserialize, Serialize};
    use serde_json::{Value, from_str, from_value, json, to_value};

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Saved {
        board: Board,
        rules: Ruleset,
        grid: Grid,
        goal: Goal,
        stencil: Stencil,
        hint: Cell,
        outcomes: Vec<Outcome<Solution, Impossible>>,
    }

    #[test]
    fn values_are_read_and_written_as_stored() {
        let boards = ["110/101/011", "lit-only/stencil 0,0 -1,0/01", "10", "lit-only/goal on/0"];
        let saved = Saved {
            board: stencil_board(),
            rules: graph_board().rules().clone(),
            grid: "09/10".parse().unwrap(),
            goal: Goal::On,
            stencil: Stencil::RowColumn,
            hint: Cell::new(2, 1),
            outcomes: boards.map(|text| flip::solve(&read(text))).into(),
        };
        let stored = include_str!("../stored/flip/serde.json");
        assert_eq!(to_value(&saved).unwrap(), from_str::<Value>(stored).unwrap());
        assert_eq!(from_str::<Saved>(stored).unwrap(), saved);
    }

    #[test]
    fn values_are_checked_on_the_way_in() {
        assert!(from_value::<Board>(json!("012")).is_err());
        assert!(from_value::<Ruleset>(json!("colours 1\n0")).is_err());
        assert!(from_value::<Grid>(json!("0\n00")).is_err());
        let solution =
            |order| from_value::<Solution>(json!({"grid": "10", "order": order, "optimal": true}));
        assert!(solution(json!([[0, 0]])).is_ok());
        for order in [json!([]), json!([[1, 0]]), json!([[0, 0], [0, 0]]), json!([[0, u64::MAX]])] {
            assert!(solution(order).is_err());
        }
    }
}
