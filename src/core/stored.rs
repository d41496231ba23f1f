//! Checks that several `serde` forms share.

use serde::de::{Deserialize, Deserializer, Error};

/// For `deserialize_with`: refuses an empty list, for types that index its first item.
pub(crate) fn non_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let items = Vec::deserialize(deserializer)?;
    if items.is_empty() { Err(Error::invalid_length(0, &"at least one item")) } else { Ok(items) }
}
