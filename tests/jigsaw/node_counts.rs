//! The work of each search at fixed seeds. A change that is not meant to alter a search leaves these
//! figures alone. They are no promise to users: a change to a search records them anew.

use gridplay::Limits;
use gridplay::jigsaw::{Border, Generator, Optimiser, Puzzle, Solver};

fn puzzles(generators: &[Generator]) -> impl Iterator<Item = Puzzle> {
    generators.iter().map(|generator| generator.clone().seed(1).generate().unwrap())
}

#[test]
fn solve() {
    let generators = [
        Generator::new((30, 20)),
        Generator::new((30, 20)).shapes(60),
        Generator::new((7, 7)).colours(6).rim_palette(3),
        Generator::new((6, 5)).colours(9).border(Border::None),
        Generator::new((6, 6)).colours(7).border(Border::None).turns(false),
        Generator::new((6, 5)).shapes(4).border(Border::Rim),
    ];
    let nodes = |puzzle| {
        let mut nodes = 0;
        assert!(Solver::new().solve_with_progress(&puzzle, |now| nodes = now.nodes).is_solved());
        nodes
    };
    assert_eq!(
        puzzles(&generators).map(nodes).collect::<Vec<_>>(),
        [600, 7015, 70621826, 982801, 43947, 274660]
    );
}

#[test]
fn count() {
    let generators = [
        Generator::new((30, 20)).shapes(200),
        Generator::new((6, 5)).colours(5).rim_palette(2),
        Generator::new((5, 3)).colours(2),
        Generator::new((4, 4)).shapes(4).border(Border::None),
        Generator::new((5, 5)).colours(6).border(Border::None).turns(false),
        Generator::new((5, 4)).colours(4).border(Border::Rim),
    ];
    let count_and_nodes = |puzzle| {
        let mut nodes = 0;
        let count = Solver::new().count_with_progress(&puzzle, |now| nodes = now.nodes);
        (count.solved().unwrap().to_u64().unwrap(), nodes)
    };
    assert_eq!(
        puzzles(&generators).map(count_and_nodes).collect::<Vec<_>>(),
        [(2, 5132), (102, 865120), (70, 581), (36, 199477), (1, 28243), (4, 31716)]
    );
}

#[test]
fn best() {
    let generators = [
        Generator::new((16, 16)).colours(17).rim_palette(5),
        Generator::new((12, 9)).shapes(6).border(Border::None),
        Generator::new((10, 12)).colours(7).border(Border::Rim).turns(false),
        Generator::new((30, 20)).shapes(20),
    ];
    let matched_and_nodes = |puzzle| {
        let mut last = (0, 0);
        let optimiser = Optimiser::new().limits(Limits::new().nodes(300_000));
        let _ = optimiser.solve_with_progress(&puzzle, |now| last = (now.matched, now.nodes));
        last
    };
    assert_eq!(
        puzzles(&generators).map(matched_and_nodes).collect::<Vec<_>>(),
        [(455, 296718), (190, 300444), (199, 296093), (996, 298477)]
    );
}
