//! Improves the engine's weights from nothing but its own games.
//!
//! In each generation the engine plays itself with the latest weights (`selfplay`), the games become
//! examples (`examples`), and the network is fitted to those of recent generations (`fit`, with the
//! network in `model` and backpropagation in `gradient`). Run again, it resumes where it was stopped.

mod examples;
mod fit;
mod gradient;
mod model;
mod selfplay;

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use gridplay::connect6::lab::Network;
use gridplay_lab::read_network;

use model::Model;

/// Trains on all cores, and writes only to its folder unless told to install the result.
#[derive(Debug, Parser)]
struct Training {
    /// Where each generation's games and weights are kept
    #[arg(long, default_value = "target/training")]
    folder: PathBuf,
    /// The weights that a new folder starts from; the built-in ones by default
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Stop after this many generations
    #[arg(long, default_value_t = 12)]
    generations: usize,
    /// Games in a generation
    #[arg(long, default_value_t = 10_000)]
    games: usize,
    /// Nodes a turn
    #[arg(long, default_value_t = 1500)]
    nodes: u64,
    /// Copy the last weights into the library's source
    #[arg(long)]
    install: bool,
}

impl Training {
    /// The weights after `generation` generations.
    fn weights(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("weights-{generation}.bin"))
    }

    fn games(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("games-{generation}.txt"))
    }

    fn run(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        if !self.weights(0).exists() {
            self.from.as_deref().map(read_network).transpose()?;
            let start = self.from.as_ref().map_or(Ok(Network::BUILT_IN.to_vec()), fs::read)?;
            write_whole(&self.weights(0), &start)?;
        }
        let done = (0..=self.generations).rfind(|&last| self.weights(last).exists()).unwrap_or(0);
        let mut window = BTreeMap::new();
        for generation in done + 1..=self.generations {
            let (start, weights) = (Instant::now(), self.weights(generation - 1));
            selfplay::play(
                &self.games(generation),
                &read_network(&weights)?,
                generation,
                self.games,
                self.nodes,
            )?;
            let played = start.elapsed().as_secs();
            // The oldest games are the weakest, so the window drops them as it grows.
            let oldest = 1 + generation / 4;
            window.retain(|&past, _| past >= oldest);
            for past in oldest..=generation {
                if let Entry::Vacant(entry) = window.entry(past) {
                    entry.insert(examples::read(&self.games(past))?);
                }
            }
            let read = start.elapsed().as_secs();
            let mut model = Model::read(&fs::read(&weights)?).context("the weights changed")?;
            let report = fit::fit(&mut model, window.values().flatten(), generation as u64);
            write_whole(&self.weights(generation), &model.to_file())?;
            let total = start.elapsed().as_secs();
            println!(
                "generation {generation}: {report}; {played} s of play, {read}, {total} s in all"
            );
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let training = Training::parse();
    training.run()?;
    if training.install {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/connect6/engine/nnue");
        write_whole(
            &source.join("weights.bin"),
            &fs::read(training.weights(training.generations))?,
        )?;
    }
    Ok(())
}

/// An interruption leaves the old file or the new one, never a part.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}
