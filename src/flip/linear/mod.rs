//! Boards as linear systems, modulo the number of colours.
//!
//! Presses commute, so a solution is how often to press each button. Those that change nothing
//! are the *quiet patterns*; a board's solutions are any one of them plus each quiet pattern.

mod batches;
mod chase;
mod classic;
mod general;
mod howell;
mod odometer;
mod poly;
mod ring;
mod small;
mod starts;

use std::iter;
use std::sync::OnceLock;

use classic::Classic;
use general::General;
pub(super) use howell::clear_column;
pub(super) use odometer::Odometer;
pub(super) use ring::{BLOCK_BYTES, Block, Ring, Row};
use small::Small;
pub(super) use starts::{Start, starts};

use super::grid::Grid;
use super::rules::Ruleset;
use super::work::Work;
use crate::{Count, Stop};

/// The presses that make a change, or else the weights of a witness against it.
type Verdict = Result<Grid, Grid>;

/// What a set of rules keeps from one board to the next.
#[derive(Default)]
pub(super) struct Prepared {
    small: OnceLock<Option<Small>>,
    form: OnceLock<Form>,
}

#[derive(Debug)]
enum Form {
    Classic(Classic),
    General(General),
}

/// The solver for boards that fit a word, if the rules suit it.
#[inline]
pub(super) fn small(rules: &Ruleset) -> Option<&Small> {
    rules.prepared().small.get_or_init(|| Small::new(rules)).as_ref()
}

/// The linear system of a set of rules.
#[derive(Clone, Copy, Debug)]
pub(super) struct System<'a> {
    pub(super) rules: &'a Ruleset,
    form: &'a Form,
}

impl<'a> System<'a> {
    /// Prepares the system, unless the rules have it already.
    pub(super) fn of(rules: &'a Ruleset, work: &mut Work<'_>) -> Result<Self, Stop> {
        let kept = &rules.prepared().form;
        let form = match kept.get() {
            Some(form) => form,
            None => {
                let form = work.scoped(|work| Form::new(rules, work))?;
                kept.get_or_init(|| form)
            }
        };
        work.keep(1, form.bytes())?;
        Ok(Self { rules, form })
    }

    pub(super) fn ring(self) -> Ring {
        Ring { modulus: self.rules.colours() }
    }

    /// One for each generator of the quiet patterns. Taking each generator fewer times than its
    /// order gives every pattern once.
    pub(super) fn orders(self) -> Vec<u8> {
        match self.form {
            Form::Classic(classic) => vec![2; classic.nullity()],
            Form::General(general) => general.orders(),
        }
    }

    /// The number of solutions of a board from which `targets` states that meet the goal are reached.
    pub(super) fn count(self, targets: u32, work: &mut Work<'_>) -> Result<Count, Stop> {
        let mut exponents = [0; 11];
        self.orders().into_iter().for_each(|order| exponents[usize::from(order)] += 1);
        let count = Count::product((0..).zip(exponents).chain([(targets, 1)]));
        work.check().map(|()| count)
    }

    /// The fewest quiet patterns that generate all: the highest nullity modulo a prime factor.
    pub(super) fn nullity(self, work: &mut Work<'_>) -> Result<usize, Stop> {
        let colours = self.rules.colours();
        let mut highest = 0;
        for prime in [2, 3, 5, 7].into_iter().filter(|&prime| colours.is_multiple_of(prime)) {
            let orders = if prime == colours {
                self.orders()
            } else {
                work.scoped(|work| General::new(self.rules, prime, work))?.orders()
            };
            highest = highest.max(orders.len());
        }
        Ok(highest)
    }

    /// The quiet pattern that takes generator `i` as often as `times[i]` says.
    pub(super) fn quiet(self, times: &[u8], work: &mut Work<'_>) -> Result<Grid, Stop> {
        match self.form {
            Form::Classic(classic) => classic.quiet(times, work),
            Form::General(general) => general.quiet(self.rules, times, work),
        }
    }

    pub(super) fn generator(self, index: usize, work: &mut Work<'_>) -> Result<Grid, Stop> {
        let mut times = vec![0; index];
        times.push(1);
        self.quiet(&times, work)
    }

    /// What one quiet pattern costs a search.
    pub(super) fn nodes_each(self) -> u64 {
        let cells = self.rules.button_size().area() as u64;
        1 + if matches!(self.form, Form::Classic(_)) { cells / 128 } else { cells * 2 }
    }

    /// No quiet pattern but the empty one has fewer presses.
    pub(super) fn least_quiet_presses(self) -> u64 {
        match self.form {
            Form::Classic(classic) => classic.least_quiet_presses(),
            Form::General(_) => 1,
        }
    }

    /// How to advance each light by its digit in `gap`.
    fn solve(self, gap: &Grid, work: &mut Work<'_>) -> Result<Verdict, Stop> {
        match self.form {
            Form::Classic(classic) => classic.solve(gap, work),
            Form::General(general) => general.solve(self.rules, gap, work),
        }
    }
}

impl Form {
    fn new(rules: &Ruleset, work: &mut Work<'_>) -> Result<Self, Stop> {
        if Classic::suits(rules) {
            Classic::new(rules.size(), work).map(Self::Classic)
        } else {
            General::new(rules, rules.colours(), work).map(Self::General)
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Classic(classic) => classic.bytes(),
            Self::General(general) => general.bytes(),
        }
    }
}
