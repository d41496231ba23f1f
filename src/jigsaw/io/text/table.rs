//! Pieces under a heading: where the edges stand in a row, and the rows of CSV.

use std::io::Read;
use std::ops::RangeInclusive;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::error::{Fault, MAX_FIELDS, MAX_ROW_BYTES, ParseError};
use super::fields::{self, Fields};
use super::heading::{self, Heading};
use super::rules;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::trim;

const CLOCKWISE: [usize; 4] = [0, 1, 2, 3];

/// The shape of the rows.
pub(super) struct Columns {
    /// The columns of the top, right, bottom and left.
    sides: [usize; 4],
    /// How many cells a row may have.
    widths: RangeInclusive<usize>,
    /// `None` if the rows are split as plain lines are.
    pub(super) delimiter: Option<u8>,
    /// Whether `#1` at the start of a row is its name. Among rows that start with plain numbers,
    /// it is a row that was commented out.
    pub(super) has_hash_names: bool,
}

impl Columns {
    /// Clockwise from the top, and nothing else.
    pub(super) const PLAIN: Self =
        Self { sides: CLOCKWISE, widths: 4..=4, delimiter: None, has_hash_names: false };

    /// The columns that `heading` gives to the rows of `body`, judging by the first three.
    pub(super) fn new(heading: Heading<'_>, body: Span<'_>, notes: &mut Notes) -> Self {
        let rows = first_rows(body);
        let words: Vec<_> = rows.iter().map(|row| fields::words(fields::content(row))).collect();
        let is_bare = words.iter().all(|row| row.len() == 4);
        // Rows of four values may still be as wide as the heading, with an empty column.
        let lines_up = |table: &Self| {
            let count = |text| trim(text).bytes().filter(|&c| Some(c) == table.delimiter).count();
            rows.first().is_some_and(|row| count(row) == count(heading.line.text))
        };
        let table = Self::delimited(heading.line.text, body.text);
        let mut columns = match table {
            Some(table) if !is_bare || lines_up(&table) => table.with_index(&words),
            _ if is_bare => Self::by_order(heading, notes),
            _ => Self::spaced(heading, words[0].len()).with_index(&words),
        };
        if heading.is_comment && !columns.sides.is_sorted() {
            notes.add(heading.line, "this comment is read as the heading of the columns");
        }
        let is_numbered = |line: Span<'_>| line.text.starts_with(|c: char| c.is_ascii_digit());
        columns.has_hash_names = columns.starts_with_name() && !body.lines().any(is_numbered);
        columns
    }

    /// The table of CSV whose delimiter parts both the sides of `heading` and the first row of `body`.
    fn delimited(heading: &str, body: &str) -> Option<Self> {
        // Between spaces, only quotes call for CSV.
        let may_be = |delimiter: &u8| {
            heading.as_bytes().contains(delimiter) && (*delimiter != b' ' || body.contains('"'))
        };
        let mut delimiters = b"\t;,| ".iter().copied().filter(may_be);
        delimiters.find_map(|delimiter| {
            let record = |text| reader(text, delimiter).into_records().next()?.ok();
            let (names, row) = (record(heading)?, record(body)?);
            let (names, row) = (cells(&names, delimiter), cells(&row, delimiter));
            let sides = heading::sides(&names).ok()??;
            let is_indented = row.len() > names.len() && row[0].is_empty() && !names[0].is_empty();
            let (widths, delimiter) = (last(sides) + 1..=names.len(), Some(delimiter));
            (row.len() >= 4 && !is_indented).then_some(Self {
                sides,
                widths,
                delimiter,
                ..Self::PLAIN
            })
        })
    }

    /// For rows of nothing but edges, where only the order of the heading's sides counts.
    fn by_order(heading: Heading<'_>, notes: &mut Notes) -> Self {
        let order = heading.sides.map(|side| heading.sides.iter().filter(|&&c| c < side).count());
        if order != CLOCKWISE && last(heading.sides) != first(heading.sides) + 3 {
            notes.add(
                heading.line,
                "this is passed over as prose; edges are read clockwise from the top",
            );
            return Self::PLAIN;
        }
        if heading.words > 4 && !heading.is_comment {
            notes.add(
                heading.line,
                "the rows have 4 values, so only the order of these sides counts",
            );
        }
        Self { sides: order, ..Self::PLAIN }
    }

