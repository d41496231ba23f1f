//! Exact, fast solvers for puzzles and board games.
//!
//! | Module | What it is for | In one line |
//! | --- | --- | --- |
//! | [`flip`] | The flip game and the Lights Out family | [`flip::solve`] |
//! | [`jigsaw`] | Jigsaws and other edge-matching puzzles | [`jigsaw::solve`] |
//! | [`connect6`] | A Connect6 board, prover and engine | [`connect6::best`] |
//! | [`search`] | Your own puzzle or game, through [`Rules`] | [`search::bfs`] |
//!
//! ```
//! # #[cfg(all(feature = "flip", feature = "jigsaw", feature = "connect6"))] {
//! use gridplay::{connect6, flip, jigsaw};
//!
//! let lights: flip::Board = "bwwb/bbwb/bwwb/bwww".parse()?;
//! assert_eq!(flip::solve(&lights).solved().unwrap().presses(), 4);
//!
//! let pieces: jigsaw::Puzzle = "0 0 0 -1 \n 0 1 0 0".parse()?;
//! assert!(jigsaw::solve(&pieces).is_solved());
//!
//! let mut game: connect6::Board = "j10 k11 l10".parse()?;
//! game.play(connect6::best(&game)?.turn())?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The same words everywhere
//!
//! - Boards, puzzles and records are read with `parse`, written with `Display` and drawn with
//!   `to_svg`. [`formats`] has their text and `serde` forms.
//! - Each one-line call has a builder beside it for its options, and bounds that make it end. An
//!   option or a limit that you leave unset keeps its default.
//! - All long work takes [`Limits`]: nodes, time, memory and a [`Cancel`] token. A method that ends
//!   in `_with_progress` calls back on your thread.
//! - An [`Outcome`] tells solved, proved impossible and stopped apart.
//! - A [`Scorer`] judges for the first player, and an analysis scores for the side to move.
//! - With one thread and no time limit, a result depends only on the input and the seed.
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! | --- | --- | --- |
//! | `flip`, `jigsaw`, `connect6` | Yes | That module |
//! | `parallel` | Yes | Threads. Without it, `threads` options are accepted and one is used. |
//! | `serde` | No | Boards, puzzles, solutions, records and analyses, checked on the way in |
//! | `json` | No | The reader of measured jigsaw pieces, `jigsaw::MeasuredList`. It turns on `serde`. |
//! | `image` | No | PNG, JPEG and TIFF files for `jigsaw::Image`. Raw pixels do not need it. |
//! | `cli` | No | The `gridplay` command, and all of the above |
//!
//! # Stability
//!
//! A program that follows the manual keeps working, or the changelog has its upgrade step. Stored text
//! and `serde` forms keep opening, and a generator's seed keeps giving the same puzzle. A release may
//! change which of equally good answers is given, node counts, the wording of errors, pictures, and how
//! the Connect6 engine plays.

#![cfg_attr(docsrs, feature(doc_cfg))]
// Each game uses only some of the private helpers, so a build without all of these features has
// unused ones.
#![cfg_attr(
    not(all(feature = "flip", feature = "jigsaw", feature = "connect6", feature = "parallel")),
    allow(dead_code, rustdoc::broken_intra_doc_links)
)]

mod core;
#[cfg(all(doctest, feature = "cli"))]
mod manual;

#[cfg(feature = "connect6")]
pub mod connect6;
#[cfg(feature = "flip")]
pub mod flip;
#[cfg(feature = "jigsaw")]
pub mod jigsaw;
pub mod search;

/// The text forms and `serde` forms. This module is only a page of the docs.
///
/// [The rules]: flip::RulesetBuilder
/// [link of the Eternity II viewer]: jigsaw::Layout::to_link
///
#[doc = include_str!("../docs/formats.md")]
#[cfg(doc)]
pub mod formats {}

pub use self::core::count::{Count, ParseCountError};
pub use self::core::game::{Game, Scorer};
pub use self::core::grid::{Cell, ParseSizeError, Size};
pub use self::core::limits::{Cancel, Limits, Stop};
pub use self::core::names::ParseNameError;
pub use self::core::note::Note;
pub use self::core::outcome::{Never, Outcome, Reason, Unsolved};
pub use self::core::player::{Player, Status};
pub use self::core::score::Score;
pub use self::core::traits::{Heuristic, IllegalMove, Puzzle, Rules, Undo};
