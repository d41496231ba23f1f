//! Heaps of outlines that could mislead the assembler, and what it says of them.

use gridplay::jigsaw::{self, Assembler, Assembly, AssemblyStatus, Outline, Scan};
use gridplay::{Size, Stop};

use super::cut::{Dice, Traced, cut, is_true, scan, true_joins};

fn assemble(pieces: &[Traced]) -> Assembly {
    jigsaw::assemble(&scan(pieces)).unwrap().best().unwrap()
}

fn is_inner(piece: &Traced) -> bool {
    !piece.sides.iter().any(Outline::is_flat)
}

/// A puzzle whose tabs all have one shape, with the colours that `print` has along its cuts.
fn one_tab_shape(size: Size, seed: u64, mut print: impl FnMut([f64; 2]) -> [u8; 3]) -> Vec<Traced> {
    const TAB: [[f64; 2]; 6] =
        [[0.0, 0.0], [0.42, 0.0], [0.36, 0.22], [0.64, 0.22], [0.58, 0.0], [1.0, 0.0]];
    let mut dice = Dice::new(seed);
    let mut piece = |cell: gridplay::Cell| {
        let (x, y) = cell.into();
        let corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)];
        let is_rim = [y == 0, x + 1 == size.width(), y + 1 == size.height(), x == 0];
        let sides = [0, 1, 2, 3].map(|side| {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            let (dx, dy) = (to.0 as f64 - from.0 as f64, to.1 as f64 - from.1 as f64);
            let at = |[along, out]: [f64; 2]| {
                [from.0 as f64 + along * dx + out * dy, from.1 as f64 + along * dy - out * dx]
            };
            // Both pieces of a cut must agree on which has the tab.
            let cut = 100 * (from.0 + to.0) + from.1 + to.1;
            let is_tab = (Dice::new(seed ^ cut as u64).below(2) == 0) == (from < to);
            let out = if is_rim[side] {
                0.0
            } else if is_tab {
                1.0
            } else {
                -1.0
            };
            let points =
                TAB.map(|[along, lift]| at([along, lift * out]).map(|at| at + dice.within(0.004)));
            let outline = if is_rim[side] { Outline::flat(points) } else { Outline::new(points) };
            outline
                .unwrap()
                .with_colours((0..=20).map(|step| print(at([f64::from(step) / 20.0, 0.0]))))
        });
        Traced { sides, home: Some((cell, 0)) }
    };
    size.cells().map(&mut piece).collect()
}

#[test]
fn separate_blocks_are_all_assembled_and_not_called_solved() {
    for seed in 0..8 {
        // What is left has as many pieces and flat sides as a whole 7x7.
        let mut pieces = cut((7, 11), 2.0, seed);
        pieces.retain(|piece| !(4..8).contains(&piece.home.unwrap().0.y()));
        let assembly = assemble(&pieces);
        assert!(assembly.is_full() && !assembly.is_solved(), "{assembly}");
        let [other] = assembly.other_groups() else { panic!("{assembly}") };
        let joins =
            [&assembly, other].map(|block| (block.joins().count(), true_joins(block, &pieces)));
        assert_eq!(joins, [(45, 45), (32, 32)]);
        assert!(assembly.unplaced().all(|piece| other.find(piece).is_some()));
        assert_eq!(scan(&pieces).to_svg(&assembly).matches("<polygon").count(), 49);
    }
}

#[test]
fn a_block_of_inner_pieces_is_solved_only_in_a_given_frame() {
    let pieces: Vec<_> = cut((6, 5), 1.0, 1).into_iter().filter(is_inner).collect();
    let assembly = assemble(&pieces);
    assert!(assembly.is_full() && !assembly.is_solved());
    for assembler in [Assembler::new().size((4, 3)), Assembler::new().complete(true)] {
        let assembly = assembler.assemble(&scan(&pieces)).unwrap().best().unwrap();
        assert!(assembly.is_solved() && true_joins(&assembly, &pieces) == 17);
    }
}

#[test]
fn strangers_are_not_solved_and_get_no_sure_join() {
    for heap in 0..10 {
        let stranger = |seed: u64| cut((3, 3), 1.0, 100 * heap + seed).into_iter().find(is_inner);
        let assembly = assemble(&(0..10 + 3 * heap).filter_map(stranger).collect::<Vec<_>>());
        assert!(!assembly.is_solved() && assembly.other_groups().is_empty(), "{heap}");
        assert!(assembly.joins().all(|join| join.is_doubtful()), "{heap}");
    }
}

