//! The searches from several starts against plain ones, on random graphs with free moves, parallel
//! moves and cycles. Each graph is given by closures, under a numbering that may be sparse or faulty.

use std::collections::BTreeSet;

use gridplay::search::{self, AStar, AllPaths, Bfs, Choice, Cycle, Distances, Trail};
use gridplay::{Outcome, Puzzle, Stop};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use crate::common::seeded;

#[derive(Clone, Debug)]
struct Map {
    /// For each place, where its roads lead and what they cost.
    roads: Vec<Vec<(usize, u64)>>,
    numbers: Vec<usize>,
    starts: BTreeSet<usize>,
    goals: BTreeSet<usize>,
}

/// A start, and the index of each road taken.
type Way = (usize, Vec<usize>);

impl Map {
    fn puzzle(&self) -> impl Puzzle<State = usize, Move = Choice> {
        search::puzzle(|&at: &usize| self.roads[at].clone(), |at| self.goals.contains(at))
            .numbered(|&at| self.numbers[at])
    }

    fn with_costs(&self, cost: u64) -> Self {
        let mut map = self.clone();
        map.roads.iter_mut().flatten().for_each(|road| road.1 = cost);
        map
    }

    fn reversed(&self) -> Self {
        let mut roads = vec![Vec::new(); self.roads.len()];
        for (from, out) in self.roads.iter().enumerate() {
            out.iter().for_each(|&(to, cost)| roads[to].push((from, cost)));
        }
        Self { roads, starts: self.goals.clone(), goals: self.starts.clone(), ..self.clone() }
    }

    /// The distance of each place from the starts, by Bellman-Ford.
    fn distances(&self) -> Vec<Option<u64>> {
        let mut known =
            Vec::from_iter((0..self.roads.len()).map(|at| self.starts.contains(&at).then_some(0)));
        for (from, out) in self.roads.iter().enumerate().cycle().take(self.roads.len().pow(2)) {
            for &(to, cost) in out {
                known[to] = known[from].map(|far| far + cost).into_iter().chain(known[to]).min();
            }
        }
        known
    }

    fn least(&self) -> Option<u64> {
        let distances = self.distances();
        self.goals.iter().filter_map(|&goal| distances[goal]).min()
    }

    /// Admissible estimates, which are not consistent.
    fn estimates(&self) -> Vec<u64> {
        let left = self.reversed().distances().into_iter().enumerate();
        left.map(|(at, left)| left.map_or(7, |left| left * (at as u64 % 3) / 2)).collect()
    }

    /// The cheapest ways to a first goal, by trying all, or `Cycle` if one can meet a place twice.
    fn cheapest_ways(&self) -> Result<BTreeSet<Way>, Cycle> {
        let left = self.reversed().distances();
        let least = self.least();
        let mut ways = BTreeSet::new();
        let mut open = Vec::from_iter(self.starts.iter().map(|&at| (vec![at], Vec::new(), 0)));
        while let Some((places, roads, cost)) = open.pop() {
            let (&at, before) = places.split_last().unwrap();
            if left[at].is_none_or(|left| Some(cost + left) != least) {
                continue;
            } else if before.contains(&at) {
                return Err(Cycle);
            } else if self.goals.contains(&at) {
                ways.insert((places[0], roads));
                continue;
            }
            for (road, &(to, more)) in self.roads[at].iter().enumerate() {
                open.push((
                    [&places[..], &[to]].concat(),
                    [&roads[..], &[road]].concat(),
                    cost + more,
                ));
            }
        }
        Ok(ways)
    }

    /// The places that lie on a cheapest way.
    fn cheapest_places(&self) -> BTreeSet<usize> {
        let mut cut = self.clone();
        self.goals.iter().for_each(|&goal| cut.roads[goal].clear());
        let both = cut.distances().into_iter().zip(cut.reversed().distances());
        let totals = both.map(|(far, left)| Some(far? + left?)).enumerate();
        totals.filter(|&(_, total)| total == self.least()).map(|(at, _)| at).collect()
    }

