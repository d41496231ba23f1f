//! `gridplay connect6 replay`.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridplay::connect6::{BLACK, Form, LineScorer, Record, WHITE};
use serde::Serialize;

use super::records::{Cases, to_text};
use super::words::{side, state_of_play, status_json, status_text};
use crate::output::{Answer, print_note};

const FORMS: [&str; 4] = ["list", "sgf", "little-golem", "contest"];

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    /// Write the record in this form, instead of showing it: the stones in order, SGF with a node
    /// for each stone or for each turn, or the form of the Chinese contests
    #[arg(long, value_name = "FORM", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(FORMS).try_map(|name| name.parse::<Form>()))]
    to: Option<Form>,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let converted = self.to.map(|form| self.convert(&record, form)).transpose()?;
            Ok(Replay { record, converted })
        })
    }

    fn convert(&self, record: &Record, form: Form) -> Result<String> {
        if self.cases.batch && form == Form::List {
            // A batch has one game per line. A `#` header on that line would comment out the
            // stones, so only the stones are written.
            let bare = Record::from(record.board().clone());
            let text = bare.to_text(form)?;
            if bare != *record {
                print_note("a list in a batch holds only the stones");
            }
            return Ok(text.replace('\n', " "));
        }
        to_text(record, form)
    }
}

struct Replay {
    record: Record,
    converted: Option<String>,
}

impl Replay {
    fn stones(&self) -> usize {
        let board = self.record.board();
        board.size() * board.size() - board.empty_points().count()
    }

    /// The static evaluation of the position for Black, by [`LineScorer`], or `None` if the game is
    /// over.
    fn score(&self) -> Option<i64> {
        let board = self.record.board();
        board.status().to_move().and_then(|_| LineScorer::new().score_for(board, BLACK).points())
    }

    /// The players, event, date and place that the record gives, each with its JSON key.
    fn header(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let record = &self.record;
        let fields = [
            ("black", record.player(BLACK)),
            ("white", record.player(WHITE)),
            ("event", record.event()),
            ("date", record.date()),
            ("place", record.place()),
        ];
        fields.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

impl Answer for Replay {
    fn headline(&self) -> String {
        self.converted.clone().unwrap_or_else(|| {
            let state = state_of_play(self.record.board());
            let stones = self.stones();
            let score = self.score().map(|score| format!("; line score {score} for Black"));
            let plural = if stones == 1 { "" } else { "s" };
            format!("{state} after {stones} stone{plural}{}", score.unwrap_or_default())
        })
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.converted.is_some() {
            return Ok(());
        }
        let board = self.record.board();
        writeln!(out, "{board}")?;
        self.header().try_for_each(|(key, value)| writeln!(out, "{key}: {value}"))?;
        if let Some(result) = self.record.result().filter(|&result| result != board.status()) {
            writeln!(out, "stated result: {}", status_text(result))?;
        }
        for player in [BLACK, WHITE].into_iter().filter(|_| !board.status().is_over()) {
            for run in board.threats(player).runs() {
                let [first, .., last] = run.points();
                writeln!(out, "{} threatens six from {first} to {last}", side(player))?;
            }
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let board = self.record.board();
        let mut json = serde_json::json!({
            "status": status_json(board.status()),
            "stones": self.stones(),
            "score": self.score(),
            "size": board.size(),
            "to_move": board.status().to_move().map(|player| side(player).to_lowercase()),
            "stones_due": board.stones_due(),
            "result": self.record.result().map(status_json),
            "record": self.converted,
        });
        self.header().for_each(|(key, value)| json[key] = value.into());
        json.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
        json
    }

    fn svg(&self) -> Result<String> {
        Ok(self.record.to_svg())
    }
}
