//! The games of the examples: their laws, published figures, and the searches on them.

use std::hash::{Hash, Hasher};

use gridplay::search::{self, Backtrack, Bfs, laws};
use gridplay::{Game, Limits, Player, Puzzle, Rules, Status};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{legal_moves, seeded};
use crate::connect_four::{ConnectFour, Rack, judge};
use crate::fifteen::{Fifteen, KORF_2, KORF_12, Manhattan, Nearness, Slide, Tray};
use crate::hex::{Board, Hex};
use crate::patterns::PatternDatabase;
use crate::plain::after;
use crate::{games, morris, plain};

/// The state after each of `choices` has picked a legal move.
fn wander<R: Rules>(rules: &R, start: R::State, choices: &[usize]) -> R::State {
    choices.iter().fold(start, |state, &choice| match &legal_moves(rules, &state)[..] {
        [] => state,
        moves => after(rules, &state, moves[choice % moves.len()]),
    })
}

#[test]
fn all_keep_the_laws() -> Result<(), laws::LawError> {
    laws::check_puzzle(&Fifteen, &Tray::SOLVED)?;
    laws::check_scorer(&Fifteen, &Tray::SOLVED, Nearness::default)?;
    laws::check_heuristic(&Fifteen, &Tray::SOLVED, Manhattan)?;
    laws::check_game(&ConnectFour, &Rack::EMPTY)?;
    laws::check_scorer(&ConnectFour, &Rack::EMPTY, || judge)?;
    laws::check_game(&morris::Morris, &morris::EMPTY)?;
    laws::check_game(&Hex, &Board::EMPTY)
}

#[test]
fn korfs_trays_take_their_published_numbers_of_slides() {
    let patterns = PatternDatabase::build();
    for (tray, fewest) in [(KORF_2, 55), (KORF_12, 45)] {
        let route = search::ida_star(&Fifteen, &tray, &patterns).solved().unwrap();
        assert_eq!((route.cost(), route.moves().len()), (fewest, fewest as usize));
        assert_eq!(plain::replay(&Fifteen, &tray, route.moves()), Tray::SOLVED);
    }
    assert_eq!(search::astar(&Fifteen, &KORF_12, Manhattan).solved().unwrap().cost(), 45);
}

/// With one entry for each position, this takes millions of nodes.
#[test]
fn positions_that_recur_are_searched_once_at_each_depth() {
    let outcome = search::alpha_beta(&morris::Morris, &morris::EMPTY, morris::judge, 24);
    let analysis = outcome.solved().unwrap();
    assert!(analysis.depth() == 24 && analysis.nodes() < 100_000, "{analysis:?}");
}

#[test]
fn many_playouts_beat_a_few_at_hex() {
    let mut board = Board::EMPTY;
    while let Status::Turn(player) = Hex.status(&board) {
        let playouts = if player == Player::Second { 3000 } else { 60 };
        let analysis = search::mcts(&Hex, &board, playouts).solved().unwrap();
        Hex.try_apply(&mut board, analysis.best_move()).unwrap();
    }
    assert_eq!(Hex.status(&board), Status::Won(Player::Second));
}

#[test]
fn connect_four_has_the_known_numbers_of_positions() {
    let mut layer = std::collections::HashSet::from([Rack::EMPTY]);
    for count in [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275] {
        layer = layer.iter().flat_map(|rack| plain::children(&ConnectFour, rack)).collect();
        assert_eq!(layer.len(), count);
    }
}

#[test]
fn a_deep_search_beats_a_shallow_one() {
    let mut rack = Rack::EMPTY;
    let depth = |rack: &Rack| if rack.to_move == Player::First { 8 } else { 2 };
    while let Some(analysis) = search::alpha_beta(&ConnectFour, &rack, judge, depth(&rack)).best() {
        ConnectFour.try_apply(&mut rack, analysis.best_move()).unwrap();
    }
    assert_eq!(ConnectFour.status(&rack), Status::Won(Player::First));
}

#[test]
fn a_beam_solves_a_tray_that_is_far_from_order() {
    let start = Tray::new([0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1]);
    let path = search::beam(&Fifteen, &start, Nearness::default()).solved().unwrap();
    assert_eq!(plain::replay(&Fifteen, &start, path.moves()), Tray::SOLVED);
}

/// The 15-puzzle on trays that all have one hash.
struct Colliding;

#[derive(Clone, PartialEq, Eq)]
struct Unhashed(Tray);

impl Hash for Unhashed {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Rules for Colliding {
    type State = Unhashed;
    type Move = Slide;

    fn moves(&self, tray: &Unhashed, out: &mut Vec<Slide>) {
        Fifteen.moves(&tray.0, out);
    }

    fn apply(&self, tray: &mut Unhashed, slide: Slide) {
        Fifteen.apply(&mut tray.0, slide);
    }
}

impl Puzzle for Colliding {
    fn is_solved(&self, tray: &Unhashed) -> bool {
        Fifteen.is_solved(&tray.0)
    }
}

/// A state that is lost or kept twice, as tables grow or hashes collide, changes the node count.
#[test]
fn bfs_expands_each_state_once() {
    let start = Tray::new([5, 1, 7, 3, 9, 2, 11, 4, 13, 6, 15, 8, 0, 10, 14, 12]);
    let within = |nodes| Bfs::new().limits(Limits::new().nodes(nodes));
    let nodes = plain::bfs_nodes(&Fifteen, &start);
    assert!(within(nodes).solve(&Fifteen, &start).is_solved());
    assert!(!within(nodes - 1).solve(&Fifteen, &start).is_solved());

    let start = Tray::new([5, 1, 2, 3, 9, 6, 7, 4, 13, 10, 11, 8, 14, 0, 15, 12]);
    let nodes = plain::bfs_nodes(&Fifteen, &start);
    assert!(within(nodes).solve(&Colliding, &Unhashed(start)).is_solved());
    assert!(!within(nodes - 1).solve(&Colliding, &Unhashed(start)).is_solved());
    let distance = |tray: &Unhashed| tray.0.distance() as u64 / 2;
    assert_eq!(
        search::ida_star(&Colliding, &Unhashed(start), distance).solved().unwrap().cost(),
        10
    );
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn searches_agree_on_the_fewest_slides(choices in vec(0..12_usize, 0..14)) {
        let start = wander(&Fifteen, Tray::SOLVED, &choices);
        let fewest = plain::fewest_moves(&Fifteen, &start).unwrap();
        prop_assert_eq!(search::bfs(&Fifteen, &start).solved().unwrap().moves().len(), fewest);
        let within = |depth| Backtrack::new().depth(depth).solve(&Fifteen, &start).is_solved();
        prop_assert_eq!((0..).find(|&depth| within(depth)), Some(fewest));
    }

    #[test]
    fn alpha_beta_equals_minimax_on_morris(choices in vec(0..420_usize, 4..12)) {
        let start = wander(&morris::Morris, morris::EMPTY, &choices);
        games::check(&morris::Morris, &start, morris::judge, 8);
    }

    #[test]
    fn alpha_beta_equals_minimax_on_connect_four(choices in vec(0..420_usize, 0..24)) {
        games::check(&ConnectFour, &wander(&ConnectFour, Rack::EMPTY, &choices), judge, 6);
    }
}
