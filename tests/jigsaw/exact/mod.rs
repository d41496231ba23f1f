//! The exact solver.

mod assembly;
mod counts;
mod limits;
mod reasons;
