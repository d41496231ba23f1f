//! Writes a game tree as SGF.

use super::date;
use crate::connect6::Point;
use crate::connect6::io::letters::{read_point, write_point};
use crate::connect6::io::properties::{COLOURS, COMMENT, MOVE_MARKS, Properties, SETUP, Value};
use crate::connect6::io::record::{Form, Record};
use crate::connect6::io::tree::Node;
use crate::connect6::model::point::SIDE;

/// SGF's position annotations: even, good for Black, good for White, and unclear. A node may have
/// only one of them.
const POSITION_MARKS: [&str; 4] = ["DM", "GB", "GW", "UC"];

/// The record as SGF. [`Form::Sgf`] has a node for each stone. [`Form::LittleGolem`] has a node for
/// each turn, except where the properties of the two stones conflict or a variation starts between
/// them.
pub(in crate::connect6::io) fn write(record: &Record, form: Form) -> String {
    let mut text = String::from("(;FF[4]CA[UTF-8]");
    if form == Form::Sgf {
        text += "GM[511]";
    }
    if form == Form::Sgf || record.board.size() != SIDE {
        text += &format!("SZ[{}]", record.board.size());
    }
    let nodes = &record.tree.0;
    let mut root = nodes[0].properties.clone();
    date::standardise(&mut root);
    write_properties(&mut text, &root, form);
    // The depth of the first node of each variation whose `)` is still to be written.
    let mut open = Vec::new();
    let mut rest = nodes.iter().zip(have_siblings(nodes)).skip(1).peekable();
    while let Some((node, has_sibling)) = rest.next() {
        while open.pop_if(|depth| *depth >= node.depth).is_some() {
            text.push(')');
        }
        if has_sibling {
            open.push(node.depth);
            text.push('(');
        }
        let second = rest.next_if(|&(next, has_sibling)| {
            form == Form::LittleGolem && !has_sibling && can_merge(node, next)
        });
        write_node(&mut text, node, second.map(|(second, _)| second), form);
    }
    text + &")".repeat(open.len() + 1)
}

/// For each node, whether its parent has another child.
fn have_siblings(nodes: &[Node]) -> Vec<bool> {
    let mut has_sibling = vec![false; nodes.len()];
    let mut path: Vec<usize> = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        if let Some(&previous_sibling) = path.get(node.depth) {
            has_sibling[previous_sibling] = true;
            has_sibling[index] = true;
        }
        path.truncate(node.depth);
        path.push(index);
    }
    has_sibling
}

/// Whether the nodes are the two stones of one turn, and their properties can share one valid SGF
/// node.
fn can_merge(first: &Node, second: &Node) -> bool {
    let is_in_both =
        |names: &[&str]| [first, second].iter().all(|node| node.properties.has_any(names));
    first.stone.zip(second.stone).is_some_and(|((one, _), (other, _))| one == other)
        && !is_in_both(&MOVE_MARKS)
        && !is_in_both(&POSITION_MARKS)
        && first.properties.iter().all(|(name, _)| name == COMMENT || !is_in_both(&[name]))
}

fn write_node(text: &mut String, first: &Node, second: Option<&Node>, form: Form) {
    text.push(';');
    if let Some((player, point)) = first.stone {
        let other = second.and_then(|node| node.stone).map(|(_, point)| spell(point, form));
        let points = spell(point, form) + &other.unwrap_or_default();
        text.extend([COLOURS[player.index()], "[", &points, "]"]);
    }
    let mut properties = first.properties.clone();
    for (name, values) in second.iter().flat_map(|node| node.properties.iter()) {
        values.iter().for_each(|value| properties.add(name, value.clone()));
    }
    write_properties(text, &properties, form);
}

fn spell(point: Point, form: Form) -> String {
    if form == Form::Sgf { write_point(point) } else { point.to_string() }
}

fn write_properties(text: &mut String, properties: &Properties, form: Form) {
    for (name, values) in properties.iter() {
        *text += name;
        for value in values {
            match read_point(&value.text).filter(|_| SETUP[..3].contains(&name)) {
                Some(point) => text.extend(["[", &spell(point, form), "]"]),
                None => write_value(text, value),
            }
        }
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
