//! Prints answers for people or as JSON, one at a time or in a batch.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail, ensure};
use gridplay::Stop;
use serde::Serialize;
use serde_json::json;

use crate::files::OutputFile;
use crate::interrupt;

/// The answer to one case, in each form that the command can give it.
pub trait Answer {
    /// One line for a person, which is all that a batch prints.
    fn headline(&self) -> String;

    /// Whole lines that follow the headline: a picture, and whatever else there is to say.
    fn details(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn json(&self) -> impl Serialize;

    fn svg(&self) -> Result<String>;
}

/// The keys that an answer in JSON starts with, and then those of `rest`.
#[derive(Serialize)]
pub struct Json<T> {
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub rest: T,
}

/// The error for output that could pass for whole, and is not. The command exits with 3.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unfinished(pub String);

#[derive(Debug, clap::Args)]
pub struct Output {
    /// Print one JSON object on one line
    #[arg(long)]
    json: bool,
    /// Also draw the answer into FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<OutputFile>,
    /// Let a picture replace a file that is not an earlier picture
    #[arg(long)]
    force: bool,
}

/// Prints a reader's notes on standard error, and hands on what it read.
pub fn print_notes<T>((value, notes): (T, Vec<impl Display>)) -> T {
    for note in notes {
        // A note that cannot be shown must not cost the answer.
        let _ = writeln!(io::stderr(), "note: {note}");
    }
    value
}

impl Output {
    /// With `--json`, prints the line that stands for a puzzle that a generator did not make. Plain
    /// output has no such line, so that a program in a pipe does not read it as a puzzle.
    pub fn print_not_made(&self, limit: Option<Stop>, reason: &str) -> Result<()> {
        let json = match limit {
            _ if !self.json => return Ok(()),
            Some(limit) => json!({"status": "stopped", "limit": limit}),
            None => json!({"status": "unsolvable", "reason": reason}),
        };
        Ok(writeln!(io::stdout(), "{json}")?)
    }

    pub fn print(&self, answer: &impl Answer) -> Result<()> {
        // Write the picture even if printing fails, so that a long search is not lost.
        let printed = self.print_text(answer);
        if let Some(file) = &self.svg {
            file.write(answer.svg()?)?;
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

    /// Prints one line for each case, which comes with its line in the input, and fails at the end
    /// if any was bad. An error must name its own line. A signal ends the batch with the current case.
    pub fn print_batch<A: Answer>(
        &self,
        cases: impl Iterator<Item = (usize, Result<A>)>,
    ) -> Result<()> {
        ensure!(self.svg.is_none(), "--svg draws one case, so it cannot go with --batch");
        let mut out = io::stdout().lock();
        let mut bad_lines = Vec::new();
        for (line, answer) in cases {
            bad_lines.extend(answer.is_err().then_some(line));
            match answer.map_err(|error| format!("{error:#}")) {
                Ok(answer) => self.write_line(&mut out, &answer)?,
                Err(error) if self.json => {
                    writeln!(out, "{}", json!({"status": "error", "error": error}))?;
                }
                Err(error) => writeln!(out, "error: {error}")?,
            }
            if interrupt::is_interrupted() {
                bail!(Unfinished(format!("The batch was interrupted at line {line}")));
            }
        }
        match bad_lines[..] {
            [] => Ok(()),
            [line] => bail!("line {line} is bad"),
            [first, ..] => bail!("{} lines are bad, from line {first}", bad_lines.len()),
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
}
