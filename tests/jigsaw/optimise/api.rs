//! The whole API for the best layout, as an outside program uses it.

use std::error::Error;
use std::fmt::Debug;

use gridplay::Limits;
use gridplay::jigsaw::{self, Improvement, Optimiser, Puzzle};

#[test]
fn types_can_be_shared_between_threads() {
    fn plain<T: Clone + Debug + Send + Sync>() {}
    plain::<(Optimiser, Improvement)>();
}

#[test]
fn finds_the_best_layout() -> Result<(), Box<dyn Error>> {
    let puzzle: Puzzle = "0 1 2 0\n0 0 3 -1\n-2 4 0 0\n-3 0 0 9".parse()?;
    assert_eq!(jigsaw::best(&puzzle).matched(), 3);

    let optimiser = Optimiser::default().limits(Limits::new().nodes(10_000)).seed(1).threads(2);
    let mut last = None;
    let outcome = optimiser.solve_with_progress(&puzzle, |now| last = Some(now.clone()));
    let Improvement { layout, matched, joins, nodes, .. } = last.ok_or("nothing was reported")?;
    assert_eq!((layout.matched(), matched, joins, nodes <= 10_000), (3, 3, 4, true));
    assert!(outcome.is_solved() && optimiser.solve(&puzzle).is_solved());
    Ok(())
}
