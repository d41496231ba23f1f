//! A meet in the middle over the four parity classes of cells (even or odd row, even or odd
//! column), for up to 2^64 solutions.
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

/// The most buttons that the meet-in-the-middle search accepts. A round cap, needed because each
/// list of press patterns allocates a bucket for every possible number of presses.
const MAX_BUTTONS: usize = 1 << 18;
/// A safety margin on the length of the shortlists, as a power of two. The cells fall into four
/// classes by the parity of row and column, and each class lists its patterns with the fewest
/// presses. With a null space of dimension `rank`, about one pattern in `2^(rank / 4)` is as short
/// as an average class of the best solution. The first lists hold `2^SLACK_BITS` times that many,
/// which is enough for most random boards.
const SLACK_BITS: usize = 4;
/// The largest Bloom filter, in bytes, that is used alone to screen candidate solutions. Above this
/// size it is quicker to test two smaller filters, which fit the L2 cache.
const MAX_FILTER_BYTES: usize = 1 << 19;
/// How many pairs of shortlist entries are tested between two checks of the search limits. A round
/// figure.
const BATCH: usize = 1 << 14;

/// One of the four classes of cells, by the parity of row and column. Its score (unpressed buttons
/// minus pressed ones) is a function of the `bits` independent bits that determine its presses.
/// `terms` are that function's Walsh-Hadamard coefficients, without the constant term.
struct Class {
    terms: Vec<Term>,
    bits: usize,
}

pub(super) struct ParityClasses {
    origin: Row,
    /// The score of the buttons that are the same in every solution: unpressed minus pressed.
    constant: i32,
    classes: [Class; 4],
    /// The cells fall into four classes by the parity of their row and column. For each of the 12
    /// ordered pairs of classes, the tables that recover a solution from its presses in those two.
    pairs: Vec<Pair>,
    /// Sets the length of the shortlists in the first pass. Each class of cells keeps the fraction
    /// `1 / 2^rarity` of its possible press patterns, taking those with the fewest presses.
    pub(super) rarity: usize,
}

impl ParityClasses {
    /// Prepares a meet-in-the-middle search of the coset of `origin`, over four classes of cells by
    /// the parity of row and column. Returns `None` unless the code is binary and small enough, the
    /// presses in each class have at most 32 degrees of freedom, and the presses in any two classes
    /// are shared by only a few solutions.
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

    /// The estimated cost of `search` in nodes. Evaluating the possible press patterns of each
    /// class of cells costs one node for every 16, and each pattern that is kept in a shortlist
    /// costs 64.
    pub(super) fn nodes(&self) -> u64 {
        let entries: u64 = self.classes.iter().map(|class| 1 << class.bits).sum();
        entries / 16 + 64 * (entries >> self.rarity)
    }

    pub(super) fn search(&self, best: &mut Best<'_>, job: &mut Job<'_>) -> Result<(), Stop> {
        // Each of the four shortlists may take a sixth of the memory, which leaves a third for
        // matching their entries against each other.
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

/// Returns a GF(2) basis of the span of the bit masks `Term::signature` in `terms`, and replaces
/// each mask by its coordinates in that basis.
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

/// A quick test that rejects most candidate solutions by their presses in one `class` of cells. The
/// Bloom `filter` holds the indices of the class's patterns with few presses, and `indices` holds
/// the candidates' pattern indices in that class.
struct Sieve<'a> {
    filter: &'a Filter,
    class: usize,
    indices: Vec<u32>,
}

/// A join that is yet to be done between two tiers, each from a different class of cells. A tier is
/// the class's shortlisted patterns with one particular number of presses. A heap of these puts the
/// highest `bound` first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    /// An upper bound on the score (unpressed buttons minus pressed ones) of the solutions that
    /// this join seeks. It is `a + 3b`: the two joined classes of cells score `a` and `b`, and each
    /// of the other two at most `b`.
    bound: i32,
    /// An index into `ParityClasses::pairs`.
    pair: usize,
    /// The positions of the two tiers (groups of equal score), each in its own class's shortlist.
    tiers: [usize; 2],
}

