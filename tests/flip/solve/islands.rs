//! Boards that holes or their wiring split into parts.

use gridplay::flip::{Board, Generator, Ruleset, RulesetBuilder, Solver};
use gridplay::{Cell, Limits, Size};

use crate::{fewest, scrambled};

fn dominoes(builder: RulesetBuilder, size: Size) -> Ruleset {
    builder
        .holes(size.cells().filter(|cell| cell.x() % 3 == 2 || cell.y() % 2 == 1))
        .build(size)
        .unwrap()
}

#[test]
fn islands_are_solved_one_by_one() {
    let holes = Size::new(49, 49).cells().filter(|cell| cell.x() % 5 == 4 || cell.y() % 5 == 4);
    let rules = Ruleset::builder().holes(holes).build((49, 49)).unwrap();
    let board = scrambled(&rules, 0);
    let island = |corner: Cell| {
        let mut island = Board::blank(&Ruleset::new((4, 4)).unwrap());
        for cell in island.size().cells() {
            let light = board.get((5 * corner.x() + cell.x(), 5 * corner.y() + cell.y()));
            island.set(cell, light.unwrap()).unwrap();
        }
        fewest(&island)
    };
    assert_eq!(Solver::new().nullity(&rules), Ok(400));
    assert_eq!(fewest(&board), Size::new(10, 10).cells().map(island).sum());
}

#[test]
fn many_dominoes_take_little_memory() {
    let solver = Solver::new().limits(Limits::new().memory(16 << 20));
    for lit_only in [false, true] {
        let rules = dominoes(Ruleset::builder().lit_only(lit_only), Size::new(300, 300));
        let free = scrambled(&dominoes(Ruleset::builder(), rules.size()), 0);
        let mut board = Board::new(&rules, free.lights().clone()).unwrap();
        let solution = solver.solve(&board).solved().unwrap();
        assert!(solution.is_optimal() && solution.solves(&board));
        assert_eq!(2 * solution.presses(), board.lights().non_zero().count() as u64);
        assert_eq!(solver.nullity(&rules), Ok(100 * 150));

        board.set((297, 298), 1 - board.get((297, 298)).unwrap()).unwrap();
        assert!(solver.solve(&board).unsolvable().unwrap().witness().unwrap().proves(&board));
    }
}

#[test]
fn a_wide_island_is_chased_along_its_length() {
    let size = Size::new(20_000, 7);
    let rules =
        Ruleset::builder().holes(size.cells().filter(|cell| cell.y() == 3)).build(size).unwrap();
    let board = scrambled(&rules, 0);
    let solver = Solver::new().any(true).limits(Limits::new().memory(32 << 20));
    assert!(solver.solve(&board).solved().unwrap().solves(&board));
}

#[test]
fn lit_only_islands_are_proved_one_by_one() {
    let lit_only = Ruleset::builder().lit_only(true);
    let island = Generator::new(&lit_only.clone().build((4, 3)).unwrap());
    let size = Size::new(5 * 40, 3);
    let rules = lit_only.holes(size.cells().filter(|cell| cell.x() % 5 == 4)).build(size).unwrap();
    let (mut board, mut sum) = (Board::blank(&rules), 0);
    for place in 0..40 {
        let own = island.clone().seed(place as u64).generate().unwrap();
        sum += fewest(&own).unwrap();
        own.lights()
            .non_zero()
            .for_each(|(cell, _)| board.set((5 * place + cell.x(), cell.y()), 1).unwrap());
    }
    assert_eq!(fewest(&board), Some(sum));
}
