//! Writes the engine's review of a game into a record, as SGF comments and move marks, and draws it
//! as an SVG plot of the winning chances.

use std::fmt;

use super::error::SIDES;
use super::properties::{COMMENT, MOVE_MARKS, Properties};
use super::record::Record;
use crate::connect6::{Annotation, BLACK, Choice, Mark, TurnReview};
use crate::core::svg::Svg;

/// SGF's property for a bad move. Its value is 1 for bad, and 2 for very bad.
const BAD_MOVE: &str = "BM";
/// A private SGF property which says that the node's `BM` (bad move) mark came from the user and
/// not from the engine's review. Reviewing the game again must not remove such a mark.
const USERS_MARK: &str = "XB";
/// The fixed parts of the comment "Turns 1 to N are not annotated: reason". A later annotation
/// finds the comment by them, and removes it.
const SKIPPED_NOTE: [&str; 2] = ["Turns 1 to ", " are not annotated: "];

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 320.0;
/// The edges of the plot area, in pixels from the picture's top left corner.
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 24.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = HEIGHT - 52.0;
const INK: &str = "#33363d";
const LEGEND: [(Mark, &str); 4] = [
    (Mark::Mistake, "#e6a100"),
    (Mark::Blunder, "#e0312b"),
    (Mark::MissedWin, "#2f7fe0"),
    (Mark::LostOpening, "#8e44ad"),
];

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
            Self::MissedWin => "Missed win",
            Self::LostOpening => "Blunder into a lost opening",
        })
    }
}

impl fmt::Display for TurnReview {
    /// Writes the review as text: the kind of mistake, if the turn was one, and the player's
    /// prospects after it. For a mistake it adds the prospects after the best turn.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(mark) = self.mark() {
            write!(f, "{mark}. ")?;
        }
        let side = SIDES[self.player().index()];
        write!(f, "After {}, {side} {}.", self.played().turn(), prospects(self.played()))?;
        if self.mark().is_some() {
            write!(f, " After {}, {side} {}.", self.best().turn(), prospects(self.best()))?;
        }
        Ok(())
    }
}

fn prospects(choice: &Choice) -> String {
    match choice.score() {
        score if score.is_win() => "wins by force".to_owned(),
        score if score.is_loss() => match choice.line() {
            [_, answer] if choice.is_from_book() => {
                format!("loses to the book's {answer} by force")
            }
            _ => "loses by force".to_owned(),
        },
        _ => {
            let percent = (100.0 * choice.win_probability()).clamp(1.0, 99.0);
            format!("has an estimated {percent:.0}% chance")
        }
    }
}

impl Record {
    /// Writes the engine's review of the game into the record. Each turn that `annotation` marks as
    /// a mistake gets a comment, and also SGF's bad-move property unless the user has already
    /// marked that turn. What an earlier annotation wrote on the reviewed turns is replaced, and
    /// other comments stay. Reviews of turns that this game does not have are skipped.
    ///
    /// If a limit stopped the annotation, the last comment says which turns it did not reach.
    #[must_use]
    pub fn with_annotation(mut self, annotation: &Annotation) -> Self {
        let turns: Vec<_> = self.board.turns().map(|(_, turn)| turn).collect();
        let mut stones = 0;
        for (number, &turn) in (1..).zip(&turns) {
            stones += turn.points().len();
            let is_this =
                |review: &&TurnReview| (review.number(), review.played().turn()) == (number, turn);
            if let Some(review) = annotation.turns().iter().find(is_this) {
                remove_verdict(self.properties_of(stones));
                add_verdict(self.properties_of(stones), review);
            }
        }
        let last = self.properties_of(stones);
        let [opening, middle] = SKIPPED_NOTE;
        let is_old_note = |line: &&str| line.starts_with(opening) && line.contains(middle);
        let comment = last.get(COMMENT).unwrap_or_default();
        let others: Vec<_> = comment.lines().filter(|line| !is_old_note(line)).collect();
        last.set(COMMENT, &others.join("\n"));
        if let Some(limit) = annotation.stopped() {
            let skipped =
                annotation.turns().first().map_or(turns.len(), |first| first.number() - 1);
            last.add(COMMENT, format!("{opening}{skipped}{middle}{limit}.").as_str().into());
        }
        self
    }
}

fn add_verdict(properties: &mut Properties, review: &TurnReview) {
    let Some(mark) = review.mark() else { return };
    properties.add(COMMENT, review.to_string().as_str().into());
    if properties.has_any(&[BAD_MOVE]) {
        properties.set(USERS_MARK, "");
    } else if !properties.has_any(&MOVE_MARKS) {
        properties.set(BAD_MOVE, if mark == Mark::Mistake { "1" } else { "2" });
    }
}

