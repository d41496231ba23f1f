//! A player's board, hints, and whole pictures.

use gridplay::jigsaw::{Board, Generator, Hint, Layout, PlaceError, Placement, Puzzle, Solver};
use gridplay::{Cell, Limits, Outcome, Stop};
use proptest::prelude::*;

use crate::common::seeded;
use crate::families;
use crate::plain::{SMALL, hopeless, puzzles};

/// A move of any kind, with numbers that may be out of range.
type Move = (u8, (usize, usize), (usize, usize), usize, u8);

/// Plain rectangles, and puzzles with two sides, mirror images and shaped frames.
fn any_puzzle() -> impl Strategy<Value = Puzzle> {
    prop_oneof![puzzles(SMALL, 3), families::puzzles([14, 5, 9])]
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let cell = || (0..4_usize, 0..4_usize);
    prop::collection::vec((0..8_u8, cell(), cell(), 0..10_usize, 0..4_u8), 0..16)
}

fn play(board: &mut Board, (kind, cell, other, piece, turns): Move) -> Result<(), PlaceError> {
    let placement = Placement::new(cell, piece, turns);
    match kind {
        0 => board.swap(cell, other),
        1 => board.turn(cell, turns),
        2 => board.turn_over(cell),
        3 => board.remove(cell).map(drop),
        4 => board.place_all([placement, Placement::new(other, piece / 2, 0)]),
        _ => board.place(placement),
    }
}

fn solutions(puzzle: &Puzzle) -> Vec<Layout> {
    Solver::new().solutions(puzzle).map(Result::unwrap).collect()
}

fn is_part_of(board: &Board, solution: &Layout) -> bool {
    board.placements().all(|laid| board.piece_at(laid.cell()) == solution.piece_at(laid.cell()))
}

/// Follows hints to the end, and holds each against the list of all solutions.
fn check_hints(mut board: Board, solutions: &[Layout]) {
    let can_finish = |board: &Board| solutions.iter().any(|solution| is_part_of(board, solution));
    for _ in 0..=2 * board.puzzle().pieces().len() {
        let could_finish = can_finish(&board);
        if let Ok(layout) = board.to_layout() {
            let whole = Solver::new().complete(&layout).solved();
            assert_eq!(whole.is_some(), could_finish, "{board}");
            assert!(
                whole.iter().all(|whole| whole.is_solved() && whole.puzzle() == board.puzzle())
            );
            assert!(
                whole.iter().all(|whole| board
                    .placements()
                    .all(|laid| whole.get(laid.cell()) == Some(laid)))
            );
        }
        let hint = match Solver::new().hint(&board) {
            Outcome::Solved(Some(hint)) => hint,
            Outcome::Solved(None) => return assert!(board.is_solved(), "{board}"),
            other => return assert!(other.is_unsolvable() && solutions.is_empty(), "{other:?}"),
        };
        let before = board.placements().count();
        board.follow(hint).unwrap();
        assert_eq!(matches!(hint, Hint::Lay(_)), could_finish, "{hint} led to\n{board}");
        assert!(!could_finish || (can_finish(&board) && board.placements().count() > before));
    }
    panic!("the hints never end");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn moves_keep_the_hints_and_can_all_be_undone(puzzle in any_puzzle(), moves in moves(), seed: u64) {
        let mut board = Board::shuffled(&puzzle, seed);
        let mut earlier = Vec::new();
        for step in moves {
            let before = board.clone();
            let is_refused = play(&mut board, step).is_err();
            prop_assert!(!is_refused || board == before);
            earlier.extend((board != before).then_some(before));
            prop_assert!(puzzle.hints().iter().all(|&hint| board.get(hint.cell()) == Some(hint)));
            prop_assert!(board.placements().all(|laid| board.find(laid.piece()) == Some(laid)));
            prop_assert_eq!(board.placements().count() + board.unplaced().count(), puzzle.pieces().len());
        }
        #[cfg(feature = "serde")]
        prop_assert_eq!(&serde_json::from_value::<Board>(serde_json::json!(board)).unwrap(), &board);
        while board.undo() {
            prop_assert_eq!(Some(&board), earlier.last());
            earlier.pop();
        }
        prop_assert!(earlier.is_empty());
    }

    #[test]
    fn hints_lift_only_when_they_must_and_end_in_a_solution(
        puzzle in any_puzzle(), moves in moves(), choice: usize, kept: u16,
    ) {
        let solutions = solutions(&puzzle);
        let mut board = Board::new(&puzzle);
        if let Some(start) = choice.checked_rem(solutions.len()).map(|index| &solutions[index]) {
            let is_kept = |laid: &Placement| kept >> laid.piece() & 1 == 1;
            start.placements().filter(is_kept).for_each(|laid| board.place(laid).unwrap());
        }
        moves.into_iter().take(choice % 4).for_each(|step| _ = play(&mut board, step));
        check_hints(board, &solutions);
    }

    #[test]
    fn a_turned_solution_is_a_solution_and_the_same_picture(puzzle in any_puzzle(), turns in 1..4_u8) {
        for layout in solutions(&puzzle).iter().take(2) {
            prop_assert_eq!(layout.turned(turns).is_some(), puzzle.allows_turns());
            for turned in layout.turned(turns).into_iter().chain(layout.turned_over()) {
                prop_assert!(turned.is_solved() && turned.is_same_picture(layout) && layout.is_same_picture(&turned));
                prop_assert_eq!(&turned.puzzle().to_string().parse::<Puzzle>().unwrap(), turned.puzzle());
            }
            let back = layout.turned(turns).and_then(|turned| turned.turned(4 - turns));
            prop_assert!(back.is_none_or(|back| back == *layout));
        }
    }
}

