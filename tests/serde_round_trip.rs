//! Every type that `serde` stores opens equal to itself, in a format with field names and in one
//! without.

#![cfg(all(feature = "serde", feature = "flip", feature = "jigsaw", feature = "connect6"))]

#[path = "common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../examples/connect_four/game.rs"]
mod connect_four;
#[allow(dead_code)]
#[path = "jigsaw/measured/cut.rs"]
mod cut;

use std::error::Error;
use std::fmt::Debug;

use gridplay::{Cell, Count, Limits, Outcome, Rules, Score, Size, Stop};
use gridplay::{connect6, flip, jigsaw, search};
use proptest::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::connect_four::{ConnectFour, Rack, judge};
use crate::cut::Dice;

type Checked = Result<(), Box<dyn Error>>;

/// The value is stored twice in a row, which shows a reader that takes too few bytes or too many.
#[track_caller]
fn check<T: Serialize + DeserializeOwned + PartialEq + Debug + Clone>(value: &T) {
    let twice = [value.clone(), value.clone()];
    let text = serde_json::to_string(&twice).unwrap();
    assert_eq!(serde_json::from_str::<[T; 2]>(&text).unwrap(), twice);
    let bytes = postcard::to_allocvec(&twice).unwrap();
    assert_eq!(postcard::take_from_bytes::<[T; 2]>(&bytes).unwrap(), (twice, &[][..]));
}

fn vocabulary(dice: &mut Dice) {
    let [x, y] = [0; 2].map(|_| dice.below(999));
    check(&(Cell::new(x, y), Size::new(x, y), Count::from(x as u64)));
    check(&[Score::new(x as i64 - 500), Score::win_in(x), Score::loss_in(y).with_margin(x as u32)]);
    for reason in
        [Stop::Nodes, Stop::Time, Stop::Memory, Stop::Cancelled, Stop::Depth, Stop::GaveUp]
    {
        check(&Outcome::<usize>::Stopped { reason, best: Some(x) });
    }
}

fn games(dice: &mut Dice) {
    let mut rack = Rack::EMPTY;
    for _ in 0..dice.below(40) {
        let moves = common::legal_moves(&ConnectFour, &rack);
        if !moves.is_empty() {
            ConnectFour.apply(&mut rack, moves[dice.below(moves.len())]);
        }
    }
    check(&search::alpha_beta(&ConnectFour, &rack, judge, 4));
    check(&search::mcts(&ConnectFour, &rack, 50));
    let mut solver = search::Solver::new(&ConnectFour).limits(Limits::new().nodes(2000));
    check(&(solver.solve(&rack), solver.verdict(&rack)));
    let doubling = search::puzzle(|&n: &usize| [n + 1, 2 * n], |&n| n == 30);
    check(&search::dijkstra(&doubling, &dice.below(30)));
}

fn flip_boards(dice: &mut Dice) -> Checked {
    let stencil: flip::Stencil =
        ["cross", "knight", "row-column", "0,0 1,-1"][dice.below(4)].parse()?;
    let goal: flip::Goal = ["off", "on", "uniform"][dice.below(3)].parse()?;
    let is_lit_only = dice.below(3) == 0;
    let colours = if is_lit_only { 2 } else { 2 + dice.below(4) };
    let builder = flip::Ruleset::builder().colours(colours as u8).lit_only(is_lit_only);
    let builder = builder.stencil(stencil.clone()).goal(goal.clone()).wrap(dice.below(2) == 0);
    let rules = builder.holes([(dice.below(2), 1)]).build((2 + dice.below(3), 3))?;
    let mut board = flip::Board::blank(&rules);
    for cell in rules.size().cells().filter(|&cell| !rules.is_hole(cell)) {
        board.set(cell, dice.below(colours) as u8)?;
    }
    check(&(stencil, goal, board.lights().clone(), board.clone(), flip::solve(&board)));
    let limits = Limits::new().nodes(2000);
    check(&search::Bfs::new().limits(limits.clone()).solve(&rules, board.lights()));
    check(&search::AStar::new().limits(limits).solve(&rules, board.lights(), |_: &flip::Grid| 0));
    check(&rules);
    Ok(())
}

