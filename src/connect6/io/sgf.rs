//! The Smart Game Format, as Little Golem and NCTU's programs write it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::draft::Draft;
use super::error::Parsed;
use super::letters::{read_point, write_point};
use super::list::take_point;
use super::properties::COMMENT;
use super::record::{Form, Record};
use super::scanner::{Scanner, is_line_end};
use crate::Player;
use crate::connect6::model::point::{POINTS, SIDE};
use crate::connect6::{BLACK, Board, Point, WHITE};
use crate::core::text::{is_blank, quote, trim};

const COLOURS: [&str; 2] = ["B", "W"];
const SET_UP: [&str; 2] = ["AB", "AW"];
/// The stones due in a set-up position, for which SGF has no property of its own.
const STONES_DUE: &str = "SD";

/// The main line is all that comes before the first `)`, so variations need only a depth counter.
pub(super) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let (mut depth, mut is_main_line) = (0_usize, true);
    loop {
        if scanner.eat(")") {
            depth -= 1;
            is_main_line = false;
            if depth == 0 {
                return Ok(());
            }
            continue;
        }
        if scanner.eat("(") {
            depth += 1;
            scanner.require(";", "; to open a node")?;
        } else {
            scanner.require(";", "a property, a node or )")?;
        }
        read_node(scanner, is_main_line.then_some(draft))?;
    }
}

/// Without a draft, it only steps over the node.
fn read_node(scanner: &mut Scanner, mut draft: Option<&mut Draft>) -> Parsed {
    // Added at the end of the node, since a comment may stand before the stone that it is about.
    let mut properties = Vec::new();
    while scanner.peek().is_some_and(|c| c.is_ascii_alphabetic()) {
        let name = property_name(scanner.take_while(|c| c.is_ascii_alphabetic()));
        if scanner.peek() != Some('[') {
            return Err(scanner.expected(&format!("[ after the property {}", quote(&name))));
        }
        while let (Some(_), at) = (scanner.peek(), *scanner)
            && let Some(value) = scanner.bracketed(Some('\\'))?
        {
            if let Some(draft) = &mut draft
                && !apply(&name, trim(value), draft, at)?
            {
                draft.count_value(at)?;
                properties.push((name.clone(), value));
            }
        }
    }
    if let Some(draft) = draft {
        properties.iter().for_each(|(name, value)| draft.add_property(name, &unescape(value)));
    }
    Ok(())
}

/// Old SGF pads names with small letters, as in `AddBlack`. Names are cut short, since each value
/// keeps a copy.
fn property_name(word: &str) -> String {
    const MAX_LEN: usize = 32;
    let is_padded = word.len() > 2 && word.starts_with(|c: char| c.is_ascii_uppercase());
    let letters = word.chars().filter(|c| !is_padded || c.is_ascii_uppercase());
    letters.take(MAX_LEN).map(|c| c.to_ascii_uppercase()).collect()
}

/// Applies a property that describes the board or the file. Returns `false` for any other.
fn apply(name: &str, value: &str, draft: &mut Draft, at: Scanner) -> Parsed<bool> {
    let bad = |what: &str| at.error(format!("{name} needs {what}, not {}", quote(value)));
    match name {
        "B" => play(value, BLACK, draft, at)?,
        "W" => play(value, WHITE, draft, at)?,
        "SZ" => draft.size(value, at)?,
        "AB" | "AW" => {
            let points = read_rectangle(value).ok_or_else(|| bad("a point"))?;
            let stones = &mut draft.start(at)?.stones[usize::from(name == "AW")];
            // More stones than points must repeat one, and one repeat is enough for the error.
            stones.extend(points.take(POINTS + 1 - stones.len()));
        }
        "AE" => return Err(at.error("stones cannot be taken off the board (AE)")),
        "PL" if draft.stones_read() == 0 => {
            draft.start(at)?.to_move = Some(read_colour(value).ok_or_else(|| bad("B or W"))?);
        }
        STONES_DUE => draft.start(at)?.stones_due = Some(value.parse().map_err(|_| bad("1 or 2"))?),
        "FF" | "GM" | "CA" => {}
        _ => return Ok(false),
    }
    Ok(true)
}

