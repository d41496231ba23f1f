//! A meet in the middle over the four parity classes of cells, for up to 2^64 solutions.
//!
//! A cell's class is given by `x % 2` and `y % 2`. On a classic board, the presses in one class
//! depend on only about half of the null space's dimensions, and any two classes nearly determine
//! the solution. A class scores its unpressed buttons minus its pressed ones. If a solution's
//! classes score `a >= b >= c >= d`, it beats the best score so far only if `a + 3b` does, and few
//! pairs of entries are that high. So each class gets a `shortlist` of its highest-scoring entries,
//! and the lists are joined two at a time. The result is optimal if the lists reach down to every
//! `b` that could suffice. Otherwise the search repeats with longer lists.

use std::collections::BinaryHeap;
use std::iter::zip;

use super::choices::{Choice, Pair};
use super::code::Best;
use super::components::Component;
use super::shortlist::{BYTES_PER_ENTRY, Filter, Shortlist, Tier, sift};
use super::walsh::{self, Term};
use crate::Stop;
use crate::core::meter::Meter;
use crate::flip::model::kernels::ones;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::Row;

/// The longest code, in buttons, that this method accepts. A round cap, needed because a shortlist
/// allocates a bucket for every possible score.
const MAX_BUTTONS: usize = 1 << 18;
/// The first shortlists keep `2^SLACK_BITS` times the expected need, which is enough for most
/// random boards. The expected need is one entry in `2^(rank / 4)`: about that many reach the score
/// of an average class of the best solution.
const SLACK_BITS: usize = 4;
/// The largest Bloom filter, in bytes, that a join uses alone. A larger filter is slower than two
/// that fit the L2 cache.
const MAX_FILTER_BYTES: usize = 1 << 19;
/// How many pairs of list entries a join tests between two checks of the limits. A round figure.
const BATCH: usize = 1 << 14;

/// The score function of one parity class, as Walsh-Hadamard terms over the `bits` independent bits
/// that the score depends on. The constant term is left out.
struct Class {
    terms: Vec<Term>,
    bits: usize,
}

pub(super) struct ParityClasses {
    origin: Row,
    /// The score of the buttons that are the same in every solution: unpressed minus pressed.
    constant: i32,
    classes: [Class; 4],
    /// The join tables of all 12 ordered pairs of classes.
    pairs: Vec<Pair>,
    /// The first shortlist of each class holds one in `2^rarity` of the class's entries.
    pub(super) rarity: usize,
}

