//! The two puzzles for JavaScript: text in, text out, each within a time limit. `check.mjs` runs them.

use gridplay::{Outcome, flip, jigsaw};
use wasm_bindgen::prelude::*;

use crate::within;

fn describe<R: ToString>(outcome: Outcome<String, R>) -> String {
    match outcome {
        Outcome::Solved(answer) => answer,
        Outcome::Unsolvable(why) => format!("unsolvable: {}", why.to_string()),
        Outcome::Stopped { reason, .. } => format!("stopped: {reason}"),
    }
}

/// How many presses a board takes.
#[wasm_bindgen]
pub fn presses(board: &str, millis: u32) -> Result<String, JsError> {
    let outcome = flip::Solver::new().limits(within(millis)).solve(&board.parse()?);
    Ok(describe(outcome.map(|solution| solution.presses().to_string())))
}

/// A shuffled square puzzle, as a list of pieces.
#[wasm_bindgen]
pub fn cut(side: usize, colours: u32, seed: u32) -> Result<String, JsError> {
    let generator = jigsaw::Generator::new((side, side)).colours(colours).seed(seed.into());
    Ok(generator.generate()?.to_string())
}

/// The pieces laid together, as SVG.
#[wasm_bindgen]
pub fn assemble(pieces: &str, millis: u32) -> Result<String, JsError> {
    let outcome = jigsaw::Solver::new().limits(within(millis)).solve(&pieces.parse()?);
    Ok(describe(outcome.map(|layout| layout.to_svg())))
}
