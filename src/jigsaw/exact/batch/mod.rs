//! The fast search for small, hard puzzles. It explores the same tree as the plain
//! [`Dfs`](super::dfs::Dfs), but expands hundreds of states at a time with branchless loops.
//!
//! - `program` compiles a search plan into look-up tables and a byte layout for states.
//! - `stock` encodes the unplaced pieces as a bit set.
//! - `table` holds the candidates for each kind of step, as masks over that bit set.
//! - `kernel` expands a batch of states by one cell.
//! - `search` is the depth-first search over batches, and Knuth's estimator of the tree's size.

mod kernel;
mod program;
mod search;
mod stock;
mod table;

pub(super) use program::Program;

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::Arc;

    use super::program::{MAX_STATE_BYTES, Program};
    use crate::Limits;
    use crate::core::meter::Meter;
    use crate::jigsaw::compiled::{CandidateIndex, Choice, SymmetryBreaking};
    use crate::jigsaw::exact::dfs::Dfs;
    use crate::jigsaw::exact::engine::{Engine, finds_next};
    use crate::jigsaw::exact::order_selection::Ranking;
    use crate::jigsaw::exact::plan::Plan;
    use crate::jigsaw::{Border, Generator};

    /// All solutions that `engine` finds, and its node count. `None` if it exceeds the test's
    /// limit.
    fn tree(engine: &mut dyn Engine) -> Option<(BTreeSet<Vec<Choice>>, u64)> {
        let mut paths = BTreeSet::new();
        let mut meter = Meter::start(&Limits::new().nodes(30_000));
        engine.begin(&[]);
        while finds_next(|| engine.run(&mut meter)).ok()? {
            assert!(paths.insert(engine.path().choices));
        }
        Some((paths, meter.nodes()))
    }

    #[test]
    fn walks_the_same_tree_as_the_plain_search_in_every_order() {
        let mut state_sizes = BTreeSet::new();
        for generator in [
            Generator::new((4, 4)).colours(2).rim_palette(2),
            Generator::new((4, 3)).shapes(2).border(Border::Rim),
            Generator::new((5, 4)).colours(9).border(Border::None).turns(false),
            Generator::new((9, 9)).shapes(20),
            Generator::new((14, 14)).colours(90),
            Generator::new((21, 21)).colours(98),
        ] {
            let puzzle = generator.generate().unwrap();
            let meter = &mut Meter::start(&Limits::new());
            let SymmetryBreaking { compiled, pins, .. } =
                SymmetryBreaking::new(&puzzle, meter).unwrap();
            let index = Arc::new(CandidateIndex::new(&compiled, meter).unwrap());
            for order in Ranking::estimated(&compiled, pins[0], meter).unwrap().orders {
                let plan = Plan::new(&compiled, pins[0], order, meter).unwrap();
                let plain = tree(&mut Dfs::new(&plan, &index, meter).unwrap());
                if let Some(program) = Program::compile(&plan, meter).unwrap() {
                    state_sizes.extend(plain.as_ref().map(|_| program.start.len()));
                    assert_eq!(tree(&mut *Arc::new(program).engine()), plain, "{order:?}");
                }
            }
        }
        assert_eq!(state_sizes, [16, 32, 64, MAX_STATE_BYTES].into());
    }
}
