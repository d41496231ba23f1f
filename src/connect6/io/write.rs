//! Writes a record in the form that is asked for.

use std::collections::BTreeSet;
use std::fmt;

use super::error::WriteError;
use super::properties::{COMMENT, is_header};
use super::record::{Form, Record};
use super::{contest, list, sgf};

impl Record {
    /// Writes the record in `form`, leaving out what that format cannot hold.
    /// [`left_out`](Self::left_out) lists what is lost.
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

    /// Lists what [`to_text`](Self::to_text) would lose or alter in `form`: `variations`,
    /// `comments`, and other properties by their SGF names. Both SGF formats lose nothing.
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
        let kept: BTreeSet<_> = read_back.iter().flat_map(Self::property_lines).collect();
        let lost = self.property_lines().filter(|entry| !kept.contains(entry));
        let mut names: BTreeSet<_> =
            lost.map(|entry| if entry.name == COMMENT { "comments" } else { entry.name }).collect();
        names.extend((self.tree.main_line().count() < self.tree.0.len()).then_some("variations"));
        names.into_iter().collect()
    }

    fn property_lines(&self) -> impl Iterator<Item = PropertyLine<'_>> {
        self.tree.main_line().flat_map(|(stones, node)| {
            node.properties.iter().flat_map(move |(name, values)| {
                let stones = if is_header(name) { 0 } else { stones };
                let lines = values.iter().flat_map(|value| value.text.split('\n'));
                lines.map(move |line| PropertyLine { stones, name, line: line.trim() })
            })
        })
    }
}

/// One line of text from the value of a record's property. To find what a format loses, the record
/// is written and read back, and these lines are compared along its main line. `stones` is the
/// number of stones played up to the property's node.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PropertyLine<'a> {
    stones: usize,
    name: &'a str,
    line: &'a str,
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sgf::write(self, Form::Sgf))
    }
}
