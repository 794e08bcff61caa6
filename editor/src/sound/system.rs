//! Plays through the system's own audio, on Windows and macOS.

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Context, Result};
use ozforge_core::job::Progress;
use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, Player};

use super::decoding::Sound;

/// How often to see whether the sound has ended, or should stop.
const POLL: Duration = Duration::from_millis(50);

/// Dropping the device is what stops a sound early.
pub(super) fn play(sound: &Sound, progress: &Progress) -> Result<()> {
    let mut device = DeviceSinkBuilder::open_default_sink().context("there is no audio device")?;
    device.log_on_drop(false);

    let channels = NonZero::new(sound.channels as u16).context("it has no channels")?;
    let rate = NonZero::new(sound.rate).context("it has no sample rate")?;
    let to_float = |&sample: &i16| f32::from(sample) / -f32::from(i16::MIN);
    let samples: Vec<f32> = sound.samples.iter().map(to_float).collect();
    let player = Player::connect_new(device.mixer());
    player.append(SamplesBuffer::new(channels, rate, samples));

    while !player.empty() {
        progress.go_on()?;
        std::thread::sleep(POLL);
    }
    // The device still holds the last of the sound.
    std::thread::sleep(2 * POLL);
    Ok(())
}
