//! Prints a jigsaw layout as text, JSON or SVG, for `jigsaw solve` and `jigsaw best`.

use std::io::{self, Write};

use anyhow::Result;
use gridplay::jigsaw::{Impossible, Layout, Puzzle};
use gridplay::{Outcome, Stop};
use serde::{Serialize, Serializer};

use super::options::LinkOption;
use crate::output::{Answer, Json};

const ORDER_OF_SIDES: &str = "Sides are read as top, right, bottom, left. If the list has another \
    order, give it a heading such as `top bottom left right`.";

/// A solution, the best layout of a search, or why there is no solution.
pub struct LayoutAnswer {
    /// The layout to show. If the search found none, it holds only the puzzle's pre-placed pieces.
    layout: Layout,
    /// Whether the frame is full and every join matches. With `jigsaw best`, pieces may still be
    /// left over.
    is_perfect: bool,
    limit: Option<Stop>,
    reason: Option<Impossible>,
    /// For `jigsaw best`, whether the layout is proved optimal. `None` for `jigsaw solve`.
    optimal: Option<bool>,
    link: Option<String>,
}

impl LayoutAnswer {
    pub fn of_solve(puzzle: &Puzzle, outcome: Outcome<Layout, Impossible>) -> Self {
        let is_perfect = outcome.is_solved();
        let limit = outcome.stopped();
        let reason = if let Outcome::Unsolvable(reason) = outcome { Some(reason) } else { None };
        let layout = outcome.best().unwrap_or_else(|| Layout::new(puzzle));
        Self { layout, is_perfect, limit, reason, optimal: None, link: None }
    }

    pub fn of_best(layout: Layout, limit: Option<Stop>) -> Self {
        let is_full = layout.placements().count() == layout.puzzle().frame().area();
        let is_perfect = is_full && layout.mismatched() == 0;
        Self { layout, is_perfect, limit, reason: None, optimal: Some(limit.is_none()), link: None }
    }

    pub fn with_link(self, option: &LinkOption, text: &str) -> Result<Self> {
        Ok(Self { link: option.of(&self.layout, text)?.filter(|_| self.reason.is_none()), ..self })
    }
}

/// Whether `reason` might arise merely because the piece list gives each piece's sides in an
/// unexpected order. Reasons that only count pieces or edges do not depend on that order.
const fn may_be_order_of_sides(reason: Impossible) -> bool {
    use Impossible::{CellCount, PieceCount, Unpaired};
    !matches!(reason, CellCount { .. } | PieceCount { .. } | Unpaired { .. })
}

impl Answer for LayoutAnswer {
    fn headline(&self) -> String {
        let verdict = match (self.reason, self.limit) {
            (Some(reason), _) => return format!("Unsolvable: {reason}"),
            _ if self.is_perfect => "Solved".to_owned(),
            (None, Some(limit)) => format!("Stopped, as {limit}"),
            (None, None) => "The best possible".to_owned(),
        };
        let size = self.layout.size();
        let pieces = self.layout.puzzle().pieces().len();
        let laid = pieces - self.layout.unplaced().count();
        let matched = self.layout.matched();
        let joins = self.layout.puzzle().frame().joins();
        format!(
            "{verdict}: {size}, {laid} of {pieces} pieces laid, {matched} of {joins} joins matched"
        )
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.reason.is_none() {
            writeln!(out, "{}", self.layout)?;
        } else if self.reason.is_some_and(may_be_order_of_sides) {
            writeln!(out, "{ORDER_OF_SIDES}")?;
        }
        list_left_over(out, self.layout.unplaced().filter(|_| self.optimal.is_some()))?;
        self.link.iter().try_for_each(|link| writeln!(out, "{link}"))
    }

    fn json(&self) -> impl Serialize {
        let status = match self.reason {
            Some(_) => "unsolvable",
            None if self.is_perfect => "solved",
            None => "stopped",
        };
        let link = self.link.as_deref();
        let layout = LayoutJson { optimal: self.optimal, link, ..LayoutJson::new(&self.layout) };
        let reason = self.reason.map(|reason| reason.to_string());
        Json { status, limit: self.limit, rest: reason.is_none().then_some(layout), reason }
    }

    fn svg(&self) -> Result<String> {
        Ok(self.layout.to_svg())
    }
}

#[derive(Serialize)]
pub struct LayoutJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    width: usize,
    height: usize,
    cells: Cells<'a>,
    matched: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<&'a str>,
}

impl<'a> LayoutJson<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            optimal: None,
            width: layout.size().width(),
            height: layout.size().height(),
            cells: Cells(layout),
            matched: layout.matched(),
            link: None,
        }
    }
}

/// Serializes each cell of a layout as `[piece, turns]`, as `[piece, turns, 1]` if the piece is
/// turned over, or as `null` if the cell is empty. The cells are streamed, since there may be a
/// million.
struct Cells<'a>(&'a Layout);

#[derive(Serialize)]
#[serde(untagged)]
enum PlacementJson {
    FaceUp(usize, u8),
    TurnedOver(usize, u8, u8),
}

impl Serialize for Cells<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let laid = |cell| {
            self.0.get(cell).map(|laid| match laid.is_turned_over() {
                false => PlacementJson::FaceUp(laid.piece(), laid.turns()),
                true => PlacementJson::TurnedOver(laid.piece(), laid.turns(), 1),
            })
        };
        serializer.collect_seq(self.0.size().cells().map(laid))
    }
}

pub fn list_left_over(out: &mut dyn Write, pieces: impl Iterator<Item = usize>) -> io::Result<()> {
    let numbers: Vec<_> = pieces.map(|piece| piece.to_string()).collect();
    if numbers.is_empty() { Ok(()) } else { writeln!(out, "Left over: {}", numbers.join(" ")) }
}
