//! The text of the current file. What is typed here is an edit like any other, so it shows in
//! every panel at once; only the lines in view are laid out.

mod caret;
mod completion;
mod find;
mod line;
mod page;

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use egui::{
    Align, CursorIcon, Event, EventFilter, Id, Key, Layout, Response, ScrollArea, Sense, Ui,
    WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::folders;
use ozforge_core::text::{self, Span, Splice};
use ozforge_core::{Document, FileId, Target};

use crate::theme::tokens;
use crate::{Change, Command, View, kind_icons, widgets};
use caret::Caret;
use completion::Completion;
use line::LINE_HEIGHT;
use page::Page;

/// The id of the source text that last had the focus.
#[derive(Clone)]
struct FocusedSource(Id);

/// Whether keys are going into a source text, and so are not shortcuts.
pub fn has_focus(ctx: &egui::Context) -> bool {
    let source = ctx.data(|data| data.get_temp(Id::NULL));
    source.is_some_and(|FocusedSource(id)| ctx.memory(|memory| memory.has_focus(id)))
}

#[derive(Default)]
pub struct Source {
    /// The revision that the caret refers to.
    shown: Option<(FileId, Arc<Document>)>,
    caret: Caret,
    /// Where the caret goes once this frame's typing has been applied.
    typed_to: Option<Caret>,
    /// Typing with the same number is one undo step.
    typing_run: u64,
    /// The selection and the opening that the caret last followed.
    followed: (Option<Target>, u64),
    /// Scroll to the caret: just far enough, or to the middle.
    reveal: Option<Option<Align>>,
    width: f32,
    find: find::Find,
    completion: Completion,
    /// Offer words once this frame's typing has been applied.
    completes: bool,
}

impl Source {
    pub fn run(&mut self, command: Command) {
        self.find.takes_focus |= command == Command::Find;
    }

    /// As a panel, it follows the selection from file to file.
    pub fn ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.show(ui, view, view.inspected().map(|target| target.file));
    }

    /// As a document tab, it keeps to one file.
    pub fn tab_ui(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        self.show(ui, view, view.tab.file());
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, file: Option<FileId>) {
        let Some((file, document)) = file.and_then(|file| Some((file, view.files.get(file)?)))
        else {
            return widgets::empty_state(
                ui,
                icon::CODE,
                "No file",
                "Select something to see and edit its text.",
            );
        };
        if !document.is_text() {
            let reason =
                widgets::sentence(document.why_locked().unwrap_or("this file is an asset"));
            return widgets::empty_state(ui, icon::FILE_LOCK, "Not shown as text", &reason);
        }
        self.keep_up(view, file, document);
        if std::mem::take(&mut self.completes) {
            let offered = ozforge_core::complete::at(view.files, document, self.caret.head);
            self.completion = Completion::new(offered, document.bytes());
        }
        self.toolbar(ui, view, document);
        ui.painter()
            .rect_filled(ui.available_rect_before_wrap(), 0, tokens(ui).sunken);
        let before = self.caret;
        ScrollArea::both()
            .id_salt(file)
            .auto_shrink(false)
            .animated(false)
            .show_viewport(ui, |ui, viewport| {
                let origin = ui.max_rect().min;
                let page = Page {
                    document,
                    origin,
                    visible: viewport.translate(origin.to_vec2()),
                };
                let response = self.page(ui, view, file, &page);
                let chosen = self
                    .completion
                    .show(ui, page.caret_rect(ui, self.caret.head).left_bottom());
                if chosen.is_some() {
                    response.request_focus();
                }
                if response.has_focus() {
                    ui.data_mut(|data| data.insert_temp(Id::NULL, FocusedSource(response.id)));
                    self.keys(ui, view, file, &page, response.id, chosen);
                } else if !ui.input(|input| input.pointer.any_down()) {
                    self.completion = Completion::default();
                }
            });
        if self.caret != before {
            (self.typing_run, self.completion) = (ozforge_core::unique(), Completion::default());
            self.select_at_caret(view, file, document);
            ui.request_repaint();
        }
    }

    /// Moves the caret along with changes to the text and to the selection.
    fn keep_up(&mut self, view: &View<'_>, file: FileId, document: &Arc<Document>) {
        let typed_to = self.typed_to.take();
        if self
            .shown
            .as_ref()
            .is_some_and(|(_, old)| old.revision() != document.revision())
        {
            self.completion = Completion::default();
        }
        match self.shown.replace((file, document.clone())) {
            Some((shown, old)) if shown == file && old.revision() == document.revision() => {}
            Some((shown, old)) if shown == file => {
                let changed_to = || {
                    let Splice { span, bytes } = Splice::between(0, old.bytes(), document.bytes());
                    Caret::word_at(document.bytes(), span.start + bytes.trim_ascii_end().len())
                };
                self.caret = typed_to.unwrap_or_else(|| Caret::at(changed_to().head));
                self.reveal = Some(None);
                if typed_to.is_none() {
                    self.typing_run = ozforge_core::unique();
                }
            }
            _ => {
                (self.caret, self.width, self.typing_run) =
                    (Caret::default(), 0.0, ozforge_core::unique())
            }
        }

        let selected = view.inspected().filter(|target| target.file == file);
        let (old_selected, old_opening) = self.followed;
        self.followed = (selected, view.tab_state().opening);
        let mut destination = None;
        if selected.is_some() && old_opening != view.tab_state().opening {
            destination = view.tab_state().opened_span.clone();
        }
        if destination.is_none() && selected != old_selected {
            let item = selected.and_then(|target| document.span_of(target.item?));
            destination = item.map(|span| span.start..span.start);
        }
        if let Some(span) = destination {
            self.caret = Caret::over(span);
            self.reveal = Some(Some(Align::Center));
        }

        let within = |offset: usize| {
            offset.clamp(text::body_start(document.bytes()), document.bytes().len())
        };
        (self.caret.anchor, self.caret.head) = (within(self.caret.anchor), within(self.caret.head));
    }

    fn select_at_caret(&mut self, view: &mut View<'_>, file: FileId, document: &Document) {
        let target = Target {
            file,
            item: document.item_at(self.caret.head),
        };
        if Some(target) != view.inspected() {
            self.followed.0 = Some(target);
            view.select([target]);
        }
        let offset = self.caret.head;
        view.change(Change::PlaceCaret(Some((target, offset))));
    }

    fn toolbar(&mut self, ui: &mut Ui, view: &mut View<'_>, document: &Document) {
        let find_id = ui.id().with("find");
        let found = widgets::strip(ui, |ui| {
            let bar = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Command::OpenSource.applies(view) {
                    widgets::command_button(ui, view, Command::OpenSource, "", false);
                }
                let found = self.find.ui(ui, find_id, document, &self.caret.span());
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let (glyph, color) = kind_icons::of_file(document);
                    ui.label(crate::theme::icon(glyph).color(color));
                    let name = egui::RichText::new(folders::shortened(document.path().as_str()))
                        .color(tokens(ui).muted);
                    ui.add(egui::Label::new(name).truncate());
                });
                found
            });
            bar.inner
        });
        if let Some(span) = found {
            (self.caret, self.reveal) = (Caret::over(span), Some(Some(Align::Center)));
        }
    }

    fn page(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId, page: &Page<'_>) -> Response {
        let bytes = page.document.bytes();
        let mut response = ui
            .interact(page.visible, ui.id().with("text"), Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Text);
        self.pointer(ui, &response, page);
        let (width, pointed) = page.paint(
            ui,
            self.caret,
            &self.find,
            view.report.in_file(file),
            response.hover_pos(),
        );
        self.width = self.width.max(width + 24.0);
        ui.set_min_size(vec2(self.width, page.height()));

        let caret = page.caret_rect(ui, self.caret.head);
        if response.has_focus() {
            ui.painter().rect_filled(caret, 0, tokens(ui).accent);
        }
        if let Some(align) = self.reveal.take() {
            let room = caret
                .with_min_x(caret.left() - page.gutter_width())
                .expand2(vec2(12.0, 4.0));
            // Sideways, scrolling is never more than is needed.
            let is_far = !page.visible.y_range().contains(caret.center().y);
            let reach = if align.is_some() && is_far {
                (page.visible.height() / 2.0 - LINE_HEIGHT).max(0.0)
            } else {
                0.0
            };
            ui.scroll_to_rect(room.expand2(vec2(0.0, reach)), None);
        }
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(
                bytes[line_of(bytes, self.caret.head)]
                    .to_str_lossy()
                    .into_owned(),
            ),
            ..WidgetInfo::labeled(WidgetType::TextEdit, true, "Source text")
        });
        if !pointed.is_empty() && !response.dragged() {
            response = response.on_hover_ui_at_pointer(|ui| {
                for finding in pointed {
                    let rule = finding.problem.rule;
                    widgets::notice(
                        ui,
                        kind_icons::of_severity(rule.severity),
                        tokens(ui).severity(rule.severity),
                        &widgets::sentence(&finding.problem.message),
                    );
                    ui.weak(rule.effect);
                }
            });
        }
        response
    }

    fn pointer(&mut self, ui: &Ui, response: &Response, page: &Page<'_>) {
        let Some(point) = response.interact_pointer_pos() else {
            return;
        };
        let bytes = page.document.bytes();
        let offset = page.offset_at(ui, point);
        let (is_press, extends) =
            ui.input(|input| (input.pointer.any_pressed(), input.modifiers.shift));
        response.request_focus();
        if response.triple_clicked() {
            self.caret =
                Caret::over(text::line_start(bytes, offset)..text::next_line_start(bytes, offset));
        } else if response.double_clicked() {
            self.caret = Caret::word_at(bytes, offset);
        } else if is_press && !extends {
            self.caret = Caret::at(offset);
        } else if is_press || response.dragged() {
            (self.caret.head, self.reveal) = (offset, Some(None));
        }
    }

    /// Plays this frame's keys on a copy of the text, and asks for the difference as one edit.
    fn keys(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        file: FileId,
        page: &Page<'_>,
        id: Id,
        chosen: Option<Splice>,
    ) {
        let escape = self.completion.is_open();
        let filter = EventFilter {
            tab: true,
            horizontal_arrows: true,
            vertical_arrows: true,
            escape,
        };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
        let old = page.document.bytes();
        let mut text = Cow::Borrowed(old);
        let mut caret = self.caret;
        let page_lines = (page.visible.height() / LINE_HEIGHT) as usize;
        let mut ends_run = false;
        if let Some(Splice { span, bytes }) = chosen {
            caret = Caret::at(span.start + bytes.len());
            text.to_mut().splice(span, bytes);
        }
        for event in ui.input(|input| input.events.clone()) {
            self.completes = self
                .completion
                .is_wanted_after(&event)
                .unwrap_or(self.completes);
            let splice = match &event {
                Event::Text(typed) | Event::Paste(typed) => Some(caret.typing(&text, typed)),
                Event::Copy | Event::Cut if !caret.span().is_empty() => {
                    ui.copy_text(text[caret.span()].to_str_lossy().into_owned());
                    (event == Event::Cut).then(|| Splice::remove(caret.span()))
                }
                &Event::Key {
                    key,
                    modifiers,
                    pressed: true,
                    ..
                } => {
                    ends_run |=
                        caret.navigate(&text, key, modifiers, page_lines) || key == Key::Enter;
                    caret.editing(&text, key, modifiers)
                }
                _ => None,
            };
            if let Some(Splice { span, bytes }) = splice {
                caret = Caret::at(span.start + bytes.len());
                text.to_mut().splice(span, bytes);
            }
        }
        if caret != self.caret {
            self.reveal = Some(None);
        }
        if *text == *old {
            self.caret = caret;
            if self.completes {
                ui.request_repaint();
            }
            return;
        }
        let splice = Splice::between(0, old, &text);
        let run = self.typing_run;
        let revision = page.document.revision();
        view.edit("Type", move |edit| {
            edit.require_revision(file, revision)?;
            edit.continue_run(run);
            edit.splice(file, vec![splice])
        });
        self.typed_to = Some(caret);
        if ends_run {
            self.typing_run = ozforge_core::unique();
        }
    }
}

fn line_of(text: &[u8], offset: usize) -> Span {
    text::line_start(text, offset)..text::line_end(text, offset)
}
