//! Lays out the cells that are in view. The header and the names stay while the rest scrolls.

use egui::{Align, Id, Layout, Rangef, Rect, ScrollArea, Ui, UiBuilder, vec2};
use ozforge_core::campaign::table::Column;
use ozforge_core::field::ValueKind;
use ozforge_core::{FileId, Target};

use super::cell::Spot;
use super::{Sheet, TablePanel, header};
use crate::tally::Tally;
use crate::theme::{ROW_HEIGHT, tokens};
use crate::widgets::{self, Row};
use crate::{Change, Command, DocumentTab, View, kind_icons};

const ROW_STEP: f32 = ROW_HEIGHT + 4.0;
const HEADER_HEIGHT: f32 = 38.0;
const NAME_WIDTH: f32 = 220.0;
const CELL_MARGIN: f32 = 2.0;

/// Where things are on screen.
struct Places {
    /// All that the table shows.
    window: Rect,
    /// The part in which cells scroll.
    body: Rect,
    first_row_top: f32,
    columns: Vec<Rangef>,
}

impl Places {
    fn row(&self, index: usize) -> Rangef {
        let top = self.first_row_top + index as f32 * ROW_STEP;
        Rangef::new(top, top + ROW_STEP)
    }

    /// The columns after the name that are in view, and one more at each end for Tab to move to.
    fn shown_columns(&self) -> std::ops::Range<usize> {
        let scrolled = &self.columns[1..];
        let passed = scrolled.partition_point(|it| it.max < self.body.left());
        let reached = scrolled.partition_point(|it| it.min < self.body.right());
        passed.max(1)..(reached + 2).min(self.columns.len())
    }

    fn shown_rows(&self, count: usize) -> std::ops::Range<usize> {
        let row_at = |y: f32| ((y - self.first_row_top) / ROW_STEP) as usize;
        row_at(self.body.top())..(row_at(self.body.bottom()) + 1).min(count)
    }

    /// Scrolls until the header and the names do not cover `rect`.
    fn reveal(&self, ui: &Ui, rect: Rect) {
        let covered = self.body.min - self.window.min;
        ui.scroll_to_rect(Rect::from_min_max(rect.min - covered, rect.max), None);
    }
}

fn width_of(ui: &Ui, column: Column) -> f32 {
    let for_values: f32 = match column {
        Column::Name => return NAME_WIDTH,
        Column::Figure(_) => 76.0,
        Column::Key(field) => match field.kind {
            ValueKind::Number | ValueKind::Integer | ValueKind::Toggle => 80.0,
            ValueKind::Reference(_) | ValueKind::Asset(_) => 200.0,
            ValueKind::List(_) => 320.0,
            _ => 124.0,
        },
    };
    for_values.max(header::width(ui, column))
}

/// A `Ui` for one cell. Its id does not depend on where the cell is, so it lasts through a sort or a scroll.
fn cell_ui(ui: &mut Ui, id: Id, rect: Rect, clip: Rect) -> Ui {
    let builder = UiBuilder::new()
        .id(id.with("cell"))
        .max_rect(rect.shrink(CELL_MARGIN))
        .layout(Layout::left_to_right(Align::Center));
    let mut child = ui.new_child(builder);
    child.shrink_clip_rect(clip);
    child
}

impl TablePanel {
    pub(super) fn grid(&mut self, ui: &mut Ui, view: &mut View<'_>, sheet: &mut Sheet) {
        let columns = &sheet.table.columns;
        let widths: Vec<f32> = columns.iter().map(|&it| width_of(ui, it)).collect();
        let height = HEADER_HEIGHT + sheet.listed.len() as f32 * ROW_STEP;

        // A bar that shows only under the pointer would not tell that there are more columns.
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        let area = ScrollArea::both().id_salt(view.tab).auto_shrink(false);
        area.animated(false).show_viewport(ui, |ui, viewport| {
            let origin = ui.max_rect().min;
            ui.set_min_size(vec2(widths.iter().sum(), height));
            let window = viewport.translate(origin.to_vec2());

            let mut columns = Vec::new();
            let mut left = origin.x;
            for width in widths {
                columns.push(Rangef::new(left, left + width));
                left += width;
            }
            columns[0] = Rangef::new(window.left(), window.left() + NAME_WIDTH);
            let places = Places {
                window,
                body: Rect::from_min_max(window.min + vec2(NAME_WIDTH, HEADER_HEIGHT), window.max),
                first_row_top: origin.y + HEADER_HEIGHT,
                columns,
            };

            self.follow_selection(ui, view, sheet, &places);
            for index in places.shown_rows(sheet.listed.len()) {
                self.row(ui, view, sheet, &places, index);
            }
            self.header(ui, view, sheet, &places);
        });
    }

