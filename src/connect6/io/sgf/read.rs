//! Parses the tree of one SGF game. Only the moves of the main line are checked for legality.

use std::collections::BTreeSet;

use super::date;
use crate::Player;
use crate::connect6::io::draft::Draft;
use crate::connect6::io::error::{ParseError, Parsed};
use crate::connect6::io::letters::{read_point, write_point};
use crate::connect6::io::list::take_point;
use crate::connect6::io::properties::{SETUP, STONES_DUE, Value, is_header, read_colour};
use crate::connect6::io::scanner::{Scanner, holds_move, is_line_end};
use crate::connect6::io::tree::Node;
use crate::connect6::{BLACK, Point, SetupError, WHITE};
use crate::core::span::Span;
use crate::core::text::{is_blank, quote, trim};

/// Long property names and their short forms. In old SGF the capitals of a long name spell its
/// short form, as in `SiZe`, but some programs capitalise otherwise, as in `Size`.
const LONG_NAMES: [(&str, &str); 9] = [
    ("Black", "B"),
    ("White", "W"),
    ("Size", "SZ"),
    ("Comment", "C"),
    ("AddBlack", "AB"),
    ("AddWhite", "AW"),
    ("AddEmpty", "AE"),
    ("PlayerBlack", "PB"),
    ("PlayerWhite", "PW"),
];

/// Whether an SGF game that lacks its enclosing parentheses starts at `scanner`, as in `;B[JJ]` or
/// `GM[511]`.
pub(in crate::connect6::io) fn opens_bare(mut scanner: Scanner) -> bool {
    let has_node = scanner.eat(";");
    scanner.peek();
    let name = scanner.take_while(|c| c.is_ascii_alphabetic());
    (1..=if has_node { usize::MAX } else { 2 }).contains(&name.len())
        && scanner.rest().starts_with('[')
}

pub(in crate::connect6::io) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let mut game = GameParser {
        draft,
        other_game: None,
        set_in_node: BTreeSet::new(),
        depth: 0,
        is_main_line: true,
    };
    match (game.read_tree(scanner), game.other_game) {
        (Err(ParseError::OutOfTurn { .. }), Some((at, number))) => Err(not_connect6(number, at)),
        (ending, _) => ending.map(|()| date::restore(draft.tree.root_mut())),
    }
}

fn not_connect6(number: &str, at: Scanner) -> ParseError {
    at.error(format!("GM is {}, so this is another game; Connect6 is GM[511]", quote(number)))
}

struct GameParser<'a, 'text> {
    draft: &'a mut Draft,
    /// The position and value of a `GM` property that is not Connect6's 511 but was accepted, such
    /// as Go's 1. If a stone is then out of turn, the error says that this is another game.
    other_game: Option<(Scanner<'text>, &'text str)>,
    /// The points on which the current node's set-up properties have put a stone, to detect
    /// duplicates.
    set_in_node: BTreeSet<Point>,
    /// The depth in the tree of the next node's parent.
    depth: usize,
    /// Whether the parser is still in the main line, which is everything before the first `)`.
    is_main_line: bool,
}

/// Where an SGF node stands: at the root, first in a variation after `(`, or after another node.
#[derive(Clone, Copy, PartialEq)]
enum NodeKind {
    Root,
    Branch,
    Continuation,
}

