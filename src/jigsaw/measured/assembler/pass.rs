//! One pass of the assembler: the pipeline of stages from a cost function to an assembly.

use super::draft::{Draft, Rules};
use super::evidence::Evidence;
use super::metered_cost::{AssemblyProgress, Halt, MeteredCost};
use super::{completion, finish, lns};
use crate::core::meter::Meter;
use crate::jigsaw::measured::assembly::Assembly;
use crate::jigsaw::measured::costs::EdgeCost;
use crate::jigsaw::model::PieceSide;

/// A stage of the pipeline. It borrows the previous draft and returns a new one, so the previous
/// draft survives if a limit stops the stage.
type Stage<'a, 'e> = &'a dyn Fn(&mut MeteredCost<'_>, &Draft<'e>) -> Result<Draft<'e>, Halt>;

/// The result of one run of the assembler's pipeline.
pub(super) struct Pass {
    pub(super) assembly: Assembly,
    pub(super) best_buddies: Vec<[PieceSide; 2]>,
    /// The limit or error that cut the run short, if any.
    pub(super) end: Result<(), Halt>,
}

impl Pass {
    /// Runs every stage with `cost`. Returns an error only if the run is halted before any piece is
    /// laid; a later halt is recorded in `end`.
    pub(super) fn run(
        cost: &dyn EdgeCost,
        rules: Rules,
        meter: &mut Meter,
        progress: &mut dyn FnMut(&AssemblyProgress),
    ) -> Result<Self, Halt> {
        let costs = &mut MeteredCost::new(cost, rules.turns, meter, progress)?;
        let evidence = Evidence::gather(costs)?;
        let (mut draft, mut end) = Draft::empty(&evidence, rules).with_restarts(costs);
        let stages: [Stage<'_, '_>; 5] = [
            &lns::regrow,
            &lns::patch,
            &completion::reach_corners,
            &|costs, draft| completion::fill_frame(costs, draft, rules.complete),
            &lns::swap_misfits,
        ];
        for stage in stages {
            end = end.and_then(|()| stage(costs, &draft)).map(|next| draft = next);
        }
        let (assembly, end) = finish::finish(costs, draft, rules.complete, end);
        Ok(Self { assembly, best_buddies: evidence.mates.best_buddies().collect(), end })
    }
}
