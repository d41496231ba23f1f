//! Reads the lines that state rules.

use std::str::FromStr;

use super::error::{Fault, ParseError};
use super::pieces::Piece;
use super::rows::{self, Cells, fields, is_padding};
use crate::core::text::trim;
use crate::flip::builder::{MAX_OFFSETS, Reach, RulesetBuilder, check_colour_count};
use crate::flip::buttons::Buttons;
use crate::flip::error::BoardError;
use crate::flip::goal::Goal;
use crate::flip::grid::{Grid, MAX_COLOURS};
use crate::flip::wiring::Stencil;

pub(super) const STENCILS: [(&str, Stencil); 4] = [
    ("cross", Stencil::Cross),
    ("diagonal", Stencil::Diagonal),
    ("knight", Stencil::Knight),
    ("row-column", Stencil::RowColumn),
];
pub(super) const GOALS: [(&str, Goal); 3] =
    [("off", Goal::Off), ("on", Goal::On), ("uniform", Goal::Uniform)];
const NAMES: [(&str, Name); 7] = [
    ("colours", Name::Colours),
    ("colors", Name::Colours),
    ("stencil", Name::Stencil),
    ("wrap", Name::Wrap),
    ("goal", Name::Goal),
    ("lit-only", Name::LitOnly),
    ("button", Name::Button),
];
const REACH: &str = "what a press changes, as a stencil or as buttons,";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Colours,
    Stencil,
    Wrap,
    Goal,
    LitOnly,
    Button,
}

/// The name and the value, if `piece` states an option.
pub(super) fn split(piece: Piece<'_>) -> Option<(Name, Piece<'_>)> {
    let text = piece.text.trim_start_matches(is_padding);
    let text = text.strip_prefix("--").unwrap_or(text);
    let is_gap = |c| is_padding(c) || c == ':' || c == '=';
    let (name, value) = NAMES.iter().find_map(|&(word, name)| {
        let (start, value) = text.split_at_checked(word.len())?;
        let ends = value.chars().next().is_none_or(is_gap);
        (ends && start.eq_ignore_ascii_case(word)).then_some((name, value))
    })?;
    Some((name, piece.part(value.trim_matches(is_gap))))
}

pub(super) fn look_up<T: Clone>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, value)| value.clone())
}

/// The options that a text states, and on which lines.
#[derive(Default)]
pub(super) struct Stated {
    pub(super) options: RulesetBuilder,
    pub(super) goal_holes: Option<Grid>,
    pub(super) lines: Vec<(Name, usize)>,
}

impl Stated {
    pub(super) fn read(&mut self, name: Name, value: Piece<'_>) -> Result<(), ParseError> {
        self.lines.push((name, value.line));
        let options = &mut self.options;
        let repeated = match name {
            Name::Colours => options.colours.replace(colours(value)?).map(|_| "`colours`"),
            Name::Wrap => options.wrap.replace(switch(value)?).map(|_| "`wrap`"),
            Name::LitOnly => options.lit_only.replace(switch(value)?).map(|_| "`lit-only`"),
            Name::Stencil => options.reach.replace(Reach::Stencil(stencil(value)?)).map(|_| REACH),
            Name::Goal => {
                let (goal, holes) = goal(value)?;
                self.goal_holes = holes;
                options.goal.replace(goal).map(|_| "`goal`")
            }
            Name::Button => match options.reach.get_or_insert(Reach::Listed(Buttons::default())) {
                Reach::Listed(buttons) => return button(value, buttons),
                Reach::Stencil(_) => Some(REACH),
            },
        };
        repeated.map_or(Ok(()), |what| Err(value.error(Fault::Repeated(what))))
    }

    /// The line of the `nth` option of this name, from 0.
    pub(super) fn line(&self, name: Name, nth: usize) -> Option<usize> {
        self.lines.iter().filter(|(stated, _)| *stated == name).nth(nth).map(|&(_, line)| line)
    }
}

fn colours(value: Piece<'_>) -> Result<u8, ParseError> {
    let colours = value.text.parse().map_err(|_| value.is_not("a number of colours, 2 to 10"))?;
    check_colour_count(colours).map_err(|error| value.error(error))
}

fn switch(value: Piece<'_>) -> Result<bool, ParseError> {
    let words = [("", true), ("true", true), ("yes", true), ("false", false), ("no", false)];
    look_up(&words, value.text).ok_or_else(|| value.is_not("yes or no; the option can stand alone"))
}

fn stencil(value: Piece<'_>) -> Result<Stencil, ParseError> {
    if let Some(stencil) = look_up(&STENCILS, value.text) {
        return Ok(stencil);
    }
    let words = value.text.split(['(', ')']).flat_map(fields).take(2 * MAX_OFFSETS + 2);
    let numbers = words.map(str::parse).collect::<Result<Vec<i32>, _>>().unwrap_or_default();
    match numbers.as_chunks() {
        (pairs, _) if pairs.len() > MAX_OFFSETS => Err(value.error(BoardError::Offsets)),
        (pairs @ [_, ..], []) => Ok(Stencil::Offsets(pairs.iter().map(|&[x, y]| (x, y)).collect())),
        _ => Err(value.is_not(
            "a stencil: cross, diagonal, knight, row-column, or offsets such as 0,0 1,0 0,-1",
        )),
    }
}

/// The goal, and the holes of its pattern.
fn goal(value: Piece<'_>) -> Result<(Goal, Option<Grid>), ParseError> {
    if let Some(goal) = look_up(&GOALS, value.text) {
        return Ok((goal, None));
    }
    if value.text.is_empty() || rows::is_prose(value.text) {
        return Err(value.is_not("a goal: off, on, uniform, or a pattern such as 010|111|010"));
    }
    let pattern = value.text.split(['|', '/', '\n']).map(|row| value.part(trim(row)));
    let Cells { lights, holes, .. } = rows::read(pattern, MAX_COLOURS)?;
    Ok((Goal::Pattern(lights), holes))
}

fn button(value: Piece<'_>, buttons: &mut Buttons) -> Result<(), ParseError> {
    let light = |word| match str::parse::<u32>(word) {
        Ok(light) => Ok(light as usize),
        Err(_) => Err(value.part(word).is_not("the number of a light, from 0 in reading order")),
    };
    buttons.push(fields(value.text).map(light).collect::<Result<Vec<_>, _>>()?);
    if buttons.is_too_large() { Err(value.error(BoardError::Buttons)) } else { Ok(()) }
}

impl FromStr for Stencil {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        stencil(Piece::whole(text)).map_err(ParseError::without_place)
    }
}

impl FromStr for Goal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match goal(Piece::whole(text)).map_err(ParseError::without_place)? {
            (goal, None) => Ok(goal),
            (_, Some(_)) => Err(Fault::Hole.into()),
        }
    }
}
