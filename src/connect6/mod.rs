//! Connect6: a board, a line scorer, a prover of forced wins and an engine.
//!
//! Black places one stone, and then each side two. Six or more in a line wins; a full board draws.
//!
//! ```
//! use gridplay::connect6::{self, Board};
//!
//! let mut board: Board = "j10 k11 l10".parse()?;
//! let analysis = connect6::best(&board)?;
//! board.play(analysis.turn())?;
//! println!("{analysis}\n{board}");
//! assert_eq!(board.stones().len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - A [`Board`] is a position with its history: checked play, undo, a hash and its [`Threats`]. A
//!   [`Setup`] makes any position, and a [`Record`] adds the players, event and result.
//! - [`best`] and [`Engine`] choose a turn, with a learned evaluator or a scorer of your own. A
//!   [`Bot`] plays whole games by a clock, and [`annotate`] finds a game's mistakes.
//! - [`prove`] and [`Prover`] find wins by double threats, as a [`Proof`] that can be checked.
//! - [`solve`] and [`Solver`] find any forced win, as a [`Strategy`] that can be checked and played.
//! - [`book_win`] looks up White's first turn in the opening book, from which the engine plays.
//! - [`Evaluator`] is the learned evaluator, and [`LineScorer`] the plain one. With [`Connect6`], the
//!   rules as a [`Game`](crate::Game) whose moves are single stones, they work in the generic
//!   [`search`](crate::search).
//!
//! This module needs the feature `connect6`, which is on by default. [Formats](crate::formats#connect6-records) has
//! its text and `serde` forms.
//!
//! The engine's play and scores, which proof is found, and node counts may change between releases.
//! The line score and the record forms will not.

mod book;
mod engine;
mod io;
mod line_scorer;
mod model;
mod prover;
mod solver;

pub use book::{BookWin, book_win};
#[cfg(feature = "lab")]
#[doc(hidden)]
pub use engine::lab;
pub use engine::{
    Analysis, Annotation, Annotator, Bot, Choice, Engine, Evaluator, Level, Mark, TurnReview,
    annotate, best,
};
pub use io::{Form, ParseError, Record, RecordReader, Records, WriteError};
pub use line_scorer::LineScorer;
pub use model::{
    BLACK, Board, Connect6, NotationError, PlayError, Point, Run, Setup, SetupError, Symmetry,
    Threats, Turn, WHITE,
};
pub use prover::{NoWin, Progress, Proof, ProofError, Prover, prove};
pub use solver::{Solver, SolverProgress, Strategy, StrategyError, Verdict, solve};
