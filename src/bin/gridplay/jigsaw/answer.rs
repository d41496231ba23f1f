//! The answer that is a layout.

use std::io::{self, Write};

use anyhow::Result;
use gridplay::jigsaw::{Impossible, Layout, Puzzle};
use gridplay::{Outcome, Stop};
use serde::{Serialize, Serializer};

use crate::output::Answer;

/// A solution, the best layout of a stopped search, or why there is none.
#[derive(Debug)]
pub struct LayoutAnswer {
    /// Only the hints, if the search had nothing to show.
    layout: Layout,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug)]
enum Verdict {
    Solved,
    Unsolvable(Impossible),
    Stopped(Stop),
}

impl LayoutAnswer {
    pub fn new(puzzle: &Puzzle, outcome: Outcome<Layout, Impossible>) -> Self {
        let verdict = match outcome {
            Outcome::Solved(_) => Verdict::Solved,
            Outcome::Unsolvable(reason) => Verdict::Unsolvable(reason),
            Outcome::Stopped { reason, .. } => Verdict::Stopped(reason),
        };
        Self { layout: outcome.best().unwrap_or_else(|| Layout::new(puzzle)), verdict }
    }
}

/// The frame, and how many pieces are laid and joins matched.
pub fn tally(layout: &Layout) -> String {
    let (size, pieces) = (layout.size(), layout.puzzle().pieces().len());
    let laid = pieces - layout.unplaced().count();
    let joins = 2 * size.area() - size.width() - size.height();
    format!("{size}, {laid} of {pieces} pieces laid, {} of {joins} joins matched", layout.matched())
}

impl Answer for LayoutAnswer {
    fn headline(&self) -> String {
        match self.verdict {
            Verdict::Solved => format!("Solved: {}", tally(&self.layout)),
            Verdict::Unsolvable(reason) => format!("Unsolvable: {reason}"),
            Verdict::Stopped(stop) => format!("Stopped, as {stop}: {}", tally(&self.layout)),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        match self.verdict {
            Verdict::Unsolvable(_) => Ok(()),
            Verdict::Solved | Verdict::Stopped(_) => writeln!(out, "{}", self.layout),
        }
    }

    fn json(&self) -> impl Serialize {
        let layout = || LayoutJson::new(&self.layout);
        match self.verdict {
            Verdict::Solved => Json::Solved(layout()),
            Verdict::Unsolvable(reason) => Json::Unsolvable { reason: reason.to_string() },
            Verdict::Stopped(limit) => Json::Stopped { limit, layout: layout() },
        }
    }

    fn svg(&self) -> Result<String> {
        Ok(self.layout.to_svg())
    }
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Json<'a> {
    Solved(LayoutJson<'a>),
    Unsolvable {
        reason: String,
    },
    Stopped {
        limit: Stop,
        #[serde(flatten)]
        layout: LayoutJson<'a>,
    },
}

#[derive(Serialize)]
pub struct LayoutJson<'a> {
    width: usize,
    height: usize,
    cells: Cells<'a>,
    matched: usize,
}

impl<'a> LayoutJson<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let (width, height) = (layout.size().width(), layout.size().height());
        Self { width, height, cells: Cells(layout), matched: layout.matched() }
    }
}

/// `[piece, turns]` or `null` for each cell, written without a copy of a million of them.
struct Cells<'a>(&'a Layout);

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let laid = |cell| self.0.get(cell).map(|placement| (placement.piece(), placement.turns()));
        serializer.collect_seq(self.0.size().cells().map(laid))
    }
}
