//! The game's packages: a header, the entries' bytes, and an index. The game trusts all that a
//! package says of itself, and we trust none of it.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use bstr::ByteSlice;
use flate2::read::ZlibDecoder;

use crate::base::Refusal;
use crate::refuse;
use crate::schema::problem::excerpt;
use crate::schema::{Problem, rules};

/// The first has two letters of its name swapped, and the game takes no other spelling.
pub(crate) const SIGNATURES: [&[u8]; 5] = [b"OPZK", b"OZTX", b"OZSD", b"OZMX", b"OZWN"];
const HEADER_BYTES: usize = 28;
const ENTRY_BYTES: usize = 156;
const NAME_BYTES: usize = 128;
/// In the header's flags and in an entry's. An entry is compressed only if both have it.
const COMPRESSED: u64 = 1;

const MAX_ENTRIES: u64 = 65_536;
const MAX_INFLATED_BYTES: u64 = 64 << 20;
/// An entry that is larger than this may not have shrunk by more than [`MAX_RATIO`].
const ANY_RATIO_BYTES: u64 = 8 << 20;
const MAX_RATIO: u64 = 200;
const MAX_NAMED_SKIPS: usize = 20;

#[derive(Debug)]
pub struct Package {
    /// Those that are sound, in the index's order.
    pub(crate) entries: Vec<PackageEntry>,
    pub(crate) problems: Vec<Problem>,
}

#[derive(Debug)]
pub(crate) struct PackageEntry {
    /// From the folder that was packed.
    pub name: String,
    pub size: u64,
    pub stored_size: u64,
    offset: u64,
    is_compressed: bool,
}

fn little_endian(bytes: &[u8]) -> u64 {
    let shift_in = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
    bytes.iter().rev().fold(0, shift_in)
}

struct Header {
    has_compression: bool,
    entry_count: u64,
    index_offset: u64,
}

impl Header {
    fn read(bytes: &[u8; HEADER_BYTES], file_size: u64) -> Result<Self, Refusal> {
        if !SIGNATURES.contains(&&bytes[..4]) {
            refuse!("it does not begin with a package's signature");
        }
        let version = little_endian(&bytes[4..6]);
        if version != 1 {
            refuse!("it is of version {version}, and the game reads only version 1");
        }

        let entry_count = little_endian(&bytes[8..12]);
        let index_offset = little_endian(&bytes[12..16]);
        let index_size = little_endian(&bytes[16..20]);
        if index_size != entry_count * ENTRY_BYTES as u64 {
            refuse!("its index has {index_size} bytes, which does not fit {entry_count} entries");
        }
        if index_offset + index_size > file_size {
            refuse!("its index runs past the end of the file, which may have been cut short");
        }
        if entry_count > MAX_ENTRIES {
            refuse!("it is over the limit of {MAX_ENTRIES} entries");
        }
        Ok(Self {
            has_compression: little_endian(&bytes[6..8]) & COMPRESSED != 0,
            entry_count,
            index_offset,
        })
    }
}

impl Package {
    /// Reads the header and the index, and none of the entries' bytes.
    pub(crate) fn read(mut source: impl Read + Seek) -> Result<Self, Refusal> {
        let failed = |error: io::Error| Refusal(error.to_string());
        let file_size = source.seek(SeekFrom::End(0)).map_err(failed)?;
        if file_size < HEADER_BYTES as u64 {
            refuse!("it is too short to hold a package's header");
        }
        let mut header = [0; HEADER_BYTES];
        source.rewind().map_err(failed)?;
        source.read_exact(&mut header).map_err(failed)?;
        let header = Header::read(&header, file_size)?;

        source
            .seek(SeekFrom::Start(header.index_offset))
            .map_err(failed)?;
        let mut index = BufReader::new(source);
        let mut entries = Vec::new();
        let mut skips = Skips::default();
        for _ in 0..header.entry_count {
            let mut bytes = [0; ENTRY_BYTES];
            index.read_exact(&mut bytes).map_err(failed)?;
            let entry = PackageEntry::read(&bytes, header.has_compression);
            match entry.check(file_size) {
                Ok(()) => entries.push(entry),
                Err(cause) => skips.note(&entry.name, &cause),
            }
        }
        Ok(Self {
            entries,
            problems: skips.finish(),
        })
    }

