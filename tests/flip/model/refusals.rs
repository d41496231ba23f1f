//! A bad value gets an error that names the cause, and changes nothing.

use std::iter;

use gridplay::flip::{Board, BoardError, Grid, PressError, Ruleset, Solver, Stencil};
use gridplay::{Cell, Size};

use crate::read;

#[test]
fn sizes_past_the_limit_are_refused() {
    for size in [(0, 5), (5, 0), (1 << 15, (1 << 15) + 1), (usize::MAX, usize::MAX)] {
        assert_eq!(Ruleset::new(size), Err(BoardError::Size(size.into())));
        assert_eq!(Grid::new(size), Err(BoardError::Size(size.into())));
    }
}

#[test]
fn bad_rules_are_refused() {
    let (new, size) = (Ruleset::builder, Size::new(2, 2));
    for (builder, error) in [
        (new().colours(1), BoardError::Colours(1)),
        (new().holes([(2, 0)]), BoardError::Outside { cell: Cell::new(2, 0), size }),
        (new().stencil(Stencil::Offsets(Vec::new())), BoardError::Offsets),
        (new().stencil(Stencil::Offsets(vec![(0, 0); 65_537])), BoardError::Offsets),
        (new().buttons([[0]; 0]), BoardError::Buttons),
        (new().buttons(iter::repeat([])), BoardError::Buttons),
        (new().buttons([[0], [usize::MAX]]), BoardError::NoSuchLight { button: 1, lights: 4 }),
    ] {
        assert_eq!(builder.build(size), Err(error));
    }
}

#[test]
fn the_farthest_offsets_wrap_or_miss() {
    let far = Ruleset::builder().stencil(Stencil::Offsets(vec![(i32::MIN, i32::MAX)]));
    let lights = |wrap| far.clone().wrap(wrap).build((3, 3)).unwrap().lights_of((0, 0)).unwrap();
    assert_eq!((lights(false), lights(true)), (vec![], vec![Cell::new(1, 1)]));
}

#[test]
fn a_refused_change_leaves_the_board_as_it_was() {
    let mut board = read("lit-only/01_");
    let [off, lit, hole, outside] = [0, 1, 2, 3].map(|x| Cell::new(x, 0));
    assert_eq!(board.press(off), Err(PressError::Unlit(off)));
    assert_eq!(board.unpress(lit), Err(PressError::Unlit(lit)));
    assert_eq!(board.press(hole), Err(PressError::NoButton(hole)));
    assert_eq!(board.unpress(outside), Err(PressError::NoButton(outside)));
    assert_eq!(board.set(hole, 1), Err(BoardError::LitHole(hole)));
    assert_eq!(board.set(off, 2), Err(BoardError::Colour { cell: off, colour: 2, colours: 2 }));
    assert_eq!(
        board.set(outside, 1),
        Err(BoardError::Outside { cell: outside, size: board.size() })
    );
    assert_eq!(board, read("lit-only/01_"));
}

#[test]
fn lights_must_suit_the_rules() {
    let error = |lights: &str| Board::new(read("0_").rules(), lights.parse().unwrap()).unwrap_err();
    assert!(matches!(error("0/0"), BoardError::WrongSize { .. }));
    assert!(matches!(error("20"), BoardError::Colour { colour: 2, .. }));
    assert!(matches!(error("01"), BoardError::LitHole(_)));
}

#[test]
fn answers_do_not_fit_other_boards() {
    let solution = Solver::new().solve(&read("11")).solved().unwrap();
    assert!(!solution.solves(&read("10")) && !solution.solves(&read("110")));
    let why = Solver::new().solve(&read("10")).unsolvable().unwrap();
    for text in ["11", "1/0", "colours 3/10", "stencil 0,0/10"] {
        assert!(!why.witness().unwrap().proves(&read(text)), "{text}");
    }
}
