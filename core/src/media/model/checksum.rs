//! Tells one version of a model's files from another, however version control has checked them out.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use crate::base::text::body_start;

/// It does not depend on the order in which the files are read.
#[derive(Default)]
pub(super) struct Checksum(BTreeSet<u32>);

impl Checksum {
    pub fn add(&mut self, name: &str, bytes: &[u8]) {
        let name = name.to_ascii_lowercase();
        let has_comments = name.ends_with(".obj") || name.ends_with(".mtl");
        let mut hasher = crc32fast::Hasher::new();
        if has_comments || name.ends_with(".gltf") {
            for line in bytes[body_start(bytes)..].lines() {
                let comment = line.find_byte(b'#').filter(|_| has_comments);
                let content = line[..comment.unwrap_or(line.len())].trim_ascii();
                if !content.is_empty() {
                    hasher.update(content);
                    hasher.update(b"\n");
                }
            }
        } else {
            hasher.update(bytes);
        }
        self.0.insert(hasher.finalize());
    }

    pub fn finish(self) -> u32 {
        let bytes: Vec<u8> = self.0.into_iter().flat_map(u32::to_le_bytes).collect();
        crc32fast::hash(&bytes)
    }
}