    /// Each entry's name and its size when unpacked.
    pub fn listing(&self) -> impl ExactSizeIterator<Item = (&str, u64)> {
        self.entries.iter().map(|it| (it.name.as_str(), it.size))
    }
}

/// The entries that are left out, of which only the first few are named.
#[derive(Default)]
struct Skips {
    messages: Vec<String>,
    unnamed: usize,
}

impl Skips {
    fn note(&mut self, name: &str, cause: &Refusal) {
        if self.messages.len() < MAX_NAMED_SKIPS {
            let name = excerpt(name.as_bytes());
            self.messages.push(format!("`{name}` is skipped: {cause}"));
        } else {
            self.unnamed += 1;
        }
    }

    fn finish(mut self) -> Vec<Problem> {
        if self.unnamed > 0 {
            let message = format!("{} more entries are skipped", self.unnamed);
            self.messages.push(message);
        }
        let problem = |message| Problem::new(&rules::SKIPPED_PACKAGE_ENTRY, 0..0, message);
        self.messages.into_iter().map(problem).collect()
    }
}

impl PackageEntry {
    fn read(bytes: &[u8; ENTRY_BYTES], may_be_compressed: bool) -> Self {
        let (name, numbers) = bytes.split_at(NAME_BYTES);
        let name = &name[..name.find_byte(0).unwrap_or(NAME_BYTES)];
        Self {
            name: name.to_str_lossy().into_owned(),
            offset: little_endian(&numbers[..8]),
            size: little_endian(&numbers[8..16]),
            stored_size: little_endian(&numbers[16..24]),
            is_compressed: may_be_compressed && little_endian(&numbers[24..]) & COMPRESSED != 0,
        }
    }

    fn check(&self, file_size: u64) -> Result<(), Refusal> {
        let is_plain = |name: &str| !matches!(name, "" | "." | "..") && !name.contains(':');
        if !self.name.split(['/', '\\']).all(is_plain) {
            refuse!("its name is not a path inside the packed folder");
        }
        if self.name.contains(char::is_control) {
            refuse!("its name holds a control character");
        }
        if self.offset < HEADER_BYTES as u64
            || self.offset.saturating_add(self.stored_size) > file_size
        {
            refuse!("its bytes lie outside the package");
        }

        let Self {
            size, stored_size, ..
        } = *self;
        if !self.is_compressed && size != stored_size {
            refuse!("it is not compressed, yet stores {stored_size} bytes for {size}");
        }
        if self.is_compressed && size > MAX_INFLATED_BYTES {
            let limit = MAX_INFLATED_BYTES >> 20;
            refuse!("it unpacks to more than the limit of {limit} MiB");
        }
        if size > ANY_RATIO_BYTES && size / MAX_RATIO > stored_size {
            refuse!("it unpacks to more than the limit of {MAX_RATIO} times its stored size");
        }
        Ok(())
    }

    /// Never takes more memory than the size that the entry declares, whatever its bytes inflate to.
    pub(crate) fn unpack(
        &self,
        mut package: impl Read + Seek,
        max_bytes: usize,
    ) -> io::Result<Arc<[u8]>> {
        if self.size > max_bytes as u64 {
            let message = format!("it is larger than the limit of {} MiB", max_bytes >> 20);
            return Err(io::Error::other(message));
        }
        package.seek(SeekFrom::Start(self.offset))?;
        let stored = package.take(self.stored_size);
        let mut source: Box<dyn Read> = if self.is_compressed {
            Box::new(ZlibDecoder::new(stored))
        } else {
            Box::new(stored)
        };

        let damaged = |cause: String| io::Error::other(format!("its entry is damaged: {cause}"));
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, self.size as usize).collect();
        // Reading on to the stream's end also has its checksum verified.
        let surplus = source
            .read_exact(Arc::make_mut(&mut bytes))
            .and_then(|()| source.read(&mut [0]))
            .map_err(|error| damaged(error.to_string()))?;
        if surplus > 0 {
            let size = self.size;
            return Err(damaged(format!(
                "it unpacks to more than the {size} bytes that it declares"
            )));
        }
        Ok(bytes)
    }
}
