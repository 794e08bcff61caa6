//! Reads an `.ozanim` as the game does: a line that is not understood is skipped.

use bstr::ByteSlice;
use glam::Vec3;

use super::{ClipFile, Key, VertexClip};
use crate::base::{Refusal, number, text};
use crate::refuse;

const MAX_CLIPS: usize = 1000;
const MAX_KEYS: usize = 100_000;
const MAX_NAME_BYTES: usize = 1000;

/// Why a line is skipped.
type Skipped = &'static str;

impl ClipFile {
    /// The largest file that is read.
    pub(crate) const MAX_BYTES: usize = 16 << 20;

    /// Refuses only what is past a limit, or is not text that the game can read.
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        if bytes.len() > Self::MAX_BYTES {
            let limit = Self::MAX_BYTES >> 20;
            refuse!("the file is larger than the limit of {limit} MiB");
        }
        if let Some(reason) = text::why_not_lines(bytes) {
            refuse!("{reason}");
        }

        let mut file = Self::default();
        if text::body_start(bytes) > 0 && bytes[text::BOM.len()..].starts_with(b"clip") {
            file.note_skipped(1, "a byte order mark spoils its first word");
        }
        let mut key_count = 0;
        for (line, span) in (1..).zip(text::lines(bytes)) {
            let mut words = words_of(without_comment(&bytes[span]));
            let outcome = match words.next() {
                None | Some(b"ozanim") => Ok(()),
                Some(b"clip") => file.open_clip(line, &mut words),
                Some(b"key") => {
                    key_count += 1;
                    file.open_key(words.next())
                }
                Some(b"v") => file.add_offset(&mut words),
                Some(_) => Err("it starts with none of `ozanim`, `clip`, `key` and `v`"),
            };
            if let Err(reason) = outcome {
                file.note_skipped(line, reason);
            }
            file.check_limits(line, key_count)?;
        }

        for clip in &mut file.clips {
            clip.sort();
        }
        Ok(file)
    }

    fn note_skipped(&mut self, line: usize, reason: Skipped) {
        self.first_skipped.get_or_insert((line, reason));
        self.skipped_count += 1;
    }

    fn check_limits(&self, line: usize, key_count: usize) -> Result<(), Refusal> {
        if self.clips.len() > MAX_CLIPS {
            refuse!("line {line}: it is over the limit of {MAX_CLIPS} clips");
        }
        if key_count > MAX_KEYS {
            refuse!("line {line}: it is over the limit of {MAX_KEYS} keys");
        }
        let latest = self.clips.last();
        if latest.is_some_and(|clip| clip.name.len() > MAX_NAME_BYTES) {
            refuse!("line {line}: the clip's name is over the limit of {MAX_NAME_BYTES} bytes");
        }
        Ok(())
    }

    fn open_clip<'a>(
        &mut self,
        line: usize,
        words: &mut impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), Skipped> {
        let name = clip_name(words).ok_or("the clip has no name")?;
        self.clips.push(VertexClip {
            name,
            loops: loop_option(words),
            line,
            keys: Vec::new(),
        });
        Ok(())
    }

    fn open_key(&mut self, time: Option<&[u8]>) -> Result<(), Skipped> {
        let clip = self.clips.last_mut().ok_or("no clip is open")?;
        clip.keys.push(Key {
            secs: time.and_then(leading_number).unwrap_or(0.0),
            offsets: Vec::new(),
        });
        Ok(())
    }

    fn add_offset<'a>(
        &mut self,
        words: &mut impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), Skipped> {
        let key = self.clips.last_mut().and_then(|clip| clip.keys.last_mut());
        let key = key.ok_or("no key is open")?;
        let offset = offset_of(words).ok_or("`v` takes a vertex number and three numbers")?;
        key.offsets.push(offset);
        Ok(())
    }
}

impl VertexClip {
    /// The game leaves open which of two rows for one vertex counts. Here it is the first.
    fn sort(&mut self) {
        self.keys
            .sort_by(|one, other| one.secs.total_cmp(&other.secs));
        for key in &mut self.keys {
            key.offsets.sort_by_key(|&(vertex, _)| vertex);
            key.offsets.dedup_by_key(|&mut (vertex, _)| vertex);
        }
    }
}

fn without_comment(line: &[u8]) -> &[u8] {
    let mut in_quotes = false;
    for at in 0..line.len() {
        match line[at..] {
            [b'"', ..] => in_quotes = !in_quotes,
            [b'#', ..] | [b'/', b'/', ..] if !in_quotes => return &line[..at],
            _ => {}
        }
    }
    line
}

fn words_of(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// One bare word, or the words up to the closing quote with one space between them.
fn clip_name<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Option<String> {
    let first = words.next()?;
    let Some(quoted) = first.strip_prefix(b"\"") else {
        return Some(first.to_str_lossy().into_owned());
    };

    let mut name = quoted.to_vec();
    while name.pop_if(|last| *last == b'"').is_none()
        && let Some(word) = words.next()
    {
        name.push(b' ');
        name.extend_from_slice(word);
    }
    Some(name.to_str_lossy().into_owned())
}

/// `fps` changes nothing in play, but like `loop` it ends the line if no number follows it.
fn loop_option<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> bool {
    let mut loops = true;
    while let Some(option) = words.next() {
        if option != b"fps" && option != b"loop" {
            continue;
        }
        let Some(value) = words.next() else { break };
        let is_number = if option == b"loop" {
            let integer = number::integer_prefix(value);
            loops = integer.is_some_and(|(integer, _)| integer != 0);
            integer.is_some()
        } else {
            leading_number(value).is_some()
        };
        if !is_number {
            break;
        }
    }
    loops
}

fn leading_number(word: &[u8]) -> Option<f32> {
    let (value, _) = number::float_prefix(word)?;
    value.is_finite().then_some(value)
}

/// Anything that follows a number spoils the next one, so only the last may have a tail.
fn offset_of<'a>(words: &mut impl Iterator<Item = &'a [u8]>) -> Option<(i32, Vec3)> {
    let vertex = words.next()?.to_str().ok()?.parse().ok()?;
    let x = number::whole_float(words.next()?)?;
    let y = number::whole_float(words.next()?)?;
    let z = leading_number(words.next()?)?;
    let offset = Vec3::new(x, y, z);
    offset.is_finite().then_some((vertex, offset))
}
