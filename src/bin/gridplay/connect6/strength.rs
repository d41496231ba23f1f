//! The options that say how well and how long the engine plays.
//!
//! This file imports no other module of the command, so that `gridplay-engine` and
//! `gridplay-botzone` can include it.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use gridplay::Limits;
use gridplay::connect6::{Engine, Level};

const LEVELS: [&str; 5] = ["beginner", "easy", "medium", "hard", "full"];

pub fn in_range(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

/// How long a search may take.
#[derive(Debug, clap::Args)]
pub struct Budget {
    /// Think for at most MS milliseconds [default: 1000 a turn, 800 on Botzone, 10000 a proof or an
    /// annotation]
    #[arg(long, value_name = "MS")]
    millis: Option<u64>,
    /// Search about N positions; with one thread and no --millis, the result is reproducible
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
}

impl Budget {
    /// Adds `--millis` and `--nodes` to `limits`. If neither is given, the time limit is
    /// `default_time`.
    pub fn within(&self, limits: Limits, default_time: Duration) -> Limits {
        match (self.millis.map(Duration::from_millis), self.nodes) {
            (Some(time), Some(nodes)) => limits.time(time).nodes(nodes),
            (None, Some(nodes)) => limits.nodes(nodes),
            (time, None) => limits.time(time.unwrap_or(default_time)),
        }
    }
}

/// How the engine plays.
#[derive(Debug, clap::Args)]
pub struct Strength {
    #[command(flatten)]
    budget: Budget,
    /// Look at most N turns ahead; this lifts the default time limit of `best`
    #[arg(long, value_name = "N", value_parser = in_range(1, 361))]
    pub depth: Option<usize>,
    /// How well to play
    #[arg(long, ignore_case = true, default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(LEVELS).try_map(|name| name.parse::<Level>()))]
    level: Level,
    /// Do not use the opening book, which applies only at --level full on 19x19
    #[arg(long)]
    no_book: bool,
    /// Keep the engine's tables within MB mebibytes
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = in_range(0, 1 << 20))]
    table: usize,
    /// Search on N threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = in_range(1, 256))]
    threads: usize,
    /// Any seed but 0 varies the opening, and the choice among turns that are about as good; with
    /// 0, `play` takes a seed from the clock
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl Strength {
    pub fn engine(&self, default_time: Duration, limits: Limits) -> Engine {
        // The library's default memory limit is lifted, so that `--table` alone bounds the memory.
        let engine = Engine::new()
            .limits(self.budget.within(limits.memory(usize::MAX), default_time))
            .level(self.level)
            .book(!self.no_book)
            .table_size(self.table.saturating_mul(1 << 20))
            .threads(self.threads)
            .seed(self.seed);
        self.depth.into_iter().fold(engine, Engine::depth)
    }
}
