//! Self-training: learns a [`Metric`] from the likeliest joins, and assembles again by it.

use super::draft::Rules;
use super::metered_cost::{AssemblyProgress, Halt, MeteredCost};
use super::metric::Metric;
use super::nearest_mates::MateFinder;
use super::pass::Pass;
use crate::core::meter::Meter;
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::measured::costs::EdgeCost;
use crate::jigsaw::model::PieceSide;

/// The most times that a metric is learned from best buddies alone, before any pass uses it.
const MAX_WARM_UPS: usize = 8;
/// The most passes with a learned metric.
const MAX_PASSES: usize = 4;
/// The percentage by which a pass must raise the number of sure joins for another to follow.
const MIN_GAIN_PERCENT: usize = 2;

/// The best of the `first` pass, which went by the cost of `pieces`, and those by learned metrics.
pub(super) fn improve(
    first: Pass,
    pieces: &dyn EdgeCost,
    rules: Rules,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&AssemblyProgress),
) -> Pass {
    let mut best = first;
    if best.end.is_err()
        || is_settled(&best.assembly)
        || pieces.features(PieceSide::at(0)).is_none()
    {
        return best;
    }
    let mut passes = || {
        let mut examples = warm_up(examples_of(&best), pieces, rules, meter, progress)?;
        let mut last_sure = 0;
        for _ in 0..MAX_PASSES {
            let Some(metric) = Metric::learn(pieces, &examples, meter)? else { break };
            let pass = Pass::run(&metric, rules, meter, progress)?;
            pass.end?;
            examples = examples_of(&pass);
            let merit @ (_, sure) = merit_of(&pass.assembly);
            if merit > merit_of(&best.assembly) {
                best.assembly = pass.assembly.with_costs(pieces);
            }
            // Another pass is worth its time only while each one makes more joins sure.
            if 100 * sure <= (100 + MIN_GAIN_PERCENT) * last_sure || is_settled(&best.assembly) {
                break;
            }
            last_sure = sure;
        }
        Ok(())
    };
    let end = passes();
    Pass { end, ..best }
}

/// Learns from the best buddies of each metric in turn, for as long as they grow in number.
fn warm_up(
    mut examples: Vec<[PieceSide; 2]>,
    pieces: &dyn EdgeCost,
    rules: Rules,
    meter: &mut Meter,
    progress: &mut dyn FnMut(&AssemblyProgress),
) -> Result<Vec<[PieceSide; 2]>, Halt> {
    let mut last_count = 0;
    for _ in 0..MAX_WARM_UPS {
        let Some(metric) = Metric::learn(pieces, &examples, meter)? else { break };
        let costs = &mut MeteredCost::new(&metric, rules.turns, meter, progress)?;
        let sides: Vec<_> = (0..costs.pieces()).flat_map(|piece| costs.joinable(piece)).collect();
        let mates = MateFinder::new(costs, 0)?.lists(costs, &sides, &[])?;
        let buddies: Vec<_> = mates.best_buddies().collect();
        let has_grown = buddies.len() > last_count;
        last_count = buddies.len();
        examples = buddies;
        if !has_grown {
            break;
        }
    }
    Ok(examples)
}

/// The sure joins of `pass`, and its best buddies among the other sides.
fn examples_of(pass: &Pass) -> Vec<[PieceSide; 2]> {
    let mut examples: Vec<_> = sure_joins(&pass.assembly).map(Seam::sides).collect();
    let mut is_taken = vec![false; 4 * pass.assembly.pieces()];
    examples.as_flattened().iter().for_each(|side| is_taken[side.index()] = true);
    examples.extend(
        pass.best_buddies.iter().filter(|pair| pair.iter().all(|side| !is_taken[side.index()])),
    );
    examples
}

fn sure_joins(assembly: &Assembly) -> impl Iterator<Item = Seam> {
    assembly.blocks().flat_map(Assembly::joins).filter(|seam| !seam.is_doubtful())
}

fn merit_of(assembly: &Assembly) -> (bool, usize) {
    (assembly.is_solved(), sure_joins(assembly).count())
}

/// Whether a better cost has little to add: the puzzle is solved, or only lacks pieces.
fn is_settled(assembly: &Assembly) -> bool {
    let doubtful = assembly.joins().filter(|seam| seam.is_doubtful()).count();
    let open = doubtful + assembly.unplaced().count();
    assembly.is_solved() || (!assembly.is_guess() && 100 * open <= assembly.pieces())
}
