//! The source editor as a box for one action's script. Its text is a draft, not yet the file's.

use std::sync::Arc;

use egui::text_edit::TextEditState;
use egui::util::undoer::Undoer;
use egui::{
    CursorIcon, Event, EventFilter, Id, Key, Response, ScrollArea, Sense, StrokeKind, Ui,
    UiBuilder, WidgetInfo, WidgetType, vec2,
};
use ozforge_core::check::Finding;
use ozforge_core::scripting::TypedScript;
use ozforge_core::text::Splice;
use ozforge_core::{Document, FilePath};

use super::caret::Caret;
use super::completion::Completion;
use super::find::Find;
use super::line::LINE_HEIGHT;
use super::page::{Page, Painted};
use super::typing::Typing;
use super::{Reveal, explain, scroll_to_caret};
use crate::theme::{RADIUS, tokens};
use crate::{Command, View};

/// A longer script scrolls.
const MAX_LINES: usize = 18;

/// What a box shows in one frame.
pub struct Shown<'a> {
    pub id: Id,
    pub label: &'a str,
    pub path: &'a FilePath,
    pub text: &'a str,
    /// Whether `text` differs from what the file has.
    pub is_draft: bool,
    pub script: Option<&'a TypedScript>,
    /// With spans and lines that count from the start of the script.
    pub findings: &'a [Arc<Finding>],
}

#[derive(Default)]
pub struct ScriptBox {
    /// The text that the caret refers to.
    document: Option<Arc<Document>>,
    caret: Caret,
    /// Until then the caret means nothing.
    is_entered: bool,
    /// The line that the caret goes to when the text next changes, counted from 0.
    awaited_line: Option<usize>,
    reveals_caret: bool,
    takes_focus: bool,
    /// Of the widest line that has been in view.
    width: f32,
    completion: Completion,
    wants_completion: bool,
    /// Typing is not in the project's history until the box is left.
    undoer: Undoer<String>,
}

impl ScriptBox {
    pub fn caret(&self) -> Option<usize> {
        self.is_entered.then_some(self.caret.head)
    }

    /// Counted from 0.
    pub fn caret_line(&self) -> Option<usize> {
        Some(self.document.as_ref()?.lines().line_of(self.caret()?) - 1)
    }

    pub fn is_completing(&self) -> bool {
        self.completion.is_open()
    }

    pub fn enter(&mut self) {
        self.takes_focus = true;
    }

    /// Puts the caret on a line that an edit is about to add.
    pub fn await_line(&mut self, line: usize) {
        self.awaited_line = Some(line);
    }

    /// Returns the text if it has been typed in.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, shown: &Shown<'_>) -> Option<String> {
        let document = self.follow_text(shown);
        if self.wants_completion {
            self.wants_completion = false;
            let offered = shown
                .script
                .map(|it| it.completions(view.files, self.caret.head));
            self.completion = Completion::new(offered.unwrap_or_default(), document.bytes());
        }

        let rows = document.lines().count().min(MAX_LINES) + 1;
        let (_, rect) =
            ui.allocate_space(vec2(ui.available_width(), rows as f32 * LINE_HEIGHT + 2.0));
        let tokens = tokens(ui);
        let has_focus = ui.memory(|memory| memory.has_focus(shown.id));
        let outline = if has_focus {
            tokens.accent
        } else {
            tokens.line
        };
        ui.painter().rect(
            rect,
            RADIUS,
            tokens.sunken,
            (1.0, outline),
            StrokeKind::Inside,
        );

        let inside = UiBuilder::new()
            .id(shown.id.with("inside"))
            .max_rect(rect.shrink(1.0));
        let area = ScrollArea::both()
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .animated(false);
        let output = area.show_viewport(&mut ui.new_child(inside), |ui, viewport| {
            let origin = ui.max_rect().min;
            let page = Page {
                document: &document,
                origin,
                visible: viewport.translate(origin.to_vec2()),
            };
            self.edit_area(ui, view, shown, &page)
        });

