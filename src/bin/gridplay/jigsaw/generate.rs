//! `gridplay jigsaw generate`.

use std::io::{self, Write};

use anyhow::{Result, bail};
use gridplay::Size;
use gridplay::jigsaw::{Frame, GenerateError, Generator, Layout};
use serde::Serialize;

use super::answer::LayoutJson;
use super::options::{BorderName, EXACT_SEARCH_TIME};
use crate::limits::{LimitOptions, Workers};
use crate::output::{Answer, Output, Unfinished};
use crate::progress::Progress;

#[derive(Debug, clap::Args)]
pub struct Generate {
    /// The puzzle's width and height in pieces
    #[arg(long, value_name = "WxH", default_value = "6x4")]
    size: Size,
    /// A frame of any shape, by rows, with 1 for a cell and 0 for none
    #[arg(long, value_name = "110/111", conflicts_with = "size")]
    frame: Option<Frame>,
    /// Use tabs and blanks of N shapes; by default every join has its own
    #[arg(long, value_name = "N")]
    shapes: Option<u32>,
    /// Use N colours instead of shapes
    #[arg(long, alias = "colors", value_name = "N", conflicts_with = "shapes")]
    colours: Option<u32>,
    /// Reserve N extra shapes or colours for the joins between border pieces, as Eternity II does
    #[arg(long, value_name = "N", default_value_t = 0)]
    rim_palette: u32,
    /// The rule for edges on the puzzle's border
    #[arg(long, value_name = "RULE", ignore_case = true, default_value = "flat")]
    border: BorderName,
    /// Do not rotate the pieces
    #[arg(long)]
    no_turns: bool,
    /// Turn half of the pieces over
    #[arg(long)]
    two_sided: bool,
    /// Ensure exactly one solution, up to rotating or flipping the board; gives up after 60 s by
    /// default
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    output: Output,
}

impl Generate {
    pub fn run(&self) -> Result<()> {
        let spinner = Progress::spinner();
        let generated = self.generator().generate_solved_with_progress(|now| {
            spinner.show(now.done, || format!("{:.0}% of a proof of uniqueness", 100.0 * now.done));
        });
        drop(spinner);
        let (limit, reason) = match generated {
            Err(GenerateError::Stopped(limit)) => {
                let advice =
                    if self.unique { "; more shapes or colours make the proof easier" } else { "" };
                (Some(limit), format!("{limit}{advice}"))
            }
            Err(error @ GenerateError::NotUnique { .. }) => (None, error.to_string()),
            generated => return self.output.print(&Generated(generated?)),
        };
        self.output.print_not_made(limit, &reason)?;
        bail!(Unfinished(format!("Nothing was generated: {reason}")))
    }

    fn generator(&self) -> Generator {
        let generator = self
            .frame
            .clone()
            .map_or(Generator::new(self.size), Generator::with_frame)
            .rim_palette(self.rim_palette)
            .border(self.border.into())
            .turns(!self.no_turns)
            .two_sided(self.two_sided)
            .unique(self.unique)
            .seed(self.workers.seed)
            .threads(self.workers.threads)
            .limits(self.limits.of_case(Some(EXACT_SEARCH_TIME)));
        match (self.shapes, self.colours) {
            (Some(shapes), _) => generator.shapes(shapes),
            (None, Some(colours)) => generator.colours(colours),
            (None, None) => generator,
        }
    }
}

/// A generated puzzle, held as the solved layout from which its pieces were cut.
struct Generated(Layout);

impl Answer for Generated {
    /// The headline is a `#` comment, so that the whole output is a valid piece list.
    fn headline(&self) -> String {
        "# top, right, bottom and left of each piece".into()
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}", self.0.puzzle())
    }

    fn json(&self) -> impl Serialize {
        Json { status: "generated", puzzle: self.0.puzzle(), solution: LayoutJson::new(&self.0) }
    }

    fn svg(&self) -> Result<String> {
        Ok(self.0.to_svg())
    }
}

#[derive(Serialize)]
struct Json<'a> {
    status: &'static str,
    puzzle: &'a gridplay::jigsaw::Puzzle,
    #[serde(flatten)]
    solution: LayoutJson<'a>,
}