/// One pass of the meet-in-the-middle search. It combines short press patterns, listed for each of
/// four classes of cells (by the parity of row and column), into whole solutions.
struct Join<'a, 'b> {
    plan: &'a ParityClasses,
    lists: &'a [Shortlist],
    best: &'a mut Best<'b>,
}

impl<'a> Join<'a, '_> {
    /// The least score with which a solution beats the best so far. The score is unpressed buttons
    /// minus pressed ones, summed over the four classes of cells, without `plan.constant`.
    fn goal(&self) -> i32 {
        walsh::score_of(self.best.code, self.best.upper_bound()) - self.plan.constant + 1
    }

    /// Tries each solution whose press patterns in its two best classes of cells are both
    /// shortlisted, unless a bound rules it out. The best classes are those with the highest score
    /// (unpressed buttons minus pressed ones). Returns `true` if no solution outside the lists can
    /// beat the best one found.
    fn run(&mut self, job: &mut Job<'_>) -> Result<bool, Stop> {
        // A tier is the shortlist entries of one class of cells that have equal score. Pairs of
        // tiers are joined highest score first, so that a good solution is known before the large
        // tiers come up. For each tier `i` of a pair's first class, the heap holds the next tier
        // `j` of its second class.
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

    /// Tries each solution whose two best classes of cells (most unpressed buttons minus pressed
    /// ones) are those of `pair`, with a press pattern from each of the two `tiers`. Two patterns
    /// belong to one solution only if `Pair::syndrome` is equal for both, so they are matched by
    /// sorting and binary search.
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

    /// Bloom filters of the press patterns in one or both of the two classes of cells outside
    /// `pair`. They screen solutions that score `a` and `b` (unpressed buttons minus pressed ones)
    /// in the classes of `pair`, and at most `b` in each other class. To beat the best so far, such
    /// a solution must pass one of the filters. The result is empty if patterns that no filter
    /// holds could also score enough.
    fn filters(&self, pair: &Pair, [a, b]: [i32; 2]) -> Vec<&'a Filter> {
        let lists = pair.others.map(|class| &self.lists[class]);
        let lacking = self.goal() - a - b;
        // The two classes outside `pair` must score `lacking` together. Neither scores more than
        // `b`, so the first of them must score at least `lacking - b`.
        let single =
            lists[0].filter(lacking - b).filter(|filter| filter.bytes() <= MAX_FILTER_BYTES);
        // If that filter is missing or too large, use the fact that one of the two classes must
        // score at least half of `lacking`.
        let both = || lists.iter().map(|list| list.filter((lacking + 1).div_euclid(2))).collect();
        single.map(|filter| vec![filter]).or_else(both).unwrap_or_default()
    }

    /// Counts the presses of the solution that `choice` selects, and keeps it if it is the best.
    /// `a` and `b` are its scores (unpressed buttons minus pressed ones) in the two classes of
    /// cells in `pair`. The count is skipped if the other two classes cannot score enough to beat
    /// the best solution so far.
    fn try_choice(
        &mut self,
        pair: &Pair,
        [a, b]: [i32; 2],
        choice: Choice,
        job: &mut Job<'_>,
    ) -> Result<(), Stop> {
        job.meter.spend(16)?;
        let bound = |class: usize| self.lists[class].upper_bound(choice.indices[class]).min(b);
        // Prune unless the two classes outside `pair` can raise the score from `a + b` to the goal.
        let lacking = self.goal() - a - b - bound(pair.others[0]);
        if lacking <= b && lacking <= bound(pair.others[1]) {
            let code = self.best.code;
            job.meter.spend(u64::from(choice.bits.count_ones()) * code.nodes_each() / 2)?;
            self.best.offer(&code.sum(&self.plan.origin, choice.bits), job);
        }
        Ok(())
    }
}
