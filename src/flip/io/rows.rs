//! Reads rows of cells into a grid.

use super::alphabet::{Alphabet, HOLE, is_prose};
use super::error::{Fault, ParseError};
use super::fields::is_padding;
use super::keywords;
use super::row::Reader;
use crate::Size;
use crate::core::span::Span;
use crate::core::text::quote;
use crate::flip::model::kernels;
use crate::flip::model::{BoardError, Grid};

/// The parsed rows of a board, with the alphabet that they were written in.
pub(super) struct Cells {
    pub(super) lights: Grid,
    pub(super) holes: Option<Grid>,
    pub(super) alphabet: Alphabet,
}

/// Parses rows of cells into a grid. `rows` is traversed twice, the first time to find the size.
pub(super) fn read<'a>(
    rows: impl Iterator<Item = Span<'a>> + Clone,
    alphabet: Alphabet,
) -> Result<Cells, ParseError> {
    let first = rows.clone().next().ok_or(Fault::NoBoard)?;
    let mut reader = Reader::new(first, alphabet);
    reader.read(first).map_err(|error| explain(first, alphabet, error))?;
    let (height, bytes) = measure(rows.clone())?;
    let size = Size::new(reader.row.len(), height);
    let bad_size = || explain(first, alphabet, Fault::Board(BoardError::Size(size)).on(first));
    // A long first row over many short rows must not allocate a huge grid, so allocate only if the
    // text has a byte for every cell.
    let fits = size.area() <= bytes;
    let mut lights = fits.then(|| Grid::new(size)).transpose().map_err(|_| bad_size())?;
    let mut holes = None;
    for (y, row) in rows.enumerate() {
        reader.read(row).map_err(|error| explain(row, alphabet, error))?;
        if reader.row.len() != size.width() {
            let fault = Fault::Ragged { found: reader.row.len(), expected: size.width() };
            return Err(explain(row, alphabet, fault.on(row)));
        }
        if let Some(lights) = &mut lights {
            store(&reader.row, y * size.width(), lights, &mut holes);
        }
    }
    let lights = lights.ok_or_else(bad_size)?;
    Ok(Cells { lights, holes, alphabet: reader.alphabet })
}

/// The number of rows, and their total length in bytes. Rows split both by slashes and by line
/// breaks are refused, since they are more likely several boards than one.
fn measure<'a>(rows: impl Iterator<Item = Span<'a>>) -> Result<(usize, usize), ParseError> {
    let mut count = 0;
    let mut bytes = 0;
    let mut last_end = None;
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
        count += 1;
        bytes += row.text.len();
    }
    Ok((count, bytes))
}

/// Replaces `error` with a more helpful one if `row` is empty, a misplaced option, or prose.
fn explain(row: Span<'_>, alphabet: Alphabet, error: ParseError) -> ParseError {
    match row.text {
        "" => Fault::EmptyRow.on(row),
        text if keywords::split(row).is_some() => Fault::LateOption(quote(text)).on(row),
        text if matches!(alphabet, Alphabet::Known { .. }) && is_prose(text) => {
            Fault::NotARow(quote(text)).on(row)
        }
        _ => error,
    }
}

/// Writes the cells of `row` to `lights` and `holes`, from index `start` on. A long row of zeros
/// and ones is packed a word at a time.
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
