//! Writes a record in the form that is asked for.

use std::collections::BTreeSet;
use std::fmt;

use super::error::WriteError;
use super::properties::{COMMENT, is_header};
use super::record::{Form, Record};
use super::{contest, list, sgf};

impl Record {
    /// Writes the record, with as much as `form` can hold. [`left_out`](Self::left_out) names the rest.
    ///
    /// # Errors
    ///
    /// If the game starts from a [`Setup`](crate::connect6::Setup), which only SGF can hold.
    pub fn to_text(&self, form: Form) -> Result<String, WriteError> {
        match form {
            Form::Sgf | Form::LittleGolem => Ok(sgf::write(self, form)),
            _ if self.board.is_set_up() => Err(WriteError::SetUp),
            Form::List => Ok(list::write(self)),
            Form::Contest => Ok(contest::write(self)),
        }
    }

    /// What [`to_text`](Self::to_text) cannot write in `form` as it is: `variations`, `comments`,
    /// and other properties by their names in SGF. Both forms of SGF hold everything.
    ///
    /// ```
    /// use gridplay::connect6::{Form, Record};
    ///
    /// let record: Record = "(;PB[Ada]BR[3k];B[JJ]C[The centre](;W[KK])(;W[AA]))".parse()?;
    /// assert_eq!(record.left_out(Form::List), ["BR", "comments", "variations"]);
    /// assert!(record.left_out(Form::Sgf).is_empty());
    /// # Ok::<(), gridplay::connect6::ParseError>(())
    /// ```
    pub fn left_out(&self, form: Form) -> Vec<&str> {
        if matches!(form, Form::Sgf | Form::LittleGolem) {
            return Vec::new();
        }
        let read_back: Option<Self> = self.to_text(form).ok().and_then(|text| text.parse().ok());
        let kept: BTreeSet<_> = read_back.iter().flat_map(Self::entries).collect();
        let lost = self.entries().filter(|entry| !kept.contains(entry));
        let mut names: BTreeSet<_> =
            lost.map(|entry| if entry.name == COMMENT { "comments" } else { entry.name }).collect();
        names.extend((self.tree.main_line().count() < self.tree.0.len()).then_some("variations"));
        names.into_iter().collect()
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.tree.main_line().flat_map(|(stones, node)| {
            node.properties.iter().flat_map(move |(name, values)| {
                let stones = if is_header(name) { 0 } else { stones };
                let lines = values.iter().flat_map(|value| value.text.split('\n'));
                lines.map(move |line| Entry { stones, name, line: line.trim() })
            })
        })
    }
}

/// A line of a property's value on the main line, after this many stones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry<'a> {
    stones: usize,
    name: &'a str,
    line: &'a str,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sgf::write(self, Form::Sgf))
    }
}
