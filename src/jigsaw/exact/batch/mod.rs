//! The fast search for small, hard puzzles. It walks the same tree as the plain
//! [`Dfs`](super::dfs::Dfs), but hundreds of states at a time and without a branch.
//!
//! `program` compiles a plan: the pieces that are left become the bits of `stock`, and the candidates
//! of each kind of step a `table` of masks over those. `kernel` takes a batch through one step,
//! `search` is the depth-first search over batches, and `estimate` predicts the size of a tree.

mod estimate;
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
    use crate::jigsaw::exact::engine::{Engine, Halt};
    use crate::jigsaw::exact::order_selection::Ranking;
    use crate::jigsaw::exact::plan::Plan;
    use crate::jigsaw::{Border, Generator};

    /// Every path that `engine` finds and its nodes, unless it needs too many for a test.
    fn tree(engine: &mut dyn Engine) -> Option<(BTreeSet<Vec<Choice>>, u64)> {
        let (mut paths, mut meter) = (BTreeSet::new(), Meter::start(&Limits::new().nodes(30_000)));
        engine.begin(&[]);
        loop {
            match engine.run(&mut meter).ok()? {
                Halt::Found => assert!(paths.insert(engine.path().choices)),
                Halt::Paused => {}
                Halt::Exhausted => return Some((paths, meter.nodes())),
            }
        }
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
            let (puzzle, meter) =
                (generator.generate().unwrap(), &mut Meter::start(&Limits::new()));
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
