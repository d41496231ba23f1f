//! Every `serde` form, and the short text forms: what is read is written and read again unchanged.

#![no_main]

use gridplay::{Count, Score, Size, connect6, flip, jigsaw, search};
use gridplay_fuzz::round_trip;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn stored<T: Serialize + DeserializeOwned>(text: &str) {
    let Ok(value) = serde_json::from_str::<T>(text) else { return };
    let written = serde_json::to_string(&value).expect("a value can be written");
    let again: T = serde_json::from_str(&written).expect("what was written reads back");
    assert_eq!(serde_json::to_string(&again).ok(), Some(written));
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    round_trip::<Count>(text);
    round_trip::<Size>(text);
    round_trip::<flip::Goal>(text);
    round_trip::<flip::Grid>(text);
    round_trip::<flip::Stencil>(text);
    round_trip::<jigsaw::Shard>(text);
    round_trip::<connect6::Point>(text);
    round_trip::<connect6::Turn>(text);

    stored::<Score>(text);
    stored::<search::Analysis<u8>>(text);
    stored::<search::Route<u8, u8>>(text);
    stored::<flip::Board>(text);
    stored::<flip::Impossible>(text);
    stored::<flip::Solution>(text);
    stored::<flip::Witness>(text);
    stored::<jigsaw::Assembly>(text);
    stored::<jigsaw::Board>(text);
    stored::<jigsaw::Layout>(text);
    stored::<jigsaw::Piece>(text);
    stored::<jigsaw::Impossible>(text);
    stored::<jigsaw::Scan>(text);
    stored::<connect6::Analysis>(text);
    stored::<connect6::Board>(text);
    stored::<connect6::Proof>(text);
    stored::<connect6::Record>(text);
    stored::<connect6::Strategy>(text);
});