impl ParityClasses {
    /// Prepares the meet in the middle for the coset of `origin`. Returns `None` unless the code is
    /// binary and small enough, each class depends on at most 32 bits, and any two classes nearly
    /// determine the solution.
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
        // XOR with 1, 2 and 3 maps any class to the other three, so this lists every ordered pair
        // of classes, followed by the two classes that remain.
        let offsets = [[0, 1, 2, 3], [0, 2, 3, 1], [0, 3, 1, 2]];
        let orders = (0..4).flat_map(|first| offsets.map(|order| order.map(|by| first ^ by)));
        let pairs: Option<_> = orders.map(|order| Pair::new(order, &units)).collect();
        let rarity = (rank / 4).saturating_sub(SLACK_BITS);
        Ok(pairs.map(|pairs| Self { origin: origin.clone(), constant, classes, pairs, rarity }))
    }

    /// The estimated cost of `search` in nodes: one for every 16 entries scanned, and 64 for each
    /// entry kept in a shortlist.
    pub(super) fn nodes(&self) -> u64 {
        let entries: u64 = self.classes.iter().map(|class| 1 << class.bits).sum();
        entries / 16 + 64 * (entries >> self.rarity)
    }

    pub(super) fn search(&self, best: &mut Best<'_>, job: &mut Job<'_>) -> Result<(), Stop> {
        // Each of the four shortlists may take a sixth of the memory, which leaves a third for
        // joins.
        let most = (job.meter.bytes_left() / 6 / BYTES_PER_ENTRY) as u64;
        for round in 0.. {
            let wanted = |class: &Class| 1_u64 << (class.bits + 2 * round) >> self.rarity;
            let is_proved = job.scoped(|job| {
                let mut lists = Vec::new();
                for class @ Class { terms, bits } in &self.classes {
                    let capacity = wanted(class).min(most) as usize;
                    lists.push(Shortlist::new(terms, *bits, capacity, job)?);
                }
                Join { plan: self, lists: &lists, best }.run(job)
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

/// Returns a GF(2) basis of the terms' signatures, and replaces each signature by its coordinates
/// in that basis.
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

/// The Bloom filter of a parity class, and the indices in that class that a join tests against it.
struct Sieve<'a> {
    filter: &'a Filter,
    class: usize,
    indices: Vec<u32>,
}

/// Two tiers that are yet to be joined. The heap of these puts the highest `bound` first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    /// The most that all four classes of a solution from these tiers can score: `a + 3b`.
    bound: i32,
    /// An index into `ParityClasses::pairs`.
    pair: usize,
    /// The tier's index in the shortlist of each of the pair's classes.
    tiers: [usize; 2],
}

/// One pass of the meet in the middle, over the shortlists of all four parity classes.
struct Join<'a, 'b> {
    plan: &'a ParityClasses,
    lists: &'a [Shortlist],
    best: &'a mut Best<'b>,
}

impl<'a> Join<'a, '_> {
    /// The least sum of the four class scores that beats the best solution so far.
    fn goal(&self) -> i32 {
        walsh::score_of(self.best.code, self.best.upper_bound()) - self.plan.constant + 1
    }

    /// Tries each promising solution whose two highest-scoring classes are in the shortlists.
    /// Returns `true` if no solution outside the lists can beat the best one found.
    fn run(&mut self, job: &mut Job<'_>) -> Result<bool, Stop> {
        // Pairs of tiers (entries of equal score) are joined best first, so that the bound tightens
        // before the large tiers come up. For each tier `i` of a pair's first class, the heap holds
        // the next tier `j` of its second class.
        let Self { plan, lists, .. } = *self;
        let pending = |pair: usize, tiers @ [i, j]: [usize; 2]| {
            let [first, second] = plan.pairs[pair].classes.map(|class| &lists[class].tiers);
            Some(Pending { bound: first[i].score + 3 * second.get(j)?.score, pair, tiers })
        };
        let mut queue = BinaryHeap::new();
        for (pair, &Pair { classes: [a, b], .. }) in plan.pairs.iter().enumerate() {
            for (i, first) in lists[a].tiers.iter().enumerate() {
                let j = lists[b].tiers.partition_point(|tier| (tier.score, b) > (first.score, a));
                queue.extend(pending(pair, [i, j]));
            }
        }
        while let Some(next) = queue.pop().filter(|next| next.bound >= self.goal()) {
            let Pending { pair, tiers: [i, j], .. } = next;
            let [a, b] = plan.pairs[pair].classes;
            self.join(&plan.pairs[pair], [&lists[a].tiers[i], &lists[b].tiers[j]], job)?;
            queue.extend(pending(pair, [i, j + 1]));
        }
        let top = |list: &Shortlist| list.tiers.first().map_or(list.ceiling, |tier| tier.score);
        let top = self.lists.iter().map(top).max().unwrap_or_default();
        Ok(self.lists.iter().all(|list| list.is_complete || top + 3 * list.ceiling < self.goal()))
    }

    /// Tries each solution whose best and second-best classes are those of `pair`, with indices
    /// from the two `tiers`. The indices are matched on their syndromes, by sorting and binary
    /// search.
    fn join(&mut self, pair: &Pair, tiers: [&Tier; 2], job: &mut Job<'_>) -> Result<(), Stop> {
        let [firsts, seconds] = tiers.map(|tier| &tier.indices);
        let scores = tiers.map(|tier| tier.score);
        job.meter.check_fits(seconds.len() * (size_of::<Choice>() + size_of::<[u32; 2]>()))?;
        job.meter.spend(64 + 4 * seconds.len() as u64)?;
        let mut seconds: Vec<_> = seconds.iter().map(|&index| pair.share(1, index)).collect();
        seconds.sort_unstable_by_key(|&share| pair.syndrome(share));
        let indices_in = |class: usize| seconds.iter().map(|share| share.indices[class]).collect();
        let sieve = |(filter, class)| Sieve { filter, class, indices: indices_in(class) };
        let sieves: Vec<_> = zip(self.filters(pair, scores), pair.others).map(sieve).collect();
        let mut places = Vec::new();
        let firsts = firsts.iter().map(|&index| pair.share(0, index));
        for first in firsts.flat_map(|first| pair.kernel.iter().map(move |&free| first ^ free)) {
            job.meter.spend(16)?;
            let start = seconds.partition_point(|&s| pair.syndrome(s) < pair.syndrome(first));
            let end = seconds.partition_point(|&s| pair.syndrome(s) <= pair.syndrome(first));
            for batch in (start..end).step_by(BATCH).map(|start| start..end.min(start + BATCH)) {
                if sieves.is_empty() {
                    places.extend(0..batch.len());
                }
                for Sieve { filter, class, indices } in &sieves {
                    job.meter.spend(batch.len() as u64 / 2)?;
                    sift(filter, first.indices[*class], &indices[batch.clone()], &mut places);
                }
                for place in places.drain(..) {
                    self.try_choice(pair, scores, first ^ seconds[batch.start + place], job)?;
                }
                job.heartbeat();
            }
        }
        Ok(())
    }

    /// Bloom filters for the third class, or for the third and the fourth. A solution whose two
    /// best classes score `a` and `b` must pass one of the filters to beat the best solution so
    /// far. The result is empty if entries outside the shortlists could also score enough.
    fn filters(&self, pair: &Pair, [a, b]: [i32; 2]) -> Vec<&'a Filter> {
        let lists = pair.others.map(|class| &self.lists[class]);
        let lacking = self.goal() - a - b;
        // The fourth class scores at most `b`, so the third must score at least `lacking - b`.
        let single =
            lists[0].filter(lacking - b).filter(|filter| filter.bytes() <= MAX_FILTER_BYTES);
        // If that filter is missing or too large, use the fact that one of the two classes must
        // score at least half of `lacking`.
        let both = || lists.iter().map(|list| list.filter((lacking + 1).div_euclid(2))).collect();
        single.map(|filter| vec![filter]).or_else(both).unwrap_or_default()
    }

    /// Computes the weight of the solution for `choice` and offers it as the best, unless the
    /// shortlists' upper bounds for the other two classes show that it cannot score enough.
    fn try_choice(
        &mut self,
        pair: &Pair,
        [a, b]: [i32; 2],
        choice: Choice,
        job: &mut Job<'_>,
    ) -> Result<(), Stop> {
        job.meter.spend(16)?;
        let bound = |class: usize| self.lists[class].upper_bound(choice.indices[class]).min(b);
        // Bound pruning: the other two classes must be able to score what is lacking.
        let lacking = self.goal() - a - b - bound(pair.others[0]);
        if lacking <= b && lacking <= bound(pair.others[1]) {
            let code = self.best.code;
            job.meter.spend(u64::from(choice.bits.count_ones()) * code.nodes_each() / 2)?;
            self.best.offer(&code.sum(&self.plan.origin, choice.bits), job);
        }
        Ok(())
    }
}
