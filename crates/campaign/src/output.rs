//! Writing exports, reports and spell books to disk.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

use spellwright_kit::refuse;
use tempfile::NamedTempFile;

use crate::{Fault, Result, file};

/// What the name of a file that is still being written begins with.
pub(crate) const SCRATCH: &str = ".spellwright-";

/// A scratch file to rename to `path`. `mode` is its Unix permissions, before the user's umask.
pub(crate) fn beside(path: &Path, mode: u32) -> io::Result<NamedTempFile> {
    let mut scratch = tempfile::Builder::new();
    #[cfg(unix)]
    scratch.permissions(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    let _ = mode;
    scratch.prefix(SCRATCH).tempfile_in(Path::new(".").join(path).parent().unwrap_or(Path::new(".")))
}

/// Replaces a file whole or not at all, and never a campaign.
pub fn write_output(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let failed = |error: io::Error| Fault::Storage(format!("cannot write {}: {error}", path.display()));
    let real = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let name = real.to_string_lossy();
    let mut endings = file::LEFTOVERS.into_iter().chain(["-shm"]);
    let database = Path::new(endings.find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name));
    for file in [real.as_path(), database] {
        if file.is_file() && file::is_campaign(file)? {
            refuse!("{} holds a campaign, which would be lost; write to another file", path.display());
        }
    }
    if real.is_dir() {
        refuse!("{} is a folder; name a file", path.display());
    }
    if path.parent().is_some_and(|folder| !Path::new(".").join(folder).is_dir()) {
        refuse!("the folder for {} does not exist; create it, or write somewhere else", path.display());
    }
    let fill = |file: &fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush().map_err(failed))
    };
    // A device or a pipe, such as /dev/stdout, is written to and not replaced.
    if path.exists() && !path.is_file() {
        return fill(&fs::OpenOptions::new().write(true).open(path).map_err(failed)?);
    }
    let scratch = beside(&real, 0o666).map_err(failed)?;
    fill(scratch.as_file())?;
    if let Ok(old) = real.metadata() {
        scratch.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    scratch.as_file().sync_all().map_err(failed)?;
    scratch.persist(&real).map(drop).map_err(|error| failed(error.error))
}
