//! Prints answers for people or as JSON, one at a time or in a batch.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use gridplay::Stop;
use serde::Serialize;
use serde_json::json;

use crate::effort;

/// The answer to one case, in each form that the command can give it.
pub trait Answer {
    /// One line for a person, which is all that a batch prints.
    fn headline(&self) -> String;

    /// Whole lines that follow the headline: a picture, and whatever else there is to say.
    fn details(&self, out: &mut dyn Write) -> io::Result<()>;

    fn json(&self) -> impl Serialize;

    fn svg(&self) -> Result<String>;
}

#[derive(Debug, clap::Args)]
pub struct Output {
    /// Print one JSON object on one line
    #[arg(long)]
    json: bool,
    /// Also draw the answer into FILE
    #[arg(long, value_name = "FILE", value_parser = parse_file)]
    svg: Option<PathBuf>,
}

fn parse_file(text: &str) -> Result<PathBuf, &'static str> {
    if text == "-" { Err("name a file; standard output holds the answer") } else { Ok(text.into()) }
}

impl Output {
    /// Says why a generator made nothing. Unless it is JSON, that goes to standard error, where
    /// no reader of the output takes it for a puzzle.
    pub fn print_nothing_made(&self, limit: Option<Stop>, reason: &str) -> Result<()> {
        let json = match limit {
            _ if !self.json => {
                return Ok(writeln!(io::stderr(), "Nothing was generated: {reason}")?);
            }
            Some(limit) => json!({"status": "stopped", "limit": limit}),
            None => json!({"status": "unsolvable", "reason": reason}),
        };
        Ok(writeln!(io::stdout(), "{json}")?)
    }

    pub fn print(&self, answer: &impl Answer) -> Result<()> {
        // Each is tried whatever becomes of the other, so that a long search is not lost.
        let printed = self.print_text(answer);
        if let Some(path) = &self.svg {
            fs::write(path, answer.svg()?)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(printed?)
    }

    fn print_text(&self, answer: &impl Answer) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        self.write_line(&mut out, answer)?;
        if !self.json {
            answer.details(&mut out)?;
        }
        out.flush()
    }

    /// Answers each line of `text` that is not blank on one line, and fails at the end if any
    /// was bad. Ctrl-C ends the batch after the case in hand.
    pub fn print_batch<A: Answer>(
        &self,
        text: &str,
        mut answer: impl FnMut(&str) -> Result<A>,
    ) -> Result<()> {
        ensure!(self.svg.is_none(), "--svg draws one case, so it cannot go with --batch");
        let mut out = io::stdout().lock();
        let mut bad_lines = Vec::new();
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1_usize..).zip(lines).filter(|(_, line)| !line.trim().is_empty()) {
            match answer(line) {
                Ok(answer) => self.write_line(&mut out, &answer)?,
                Err(error) => {
                    bad_lines.push(number);
                    self.write_error(&mut out, number, &error)?;
                }
            }
            if effort::is_interrupted() {
                break;
            }
        }
        match bad_lines[..] {
            [] => Ok(()),
            [line] => anyhow::bail!("line {line} is bad"),
            [first, ..] => anyhow::bail!("{} lines are bad, from line {first}", bad_lines.len()),
        }
    }

    fn write_line(&self, out: &mut impl Write, answer: &impl Answer) -> io::Result<()> {
        if self.json {
            serde_json::to_writer(&mut *out, &answer.json())?;
            writeln!(out)
        } else {
            writeln!(out, "{}", answer.headline())
        }
    }

    fn write_error(
        &self,
        out: &mut impl Write,
        line: usize,
        error: &anyhow::Error,
    ) -> io::Result<()> {
        // The reader saw this line alone, and so took it for the first.
        let cause = format!("{error:#}");
        let message = match cause.strip_prefix("line 1") {
            Some(rest) => format!("line {line}{rest}"),
            None => format!("line {line}: {cause}"),
        };
        if self.json {
            writeln!(out, "{}", json!({"status": "error", "error": message}))
        } else {
            writeln!(out, "error: {message}")
        }
    }
}
