//! Parses the text form of measured pieces: one JSON object for each piece, on one line or several,
//! optionally inside a JSON array.

use std::str::FromStr;

use super::stored::Piece;
use crate::core::span::Span;
use crate::core::text::{is_blank, physical_lines, trim};
use crate::jigsaw::measured::{Assembler, Outline, Scan, ScanError};
use crate::jigsaw::model::Border;
use crate::{ParseSizeError, Size};

/// The limit on the JSON text of one piece, in MiB. It bounds the memory that parsing takes, since
/// an outline point that is 6 bytes of text takes 16 bytes once parsed.
const MAX_PIECE_MEBIBYTES: usize = 16;
/// The limit on the outline points of all pieces together, which take 256 MB at 16 bytes each.
const MAX_POINTS: usize = 16_000_000;

/// A parsed text file of measured pieces, which are given by their traced outlines. Each piece is a
/// JSON object, and rules such as `size 4x3` stand on lines of their own. Needs the feature `json`.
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
    /// The width and height of the puzzle in pieces, if a line of the text gives them.
    pub size: Option<Size>,
    /// The border rule, if a line gives it.
    pub border: Option<Border>,
    /// Whether pieces may be rotated. It is `true` unless the text has the line `no-turns`.
    pub turns: bool,
}

impl MeasuredList {
    /// Whether `text` looks like a list of traced outlines, rather than of numbered edges: some
    /// line of it starts a JSON object.
    pub fn recognises(text: &str) -> bool {
        let is_wrapping = |c: char| is_blank(c) || "[\",;".contains(c);
        let starts_object = |line: &str| line.trim_start_matches(is_wrapping).starts_with('{');
        text.contains('{') && physical_lines(text).any(starts_object)
    }
}

impl FromStr for MeasuredList {
    type Err = ParseMeasuredError;

    fn from_str(text: &str) -> Result<Self, ParseMeasuredError> {
        let Reader { pieces, lines, size, border, no_turns, .. } = Reader::read(&normalise(text))?;
        let scan = Scan::new(pieces).map_err(|error| match error {
            ScanError::Anticlockwise { piece } => Fault::Scan(error).on(lines[piece]),
            ScanError::OutOfScale { side } => Fault::Scan(error).on(lines[side.piece()]),
            _ => ParseMeasuredError { line: None, fault: Fault::Scan(error) },
        })?;
        Ok(Self { scan, size, border, turns: !no_turns })
    }
}

/// The state of the parser: the pieces and rules that have been read so far.
#[derive(Default)]
struct Reader {
    pieces: Vec<[Outline; 4]>,
    /// The line on which each piece starts.
    lines: Vec<usize>,
    points: usize,
    size: Option<Size>,
    border: Option<Border>,
    no_turns: bool,
}

impl Reader {
    fn read(mut text: &str) -> Result<Self, ParseMeasuredError> {
        let mut reader = Self::default();
        let mut line = 1;
        while let Some(first) =
            text.chars().next().filter(|_| reader.pieces.len() <= Assembler::MAX_PIECES)
        {
            let length = if first.is_whitespace() || ",;[]".contains(first) {
                first.len_utf8()
            } else if first == '{' {
                reader.piece(text, line)?
            } else {
                let rule = text.lines().next().unwrap_or(text);
                reader.rule(rule).map_err(|fault| fault.on(line))?;
                rule.len()
            };
            line += text[..length].bytes().filter(|&byte| byte == b'\n').count();
            text = &text[length..];
        }
        Ok(reader)
    }

    /// Reads the piece that `text` starts with, on `line`, and returns its length in bytes.
    fn piece(&mut self, text: &str, line: usize) -> Result<usize, ParseMeasuredError> {
        let json = &text.as_bytes()[..text.len().min(MAX_PIECE_MEBIBYTES << 20)];
        let mut stream = serde_json::Deserializer::from_slice(json).into_iter::<Piece<_>>();
        let sides: Vec<Outline> = match stream.next().transpose() {
            Ok(piece) => piece.map_or_else(Vec::new, |piece| piece.sides),
            Err(error) if error.is_eof() && json.len() < text.len() => {
                return Err(Fault::LongPiece.on(line));
            }
            Err(error) => return Err(json_error(text, line, &error)),
        };
        self.points += sides.iter().map(|side| side.points().len()).sum::<usize>();
        if self.points > MAX_POINTS {
            return Err(Fault::TooManyPoints.on(line));
        }
        let wrong_count = |sides: Vec<_>| Fault::SideCount(sides.len()).on(line);
        self.pieces.push(sides.try_into().map_err(wrong_count)?);
        self.lines.push(line);
        Ok(stream.byte_offset())
    }

