//! The record format of the Chinese computer games contests.
//!
//! The full header is `[C6][Black][White][result][date and place][event]`. The parser is lenient,
//! since programs give the place a field of its own, leave fields out, add others, and use
//! full-width Chinese punctuation.

use super::draft::Draft;
use super::error::Parsed;
use super::properties::{DATE, EVENT, PLACE, PLAYERS, REMARKS, RESULT, read_colour, result_text};
use super::record::Record;
use super::scanner::Scanner;
use crate::Status;
use crate::connect6::model::point::{SIDE, column_letter};
use crate::connect6::{BLACK, WHITE};
use crate::core::text::{is_blank, trim};

/// The spellings of each result that the parser accepts. The writer uses the first.
const RESULTS: [(Status, &[&str]); 3] = [
    (Status::Won(BLACK), &["先手胜", "黑胜", "黑方胜", "BlackWin", "Black Win", "Black Wins"]),
    (Status::Won(WHITE), &["后手胜", "白胜", "白方胜", "WhiteWin", "White Win", "White Wins"]),
    (Status::Draw, &["平局", "和棋", "和局", "Draw"]),
];
/// The index of the result among the header's fields, from 0 and not counting the leading `[C6]`.
const RESULT_FIELD: usize = 2;
/// The number of fields in a complete header, not counting the leading `[C6]`.
const FULL_HEADER: usize = 5;
/// The tag of a player's annotation on a stone, as in `B(J,10)MARK[1]`. It is stored as an SGF
/// property of the same name.
const MARK: &str = "MARK";

pub(super) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    scanner.require("{", "{")?;
    read_header(scanner, draft)?;
    loop {
        while scanner.eat(";；") {}
        if scanner.eat("}") {
            return Ok(());
        }
        let at = *scanner;
        let word = scanner.take_while(|c| c.is_ascii_alphabetic());
        if let Some(player) = read_colour(word) {
            draft.stone(&take_point(scanner)?, Some(player), at)?;
        } else if word.eq_ignore_ascii_case(MARK)
            && let Some(mark) = scanner.bracketed(None)?
        {
            draft.count_value(at)?;
            draft.add_property(MARK, mark);
        } else {
            return Err(at.expected("a stone such as B(J,10), or }"));
        }
    }
}

/// Consumes a point written as `(J,10)`, and returns it as `J10`.
fn take_point(scanner: &mut Scanner) -> Parsed<String> {
    let mut point = String::new();
    for (opening, what) in [("(（", "( after the colour"), (",，", "a comma after the column")] {
        scanner.require(opening, what)?;
        scanner.peek();
        point += scanner.take_while(char::is_alphanumeric);
    }
    scanner.require(")）", ") after the row")?;
    Ok(point)
}

fn read_header(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let at = *scanner;
    let mut fields = Vec::new();
    while let Some(field) = scanner.bracketed(None)? {
        draft.count_value(*scanner)?;
        fields.push(trim(field));
    }
    if fields.first().is_some_and(|game| game.eq_ignore_ascii_case("C6")) {
        fields.remove(0);
    }
    if let Some(size) = fields.get(FULL_HEADER..).and_then(|extra| read_size(extra.last()?)) {
        draft.size(size, at)?;
        fields.pop();
    }
    let is_misplaced = |field: &&str| !field.is_empty() && read_result(field).is_none();
    if fields.get(RESULT_FIELD).is_some_and(is_misplaced)
        && let Some(found) = fields.iter().rposition(|field| read_result(field).is_some())
        && (found > RESULT_FIELD || fields.len() >= FULL_HEADER)
    {
        let result = fields.remove(found);
        fields.insert(RESULT_FIELD, result);
    }
    add_fields(&fields, draft);
    Ok(())
}

