//! Turns a WAV, MP3 or Ogg Vorbis file into samples.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use ozforge_core::job::Progress;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

/// Only so much of a sound is played, which bounds the memory that a small file can ask for.
const MAX_SECS: usize = 120;
const MAX_RATE: u32 = 192_000;
const MAX_CHANNELS: usize = 2;

#[derive(Default)]
pub(super) struct Sound {
    /// In frames a second.
    pub rate: u32,
    /// 1 or 2.
    pub channels: usize,
    /// Frame after frame, with a sample for each channel.
    pub samples: Vec<i16>,
}

/// A file that is cut short or damaged plays as far as it can be decoded.
pub(super) fn decode(bytes: Arc<[u8]>, progress: &Progress) -> Result<Sound> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut reader = get_probe().probe(
        &Default::default(),
        stream,
        Default::default(),
        Default::default(),
    )?;
    let track = reader.default_track(TrackType::Audio);
    let track = track.context("it has no audio track")?;
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio());
    let parameters = parameters.context("it names no codec")?;
    let mut decoder = get_codecs().make_audio_decoder(parameters, &Default::default())?;
    let track_id = track.id;

    let mut sound = Sound::default();
    let mut samples = Vec::new();
    while let Ok(Some(packet)) = reader.next_packet() {
        progress.go_on()?;
        if packet.track_id != track_id {
            continue;
        }
        let Ok(audio) = decoder.decode(&packet) else {
            continue;
        };
        audio.copy_to_vec_interleaved(&mut samples);
        let spec = audio.spec();
        sound.append(spec.rate(), spec.channels().count(), &samples)?;
        if sound.is_full() {
            break;
        }
    }

    if sound.samples.is_empty() {
        bail!("it holds no samples");
    }
    Ok(sound)
}

impl Sound {
    /// Keeps the first two channels, which are the front ones of surround sound.
    fn append(&mut self, rate: u32, channels: usize, samples: &[i16]) -> Result<()> {
        if channels == 0 {
            bail!("it has no channels");
        }
        if !(1..=MAX_RATE).contains(&rate) {
            bail!("its sample rate is {rate}, and must be from 1 to {MAX_RATE}");
        }
        if self.samples.is_empty() {
            self.rate = rate;
            self.channels = channels.min(MAX_CHANNELS);
        }
        for frame in samples.chunks_exact(channels) {
            self.samples
                .extend(frame.iter().cycle().take(self.channels));
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.samples.len() >= MAX_SECS * self.rate as usize * self.channels
    }
}
