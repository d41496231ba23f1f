//! The rule options that every jigsaw subcommand takes.

use gridplay::Size;
use gridplay::jigsaw::{Border, ParseError, Puzzle};

#[derive(Debug, clap::Args)]
pub struct RuleOptions {
    /// The frame; by default it follows from the pieces
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// What lies on the rim; by default flat if any edge is 0, else none
    #[arg(long, value_name = "RULE", ignore_case = true)]
    pub border: Option<BorderName>,
    /// Do not turn the pieces
    #[arg(long)]
    pub no_turns: bool,
}

impl RuleOptions {
    /// The puzzle of a piece list, with these options in place of its own rules.
    pub fn parse(&self, text: &str) -> Result<Puzzle, ParseError> {
        let mut rules = Puzzle::builder();
        if let Some(size) = self.size {
            rules = rules.size(size);
        }
        if let Some(border) = self.border {
            rules = rules.border(border.into());
        }
        if self.no_turns {
            rules = rules.turns(false);
        }
        rules.parse(text)
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum BorderName {
    /// Flat edges lie on the rim, and only they do
    Flat,
    /// The rim is free
    None,
    /// The rim is all 0, which inside is an ordinary colour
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
