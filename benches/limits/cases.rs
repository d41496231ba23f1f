//! Every kind of long work, each on an input that is large or that it cannot finish.

use gridplay::connect6::{self, Connect6, LineScorer};
use gridplay::flip::{self, CellsLeft, Method, Ruleset, Stencil};
use gridplay::jigsaw::{self, EdgeCost, Layout, PieceSide};
use gridplay::{Limits, Stop, search};

use crate::paint::{self, Jigsaw};

/// Searches within the limits, and says which of them stopped it.
pub type Search = Box<dyn Fn(Limits) -> Option<Stop>>;
type Case = (&'static str, fn() -> Search);

pub const CASES: &[Case] = &[
    ("search: bfs", || {
        let board = scrambled(7);
        Box::new(move |limits| {
            search::Bfs::new().limits(limits).solve(board.rules(), board.lights()).stopped()
        })
    }),
    ("search: bfs, states with heap", || {
        let board = scrambled(60);
        Box::new(move |limits| {
            search::Bfs::new().limits(limits).solve(board.rules(), board.lights()).stopped()
        })
    }),
    ("search: A*", || {
        let board = scrambled(7);
        Box::new(move |limits| {
            search::AStar::new()
                .limits(limits)
                .solve(board.rules(), board.lights(), blind)
                .stopped()
        })
    }),
    ("search: IDA*", || {
        let board = scrambled(7);
        Box::new(move |limits| {
            search::IdaStar::new()
                .limits(limits)
                .solve(board.rules(), board.lights(), blind)
                .stopped()
        })
    }),
    ("search: distances", || {
        let board = scrambled(7);
        Box::new(move |limits| {
            search::Distances::new()
                .limits(limits)
                .solve(board.rules(), [board.lights().clone()])
                .stopped()
        })
    }),
    ("search: backtrack", || {
        let puzzle = hard_puzzle();
        Box::new(move |limits| {
            search::Backtrack::new().limits(limits).count(&puzzle, &Layout::new(&puzzle)).stopped()
        })
    }),
    ("search: beam", || {
        let board = scrambled(8);
        Box::new(move |limits| {
            let beam = search::Beam::new().width(1_000_000).limits(limits);
            beam.solve(board.rules(), board.lights(), CellsLeft).stopped()
        })
    }),
    ("search: alpha_beta", || {
        Box::new(|limits| {
            search::AlphaBeta::new()
                .limits(limits)
                .solve(&Connect6, &opening(), LineScorer::new())
                .stopped()
        })
    }),
    ("search: alpha_beta, a scorer that slows to 2 ms", || {
        Box::new(|limits| {
            let mut calls = 0;
            let scorer = |_: &connect6::Board| {
                calls += 1;
                if calls > 10_000 {
                    std::thread::sleep(std::time::Duration::from_millis(2));
                }
                gridplay::Score::ZERO
            };
            search::AlphaBeta::new().limits(limits).solve(&Connect6, &opening(), scorer).stopped()
        })
    }),
    ("search: MCTS, two threads", || {
        Box::new(|limits| {
            let mcts =
                search::Mcts::new().threads(2).scorer(|_: &connect6::Board| gridplay::Score::ZERO);
            mcts.limits(limits).solve(&Connect6, &opening()).stopped()
        })
    }),
    ("search: cheapest paths", || {
        let board = scrambled(7);
        Box::new(move |limits| {
            let search = search::AllPaths::new().limits(limits);
            search.cheapest(board.rules(), [board.lights().clone()], blind).stopped()
        })
    }),
    ("search: exact solver", || {
        Box::new(|limits| search::Solver::new(&Connect6).limits(limits).solve(&opening()).stopped())
    }),
    ("search: retrograde", || {
        Box::new(|limits| {
            search::Retrograde::new().limits(limits).solve(&Connect6, &opening()).stopped()
        })
    }),
    ("flip: BFS", || solving(scrambled(8), flip::Solver::new().method(Method::Bfs))),
    ("flip: fewest presses, 79x79", || solving(scrambled(79), flip::Solver::new())),
    ("flip: lit-only, 100x100", || {
        let rules = Ruleset::builder().lit_only(true).build((100, 100)).expect("valid rules");
        let board = flip::Board::new(&rules, scrambled(100).lights().clone());
        solving(board.expect("the same size"), flip::Solver::new())
    }),
    ("flip: set-up, 512x512 in 6 colours", || {
        Box::new(|limits| {
            let rules = Ruleset::builder().stencil(Stencil::Knight).colours(6).build((512, 512));
            flip::Solver::new().limits(limits).prepare(&rules.expect("valid rules")).err()
        })
    }),
    ("flip: generator", || {
        Box::new(|limits| {
            match flip::Generator::new(&classic(79)).presses(2900).limits(limits).generate() {
                Err(flip::GenerateError::Stopped(stop)) => Some(stop),
                _ => None,
            }
        })
    }),
    ("jigsaw: solve, a million pieces", || {
        let puzzle = cut(jigsaw::Generator::new((1250, 800)).shapes(1500));
        Box::new(move |limits| jigsaw::Solver::new().limits(limits).solve(&puzzle).stopped())
    }),
    ("jigsaw: count, a million pieces", || {
        let puzzle = cut(jigsaw::Generator::new((1250, 800)));
        Box::new(move |limits| jigsaw::Solver::new().limits(limits).count(&puzzle).stopped())
    }),
    ("jigsaw: count, two threads", || {
        let puzzle = hard_puzzle();
        Box::new(move |limits| {
            jigsaw::Solver::new().threads(2).limits(limits).count(&puzzle).stopped()
        })
    }),
    ("jigsaw: generator", || {
        Box::new(|limits| {
            match jigsaw::Generator::new((16, 16))
                .colours(22)
                .unique(true)
                .limits(limits)
                .generate()
            {
                Err(jigsaw::GenerateError::Stopped(stop)) => Some(stop),
                _ => None,
            }
        })
    }),
    ("jigsaw: best layout", || {
        let puzzle = hard_puzzle();
        Box::new(move |limits| jigsaw::Optimiser::new().limits(limits).solve(&puzzle).stopped())
    }),
    ("jigsaw: assembler", || {
        Box::new(|limits| {
            jigsaw::Assembler::new().limits(limits).assemble(&Noise).expect("valid costs").stopped()
        })
    }),
    ("jigsaw: tracer, an A4 sheet", || {
        let puzzle = Jigsaw::new((7, 5), 245.0, paint::sunset);
        let sheet = puzzle.sheet(&puzzle.shuffled(), (7, 5), [25; 3]).photograph(6.0, 0.1);
        Box::new(move |limits| jigsaw::Tracer::new().limits(limits).trace(&sheet).err())
    }),
    ("connect6: prover", || {
        let board: connect6::Board = HARD_TO_PROVE.parse().expect("a legal game");
        Box::new(move |limits| connect6::Prover::new().limits(limits).prove(&board).stopped())
    }),
    ("connect6: solver, two threads", || {
        let (board, solver) = ("j10 h9 l9".parse().expect("a legal game"), connect6::Solver::new());
        Box::new(move |limits| solver.clone().threads(2).limits(limits).solve(&board).stopped())
    }),
    ("connect6: engine", || playing(connect6::Engine::new())),
    ("connect6: engine, two threads, 1 GiB table", || {
        playing(connect6::Engine::new().threads(2).table_size(1 << 30))
    }),
];

const HARD_TO_PROVE: &str = "j10 l10 m13 k12 m10 g13 j9 l9 k8 n11 k11 m8 n8";

fn blind(_: &flip::Grid) -> u64 {
    0
}

fn classic(side: usize) -> Ruleset {
    Ruleset::new((side, side)).expect("a valid size")
}

fn scrambled(side: usize) -> flip::Board {
    flip::Generator::new(&classic(side)).generate().expect("a solvable board")
}

fn solving(board: flip::Board, solver: flip::Solver) -> Search {
    Box::new(move |limits| solver.clone().limits(limits).solve(&board).stopped())
}

fn cut(generator: jigsaw::Generator) -> jigsaw::Puzzle {
    generator.generate().expect("valid options")
}

fn hard_puzzle() -> jigsaw::Puzzle {
    cut(jigsaw::Generator::new((16, 16)).colours(17).rim_palette(5))
}

fn opening() -> connect6::Board {
    "j10 i9 j11".parse().expect("a legal game")
}

fn playing(engine: connect6::Engine) -> Search {
    Box::new(move |limits| {
        engine.clone().limits(limits).best(&opening()).expect("an open game").stopped()
    })
}

/// Pieces whose sides have costs with no pattern, and no descriptors.
struct Noise;

impl EdgeCost for Noise {
    fn pieces(&self) -> usize {
        10_000
    }

    fn is_flat(&self, _: PieceSide) -> bool {
        false
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        let [a, b] = [a, b].map(|side| 4 * side.piece() + side.side() as usize);
        ((a * 7919 + b * b) % 10_007) as f64
    }
}
