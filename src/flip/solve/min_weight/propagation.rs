//! Estimates the shortest solution by belief propagation, for a prime number `p` of colours.
//!
//! Each light is a parity check on its buttons, and any one solution gives the check's value. The
//! `p`th power of the wiring matrix gives a second set of checks. For a stencil those are equally
//! sparse, being the stencil at `p` times the stride, reflected at the border. Repeating the power
//! gives further sets.

use smallvec::SmallVec;

use super::information_sets::{Guess, Offer};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::Ruleset;
use crate::flip::solve::job::Job;

/// Belief propagation is skipped if a parity check has more than this many buttons on average,
/// since a dense check says almost nothing about each button. A round cap.
const MAX_MEAN_WEIGHT: usize = 16;
/// A matrix power is abandoned as dense if a row of a partial product has more than this many
/// nonzero entries. For the cross stencil, rows have up to 85 while its 7th power is computed.
const MAX_PARTIAL_WEIGHT: usize = 256;
/// The most powers of the wiring matrix that serve as parity checks. Each at least doubles the
/// distance between the buttons of a check, so ten span a board of 1,000 cells a side.
const MAX_POWERS: usize = 10;
/// The prior probability that a button is not pressed.
const PRIOR_UNPRESSED: f64 = 0.75;
/// Damps the messages of belief propagation, as the parity checks are not independent: each
/// message's bias (its departure from the uniform distribution) is multiplied by this. On 79x79
/// boards scrambled by 2,200 presses, values of 0.35 to 0.5 decoded the most boards, and 0.9 failed
/// even on some scrambled by 2,000.
const DAMPING: f64 = 0.4;

/// An edge of the Tanner graph: a button's term in a parity check, with the check's last message to
/// the button. The message says that the press count `symbol` is `odds` times as likely as each
/// other count. For two colours, that equals the full sum-product message.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    button: u32,
    coefficient: u8,
    symbol: u8,
    odds: f32,
}

impl Edge {
    const fn new(button: u32, coefficient: u8) -> Self {
        Self { button, coefficient, symbol: 0, odds: 1.0 }
    }
}

/// A parity check: the terms of a weighted sum of presses that is equal for all solutions.
type Check = SmallVec<[Edge; 5]>;

/// Runs up to `rounds` rounds of belief propagation, updating one check at a time. `guess` must
/// start as a solution, which gives the checks' values. After rounds 1, 2, 4 and so on, the hard
/// decisions go to `offer`, and decoding stops once `offer` returns `true`.
pub(super) fn decode(
    rules: &Ruleset,
    mut guess: Guess,
    rounds: u32,
    offer: Offer<'_>,
    job: &mut Job<'_>,
) -> Result<(), Stop> {
    let mut powers = parity_checks(rules, job)?;
    let solution = guess.presses.clone();
    let colours = usize::from(rules.colours());
    let others = (colours - 1) as f64;
    let prior = |times| if times == 0 { PRIOR_UNPRESSED } else { (1.0 - PRIOR_UNPRESSED) / others };
    let mut beliefs = (0..colours).map(prior).collect::<Vec<_>>().repeat(solution.len());
    // Tables of remainders and modular inverses keep divisions out of the inner loops.
    let modulo: Vec<_> = (0..2 * colours * colours).map(|number| number % colours).collect();
    let inverse = |number| (1..colours).find(|other| modulo[other * number] == 1).unwrap_or(0);
    let inverses: Vec<_> = (0..colours).map(inverse).collect();
    let mut biases = Vec::new();
    for round in 1..=if powers.is_empty() { 0 } else { rounds } {
        for check in powers.iter_mut().flatten() {
            job.meter.spend(1 + 4 * check.len() as u64)?;
            job.heartbeat();
            // Divide this check's previous messages out of the beliefs, and compute in `lacking`
            // the check's residual when every button takes its likeliest press count.
            let mut lacking = 0;
            let mut product = DAMPING;
            for edge in check.iter_mut() {
                let own = &mut beliefs[edge.button as usize * colours..][..colours];
                own[usize::from(edge.symbol)] /= f64::from(edge.odds);
                let (times, doubt) = likeliest(own);
                let gap = usize::from(solution[edge.button as usize]) + colours - times;
                lacking = modulo[lacking + usize::from(edge.coefficient) * gap];
                edge.symbol = times as u8;
                // A button's bias is the probability of its likeliest press count minus the mean
                // probability of the others. The bias of a sum is the product of its terms' biases
                // (the piling-up lemma).
                let bias = (1.0 - doubt - doubt / others).max(f32::EPSILON.into());
                product *= bias;
                biases.push(bias);
            }
            // Send each button the press count that would cancel the residual, with odds that come
            // from the product of the other buttons' biases.
            for (edge, bias) in check.iter_mut().zip(biases.drain(..)) {
                let change = lacking * inverses[usize::from(edge.coefficient)];
                let symbol = modulo[usize::from(edge.symbol) + change];
                edge.symbol = symbol as u8;
                edge.odds = ((bias + others * product) / (bias - product)) as f32;
                beliefs[edge.button as usize * colours + symbol] *= f64::from(edge.odds);
            }
        }
        if round.is_power_of_two() {
            for (button, (times, doubt)) in beliefs.chunks(colours).map(likeliest).enumerate() {
                guess.presses[button] = times as u8;
                guess.reliabilities[button] = -doubt as f32;
            }
            if offer(&guess, job)? {
                break;
            }
        }
    }
    Ok(())
}

