//! Trains the engine's network by reinforcement learning, on nothing but the engine's own games.
//!
//! In each generation the engine plays itself with the latest weights (`selfplay`), which gives
//! training examples (`example`). The `model` is then fitted to the examples of recent generations
//! (`fit`, with `whitening`), after a `sample` has shown its losses and its dead units. The
//! `gradient` of an example comes by `backprop` over its `graph`. If the command is run again, it
//! resumes where it was stopped.

mod backprop;
mod example;
mod fit;
mod gradient;
mod graph;
mod model;
mod row;
mod sample;
mod selfplay;
mod whitening;

use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use gridplay::connect6::lab::Network;
use gridplay_lab::{Dice, read_weights};
use rayon::prelude::*;

use example::Example;
use fit::Schedule;
use model::Model;
use sample::Sample;
use selfplay::SelfPlay;

/// Trains on all cores, and writes only to its folder unless told to install the result.
#[derive(Debug, Parser)]
struct Training {
    /// Where each generation's examples and weights are kept
    #[arg(long, default_value = "target/training")]
    folder: PathBuf,
    /// The weights that a new folder starts from, instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Start a new folder from random weights, as is needed after a change of architecture
    #[arg(long, conflicts_with = "from")]
    random: bool,
    /// Stop after this many generations
    #[arg(long, default_value_t = 4)]
    generations: usize,
    /// The number of self-play games in each generation
    #[arg(long, default_value_t = 10_000)]
    games: usize,
    /// The node limit for each turn of self-play
    #[arg(long, default_value_t = 1000)]
    nodes: u64,
    /// Train on the examples of this many generations, the latest ones
    #[arg(long, default_value_t = 8)]
    window: usize,
    /// Each generation trains on this many examples for each new one that it adds
    #[arg(long, default_value_t = 4)]
    reuse: usize,
    /// The learning rate at the start of each generation
    #[arg(long, default_value_t = 0.0015)]
    rate: f32,
    /// Copy the last weights into the library's source
    #[arg(long)]
    install: bool,
}

impl Training {
    /// The path of the weights after `generation` generations.
    fn weights(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("weights-{generation}.bin"))
    }

    fn run(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        if !self.weights(0).exists() {
            let start = match &self.from {
                Some(path) => read_weights(path, Model::read)?.to_file(),
                None if self.random => Model::random(&mut Dice::new(0)).to_file(),
                None => Network::BUILT_IN.to_vec(),
            };
            write_whole(&self.weights(0), &start)?;
        }
        let done = (0..=self.generations).rfind(|&last| self.weights(last).exists()).unwrap_or(0);
        (done + 1..=self.generations).try_for_each(|generation| self.train(generation))
    }

    /// Plays the games of `generation`, and writes its weights.
    fn train(&self, generation: usize) -> Result<()> {
        let start = Instant::now();
        let mut examples = self.examples(generation)?;
        let played = start.elapsed().as_secs();
        let new = examples.len();
        let mut model = read_weights(&self.weights(generation - 1), Model::read)?;
        // The model has not seen the new examples, so their losses are validation losses.
        let sample = Sample::new(&model, &examples)?;
        let mut dice = Dice::new(generation as u64);
        let revived = sample.revive_dead_units(&mut model, &mut dice);
        for past in (1..generation).rev().take(self.window.saturating_sub(1)) {
            examples.extend(self.examples(past)?);
        }
        let schedule = Schedule { examples: self.reuse * new, rate: self.rate };
        fit::fit(&mut model, &examples, schedule, &mut dice)?;
        write_whole(&self.weights(generation), &model.to_file())?;
        let all = start.elapsed().as_secs();
        println!(
            "{generation}: {new} new examples; {sample}; {revived} units revived; \
             {played} s of play, {all} s in all"
        );
        Ok(())
    }

    /// The examples of `generation`, read from its file, or else made by self-play and saved there.
    fn examples(&self, generation: usize) -> Result<Vec<Example>> {
        let path = self.folder.join(format!("examples-{generation}.bin"));
        if path.exists() {
            return postcard::from_bytes(&fs::read(&path)?)
                .with_context(|| format!("{} holds no examples", path.display()));
        }
        let weights = self.weights(generation - 1);
        let network = read_weights(&weights, Network::read)?.into();
        let play = SelfPlay::new(&network, self.nodes);
        // The games are seeded by a hash of the weights, so that a training run in a new folder
        // does not replay the openings of an earlier run.
        let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one(fs::read(weights)?);
        let games = (0..self.games).into_par_iter().with_max_len(1);
        let games = games.map(|number| play.game(seed.wrapping_add(number as u64)));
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

/// Writes a file atomically: an interruption leaves the old file or the new one, never a part.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}
