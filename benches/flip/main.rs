//! The flip solvers beside their baselines.

mod baselines;
#[path = "../common/memory.rs"]
mod memory;

use std::hash::BuildHasher;
use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, SamplingMode, Throughput};
use foldhash::quality::FixedState;
use gridplay::flip::{
    Board, Generator, Goal, Grid, Method, Ruleset, RulesetBuilder, Solver, Stencil,
};
use gridplay::{Cancel, Limits, Size};

fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(format!("flip/{name}"));
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group
}

fn presses(solver: &Solver, board: &Board) -> Option<u64> {
    solver.solve(black_box(board)).solved().map(|solution| solution.presses())
}

/// Solves `lights` under new rules, so that the set-up counts.
fn from_scratch(solver: &Solver, rules: &RulesetBuilder, lights: Grid) -> Board {
    let board = Board::new(&rules.clone().build(lights.size()).unwrap(), lights).unwrap();
    assert!(presses(solver, &board).is_some());
    board
}

fn random_board(rules: &RulesetBuilder, side: usize) -> Board {
    Generator::new(&rules.clone().build((side, side)).unwrap()).generate().unwrap()
}

/// The fewest presses of the board with this index.
type Fewest<'a> = &'a dyn Fn(usize) -> Option<u64>;

/// Every 61st of the 4x4 boards, with either colour as the goal.
fn four_by_four(criterion: &mut Criterion) {
    let rules = Ruleset::builder().goal(Goal::Uniform).build((4, 4)).unwrap();
    let states: Vec<u16> = (0..=u16::MAX).step_by(61).collect();
    let grid = |state: u16| Grid::from_fn((4, 4), |c| (state >> (4 * c.y() + c.x()) & 1) as u8);
    let boards: Vec<_> =
        states.iter().map(|&s| Board::new(&rules, grid(s).unwrap()).unwrap()).collect();
    let (masks, bfs, auto) = (baselines::masks(), Solver::new().method(Method::Bfs), Solver::new());
    let methods: [(&str, Fewest<'_>); 4] = [
        ("textbook BFS", &|i| baselines::textbook_bfs(black_box(&masks), states[i])),
        ("pathfinding BFS", &|i| baselines::pathfinding_bfs(black_box(&masks), states[i])),
        ("BFS", &|i| presses(&bfs, &boards[i])),
        ("algebra", &|i| presses(&auto, &boards[i])),
    ];

    let mut group = group(criterion, "4x4");
    group.throughput(Throughput::Elements(states.len() as u64));
    let expected: u64 = (0..states.len()).filter_map(methods[0].1).sum();
    for (name, method) in methods {
        let total = || (0..states.len()).filter_map(method).sum::<u64>();
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(total(), expected)));
    }
}

fn dense_elimination(criterion: &mut Criterion) {
    let (rules, solver) = (Ruleset::builder(), Solver::new().any(true));
    let board = random_board(&rules, 128);
    let mut group = group(criterion, "128x128");
    group.bench_function("any solution", |bencher| {
        bencher.iter(|| from_scratch(&solver, &rules, board.lights().clone()));
    });
    // Only the forward half of the elimination is timed, which favours the peer.
    let system = baselines::dense_system(&board);
    group.bench_function("bitgauss", |bencher| {
        bencher.iter_batched_ref(
            || system.clone(),
            |matrix| matrix.gauss(false),
            BatchSize::PerIteration,
        );
    });
}

fn huge_board(criterion: &mut Criterion) {
    let (rules, solver) = (Ruleset::builder(), Solver::new().any(true));
    let board = random_board(&rules, 10_000);
    let mut group = group(criterion, "10000x10000");
    group.bench_function("copy", |bencher| bencher.iter(|| black_box(&board).clone()));
    group.bench_function("any solution", |bencher| {
        let solve = |lights| from_scratch(&solver, &rules, lights);
        bencher.iter_batched(|| board.lights().clone(), solve, BatchSize::PerIteration);
    });
}

fn fewest_presses(criterion: &mut Criterion) {
    let (mut group, rules) = (group(criterion, "fewest presses, all on"), Ruleset::builder());
    for (name, sides) in [("19x19", 19..=19), ("39x39", 39..=39), ("sides 1 to 78", 1..=78)] {
        let boards: Vec<_> = sides.map(|n| Grid::from_fn((n, n), |_| 1).unwrap()).collect();
        let solve = |lights: &Grid| drop(from_scratch(&Solver::new(), &rules, lights.clone()));
        group.bench_function(name, |bencher| bencher.iter(|| boards.iter().for_each(solve)));
    }
}

/// Boards that take the parity classes a while, and boards that a player made by a few presses.
fn high_nullity(criterion: &mut Criterion) {
    let mut group = group(criterion, "high nullity");
    let classic = Ruleset::builder();
    for side in [65, 119, 79] {
        let lights = Grid::from_fn((side, side), |_| 1).unwrap();
        group.bench_function(format!("{side}x{side}, all on, proved"), |bencher| {
            bencher.iter(|| from_scratch(&Solver::new(), &classic, lights.clone()));
        });
    }
    let lines = Ruleset::builder().stencil(Stencil::RowColumn);
    for (name, rules, side, made_by) in [
        ("79x79", &classic, 79, 1500),
        ("159x159", &classic, 159, 6000),
        ("25x25 row-column", &lines, 25, 180),
    ] {
        let mut board = Board::blank(&rules.clone().build((side, side)).unwrap());
        let mut cells: Vec<_> = board.size().cells().collect();
        cells.sort_by_cached_key(|cell| FixedState::default().hash_one(cell));
        cells[..made_by].iter().for_each(|&cell| board.press(cell).unwrap());
        group.bench_function(format!("{name}, made by {made_by} presses, found"), |bencher| {
            bencher.iter(|| assert!(finds(&board, made_by as u64)));
        });
    }
}

