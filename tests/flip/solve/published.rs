//! Numbers that others have published.

use gridplay::flip::{Board, Goal, Grid, Method, Ruleset, Solver, Stencil};

use crate::{all_on, fewest, read};

/// How many boards need each number of presses, and how many are impossible.
fn distribution(rules: &Ruleset, method: Method) -> (Vec<u32>, u32) {
    let (size, solver) = (rules.size(), Solver::new().method(method));
    let (mut counts, mut impossible) = (Vec::new(), 0);
    for state in 0..1_u32 << size.area() {
        let lights = Grid::from_fn(size, |c| (state >> (c.y() * size.width() + c.x()) & 1) as u8);
        let outcome = solver.solve(&Board::new(rules, lights.unwrap()).unwrap());
        impossible += u32::from(outcome.is_unsolvable());
        if let Some(presses) = outcome.solved().map(|solution| solution.presses() as usize) {
            counts.resize(counts.len().max(presses + 1), 0);
            counts[presses] += 1;
        }
    }
    (counts, impossible)
}

#[test]
fn all_boards_of_poj_1753() {
    let rules = Ruleset::builder().goal(Goal::Uniform).build((4, 4)).unwrap();
    for method in [Method::Auto, Method::Bfs] {
        assert_eq!(distribution(&rules, method), (vec![2, 32, 228, 880, 1562, 1136, 256], 61_440));
    }
    assert_eq!(fewest(&read("bwwb/bbwb/bwwb/bwww")), Some(4));
    assert_eq!(fewest(&read("bwbw/wwww/bbwb/bwwb")), None);
}

/// POJ 2965: each set of presses gives a board of its own, so the counts are binomial.
#[test]
fn all_boards_of_the_row_column_stencil() {
    let rules = Ruleset::builder().stencil(Stencil::RowColumn).build((4, 4)).unwrap();
    let binomials = (0..=16).map(|k| (0..k).fold(1, |ways, i| ways * (16 - i) / (i + 1)));
    assert_eq!(distribution(&rules, Method::Auto), (binomials.collect(), 0));
}

/// OEIS A159257.
#[test]
fn nullities_of_square_boards() {
    let nullity = |side| Solver::new().nullity(&Ruleset::new((side, side)).unwrap()).unwrap();
    let first = [0, 0, 0, 4, 2, 0, 0, 0, 8, 0, 6, 0, 0, 4, 0, 8, 2, 0, 16, 0, 0, 0, 14, 4];
    assert_eq!((1..=24).map(nullity).collect::<Vec<_>>(), first);
    assert_eq!([30, 39, 61, 65, 79, 95].map(nullity), [20, 32, 40, 42, 64, 62]);
}

/// OEIS A075464. The larger sides have 2^16 to 2^40 solutions.
#[test]
fn fewest_presses_for_a_board_that_is_all_on() {
    let presses = |side| fewest(&all_on(&Ruleset::new((side, side)).unwrap())).unwrap();
    let first = [1, 4, 5, 4, 15, 28, 33, 40, 25, 44, 55, 72, 105, 56, 117, 104, 147, 188, 141, 224];
    assert_eq!((1..=20).map(presses).collect::<Vec<_>>(), first);
    assert_eq!([30, 39, 47, 61, 62].map(presses), [376, 561, 971, 1629, 1742]);
}

/// The manual's term for side 119, which has 2^46 solutions.
#[test]
fn fewest_presses_beyond_the_published_sides() {
    assert_eq!(fewest(&all_on(&Ruleset::new((119, 119)).unwrap())), Some(6409));
}

#[test]
fn counts_outgrow_a_machine_word() {
    let count =
        Solver::new().count(&all_on(&Ruleset::new((79, 79)).unwrap())).unwrap().solved().unwrap();
    assert_eq!(count.to_string(), (1_u128 << 64).to_string());
}