/// The likeliest press count under one button's unnormalised `beliefs`, and the probability that
/// this count is wrong.
#[inline]
fn likeliest(beliefs: &[f64]) -> (usize, f64) {
    let mut likeliest = 0;
    let mut highest = beliefs[0];
    let mut rest = 0.0;
    for (times, &belief) in beliefs.iter().enumerate().skip(1) {
        likeliest = if belief > highest { times } else { likeliest };
        rest += belief.min(highest);
        highest = belief.max(highest);
    }
    (likeliest, rest / (rest + highest))
}

/// The parity checks for belief propagation: the rows of the wiring matrix and of its powers `p`,
/// `p²` and so on, where `p` is the number of colours. Powers are added for as long as they are
/// sparse, differ from the earlier ones and fit in memory.
fn parity_checks(rules: &Ruleset, job: &mut Job<'_>) -> Result<Vec<Vec<Check>>, Stop> {
    let lights = rules.size().area();
    let wires = rules.button_size().area().saturating_mul(rules.widest_reach());
    if wires / MAX_MEAN_WEIGHT > lights {
        return Ok(Vec::new());
    }
    let bytes = lights.saturating_mul(size_of::<Check>()) + 2 * wires * size_of::<Edge>();
    job.meter.charge(bytes)?;
    let mut matrix = vec![Check::new(); lights];
    for button in rules.buttons() {
        job.meter.spend(2 * rules.widest_reach() as u64)?;
        rules.reach(button, |light, step| matrix[light].push(Edge::new(button as u32, step)));
    }
    let mut powers = vec![matrix];
    while powers.len() < MAX_POWERS
        && rules.button_size() == rules.size()
        && job.meter.charge(bytes).is_ok()
        && let Some(next) =
            power(&powers[powers.len() - 1], rules.colours(), 2 * wires, &mut job.meter)?
        && !powers.contains(&next)
    {
        powers.push(next);
        job.heartbeat();
    }
    Ok(powers)
}

/// Raises the sparse `matrix` to the power `p`, modulo `p`, the number of colours. Returns `None`
/// if the result has more than `room` nonzero entries or a row becomes dense.
fn power(
    matrix: &[Check],
    p: u8,
    mut room: usize,
    meter: &mut Meter,
) -> Result<Option<Vec<Check>>, Stop> {
    let mut power = Vec::with_capacity(matrix.len());
    let mut terms = Vec::new();
    for mut row in matrix.iter().cloned() {
        for _ in 1..p {
            for factor in row.drain(..) {
                let edges = &matrix[factor.button as usize];
                meter.spend(1 + 4 * edges.len() as u64)?;
                let scaled = |edge: &Edge| u32::from(edge.coefficient * factor.coefficient);
                terms.extend(edges.iter().map(|edge| (edge.button, scaled(edge))));
            }
            terms.sort_unstable();
            for like in terms.chunk_by(|a, b| a.0 == b.0) {
                let sum = like.iter().map(|term| term.1).sum::<u32>() % u32::from(p);
                row.extend((sum != 0).then(|| Edge::new(like[0].0, sum as u8)));
            }
            terms.clear();
            if row.len() > MAX_PARTIAL_WEIGHT.min(room) {
                return Ok(None);
            }
        }
        room -= row.len();
        power.push(Check::from_slice(&row));
    }
    Ok(Some(power))
}
