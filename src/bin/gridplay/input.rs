//! Reads a file or standard input as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::encoding::decode;

const MAX_MEBIBYTES: u64 = 256;

#[derive(Debug, clap::Args)]
pub struct Input {
    /// The file to read; standard input without one, or with -
    file: Option<PathBuf>,
}

impl Input {
    pub fn read(&self) -> Result<String> {
        match self.file.as_deref().filter(|&path| path != Path::new("-")) {
            Some(path) => read_file(path),
            None => read_all(io::stdin().lock()).context("cannot read standard input"),
        }
    }
}

pub fn read_file(path: &Path) -> Result<String> {
    let read = || read_all(File::open(path)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// The lines of a batch that are not blank, each with its number from 1.
pub fn batch_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty())
}

fn read_all(source: impl Read) -> Result<String> {
    let mut source = source.take(MAX_MEBIBYTES << 20);
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let has_more = source.limit() == 0 && source.into_inner().read(&mut [0])? > 0;
    ensure!(!has_more, "it is larger than the limit of {MAX_MEBIBYTES} MiB");
    decode(bytes)
}
