//! The `gridplay` command, run as a user runs it.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod connect6;
mod jigsaw;