#[test]
fn a_small_puzzle_with_rough_outlines_is_sure_as_a_whole() {
    for (size, joins) in [((3, 2), 7), ((4, 3), 17), ((4, 4), 24)] {
        let pieces = cut(size, 9.0, 1);
        let assembly = assemble(&pieces);
        assert!(assembly.is_solved() && true_joins(&assembly, &pieces) == joins, "{assembly}");
    }
}

#[test]
fn half_a_puzzle_gets_no_sure_join_that_is_wrong() {
    let mut sure_joins = 0;
    // So noisy a heap may have no sure join at all.
    for seed in 0..4 {
        let pieces = cut((12, 10), 5.0, seed).split_off(60);
        let assembly = assemble(&pieces);
        let blocks = std::iter::once(&assembly).chain(assembly.other_groups());
        for join in blocks.flat_map(Assembly::joins).filter(|join| !join.is_doubtful()) {
            assert!(is_true(join, &pieces), "{assembly}");
            sure_joins += 1;
        }
    }
    assert!(sure_joins >= 20, "{sure_joins}");
}

#[test]
fn a_complete_heap_is_all_laid_even_if_sides_are_wrongly_flat_or_not() {
    let mut pieces = cut((6, 5), 1.0, 3);
    let inner = pieces.iter().position(is_inner).unwrap();
    pieces[inner].sides[0] = Outline::flat(pieces[inner].sides[0].points().to_vec()).unwrap();
    let rim = pieces.iter_mut().skip(inner + 1).flat_map(|piece| &mut piece.sides);
    let rim = rim.filter(|side| side.is_flat()).take(1);
    rim.for_each(|side| *side = Outline::new(side.points().to_vec()).unwrap());
    assert_eq!(assemble(&pieces).unplaced().count(), 2);

    let all = Assembler::new().complete(true).assemble(&scan(&pieces)).unwrap().best().unwrap();
    assert!(all.is_full() && true_joins(&all, &pieces) == 49, "{all}");
    let forced: Vec<_> = all.joins().filter(|join| join.cost() == 1e300).collect();
    assert!(matches!(forced[..], [join] if join.is_doubtful()));
    assert!(scan(&pieces).to_svg(&all).contains("<title>cost inf</title>"));
}

#[test]
fn a_foreign_piece_fills_a_hole_only_if_nothing_is_said_to_be_missing() {
    let mut pieces = cut((6, 5), 1.0, 2);
    let swapped = pieces.iter().position(is_inner).unwrap();
    pieces[swapped] =
        Traced { home: None, ..cut((3, 3), 1.0, 9).into_iter().find(is_inner).unwrap() };
    assert!(assemble(&pieces).unplaced().eq([swapped]));

    let all = Assembler::new().complete(true).assemble(&scan(&pieces)).unwrap().best().unwrap();
    assert!(all.is_solved() && true_joins(&all, &pieces) == 45);
    assert!(all.joins().all(|join| join.is_doubtful() != is_true(join, &pieces)), "{all}");
}

#[test]
fn tabs_of_one_shape_fill_the_frame_as_a_guess() {
    for seed in 0..4 {
        let pieces = one_tab_shape(Size::new(5, 4), seed, |_| [90; 3]);
        let assembly = assemble(&pieces);
        assert_eq!(assembly.status(), AssemblyStatus::Uncertain, "{assembly}");
        assert_eq!(jigsaw::assemble(&scan(&pieces)).unwrap().stopped(), Some(Stop::GaveUp));
        assert!(assembly.joins().all(|join| join.cost() < 0.02), "a tab meets a tab: {seed}");
    }
}

#[test]
fn colours_decide_where_shapes_do_not() {
    let mut dice = Dice::new(1);
    let pieces = one_tab_shape(Size::new(9, 6), 1, |[x, y]| {
        let waves = [(0.9 * x + 0.2 * y).sin(), (0.7 * y - 0.3 * x).sin(), (x * y / 3.0).sin()];
        waves.map(|wave| (128.0 + 90.0 * wave + dice.within(12.0)) as u8)
    });
    let assembly = assemble(&pieces);
    assert!(scan(&pieces).uses_colours() && !assembly.is_guess());
    assert_eq!(true_joins(&assembly, &pieces), 93);
}

#[test]
fn the_colours_of_backs_are_not_used() {
    let mut dice = Dice::new(1);
    let mut card = |side: Outline| {
        let shade = 150.0 + dice.within(20.0);
        side.with_colours([0; 32].map(|_| [0; 3].map(|_| (shade + dice.within(6.0)) as u8)))
    };
    let backs = cut((7, 7), 2.0, 1).into_iter().map(|piece| piece.sides.map(&mut card));
    assert!(!Scan::new(backs).unwrap().uses_colours());
}
