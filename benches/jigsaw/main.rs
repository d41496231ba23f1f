//! The exact jigsaw solver beside its baselines.

mod baselines;
#[path = "../common/memory.rs"]
mod memory;

use std::time::Duration;

use baselines::{RowScan, hash_edges};
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput};
use gridplay::jigsaw::{self, Board, Generator, Layout, Placement, Puzzle, Solver};
use gridplay::{Limits, Size, Stop};

/// A group whose runs are long, so that it takes few of them.
fn group<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(format!("jigsaw/{name}"));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
    group
}

fn generate(generator: Generator) -> Puzzle {
    generator.generate().expect("the options are in range")
}

/// Puzzles like Brendan Owen's: three colours along the rim and six inside. The baseline would
/// count identical or symmetric pieces twice, so seeds that have any are passed over.
fn owen_style() -> impl Iterator<Item = Puzzle> {
    let has_no_repeats = |puzzle: &Puzzle| {
        let looks =
            puzzle.pieces().iter().flat_map(|piece| (0..4).map(|turns| piece.turned(turns)));
        looks.collect::<std::collections::HashSet<_>>().len() == 4 * puzzle.pieces().len()
    };
    let generator = Generator::new((7, 6)).colours(6).rim_palette(3);
    (0..).map(move |seed| generate(generator.clone().seed(seed))).filter(has_no_repeats)
}

fn count(criterion: &mut Criterion) {
    let puzzles: Vec<_> = owen_style().take(2).collect();
    let plain = || puzzles.iter().map(|puzzle| RowScan::count(puzzle, u64::MAX)).sum::<u64>();
    let on = |threads| {
        let count = |puzzle| Solver::new().threads(threads).count(puzzle).solved()?.to_u64();
        puzzles.iter().map(count).sum::<Option<u64>>()
    };
    let mut group = group(criterion, "count_7x6");
    let mut counts = Vec::new();
    group.bench_function("row_scan", |b| b.iter(|| counts.push(Some(plain()))));
    group.bench_function("one_thread", |b| b.iter(|| counts.push(on(1))));
    group.bench_function("two_threads", |b| b.iter(|| counts.push(on(2))));
    assert!(counts.is_sorted_by(|a, b| a == b), "the counts differ: {counts:?}");
}

/// The batch search beside the plain backtracker, which takes its place, in the same order of cells,
/// where memory is short.
fn engines(criterion: &mut Criterion) {
    let puzzle = owen_style().next().expect("there is no last seed");
    let mut group = group(criterion, "engines_7x6");
    for (name, nodes, memory) in [("plain", 2_000_000, 1_200_000), ("batch", 20_000_000, 1 << 30)] {
        let solver = Solver::new().limits(Limits::new().nodes(nodes).memory(memory));
        group.throughput(Throughput::Elements(nodes));
        group.bench_function(name, |b| {
            b.iter(|| assert_eq!(solver.count(&puzzle).stopped(), Some(Stop::Nodes)))
        });
    }
}

fn assemble(criterion: &mut Criterion) {
    let cases = [
        ("assemble_10k", Generator::new((100, 100))),
        ("assemble_10k_300_shapes", Generator::new((100, 100)).shapes(300)),
        ("assemble_100k", Generator::new((400, 250))),
        ("assemble_1m", Generator::new((1250, 800))),
    ];
    for (name, generator) in cases {
        let puzzle = generate(generator);
        let mut group = group(criterion, name);
        group.bench_function("hash_map", |b| b.iter(|| hash_edges(&puzzle)));
        group.bench_function("solve", |b| b.iter(|| assert!(jigsaw::solve(&puzzle).is_solved())));
    }
}

/// Boards of 1,000 pieces: half laid, with the picture turned round from the solver's, and then
/// with a piece that does not fit, or with one that lies alone in a wrong cell.
fn hint(criterion: &mut Criterion) {
    let generator = Generator::new((40, 25));
    for (name, generator) in
        [("hint_1000", generator.clone()), ("hint_1000_100_shapes", generator.shapes(100))]
    {
        let puzzle = generate(generator);
        let picture =
            jigsaw::solve(&puzzle).solved().and_then(|found| found.turned(2)).expect("it was cut");
        let mut half = Layout::new(&puzzle);
        picture.placements().take(500).try_for_each(|laid| half.place(laid)).expect("they fit");
        let with_stray = |cell| {
            let (mut board, stray) =
                (Board::from(half.clone()), picture.get((20, 20)).expect("it is full"));
            board
                .place(Placement::new(cell, stray.piece(), stray.turns()))
                .expect("any drop is held");
            board
        };
        let mut group = group(criterion, name);
        group.bench_function("solve", |b| b.iter(|| assert!(jigsaw::solve(&puzzle).is_solved())));
        for (name, board) in [
            ("right", half.clone().into()),
            ("misfit", with_stray((20, 12))),
            ("stray", with_stray((9, 18))),
        ] {
            group.bench_function(name, |b| {
                b.iter(|| assert!(Solver::new().hint(&board).is_solved()))
            });
        }
    }
}

/// The shape of Eternity II: 16x16, with 5 colours along the rim and 17 inside.
fn eternity_style() -> Generator {
    Generator::new((16, 16)).colours(17).rim_palette(5)
}

/// The solver's time includes choosing an order of cells.
fn placements(criterion: &mut Criterion) {
    const NODES: u64 = 100_000_000;
    let puzzle = generate(eternity_style());
    let solver = Solver::new().limits(Limits::new().nodes(NODES));
    let mut group = group(criterion, "placements_16x16");
    group.throughput(Throughput::Elements(NODES / 10));
    group.bench_function("row_scan", |b| b.iter(|| RowScan::count(&puzzle, NODES / 10)));
    group.throughput(Throughput::Elements(NODES));
    group
        .bench_function("count", |b| b.iter(|| assert!(solver.count(&puzzle).stopped().is_some())));
}

fn main() {
    memory::probe(|size| {
        let generator = Generator::new(size.parse::<Size>().expect("a size"));
        || assert!(jigsaw::solve(&generate(generator)).is_solved())
    });
    let mut criterion = Criterion::default().configure_from_args();
    count(&mut criterion);
    engines(&mut criterion);
    assemble(&mut criterion);
    hint(&mut criterion);
    placements(&mut criterion);
    criterion.final_summary();
    for size in [Size::new(400, 250), Size::new(1250, 800)] {
        if let Some(bytes) = memory::of(&size.to_string()) {
            let each = bytes / size.area();
            println!("jigsaw/peak memory/{size}, with the puzzle: {each} bytes a piece");
        }
    }
}
