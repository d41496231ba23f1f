//! Boards as linear systems, modulo the number of colours.
//!
//! Presses commute, so a solution is a press count for each button. The presses that change nothing
//! are the *quiet patterns*, the null space of the system. A board's solutions are a `particular`
//! one plus each quiet pattern, which `gray_code` enumerates. The particular solution is
//! *canonical*: it is reduced by the quiet patterns in echelon form, at their *pivot* buttons. So
//! making one of its presses leaves the particular solution of the resulting board.
//!
//! The `system` is set up once for a ruleset and cached there, in one of these forms:
//!
//! - `classic`: light chasing, and a congruence of Fibonacci polynomials over GF(2) (`poly`).
//! - `general`: light chasing along any wiring (`chase`, `batches`), then Gaussian elimination to
//!   the Howell form (`howell`, `ring`) for the few presses that chasing leaves free.
//! - `islands`: a general system for each connected component of the wiring.
//!
//! Two-colour boards of up to 64 cells bypass the system: `small` solves them by the Method of Four
//! Russians (`xor_basis`).

mod batches;
mod chase;
mod classic;
mod general;
mod gray_code;
mod howell;
mod islands;
mod particular;
mod poly;
mod ring;
mod small;
mod system;
pub(super) mod xor_basis;

pub(super) use gray_code::GrayCode;
pub(super) use howell::clear_column;
pub(super) use particular::{Particular, particular};
pub(super) use ring::{BLOCK_BYTES, Block, Ring, Row};
pub(super) use small::Small;
pub(super) use system::System;
pub(crate) use system::{small, system};
