//! Parses the heading of a table, to find the columns of the top, right, bottom and left edges.

use super::error::Fault;
use super::fields::{self, Fields, is_one_of};
use crate::core::span::Span;

/// For the top, right, bottom and left: the full words that name the side in a heading, and then
/// its initials. Initials are tried only if no column has one of that side's full words.
const SPELLINGS: [[&[&str]; 2]; 4] = [
    [&["top", "north", "up", "topedge"], &["t", "n", "u"]],
    [&["right", "east", "rightedge"], &["r", "e"]],
    [&["bottom", "south", "down", "bottomedge"], &["b", "s", "d"]],
    [&["left", "west", "leftedge"], &["l", "w"]],
];

/// A table's heading: a line that names the columns of the four sides.
#[derive(Clone, Copy)]
pub(super) struct Heading<'a> {
    /// The text of the heading, with any leading tabs (which may be empty cells) and without a
    /// comment marker.
    pub(super) line: Span<'a>,
    /// Whether the heading stands in a comment, which is how NumPy writes it.
    pub(super) is_comment: bool,
    /// The indices, among the heading's words, of the words for top, right, bottom and left.
    pub(super) sides: [usize; 4],
    /// The number of words in the heading, not counting the filler words "edge", "side" and "and".
    pub(super) words: usize,
}

impl<'a> Heading<'a> {
    pub(super) fn read(line: Span<'a>, is_comment: bool) -> Result<Option<Self>, Fault> {
        let mut words: Fields<'_> = fields::words(fields::content(line.text));
        words.retain(|word| !is_one_of(word, &["edge", "side", "and"]));
        Ok(sides(&words)?.map(|sides| Self { line, is_comment, sides, words: words.len() }))
    }
}

/// The indices of the columns for top, right, bottom and left among the column `names`. Returns
/// `None` if fewer than three sides are named, as the line is then no heading, and an error if one
/// side is missing or ambiguous.
pub(super) fn sides(names: &[&str]) -> Result<Option<[usize; 4]>, Fault> {
    let columns_with = |spellings: &[&str]| -> Vec<usize> {
        let names_it = |name| parts(name).any(|part| is_one_of(part, spellings));
        (0..names.len()).filter(|&column| names_it(names[column])).collect()
    };
    let found = SPELLINGS.map(|[words, initials]| {
        let columns = columns_with(words);
        if columns.is_empty() { columns_with(initials) } else { columns }
    });
    let is_shared = |side: usize| found[..side].contains(&found[side]);
    let named = (0..4).filter(|&side| !found[side].is_empty() && !is_shared(side)).count();
    match named {
        0..=2 => Ok(None),
        4 if found.iter().all(|columns| columns.len() == 1) => {
            Ok(Some(found.map(|found| found[0])))
        }
        _ => Err(Fault::BadHeading),
    }
}

pub(super) fn is_side(word: &str) -> bool {
    SPELLINGS.iter().any(|[words, _]| is_one_of(word, words))
}

/// Splits a column name such as `Top edge`, `edge_top` or `topEdge` into its words.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split([' ', '_', '-', '.', ':', '(', ')', '*']).flat_map(|word| {
        let humps =
            word.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        humps.filter_map(|hump| str::from_utf8(hump).ok())
    })
}
