//! Writes packages as the game's packer does, for the tests to read.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub const HEADER_BYTES: usize = 28;
pub const ENTRY_BYTES: usize = 156;

/// Entries of 512 bytes or more are compressed, if that makes them smaller.
pub fn package<B: AsRef<[u8]>>(signature: &[u8; 4], entries: &[(&str, B)]) -> Vec<u8> {
    let mut data = Vec::new();
    let mut index = Vec::new();
    let mut has_compression = false;
    for (name, bytes) in entries {
        let bytes = bytes.as_ref();
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(bytes).unwrap();
        let deflated = encoder.finish().unwrap();
        let is_compressed = bytes.len() >= 512 && deflated.len() < bytes.len();
        let stored = if is_compressed { &deflated[..] } else { bytes };
        has_compression |= is_compressed;

        index.extend(name.bytes().chain([0; 128]).take(128));
        for number in [HEADER_BYTES + data.len(), bytes.len(), stored.len()] {
            index.extend((number as u64).to_le_bytes());
        }
        index.extend(u32::from(is_compressed).to_le_bytes());
        data.extend(stored);
    }

    let mut header = signature.to_vec();
    header.extend([1, 0, u8::from(has_compression), 0]);
    for number in [entries.len(), HEADER_BYTES + data.len(), index.len()] {
        header.extend((number as u32).to_le_bytes());
    }
    header.extend([0; 8]);
    [header, data, index].concat()
}

/// The package, with its last entry claiming to unpack to `size` bytes.
pub fn declaring(mut package: Vec<u8>, size: u64) -> Vec<u8> {
    let at = package.len() - ENTRY_BYTES + 136;
    package[at..at + 8].copy_from_slice(&size.to_le_bytes());
    package
}
