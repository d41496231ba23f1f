//! Connect6: incremental scoring against a rescan, the prover, the solver, and the engine's speed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput};
use gridplay::connect6::{self, Board, Connect6, Engine, LineScorer, Point, Solver, Strategy};
use gridplay::{Limits, Scorer};

/// Positions from the engine's games against itself: open ones, and ones with a forced win.
const OPEN: &str = include_str!("connect6_positions/open.txt");
const WON: &str = include_str!("connect6_positions/won.txt");
/// Random openings with a win that takes more than double threats.
const QUIET: &str = include_str!("connect6_positions/quiet.txt");
const NODES: u64 = 50_000;

fn boards(games: &str) -> Vec<Board> {
    games.lines().map(|game| game.parse().expect("a legal game")).collect()
}

/// The baseline: the line score of an array of cells, by walking all runs of six.
fn rescore(cells: &[[i8; 19]; 19]) -> i64 {
    const WEIGHTS: [i64; 7] = [0, 1, 10, 100, 1000, 10_000, 1_000_000];
    let mut total = 0;
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1_isize)] {
        let rows = if dy < 0 { 5..19 } else { 0..19 - 5 * dy };
        for (x, y) in rows.flat_map(|y| (0..19 - 5 * dx).map(move |x| (x, y))) {
            let run = (0..6).map(|step| cells[(y + step * dy) as usize][x + step as usize * dx]);
            match run
                .fold((0, 0), |(b, w), cell| (b + usize::from(cell > 0), w + usize::from(cell < 0)))
            {
                (black, 0) => total += WEIGHTS[black],
                (0, white) => total -= WEIGHTS[white],
                _ => {}
            }
        }
    }
    total
}

fn scoring(c: &mut Criterion) {
    let mut board =
        boards(OPEN).into_iter().max_by_key(|board| board.stones().len()).expect("a game");
    let empty: Vec<Point> = board.empty_points().collect();
    let mut cells = [[0; 19]; 19];
    for (side, turn) in board.turns() {
        turn.points().iter().for_each(|point| cells[point.y()][point.x()] = [1, -1][side.index()]);
    }
    let mut scorer = LineScorer::new();
    scorer.reset(&Connect6, &board);
    assert_eq!(scorer.score(&Connect6, &board).points(), Some(rescore(&cells)));

    let mut group = c.benchmark_group("connect6 place, score, undo");
    group.throughput(Throughput::Elements(empty.len() as u64));
    group.bench_function("incremental", |b| {
        b.iter(|| {
            for &point in &empty {
                board.place(point).expect("an empty point");
                scorer.enter(&Connect6, &board, point);
                black_box(scorer.score(&Connect6, &board));
                scorer.leave(&Connect6, &board, point);
                board.undo();
            }
        });
    });
    group.bench_function("rescoring the board", |b| {
        b.iter(|| {
            for point in &empty {
                cells[point.y()][point.x()] = 1;
                black_box(rescore(black_box(&cells)));
                cells[point.y()][point.x()] = 0;
            }
        });
    });
    group.finish();
}

fn prover(c: &mut Criterion) {
    let boards = boards(WON);
    let mut group = c.benchmark_group("connect6 prover");
    group.throughput(Throughput::Elements(boards.len() as u64));
    group.bench_function("forced wins", |b| {
        b.iter(|| assert!(boards.iter().all(|board| connect6::prove(board).is_solved())));
    });
    group.finish();
}

fn solver(c: &mut Criterion) {
    let boards = boards(QUIET);
    let solve_all = |threads: usize| -> Vec<Strategy> {
        let solver = Solver::new().threads(threads);
        boards.iter().map(|board| solver.solve(board).win().expect("a win")).collect()
    };
    let mut group = c.benchmark_group("connect6 solver");
    group.throughput(Throughput::Elements(boards.len() as u64));
    for threads in [1, 2] {
        group.bench_function(format!("threads = {threads}"), |b| b.iter(|| solve_all(threads)));
    }
    group.bench_function("checking the strategies", |b| {
        let wins: Vec<_> = solve_all(1).into_iter().zip(&boards).collect();
        b.iter(|| assert!(wins.iter().all(|(strategy, board)| strategy.check(board).is_ok())));
    });
    group.finish();
}

/// Searches for a fixed time, and scales it to a fixed number of nodes.
fn engine(c: &mut Criterion) {
    let boards = boards(OPEN);
    let mut group = c.benchmark_group("connect6 engine nodes");
    group.throughput(Throughput::Elements(NODES));
    for threads in [1, 2] {
        let engine =
            Engine::new().threads(threads).limits(Limits::new().time(Duration::from_millis(40)));
        group.bench_function(format!("threads = {threads}"), |b| {
            b.iter_custom(|rounds| {
                let start = Instant::now();
                let nodes: u64 = boards
                    .iter()
                    .map(|board| engine.best(board).expect("an open game").nodes())
                    .sum();
                start.elapsed().mul_f64((rounds * NODES) as f64 / nodes as f64)
            });
        });
    }
    group.finish();
}

fn main() {
    let criterion = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(500));
    let mut criterion = criterion.measurement_time(Duration::from_secs(3)).configure_from_args();
    scoring(&mut criterion);
    prover(&mut criterion);
    solver(&mut criterion);
    engine(&mut criterion);
    criterion.final_summary();
}
