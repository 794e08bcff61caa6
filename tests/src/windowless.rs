//! The driver with no window: quick, and blind only to what OpenGL draws.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::accesskit::Toggled;
use egui::{
    Context, Event, Galley, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, Shape, TouchPhase,
    Ui, Vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::NodeT;

use crate::{Driver, Scratch, Widget};

const SIZE: Vec2 = Vec2::new(1600.0, 1000.0);
const FRAME_SECS: f64 = 1.0 / 60.0;
/// Longer than any run of clicks that counts as a double or triple click.
const CLICK_GAP_SECS: f64 = 1.0;

pub struct Windowless {
    /// Whether each gesture is followed by [`Self::catch_up`].
    pub waits_for_jobs: bool,
    harness: Harness<'static>,
    clock_secs: f64,
    pointer: Pos2,
    modifiers: Modifiers,
}

impl Windowless {
    /// The editor on `path`, with the scratch project's config folder.
    pub fn open(scratch: &Scratch, path: Option<PathBuf>) -> Self {
        let config_folder = scratch.config_folder();
        Self::of(move |ctx| {
            let mut editor = ozforge::window::Editor::new(ctx, config_folder, path);
            move |ui: &mut Ui| editor.ui(ui)
        })
    }

    /// Drives any interface: `start` runs once, and what it returns draws each frame.
    pub fn of<F: FnMut(&mut Ui) + 'static>(start: impl FnOnce(&Context) -> F + 'static) -> Self {
        let mut start = Some(start);
        let mut draw = None;
        // Nothing is drawn in the first frame, since fonts that are set in it arrive in the next.
        let frame = move |ui: &mut Ui| match start.take() {
            Some(start) => draw = Some(start(ui.ctx())),
            None => draw.iter_mut().for_each(|draw| draw(ui)),
        };
        let harness = Harness::builder()
            .with_size(SIZE)
            .with_step_dt(FRAME_SECS as f32)
            .build_ui(frame);
        let clock_secs = harness.ctx.input(|input| input.time);
        let mut driver = Self {
            waits_for_jobs: true,
            harness,
            clock_secs,
            pointer: Pos2::ZERO,
            modifiers: Modifiers::NONE,
        };
        driver.send([]);
        driver
    }

    pub fn context(&self) -> &Context {
        &self.harness.ctx
    }

    pub fn resize(&mut self, size: Vec2) {
        self.harness.set_size(size);
        self.send([]);
    }

    /// The texts that the latest frame painted.
    pub fn painted_texts(&self) -> Vec<Arc<Galley>> {
        let shapes = self.harness.output().shapes.iter();
        let texts = shapes.filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(text.galley.clone()),
            _ => None,
        });
        texts.collect()
    }

    /// Runs one frame, this long after the last.
    pub fn step(&mut self, secs: f64) {
        self.clock_secs += secs;
        self.harness.input_mut().time = Some(self.clock_secs);
        self.harness.step();
    }

    /// Adds to the input of the next frame.
    pub fn queue(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
    }

    pub fn frame_with(&mut self, event: Event) {
        self.harness.event(event);
        self.step(FRAME_SECS);
    }

    /// What the editor puts on the clipboard for a copy or a cut.
    pub fn copied_by(&mut self, event: Event) -> String {
        self.frame_with(event);
        let mut copied = String::new();
        for command in &self.harness.output().platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                copied.clone_from(text);
            }
        }
        self.send([]);
        copied
    }

    /// A frame for each event, then two in which what they opened is measured and placed.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.frame_with(event);
        }
        self.step(FRAME_SECS);
        if self.waits_for_jobs {
            self.catch_up();
        }
        self.step(FRAME_SECS);
    }

    /// Runs frames until the checks and other work in the background are done.
    pub fn catch_up(&mut self) {
        while ozforge_panels::is_waiting(self.context()) {
            std::thread::sleep(Duration::from_millis(1));
            self.step(1e-4);
        }
    }

    fn button_event(&self, button: PointerButton, pressed: bool) -> Event {
        Event::PointerButton {
            pos: self.pointer,
            button,
            pressed,
            modifiers: self.modifiers,
        }
    }
}

impl Driver for Windowless {
    const PATIENCE: Duration = Duration::from_secs(10);

    fn widgets(&mut self) -> Vec<Widget> {
        let describe = |node: egui_kittest::Node<'_>| {
            let access = node.accesskit_node();
            let number = access.numeric_value().map(|number| number.to_string());
            let widget = Widget {
                label: access.label().unwrap_or_default(),
                value: access.value().or(number).unwrap_or_default(),
                role: format!("{:?}", access.role()),
                rect: access.bounding_box().map(|_| node.rect())?,
                enabled: !access.is_disabled(),
                selected: access.is_selected() == Some(true)
                    || access.toggled() == Some(Toggled::True),
            };
            widget.tidied()
        };
        self.harness
            .root()
            .children_recursive()
            .filter_map(describe)
            .collect()
    }

    fn idle(&mut self) {
        // Background work runs on the real clock.
        std::thread::sleep(Duration::from_millis(2));
        self.step(0.1);
    }

    fn move_to(&mut self, at: Pos2) {
        self.pointer = at;
        self.send([Event::PointerMoved(at)]);
    }

    fn set_button(&mut self, button: PointerButton, is_down: bool) {
        self.send([self.button_event(button, is_down)]);
    }

    fn clicks(&mut self, button: PointerButton, count: usize) {
        self.clock_secs += CLICK_GAP_SECS;
        let click = [true, false].map(|pressed| self.button_event(button, pressed));
        self.send(std::iter::repeat_n(click, count).flatten());
    }

    fn scroll(&mut self, notches: i32) {
        let delta = Vec2::new(0.0, notches as f32);
        let modifiers = self.modifiers;
        self.send([Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta,
            phase: TouchPhase::Move,
            modifiers,
        }]);
        // egui spreads a turn of the wheel over several frames.
        for _ in 0..8 {
            self.idle();
        }
    }

    fn hold(&mut self, modifiers: Modifiers) {
        // Off a Mac, Ctrl is the command key.
        let ctrl = modifiers.ctrl || modifiers.command;
        self.modifiers = Modifiers {
            ctrl,
            command: ctrl,
            ..modifiers
        };
        self.send([Event::ModifiersChanged(self.modifiers)]);
    }

    fn set_key(&mut self, key: Key, is_down: bool) {
        let modifiers = self.modifiers;
        self.send([Event::Key {
            key,
            physical_key: Some(key),
            pressed: is_down,
            repeat: false,
            modifiers,
        }]);
    }

    fn press(&mut self, key: Key) {
        self.set_key(key, true);
        self.set_key(key, false);
    }

    fn type_text(&mut self, text: &str) {
        self.send([Event::Text(text.to_owned())]);
    }
}
