//! Writes a record in the form that is asked for.

use std::fmt;

use super::error::WriteError;
use super::record::{Form, Record};
use super::{contest, list, sgf};

impl Record {
    /// Writes the record, with as many of its properties as `form` has room for.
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
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sgf::write(self, Form::Sgf))
    }
}
