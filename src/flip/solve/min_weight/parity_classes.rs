//! A meet in the middle over the four parity classes of cells, for up to 2^64 solutions.
//!
//! On a classic board, the presses in one class depend on only about half of the generators, and
//! any two classes all but fix the solution. Let a solution's classes score `a >= b >= c >= d`. To
//! beat the record, `a + 3b` must exceed it, and few pairs of entries are that high. So each class
//! gets a `shortlist` of its highest entries, and the lists are joined two at a time. The result is
//! proved if the lists reach down to every `b` that could do. If not, longer lists are made.

use std::collections::BinaryHeap;

use super::choices::{Choice, Pair};
use super::code::{Best, Code};
use super::components::Component;
use super::shortlist::{BYTES_PER_ENTRY, Filter, Shortlist, Tier, sift};
use super::walsh::{self, Term};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::ones;
use crate::flip::solve::linear::Row;

/// A list has a tier for every possible score, so the buttons must not be too many.
const MAX_BUTTONS: usize = 1 << 18;
/// About one entry in `2^(rank / 4)` has the score that an average class of the best solution has.
/// The first lists hold 2 to this power times as many, which is enough for most random boards.
const SLACK_BITS: usize = 4;
/// Beyond this size, one filter is slower than two that fit the second-level cache.
const MAX_FILTER_BYTES: usize = 1 << 19;
/// Pairs of entries between two looks at the limits.
const BATCH: usize = 1 << 14;

/// The terms of a class over the few bits that it depends on, without its constant term.
struct Class {
    terms: Vec<Term>,
    bits: usize,
}

pub(super) struct ParityClasses {
    origin: Row,
    /// The score of the buttons that no quiet pattern presses.
    constant: i32,
    classes: [Class; 4],
    /// Each pair of classes, in both orders.
    pairs: Vec<Pair>,
    /// The first list of each class holds one in 2 to this power of its entries.
    pub(super) rarity: usize,
}

