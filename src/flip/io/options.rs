//! Reads the lines that state rules.

use std::str::FromStr;

use super::error::{Fault, ParseError, is_not};
use super::fields::fields;
use super::keywords::{GOALS, Name, STENCILS, look_up};
use super::rows::{self, Cells};
use crate::core::span::Span;
use crate::core::text::trim;
use crate::flip::model::bounds::{MAX_COLOURS, MAX_OFFSETS};
use crate::flip::model::{
    BoardError, Buttons, Goal, Grid, Reach, RulesetBuilder, Stencil, check_colour_count,
};

const REACH: &str = "what a press changes, as a stencil or as buttons,";

/// The options that a text states.
#[derive(Default)]
pub(super) struct Stated {
    pub(super) options: RulesetBuilder,
    pub(super) goal_holes: Option<Grid>,
}

impl Stated {
    pub(super) fn read(&mut self, name: Name, value: Span<'_>) -> Result<(), ParseError> {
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
        repeated.map_or(Ok(()), |what| Err(Fault::Repeated(what).on(value)))
    }
}

fn colours(value: Span<'_>) -> Result<u8, ParseError> {
    let colours = value.text.parse().map_err(|_| is_not(value, "a number of colours, 2 to 10"))?;
    check_colour_count(colours).map_err(|error| Fault::Board(error).on(value))
}

fn switch(value: Span<'_>) -> Result<bool, ParseError> {
    let words = [("", true), ("true", true), ("yes", true), ("false", false), ("no", false)];
    look_up(&words, value.text)
        .ok_or_else(|| is_not(value, "yes or no; the option can stand alone"))
}

fn stencil(value: Span<'_>) -> Result<Stencil, ParseError> {
    if let Some(stencil) = look_up(&STENCILS, value.text) {
        return Ok(stencil);
    }
    let words = value.text.split(['(', ')']).flat_map(fields).take(2 * MAX_OFFSETS + 2);
    let numbers = words.map(str::parse).collect::<Result<Vec<i32>, _>>().unwrap_or_default();
    match numbers.as_chunks() {
        (pairs, _) if pairs.len() > MAX_OFFSETS => Err(Fault::Board(BoardError::Offsets).on(value)),
        (pairs @ [_, ..], []) => Ok(Stencil::Offsets(pairs.iter().map(|&[x, y]| (x, y)).collect())),
        _ => Err(is_not(
            value,
            "a stencil: cross, diagonal, knight, row-column, or offsets such as 0,0 1,0 0,-1",
        )),
    }
}

/// The goal, and the holes of its pattern.
fn goal(value: Span<'_>) -> Result<(Goal, Option<Grid>), ParseError> {
    if let Some(goal) = look_up(&GOALS, value.text) {
        return Ok((goal, None));
    }
    if value.text.is_empty() || rows::is_prose(value.text) {
        return Err(is_not(value, "a goal: off, on, uniform, or a pattern such as 010|111|010"));
    }
    let pattern = value.text.split(['|', '/', '\n']).map(|row| value.part(trim(row)));
    let Cells { lights, holes, .. } = rows::read(pattern, MAX_COLOURS)?;
    Ok((Goal::Pattern(lights), holes))
}

fn button(value: Span<'_>, buttons: &mut Buttons) -> Result<(), ParseError> {
    let light = |word| match str::parse::<u32>(word) {
        Ok(light) => Ok(light as usize),
        Err(_) => Err(is_not(value.part(word), "the number of a light, from 0 in reading order")),
    };
    buttons.push(fields(value.text).map(light).collect::<Result<Vec<_>, _>>()?);
    if buttons.is_too_large() { Err(Fault::Board(BoardError::Buttons).on(value)) } else { Ok(()) }
}

impl FromStr for Stencil {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        stencil(Span::whole(trim(text))).map_err(ParseError::without_place)
    }
}

impl FromStr for Goal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match goal(Span::whole(trim(text))).map_err(ParseError::without_place)? {
            (goal, None) => Ok(goal),
            (_, Some(_)) => Err(Fault::Hole.into()),
        }
    }
}
