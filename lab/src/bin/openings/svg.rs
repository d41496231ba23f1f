//! Draws the openings near the centre as a grid of small boards, in red where White is proved lost.

use crate::opening::{NEAR, Opening};

const COLUMNS: usize = 18;
/// The distance between the grid lines of a small board, in pixels.
const STEP: usize = 7;
/// The width of a small board plus the gap to the next one, in pixels.
const PITCH: usize = (2 * NEAR + 2) * STEP;

pub fn near(openings: &[Opening], is_lost: impl Fn(&Opening) -> bool) -> String {
    let mut near: Vec<_> = openings.iter().filter(|opening| opening.steps() <= NEAR).collect();
    near.sort_by_key(|opening| !is_lost(opening));
    let (width, height) = (COLUMNS * PITCH, near.len().div_ceil(COLUMNS) * PITCH);
    let half = NEAR * STEP;
    let side = 2 * half;
    let grid: String =
        (0..=side).step_by(STEP).map(|at| format!("M0 {at}h{side}M{at} 0v{side}")).collect();
    let boards: String =
        (0..).zip(near).map(|(number, opening)| board(number, opening, is_lost(opening))).collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" stroke-width=".6">
<defs><g id="b"><rect x="-5" y="-5" width="{0}" height="{0}" rx="3"/><path d="{grid}" stroke="#0004"/><circle cx="{half}" cy="{half}" r="3.3" fill="#000"/></g></defs>
<rect width="100%" height="100%" fill="#fff"/>
{boards}</svg>
"##,
        side + 10
    )
}

fn board(number: usize, opening: &Opening, is_lost: bool) -> String {
    let [x, y] = [number % COLUMNS, number / COLUMNS].map(|place| place * PITCH + STEP);
    let centre = opening.board().stones()[0];
    let stones = opening.white().map(|stone| {
        let [x, y] =
            [stone.x() + NEAR - centre.x(), stone.y() + NEAR - centre.y()].map(|at| at * STEP);
        format!(r##"<circle cx="{x}" cy="{y}" r="3.1" fill="#fff" stroke="#000"/>"##)
    });
    let name = opening.name();
    let fill = if is_lost { "#e8867c" } else { "#e6e2d8" };
    format!(
        "<g transform=\"translate({x} {y})\"><title>{name}</title><use href=\"#b\" fill=\"{fill}\"/>{}</g>\n",
        stones.concat()
    )
}