impl ParityClasses {
    /// `None` unless each class depends on few generators, and any two all but fix the others.
    pub(super) fn plan(
        component: &Component,
        origin: &Row,
        meter: &mut Meter,
    ) -> Result<Option<Self>, Stop> {
        let code = &component.code;
        let rank = code.generators.len();
        if !code.ring.is_binary() || rank > u64::BITS as usize || code.length > MAX_BUTTONS {
            return Ok(None);
        }
        let mut units: Vec<_> =
            (0..rank).map(|bit| Choice { bits: 1 << bit, indices: [0; 4] }).collect();
        let mut constant = 0;
        let mut classes = walsh::terms(code, origin, |entry| component.class_of(entry), meter)?
            .map(|terms| Class { terms, bits: 0 });
        for (class, Class { terms, bits }) in classes.iter_mut().enumerate() {
            meter.check()?;
            constant += terms.extract_if(.., |t| t.signature == 0).map(|t| t.count).sum::<i32>();
            let basis = rewrite_in_own_basis(terms);
            if basis.len() > u32::BITS as usize {
                return Ok(None);
            }
            *bits = basis.len();
            for (place, &signature) in basis.iter().enumerate() {
                ones(signature).for_each(|generator| units[generator].indices[class] |= 1 << place);
            }
        }
        // Whichever class is first, the other three are its sums with 1, 2 and 3.
        let offsets = [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]];
        let orders = (0..4).flat_map(|first| offsets.map(|order| order.map(|by| first ^ by)));
        let pairs: Option<_> = orders.map(|order| Pair::new(order, &units)).collect();
        let rarity = (rank / 4).saturating_sub(SLACK_BITS);
        Ok(pairs.map(|pairs| Self { origin: origin.clone(), constant, classes, pairs, rarity }))
    }

    /// About what `search` costs: a node for 16 entries of a scan, and 64 for an entry of a list.
    pub(super) fn nodes(&self) -> u64 {
        let entries: u64 = self.classes.iter().map(|class| 1 << class.bits).sum();
        entries / 16 + 64 * (entries >> self.rarity)
    }

    pub(super) fn search(
        &self,
        code: &Code,
        best: &mut Best<'_>,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        // The joins need room too, so each list may take a sixth of the memory.
        let most = (meter.room() / 6 / BYTES_PER_ENTRY) as u64;
        for round in 0.. {
            let wanted = |class: &Class| 1_u64 << (class.bits + 2 * round) >> self.rarity;
            let is_proved = meter.scoped(|meter| {
                let mut lists = Vec::new();
                for class @ Class { terms, bits } in &self.classes {
                    let capacity = wanted(class).min(most) as usize;
                    lists.push(Shortlist::new(terms, *bits, capacity, best.tracker, meter)?);
                }
                Join { plan: self, code, lists: &lists, best }.run(meter)
            })?;
            if is_proved {
                return Ok(());
            }
            if self.classes.iter().all(|class| wanted(class) >= most) {
                break;
            }
        }
        Err(Stop::Memory)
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

struct Join<'a, 'b> {
    plan: &'a ParityClasses,
    code: &'a Code,
    lists: &'a [Shortlist],
    best: &'a mut Best<'b>,
}

impl<'a> Join<'a, '_> {
    /// The least sum of the four scores that beats the record.
    fn goal(&self) -> i32 {
        walsh::score_of(self.code, self.best.upper_bound()) - self.plan.constant + 1
    }

    /// Tries each solution whose best two classes are listed. Tells whether no other can beat the
    /// record.
    fn run(&mut self, meter: &mut Meter) -> Result<bool, Stop> {
        // Best first, so that the record rises before the large tiers come up. The queue holds each
        // first tier with the next of its second tiers, by their places in the lists.
        let (plan, lists) = (self.plan, self.lists);
        let entry = |number: usize, [i, j]: [usize; 2]| {
            let [first, second] = plan.pairs[number].classes.map(|class| &lists[class].tiers);
            Some((first[i].score + 3 * second.get(j)?.score, (number, [i, j])))
        };
        let mut queue = BinaryHeap::new();
        for (number, &Pair { classes: [a, b], .. }) in plan.pairs.iter().enumerate() {
            for (i, first) in lists[a].tiers.iter().enumerate() {
                let j = lists[b].tiers.partition_point(|tier| (tier.score, b) > (first.score, a));
                queue.extend(entry(number, [i, j]));
            }
        }
        while let Some((_, (number, [i, j]))) = queue.pop().filter(|top| top.0 >= self.goal()) {
            let pair @ &Pair { classes: [a, b], .. } = &plan.pairs[number];
            self.join(pair, [&lists[a].tiers[i], &lists[b].tiers[j]], meter)?;
            queue.extend(entry(number, [i, j + 1]));
        }
        let top = |list: &Shortlist| list.tiers.first().map_or(list.ceiling, |tier| tier.score);
        let top = self.lists.iter().map(top).max().unwrap_or_default();
        Ok(self.lists.iter().all(|list| list.is_complete || top + 3 * list.ceiling < self.goal()))
    }

    /// Tries each solution whose best and second best classes are those of `pair`, in these
    /// `tiers`.
    fn join(&mut self, pair: &Pair, tiers: [&Tier; 2], meter: &mut Meter) -> Result<(), Stop> {
        let [firsts, seconds] = tiers.map(|tier| &tier.indices);
        let scores = tiers.map(|tier| tier.score);
        meter.hold(seconds.len() * (size_of::<Choice>() + size_of::<[u32; 2]>()))?;
        meter.spend(64 + 4 * seconds.len() as u64)?;
        let mut seconds: Vec<_> = seconds.iter().map(|&index| pair.share(1, index)).collect();
        seconds.sort_unstable_by_key(|&share| pair.syndrome(share));
        let indices_in = |class: usize| seconds.iter().map(|share| share.indices[class]).collect();
        let sieves: Vec<(_, _, Vec<_>)> = (self.filters(pair, scores).into_iter().zip(pair.others))
            .map(|(filter, class)| (filter, class, indices_in(class)))
            .collect();

        let mut places = Vec::new();
        let firsts = firsts.iter().map(|&index| pair.share(0, index));
        for first in firsts.flat_map(|first| pair.kernel.iter().map(move |&free| first ^ free)) {
            meter.spend(16)?;
            let start = seconds.partition_point(|&s| pair.syndrome(s) < pair.syndrome(first));
            let end = seconds.partition_point(|&s| pair.syndrome(s) <= pair.syndrome(first));
            for batch in (start..end).step_by(BATCH).map(|start| start..end.min(start + BATCH)) {
                if sieves.is_empty() {
                    places.extend(0..batch.len());
                }
                for (filter, class, indices) in &sieves {
                    meter.spend(batch.len() as u64 / 2)?;
                    sift(filter, first.indices[*class], &indices[batch.clone()], &mut places);
                }
                for place in places.drain(..) {
                    self.try_choice(pair, scores, first ^ seconds[batch.start + place], meter)?;
                }
                self.best.tracker.heartbeat(meter.nodes());
            }
        }
        Ok(())
    }

    /// Filters for the third class, or for the third and the fourth. A solution whose best classes
    /// have the scores `a` and `b` passes one of them if it beats the record. There are none if
    /// even entries that are not listed could do.
    fn filters(&self, pair: &Pair, [a, b]: [i32; 2]) -> Vec<&'a Filter> {
        let lists = pair.others.map(|class| &self.lists[class]);
        let lacking = self.goal() - a - b;
        // The fourth class scores at most `b`, so the third must score the rest.
        let single =
            lists[0].filter(lacking - b).filter(|filter| filter.bytes() <= MAX_FILTER_BYTES);
        // Where that rules out too little, one of the two must still score half.
        let both = || lists.iter().map(|list| list.filter((lacking + 1).div_euclid(2))).collect();
        single.map(|filter| vec![filter]).or_else(both).unwrap_or_default()
    }

    /// Weighs `choice`, unless the lists of the other two classes show that it scores too little.
    fn try_choice(
        &mut self,
        pair: &Pair,
        [a, b]: [i32; 2],
        choice: Choice,
        meter: &mut Meter,
    ) -> Result<(), Stop> {
        meter.spend(16)?;
        let bound = |class: usize| self.lists[class].upper_bound(choice.indices[class]).min(b);
        let lacking = self.goal() - a - b - bound(pair.others[0]);
        if lacking <= b && lacking <= bound(pair.others[1]) {
            meter.spend(u64::from(choice.bits.count_ones()) * self.code.nodes_each() / 2)?;
            self.best.offer(self.code, &self.code.sum(&self.plan.origin, choice.bits), meter);
        }
        Ok(())
    }
}
