//! The search for the best layout, on puzzles too large to check by brute force.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use gridplay::jigsaw::{
    Border, Generator, Improvement, Layout, Optimiser, Piece, PieceKind, Puzzle,
};
use gridplay::{Cancel, Limits, Size, Stop};

use crate::plain::hard;

fn with_nodes(nodes: u64) -> Optimiser {
    Optimiser::new().limits(Limits::new().nodes(nodes))
}

/// Laying the same pieces by hand checks the hints, the turns and the border rule.
#[track_caller]
pub fn assert_keeps_the_rules(layout: &Layout) {
    let mut by_hand = Layout::new(layout.puzzle());
    for placement in layout.placements().filter(|laid| !layout.puzzle().hints().contains(laid)) {
        by_hand.place(placement).unwrap();
    }
    assert_eq!(&by_hand, layout);
}

#[test]
fn reports_each_improvement_and_returns_the_last() {
    let mut reports: Vec<Improvement> = Vec::new();
    let outcome =
        with_nodes(500_000).solve_with_progress(&hard(3), |now| reports.push(now.clone()));
    assert_eq!(outcome.stopped(), Some(Stop::Nodes));
    for report in &reports {
        assert_keeps_the_rules(&report.layout);
        assert_eq!(report.layout.unplaced().count(), 0);
        assert_eq!((report.matched, report.joins), (report.layout.matched(), 480));
    }
    assert!(reports.is_sorted_by(|a, b| a.matched < b.matched && a.nodes <= b.nodes));
    let matched = outcome.best().unwrap().matched();
    assert_eq!(reports.last().unwrap().matched, matched);
    assert!(matched >= 450, "{matched}");
}

#[test]
fn a_larger_budget_is_used_and_matches_more() {
    let puzzle = hard(0);
    let [small, large] = [30_000, 2_000_000].map(|nodes| {
        let mut last = 0;
        let outcome = with_nodes(nodes).solve_with_progress(&puzzle, |now| last = now.nodes);
        (outcome.best().unwrap().matched(), last)
    });
    assert!(large.0 >= small.0 + 3, "{small:?} {large:?}");
    assert!((1_500_000..2_100_000).contains(&large.1), "{large:?}");
}

#[test]
fn the_seed_alone_decides_the_layout() {
    let puzzle = hard(1);
    let [a, b, c] = [1, 1, 2].map(|seed| with_nodes(60_000).seed(seed).solve(&puzzle));
    assert_eq!(a, b);
    assert_ne!(a, c);
}

#[test]
fn threads_share_a_wide_beam() {
    let layout = with_nodes(3_000_000).threads(3).solve(&hard(2)).best().unwrap();
    assert_keeps_the_rules(&layout);
    assert!(layout.matched() >= 454, "{}", layout.matched());
}

#[test]
fn solves_what_can_be_solved_under_each_rule() {
    for (border, turns) in
        [Border::Flat, Border::None, Border::Rim].into_iter().zip([true, false, true])
    {
        let puzzle =
            Generator::new((7, 5)).shapes(9).border(border).turns(turns).generate().unwrap();
        assert!(with_nodes(5_000_000).solve(&puzzle).solved().unwrap().is_solved(), "{border}");
    }
}

/// A puzzle that has lost three pieces far apart and gained three of other shapes, and how many
/// joins its own pieces still make.
fn with_strangers(generator: &Generator, strangers: i32) -> (Puzzle, usize) {
    let mut cut = generator.generate_solved().unwrap();
    let size = cut.size();
    for cell in [(0, 0), (3, 0), (size.width() / 2, size.height() / 2)] {
        cut.remove(cell).unwrap();
    }
    let kept = (0..size.area()).filter(|&piece| cut.find(piece).is_some());
    let foreign = (1..=strangers).map(|n| Piece::typed([1, 2, 3, 4].map(|s| 1_000_000 * n + s)));
    let pieces = kept.map(|piece| cut.puzzle().pieces()[piece]).chain(foreign);
    (Puzzle::builder().size(size).build(pieces).unwrap(), cut.matched())
}

#[test]
fn missing_and_spare_pieces_spoil_nothing() {
    let generators = [
        Generator::new((12, 9)),
        Generator::new((12, 9)).shapes(25),
        Generator::new((40, 25)).shapes(150),
        // Too large for one beam.
        Generator::new((150, 120)).shapes(1000),
    ];
    for (generator, strangers) in generators.iter().flat_map(|g| [(g, 0), (g, 3)]) {
        let (puzzle, joins) = with_strangers(generator, strangers);
        let layout = with_nodes(1_000_000).solve(&puzzle).best().unwrap();
        assert_keeps_the_rules(&layout);
        assert!(layout.matched() >= joins, "{} of {joins}: {generator:?}", layout.matched());
        let is_inner = |piece: usize| puzzle.pieces()[piece].kind() == PieceKind::Interior;
        assert_eq!(layout.unplaced().filter(|&p| is_inner(p)).count(), 2 * strangers as usize / 3);
    }
}

#[test]
fn finds_the_corners_and_the_long_side_of_a_large_spoilt_puzzle() {
    for (border, seed) in
        [Border::Flat, Border::None].into_iter().flat_map(|b| (0..4).map(move |s| (b, s)))
    {
        let (puzzle, joins) =
            with_strangers(&Generator::new((60, 45)).border(border).seed(seed), 0);
        let layout = with_nodes(200_000).solve(&puzzle).best().unwrap();
        assert!(layout.matched() >= joins, "{} of {joins}: {border} {seed}", layout.matched());
    }
}

#[test]
fn each_limit_leaves_a_full_layout() {
    let (puzzle, cancelled) = (hard(2), Cancel::new());
    cancelled.cancel();
    for (limits, stop) in [
        (Limits::new().nodes(0), Stop::Nodes),
        (Limits::new().time(Duration::ZERO), Stop::Time),
        (Limits::new().time(Duration::from_millis(20)), Stop::Time),
        (Limits::new().memory(0), Stop::Memory),
        (Limits::new().memory(1 << 20).nodes(300_000), Stop::Nodes),
        (Limits::new().cancel(&cancelled), Stop::Cancelled),
    ] {
        let outcome = Optimiser::new().limits(limits).solve(&puzzle);
        assert_eq!(outcome.stopped(), Some(stop));
        let layout = outcome.best().unwrap();
        assert_keeps_the_rules(&layout);
        assert_eq!((layout.size(), layout.unplaced().count()), (Size::new(16, 16), 0));
    }
}

#[test]
fn a_search_without_an_end_improves_until_it_is_cancelled() {
    let token = Cancel::new();
    let optimiser = Optimiser::new().limits(Limits::new().cancel(&token));
    let (good_enough, watchdog) = mpsc::channel();
    // A search that never gets there is cancelled too, and so fails the test instead of hanging it.
    thread::spawn(move || {
        let _ = watchdog.recv_timeout(Duration::from_secs(60));
        token.cancel();
    });
    let outcome = optimiser.solve_with_progress(&hard(0), |now| {
        if now.matched >= 440 {
            let _ = good_enough.send(());
        }
    });
    assert_eq!(outcome.stopped(), Some(Stop::Cancelled));
    assert!(outcome.best().unwrap().matched() >= 440);
}
