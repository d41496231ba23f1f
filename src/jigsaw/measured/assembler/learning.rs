//! Self-training: learns a [`Metric`] from the likeliest joins, and assembles again by it.

use super::draft::Rules;
use super::metered_cost::{Halt, MeteredCost};
use super::metric::Metric;
use super::nearest_mates::MateFinder;
use super::pass::Pass;
use crate::jigsaw::measured::assembly::{Assembly, Seam};
use crate::jigsaw::model::PieceSide;

/// The most rounds of learning a metric from best buddies (mutual best mates) alone, before the
/// first assembly pass that uses a learned metric.
const MAX_WARM_UPS: usize = 8;
/// The most assembly passes that use a learned metric.
const MAX_PASSES: usize = 4;
/// Another assembly pass is run only if the last one raised the number of sure (not doubtful) joins
/// by more than this percentage.
const MIN_GAIN_PERCENT: usize = 2;

/// Runs further assembly passes with learned metrics, and leaves the best assembly in `best`, which
/// starts as the pass that used `costs`. Does nothing if that pass needs no improvement, or if the
/// pieces have no features to learn from.
pub(super) fn improve(
    best: &mut Pass,
    costs: &mut MeteredCost<'_>,
    rules: Rules,
) -> Result<(), Halt> {
    let pieces = costs.unchecked;
    if is_settled(&best.assembly) || pieces.features(PieceSide::at(0)).is_none() {
        return Ok(());
    }
    let mut examples = warm_up(examples_of(best), costs)?;
    let mut last_sure = 0;
    for _ in 0..MAX_PASSES {
        let Some(metric) = Metric::learn(pieces, &examples, costs.meter)? else { break };
        let pass = Pass::run(&mut costs.with(&metric)?, rules)?;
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
}

/// Alternates between learning a metric from `examples` and replacing them by that metric's best
/// buddies (mutual best mates), while their number grows. Returns the last examples.
fn warm_up(
    mut examples: Vec<[PieceSide; 2]>,
    costs: &mut MeteredCost<'_>,
) -> Result<Vec<[PieceSide; 2]>, Halt> {
    let sides: Vec<_> = costs.joinable_sides().collect();
    let mut last_count = 0;
    for _ in 0..MAX_WARM_UPS {
        let Some(metric) = Metric::learn(costs.unchecked, &examples, costs.meter)? else { break };
        let learned = &mut costs.with(&metric)?;
        let mates = MateFinder::new(learned, 0)?.lists(learned, &sides, &[])?;
        examples = mates.best_buddies().collect();
        if examples.len() <= last_count {
            break;
        }
        last_count = examples.len();
    }
    Ok(examples)
}

/// The training examples that `pass` gives: its sure joins, and the mutual best mates among the
/// sides that are in no sure join.
fn examples_of(pass: &Pass) -> Vec<[PieceSide; 2]> {
    let sure_mates = pass.assembly.sure_mates();
    let is_free = |side: &PieceSide| sure_mates[side.index()].is_none();
    let buddies = pass.best_buddies.iter().filter(|pair| pair.iter().all(is_free));
    sure_joins(&pass.assembly).map(Seam::sides).chain(buddies.copied()).collect()
}

fn sure_joins(assembly: &Assembly) -> impl Iterator<Item = Seam> {
    assembly.all_joins().filter(|seam| !seam.is_doubtful())
}

fn merit_of(assembly: &Assembly) -> (bool, usize) {
    (assembly.is_solved(), sure_joins(assembly).count())
}

/// Whether a learned cost could add little: `assembly` is solved, or it is not a
/// [guess](Assembly::is_guess) and has at most one doubtful join or unplaced piece for every 100
/// pieces.
fn is_settled(assembly: &Assembly) -> bool {
    let doubtful = assembly.joins().filter(|seam| seam.is_doubtful()).count();
    let open = doubtful + assembly.unplaced().count();
    assembly.is_solved() || (!assembly.is_guess() && 100 * open <= assembly.pieces())
}
