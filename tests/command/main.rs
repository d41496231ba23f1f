//! The `gridplay` command, run as a user runs it.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)]
#[path = "../jigsaw/measured/cut.rs"]
mod cut;

mod connect6;
mod files;
mod flip;
mod jigsaw;
mod jigsaw_inexact;
mod jigsaw_sheets;
