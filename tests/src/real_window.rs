//! The driver of the real program, on an X server of its own, through xdotool.

use std::fs;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use egui::{Key, Modifiers, PointerButton, Pos2, Rect, pos2};
use serde_json::Value;
use tempfile::TempDir;
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};

use crate::{Driver, Scratch, Tool, Widget, require};

const POLL: Duration = Duration::from_millis(10);
/// How long an input may go unanswered; some, like a wheel at its end, draw nothing.
const ANSWER_WAIT: Duration = Duration::from_secs(5);
/// Longer than any run of clicks that counts as a double or triple click.
const CLICK_GAP: Duration = Duration::from_millis(650);

/// A child process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A private Xvfb with no window manager.
pub struct Screen {
    _server: Process,
    display: String,
    folder: TempDir,
}

impl Screen {
    pub fn start() -> Self {
        require(&[Tool::Xvfb]);
        let folder = TempDir::new().unwrap();
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1920x1200x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        command
            .arg("-fbdir")
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(command.spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self {
            _server: server,
            display: format!(":{}", number.trim()),
            folder,
        }
    }

    /// A command that runs on this screen, with software OpenGL and one pixel to a point.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// The server's frame buffer, which is in XWD format, at its first pixel; its width, height and bytes to a row.
    fn frame_buffer(&self) -> (fs::File, [u32; 3]) {
        let mut file = fs::File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        let mut header = [0; 80];
        file.read_exact(&mut header).unwrap();
        let field = |index: usize| u32::from_be_bytes(header[index * 4..][..4].try_into().unwrap());
        file.seek(SeekFrom::Start((field(0) + field(19) * 12).into()))
            .unwrap();
        (file, [4, 5, 12].map(field))
    }

    /// Whether anything but black shows at a pixel.
    pub fn is_lit(&self, x: u32, y: u32) -> bool {
        let ((mut file, [.., row_bytes]), mut pixel) = (self.frame_buffer(), [0; 3]);
        file.seek_relative((y * row_bytes + x * 4).into())
            .and_then(|()| file.read_exact(&mut pixel))
            .unwrap();
        pixel != [0; 3]
    }

    /// What the screen shows now.
    pub fn picture(&self) -> image::RgbImage {
        let ((mut file, [width, height, row_bytes]), mut pixels) =
            (self.frame_buffer(), Vec::new());
        file.read_to_end(&mut pixels).unwrap();
        image::RgbImage::from_fn(width, height, |x, y| {
            let pixel = &pixels[(y * row_bytes + x * 4) as usize..];
            image::Rgb([pixel[2], pixel[1], pixel[0]])
        })
    }
}

pub struct RealWindow {
    editor: Process,
    screen: Screen,
    probe: PathBuf,
    window_id: String,
    pointer: Option<Pos2>,
    modifiers: Modifiers,
    last_click: Option<(Option<Pos2>, Instant)>,
}

impl RealWindow {
    /// Starts `program` on `path`, or with no argument, using the scratch project's config folder.
    pub fn open(program: impl AsRef<Path>, scratch: &Scratch, path: Option<PathBuf>) -> Self {
        require(&[Tool::Xvfb, Tool::Xdotool]);
        let screen = Screen::start();
        let probe = screen.folder.path().join("probe.json");
        let mut command = screen.command(program);
        command
            .args(path)
            .env("OZFORGE_CONFIG", scratch.config_folder())
            .env("OZFORGE_PROBE", &probe);
        let editor = Process(command.spawn().unwrap());
        let process_id = editor.0.id().to_string();
        let pointer = None;
        let modifiers = Modifiers::NONE;
        let window_id = String::new();
        let mut window = Self {
            editor,
            screen,
            probe,
            window_id,
            pointer,
            modifiers,
            last_click: None,
        };
        window.wait_until("the first frame", |window| window.frame() > 0);
        window.window_id = window.wait_for("the window", |window| {
            let found = window.xdotool(&["search", "--onlyvisible", "--pid", &process_id])?;
            found.lines().next().map(str::to_owned)
        });
        let id = window.window_id.clone();
        window.send(&["windowmove", &id, "0", "0", "windowfocus", "--sync", &id]);
        window
    }

