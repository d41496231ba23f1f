//! What is known of each opening. Each shard appends to its own file, and reads them all.
//!
//! A line is White's turn, a tab, and `lost` or the nodes that did not suffice.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::opening::Opening;

/// Ordered by how much it tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Open { nodes: u64 },
    Lost,
}

#[derive(Debug)]
pub struct Ledger {
    folder: PathBuf,
    own: File,
    findings: HashMap<String, Finding>,
}

impl Ledger {
    pub fn open(folder: &Path, shard: usize) -> Result<Self> {
        fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        let own =
            File::options().create(true).append(true).open(folder.join(format!("{shard}.tsv")))?;
        Ok(Self { folder: folder.to_owned(), own, findings: HashMap::new() })
    }

    /// Takes in what earlier runs and other shards have found.
    pub fn catch_up(&mut self) -> Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if path.extension().is_none_or(|extension| extension != "tsv") {
                continue;
            }
            for line in fs::read_to_string(&path)?.lines() {
                let (name, finding) =
                    parse(line).with_context(|| format!("{}: {line:?}", path.display()))?;
                let known = self.findings.entry(name.to_owned()).or_insert(finding);
                *known = finding.max(*known);
            }
        }
        Ok(())
    }

    pub fn get(&self, opening: &Opening) -> Option<Finding> {
        self.findings.get(&opening.name()).copied()
    }

    pub fn add(&mut self, opening: &Opening, finding: Finding) -> Result<()> {
        let line = match finding {
            Finding::Lost => format!("{}\tlost\n", opening.name()),
            Finding::Open { nodes } => format!("{}\t{nodes}\n", opening.name()),
        };
        // One write, so that no other shard reads half a line.
        self.own.write_all(line.as_bytes())?;
        self.findings.insert(opening.name(), finding);
        Ok(())
    }
}

fn parse(line: &str) -> Option<(&str, Finding)> {
    match line.split_once('\t')? {
        (name, "lost") => Some((name, Finding::Lost)),
        (name, nodes) => Some((name, Finding::Open { nodes: nodes.parse().ok()? })),
    }
}
