//! Reads the cells of one row.

use std::cmp::Ordering;

use super::alphabet::{Alphabet, EMOJI_STYLE};
use super::error::{Fault, ParseError};
use super::fields::{fields, is_padding};
use crate::core::span::Span;
use crate::core::text::quote;

pub(super) struct Reader<'a> {
    pub(super) alphabet: Alphabet,
    first: Span<'a>,
    /// The number of empty spreadsheet columns before the first row's cells. Every row must have
    /// the same number.
    margin: usize,
    /// The colours of the row that was read last.
    pub(super) row: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(first: Span<'a>, alphabet: Alphabet) -> Self {
        Self { alphabet, first, margin: margin(first), row: Vec::new() }
    }

    pub(super) fn read(&mut self, row: Span<'_>) -> Result<(), ParseError> {
        self.row.clear();
        if self.margin == 0 && self.alphabet.is_all_digits(row.text) {
            self.row.extend(row.text.bytes().map(|byte| byte ^ b'0'));
            return Ok(());
        }
        match margin(row).cmp(&self.margin) {
            Ordering::Equal => self.read_cells(row.part(row.text.trim_matches(is_padding))),
            Ordering::Less => Err(Fault::EmptyCell.at(self.first)),
            Ordering::Greater => Err(Fault::EmptyCell.at(row)),
        }
    }

    fn read_cells(&mut self, row: Span<'_>) -> Result<(), ParseError> {
        let has_decimal_commas = has_decimal_commas(row.text);
        let point = if has_decimal_commas { ',' } else { '.' };
        let mut open_separator = None;
        let mut rest = row.text;
        while let Some(c) = rest.chars().next() {
            let here = row.part(rest);
            rest = &rest[c.len_utf8()..];
            if !is_padding(c) {
                self.row.push(self.alphabet.colour(c).map_err(|fault| fault.at(here))?);
                open_separator = None;
                rest = after_cell(c, rest, point);
            } else if matches!(c, ',' | ';' | '\t') && open_separator.replace(c) == Some(c) {
                return Err(Fault::EmptyCell.at(here));
            }
        }
        let is_together = self.row.len() == row.text.chars().filter(|&c| c != EMOJI_STYLE).count();
        if is_together || has_decimal_commas { Ok(()) } else { check_spacing(row) }
    }
}

/// The number of empty spreadsheet columns before the cells of `row`.
pub(super) fn margin(row: Span<'_>) -> usize {
    let padding = &row.text[..row.text.len() - row.text.trim_start_matches(is_padding).len()];
    let marks = padding.matches([',', ';']).count();
    // Leading tabs were trimmed from the line. They count as empty columns only if tabs also
    // separate the row's cells, and are otherwise indentation.
    if !row.text.contains('\t') || row.text.contains([',', ';']) {
        return marks;
    }
    let before = row.before().trim_end_matches('\t');
    let starts_line = before.is_empty() || before.ends_with(['\n', '\r', '\u{feff}']);
    if starts_line { row.before().len() - before.len() } else { 0 }
}

/// Checks that a row with separators has exactly one cell in each field, and does not mix `;` with
/// other separators.
fn check_spacing(row: Span<'_>) -> Result<(), ParseError> {
    let is_one_cell = |field: &str| {
        let mut chars = field.chars();
        chars.next().is_some_and(|cell| after_cell(cell, chars.as_str(), '.').is_empty())
    };
    if let Some(field) = fields(row.text).find(|field| !is_one_cell(field)) {
        return Err(Fault::MixedSpacing(quote(field)).at(row.part(field)));
    }
    // Refuse `1 0; 0 1`, which means two rows in MATLAB's notation and would otherwise be read as
    // one.
    let is_mixed =
        row.text.contains(';') && row.text.split(';').any(|part| fields(part).nth(1).is_some());
    if is_mixed { Err(Fault::MixedSeparators.on(row)) } else { Ok(()) }
}

/// Whether `row` is several numbers such as `1,0` or `0,00`, as spreadsheets in Europe write them.
pub(super) fn has_decimal_commas(row: &str) -> bool {
    let numbers =
        row.split(|c| c != ',' && is_padding(c)).filter(|number| !matches!(*number, "" | ","));
    let is_decimal = |number: &str| match number.as_bytes() {
        [b'0'..=b'9', b',', b'0', ..] => after_cell('0', &number[1..], ',').is_empty(),
        _ => false,
    };
    numbers.clone().all(is_decimal) && numbers.count() > 1
}

/// `text` is what follows the character `cell`. Returns it without that cell's suffix: an emoji's
/// variation selector, or the zero fraction and exponent that NumPy and spreadsheets write, as in
/// `1.0e+00`. `point` is the decimal separator.
#[inline]
fn after_cell(cell: char, text: &str, point: char) -> &str {
    if !cell.is_ascii_digit() {
        return text.strip_prefix(EMOJI_STYLE).unwrap_or(text);
    }
    let rest = text.strip_prefix(point).map_or(text, |rest| rest.trim_start_matches('0'));
    let rest = match rest.as_bytes() {
        [b'e' | b'E', b'+', b'0', ..] => rest[2..].trim_start_matches('0'),
        _ => rest,
    };
    if rest.len() == text.len() || rest.chars().next().is_none_or(is_padding) { rest } else { text }
}
