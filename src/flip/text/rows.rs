//! Reads rows of cells into a grid.

use super::error::{Fault, ParseError};
use super::pieces::Piece;
use crate::Size;
use crate::core::text::{is_blank, quote};
use crate::flip::error::BoardError;
use crate::flip::grid::Grid;
use crate::flip::kernels;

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
    rows: impl Iterator<Item = Piece<'a>> + Clone,
    colours: u8,
) -> Result<Cells, ParseError> {
    let mut reader = Reader { alphabet: None, margin: None, colours, row: Vec::new() };
    let first = rows.clone().next().ok_or(Fault::NoBoard)?;
    reader.read(first)?;
    let size = Size::new(reader.row.len(), count(rows.clone())?);
    // Rows that are too short must not make the first one ask for a huge grid.
    let fits = size.area() <= first.source.len();
    let mut lights = fits.then(|| Grid::new(size)).transpose().map_err(|e| first.error(e))?;
    let mut holes = None;
    for (y, row) in rows.enumerate() {
        reader.read(row)?;
        if reader.row.len() != size.width() {
            let (found, expected) = (reader.row.len(), size.width());
            return Err(row.error(Fault::Ragged { found, expected }));
        }
        if let Some(lights) = &mut lights {
            store(&reader.row, y * size.width(), lights, &mut holes);
        }
    }
    let lights = lights.ok_or_else(|| first.error(BoardError::Size(size)))?;
    Ok(Cells { lights, holes, is_white_and_black: reader.alphabet == Some(WHITE_AND_BLACK) })
}

/// The number of rows. Several lines with slashes are more likely several boards than one.
fn count<'a>(rows: impl Iterator<Item = Piece<'a>>) -> Result<usize, ParseError> {
    let (mut count, mut line, mut has_slashes, mut has_lines) = (0, None, false, false);
    for row in rows {
        match line.replace(row.line) {
            Some(line) if line == row.line => has_slashes |= row.follows('/'),
            earlier => has_lines = earlier.is_some(),
        }
        if has_slashes && has_lines {
            return Err(row.error(Fault::SlashesAndLines));
        }
        count += 1;
    }
    Ok(count)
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
    fn read(&mut self, row: Piece<'_>) -> Result<(), ParseError> {
        self.row.clear();
        let highest = row.text.bytes().fold(0, |highest, byte| highest.max(byte ^ b'0'));
        if highest < self.colours && self.alphabet == Some(DIGITS) && self.margin == Some(0) {
            self.row.extend(row.text.bytes().map(|byte| byte ^ b'0'));
            return Ok(());
        }
        let cells = row.text.trim_start_matches(is_padding);
        let margin = row.text[..row.text.len() - cells.len()].matches([',', ';']).count();
        if *self.margin.get_or_insert(margin) != margin {
            return Err(row.error_here(Fault::EmptyCell));
        }
        self.read_cells(row.part(cells.trim_end_matches(is_padding)))
    }

    fn read_cells(&mut self, row: Piece<'_>) -> Result<(), ParseError> {
        let (mut open_separator, mut rest) = (None, row.text);
        while let Some(c) = rest.chars().next() {
            let here = row.part(rest);
            rest = &rest[c.len_utf8()..];
            if !is_padding(c) {
                let cell = self.cell(c).map_err(|fault| here.error_here(fault))?;
                self.row.push(cell);
                open_separator = None;
                rest = if c.is_ascii_digit() { without_decimals(rest) } else { rest };
            } else if matches!(c, ',' | ';' | '\t') && open_separator.replace(c) == Some(c) {
                return Err(here.error_here(Fault::EmptyCell));
            }
        }
        if self.row.len() == row.text.len() {
            return Ok(());
        }
        // Each field now starts with a cell, which is ASCII.
        match fields(row.text).find(|field| !without_decimals(&field[1..]).is_empty()) {
            Some(field) => Err(row.part(field).error_here(Fault::MixedSpacing(quote(field)))),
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

/// What may stand between and around cells.
pub(super) fn is_padding(c: char) -> bool {
    matches!(c, ',' | ';' | '"' | '\'') || is_blank(c)
}

pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_padding).filter(|field| !field.is_empty())
}
