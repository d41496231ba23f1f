//! Lit-only rules, under which the order of presses matters.
//!
//! A sequence of presses, counted modulo the number of colours, is a solution of the *free* game,
//! in which any cell can be pressed. So a search starts from a free solution, as the presses that
//! are *owed* (`position`). Pressing a lit cell that is owed pays one off. Any other press is a
//! *detour*, which has to be made up to a full cycle of colours.
//!
//! `search` splits a board into `part`s, its islands. For each, `greedy` finds some solution, and
//! `ida_star` the shortest: IDA* from all light free solutions (`roots`), with a transposition
//! table (`dead_ends`) and the lower bound of `parity`. Breadth-first search proves what those
//! cannot.

mod bit_set;
mod dead_ends;
mod greedy;
mod ida_star;
mod parity;
mod part;
mod position;
mod roots;
mod search;

pub(super) use search::{construct, search};
