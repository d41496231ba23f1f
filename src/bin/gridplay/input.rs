//! Reads a file or standard input as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::encoding::decode;

/// The largest input in MiB. The limit keeps an endless stream from exhausting memory; its exact
/// value is arbitrary.
const MAX_MEBIBYTES: u64 = 256;

#[derive(Debug, clap::Args)]
pub struct Input {
    /// The file to read; standard input without one, or with -
    pub file: Option<PathBuf>,
}

impl Input {
    pub fn read(&self) -> Result<String> {
        read_with(self.file.as_deref(), |bytes| decode(&bytes, None))
    }
}

pub fn read_file(path: &Path) -> Result<String> {
    read_with(Some(path), |bytes| decode(&bytes, None))
}

/// Reads the bytes of a file, or of standard input if `path` is `None` or `-`, and passes them to
/// `convert`. Errors name the source.
pub fn read_with<T>(path: Option<&Path>, convert: impl FnOnce(Vec<u8>) -> Result<T>) -> Result<T> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => {
            let read = || convert(read_all(File::open(path)?)?);
            read().with_context(|| format!("cannot read {}", path.display()))
        }
        None => read_all(io::stdin()).and_then(convert).context("cannot read standard input"),
    }
}

/// The lines of a batch that are not blank, each with its number from 1.
pub fn batch_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty())
}

fn read_all(source: impl Read) -> Result<Vec<u8>> {
    let mut source = source.take(MAX_MEBIBYTES << 20);
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    let has_more = source.limit() == 0 && source.into_inner().read(&mut [0])? > 0;
    ensure!(!has_more, "it is larger than the limit of {MAX_MEBIBYTES} MiB");
    Ok(bytes)
}
