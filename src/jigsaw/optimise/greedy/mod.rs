//! Builds a first layout greedily, in linear time, with as many pieces as the border rule allows.
//!
//! `starts` tries a few first pieces, `growth` adds pieces that fit their neighbours, and `fill`
//! puts the rest in the empty cells by a maximum bipartite matching. Where shapes seldom repeat, as
//! in a real jigsaw that has lost a few pieces, no further search is needed.

mod fill;
mod growth;
mod starts;

pub(super) use fill::fill;
pub(super) use starts::grow;
