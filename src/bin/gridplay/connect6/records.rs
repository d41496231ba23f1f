//! The options and the input loop that the Connect6 subcommands share: read one record or a batch,
//! and print an answer for each.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridplay::connect6::{Form, Record, RecordReader};

use super::charset;
use super::strength::in_range;
use crate::input::{Input, read_with};
use crate::output::{Answer, Output, print_note, print_notes};

#[derive(Debug, clap::Args)]
pub struct BoardSize {
    /// The board has N by N points, 6 to 19 [default: as the record says, or 19]
    #[arg(long, value_name = "N", value_parser = in_range(6, 19))]
    size: Option<usize>,
}

impl BoardSize {
    pub fn parse(&self, text: &str) -> Result<Record> {
        Ok(print_notes(self.reader().parse_with_notes(text)?))
    }

    fn reader(&self) -> RecordReader {
        self.size.into_iter().fold(RecordReader::new(), RecordReader::size)
    }
}

/// The text of a file of records, or of standard input for `None`.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    read_with(path, |bytes| charset::decode_records(&bytes))
}

/// Writes the record in `form`, and prints a note if that format loses some of its contents.
pub fn to_text(record: &Record, form: Form) -> Result<String> {
    let text = record.to_text(form)?;
    let lost = record.left_out(form).join(", ");
    if !lost.is_empty() {
        print_note(format_args!("the {form} form cannot hold {lost}; SGF can"));
    }
    Ok(text)
}

#[derive(Debug, clap::Args)]
pub struct Cases {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    size: BoardSize,
    /// Take the position after the record's first N stones
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
    /// Read an SGF collection, or one record a line, and answer each on one line
    #[arg(long)]
    pub batch: bool,
    #[command(flatten)]
    output: Output,
}

impl Cases {
    pub fn answer_each<A: Answer>(&self, answer: impl Fn(Record) -> Result<A>) -> Result<()> {
        let text = read_text(self.input.file.as_deref())?;
        let answer = |record| answer(self.cut(record)?);
        if !self.batch {
            return self.output.print(&answer(self.size.parse(&text)?)?);
        }
        let mut records = self.size.reader().parse_all(&text);
        self.output.print_batch(std::iter::from_fn(|| {
            let record = records.next()?;
            records.notes().iter().for_each(print_note);
            let line = records.line();
            let at_line = |record| answer(record).with_context(|| format!("line {line}"));
            Some((line, record.map_err(Into::into).and_then(at_line)))
        }))
    }

    /// With `--stones N`, cuts `record` down to its first N stones.
    fn cut(&self, record: Record) -> Result<Record> {
        let Some(wanted) = self.stones else { return Ok(record) };
        let mut board = record.board().clone();
        let played = board.stones().len();
        ensure!(wanted <= played, "--stones is {wanted}, but the record has only {played}");
        while board.stones().len() > wanted {
            board.undo();
        }
        Ok(record.with_board(board))
    }
}
