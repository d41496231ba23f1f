//! Each way to the lightest row agrees with trying every row.

use super::code::Best;
use super::components::{self, Component};

use super::parity_classes::ParityClasses;
use super::{exhaustive, information_sets, walsh};
use crate::Limits;
use crate::core::meter::Meter;
use crate::core::random::Random;
use crate::flip::solve::linear::{self, Row};
use crate::flip::solve::progress::Tracker;
use crate::flip::{Ruleset, RulesetBuilder, Stencil};

/// Runs `search` on random cosets of each component of the quiet patterns of a square board.
fn check(builder: RulesetBuilder, side: usize, search: fn(&Component, &mut Best<'_>, &mut Meter)) {
    let (meter, mut random) = (&mut Meter::start(&Limits::new()), Random::new(6));
    let rules = builder.build((side, side)).unwrap();
    let components = components::of(linear::system(&rules, meter).unwrap(), meter).unwrap();
    for (component, rarity) in
        components.iter().flat_map(|component| [1, 1, 4, 16].map(|rarity| (component, rarity)))
    {
        let (code, colours) = (&component.code, usize::from(rules.colours()));
        assert!(code.size() > 1, "{rules:?} has no quiet patterns");
        let entry = |_| (random.below(colours) * usize::from(random.below(rarity) == 0)) as u8;
        let mut row: Row = code.ring.row_from((0..code.length).map(entry));
        for generator in &code.generators {
            code.ring.add(&mut row, generator, random.below(colours) as u8);
        }
        let tracker = Tracker::default();
        let [mut plain, mut fast] = [(); 2].map(|()| Best::new(code, row.clone(), &tracker));
        exhaustive::by_gray_code(code, &mut plain, meter).unwrap();
        search(component, &mut fast, meter);
        assert_eq!([fast.weight, code.weight(&fast.row)], [plain.weight; 2], "{rules:?}");
    }
}

#[test]
fn the_transform() {
    for side in [4, 9, 16, 19, 23] {
        check(Ruleset::builder(), side, |component, best, meter| {
            walsh::search(&component.code, best, meter).unwrap();
        });
    }
}

#[test]
fn parity_classes() {
    for side in [9, 19, 23, 33] {
        check(Ruleset::builder(), side, |component, best, meter| {
            let classes = ParityClasses::plan(component, &best.row, meter).unwrap().unwrap();
            classes.search(&component.code, best, meter).unwrap();
        });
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
        check(builder, side, |component, best, meter| {
            assert!(
                information_sets::prove(
                    &component.code,
                    best,
                    u64::MAX,
                    &mut Random::new(7),
                    meter
                )
                .unwrap()
            );
        });
    }
}