    /// Drops a file on the window, as a file manager would.
    pub fn drop_file(&mut self, path: &Path) {
        crate::file_drop::drop_on(&self.screen.display, self.window_id.parse().unwrap(), path);
    }

    /// Asks the window to close, as its close button does.
    pub fn press_close_button(&mut self) {
        let (server, _) = x11rb::connect(Some(&self.screen.display)).unwrap();
        let atom = |name: &str| {
            server
                .intern_atom(false, name.as_bytes())
                .unwrap()
                .reply()
                .unwrap()
                .atom
        };
        let window = self.window_id.parse().unwrap();
        let request = ClientMessageEvent::new(
            32,
            window,
            atom("WM_PROTOCOLS"),
            [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0],
        );
        server
            .send_event(false, window, EventMask::NO_EVENT, request)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Stops the editor while `input` is given, as a very slow frame would.
    pub fn frozen(&mut self, input: impl FnOnce(&mut Self)) {
        let process_id = self.editor.0.id();
        let signal = |name: &str| {
            let kill = Command::new("sh")
                .args(["-c", &format!("kill -{name} {process_id}")])
                .status();
            assert!(kill.unwrap().success());
        };
        signal("STOP");
        input(self);
        signal("CONT");
    }

    /// Runs xdotool with each of these argument lists, so that all the input arrives in one frame.
    pub fn in_one_frame(&mut self, commands: &[&[&str]]) {
        self.frozen(|window| {
            commands
                .iter()
                .for_each(|arguments| window.send_without_waiting(arguments))
        });
    }

    pub fn send_without_waiting(&mut self, arguments: &[&str]) {
        assert!(
            self.xdotool(arguments).is_some(),
            "xdotool {arguments:?} failed"
        );
    }

    /// How many frames the editor has drawn.
    pub fn frame(&self) -> u64 {
        self.read_probe()["frame"].as_u64().unwrap_or(0)
    }

    /// Waits for the window to stop repainting, as it does once a smoothed scroll has run out.
    pub fn wait_until_at_rest(&mut self) {
        self.wait_until("the window to come to rest", |window| {
            let frame = window.frame();
            std::thread::sleep(Duration::from_secs(1));
            window.frame() == frame
        });
    }

    /// The most memory that the editor has had, in kilobytes. It reads `/proc`, so it needs Linux.
    pub fn peak_memory(&self) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.editor.0.id())).unwrap();
        let mut words = status.split_whitespace().skip_while(|&it| it != "VmHWM:");
        words.nth(1).unwrap().parse().unwrap()
    }

    pub fn has_exited(&mut self) -> bool {
        self.editor.0.try_wait().unwrap().is_some()
    }

    /// The screen, whose top left corner is the window's.
    pub fn picture(&self) -> image::RgbImage {
        self.screen.picture()
    }

    fn read_probe(&self) -> Value {
        fs::read(&self.probe).map_or(Value::Null, |bytes| serde_json::from_slice(&bytes).unwrap())
    }

    fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = self.screen.command("xdotool").args(arguments).output();
        let output = output.unwrap();
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Sends input and waits until the editor is idle again, or for a few frames if it is animating.
    /// It waits for at least two, since one may have been under way before the input arrived.
    fn send(&mut self, arguments: &[&str]) {
        let before = self.frame();
        let deadline = Instant::now() + ANSWER_WAIT;
        self.send_without_waiting(arguments);
        let is_taken_in = |probe: Value| {
            probe["frame"].as_u64().unwrap_or(0)
                >= before + if probe["idle"] == true { 2 } else { 6 }
        };
        while !is_taken_in(self.read_probe()) && Instant::now() < deadline && !self.has_exited() {
            std::thread::sleep(POLL);
        }
    }
}

