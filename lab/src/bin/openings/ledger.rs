//! A log of the openings in which the solver found no win, so that a resumed run does not repeat
//! those searches.
//!
//! Each line of the file has White's turn, a tab, and the node limit of the failed search.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::opening::Opening;

#[derive(Debug)]
pub struct Ledger {
    file: File,
    nodes: HashMap<String, u64>,
}

impl Ledger {
    pub fn open(path: &Path) -> Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = File::options().create(true).read(true).append(true).open(path)?;
        let mut text = String::new();
        file.read_to_string(&mut text)?;
        let read = |line: &str| {
            let (name, nodes) = line.split_once('\t')?;
            Some((name.to_owned(), nodes.parse().ok()?))
        };
        let nodes =
            text.lines().map(|line| read(line).with_context(|| format!("bad line {line:?}")));
        Ok(Self { file, nodes: nodes.collect::<Result<_>>()? })
    }

    /// Whether the latest logged search of `opening` failed with a limit of at least `nodes` nodes.
    pub fn has_failed(&self, opening: &Opening, nodes: u64) -> bool {
        self.nodes.get(&opening.name()).is_some_and(|&tried| tried >= nodes)
    }

    pub fn add(&mut self, opening: &Opening, nodes: u64) -> Result<()> {
        Ok(self.file.write_all(format!("{}\t{nodes}\n", opening.name()).as_bytes())?)
    }
}
