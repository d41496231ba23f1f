//! Which character stands for which colour.

use super::error::Fault;

/// The pseudo-colour that marks a hole (a cell missing from the board) while a row is being parsed.
pub(super) const HOLE: u8 = u8::MAX;
/// The variation selector that follows some emoji.
pub(super) const EMOJI_STYLE: char = '\u{fe0f}';
const DIGITS: &str = "digits";
const WHITE_AND_BLACK: &str = "w and b";

/// The characters that a board's cells are written in, as inferred from the cells read so far.
#[derive(Clone, Copy)]
pub(super) enum Alphabet {
    /// One of the built-in alphabets, such as digits. `name` is `None` until the first cell that is
    /// read identifies the alphabet. Each cell's colour must be less than `colours`.
    Known { name: Option<&'static str>, colours: u8 },
    /// The user named the lit character. The first other character read becomes `dark`.
    Stated { lit: char, dark: Option<char> },
}

impl Alphabet {
    pub(super) const fn new(colours: u8, lit: Option<char>) -> Self {
        match lit {
            Some(lit) => Self::Stated { lit, dark: None },
            None => Self::Known { name: None, colours },
        }
    }

    /// The colour that the character `found` stands for, or [`HOLE`] if it marks a missing cell.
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

    /// Whether the alphabet is digits and every byte of `text` is a valid colour in it, which
    /// allows the parser's fast path.
    #[inline]
    pub(super) fn is_all_digits(self, text: &str) -> bool {
        let highest = || text.bytes().fold(0, |highest, byte| highest.max(byte ^ b'0'));
        matches!(self, Self::Known { name: Some(DIGITS), colours } if highest() < colours)
    }

    pub(super) fn is_white_and_black(self) -> bool {
        matches!(self, Self::Known { name: Some(WHITE_AND_BLACK), .. })
    }
}

/// The name of the built-in alphabet that has the character `c`, and the colour that `c` stands
/// for.
fn spelling(c: char) -> Option<(&'static str, u8)> {
    match c.to_ascii_lowercase() {
        '0'..='9' => Some((DIGITS, c as u8 - b'0')),
        c @ ('w' | 'b') => Some((WHITE_AND_BLACK, (c == 'b').into())),
        '.' | '#' => Some((". and #", (c == '#').into())),
        '-' | '+' => Some(("- and +", (c == '+').into())),
        _ => None,
    }
}

/// Whether `text` is prose rather than a row with a typo: it has at least two letters that are in
/// no built-in alphabet.
pub(super) fn is_prose(text: &str) -> bool {
    text.chars().filter(|&c| c.is_alphabetic() && spelling(c).is_none()).nth(1).is_some()
}
