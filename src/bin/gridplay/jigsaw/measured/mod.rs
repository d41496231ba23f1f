//! `gridplay jigsaw solve` on measured pieces.

mod answer;

use answer::MeasuredAnswer;
pub use answer::list_left_over;
use anyhow::{Result, ensure};
use gridplay::jigsaw::{Assembler, Border, EdgeCost, MeasuredList, Outline, Scan};

use super::solve::Solve;
use crate::progress::Progress;

/// Assembles the measured pieces in `text`.
pub fn run(options: &Solve, text: &str) -> Result<()> {
    let MeasuredList { scan, size, border, turns, .. } = text.parse()?;
    check_border(&scan, options.rules.border.map(Border::from).or(border))?;
    let assembler = size.into_iter().fold(Assembler::new().turns(turns), Assembler::size);
    options.output.print(&assemble(options, &scan, assembler)?.drawn_with(&scan))
}

/// Runs `assembler` with the command's options on top of its own, and shows its progress.
fn assemble<'a>(
    options: &Solve,
    pieces: &dyn EdgeCost,
    mut assembler: Assembler,
) -> Result<MeasuredAnswer<'a>> {
    ensure!(
        options.rules.frame.is_none() && !options.rules.two_sided,
        "--frame and --two-sided are for piece lists, not for measured pieces"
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
    let (bar, count) = (Progress::bar(), pieces.pieces());
    let assembler = assembler.limits(options.limits.of_case(None));
    let outcome = assembler.assemble_with_progress(pieces, |now| {
        let done = (3 * now.compared + now.laid) as f64 / (4 * count) as f64;
        bar.show(done, || {
            format!("{} of {count} pieces compared, {} laid", now.compared, now.laid)
        });
    })?;
    Ok(MeasuredAnswer::new(outcome))
}

fn check_border(scan: &Scan, asked: Option<Border>) -> Result<()> {
    let has_flats = scan.outlines().as_flattened().iter().any(Outline::is_flat);
    let rule = if has_flats { Border::Flat } else { Border::None };
    let asked = asked.unwrap_or(rule);
    ensure!(
        asked == rule,
        "the \"flat\" marks of these pieces make the border {rule}, not {asked}"
    );
    Ok(())
}
