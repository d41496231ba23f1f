//! Converts dates for SGF, which requires ISO 8601, while records write them in many ways and often
//! add a time of day.
//!
//! The property `DT` gets the ISO date, and the private property `XD` keeps the original text, so
//! that a record survives a round trip.

use crate::connect6::io::properties::{DATE, Properties};

const SPELLING: &str = "XD";

/// Rewrites the date property in ISO form if it can be parsed, and saves the original text in the
/// private SGF property `XD`.
pub(super) fn standardise(properties: &mut Properties) {
    let [date] = properties.values(DATE) else { return };
    let spelling = date.text.clone();
    // A list of dates such as `2024-05-01,02` is already valid SGF, and is left alone.
    let is_list = |rest: &str| rest.is_empty() || rest.starts_with(',');
    if let Some(iso) = iso(&spelling).filter(|iso| !spelling.strip_prefix(iso).is_some_and(is_list))
    {
        properties.set(DATE, &iso);
        properties.set(SPELLING, &spelling);
    }
}

/// Puts back the original text of the date that [`standardise`] saved, unless another program has
/// since changed the ISO date.
pub(super) fn restore(properties: &mut Properties) {
    let spelling = properties.get(SPELLING).unwrap_or_default().to_owned();
    properties.remove(SPELLING);
    if iso(&spelling).is_some_and(|iso| properties.get(DATE) == Some(&iso)) {
        properties.set(DATE, &spelling);
    }
}

/// The ISO form of a date that starts with its year: `2024.5.1 14:00`, `2024年5月` or `20240501`.
fn iso(text: &str) -> Option<String> {
    let date = text.split([' ', 'T', '日', ',']).next()?;
    let fields: Vec<_> = match date.len() {
        8 if date.bytes().all(|byte| byte.is_ascii_digit()) => {
            vec![&date[..4], &date[4..6], &date[6..]]
        }
        _ => date.split_terminator(['.', '-', '/', '年', '月']).take(4).collect(),
    };
    let number = |field: &str, most: u16| field.parse().ok().filter(|n| (1..=most).contains(n));
    let year = number(fields.first().filter(|year| year.len() == 4)?, 9999)?;
    match fields[1..] {
        [month] => Some(format!("{year:04}-{:02}", number(month, 12)?)),
        [month, day] => {
            Some(format!("{year:04}-{:02}-{:02}", number(month, 12)?, number(day, 31)?))
        }
        _ => None,
    }
}
