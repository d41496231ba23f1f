//! The command-line options that set the rules of a flip puzzle.

use gridplay::flip::{Goal, Ruleset, RulesetBuilder, Stencil};

/// The rule options. Each overrides the header line of the same name in a board's text.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct Rules {
    /// The state to reach: off, on, uniform (any one colour), or a pattern such as 010/111/010
    /// [default: uniform for a board written with w and b, else off]
    #[arg(long, allow_hyphen_values = true)]
    goal: Option<Goal>,
    /// What a press changes: cross, diagonal, knight, row-column, or offsets such as "0,0 1,0 0,-1"
    /// [default: cross]
    #[arg(long, allow_hyphen_values = true)]
    stencil: Option<Stencil>,
    /// Make the board a torus
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    wrap: Option<bool>,
    /// Give each light K states, 2 to 10, which presses cycle through [default: 2]
    #[arg(long, alias = "colors", value_name = "K", value_parser = clap::value_parser!(u8).range(2..=10))]
    colours: Option<u8>,
    /// Let only lit cells be pressed
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    lit_only: Option<bool>,
    /// Read this character as a lit cell, and the board's one other character as a dark one
    #[arg(long, value_name = "CHAR", allow_hyphen_values = true)]
    lit: Option<char>,
}

impl Rules {
    pub fn builder(&self) -> RulesetBuilder {
        let builder = Ruleset::builder();
        let builder = self.goal.iter().cloned().fold(builder, RulesetBuilder::goal);
        let builder = self.stencil.iter().cloned().fold(builder, RulesetBuilder::stencil);
        let builder = self.wrap.into_iter().fold(builder, RulesetBuilder::wrap);
        let builder = self.colours.into_iter().fold(builder, RulesetBuilder::colours);
        let builder = self.lit.into_iter().fold(builder, RulesetBuilder::lit);
        self.lit_only.into_iter().fold(builder, RulesetBuilder::lit_only)
    }
}
