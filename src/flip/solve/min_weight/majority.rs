//! Majority-vote decoding, which estimates the shortest solution of a `row-column` board.
//!
//! On such a board, a quiet pattern (presses that change no light) adds one constant to each row
//! and one to each column. So the decoder adds constants to whole lines until no line can lower the
//! number of presses, as in the Gale-Berlekamp switching game.

use super::information_sets::{Guess, Offer};
use crate::Stop;
use crate::flip::model::Ruleset;
use crate::flip::solve::job::Job;

/// The most restarts of the local search, each from a different row of the board. A round figure.
const RESTARTS: usize = 32;

/// Runs a local search with restarts from `guess`, which must be a solution. Passes to `offer` each
/// local minimum that has fewer presses than all earlier ones.
pub(super) fn decode(
    rules: &Ruleset,
    mut guess: Guess,
    offer: Offer<'_>,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let (width, height) = (rules.size().width(), rules.size().height());
    let colours = rules.colours();
    let rows = (0..height).map(|y| (y * width..(y + 1) * width).step_by(1));
    let lines = rows.chain((0..width).map(|x| (x..width * height).step_by(width)));
    let mut fewest = u64::MAX;
    for y in 0..height.min(RESTARTS) {
        // Restart: add a constant to each column, so that row `y` has no presses.
        let shifts = guess.presses[y * width..][..width].to_vec();
        for (times, shift) in guess.presses.iter_mut().zip(shifts.iter().cycle()) {
            *times = (*times + colours - shift) % colours;
        }
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            guess.reliabilities.fill(f32::MAX);
            for line in lines.clone() {
                job.meter.spend(line.len() as u64 * u64::from(colours))?;
                job.heartbeat();
                has_gained |=
                    vote(line.filter(|&cell| rules.has_button(cell)), colours, &mut guess);
            }
        }
        let presses = rules.buttons().map(|button| u64::from(guess.presses[button])).sum();
        if presses < fewest {
            fewest = presses;
            offer(&guess, job)?;
        }
    }
    Ok(())
}

/// Adds one constant, modulo `colours`, to the press counts of all buttons in `line`, chosen to
/// minimise their sum. Returns whether the constant was nonzero. Each button's reliability is
/// capped at the number of presses that this constant saves over the second-best one.
fn vote(line: impl Iterator<Item = usize> + Clone, colours: u8, guess: &mut Guess) -> bool {
    let cost = |shift| line.clone().map(|b| u32::from((guess.presses[b] + shift) % colours)).sum();
    let mut costs: Vec<(u32, u8)> = (0..colours).map(|shift| (cost(shift), shift)).collect();
    costs.sort_unstable();
    let (least, shift) = costs[0];
    for button in line {
        guess.presses[button] = (guess.presses[button] + shift) % colours;
        guess.reliabilities[button] = guess.reliabilities[button].min((costs[1].0 - least) as f32);
    }
    shift != 0
}
