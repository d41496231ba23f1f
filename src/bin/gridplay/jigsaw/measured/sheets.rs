//! `gridplay jigsaw solve` on scans of loose pieces.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use gridplay::jigsaw::{Assembler, Assembly, Border, Image, Sheet, Sheets, StrayKind, Tracer};
use gridplay::{Limits, Stop};
use serde::Serialize;

use super::answer::MeasuredAnswer;
use super::assemble::{assemble, check_border};
use crate::jigsaw::images::read_image;
use crate::jigsaw::solve::Solve;
use crate::output::{Answer, print_notes};
use crate::progress::Progress;

/// At most this many things that a sheet leaves out get a note.
const STRAYS_SHOWN: usize = 20;

/// Traces and assembles the sheets, of which the `first` has been read.
pub fn run(options: &Solve, first: Image) -> Result<()> {
    let first_path = options.input.file.as_deref().unwrap_or(Path::new("-"));
    let more = options.images.more.iter().map(AsRef::as_ref);
    let paths: Vec<&Path> = [first_path].into_iter().chain(more).collect();
    let (traced, only) = match trace_all(options, &paths, first) {
        Ok(done) => done,
        Err(error) => {
            return options.output.print(&MeasuredAnswer::new(error.downcast::<Stop>()?.into()));
        }
    };
    let notes = paths.iter().zip(&traced).flat_map(|(path, sheet)| notes(path, sheet)).collect();
    let traced = print_notes((traced, notes));
    ensure!(
        traced.iter().any(|sheet| !sheet.outlines().is_empty()),
        "no pieces were found; they must lie apart on a plain ground, or be tiles with --tiles"
    );
    let sheets = Sheets::new(traced)?;
    check_border(sheets.scan(), options.rules.border.map(Border::from))?;
    let assembled = assemble(options, sheets.scan(), Assembler::new())?.drawn_with(sheets.scan());
    let answer = SheetsAnswer { assembled, sheets: &sheets, paths: &paths };
    let printed = options.output.print(&answer);
    let picture = || draw(&sheets, answer.assembled.assembly()?, &paths, only);
    options.images.write_png(picture).and(printed)
}

/// Holds one image at a time. With the sheets comes the image, if it is the only one.
fn trace_all(
    options: &Solve,
    paths: &[&Path],
    first: Image,
) -> Result<(Vec<Sheet>, Option<Image>)> {
    let (limits, started, bar) = (options.limits.of_case(None), Instant::now(), Progress::bar());
    let (mut sheets, mut held) = (Vec::new(), Some(first));
    for (number, path) in paths.iter().enumerate() {
        let image = held.take().map_or_else(|| read_image(path), Ok)?;
        let time_left = limits.time_limit().map(|time| time.saturating_sub(started.elapsed()));
        let tracer = Tracer::new().limits(time_left.into_iter().fold(limits.clone(), Limits::time));
        let traced = tracer.trace_with_progress(&image, |now| {
            let done = (number as f64 + now.done) / paths.len() as f64;
            bar.show(done, || format!("tracing {}", path.display()));
        });
        sheets.push(traced?);
        held = (paths.len() == 1).then_some(image);
    }
    Ok((sheets, held))
}

fn notes(path: &Path, sheet: &Sheet) -> Vec<String> {
    let last = match sheet.strays().len().saturating_sub(STRAYS_SHOWN) {
        0 => sheet.outlines().is_empty().then(|| "no piece was found".to_owned()),
        more => Some(format!("{more} more things are left out, which --json lists")),
    };
    let notes = sheet.strays().iter().take(STRAYS_SHOWN).map(ToString::to_string).chain(last);
    notes.map(|note| format!("{}: {note}", path.display())).collect()
}

/// Reads the images again, unless there is an `only` one.
fn draw(
    sheets: &Sheets,
    assembly: &Assembly,
    paths: &[&Path],
    only: Option<Image>,
) -> Result<Image> {
    if only.is_some() {
        return Ok(sheets.to_image(assembly, only)?);
    }
    let are_files = paths.iter().all(|path| path.is_file());
    ensure!(are_files, "--png reads each of several images twice, so they must be files");
    let mut failure = None;
    let images =
        paths.iter().map_while(|path| read_image(path).map_err(|e| failure = Some(e)).ok());
    let picture = sheets.to_image(assembly, images);
    failure.map_or_else(|| Ok(picture?), Err)
}

struct SheetsAnswer<'a> {
    assembled: MeasuredAnswer<'a>,
    sheets: &'a Sheets,
    paths: &'a [&'a Path],
}

#[derive(Serialize)]
struct SheetsJson<T> {
    #[serde(flatten)]
    assembled: T,
    sources: Vec<[usize; 3]>,
    strays: Vec<StrayJson>,
}

#[derive(Serialize)]
struct StrayJson {
    kind: &'static str,
    source: [usize; 3],
}

impl Answer for SheetsAnswer<'_> {
    fn headline(&self) -> String {
        self.assembled.headline()
    }

    fn details(&self, out: &mut dyn Write) -> io::Result<()> {
        self.assembled.details(out)?;
        let mut first = 0;
        for ((number, path), sheet) in (1..).zip(self.paths).zip(self.sheets.sheets()) {
            let pieces = match sheet.outlines().len() {
                0 => "no pieces".to_owned(),
                1 => format!("piece {first}"),
                count => format!("pieces {first} to {}", first + count - 1),
            };
            writeln!(out, "Sheet {number}, {}: {pieces}", path.display())?;
            first += sheet.outlines().len();
        }
        Ok(())
    }

    fn json(&self) -> impl Serialize {
        let place = |image: usize, [x, y]: [usize; 2]| [image, x, y];
        let sources = self.sheets.sources().map(|at| place(at.sheet, at.centre)).collect();
        let strays = self.sheets.sheets().iter().enumerate().flat_map(|(image, sheet)| {
            let strays = sheet.strays().iter();
            strays.map(move |at| StrayJson { kind: name(at.kind), source: place(image, at.centre) })
        });
        SheetsJson { assembled: self.assembled.json(), sources, strays: strays.collect() }
    }

    fn svg(&self) -> Result<String> {
        self.assembled.svg()
    }
}

const fn name(kind: StrayKind) -> &'static str {
    match kind {
        StrayKind::Touching => "touching",
        StrayKind::CutOff => "cut_off",
        _ => "not_a_piece",
    }
}