    fn follow_selection(&mut self, ui: &Ui, view: &View<'_>, sheet: &Sheet, places: &Places) {
        let latest = view.selection().last().map(|target| target.file);
        if latest == self.revealed_row || view.selection().len() > 1 {
            return;
        }
        self.revealed_row = latest;
        if let Some(index) = sheet.listed.iter().position(|&row| Some(row) == latest) {
            let in_view = Rangef::point(places.body.center().x);
            places.reveal(ui, Rect::from_x_y_ranges(in_view, places.row(index)));
        }
    }

    fn header(&mut self, ui: &mut Ui, view: &View<'_>, sheet: &Sheet, places: &Places) {
        let strip = places.window.with_max_y(places.body.top());
        let line = (1.0, tokens(ui).line);
        ui.painter().rect_filled(strip, 0, tokens(ui).chrome);
        for index in [0].into_iter().chain(places.shown_columns()) {
            let rect = Rect::from_x_y_ranges(places.columns[index], strip.y_range());
            let clip = match index {
                0 => strip,
                _ => strip.with_min_x(places.body.left()),
            };
            let mut ui = cell_ui(ui, Id::new((view.tab, "heading", index)), rect, clip);
            header::show(&mut ui, &sheet.table.columns, index, &mut self.sort);
        }
        ui.painter().hline(strip.x_range(), strip.bottom(), line);
        ui.painter()
            .vline(places.body.left(), places.window.y_range(), line);
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        sheet: &mut Sheet,
        places: &Places,
        index: usize,
    ) {
        let row = sheet.listed[index];
        let heights = places.row(index);
        let under_header = places.window.with_min_y(places.body.top());
        let is_selected = view.selection().contains(&Target::file(row));
        if is_selected {
            let band = Rect::from_x_y_ranges(places.window.x_range(), heights);
            ui.painter()
                .rect_filled(band.intersect(under_header), 0, tokens(ui).selected);
        }

        let rect = Rect::from_x_y_ranges(places.columns[0], heights);
        let mut name_ui = cell_ui(ui, Id::new((view.tab, "name", row)), rect, under_header);
        name(&mut name_ui, view, &sheet.listed, row, is_selected);

        let cells = sheet.cells.entry(row);
        let cells = cells.or_insert_with(|| sheet.table.cells(view.files, row));
        for column in places.shown_columns() {
            let spot = Spot {
                id: Id::new((view.tab, row, column)),
                row,
                label: header::label(&sheet.table.columns, column),
                listed: &sheet.listed,
            };
            let rect = Rect::from_x_y_ranges(places.columns[column], heights);
            let mut cell_ui = cell_ui(ui, spot.id, rect, places.body);
            self.editing.show(&mut cell_ui, view, &spot, &cells[column]);

            let has_focus = ui.memory(|memory| memory.has_focus(spot.id));
            if has_focus && self.revealed_box != Some(spot.id) {
                self.revealed_box = Some(spot.id);
                places.reveal(ui, rect);
            }
        }
    }
}

fn name(ui: &mut Ui, view: &mut View<'_>, listed: &[FileId], row: FileId, selected: bool) {
    let Some(document) = view.files.get(row) else {
        return;
    };
    let findings = view.report.in_file(row).iter();
    let worst = Tally::of(findings.map(|it| it.problem.rule.severity)).worst();
    let response = Row {
        text: document.title(),
        icon: Some(kind_icons::of_file(document)),
        badge: worst.map(|severity| kind_icons::severity_badge(ui, severity)),
        unsaved: view.state.is_unsaved(view.files, row),
        label: Some(&format!("Row {}", document.title())),
        selected,
        ..Row::default()
    }
    .show(ui);

    let target = Target::file(row);
    if response.double_clicked() {
        view.change(Change::Focus(DocumentTab::Source(row)));
    } else if response.clicked() {
        view.click_select_in(ui, target, listed.iter().copied().map(Target::file));
    } else if response.secondary_clicked() && !selected {
        view.select([target]);
    }
    response.context_menu(|ui| {
        widgets::command_items(ui, view, &Command::ON_NAMES);
        widgets::command_items(ui, view, &[Command::OpenSource]);
    });
}
