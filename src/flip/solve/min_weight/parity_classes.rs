//! A meet in the middle over the four parity classes of cells, for 2^40 solutions and more.
//!
//! On a classic board with odd sides, the presses in one class depend on only about half of the
//! generators, so each class has a table of all its scores. Two classes on a diagonal together fix
//! the solution. To beat a total, one of the two diagonals must score over half of it, and few
//! pairs of entries do.

use super::choices::{Choice, Split};
use super::code::{Best, Code};
use super::components::Component;
use super::walsh::{self, Term};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::ones;
use crate::flip::solve::linear::Row;

const DIAGONALS: [[usize; 2]; 2] = [[0, 3], [1, 2]];
const MAX_RANK: usize = 24;
const MAX_BUTTONS: usize = 1 << 18;
/// A score, and at worst a member of a tier.
const BYTES_PER_ENTRY: usize = size_of::<i32>() + size_of::<Member>();
/// Table look-ups between two looks at the limits.
const BATCH: u32 = 1 << 12;

pub(super) struct ParityClasses {
    origin: Row,
    /// The terms of each class over its own few bits, and how many those are.
    terms: [(Vec<Term>, usize); 4],
    splits: Vec<Split>,
}

impl ParityClasses {
    /// `None` unless each class depends on few generators, and their tables fit.
    pub(super) fn plan(
        component: &Component,
        origin: &Row,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let (code, rank) = (&component.code, component.code.generators.len());
        if !walsh::suits(code) || rank > 2 * MAX_RANK || code.length > MAX_BUTTONS {
            return Ok(None);
        }
        let mut units: Vec<_> =
            (0..rank).map(|bit| Choice { bits: 1 << bit, indices: [0; 4] }).collect();
        let mut terms =
            walsh::terms(code, origin, |entry| component.class_of(entry), meter)?.map(|t| (t, 0));
        for (class, (terms, bits)) in terms.iter_mut().enumerate() {
            meter.check()?;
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
        Ok(classes.filter(|classes| meter.hold(classes.entries() * BYTES_PER_ENTRY).is_ok()))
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
        best: &mut Best<'_>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        let (mut tables, mut tops) = (Vec::new(), [i32::MIN; 4]);
        for ((terms, bits), top) in self.terms.iter().zip(&mut tops) {
            let mut table = Vec::with_capacity(1 << bits);
            walsh::scan(terms, *bits, meter, |_, scores, _| {
                table.extend_from_slice(scores);
                *top = walsh::highest(scores).max(*top);
            })?;
            tables.push(table);
        }
        let mut join = Join { code, origin: &self.origin, tables: &tables, tops, best };
        for split in &self.splits {
            for &shared in &split.shared {
                join.best_pairs(split, shared, meter)?;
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

/// The members of a span that have one score in a class.
struct Tier {
    score: i32,
    members: Vec<Member>,
}

/// A choice, cut down to what the innermost loop reads.
#[derive(Clone, Copy)]
struct Member {
    /// Its number in its span.
    number: u32,
    /// Its indices in the tables of the other diagonal.
    indices: [u32; 2],
}

struct Join<'a, 'b> {
    code: &'a Code,
    origin: &'a Row,
    tables: &'a [Vec<i32>],
    /// The highest score in each table.
    tops: [i32; 4],
    best: &'a mut Best<'b>,
}

impl Join<'_, '_> {
    fn record(&self) -> i32 {
        walsh::score_of(self.code, self.best.upper_bound())
    }

    /// Tries the choices over `shared` whose two classes score more than half the record.
    fn best_pairs(&mut self, split: &Split, shared: Choice, meter: &mut Meter) -> Result<(), Stop> {
        let firsts = self.tiers(split, 0, shared, meter)?;
        let seconds = self.tiers(split, 1, shared, meter)?;
        for first in &firsts {
            for second in &seconds {
                let score = first.score + second.score;
                if 2 * score <= self.record() {
                    break;
                }
                for member in &first.members {
                    self.best.tracker.heartbeat(meter.nodes());
                    let half = shared ^ split.own[0].get(member.number);
                    for members in second.members.chunks(BATCH as usize) {
                        meter.spend(members.len() as u64)?;
                        self.try_all(split, (half, score), members, meter);
                    }
                }
            }
        }
        Ok(())
    }

    /// Offers the sums of `half` and a member that beat the record. All of them have this `score`
    /// on the diagonal of `split`.
    fn try_all(
        &mut self,
        split: &Split,
        (half, score): (Choice, i32),
        members: &[Member],
        meter: &mut Meter,
    ) {
        let [(left, x), (right, y)] = split.others().map(|c| (&self.tables[c], half.indices[c]));
        let lacking = self.record() - score;
        for &Member { number, indices: [i, j] } in members {
            if left[(x ^ i) as usize] + right[(y ^ j) as usize] > lacking {
                let choice = half ^ split.own[1].get(number);
                self.best.offer(self.code, &self.code.sum(self.origin, choice.bits), meter);
            }
        }
    }

    /// Sorts the members of one `side` of `split`, plus `shared`, by their score, the highest first.
    /// It leaves out those that not even the best of the other side would make good.
    fn tiers(
        &self,
        split: &Split,
        side: usize,
        shared: Choice,
        meter: &mut Meter,
    ) -> Result<Vec<Tier>, Stop> {
        let (span, class, top) =
            (&split.own[side], split.classes[side], self.tops[split.classes[side]]);
        let least = self.record().div_euclid(2) + 1 - self.tops[split.classes[1 - side]];
        // The scores of a class all have one parity.
        let scores = (least..=top).rev().step_by(2);
        let mut tiers: Vec<_> = scores.map(|score| Tier { score, members: Vec::new() }).collect();
        meter.spend(tiers.len() as u64)?;
        for first in (0..span.len()).step_by(BATCH as usize) {
            let numbers = first..span.len().min(first + BATCH);
            meter.spend(numbers.len() as u64)?;
            for number in numbers {
                let choice = span.get(number);
                let score =
                    self.tables[class][(shared.indices[class] ^ choice.indices[class]) as usize];
                if score >= least {
                    let indices = split.others().map(|other| choice.indices[other]);
                    tiers[(top - score) as usize / 2].members.push(Member { number, indices });
                }
            }
        }
        tiers.retain(|tier| !tier.members.is_empty());
        Ok(tiers)
    }
}
