//! Writes files so that nothing is lost: whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::ArgMatches;
use same_file::Handle;

/// An argument that names a file to write. Every `PathBuf` argument is taken for an input.
#[derive(Clone, Debug)]
pub struct OutputFile(pub PathBuf);

impl OutputFile {
    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        write_file(&self.0, contents)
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

/// Refuses a command that would write to a file that it reads, under whatever name.
pub fn check_outputs(arguments: &ArgMatches) -> Result<()> {
    if let Some((_, arguments)) = arguments.subcommand() {
        return check_outputs(arguments);
    }
    // Opening a pipe could block, and there is nothing in it to replace.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let named = values::<PathBuf>(arguments).filter_map(|path| open(path));
    let inputs: Vec<_> = named.chain(Handle::stdin().ok()).collect();
    for OutputFile(path) in values(arguments) {
        let is_input = open(path).is_some_and(|file| inputs.contains(&file));
        ensure!(!is_input, "{} is the input, so name another file to write", path.display());
    }
    Ok(())
}

/// The values of all arguments of the type `T`.
fn values<T: Clone + Send + Sync + 'static>(arguments: &ArgMatches) -> impl Iterator<Item = &T> {
    arguments.ids().filter_map(|id| arguments.try_get_many(id.as_str()).ok()?).flatten()
}

/// Writes `contents` to `path`. If that fails, a file that was there stays as it was.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = if path.is_file() {
        path.canonicalize().and_then(|target| write_and_rename(&target, contents.as_ref()))
    } else if path.symlink_metadata().is_ok() {
        // A device or a pipe has no contents to keep, and must not be replaced.
        fs::write(path, contents)
    } else {
        write_and_rename(path, contents.as_ref())
    };
    written.with_context(|| format!("cannot write {}", path.display()))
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
