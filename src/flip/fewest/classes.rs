//! Searches 2^40 solutions and more, where the four parity classes of cells fall apart.
//!
//! On a classic board with odd sides, the presses in one class depend on only about half of the
//! generators, so each class has a table of all its scores. Two classes on a diagonal together fix
//! the solution. To beat a total, one of the two diagonals must score over half of it, and few
//! pairs of entries do.

use super::code::{Best, Code};
use super::parts::Part;
use super::walsh::{self, Term};
use crate::Stop;
use crate::flip::kernels::ones;
use crate::flip::linear::Row;
use crate::flip::work::Work;

const DIAGONALS: [[usize; 2]; 2] = [[0, 3], [1, 2]];
const MAX_RANK: usize = 24;
const MAX_SHARED_RANK: usize = 8;
const MAX_BUTTONS: usize = 1 << 18;

/// A choice of generators, with its index in the table of each class. All are linear in it.
#[derive(Clone, Copy, Default)]
struct Choice {
    bits: u64,
    indices: [u32; 4],
}

impl Choice {
    #[inline]
    fn plus(self, other: Self) -> Self {
        let indices = std::array::from_fn(|class| self.indices[class] ^ other.indices[class]);
        Self { bits: self.bits ^ other.bits, indices }
    }
}

/// A basis of the choices, for the two classes of a diagonal.
struct Split {
    classes: [usize; 2],
    /// The choices that change the one class and not the other.
    own: [Span; 2],
    shared: Vec<Choice>,
}

pub(super) struct Classes {
    origin: Row,
    /// The terms of each class over its own few bits, and how many those are.
    terms: [(Vec<Term>, usize); 4],
    splits: Vec<Split>,
}

impl Classes {
    /// `None` unless the classes fall apart, and their tables fit.
    pub(super) fn plan(
        part: &Part,
        origin: &Row,
        work: &mut Work<'_>,
    ) -> Result<Option<Self>, Stop> {
        let (code, rank) = (&part.code, part.code.generators.len());
        if !walsh::suits(code) || rank > 2 * MAX_RANK || code.length > MAX_BUTTONS {
            return Ok(None);
        }
        let mut units: Vec<_> =
            (0..rank).map(|bit| Choice { bits: 1 << bit, indices: [0; 4] }).collect();
        let mut terms =
            walsh::terms(code, origin, |entry| part.class_of(entry), work)?.map(|t| (t, 0));
        for (class, (terms, bits)) in terms.iter_mut().enumerate() {
            work.check()?;
            let basis = rewrite_in_own_basis(terms);
            if basis.len() > MAX_RANK {
                return Ok(None);
            }
            *bits = basis.len();
            for (place, &signature) in basis.iter().enumerate() {
                ones(signature).for_each(|generator| units[generator].indices[class] |= 1 << place);
            }
        }
        let splits: Option<_> =
            DIAGONALS.iter().map(|&classes| Split::new(classes, &units)).collect();
        let classes = splits.map(|splits| Self { origin: origin.clone(), terms, splits });
        Ok(classes.filter(|classes| work.hold(classes.entries(), 2 * size_of::<i32>()).is_ok()))
    }

    fn entries(&self) -> usize {
        self.terms.iter().map(|&(_, bits)| 1 << bits).sum()
    }

    pub(super) fn nodes(&self) -> u64 {
        4 * self.entries() as u64
    }

    pub(super) fn search(
        &self,
        code: &Code,
        best: &mut Best,
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        let tables = self.terms.iter().map(|(terms, bits)| {
            let mut table = Vec::with_capacity(1 << bits);
            walsh::scan(terms, *bits, work, |_, scores, _| {
                table.extend_from_slice(scores);
                Ok(())
            })?;
            Ok(table)
        });
        let tables = tables.collect::<Result<Vec<_>, Stop>>()?;
        let mut join = Join { code, origin: &self.origin, tables: &tables, best };
        for split in &self.splits {
            for shared in all_sums(&split.shared) {
                join.best_pairs(split, shared, work)?;
            }
        }
        Ok(())
    }
}

/// Gives a basis of the signatures, and replaces each by the members that sum to it.
fn rewrite_in_own_basis(terms: &mut [Term]) -> Vec<u64> {
    let mut basis: Vec<u64> = Vec::new();
    for term in terms {
        let (mut rest, mut members) = (term.signature, 0);
        for (place, &member) in basis.iter().enumerate() {
            if rest >> member.trailing_zeros() & 1 == 1 {
                (rest, members) = (rest ^ member, members | 1 << place);
            }
        }
        if rest != 0 {
            members |= 1 << basis.len();
            basis.push(rest);
        }
        term.signature = members;
    }
    basis
}

