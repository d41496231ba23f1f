//! The solution with the fewest presses: the minimum-weight word in a coset of a linear `code`.
//!
//! That is NP-hard, so `search` combines several methods. It splits the quiet patterns into
//! `components` that share no button. In each, `information_sets` find and prove light solutions
//! (Brouwer-Zimmermann). Where that would cost too much, `exhaustive` picks the cheapest way to
//! account for every solution:
//!
//! - a Gray code over the coset;
//! - `walsh`, the fast Walsh-Hadamard transform, for two colours;
//! - `parity_classes`, a meet in the middle over a `shortlist` for each of four classes, joined by
//!   the linear maps of `choices`.
//!
//! Before a long proof, belief `propagation` or a `majority` vote guesses the presses that made the
//! board, and ordered statistics decoding turns each guess into a solution.
//!
//! On a huge board, `sample` first decodes a punctured code, whose rows are short.

mod choices;
mod code;
mod components;
mod exhaustive;
mod information_sets;
mod majority;
mod parity_classes;
mod propagation;
mod sample;
mod search;
mod shortlist;
#[cfg(test)]
mod tests;
mod walsh;

pub(super) use code::size_of_span;
pub(super) use search::search;
