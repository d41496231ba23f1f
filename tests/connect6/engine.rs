use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use gridplay::connect6::{self, Board, Connect6, Engine, Level, PlayError, Point, WHITE};
use gridplay::{Cancel, Limits, Score, Scorer, Status, Stop};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::common::seeded;
use crate::plain::{Plain, game, open_game, position, turn};

const OPENING: &str = "j10 i9 k9 j11 k12";

fn engine(nodes: u64) -> Engine {
    Engine::new().limits(Limits::new().nodes(nodes))
}

fn any_engine() -> impl Strategy<Value = Engine> {
    let limits = prop_oneof![
        (0..600_u64).prop_map(|nodes| Limits::new().nodes(nodes)),
        Just(Limits::new().time(Duration::ZERO)),
        Just(Limits::new().nodes(300).memory(0)),
    ];
    let level = prop::sample::select(vec![Level::Beginner, Level::Medium, Level::Full]);
    (limits, level, 1..4_usize, 1..3_usize, any::<u64>()).prop_map(
        |(limits, level, choices, threads, seed)| {
            Engine::new().limits(limits).level(level).choices(choices).threads(threads).seed(seed)
        },
    )
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_turn_is_legal_and_wins_or_blocks(board in open_game(6..=13, 0.0..1.2), engine in any_engine()) {
        let (mover, due, plain) = (board.status().to_move().unwrap(), board.stones_due(), Plain::new(&board));
        let analysis = engine.best(&board).unwrap();
        for choice in analysis.choices() {
            let mut next = board.clone();
            prop_assert_eq!(next.play(choice.turn()), Ok(()));
            if plain.can_make_six(mover, due) {
                prop_assert_eq!(next.status(), Status::Won(mover));
            } else if plain.blocks(mover.opponent(), due).is_empty() {
                prop_assert!(choice.score().is_loss());
            } else {
                prop_assert!(next.threats(mover.opponent()).runs().is_empty());
            }
            prop_assert_eq!(choice.line()[1..].iter().try_for_each(|&turn| next.play(turn)), Ok(()));
        }
    }
}

#[test]
fn reported_wins_and_losses_hold_against_perfect_play() {
    let proved = Cell::new(0);
    let holds = |board: Board| {
        let position = Plain::new(&board).masks(board.status().to_move().unwrap());
        if position.live().count_ones() > 18 {
            return Ok(());
        }
        let score = engine(1000).best(&board).unwrap().score();
        if score.points().is_none() {
            let result = position.perfect_play(board.stones_due(), &mut HashMap::new());
            prop_assert_eq!(result, if score.is_win() { 1 } else { -1 });
            proved.set(proved.get() + usize::from(score.moves_to_end() > Some(2)));
        }
        Ok(())
    };
    TestRunner::new(seeded(1500)).run(&open_game(7..=9, 0.4..0.9), holds).unwrap();
    assert!(proved.get() >= 50, "{proved:?}");
}

#[test]
fn a_reported_win_is_won() {
    let mut wins = 0;
    for seed in 1..=6 {
        let mut board = game(OPENING);
        let mut promise = None;
        while let Status::Turn(side) = board.status() {
            let analysis = engine([4000, 200][side.index()]).seed(seed).best(&board).unwrap();
            if analysis.score().is_win() {
                promise.get_or_insert(side);
            }
            board.play(analysis.turn()).unwrap();
        }
        if let Some(side) = promise {
            assert_eq!(board.status(), Status::Won(side));
            wins += 1;
        }
    }
    assert!(wins >= 4);
}

#[test]
fn plays_a_whole_small_board_to_its_end() {
    let mut board = Board::new(6).unwrap();
    while let Ok(analysis) = engine(300).best(&board) {
        board.play(analysis.turn()).unwrap();
    }
    assert_eq!(board.status(), Status::Draw);
    assert_eq!(connect6::best(&board), Err(PlayError::GameOver));
}

#[test]
fn opens_in_the_centre() {
    assert_eq!(engine(100).best(&Board::default()).unwrap().turn(), turn("j10"));
    assert_eq!(engine(100).best(&Board::new(15).unwrap()).unwrap().turn(), turn("h8"));
}

#[test]
fn defends_against_a_win_by_double_threats() {
    let attack = "h8 i8 j8 k10";
    assert!(connect6::prove(&position(attack, "c3 q3")).is_solved());
    // White wins in the end, so most limits interrupt a vain search among unlikely turns.
    for nodes in (10_000..=40_000).step_by(5000) {
        let mut board = position("c3 q3", attack);
        board.play(engine(nodes).best(&board).unwrap().turn()).unwrap();
        assert!(connect6::prove(&board).is_unsolvable(), "{nodes} nodes");
    }
}

