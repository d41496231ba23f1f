//! Connect6 records: each reads back whole as SGF, and with its stones in the other forms.

#![no_main]

use gridplay::connect6::{Board, Form, Record};
use gridplay_fuzz::{round_trip, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(record) = text(bytes).and_then(|text| round_trip::<Record>(&text)) else { return };
    for form in [Form::List, Form::LittleGolem, Form::Contest] {
        if let Ok(written) = record.to_text(form) {
            let board: Board = written.parse().expect("a written record reads back");
            assert_eq!((&board, board.stones()), (record.board(), record.board().stones()));
        }
    }
});
