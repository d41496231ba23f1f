//! Boards and records as SVG.

use super::error::SIDES;
use super::record::Record;
use crate::connect6::model::point::column_letter;
use crate::connect6::{BLACK, Board, WHITE};
use crate::core::svg::Svg;
use crate::{Player, Status};

/// The distance between the grid lines of the board, in pixels.
const PITCH: f64 = 30.0;
/// The distance from the picture's edge to the first grid line, in pixels.
const MARGIN: f64 = 42.0;
const STONE_RADIUS: f64 = 14.0;
const CAPTION_SIZE: f64 = 14.0;
const CAPTION_PITCH: f64 = 21.0;

const WOOD: &str = "#e6c288";
const INK: &str = "#4d3b1f";
const ACCENT: &str = "#e0312b";
/// For Black and for White: the colour of the stone, of its move number, and of that number if the
/// stone belongs to the last turn.
const STONE_COLOURS: [[&str; 3]; 2] =
    [["#1d1f24", "#fff", "#ffb84d"], ["#fbfaf6", "#1d1f24", "#c41e18"]];

impl Board {
    /// A picture with the stones numbered in the order of play. The last turn's numbers are
    /// coloured, and a winning six is ringed.
    ///
    /// ```
    /// let board: gridplay::connect6::Board = "j10 k11 l10".parse()?;
    /// assert!(board.to_svg().starts_with("<svg"));
    /// # Ok::<(), gridplay::connect6::ParseError>(())
    /// ```
    pub fn to_svg(&self) -> String {
        draw(self, &[])
    }
}

impl Record {
    /// The picture of [`Board::to_svg`], with the players, the event and the result written below
    /// it.
    pub fn to_svg(&self) -> String {
        let named = |side: Player| Some(format!("{}: {}", SIDES[side.index()], self.player(side)?));
        let occasion: Vec<_> =
            [self.event(), self.place(), self.date()].into_iter().flatten().collect();
        let result = self.result().map(|result| match result {
            Status::Won(winner) => format!("{} wins", SIDES[winner.index()]),
            _ => "Drawn".to_owned(),
        });
        let occasion = (!occasion.is_empty()).then(|| occasion.join(", "));
        let captions = [named(BLACK), named(WHITE), occasion, result];
        draw(self.board(), &captions.into_iter().flatten().collect::<Vec<_>>())
    }
}

fn draw(board: &Board, captions: &[String]) -> String {
    let side = offset(board.size() - 1) + MARGIN;
    let mut svg = Svg::new(side, side + CAPTION_PITCH * captions.len() as f64, WOOD);
    draw_grid(&mut svg, board.size());
    draw_stones(&mut svg, board);
    for (row, caption) in captions.iter().enumerate() {
        let y = side - 8.0 + CAPTION_PITCH * row as f64;
        svg.label((side / 2.0, y), CAPTION_SIZE, INK, &shortened(caption, side));
    }
    svg.finish()
}

fn offset(line: usize) -> f64 {
    MARGIN + PITCH * line as f64
}

fn draw_grid(svg: &mut Svg, size: usize) {
    let (first, last) = (offset(0), offset(size - 1));
    let lines = (0..size).map(offset).map(|at| format!("M{first} {at}H{last}M{at} {first}V{last}"));
    let path: String = lines.collect();
    svg.add(format_args!(
        r#"<path d="{path}" stroke="{INK}" stroke-linecap="square" opacity="0.7"/>"#
    ));
    for line in 0..size {
        svg.label((offset(line), 15.0), 12.0, INK, &column_letter(line).to_string());
        svg.label((15.0, offset(line)), 12.0, INK, &(line + 1).to_string());
    }
    // The star points of a Go board.
    let inset = if size < 13 { 2 } else { 3 };
    let is_star = |line: &usize| [inset, size - 1 - inset].contains(line) || 2 * line + 1 == size;
    let stars = (0..size).filter(is_star).filter(|_| size >= 9).map(offset);
    for (x, y) in stars.clone().flat_map(|x| stars.clone().map(move |y| (x, y))) {
        svg.add(format_args!(r#"<circle cx="{x}" cy="{y}" r="3" fill="{INK}"/>"#));
    }
}

fn draw_stones(svg: &mut Svg, board: &Board) {
    let last_turn = board.turns().last().map(|(_, turn)| turn);
    let six = board.winning_run();
    for (point, owner) in board.occupied() {
        let (x, y) = (offset(point.x()), offset(point.y()));
        let [stone, old, new] = STONE_COLOURS[owner.index()];
        let has_won = six.as_ref().is_some_and(|run| run.points().contains(&point));
        let (rim, width) = if has_won { (ACCENT, 3) } else { (INK, 1) };
        svg.add(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{STONE_RADIUS}" fill="{stone}" stroke="{rim}" stroke-width="{width}"/>"#
        ));
        if let Some(index) = board.stones().iter().position(|&played| played == point) {
            let colour = if last_turn.is_some_and(|turn| turn.contains(point)) { new } else { old };
            let size = if index < 99 { 13.0 } else { 11.0 };
            svg.label((x, y), size, colour, &(index + 1).to_string());
        }
    }
}

/// Truncates `caption` to fit `width` pixels. Widths are estimated: 1 em for a CJK character, and
/// 0.6 em for others.
fn shortened(caption: &str, width: f64) -> String {
    let mut room = width / CAPTION_SIZE - 2.0;
    let overflow = caption.find(|c: char| {
        room -= if c < '\u{1100}' { 0.6 } else { 1.0 };
        room < 0.0
    });
    overflow.map_or_else(|| caption.to_owned(), |end| format!("{}…", &caption[..end]))
}
