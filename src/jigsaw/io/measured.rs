//! Reads measured pieces: a JSON object each, on a line or several, perhaps in one list.

use std::str::FromStr;

use crate::core::span::Span;
use crate::core::text::{is_blank, physical_lines, trim};
use crate::jigsaw::measured::stored::Piece;
use crate::jigsaw::measured::{Assembler, Outline, Scan, ScanError};
use crate::jigsaw::model::Border;
use crate::{ParseSizeError, Size};

/// A list of measured pieces, a JSON object each, and the rules on lines of their own. It needs the
/// feature `json`.
///
/// ```
/// use gridplay::jigsaw::MeasuredList;
///
/// let side = r#"{"flat":true,"points":[[0,0],[9,0]]}"#;
/// let text = format!("size 1x1\n{{\"sides\":[{side},{side},{side},{side}]}}");
/// assert!(MeasuredList::recognises(&text));
/// let list: MeasuredList = text.parse()?;
/// assert_eq!((list.scan.outlines().len(), list.size), (1, Some((1, 1).into())));
/// # Ok::<(), gridplay::jigsaw::ParseMeasuredError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeasuredList {
    /// The pieces.
    pub scan: Scan,
    /// The frame, if a line gives it.
    pub size: Option<Size>,
    /// The border rule, if a line gives it.
    pub border: Option<Border>,
    /// Whether pieces may be turned, as they may unless a line says `no-turns`.
    pub turns: bool,
}

impl MeasuredList {
    /// Whether `text` is meant as such a list rather than as exact pieces: a line of it starts a
    /// JSON object.
    pub fn recognises(text: &str) -> bool {
        let is_wrapping = |c: char| is_blank(c) || "[\",;".contains(c);
        let starts_object = |line: &str| line.trim_start_matches(is_wrapping).starts_with('{');
        text.contains('{') && physical_lines(text).any(starts_object)
    }
}

impl FromStr for MeasuredList {
    type Err = ParseMeasuredError;

    fn from_str(text: &str) -> Result<Self, ParseMeasuredError> {
        let text = tidy(text);
        let (mut size, mut border, mut turns) = (None, None, true);
        let (mut pieces, mut starts, mut rest) = (Vec::new(), Vec::new(), text.as_str());
        while pieces.len() <= Assembler::MAX_PIECES {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;[]".contains(c));
            let start = Span::whole(&text).part(rest);
            if rest.is_empty() {
                break;
            } else if rest.starts_with('{') {
                let (sides, length) = piece(start)?;
                pieces.push(sides);
                starts.push(start);
                rest = &rest[length..];
            } else {
                let line = rest.lines().next().unwrap_or_default();
                rule(line, &mut size, &mut border, &mut turns).map_err(|f| f.on(start.line()))?;
                rest = &rest[line.len()..];
            }
        }
        let scan = Scan::new(pieces).map_err(|error| match error {
            ScanError::Anticlockwise { piece } => Fault::Scan(error).on(starts[piece].line()),
            ScanError::OutOfScale { side } => Fault::Scan(error).on(starts[side.piece()].line()),
            _ => ParseMeasuredError { line: None, fault: Fault::Scan(error) },
        })?;
        Ok(Self { scan, size, border, turns })
    }
}

/// One letter case and one line end, without what editors and spreadsheets add.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in physical_lines(text).map(trim) {
        match line.strip_prefix("\"{").and_then(|cell| cell.rsplit_once("}\"")) {
            Some((cell, after)) => tidied.extend(["{", &cell.replace("\"\"", "\""), "}", after]),
            None => tidied.push_str(line),
        }
        tidied.push('\n');
    }
    tidied.make_ascii_lowercase();
    tidied
}

/// The piece that `json` starts with, and its length in bytes.
fn piece(json: Span<'_>) -> Result<([Outline; 4], usize), ParseMeasuredError> {
    let mut stream = serde_json::Deserializer::from_str(json.text).into_iter::<Piece<_>>();
    let piece = stream.next().transpose().map_err(|error| json_error(json, &error))?;
    let sides = piece.map_or_else(Vec::new, |piece| piece.sides);
    let wrong_count = |sides: Vec<_>| Fault::SideCount(sides.len()).on(json.line());
    Ok((sides.try_into().map_err(wrong_count)?, stream.byte_offset()))
}

/// `serde_json` counts lines from the start of the piece, so its place is replaced by ours.
fn json_error(json: Span<'_>, error: &serde_json::Error) -> ParseMeasuredError {
    let (below, column) = (error.line().saturating_sub(1), error.column());
    let line = json.text.lines().nth(below).unwrap_or_default();
    let cause = match line.get(column.saturating_sub(2)..column + 2) {
        // Python writes these, though JSON has no such numbers.
        Some(near) if near.contains("nan") || near.contains("inf") => {
            "a number is NaN or infinite".to_owned()
        }
        _ => error.to_string().replace(&format!(" at line {} column {column}", error.line()), ""),
    };
    // A line that is cut short is noticed only on the next.
    let is_one_line =
        error.is_eof() || json.text.lines().nth(1).is_some_and(|next| next.starts_with("{\"sides"));
    Fault::Json(cause).on(json.line() + if is_one_line { 0 } else { below })
}

fn rule(
    line: &str,
    size: &mut Option<Size>,
    border: &mut Option<Border>,
    turns: &mut bool,
) -> Result<(), Fault> {
    let comment = ["#", "//", "```"].into_iter().filter_map(|mark| line.find(mark)).min();
    let words = line[..comment.unwrap_or(line.len())].split(|c| is_blank(c) || ",;".contains(c));
    match words.filter(|word| !word.is_empty()).take(4).collect::<Vec<_>>()[..] {
        [] => {}
        ["no-turns"] => *turns = false,
        ["size", text] => *size = Some(text.parse()?),
        ["border", "flat"] => *border = Some(Border::Flat),
        ["border", "none"] => *border = Some(Border::None),
        ["border", ..] => return Err(Fault::Border),
        ["hint", ..] => return Err(Fault::Hint),
        [width, height] | ["size", width, height] => {
            *size = Some(format!("{width}x{height}").parse().map_err(|_| Fault::NotAPiece)?);
        }
        _ => return Err(Fault::NotAPiece),
    }
    Ok(())
}

/// Text that is not a [`MeasuredList`]. The message names the cause and, where there is one, the line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{fault}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ParseMeasuredError {
    line: Option<usize>,
    fault: Fault,
}

impl ParseMeasuredError {
    /// The line at fault, from 1; `None` if no single line is.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("this is not a measured piece: {0}")]
    Json(String),
    #[error("a piece has 4 sides, not {0}")]
    SideCount(usize),
    #[error("a measured piece starts with {{\"sides\":; put # before a title or comment")]
    NotAPiece,
    #[error("the border of measured pieces is flat or none")]
    Border,
    #[error("measured pieces take no hints")]
    Hint,
    #[error(transparent)]
    Size(#[from] ParseSizeError),
    #[error(transparent)]
    Scan(ScanError),
}

impl Fault {
    const fn on(self, line: usize) -> ParseMeasuredError {
        ParseMeasuredError { line: Some(line), fault: self }
    }
}
