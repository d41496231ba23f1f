//! The linear system of a ruleset, in whichever form suits the rules, and the cache that keeps it
//! from one board to the next.

use std::sync::OnceLock;

use super::classic::Classic;
use super::general::General;
use super::islands::{Island, Islands, scatter};
use super::ring::Ring;
use super::small::Small;
use crate::core::meter::Meter;
use crate::flip::model::{Grid, Ruleset};
use crate::{Count, Stop};

#[derive(Debug)]
enum Form {
    Classic(Classic),
    General(General),
    /// A board split into connected components, with one system for each distinct component wiring.
    Islands(Islands, Vec<Form>),
}

/// The linear system of a set of rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct System<'a> {
    pub(crate) rules: &'a Ruleset,
    form: &'a Form,
}

impl<'a> System<'a> {
    pub(crate) const fn is_split(self) -> bool {
        matches!(self.form, Form::Islands(..))
    }

    /// Each connected component of the wiring, with its own system. Empty unless the board is
    /// split.
    pub(crate) fn islands(self) -> impl Iterator<Item = (Island<'a>, Self)> {
        let split = match self.form {
            Form::Islands(islands, forms) => Some((islands, forms)),
            _ => None,
        };
        split.into_iter().flat_map(|(islands, forms)| {
            islands
                .iter()
                .map(|island| (island, Self { rules: island.rules, form: &forms[island.shape] }))
        })
    }

    pub(crate) fn ring(self) -> Ring {
        Ring { modulus: self.rules.colours() }
    }

    /// The order of each generator of the null space. Every null vector is a unique combination in
    /// which each generator's coefficient is below its order.
    pub(crate) fn orders(self) -> Vec<u8> {
        self.form.orders()
    }

    /// The number of solutions of a board that can reach `targets` goal states: `targets` times the
    /// size of the null space.
    pub(crate) fn count(self, targets: u32, meter: &mut Meter) -> Result<Count, Stop> {
        let mut exponents = [0; 11];
        self.orders().into_iter().for_each(|order| exponents[usize::from(order)] += 1);
        let count = Count::product((0..).zip(exponents).chain([(targets, 1)]));
        meter.check().map(|()| count)
    }

    /// The size of the smallest generating set of the null space, which is the highest nullity
    /// modulo any prime factor of the number of colours.
    pub(crate) fn nullity(self, meter: &mut Meter) -> Result<usize, Stop> {
        let colours = self.rules.colours();
        let mut highest = 0;
        for prime in [2, 3, 5, 7].into_iter().filter(|&prime| colours.is_multiple_of(prime)) {
            let orders = if prime == colours {
                self.orders()
            } else {
                meter.scoped(|meter| Form::new(self.rules, prime, meter))?.orders()
            };
            highest = highest.max(orders.len());
        }
        Ok(highest)
    }

    /// The null vector (quiet pattern) that is the sum of `times[i]` times generator `i`, over all
    /// `i`.
    pub(crate) fn quiet(self, times: &[u8], meter: &mut Meter) -> Result<Grid, Stop> {
        match self.form {
            Form::Classic(classic) => classic.quiet(times, meter),
            Form::General(general) => general.quiet(self.rules, times, meter),
            Form::Islands(..) => {
                let mut pattern = Grid::zeros(self.rules.button_size());
                let mut rest = times;
                for (island, system) in self.islands() {
                    let own;
                    (own, rest) = rest.split_at(system.orders().len().min(rest.len()));
                    scatter(&system.quiet(own, meter)?, island.buttons, &mut pattern, meter)?;
                    if rest.is_empty() {
                        break;
                    }
                }
                Ok(pattern)
            }
        }
    }

    /// Generator number `index` of the null space.
    pub(crate) fn generator(self, index: usize, meter: &mut Meter) -> Result<Grid, Stop> {
        let mut times = vec![0; index];
        times.push(1);
        self.quiet(&times, meter)
    }

    /// A grid that marks the free variables: the pivot buttons of the null space's generators. With
    /// a prime number of colours, `solve` never presses them.
    pub(crate) fn pivot_buttons(self) -> Grid {
        let mut pivots = Grid::zeros(self.rules.button_size());
        let mut mark = |button| pivots.put(button, 1);
        match self.form {
            Form::Classic(classic) => classic.pivot_buttons().for_each(mark),
            Form::General(general) => general.pivot_buttons().for_each(mark),
            Form::Islands(..) => self.islands().for_each(|(island, system)| {
                system.pivot_buttons().support().for_each(|own| mark(island.buttons[own] as usize));
            }),
        }
        pivots
    }