        let typed = output.inner.filter(|typed| typed != shown.text)?;
        self.hold(shown.path, &typed);
        Some(typed)
    }

    fn hold(&mut self, path: &FilePath, text: &str) -> Arc<Document> {
        let document = Arc::new(Document::read(path.clone(), text.as_bytes().into()));
        self.document.insert(document).clone()
    }

    /// When a merge or a picker changes the text before the caret, the caret stays with the text after it.
    fn follow_text(&mut self, shown: &Shown<'_>) -> Arc<Document> {
        let new = shown.text;
        match &self.document {
            Some(old) if old.bytes() == new.as_bytes() => return old.clone(),
            Some(old) => self.caret = self.caret_after_change(old.bytes(), new),
            None => {}
        }
        self.completion = Completion::default();
        self.undoer = Undoer::default();
        self.width = 0.0;

        let document = self.hold(shown.path, new);
        let awaited = self.awaited_line.take();
        if let Some(line) = awaited.and_then(|it| document.lines().span(new.as_bytes(), it + 1)) {
            self.caret = Caret::at(line.end);
            self.is_entered = true;
        }
        document
    }

    fn caret_after_change(&self, old: &[u8], new: &str) -> Caret {
        let Splice { span, bytes } = Splice::between(0, old, new.as_bytes());
        let mut head = self.caret.head;
        if head > span.start {
            head = head.max(span.end) - span.len() + bytes.len();
        }
        while !new.is_char_boundary(head) {
            head -= 1;
        }
        Caret::at(head)
    }

    fn edit_area(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        shown: &Shown<'_>,
        page: &Page<'_>,
    ) -> Option<String> {
        let before = self.caret;
        let response = self.page(ui, shown, page);
        let under_caret = page.caret_rect(ui, self.caret.head).left_bottom();
        let chosen = self.completion.show(ui, under_caret);
        if chosen.is_some() || self.takes_focus {
            self.takes_focus = false;
            response.request_focus();
        }

        let mut typed = None;
        if ui.memory(|memory| memory.has_focus(shown.id)) {
            self.is_entered = true;
            self.awaited_line = None;
            typed = Some(self.keys(ui, view, shown, chosen));
        } else if !ui.input(|input| input.pointer.any_down()) {
            self.completion = Completion::default();
        }
        if self.caret != before || self.wants_completion {
            self.completion = Completion::default();
            self.reveals_caret = true;
            ui.request_repaint();
        }
        typed
    }

    fn page(&mut self, ui: &mut Ui, shown: &Shown<'_>, page: &Page<'_>) -> Response {
        let mut response = ui
            .interact(page.visible, shown.id, Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Text);
        page.follow_pointer(ui, &response, &mut self.caret);
        let pointer = response.hover_pos();
        let Painted { width, pointed } =
            page.paint(ui, self.caret, &Find::default(), shown.findings, pointer);
        self.width = self.width.max(width + 12.0);
        ui.set_min_size(vec2(self.width, page.height()));

        let caret = page.caret_rect(ui, self.caret.head);
        if response.has_focus() {
            ui.painter().rect_filled(caret, 0, tokens(ui).accent);
        }
        if self.reveals_caret {
            self.reveals_caret = false;
            scroll_to_caret(ui, page, caret, Reveal::Nearest);
        }

        response.widget_info(|| WidgetInfo {
            current_text_value: Some(shown.text.to_owned()),
            ..WidgetInfo::labeled(WidgetType::TextEdit, ui.is_enabled(), shown.label)
        });
        if !pointed.is_empty() && !response.dragged() {
            response = response.on_hover_ui_at_pointer(|ui| explain(ui, &pointed));
        }
        response
    }

    /// The text after this frame's keys.
    fn keys(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        shown: &Shown<'_>,
        chosen: Option<Splice>,
    ) -> String {
        let filter = EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape: self.completion.is_open(),
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(shown.id, filter));
        // egui knows a text box by this state, and so keys are not shortcuts while it has the focus.
        TextEditState::default().store(ui, shown.id);
        let now = ui.input(|input| input.time);
        self.undoer.feed_state(now, &shown.text.to_owned());

        let mut typing = Typing::new(shown.text.as_bytes(), self.caret);
        if let Some(splice) = chosen {
            typing.apply(splice);
        }
        for event in ui.input(|input| input.events.clone()) {
            if let Some(is_wanted) = self.completion.is_wanted_after(&event) {
                self.wants_completion = is_wanted;
            }
            match history_command(&event) {
                Some(command) => self.undo_or_redo(view, command, shown, &mut typing),
                None => typing.handle(ui, &event, MAX_LINES),
            }
        }
        self.caret = typing.caret;
        String::from_utf8_lossy(&typing.text).into_owned()
    }

    /// Goes through what was typed here, and beyond that through the project's history.
    fn undo_or_redo(
        &mut self,
        view: &mut View<'_>,
        command: Command,
        shown: &Shown<'_>,
        typing: &mut Typing<'_>,
    ) {
        let current = String::from_utf8_lossy(&typing.text).into_owned();
        let restored = if command == Command::Undo {
            self.undoer.undo(&current)
        } else {
            self.undoer.redo(&current)
        };
        match restored {
            Some(text) => {
                typing.apply(Splice::between(0, current.as_bytes(), text.as_bytes()));
                while !text.is_char_boundary(typing.caret.head) {
                    typing.caret = Caret::at(typing.caret.head - 1);
                }
            }
            None if !shown.is_draft => view.run(command),
            None => {}
        }
    }
}

fn history_command(event: &Event) -> Option<Command> {
    let Event::Key {
        key,
        modifiers,
        pressed: true,
        ..
    } = event
    else {
        return None;
    };
    match key {
        Key::Z if modifiers.command && !modifiers.shift => Some(Command::Undo),
        Key::Z | Key::Y if modifiers.command => Some(Command::Redo),
        _ => None,
    }
}
