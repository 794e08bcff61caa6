//! The text of the current file. What is typed here is an edit like any other, so it shows in
//! every panel at once; only the lines in view are laid out.

mod caret;
mod completion;
mod find;
mod line;
mod page;
mod script_box;
mod typing;

use std::sync::Arc;

use bstr::ByteSlice;
use egui::{
    Align, CursorIcon, EventFilter, Id, Layout, Rect, Response, ScrollArea, Sense, Ui, WidgetInfo,
    WidgetType, vec2,
};
use egui_phosphor::regular as icon;
use ozforge_core::check::Finding;
use ozforge_core::folders;
use ozforge_core::text::{self, Span, Splice};
use ozforge_core::{Document, FileId, Target};

use crate::theme::tokens;
use crate::{Change, Command, View, kind_icons, widgets};
use caret::Caret;
use completion::Completion;
use line::LINE_HEIGHT;
use page::{Page, Painted};
pub(crate) use script_box::{ScriptBox, Shown};
use typing::Typing;

/// The id of the source text that last had the focus.
#[derive(Clone)]
struct FocusedSource(Id);

/// Whether keys are going into a source text, and so are not shortcuts.
pub fn has_focus(ctx: &egui::Context) -> bool {
    let source = ctx.data(|data| data.get_temp(Id::NULL));
    source.is_some_and(|FocusedSource(id)| ctx.memory(|memory| memory.has_focus(id)))
}

/// How to scroll to the caret.
#[derive(Clone, Copy, PartialEq)]
enum Reveal {
    /// Just far enough to show it.
    Nearest,
    /// To the middle, if it is out of view.
    Centred,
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
    followed_selection: Option<Target>,
    followed_opening: u64,
    reveal: Option<Reveal>,
    /// Of the widest line that has been in view.
    width: f32,
    find: find::Find,
    completion: Completion,
    /// Offer words once this frame's typing has been applied.
    wants_completion: bool,
}

impl Source {
    pub fn run(&mut self, command: Command) {
        if command == Command::Find {
            self.find.takes_focus = true;
        }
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
            let reason = widgets::sentence(
                document
                    .why_locked()
                    .unwrap_or("the Inspector shows what this file holds"),
            );
            return widgets::empty_state(ui, icon::FILE_LOCK, "Not shown as text", &reason);
        }

