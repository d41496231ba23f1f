//! Boards as linear systems, modulo the number of colours.
//!
//! Presses commute, so a solution is how often to press each button. The presses that change
//! nothing are the *quiet patterns*, the null space of the system. A board's solutions are a
//! `particular` one plus each quiet pattern, which `gray_code` enumerates. The particular solution
//! is *canonical*: it is reduced by the quiet patterns in echelon form, at their *pivot* buttons.
//! Without one of its presses, it is thus the particular solution of the board after that press.
//!
//! The `system` is set up once for a set of rules (`prepared`), in one of these forms:
//!
//! - `classic`: light chasing, and a congruence of Fibonacci polynomials over GF(2) (`poly`).
//! - `general`: light chasing along any wiring (`chase`, `batches`), then Gaussian elimination to
//!   the Howell form (`howell`, `ring`) for the few presses that chasing leaves free.
//! - `islands`: a general system for each connected component of the wiring (`graph`).
//!
//! Boards that fit a word bypass it: `small` solves them by the Method of Four Russians
//! (`xor_basis`).

mod batches;
mod chase;
mod classic;
mod general;
mod graph;
mod gray_code;
mod howell;
mod islands;
mod particular;
mod poly;
mod prepared;
mod ring;
mod small;
mod system;
pub(super) mod xor_basis;

pub(super) use gray_code::GrayCode;
pub(super) use howell::clear_column;
pub(super) use particular::{Particular, particular};
pub(crate) use prepared::{small, system};
pub(super) use ring::{BLOCK_BYTES, Block, Ring, Row};
pub(super) use small::Small;
pub(super) use system::System;
