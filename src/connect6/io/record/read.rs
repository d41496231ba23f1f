//! Tells the forms apart.

use super::draft::Draft;
use super::notes::COMMENT;
use super::scanner::Scanner;
use super::{ParseError, Record, contest, diagram, list, sgf};

pub(super) const MAX_MEBIBYTES: usize = 64;

type Reader = fn(&mut Scanner, &mut Draft) -> Result<(), ParseError>;

pub(super) fn read(text: &str, size: Option<usize>) -> Result<Record, ParseError> {
    if text.len() > MAX_MEBIBYTES << 20 {
        return Err(ParseError::TooLong);
    }
    let (mut scanner, mut draft) = (Scanner::new(text), Draft::new(size));
    let (mut body, read_body) = find_body(scanner).unwrap_or((scanner, list::read));
    while scanner.rest().len() > body.rest().len() {
        read_heading(&mut scanner, &mut draft)?;
        scanner.peek();
    }
    let start = body;
    read_body(&mut body, &mut draft)?;
    body.finish()?;
    draft.finish(start)
}

/// The first line that opens a form other than a list, unless a list has begun before it.
fn find_body(mut scanner: Scanner) -> Option<(Scanner, Reader)> {
    loop {
        match scanner.peek()? {
            '(' => return Some((scanner, sgf::read)),
            '{' => return Some((scanner, contest::read)),
            _ if diagram::is_heading({ scanner }.take_line()) => {
                return Some((scanner, diagram::read));
            }
            _ if list::opens_with_stone(scanner.take_line()) => return None,
            _ => {}
        }
    }
}

/// A line before the body: a size or a comment as in a list, or else a title.
fn read_heading(scanner: &mut Scanner, draft: &mut Draft) -> Result<(), ParseError> {
    if scanner.peek().is_some() && !list::read_aside(scanner, draft)? {
        draft.admit(*scanner)?;
        draft.note(COMMENT, scanner.take_line());
    }
    Ok(())
}
