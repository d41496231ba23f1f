//! Reads and writes the URLs with which the Eternity II viewer at e2.bucas.name shows a board.
//!
//! The parameter `board_edges` lists the cells in row-major order, each as four letters clockwise
//! from the top, with `a` for colour 0. `board_pieces` gives each cell's piece number in three
//! digits, from 1. An empty cell is `aaaa` and `000`. `hints` lists the cells whose pieces are
//! fixed, as in `4.0-8.1`. The digit after each point is the piece's rotation relative to the
//! original piece list. It is ignored, since `board_edges` shows the piece already rotated.

use std::ops::Range;

use super::error::{Fault, ParseError};
use crate::Size;
use crate::core::text::lines;
use crate::jigsaw::model::{
    Edge, EdgeKind, Layout, Piece, Placement, Puzzle, PuzzleBuilder, PuzzleError,
};

const DEFAULT_LINK: &str = "https://e2.bucas.name/#puzzle=gridplay";
/// The highest colour number that a link can hold, since colours are the letters `a` (0) to `z`.
const MAX_COLOUR: u32 = 25;
/// The highest piece number that fits the three digits of a link's `board_pieces` parameter.
const MAX_NUMBERED_PIECES: usize = 999;

/// The error for a puzzle that has an edge which a link of the Eternity II viewer cannot encode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a link of the Eternity II viewer holds only colours up to {MAX_COLOUR}, not {edge}")]
pub struct LinkError {
    edge: Edge,
}

impl Layout {
    /// Parses a link (a URL) of the Eternity II viewer into the layout that it shows. The layout's
    /// puzzle consists of the pieces on that board, oriented as they lie and numbered in row-major
    /// order.
    ///
    /// ```
    /// let link = "https://e2.bucas.name/#board_w=2&board_h=2&board_edges=abcaaadbceaadaae";
    /// assert_eq!(gridplay::jigsaw::Layout::from_link(link)?.matched(), 4);
    /// # Ok::<(), gridplay::jigsaw::ParseError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no such link, its board is empty, or a piece on it breaks the border rule.
    pub fn from_link(link: &str) -> Result<Self, ParseError> {
        let read = || -> Result<Self, Fault> {
            let link = Link::read(link)?;
            let rules = PuzzleBuilder { hints: link.hints, ..Puzzle::builder().size(link.size) };
            let puzzle = rules.build(link.pieces)?;
            let mut layout = Self::new(&puzzle);
            for laid in link.placements.into_iter().filter(|laid| !puzzle.is_hinted(laid.cell())) {
                layout.place(laid)?;
            }
            Ok(layout)
        };
        read().map_err(|fault| fault.on(None))
    }

    /// Encodes the layout as a link (a URL) of the Eternity II viewer, which numbers pieces from 1.
    /// The link does not hold the rules, the hints, or the unplaced pieces.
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
        self.to_link_like("")
    }

    /// Like [`to_link`](Self::to_link), but if `text` contains the link from which the puzzle was
    /// parsed, the result keeps that link's address, its piece numbers, and its other parameters,
    /// such as `motifs_order`.
    ///
    /// ```
    /// let link = "https://e2.bucas.name/#board_w=2&board_h=1&board_edges=abaaaaab&motifs_order=x";
    /// let layout = gridplay::jigsaw::solve(&link.parse()?).into_result()?;
    /// assert!(layout.to_link_like(link)?.contains("&motifs_order=x"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`to_link`](Self::to_link).
    pub fn to_link_like(&self, text: &str) -> Result<String, LinkError> {
        let pieces = self.puzzle().pieces();
        let size = self.size();
        let has_letter = |edge: Edge| {
            edge.is_flat() || (edge.kind() == EdgeKind::Colour && edge.number() <= MAX_COLOUR)
        };
        let mut all_edges = pieces.iter().flat_map(|piece| piece.edges());
        if let Some(edge) = all_edges.find(|&edge| !has_letter(edge)) {
            return Err(LinkError { edge });
        }
        let source = lines(text).filter(|(_, line)| is_link(line)).find_map(|(_, line)| {
            let link = Link::read(line).ok().filter(|link| link.pieces == pieces)?;
            Some((address(line), link))
        });
        let mut link = source.as_ref().map_or(DEFAULT_LINK, |(address, _)| address).to_owned();
        if source.as_ref().is_none_or(|(_, source)| source.size != size) {
            set_parameter(&mut link, "board_w", &size.width().to_string());
            set_parameter(&mut link, "board_h", &size.height().to_string());
        }
        let edges =
            size.cells().flat_map(|cell| self.piece_at(cell).map_or([Edge::FLAT; 4], Piece::edges));
        let letters: String = edges.map(|edge| char::from(b'a' + edge.number() as u8)).collect();
        set_parameter(&mut link, "board_edges", &letters);
        if pieces.len() <= MAX_NUMBERED_PIECES {
            let original_numbers = source.as_ref().map_or(&[][..], |(_, source)| &source.numbers);
            let number = |laid: Placement| {
                original_numbers.get(laid.piece()).map_or(laid.piece() + 1, |&n| n)
            };
            let numbers =
                size.cells().map(|cell| format!("{:03}", self.get(cell).map_or(0, number)));
            set_parameter(&mut link, "board_pieces", &numbers.collect::<String>());
        }
        Ok(link)
    }
}