fn jigsaws(dice: &mut Dice, seed: u64) -> Checked {
    let frame: jigsaw::Frame = ["111/111", "110/111", "111/101/111"][dice.below(3)].parse()?;
    let generator = jigsaw::Generator::with_frame(frame.clone()).two_sided(dice.below(2) == 0);
    let generator = if dice.below(2) == 0 { generator.colours(3) } else { generator };
    let picture = generator.seed(seed).generate_solved()?;
    let puzzle = picture.puzzle();
    let mut board = jigsaw::Board::shuffled(puzzle, seed);
    for _ in 0..dice.below(9) {
        let hint = board.hint_towards(&picture)?;
        hint.map(|hint| board.follow(hint)).transpose()?;
        check(&(hint, board.clone()));
    }
    let fixed = picture.placements().last().ok_or("an empty frame")?;
    let mut pieces = puzzle.pieces().to_vec();
    let piece = pieces[dice.below(pieces.len())];
    pieces[0] = piece;
    check(&jigsaw::solve(&puzzle.to_builder().hint(fixed).build(pieces)?));
    let side = jigsaw::Side::ALL[dice.below(4)];
    check(&(piece, piece.kind(), piece.edge(side), side, puzzle.border()));
    check(&(
        frame,
        puzzle.clone(),
        picture.clone(),
        jigsaw::Shard::new(2, 2 + dice.below(9) as u32)?,
    ));
    Ok(())
}

fn measured_pieces(dice: &mut Dice, seed: u64) -> Checked {
    let mut pieces = cut::cut((4, 3), 0.5, seed);
    pieces.truncate(12 - dice.below(2));
    if dice.below(2) == 0 {
        pieces.extend(cut::cut((3, 2), 0.5, !seed));
    }
    let outline = pieces[0].sides[0].clone();
    check(&outline.with_colours((0..dice.below(4)).map(|grey| [grey as u8; 3])));
    let scan = cut::scan(&pieces);
    check(&jigsaw::assemble(&scan)?);
    check(&scan);
    Ok(())
}

fn connect6_games(dice: &mut Dice) -> Checked {
    let start = ["j10", "j10 a1 s1", "(;AB[JJ][JK][JL][KJ][LJ]AW[AA]PL[B])"][dice.below(3)];
    let mut board: connect6::Board = start.parse()?;
    for _ in 0..dice.below(3) * dice.below(9) {
        let point = connect6::Point::new(6 + dice.below(7), 6 + dice.below(7)).ok_or("no point")?;
        // A point that is taken, or a game that is over, only makes the game shorter.
        board.place(point).ok();
    }
    let limits = Limits::new().nodes(1000);
    let engine = connect6::Engine::new().limits(limits.clone()).choices(1 + dice.below(2));
    check(&engine.best(&board).ok());
    let proved = connect6::Prover::new().limits(limits).prove(&board);
    check(&proved);
    check(&proved.solved().map(|proof| connect6::Strategy::from(&proof)));
    let tree: connect6::Record = "(;PB[Ann];B[JJ];N[a](;W[KK]C[x\ny])(;W[AA]))".parse()?;
    check(&(tree.with_board(board.clone()), board.status(), board));
    check(&(connect6::Level::Hard, connect6::Mark::MissedWin));
    Ok(())
}

proptest! {
    #![proptest_config(common::seeded(60))]

    #[test]
    fn every_value_opens_equal_to_itself(seed: u64) {
        let dice = &mut Dice::new(seed);
        vocabulary(dice);
        games(dice);
        flip_boards(dice).unwrap();
        jigsaws(dice, seed).unwrap();
        measured_pieces(dice, seed).unwrap();
        connect6_games(dice).unwrap();
    }
}
