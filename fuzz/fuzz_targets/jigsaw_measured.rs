//! Lists of measured pieces: whatever is read can be assembled.

#![no_main]

#[path = "../../src/bin/gridplay/jigsaw/measured/read.rs"]
mod read;

use gridplay::Outcome;
use gridplay::jigsaw::Assembler;
use gridplay_fuzz::{LIMITS, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text(bytes).filter(|text| read::is_measured(text)) else { return };
    let Ok((scan, rules)) = read::pieces(&text) else { return };
    let assembler = rules.size.into_iter().fold(Assembler::new(), Assembler::size);
    let outcome = assembler.limits(LIMITS.nodes(20_000)).assemble(&scan);
    if let Some(assembly) = outcome.ok().and_then(Outcome::best) {
        assert!(assembly.placements().count() <= scan.outlines().len());
    }
});
