//! The cost that a puzzle teaches.

use gridplay::jigsaw::{self, Assembler, Assembly, EdgeCost, Outline, PieceSide, Scan};
use gridplay::{Cancel, Limits, Stop};

use super::cut::{Traced, cut, is_true, scan, true_joins};

/// The cost of a scan as a user's own, from which nothing is learned.
struct Untaught<'a>(&'a Scan);

impl EdgeCost for Untaught<'_> {
    fn pieces(&self) -> usize {
        self.0.pieces()
    }

    fn is_flat(&self, side: PieceSide) -> bool {
        self.0.is_flat(side)
    }

    fn cost(&self, a: PieceSide, b: PieceSide) -> f64 {
        self.0.cost(a, b)
    }
}

/// A puzzle under a low lamp: each side that faces it is bent outwards by up to `shadow`.
fn shadowed(size: (usize, usize), shadow: f64, seed: u64) -> Vec<Traced> {
    let bend = |side: &Outline| {
        let points = side.points();
        let last = points.len() - 1;
        let [dx, dy] = [0, 1].map(|axis| points[last][axis] - points[0][axis]);
        let bent = points.iter().enumerate().map(|(place, &[x, y])| {
            let along = place as f64 / last as f64;
            let lift = 4.0 * along * (1.0 - along) * shadow * dx / (dx * dx + dy * dy);
            [x + lift * dy, y - lift * dx]
        });
        if side.is_flat() { side.clone() } else { Outline::new(bent).unwrap() }
    };
    let pieces = cut(size, 2.0, seed).into_iter();
    pieces.map(|piece| Traced { sides: piece.sides.each_ref().map(bend), ..piece }).collect()
}

fn sure_and_wrong(assembly: &Assembly, pieces: &[Traced]) -> usize {
    let blocks = std::iter::once(assembly).chain(assembly.other_groups());
    blocks.flat_map(Assembly::joins).filter(|&j| !j.is_doubtful() && !is_true(j, pieces)).count()
}

#[test]
fn it_learns_to_see_past_a_shadow() {
    let pieces = shadowed((14, 10), 40.0, 1);
    let scan = scan(&pieces);
    let untaught = jigsaw::assemble(&Untaught(&scan)).unwrap().best().unwrap();
    assert!(!untaught.is_solved() && sure_and_wrong(&untaught, &pieces) == 0, "{untaught}");

    let assembly = jigsaw::assemble(&scan).unwrap().into_result().unwrap();
    assert_eq!(true_joins(&assembly, &pieces), 256);
    for join in assembly.joins() {
        let [a, b] = join.sides();
        assert_eq!(join.cost(), scan.cost(a.min(b), a.max(b)));
    }
}

#[test]
fn a_small_puzzle_does_not_vouch_for_its_own_mistakes() {
    for seed in 0..2 {
        let pieces = cut((6, 5), 30.0, seed);
        let assembly = jigsaw::assemble(&scan(&pieces)).unwrap().best().unwrap();
        assert_eq!(sure_and_wrong(&assembly, &pieces), 0, "{seed}");
        assert!(!assembly.is_solved() || true_joins(&assembly, &pieces) == 49, "{seed}");
    }
}

#[test]
fn a_cancel_while_it_learns_keeps_the_first_assembly() {
    let scan = scan(&shadowed((14, 10), 40.0, 1));
    let token = Cancel::new();
    let assembler = Assembler::new().limits(Limits::new().cancel(&token));
    let mut compared = 0;
    let outcome = assembler.assemble_with_progress(&scan, |now| {
        if now.compared < std::mem::replace(&mut compared, now.compared) {
            token.cancel();
        }
    });
    let outcome = outcome.unwrap();
    assert_eq!(outcome.stopped(), Some(Stop::Cancelled));
    assert!(outcome.best().unwrap().placements().count() > 20);
}
