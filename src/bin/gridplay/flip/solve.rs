//! `gridplay flip solve`.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridplay::flip::{Board, Grid, Impossible, Method, Ruleset, RulesetBuilder, Solution, Solver};
use gridplay::{Cell, Count, Outcome, Stop};
use serde::{Serialize, Serializer};

use super::rules::Rules;
use crate::input::{Input, batch_lines};
use crate::limits::{LimitOptions, Workers};
use crate::output::{Answer, Output, Unfinished, print_notes};
use crate::progress::Progress;

/// The default time limit of the search for the fewest presses, as the help of `--any` states it.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const METHODS: [&str; 2] = ["auto", "bfs"];

#[derive(Debug, clap::Args)]
pub struct Solve {
    #[command(flatten)]
    input: Input,
    /// Take any solution, instead of seeking the fewest presses for up to 10 seconds
    #[arg(long)]
    any: bool,
    /// How to solve: auto is linear algebra, at any size, and for lit-only rules a search guided by
    /// it; bfs is breadth-first search, for small boards
    #[arg(long, ignore_case = true, default_value_t)]
    #[arg(value_parser = PossibleValuesParser::new(METHODS).try_map(|name| name.parse::<Method>()))]
    method: Method,
    /// Also give the nullity of the press matrix and, unless only lit cells may be pressed, the
    /// number of solutions
    #[arg(long)]
    count: bool,
    /// Read one board a line, with / between its rows, and answer each on one line
    #[arg(long)]
    batch: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    rules: Rules,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let text = self.input.read()?;
        let limits = self.limits.of_case((!self.any).then_some(DEFAULT_TIME));
        let solver =
            Solver::new().method(self.method).any(self.any).seed(self.workers.seed).limits(limits);
        let builder = self.rules.builder();
        let mut count_stop = None;
        let mut report = |board: Board| {
            // The solutions are counted before the search for the fewest presses, so that
            // interrupting a long search does not lose the count.
            let count = self.count.then(|| solver.count(&board).ok()).flatten();
            let nullity = self.count.then(|| solver.nullity(board.rules()));
            let stop = count.as_ref().and_then(Outcome::stopped);
            count_stop = count_stop.or(stop).or(nullity.and_then(Result::err));
            let outcome =
                if self.batch { solver.solve(&board) } else { solve_with_spinner(&solver, &board) };
            let count = count.and_then(Outcome::solved);
            Report { board, outcome, count, nullity: nullity.and_then(Result::ok) }
        };
        if self.batch {
            let mut last_rules = None;
            let cases = batch_lines(&text).filter(|(_, line)| !line.trim_start().starts_with("//"));
            self.output.print_batch(cases.map(|(number, line)| {
                let board = parse_line(builder.clone(), line, number);
                let board = board.and_then(|board| with_shared_rules(board, &mut last_rules));
                (number, board.map(&mut report))
            }))?;
        } else {
            let board = print_notes(builder.parse_with_notes(&text)?);
            drop(text);
            self.output.print(&report(board))?;
        }
        match count_stop {
            Some(stop) => bail!(Unfinished(format!("The count is missing: {stop}"))),
            None => Ok(()),
        }
    }
}

fn solve_with_spinner(solver: &Solver, board: &Board) -> Outcome<Solution, Impossible> {
    let spinner = Progress::spinner();
    solver.solve_with_progress(board, |progress| {
        spinner.show(0.0, || match progress.presses {
            Some(presses) => format!("{presses} presses so far"),
            None => format!("{} nodes", progress.nodes),
        });
    })
}

/// Parses one line of a batch as a board. Errors and printed notes refer to line `number`.
fn parse_line(builder: RulesetBuilder, line: &str, number: usize) -> Result<Board> {
    let (board, notes) = builder.parse_with_notes(line).map_err(|error| error.at_line(number))?;
    Ok(print_notes((board, notes.into_iter().map(|note| note.at_line(number)).collect())))
}

