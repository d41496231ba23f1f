//! The engine's options that its search reads.

use std::fmt;
use std::sync::Arc;

use super::levels::Level;
use super::nnue::Network;
use super::params::{MAX_DEPTH, Params};
use crate::Scorer;
use crate::connect6::model::Connect6;

/// The most noise, in points of score, that a non-zero seed adds to an evaluation. That is 1.5% of
/// winning chance: enough to vary the choice among turns that are about equally good.
const SEED_NOISE: i32 = 12;

pub(super) type OwnScorer = Box<dyn Scorer<Connect6>>;

/// Makes a copy of the user's scorer for each thread of each search.
#[derive(Clone)]
pub(super) struct ScorerSource(pub(super) Arc<dyn Fn() -> OwnScorer + Send + Sync>);

impl fmt::Debug for ScorerSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ScorerSource")
    }
}

#[derive(Clone, Debug)]
pub(super) struct Options {
    pub(super) level: Level,
    /// The depth limit in turns, if the caller has stated one.
    pub(super) max_depth: Option<usize>,
    pub(super) threat_search: bool,
    pub(super) book: bool,
    /// Whether the root first runs the prover for a win by double threats. A caller that has just
    /// done so turns it off.
    pub(super) root_prover: bool,
    pub(super) choices: usize,
    pub(super) seed: u64,
    pub(super) scorer: Option<ScorerSource>,
    pub(super) params: Params,
    /// Weights that replace the built-in ones, for the trainer and the match runner.
    pub(super) network: Option<Arc<Network>>,
}

impl Options {
    pub(super) const DEFAULT: Self = Self {
        level: Level::Full,
        max_depth: None,
        threat_search: true,
        book: true,
        root_prover: true,
        choices: 1,
        seed: 0,
        scorer: None,
        params: Params::TUNED,
        network: None,
    };

    pub(super) fn depth(&self) -> usize {
        self.max_depth.unwrap_or(MAX_DEPTH).clamp(1, self.level.handicap().depth)
    }

    pub(super) fn noise(&self) -> i32 {
        self.level.handicap().noise.max(if self.seed == 0 { 0 } else { SEED_NOISE })
    }

    pub(super) fn uses_book(&self) -> bool {
        self.book && self.level == Level::Full
    }

    pub(super) const fn searches_threats(&self) -> bool {
        self.threat_search && self.level.handicap().sees_threats
    }
}
