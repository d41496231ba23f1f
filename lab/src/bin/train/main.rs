//! Makes the engine's weights from nothing but its own games.
//!
//! In each generation the engine plays itself with the latest weights (`selfplay`), which gives
//! `example`s, and the `model` is fitted to those of recent generations (`fit`). The `gradient` of an
//! example comes by `backprop` over its `graph`. Run again, it resumes where it was stopped.

mod backprop;
mod example;
mod fit;
mod gradient;
mod graph;
mod model;
mod row;
mod selfplay;

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use gridplay::connect6::lab::Network;
use gridplay_lab::{Dice, read_weights};
use rayon::prelude::*;

use example::Example;
use model::Model;
use selfplay::SelfPlay;

/// Each generation trains on this many examples for every new one.
const REUSE: usize = 8;
/// How many of a generation's examples show the loss, before the model has seen them.
const SAMPLE: usize = 20_000;

/// Trains on all cores, and writes only to its folder unless told to install the result.
#[derive(Debug, Parser)]
struct Training {
    /// Where each generation's examples and weights are kept
    #[arg(long, default_value = "target/training")]
    folder: PathBuf,
    /// The weights that a new folder starts from, instead of random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this many generations
    #[arg(long, default_value_t = 24)]
    generations: usize,
    /// The games of the first generation. The second has twice as many, and so on.
    #[arg(long, default_value_t = 250)]
    games: usize,
    /// The nodes of a turn in the first generation. Each adds an eighth of that.
    #[arg(long, default_value_t = 240)]
    nodes: usize,
    /// The learning rate, before it falls with the generations
    #[arg(long, default_value_t = 0.008)]
    rate: f32,
    /// Copy the last weights into the library's source
    #[arg(long)]
    install: bool,
}

impl Training {
    /// The weights after `generation` generations.
    fn weights(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("weights-{generation}.bin"))
    }

    fn run(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        if !self.weights(0).exists() {
            let start =
                self.from.as_deref().map(|path| read_weights(path, Model::read)).transpose()?;
            let start = start.unwrap_or_else(|| Model::random(&mut Dice::new(0)));
            write_whole(&self.weights(0), &start.to_file())?;
        }
        let done = (0..=self.generations).rfind(|&last| self.weights(last).exists()).unwrap_or(0);
        let mut window = BTreeMap::new();
        for generation in done + 1..=self.generations {
            let start = Instant::now();
            // The oldest games are the weakest, so the window drops them as it grows.
            let oldest = generation.div_ceil(2);
            window.retain(|&past, _| past >= oldest);
            for past in oldest..=generation {
                if let Entry::Vacant(entry) = window.entry(past) {
                    entry.insert(self.examples(past)?);
                }
            }
            let (played, fresh) = (start.elapsed().as_secs(), &window[&generation]);
            let mut model = read_weights(&self.weights(generation - 1), Model::read)?;
            let loss = fit::describe_loss(&model, &fresh[..fresh.len().min(SAMPLE)])?;
            let steps = (REUSE * fresh.len()).div_ceil(fit::BATCH);
            let rate = self.rate / (1.0 + generation as f32 / 8.0);
            let mut examples: Vec<_> = window.values().flatten().collect();
            fit::fit(&mut model, &mut examples, (steps, rate), &mut Dice::new(generation as u64))?;
            write_whole(&self.weights(generation), &model.to_file())?;
            let (new, all) = (fresh.len(), start.elapsed().as_secs());
            println!(
                "{generation}: {new} new examples; {loss}; {played} s of play, {all} s in all"
            );
        }
        Ok(())
    }

    /// The examples of `generation`, whose games are played unless they have been.
    fn examples(&self, generation: usize) -> Result<Vec<Example>> {
        let path = self.folder.join(format!("examples-{generation}.bin"));
        if path.exists() {
            return postcard::from_bytes(&fs::read(&path)?)
                .with_context(|| format!("{} holds no examples", path.display()));
        }
        let network = read_weights(&self.weights(generation - 1), Network::read)?.into();
        let play = SelfPlay::new(&network, (self.nodes * (7 + generation) / 8) as u64);
        let games = (0..self.games * generation).into_par_iter().with_max_len(1);
        let games = games.map(|number| play.game((generation as u64) << 32 | number as u64));
        let examples: Vec<_> = games.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        write_whole(&path, &postcard::to_allocvec(&examples)?)?;
        Ok(examples)
    }
}

fn main() -> Result<()> {
    let training = Training::parse();
    training.run()?;
    if training.install {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/connect6/engine/nnue");
        let weights = fs::read(training.weights(training.generations))?;
        write_whole(&source.join("weights.bin"), &weights)?;
    }
    Ok(())
}

/// An interruption leaves the old file or the new one, never a part.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}
