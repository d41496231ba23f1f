//! Every `serde` form, and the short text forms: what is read is written and read again unchanged.

#![no_main]

use gridplay::{Count, Score, Size, connect6, flip, jigsaw, search};
use gridplay_fuzz::round_trip;
use serde::Serialize;
use serde::de::DeserializeOwned;

fn stored<T: Serialize + DeserializeOwned>(bytes: &[u8]) {
    let read = serde_json::from_slice::<T>(bytes).ok().or_else(|| postcard::from_bytes(bytes).ok());
    let Some(value) = read else { return };
    let text = serde_json::to_string(&value).expect("a value can be written");
    let binary = postcard::to_allocvec(&value).expect("a value can be written");
    let from_text: T = serde_json::from_str(&text).expect("what was written reads back");
    let from_binary: T = postcard::from_bytes(&binary).expect("what was written reads back");
    for again in [from_text, from_binary] {
        assert_eq!(serde_json::to_string(&again).ok().as_ref(), Some(&text));
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = &*String::from_utf8_lossy(bytes);
    round_trip::<Count>(text);
    round_trip::<Size>(text);
    round_trip::<flip::Goal>(text);
    round_trip::<flip::Grid>(text);
    round_trip::<flip::Stencil>(text);
    round_trip::<jigsaw::Shard>(text);
    round_trip::<connect6::Point>(text);
    round_trip::<connect6::Turn>(text);

    stored::<Score>(bytes);
    stored::<search::Analysis<u8>>(bytes);
    stored::<search::MctsAnalysis<u8>>(bytes);
    stored::<search::Route<u8, u8>>(bytes);
    stored::<search::Trail<u8, u8>>(bytes);
    stored::<flip::Board>(bytes);
    stored::<flip::Impossible>(bytes);
    stored::<flip::Solution>(bytes);
    stored::<flip::Witness>(bytes);
    stored::<jigsaw::Assembly>(bytes);
    stored::<jigsaw::Board>(bytes);
    stored::<jigsaw::Layout>(bytes);
    stored::<jigsaw::Piece>(bytes);
    stored::<jigsaw::Impossible>(bytes);
    stored::<jigsaw::Scan>(bytes);
    stored::<connect6::Analysis>(bytes);
    stored::<connect6::Board>(bytes);
    stored::<connect6::Proof>(bytes);
    stored::<connect6::Record>(bytes);
    stored::<connect6::Strategy>(bytes);
});
