//! Greedy placement with restarts, and large neighbourhood search.
//!
//! 1. `evidence`: `nearest_mates` lists each side's best mates, and `calibration` learns from their
//!    ranks how to score a cost.
//! 2. `placer`: `growth` extends a `partial_assembly` from one piece, within its `bounds`, by what the
//!    `chooser` picks for each spot.
//! 3. `lns`: `segments` finds the parts that hold together, and the rest is lifted and grown again.
//! 4. `completion`: if the flat sides count up to a whole frame, every piece is laid.
//! 5. `finish`: `other_blocks` assembles what is left, and each join is judged.

mod bounds;
mod calibration;
mod chooser;
mod completion;
mod evidence;
mod finish;
mod growth;
mod lns;
mod metered_cost;
mod nearest_mates;
mod other_blocks;
mod partial_assembly;
mod placer;
mod segments;

use evidence::Evidence;
use metered_cost::{Halt, MeteredCost};
use partial_assembly::PartialAssembly;
use placer::Placer;
pub(super) use placer::Rules;

use super::assembly::Assembly;
use super::cost::EdgeCost;
use super::error::AssemblyError;
use super::progress::AssemblyProgress;
use crate::core::meter::Meter;
use crate::{Never, Outcome};

pub(super) fn run(
    costs: &dyn EdgeCost,
    rules: Rules,
    meter: Meter,
    progress: &mut dyn FnMut(&AssemblyProgress),
) -> Result<Outcome<Assembly, Never>, AssemblyError> {
    let prepare = || -> Result<_, Halt> {
        let mut costs = MeteredCost::new(costs, rules.turns, meter, progress)?;
        Ok((Evidence::gather(&mut costs)?, costs))
    };
    let (halt, best) = match prepare() {
        Ok((evidence, mut costs)) => {
            let best = PartialAssembly::new(costs.pieces());
            let mut placer = Placer { costs: &mut costs, evidence: &evidence, rules, best };
            let result = lay_main_block(&mut placer);
            match finish::finish(placer, result) {
                (assembly, Ok(())) => return Ok(Outcome::Solved(assembly)),
                (assembly, Err(halt)) => (halt, Some(assembly)),
            }
        }
        Err(halt) => (halt, None),
    };
    match halt {
        Halt::Stopped(reason) => Ok(Outcome::Stopped { reason, best }),
        Halt::Failed(error) => Err(error),
    }
}

fn lay_main_block(placer: &mut Placer<'_, '_>) -> Result<(), Halt> {
    // Every piece can be laid only once the size is known.
    let is_complete = placer.rules.complete;
    placer.rules.complete &= placer.rules.size.is_some();
    placer.start()?;
    lns::improve(placer)?;
    if !placer.rules.complete {
        completion::reach_corners(placer)?;
        completion::fill_frame(placer, is_complete)?;
    }
    Ok(())
}
