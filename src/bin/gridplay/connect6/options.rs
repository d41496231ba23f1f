//! The options that several subcommands share.

use std::time::Duration;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use gridplay::Limits;
use gridplay::connect6::{Engine, Level, ParseError, Record};

use crate::input::{Input, batch_lines};
use crate::limits::{Workers, mebibytes};
use crate::output::{Answer, Output};

pub const USUAL_TIME: Duration = Duration::from_secs(1);
const NAMES: [&str; 5] = ["beginner", "easy", "medium", "hard", "full"];
const LEVELS: [Level; 5] = [Level::Beginner, Level::Easy, Level::Medium, Level::Hard, Level::Full];

pub fn in_range(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

/// Parses one of `names`, in any case, as the value at the same index.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    names: [&'static str; N],
    values: [T; N],
) -> impl TypedValueParser<Value = T> {
    let index = move |word: String| names.iter().position(|name| name.eq_ignore_ascii_case(&word));
    PossibleValuesParser::new(names).map(move |word| values[index(word).unwrap_or(0)])
}

#[derive(Debug, clap::Args)]
pub struct BoardSize {
    /// The board has N by N points, 6 to 19 [default: as the record says, or 19]
    #[arg(long, value_name = "N", value_parser = in_range(6, 19))]
    size: Option<usize>,
}

impl BoardSize {
    pub fn parse(&self, text: &str) -> Result<Record> {
        Ok(self.size.map_or_else(|| text.parse(), |size| Record::parse_with_size(text, size))?)
    }
}

/// Where records come from, and where their answers go.
#[derive(Debug, clap::Args)]
pub struct Cases {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    size: BoardSize,
    /// Take the position after the record's first N stones
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
    /// Read one record a line, and answer each on one line
    #[arg(long)]
    pub batch: bool,
    #[command(flatten)]
    output: Output,
}

impl Cases {
    pub fn answer_each<A: Answer>(&self, answer: impl Fn(Record) -> Result<A>) -> Result<()> {
        let text = self.input.read()?;
        let answer = |text: &str| answer(self.cut(self.size.parse(text)?)?);
        if self.batch {
            let case = |(number, line)| (number, answer(line).map_err(|e| at_line(e, number)));
            self.output.print_batch(batch_lines(&text).map(case))
        } else {
            self.output.print(&answer(&text)?)
        }
    }

    fn cut(&self, record: Record) -> Result<Record> {
        let Some(wanted) = self.stones else { return Ok(record) };
        let mut board = record.board().clone();
        let played = board.stones().len();
        anyhow::ensure!(wanted <= played, "--stones is {wanted}, but the record has only {played}");
        while board.stones().len() > wanted {
            board.undo();
        }
        Ok(record.with_board(board))
    }
}

/// Makes an error in one line of a batch name that line, where the reader saw it as line 1.
fn at_line(mut error: anyhow::Error, number: usize) -> anyhow::Error {
    use ParseError::{Illegal, Notation, OutOfTurn, Setup, Syntax, TooManyNotes};
    match error.downcast_mut() {
        Some(Syntax { line, .. } | Notation { line, .. } | Illegal { line, .. }) => *line = number,
        Some(OutOfTurn { line, .. } | Setup { line, .. } | TooManyNotes { line }) => *line = number,
        _ => return error.context(format!("line {number}")),
    }
    error
}

/// How long a search may take.
#[derive(Debug, clap::Args)]
pub struct Budget {
    /// Think for at most MS milliseconds [default: 1000 a turn, 800 on Botzone, 10000 a proof]
    #[arg(long, value_name = "MS")]
    millis: Option<u64>,
    /// Search about N positions; without --millis, one thread repeats its result exactly
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
}

impl Budget {
    /// Adds the budget to `limits`, or `default_time` if there is none.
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
    /// Look at most N turns ahead
    #[arg(long, value_name = "N", value_parser = in_range(1, 361))]
    depth: Option<usize>,
    /// How well to play
    #[arg(long, ignore_case = true, default_value = "full", value_parser = one_of(NAMES, LEVELS))]
    level: Level,
    /// Keep the engine's tables within MB mebibytes
    #[arg(long, value_name = "MB", default_value_t = 32, value_parser = in_range(0, 1 << 20))]
    table: usize,
    #[command(flatten)]
    pub workers: Workers,
}

impl Strength {
    pub fn engine(&self, default_time: Duration, limits: Limits) -> Engine {
        // The table's size is the only bound on memory.
        let engine = Engine::new()
            .limits(self.budget.within(limits.memory(usize::MAX), default_time))
            .level(self.level)
            .table_size(mebibytes(self.table))
            .threads(self.workers.threads)
            .seed(self.workers.seed);
        self.depth.into_iter().fold(engine, Engine::depth)
    }
}
