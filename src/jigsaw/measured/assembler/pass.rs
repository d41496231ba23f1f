//! One pass of the assembler: the pipeline of stages from a cost function to an assembly.

use super::draft::{Draft, Rules};
use super::evidence::Evidence;
use super::metered_cost::{Halt, MeteredCost};
use super::{completion, finish, lns};
use crate::jigsaw::measured::assembly::Assembly;
use crate::jigsaw::model::PieceSide;

/// A stage of the pipeline, which improves the draft.
type Stage<'a> = &'a dyn Fn(&mut MeteredCost<'_>, &mut Draft<'_>) -> Result<(), Halt>;

/// The result of one run of the assembler's pipeline.
pub(super) struct Pass {
    pub(super) assembly: Assembly,
    pub(super) best_buddies: Vec<[PieceSide; 2]>,
    /// The limit or error that cut the run short, if any.
    pub(super) end: Result<(), Halt>,
}

impl Pass {
    /// Runs every stage of the assembler with `costs`. Returns an error only if a limit or a
    /// failure halts the run before any piece is laid; a later halt is recorded in the result's
    /// `end`.
    pub(super) fn run(costs: &mut MeteredCost<'_>, rules: Rules) -> Result<Self, Halt> {
        let evidence = Evidence::gather(costs)?;
        let mut draft = Draft::empty(&evidence, rules);
        let mut end = draft.grow_with_restarts(costs);
        let stages: [Stage<'_>; 5] = [
            &lns::regrow,
            &lns::patch,
            &completion::reach_corners,
            &|costs, draft| completion::fill_frame(costs, draft, rules.complete),
            &lns::swap_misfits,
        ];
        for stage in stages {
            // A stage works on a copy, so that the last whole draft survives if a limit stops it.
            end = end.and_then(|()| {
                let mut next = draft.clone();
                stage(costs, &mut next).map(|()| draft = next)
            });
        }
        let (assembly, end) = finish::finish(costs, draft, rules.complete, end);
        Ok(Self { assembly, best_buddies: evidence.mates.best_buddies().collect(), end })
    }
}
