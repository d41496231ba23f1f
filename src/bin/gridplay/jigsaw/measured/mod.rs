//! `gridplay jigsaw solve` on measured pieces.

use std::io::{self, Write};

use anyhow::{Result, bail, ensure};
use gridplay::Stop;
use gridplay::jigsaw::{Assembler, Assembly, Border, MeasuredList, Outline, Scan, Seam};
use serde::Serialize;

use super::solve::Solve;
use crate::output::Answer;
use crate::progress::Progress;

/// Plain output lists at most this many doubtful joins.
const DOUBTS_SHOWN: usize = 20;

/// Assembles the measured pieces in `text`.
pub fn run(options: &Solve, text: &str) -> Result<()> {
    let MeasuredList { scan, size, border, turns, .. } = text.parse()?;
    check_border(&scan, options.rules.border.map(Border::from).or(border))?;
    let mut assembler = Assembler::new()
        .limits(options.limits.of_case(None))
        .turns(turns && !options.rules.no_turns);
    if let Some(size) = options.rules.size.or(size) {
        assembler = assembler.size(size);
    }
    let (bar, pieces) = (Progress::bar(), scan.outlines().len());
    let outcome = assembler.assemble_with_progress(&scan, |now| {
        let done = (3 * now.compared + now.laid) as f64 / (4 * pieces) as f64;
        bar.show(done, || {
            format!("{} of {pieces} pieces compared, {} laid", now.compared, now.laid)
        });
    })?;
    drop(bar);
    options.output.print(&ScanAnswer { scan, limit: outcome.stopped(), assembly: outcome.best() })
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

pub fn list_left_over(out: &mut dyn Write, pieces: impl Iterator<Item = usize>) -> io::Result<()> {
    let numbers: Vec<_> = pieces.map(|piece| piece.to_string()).collect();
    if numbers.is_empty() { Ok(()) } else { writeln!(out, "Left over: {}", numbers.join(" ")) }
}

struct ScanAnswer {
    scan: Scan,
    limit: Option<Stop>,
    /// `None` if the search was stopped before it laid a piece.
    assembly: Option<Assembly>,
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(flatten)]
    laid: Option<LaidJson<'a>>,
}

#[derive(Serialize)]
struct LaidJson<'a> {
    matched: usize,
    left_over: Vec<usize>,
    #[serde(flatten)]
    assembly: &'a Assembly,
}

impl ScanAnswer {
    /// Why a search that has finished did not fill the frame.
    fn reason(&self) -> Option<String> {
        let assembly = self.assembly.as_ref().filter(|_| self.limit.is_none())?;
        match assembly.size().area() - assembly.placements().count() {
            0 => None,
            1 => Some("no piece fits 1 cell".to_owned()),
            holes => Some(format!("no piece fits {holes} cells")),
        }
    }
}

impl Answer for ScanAnswer {
    fn headline(&self) -> String {
        let verdict = match (self.limit, self.reason()) {
            (Some(limit), _) => format!("Stopped, as {limit}"),
            (None, Some(reason)) => format!("Incomplete, as {reason}"),
            (None, None) => "Solved".to_owned(),
        };
        let Some(assembly) = &self.assembly else { return verdict };
        let (size, pieces) = (assembly.size(), self.scan.outlines().len());
        let (laid, joins) = (assembly.placements().count(), assembly.joins().count());
        let doubtful = assembly.joins().filter(|seam| seam.is_doubtful()).count();
        format!(
            "{verdict}: {size}, {laid} of {pieces} pieces laid, {doubtful} of {joins} joins doubtful"
        )
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(assembly) = &self.assembly else { return Ok(()) };
        write!(out, "{assembly}")?;
        list_left_over(out, assembly.unplaced())?;
        let mut doubtful: Vec<Seam> = assembly.joins().filter(|seam| seam.is_doubtful()).collect();
        doubtful.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        for seam in doubtful.iter().take(DOUBTS_SHOWN) {
            let [a, b] =
                seam.placements().map(|laid| format!("{} at {}", laid.piece(), laid.cell()));
            writeln!(out, "Doubtful: pieces {a} and {b}, cost {}", seam.cost() as f32)?;
        }
        match doubtful.len().saturating_sub(DOUBTS_SHOWN) {
            0 => Ok(()),
            more => writeln!(out, "Doubtful: {more} more, which --json lists"),
        }
    }

    fn json(&self) -> impl Serialize {
        let reason = self.reason();
        let status = match (self.limit, &reason) {
            (Some(_), _) => "stopped",
            (None, Some(_)) => "unsolvable",
            (None, None) => "solved",
        };
        let laid = self.assembly.as_ref().map(|assembly| LaidJson {
            matched: assembly.joins().count(),
            left_over: assembly.unplaced().collect(),
            assembly,
        });
        Json { status, limit: self.limit, reason, laid }
    }

    fn svg(&self) -> Result<String> {
        match &self.assembly {
            Some(assembly) => Ok(self.scan.to_svg(assembly)),
            None => bail!("there is nothing to draw, as no piece was laid"),
        }
    }
}
