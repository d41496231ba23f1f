//! Tests that each minimum-weight method agrees with exhaustive enumeration.

use super::code::Best;
use super::components::{self, Component};
use super::parity_classes::ParityClasses;
use super::{exhaustive, information_sets, walsh};
use crate::Limits;
use crate::core::random::Random;
use crate::flip::solve::job::Job;
use crate::flip::solve::linear::{self, Row};
use crate::flip::{Ruleset, RulesetBuilder, Stencil};

/// Checks `search` against Gray code enumeration, on random cosets of each component of the null
/// space of a square board.
fn check(
    builder: RulesetBuilder,
    side: usize,
    search: fn(&Component, &mut Best<'_>, &mut Job<'_>),
) {
    let job = &mut Job::start(&Limits::new(), |_| {});
    let mut random = Random::new(6);
    let rules = builder.build((side, side)).unwrap();
    let system = linear::system(&rules, &mut job.meter).unwrap();
    let components = components::of(system, &mut job.meter).unwrap();
    for (component, rarity) in
        components.iter().flat_map(|component| [1, 1, 4, 16].map(|rarity| (component, rarity)))
    {
        let code = &component.code;
        let colours = usize::from(rules.colours());
        assert!(code.size() > 1, "{rules:?} has no quiet patterns");
        let entry = |_| (random.below(colours) * usize::from(random.below(rarity) == 0)) as u8;
        let mut row: Row = code.ring.row_from((0..code.length).map(entry));
        for generator in &code.generators {
            code.ring.add(&mut row, generator, random.below(colours) as u8);
        }
        let [mut plain, mut fast] = [(); 2].map(|()| Best::new(code, row.clone(), u64::MAX));
        exhaustive::by_gray_code(&mut plain, job).unwrap();
        search(component, &mut fast, job);
        assert_eq!([fast.weight, code.weight(&fast.row)], [plain.weight; 2], "{rules:?}");
    }
}

#[test]
fn the_transform() {
    for side in [4, 9, 16, 19, 23] {
        check(Ruleset::builder(), side, |_, best, job| {
            walsh::search(best, job).unwrap();
        });
    }
}

/// Rules and side lengths that cover three cases: the presses in two parity classes of cells
/// determine the solution exactly, leave one bit of it open, or overdetermine it.
fn boards_with_classes() -> [(RulesetBuilder, usize); 6] {
    let new = Ruleset::builder;
    [(new(), 9), (new(), 19), (new(), 23), (new(), 33), (new(), 16), (new().wrap(true), 12)]
}

#[test]
fn parity_classes() {
    for (builder, side) in boards_with_classes() {
        check(builder, side, |component, best, job| {
            let classes =
                ParityClasses::plan(component, &best.row, &mut job.meter).unwrap().unwrap();
            classes.search(best, job).unwrap();
        });
    }
}

#[test]
fn parity_classes_whose_first_lists_are_too_short() {
    for (builder, side) in boards_with_classes() {
        check(builder, side, |component, best, job| {
            let mut classes =
                ParityClasses::plan(component, &best.row, &mut job.meter).unwrap().unwrap();
            // This rarity makes the first shortlists empty, which forces a retry with longer lists.
            classes.rarity = 1 + component.code.generators.len();
            classes.search(best, job).unwrap();
        });
    }
}

/// Uses boards with large null spaces, since only those exercise the Bloom filters and the
/// shortlisted patterns that have more presses than the best.
#[test]
fn parity_classes_agree_with_the_transform() {
    let job = &mut Job::start(&Limits::new(), |_| {});
    let mut random = Random::new(9);
    for size in [(19, 19), (30, 30), (29, 59), (23, 47), (39, 19)].repeat(6) {
        let rules = Ruleset::new(size).unwrap();
        let system = linear::system(&rules, &mut job.meter).unwrap();
        for component in components::of(system, &mut job.meter).unwrap() {
            let code = &component.code;
            let row = code.ring.row_from((0..code.length).map(|_| random.below(2) as u8));
            let [mut plain, mut fast] = [(); 2].map(|()| Best::new(code, row.clone(), u64::MAX));
            walsh::search(&mut plain, job).unwrap();
            let mut classes =
                ParityClasses::plan(&component, &row, &mut job.meter).unwrap().unwrap();
            classes.rarity += random.below(6);
            classes.search(&mut fast, job).unwrap();
            assert_eq!(fast.weight, plain.weight, "{size:?}");
        }
    }
}

#[test]
fn information_sets() {
    let lines = Ruleset::builder().stencil(Stencil::RowColumn);
    for (builder, side) in [
        (Ruleset::builder(), 9),
        (Ruleset::builder().colours(3).wrap(true), 6),
        (Ruleset::builder().colours(4), 4),
        (Ruleset::builder().colours(6), 5),
        (Ruleset::builder().colours(8), 5),
        (lines.clone().colours(4), 3),
        (lines.colours(9), 2),
    ] {
        check(builder, side, |_, best, job| {
            job.random = Random::new(7);
            assert!(information_sets::prove(best, u64::MAX, job).unwrap());
        });
    }
}
