//! The words that state rules.

use super::fields::is_padding;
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
const NAMES: [(&str, Name); 7] = [
    ("colours", Name::Colours),
    ("colors", Name::Colours),
    ("stencil", Name::Stencil),
    ("wrap", Name::Wrap),
    ("goal", Name::Goal),
    ("lit-only", Name::LitOnly),
    ("button", Name::Button),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Name {
    Colours,
    Stencil,
    Wrap,
    Goal,
    LitOnly,
    Button,
}

/// The name and the value, if `statement` states an option.
pub(super) fn split(statement: Span<'_>) -> Option<(Name, Span<'_>)> {
    let text = statement.text.trim_start_matches(is_padding);
    let text = text.strip_prefix("--").unwrap_or(text);
    let is_gap = |c| is_padding(c) || c == ':' || c == '=';
    let (name, value) = NAMES.iter().find_map(|&(word, name)| {
        let (start, value) = text.split_at_checked(word.len())?;
        let ends = value.chars().next().is_none_or(is_gap);
        (ends && start.eq_ignore_ascii_case(word)).then_some((name, value))
    })?;
    Some((name, statement.part(value.trim_matches(is_gap))))
}

pub(super) fn look_up<T: Clone>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, value)| value.clone())
}
