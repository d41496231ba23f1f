//! A first layout, in linear time, with as many pieces as the border rule allows.
//!
//! `starts` tries a few first pieces, `growth` adds what fits, and `fill` puts the rest anywhere, as
//! a maximum `matching` shares them out. Where shapes seldom repeat, as in a box that has lost a
//! few pieces, that is all that it takes.

mod fill;
mod growth;
mod matching;
mod starts;

pub(super) use fill::fill;
pub(super) use starts::grow;
