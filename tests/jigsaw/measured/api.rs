//! The whole API for measured pieces, as an outside program uses it.

use std::error::Error;
use std::fmt::Debug;

use gridplay::jigsaw::{
    self, Assembler, Assembly, AssemblyError, AssemblyProgress, AssemblyStatus, EdgeCost, Outline,
    OutlineError, PieceSide, Scan, ScanError, Seam, Side,
};
use gridplay::{Cell, Limits, Size, Stop};

use super::cut::cut;

#[test]
fn types_can_be_shared_between_threads() {
    fn plain<T: Clone + Debug + Send + Sync>() {}
    fn error<T: Error + Clone + Send + Sync>() {}
    plain::<(Assembler, Assembly, AssemblyProgress, Outline, PieceSide, Scan, Seam)>();
    error::<AssemblyError>();
    error::<OutlineError>();
    error::<ScanError>();
}

#[test]
fn assembles_a_scan() -> Result<(), Box<dyn Error>> {
    let is_kept = |home: Option<(Cell, u8)>| home.is_some_and(|(cell, _)| cell != Cell::new(1, 1));
    let pieces = cut((3, 3), 1.0, 0).into_iter().filter(|piece| is_kept(piece.home));
    let scan = Scan::new(pieces.map(|piece| piece.sides))?;
    let flats = scan.outlines().as_flattened().iter().filter(|side| side.is_flat());
    assert_eq!(flats.map(|side| side.points().len()).sum::<usize>(), 24);

    let assembler = Assembler::default().size((3, 3)).turns(true).limits(Limits::new());
    let (cost, mut last): (&dyn EdgeCost, _) = (&scan, None);
    let outcome = assembler.assemble_with_progress(cost, |&now| last = Some(now))?;
    assert_eq!(last.map(|now| (now.compared, now.laid, now.nodes > 0)), Some((8, 8, true)));
    assert_eq!(outcome, assembler.assemble(&scan)?);
    assert_eq!(jigsaw::assemble(&scan)?.stopped(), Some(Stop::GaveUp));

    let assembly = outcome.best().ok_or("it was stopped")?;
    assert_eq!(assembly.status(), AssemblyStatus::Incomplete);
    assert_eq!((assembly.size(), assembly.is_full()), (Size::new(3, 3), false));
    assert!(assembly.holes().eq([Cell::new(1, 1)]));
    assert_eq!((assembly.placements().count(), assembly.unplaced().count()), (8, 0));
    let join = assembly.joins().next().ok_or("nothing is joined")?;
    let ([first, _], [a, b]) = (join.placements(), join.sides());
    assert_eq!((assembly.get((0, 0)), assembly.find(a.piece())), (Some(first), Some(first)));
    assert_eq!(a.side().turned(first.turns()), Side::Right);
    assert!(join.cost() < 2.0 && !join.is_doubtful());
    assert!(cost.descriptor(a).len() <= Assembler::MAX_DESCRIPTOR);
    assert!(
        cost.descriptor(a).iter().zip(cost.mate_descriptor(b)).all(|(a, b)| (a - b).abs() < 0.1)
    );
    assert_eq!(assembly.to_string().lines().count(), 3);
    assert!(scan.to_svg(&assembly).ends_with("</svg>\n"));

    let absent = PieceSide::new(Assembler::MAX_PIECES, Side::Left);
    assert_eq!(absent.to_string(), "the left side of piece 200000");
    assert_eq!((cost.cost(a, absent), cost.is_flat(absent)), (f64::INFINITY, false));
    Ok(())
}

#[test]
fn says_how_sure_an_assembly_is() -> Result<(), Box<dyn Error>> {
    let coloured = |sides: [Outline; 4]| sides.map(|side| side.with_colours([[9; 3]]));
    let scan = Scan::new(cut((3, 2), 1.0, 0).into_iter().map(|piece| coloured(piece.sides)))?;
    assert_eq!(scan.outlines()[0][0].colours(), [[9; 3]]);
    assert!(scan.offset().abs() < 1.0 && !scan.uses_colours());
    assert!(scan.outlines()[0][0].points().len() <= Outline::MAX_POINTS);

    let limits = Limits::unlimited();
    let outcome = Assembler::new().complete(true).limits(limits).assemble(&scan)?;
    let assembly = outcome.solved().ok_or("it was stopped")?;
    assert!(assembly.is_solved() && !assembly.is_guess() && assembly.other_groups().is_empty());
    assert!(assembly.joins().all(|join| join.lead().is_some_and(|lead| lead > 2.0)));
    Ok(())
}

#[test]
fn assembles_tiles() -> Result<(), Box<dyn Error>> {
    fn shared<T: Clone + Debug + PartialEq + Send + Sync>(value: T) -> T {
        value
    }
    let image = jigsaw::Image::from_grey((4, 2), &[0, 1, 2, 3].repeat(2))?;
    assert_eq!(shared(jigsaw::Tiles::new(image.clone(), 1)), Err(jigsaw::TilesError::TooSmall));
    let tiles = jigsaw::Tiles::new(image.clone(), 2)?;
    let assembler = Assembler::new().size(tiles.size()).complete(true).turns(false);
    let assembly = assembler.assemble(&tiles)?.solved().ok_or("it was stopped")?;
    assert_eq!(tiles.to_image(&assembly)?, image);
    Ok(())
}
