//! `gridplay jigsaw solve` on scans of loose pieces.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use gridplay::jigsaw::{Assembler, Assembly, Border, Image, Sheet, Sheets, StrayKind, Tracer};
use gridplay::{Limits, Stop};
use serde::Serialize;

use super::answer::MeasuredAnswer;
use super::assemble::{assemble, check_border};
use crate::jigsaw::images::ImageFile;
use crate::jigsaw::solve::Solve;
use crate::output::{Answer, print_notes};
use crate::progress::Progress;

/// At most this many things that a sheet leaves out get a note.
const STRAYS_SHOWN: usize = 20;

/// Traces and assembles the sheets in the `first` file and in the further ones.
pub fn run(options: &Solve, first: ImageFile) -> Result<()> {
    let more = options.images.more.iter().map(|path| ImageFile::open(path));
    let files: Vec<_> = [Ok(first)].into_iter().chain(more).collect::<Result<_>>()?;
    let (traced, names) = match trace_all(options, &files) {
        Ok(done) => done,
        Err(error) => {
            return options.output.print(&MeasuredAnswer::new(error.downcast::<Stop>()?.into()));
        }
    };
    let notes = names.iter().zip(&traced).flat_map(|(name, sheet)| notes(name, sheet)).collect();
    let traced = print_notes((traced, notes));
    ensure!(
        traced.iter().any(|sheet| !sheet.outlines().is_empty()),
        "no pieces were found; they must lie apart on a plain ground, or be tiles with --tiles"
    );
    let sheets = Sheets::new(traced)?;
    check_border(sheets.scan(), options.rules.border.map(Border::from))?;
    let assembled = assemble(options, sheets.scan(), Assembler::new())?.drawn_with(sheets.scan());
    let answer = SheetsAnswer { assembled, sheets: &sheets, names: &names };
    let printed = options.output.print(&answer);
    let picture = || draw(&sheets, answer.assembled.assembly()?, &files);
    options.images.write_png(picture).and(printed)
}

/// The sheets and their names. It holds one image at a time.
fn trace_all(options: &Solve, files: &[ImageFile]) -> Result<(Vec<Sheet>, Vec<String>)> {
    let limits = options.limits.of_case(None);
    let started = Instant::now();
    let bar = Progress::bar();
    let (mut sheets, mut names) = (Vec::new(), Vec::new());
    for (number, file) in files.iter().enumerate() {
        let path = file.path.display();
        for image in file.pages() {
            let time_left = limits.time_limit().map(|time| time.saturating_sub(started.elapsed()));
            let tracer =
                Tracer::new().limits(time_left.into_iter().fold(limits.clone(), Limits::time));
            sheets.push(tracer.trace_with_progress(&image?, |now| {
                let done = (number as f64 + now.done) / files.len() as f64;
                bar.show(done, || format!("tracing {path}"));
            })?);
        }
        match sheets.len() - names.len() {
            1 => names.push(path.to_string()),
            pages => names.extend((1..=pages).map(|page| format!("{path}, page {page}"))),
        }
    }
    Ok((sheets, names))
}

fn notes(name: &str, sheet: &Sheet) -> Vec<String> {
    let last = match sheet.strays().len().saturating_sub(STRAYS_SHOWN) {
        0 => sheet.outlines().is_empty().then(|| "no piece was found".to_owned()),
        more => Some(format!("{more} more things are left out, which --json lists")),
    };
    let notes = sheet.strays().iter().take(STRAYS_SHOWN).map(ToString::to_string).chain(last);
    notes.map(|note| format!("{name}: {note}")).collect()
}

/// Decodes the images again, one at a time.
fn draw(sheets: &Sheets, assembly: &Assembly, files: &[ImageFile]) -> Result<Image> {
    let mut failure = None;
    let images = files.iter().flat_map(ImageFile::pages);
    let images = images.map_while(|image| image.map_err(|error| failure = Some(error)).ok());
    let picture = sheets.to_image(assembly, images);
    failure.map_or_else(|| Ok(picture?), Err)
}

struct SheetsAnswer<'a> {
    assembled: MeasuredAnswer<'a>,
    sheets: &'a Sheets,
    names: &'a [String],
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
        for ((number, name), sheet) in (1..).zip(self.names).zip(self.sheets.sheets()) {
            let pieces = match sheet.outlines().len() {
                0 => "no pieces".to_owned(),
                1 => format!("piece {first}"),
                count => format!("pieces {first} to {}", first + count - 1),
            };
            writeln!(out, "Sheet {number}, {name}: {pieces}")?;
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
