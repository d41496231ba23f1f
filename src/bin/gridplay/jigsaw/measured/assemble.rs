//! Runs the assembler as the command's options say.

use anyhow::{Result, ensure};
use gridplay::jigsaw::{Assembler, AssemblyProgress, Border, EdgeCost, Outline, Scan};

use super::answer::MeasuredAnswer;
use crate::jigsaw::solve::Solve;
use crate::progress::Progress;

/// Runs `assembler` with the command's options on top of its own, and shows its progress.
pub fn assemble<'a>(
    options: &Solve,
    pieces: &dyn EdgeCost,
    assembler: Assembler,
) -> Result<MeasuredAnswer<'a>> {
    let assembler = configure(options, assembler)?;
    let outcome = assembler.assemble_with_progress(pieces, show_progress(pieces.pieces()))?;
    Ok(MeasuredAnswer::new(outcome))
}

/// Applies the command's options to `assembler`, overriding its settings. Fails on options that
/// apply only to piece lists with numbered or named edges, not to outlines or images.
pub fn configure(options: &Solve, mut assembler: Assembler) -> Result<Assembler> {
    ensure!(
        options.rules.frame.is_none() && !options.rules.two_sided,
        "--frame and --two-sided are for piece lists, not for measured pieces"
    );
    ensure!(
        options.rules.flat.is_none() && !options.link.link,
        "--flat and --link are for piece lists, not for measured pieces"
    );
    if let Some(size) = options.rules.size {
        assembler = assembler.size(size);
    }
    if options.rules.no_turns {
        assembler = assembler.turns(false);
    }
    if options.complete {
        assembler = assembler.complete(true);
    }
    Ok(assembler.limits(options.limits.of_case(None)))
}

/// A callback that shows how far the assembly of `count` pieces has got.
pub fn show_progress(count: usize) -> impl FnMut(&AssemblyProgress) {
    let bar = Progress::bar();
    move |now| {
        let done = (3 * now.compared + now.laid) as f64 / (4 * count) as f64;
        bar.show(done, || {
            format!("{} of {count} pieces compared, {} laid", now.compared, now.laid)
        });
    }
}

/// Fails if the border rule that the user `asked` for contradicts the pieces: the border is flat
/// exactly if some side is marked flat.
pub fn check_border(scan: &Scan, asked: Option<Border>) -> Result<()> {
    let has_flats = scan.outlines().as_flattened().iter().any(Outline::is_flat);
    let rule = if has_flats { Border::Flat } else { Border::None };
    let asked = asked.unwrap_or(rule);
    ensure!(
        asked == rule,
        "the \"flat\" marks of these pieces make the border {rule}, not {asked}"
    );
    Ok(())
}
