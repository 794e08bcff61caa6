//! Reads packages. Only an index or one entry is ever in memory, so a package may be of any size.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use super::source_of;
use crate::base::{FileId, FilePath, Refusal};
use crate::format::Document;
use crate::format::package::{Package, PackageEntry, SIGNATURES};
use crate::project::Files;

/// Opening a pipe would wait for ever.
fn open(location: &Path) -> io::Result<File> {
    if !location.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    File::open(location)
}

pub(super) fn read_index(location: &Path, path: FilePath) -> Document {
    let file = open(location).map_err(|error| Refusal(error.to_string()));
    Document::of_package(path, file.and_then(Package::read))
}

/// The file as a package, if it begins like one. A packaged world is named like a world's text.
pub fn read_package(location: &Path) -> Option<Document> {
    let mut signature = [0; 4];
    open(location).ok()?.read_exact(&mut signature).ok()?;
    let name = FilePath::found(Path::new(location.file_name()?))?;
    SIGNATURES
        .contains(&&signature[..])
        .then(|| read_index(location, name))
}

/// The bytes of one of the package's entries.
pub(in crate::project) fn unpack(
    files: &Files,
    package: FileId,
    entry: &PackageEntry,
    max_bytes: usize,
) -> io::Result<Arc<[u8]>> {
    match files.slot(package).document.held_bytes() {
        Some(bytes) => entry.unpack(Cursor::new(bytes), max_bytes),
        None => entry.unpack(open(&source_of(files, package))?, max_bytes),
    }
}
