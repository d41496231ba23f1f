//! How assembly by outlines and by tiles grows with the pieces, and how fast the best layout is sought.

#[allow(dead_code)]
#[path = "../tests/jigsaw/measured/cut.rs"]
mod cut;
#[allow(dead_code)]
#[path = "../tests/jigsaw/measured/photo.rs"]
mod photo;

use std::time::Duration;

use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use gridplay::Limits;
use gridplay::jigsaw::{self, Assembler, Generator, Optimiser, Scan};

/// From outlines to the assembly, in which every join must be right.
fn measured(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("measured");
    group.sampling_mode(SamplingMode::Flat);
    for (width, height) in [(40, 25), (125, 80)] {
        let pieces = cut::cut((width, height), 2.0, 1);
        let outlines = || pieces.iter().map(|piece| piece.sides.clone()).collect::<Vec<_>>();
        let assemble = |outlines| {
            let assembly = jigsaw::assemble(&Scan::new(outlines).unwrap()).unwrap().solved();
            let joins = cut::true_joins(&assembly.unwrap(), &pieces);
            assert_eq!(joins, 2 * width * height - width - height);
        };
        group.bench_function(format!("{} pieces", pieces.len()), |bencher| {
            bencher.iter_batched(outlines, assemble, BatchSize::PerIteration);
        });
    }
    group.finish();
}

/// From the pixels of a mosaic to the assembly, in which every join must be right.
fn tiles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("turned tiles");
    group.sampling_mode(SamplingMode::Flat);
    for size in [(40, 25), (125, 80)] {
        let mosaic = photo::Mosaic::new(&photo::clouds(size, 1), true);
        group.bench_function(format!("{} tiles", size.0 * size.1), |bencher| {
            bencher.iter(|| {
                let outcome = Assembler::new().size(size).complete(true).assemble(&mosaic.tiles());
                let assembly = outcome.unwrap().solved().unwrap();
                assert!(assembly.is_solved() && assembly.joins().all(|join| mosaic.is_true(join)));
            });
        });
    }
    group.finish();
}

fn best(criterion: &mut Criterion) {
    const NODES: u64 = 4_000_000;
    let puzzle = Generator::new((16, 16)).colours(17).rim_palette(5).generate().unwrap();
    let mut group = criterion.benchmark_group("best/16x16, 22 colours");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(NODES));
    for (name, threads) in [("one thread", 1), ("two threads", 2)] {
        let optimiser = Optimiser::new().limits(Limits::new().nodes(NODES)).threads(threads);
        group.bench_function(name, |bencher| {
            bencher.iter(|| assert!(optimiser.solve(&puzzle).best().unwrap().matched() >= 455));
        });
    }
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(4))
        .configure_from_args();
    measured(&mut criterion);
    tiles(&mut criterion);
    best(&mut criterion);
    criterion.final_summary();
}