#[test]
fn a_board_holds_every_drop() {
    let puzzle = Generator::new((4, 3)).generate().unwrap();
    let mut board = Board::new(&puzzle);
    for (number, cell) in (0..500).zip(puzzle.size().cells().cycle()) {
        let placement = Placement::new(cell, number * 5 % 11, (number / 7) as u8);
        board.place(placement).unwrap();
        assert_eq!(board.get(cell), Some(placement));
    }
}

#[test]
fn a_shuffled_board_is_full_unsolved_and_the_same_for_a_seed() {
    let pair: Puzzle = "0 1 0 0\n0 0 0 -1\nno-turns".parse().unwrap();
    assert!((0..20).all(|seed| Board::shuffled(&pair, seed).to_string() == "1^  0^"));
    let puzzle = Generator::new((3, 2)).generate().unwrap();
    assert_eq!(Board::shuffled(&puzzle, 1).to_string(), "4v! 0v! 5v!\n2v! 3^! 1>!");
}

#[test]
fn groups_snap_wherever_they_lie_but_not_by_flat_edges() {
    let picture = Generator::new((4, 3)).generate_solved().unwrap();
    let moved = |from: (usize, usize), to: (usize, usize)| {
        picture.get(from).map(|laid| Placement::new(to, laid.piece(), laid.turns())).unwrap()
    };
    let mut board = Board::new(picture.puzzle());
    let three = [moved((0, 0), (1, 1)), moved((1, 0), (2, 1)), moved((1, 1), (2, 2))];
    let flat_to_flat = moved((3, 1), (0, 1));
    board.place_all(three.into_iter().chain([flat_to_flat])).unwrap();
    assert_eq!(board.groups(), [three.to_vec(), vec![flat_to_flat]]);
}

