//! Tunes the search's constants by simultaneous perturbation stochastic approximation (SPSA).
//!
//! Each pair of games moves every constant a step up or down at random for one player, and the other
//! way for its opponent. The constants then drift a little towards the winner's.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use gridplay::connect6::{Board, Engine};
use gridplay_lab::{Dice, Variant, even_opening};
use rayon::prelude::*;

/// The size of an SPSA perturbation of a search constant, as a fraction of that constant's range.
const STEP: f64 = 1.0 / 8.0;
/// A game that reaches this many stones is adjudicated by the players' own estimates, which saves
/// time and lessens the noise.
const MAX_STONES: usize = 60;

/// Prints the tuned constants as settings for `match`.
#[derive(Debug, Parser)]
struct Tuning {
    /// The engine settings to start from, such as 'millis=10 weights=FILE overdraft=40'
    settings: String,
    /// Play on all cores for this long
    #[arg(long, default_value_t = 600.0)]
    seconds: f64,
    /// The learning rate: if one player wins both games of a pair, each constant moves towards that
    /// player's value by this fraction of the perturbation. The rate falls linearly to 0.
    #[arg(long, default_value_t = 0.02)]
    rate: f64,
    /// Play from this many even openings. They are found first, since finding one takes longer than
    /// a pair of quick games.
    #[arg(long, default_value = "400")]
    openings: NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u32,
}

/// The current constants, each as a share of its range, and the number of game pairs played so far.
#[derive(Clone, Debug)]
struct State {
    shares: Vec<f64>,
    pairs: u64,
}

fn main() -> Result<()> {
    let tuning = Tuning::parse();
    let mut variant: Variant = tuning.settings.parse()?;
    let shares = variant.params.each_mut().into_iter().map(|(_, value, range)| {
        f64::from(*value - range.start()) / f64::from(range.end() - range.start())
    });
    let state = Mutex::new(State { shares: shares.collect(), pairs: 0 });
    let openings: Vec<_> = (0..tuning.openings.get())
        .into_par_iter()
        .map(|number| even_opening(&mut Dice::new(u64::from(tuning.seed) << 32 | number as u64)))
        .collect();
    let start = Instant::now();
    let workers = rayon::broadcast(|worker| {
        let mut dice = Dice::new(u64::from(tuning.seed) << 32 | worker.index() as u64);
        while let left @ 0.0..=1.0 = 1.0 - start.elapsed().as_secs_f64() / tuning.seconds {
            let opening = &openings[dice.below(openings.len())];
            step(&variant, opening, &state, tuning.rate * left, &mut dice)?;
        }
        Ok(())
    });
    workers.into_iter().collect::<Result<()>>()?;

    let State { shares, pairs } = state.into_inner().ok().context("a thread failed")?;
    let mut tuned = with_shares(&variant, shares);
    let settings: Vec<_> = tuned
        .params
        .each_mut()
        .into_iter()
        .map(|(name, value, _)| format!("{name}={value}"))
        .collect();
    eprintln!("{} games", 2 * pairs);
    println!("{}", settings.join(" "));
    Ok(())
}

/// One SPSA step: plays a pair of games between two opposite perturbations of the search constants,
/// and moves the constants towards the winner's.
fn step(
    variant: &Variant,
    opening: &Board,
    state: &Mutex<State>,
    rate: f64,
    dice: &mut Dice,
) -> Result<()> {
    let lock = || state.lock().ok().context("a thread failed");
    let shares = lock()?.shares.clone();
    let steps: Vec<f64> = shares.iter().map(|_| [-STEP, STEP][dice.below(2)]).collect();
    let [up, down] = [1.0, -1.0].map(|sign| {
        with_shares(variant, shares.iter().zip(&steps).map(|(share, step)| share + sign * step))
            .engine()
    });
    let lead = play(opening, [&up, &down])? - play(opening, [&down, &up])?;
    let mut state = lock()?;
    for (share, step) in state.shares.iter_mut().zip(steps) {
        *share = (*share + rate * lead * step).clamp(0.0, 1.0);
    }
    state.pairs += 1;
    Ok(())
}

fn with_shares(variant: &Variant, shares: impl IntoIterator<Item = f64>) -> Variant {
    let mut variant = variant.clone();
    for ((_, value, range), share) in variant.params.each_mut().into_iter().zip(shares) {
        let span = f64::from(range.end() - range.start());
        *value = range.start() + (share.clamp(0.0, 1.0) * span).round() as i32;
    }
    variant
}

/// Plays one game, and returns the score of the engine that moves first, from 0 to 1.
fn play(opening: &Board, engines: [&Engine; 2]) -> Result<f64> {
    let mut board = opening.clone();
    let mut chances = [0.5; 2];
    for player in [0, 1].into_iter().cycle() {
        let analysis = engines[player].best(&board)?;
        if analysis.score().points().is_none() {
            return Ok(f64::from(analysis.score().is_win() == (player == 0)));
        }
        chances[player] = analysis.choices()[0].win_probability();
        board.play(analysis.turn())?;
        if board.stones().len() >= MAX_STONES {
            break;
        }
    }
    Ok((chances[0] + 1.0 - chances[1]) / 2.0)
}
