//! Checks on the values of fields that `serde` deserialises.

use serde::de::{Deserialize, Deserializer, Error};

/// For `deserialize_with`: refuses an empty list, for types that index its first item.
pub(crate) fn non_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let items = Vec::deserialize(deserializer)?;
    if items.is_empty() { Err(Error::invalid_length(0, &"at least one item")) } else { Ok(items) }
}

/// For `deserialize_with`: refuses NaN and infinities, which a binary format can hold and JSON cannot.
pub(crate) fn finite<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let number = f64::deserialize(deserializer)?;
    if number.is_finite() { Ok(number) } else { Err(Error::custom("a number is not finite")) }
}
