//! Reads rows of cells into a grid.

use super::error::{Fault, ParseError};
use super::fields::{fields, is_padding};
use super::keywords;
use crate::Size;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::flip::model::kernels;
use crate::flip::model::{BoardError, Grid};

const HOLE: u8 = u8::MAX;
const DIGITS: &str = "digits";
const WHITE_AND_BLACK: &str = "w and b";

/// The rows of a text, read.
pub(super) struct Cells {
    pub(super) lights: Grid,
    pub(super) holes: Option<Grid>,
    pub(super) is_white_and_black: bool,
}

/// Reads rows whose colours must be below `colours`. They are walked twice, first for the size.
pub(super) fn read<'a>(
    rows: impl Iterator<Item = Span<'a>> + Clone,
    colours: u8,
) -> Result<Cells, ParseError> {
    let mut reader = Reader { alphabet: None, margin: None, colours, row: Vec::new() };
    let first = rows.clone().next().ok_or(Fault::NoBoard)?;
    reader.read(first).map_err(|error| explain(first, error))?;
    let (height, bytes) = measure(rows.clone())?;
    let size = Size::new(reader.row.len(), height);
    let bad_size = || explain(first, Fault::Board(BoardError::Size(size)).on(first));
    // Rows that are too short must not make the first one ask for a huge grid.
    let fits = size.area() <= bytes;
    let mut lights = fits.then(|| Grid::new(size)).transpose().map_err(|_| bad_size())?;
    let mut holes = None;
    for (y, row) in rows.enumerate() {
        reader.read(row).map_err(|error| explain(row, error))?;
        if reader.row.len() != size.width() {
            let (found, expected) = (reader.row.len(), size.width());
            return Err(explain(row, Fault::Ragged { found, expected }.on(row)));
        }
        if let Some(lights) = &mut lights {
            store(&reader.row, y * size.width(), lights, &mut holes);
        }
    }
    let lights = lights.ok_or_else(bad_size)?;
    Ok(Cells { lights, holes, is_white_and_black: reader.alphabet == Some(WHITE_AND_BLACK) })
}

/// The number of rows, and their bytes. Several lines with slashes are more likely several boards
/// than one, and are refused.
fn measure<'a>(rows: impl Iterator<Item = Span<'a>>) -> Result<(usize, usize), ParseError> {
    let (mut count, mut bytes, mut last_end) = (0, 0, None);
    let (mut has_slashes, mut has_lines) = (false, false);
    for row in rows {
        let gap = last_end.map_or("", |end| &row.before()[end..]);
        let is_new_line = gap.contains(['\n', '\r']);
        has_lines |= is_new_line;
        has_slashes |= !is_new_line && gap.trim_end_matches(is_padding).ends_with('/');
        if has_slashes && has_lines {
            return Err(Fault::SlashesAndLines.on(row));
        }
        last_end = Some(row.before().len() + row.text.len());
        (count, bytes) = (count + 1, bytes + row.text.len());
    }
    Ok((count, bytes))
}

/// A better message than `error`, if `row` holds something other than cells.
fn explain(row: Span<'_>, error: ParseError) -> ParseError {
    match row.text {
        "" => Fault::EmptyRow.on(row),
        text if keywords::split(row).is_some() => Fault::LateOption(quote(text)).on(row),
        text if is_prose(text) => Fault::NotARow(quote(text)).on(row),
        _ => error,
    }
}

fn store(row: &[u8], start: usize, lights: &mut Grid, holes: &mut Option<Grid>) {
    if row.len() >= 64 && row.iter().fold(0, |any, cell| any | cell) <= 1 {
        let words: Vec<u64> = row.chunks(64).map(|cells| kernels::gather(cells, 0)).collect();
        return kernels::xor_at(lights.bits_mut(), &words, start);
    }
    for (index, &cell) in (start..).zip(row) {
        match cell {
            HOLE => holes.get_or_insert_with(|| Grid::zeros(lights.size())).put(index, 1),
            colour => lights.put(index, colour),
        }
    }
}