    /// For rows of `width` values between spaces, where a column's name may be several words.
    fn spaced(Heading { sides, words, .. }: Heading<'_>, width: usize) -> Self {
        let (sides, widths) = if last(sides) == 3 && words > 4 {
            (sides, 4..=MAX_FIELDS)
        } else if first(sides) + 4 == words && (5..words).contains(&width) {
            (sides.map(|side| side + width - words), width..=width)
        } else {
            (sides, words..=words)
        };
        Self { sides, widths, ..Self::PLAIN }
    }

    /// Allows for a first column that numbers the `rows` and has no name, as R and pandas print it.
    fn with_index(self, rows: &[Fields<'_>]) -> Self {
        let width = self.widths.end() + 1;
        let counts_from = |start| {
            (start..)
                .zip(rows)
                .all(|(index, row)| row.len() == width && fields::index(row[0]) == Some(index))
        };
        if first(self.sides) == 0 && rows.len() > 1 && (counts_from(0) || counts_from(1)) {
            return Self { sides: self.sides.map(|side| side + 1), widths: width..=width, ..self };
        }
        self
    }

    pub(super) fn is_plain(&self) -> bool {
        self.sides == CLOCKWISE
    }

    pub(super) fn starts_with_name(&self) -> bool {
        first(self.sides) > 0
    }

    /// The top, right, bottom and left of a row.
    pub(super) fn pick<'a>(&self, row: &[&'a str]) -> Result<[&'a str; 4], Fault> {
        // A comment after the edges may hold delimiters, and a spreadsheet pads its rows.
        let comment = (last(self.sides)..row.len()).find(|&cell| fields::has_comment(row[cell]));
        let row = &row[..comment.map_or(row.len(), |cell| cell + 1)];
        let filled = row
            .iter()
            .rposition(|cell| !fields::content(cell).is_empty())
            .map_or(0, |cell| cell + 1);
        let (least, most) = (*self.widths.start(), *self.widths.end());
        match row.len() {
            found if found > MAX_FIELDS => Err(Fault::LONG_LINE),
            found if found < least && most == 4 => Err(Fault::TooFewEdges(found)),
            found if found < least => Err(Fault::ShortRow { expected: least, found }),
            _ if filled > most && most == 4 => Err(Fault::TooManyEdges(filled)),
            _ if filled > most => Err(Fault::LongRow { expected: most, found: filled }),
            _ => Ok(self.sides.map(|side| fields::content(row[side]))),
        }
    }
}

fn first_rows(body: Span<'_>) -> Vec<&str> {
    let rows = body.lines().filter(|&line| !rules::is_rule(line)).map(|line| line.text);
    let rows = rows.map(|row| if fields::is_hash_name(row) { &row[1..] } else { row });
    rows.filter(|row| !fields::content(row).is_empty()).take(3).collect()
}

fn first(sides: [usize; 4]) -> usize {
    sides.into_iter().fold(usize::MAX, usize::min)
}

fn last(sides: [usize; 4]) -> usize {
    sides.into_iter().fold(0, usize::max)
}

/// Hands each row of the CSV in `body` to `read`, as its text and its cells.
pub(super) fn read_rows<'a>(
    body: Span<'a>,
    delimiter: u8,
    mut read: impl FnMut(Span<'a>, &[&str]) -> Result<(), Fault>,
) -> Result<(), ParseError> {
    let (mut reader, mut record) = (reader(body.text, delimiter), StringRecord::new());
    let mut start = 0;
    // Reading from a string fails only where the limit cuts a character in two.
    while reader.read_record(&mut record).unwrap_or(true) {
        if reader.get_ref().limit() == 0 {
            let rest = body.part(trim(&body.text[start..]));
            return Err(Fault::LONG_ROW.on(rest));
        }
        let end = reader.position().byte() as usize;
        let row = body.part(trim(&body.text[start..end]));
        read(row, &cells(&record, delimiter)).map_err(|fault| fault.on(row))?;
        reader.get_mut().set_limit(MAX_ROW_BYTES as u64);
        start = end;
    }
    Ok(())
}

fn reader(text: &str, delimiter: u8) -> Reader<std::io::Take<&[u8]>> {
    let bytes = text.as_bytes().take(MAX_ROW_BYTES as u64);
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(bytes)
}

/// Spaces that align columns make no cells.
fn cells(record: &StringRecord, delimiter: u8) -> Fields<'_> {
    record
        .iter()
        .filter(|cell| delimiter != b' ' || !cell.is_empty())
        .take(MAX_FIELDS + 1)
        .collect()
}
