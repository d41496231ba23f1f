//! Reads measured pieces: a JSON object each, on a line or several, perhaps in one list.

use anyhow::{Context, Result, anyhow, bail};
use gridplay::Size;
use gridplay::jigsaw::{Assembler, Border, Outline, Scan, ScanError};
use serde::Deserialize;

/// The rules that stand on lines of their own.
#[derive(Debug, Default)]
pub struct Rules {
    pub size: Option<Size>,
    pub border: Option<Border>,
    pub no_turns: bool,
}

#[derive(Deserialize)]
struct Piece {
    sides: Vec<Outline>,
}

/// Whether a line of `text` starts a JSON object.
pub fn is_measured(text: &str) -> bool {
    let is_wrapping = |c: char| is_blank(c) || "[\",;".contains(c);
    let starts_object = |line: &str| line.trim_start_matches(is_wrapping).starts_with('{');
    text.contains('{') && text.split(['\n', '\r']).any(starts_object)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(c)
}

pub fn pieces(text: &str) -> Result<(Scan, Rules)> {
    let text = tidy(text);
    let (mut rules, mut pieces, mut starts) = (Rules::default(), Vec::new(), Vec::new());
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    let mut rest = text.as_str();
    while pieces.len() <= Assembler::MAX_PIECES {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ",;[]".contains(c));
        let start = text.len() - rest.len();
        let length = match rest.chars().next() {
            None => break,
            Some('{') => {
                let (sides, length) = piece(rest, || line_at(start))?;
                pieces.push(sides);
                starts.push(start);
                length
            }
            Some(_) => {
                let line = rest.lines().next().unwrap_or_default();
                rules.read(line).with_context(|| format!("line {}", line_at(start)))?;
                line.len()
            }
        };
        rest = &rest[length..];
    }
    let scan = Scan::new(pieces).map_err(|error| match error {
        ScanError::Anticlockwise { piece } => anyhow!("line {}: {error}", line_at(starts[piece])),
        ScanError::OutOfScale { side } => {
            anyhow!("line {}: {error}", line_at(starts[side.piece()]))
        }
        _ => error.into(),
    })?;
    Ok((scan, rules))
}

/// One letter case and one line end, without what editors and spreadsheets add.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r')) {
        let line = line.trim_matches(is_blank);
        match line.strip_prefix("\"{").and_then(|cell| cell.rsplit_once("}\"")) {
            Some((cell, after)) => tidied.extend(["{", &cell.replace("\"\"", "\""), "}", after]),
            None => tidied.push_str(line),
        }
        tidied.push('\n');
    }
    tidied.make_ascii_lowercase();
    tidied
}

/// The piece that `text` starts with, and the length of its JSON.
fn piece(text: &str, first_line: impl Fn() -> usize) -> Result<([Outline; 4], usize)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Piece>();
    let sides = match stream.next().context("a piece is expected")? {
        Ok(piece) => piece.sides,
        Err(error) => {
            // The parser counts lines from the start of the piece, and finds a line that is cut
            // short only on the next.
            let is_one_line = error.is_eof()
                || text.lines().nth(1).is_some_and(|next| next.starts_with("{\"sides"));
            let line = first_line() + if is_one_line { 0 } else { error.line().saturating_sub(1) };
            bail!("line {line}: this is not a measured piece: {}", cause(text, &error));
        }
    };
    let wrong_count =
        |sides: Vec<_>| anyhow!("line {}: a piece has 4 sides, not {}", first_line(), sides.len());
    Ok((sides.try_into().map_err(wrong_count)?, stream.byte_offset()))
}

/// What `error` says of `text`, without its place.
fn cause(text: &str, error: &serde_json::Error) -> String {
    // Python writes these, though JSON has no such numbers.
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let near = line.get(error.column().saturating_sub(2)..error.column() + 2).unwrap_or_default();
    if near.contains("nan") || near.contains("inf") {
        return "a number is NaN or infinite".to_owned();
    }
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned()
}

impl Rules {
    fn read(&mut self, line: &str) -> Result<()> {
        let comment = ["#", "//", "```"].into_iter().filter_map(|mark| line.find(mark)).min();
        let data = &line[..comment.unwrap_or(line.len())];
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let words: Vec<_> =
            data.split(is_separator).filter(|word| !word.is_empty()).take(4).collect();
        let size =
            |width: &str, height: &str| Some(Size::new(width.parse().ok()?, height.parse().ok()?));
        match words[..] {
            [] => {}
            ["no-turns"] => self.no_turns = true,
            ["size", size] => self.size = Some(size.parse()?),
            ["border", "flat"] => self.border = Some(Border::Flat),
            ["border", "none"] => self.border = Some(Border::None),
            ["border", ..] => bail!("the border of measured pieces is flat or none"),
            ["hint", ..] => bail!("measured pieces take no hints"),
            [width, height] | ["size", width, height] if size(width, height).is_some() => {
                self.size = size(width, height);
            }
            _ => {
                bail!("a measured piece starts with {{\"sides\":; put # before a title or comment")
            }
        }
        Ok(())
    }
}
