//! Makes solvable boards from a seed.
//!
//! `builder` has the options. `scrambler` takes presses back from the goal, and hill-climbs to an
//! exact number of presses. `levels` goes through the seeds, and drops each board whose canonical
//! form under the `symmetries` of the rules it has met. Where either of them finds nothing for long,
//! `census` counts the boards by breadth-first search, to show that there is none.

mod builder;
mod census;
mod error;
mod levels;
mod scrambler;
mod symmetries;

pub use builder::Generator;
pub use error::GenerateError;
pub use levels::Levels;
