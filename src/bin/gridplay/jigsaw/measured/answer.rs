//! Prints an assembly of measured pieces as text, JSON or SVG.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::{Context, Result, anyhow};
use gridplay::jigsaw::{Assembly, AssemblyStatus, BoxError, Scan, Seam};
use gridplay::{Never, Outcome, Stop};
use serde::Serialize;

use crate::jigsaw::answer::list_left_over;
use crate::output::{Answer, Json};

/// Text output lists at most this many doubtful joins for each group of assembled pieces.
const DOUBTS_SHOWN: usize = 20;

pub struct MeasuredAnswer<'a> {
    limit: Option<Stop>,
    /// The best assembly found, or why there is none.
    assembly: Result<Assembly, String>,
    /// The pieces' outlines, for `--svg`. `None` if the pieces are square tiles cut from an image.
    scan: Option<&'a Scan>,
}

impl<'a> MeasuredAnswer<'a> {
    pub fn new(outcome: Outcome<Assembly, Never>) -> Self {
        let limit = outcome.stopped().filter(|&stop| stop != Stop::GaveUp);
        let assembly = outcome.best().ok_or_else(|| "no piece was laid".to_owned());
        Self { limit, assembly, scan: None }
    }

    /// The answer for pieces that the picture on the box does not show.
    pub fn not_on_box(error: BoxError) -> Self {
        Self { limit: None, assembly: Err(error.to_string()), scan: None }
    }

    pub fn drawn_with(self, scan: &'a Scan) -> Self {
        Self { scan: Some(scan), ..self }
    }

    /// The assembly to draw, or an error if no piece was laid.
    pub fn assembly(&self) -> Result<&Assembly> {
        self.assembly.as_ref().map_err(|why| anyhow!("there is nothing to draw, as {why}"))
    }

    /// The assembly's status; `None` if a limit stopped the search.
    fn status(&self) -> Option<AssemblyStatus> {
        let status = self.assembly.as_ref().map_or(AssemblyStatus::Incomplete, Assembly::status);
        self.limit.is_none().then_some(status)
    }

    /// Why a search that has finished left the puzzle incomplete.
    fn reason(&self) -> Option<String> {
        let holes = self.assembly.as_ref().map(|it| it.size().area() - it.placements().count());
        (self.status()? == AssemblyStatus::Incomplete).then(|| match holes {
            Ok(0) => "the rim is not all flat, so pieces may be missing beyond it".to_owned(),
            Ok(1) => "no piece fits 1 cell".to_owned(),
            Ok(holes) => format!("no piece fits {holes} cells"),
            Err(why) => why.clone(),
        })
    }
}

impl Answer for MeasuredAnswer<'_> {
    fn headline(&self) -> String {
        let is_guess = self.assembly.as_ref().is_ok_and(Assembly::is_guess);
        let verdict = match (self.limit, self.reason()) {
            (Some(limit), _) => format!("Stopped, as {limit}"),
            (None, Some(reason)) => format!("Incomplete, as {reason}"),
            (None, None) if is_guess => "Uncertain, as the frame was filled by guessing".to_owned(),
            (None, None) => "Solved".to_owned(),
        };
        let Ok(assembly) = &self.assembly else { return verdict };
        let laid = assembly.placements().count();
        let pieces = laid + assembly.unplaced().count();
        format!(
            "{verdict}: {}, {laid} of {pieces} pieces laid, {}",
            assembly.size(),
            doubts(assembly)
        )
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        let Ok(assembly) = &self.assembly else { return Ok(()) };
        writeln!(out, "{assembly}")?;
        let grouped = assembly.other_groups().iter().flat_map(Assembly::placements);
        let grouped: HashSet<_> = grouped.map(|laid| laid.piece()).collect();
        list_left_over(out, assembly.unplaced().filter(|piece| !grouped.contains(piece)))?;
        list_doubts(out, assembly)?;
        for group in assembly.other_groups() {
            let laid = group.placements().count();
            writeln!(out, "Another block: {}, {laid} pieces, {}", group.size(), doubts(group))?;
            writeln!(out, "{group}")?;
            list_doubts(out, group)?;
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let status = match self.status() {
            None => "stopped",
            Some(AssemblyStatus::Solved) => "solved",
            Some(AssemblyStatus::Uncertain) => "uncertain",
            Some(_) => "incomplete",
        };
        let rest = self.assembly.as_ref().ok().map(|assembly| AssemblyJson {
            guess: assembly.is_guess(),
            matched: assembly.joins().count(),
            left_over: assembly.unplaced().collect(),
            assembly,
            other_groups: assembly.other_groups().is_empty().then_some([]),
        });
        Json { status, limit: self.limit, reason: self.reason(), rest }
    }

    fn svg(&self) -> Result<String> {
        let assembly = self.assembly()?;
        Ok(self.scan.context("tiles have no outlines to draw; use --png")?.to_svg(assembly))
    }
}

#[derive(Serialize)]
struct AssemblyJson<'a> {
    guess: bool,
    matched: usize,
    left_over: Vec<usize>,
    #[serde(flatten)]
    assembly: &'a Assembly,
    /// Adds an empty `other_groups` list to the JSON if there are no groups of joined pieces
    /// besides the main one. `assembly` then omits that key, but the command's JSON must always
    /// have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_groups: Option<[(); 0]>,
}

fn doubts(block: &Assembly) -> String {
    let doubtful = block.joins().filter(|seam| seam.is_doubtful()).count();
    format!("{doubtful} of {} joins doubtful", block.joins().count())
}

/// Prints up to [`DOUBTS_SHOWN`] doubtful joins of `block`, starting with those where another piece
/// fits most nearly as well. If most joins are doubtful, prints one line that says so instead.
fn list_doubts(out: &mut dyn Write, block: &Assembly) -> io::Result<()> {
    let lead = |seam: &Seam| seam.lead().unwrap_or_default();
    let mut doubtful: Vec<_> = block.joins().filter(|seam| seam.is_doubtful()).collect();
    if 2 * doubtful.len() > block.joins().count() {
        return writeln!(out, "Doubtful: most joins, as other pieces would fit about as well");
    }
    doubtful.sort_by(|a, b| lead(a).total_cmp(&lead(b)));
    for seam in doubtful.iter().take(DOUBTS_SHOWN) {
        let [a, b] = seam.placements().map(|laid| format!("{} at {}", laid.piece(), laid.cell()));
        let cost = seam.cost() as f32;
        let lead = lead(seam);
        writeln!(out, "Doubtful: pieces {a} and {b}, cost {cost}, lead {lead:.1}")?;
    }
    match doubtful.len().saturating_sub(DOUBTS_SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "Doubtful: {more} more, which --json lists"),
    }
}
