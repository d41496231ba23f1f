//! `gridplay connect6 annotate`.

use std::time::Duration;

use anyhow::Result;
use gridplay::connect6::{Annotation, Annotator, Record, TurnReview};
use serde::Serialize;
use serde_json::{Value, json};

use super::records::Cases;
use super::strength::{Budget, in_range};
use super::words::{choice_json, side};
use crate::interrupt;
use crate::output::Answer;
use crate::progress::Progress;

/// The time limit for a whole game, unless `--millis` or `--nodes` is given.
const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    budget: Budget,
    /// Search on N threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = in_range(1, 256))]
    threads: usize,
}

impl Args {
    pub fn run(self) -> Result<()> {
        self.cases.answer_each(|record| {
            let limits = self.budget.within(interrupt::until_interrupt(), DEFAULT_TIME);
            let bar = Progress::bar();
            let turns = record.board().turns().count();
            let show = |review: &TurnReview| {
                let done = 1.0 - (review.number() - 1) as f64 / turns as f64;
                bar.show(done, || format!("turn {}", review.number()));
            };
            let annotator = Annotator::new().limits(limits).threads(self.threads);
            let annotation = annotator.annotate_with_progress(record.board(), show);
            Ok(Annotated { record: record.with_annotation(&annotation), annotation })
        })
    }
}

struct Annotated {
    record: Record,
    annotation: Annotation,
}

impl Answer for Annotated {
    fn headline(&self) -> String {
        self.record.to_string()
    }

    fn json(&self) -> impl Serialize {
        let turn_json = |review: &TurnReview| {
            json!({
                "turn": review.number(),
                "player": side(review.player()).to_lowercase(),
                "mark": review.mark(),
                "played": choice_json(review.played()),
                "best": choice_json(review.best()),
            })
        };
        let turns: Value = self.annotation.turns().iter().map(turn_json).collect();
        let mut json = json!({"status": "annotated", "turns": turns, "record": self.record});
        if let Some(limit) = self.annotation.stopped() {
            json["status"] = json!("stopped");
            json["limit"] = json!(limit);
        }
        json
    }

    fn svg(&self) -> Result<String> {
        Ok(self.annotation.to_svg())
    }
}
