//! The roots of the lit-only search: short solutions of the game in which any cell may be pressed.

use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::model::Grid;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{GrayCode, Particular, System};
use crate::flip::solve::min_weight;
use crate::{Never, Outcome, Stop};

/// For each goal state, the most solutions of the linear system that are enumerated as starts for
/// IDA*. With more, only the shortest is found, by minimum-weight decoding. A round cap.
const MAX_COSET: u64 = 1 << 20;

/// A root of IDA*: the press counts of a solution that ignores the lit-only rule.
pub(super) struct Root {
    pub(super) owed: Grid,
    /// The index of the goal state that this solution leads to, which goes into the Zobrist key.
    pub(super) target: usize,
}

pub(super) struct Roots {
    /// The solutions that IDA* starts from. The one with the fewest presses is first, and the rest
    /// are unsorted.
    pub(super) list: Vec<Root>,
    /// A lower bound on the presses of every solution of the linear system (which ignores the
    /// lit-only rule) that is not in `list`.
    pub(super) others: u64,
}

impl Roots {
    /// Lists the solutions in the cosets of `starts` that have fewer than `upper_bound` presses,
    /// ignoring the lit-only rule. If the cosets are too large to enumerate, lists only the
    /// shortest solution.
    pub(super) fn below(
        upper_bound: u64,
        system: System<'_>,
        starts: &[Particular],
        job: &mut Job<'_>,
    ) -> Result<Self, Stop> {
        if min_weight::size_of_span(&system.orders()) <= MAX_COSET {
            return Self::all(upper_bound, system, starts, &mut job.meter);
        }
        let seed = job.random.next_u64();
        let lightest = job.nested(|job| {
            job.random = Random::new(seed);
            min_weight::search::<Never>(system, starts.to_vec(), false, job)
        });
        let lightest = match lightest {
            Outcome::Solved(lightest) => lightest,
            Outcome::Stopped { reason, .. } => return Err(reason),
        };
        // Any other solution for the same goal state differs from `lightest` by a nonzero null
        // vector, so the minimum distance bounds its presses from below (the triangle inequality).
        let apart = if starts.len() == 1 { system.least_quiet_presses() } else { 0 };
        let others = lightest.presses().max(apart.saturating_sub(lightest.presses()));
        Ok(Self { list: vec![Root { owed: lightest.grid().clone(), target: 0 }], others })
    }

    fn all(
        upper_bound: u64,
        system: System<'_>,
        starts: &[Particular],
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let orders = system.orders();
        let colours = system.rules.colours();
        let mut list = Vec::new();
        let bytes = starts.first().map_or(0, |start| start.grid.bytes());
        let nodes_each = if colours == 2 { 8 + bytes / 16 } else { 16 + 2 * bytes } as u64;
        meter.charge(orders.len().saturating_mul(bytes))?;
        let generators = (0..orders.len()).map(|index| system.generator(index, meter));
        let generators = generators.collect::<Result<Vec<_>, _>>()?;
        for (target, start) in starts.iter().enumerate() {
            let mut owed = start.grid.clone();
            let mut gray_code = GrayCode::new(&orders, colours);
            loop {
                meter.spend(nodes_each)?;
                if owed.total() < upper_bound {
                    meter.charge(bytes)?;
                    meter.reserve(&mut list, 1)?;
                    list.push(Root { owed: owed.clone(), target });
                }
                let Some((generator, times)) = gray_code.next() else { break };
                owed.add(&generators[generator], times, colours);
            }
        }
        if let Some(lightest) = (0..list.len()).min_by_key(|&place| list[place].owed.total()) {
            list.swap(0, lightest);
        }
        Ok(Self { list, others: upper_bound })
    }
}