#[test]
fn hints_follow_the_players_way_up_and_lift_the_one_wrong_piece() {
    let square = Generator::new((6, 6));
    for generator in [square.clone(), square.clone().shapes(9).unique(true), square.two_sided(true)]
    {
        for turns in 0..4 {
            let picture = generator.generate_solved().unwrap().turned(turns).unwrap();
            let picture = picture.turned_over().filter(|_| turns < 2).unwrap_or(picture);
            for cell in [Cell::new(2, 1), Cell::new(3, 4)] {
                let mut board = Board::new(picture.puzzle());
                board.place_all(picture.placements().take(8)).unwrap();
                let wrong = Placement::new(cell, picture.get((2, 3)).unwrap().piece(), 0);
                board.place(wrong).unwrap();
                assert_eq!(Solver::new().hint(&board).solved(), Some(Some(Hint::Lift(wrong))));
                board.undo();
                let hint = Solver::new().hint(&board).solved().flatten();
                assert_eq!(hint, picture.get((2, 1)).map(Hint::Lay));
            }
        }
    }
}

#[test]
fn a_stopped_hint_points_only_to_a_misfit() {
    let puzzle = hopeless();
    let solver = Solver::new().limits(Limits::new().nodes(1000));
    let mut board = Board::new(&puzzle);
    assert_eq!(solver.hint(&board), Outcome::Stopped { reason: Stop::Nodes, best: None });
    let inner =
        (0..256).filter(|&piece| puzzle.pieces()[piece].edges().iter().all(|edge| !edge.is_flat()));
    board.place_all(inner.zip(1..6).map(|(piece, x)| Placement::new((x, 5), piece, 0))).unwrap();
    assert!(matches!(
        solver.hint(&board),
        Outcome::Stopped { best: Some(Some(Hint::Lift(_))), .. }
    ));
}

#[test]
fn pictures_differ_by_their_edges_and_their_gaps() {
    let puzzle = Generator::new((3, 3)).colours(2).seed(2).generate().unwrap();
    let all = solutions(&puzzle);
    let same = all.iter().filter(|other| other.is_same_picture(&all[0])).count();
    assert!(same == 4 && all.len() > 4, "{same} of {}", all.len());
    let with_margins =
        solutions(&"frame 011/011/000\n0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4".parse().unwrap());
    assert!(
        with_margins.len() == 4
            && with_margins.iter().all(|other| other.is_same_picture(&with_margins[0]))
    );
    let mut gapped = all[0].clone();
    gapped.remove((0, 0)).unwrap();
    assert!(!gapped.is_same_picture(&all[0]) && !all[0].is_same_picture(&gapped));
}

#[cfg(feature = "serde")]
#[test]
fn a_stored_game_opens_and_a_spoilt_one_is_refused() {
    let stored = include_str!("../stored/jigsaw/board.json");
    let mut board: Board = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&board).unwrap(), stored.trim_end());
    let hint = Solver::new().hint(&board).solved().flatten();
    assert_eq!(
        serde_json::to_string(&hint).unwrap(),
        r#"{"lift":{"cell":[0,0],"piece":1,"turns":1}}"#
    );
    assert!(board.undo() && board.to_string() == "1^  .");
    for (whole, spoilt) in
        [(r#""piece":1,"turns":0"#, r#""piece":2,"turns":0"#), ("[0,0]", "[2,0]")]
    {
        assert!(serde_json::from_str::<Board>(&stored.replace(whole, spoilt)).is_err(), "{spoilt}");
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn hints_towards_a_picture_end_at_that_picture(colours in 1..4_u32, seed: u64, moves in moves()) {
        let generator = Generator::new((4, 3)).colours(colours).two_sided(seed % 2 == 0).seed(seed);
        let mut picture = generator.generate_solved().unwrap();
        if seed % 3 == 0 {
            picture.remove((1, 0)).unwrap();
        }
        let mut board = Board::shuffled(picture.puzzle(), seed);
        for step in moves {
            play(&mut board, step).ok();
        }
        for _ in 0..2 * 12 {
            if let Some(hint) = board.hint_towards(&picture).unwrap() {
                board.follow(hint).unwrap();
            }
        }
        prop_assert_eq!(board.hint_towards(&picture), Ok(None));
        prop_assert_eq!(board.to_layout(), Ok(picture));
        let other = Generator::new((2, 2)).generate_solved().unwrap();
        prop_assert_eq!(board.hint_towards(&other), Err(PlaceError::OtherPuzzle));
    }
}
