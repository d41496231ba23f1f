//! Puzzles from closures at full size: what each search costs, and counts beyond a machine word.

use std::cell::Cell;
use std::collections::HashSet;

use gridplay::search::{self, AStar, Distances, laws};
use gridplay::{Count, Rules};

type Point = (i32, i32);

fn around(&(x, y): &Point) -> [Point; 4] {
    [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
}

#[test]
fn reaching_expands_only_the_states_that_it_has_yielded() {
    let expanded = Cell::new(0);
    let plane = search::rules(|at: &Point| {
        expanded.set(expanded.get() + 1);
        around(at)
    });
    assert_eq!(Distances::new().within(5).reach(&plane, [(0, 0)]).count(), 61);
    assert_eq!(expanded.take(), 61);
    assert_eq!(search::reach(&plane, [(0, 0)]).take(10).count(), 10);
    assert_eq!(expanded.take(), 9);
}

#[test]
fn counting_expands_each_state_once() {
    let expanded = Cell::new(0);
    let doubling = |&at: &u32| {
        expanded.set(expanded.get() + 1);
        [at + 1, at + 1]
    };
    let count = search::count_paths(&search::puzzle(doubling, |&at| at == 100), [0]).solved();
    assert_eq!((count, expanded.get()), ((1_u128 << 100).to_string().parse::<Count>().ok(), 100));
}

#[test]
fn an_infinite_count_says_why() {
    let dawdling = search::puzzle(|&at: &u32| [at, at + 1], |&at| at == 3);
    let error = search::count_paths(&dawdling, [0]).into_result().unwrap_err();
    assert_eq!(error.to_string(), "a cycle makes the number of paths infinite");
}

#[test]
fn successors_may_come_in_another_order_each_time() {
    let plane = search::puzzle(|at: &Point| HashSet::from(around(at)), |&at| at == (9, -9));
    let path = search::bfs(&plane, &(0, 0)).solved().unwrap();
    let states = path.states(&plane, &(0, 0));
    assert_eq!((states.len(), states.last()), (19, Some(&(9, -9))));
}

#[test]
fn a_puzzle_from_closures_keeps_the_laws() {
    let plane = search::puzzle(around, |&at| at == (1, 1));
    laws::check_puzzle(&plane, &(0, 0)).unwrap();
    let third = search::bfs(&plane, &(2, 1)).solved().unwrap().moves()[0];
    assert!(search::rules(|&at: &Point| [at]).try_apply(&mut (0, 0), third).is_err());
}

/// The map is large enough for children to be batched, and for the array of numbers to grow often.
#[test]
fn a_large_map_has_the_same_distances_hashed_and_numbered() {
    const SIDE: i32 = 200;
    let toll = |(x, y): Point| ((x * x + 7 * y * x + y) % 5) as u64;
    let steps = |at: &Point| {
        let inside = around(at).into_iter().filter(|&(x, y)| x.min(y) >= 0 && x.max(y) < SIDE);
        inside.map(move |to| (to, toll(to)))
    };
    let start = (120, 80);
    let expected = pathfinding::prelude::dijkstra_all(&start, steps);
    let hashed = search::puzzle(steps, |&at| at == (0, 199));
    let numbered = hashed.numbered(|&(x, y)| (SIDE * y + x) as usize);
    for map in [search::distances(&hashed, [start]), search::distances(&numbered, [start])] {
        let map = map.solved().unwrap();
        assert_eq!(map.len(), expected.len() + 1);
        assert!(expected.iter().all(|(at, &(_, cost))| map.get(at) == Some(cost)));
    }
    // This estimate is admissible, and not consistent.
    let left = search::distances(&hashed, [(0, 199)]).solved().unwrap();
    let estimate =
        |at: &Point| left.get(at).unwrap().saturating_sub(4) * (at.0 % 8 == 0) as u64 / 30;
    let route = search::astar(&hashed, &start, estimate).solved().unwrap();
    assert_eq!(route.cost(), expected[&(0, 199)].1);
}

/// The starts fill the table, so children are batched. All states on the way have the same key.
#[test]
fn astar_dives_through_ties_in_a_large_table_too() {
    let expanded = Cell::new(0);
    let steps = |at: &Point| {
        expanded.set(expanded.get() + 1);
        around(at)
    };
    let plane = search::puzzle(steps, |&at| at == (500, 500));
    let left = |&(x, y): &Point| u64::from(x.abs_diff(500) + y.abs_diff(500));
    let outcome = AStar::new().solve_from(&plane, (0..20_000).map(|x| (-x, 0)), left);
    assert_eq!(outcome.solved().unwrap().cost(), 1000);
    assert!(expanded.get() < 1200, "{}", expanded.get());
}

#[cfg(feature = "serde")]
#[test]
fn a_stored_path_replays_whatever_its_fingerprints() {
    use gridplay::search::{Choice, Path};

    let plane = search::puzzle(around, |&at| at == (0, 1));
    let path = search::bfs(&plane, &(0, 0)).solved().unwrap();
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&path).unwrap()), Ok(path));
    let foreign = r#"{"moves": [{"place": 2, "fingerprint": 7}], "state": [0, 1]}"#;
    let foreign: Path<Point, Choice> = serde_json::from_str(foreign).unwrap();
    assert_eq!(foreign.states(&plane, &(0, 0)), [(0, 0), (0, 1)]);
}
