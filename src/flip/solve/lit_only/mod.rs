//! Lit-only rules, under which the order of presses matters.
//!
//! A sequence of presses, counted modulo the number of colours, is a solution of the *free* game,
//! in which any cell can be pressed. So a search starts from a free solution, and calls the presses
//! that it has yet to make *owed* (`position`). Pressing a lit cell that is owed leaves one fewer.
//! Any other press is a *detour*, which must later be completed to a full cycle of colours.
//!
//! `part` splits a board into its connected components. For each, `greedy` finds some solution, and
//! `ida_star` the shortest: IDA* from all short free solutions (`roots`), with a transposition
//! table and the lower bound of `parity`. Breadth-first search decides the remaining cases.

mod bit_set;
mod greedy;
mod ida_star;
mod parity;
mod part;
mod position;
mod roots;

pub(super) use part::{construct, search};
