//! `Display` and SVG.

use gridplay::flip::{self, Board, Ruleset, Solver};

use crate::{all_on, read};

/// The tiles, the discs and the labels of a picture.
fn shapes(svg: &str) -> (usize, usize, Vec<&str>) {
    assert!(svg.starts_with("<svg ") && svg.ends_with("</svg>\n"));
    let labels = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit('>').next());
    (svg.matches("<rect x=").count(), svg.matches("<circle").count(), labels.collect())
}

fn solved(board: &Board) -> String {
    flip::solve(board).solved().unwrap().to_svg(board)
}

#[test]
fn a_solution_shows_how_often_to_press() {
    let board = read("colours 3/stencil 0,0/12_/001");
    let solution = flip::solve(&board).solved().unwrap();
    assert_eq!(
        (solution.to_string(), format!("{solution:#}")),
        ("21.\n..2".into(), "21./..2".into())
    );
    assert_eq!(shapes(&board.to_svg()), (5, 0, vec![]));
    assert_eq!(shapes(&solution.to_svg(&board)), (5, 3, vec!["2", "2"]));
}

#[test]
fn lit_only_presses_are_numbered_in_order() {
    let board = read("lit-only/stencil 0,0 -1,0/001");
    assert_eq!(shapes(&solved(&board)), (3, 3, vec!["3", "2", "1"]));
}

#[test]
fn buttons_of_their_own_lie_under_the_board() {
    assert_eq!(shapes(&solved(&read("button 0 1/button 1 2/110"))), (3, 2 + 1, vec![]));
}

#[test]
fn a_witness_shows_its_weights() {
    let board = read("10");
    let why = flip::solve(&board).unsolvable().unwrap();
    assert_eq!(shapes(&why.witness().unwrap().to_svg(&board)), (2, 2, vec!["1", "1"]));
}

#[test]
fn the_picture_of_a_huge_board_stays_small() {
    for size in [(65, 65), (100_000, 1), (2, 3000)] {
        let board = all_on(&Ruleset::new(size).unwrap());
        let svg = Solver::new().any(true).solve(&board).solved().unwrap().to_svg(&board);
        assert_eq!((shapes(&svg), svg.matches("<path").count()), ((0, 0, vec![]), 3));
        assert!(svg.len() < 100_000);
    }
}