#[test]
fn looks_further_when_all_the_likely_turns_lose() {
    let board = position("c3 q3", "h8 i8 j8 k8 e13 f13 p10 p11 p12");
    let analysis = engine(10_000).best(&position("c3 q3", "h8 i8 j8 k10 k11")).unwrap();
    // The score is an estimate or a likely loss, by which turn the limit interrupts, and no proof.
    assert!(analysis.score().points().is_some_and(|points| points < -1000));
    assert_eq!(analysis.stopped(), Some(Stop::Nodes));
    let forced = engine(3000).best(&board).unwrap();
    assert!(forced.score().is_loss() && forced.stopped().is_none());
}

#[test]
fn a_node_limit_makes_it_deterministic() {
    let analyse = || engine(5000).best(&game(OPENING)).unwrap();
    assert_eq!(analyse(), analyse());
    assert_eq!((analyse().nodes(), analyse().stopped()), (5001, Some(Stop::Nodes)));
}

#[test]
fn seeds_vary_its_play() {
    let turns: HashSet<_> =
        (1..=8).map(|seed| engine(2000).seed(seed).best(&game("j10")).unwrap().turn()).collect();
    assert!(turns.len() >= 3, "{turns:?}");
}

#[test]
fn the_best_few_turns_are_distinct_and_in_order() {
    let analysis = engine(u64::MAX).depth(2).choices(5).best(&game(OPENING)).unwrap();
    let turns: HashSet<_> = analysis.choices().iter().map(|choice| choice.turn()).collect();
    assert_eq!((turns.len(), analysis.depth(), analysis.stopped()), (5, 2, None));
    assert!(analysis.choices().is_sorted_by_key(|choice| -choice.score()));
}

#[test]
fn reports_each_depth_and_stops_on_a_cancel() {
    for threads in [1, 2] {
        let (token, mut depths) = (Cancel::new(), Vec::new());
        let engine = Engine::new().threads(threads).limits(Limits::new().cancel(&token));
        let analysis = engine.best_with_progress(&game(OPENING), |progress| {
            depths.push(progress.depth());
            if progress.depth() == 3 {
                token.cancel();
            }
        });
        assert_eq!((depths, analysis.unwrap().stopped()), (vec![1, 2, 3], Some(Stop::Cancelled)));
    }
}

#[test]
fn each_level_beats_the_one_two_below() {
    for (weak, strong) in [(Level::Beginner, Level::Medium), (Level::Easy, Level::Hard)] {
        let wins = (1..=8).filter(|&seed| {
            let mut board = game(OPENING);
            while let Status::Turn(side) = board.status() {
                let engine = engine(1500).seed(seed).level([weak, strong][side.index()]);
                board.play(engine.best(&board).unwrap().turn()).unwrap();
            }
            board.status() == Status::Won(WHITE)
        });
        assert!(wins.count() >= 6, "{weak:?} against {strong:?}");
    }
}

/// Scores 7 for Black, and checks that the hooks follow the board.
#[derive(Clone, Default)]
struct Follower(Vec<Point>);

impl Scorer<Connect6> for Follower {
    fn score(&mut self, _: &Connect6, board: &Board) -> Score {
        assert_eq!(self.0, board.stones());
        Score::new(7)
    }

    fn reset(&mut self, _: &Connect6, board: &Board) {
        self.0 = board.stones().to_vec();
    }

    fn enter(&mut self, _: &Connect6, _: &Board, point: Point) {
        self.0.push(point);
    }

    fn leave(&mut self, _: &Connect6, board: &Board, point: Point) {
        assert_eq!((self.0.pop(), board.stones().last()), (Some(point), Some(&point)));
    }
}

#[test]
fn a_scorer_of_your_own_judges_the_positions() {
    let analysis = engine(3000).threads(2).scorer(Follower::default()).best(&game("j10")).unwrap();
    assert_eq!(analysis.score(), Score::new(-7));
}

#[test]
fn a_scorers_word_is_no_proof() {
    let analysis = engine(3000).scorer(|_: &Board| Score::LOSS).best(&game("j10")).unwrap();
    assert!(analysis.score().points() > Some(900_000_000));
}

#[test]
fn a_better_turn_is_played_before_its_exact_score_is_known() {
    let plays_on_a_lower_bound = |board: Board| {
        let best = |nodes| {
            engine(nodes).table_size(1 << 12).threat_search(false).depth(5).best(&board).unwrap()
        };
        let whole = best(u64::MAX);
        let limits: Vec<u64> = (1..whole.nodes()).collect();
        let is_unsettled = |&nodes: &u64| best(nodes).turn() != whole.turn();
        let earliest = best(limits.partition_point(is_unsettled) as u64 + 1);
        earliest.depth() == 4 && earliest.turn() == whole.turn() && earliest.score() < whole.score()
    };
    let games = include_str!("../../benches/connect6_positions/open.txt");
    assert!(games.lines().map(game).any(plays_on_a_lower_bound));
}
