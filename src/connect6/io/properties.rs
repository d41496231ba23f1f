//! The properties of a record's nodes, such as comments and players' names. They are stored under
//! their SGF names, whatever format they were read from.

use std::collections::BTreeMap;

use crate::connect6::{BLACK, WHITE};
use crate::core::text::{physical_lines, trim};
use crate::{Player, Status};

pub(super) const COLOURS: [&str; 2] = ["B", "W"];
/// A private SGF property for the number of stones, 1 or 2, that the side to move has left to place
/// in a set-up position. Standard SGF cannot express that.
pub(super) const STONES_DUE: &str = "SD";
/// The SGF properties that set up a position. The values of the first three (add black, add white,
/// add empty) are points.
pub(super) const SETUP: [&str; 5] = ["AB", "AW", "AE", "PL", STONES_DUE];
/// SGF's move annotations: bad, good (tesuji), doubtful and interesting. A node may have only one
/// of them.
pub(super) const MOVE_MARKS: [&str; 4] = ["BM", "TE", "DO", "IT"];
pub(super) const PLAYERS: [&str; 2] = ["PB", "PW"];
pub(super) const EVENT: &str = "EV";
pub(super) const DATE: &str = "DT";
pub(super) const PLACE: &str = "PC";
pub(super) const RESULT: &str = "RE";
pub(super) const COMMENT: &str = "C";
/// SGF's game comment, which stores the extra header fields of a contest record that have no fixed
/// meaning.
pub(super) const REMARKS: &str = "GC";

/// The game information that every format can hold: each SGF property name, with its label in the
/// list format.
pub(super) const HEADER: [(&str, &str); 6] = [
    (PLAYERS[0], "black"),
    (PLAYERS[1], "white"),
    (EVENT, "event"),
    (DATE, "date"),
    (PLACE, "place"),
    (RESULT, "result"),
];

/// One value of a property, without SGF's escapes.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct Value {
    pub(super) text: String,
    /// For each colon in `text`, whether SGF escaped it as `\:`. An unescaped colon separates the
    /// halves of a composed value, so the difference must survive a round trip.
    pub(super) escaped_colons: Vec<bool>,
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), escaped_colons: vec![false; text.matches(':').count()] }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// The values of one node's properties, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Properties(BTreeMap<String, Vec<Value>>);

impl Properties {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values(name).first().map(|value| &*value.text)
    }

    pub(super) fn values(&self, name: &str) -> &[Value] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &[Value])> {
        self.0.iter().map(|(name, values)| (name.as_str(), values.as_slice()))
    }

    pub(super) fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|&name| self.0.contains_key(name))
    }

    /// Appends a value to the property `name`. SGF allows one comment per node, so a further
    /// comment is joined to the first as a new line.
    pub(super) fn add(&mut self, name: &str, mut value: Value) {
        value.text = tidy(&value.text, is_header(name));
        if value.text.is_empty() && (is_header(name) || name == COMMENT) {
            return;
        }
        let values = self.0.entry(name.into()).or_default();
        match values.first_mut() {
            Some(comment) if name == COMMENT => {
                comment.text.extend(["\n", &value.text]);
                comment.escaped_colons.extend(value.escaped_colons);
            }
            _ => values.push(value),
        }
    }

    pub(super) fn set(&mut self, name: &str, text: &str) {
        self.remove(name);
        self.add(name, text.into());
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }
}

pub(super) fn is_header(name: &str) -> bool {
    HEADER.iter().any(|&(header, _)| header == name)
}

/// Normalises text so that every record format can hold it: trimmed, with no control character but
/// LF. With `is_one_line`, line breaks become spaces too.
fn tidy(text: &str, is_one_line: bool) -> String {
    let lines: Vec<_> =
        physical_lines(text).map(|line| line.replace(char::is_control, " ")).collect();
    trim(&lines.join(if is_one_line { " " } else { "\n" })).to_owned()
}

pub(super) fn read_colour(text: &str) -> Option<Player> {
    [BLACK, WHITE].into_iter().find(|side| text.eq_ignore_ascii_case(COLOURS[side.index()]))
}

/// A result in SGF's notation, such as `B+R` for Black's win by resignation.
pub(super) fn read_result(text: &str) -> Option<Status> {
    match text.split('+').next()?.to_ascii_lowercase().as_str() {
        "b" | "black" => Some(Status::Won(BLACK)),
        "w" | "white" => Some(Status::Won(WHITE)),
        "0" | "draw" => Some(Status::Draw),
        _ => None,
    }
}

pub(super) const fn result_text(result: Status) -> &'static str {
    match result {
        Status::Won(winner) => ["B+", "W+"][winner.index()],
        Status::Draw => "0",
        Status::Turn(_) => "",
    }
}
