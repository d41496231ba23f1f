//! The options that several jigsaw subcommands take.

use std::time::Duration;

use gridplay::Size;
use gridplay::jigsaw::{Border, Frame, Layout, LinkError, ParseError, Puzzle};

use crate::output::print_notes;

/// The default time limit for solving a puzzle, counting its solutions or proving it unique.
/// Without one, a hard puzzle such as Eternity II would run practically forever.
pub const EXACT_SEARCH_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
pub struct RuleOptions {
    /// The puzzle's width and height in pieces; by default inferred from the pieces
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// A frame of any shape, by rows, with 1 for a cell and 0 for none
    #[arg(long, value_name = "110/111", conflicts_with = "size")]
    pub frame: Option<Frame>,
    /// The rule for edges on the puzzle's border; by default flat if any edge is 0, else none
    #[arg(long, value_name = "RULE", ignore_case = true)]
    pub border: Option<BorderName>,
    /// Do not rotate the pieces
    #[arg(long)]
    pub no_turns: bool,
    /// Pieces may be turned over
    #[arg(long)]
    pub two_sided: bool,
    /// The number or name that marks a flat edge in the piece list; 0 is then an ordinary colour
    #[arg(long, value_name = "EDGE", allow_negative_numbers = true)]
    pub flat: Option<String>,
}

impl RuleOptions {
    /// Parses a piece list. Options given on the command line override the rules that the text
    /// states.
    pub fn parse(&self, text: &str) -> Result<Puzzle, ParseError> {
        let mut rules = Puzzle::builder();
        if let Some(size) = self.size {
            rules = rules.size(size);
        }
        if let Some(frame) = &self.frame {
            rules = rules.frame(frame.clone());
        }
        if let Some(border) = self.border {
            rules = rules.border(border.into());
        }
        if self.no_turns {
            rules = rules.turns(false);
        }
        if self.two_sided {
            rules = rules.two_sided(true);
        }
        if let Some(flat) = &self.flat {
            rules = rules.flat(flat);
        }
        rules.parse_with_notes(text).map(print_notes)
    }
}

#[derive(Debug, clap::Args)]
pub struct LinkOption {
    /// Also give the layout as a link of the Eternity II viewer
    #[arg(long)]
    pub link: bool,
}

impl LinkOption {
    /// With `--link`, the Eternity II viewer's URL for `layout`. `text` is the puzzle's input; if
    /// that was itself a link, its parameters are kept.
    pub fn of(&self, layout: &Layout, text: &str) -> Result<Option<String>, LinkError> {
        self.link.then(|| layout.to_link_like(text)).transpose()
    }

    /// With `--link`, fails early if the viewer's URL cannot represent `puzzle`, so that no search
    /// is wasted.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), LinkError> {
        self.of(&Layout::new(puzzle), "").map(drop)
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum BorderName {
    /// Every edge on the border is flat, and no other edge is
    Flat,
    /// Any edge may lie on the border
    None,
    /// Every edge on the border is 0, but 0 may also occur inside as an ordinary colour
    Rim,
}

impl From<BorderName> for Border {
    fn from(name: BorderName) -> Self {
        match name {
            BorderName::Flat => Self::Flat,
            BorderName::None => Self::None,
            BorderName::Rim => Self::Rim,
        }
    }
}
