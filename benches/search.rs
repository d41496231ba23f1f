//! The generic searches beside `pathfinding` and `minimax`, on the same code for the rules.
//!
//! Memory is the peak resident size of a process that runs one search, and needs Linux.

#[allow(dead_code)]
#[path = "../examples/connect_four/game.rs"]
mod connect_four;
#[allow(dead_code)]
#[path = "../examples/fifteen/puzzle.rs"]
mod fifteen;
#[path = "common/memory.rs"]
mod memory;

use std::hint::black_box;
use std::time::Duration;

use connect_four::{ConnectFour, Rack, judge};
use criterion::{Criterion, SamplingMode};
use fifteen::{Fifteen, Tray, slides};
use gridplay::search::{AlphaBeta, Bfs};
use gridplay::{Game, Limits, Rules, Status};
use minimax::{IterativeOptions, IterativeSearch, Strategy, Winner};

/// Trays with their fewest slides.
const TRAYS: [(usize, Tray); 3] = [
    (12, Tray::new([2, 3, 0, 7, 1, 6, 8, 4, 5, 9, 11, 12, 13, 10, 14, 15])),
    (16, Tray::new([0, 5, 2, 7, 9, 1, 4, 3, 10, 6, 11, 8, 13, 14, 15, 12])),
    (20, Tray::new([2, 3, 6, 4, 1, 5, 8, 11, 0, 14, 10, 15, 9, 13, 12, 7])),
];
/// The columns played before each search of Connect Four.
const OPENINGS: [&[u8]; 4] = [&[], &[3, 3, 2, 4], &[0, 6, 1, 3, 3], &[3, 2, 3, 3, 4, 5, 2, 4]];

type Solver = fn(Tray) -> Option<usize>;
const SOLVERS: [(&str, Solver); 2] = [("gridplay", our_bfs), ("pathfinding", their_bfs)];

fn our_bfs(start: Tray) -> Option<usize> {
    let path = Bfs::new().limits(Limits::new()).solve(&Fifteen, &start).solved()?;
    Some(path.moves().len())
}

fn their_bfs(start: Tray) -> Option<usize> {
    let successors = |&tray: &Tray| {
        slides(tray).map(move |slide| {
            let mut next = tray;
            Fifteen.apply(&mut next, slide);
            next
        })
    };
    let path = pathfinding::prelude::bfs(&start, successors, |tray| *tray == Tray::SOLVED)?;
    Some(path.len() - 1)
}

fn bfs(criterion: &mut Criterion) {
    for (fewest, tray) in TRAYS {
        let mut group = criterion.benchmark_group(format!("bfs/{fewest} slides"));
        group.sampling_mode(SamplingMode::Flat);
        for (name, solve) in SOLVERS {
            group.bench_function(name, |bencher| {
                bencher.iter(|| assert_eq!(solve(black_box(tray)), Some(fewest)));
            });
        }
    }
}

/// Each solver with each tray that is large enough to measure its memory on.
fn memory_jobs() -> impl Iterator<Item = (String, Solver, Tray)> {
    TRAYS[1..].iter().flat_map(|&(fewest, tray)| {
        SOLVERS.map(|(name, solve)| (format!("bfs/{fewest} slides/{name}"), solve, tray))
    })
}

impl minimax::Game for ConnectFour {
    type S = Rack;
    type M = u8;

    fn generate_moves(rack: &Rack, moves: &mut Vec<u8>) -> Option<Winner> {
        Self.moves(rack, moves);
        if moves.is_empty() { Self::get_winner(rack) } else { None }
    }

    fn apply(rack: &mut Rack, column: u8) -> Option<Rack> {
        let mut next = *rack;
        Self.apply(&mut next, column);
        Some(next)
    }

    fn get_winner(rack: &Rack) -> Option<Winner> {
        match Self.status(rack) {
            Status::Turn(_) => None,
            Status::Won(_) => Some(Winner::PlayerJustMoved),
            Status::Draw => Some(Winner::Draw),
        }
    }

    fn zobrist_hash(rack: &Rack) -> u64 {
        Self.key(rack)
    }

    fn table_index(column: u8) -> u16 {
        column.into()
    }

    fn max_table_index() -> u16 {
        6
    }
}

struct Judge;

impl minimax::Evaluator for Judge {
    type G = ConnectFour;

    fn evaluate(&self, rack: &Rack) -> minimax::Evaluation {
        judge(rack).for_player(rack.to_move).points().unwrap_or(0) as minimax::Evaluation
    }
}

fn alpha_beta(criterion: &mut Criterion) {
    let racks = OPENINGS.map(|columns| {
        let mut rack = Rack::EMPTY;
        columns.iter().for_each(|&column| ConnectFour.apply(&mut rack, column));
        rack
    });
    let tuned = IterativeOptions::new().with_table_byte_size(16 << 20).with_countermoves();
    for depth in [8, 14] {
        let mut group = criterion.benchmark_group(format!("alpha_beta/depth {depth}"));
        group.sampling_mode(SamplingMode::Flat);
        let ours = AlphaBeta::new().limits(Limits::new()).depth(depth.into());
        group.bench_function("gridplay", |bencher| {
            bencher.iter(|| racks.map(|rack| ours.solve(&ConnectFour, &rack, judge)));
        });
        for (name, options) in [("minimax", IterativeOptions::new()), ("minimax, tuned", tuned)] {
            let choose = |rack| {
                let mut theirs = IterativeSearch::new(Judge, options);
                theirs.set_max_depth(depth);
                theirs.choose_move(&rack)
            };
            group.bench_function(name, |bencher| bencher.iter(|| racks.map(choose)));
        }
    }
}

fn main() {
    memory::probe(|name| {
        let (_, solve, tray) = memory_jobs().find(|job| job.0 == name).expect("a job's name");
        move || _ = black_box(solve(tray))
    });
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    bfs(&mut criterion);
    alpha_beta(&mut criterion);
    criterion.final_summary();
    for (name, ..) in memory_jobs() {
        if let Some(bytes) = memory::of(&name) {
            println!("{name}: peak memory {:.1} MiB", bytes as f64 / f64::from(1 << 20));
        }
    }
}
