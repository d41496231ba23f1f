//! Makes solvable boards from a seed.
//!
//! `builder` has the options. `scrambler` undoes random presses from the goal, and hill-climbs to
//! an exact number of presses. `levels` goes through the seeds, and skips each board whose
//! canonical form under the `symmetries` of the rules has been seen before. When either search
//! stays unsuccessful, `deferred_bfs` counts all boards, which can prove that none is left to find.

mod builder;
mod deferred_bfs;
mod levels;
mod scrambler;
mod symmetries;

pub use builder::Generator;
pub use levels::Levels;
pub use scrambler::GenerateError;
