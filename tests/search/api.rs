//! The whole of `gridplay::search`, as an outside program uses it.

use std::fmt::Debug;

use gridplay::search::{
    self, AStar, AlphaBeta, Analysis, Backtrack, Beam, Bfs, DistanceMap, Distances, IdaStar, Mcts,
    MctsAnalysis, Path, Progress, Route, Solutions, laws,
};
use gridplay::{Heuristic, Limits, Outcome, Player, Rules, Score, Status, Stop, Unsolved};

use crate::connect_four::{ConnectFour, Rack, judge};
use crate::fifteen::{Fifteen, Manhattan, Nearness, Slide, Tray};
use crate::plain;

const TWO_AWAY: Tray = Tray::new([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 14, 15]);

fn plain_data<T: Debug + Clone + Send + Sync>(value: T) -> T {
    value
}

#[test]
fn puzzles() {
    let path: Path<Tray, Slide> = plain_data(search::bfs(&Fifteen, &TWO_AWAY).solved().unwrap());
    assert_eq!((path.moves().len(), path.state()), (2, &Tray::SOLVED));
    assert_eq!(path.clone().into_moves(), path.moves());
    assert_eq!(path.clone().into_state(), Tray::SOLVED);

    let solved = Outcome::Solved(path.clone());
    assert_eq!(plain_data(Bfs::default()).solve(&Fifteen, &TWO_AWAY), solved);
    assert_eq!(search::beam(&Fifteen, &TWO_AWAY, Nearness::default()), solved);
    let beam = plain_data(Beam::default().width(0));
    assert_eq!(beam.solve(&Fifteen, &TWO_AWAY, |tray: &Tray| Score::new(-tray.distance())), solved);

    let backtrack = plain_data(Backtrack::default().depth(3));
    assert_eq!(
        backtrack.count(&Fifteen, &TWO_AWAY),
        Outcome::Stopped { reason: Stop::Depth, best: Some(1.into()) }
    );
    let solutions: Solutions<'_, Fifteen> = backtrack.solutions(&Fifteen, &TWO_AWAY);
    assert_eq!(solutions.collect::<Vec<_>>(), [Ok(path), Err(Stop::Depth)]);
    assert!(search::backtrack(&Fifteen, &Tray::SOLVED).solved().unwrap().moves().is_empty());
}

#[test]
fn progress() {
    let mut reports: Vec<Progress> = Vec::new();
    let search = Backtrack::new().depth(10).limits(Limits::new());
    let count = search.count_with_progress(&Fifteen, &TWO_AWAY, |&at| reports.push(plain_data(at)));
    let last = reports.last().unwrap();
    assert!(reports.is_sorted_by_key(|at| at.nodes) && last.depth <= 10 && last.best.is_none());
    assert!((1..=count.best().unwrap().to_u64().unwrap()).contains(&last.solutions));

    let first = search.solve_with_progress(&Fifteen, &TWO_AWAY, |_| {});
    assert_eq!(first, search.solve(&Fifteen, &TWO_AWAY));
}

#[test]
fn games() {
    let three_up = plain::replay(&ConnectFour, &Rack::EMPTY, &[0, 1, 0, 1, 0, 1]);
    let outcome = plain_data(AlphaBeta::default()).solve(&ConnectFour, &three_up, judge);
    let analysis: Analysis<u8> = plain_data(outcome.solved().unwrap());
    assert_eq!((analysis.best_move(), analysis.line()), (0, &[0][..]));
    assert_eq!((analysis.score(), analysis.depth(), analysis.nodes()), (Score::win_in(1), 1, 7));

    let over = plain::replay(&ConnectFour, &three_up, &[0]);
    let outcome = search::alpha_beta(&ConnectFour, &over, judge, 0);
    assert_eq!(outcome, Outcome::Unsolvable(Status::Won(Player::First)));
}

#[test]
fn cheapest_paths() {
    let route: Route<Tray, Slide> =
        plain_data(search::astar(&Fifteen, &TWO_AWAY, Manhattan).solved().unwrap());
    assert_eq!((route.cost(), route.lower_bound(), route.state()), (2, 2, &Tray::SOLVED));
    assert_eq!(Fifteen.cost_of_move(&TWO_AWAY, route.moves()[0]), 1);
    assert_eq!(Manhattan.estimate(&Fifteen, &TWO_AWAY), 2);
    assert!(route.nodes() >= 2);

    let solved = Outcome::Solved(route.into_path());
    let outcomes = [
        search::dijkstra(&Fifteen, &TWO_AWAY),
        search::ida_star(&Fifteen, &TWO_AWAY, Manhattan),
        plain_data(AStar::default()).solve(&Fifteen, &TWO_AWAY, |_: &Tray| 0),
        plain_data(IdaStar::default()).solve(&Fifteen, &TWO_AWAY, |_: &Tray| 0),
    ];
    assert!(outcomes.into_iter().all(|outcome| outcome.map(Route::into_path) == solved));

    let outcome = plain_data(Distances::default())
        .limits(Limits::new().nodes(100))
        .solve(&Fifteen, [TWO_AWAY]);
    let map: DistanceMap<Tray, Slide> = plain_data(outcome.best().unwrap());
    assert_eq!((map.get(&Tray::SOLVED), map.path_to(&Tray::SOLVED)), (Some(2), solved.solved()));
    assert_eq!((map.iter().len(), map.iter().last()), (map.len(), map.farthest()));
    assert!(search::distances(&Fifteen, []).solved().unwrap().is_empty());
}

#[test]
fn monte_carlo() {
    let three_up = plain::replay(&ConnectFour, &Rack::EMPTY, &[0, 1, 0, 1, 0, 1]);
    let won: MctsAnalysis<u8> =
        plain_data(search::mcts(&ConnectFour, &three_up, 100).solved().unwrap());
    assert_eq!((won.best_move(), won.line(), won.visits().len()), (0, &[0][..], 7));
    assert_eq!(
        (won.proved(), won.value(), won.playouts(), won.nodes()),
        (Some(Score::win_in(1)), 1.0, 0, 7)
    );

    let search = plain_data(Mcts::default().seed(1).threads(1).exploration(f64::NAN).playouts(50));
    let search = plain_data(search.score_scale(0).scorer(judge as fn(&Rack) -> Score));
    assert_eq!(search.solve(&ConnectFour, &Rack::EMPTY).solved().unwrap().playouts(), 50);
}

#[test]
fn laws_report_plain_data() {
    let checked: Result<(), laws::LawError> = laws::check_rules(&Fifteen, &TWO_AWAY);
    assert_eq!(plain_data(checked), Ok(()));
}

#[test]
fn outcomes_are_borrowed_and_become_results() {
    let solved: Outcome<String, Status> = Outcome::Solved("yes".into());
    assert_eq!(solved.as_ref().map(String::len).into_result(), Ok(3));
    let over: Outcome<String, Status> = Outcome::Unsolvable(Status::Draw);
    assert_eq!(over.as_ref().into_result(), Err(Unsolved::Unsolvable(&Status::Draw)));
    let stopped: Outcome<u8> = Outcome::Stopped { reason: Stop::Time, best: Some(7) };
    assert_eq!(stopped.as_ref().best(), Some(&7));
    assert_eq!(stopped.into_result().unwrap_err().to_string(), Stop::Time.to_string());
    assert_eq!(Player::Second.to_string().parse(), Ok(Player::Second));
}
