//! Guesses the presses that made a `row-column` board, by majority votes.
//!
//! A quiet pattern adds one number to each row and one to each column. So whole lines are shifted
//! until none gains, as in the Gale-Berlekamp switching game.

use super::information_sets::{Guess, Offer};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::solve::progress::Tracker;

/// How many rows serve as a start.
const RESTARTS: usize = 32;

/// Starts from a `guess` that is a solution, and offers each local minimum that is the lowest so
/// far.
pub(super) fn decode(
    rules: &Ruleset,
    mut guess: Guess,
    offer: Offer<'_>,
    tracker: &Tracker<'_>,
    meter: &mut Meter,
) -> Result<(), Stop> {
    let (width, height) = (rules.size().width(), rules.size().height());
    let colours = rules.colours();
    let rows = (0..height).map(|y| (y * width..(y + 1) * width).step_by(1));
    let lines = rows.chain((0..width).map(|x| (x..width * height).step_by(width)));
    let mut fewest = u64::MAX;
    for y in 0..height.min(RESTARTS) {
        // Shift the columns so that this row has no presses.
        let shifts = guess.presses[y * width..][..width].to_vec();
        for (times, shift) in guess.presses.iter_mut().zip(shifts.iter().cycle()) {
            *times = (*times + colours - shift) % colours;
        }
        let mut has_gained = true;
        while std::mem::take(&mut has_gained) {
            guess.reliabilities.fill(f32::MAX);
            for line in lines.clone() {
                meter.spend(line.len() as u64 * u64::from(colours))?;
                tracker.heartbeat(meter.nodes());
                has_gained |=
                    vote(line.filter(|&cell| rules.has_button(cell)), colours, &mut guess);
            }
        }
        let presses = rules.buttons().map(|button| u64::from(guess.presses[button])).sum();
        if presses < fewest {
            fewest = presses;
            offer(&guess, meter)?;
        }
    }
    Ok(())
}

/// Shifts `line` to its fewest presses, and tells whether that changed it. A button is as reliable
/// as the narrower vote of its two lines.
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
