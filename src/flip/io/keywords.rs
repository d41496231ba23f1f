//! The keywords of the text format: the names of options, stencils and goals.

use crate::core::span::Span;
use crate::flip::model::{Goal, Stencil};

pub(super) const STENCILS: [(&str, Stencil); 4] = [
    ("cross", Stencil::Cross),
    ("diagonal", Stencil::Diagonal),
    ("knight", Stencil::Knight),
    ("row-column", Stencil::RowColumn),
];
pub(super) const GOALS: [(&str, Goal); 3] =
    [("off", Goal::Off), ("on", Goal::On), ("uniform", Goal::Uniform)];
const NAMES: [(&str, Name); 9] = [
    ("colours", Name::Colours),
    ("colors", Name::Colours),
    ("stencil", Name::Stencil),
    ("wrap", Name::Wrap),
    ("goal", Name::Goal),
    ("lit-only", Name::LitOnly),
    ("lit", Name::Lit),
    ("size", Name::Size),
    ("button", Name::Button),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Colours,
    Stencil,
    Wrap,
    Goal,
    LitOnly,
    Lit,
    Size,
    Button,
}

/// Splits `statement` into an option's name and value, or returns `None` if it is not an option.
pub(super) fn split(statement: Span<'_>) -> Option<(Name, Span<'_>)> {
    NAMES.iter().find_map(|&(word, name)| Some((name, statement.rule(word)?)))
}

pub(super) fn look_up<T: Clone>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, value)| value.clone())
}
