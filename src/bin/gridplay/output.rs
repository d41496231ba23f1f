//! Prints answers for people or as JSON, one at a time or in a batch.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail, ensure};
use gridplay::Stop;
use serde::Serialize;
use serde_json::json;

use crate::files::OutputFile;
use crate::interrupt;

/// The result for one puzzle or record, in each output format: text, JSON and SVG.
pub trait Answer {
    /// A one-line summary for a person. In batch mode it is the only text that is printed.
    fn headline(&self) -> String;

    /// Writes the lines of text that follow the headline, such as a diagram of the board.
    fn details(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn json(&self) -> impl Serialize;

    fn svg(&self) -> Result<String>;
}

/// A JSON answer: the keys that all commands share, followed by the keys of `rest`.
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

/// The error for a run whose output is incomplete but could be mistaken for complete, such as a
/// count that a limit stopped. The command exits with code 3.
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
    /// Let --svg overwrite a file that is not SVG, and --png one that gridplay did not draw
    #[arg(long)]
    force: bool,
}

/// Prints a note for the user on standard error. A failure to print it is ignored, so that the
/// answer is still printed.
pub fn print_note(note: impl Display) {
    let _ = writeln!(io::stderr(), "note: {note}");
}

/// Prints a parser's notes on standard error, and returns the parsed value.
pub fn print_notes<T>((value, notes): (T, Vec<impl Display>)) -> T {
    notes.into_iter().for_each(print_note);
    value
}

impl Output {
    /// With `--json`, prints a status line in place of a puzzle that the generator failed to make.
    /// Plain output gets no such line, since a program in a pipe would read it as a puzzle.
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

    /// Prints one line for each of `cases`, which pair a line number of the input with an answer or
    /// an error. Errors are printed in place and must already name their line; if there were any,
    /// the call fails at the end. Ctrl-C or SIGTERM ends the batch after the current case.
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
