//! Reads the main line of one SGF game.

use std::collections::BTreeSet;

use super::date;
use crate::Player;
use crate::connect6::io::draft::Draft;
use crate::connect6::io::error::{ParseError, Parsed};
use crate::connect6::io::letters::read_point;
use crate::connect6::io::list::take_point;
use crate::connect6::io::properties::{STONES_DUE, Value, read_colour};
use crate::connect6::io::scanner::{Scanner, holds_move, is_line_end};
use crate::connect6::{BLACK, Point, SetupError, WHITE};
use crate::core::text::{is_blank, quote, trim};

/// Spelt-out names that do not mark their short form with capitals.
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

/// Whether a game without its parentheses starts here, as in `;B[JJ]` or `GM[511]`.
pub(in crate::connect6::io) fn opens_bare(mut scanner: Scanner) -> bool {
    let has_node = scanner.eat(";");
    scanner.peek();
    let name = scanner.take_while(|c| c.is_ascii_alphabetic());
    (1..=if has_node { usize::MAX } else { 2 }).contains(&name.len())
        && scanner.rest().starts_with('[')
}

pub(in crate::connect6::io) fn read(scanner: &mut Scanner, draft: &mut Draft) -> Parsed {
    let mut game = Game { draft, other_game: None, set_in_node: BTreeSet::new() };
    match (game.read_tree(scanner), game.other_game) {
        (Err(ParseError::OutOfTurn { .. }), Some((at, number))) => Err(not_connect6(number, at)),
        (ending, _) => ending.map(|()| date::restore(&mut draft.properties)),
    }
}

fn not_connect6(number: &str, at: Scanner) -> ParseError {
    at.error(format!("GM is {}, so this is another game; Connect6 is GM[511]", quote(number)))
}

struct Game<'a, 'text> {
    draft: &'a mut Draft,
    /// A `GM` that is not Connect6's, but that Connect6 records are known to carry.
    other_game: Option<(Scanner<'text>, &'text str)>,
    /// The points that the node in hand has put a stone on.
    set_in_node: BTreeSet<Point>,
}

impl<'text> Game<'_, 'text> {
    /// The main line is all that comes before the first `)`, so variations need only a counter.
    fn read_tree(&mut self, scanner: &mut Scanner<'text>) -> Parsed {
        let is_bare = scanner.peek() != Some('(');
        if is_bare {
            self.read_node(scanner, true)?;
        }
        let (mut depth, mut is_main_line) = (usize::from(is_bare), true);
        while !(scanner.peek().is_none() && is_bare && depth == 1) {
            if scanner.eat(")") {
                depth -= 1;
                is_main_line = false;
                if depth == 0 {
                    break;
                }
                continue;
            }
            if scanner.eat("(") {
                depth += 1;
                if !is_main_line {
                    self.draft.note_variation(*scanner);
                }
                scanner.require(";", "; to open a node")?;
            } else {
                scanner.require(";", "a property, a node or )")?;
            }
            self.read_node(scanner, is_main_line)?;
        }
        Ok(())
    }

    /// Off the main line, it only steps over the node.
    fn read_node(&mut self, scanner: &mut Scanner<'text>, is_main_line: bool) -> Parsed {
        self.set_in_node.clear();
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
                if is_main_line && !self.apply(&name, trim(value), at)? {
                    self.draft.count_value(at)?;
                    properties.push((name.clone(), value));
                    if holds_move(value) {
                        let doubt = "holds a move as text; its ] may be missing, or follow a \\";
                        self.draft.notes.add(at.0, format_args!("{name} {doubt}"));
                    }
                }
            }
        }
        properties.iter().for_each(|(name, value)| self.draft.add_property(name, unescape(value)));
        Ok(())
    }

    /// Applies a property that describes the board or the file. Returns `false` for any other.
    fn apply(&mut self, name: &str, value: &'text str, at: Scanner<'text>) -> Parsed<bool> {
        let bad = |what: &str| at.error(format!("{name} needs {what}, not {}", quote(value)));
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
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// SGF numbers its games up to 40. Programs and editors that were made for Go (1) or Gomoku (4)
    /// keep that number for Connect6, so there the order of the stones decides.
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

    /// Puts stones of `owner` on `points` or clears them, whatever earlier nodes put there.
    fn set_up(
        &mut self,
        points: impl Iterator<Item = Point>,
        owner: Option<Player>,
        at: Scanner,
    ) -> Parsed {
        self.draft.count_value(at)?;
        let stones = &mut self.draft.start(at)?.stones;
        for point in points {
            match owner {
                Some(_) if !self.set_in_node.insert(point) => {
                    return Err(ParseError::Setup {
                        line: at.line(),
                        cause: SetupError::Twice(point),
                    });
                }
                Some(owner) => stones.insert(point, owner),
                None => stones.remove(&point),
            };
        }
        Ok(())
    }
}

/// The name in capitals. Before `FF[4]`, small letters only pad a name, as in `SiZe` and `Bl`; but
/// some programs write `sz` or `Sz`. Names are cut short, since each value keeps a copy.
fn property_name(word: &str) -> String {
    const MAX_LEN: usize = 32;
    let is_padded = matches!(word, "Bl" | "Wh" | "Co")
        || word.len() > 2 && word.contains(|c: char| c.is_ascii_uppercase());
    let letters = word.chars().filter(|c| !is_padded || c.is_ascii_uppercase());
    let name: String = letters.take(MAX_LEN).map(|c| c.to_ascii_uppercase()).collect();
    let is_meant = |long: &str| long.eq_ignore_ascii_case(word) || long.eq_ignore_ascii_case(&name);
    LONG_NAMES
        .iter()
        .find(|(long, _)| is_meant(long))
        .map_or(name.clone(), |&(_, short)| short.to_owned())
}

/// Plays `j10`, `k11l10`, `JJ` or `KKLJ`.
fn play(value: &str, player: Player, draft: &mut Draft, at: Scanner) -> Parsed {
    if value.eq_ignore_ascii_case("resign") {
        return draft.resign(Some(player), at);
    }
    if ["", "pass", "tt"].iter().any(|pass| pass.eq_ignore_ascii_case(value)) {
        draft.pass(at);
        return Ok(());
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
