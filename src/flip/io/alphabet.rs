//! Which character stands for which colour.

use super::error::Fault;

pub(super) const HOLE: u8 = u8::MAX;
/// The variation selector that follows some emoji.
pub(super) const EMOJI_STYLE: char = '\u{fe0f}';
const DIGITS: &str = "digits";
const WHITE_AND_BLACK: &str = "w and b";

/// The alphabet of a board, as far as its cells have shown it.
#[derive(Clone, Copy)]
pub(super) enum Alphabet {
    /// One of those that need no saying, by its name. Cells must be below `colours`.
    Known { name: Option<&'static str>, colours: u8 },
    /// The user named the lit character.
    Stated { lit: char, dark: Option<char> },
}

impl Alphabet {
    pub(super) const fn new(colours: u8, lit: Option<char>) -> Self {
        match lit {
            Some(lit) => Self::Stated { lit, dark: None },
            None => Self::Known { name: None, colours },
        }
    }

    /// The colour of `found`, or [`HOLE`].
    pub(super) fn colour(&mut self, found: char) -> Result<u8, Fault> {
        match self {
            Self::Stated { lit, .. } if found == *lit => Ok(1),
            _ if found == '_' => Ok(HOLE),
            Self::Stated { lit, dark } => match *dark.get_or_insert(found) {
                dark if dark == found => Ok(0),
                dark => Err(Fault::ThirdCharacter { found, lit: *lit, dark }),
            },
            Self::Known { name, colours } => {
                let (own, colour) = spelling(found).ok_or(Fault::NotACell(found))?;
                match *name.get_or_insert(own) {
                    earlier if earlier != own => Err(Fault::MixedAlphabets { found, earlier }),
                    _ if colour >= *colours => Err(Fault::Colour { colour, colours: *colours }),
                    _ => Ok(colour),
                }
            }
        }
    }

    /// Whether each byte of `text` is a digit, and a colour.
    #[inline]
    pub(super) fn is_all_digits(self, text: &str) -> bool {
        let highest = || text.bytes().fold(0, |highest, byte| highest.max(byte ^ b'0'));
        matches!(self, Self::Known { name: Some(DIGITS), colours } if highest() < colours)
    }

    pub(super) fn is_white_and_black(self) -> bool {
        matches!(self, Self::Known { name: Some(WHITE_AND_BLACK), .. })
    }
}

/// The alphabet and the colour of a cell.
fn spelling(c: char) -> Option<(&'static str, u8)> {
    match c.to_ascii_lowercase() {
        '0'..='9' => Some((DIGITS, c as u8 - b'0')),
        c @ ('w' | 'b') => Some((WHITE_AND_BLACK, (c == 'b').into())),
        '.' | '#' => Some((". and #", (c == '#').into())),
        '-' | '+' => Some(("- and +", (c == '+').into())),
        _ => None,
    }
}

/// Whether `text` reads as prose, rather than as a row with a slip in it.
pub(super) fn is_prose(text: &str) -> bool {
    text.chars().filter(|&c| c.is_alphabetic() && spelling(c).is_none()).nth(1).is_some()
}
