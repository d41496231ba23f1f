//! The links of the Eternity II viewer at e2.bucas.name, read and written.
//!
//! `board_edges` has the cells by rows, each as four letters clockwise from the top, with `a` for
//! colour 0. `board_pieces` has each cell's piece in three digits, from 1. An empty cell is `aaaa`
//! and `000`.

use super::error::Fault;
use crate::Size;
use crate::jigsaw::model::{Edge, EdgeKind, Layout, Piece, Puzzle, PuzzleError};

const MAX_COLOUR: u32 = 25;
const MAX_NUMBERED_PIECES: usize = 999;

/// A puzzle that a link of the Eternity II viewer cannot show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a link of the Eternity II viewer holds only colours up to {MAX_COLOUR}, not {edge}")]
pub struct LinkError {
    edge: Edge,
}

impl Layout {
    /// The layout as a link of the Eternity II viewer, which numbers pieces from 1. It does not
    /// hold the rules, the hints, or the pieces that are not laid.
    ///
    /// ```
    /// let puzzle = "0 1 0 0\n0 0 0 1\nhint 0 0 0 0".parse()?;
    /// let layout = gridplay::jigsaw::solve(&puzzle).solved().ok_or("no solution")?;
    /// let link = layout.to_link()?;
    /// assert!(link.ends_with("board_w=2&board_h=1&board_edges=abaaaaab&board_pieces=001002"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If any piece of the puzzle has a tab, a blank, or a colour above 25.
    pub fn to_link(&self) -> Result<String, LinkError> {
        let (pieces, size) = (self.puzzle().pieces(), self.size());
        let has_letter = |edge: Edge| {
            edge.is_flat() || (edge.kind() == EdgeKind::Colour && edge.number() <= MAX_COLOUR)
        };
        if let Some(edge) =
            pieces.iter().flat_map(|piece| piece.edges()).find(|&edge| !has_letter(edge))
        {
            return Err(LinkError { edge });
        }
        let (width, height) = (size.width(), size.height());
        let mut link = format!(
            "https://e2.bucas.name/#puzzle=gridplay&board_w={width}&board_h={height}&board_edges="
        );
        let edges =
            size.cells().flat_map(|cell| self.piece_at(cell).map_or([Edge::FLAT; 4], Piece::edges));
        link.extend(edges.map(|edge| char::from(b'a' + edge.number() as u8)));
        if pieces.len() <= MAX_NUMBERED_PIECES {
            let numbers =
                size.cells().map(|cell| self.get(cell).map_or(0, |laid| laid.piece() + 1));
            link += "&board_pieces=";
            link.extend(numbers.map(|number| format!("{number:03}")));
        }
        Ok(link)
    }
}

/// The board of a link.
pub(super) struct Link {
    pub(super) size: Size,
    /// In reading order, each piece as it lies.
    pub(super) cells: Vec<Option<Piece>>,
}

impl Link {
    pub(super) fn read(line: &str) -> Result<Self, Fault> {
        let edges = parameter(line, "board_edges").ok_or(Fault::NoLink)?.as_bytes();
        let (letters, rest) = edges.as_chunks::<4>();
        if letters.len() > Puzzle::MAX_PIECES {
            return Err(PuzzleError::TooManyPieces.into());
        }
        let side = |name| parameter(line, name).map_or(Ok(letters.len().isqrt()), str::parse);
        let (Ok(width), Ok(height)) = (side("board_w"), side("board_h")) else {
            return Err(Fault::BadLink);
        };
        let fills_board = width.checked_mul(height) == Some(letters.len()) && rest.is_empty();
        if !fills_board || !edges.iter().all(u8::is_ascii_alphabetic) {
            return Err(Fault::BadLink);
        }
        let numbers = parameter(line, "board_pieces").unwrap_or_default().as_bytes().as_chunks().0;
        let cells = letters.iter().enumerate().map(|(cell, letters)| {
            let colours = letters.map(|letter| u32::from(letter.to_ascii_lowercase() - b'a'));
            let is_numbered = numbers.get(cell).is_some_and(|number| number != b"000");
            (is_numbered || colours != [0; 4]).then(|| Piece::coloured(colours))
        });
        Ok(Self { size: Size::new(width, height), cells: cells.collect() })
    }
}

pub(super) fn is_link(line: &str) -> bool {
    line.contains("board_edges=")
}

fn parameter<'a>(link: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = link.split_once(&format!("{name}="))?;
    rest.split(|c: char| !c.is_alphanumeric()).next()
}