pub(super) fn read_colour(text: &str) -> Option<Player> {
    [BLACK, WHITE].into_iter().find(|side| text.eq_ignore_ascii_case(COLOURS[side.index()]))
}

/// Plays `j10`, `k11l10`, `JJ` or `KKLJ`.
fn play(value: &str, player: Player, draft: &mut Draft, at: Scanner) -> Parsed {
    if value.eq_ignore_ascii_case("resign") {
        return draft.resign(Some(player), at);
    }
    if value.is_empty() || value.eq_ignore_ascii_case("pass") {
        return Err(at.error("Connect6 has no pass"));
    }
    let mut scanner = Scanner(at.0.part(value));
    while !scanner.rest().is_empty() {
        let point = match scanner.rest().get(..2).and_then(read_point) {
            Some(point) if matches!(value.len(), 2 | 4) => {
                scanner.take(2);
                point.to_string()
            }
            _ => take_point(&mut scanner).to_owned(),
        };
        draft.stone(&point, Some(player), at)?;
        scanner.take_while(|c| is_blank(c) || c == ',');
    }
    Ok(())
}

/// A point, or all between two corners as in `AA:CB`.
fn read_rectangle(text: &str) -> Option<impl Iterator<Item = Point>> {
    let corner = |text: &str| read_point(text).or_else(|| text.parse().ok());
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (corner(from)?, corner(to)?);
    let span = |a: usize, b: usize| a.min(b)..=a.max(b);
    let row = move |y| span(from.x(), to.x()).filter_map(move |x| Point::new(x, y));
    Some(span(from.y(), to.y()).flat_map(row))
}

/// A backslash escapes the character after it; before a line break, it joins the two lines.
fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            text.push(c);
        } else if chars.peek().copied().is_some_and(is_line_end) {
            chars.next_if_eq(&'\r');
            chars.next_if_eq(&'\n');
        } else {
            text.extend(chars.next());
        }
    }
    text
}

fn spell(point: Point, form: Form) -> String {
    if form == Form::Sgf { write_point(point) } else { point.to_string() }
}

pub(super) fn write(record: &Record, form: Form) -> String {
    let board = record.board();
    let mut text = String::from("(;FF[4]CA[UTF-8]");
    if form == Form::Sgf {
        text += "GM[511]";
    }
    if form == Form::Sgf || board.size() != SIDE {
        text += &format!("SZ[{}]", board.size());
    }
    write_start(&mut text, board, form);
    write_node(&mut text, record, 0..=0);
    let mut played = 0;
    for (player, turn) in board.turns() {
        for node in turn.points().chunks(if form == Form::Sgf { 1 } else { 2 }) {
            let points: String = node.iter().map(|&point| spell(point, form)).collect();
            text += &format!(";{}[{points}]", COLOURS[player.index()]);
            write_node(&mut text, record, played + 1..=played + node.len());
            played += node.len();
        }
    }
    text + ")"
}

fn write_start(text: &mut String, board: &Board, form: Form) {
    if !board.is_set_up() {
        return;
    }
    let mut start = board.clone();
    while start.undo().is_some() {}
    for side in [BLACK, WHITE] {
        let stones = (0..POINTS).map(Point::from_index).filter(|&at| start.get(at) == Some(side));
        let stones: Vec<_> = stones.map(|point| spell(point, form)).collect();
        write_property(text, SET_UP[side.index()], &stones);
    }
    let (mover, due) = (COLOURS[start.mover().index()], 2 - start.phase() % 2);
    *text += &format!("PL[{mover}]{STONES_DUE}[{due}]");
}

/// Writes the properties of several stones as one node, in which no name may occur twice.
fn write_node(text: &mut String, record: &Record, stones: RangeInclusive<usize>) {
    let mut node = BTreeMap::<&str, Vec<String>>::new();
    for (name, values) in stones.flat_map(|stones| record.properties.after(stones)) {
        node.entry(name).or_default().extend_from_slice(values);
    }
    for (name, values) in node {
        write_property(text, name, &if name == COMMENT { vec![values.join("\n")] } else { values });
    }
}

fn write_property(text: &mut String, name: &str, values: &[String]) {
    if !values.is_empty() {
        *text += name;
    }
    for value in values {
        *text += &format!("[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
    }
}
