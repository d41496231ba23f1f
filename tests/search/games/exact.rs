//! The exact solver and retrograde analysis, against value iteration and on real games.

use gridplay::search::{self, AlphaBeta, Retrograde, Solver, Verdict, laws};
use gridplay::{Cancel, Game, Limits, Outcome, Player, Rules, Score, Status, Stop};
use proptest::prelude::*;

use super::Treadmill;
use super::othello::{Board, Othello, PASS};
use super::scored::{Scored, delayed, games, minimax};
use crate::common::{legal_moves, seeded};
use crate::connect_four::{ConnectFour, Rack};
use crate::morris::{self, Men, Morris};
use crate::plain::{self, after};

/// One solver answers for every vertex in turn, so each call meets the table of those before.
fn check_solver<const UNDOES: bool>(game: &Scored<UNDOES>, values: &[Score], limits: Limits) {
    let new = || Solver::new(game).limits(limits.clone());
    let mut solver = new();
    let mut all_moves = new().every_move(true);
    for at in 0..values.len() {
        let Status::Turn(mover) = game.status(&at) else {
            assert_eq!(solver.solve(&at), Outcome::Unsolvable(game.status(&at)));
            continue;
        };
        let value = values[at].for_player(mover);
        let score_of = |(_, to): (usize, usize)| delayed(values[to]).for_player(mover);
        let verdict = [Verdict::Loss, Verdict::Draw, Verdict::Win]
            [(value.cmp(&Score::ZERO) as i8 + 1) as usize];
        assert_eq!(solver.verdict(&at), Outcome::Solved(verdict));

        for outcome in [solver.solve(&at), new().solve(&at)] {
            let solution = outcome.solved().unwrap();
            assert_eq!([solution.score(), score_of(solution.best_move())], [value; 2]);
        }

        let mut scores: Vec<_> =
            legal_moves(game, &at).into_iter().map(|mv| (mv, score_of(mv))).collect();
        scores.sort_by_key(|&(_, score)| -score);
        assert_eq!(all_moves.solve(&at).solved().unwrap().scores(), scores);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_solver_equals_value_iteration(game in games()) {
        check_solver(&game, &game.values(), Limits::new());
        check_solver(&game.with_hooks(), &game.values(), Limits::new());
    }

    #[test]
    fn retrograde_analysis_equals_value_iteration(game in games()) {
        let values = game.values();
        let table = search::retrograde(&game, &0).solved().unwrap();
        let reachable = plain::distances(&game, &[0]);
        prop_assert_eq!(table.states().len(), reachable.len());
        for (at, &value) in values.iter().enumerate() {
            let value = reachable.contains_key(&at).then_some(value);
            prop_assert_eq!(table.score(&at, Player::Second), value.map(|value| -value));
            let kept = table.best_move(&at).map(|mv| delayed(values[after(&game, &at, mv)]));
            prop_assert_eq!(kept, value.filter(|_| !game.status(&at).is_over()));
        }
    }
}

#[test]
fn three_mens_morris_has_its_known_draws() {
    // The rules of the benchmark forbid the winning first move, in the centre.
    let starts = [morris::EMPTY, after(&Morris, &morris::EMPTY, 0o20)];
    let tables = starts.map(|start| search::retrograde(&Morris, &start).solved().unwrap());
    let score =
        |men: &Men| tables.iter().find_map(|table| table.score(men, Player::First)).unwrap();
    let states: std::collections::HashSet<_> =
        tables.iter().flat_map(|table| table.states()).collect();
    let is_draw = |men: &&&Men| ***men != morris::EMPTY && score(men) == Score::ZERO;
    assert_eq!((states.len(), states.iter().filter(is_draw).count()), (5390, 1208));
    assert!(score(&starts[1]).is_win());

    for men in tables[0].states().step_by(150) {
        let Status::Turn(mover) = Morris.status(men) else { continue };
        assert_eq!(
            search::solve(&Morris, men).solved().unwrap().score(),
            score(men).for_player(mover)
        );
    }
}

/// Far too many states to list, and a move that leads back. The first player wins by playing 1 five
/// times in a row.
struct Combination;

impl Rules for Combination {
    type State = u64;
    type Move = u64;

    fn moves(&self, digits: &u64, out: &mut Vec<u64>) {
        if !self.status(digits).is_over() {
            out.extend([0, 3, 2, 1]);
        }
    }

    fn apply(&self, digits: &mut u64, digit: u64) {
        *digits = *digits << 4 | digit;
    }
}

impl Game for Combination {
    fn status(&self, digits: &u64) -> Status {
        if digits & 0xfffff == 0x11111 {
            Status::Won(Player::First)
        } else {
            Status::Turn(Player::First)
        }
    }
}

#[test]
fn a_near_win_is_found_in_a_game_with_cycles_that_is_too_large_to_list() {
    let solution = search::solve(&Combination, &0).solved().unwrap();
    assert_eq!((solution.best_move(), solution.score()), (1, Score::win_in(5)));
    assert!(solution.nodes() < 50_000);
}

/// Take one to three matches, and whoever takes the last wins.
struct Matches;

impl Rules for Matches {
    type State = (u32, Player);
    type Move = u32;

    fn moves(&self, &(heap, _): &(u32, Player), out: &mut Vec<u32>) {
        out.extend(1..=heap.min(3));
    }

    fn apply(&self, (heap, player): &mut (u32, Player), taken: u32) {
        (*heap, *player) = (*heap - taken, player.opponent());
    }
}

impl Game for Matches {
    fn status(&self, &(heap, player): &(u32, Player)) -> Status {
        if heap == 0 { Status::Won(player.opponent()) } else { Status::Turn(player) }
    }
}

/// Null windows alone would search each heap at each depth, which takes billions of nodes.
#[test]
fn a_long_game_of_few_positions_takes_linear_time() {
    let solution = search::solve(&Matches, &(40_001, Player::First)).solved().unwrap();
    assert_eq!((solution.best_move(), solution.score()), (1, Score::win_in(20_001)));
    assert!(solution.nodes() < 2_000_000, "{}", solution.nodes());
}

#[test]
fn each_limit_stops_both_searches() {
    let cancelled = Cancel::new();
    cancelled.cancel();
    for (limits, stop) in [
        (Limits::new().nodes(5000), Stop::Nodes),
        (Limits::new().time(std::time::Duration::from_millis(2)), Stop::Time),
        (Limits::new().memory(0), Stop::Memory),
        (Limits::new().memory(4 << 20), Stop::Memory),
        (Limits::new().cancel(&cancelled), Stop::Cancelled),
    ] {
        assert_eq!(Solver::new(&Treadmill).limits(limits.clone()).solve(&0), stop.into());
        assert_eq!(Retrograde::new().limits(limits).solve(&Treadmill, &0).stopped(), Some(stop));
    }
}

#[test]
fn a_callback_can_cancel() {
    let tokens = [Cancel::new(), Cancel::new()];
    let mut solver = Solver::new(&ConnectFour).limits(Limits::new().cancel(&tokens[0]));
    let solved = solver.verdict_with_progress(&Rack::EMPTY, |_| tokens[0].cancel());
    let search = Retrograde::new().limits(Limits::new().cancel(&tokens[1]));
    let listed = search.solve_with_progress(&ConnectFour, &Rack::EMPTY, |_| tokens[1].cancel());
    assert_eq!([solved.stopped(), listed.stopped()], [Some(Stop::Cancelled); 2]);
}

/// A position that takes the solver some 50,000 nodes.
const MIDDLE_GAME: &str = "65632553463125376652";

#[test]
fn the_table_saves_work_and_is_right_after_a_stop_or_when_full() {
    let rack: Rack = MIDDLE_GAME.parse().unwrap();
    let fresh = search::solve(&ConnectFour, &rack).solved().unwrap();
    let analysis = search::alpha_beta(&ConnectFour, &rack, crate::connect_four::judge, 42);
    let analysis = analysis.solved().unwrap();
    assert!(analysis.is_exact() && analysis.score() == fresh.score());

    let mut solver = Solver::new(&ConnectFour).limits(Limits::new().nodes(fresh.nodes() / 2));
    assert_eq!(solver.solve(&rack), Stop::Nodes.into());
    let mut within = |limits| {
        solver.set_limits(limits);
        let solution = solver.solve(&rack).solved().unwrap();
        assert_eq!(solution.score(), fresh.score());
        solution.nodes()
    };
    assert!(within(Limits::new()) < fresh.nodes());
    assert!(within(Limits::new()) < fresh.nodes() / 10);
    assert!(within(Limits::new().memory(30_000)) > fresh.nodes());
}

#[test]
fn a_verdict_takes_fewer_nodes_than_a_score() {
    let is_twice_as_quick = |board: &Board| {
        let nodes = search::solve(&Othello, board).solved().unwrap().nodes();
        Solver::new(&Othello).limits(Limits::new().nodes(nodes / 2)).verdict(board).is_solved()
    };
    assert!((0..10).map(|seed| othello_after(50, seed)).filter(is_twice_as_quick).count() > 5);
}

const OTHELLO_START: &str = "---------------------------OX------XO--------------------------- X";

fn othello_after(moves: usize, seed: usize) -> Board {
    (0..moves).fold(OTHELLO_START.parse().unwrap(), |board, ply| {
        let legal = legal_moves(&Othello, &board);
        after(&Othello, &board, legal[(ply * ply + ply * seed + seed) % legal.len()])
    })
}

#[test]
fn othello_keeps_the_laws_and_has_the_known_numbers_of_games() {
    let mut layer: Vec<Board> = vec![OTHELLO_START.parse().unwrap()];
    assert_eq!(laws::check_game(&Othello, &layer[0]), Ok(()));
    for count in [4, 12, 56, 244, 1396, 8200, 55_092] {
        layer = layer.iter().flat_map(|board| plain::children(&Othello, board)).collect();
        assert_eq!(layer.len(), count);
    }
}

#[test]
fn passes_spoil_no_margin() {
    let flat = |_: &Board| Score::ZERO;
    let mut passes = 0;
    for board in (0..20).map(|seed| othello_after(53, seed)) {
        let value = minimax(&Othello, &board, &mut { flat }, 64).for_player(board.to_move);
        assert_eq!(search::solve(&Othello, &board).solved().unwrap().score(), value);
        let analysis = AlphaBeta::new().solve(&Othello, &board, flat).solved().unwrap();
        assert!(analysis.is_exact() && analysis.score() == value);
        passes += usize::from(analysis.line().contains(&PASS));
    }
    assert!(passes > 0);
}

#[cfg(feature = "serde")]
#[test]
fn new_values_open_equal_to_themselves() {
    use gridplay::search::{Analysis, Solution};
    use serde_json::json;

    let board = othello_after(55, 1);
    let to = |depth| search::alpha_beta(&Othello, &board, |_: &Board| Score::ZERO, depth);
    let values = (
        [Score::win_in(14).with_margin(u32::MAX), Score::LOSS.with_margin(0)],
        [1, 64].map(|depth| to(depth).solved().unwrap()),
        search::mcts(&Othello, &board, 100_000).solved().unwrap(),
        Solver::new(&Othello).every_move(true).solve(&board).solved().unwrap(),
        Verdict::Draw,
    );
    assert_eq!(values.1.each_ref().map(Analysis::is_exact), [false, true]);
    assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&values).unwrap()), Ok(values.clone()));
    let stored = json!(values);
    assert_eq!(stored[0][1], json!({"loss_by": {"margin": 0, "moves": 0}}));
    assert_eq!(
        [&stored[1][1]["exact"], &stored[1][1]["depth"]],
        [&json!(true), &json!(values.1[1].depth())]
    );
    assert_eq!(serde_json::from_value(stored).ok(), Some(values));
    assert!(serde_json::from_value::<Solution<u8>>(json!({"scores": [], "nodes": 0})).is_err());
}