        self.follow_text(file, document);
        self.follow_selection(view, file, document);
        if self.wants_completion {
            self.wants_completion = false;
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
                self.edit_area(ui, view, file, &page);
            });

        if self.caret != before {
            self.typing_run = ozforge_core::unique();
            self.completion = Completion::default();
            self.select_at_caret(view, file, document);
            ui.request_repaint();
        }
    }

    fn edit_area(&mut self, ui: &mut Ui, view: &mut View<'_>, file: FileId, page: &Page<'_>) {
        let response = self.page(ui, view, file, page);
        let under_caret = page.caret_rect(ui, self.caret.head).left_bottom();
        let chosen = self.completion.show(ui, under_caret);
        if chosen.is_some() {
            response.request_focus();
        }

        if response.has_focus() {
            ui.data_mut(|data| data.insert_temp(Id::NULL, FocusedSource(response.id)));
            self.keys(ui, view, file, page, response.id, chosen);
        } else if !ui.input(|input| input.pointer.any_down()) {
            self.completion = Completion::default();
        }
    }

    /// Moves the caret to where the text has changed, or to the start of another file.
    fn follow_text(&mut self, file: FileId, document: &Arc<Document>) {
        let typed_to = self.typed_to.take();
        let last_shown = self.shown.replace((file, document.clone()));
        let is_changed = last_shown
            .as_ref()
            .is_some_and(|(_, old)| old.revision() != document.revision());
        if is_changed {
            self.completion = Completion::default();
        }

        let Some((_, old)) = last_shown.filter(|&(shown, _)| shown == file) else {
            self.caret = Caret::default();
            self.width = 0.0;
            self.typing_run = ozforge_core::unique();
            return;
        };
        if !is_changed {
            return;
        }

        self.reveal = Some(Reveal::Nearest);
        if let Some(caret) = typed_to {
            self.caret = caret;
        } else {
            // The change was made elsewhere, so the caret goes to the end of its last word.
            let Splice { span, bytes } = Splice::between(0, old.bytes(), document.bytes());
            let end = span.start + bytes.trim_ascii_end().len();
            self.caret = Caret::at(Caret::word_at(document.bytes(), end).head);
            self.typing_run = ozforge_core::unique();
        }
    }

    /// Moves the caret to what has just been opened or selected, and keeps it within the text.
    fn follow_selection(&mut self, view: &View<'_>, file: FileId, document: &Document) {
        let selected = view.inspected().filter(|target| target.file == file);
        let opening = view.tab_state().opening;
        let mut destination = None;
        if selected.is_some() && opening != self.followed_opening {
            destination = view.tab_state().opened_span.clone();
        }
        if destination.is_none() && selected != self.followed_selection {
            let item = selected.and_then(|target| document.span_of(target.item?));
            destination = item.map(|span| span.start..span.start);
        }
        self.followed_selection = selected;
        self.followed_opening = opening;
        if let Some(span) = destination {
            self.jump_to(span);
        }

        let bytes = document.bytes();
        let within = |offset: usize| offset.clamp(text::body_start(bytes), bytes.len());
        self.caret.anchor = within(self.caret.anchor);
        self.caret.head = within(self.caret.head);
    }

    fn jump_to(&mut self, span: Span) {
        self.caret = Caret::over(span);
        self.reveal = Some(Reveal::Centred);
    }

    fn select_at_caret(&mut self, view: &mut View<'_>, file: FileId, document: &Document) {
        let target = Target {
            file,
            item: document.item_at(self.caret.head),
        };
        if Some(target) != view.inspected() {
            self.followed_selection = Some(target);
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
            self.jump_to(span);
        }
    }

    fn page(&mut self, ui: &mut Ui, view: &View<'_>, file: FileId, page: &Page<'_>) -> Response {
        let bytes = page.document.bytes();
        let mut response = ui
            .interact(page.visible, ui.id().with("text"), Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Text);
        if page.follow_pointer(ui, &response, &mut self.caret) {
            self.reveal = Some(Reveal::Nearest);
        }
        let Painted { width, pointed } = page.paint(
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
        if let Some(reveal) = self.reveal.take() {
            scroll_to_caret(ui, page, caret, reveal);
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
            response = response.on_hover_ui_at_pointer(|ui| explain(ui, &pointed));
        }
        response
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
        let page_lines = (page.visible.height() / LINE_HEIGHT) as usize;
        let mut typing = Typing::new(old, self.caret);
        if let Some(splice) = chosen {
            typing.apply(splice);
        }
        for event in ui.input(|input| input.events.clone()) {
            if let Some(is_wanted) = self.completion.is_wanted_after(&event) {
                self.wants_completion = is_wanted;
            }
            typing.handle(ui, &event, page_lines);
        }
        let Typing {
            text,
            caret,
            ends_run,
        } = typing;

        if caret != self.caret {
            self.reveal = Some(Reveal::Nearest);
        }
        if *text == *old {
            self.caret = caret;
            if self.wants_completion {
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

fn scroll_to_caret(ui: &Ui, page: &Page<'_>, caret: Rect, reveal: Reveal) {
    let room = caret
        .with_min_x(caret.left() - page.gutter_width())
        .expand2(vec2(12.0, 4.0));
    // Asking for room above and below centres the caret, and scrolls no farther sideways than is needed.
    let is_in_view = page.visible.y_range().contains(caret.center().y);
    let reach = if reveal == Reveal::Centred && !is_in_view {
        (page.visible.height() / 2.0 - LINE_HEIGHT).max(0.0)
    } else {
        0.0
    };
    ui.scroll_to_rect(room.expand2(vec2(0.0, reach)), None);
}

fn explain(ui: &mut Ui, findings: &[&Finding]) {
    for finding in findings {
        let rule = finding.problem.rule;
        let (glyph, color) = kind_icons::severity_badge(ui, rule.severity);
        widgets::notice(
            ui,
            glyph,
            color,
            &widgets::sentence(&finding.problem.message),
        );
        ui.weak(rule.effect);
    }
}

fn line_of(text: &[u8], offset: usize) -> Span {
    text::line_start(text, offset)..text::line_end(text, offset)
}
