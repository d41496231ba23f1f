//! Every search keeps to its limits, reports progress, and goes deep without the call stack.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::thread;
use std::time::Duration;

use gridplay::search::{
    self, AStar, AllPaths, AlphaBeta, Backtrack, Beam, Bfs, Distances, IdaStar, Mcts,
};
use gridplay::{Cancel, Game, Limits, Outcome, Player, Puzzle, Rules, Score, Status, Stop};

use crate::connect_four::{ConnectFour, Rack, judge};
use crate::fifteen::{Fifteen, Manhattan, Nearness, Tray};
use crate::plain;

/// Two tiles are swapped, which no slides can mend.
const HOPELESS: Tray = Tray::new([2, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0]);

/// Counts down to nothing, one move at a time.
struct Corridor;

impl Rules for Corridor {
    type State = u32;
    type Move = ();

    fn moves(&self, &left: &u32, out: &mut Vec<()>) {
        out.extend((left > 0).then_some(()));
    }

    fn apply(&self, left: &mut u32, (): ()) {
        *left -= 1;
    }
}

impl Puzzle for Corridor {
    fn is_solved(&self, &left: &u32) -> bool {
        left == 0
    }
}

impl Game for Corridor {
    fn status(&self, &left: &u32) -> Status {
        if left == 0 { Status::Won(Player::Second) } else { Status::Turn(Player::First) }
    }
}

#[test]
fn each_limit_stops_each_search() {
    let cancelled = Cancel::new();
    cancelled.cancel();
    for (limits, stop) in [
        (Limits::new().nodes(0), Stop::Nodes),
        (Limits::new().nodes(5000), Stop::Nodes),
        (Limits::new().time(Duration::from_millis(2)), Stop::Time),
        (Limits::new().memory(0), Stop::Memory),
        (Limits::new().memory(3000), Stop::Memory),
        (Limits::new().cancel(&cancelled), Stop::Cancelled),
    ] {
        let bfs = Bfs::new().limits(limits.clone()).solve(&Fifteen, &HOPELESS);
        assert_eq!(bfs, stop.into());

        let backtrack = Backtrack::new().limits(limits.clone());
        assert_eq!(backtrack.solve(&Fifteen, &HOPELESS), stop.into());
        let count = backtrack.count(&Fifteen, &HOPELESS);
        assert_eq!(count, Outcome::Stopped { reason: stop, best: Some(0.into()) });
        assert_eq!(backtrack.solutions(&Fifteen, &HOPELESS).collect::<Vec<_>>(), [Err(stop)]);

        let beam =
            Beam::new().limits(limits.clone()).solve(&Fifteen, &HOPELESS, Nearness::default());
        assert_eq!(beam, stop.into());

        let astar = AStar::new().limits(limits.clone()).solve(&Fifteen, &HOPELESS, Manhattan);
        let ida_star =
            IdaStar::new()
                .limits(limits.clone())
                .solve(&Corridor, &u32::MAX, |left: &u32| u64::from(*left));
        assert_eq!((astar, ida_star), (stop.into(), stop.into()));

        let distances = Distances::new().limits(limits.clone()).solve(&Fifteen, [HOPELESS]);
        assert_eq!(distances.stopped(), Some(stop));
        let map = distances.best().unwrap();
        assert!(map.iter().all(|(tray, distance)| map.get(tray) == Some(distance)));

        let reach = Distances::new().limits(limits.clone()).reach(&Fifteen, [HOPELESS]);
        assert!(reach.skip_while(Result::is_ok).eq([Err(stop)]));

        let all = AllPaths::new().limits(limits.clone());
        assert_eq!(all.count(&Fifteen, [HOPELESS]), stop.into());
        assert_eq!(all.cheapest(&Fifteen, [HOPELESS], Manhattan).stopped(), Some(stop));

        let both_ends = Bfs::new().limits(limits.clone());
        let between = both_ends.solve_between(&Fifteen, &Fifteen, [HOPELESS], [Tray::SOLVED]);
        assert_eq!(between, stop.into());

        let mcts = Mcts::new().threads(2).limits(limits.clone()).solve(&ConnectFour, &Rack::EMPTY);
        assert_eq!(mcts.stopped(), Some(stop));
        assert!(mcts.best().unwrap().best_move() < 7);

        let game =
            AlphaBeta::new().limits(limits).solve(&Corridor, &100_000, |_: &u32| Score::ZERO);
        assert_eq!(game.stopped(), Some(stop));
        assert!(game.best().is_some());
    }
}