    /// Checks that `trail` follows the roads from a start, at its cost.
    fn way(&self, trail: &Trail<usize, Choice>) -> Way {
        let roads = Vec::from_iter(trail.moves().iter().map(|choice| choice.index()));
        let taken = trail.states().iter().zip(&roads).map(|(&from, &road)| self.roads[from][road]);
        let (places, costs): (Vec<_>, Vec<_>) = taken.unzip();
        assert_eq!((&places[..], costs.iter().sum()), (&trail.states()[1..], trail.cost()));
        assert!(self.starts.contains(&trail.states()[0]));
        (trail.states()[0], roads)
    }

    /// The solution, which is checked, or `None` if there is proved to be none.
    fn checked(&self, outcome: Outcome<Trail<usize, Choice>>) -> Option<Trail<usize, Choice>> {
        assert_eq!(outcome.stopped(), None);
        let trail = outcome.solved()?;
        self.way(&trail);
        assert!(self.goals.contains(trail.states().last()?));
        Some(trail)
    }
}

/// In half of the maps, nearly all roads lead a little way onwards, so that few have cycles.
fn maps(max_places: usize) -> impl Strategy<Value = Map> {
    (1..max_places, any::<bool>()).prop_flat_map(|(len, leads_on)| {
        let cost = prop_oneof![6 => Just(0), 20 => 1..3_u64, 1 => Just(1 << 33)];
        let number = prop_oneof![4 => 0..len, 4 => 0..40 * len, 1 => Just(usize::MAX)];
        let ends = || btree_set(0..len, 0..4);
        let drawn = (vec(vec((0..len, cost), 0..5), len), vec(number, len), ends(), ends());
        drawn.prop_map(move |(mut roads, numbers, starts, goals)| {
            for (from, out) in roads.iter_mut().enumerate().filter(|_| leads_on) {
                out.iter_mut().for_each(|road| road.0 = (from + 1 + road.0 % 3).min(len - 1));
            }
            Map { roads, numbers, starts, goals }
        })
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_cheapest_path_leaves_from_the_best_start(map in maps(60)) {
        let estimates = map.estimates();
        let outcomes = [
            search::shortest_path(map.starts.clone(), |&at| map.roads[at].clone(), |at| map.goals.contains(at)),
            AStar::new().solve_from(&map.puzzle(), map.starts.clone(), |&at: &usize| estimates[at]),
        ];
        for outcome in outcomes {
            prop_assert_eq!(map.checked(outcome).map(|trail| trail.cost()), map.least());
        }
    }

    #[test]
    fn bfs_from_one_end_or_both_finds_the_fewest_moves(map in maps(40)) {
        let puzzle = map.puzzle();
        let reversed = map.reversed();
        let fewest = map.with_costs(1).least();
        let between = |reverse: &Map| {
            search::bidirectional_bfs(&puzzle, &reverse.puzzle(), map.starts.clone(), map.goals.clone())
        };
        for outcome in [Bfs::new().solve_from(&puzzle, map.starts.clone()), between(&reversed)] {
            prop_assert_eq!(map.checked(outcome).map(|trail| trail.moves().len() as u64), fewest);
        }
        // A wrong reverse gives neither a false path nor a false proof.
        let careless = between(&map);
        if careless.stopped() != Some(Stop::GaveUp) {
            prop_assert_eq!(map.checked(careless).is_some(), fewest.is_some());
        }
    }

    #[test]
    fn states_are_reached_nearest_first(map in maps(40), within in 0..8_u64, taken in 0..40_usize) {
        let puzzle = map.puzzle();
        let expected = map.distances();
        let near = expected.iter().enumerate().filter_map(|(at, &far)| Some((at, far.filter(|&far| far <= within)?)));
        let search = Distances::new().within(within);
        let mut reached: Vec<_> = search.reach(&puzzle, map.starts.clone()).map(Result::unwrap).collect();
        prop_assert!(reached.is_sorted_by_key(|&(_, far)| far));
        reached.sort();
        prop_assert!(near.eq(reached));

        let mut reach = search::reach(&puzzle, map.starts.clone());
        let first: Vec<_> = reach.by_ref().take(taken).map(|reached| reached.unwrap().0).collect();
        let found = reach.into_map();
        for (at, &far) in expected.iter().enumerate() {
            let trail = found.trail_to(&at);
            prop_assert_eq!(trail.as_ref().map(Trail::cost), far.filter(|_| first.contains(&at)));
            trail.inspect(|trail| _ = map.way(trail));
        }
    }

    #[test]
    fn all_cheapest_paths_are_found_once(map in maps(16)) {
        let puzzle = map.puzzle();
        let estimates = map.estimates();
        let expected = map.cheapest_ways();
        let outcomes = [
            search::cheapest_paths(&puzzle, map.starts.clone()),
            AllPaths::new().cheapest(&puzzle, map.starts.clone(), |&at: &usize| estimates[at]),
        ];
        for outcome in outcomes {
            prop_assert_eq!(outcome.is_unsolvable(), map.least().is_none());
            let Some(paths) = outcome.solved() else { continue };
            prop_assert_eq!(Some(paths.cost()), map.least());
            let mut places = Vec::from_iter(paths.states().copied());
            places.sort();
            prop_assert_eq!(places, Vec::from_iter(map.cheapest_places()));
            let ways = paths.iter().map(|trails| Vec::from_iter(trails.map(|trail| map.way(&trail))));
            prop_assert_eq!(paths.count(), ways.clone().map(|ways| (ways.len() as u64).into()));
            prop_assert_eq!(&ways.map(BTreeSet::from_iter), &expected);
        }
    }

    #[test]
    fn all_paths_are_counted_unless_a_cycle_lies_on_one(map in maps(14)) {
        let expected = match map.with_costs(0).cheapest_ways() {
            Ok(ways) => Outcome::Solved((ways.len() as u64).into()),
            Err(cycle) => Outcome::Unsolvable(cycle),
        };
        prop_assert_eq!(search::count_paths(&map.puzzle(), map.starts.clone()), expected);
    }

    /// States that own heap take the batched path of the frontier from the first node on.
    #[test]
    fn every_search_takes_closures_and_gives_the_states(map in maps(9)) {
        let map = Map { starts: [0].into(), ..map };
        let roads = |at: &Vec<usize>| map.roads[at[0]].iter().map(|&(to, cost)| (vec![to], cost));
        let puzzle = search::puzzle(roads, |at| map.goals.contains(&at[0]));
        let start = vec![0];
        let estimates = map.estimates();
        let estimate = |at: &Vec<usize>| estimates[at[0]];
        for outcome in [search::astar(&puzzle, &start, estimate), search::ida_star(&puzzle, &start, estimate)] {
            prop_assert_eq!(outcome.as_ref().solved().map(|route| route.cost()), map.least());
            let Some(route) = outcome.solved() else { continue };
            let mut places = vec![0];
            route.moves().iter().for_each(|mv| places.push(map.roads[places[places.len() - 1]][mv.index()].0));
            prop_assert_eq!(route.states(&puzzle, &start).concat(), places);
        }
        let outcomes = [
            search::bfs(&puzzle, &start),
            search::beam(&puzzle, &start, |_: &Vec<usize>| gridplay::Score::ZERO),
            search::Backtrack::new().depth(7).solve(&puzzle, &start),
        ];
        for path in outcomes.map(Outcome::solved) {
            prop_assert_eq!(path.is_some(), map.least().is_some());
            prop_assert!(path.is_none_or(|path| path.states(&puzzle, &start).last() == Some(path.state())));
        }
    }
}
