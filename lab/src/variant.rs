//! This build of the engine, with its weights and search constants chosen at run time.

use std::fs;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use gridplay::Limits;
use gridplay::connect6::Engine;
use gridplay::connect6::lab::{self, Network, Params};

/// A configuration of the engine, parsed from settings such as `millis=20 threads=2 weights=FILE
/// overdraft=40`. They give the `millis` or `nodes` of a turn, and any constant of `params.rs`.
#[derive(Clone, Debug)]
pub struct Variant {
    pub params: Params,
    network: Arc<Network>,
    limits: Limits,
    threads: usize,
}

impl Variant {
    pub fn engine(&self) -> Engine {
        let engine = lab::engine(&self.network, self.params.clone());
        engine.limits(self.limits.clone()).threads(self.threads)
    }

    fn set(&mut self, setting: &str) -> Result<()> {
        match setting.split_once('=').context("write NAME=VALUE")? {
            ("millis", millis) => {
                self.limits = Limits::new().time(Duration::from_millis(millis.parse()?))
            }
            ("nodes", nodes) => self.limits = Limits::new().nodes(nodes.parse()?),
            ("threads", threads) => self.threads = threads.parse()?,
            ("weights", path) => self.network = read_weights(path.as_ref(), Network::read)?.into(),
            (name, value) => {
                let param = self.params.each_mut().into_iter().find(|param| param.0 == name);
                let (_, constant, range) = param.context("the engine has no such constant")?;
                *constant = value.parse()?;
                ensure!(range.contains(constant), "it must lie in {range:?}");
            }
        }
        Ok(())
    }
}

impl FromStr for Variant {
    type Err = Error;

    fn from_str(settings: &str) -> Result<Self> {
        let network = Arc::new(Network::read(Network::BUILT_IN).context("no built-in weights")?);
        let mut variant =
            Self { params: Params::TUNED, network, limits: Limits::new(), threads: 1 };
        for setting in settings.split_whitespace() {
            variant.set(setting).with_context(|| format!("cannot set `{setting}`"))?;
        }
        Ok(variant)
    }
}

/// Reads the file of weights at `path` with `parse`, and names the file in any error.
pub fn read_weights<T>(path: &Path, parse: fn(&[u8]) -> Option<T>) -> Result<T> {
    let file = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    parse(&file).with_context(|| format!("{} holds no weights of this network", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_reach_the_engine_and_bad_ones_are_refused() {
        let board = "j10 i9 k9 j11 k12".parse().unwrap();
        let analyse = |settings: &str| settings.parse::<Variant>().unwrap().engine().best(&board);
        assert_eq!(
            analyse("nodes=2000"),
            Engine::new().limits(Limits::new().nodes(2000)).best(&board)
        );
        let nodes_to_depth = |settings: &str| {
            settings.parse::<Variant>().unwrap().engine().depth(3).best(&board).unwrap().nodes()
        };
        assert_ne!(nodes_to_depth("nodes=99000"), nodes_to_depth("nodes=99000 overdraft=80"));
        for bad in ["overdraft", "overdraft=999", "colour=1", "weights=Cargo.toml"] {
            assert!(bad.parse::<Variant>().is_err(), "{bad}");
        }
    }
}
