//! Makes the engine's weights from nothing but its own games.
//!
//! Each generation writes the weights so far into the library, builds and runs `selfplay` with them,
//! and fits the network to the latest games. Run again, it resumes where it was stopped.

mod fit;
mod games;
mod gradient;
mod model;
#[path = "../../../../src/connect6/engine/nnue/patterns.rs"]
mod patterns;
#[path = "../../../../src/connect6/engine/nnue/architecture.rs"]
mod shape;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Result, ensure};
use clap::Parser;

use model::Model;

/// For each generation: games, and nodes a turn.
const SCHEDULE: [(usize, u64); 11] = [
    (2000, 300),
    (4000, 400),
    (5000, 500),
    (6000, 600),
    (3400, 800),
    (8000, 500),
    (8000, 600),
    (8000, 600),
    (8000, 1200),
    (8000, 1500),
    (8000, 1500),
];

#[derive(Debug, Parser)]
struct Training {
    /// Where games and checkpoints are kept
    #[arg(long, default_value = "target/training")]
    folder: PathBuf,
    /// Threads for the games; all cores by default
    #[arg(long)]
    threads: Option<usize>,
    /// Stop after this many generations
    #[arg(long, default_value_t = SCHEDULE.len())]
    generations: usize,
}

fn main() -> Result<()> {
    let training = Training::parse();
    fs::create_dir_all(&training.folder)?;
    let mut model = Model::beginner();
    let mut window = BTreeMap::new();
    for generation in 0..training.generations.min(SCHEDULE.len()) {
        let checkpoint = training.folder.join(format!("model-{generation}.bin"));
        if checkpoint.exists() {
            model = Model::from_bytes(&fs::read(&checkpoint)?)?;
            continue;
        }
        let start = Instant::now();
        install(&model)?;
        training.play(generation)?;
        let played = start.elapsed().as_secs();
        // The oldest games are the weakest, so the window drops them as it grows.
        window.retain(|&past, _| past >= generation / 2);
        for past in generation / 2..=generation {
            if let Entry::Vacant(entry) = window.entry(past) {
                entry.insert(games::read(&training.games_file(past))?);
            }
        }
        let report = fit::fit(&mut model, window.values().flatten(), generation as u64);
        write_whole(&checkpoint, &model.to_bytes())?;
        println!(
            "generation {generation}: {report}; {played} s of play, {} s in all",
            start.elapsed().as_secs()
        );
    }
    install(&model)
}

impl Training {
    fn games_file(&self, generation: usize) -> PathBuf {
        self.folder.join(format!("games-{generation}.txt"))
    }

    fn play(&self, generation: usize) -> Result<()> {
        let (games, nodes) = SCHEDULE[generation];
        let threads =
            self.threads.map_or_else(|| thread::available_parallelism().map(usize::from), Ok)?;
        let status = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
            .args(["run", "--quiet", "--release", "--bin", "selfplay", "--manifest-path"])
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.toml"))
            .arg("--")
            .arg(self.games_file(generation))
            .args([format!("--games={games}"), format!("--nodes={nodes}")])
            .args([format!("--seed={generation}"), format!("--threads={threads}")])
            .status()?;
        ensure!(status.success(), "self-play failed");
        Ok(())
    }
}

fn install(model: &Model) -> Result<()> {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../src/connect6/engine/nnue/weights.bin");
    write_whole(&path, &model.to_engine_bytes())
}

/// An interruption leaves the old file or the new one, never a part.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = path.with_extension("part");
    fs::write(&draft, bytes)?;
    Ok(fs::rename(draft, path)?)
}
