//! Each way to the lightest row agrees with trying every row.

use super::classes::Classes;
use super::code::Best;
use super::exhaustive::Method;
use super::information;
use super::parts::{self, Part};
use crate::Limits;
use crate::core::random::Random;
use crate::flip::linear::{Row, System};
use crate::flip::work::Work;
use crate::flip::{Ruleset, RulesetBuilder, Stencil};

/// Runs `search` on random cosets of each part of the quiet patterns of a square board.
fn check(builder: RulesetBuilder, side: usize, search: fn(&Part, &mut Best, &mut Work<'_>)) {
    let (work, mut random) = (&mut Work::start(&Limits::new(), None), Random::new(6));
    let rules = builder.build((side, side)).unwrap();
    let parts = parts::of(System::of(&rules, work).unwrap(), work).unwrap();
    for (part, rarity) in parts.iter().flat_map(|part| [1, 1, 4, 16].map(|rarity| (part, rarity))) {
        let (code, colours) = (&part.code, usize::from(rules.colours()));
        assert!(code.size() > 1, "{rules:?} has no quiet patterns");
        let entry = |_| (random.below(colours) * usize::from(random.below(rarity) == 0)) as u8;
        let mut row: Row = code.ring.row_from((0..code.length).map(entry));
        for generator in &code.generators {
            code.ring.add(&mut row, generator, random.below(colours) as u8);
        }
        let [mut plain, mut fast] = [(); 2].map(|()| Best::alone(code, row.clone()));
        Method::Odometer.run(code, &mut plain, work).unwrap();
        search(part, &mut fast, work);
        assert_eq!([fast.weight, code.weight(&fast.row)], [plain.weight; 2], "{rules:?}");
    }
}

#[test]
fn the_transform() {
    for side in [4, 9, 16, 19, 23] {
        check(Ruleset::builder(), side, |part, best, work| {
            Method::Walsh.run(&part.code, best, work).unwrap();
        });
    }
}

#[test]
fn parity_classes() {
    for side in [9, 19, 23, 33] {
        check(Ruleset::builder(), side, |part, best, work| {
            let classes = Classes::plan(part, &best.row, work).unwrap().unwrap();
            classes.search(&part.code, best, work).unwrap();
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
        check(builder, side, |part, best, work| {
            assert!(
                information::prove(&part.code, best, u64::MAX, &mut Random::new(7), work).unwrap()
            );
        });
    }
}
