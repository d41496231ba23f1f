//! Cuts a text into statements: its options and its rows.

use std::iter;

use super::error::{Fault, ParseError};
use super::fields::{fields, is_padding};
use super::keywords::{self, GOALS, Name};
use super::tatham;
use crate::core::span::Span;
use crate::core::text::{is_blank, trim};

const BRACKETS: [char; 2] = ['[', ']'];
/// The language tags that are skipped after an opening Markdown fence. Any other word there may be
/// a row or an option, and is kept.
const FENCE_LANGUAGES: [&str; 8] =
    ["text", "txt", "plain", "plaintext", "csv", "tsv", "json", "python"];

/// Splits `source` into statements, each an option or a row. They end at line breaks, at `/` and
/// between the rows of a nested list. Comments are dropped, and a URL of Simon Tatham's Flip is cut
/// down to its game ID.
pub(super) fn statements(
    source: &str,
) -> Result<impl Iterator<Item = Span<'_>> + Clone, ParseError> {
    let whole = Span::whole(source).part(without_fence(source));
    let lines = whole
        .lines()
        .map(|line| without_comment(line.text))
        .map(move |text| whole.part(tatham::id_in_link(text).unwrap_or(text)))
        .filter(|line| !line.text.chars().all(is_padding) && !is_spreadsheet_header(line.text));
    let is_list = source.contains('[') && check_brackets(lines.clone())?;

    let mut lines = lines.peekable();
    let logical_lines = iter::from_fn(move || {
        let mut line = lines.next()?;
        let mut is_open = is_list && ends_in_list(line.text) == Some(true);
        while is_open && let Some(next) = lines.next_if(|next| !next.text.starts_with('[')) {
            line = line.through(next);
            is_open = ends_in_list(next.text).unwrap_or(true);
        }
        // A goal pattern on a line of its own may separate its rows by `/`, so do not split that
        // line.
        let is_whole = lines.peek().is_some() && is_goal_pattern(line);
        Some((line, if is_whole { 1 } else { usize::MAX }))
    });
    Ok(logical_lines.flat_map(move |(line, most)| {
        let parts = line.text.splitn(most, '/');
        parts.flat_map(move |part| rows_in(part, is_list)).map(move |row| line.part(row))
    }))
}

/// The inside of the Markdown fence or code span that encloses all of `source`, or else `source`.
fn without_fence(source: &str) -> &str {
    let inside = trim(source).strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let inside = inside.map(|inside| inside.trim_matches('`'));
    let Some(inside) = inside.filter(|inside| !inside.contains('`')) else { return source };
    match inside.split_once(['\n', '\r']) {
        Some((language, rest)) if FENCE_LANGUAGES.contains(&trim(language)) => rest,
        _ => inside,
    }
}

fn without_comment(line: &str) -> &str {
    let is_comment = |&start: &usize| line[..start].chars().next_back().is_none_or(is_padding);
    let slashes = line.match_indices('/').map(|(start, _)| start);
    let comment = slashes.filter(|&start| line[start..].starts_with("//")).find(is_comment);
    line[..comment.unwrap_or(line.len())].trim_end_matches(is_blank).trim_end_matches('/')
}

fn is_spreadsheet_header(line: &str) -> bool {
    line.len() <= 5 && line.starts_with("sep=")
}

fn is_goal_pattern(line: Span<'_>) -> bool {
    let Some((Name::Goal, value)) = keywords::split(line) else { return false };
    let first = trim(value.text.split('/').next().unwrap_or_default());
    !first.contains('|') && keywords::look_up(&GOALS, first).is_none()
}

/// Returns whether the text has square brackets, and refuses brackets that are unbalanced or nested
/// more than two deep.
fn check_brackets<'a>(lines: impl Iterator<Item = Span<'a>>) -> Result<bool, ParseError> {
    let mut depth = 0;
    let mut last = None;
    for bracket in lines.flat_map(|line| line.text.matches(BRACKETS).map(move |b| line.part(b))) {
        depth += if bracket.text == "[" { 1 } else { -1 };
        if !(0..=2).contains(&depth) {
            return Err(Fault::Brackets.at(bracket));
        }
        last = Some(bracket);
    }
    match last {
        Some(last) if depth != 0 => Err(Fault::Brackets.on(last)),
        last => Ok(last.is_some()),
    }
}

/// Whether the last square bracket of `line` is an opening one, or `None` if there is no bracket.
fn ends_in_list(line: &str) -> Option<bool> {
    line.rmatches(BRACKETS).next().map(|bracket| bracket == "[")
}

/// The rows in `part`, a piece of a line between slashes. Without brackets in the text, `part` is
/// one row. With them (`is_list`), each inner list or quoted string is a row.
fn rows_in(part: &str, is_list: bool) -> impl Iterator<Item = &str> + Clone {
    let rows = is_list.then(|| {
        part.split(BRACKETS).flat_map(|list| {
            let is_strings =
                list.contains(['"', '\'']) && fields(list).any(|field| field.len() > 1);
            let rows = list.splitn(if is_strings { usize::MAX } else { 1 }, ',');
            rows.map(|row| row.trim_matches(is_padding)).filter(|row| !row.is_empty())
        })
    });
    rows.into_iter().flatten().chain((!is_list).then(|| trim(part)))
}
