//! Finds a board's cells in rows of text that may start with a line giving the size, or have row
//! and column labels.

use super::alphabet::Alphabet;
use super::error::{Fault, ParseError};
use super::fields::{fields, is_padding, size_in};
use super::row::{has_decimal_commas, margin};
use super::rows::{self, Cells};
use crate::Size;
use crate::core::note::Notes;
use crate::core::span::Span;

/// Parses the rows of a board. The first line is taken as the board's size if it matches the rows
/// after it, and as a table heading if it cannot be parsed as a row.
pub(super) fn read<'a>(
    lines: impl Iterator<Item = Span<'a>> + Clone,
    alphabet: Alphabet,
    notes: &mut Notes,
) -> Result<Cells, ParseError> {
    let first = lines.clone().next().ok_or(Fault::NoBoard)?;
    let after_first = lines.clone().skip(1);
    let sized = size_line(first).map(|given| {
        let cells = rows::read(after_first.clone(), alphabet)?;
        let found = cells.lights.size();
        let fits = found == given || found == Size::new(given.height(), given.width());
        if fits { Ok(cells) } else { Err(Fault::WrongSize { given, found }.on(first)) }
    });
    let size_error = match sized {
        Some(Ok(cells)) => {
            note_ambiguities(after_first, notes);
            return Ok(cells);
        }
        other => other.and_then(Result::err),
    };
    let cells = match rows::read(lines.clone(), alphabet) {
        Ok(cells) => {
            if labels(fields(first.text)).is_some_and(|columns| columns > 2) {
                notes
                    .add(first, "this is read as a row of cells, although it looks like a heading");
            }
            cells
        }
        Err(error) => {
            let cells = within_labels(first, after_first.clone(), alphabet);
            let cells = cells.ok_or(size_error.unwrap_or(error))?;
            notes.add(first, "this heading is passed over, with any labels of the rows under it");
            cells
        }
    };
    note_ambiguities(lines, notes);
    Ok(cells)
}

/// The board size that `line` could state. Two numbers within brackets, or after an empty
/// spreadsheet cell, are a row and not a size.
fn size_line(line: Span<'_>) -> Option<Size> {
    const LONGEST: usize = 256;
    let text = line.text.trim_matches(is_padding);
    let is_in_list = line.before().trim_end_matches(is_padding).ends_with('[');
    let is_after_a_cell = margin(line) > 0 && fields(text).nth(1).is_some();
    let may_be_size = text.len() <= LONGEST
        && !is_in_list
        && !is_after_a_cell
        && text.matches([',', ';']).count() <= 1;
    may_be_size.then_some(text).and_then(size_in)
}

/// The cells of a table whose `heading` numbers its columns. Its rows may be numbered too.
fn within_labels<'a>(
    heading: Span<'a>,
    rows: impl Iterator<Item = Span<'a>> + Clone,
    alphabet: Alphabet,
) -> Option<Cells> {
    let columns = labels(fields(heading.text)).filter(|&columns| columns > 1)?;
    let label = |row: Span<'a>| row.part(fields(row.text).next().unwrap_or(row.text));
    let has_labels = rows.clone().all(|row| fields(row.text).count() == columns + 1);
    if has_labels {
        labels(rows.clone().map(|row| label(row).text))?;
    }
    let rows = rows.map(|row| {
        let skipped = label(row).before().len() + label(row).text.len() - row.before().len();
        if has_labels { row.part(&row.text[skipped..]) } else { row }
    });
    rows::read(rows, alphabet).ok().filter(|cells| cells.lights.size().width() == columns)
}

/// The number of `words`, if they are consecutive row or column labels: numbers from 0 or 1, or
/// letters from A or B.
fn labels<'a>(words: impl Iterator<Item = &'a str>) -> Option<usize> {
    let letter = |word: &str| {
        "abcdefghijklmnopqrstuvwxyz".find(word.parse::<char>().ok()?.to_ascii_lowercase())
    };
    let mut numbers = words.map(|word| word.parse().ok().or_else(|| letter(word)));
    let first = numbers.next()?.filter(|&first| first <= 1)?;
    numbers.try_fold(1, |count, number| (number? == first + count).then_some(count + 1))
}

/// Adds notes on ambiguous input: commas that were read as decimal commas, and a gap between rows
/// that may separate two boards.
fn note_ambiguities<'a>(rows: impl Iterator<Item = Span<'a>>, notes: &mut Notes) {
    let mut last_end = None;
    let mut narrowest = usize::MAX;
    let mut widest = None;
    let mut decimal = None;
    for row in rows {
        decimal = decimal
            .or_else(|| (row.text.contains(',') && has_decimal_commas(row.text)).then_some(row));
        let Some(end) = last_end.replace(row.before().len() + row.text.len()) else { continue };
        let gap = &row.before()[end..];
        let width =
            gap.matches('\n').count().max(gap.matches('\r').count()) + gap.matches(']').count();
        narrowest = narrowest.min(width);
        widest = widest.filter(|&(known, _)| known >= width).or(Some((width, row)));
    }
    if let Some(row) = decimal {
        notes.add(row, "the commas are read as decimal commas, so 1,0 is one cell");
    }
    if let Some((_, row)) = widest.filter(|&(width, _)| width > narrowest) {
        notes.add(row, "the rows before and after the gap above are read as one board");
    }
}
