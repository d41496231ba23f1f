//! Connect6 records: each reads back whole as SGF, and with its stones in the other forms.
//! A collection is read to its end, and its places lie within the text.

#![no_main]

#[path = "../../src/bin/gridplay/connect6/charset.rs"]
mod charset;

use gridplay::connect6::{Board, Form, Record};
use gridplay_fuzz::{encoding, round_trip};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = charset::decode_records(bytes) else { return };
    let (mut records, lines) = (Record::parse_all(&text), text.split(['\n', '\r']).count());
    while let Some(record) = records.next() {
        let error_line = record.err().and_then(|error| error.line());
        let note_lines = records.notes().iter().map(|note| note.line());
        assert!(note_lines.chain(error_line).all(|line| (records.line()..=lines).contains(&line)));
    }
    let Some(record) = round_trip::<Record>(&text) else { return };
    for form in [Form::List, Form::LittleGolem, Form::Contest] {
        drop(record.left_out(form));
        if let Ok(written) = record.to_text(form) {
            let board: Board = written.parse().expect("a written record reads back");
            assert_eq!((&board, board.stones()), (record.board(), record.board().stones()));
        }
    }
});
