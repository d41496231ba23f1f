//! Parses pieces that stand in a table under a heading: finds the columns of the four edges, and
//! reads the rows as CSV.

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

/// The column format of a piece list: how its rows are split, and which columns hold the edges.
pub(super) struct Columns {
    /// The indices of the columns that hold the top, right, bottom and left edges.
    sides: [usize; 4],
    /// The allowed number of cells in a row.
    widths: RangeInclusive<usize>,
    /// The CSV delimiter; `None` if rows are split by the tokeniser for plain lines instead.
    pub(super) delimiter: Option<u8>,
    /// Whether a row that starts like `#1` is a piece with that name, rather than a comment. It is
    /// `false` if any row starts with a digit.
    pub(super) has_hash_names: bool,
}

impl Columns {
    /// The format of a list without a heading: exactly four edges a row, clockwise from the top.
    pub(super) const PLAIN: Self =
        Self { sides: CLOCKWISE, widths: 4..=4, delimiter: None, has_hash_names: false };

    /// Works out the column format from the `heading` and the first three rows of `body`.
    pub(super) fn new(heading: Heading<'_>, body: Span<'_>, notes: &mut Notes) -> Self {
        let rows = first_rows(body);
        let words: Vec<_> = rows.iter().map(|row| fields::words(fields::content(row))).collect();
        let has_only_edges = words.iter().all(|row| row.len() == 4);
        // A row with only four values may still be CSV with an empty extra column. It then has as
        // many delimiters as the heading.
        let lines_up = |table: &Self| {
            let count = |text| trim(text).bytes().filter(|&c| Some(c) == table.delimiter).count();
            rows.first().is_some_and(|row| count(row) == count(heading.line.text))
        };
        let table = Self::delimited(heading.line.text, body.text);
        let mut columns = match table {
            Some(table) if !has_only_edges || lines_up(&table) => table.with_index(&words),
            _ if has_only_edges => Self::by_order(heading, notes),
            _ => Self::spaced(heading, words[0].len()).with_index(&words),
        };
        if heading.is_comment && !columns.sides.is_sorted() {
            notes.add(heading.line, "this comment is read as the heading of the columns");
        }
        let is_numbered = |line: Span<'_>| line.text.starts_with(|c: char| c.is_ascii_digit());
        columns.has_hash_names = columns.starts_with_name() && !body.lines().any(is_numbered);
        columns
    }

    /// Detects the CSV delimiter: the first one that splits `heading` into columns that name the
    /// four sides, and the first row of `body` into at least four cells. `None` if no delimiter
    /// does.
    fn delimited(heading: &str, body: &str) -> Option<Self> {
        // A space counts as a CSV delimiter only if the rows contain quotes.
        let is_possible = |delimiter: &u8| {
            heading.as_bytes().contains(delimiter) && (*delimiter != b' ' || body.contains('"'))
        };
        let mut delimiters = b"\t;,| ".iter().copied().filter(is_possible);
        delimiters.find_map(|delimiter| {
            let record = |text| reader(text, delimiter).into_records().next()?.ok();
            let records = [record(heading)?, record(body)?];
            let [names, row] = records.each_ref().map(|record| cells(record, delimiter));
            let sides = heading::sides(&names).ok()??;
            let is_indented = row.len() > names.len() && row[0].is_empty() && !names[0].is_empty();
            let widths = last(sides) + 1..=names.len();
            let columns = Self { sides, widths, delimiter: Some(delimiter), ..Self::PLAIN };
            (row.len() >= 4 && !is_indented).then_some(columns)
        })
    }

    /// The format for rows of exactly four values, where the heading gives only the order of the
    /// sides. The heading's words for the sides must be adjacent, or else in the order top, right,
    /// bottom, left. Otherwise it is taken for prose and ignored with a warning.
    fn by_order(heading: Heading<'_>, notes: &mut Notes) -> Self {
        let order = heading.sides.map(|side| heading.sides.iter().filter(|&&c| c < side).count());
        if order != CLOCKWISE && last(heading.sides) != first(heading.sides) + 3 {
            let note = "this is passed over as prose; edges are read clockwise from the top";
            notes.add(heading.line, note);
            return Self::PLAIN;
        }
        if heading.words > 4 && !heading.is_comment {
            let note = "the rows have 4 values, so only the order of these sides counts";
            notes.add(heading.line, note);
        }
        Self { sides: order, ..Self::PLAIN }
    }

    /// The format for rows of `width` values separated by spaces. A column's name may be several
    /// words, so the heading can have more words than a row has values. In that case the edge
    /// columns can be located only if they are the first four or the last four.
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

    /// Shifts the columns right by one if `rows` start with an unnamed index column that counts
    /// from 0 or 1, as pandas and R print it.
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

    /// Selects the cells of the top, right, bottom and left edges from `row`, or fails if the row
    /// has too few or too many cells.
    pub(super) fn pick<'a>(&self, row: &[&'a str]) -> Result<[&'a str; 4], Fault> {
        // Cells after a trailing comment are ignored, since the comment may contain delimiters. So
        // are empty cells at the end, with which a spreadsheet pads its rows.
        let comment =
            (last(self.sides)..row.len()).find(|&cell| fields::comment_start(row[cell]).is_some());
        let row = &row[..comment.map_or(row.len(), |cell| cell + 1)];
        let last_filled = row.iter().rposition(|cell| !fields::content(cell).is_empty());
        let filled = last_filled.map_or(0, |cell| cell + 1);
        let (least, most) = (*self.widths.start(), *self.widths.end());
        match row.len() {
            found if found > MAX_FIELDS => Err(Fault::Limit(MAX_FIELDS, "values on a line")),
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

/// Parses `body` as CSV, and calls `read` with the source text and the cells of each row.
pub(super) fn read_rows<'a>(
    body: Span<'a>,
    delimiter: u8,
    mut read: impl FnMut(Span<'a>, &[&str]) -> Result<(), Fault>,
) -> Result<(), ParseError> {
    let mut reader = reader(body.text, delimiter);
    let mut record = StringRecord::new();
    let mut start = 0;
    // The input is valid UTF-8, so reading fails only if the limit on a row's bytes cuts a
    // character in two. The loop is then entered, and reports that limit.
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

/// The cells of a CSV `record`. If the delimiter is a space, empty cells are dropped, since they
/// come from the runs of spaces that align columns.
fn cells(record: &StringRecord, delimiter: u8) -> Fields<'_> {
    let is_cell = |cell: &&str| delimiter != b' ' || !cell.is_empty();
    record.iter().filter(is_cell).take(MAX_FIELDS + 1).collect()
}
