//! The linear system of a set of rules, in whichever form suits them.

use super::classic::Classic;
use super::general::General;
use super::ring::Ring;
use crate::core::meter::Meter;
use crate::flip::model::{Grid, Ruleset};
use crate::{Count, Stop};

#[derive(Debug)]
pub(super) enum Form {
    Classic(Classic),
    General(General),
}

/// The linear system of a set of rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct System<'a> {
    pub(crate) rules: &'a Ruleset,
    pub(super) form: &'a Form,
}

impl System<'_> {
    pub(crate) fn ring(self) -> Ring {
        Ring { modulus: self.rules.colours() }
    }

    /// One for each generator of the quiet patterns. Taking each generator fewer times than its
    /// order gives every pattern once.
    pub(crate) fn orders(self) -> Vec<u8> {
        match self.form {
            Form::Classic(classic) => vec![2; classic.nullity()],
            Form::General(general) => general.orders(),
        }
    }

    /// The number of solutions of a board from which `targets` states that meet the goal are reached.
    pub(crate) fn count(self, targets: u32, meter: &mut Meter) -> Result<Count, Stop> {
        let mut exponents = [0; 11];
        self.orders().into_iter().for_each(|order| exponents[usize::from(order)] += 1);
        let count = Count::product((0..).zip(exponents).chain([(targets, 1)]));
        meter.check().map(|()| count)
    }

    /// The fewest quiet patterns that generate all: the highest nullity modulo a prime factor.
    pub(crate) fn nullity(self, meter: &mut Meter) -> Result<usize, Stop> {
        let colours = self.rules.colours();
        let mut highest = 0;
        for prime in [2, 3, 5, 7].into_iter().filter(|&prime| colours.is_multiple_of(prime)) {
            let orders = if prime == colours {
                self.orders()
            } else {
                meter.scoped(|meter| General::new(self.rules, prime, meter))?.orders()
            };
            highest = highest.max(orders.len());
        }
        Ok(highest)
    }

    /// The quiet pattern that takes generator `i` as often as `times[i]` says.
    pub(crate) fn quiet(self, times: &[u8], meter: &mut Meter) -> Result<Grid, Stop> {
        match self.form {
            Form::Classic(classic) => classic.quiet(times, meter),
            Form::General(general) => general.quiet(self.rules, times, meter),
        }
    }

    pub(crate) fn generator(self, index: usize, meter: &mut Meter) -> Result<Grid, Stop> {
        let mut times = vec![0; index];
        times.push(1);
        self.quiet(&times, meter)
    }

    /// What one quiet pattern costs a search.
    pub(crate) fn nodes_each(self) -> u64 {
        let cells = self.rules.button_size().area() as u64;
        1 + if matches!(self.form, Form::Classic(_)) { cells / 128 } else { cells * 2 }
    }

    /// No quiet pattern but the empty one has fewer presses.
    pub(crate) fn least_quiet_presses(self) -> u64 {
        match self.form {
            Form::Classic(classic) => classic.least_quiet_presses(),
            Form::General(_) => 1,
        }
    }

    /// The presses that advance each light by its digit in `gap`, or else the weights of a witness.
    pub(super) fn solve(self, gap: &Grid, meter: &mut Meter) -> Result<Result<Grid, Grid>, Stop> {
        match self.form {
            Form::Classic(classic) => classic.solve(gap, meter),
            Form::General(general) => general.solve(self.rules, gap, meter),
        }
    }
}

impl Form {
    pub(super) fn new(rules: &Ruleset, meter: &mut Meter) -> Result<Self, Stop> {
        if Classic::suits(rules) {
            Classic::new(rules.size(), meter).map(Self::Classic)
        } else {
            General::new(rules, rules.colours(), meter).map(Self::General)
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Classic(classic) => classic.bytes(),
            Self::General(general) => general.bytes(),
        }
    }
}