/// Removes from a node the comment text and the bad-move mark that an earlier review by the engine
/// added. What the user wrote is kept.
fn remove_verdict(properties: &mut Properties) {
    let comment = properties.get(COMMENT).unwrap_or_default();
    let lines = comment.lines().filter_map(|line| match find_verdict(line) {
        Some([before, after]) => Some([before, after].concat()).filter(|rest| !rest.is_empty()),
        None => Some(line.to_owned()),
    });
    let users_own = lines.collect::<Vec<_>>().join("\n");
    if users_own != comment {
        properties.set(COMMENT, &users_own);
        properties.remove(if properties.has_any(&[USERS_MARK]) { USERS_MARK } else { BAD_MOVE });
    }
}

/// Finds the engine's review of a mistake in one line of a comment, worded as [`TurnReview`]
/// displays it. Returns the text before the review and the text after it.
fn find_verdict(line: &str) -> Option<[&str; 2]> {
    const NEXT: &str = ". After ";
    let (start, rest) = line.split_once(NEXT)?;
    let before = LEGEND.iter().find_map(|(mark, _)| start.strip_suffix(&mark.to_string()))?;
    let (prospects, after) = rest.split_once(NEXT)?.1.split_once('.')?;
    (prospects.ends_with("% chance") || prospects.ends_with(" by force")).then_some([before, after])
}

impl Annotation {
    /// A plot of Black's chance of winning after each turn, with a dot on each turn that is marked
    /// as a mistake.
    pub fn to_svg(&self) -> String {
        let last = self.turns().last().map_or(1, TurnReview::number).max(2);
        let x = |number: usize| LEFT + (RIGHT - LEFT) * (number - 1) as f64 / (last - 1) as f64;
        let place = |review: &TurnReview| {
            let chance = review.played().win_probability();
            (x(review.number()), y(if review.player() == BLACK { chance } else { 1.0 - chance }))
        };
        let mut svg = Svg::new(WIDTH, HEIGHT, "#fff");
        let title = "Black's estimated chance of winning, after each turn";
        svg.label((WIDTH / 2.0, 20.0), 15.0, INK, title);
        draw_scale(&mut svg);
        let tick_step = if last <= 24 { 1 } else { 5 * last.div_ceil(100) };
        for number in (tick_step..=last).step_by(tick_step) {
            svg.label((x(number), BOTTOM + 16.0), 11.0, INK, &number.to_string());
        }
        draw_curve(&mut svg, &self.turns().iter().map(place).collect::<Vec<_>>());
        for (column, (mark, colour)) in (0_u8..).zip(LEGEND) {
            let marked = self.turns().iter().filter(|review| review.mark() == Some(mark));
            marked.for_each(|review| draw_dot(&mut svg, place(review), colour));
            let x = LEFT + 140.0 * f64::from(column);
            draw_dot(&mut svg, (x, HEIGHT - 14.0), colour);
            // `label` centres its text, so it is shifted by half its width, at about six pixels a
            // letter.
            let name = mark.to_string();
            svg.label((x + 16.0 + 3.0 * name.len() as f64, HEIGHT - 14.0), 12.0, INK, &name);
        }
        svg.finish()
    }
}

/// The vertical pixel coordinate for a chance of winning from 0 to 1.
fn y(chance: f64) -> f64 {
    BOTTOM - (BOTTOM - TOP) * chance
}

fn draw_scale(svg: &mut Svg) {
    for percent in [0, 25, 50, 75, 100] {
        let y = y(f64::from(percent) / 100.0);
        let shade = if percent == 50 { "#8a8f99" } else { "#e1e3e8" };
        svg.add(format_args!(r#"<path d="M{LEFT} {y}H{RIGHT}" stroke="{shade}"/>"#));
        svg.label((LEFT - 26.0, y), 11.0, INK, &format!("{percent}%"));
    }
}

fn draw_curve(svg: &mut Svg, places: &[(f64, f64)]) {
    let Some(((left, _), (right, _))) = places.first().zip(places.last()) else { return };
    let points: String = places.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
    svg.add(format_args!(
        r#"<polygon points="{left:.1},{BOTTOM} {points}{right:.1},{BOTTOM}" fill="{INK}" opacity="0.15"/>"#
    ));
    svg.add(format_args!(
        r#"<polyline points="{points}" fill="none" stroke="{INK}" stroke-width="2" stroke-linejoin="round"/>"#
    ));
}

fn draw_dot(svg: &mut Svg, (x, y): (f64, f64), colour: &str) {
    svg.add(format_args!(
        r##"<circle cx="{x:.1}" cy="{y:.1}" r="6" fill="{colour}" stroke="#fff"/>"##
    ));
}
