//! Hearing sounds, in the real window. The audio device is a PulseAudio server of the test's own,
//! which plays into a pipe.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use ozforge_tests::{Driver, RealWindow, Scratch, Tool, require};

use crate::packing::package;

const NPC: &str = "GameData/Pawn/PawnDefs/Imp.cfg";
const RATE: u32 = 8000;
/// Half a second of 400 Hz, at 8,000 samples a second.
const MP3: &[u8] = include_bytes!("../sounds/tone.mp3");
const OGG: &[u8] = include_bytes!("../sounds/tone.ogg");
const TONE_CYCLES: usize = 200;

fn wav(samples: &[i16]) -> Vec<u8> {
    let size = 2 * samples.len() as u32;
    let mut bytes = b"RIFF".to_vec();
    bytes.extend((36 + size).to_le_bytes());
    bytes.extend(b"WAVEfmt \x10\0\0\0\x01\0\x01\0");
    bytes.extend([RATE, 2 * RATE].map(u32::to_le_bytes).as_flattened());
    bytes.extend(b"\x02\0\x10\0data");
    bytes.extend(size.to_le_bytes());
    bytes.extend(samples.iter().flat_map(|it| it.to_le_bytes()));
    bytes
}

/// No stretch of it is like another, or silent.
fn ramp() -> Vec<i16> {
    (1000..4000).collect()
}

fn game() -> Scratch {
    Scratch::with_files(&[
        (
            NPC,
            b"name=Imp\nscream_path=GameData/Audio/Sounds/ramp.wav\n".to_vec(),
        ),
        ("GameData/Audio/Sounds/ramp.wav", wav(&ramp())),
        (
            "GameData/Audio/Sounds/long.wav",
            wav(&vec![500; 100 * RATE as usize]),
        ),
        ("GameData/Audio/Sounds/junk.wav", b"not a sound".to_vec()),
        ("GameData/Audio/Sounds/tone.mp3", MP3.to_vec()),
        (
            "System/Data/Sound/global.ozsnd",
            package(b"OZSD", &[("tone.ogg", OGG)]),
        ),
    ])
}

/// The editor, knowing of no sound server but the one that [`Speaker`] starts.
fn open(scratch: &Scratch) -> RealWindow {
    let folder = scratch.config_folder();
    let script = format!(
        "#!/bin/sh\nunset PULSE_RUNTIME_PATH XDG_RUNTIME_DIR\n\
         HOME='{0}' PULSE_SERVER='unix:{0}/socket' exec '{1}' \"$@\"\n",
        folder.display(),
        crate::PROGRAM
    );
    let launcher = folder.join("launch");
    // A file that this process had open for writing could not be run while another test forks.
    fs::write(folder.join("script"), script).unwrap();
    let copied = Command::new("cp")
        .arg(folder.join("script"))
        .arg(&launcher)
        .status();
    assert!(copied.unwrap().success());
    fs::set_permissions(&launcher, fs::Permissions::from_mode(0o755)).unwrap();
    RealWindow::open(launcher, scratch, Some(scratch.path(NPC)))
}

struct Speaker {
    server: Child,
    heard: Arc<Mutex<Vec<i16>>>,
}

impl Speaker {
    fn start(scratch: &Scratch, editor: &mut RealWindow) -> Self {
        require(&[Tool::PulseAudio]);
        let folder = scratch.config_folder();
        let pipe = folder.join("pipe");
        let socket = folder.join("socket");
        let server = Command::new("pulseaudio")
            .args(["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no", "--high-priority=no"])
            .arg(format!(
                "--load=module-pipe-sink file={} format=s16le rate={RATE} channels=1 use_system_clock_for_timing=yes",
                pipe.display()
            ))
            .arg(format!("--load=module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()))
            .env_clear()
            .env("HOME", &folder)
            .env("XDG_RUNTIME_DIR", &folder)
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
            .env("DBUS_SYSTEM_BUS_ADDRESS", "disabled:")
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let speaker = Self {
            server,
            heard: Arc::default(),
        };

        editor.wait_until("the sound server", |_| socket.exists());
        let mut pipe = File::open(pipe).unwrap();
        let heard = speaker.heard.clone();
        std::thread::spawn(move || {
            let mut sample = [0; 2];
            while pipe.read_exact(&mut sample).is_ok() {
                heard.lock().unwrap().push(i16::from_le_bytes(sample));
            }
        });
        speaker
    }

    /// All that has been played since the last call, once silence has followed it.
    fn take(&self, editor: &mut RealWindow) -> Vec<i16> {
        editor.wait_for("a sound and then silence", |_| {
            let mut heard = self.heard.lock().unwrap();
            let end = heard.iter().rposition(|&sample| sample != 0)?;
            (heard.len() - end > 400).then(|| std::mem::take(&mut *heard))
        })
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// How often a loud wave rises.
fn cycles(samples: &[i16]) -> usize {
    let loud: Vec<i16> = samples
        .iter()
        .copied()
        .filter(|it| it.abs() > 8000)
        .collect();
    loud.windows(2).filter(|it| it[0] < 0 && it[1] > 0).count()
}

#[test]
fn sounds_are_heard_beside_their_box_and_in_their_picker_and_can_be_stopped() {
    let scratch = game();
    let mut editor = open(&scratch);
    let speaker = Speaker::start(&scratch, &mut editor);

    editor.click("Play Scream");
    editor.find("Played ramp.wav");
    let mut heard = speaker.take(&mut editor);
    heard.retain(|&sample| sample != 0);
    assert_eq!(heard, ramp());

    editor.click("Choose Scream");
    for (path, name) in [
        ("GameData/Audio/Sounds/tone.mp3", "tone.mp3"),
        ("tone.ogg", "tone.ogg"),
    ] {
        editor.click(&format!("Play {path}"));
        editor.find(&format!("Played {name}"));
        let count = cycles(&speaker.take(&mut editor));
        assert!(count.abs_diff(TONE_CYCLES) <= 3, "{name}: {count}");
    }

    editor.click("Play GameData/Audio/Sounds/long.wav");
    editor.wait_until("the long sound", |_| {
        speaker.heard.lock().unwrap().contains(&500)
    });
    editor.click("Stop GameData/Audio/Sounds/long.wav");
    editor.find("Stopped long.wav");
    let played = speaker
        .take(&mut editor)
        .into_iter()
        .filter(|&it| it == 500);
    assert!(played.count() < 100 * RATE as usize);
    assert!(editor.shows("All saved"));
}

#[test]
fn a_missing_device_and_a_broken_file_are_each_said_plainly() {
    let scratch = game();
    let mut editor = open(&scratch);
    editor.click("Play Scream");
    editor.find_containing("ramp.wav cannot be played: there is no audio device");
    editor.click("Choose Scream");
    editor.click("Play GameData/Audio/Sounds/junk.wav");
    editor.find_containing("junk.wav cannot be played: it is not a WAV, MP3 or Ogg Vorbis sound");
}
