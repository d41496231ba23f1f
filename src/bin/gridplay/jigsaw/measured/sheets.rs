//! `gridplay jigsaw solve` on photographs and scans of loose pieces.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, ensure};
use gridplay::Stop;
use gridplay::jigsaw::{
    Advice, Assembler, Assembly, Border, BoxError, EdgeCost, Image, Sheet, Sheets, SheetsError,
    StrayKind, Tracer,
};
use serde::Serialize;

use super::answer::MeasuredAnswer;
use super::assemble::{check_border, configure, show_progress};
use crate::jigsaw::images::ImageFile;
use crate::jigsaw::solve::Solve;
use crate::output::{Answer, print_notes};
use crate::progress::Progress;

/// At most this many of an image's strays (objects that are not whole pieces) get their own note.
const STRAYS_SHOWN: usize = 20;

/// Traces and assembles the pieces in the `first` image file and in the others that `options`
/// names.
pub fn run(options: &Solve, first: ImageFile) -> Result<()> {
    let more = options.images.more.iter().map(|path| ImageFile::open(path));
    let files: Vec<_> = [Ok(first)].into_iter().chain(more).collect::<Result<_>>()?;
    let picture = options.images.box_picture.as_deref();
    let picture = picture.map(|path| ImageFile::open(path)?.image()).transpose()?;
    let assembler = configure(options, Assembler::new())?;
    // Tracing and assembly share one deadline, so each call gets the time that is left.
    let limits = options.limits.of_case(None);
    let started = Instant::now();
    let remaining = || match limits.time_limit() {
        Some(time) => limits.clone().time(time.saturating_sub(started.elapsed())),
        None => limits.clone(),
    };
    let (sheets, names) = match trace_all(&files, || Tracer::new().limits(remaining())) {
        Ok(done) => done,
        Err(error) => {
            return options.output.print(&MeasuredAnswer::new(error.downcast::<Stop>()?.into()));
        }
    };
    let scan = sheets.scan();
    check_border(scan, options.rules.border.map(Border::from))?;
    let assembler = assembler.limits(remaining());
    let progress = show_progress(scan.pieces());
    let outcome = match &picture {
        Some(picture) => assembler.assemble_on_box_with_progress(&sheets, picture, progress),
        None => Ok(assembler.assemble_with_progress(scan, progress)?),
    };
    let gave_up = outcome.as_ref().is_ok_and(|outcome| outcome.stopped() == Some(Stop::GaveUp));
    let assembled = match outcome {
        Ok(outcome) => MeasuredAnswer::new(outcome).drawn_with(scan),
        Err(error @ BoxError::OtherPicture) => MeasuredAnswer::not_on_box(error),
        Err(error) => return Err(error.into()),
    };
    // An incomplete puzzle needs no advice if every piece that was given has been placed.
    let has_failed = |found: &Assembly| found.is_guess() || found.unplaced().count() > 0;
    let needs_advice = gave_up && assembled.assembly().is_ok_and(has_failed);
    let mut advice = if needs_advice { sheets.advice() } else { Vec::new() };
    advice.retain(|&advice| picture.is_none() || advice != Advice::Box);
    let answer = SheetsAnswer { assembled, sheets: &sheets, names, advice };
    let printed = options.output.print(&answer);
    let drawing = || draw(&sheets, answer.assembled.assembly()?, picture.as_ref(), &files);
    options.images.write_png(drawing).and(printed)
}

/// Traces every page of `files`, with one image in memory at a time, and prints notes on what was
/// left out. Returns the sheets, and a name for each.
fn trace_all(files: &[ImageFile], tracer: impl Fn() -> Tracer) -> Result<(Sheets, Vec<String>)> {
    let bar = Progress::bar();
    let mut sheets = Vec::new();
    let mut names = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let path = file.path.display();
        for image in file.pages() {
            sheets.push(tracer().trace_with_progress(&image?, |now| {
                let done = (number as f64 + now.done) / files.len() as f64;
                bar.show(done, || format!("tracing {path}"));
            })?);
        }
        match sheets.len() - names.len() {
            1 => names.push(path.to_string()),
            pages => names.extend((1..=pages).map(|page| format!("{path}, page {page}"))),
        }
    }
    let mut notes: Vec<_> =
        names.iter().zip(&sheets).flat_map(|(name, sheet)| notes(name, sheet)).collect();
    ensure!(
        sheets.iter().any(|sheet| !sheet.outlines().is_empty()),
        "no pieces were found; they must lie apart on a plain ground, or be tiles with --tiles"
    );
    let sheets = tracer().combine_with_progress(sheets, |now| {
        bar.show(now.done, || "finding the tilt of each sheet".to_owned());
    });
    drop(bar);
    let sheets = sheets.map_err(|error| match error {
        SheetsError::Stopped(stop) => anyhow::Error::from(stop),
        error => error.into(),
    })?;
    notes.extend(names.iter().enumerate().filter_map(|(sheet, name)| {
        let first = &names[sheets.repeats(sheet)?];
        Some(format!("{name} shows the same pieces as {first}, so they are counted once"))
    }));
    Ok((print_notes((sheets, notes)), names))
}

fn notes(name: &str, sheet: &Sheet) -> Vec<String> {
    let last = match sheet.strays().len().saturating_sub(STRAYS_SHOWN) {
        0 => sheet.outlines().is_empty().then(|| "no piece was found".to_owned()),
        more => Some(format!("{more} more things are left out, which --json lists")),
    };
    let notes = sheet.strays().iter().take(STRAYS_SHOWN).map(ToString::to_string).chain(last);
    notes.map(|note| format!("{name}: {note}")).collect()
}

/// Draws `assembly`, decoding the image `files` again one at a time for their pixels.
fn draw(
    sheets: &Sheets,
    assembly: &Assembly,
    picture: Option<&Image>,
    files: &[ImageFile],
) -> Result<Image> {
    let mut failure = None;
    let images = files.iter().flat_map(ImageFile::pages);
    let images = images.map_while(|image| image.map_err(|error| failure = Some(error)).ok());
    let drawing = match picture {
        Some(picture) => sheets.to_image_on_box(assembly, picture, images),
        None => sheets.to_image(assembly, images),
    };
    failure.map_or_else(|| Ok(drawing?), Err)
}

struct SheetsAnswer<'a> {
    assembled: MeasuredAnswer<'a>,
    sheets: &'a Sheets,
    names: Vec<String>,
    advice: Vec<Advice>,
}

#[derive(Serialize)]
struct SheetsJson<T> {
    #[serde(flatten)]
    assembled: T,
    sources: Vec<[usize; 3]>,
    strays: Vec<StrayJson>,
    advice: Vec<String>,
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
        self.advice.iter().try_for_each(|advice| writeln!(out, "What may help: {advice}"))?;
        let mut first = 0;
        for ((number, name), sheet) in (1..).zip(&self.names).zip(self.sheets.sheets()) {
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
        SheetsJson {
            assembled: self.assembled.json(),
            sources,
            strays: strays.collect(),
            advice: self.advice.iter().map(ToString::to_string).collect(),
        }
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
