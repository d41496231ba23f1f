//! The score of a match, and the sequential probability ratio test (SPRT) on it.
//!
//! The two games of an opening are not independent, so every statistic counts pairs of games, as
//! in the pentanomial model.

use std::fmt;

/// The log-likelihood ratio at which the test stops: `ln(0.95 / 0.05)`, for error rates of 5%.
const LLR_BOUND: f64 = 2.944;
/// The fewest pairs of games before the test may stop. Fewer give too poor an estimate of the variance.
const MIN_PAIRS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// The numbers of the first engine's losses, draws and wins.
    games: [usize; 3],
    /// A histogram of the game pairs by the first engine's total score in the pair, from 0 to 4
    /// half points.
    pairs: [usize; 5],
}

impl Tally {
    /// Records the first engine's results in the two games of an opening: 0 for a loss, 1 for a
    /// draw and 2 for a win.
    pub fn add(&mut self, [first, second]: [usize; 2]) {
        self.games[first] += 1;
        self.games[second] += 1;
        self.pairs[first + second] += 1;
    }

    pub fn pairs(&self) -> usize {
        self.pairs.iter().sum()
    }

    /// The mean score from 0 to 1, and the variance of that mean.
    fn score(&self) -> (f64, f64) {
        let pairs = self.pairs().max(1) as f64;
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            let terms = (0_u8..)
                .zip(self.pairs)
                .map(|(halves, n)| n as f64 * value(f64::from(halves) / 4.0));
            terms.sum::<f64>() / pairs
        };
        let mean = mean_of(&|score| score);
        // The variance has a floor, so that a run of equal results does not count as certainty.
        (mean, mean_of(&|score| (score - mean).powi(2)).max(0.25 / pairs) / pairs)
    }

    /// The log-likelihood ratio of a true gain of `elo` against none, by the normal approximation.
    pub fn log_likelihood_ratio(&self, elo: f64) -> f64 {
        let (mean, variance) = self.score();
        let hoped = 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        (hoped - 0.5) * (2.0 * mean - 0.5 - hoped) / (2.0 * variance)
    }

    /// Whether the test accepts a gain of `elo` or rejects it, or `None` while it needs more games.
    pub fn verdict(&self, elo: f64) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(elo);
        (self.pairs() >= MIN_PAIRS && ratio.abs() >= LLR_BOUND).then_some(ratio > 0.0)
    }
}

fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [losses, draws, wins] = self.games;
        let (mean, variance) = self.score();
        let [low, middle, high] = [-1.96, 0.0, 1.96].map(|z: f64| elo(mean + z * variance.sqrt()));
        let percent = 100.0 * mean;
        write!(
            f,
            "+{wins} ={draws} -{losses}: {percent:.1}%, Elo {middle:+.0} ({low:+.0} to {high:+.0})"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use gridplay_lab::Dice;

    /// Simulates 200 matches in which each game is won with this `chance`, and counts those in
    /// which the SPRT accepts a gain of 40 Elo.
    fn acceptances(chance: f64) -> usize {
        let mut dice = Dice::new(1);
        let mut accepts = || {
            let mut tally = Tally::default();
            loop {
                tally.add([(); 2].map(|()| 2 * usize::from(dice.fraction() < chance)));
                if let Some(verdict) = tally.verdict(40.0) {
                    return verdict;
                }
            }
        };
        (0..200).filter(|_| accepts()).count()
    }

    #[test]
    fn errs_about_one_time_in_twenty() {
        assert!(acceptances(0.5) <= 20);
        assert!(acceptances(0.5573) >= 180);
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        let mut tally = Tally::default();
        (0..50).for_each(|_| [[2, 2], [2, 0]].into_iter().for_each(|pair| tally.add(pair)));
        assert_eq!(tally.to_string(), "+150 =0 -50: 75.0%, Elo +191 (+148 to +240)");
    }
}
