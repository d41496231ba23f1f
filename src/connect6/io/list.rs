//! The plain list format: the stones in the order of play, such as `j10 k11 l10`, with or without
//! turn numbers.

use super::draft::Draft;
use super::error::Parsed;
use super::properties::{COMMENT, HEADER};
use super::record::Record;
use super::scanner::{Scanner, UNCLOSED};
use crate::connect6::Point;
use crate::connect6::model::point::SIDE;
use crate::core::span::Span;
use crate::core::text::{is_blank, quote, trim};

const COMMENT_LABEL: &str = "comment";

pub(super) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let mut depth = 0_usize;
    let mut outermost = *scanner;
    while let Some(c) = scanner.peek() {
        if c == '[' && depth == 0 {
            outermost = *scanner;
        }
        depth = (depth + usize::from(c == '[')).saturating_sub(usize::from(c == ']'));
        if is_separator(c) {
            scanner.take(c.len_utf8());
        } else if !read_comment_or_size(scanner, draft)? {
            read_item(scanner, draft)?;
        }
    }
    if depth > 0 { Err(outermost.error(UNCLOSED)) } else { Ok(()) }
}

/// Quotes and brackets count as separators, so that CSV rows and JSON arrays read as lists.
fn is_separator(c: char) -> bool {
    is_blank(c) || ",;|+\"'[]，；".contains(c)
}

pub(super) fn opens_with_stone(line: &str) -> bool {
    let line = line.trim_start_matches(|c: char| is_separator(c) || c.is_ascii_digit() || c == '.');
    take_point(&mut Scanner(Span::whole(line))).parse::<Point>().is_ok()
}

/// Whether the line at `scanner` starts a record in the list format, with a stone or a board size.
pub(super) fn opens(mut scanner: Scanner) -> bool {
    take_size(&mut { scanner }).is_some() || opens_with_stone(scanner.take_line())
}

/// Consumes a comment or a board size if one comes next, and returns whether it did.
pub(super) fn read_comment_or_size(scanner: &mut Scanner, draft: &mut Draft) -> Parsed<bool> {
    let at = *scanner;
    if at.rest().starts_with('#') || at.rest().starts_with("//") {
        read_comment(trim(scanner.take_line().trim_start_matches(['#', '/'])), draft, at)?;
    } else if let Some(size) = take_size(scanner) {
        draft.size(size, at)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Consumes `size 15`, `size=15`, `size: 15` or `--size=15`, and returns the value. Stones may
/// follow on the same line.
fn take_size<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let mut ahead = *scanner;
    ahead.take_while(|c| c == '-');
    ahead.take_while(char::is_alphabetic).eq_ignore_ascii_case("size").then_some(())?;
    ahead.take_while(|c| c.is_alphabetic() || is_separator(c) || matches!(c, ':' | '='));
    *scanner = ahead;
    Some(scanner.take_while(|c| !is_separator(c)))
}

/// Stores the text of a comment line in the record. `# size: 15` sets the board size, in the style
/// of the other header lines. `# size 15` may be a setting that was commented out, so it sets no
/// size, and the user gets a warning.
fn read_comment(comment: &str, draft: &mut Draft, at: Scanner) -> Parsed {
    let size = at.0.part(comment).rule("size").map(|size| size.text);
    if let Some(size) = size.filter(|size| size.starts_with(|c: char| c.is_ascii_digit())) {
        if comment.contains(':') && !size.contains(char::is_whitespace) {
            return draft.size(size, at);
        }
        draft.notes.add(at.0, format_args!("{} is a comment, and sets no size", quote(comment)));
    }
    draft.count_value(at)?;
    let (name, value) = labelled(comment);
    draft.add_property(name, value);
    Ok(())
}

/// The SGF property name and the value for a comment such as `black: Ada`. A comment without a
/// known label is an ordinary SGF comment.
fn labelled(comment: &str) -> (&'static str, &str) {
    let known = comment.split_once(':').and_then(|(label, value)| {
        let mut labels = HEADER.into_iter().chain([(COMMENT, COMMENT_LABEL)]);
        Some((labels.find(|(_, known)| trim(label).eq_ignore_ascii_case(known))?.0, value))
    });
    known.unwrap_or((COMMENT, comment))
}

/// Parses the next item of a move list: a turn number, the word `resign` or a stone.
fn read_item(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let at = *scanner;
    let number = scanner.take_while(|c| c.is_ascii_digit());
    if !number.is_empty() {
        scanner.take_while(|c| matches!(c, '.' | ')' | ':'));
        return check_turn_number(number, draft.stones_read, at);
    }
    match take_point(scanner) {
        word if word.eq_ignore_ascii_case("resign") => draft.resign(None, at),
        word if draft.stones_read == 0 && !word.contains(|c: char| c.is_ascii_digit()) => {
            Err(at.expected("a point such as j10, or # before a title"))
        }
        word => draft.stone(word, None, at),
    }
}

/// Consumes one point, even if another follows without a space as in `k11l10`. If no point comes
/// next, it consumes the whole word.
pub(super) fn take_point<'a>(scanner: &mut Scanner<'a>) -> &'a str {
    let mut ahead = *scanner;
    let column = ahead.take_while(|c| c.is_ascii_alphabetic());
    let row = ahead.take_while(|c| c.is_ascii_digit());
    if column.len() == 1 && !row.is_empty() {
        scanner.take(column.len() + row.len())
    } else {
        scanner.take_while(|c| !is_separator(c))
    }
}

/// Checks a turn number against the count of `stones` read so far. A wrong number reveals a missing
/// stone, which would silently change the colours of later stones.
fn check_turn_number(number: &str, stones: usize, at: Scanner) -> Parsed {
    let turn = stones.div_ceil(2) + 1;
    if stones > 0 && stones.is_multiple_of(2) {
        let problem = format!("turn {turn} needs a second stone before {}", quote(number));
        Err(at.error(problem))
    } else if number.parse() != Ok(turn) {
        Err(at.expected(&format!("a point such as j10, or the number of turn {turn}")))
    } else {
        Ok(())
    }
}

pub(super) fn write(record: &Record) -> String {
    let header =
        HEADER.into_iter().filter_map(|(name, label)| Some((label, record.property(name)?)));
    let comment = record.comments(0).flat_map(str::lines).map(|line| (COMMENT_LABEL, line));
    let mut lines: Vec<_> =
        header.chain(comment).map(|(label, text)| format!("# {label}: {text}")).collect();
    let board = record.board();
    if board.size() != SIDE {
        lines.push(format!("size {}", board.size()));
    }
    lines.push(board.stones().iter().map(Point::to_string).collect::<Vec<_>>().join(" "));
    lines.join("\n")
}