#[test]
fn the_one_line_calls_end() {
    let far = u32::MAX;
    assert_eq!(search::backtrack(&Corridor, &far).stopped(), Some(Stop::Nodes));
    assert_eq!(search::ida_star(&Corridor, &far, |_: &u32| 0).stopped(), Some(Stop::Nodes));
}

#[test]
fn the_default_bound_on_nodes_gives_way_only_to_a_stated_effort() {
    let far = 10_000_001;
    let stop = |search: Backtrack| search.solve(&Corridor, &far).stopped();
    let no_effort = Limits::new().memory(1 << 29).cancel(&Cancel::new());
    assert_eq!(stop(Backtrack::new().limits(no_effort)), Some(Stop::Nodes));
    assert_eq!(stop(Backtrack::new().limits(Limits::unlimited())), None);
    assert_eq!(stop(Backtrack::new().depth(far as usize)), None);
    assert_eq!(stop(Backtrack::new().depth(99).limits(Limits::new().nodes(9))), Some(Stop::Nodes));
}

#[test]
fn dijkstra_crosses_a_large_open_field_by_default() {
    const SIDE: u16 = 1700;
    let steps = |&(x, y): &(u16, u16)| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        around.into_iter().filter(|&(x, y)| x < SIDE && y < SIDE)
    };
    let field = search::puzzle(steps, |&cell| cell == (SIDE - 1, SIDE - 1));
    assert_eq!(search::dijkstra(&field, &(0, 0)).solved().unwrap().cost(), 3398);
}