/// Whether the search finds a solution of at most so many presses. It is cancelled there.
fn finds(board: &Board, most: u64) -> bool {
    let token = Cancel::new();
    let solver = Solver::new().limits(Limits::new().cancel(&token));
    let _ = solver.solve_with_progress(board, |now| {
        if now.presses.is_some_and(|presses| presses <= most) {
            token.cancel();
        }
    });
    token.is_cancelled()
}

fn other_rules(criterion: &mut Criterion) {
    let holes = (0..128 * 128).step_by(11).map(|cell| (cell % 128, cell / 128));
    let graph = (0..1 << 14).map(|b: usize| [b, b * b / 7, b * 7919 + 5].map(|l| l % (1 << 14)));
    let cases = [
        ("100x100 torus", Ruleset::builder().wrap(true), 100),
        ("64x64, 3 colours", Ruleset::builder().colours(3), 64),
        ("128x128 knight", Ruleset::builder().stencil(Stencil::Knight), 128),
        ("128x128, 6 colours, holes", Ruleset::builder().colours(6).holes(holes), 128),
        ("graph of 16384 lights", Ruleset::builder().buttons(graph), 128),
    ];
    let (mut group, solver) = (group(criterion, "any solution"), Solver::new().any(true));
    for (name, rules, side) in cases {
        let board = random_board(&rules, side);
        group.bench_function(format!("{name}, first board"), |bencher| {
            bencher.iter(|| from_scratch(&solver, &rules, board.lights().clone()));
        });
        group.bench_function(format!("{name}, prepared"), |bencher| {
            bencher.iter(|| presses(&solver, &board))
        });
    }
}

/// Boards of the classic rules, to be solved by pressing only lit cells.
fn lit_only_boards(side: usize, count: u64) -> Vec<Board> {
    let rules = Ruleset::builder().lit_only(true).build((side, side)).unwrap();
    let generator = Generator::new(&Ruleset::new((side, side)).unwrap());
    let lights = |seed| generator.clone().seed(seed).generate().unwrap().lights().clone();
    (0..count).map(|seed| Board::new(&rules, lights(seed)).unwrap()).collect()
}

fn lit_only(criterion: &mut Criterion) {
    let mut group = group(criterion, "lit-only");
    let (auto, bfs) = (Solver::new(), Solver::new().method(Method::Bfs));
    let (five, six) = (lit_only_boards(5, 4), lit_only_boards(6, 4));
    let free = Ruleset::new((5, 5)).unwrap();
    let methods: [(&str, &[Board], Fewest<'_>); 4] = [
        ("5x5, BFS", &five, &|i| presses(&bfs, &five[i])),
        ("5x5, IDA*", &five, &|i| presses(&auto, &five[i])),
        ("5x5, generic A*", &five, &|i| baselines::generic_astar(&five[i], &free)),
        ("6x6, IDA*", &six, &|i| presses(&auto, &six[i])),
    ];
    for (name, boards, method) in methods {
        let expected: u64 = boards.iter().filter_map(|board| presses(&auto, board)).sum();
        let total = || (0..boards.len()).filter_map(method).sum::<u64>();
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(total(), expected)));
    }
    let (large, any) = (lit_only_boards(100, 1), Solver::new().any(true));
    group.bench_function("100x100, any solution", |bencher| {
        bencher.iter(|| presses(&any, &large[0]))
    });
}

const DOMINO_CELLS: [usize; 2] = [100_000, 1_000_000];

/// A board that holes split into dominoes, under rules that are not prepared yet.
fn dominoes(cells: usize) -> Board {
    let size = Size::new(1000, cells / 1000);
    let holes = size.cells().filter(|cell| cell.x() % 3 == 2 || cell.y() % 2 == 1);
    let rules = Ruleset::builder().holes(holes).build(size).unwrap();
    Generator::new(&rules).generate().unwrap()
}

fn islands(criterion: &mut Criterion) {
    let mut group = group(criterion, "dominoes");
    for cells in DOMINO_CELLS {
        group.bench_function(format!("{cells} cells"), |bencher| {
            let solve = |board: &mut Board| assert!(presses(&Solver::new(), board).is_some());
            bencher.iter_batched_ref(|| dominoes(cells), solve, BatchSize::PerIteration);
        });
    }
}

fn main() {
    memory::probe(|name| {
        let (board, any) = match name.parse() {
            Ok(cells) => (dominoes(cells), false),
            Err(_) => (random_board(&Ruleset::builder(), 10_000), true),
        };
        move || _ = presses(&Solver::new().any(any), &board)
    });
    let mut criterion = Criterion::default().configure_from_args();
    for bench in [
        huge_board,
        four_by_four,
        dense_elimination,
        fewest_presses,
        high_nullity,
        other_rules,
        lit_only,
        islands,
    ] {
        bench(&mut criterion);
    }
    criterion.final_summary();
    if let Some(rise) = memory::of("10000x10000") {
        let ratio = 1.0 + rise as f64 / (10_000.0 * 10_000.0 / 8.0);
        println!("flip/10000x10000/any solution: with the board, {ratio:.2} times its memory");
    }
    if let [Some(fewer), Some(more)] = DOMINO_CELLS.map(|cells| memory::of(&cells.to_string())) {
        let (mebibytes, ratio) = (more >> 20, more as f64 / fewer as f64);
        println!(
            "flip/dominoes: {mebibytes} MiB for ten times the cells, or {ratio:.1} times the memory"
        );
    }
}