/// If `board` has the same rules as `last`, the previous board's ruleset, rebuilds it on `last` to
/// reuse the linear system cached there. Otherwise stores the board's ruleset in `last`.
fn with_shared_rules(board: Board, last: &mut Option<Ruleset>) -> Result<Board> {
    match last {
        Some(rules) if rules == board.rules() => Ok(Board::new(rules, board.lights().clone())?),
        _ => {
            *last = Some(board.rules().clone());
            Ok(board)
        }
    }
}

struct Report {
    board: Board,
    outcome: Outcome<Solution, Impossible>,
    count: Option<Count>,
    nullity: Option<usize>,
}

impl Report {
    fn solution(&self) -> Option<&Solution> {
        self.outcome.as_ref().best()
    }

    fn impossible(&self) -> Option<&Impossible> {
        self.outcome.as_ref().unsolvable()
    }

    /// The solution's presses in sequence, if only lit cells may be pressed. Otherwise `None`,
    /// since the order does not matter.
    fn order(&self) -> Option<Vec<Cell>> {
        self.solution().filter(|_| self.board.rules().is_lit_only()).map(|s| s.moves().collect())
    }
}

impl Answer for Report {
    fn headline(&self) -> String {
        match (self.solution(), self.outcome.stopped()) {
            (Some(solution), _) => solution.presses().to_string(),
            (None, Some(reason)) => format!("Stopped: {reason}"),
            (None, None) => "Impossible".into(),
        }
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(solution) = self.solution() {
            writeln!(out, "{solution}")?;
            match self.outcome.stopped() {
                Some(reason) => writeln!(out, "Fewer presses may do: {reason}.")?,
                None if !solution.is_optimal() => writeln!(out, "Fewer presses may do.")?,
                None => {}
            }
        }
        if let Some(order) = self.order().filter(|order| !order.is_empty()) {
            let cells: Vec<_> = order.iter().map(Cell::to_string).collect();
            writeln!(out, "In this order, as (column, row) from 0: {}", cells.join(" "))?;
        }
        match self.impossible().map(Impossible::witness) {
            Some(Some(witness)) => writeln!(
                out,
                "{witness}\nWith these weights, no press changes the sum of the lights modulo {}, \
                 and the goal has another sum.",
                self.board.rules().colours()
            )?,
            Some(None) => writeln!(out, "No state within reach meets the goal.")?,
            None => {}
        }
        self.count.iter().try_for_each(|count| writeln!(out, "Solutions: {count}"))?;
        self.nullity.iter().try_for_each(|nullity| writeln!(out, "Nullity: {nullity}"))
    }

    fn json(&self) -> impl Serialize {
        let solution = self.solution();
        let impossible = self.impossible();
        Json {
            status: match (solution, impossible) {
                (Some(_), _) => "solved",
                (None, Some(_)) => "unsolvable",
                (None, None) => "stopped",
            },
            presses: solution.map(Solution::presses),
            optimal: solution.map(Solution::is_optimal),
            grid: solution.map(|solution| Rows(solution.grid())),
            order: self.order(),
            witness: impossible
                .and_then(Impossible::witness)
                .map(|witness| Rows(witness.weights())),
            limit: self.outcome.stopped(),
            count: self.count.as_ref(),
            nullity: self.nullity,
        }
    }

    fn svg(&self) -> Result<String> {
        Ok(match (self.solution(), self.impossible().and_then(Impossible::witness)) {
            (Some(solution), _) => solution.to_svg(&self.board),
            (None, Some(witness)) => witness.to_svg(&self.board),
            (None, None) => self.board.to_svg(),
        })
    }
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    presses: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    optimal: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grid: Option<Rows<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<Rows<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<&'a Count>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nullity: Option<usize>,
}

/// Serialises a grid as a list of strings, one for each row.
struct Rows<'a>(&'a Grid);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.to_string().lines())
    }
}