/// The board described by a link of the Eternity II viewer.
pub(super) struct Link {
    pub(super) size: Size,
    /// The pieces on the board in row-major order, each oriented as it lies.
    pub(super) pieces: Vec<Piece>,
    /// The cell of each of `pieces`, as an unrotated placement.
    pub(super) placements: Vec<Placement>,
    pub(super) hints: Vec<Placement>,
    /// The number that the link's `board_pieces` parameter gives to each of `pieces`. The list is
    /// empty unless every piece has a number.
    numbers: Vec<usize>,
}

impl Link {
    pub(super) fn read(line: &str) -> Result<Self, Fault> {
        let edges = parameter(line, "board_edges").ok_or(Fault::NoLink)?.as_bytes();
        let (letters, rest) = edges.as_chunks::<4>();
        if letters.len() > Puzzle::MAX_PIECES {
            return Err(PuzzleError::TooManyPieces.into());
        }
        let side = |name| {
            let stated = parameter(line, name).or_else(|| parameter(line, "puzzle_size"));
            stated.map_or(Ok(letters.len().isqrt()), str::parse)
        };
        let (Ok(width), Ok(height)) = (side("board_w"), side("board_h")) else {
            return Err(Fault::BadLink);
        };
        let fills_board = width.checked_mul(height) == Some(letters.len()) && rest.is_empty();
        if !fills_board || !edges.iter().all(u8::is_ascii_alphabetic) {
            return Err(Fault::BadLink);
        }
        let size = Size::new(width, height);
        let digits = parameter(line, "board_pieces").unwrap_or_default();
        let mut pieces = Vec::new();
        let mut placements = Vec::new();
        let mut numbers = Vec::new();
        for (index, letters) in letters.iter().enumerate() {
            let colours = letters.map(|letter| u32::from(letter.to_ascii_lowercase() - b'a'));
            let number = digits.get(3 * index..3 * index + 3).and_then(|text| text.parse().ok());
            let number = number.filter(|&number: &usize| number != 0);
            if number.is_some() || colours != [0; 4] {
                placements.push(Placement::new(size.cell_at(index), pieces.len(), 0));
                pieces.push(Piece::coloured(colours));
                numbers.push(number);
            }
        }
        let hinted = |hint: &str| {
            let (index, _turns) = hint.split_once('.').unwrap_or((hint, ""));
            let cell = size.cell_at(index.parse().ok().filter(|&index| index < size.area())?);
            let piece = placements.binary_search_by_key(&cell, |laid| laid.cell()).ok()?;
            Some(placements[piece])
        };
        let hints = parameter(line, "hints").unwrap_or_default().split_terminator('-').map(hinted);
        let hints = hints.collect::<Option<_>>().ok_or(Fault::BadLinkHints)?;
        let numbers = numbers.into_iter().collect::<Option<_>>().unwrap_or_default();
        Ok(Self { size, pieces, placements, hints, numbers })
    }
}

pub(super) fn is_link(line: &str) -> bool {
    line.contains("board_edges=")
}

/// Extracts the viewer's URL from `line`: drops the surrounding words and Markdown brackets, and
/// unescapes HTML's `&amp;`. Bare parameters get the viewer's address put in front.
fn address(line: &str) -> String {
    let word = line.split([' ', '\t', '<', '>', '"']).find(|word| is_link(word)).unwrap_or(line);
    let word = word.rsplit("](").find(|part| is_link(part)).unwrap_or(word);
    let link = word.trim_start_matches('(').trim_end_matches([')', '.', ',']).replace("&amp;", "&");
    match link.trim_start_matches(['#', '?']) {
        parameters if !parameters.contains(['#', '?']) => {
            format!("https://e2.bucas.name/#{parameters}")
        }
        _ => link,
    }
}

fn parameter<'a>(link: &'a str, name: &str) -> Option<&'a str> {
    Some(link[find_value(link, name)?].trim_end_matches('.'))
}

fn set_parameter(link: &mut String, name: &str, value: &str) {
    match find_value(link, name) {
        Some(old) => link.replace_range(old, value),
        None => link.extend(["&", name, "=", value]),
    }
}

/// The byte range of the value of the URL parameter `name` in `link`.
fn find_value(link: &str, name: &str) -> Option<Range<usize>> {
    let key = format!("{name}=");
    let is_whole =
        |&(at, _): &(usize, &str)| !link[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
    let start = link.match_indices(&key).find(is_whole)?.0 + key.len();
    let length = link[start..].find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-'));
    Some(start..length.map_or(link.len(), |length| start + length))
}
