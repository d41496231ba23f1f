//! A*, IDA* and `distances` against a plain Dijkstra, on random graphs with costs.

use gridplay::search::{self, AStar, Distances, IdaStar, Route};
use gridplay::{Heuristic, Limits, Outcome, Puzzle, Rules};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::seeded;
use crate::plain;

#[derive(Clone, Debug)]
struct Place {
    /// Where each road leads, and its cost. Two may lead to one place, or back here.
    roads: Vec<(usize, u64)>,
    is_goal: bool,
    /// How many quarters of its true cost the heuristic admits to, which makes it inconsistent.
    quarters: u64,
}

#[derive(Clone, Debug)]
struct Map(Vec<Place>);

impl Rules for Map {
    type State = usize;
    type Move = usize;

    fn moves(&self, &at: &usize, out: &mut Vec<usize>) {
        out.extend(0..self.0[at].roads.len());
    }

    fn apply(&self, at: &mut usize, road: usize) {
        *at = self.0[*at].roads[road].0;
    }

    fn cost_of_move(&self, &at: &usize, road: usize) -> u64 {
        self.0[at].roads[road].1
    }
}

impl Puzzle for Map {
    fn is_solved(&self, &at: &usize) -> bool {
        self.0[at].is_goal
    }
}

impl Map {
    fn cheapest_from(&self, at: usize) -> Option<u64> {
        let reached = plain::distances(self, &[at]).into_iter();
        reached.filter(|(to, _)| self.is_solved(to)).map(|(_, cost)| cost).min()
    }

    /// Admissible estimates. Some of the dead ends are known as such.
    fn estimates(&self) -> Vec<u64> {
        let estimate = |(at, place): (usize, &Place)| match self.cheapest_from(at) {
            Some(cost) => cost * place.quarters / 4,
            None if place.quarters == 4 => u64::MAX,
            None => place.quarters,
        };
        self.0.iter().enumerate().map(estimate).collect()
    }

    /// Where the roads lead from `at`, and what they cost.
    fn travel(&self, at: usize, roads: &[usize]) -> (usize, u64) {
        roads.iter().fold((at, 0), |(at, cost), &road| {
            (self.0[at].roads[road].0, cost + self.cost_of_move(&at, road))
        })
    }

    /// The cost of the solution, which is replayed, or `None` if there is proved to be none.
    fn checked_cost(&self, outcome: Outcome<Route<usize, usize>>) -> Option<u64> {
        assert_eq!(outcome.stopped(), None);
        let route = outcome.solved()?;
        assert_eq!(self.travel(0, route.moves()), (*route.state(), route.cost()));
        assert!(self.is_solved(route.state()));
        Some(route.cost())
    }
}

/// Checks that it is told the estimate of a state from which the move leads here.
struct Following<'a>(&'a [u64]);

impl Heuristic<Map> for Following<'_> {
    fn estimate(&mut self, _: &Map, &at: &usize) -> u64 {
        self.0[at]
    }

    fn estimate_after(&mut self, map: &Map, &at: &usize, road: usize, before: u64) -> u64 {
        let leads_here = |place: &Place| place.roads.get(road).is_some_and(|road| road.0 == at);
        assert!(map.0.iter().zip(self.0).any(|(from, &was)| leads_here(from) && was == before));
        self.0[at]
    }
}

fn maps(max_places: usize) -> impl Strategy<Value = Map> {
    let cost = prop_oneof![3 => Just(0), 6 => 1..10_u64, 2 => 0..1000_u64, 1 => (0..4_u64).prop_map(|n| n << 32)];
    let place = (vec((0..1000_usize, cost), 0..5), prop::bool::weighted(0.1), 0..5_u64);
    vec(place, 1..max_places).prop_map(|drawn| {
        let len = drawn.len();
        let places = drawn.into_iter().map(|(roads, is_goal, quarters)| {
            let roads = roads.into_iter().map(|(to, cost)| (to % len, cost)).collect();
            Place { roads, is_goal, quarters }
        });
        Map(places.collect())
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn astar_finds_the_cheapest(map in maps(40)) {
        let outcome = search::astar(&map, &0, Following(&map.estimates()));
        prop_assert_eq!(map.checked_cost(outcome), map.cheapest_from(0));
        prop_assert_eq!(map.checked_cost(search::dijkstra(&map, &0)), map.cheapest_from(0));
    }

    #[test]
    fn ida_star_finds_the_cheapest(map in maps(14)) {
        let outcome = search::ida_star(&map, &0, Following(&map.estimates()));
        prop_assert_eq!(map.checked_cost(outcome), map.cheapest_from(0));
        let blind = search::ida_star(&map, &0, |_: &usize| 0);
        prop_assert_eq!(map.checked_cost(blind), map.cheapest_from(0));
    }

    #[test]
    fn overestimates_still_give_a_solution_and_its_true_cost(map in maps(30)) {
        let outcome = search::astar(&map, &0, |&at: &usize| 300 * map.0[at].quarters);
        prop_assert_eq!(map.checked_cost(outcome).is_some(), map.cheapest_from(0).is_some());
    }

    #[test]
    fn stopped_searches_have_true_lower_bounds(map in maps(30), nodes in 0..30_u64) {
        let limits = Limits::new().nodes(nodes);
        let estimates = map.estimates();
        let mut reported = [None; 2];
        let outcomes = [
            AStar::new().limits(limits.clone()).solve_with_progress(
                &map, &0, Following(&estimates), |at| reported[0] = Some(at.lower_bound),
            ),
            IdaStar::new().limits(limits).solve_with_progress(
                &map, &0, Following(&estimates), |at| reported[1] = Some(at.lower_bound),
            ),
        ];
        let bounds = estimates[0]..=map.cheapest_from(0).unwrap_or(u64::MAX);
        for (outcome, bound) in outcomes.into_iter().zip(reported) {
            if outcome.stopped().is_some() {
                prop_assert!(bounds.contains(&bound.unwrap()), "{bound:?}");
                prop_assert_eq!(outcome.best(), None);
            }
        }
    }

    #[test]
    fn distances_are_exact_even_when_stopped(map in maps(40), nodes in 0..120_u64) {
        let starts = [0, map.0.len() / 2];
        let expected = plain::distances(&map, &starts);
        let outcome = Distances::new().limits(Limits::new().nodes(nodes)).solve(&map, starts);
        let (is_whole, found) = (outcome.is_solved(), outcome.best().unwrap());
        prop_assert!(!is_whole || found.len() == expected.len());
        prop_assert!(found.iter().is_sorted_by_key(|(_, distance)| distance));
        prop_assert_eq!((0..map.0.len()).filter_map(|at| found.get(&at)).count(), found.len());
        for (&at, distance) in found.iter() {
            prop_assert_eq!([Some(distance), found.get(&at)], [Some(expected[&at]); 2]);
            let path = found.path_to(&at).unwrap();
            let ends_here = |from: usize| {
                let step = |(at, cost): (usize, u64), &road: &usize| {
                    map.0[at].roads.get(road).map(|&(to, more)| (to, cost + more))
                };
                path.moves().iter().try_fold((from, 0), step) == Some((at, distance))
            };
            prop_assert!(starts.into_iter().any(ends_here));
        }
    }
}
