//! Solves a real case of each of the three games, and shows it.

use std::error::Error;

use gridplay::{connect6, flip, jigsaw};

fn main() -> Result<(), Box<dyn Error>> {
    lights_out()?;
    assemble()?;
    force_a_win()
}

fn lights_out() -> Result<(), Box<dyn Error>> {
    let board: flip::Board = "bwwb/bbwb/bwwb/bwww".parse()?;
    let solution = flip::solve(&board).solved().ok_or("the board is impossible")?;
    println!("The flip game of POJ 1753:\n{board}");
    println!("It turns one colour in {} presses:\n{solution}\n", solution.presses());
    Ok(())
}

fn assemble() -> Result<(), Box<dyn Error>> {
    let cut = jigsaw::Generator::new((6, 4)).shapes(7).seed(1).generate()?;
    // Only the heap is handed on, so the solver has to work the size out.
    let puzzle = jigsaw::Puzzle::new(cut.pieces().to_vec())?;
    let layout = jigsaw::solve(&puzzle).solved().ok_or("the pieces do not fit")?;
    let (pieces, size) = (puzzle.pieces().len(), layout.size());
    println!("A heap of {pieces} jigsaw pieces makes a picture of {size}:\n{layout}\n");
    Ok(())
}

fn force_a_win() -> Result<(), Box<dyn Error>> {
    let mut board: connect6::Board = "j10 m12 l7 i9 i11 i10 h8 j9 k9 l9 g9".parse()?;
    let proof = connect6::prove(&board).solved().ok_or("there is no forced win")?;
    proof.check(&board)?;
    println!("In this game of Connect6, the side to move wins by double threats:\n{board}");
    println!(
        "The proof is {} turns deep. The engine plays it out for both sides:",
        proof.turn_count()
    );
    while let Ok(analysis) = connect6::best(&board) {
        board.play(analysis.turn())?;
    }
    println!("{board}");
    Ok(())
}
