//! Plays through a PulseAudio or PipeWire server. Speaking to its socket needs no system library.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ozforge_core::job::Progress;
use pulseaudio::protocol::stream::BufferAttr;
use pulseaudio::protocol::{self, Command, CommandReply};

use super::decoding::Sound;

const NO_DEVICE: &str = "there is no audio device";
/// The server asks for more several times a second, so this much silence means that it is stuck.
const PATIENCE: Duration = Duration::from_secs(5);
/// The server holds this share of a second, so a sound stops that soon after it is told to.
const BUFFERS_A_SECOND: u32 = 5;
const SAMPLE_BYTES: usize = size_of::<i16>();

struct Server {
    socket: BufReader<UnixStream>,
    version: u16,
    /// The number of the latest command.
    sequence: u32,
}

impl Server {
    fn connect() -> Result<Self> {
        let path = pulseaudio::socket_path_from_env();
        let socket = UnixStream::connect(path.context("no PulseAudio or PipeWire is running")?)?;
        socket.set_read_timeout(Some(PATIENCE))?;
        socket.set_write_timeout(Some(PATIENCE))?;
        let mut server = Self {
            socket: BufReader::new(socket),
            version: protocol::MAX_VERSION,
            sequence: 0,
        };

        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let reply: protocol::AuthReply = server.ask(&Command::Auth(protocol::AuthParams {
            version: protocol::MAX_VERSION,
            supports_shm: false,
            supports_memfd: false,
            cookie: cookie.unwrap_or_default(),
        }))?;
        server.version = server.version.min(reply.version);

        let mut about_us = protocol::Props::new();
        about_us.set(protocol::Prop::ApplicationName, c"Ozforge");
        server.ask::<protocol::SetClientNameReply>(&Command::SetClientName(about_us))?;
        Ok(server)
    }

    fn send(&mut self, command: &Command) -> Result<()> {
        self.sequence += 1;
        let socket = self.socket.get_mut();
        protocol::write_command_message(socket, self.sequence, command, self.version)?;
        Ok(())
    }

    fn ask<Reply: CommandReply>(&mut self, command: &Command) -> Result<Reply> {
        self.send(command)?;
        let (_, reply) = protocol::read_reply_message(&mut self.socket, self.version)?;
        Ok(reply)
    }

    fn next_message(&mut self) -> Result<Command> {
        match protocol::read_command_message(&mut self.socket, self.version)? {
            (_, Command::PlaybackStreamKilled(_)) => bail!("the sound server ended the stream"),
            (_, Command::Error(error)) => bail!("the sound server says {error:?}"),
            (_, message) => Ok(message),
        }
    }

    fn open_stream(&mut self, sound: &Sound) -> Result<protocol::CreatePlaybackStreamReply> {
        let channel_map = match sound.channels {
            1 => protocol::ChannelMap::mono(),
            _ => protocol::ChannelMap::stereo(),
        };
        let frame_bytes = (sound.channels * SAMPLE_BYTES) as u32;
        let parameters = protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec {
                format: protocol::SampleFormat::S16Le,
                channels: sound.channels as u8,
                sample_rate: sound.rate,
            },
            channel_map,
            cvolume: Some(protocol::ChannelVolume::norm(sound.channels as u8)),
            sink_name: Some(protocol::DEFAULT_SINK.to_owned()),
            buffer_attr: BufferAttr {
                target_length: sound.rate.div_ceil(BUFFERS_A_SECOND) * frame_bytes,
                ..Default::default()
            },
            ..Default::default()
        };
        self.ask(&Command::CreatePlaybackStream(parameters))
    }

    /// Sends as much as the server asks for, each time that it does, and then waits for the end.
    fn feed(
        &mut self,
        stream: &protocol::CreatePlaybackStreamReply,
        sound: &Sound,
        progress: &Progress,
    ) -> Result<()> {
        let mut rest = &sound.samples[..];
        let mut wanted_bytes = stream.requested_bytes;
        while !rest.is_empty() {
            progress.go_on()?;
            let (now, later) = rest.split_at(rest.len().min(wanted_bytes as usize / SAMPLE_BYTES));
            rest = later;
            if !now.is_empty() {
                let bytes: Vec<u8> = now.iter().flat_map(|it| it.to_le_bytes()).collect();
                protocol::write_memblock(self.socket.get_mut(), stream.channel, &bytes, 0)?;
            }
            if !rest.is_empty() {
                wanted_bytes = match self.next_message()? {
                    Command::Request(request) => request.length,
                    _ => 0,
                };
            }
        }

        self.send(&Command::DrainPlaybackStream(stream.channel))?;
        while !matches!(self.next_message()?, Command::Reply) {}
        Ok(())
    }
}

/// Closing the connection is what stops a sound early.
pub(super) fn play(sound: &Sound, progress: &Progress) -> Result<()> {
    let mut server = Server::connect().context(NO_DEVICE)?;
    let stream = server.open_stream(sound).context(NO_DEVICE)?;
    server
        .feed(&stream, sound, progress)
        .context("the audio device stopped playing")
}
