//! The whole of `gridplay::search`, as an outside program uses it.

use std::fmt::Debug;

use gridplay::search::{
    self, AlphaBeta, Analysis, Backtrack, Beam, Bfs, Path, Progress, Solutions,
};
use gridplay::{Limits, Outcome, Player, Score, Status, Stop};

use crate::connect_four::{ConnectFour, Rack, judge};
use crate::fifteen::{Fifteen, Nearness, Slide, Tray};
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
    assert_eq!(backtrack.count(&Fifteen, &TWO_AWAY), Outcome::Solved(1.into()));
    let solutions: Solutions<'_, Fifteen> = backtrack.solutions(&Fifteen, &TWO_AWAY);
    assert_eq!(solutions.collect::<Result<Vec<_>, Stop>>(), Ok(vec![path]));
    assert!(search::backtrack(&Fifteen, &Tray::SOLVED).solved().unwrap().moves().is_empty());
}

#[test]
fn progress() {
    let mut reports: Vec<Progress> = Vec::new();
    let search = Backtrack::new().depth(10).limits(Limits::new());
    let count = search.count_with_progress(&Fifteen, &TWO_AWAY, |&at| reports.push(plain_data(at)));
    let last = reports.last().unwrap();
    assert!(reports.is_sorted_by_key(|at| at.nodes) && last.depth <= 10 && last.best.is_none());
    assert!((1..=count.solved().unwrap().to_u64().unwrap()).contains(&last.solutions));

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