impl<'text> GameParser<'_, 'text> {
    fn read_tree(&mut self, scanner: &mut Scanner<'text>) -> Parsed {
        let is_bare = !scanner.eat("(");
        if !scanner.eat(";") && !is_bare {
            return Err(scanner.expected("; to open a node"));
        }
        self.read_node(scanner, NodeKind::Root)?;
        // For each open variation, the depth of its parent node.
        let mut forks = Vec::new();
        while !(scanner.peek().is_none() && is_bare && forks.is_empty()) {
            if scanner.eat(")") {
                let Some(fork) = forks.pop() else { break };
                self.depth = fork;
                self.is_main_line = false;
            } else if scanner.eat("(") {
                forks.push(self.depth);
                scanner.require(";", "; to open a node")?;
                self.read_node(scanner, NodeKind::Branch)?;
            } else {
                scanner.require(";", "a property, a node or )")?;
                self.read_node(scanner, NodeKind::Continuation)?;
            }
        }
        Ok(())
    }

    /// Parses the next SGF node, and adds one node to the record's tree for each stone that it
    /// plays. An SGF node without a stone adds at most one.
    fn read_node(&mut self, scanner: &mut Scanner<'text>, kind: NodeKind) -> Parsed {
        self.draft.count_value(*scanner)?;
        self.set_in_node.clear();
        let first = self.draft.tree.0.len();
        let is_empty = !scanner.peek().is_some_and(|c| c.is_ascii_alphabetic());
        // Properties are attached only after the whole node is read, since a comment may come
        // before the stone that it is about.
        let mut properties = Vec::new();
        while scanner.peek().is_some_and(|c| c.is_ascii_alphabetic()) {
            let name = property_name(scanner.take_while(|c| c.is_ascii_alphabetic()));
            if scanner.peek() != Some('[') {
                return Err(scanner.expected(&format!("[ after the property {}", quote(&name))));
            }
            while let (Some(_), at) = (scanner.peek(), *scanner)
                && let Some(written) = scanner.bracketed(Some('\\'))?
            {
                for value in self.read_value(&name, written, at)? {
                    self.draft.count_value(at)?;
                    properties.push((name.clone(), value));
                }
            }
        }
        let tree = &mut self.draft.tree;
        let has_stone = tree.0.len() > first;
        // SGF forbids set-up properties in a node with a move, so they get a node of their own. A
        // node that held only a pass is dropped.
        let has_setup = properties.iter().any(|(name, _)| SETUP.contains(&name.as_str()));
        let needs_own_node = match kind {
            NodeKind::Root => false,
            _ if has_stone => has_setup,
            NodeKind::Branch => true,
            NodeKind::Continuation => is_empty || !properties.is_empty(),
        };
        if needs_own_node {
            tree.0.insert(first, Node::default());
        }
        for node in &mut tree.0[first..] {
            self.depth += 1;
            node.depth = self.depth;
        }
        for (name, value) in properties {
            let is_setup = SETUP.contains(&name.as_str());
            let index = match kind {
                NodeKind::Root if is_setup || is_header(&name) => 0,
                _ if is_setup => first,
                _ => tree.0.len() - 1,
            };
            tree.0[index].properties.add(&name, value);
        }
        Ok(())
    }

    /// Processes one value of the property `name`, and returns the values to store in the node:
    /// none if the value was consumed, as a move is, and several for a rectangle of points.
    fn read_value(
        &mut self,
        name: &str,
        written: &'text str,
        at: Scanner<'text>,
    ) -> Parsed<Vec<Value>> {
        let value = trim(written);
        let is_kept = if self.is_main_line {
            self.apply(name, value, at)?
        } else {
            !self.add_variation_stones(name, value, at)? && !matches!(name, "FF" | "CA")
        };
        if !is_kept {
            return Ok(Vec::new());
        }
        if let Some(points) = read_rectangle(value).filter(|_| SETUP[..3].contains(&name)) {
            return Ok(points.iter().map(|&point| write_point(point).as_str().into()).collect());
        }
        if holds_move(written) {
            let doubt = "holds a move as text; its ] may be missing, or follow a \\";
            self.draft.notes.add(at.0, format_args!("{name} {doubt}"));
        }
        Ok(vec![unescape(written)])
    }

    /// If the property is a move in a variation, adds its stones to the tree and returns true. A
    /// pass, or text that names no point, returns false and is kept as an ordinary property.
    fn add_variation_stones(&mut self, name: &str, value: &str, at: Scanner) -> Parsed<bool> {
        let Some(player) = read_colour(name) else { return Ok(false) };
        let points: Result<Vec<Point>, _> = split_move(value).map(|text| text.parse()).collect();
        let points = points.unwrap_or_default();
        for &point in &points {
            self.draft.count_value(at)?;
            self.draft.tree.push(0, Some((player, point)));
        }
        Ok(!points.is_empty())
    }

    /// Applies a property of the main line to the game, such as a move or the board size. Returns
    /// whether the property must also be stored in its node.
    fn apply(&mut self, name: &str, value: &'text str, at: Scanner<'text>) -> Parsed<bool> {
        let bad = |what: &str| at.error(format!("{name} needs {what}, not {}", quote(value)));
        let is_before_play = self.draft.is_before_play();
        match name {
            "B" => play(value, BLACK, self.draft, at)?,
            "W" => play(value, WHITE, self.draft, at)?,
            "SZ" => self.draft.size(value, at)?,
            "GM" => self.check_game(value, at)?,
            "AB" | "AW" | "AE" if !value.is_empty() => {
                let points = read_rectangle(value).ok_or_else(|| bad("a point"))?;
                self.set_up(points, read_colour(&name[1..]), at)?;
            }
            "PL" => self.draft.side_to_move(read_colour(value).ok_or_else(|| bad("B or W"))?, at),
            STONES_DUE => {
                self.draft.start(at)?.stones_due = Some(value.parse().map_err(|_| bad("1 or 2"))?);
            }
            "AB" | "AW" | "AE" | "FF" | "CA" => {}
            _ => return Ok(true),
        }
        Ok(is_before_play && SETUP.contains(&name) && !value.is_empty())
    }

    /// Checks the game type `GM`. SGF assigns the numbers up to 40 to other games, and those are
    /// refused. The exceptions are Go (1) and Gomoku (4), whose editors keep their number when they
    /// save Connect6; such a record is accepted if its stones come in Connect6's order.
    fn check_game(&mut self, number: &'text str, at: Scanner<'text>) -> Parsed {
        if matches!(number.parse(), Ok(2 | 3 | 5..=40)) {
            return Err(not_connect6(number, at));
        }
        if !["511", "Connect6", ""].iter().any(|ours| ours.eq_ignore_ascii_case(number)) {
            let note =
                format!("GM is {}, not 511, but the game is read as Connect6", quote(number));
            self.draft.notes.add(at.0, note);
            self.other_game = Some((at, number));
        }
        Ok(())
    }

    /// Puts set-up stones of `owner` on `points`, or clears the points if `owner` is `None`. This
    /// overrides earlier nodes, but two stones on one point in the same node are an error.
    fn set_up(&mut self, points: Vec<Point>, owner: Option<Player>, at: Scanner) -> Parsed {
        let stones = &mut self.draft.start(at)?.stones;
        for point in points {
            match owner {
                Some(_) if !self.set_in_node.insert(point) => {
                    let cause = SetupError::Twice(point);
                    return Err(ParseError::Setup { line: at.line(), cause });
                }
                Some(owner) => stones.insert(point, owner),
                None => stones.remove(&point),
            };
        }
        Ok(())
    }
}

