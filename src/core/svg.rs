//! A minimal SVG writer, shared by the drawings of all games.

use std::fmt::{self, Write};

/// An SVG document under construction.
#[derive(Debug)]
pub(crate) struct Svg(String);

impl Svg {
    /// A picture of `width` by `height` pixels on the colour `background`.
    pub(crate) fn new(width: f64, height: f64, background: &str) -> Self {
        let mut svg = Self(String::new());
        svg.add(format_args!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="sans-serif" text-anchor="middle">"#
        ));
        svg.add(format_args!(r#"<rect width="100%" height="100%" fill="{background}"/>"#));
        svg
    }

    /// Appends a line of raw markup. Text from a user must go through [`label`](Self::label)
    /// instead, which escapes it.
    pub(crate) fn add(&mut self, markup: fmt::Arguments<'_>) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.0, "{markup}");
    }

    /// Writes `text`, escaped, with its centre at (`x`, `y`).
    pub(crate) fn label(&mut self, (x, y): (f64, f64), size: f64, colour: &str, text: &str) {
        let baseline = y + 0.35 * size;
        let text = escape(text);
        self.add(format_args!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{colour}">{text}</text>"#
        ));
    }

    pub(crate) fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

/// Escapes `text` for XML. Control characters and noncharacters become spaces, since XML forbids
/// most of them even as entities.
fn escape(text: &str) -> String {
    let is_forbidden = |c| matches!(c, '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, " ").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text() {
        let mut svg = Svg::new(10.0, 10.0, "white");
        svg.label((5.0, 5.0), 4.0, "black", "</text><g>&\0");
        assert!(svg.finish().contains(">&lt;/text&gt;&lt;g&gt;&amp; </text>"));
    }
}
