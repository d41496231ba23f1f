//! The fast search for small, hard puzzles. It walks the same tree as the
//! [`Walker`](super::walker::Walker), but hundreds of states at a time.

mod estimate;
mod kernel;
mod program;
mod search;
mod stock;
mod table;

use std::sync::Arc;

use self::kernel::{Kernel, Pick};
use self::program::MAX_STATE_BYTES;
pub(super) use self::program::Program;
use self::search::{BATCH, Search};
use super::engine::Engine;
use crate::Stop;
use crate::core::meter::Meter;

impl Program {
    pub(super) fn engine(self: &Arc<Self>) -> Box<dyn Engine> {
        match self.start.len() {
            16 => Box::new(Search::<16>::new(self)),
            32 => Box::new(Search::<32>::new(self)),
            64 => Box::new(Search::<64>::new(self)),
            _ => Box::new(Search::<MAX_STATE_BYTES>::new(self)),
        }
    }

    /// The most that an [`engine`](Self::engine) allocates.
    pub(super) fn engine_bytes(&self) -> usize {
        let states: usize =
            (0..self.stages.len()).map(|s| Kernel::new(self, s).most_picks(BATCH)).sum();
        states * (self.start.len() + size_of::<Pick>())
    }

    /// About how many nodes the whole search has, judging by `sample` states a step.
    pub(super) fn estimate(&self, sample: usize, meter: &mut Meter) -> Result<f64, Stop> {
        match self.start.len() {
            16 => estimate::nodes::<16>(self, sample, meter),
            32 => estimate::nodes::<32>(self, sample, meter),
            64 => estimate::nodes::<64>(self, sample, meter),
            _ => estimate::nodes::<MAX_STATE_BYTES>(self, sample, meter),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::Limits;
    use crate::jigsaw::exact::engine::Halt;
    use crate::jigsaw::exact::index::Index;
    use crate::jigsaw::exact::order::Order;
    use crate::jigsaw::exact::plan::Plan;
    use crate::jigsaw::exact::symmetry::Quotient;
    use crate::jigsaw::exact::{census, walker::Walker};
    use crate::jigsaw::{Border, Generator};

    /// Every path that `engine` finds and its nodes, unless it needs too many for a test.
    fn tree(engine: &mut dyn Engine) -> Option<(BTreeSet<Vec<u32>>, u64)> {
        let (mut paths, mut meter) = (BTreeSet::new(), Meter::start(&Limits::new().nodes(30_000)));
        engine.begin(&[]);
        loop {
            match engine.run(&mut meter).ok()? {
                Halt::Found => assert!(paths.insert(engine.path().iter().map(|c| c.0).collect())),
                Halt::Paused => {}
                Halt::Exhausted => return Some((paths, meter.nodes())),
            }
        }
    }

    #[test]
    fn walks_the_same_tree_as_the_walker_in_every_order() {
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
            let labels = census::check(&puzzle, meter).unwrap();
            let Quotient { heap, cases, .. } = Quotient::new(&puzzle, labels, meter).unwrap();
            let designs: Vec<_> = (0..heap.designs.len() as u32).collect();
            let index = Arc::new(Index::new(&heap, &designs, 0, meter).unwrap());
            for order in Order::all((0, 0).into(), puzzle.size()) {
                let plan = Arc::new(Plan::new(&heap, cases[0], order, meter).unwrap());
                let plain = tree(&mut Walker::new(&plan, &index, meter).unwrap());
                if let Some(program) = Program::compile(&plan, meter).unwrap() {
                    state_sizes.extend(plain.as_ref().map(|_| program.start.len()));
                    assert_eq!(tree(&mut *Arc::new(program).engine()), plain, "{order:?}");
                }
            }
        }
        assert_eq!(state_sizes, [16, 32, 64, MAX_STATE_BYTES].into());
    }
}
