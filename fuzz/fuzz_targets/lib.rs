//! What the fuzz targets share.

#[path = "../../src/bin/gridplay/encoding.rs"]
pub mod encoding;

use std::fmt::{Debug, Display};
use std::str::FromStr;

use gridplay::Limits;

/// Enough for a solver to meet what was read, and little enough to keep the fuzzer fast.
pub const LIMITS: Limits = Limits::new().nodes(200).memory(16 << 20);

/// The text that the command makes of `bytes`.
pub fn text(bytes: &[u8]) -> Option<String> {
    encoding::decode(bytes, None).ok()
}

/// Reads `text`, and checks that an error has a message and that a value reads back as it displays.
pub fn round_trip<T>(text: &str) -> Option<T>
where
    T: FromStr<Err: Display> + Display + Debug + PartialEq,
{
    let value: T =
        text.parse().inspect_err(|error: &T::Err| assert_ne!(error.to_string(), "")).ok()?;
    match value.to_string().parse::<T>() {
        Ok(again) => assert_eq!(again, value),
        Err(error) => panic!("{value} does not read back: {error}"),
    }
    Some(value)
}
