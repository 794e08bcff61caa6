//! Plays a sound file on the default audio device.

mod decoding;
#[cfg(any(windows, target_os = "macos"))]
#[path = "system.rs"]
mod output;
#[cfg(all(unix, not(target_os = "macos")))]
#[path = "pulse.rs"]
mod output;

use std::sync::Arc;

use anyhow::{Context, Result};
use ozforge_core::job::Progress;

/// Returns when the sound has ended, or the job has been cancelled.
pub(crate) fn play(bytes: Arc<[u8]>, progress: &Progress) -> Result<()> {
    let sound = decoding::decode(bytes, progress)
        .context("it is not a WAV, MP3 or Ogg Vorbis sound that can be decoded")?;
    output::play(&sound, progress)
}
