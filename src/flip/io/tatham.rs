//! The game IDs of Flip in Simon Tatham's puzzle collection.

use std::borrow::Cow;

use bitvec::order::Msb0;
use bitvec::vec::BitVec;

use super::error::{Fault, MAX_GAME_ID_CELLS, TathamError};
use crate::Size;
use crate::core::text::trim;
use crate::flip::model::{Board, Buttons, Goal, Grid, Reach, Stencil, Wiring, check_size};

type Bits = BitVec<u8, Msb0>;

impl Board {
    /// The board as a game ID of Flip in Simon Tatham's puzzle collection. `parse` reads these too.
    ///
    /// ```
    /// use gridplay::flip::Board;
    ///
    /// let board: Board = "10/01".parse()?;
    /// assert_eq!(board.to_tatham_id()?, "2x2:edb7,9");
    /// assert_eq!("2x2:edb7,9".parse(), Ok(board));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A game ID cannot express the board's rules, or the board is too large for an ID.
    pub fn to_tatham_id(&self) -> Result<String, TathamError> {
        let rules = self.rules();
        let size = self.size();
        let is_binary = rules.colours() == 2 && *rules.goal() == Goal::Off;
        let is_full = rules.holes().is_none() && rules.button_size() == size;
        if !is_binary || !is_full || rules.is_lit_only() {
            return Err(TathamError::Rules);
        }
        let cells = size.area();
        if cells > MAX_GAME_ID_CELLS {
            return Err(TathamError::TooLarge);
        }
        let mut matrix = Bits::repeat(false, cells * cells);
        for button in 0..cells {
            rules.reach(button, |light, _| matrix.set(button * cells + light, true));
        }
        let lights = (0..cells).map(|cell| self.lights().at(cell) == 1).collect();
        Ok(format!("{size}:{},{}", to_hex(matrix), to_hex(lights)))
    }
}

fn to_hex(mut bits: Bits) -> String {
    let length = bits.len().div_ceil(4);
    bits.set_uninitialized(false);
    let digits = bits.as_raw_slice().iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.take(length).map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

/// Splits a game ID into its size and the rest, from the `:` or `#` on. As in Tatham's Flip, a
/// single number is the side of a square board, and letters after the size are ignored.
fn split_size(text: &str) -> Option<(Size, &str)> {
    let text = text.trim_matches('"');
    let end = text.bytes().take(32).position(|byte| matches!(byte, b':' | b'#'))?;
    let (size, rest) = text.split_at(end);
    let size = trim(size).trim_end_matches(|c: char| c.is_ascii_alphabetic());
    // A single number before a `:` or `#` may also be a cell in a row, so it counts as the side of
    // a square board only if both the `:` and the `,` of a game ID follow.
    let side = size.parse().ok().filter(|_| rest.starts_with(':') && rest.contains(','));
    Some((side.map(|side| Size::new(side, side)).or_else(|| size.parse().ok())?, rest))
}

/// Parses `text` as a game ID of Simon Tatham's Flip, into the effect of each button and the state
/// of the lights. `None` if the text does not look like a game ID.
pub(super) fn read(text: &str) -> Option<Result<(Reach, Grid), Fault>> {
    // A URL may percent-encode the punctuation of its game ID.
    let mut text = Cow::Borrowed(text);
    if text.contains('%') {
        for (code, mark) in [("%3A", ":"), ("%3a", ":"), ("%2C", ","), ("%2c", ","), ("%23", "#")] {
            text = text.replace(code, mark).into();
        }
    }
    split_size(&text).map(|(size, rest)| read_game(size, rest))
}

/// What follows the `#`, if `line` is a link to a game of Flip.
pub(super) fn id_in_link(line: &str) -> Option<&str> {
    let (page, id) = line.split_once('#')?;
    page.ends_with("flip.html").then(|| id.trim_end_matches(['>', ')']))
}

fn read_game(size: Size, rest: &str) -> Result<(Reach, Grid), Fault> {
    let cells = check_size(size)?.area();
    if cells > MAX_GAME_ID_CELLS {
        return Err(TathamError::TooLarge.into());
    }
    let parts = rest.strip_prefix(':').ok_or(Fault::GameSeed)?;
    let (matrix, grid) = parts.split_once(',').ok_or(Fault::GameId)?;
    let matrix = from_hex(trim(matrix), cells * cells, "matrix", size)?;
    let mut lights = Grid::zeros(size);
    from_hex(trim(grid), cells, "grid", size)?.iter_ones().for_each(|cell| lights.put(cell, 1));

    let mut buttons = Buttons::default();
    matrix.chunks(cells).for_each(|row| _ = buttons.push(row.iter_ones().map(|light| (light, 1))));
    let reach = if is_cross(&buttons, size) {
        Reach::Stencil(Stencil::Cross)
    } else {
        Reach::Listed(buttons)
    };
    Ok((reach, lights))
}

fn from_hex(hex: &str, length: usize, part: &'static str, size: Size) -> Result<Bits, Fault> {
    let digit = |byte: Option<&u8>| byte.map_or(Some(0), |&byte| char::from(byte).to_digit(16));
    let byte = |pair: &[u8]| Some((digit(pair.first())? << 4 | digit(pair.get(1))?) as u8);
    let bytes: Option<Vec<u8>> = hex.as_bytes().chunks(2).map(byte).collect();
    let bytes = bytes.ok_or(Fault::GameId)?;
    let expected = length.div_ceil(4);
    if hex.len() != expected {
        return Err(Fault::GameIdLength { part, size, expected, found: hex.len() });
    }
    let mut bits = Bits::from_vec(bytes);
    // Tatham's Flip ignores the padding bits of the last hex digit, so they are not checked here.
    bits.truncate(length);
    Ok(bits)
}

fn is_cross(buttons: &Buttons, size: Size) -> bool {
    let cross = Wiring::of_stencil(&Stencil::Cross, size, false);
    (0..buttons.len()).all(|button| {
        let mut lights = Vec::new();
        cross.reach(size, button, |light, _| lights.push((light, 1)));
        lights.sort_unstable();
        buttons.wires(button).eq(lights)
    })
}