    /// The nodes that a search is charged for computing one generator of the null space.
    pub(crate) fn nodes_each(self) -> u64 {
        let cells = self.rules.button_size().area() as u64;
        1 + if matches!(self.form, Form::Classic(_)) { cells / 128 } else { cells * 2 }
    }

    /// A lower bound on the presses of every nonzero null vector (the code's minimum distance).
    pub(crate) fn least_quiet_presses(self) -> u64 {
        match self.form {
            Form::Classic(classic) => classic.least_quiet_presses(),
            _ => 1,
        }
    }

    /// The presses that advance each light by its digit in `gap`. If there are none, the inner
    /// error holds a weight for each light that proves it (see `Witness`).
    pub(super) fn solve(self, gap: &Grid, meter: &mut Meter) -> Result<Result<Grid, Grid>, Stop> {
        match self.form {
            Form::Classic(classic) => classic.solve(gap, meter),
            Form::General(general) => general.solve(self.rules, gap, meter),
            Form::Islands(..) => {
                let mut presses = Grid::zeros(self.rules.button_size());
                for (island, system) in self.islands() {
                    match system.solve(&island.lights_in(gap, meter)?, meter)? {
                        Ok(own) => scatter(&own, island.buttons, &mut presses, meter)?,
                        Err(own) => {
                            let mut weights = Grid::zeros(self.rules.size());
                            scatter(&own, island.lights, &mut weights, meter)?;
                            return Ok(Err(weights));
                        }
                    }
                }
                Ok(Ok(presses))
            }
        }
    }
}

impl Form {
    /// Builds the system of `rules` modulo `modulus`, which is the number of colours or a factor of
    /// it.
    fn new(rules: &Ruleset, modulus: u8, meter: &mut Meter) -> Result<Self, Stop> {
        if Classic::suits(rules) {
            return Classic::new(rules.size(), meter).map(Self::Classic);
        }
        let Some(islands) = meter.scoped(|meter| Islands::of(rules, meter))? else {
            return General::new(rules, modulus, meter).map(Self::General);
        };
        meter.charge(islands.bytes)?;
        let mut forms = Vec::new();
        for shape in &islands.shapes {
            let general = meter.scoped(|meter| General::new(shape, modulus, meter))?;
            meter.charge(general.bytes())?;
            forms.push(Self::General(general));
        }
        Ok(Self::Islands(islands, forms))
    }

    fn orders(&self) -> Vec<u8> {
        match self {
            Self::Classic(classic) => vec![2; classic.nullity()],
            Self::General(general) => general.orders(),
            Self::Islands(islands, forms) => {
                let orders: Vec<_> = forms.iter().map(Self::orders).collect();
                islands.iter().flat_map(|island| &orders[island.shape]).copied().collect()
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Classic(classic) => classic.bytes(),
            Self::General(general) => general.bytes(),
            Self::Islands(islands, forms) => {
                islands.bytes + forms.iter().map(Self::bytes).sum::<usize>()
            }
        }
    }
}

/// The solver set-up that is cached in a ruleset, and shared by its clones and boards.
struct Prepared {
    small: Option<Small>,
    form: OnceLock<Form>,
}

#[inline]
fn prepared(rules: &Ruleset) -> &Prepared {
    let cache =
        rules.cache(|| Box::new(Prepared { small: Small::new(rules), form: OnceLock::new() }));
    cache.downcast_ref().expect("nothing else fills the cache")
}

/// The cached table-driven solver for two-colour boards of up to 64 cells, if `rules` qualify.
#[inline]
pub(crate) fn small(rules: &Ruleset) -> Option<&Small> {
    prepared(rules).small.as_ref()
}

/// The linear system of `rules`, built on first use and cached in them. Building it is charged no
/// nodes, so that no result depends on whether the cache was already filled.
pub(crate) fn system<'a>(rules: &'a Ruleset, meter: &mut Meter) -> Result<System<'a>, Stop> {
    let kept = &prepared(rules).form;
    let form = match kept.get() {
        Some(form) => form,
        None => {
            let form = meter.scoped(|meter| Form::new(rules, rules.colours(), meter))?;
            kept.get_or_init(|| form)
        }
    };
    meter.charge(form.bytes())?;
    Ok(System { rules, form })
}
