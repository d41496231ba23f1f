//! Writes SGF: the header and any set-up in the root node, and then nodes that hold only moves.

use std::ops::RangeInclusive;

use super::date;
use crate::connect6::io::letters::write_point;
use crate::connect6::io::properties::{COLOURS, Properties, STONES_DUE, Value};
use crate::connect6::io::record::{Form, Record};
use crate::connect6::model::point::SIDE;
use crate::connect6::{BLACK, Board, Point, WHITE};

/// [`Form::Sgf`] has a node for each stone, and [`Form::LittleGolem`] one for each turn.
pub(in crate::connect6::io) fn write(record: &Record, form: Form) -> String {
    let board = record.board();
    let mut text = String::from("(;FF[4]CA[UTF-8]");
    if form == Form::Sgf {
        text += "GM[511]";
    }
    if form == Form::Sgf || board.size() != SIDE {
        text += &format!("SZ[{}]", board.size());
    }
    if board.is_set_up() {
        write_setup(&mut text, board, form);
    }
    let mut root = one_node(record, 0..=0);
    date::standardise(&mut root);
    write_node(&mut text, &root);
    let mut played = 0;
    for (player, turn) in board.turns() {
        for node in turn.points().chunks(if form == Form::Sgf { 1 } else { 2 }) {
            let points: String = node.iter().map(|&point| spell(point, form)).collect();
            text += &format!(";{}[{points}]", COLOURS[player.index()]);
            write_node(&mut text, &one_node(record, played + 1..=played + node.len()));
            played += node.len();
        }
    }
    text + ")"
}

fn spell(point: Point, form: Form) -> String {
    if form == Form::Sgf { write_point(point) } else { point.to_string() }
}

fn write_setup(text: &mut String, board: &Board, form: Form) {
    let start = board.rewound();
    for side in [BLACK, WHITE] {
        let stones = start.occupied().filter(|&(_, owner)| owner == side);
        let values: String = stones.map(|(point, _)| format!("[{}]", spell(point, form))).collect();
        if !values.is_empty() {
            text.extend(["A", COLOURS[side.index()], &values]);
        }
    }
    let (mover, due) = (COLOURS[start.mover().index()], 2 - start.phase() % 2);
    *text += &format!("PL[{mover}]{STONES_DUE}[{due}]");
}

/// The properties of several stones as those of one node, in which no name may occur twice.
fn one_node(record: &Record, stones: RangeInclusive<usize>) -> Properties {
    let mut node = Properties::default();
    for (name, values) in stones.flat_map(|stones| record.properties.after(stones)) {
        values.iter().for_each(|value| node.add(0, name, value.clone()));
    }
    node
}

fn write_node(text: &mut String, node: &Properties) {
    for (name, values) in node.after(0) {
        *text += name;
        values.iter().for_each(|value| write_value(text, value));
    }
}

fn write_value(text: &mut String, value: &Value) {
    let mut colons = value.escaped_colons.iter();
    text.push('[');
    for c in value.text.chars() {
        if matches!(c, '\\' | ']') || c == ':' && colons.next() == Some(&true) {
            text.push('\\');
        }
        text.push(c);
    }
    text.push(']');
}