/// Gaussian elimination by `key`: the choices whose keys are independent, and the rest, reduced
/// to a key of zero.
fn eliminate(choices: &[Choice], key: impl Fn(&Choice) -> u64) -> (Vec<Choice>, Vec<Choice>) {
    let (mut basis, mut rest) = (Vec::<Choice>::new(), Vec::new());
    for &choice in choices {
        let reduced = basis.iter().fold(choice, |choice, member| {
            let has_pivot = key(&choice) >> key(member).trailing_zeros() & 1 == 1;
            if has_pivot { choice.plus(*member) } else { choice }
        });
        if key(&reduced) == 0 { rest.push(reduced) } else { basis.push(reduced) }
    }
    (basis, rest)
}

impl Split {
    /// `None` unless the two classes together fix the choice.
    fn new(classes: [usize; 2], units: &[Choice]) -> Option<Self> {
        let own =
            [classes[1], classes[0]].map(|other| eliminate(units, |c| c.indices[other].into()).1);
        let both = own.concat();
        if !eliminate(&both, |choice| choice.bits).1.is_empty() {
            return None;
        }
        let shared =
            eliminate(&[&both, units].concat(), |choice| choice.bits).0.split_off(both.len());
        let own = own.map(|basis| Span::new(&basis));
        (shared.len() <= MAX_SHARED_RANK).then_some(Self { classes, own, shared })
    }
}

fn all_sums(basis: &[Choice]) -> Vec<Choice> {
    basis.iter().fold(vec![Choice::default()], |mut sums, &member| {
        (0..sums.len()).for_each(|place| sums.push(sums[place].plus(member)));
        sums
    })
}

/// The sums of a basis by number, from a table for each half of it.
struct Span {
    low: Vec<Choice>,
    high: Vec<Choice>,
}

impl Span {
    fn new(basis: &[Choice]) -> Self {
        let (low, high) = basis.split_at(basis.len() / 2);
        Self { low: all_sums(low), high: all_sums(high) }
    }

    #[inline]
    fn get(&self, number: u32) -> Choice {
        let high = self.high[number as usize >> self.low.len().trailing_zeros()];
        high.plus(self.low[number as usize & (self.low.len() - 1)])
    }
}

/// The members of a span that have one score in a class.
struct Tier {
    score: i32,
    members: Vec<u32>,
}

struct Join<'a> {
    code: &'a Code,
    origin: &'a Row,
    tables: &'a [Vec<i32>],
    best: &'a mut Best,
}

impl Join<'_> {
    fn record(&self, work: &Work<'_>) -> i32 {
        walsh::score_of(self.code, self.best.bar(work))
    }

    /// Tries the choices over `shared` whose two classes score more than half the record.
    fn best_pairs(
        &mut self,
        split: &Split,
        shared: Choice,
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        let firsts = self.tiers(&split.own[0], shared, split.classes[0], work)?;
        let seconds = self.tiers(&split.own[1], shared, split.classes[1], work)?;
        for first in &firsts {
            for second in &seconds {
                if 2 * (first.score + second.score) <= self.record(work) {
                    break;
                }
                for &member in &first.members {
                    let half = shared.plus(split.own[0].get(member));
                    self.try_all(half, &split.own[1], &second.members, work)?;
                }
            }
        }
        Ok(())
    }

    fn try_all(
        &mut self,
        half: Choice,
        span: &Span,
        members: &[u32],
        work: &mut Work<'_>,
    ) -> Result<(), Stop> {
        let mut record = self.record(work);
        for &member in members {
            work.spend(4)?;
            let choice = half.plus(span.get(member));
            let scores = self.tables.iter().zip(choice.indices).map(|(table, i)| table[i as usize]);
            if scores.sum::<i32>() > record {
                self.best.offer(self.code, &self.code.sum(self.origin, choice.bits), work);
                record = self.record(work);
            }
        }
        Ok(())
    }

    /// Sorts the members of `span`, plus `shared`, by their score in `class`, the highest first.
    fn tiers(
        &self,
        span: &Span,
        shared: Choice,
        class: usize,
        work: &mut Work<'_>,
    ) -> Result<Vec<Tier>, Stop> {
        // The scores of a class all have one parity.
        let (table, top) = (&self.tables[class], self.code.length as i32);
        let mut tiers: Vec<_> = (0..=top).map(|_| Tier { score: 0, members: Vec::new() }).collect();
        work.spend(tiers.len() as u64)?;
        let mut number = 0;
        for high in &span.high {
            work.spend(2 * span.low.len() as u64)?;
            for low in &span.low {
                let score = table
                    [(shared.indices[class] ^ high.indices[class] ^ low.indices[class]) as usize];
                let tier = &mut tiers[(top - score) as usize / 2];
                tier.score = score;
                tier.members.push(number);
                number += 1;
            }
        }
        tiers.retain(|tier| !tier.members.is_empty());
        Ok(tiers)
    }
}