/// Counts comparisons of states, not time.
#[test]
fn ida_star_is_linear_in_its_path_and_sees_cycles_of_any_length() {
    thread_local!(static COMPARISONS: Cell<u64> = const { Cell::new(0) });
    #[derive(Clone, Debug, Eq)]
    struct Place(u64);
    impl PartialEq for Place {
        fn eq(&self, other: &Self) -> bool {
            COMPARISONS.set(COMPARISONS.get() + 1);
            self.0 == other.0
        }
    }
    impl Hash for Place {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    // Each place of the corridor also has a slide halfway back. No move costs anything.
    let length = 2_000_000;
    let slides = |place: &Place| [(Place(place.0 / 2), 0), (Place(place.0 + 1), 0)];
    let corridor = search::puzzle(slides, |place| place.0 == length);
    let route = search::ida_star(&corridor, &Place(0), |_: &Place| 0).solved().unwrap();
    assert_eq!((route.moves().len() as u64, route.nodes()), (length, 2 * length));
    assert!(COMPARISONS.get() < 6 * length, "{}", COMPARISONS.get());
}

#[test]
fn a_callback_can_cancel() {
    type Report<'a> = &'a dyn Fn(u64);
    let cancelling = |run: &dyn Fn(Limits, Report) -> Option<Stop>| {
        let token = Cancel::new();
        let reports = Cell::new(0);
        let report = |nodes| {
            // A* and IDA* report once more when they stop.
            assert!(nodes > 0 && reports.replace(reports.get() + 1) < 2);
            token.cancel();
        };
        assert_eq!(run(Limits::new().cancel(&token), &report), Some(Stop::Cancelled));
    };
    cancelling(&|limits, report| {
        let search = Bfs::new().limits(limits);
        search.solve_with_progress(&Fifteen, &HOPELESS, |at| report(at.nodes)).stopped()
    });
    cancelling(&|limits, report| {
        let search = Backtrack::new().limits(limits);
        search.count_with_progress(&Fifteen, &HOPELESS, |at| report(at.nodes)).stopped()
    });
    cancelling(&|limits, report| {
        let (search, scorer) = (Beam::new().limits(limits), Nearness::default());
        search.solve_with_progress(&Fifteen, &HOPELESS, scorer, |at| report(at.nodes)).stopped()
    });
    cancelling(&|limits, report| {
        let search = AStar::new().limits(limits);
        search
            .solve_with_progress(&Fifteen, &HOPELESS, Manhattan, |at| report(at.lower_bound))
            .stopped()
    });
    cancelling(&|limits, report| {
        let search = IdaStar::new().limits(limits);
        search
            .solve_with_progress(&Fifteen, &HOPELESS, Manhattan, |at| report(at.lower_bound))
            .stopped()
    });
    cancelling(&|limits, report| {
        let search = Distances::new().limits(limits);
        search.solve_with_progress(&Fifteen, [HOPELESS], |at| report(at.lower_bound)).stopped()
    });
    cancelling(&|limits, report| {
        let search = AllPaths::new().limits(limits);
        search.count_with_progress(&Fifteen, [HOPELESS], |at| report(at.nodes)).stopped()
    });
    cancelling(&|limits, report| {
        let search = Bfs::new().limits(limits);
        let goals = [Tray::SOLVED];
        search
            .solve_between_with_progress(&Fifteen, &Fifteen, [HOPELESS], goals, |at| {
                report(at.nodes)
            })
            .stopped()
    });
    cancelling(&|limits, report| {
        let search = Mcts::new().limits(limits);
        search.solve_with_progress(&ConnectFour, &Rack::EMPTY, |at| report(at.playouts())).stopped()
    });
    cancelling(&|limits, report| {
        let search = AlphaBeta::new().limits(limits);
        search
            .solve_with_progress(&ConnectFour, &Rack::EMPTY, judge, |at| report(at.nodes()))
            .stopped()
    });
}

#[test]
fn a_stopped_beam_has_the_path_to_its_best_state() {
    let start = Tray::new([0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 1, 6]);
    let mut reported = None;
    let search = Beam::new().width(50).limits(Limits::new().nodes(40_000));
    let outcome =
        search.approach_with_progress(&Fifteen, &start, Nearness::default(), |progress| {
            reported = progress.best;
        });
    let path = outcome.best().unwrap();
    assert_eq!(plain::replay(&Fifteen, &start, path.moves()), *path.state());
    assert!(Score::new(-path.state().distance()) >= reported.unwrap());
    assert!(path.state().distance() < start.distance() / 4);
}

#[test]
fn a_stopped_game_search_has_its_last_finished_depth() {
    let search = AlphaBeta::new().limits(Limits::new().nodes(3000));
    let stopped = search.solve(&ConnectFour, &Rack::EMPTY, judge).best().unwrap();
    let finished = search::alpha_beta(&ConnectFour, &Rack::EMPTY, judge, stopped.depth());
    let finished = finished.solved().unwrap();
    assert_eq!((stopped.line(), stopped.score()), (finished.line(), finished.score()));
}

#[test]
fn depth_costs_no_call_stack() {
    let deep = || {
        let flat = |_: &u32| Score::ZERO;
        let paths = [
            search::bfs(&Corridor, &200_000),
            search::backtrack(&Corridor, &200_000),
            search::beam(&Corridor, &200_000, flat),
        ];
        assert_eq!(paths.map(|path| path.solved().unwrap().moves().len()), [200_000; 3]);
        let exact = |left: &u32| u64::from(*left);
        let routes =
            [search::dijkstra(&Corridor, &200_000), search::ida_star(&Corridor, &200_000, exact)];
        let all = search::cheapest_paths(&Corridor, [200_000]).solved().unwrap();
        assert!(all.iter().unwrap().map(|trail| trail.moves().len()).eq([200_000]));
        assert_eq!(routes.map(|route| route.solved().unwrap().cost()), [200_000; 2]);
        let analysis = AlphaBeta::new().solve(&Corridor, &1000, flat).solved().unwrap();
        assert_eq!((analysis.score(), analysis.line().len()), (Score::loss_in(1000), 1000));
    };
    thread::Builder::new().stack_size(48 << 10).spawn(deep).unwrap().join().unwrap();
}
