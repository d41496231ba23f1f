//! Reads lines as they arrive, from a person or a host that keeps the input open.
//!
//! This file imports no other module of the command, so that a fuzz target can include it.

use std::io::{self, BufRead, Bytes};
use std::mem::replace;

use encoding_rs::{Decoder, UTF_8};

#[derive(Debug, thiserror::Error)]
#[error("the line is longer than {0} bytes")]
pub struct TooLong(usize);

/// A reader of lines that end in LF, CRLF or CR. The input is UTF-8, unless a byte order mark says
/// otherwise. NUL characters are skipped.
pub struct LineReader<R> {
    bytes: Bytes<R>,
    decoder: Decoder,
    max_bytes: usize,
    follows_cr: bool,
    /// The number of the last line that was read, from 1.
    pub number: usize,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        let decoder = UTF_8.new_decoder();
        Self { bytes: input.bytes(), decoder, max_bytes, follows_cr: false, number: 0 }
    }

    /// The next line, trimmed, or `None` at the end of the input.
    pub fn next(&mut self) -> io::Result<Option<Result<String, TooLong>>> {
        let mut line = String::new();
        let mut decoded = String::with_capacity(16);
        while let Some(byte) = self.bytes.next().transpose()? {
            decoded.clear();
            let _ = self.decoder.decode_to_string(&[byte], &mut decoded, false);
            if matches!(&*decoded, "" | "\0") {
                continue;
            }
            if replace(&mut self.follows_cr, decoded == "\r") && decoded == "\n" {
                continue;
            }
            if line.len() <= self.max_bytes {
                line += &decoded;
            }
            if decoded.ends_with(['\n', '\r']) {
                break;
            }
        }
        self.number += usize::from(!line.is_empty());
        let whole = (line.len() <= self.max_bytes).then(|| line.trim().to_owned());
        Ok((!line.is_empty()).then_some(whole.ok_or(TooLong(self.max_bytes))))
    }
}