/// Stores the header's `fields` as properties of the game. If the header has fewer than the usual
/// five, the players are the fields before the result, or before the date if there is no result.
fn add_fields(fields: &[&str], draft: &mut Draft) {
    let ends_players = |field: &&str| read_result(field).is_some() || is_date(field);
    let players = match fields.len() {
        FULL_HEADER.. => RESULT_FIELD,
        _ => fields.iter().take(RESULT_FIELD).take_while(|field| !ends_players(field)).count(),
    };
    for (name, player) in PLAYERS.iter().zip(&fields[..players]) {
        draft.add_property(name, player);
    }

    let mut rest = fields[players..].iter().copied().peekable();
    let is_full = fields.len() >= FULL_HEADER;
    if let Some(result) = rest.next_if(|field| is_full || !is_date(field)) {
        draft.add_property(RESULT, read_result(result).map_or(result, |known| result_text(known)));
    }
    if let Some(field) = rest.next_if(|field| is_full || field.is_empty() || is_date(field)) {
        let (date, place) = split_date(field);
        let has_own_field = !date.is_empty() && place.is_empty() && rest.len() >= 2;
        draft.add_property(DATE, date);
        draft.add_property(PLACE, rest.next_if(|_| has_own_field).unwrap_or(place));
    }
    draft.add_property(EVENT, rest.next().unwrap_or_default());
    rest.for_each(|remark| draft.add_property(REMARKS, remark));
}

/// Splits a header field into its leading date, which may be empty, and the place that follows.
fn split_date(field: &str) -> (&str, &str) {
    let is_of_date = |c: char| c.is_ascii_digit() || ".-/: 年月日".contains(c);
    let place = if is_date(field) { field.trim_start_matches(is_of_date) } else { field };
    field.split_at(field.len() - place.len())
}

/// The value of a header field such as `size 15`. The contest format has no board size, so this
/// crate appends such a field for boards other than 19x19.
fn read_size(field: &str) -> Option<&str> {
    let (word, size) = field.split_once(is_blank)?;
    word.eq_ignore_ascii_case("size").then_some(size)
}

fn read_result(field: &str) -> Option<Status> {
    let is_spelt =
        |spellings: &[&str]| spellings.iter().any(|known| known.eq_ignore_ascii_case(field));
    RESULTS.iter().find(|(_, spellings)| is_spelt(spellings)).map(|&(result, _)| result)
}

/// Whether `field` starts with a year and goes on to a month.
fn is_date(field: &str) -> bool {
    let rest = field.trim_start_matches(|c: char| c.is_ascii_digit());
    field.len() - rest.len() == 4 && rest.starts_with(['.', '-', '/', '年'])
}

pub(super) fn write(record: &Record) -> String {
    let mut text = format!("{{[C6]{}", header(record).iter().map(bracket).collect::<String>());
    for (_, node) in record.tree.main_line() {
        let Some((player, point)) = node.stone else { continue };
        let column = column_letter(point.x()).to_ascii_uppercase();
        text += &format!(";{}({column},{})", ['B', 'W'][player.index()], point.y() + 1);
        for mark in node.properties.values(MARK) {
            text.extend([MARK, &bracket(&mark.text)]);
        }
    }
    text + "}"
}

fn header(record: &Record) -> Vec<String> {
    let known = RESULTS.iter().find(|(result, _)| Some(*result) == record.result());
    let result = known.map(|(_, spellings)| spellings[0]).or(record.property(RESULT));
    let when_and_where = [record.date(), record.place()].map(Option::unwrap_or_default).join(" ");
    let when_and_where = Some(trim(&when_and_where));
    let fixed =
        [record.player(BLACK), record.player(WHITE), result, when_and_where, record.event()];
    let mut fields = Vec::from(fixed.map(|field| field.unwrap_or_default().to_owned()));
    let remarks = record.tree.0[0].properties.values(REMARKS);
    if !remarks.is_empty() && is_date(&fields[3]) && split_date(&fields[3]).1.is_empty() {
        // After a date without a place, the parser would take the next field for the place. An
        // empty field in between keeps the event from being misread.
        fields.insert(4, String::new());
    }
    fields.extend(remarks.iter().map(|remark| remark.text.clone()));
    let size = record.board().size();
    if size != SIDE || fields.last().is_some_and(|last| read_size(last).is_some()) {
        fields.push(format!("size {size}"));
    }
    fields
}

/// Wraps `text` in square brackets. The contest format has no escapes, so brackets inside the text
/// become full-width brackets.
fn bracket(text: impl AsRef<str>) -> String {
    format!("[{}]", text.as_ref().replace('[', "［").replace(']', "］").replace('\n', " "))
}