fn button_number(button: PointerButton) -> &'static str {
    match button {
        PointerButton::Primary => "1",
        PointerButton::Middle => "2",
        PointerButton::Secondary => "3",
        PointerButton::Extra1 => "8",
        PointerButton::Extra2 => "9",
    }
}

fn keysym(key: Key) -> String {
    match key {
        Key::Enter => "Return".to_owned(),
        Key::Backspace => "BackSpace".to_owned(),
        Key::PageUp => "Prior".to_owned(),
        Key::PageDown => "Next".to_owned(),
        Key::Space => "space".to_owned(),
        Key::Minus => "minus".to_owned(),
        // A printable key's keysym is its lower-case character's code.
        _ if let [character] = key.symbol_or_name().as_bytes() => {
            format!("{:#x}", character.to_ascii_lowercase())
        }
        _ => key.name().to_owned(),
    }
}

impl Driver for RealWindow {
    const PATIENCE: Duration = Duration::from_secs(30);

    fn widgets(&mut self) -> Vec<Widget> {
        let describe = |widget: &Value| {
            let text = |key: &str| widget[key].as_str().unwrap_or_default().to_owned();
            let [x0, y0, x1, y1] = serde_json::from_value(widget["rect"].clone()).ok()?;
            let widget = Widget {
                label: text("label"),
                value: text("value"),
                role: text("role"),
                rect: Rect::from_min_max(pos2(x0, y0), pos2(x1, y1)),
                enabled: widget["enabled"] == true,
                selected: widget["selected"] == true,
            };
            widget.tidied()
        };
        self.read_probe()["widgets"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(describe)
            .collect()
    }

    fn idle(&mut self) {
        let status = self.editor.0.try_wait().unwrap();
        assert!(
            status.is_none_or(|status| status.success()),
            "the editor ended with {status:?}"
        );
        std::thread::sleep(POLL * 3);
    }

    fn move_to(&mut self, at: Pos2) {
        if self.pointer.replace(at.round()) != Some(at.round()) {
            let [id, x, y] = [
                self.window_id.clone(),
                at.x.round().to_string(),
                at.y.round().to_string(),
            ];
            self.send(&["mousemove", "--window", &id, "--", &x, &y]);
        }
    }

    fn set_button(&mut self, button: PointerButton, is_down: bool) {
        self.send(&[
            if is_down { "mousedown" } else { "mouseup" },
            button_number(button),
        ]);
    }

    fn clicks(&mut self, button: PointerButton, count: usize) {
        if let Some((_, when)) = self.last_click.filter(|(at, _)| *at == self.pointer) {
            std::thread::sleep(CLICK_GAP.saturating_sub(when.elapsed()));
        }
        self.send(&[
            "click",
            "--repeat",
            &count.to_string(),
            "--delay",
            "1",
            button_number(button),
        ]);
        self.last_click = Some((self.pointer, Instant::now()));
    }

    fn scroll(&mut self, notches: i32) {
        let button = if notches > 0 { "4" } else { "5" };
        self.send(&[
            "click",
            "--repeat",
            &notches.abs().to_string(),
            "--delay",
            "1",
            button,
        ]);
    }

    fn hold(&mut self, modifiers: Modifiers) {
        let keys = |held: Modifiers| [held.ctrl || held.command, held.shift, held.alt];
        let before = keys(std::mem::replace(&mut self.modifiers, modifiers));
        for ((name, was_down), is_down) in ["ctrl", "shift", "alt"]
            .into_iter()
            .zip(before)
            .zip(keys(modifiers))
        {
            if was_down != is_down {
                self.send(&[if is_down { "keydown" } else { "keyup" }, name]);
            }
        }
    }

    fn set_key(&mut self, key: Key, is_down: bool) {
        self.send(&[if is_down { "keydown" } else { "keyup" }, &keysym(key)]);
    }

    fn press(&mut self, key: Key) {
        self.send(&["key", &keysym(key)]);
    }

    fn type_text(&mut self, text: &str) {
        self.send(&["type", "--", text]);
    }
}
