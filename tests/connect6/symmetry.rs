//! The symmetries of the board, and the canonical form.

use std::collections::HashSet;

use gridplay::connect6::{Board, Symmetry};
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain::{game, open_game, turn};

#[test]
fn each_symmetry_moves_a_point_as_its_name_says() {
    let images = Symmetry::ALL.map(|symmetry| symmetry.turn(turn("b1"), 9).unwrap().to_string());
    assert_eq!(images, ["b1", "i2", "h9", "a8", "h1", "b9", "a2", "i8"]);
    assert_eq!(Symmetry::Rotate90.turn(turn("a1 j1"), 9), None);
}

#[test]
fn the_canonical_form_is_the_one_that_books_have_stored() {
    assert_eq!(game("j10 k11 l10").canonical().0.stones(), game("j10 i9 j8").stones());
    assert_eq!(game("j10 k11 i9").symmetries().len(), 4);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn all_images_share_one_canonical_form(board in open_game(6..=19, 0.0..0.3)) {
        let (canonical, to_canonical) = board.canonical();
        prop_assert_eq!(&board.transformed(to_canonical), &canonical);
        let images: HashSet<Board> = Symmetry::ALL.map(|symmetry| board.transformed(symmetry)).into();
        prop_assert_eq!(images.len() * board.symmetries().len(), 8);
        for symmetry in Symmetry::ALL {
            let image = board.transformed(symmetry);
            prop_assert_eq!(&image.canonical().0, &canonical);
            prop_assert_eq!(image.status(), board.status());
            let back = image.transformed(symmetry.inverse());
            prop_assert_eq!((&back, back.stones()), (&board, board.stones()));
        }
    }
}
