//! Writes files so that nothing is lost: whole or not at all, and never over a user's data.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use same_file::Handle;

/// The bytes of a PNG file's signature and `IHDR` chunk, which come before any other chunk.
const PNG_HEADER_BYTES: usize = 33;
/// The `tEXt` chunk, with its length and CRC, that tells the command's own pictures from scans.
const OWN_PNG_CHUNK: &[u8] = b"\0\0\0\x11tEXtSoftware\0gridplay\xb5\xe5\x3a\x4e";
/// The bytes of a file that are read to tell its kind: enough for the prolog of an SVG file.
const HEAD_BYTES: u64 = 4096;

/// An argument that names a file to write. Every `PathBuf` argument is taken for an input.
#[derive(Clone, Debug)]
pub struct OutputFile(pub PathBuf);

impl OutputFile {
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        write_file(&self.0, contents)
    }

    /// Writes `png` with the mark that lets a later run replace it.
    pub fn write_png(&self, png: &[u8]) -> Result<()> {
        let (header, rest) = png.split_at(PNG_HEADER_BYTES);
        self.write([header, OWN_PNG_CHUNK, rest].concat())
    }
}

impl FromStr for OutputFile {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "-" => Err("name a file; standard output holds the answer"),
            path => Ok(Self(path.into())),
        }
    }
}

/// Refuses a command that would write to a file that it reads, under whatever name, or replace a
/// file that is not an earlier picture. It runs first, so that no long search is wasted.
pub fn check_outputs(arguments: &ArgMatches) -> Result<()> {
    if let Some((_, arguments)) = arguments.subcommand() {
        return check_outputs(arguments);
    }
    let named = values::<PathBuf>(arguments).filter_map(|(_, path)| open_file(path));
    let inputs: Vec<_> = named.chain(Handle::stdin().ok()).collect();
    for (flag, OutputFile(path)) in values(arguments) {
        let name = path.display();
        let is_forced = arguments.get_flag("force");
        let Some(file) = open_file(path) else {
            ensure!(!path.is_file() || is_forced, "cannot read {name}; --force replaces it");
            continue;
        };
        ensure!(!inputs.contains(&file), "{name} is the input, so name another file to write");
        if is_forced || open_stream(path)?.is_some() {
            continue;
        }
        let mut head = Vec::new();
        file.as_file().take(HEAD_BYTES).read_to_end(&mut head)?;
        let (is_picture, kind) = match flag {
            "png" => (is_own_png(&head), "a PNG that gridplay drew"),
            _ => (is_svg(&head), "an SVG file"),
        };
        ensure!(
            is_picture || head.is_empty(),
            "{name} is not {kind}, so name another file after --{flag}, or replace it with --force"
        );
    }
    Ok(())
}

/// The values of all arguments of the type `T`, each with the name of its argument.
fn values<T: Clone + Send + Sync + 'static>(
    arguments: &ArgMatches,
) -> impl Iterator<Item = (&str, &T)> {
    arguments.ids().flat_map(|id| {
        let values = arguments.try_get_many(id.as_str()).ok().flatten();
        values.into_iter().flatten().map(|value| (id.as_str(), value))
    })
}

/// Opens only a regular file, since opening a pipe could block.
fn open_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn is_own_png(head: &[u8]) -> bool {
    head.get(PNG_HEADER_BYTES..).is_some_and(|chunks| chunks.starts_with(OWN_PNG_CHUNK))
}

/// Whether the root element is `svg`. A page or a log that only holds a picture is not one.
fn is_svg(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let Some(tags) = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('<') else {
        return false;
    };
    let root = tags.split('<').find(|tag| !tag.starts_with(['?', '!']));
    root.is_some_and(|root| root.starts_with("svg"))
}

/// The stream that `path` names, if it is a device, a pipe, or a file that the shell has opened.
fn open_stream(path: &Path) -> io::Result<Option<Box<dyn Write>>> {
    // Opening a redirected stream anew would give it a second offset, and garble the output.
    let file = open_file(path);
    if file.is_some() && file == Handle::stdout().ok() {
        return Ok(Some(Box::new(io::stdout())));
    }
    if file.is_some() && file == Handle::stderr().ok() {
        return Ok(Some(Box::new(io::stderr())));
    }
    let is_descriptor = ["/dev/fd", "/proc/self/fd"].iter().any(|folder| path.starts_with(folder));
    if is_descriptor || !path.is_file() && path.symlink_metadata().is_ok() {
        return Ok(Some(Box::new(File::options().append(true).create(true).open(path)?)));
    }
    Ok(None)
}

/// Writes `contents` to `path`. If that fails, a file that was there stays as it was.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    let write = || match open_stream(path)? {
        Some(mut stream) => stream.write_all(contents).and_then(|()| stream.flush()),
        None if path.is_file() => write_and_rename(&path.canonicalize()?, contents),
        None => write_and_rename(path, contents),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn write_and_rename(target: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if target.exists() {
        // Opening it keeps the rename from replacing a file that the user may not write.
        let old = File::options().append(true).open(target)?;
        file.as_file().set_permissions(old.metadata()?.permissions())?;
    }
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
