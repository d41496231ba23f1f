//! Parses the option lines of a board's text, such as `colours 3`.

use std::str::FromStr;

use super::alphabet::{Alphabet, EMOJI_STYLE, is_prose};
use super::error::{Fault, MAX_SCATTERED_WIRES, MAX_WIRES_ON_A_LINE, ParseError, is_not};
use super::fields::{fields, size_in};
use super::keywords::{GOALS, Name, STENCILS, look_up};
use super::rows::{self, Cells};
use crate::Size;
use crate::core::note::Notes;
use crate::core::span::Span;
use crate::core::text::trim;
use crate::flip::model::bounds::{MAX_COLOURS, MAX_OFFSETS};
use crate::flip::model::{
    BoardError, Buttons, Goal, Grid, Reach, RulesetBuilder, Stencil, check_colour_count,
};

const REACH: &str = "what a press changes, as a stencil or as buttons,";

/// The options that a text states.
#[derive(Default)]
pub(super) struct Stated<'a> {
    pub(super) options: RulesetBuilder,
    pub(super) size: Option<Size>,
    /// The text of the `goal` option. It cannot be parsed until it is known which character marks a
    /// lit cell.
    pub(super) goal: Option<Span<'a>>,
}

impl<'a> Stated<'a> {
    pub(super) fn read(
        &mut self,
        name: Name,
        value: Span<'a>,
        notes: &mut Notes,
    ) -> Result<(), ParseError> {
        let options = &mut self.options;
        let repeated = match name {
            Name::Colours => options.colours.replace(colours(value)?).map(|_| "`colours`"),
            Name::Wrap => options.wrap.replace(switch(value)?).map(|_| "`wrap`"),
            Name::LitOnly => options.lit_only.replace(switch(value)?).map(|_| "`lit-only`"),
            Name::Lit => options.lit.replace(lit(value)?).map(|_| "`lit`"),
            Name::Size => self.size.replace(size(value)?).map(|_| "`size`"),
            Name::Stencil => options.reach.replace(Reach::Stencil(stencil(value)?)).map(|_| REACH),
            Name::Goal => self.goal.replace(value).map(|_| "`goal`"),
            Name::Button => match options.reach.get_or_insert(Reach::Listed(Buttons::default())) {
                Reach::Listed(buttons) => return button(value, buttons, notes),
                Reach::Stencil(_) => Some(REACH),
            },
        };
        repeated.map_or(Ok(()), |what| Err(Fault::Repeated(what).on(value)))
    }
}

fn lit(value: Span<'_>) -> Result<char, ParseError> {
    let lit = value.text.trim_end_matches(EMOJI_STYLE).parse();
    lit.map_err(|_| is_not(value, "the one character of a lit cell, as in `lit O`"))
}

fn size(value: Span<'_>) -> Result<Size, ParseError> {
    size_in(value.text).ok_or_else(|| is_not(value, "a size, as in `size 5x4`"))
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

/// Parses the value of the option `goal`. Returns the goal, and the holes if it is a pattern with
/// any. A pattern that contains the character `lit` is read with that as its lit cell.
pub(super) fn goal(value: Span<'_>, lit: Option<char>) -> Result<(Goal, Option<Grid>), ParseError> {
    if let Some(goal) = look_up(&GOALS, value.text) {
        return Ok((goal, None));
    }
    let lit = lit.filter(|&lit| value.text.contains(lit));
    if value.text.is_empty() || lit.is_none() && is_prose(value.text) {
        return Err(is_not(value, "a goal: off, on, uniform, or a pattern such as 010|111|010"));
    }
    let pattern = value.text.split(['|', '/', '\n']).map(|row| value.part(trim(row)));
    let Cells { lights, holes, .. } = rows::read(pattern, Alphabet::new(MAX_COLOURS, lit))?;
    Ok((Goal::Pattern(lights), holes))
}

fn button(value: Span<'_>, buttons: &mut Buttons, notes: &mut Notes) -> Result<(), ParseError> {
    let mut words = fields(value.text);
    let mut bad_word = None;
    let wires = words.by_ref().take(MAX_WIRES_ON_A_LINE);
    let repeats = buttons.push(wires.map_while(|word| {
        let wire = wire(word);
        bad_word = wire.is_none().then_some(word);
        wire
    }));
    if let Some(word) = bad_word {
        let expected =
            "the number of a light, from 0 in reading order, or a light and its step, as in 0:-1";
        return Err(is_not(value.part(word), expected));
    }
    let fault = if words.next().is_some() {
        Fault::LongButton
    } else if buttons.bundles() > MAX_SCATTERED_WIRES {
        Fault::ManyWires
    } else if buttons.is_too_large() {
        BoardError::Buttons.into()
    } else {
        if repeats > 0 {
            notes.add(
                value,
                "a light that is listed twice changes once; write 0:2 to advance light 0 by two",
            );
        }
        return Ok(());
    };
    Err(fault.on(value))
}

/// Parses one effect of a button, written `light` or `light:step`: the index of a light, and how
/// many colours a press advances it. The default step is 1.
fn wire(word: &str) -> Option<(usize, i32)> {
    let (light, step) = word.split_once(':').unwrap_or((word, "1"));
    Some((light.parse::<u32>().ok()? as usize, step.parse().ok()?))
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
        match goal(Span::whole(trim(text)), None).map_err(ParseError::without_place)? {
            (goal, None) => Ok(goal),
            (_, Some(_)) => Err(Fault::Hole.into()),
        }
    }
}
