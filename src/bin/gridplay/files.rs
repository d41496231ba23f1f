//! Writes output files safely: atomically, never over an input, and without `--force` only over an
//! empty file, an SVG file or a PNG that this command drew.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use same_file::Handle;

/// The length in bytes of a PNG file's signature and `IHDR` chunk, which come before any other
/// chunk.
const PNG_HEADER_BYTES: usize = 33;
/// A PNG `tEXt` chunk, with its length and CRC, that marks a picture as drawn by this command. A
/// marked file may be overwritten; a user's scan may not.
const OWN_PNG_CHUNK: &[u8] = b"\0\0\0\x11tEXtSoftware\0gridplay\xb5\xe5\x3a\x4e";
/// How many bytes of an existing file are read to detect its type. This is ample for the XML prolog
/// of an SVG file.
const HEAD_BYTES: u64 = 4096;

/// A command-line argument that names a file to write. It needs a type of its own because
/// [`check_outputs`] treats every `PathBuf` argument as an input.
#[derive(Clone, Debug)]
pub struct OutputFile(pub PathBuf);

impl OutputFile {
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        write_file(&self.0, contents)
    }

    /// Writes `png` with the marker chunk that allows a later run to overwrite the file.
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

/// Fails if an output file is also an input, even through a link. Without `--force`, also fails if
/// `--svg` would replace anything but an SVG file, or `--png` anything but a PNG that this command
/// drew. Call it before the command runs, so that no long search is wasted.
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
        if is_forced || is_descriptor(path) || redirected_stream(&file).is_some() {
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

/// The handle of `path` if it is a readable regular file. Other kinds are not opened, since opening
/// a pipe could block.
fn open_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok()).flatten()
}

fn is_own_png(head: &[u8]) -> bool {
    head.get(PNG_HEADER_BYTES..).is_some_and(|chunks| chunks.starts_with(OWN_PNG_CHUNK))
}

/// Whether the file that starts with `head` has `svg` as its root element. An HTML page or a log
/// that merely contains an SVG picture does not count.
fn is_svg(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let Some(tags) = text.trim_start_matches('\u{feff}').trim_start().strip_prefix('<') else {
        return false;
    };
    let root = tags.split('<').find(|tag| !tag.starts_with(['?', '!']));
    root.is_some_and(|root| root.starts_with("svg"))
}

/// Standard output or standard error, if the shell has redirected that stream to `file`. Such a
/// file must be written through the stream: opening it again would create a second file offset, and
/// the two would overwrite each other's output.
fn redirected_stream(file: &Handle) -> Option<Box<dyn Write>> {
    if Handle::stdout().is_ok_and(|stdout| stdout == *file) {
        return Some(Box::new(io::stdout()));
    }
    Handle::stderr().is_ok_and(|stderr| stderr == *file).then(|| Box::new(io::stderr()) as _)
}

/// Whether `path` names an open file descriptor, such as `/dev/fd/3`.
fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd")
}

/// Writes `contents` to `path`. A regular file is replaced atomically, so a failure leaves its old
/// contents intact. A device, a pipe or an open stream is appended to, since a rename cannot
/// replace it.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    let is_special = is_descriptor(path) || !path.is_file() && path.symlink_metadata().is_ok();
    let append = || File::options().append(true).create(true).open(path);
    let write = || match open_file(path).and_then(|file| redirected_stream(&file)) {
        Some(mut stream) => stream.write_all(contents).and_then(|()| stream.flush()),
        None if is_special => append()?.write_all(contents),
        None if path.is_file() => write_and_rename(&path.canonicalize()?, contents),
        None => write_and_rename(path, contents),
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

fn write_and_rename(target: &Path, contents: &[u8]) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if target.exists() {
        // A rename ignores the target's permissions, so the target is first opened for writing,
        // which fails if it is read-only.
        let old = File::options().append(true).open(target)?;
        file.as_file().set_permissions(old.metadata()?.permissions())?;
    }
    file.as_file_mut().write_all(contents)?;
    file.as_file().sync_all()?;
    file.persist(target)?;
    Ok(())
}