/// Normalises a property name to its short form in capitals. Before `FF[4]`, lower-case letters in
/// a name are padding to be dropped, as in `SiZe` and `Bl`; but some programs write `sz` or `Sz`
/// for `SZ`. Long names are truncated to bound memory, since the name is copied for each of its
/// values.
fn property_name(word: &str) -> String {
    const MAX_LEN: usize = 32;
    let is_padded = matches!(word, "Bl" | "Wh" | "Co")
        || word.len() > 2 && word.contains(|c: char| c.is_ascii_uppercase());
    let letters = word.chars().filter(|c| !is_padded || c.is_ascii_uppercase());
    let name: String = letters.take(MAX_LEN).map(|c| c.to_ascii_uppercase()).collect();
    let is_meant = |long: &str| long.eq_ignore_ascii_case(word) || long.eq_ignore_ascii_case(&name);
    let known = LONG_NAMES.iter().find(|(long, _)| is_meant(long));
    known.map_or(name, |&(_, short)| short.to_owned())
}

fn play(value: &str, player: Player, draft: &mut Draft, at: Scanner) -> Parsed {
    if value.eq_ignore_ascii_case("resign") {
        return draft.resign(Some(player), at);
    }
    if ["", "pass", "tt"].iter().any(|pass| pass.eq_ignore_ascii_case(value)) {
        draft.pass(at);
        return Ok(());
    }
    split_move(value).try_for_each(|point| draft.stone(&point, Some(player), at))
}

/// Splits the value of a move, such as `j10`, `k11l10`, `JJ` or `KKLJ`, into its points, each in
/// the notation of `j10`.
fn split_move(value: &str) -> impl Iterator<Item = String> {
    let mut scanner = Scanner(Span::whole(value));
    std::iter::from_fn(move || {
        scanner.peek()?;
        let point = match scanner.rest().get(..2).and_then(read_point) {
            Some(point) if matches!(value.len(), 2 | 4) => {
                scanner.take(2);
                point.to_string()
            }
            _ => take_point(&mut scanner).to_owned(),
        };
        scanner.take_while(|c| is_blank(c) || matches!(c, ',' | '+'));
        Some(point)
    })
}

/// Parses one point, or SGF's compressed list of points: the rectangle between two corners, as in
/// `AA:CB`.
fn read_rectangle(text: &str) -> Option<Vec<Point>> {
    let corner = |text: &str| read_point(text).or_else(|| text.parse().ok());
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (corner(from)?, corner(to)?);
    let span = |a: usize, b: usize| a.min(b)..=a.max(b);
    let row = |y| span(from.x(), to.x()).filter_map(move |x| Point::new(x, y));
    Some(span(from.y(), to.y()).flat_map(row).collect())
}

/// Removes SGF's escapes from a value. A backslash makes the next character literal, and a
/// backslash before a line break joins the two lines.
fn unescape(written: &str) -> Value {
    let mut value = Value::default();
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        if c == '\\' && chars.peek().copied().is_some_and(is_line_end) {
            chars.next_if_eq(&'\r');
            chars.next_if_eq(&'\n');
        } else if let Some(meant) = if c == '\\' { chars.next() } else { Some(c) } {
            value.text.push(meant);
            value.escaped_colons.extend((meant == ':').then_some(c == '\\'));
        }
    }
    value
}
