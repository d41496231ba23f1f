//! Writes boards and their parts.

use std::fmt::{self, Write};

use super::keywords::{GOALS, STENCILS};
use crate::flip::model::kernels::ones;
use crate::flip::model::{Board, Goal, Grid, Ruleset, Solution, Stencil, Wiring, Witness};

/// Writes the digits of `grid`, with `zero` for 0, `_` at holes and `separator` between rows.
fn write_rows(
    out: &mut impl Write,
    grid: &Grid,
    holes: Option<&Grid>,
    zero: u8,
    separator: char,
) -> fmt::Result {
    let width = grid.size().width();
    let area = grid.size().area();
    let mut column = 0;
    for word in 0..grid.plane_length() {
        let symbols = spell(grid, holes, word, zero);
        let symbols = &symbols[..(area - word * 64).min(64)];
        let mut rest = str::from_utf8(symbols).map_err(|_| fmt::Error)?;
        while !rest.is_empty() {
            if column == width {
                out.write_char(separator)?;
                column = 0;
            }
            let (run, after) = rest.split_at(rest.len().min(width - column));
            out.write_str(run)?;
            column += run.len();
            rest = after;
        }
    }
    Ok(())
}

/// The ASCII characters of the 64 cells in word number `word` of `grid`: digits, with `zero` for 0
/// and `_` for a hole.
fn spell(grid: &Grid, holes: Option<&Grid>, word: usize, zero: u8) -> [u8; 64] {
    let mut symbols = grid.digits(word).map(|digit| if digit == 0 { zero } else { b'0' + digit });
    for hole in ones(holes.map_or(0, |holes| holes.bits()[word])) {
        symbols[hole] = b'_';
    }
    symbols
}

fn line_end(f: &fmt::Formatter<'_>) -> char {
    if f.alternate() { '/' } else { '\n' }
}

/// A line of digits for each row; with `{:#}`, one line with `/` between the rows.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_rows(f, self, None, b'0', line_end(f))
    }
}

/// Writes a line for each option that differs from classic Lights Out, then the rows. With `{:#}`,
/// everything goes on one line.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_options(f, self.rules(), line_end(f))?;
        write_rows(f, self.lights(), self.rules().holes(), b'0', line_end(f))
    }
}

fn write_options(f: &mut fmt::Formatter<'_>, rules: &Ruleset, end: char) -> fmt::Result {
    if rules.colours() != 2 {
        write!(f, "colours {}{end}", rules.colours())?;
    }
    if let Some(stencil) = rules.stencil().filter(|&stencil| *stencil != Stencil::Cross) {
        write!(f, "stencil {stencil}{end}")?;
    }
    if let Wiring::Listed(buttons) = rules.wiring() {
        for button in 0..buttons.len() {
            f.write_str("button")?;
            let mut wires: Vec<_> = buttons.wires(button).collect();
            wires.sort_unstable();
            for (light, step) in wires {
                if step == 1 { write!(f, " {light}")? } else { write!(f, " {light}:{step}")? }
            }
            f.write_char(end)?;
        }
    }
    if rules.wraps() {
        write!(f, "wrap{end}")?;
    }
    if rules.is_lit_only() {
        write!(f, "lit-only{end}")?;
    }
    match rules.goal() {
        Goal::Off => Ok(()),
        goal => write!(f, "goal {goal}{end}"),
    }
}

fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: &T) -> &'static str {
    table.iter().find(|(_, named)| named == value).map_or("", |&(name, _)| name)
}

impl fmt::Display for Stencil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Offsets(offsets) = self else { return f.write_str(name_in(&STENCILS, self)) };
        let pairs: Vec<_> = offsets.iter().map(|(dx, dy)| format!("{dx},{dy}")).collect();
        f.write_str(&pairs.join(" "))
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pattern(pattern) => write_rows(f, pattern, None, b'0', '|'),
            named => f.write_str(name_in(&GOALS, named)),
        }
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self:#})")
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_rows(f, self.grid(), None, b'.', line_end(f))
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.weights(), f)
    }
}