    fn rule(&mut self, line: &str) -> Result<(), Fault> {
        let comment = ["#", "//", "```"].into_iter().filter_map(|mark| line.find(mark)).min();
        let line = Span::whole(trim(&line[..comment.unwrap_or(line.len())]));
        let value = |name| line.rule(name).map(|value| value.text);
        if let Some(text) = value("size") {
            set(&mut self.size, two_numbers(text).map_or_else(|| text.parse(), Ok)?, "size")
        } else if let Some(size) = two_numbers(line.text) {
            set(&mut self.size, size, "size")
        } else if let Some(text) = value("border") {
            let border = [Border::Flat, Border::None].into_iter().find(|b| b.to_string() == text);
            set(&mut self.border, border.ok_or(Fault::Border)?, "border")
        } else if value("no-turns") == Some("") {
            self.no_turns = true;
            Ok(())
        } else if value("hint").is_some() {
            Err(Fault::Hint)
        } else if line.text.is_empty() {
            Ok(())
        } else {
            Err(Fault::NotAPiece)
        }
    }
}

fn set<T: Copy + PartialEq>(
    rule: &mut Option<T>,
    value: T,
    name: &'static str,
) -> Result<(), Fault> {
    if *rule.get_or_insert(value) == value { Ok(()) } else { Err(Fault::Contradiction(name)) }
}

fn two_numbers(text: &str) -> Option<Size> {
    let mut words = text.split(|c| is_blank(c) || ",;".contains(c)).filter(|word| !word.is_empty());
    let size = Size::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?);
    words.next().is_none().then_some(size)
}

/// Normalises `text` for parsing: lower case, trimmed lines that end in `\n`, and no CSV quoting
/// around a JSON object that was saved from a spreadsheet.
fn normalise(text: &str) -> String {
    let mut normalised = String::with_capacity(text.len() + 1);
    for line in physical_lines(text).map(trim) {
        match line.strip_prefix("\"{").and_then(|cell| cell.rsplit_once("}\"")) {
            Some((cell, after)) => {
                // CSV doubles each quote inside a cell, which is undone here. `str::replace` is
                // avoided because it would allocate a third copy of the text.
                normalised.push('{');
                normalised.extend(cell.split("\"\"").flat_map(|part| ["\"", part]).skip(1));
                normalised.extend(["}", after]);
            }
            None => normalised.push_str(line),
        }
        normalised.push('\n');
    }
    normalised.make_ascii_lowercase();
    normalised
}

/// Converts a `serde_json` error in the piece that starts on `first_line`. `serde_json` counts
/// lines from the start of the piece, so its position is replaced by the line number in the whole
/// text.
fn json_error(json: &str, first_line: usize, error: &serde_json::Error) -> ParseMeasuredError {
    let (below, column) = (error.line().saturating_sub(1), error.column());
    let line = json.lines().nth(below).unwrap_or_default();
    let cause = match line.get(column.saturating_sub(2)..column + 2) {
        // Python's `json` module writes NaN and Infinity, though JSON has no such numbers.
        Some(near) if near.contains("nan") || near.contains("inf") => {
            "a number is NaN or infinite".to_owned()
        }
        _ => error.to_string().replace(&format!(" at line {} column {column}", error.line()), ""),
    };
    // `serde_json` notices that a line is truncated only when it reads the next line. So if the
    // piece seems to be written on one line, the error is reported on that line.
    let is_one_line =
        error.is_eof() || json.lines().nth(1).is_some_and(|next| next.starts_with("{\"sides"));
    Fault::Json(cause).on(first_line + if is_one_line { 0 } else { below })
}

/// Text that is not a [`MeasuredList`]. The message names the cause and, where there is one, the
/// line.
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
    #[error(
        "a piece is longer than the limit of {MAX_PIECE_MEBIBYTES} MiB; trace it with fewer points"
    )]
    LongPiece,
    #[error("the pieces have more points than the limit of {MAX_POINTS} in all")]
    TooManyPoints,
    #[error("an earlier line gives another {0}")]
    Contradiction(&'static str),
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
