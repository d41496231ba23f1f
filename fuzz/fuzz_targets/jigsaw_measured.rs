//! Lists of measured pieces: whatever is read can be assembled.

#![no_main]

use gridplay::Outcome;
use gridplay::jigsaw::{Assembler, MeasuredList};
use gridplay_fuzz::{LIMITS, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text(bytes).filter(|text| MeasuredList::recognises(text)) else { return };
    let Ok(MeasuredList { scan, size, .. }) = text.parse() else { return };
    let assembler = size.into_iter().fold(Assembler::new(), Assembler::size);
    let outcome = assembler.limits(LIMITS.nodes(20_000)).assemble(&scan);
    if let Some(assembly) = outcome.ok().and_then(Outcome::best) {
        assert!(assembly.placements().count() <= scan.outlines().len());
    }
});
