//! What all test binaries share. Each includes it as `#[path = "../common/mod.rs"] mod common;`.

// Each binary uses only a part.
#![allow(dead_code)]

#[cfg(feature = "cli")]
pub mod command;

use gridplay::Rules;
use proptest::test_runner::{Config, RngSeed};

/// The same `cases` on every run, and no files of failures: `#![proptest_config(seeded(64))]`.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn legal_moves<R: Rules>(rules: &R, state: &R::State) -> Vec<R::Move> {
    let mut moves = Vec::new();
    rules.moves(state, &mut moves);
    moves
}

/// Opens the samples `tests/stored/{name}.json` and `.postcard`. Both must hold the same value, and
/// that value must be written as both are.
#[cfg(feature = "serde")]
pub fn stored<T>(name: &str) -> T
where
    T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    let path =
        |extension| format!("{}/tests/stored/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let json = std::fs::read(path("json")).unwrap();
    let value: T = serde_json::from_slice(&json).unwrap();
    let bytes = std::fs::read(path("postcard")).unwrap();
    assert_eq!(postcard::from_bytes::<T>(&bytes).unwrap(), value);
    assert_eq!(postcard::to_allocvec(&value).unwrap(), bytes);
    assert_eq!(
        serde_json::json!(value),
        serde_json::from_slice::<serde_json::Value>(&json).unwrap()
    );
    value
}
