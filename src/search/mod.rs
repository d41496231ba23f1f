//! Searches over any puzzle or game that implements the traits.
//!
//! | One line | With options | Needs | Finds |
//! | --- | --- | --- | --- |
//! | [`shortest_path`] | | Two closures | The states of a cheapest solution |
//! | [`bfs`] | [`Bfs`] | [`Puzzle`] | The fewest moves to a solution |
//! | [`bidirectional_bfs`] | [`Bfs`] | [`Rules`], and their reverse | The fewest moves between given states |
//! | [`astar`], [`dijkstra`] | [`AStar`] | [`Puzzle`]; for A\*, a [`Heuristic`] | The cheapest solution |
//! | [`ida_star`] | [`IdaStar`] | [`Puzzle`], [`Heuristic`] | The same, in next to no memory |
//! | [`distances`] | [`Distances`] | [`Rules`] | Every reachable state, with its distance |
//! | [`reach`] | [`Distances`] | [`Rules`] | The same lazily, nearest first |
//! | [`cheapest_paths`] | [`AllPaths`] | [`Puzzle`] | All cheapest solutions, their number and their states |
//! | [`count_paths`] | [`AllPaths`] | [`Puzzle`] | The number of solutions, where paths merge |
//! | [`backtrack`] | [`Backtrack`] | [`Puzzle`] | The first solution, all, or their number |
//! | [`beam`] | [`Beam`] | [`Puzzle`], [`Scorer`] | A solution too deep for the others |
//! | [`alpha_beta`] | [`AlphaBeta`] | [`Game`], [`Scorer`] | The best move and the expected line |
//! | [`mcts`] | [`Mcts`] | [`Game`] | A good move, with or without a scorer |
//! | [`solve`] | [`Solver`] | [`Game`] | The true value of a position, and its best move |
//! | [`retrograde`] | [`Retrograde`] | [`Game`] | The same for every position of a small game |
//!
//! [`puzzle`] and [`rules`] make the traits from closures.
//! The functions of [`laws`] test an implementation of the traits.
//!
//! ```
//! use gridplay::{Puzzle, Rules, search};
//!
//! /// Reach 100 by adding one and by doubling.
//! struct Hundred;
//!
//! impl Rules for Hundred {
//!     type State = u32;
//!     type Move = char;
//!
//!     fn moves(&self, &number: &u32, out: &mut Vec<char>) {
//!         if number < 100 {
//!             out.extend(['+', '*']);
//!         }
//!     }
//!
//!     fn apply(&self, number: &mut u32, step: char) {
//!         *number = if step == '+' { *number + 1 } else { *number * 2 };
//!     }
//! }
//!
//! impl Puzzle for Hundred {
//!     fn is_solved(&self, &number: &u32) -> bool {
//!         number == 100
//!     }
//! }
//!
//! let path = search::bfs(&Hundred, &3).solved().unwrap();
//! assert_eq!(path.moves(), ['*', '*', '*', '+', '*', '*']);
//! assert!(search::bfs(&Hundred, &101).is_unsolvable());
//! ```
//!
//! A node is one move applied. Each search stops at 1 GiB. One that does not keep every state also
//! stops after ten million nodes, or [`solve`] after 200 million, unless you state an effort in its
//! [`Limits`], its depth or its playouts. Depth costs no call stack. Which of several equally good
//! answers is given, and after how many nodes, may change between releases.
//!
//! [`Rules`]: crate::Rules
//! [`Limits`]: crate::Limits
//! [`Heuristic`]: crate::Heuristic
//! [`Puzzle`]: crate::Puzzle
//! [`Game`]: crate::Game
//! [`Scorer`]: crate::Scorer

// Each algorithm has a file or a folder. The searches that remember states (`bfs`, `bidirectional`,
// `best_first`, `beam`, `retrograde`) keep them in `visited`. The searches that make and unmake moves
// (`backtrack`, `alpha_beta`, `mcts`) use a `walk`. `doc_games/` has the rules that several doc
// examples share.
mod alpha_beta;
mod backtrack;
mod beam;
mod best_first;
mod bfs;
mod bidirectional;
mod closures;
mod defaults;
mod ida_star;
pub mod laws;
mod mcts;
mod path;
mod progress;
mod retrograde;
mod visited;
mod walk;

pub use alpha_beta::{AlphaBeta, Analysis, Session, Solution, Solver, Verdict, alpha_beta, solve};
pub use backtrack::{Backtrack, Solutions, backtrack};
pub use beam::{Beam, beam};
pub use best_first::{
    AStar, AllPaths, CheapestPaths, Cycle, DistanceMap, Distances, Reach, astar, cheapest_paths,
    count_paths, dijkstra, distances, reach,
};
pub use bfs::{Bfs, bfs, bidirectional_bfs};
pub use closures::{Choice, FnPuzzle, Successor, puzzle, rules, shortest_path};
pub use ida_star::{IdaStar, ida_star};
pub use mcts::{Mcts, MctsAnalysis, mcts};
pub use path::{Path, Route, Trail};
pub use progress::Progress;
pub use retrograde::{Retrograde, Tablebase, retrograde};
