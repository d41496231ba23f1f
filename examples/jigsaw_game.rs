//! A scripted game of jigsaw: a good start, a wrong move, a hint, a save, and the rest.
//!
//! Run it with `cargo run --example jigsaw_game --features serde`.

use std::error::Error;

use gridplay::jigsaw::{Board, Generator, Hint, Placement, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let picture = Generator::new((4, 3)).seed(1).generate_solved()?;
    let mut board = Board::new(picture.puzzle());

    // The player lays the top row, with the picture upside down.
    let upside_down = picture.turned(2).ok_or("the pieces cannot be turned")?;
    upside_down.placements().take(4).try_for_each(|laid| board.place(laid))?;
    println!("The top row, a group of {}:\n{board}\n", board.groups()[0].len());

    // A corner goes into the middle. The board holds it without a word.
    let corner = upside_down.get((0, 2)).ok_or("the picture has a hole")?;
    let wrong = Placement::new((1, 1), corner.piece(), 0);
    board.place(wrong)?;
    println!("A wrong move:\n{board}\n");

    let saved = serde_json::to_string(&board)?;
    let mut board: Board = serde_json::from_str(&saved)?;
    println!(
        "Saved in {} bytes and opened again, with {} moves to undo.",
        saved.len(),
        board.moves()
    );

    let solver = Solver::new();
    assert_eq!(solver.hint(&board).solved(), Some(Some(Hint::Lift(wrong))));
    while let Some(hint) = solver.hint(&board).solved().flatten() {
        println!("Hint: {hint}");
        board.follow(hint)?;
    }
    assert_eq!(board.to_layout()?, upside_down);
    println!("\nSolved in {} moves, the player's way up:\n{board}", board.moves());
    Ok(())
}

#[test]
fn the_script_plays_through() -> Result<(), Box<dyn Error>> {
    main()
}