struct Reader {
    alphabet: Option<&'static str>,
    /// The empty spreadsheet columns before the first row, which every row must repeat.
    margin: Option<usize>,
    colours: u8,
    row: Vec<u8>,
}

impl Reader {
    fn read(&mut self, row: Span<'_>) -> Result<(), ParseError> {
        self.row.clear();
        let highest = row.text.bytes().fold(0, |highest, byte| highest.max(byte ^ b'0'));
        if highest < self.colours && self.alphabet == Some(DIGITS) && self.margin == Some(0) {
            self.row.extend(row.text.bytes().map(|byte| byte ^ b'0'));
            return Ok(());
        }
        let cells = row.text.trim_start_matches(is_padding);
        let margin = row.text[..row.text.len() - cells.len()].matches([',', ';']).count();
        if *self.margin.get_or_insert(margin) != margin {
            return Err(Fault::EmptyCell.at(row));
        }
        self.read_cells(row.part(cells.trim_end_matches(is_padding)))
    }

    fn read_cells(&mut self, row: Span<'_>) -> Result<(), ParseError> {
        let (mut open_separator, mut rest) = (None, row.text);
        while let Some(c) = rest.chars().next() {
            let here = row.part(rest);
            rest = &rest[c.len_utf8()..];
            if !is_padding(c) {
                let cell = self.cell(c).map_err(|fault| fault.at(here))?;
                self.row.push(cell);
                open_separator = None;
                rest = if c.is_ascii_digit() { without_decimals(rest) } else { rest };
            } else if matches!(c, ',' | ';' | '\t') && open_separator.replace(c) == Some(c) {
                return Err(Fault::EmptyCell.at(here));
            }
        }
        if self.row.len() == row.text.len() {
            return Ok(());
        }
        // Each field now starts with a cell, which is ASCII.
        match fields(row.text).find(|field| !without_decimals(&field[1..]).is_empty()) {
            Some(field) => Err(Fault::MixedSpacing(quote(field)).at(row.part(field))),
            None => Ok(()),
        }
    }

    fn cell(&mut self, c: char) -> Result<u8, Fault> {
        let Some((alphabet, colour)) = spelling(c) else {
            return if c == '_' { Ok(HOLE) } else { Err(Fault::NotACell(c)) };
        };
        match *self.alphabet.get_or_insert(alphabet) {
            earlier if earlier != alphabet => Err(Fault::MixedAlphabets { found: c, earlier }),
            _ if colour >= self.colours => Err(Fault::Colour { colour, colours: self.colours }),
            _ => Ok(colour),
        }
    }
}

/// Skips what NumPy and spreadsheets write after the digit of a whole number, as in `1.0e+00`.
#[inline]
fn without_decimals(text: &str) -> &str {
    let rest = text.strip_prefix('.').map_or(text, |rest| rest.trim_start_matches('0'));
    let rest = match rest.as_bytes() {
        [b'e' | b'E', b'+', b'0', ..] => rest[2..].trim_start_matches('0'),
        _ => rest,
    };
    if rest.len() == text.len() || rest.chars().next().is_none_or(is_padding) { rest } else { text }
}

/// The alphabet and the colour of a cell.
fn spelling(c: char) -> Option<(&'static str, u8)> {
    match c.to_ascii_lowercase() {
        '0'..='9' => Some((DIGITS, c as u8 - b'0')),
        c @ ('w' | 'b') => Some((WHITE_AND_BLACK, (c == 'b').into())),
        '.' | '#' => Some((". and #", (c == '#').into())),
        '-' | '+' => Some(("- and +", (c == '+').into())),
        _ => None,
    }
}

/// Whether `text` reads as prose, rather than as a row with a slip in it.
pub(super) fn is_prose(text: &str) -> bool {
    text.chars().filter(|&c| c.is_alphabetic() && spelling(c).is_none()).nth(1).is_some()
}
